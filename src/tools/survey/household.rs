use super::name_page::{NamePage, Schedules};
use crate::grocy::system;
use crate::model::Table;
use crate::model::chores::DutyKind;
use crate::tools::page::to_json;
use crate::tools::prelude::*;

/// Hermes shrinks a result of 16,000 to a preview.
const MOST_CHARACTERS: usize = 15_800;

#[derive(Deserialize, JsonSchema)]
pub struct HouseholdSummary {
    offset: Option<i64>,
}

pub struct Data {
    version: system::Version,
    is_read_only: bool,
    schedules: Schedules,
    /// Read only if the products take several pages.
    lately: Vec<Id<Product>>,
}

#[derive(Serialize)]
pub struct Summary {
    grocy_version: String,
    date: Date,
    weekday: &'static str,
    zone: String,
    language: String,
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
    names_seen: String,
    #[serde(flatten)]
    names: NamePage,
}

impl ReadTool for HouseholdSummary {
    const NAME: &'static str = "household";
    const DESCRIPTION: &'static str = "Call first: the names of products, recipes and chores. \
        Also the date, language, places, units and names_seen. In all tools use these stored names and units, whatever language is spoken; \
        name new things in the household's language, and give dates as YYYY-MM-DD or +3d.";
    type Data = Data;
    type Answer = Summary;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let tables = [
            &catalog::PRODUCTS,
            &catalog::RECIPES,
            &catalog::LISTS,
            &catalog::STORES,
            &catalog::GROUPS,
            &catalog::SECTIONS,
            &catalog::PEOPLE,
        ];
        let migrated = async {
            let version = system::version(grocy).await?;
            version.check_migrated().map(|()| version)
        };
        together!(
            version = migrated,
            household = grocy.household(&tables),
            chores = grocy.schedule(DutyKind::Chore),
            tasks = grocy.schedule(DutyKind::Task),
        );
        let (schedules, is_read_only) = (Schedules { chores, tasks }, grocy.is_read_only());
        let mut data = Data { version, is_read_only, schedules, lately: Vec::new() };
        let first_page = Self { offset: None }.summary(&household, &data)?.names;
        let is_cut = first_page.product_count < household.products.current().count();
        data.lately = read_if(is_cut, grocy.lately_handled()).await?;
        Ok((household, data))
    }

    fn answer(&self, household: &Household, data: Data) -> Result<Summary> {
        if let Some((finding, advice)) = household.features.clock_warning {
            household.notes.warn(format!("{finding} {advice}"));
        }
        self.summary(household, &data)
    }
}

impl HouseholdSummary {
    fn summary(&self, household: &Household, data: &Data) -> Result<Summary> {
        let offset = usize::try_from(self.offset.unwrap_or(0))
            .map_err(|_| invalid("offset must be 0 or more."))?;
        let (features, today) = (household.features.clone(), household.clock.today());
        let on_first_page = |listing: Option<Listing>| listing.filter(|_| offset == 0);
        let summary = Summary {
            grocy_version: data.version.release.clone(),
            date: today,
            weekday: dates::weekday_name(today.weekday()),
            zone: features.zone_name,
            language: household.language().into(),
            currency: features.currency,
            energy_unit: features.energy_unit,
            access: if data.is_read_only { "read_only" } else { "full" },
            features: features.switched_on,
            default_list: household.lists.by_id(household.default_list).map(Named::brief),
            locations: on_first_page(in_use(&household.locations)),
            units: on_first_page(in_use(&household.units)),
            lists: on_first_page(in_use(&household.lists)),
            stores: on_first_page(in_use(&household.stores)),
            groups: on_first_page(in_use(&household.groups)),
            sections: on_first_page(in_use(&household.sections)),
            people: on_first_page(in_use(&household.people)),
            names_seen: names::seen_mark(today),
            names: NamePage::default(),
        };
        let room = MOST_CHARACTERS.saturating_sub(to_json(&summary).to_string().chars().count());
        let names = NamePage::of(household, &data.schedules, &data.lately, (offset, room));
        Ok(Summary { names, ..summary })
    }
}

fn in_use<T: Named>(table: &Table<T>) -> Option<Listing> {
    group(table.current().map(Named::brief))
}

#[cfg(test)]
#[path = "household_test.rs"]
mod tests;
