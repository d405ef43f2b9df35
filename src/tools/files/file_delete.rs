use super::link::{Link, Slot};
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
    type Data = Vec<Link>;
    type Answer = Deleted;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Vec<Link>)> {
        let (group, name) = (self.group, self.name.trim());
        // Grocy reports success for a file that it does not have.
        files::require(grocy, group, name).await?;
        let mut household =
            grocy.household(&[&catalog::USER_FIELDS, &catalog::CUSTOM_ENTITIES]).await?;
        let mut links = Vec::new();
        for records in self.holders(&household) {
            for slot in Slot::all(&records).into_iter().filter(|slot| slot.group == group) {
                let names_it = |row| (slot.file_of(&row).as_deref() == Some(name)).then_some(row);
                let rows = records.select(grocy, records.query(), names_it).await?;
                links.extend(rows.into_iter().map(|row| Link {
                    records: records.clone(),
                    slot: slot.clone(),
                    row,
                }));
            }
        }
        let tables =
            Vec::from_iter(links.iter().flat_map(|link| lookup::named_after(link.records.entity)));
        grocy.add_tables(&mut household, &tables).await?;
        Ok((household, links))
    }

    fn plan(&self, household: &mut Household, links: Vec<Link>) -> Result<Planned<Deleted>> {
        let (group, name) = (self.group, self.name.trim().to_owned());
        let (mut plan, mut unlinked) = (Plan::default(), Vec::new());
        for link in links {
            let (edit, record) =
                (link.slot.edit(&link.records, &link.row, None), link.record(household));
            let ops = match link.row.get(columns::STOCK_ID) {
                Some(stock_id) => {
                    Vec::from_iter(edit.user_values_op(ValuesKey::Code(stock_id), |_| true))
                }
                None => edit.ops(),
            };
            plan.step(None, format!("unlink it from {}", record.name), ops);
            unlinked.push(Unlinked { entity: link.records.name().to_owned(), record });
        }
        plan.step(None, &name, [Op::DeleteFile { group, name: name.clone() }]);
        let no_undo = "Deleting a file cannot be undone.";
        Ok(plan.answer(move |_| Deleted { group, name, unlinked, no_undo }))
    }
}

impl FileDelete {
    /// The entities whose records can name a file of this group.
    fn holders(&self, household: &Household) -> Vec<Records> {
        let own = catalog::ENTITIES
            .iter()
            .find(|it| it.fields.iter().any(|field| field.kind == Kind::File(self.group)));
        if let Some(entity) = own {
            return vec![Records::plain(entity).with_user_fields(household)];
        }
        let mut holders: Vec<Records> = Vec::new();
        for field in household.user_fields.iter().filter(|field| field.holds_file()) {
            if holders.iter().all(|records| records.owner() != field.owner) {
                holders.extend(
                    Records::owned_by(household, &field.owner)
                        .map(|records| records.with_user_fields(household)),
                );
            }
        }
        holders
    }
}

#[cfg(test)]
#[path = "file_delete_test.rs"]
mod tests;
