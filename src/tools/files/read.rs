use super::link::Link;
use crate::catalog::FileGroup;
use crate::grocy::files;
use crate::tools::Attachment;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct FileRead {
    group: Option<FileGroup>,
    name: Option<String>,
    entity: Option<String>,
    record: Option<String>,
    field: Option<String>,
}

#[derive(Serialize)]
pub struct File {
    group: FileGroup,
    name: String,
    media_type: &'static str,
    bytes: usize,
    #[serde(skip)]
    content: Vec<u8>,
}

impl ReadTool for FileRead {
    const NAME: &'static str = "file_read";
    const DESCRIPTION: &'static str = "Get a picture, manual or user file. \
        Give group and name, or entity and record. To disk, run: hermes-grocy-mcp download -h";
    type Answer = File;

    async fn read(&self, home: &mut Home<'_>) -> Result<File> {
        let (group, name) = match (self.group, &self.name, &self.entity, &self.record) {
            (Some(group), Some(name), None, None) if self.field.is_none() => {
                (group, name.trim().to_owned())
            }
            (group, None, Some(entity), Some(record)) => {
                let records = rules::lookup::open(home, entity).await?;
                let link = Link::find(home, records, record, group, self.field.as_deref()).await?;
                let none = || {
                    let (record, field) = (link.record(home.master()).name, &link.slot.name);
                    Code::NotFound.because(format!(
                        "{record} has no file in {field}. file_upload can add one."
                    ))
                };
                (link.slot.group, link.slot.file_of(&link.row).ok_or_else(none)?)
            }
            _ => return Err(invalid("Give either group and name, or entity and record.")),
        };
        let content = files::download(home.grocy, group, &name).await?;
        Ok(File {
            group,
            name,
            media_type: files::media_type(&content),
            bytes: content.len(),
            content,
        })
    }

    fn attachment(File { name, media_type, content, .. }: File) -> Option<Attachment> {
        Some(Attachment { name, media_type, bytes: content })
    }
}
