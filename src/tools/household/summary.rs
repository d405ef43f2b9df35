use serde_json::json;

use super::{Table, system};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Household {}

impl Tool for Household {
    const NAME: &'static str = "household";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "Grocy's date, currency and the names in use. \
        Lists locations, units, lists, stores, groups, meal sections and people. \
        Every tool takes a record by name or \"#id\".";

    async fn run(&self, call: &Call) -> Result<Value> {
        let version = system::version(&call.grocy).await?;
        version.check_migrated()?;
        together!(
            time = system::time(&call.grocy),
            settings = system::settings(&call.grocy),
            locations = call.locations(),
            units = call.units(),
            lists = call.lists(),
            stores = call.stores(),
            groups = call.groups(),
            sections = call.sections(),
            people = call.people(),
        );
        if let Some(warning) = time.warning {
            call.warn(warning);
        }
        Ok(json!({
            "grocy_version": version.release,
            "date": time.clock.today().to_string(),
            "weekday": dates::weekday_name(time.clock.today().weekday()),
            "zone": time.zone_name,
            "currency": settings.currency,
            "energy_unit": settings.energy_unit,
            "access": if call.grocy.is_read_only() { "read_only" } else { "full" },
            "features": settings.features,
            "default_list": lists.by_id(call.default_list).map(Named::brief),
            "locations": in_use(locations),
            "units": in_use(units),
            "lists": in_use(lists),
            "stores": in_use(stores),
            "groups": in_use(groups),
            "sections": in_use(sections),
            "people": in_use(people),
        }))
    }
}

fn in_use<T: Named>(table: &Table<T>) -> Value {
    group(table.iter().filter(|record| record.is_current()).map(Named::brief))
}
