use crate::grocy::system;
use crate::model::Table;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct HouseholdSummary {}

pub struct Data {
    version: system::Version,
    time: system::Time,
    is_read_only: bool,
}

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

impl ReadTool for HouseholdSummary {
    const NAME: &'static str = "household";
    const DESCRIPTION: &'static str = "Grocy's date, currency and the names in use. \
        Other tools need no look-up first.";
    type Data = Data;
    type Answer = Summary;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let version = system::version(grocy).await?;
        version.check_migrated()?;
        let tables = [
            &catalog::LISTS,
            &catalog::STORES,
            &catalog::GROUPS,
            &catalog::SECTIONS,
            &catalog::PEOPLE,
        ];
        together!(time = system::time(grocy), household = grocy.household(&tables));
        Ok((household, Data { version, time, is_read_only: grocy.is_read_only() }))
    }

    fn answer(&self, household: &Household, data: Data) -> Result<Summary> {
        let Data { version, time, is_read_only } = data;
        let (features, today) = (household.features.clone(), household.clock.today());
        if let Some((finding, advice)) = time.warning {
            household.notes.warn(format!("{finding} {advice}"));
        }
        Ok(Summary {
            grocy_version: version.release,
            date: today,
            weekday: dates::weekday_name(today.weekday()),
            zone: time.zone_name,
            currency: features.currency,
            energy_unit: features.energy_unit,
            access: if is_read_only { "read_only" } else { "full" },
            features: features.switched_on,
            default_list: household.lists.by_id(household.default_list).map(Named::brief),
            locations: in_use(&household.locations),
            units: in_use(&household.units),
            lists: in_use(&household.lists),
            stores: in_use(&household.stores),
            groups: in_use(&household.groups),
            sections: in_use(&household.sections),
            people: in_use(&household.people),
        })
    }
}

fn in_use<T: Named>(table: &Table<T>) -> Option<Listing> {
    group(table.current().map(Named::brief))
}
