use super::link::Slot;
use crate::catalog::{FileGroup, Kind};
use crate::grocy::{ValuesKey, files};
use crate::rules::lookup;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct FileDelete {
    group: FileGroup,
    name: String,
}

#[derive(Serialize)]
pub struct Deleted {
    group: FileGroup,
    name: String,
    unlinked: Vec<Unlinked>,
    no_undo: &'static str,
}

#[derive(Serialize)]
struct Unlinked {
    entity: String,
    #[serde(flatten)]
    record: Brief,
}

impl WriteTool for FileDelete {
    const NAME: &'static str = "file_delete";
    const EFFECT: Effect = Effect::Destroys { settled_by: "file_read" };
    const DESCRIPTION: &'static str = "Delete a stored file and unlink it. No undo.";
    type Answer = Deleted;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Deleted>> {
        let (group, name) = (self.group, self.name.trim().to_owned());
        // Grocy reports success for a file that it does not have.
        files::require(home.grocy, group, &name).await?;
        let (mut plan, mut unlinked) = (Plan::default(), Vec::new());
        for records in home.work_out(|master| Ok(self.holders(master))).await? {
            for slot in Slot::all(&records).iter().filter(|slot| slot.group == group) {
                let names_it = |row| (slot.file_of(&row).as_ref() == Some(&name)).then_some(row);
                for row in records.select(home.grocy, records.query(), names_it).await? {
                    let (edit, record) = (
                        slot.edit(&records, &row, None),
                        lookup::brief(home.master(), &records, &row),
                    );
                    let ops = match row.get(columns::STOCK_ID) {
                        Some(stock_id) => {
                            Vec::from_iter(edit.user_values_op(ValuesKey::Code(stock_id), |_| true))
                        }
                        None => edit.ops(),
                    };
                    plan.step(None, format!("unlink it from {}", record.name), ops);
                    unlinked.push(Unlinked { entity: records.name().to_owned(), record });
                }
            }
        }
        plan.step(None, &name, [Op::DeleteFile { group, name: name.clone() }]);
        let no_undo = "Deleting a file cannot be undone.";
        Ok(plan.answer(move |_| Deleted { group, name, unlinked, no_undo }))
    }
}

impl FileDelete {
    /// The entities whose records can name a file of this group.
    fn holders(&self, master: &Master) -> Vec<Records> {
        let own = catalog::ENTITIES
            .iter()
            .find(|it| it.fields.iter().any(|field| field.kind == Kind::File(self.group)));
        if let Some(entity) = own {
            return vec![lookup::ready(master, Records::plain(entity))];
        }
        let mut holders: Vec<Records> = Vec::new();
        for field in master.user_fields.iter().filter(|field| field.holds_file()) {
            if holders.iter().all(|records| records.owner() != field.owner) {
                holders.extend(
                    Records::owned_by(master, &field.owner)
                        .map(|records| lookup::ready(master, records)),
                );
            }
        }
        holders
    }
}
