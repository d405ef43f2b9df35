use super::link::Link;
use crate::catalog::FileGroup;
use crate::grocy::files;
use crate::tools::Attachment;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct FileRead {
    group: Option<FileGroup>,
    /// The file's name, with group.
    name: Option<String>,
    /// Of the record whose file it is: products, recipes, equipment.
    entity: Option<String>,
    record: Option<String>,
    /// A user field that holds the file.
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
    type Data = File;
    type Answer = File;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, File)> {
        let mut household = Household::default();
        let (group, name) = match (self.group, &self.name, &self.entity, &self.record) {
            (Some(group), Some(name), None, None) if self.field.is_none() => {
                (group, name.trim().to_owned())
            }
            (group, None, Some(entity), Some(record)) => {
                household = grocy.household(&rules::lookup::tables_to_find(entity)).await?;
                let records = rules::lookup::records_named(&household, entity)?;
                let link =
                    Link::find(grocy, &household, records, record, group, self.field.as_deref())
                        .await?;
                let none = || {
                    let (record, field) = (link.record(&household).name, &link.slot.name);
                    Code::NotFound.because(format!(
                        "{record} has no file in {field}. file_upload can add one."
                    ))
                };
                (link.slot.group, link.slot.file_of(&link.row).ok_or_else(none)?)
            }
            _ => return Err(invalid("Give either group and name, or entity and record.")),
        };
        let content = files::download(grocy, group, &name).await?;
        let (media_type, bytes) = (files::media_type(&content), content.len());
        Ok((household, File { group, name, media_type, bytes, content }))
    }

    fn answer(&self, _: &Household, file: File) -> Result<File> {
        Ok(file)
    }

    fn attachment(File { name, media_type, content, .. }: File) -> Option<Attachment> {
        Some(Attachment { name, media_type, bytes: content })
    }
}
