use super::link::Slot;
use super::stored;
use crate::catalog::FileGroup;
use crate::tools::Attachment;
use crate::tools::prelude::*;
use crate::tools::records::Store;

#[derive(Deserialize, JsonSchema)]
pub struct FileRead {
    group: Option<FileGroup>,
    name: Option<String>,
    entity: Option<String>,
    record: Option<String>,
    field: Option<String>,
}

impl Tool for FileRead {
    const NAME: &'static str = "file_read";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "Get a picture, manual or user file, up to 8 MiB. \
        Give group and name, or entity and record (field picks a user field). Files cannot be listed.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let (group, name) = match (self.group, &self.name, &self.entity, &self.record) {
            (Some(group), Some(name), None, None) if self.field.is_none() => {
                (group, name.trim().to_owned())
            }
            (group, None, Some(entity), Some(record)) => {
                let store = Store::open(call, entity).await?;
                let (slot, row) = (
                    Slot::choose(&store, group, self.field.as_deref())?,
                    store.find(record).await?,
                );
                let none = || {
                    Code::NotFound.because(format!(
                        "{} has no file in {}. file_upload can add one.",
                        store.label(&row),
                        slot.name()
                    ))
                };
                (slot.group(), slot.file_of(&row).ok_or_else(none)?)
            }
            _ => return Err(invalid("Give either group and name, or entity and record.")),
        };
        let bytes = stored::download(call, group, &name).await?;
        let media_type = stored::media_type(&bytes);
        let facts = json!({"group": group.to_string(), "name": name, "media_type": media_type, "bytes": bytes.len()});
        call.attach(Attachment { name, media_type, bytes });
        Ok(facts)
    }
}
