use std::ops::ControlFlow;

use super::Store;
use super::filter::{Condition, words};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordList {
    entity: String,
    record: Option<String>,
    search: Option<String>,
    #[serde(default, rename = "where")]
    conditions: Batch<Condition>,
    #[serde(default)]
    columns: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
    text_offset: Option<i64>,
}

impl Tool for RecordList {
    const NAME: &'static str = "record_list";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "List or search tasks, chores, equipment or any records. \
        {entity:\"tasks\",where:[{field:\"done\",op:\"=\",value:\"false\"}]}. Lists omit default values and cut long text; \
        record gives one in full. Page on with offset.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let page = call.check(self.paging.start());
        let store = Store::open(call, &self.entity).await?;
        let named = self
            .columns
            .iter()
            .flat_map(|names| names.split(','))
            .filter(|name| !name.trim().eq_ignore_ascii_case("id"));
        let columns: Vec<_> = named.filter_map(|name| call.check(store.column(name))).collect();
        let mut tests = Vec::new();
        for (number, condition) in self.conditions.lines() {
            call.at_line(number);
            tests.extend(call.check(condition.prepare(&store).await));
        }
        call.checked()?;
        let is_filtered = self.search.is_some() || !tests.is_empty();
        if let Some(reference) = &self.record {
            if is_filtered {
                return Err(invalid("record names one record, so leave out search and where."));
            }
            return store.in_full(&store.find(reference).await?, &columns, self.text_offset);
        }
        let mut page = page.ok_or_else(|| call.refusal())?;
        let is_wanted = |row: &Row| {
            let mentions = |search: &str| {
                store
                    .columns()
                    .any(|column| names::contains(&words(&store.value(row, column)), search))
            };
            tests.iter().all(|test| test.passes(&store, row))
                && self.search.as_deref().is_none_or(mentions)
        };
        let query = match is_filtered || store.hides_rows() {
            true => store.query(),
            false => store.query().skip(page.take_offset()).page_size(page.rows_wanted()),
        };
        store
            .scan(query, |row| {
                if is_wanted(&row) {
                    page.offer(|| store.summary(&row, &columns))
                } else {
                    ControlFlow::Continue(())
                }
            })
            .await?;
        Ok(page.finish())
    }
}
