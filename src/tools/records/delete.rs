use std::collections::BTreeMap;

use super::Store;
use super::dependents::{self, Dependents};
use crate::catalog::{Kind, OnDelete};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordDelete {
    entity: String,
    record: String,
    #[serde(default)]
    delete_dependents: bool,
}

impl Tool for RecordDelete {
    const NAME: &'static str = "record_delete";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Delete one record for good, with its own parts. \
        IN_USE if it has stock, history or dependent rows; delete_dependents loses those too. Prefer setting active to false.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let store = Store::open(call, &self.entity).await?;
        if store.entity.name == "stock_entries" {
            return Err(invalid("A stock entry is removed by stock_consume, with entry and all."));
        }
        let row = store.find(&self.record).await?;
        if store.entity.name == "shopping_lists" && row.id() == 1 {
            return Err(Code::InUse
                .because("Grocy's own pages depend on list #1. Rename or clear it instead."));
        }
        let dependents = dependents::of(&store, &row).await?;
        self.refuse_if_in_use(&store, &row, &dependents)?;
        if store.entity.name == "quantity_unit_conversions" && row.integer("product_id").is_some() {
            call.warn("Its inverse goes too. If the product still uses that unit, Grocy adds a 1:1 placeholder at its next edit.");
        }

        let cleanups: Vec<_> =
            dependents.iter().filter(|group| !group.cleanups.is_empty()).collect();
        call.begin(
            cleanups
                .iter()
                .map(|group| Step::new(None, &group.what))
                .chain([Step::new(None, store.label(&row))]),
        )?;
        if !call.is_preview() {
            for group in cleanups {
                for cleanup in &group.cleanups {
                    cleanup.write(call).await?;
                }
                call.step_done();
            }
            call.delete(store.entity.table, row.id()).await?;
            call.read_back(call.grocy.first(store.query().is("id", row.id())).await)
                .inspect(|left| call.verify(left.is_none()));
        }
        let files = store.entity.fields.iter().filter_map(|field| match field.kind {
            Kind::File(group) => {
                Some(json!({"group": group.to_string(), "name": row.text(field.name)?}))
            }
            _ => None,
        });
        let facts = json!({
            "entity": store.name(),
            "deleted_with_it": tally(&dependents, &[OnDelete::Part, OnDelete::Remove]),
            "cleared": tally(&dependents, &[OnDelete::Clear]),
            "files_kept": files.collect::<Value>(),
        });
        Ok(joined(store.brief(&row), facts))
    }
}

impl RecordDelete {
    fn refuse_if_in_use(
        &self,
        store: &Store<'_>,
        row: &Row,
        dependents: &[Dependents],
    ) -> Result<()> {
        let has = |fate: OnDelete| dependents.iter().any(|group| group.fate == fate);
        let way_out = match has(OnDelete::Block) {
            true => "It can only be deleted once nothing, history included, refers to it",
            false if (has(OnDelete::Remove) || has(OnDelete::Clear)) && !self.delete_dependents => {
                "Repeat with delete_dependents: true to lose those"
            }
            false => return Ok(()),
        };
        let keep = if store.entity.field("active").is_some() {
            ". To retire it, set active to false with record_update"
        } else {
            ""
        };
        Err(Code::InUse
            .because(format!(
                "{} (#{}) is in use; see used_by. {way_out}{keep}.",
                store.label(row),
                row.id()
            ))
            .with(
                "used_by",
                tally(dependents, &[OnDelete::Block, OnDelete::Remove, OnDelete::Clear]),
            ))
    }
}

fn tally(dependents: &[Dependents], fates: &[OnDelete]) -> Value {
    let mut counts: BTreeMap<&str, Option<usize>> = BTreeMap::new();
    for group in dependents.iter().filter(|group| fates.contains(&group.fate)) {
        let count = counts.entry(&group.what).or_default();
        *count = group.count.map(|rows| rows + count.unwrap_or(0));
    }
    counts.into_iter().map(|(what, count)| (what, count.map_or(json!(true), Value::from))).collect()
}
