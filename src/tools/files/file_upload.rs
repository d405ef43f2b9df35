use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::link::Link;
use crate::catalog::FileGroup;
use crate::grocy::files;
use crate::tools::prelude::*;

const ANY_PADDING: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Deserialize, JsonSchema)]
pub struct FileUpload {
    group: Option<FileGroup>,
    /// The file's name, with its ending.
    name: String,
    #[schemars(transform = Rule::Unlimited)]
    content_base64: String,
    /// Of the record to link it to: products, recipes, equipment.
    entity: Option<String>,
    record: Option<String>,
    /// A user field that is to hold the file.
    field: Option<String>,
}

pub struct Upload {
    group: FileGroup,
    name: String,
    bytes: Vec<u8>,
    link: Option<Link>,
    is_taken: bool,
}

#[derive(Serialize)]
pub struct Uploaded {
    group: FileGroup,
    name: String,
    media_type: &'static str,
    bytes: usize,
    linked_to: Option<Brief>,
    replaced_but_kept: Option<String>,
}

impl WriteTool for FileUpload {
    const NAME: &'static str = "file_upload";
    const EFFECT: Effect = Effect::Destroys { settled_by: "file_read" };
    const DESCRIPTION: &'static str = "Store a picture, manual or user file. \
        entity and record (and a user field) link it. From disk, run: hermes-grocy-mcp upload -h";
    type Data = Upload;
    type Answer = Uploaded;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Upload)> {
        let notes = &grocy.call.notes;
        let name = notes
            .check(files::check_name(self.name.trim()).and_then(|name| Plain::name("name", name)));
        let (Some(name), Some(bytes)) = (name, notes.check(self.content())) else {
            return Err(notes.refusal());
        };
        let (name, (household, link)) =
            (files::storable_name(name.as_str()), self.link(grocy).await?);
        let group = link.as_ref().map(|link| link.slot.group).or(self.group);
        let group = group.ok_or_else(|| invalid("Give group, or entity and record."))?;
        let is_taken = files::exists(grocy, group, &name).await?;
        Ok((household, Upload { group, name, bytes, link, is_taken }))
    }

    fn plan(&self, household: &mut Household, upload: Upload) -> Result<Planned<Uploaded>> {
        let Upload { group, name, bytes, link, is_taken } = upload;
        let media_type = files::media_type(&bytes);
        if matches!(group, FileGroup::ProductPictures | FileGroup::RecipePictures)
            && !media_type.starts_with("image/")
        {
            return Err(invalid(format!(
                "{group} takes PNG, JPEG, GIF or WebP, and this content is none of those."
            )));
        }
        if is_taken {
            return Err(Code::Conflict.because(format!(
                "{group} has a file {name} already. Choose another name, or delete that first."
            )));
        }
        let linked_to = link.as_ref().map(|link| link.record(household));
        let replaced_but_kept = link.as_ref().and_then(|link| link.slot.file_of(&link.row));
        let (mut plan, size) = (Plan::default(), bytes.len());
        plan.step(None, &name, [Op::Upload { group, name: name.clone(), bytes }]);
        if let Some((Link { records, slot, row }, record)) = link.zip(linked_to.as_ref()) {
            plan.step(
                None,
                format!("link it to {}", record.name),
                slot.edit(&records, &row, Some(&name)).ops(),
            );
        }
        Ok(plan.answer(move |_| Uploaded {
            group,
            name,
            media_type,
            bytes: size,
            linked_to,
            replaced_but_kept,
        }))
    }
}

impl FileUpload {
    async fn link(&self, grocy: Loader<'_>) -> Result<(Household, Option<Link>)> {
        let (entity, record) = match (&self.entity, &self.record) {
            (Some(entity), Some(record)) => (entity, record),
            (None, None) if self.field.is_none() => return Ok(Default::default()),
            _ => return Err(invalid("To link the file, give both entity and record.")),
        };
        let household = grocy.household(&rules::lookup::tables_to_find(entity)).await?;
        let records = rules::lookup::records_named(&household, entity)?;
        if *records.entity == catalog::ENTRIES {
            return Err(invalid(
                "Upload it to userfiles first, then set the entry's field with record_update.",
            ));
        }
        let link =
            Link::find(grocy, &household, records, record, self.group, self.field.as_deref())
                .await?;
        Ok((household, Some(link)))
    }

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
            invalid("content_base64 must be the file's bytes in base64, not a path or a link. For a file on disk, run `hermes-grocy-mcp upload PATH` with the other arguments as flags.")
        })?;
        match bytes.as_slice() {
            // PHP takes a lone "0" for nothing.
            [] | b"0" => Err(invalid("Grocy would store that content as an empty file.")),
            _ if bytes.len() > files::LARGEST_FILE => Err(invalid(format!(
                "The file is over the limit of {} MiB. Shrink it first.",
                files::LARGEST_FILE >> 20
            ))),
            _ => Ok(bytes),
        }
    }
}

#[cfg(test)]
#[path = "file_upload_test.rs"]
mod tests;
