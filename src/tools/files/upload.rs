use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::link::Slot;
use super::stored;
use crate::catalog::FileGroup;
use crate::client::LARGEST_FILE;
use crate::tools::prelude::*;
use crate::tools::records::Store;

const ANY_PADDING: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Deserialize, JsonSchema)]
pub struct FileUpload {
    group: Option<FileGroup>,
    name: String,
    content_base64: String,
    entity: Option<String>,
    record: Option<String>,
    field: Option<String>,
}

impl Tool for FileUpload {
    const NAME: &'static str = "file_upload";
    const EFFECT: Effect = Effect::Adds { settled_by: "file_read" };
    const DESCRIPTION: &'static str = "Store a picture, manual or user file, up to 8 MiB. \
        Never overwrites; returns the stored name. entity and record link it (field picks a user field).";

    async fn run(&self, call: &Call) -> Result<Value> {
        let name = call
            .check(stored::check_name(self.name.trim()).and_then(|name| Plain::name("name", name)));
        let (Some(name), Some(bytes)) = (name, call.check(self.content())) else {
            return Err(call.refusal());
        };
        let name = stored::storable_name(name.as_str());
        let store = match (&self.entity, &self.record) {
            (Some(entity), Some(_)) => Some(Store::open(call, entity).await?),
            (None, None) if self.field.is_none() => None,
            _ => return Err(invalid("To link the file, give both entity and record.")),
        };
        let link = match store.as_ref().zip(self.record.as_ref()) {
            Some((store, _)) if store.entity.name == "stock_entries" => {
                return Err(invalid(
                    "Upload it to userfiles first, then set the entry's field with record_update.",
                ));
            }
            Some((store, record)) => Some((
                store,
                Slot::choose(store, self.group, self.field.as_deref())?,
                store.find(record).await?,
            )),
            None => None,
        };
        let group = link
            .as_ref()
            .map(|(_, slot, _)| slot.group())
            .or(self.group)
            .ok_or_else(|| invalid("Give group, or entity and record."))?;
        let media_type = stored::media_type(&bytes);
        if matches!(group, FileGroup::ProductPictures | FileGroup::RecipePictures)
            && !media_type.starts_with("image/")
        {
            return Err(invalid(format!(
                "{group} takes PNG, JPEG, GIF or WebP, and this content is none of those."
            )));
        }
        if stored::exists(call, group, &name).await? {
            return Err(Code::Conflict.because(format!(
                "{group} has a file {name} already. Choose another name, or delete that first."
            )));
        }

        let linking = link
            .as_ref()
            .map(|(store, _, row)| Step::new(None, format!("link it to {}", store.label(row))));
        call.begin([Step::new(None, &name)].into_iter().chain(linking))?;
        call.write::<()>(stored::request(routes::UPLOAD_FILE, group, &name).file(bytes.clone()))
            .await?;
        call.step_done();
        let mut facts = json!({"group": group.to_string(), "name": name, "media_type": media_type, "bytes": bytes.len()});
        if let Some((store, slot, row)) = link {
            facts = joined(
                facts,
                json!({"linked_to": store.brief(&row), "replaced_but_kept": slot.file_of(&row)}),
            );
            let edit = slot.edit(store, row, Some(&name));
            edit.write_changes().await?;
            edit.confirm(edit.row.id()).await;
        }
        call.read_back(stored::download(call, group, &name).await)
            .inspect(|stored| call.verify(*stored == bytes));
        Ok(facts)
    }
}

impl FileUpload {
    fn content(&self) -> Result<Vec<u8>> {
        let text = self.content_base64.trim();
        let text = text
            .strip_prefix("data:")
            .and_then(|url| url.split_once(','))
            .map_or(text, |(_, data)| data);
        let standard = |byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        };
        let symbols: Vec<u8> =
            text.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect();
        let bytes = ANY_PADDING.decode(symbols).map_err(|_| {
            invalid("content_base64 must be the file's bytes in base64, not a path or a link.")
        })?;
        match bytes.as_slice() {
            // PHP takes a lone "0" for nothing.
            [] | b"0" => Err(invalid("Grocy would store that content as an empty file.")),
            _ if bytes.len() > LARGEST_FILE => Err(invalid(format!(
                "The file is over the limit of {} MiB. Shrink it first.",
                LARGEST_FILE >> 20
            ))),
            _ => Ok(bytes),
        }
    }
}
