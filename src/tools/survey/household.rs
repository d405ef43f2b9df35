use crate::grocy::system;
use crate::model::Table;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Household {}

#[derive(Serialize)]
pub struct Summary {
    grocy_version: String,
    date: Date,
    weekday: &'static str,
    zone: String,
    currency: Option<String>,
    energy_unit: Option<String>,
    access: &'static str,
    features: Vec<&'static str>,
    default_list: Option<Brief>,
    locations: Option<Listing>,
    units: Option<Listing>,
    lists: Option<Listing>,
    stores: Option<Listing>,
    groups: Option<Listing>,
    sections: Option<Listing>,
    people: Option<Listing>,
}

impl ReadTool for Household {
    const NAME: &'static str = "household";
    const DESCRIPTION: &'static str = "Grocy's date, currency and the names in use. \
        Other tools need no look-up first.";
    type Answer = Summary;

    async fn read(&self, home: &mut Home<'_>) -> Result<Summary> {
        let grocy = home.grocy;
        let version = system::version(grocy).await?;
        version.check_migrated()?;
        together!(
            time = system::time(grocy),
            features = system::features(grocy),
            _read = home.read(|it| [
                &it.locations,
                &it.units,
                &it.lists,
                &it.stores,
                &it.groups,
                &it.sections,
                &it.people
            ]),
        );
        let (master, today) = (home.master(), time.clock.today());
        if let Some(warning) = time.warning {
            master.notes.warn(warning);
        }
        Ok(Summary {
            grocy_version: version.release,
            date: today,
            weekday: dates::weekday_name(today.weekday()),
            zone: time.zone_name,
            currency: features.currency,
            energy_unit: features.energy_unit,
            access: if grocy.is_read_only() { "read_only" } else { "full" },
            features: features.switched_on,
            default_list: master.lists.by_id(master.default_list).map(Named::brief),
            locations: in_use(&master.locations),
            units: in_use(&master.units),
            lists: in_use(&master.lists),
            stores: in_use(&master.stores),
            groups: in_use(&master.groups),
            sections: in_use(&master.sections),
            people: in_use(&master.people),
        })
    }
}

fn in_use<T: Named>(table: &Table<T>) -> Option<Listing> {
    group(table.current().map(Named::brief))
}
