use super::link::Slot;
use super::stored;
use crate::catalog::{ENTITIES, FileGroup, Kind};
use crate::tools::prelude::*;
use crate::tools::records::user_values::UserField;
use crate::tools::records::{Store, owner_store};

#[derive(Deserialize, JsonSchema)]
pub struct FileDelete {
    group: FileGroup,
    name: String,
}

impl Tool for FileDelete {
    const NAME: &'static str = "file_delete";
    const EFFECT: Effect = Effect::Destroys { settled_by: "file_read" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Delete a stored file and unlink it from records. No undo.";

    async fn run(&self, call: &Call) -> Result<Value> {
        // Grocy reports success for a file that it does not have.
        let name = stored::existing(call, self.group, self.name.trim()).await?;
        let stores = self.stores(call).await?;
        let mut edits = Vec::new();
        for store in &stores {
            for slot in Slot::all(store).iter().filter(|slot| slot.group() == self.group) {
                let rows = store
                    .select(store.query(), |row| {
                        (slot.file_of(&row).as_ref() == Some(&name)).then_some(row)
                    })
                    .await?;
                edits.extend(rows.into_iter().map(|row| slot.edit(store, row, None)));
            }
        }

        let unlinking = edits
            .iter()
            .map(|edit| Step::new(None, format!("unlink it from {}", edit.store.label(&edit.row))));
        call.begin(unlinking.chain([Step::new(None, &name)]))?;
        if !call.is_preview() {
            for edit in &edits {
                match edit.row.text("stock_id") {
                    Some(stock_id) => edit.write_user_values(stock_id, |_| true).await?,
                    None => edit.write_changes().await?,
                }
                call.step_done();
            }
            call.write::<()>(stored::request(routes::DELETE_FILE, self.group, &name)).await?;
            call.read_back(stored::exists(call, self.group, &name).await)
                .inspect(|is_left| call.verify(!is_left));
        }
        let unlinked = edits
            .iter()
            .map(|edit| joined(json!({"entity": edit.store.name()}), edit.store.brief(&edit.row)));
        Ok(
            json!({"group": self.group.to_string(), "name": name, "unlinked": unlinked.collect::<Value>()}),
        )
    }
}

impl FileDelete {
    /// The entities whose records can name a file of this group.
    async fn stores<'a>(&self, call: &'a Call) -> Result<Vec<Store<'a>>> {
        let mut stores: Vec<Store<'_>> = Vec::new();
        if let Some(entity) = ENTITIES
            .iter()
            .find(|entity| entity.fields.iter().any(|field| field.kind == Kind::File(self.group)))
        {
            stores.push(Store::of(call, entity, None).await?);
            return Ok(stores);
        }
        for field in call.grocy.all::<UserField>(table("userfields")).await? {
            if field.holds_file() && stores.iter().all(|store| store.owner() != field.owner) {
                stores.extend(owner_store(call, &field).await?);
            }
        }
        Ok(stores)
    }
}
