use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::grocy::{Served, UNITS_AND_LOCATIONS};
use crate::model::kitchen::{Need, Recipe, Supply, Worth, diet};
use crate::model::prices::{self, LastBought};
use crate::model::stock::status::Horizon;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeList {
    /// Part of a name.
    search: Option<String>,
    /// Only recipes with an ingredient that has these words.
    ingredient: Option<String>,
    /// Only recipes with all of these tags.
    #[serde(default)]
    tags: Vec<String>,
    /// Leave out recipes with an ingredient, group or tag that has one of these words. For an allergy, name each product that holds it, and check the ingredients that come back.
    #[serde(default)]
    without: Vec<String>,
    /// Only those that lack nothing.
    #[serde(default)]
    cookable: bool,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct RecipeRow {
    #[serde(flatten)]
    recipe: Brief,
    servings: Exact,
    cookable: bool,
    lacks: Vec<Measured>,
    /// The amounts that cannot be held against the stock.
    not_checked: Vec<String>,
    uses_due: Vec<String>,
    /// The ingredients that were asked for.
    with: Vec<String>,
    tags: Vec<String>,
    last_cooked: Option<Date>,
    /// If that was later, and nobody has said that it was cooked.
    last_planned: Option<Date>,
    cost: Option<Exact>,
    cost_incomplete: Option<bool>,
    /// With `without`, since only the caller knows what is in a pesto.
    ingredients: Vec<String>,
}

#[derive(Serialize)]
struct WithIngredients {
    name: String,
    ingredients: Vec<String>,
}

#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    page: Listing,
    /// Each with the ingredients or tags that `without` found.
    left_out: Option<Listing>,
    /// If no recipe has a tag that was asked for: those with no tag at all, to judge.
    untagged: Option<Listing>,
}

pub struct Data {
    shelf: Shelf,
    served: BTreeMap<Id<Recipe>, Served>,
    last: LastBought,
}

/// What was cooked longer ago is not "lately" for anyone.
const SERVED_DAYS: i64 = 120;
/// Of more products than this, the last prices are not read.
const MOST_PRICED: usize = 100;

impl ReadTool for RecipeList {
    const NAME: &'static str = "recipe_list";
    const DESCRIPTION: &'static str = "Which recipes can be cooked, and what each lacks. \
        Those that use up due food come first. With tags, cost and when each was last cooked; filters by diet or allergy.";
    type Data = Data;
    type Answer = Answer;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        self.paging.start()?;
        let mut household = grocy.unloaded_household();
        // Eight reads run at once, so those that others wait for come first.
        together!(
            served = grocy.served(None, SERVED_DAYS),
            kitchen = self.load_kitchen(grocy, &mut household),
            basics = grocy.basics(),
        );
        let (shelf, last) = kitchen;
        Ok((basics.complete(household), Data { shelf, served, last }))
    }

    fn answer(&self, household: &Household, data: Data) -> Result<Answer> {
        let (mut recipes, mut left_out) = (Vec::new(), Vec::new());
        for recipe in household.recipes.iter().filter(|it| self.is_searched(it)) {
            match diet::forbidden(household, recipe, &self.without) {
                found if found.is_empty() => recipes.push(recipe),
                _ if !self.tags.iter().all(|tag| diet::has_tag(recipe, tag)) => {}
                ingredients => {
                    left_out.push(WithIngredients { name: recipe.name.clone(), ingredients })
                }
            }
        }
        let is_unknown = |tag: &&String| !household.recipes.iter().any(|it| diet::has_tag(it, tag));
        let unknown = self.tags.iter().find(is_unknown).inspect(|tag| {
            let known = BTreeSet::from_iter(
                household.recipes.iter().flat_map(|it| &it.tags).map(String::as_str),
            );
            let known = if known.is_empty() {
                "none".into()
            } else {
                text::clipped(&Vec::from_iter(known).join(", "), 500)
            };
            household.notes.warn(format!(
                "No recipe is tagged {}. Tags in use: {known}. recipe_save adds them.",
                text::quoted(tag)
            ));
        });
        let untagged = recipes.iter().filter(|it| unknown.is_some() && it.tags.is_empty());
        let untagged = untagged.map(|it| WithIngredients {
            name: it.name.clone(),
            ingredients: diet::ingredients(household, it),
        });
        let untagged = group_within(8_000, untagged);
        recipes.retain(|recipe| self.tags.iter().all(|tag| diet::has_tag(recipe, tag)));
        let mut lines = self.lines(household, recipes, &data)?;
        if lines.is_empty() && self.search.is_some() {
            household.notes.offer(household.recipes.offered_names());
        }
        lines.sort_by_cached_key(|it| {
            (
                Reverse(it.uses_due.len()),
                !it.cookable,
                it.last_cooked.max(it.last_planned),
                names::fold(&it.recipe.name),
            )
        });
        let page = self.paging.start()?.fill(lines, |line| line);
        Ok(Answer { page, left_out: group_within(400, left_out), untagged })
    }
}

impl RecipeList {
    async fn load_kitchen(
        &self,
        grocy: Loader<'_>,
        household: &mut Household,
    ) -> Result<(Shelf, LastBought)> {
        let mut tables = vec![&catalog::PRODUCTS, &catalog::RECIPES, &catalog::INGREDIENTS];
        tables.extend(self.ingredient.as_ref().map(|_| &catalog::BARCODES));
        tables.extend(self.without.first().map(|_| &catalog::GROUPS));
        together!(shelf = grocy.whole_shelf(), _tables = grocy.add_tables(household, &tables));
        let recipes = household.recipes.iter().filter(|it| self.is_searched(it));
        let needed = recipes.flat_map(|it| it.ingredients(household)).map(|it| it.product);
        let is_unpriced =
            |id: &Id<Product>| shelf.entries(*id).all(|it| it.price.is_none_or(Exact::is_zero));
        let mut unpriced = Vec::from_iter(BTreeSet::from_iter(needed.filter(is_unpriced)));
        unpriced.truncate(if unpriced.len() > MOST_PRICED { 0 } else { MOST_PRICED });
        together!(
            last = grocy.last_prices(&unpriced),
            _tables = grocy.add_tables(household, UNITS_AND_LOCATIONS),
        );
        Ok((shelf, last))
    }

    fn is_searched(&self, recipe: &Recipe) -> bool {
        self.search.as_deref().is_none_or(|search| names::contains(&recipe.name, search))
    }

    /// Every product that `ingredient` may mean. Words that no recipe could have are refused.
    fn wanted<'a>(&self, household: &'a Household) -> Result<Vec<&'a Product>> {
        let Some(words) = self.ingredient.as_deref() else { return Ok(Vec::new()) };
        let named = household.products.iter().filter(|it| diet::mentions(&it.name, words));
        let mut wanted: Vec<_> = named.collect();
        let mut texts = household.recipes.iter().flat_map(|it| &it.text_ingredients);
        if wanted.is_empty() && !texts.any(|it| diet::mentions(&it.text, words)) {
            wanted.push(products::find(household, words)?.product);
        }
        Ok(wanted)
    }

    fn lines(
        &self,
        household: &Household,
        recipes: Vec<&Recipe>,
        data: &Data,
    ) -> Result<Vec<RecipeRow>> {
        let Data { shelf, served, last } = data;
        let wanted = self.wanted(household)?;
        let matching = |recipe: &Recipe, needs: &[Need]| -> Vec<String> {
            let Some(words) = &self.ingredient else { return Vec::new() };
            let used = needs.iter().filter_map(|need| household.products.by_id(need.product));
            let is_wanted = |it: &&Product| {
                let is_kin = |one: &Product, other: &Product| one.parent == Some(other.id);
                wanted.iter().any(|one| one.id == it.id || is_kin(one, it) || is_kin(it, one))
            };
            let texts = recipe.text_ingredients.iter().map(|it| &it.text);
            let texts = texts.filter(|text| diet::mentions(text, words));
            let names: BTreeSet<_> =
                used.filter(is_wanted).map(|it| &it.name).chain(texts).collect();
            names.into_iter().cloned().collect()
        };
        let (mut lines, soon) = (Vec::new(), Horizon::of(household).soon);
        for recipe in recipes {
            let needs = recipe.needs(household, recipe.servings);
            let needs =
                needs.map_err(|problem| household.notes.warn(problem.message.to_string())).ok();
            let Some(needs) = needs else { continue };
            let with = matching(recipe, &needs);
            if self.ingredient.is_some() && with.is_empty() {
                continue;
            }
            let supply = Supply::of(household, &needs, shelf);
            let cookable = recipe.is_cookable(household, &supply);
            if cookable || !self.cookable {
                let uses_due =
                    supply.due_by(household, soon).into_iter().map(|it| it.name.clone()).collect();
                let (worth, served) =
                    (Worth::of(household, &needs, shelf, last), served.get(&recipe.id));
                let last_cooked = served.and_then(Served::last_cooked);
                lines.push(RecipeRow {
                    recipe: recipe.brief(),
                    servings: recipe.servings,
                    cookable,
                    lacks: supply.lacks(household),
                    not_checked: needs.iter().filter_map(|it| it.uncounted(household)).collect(),
                    uses_due,
                    with,
                    tags: recipe.tags.clone(),
                    last_cooked,
                    last_planned: served
                        .and_then(|it| it.planned)
                        .filter(|day| Some(*day) > last_cooked),
                    cost: worth.cost.unless_zero().map(prices::money),
                    cost_incomplete: when_true(worth.lacks_prices && !worth.cost.is_zero()),
                    ingredients: if self.without.is_empty() {
                        Vec::new()
                    } else {
                        diet::ingredients(household, recipe)
                    },
                });
            }
        }
        Ok(lines)
    }
}

#[cfg(test)]
#[path = "recipe_list_test.rs"]
mod tests;
