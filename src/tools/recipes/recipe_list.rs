use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::kitchen::{Need, Recipe, Supply};
use crate::model::stock::status::Horizon;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeList {
    /// Part of a name.
    search: Option<String>,
    /// Only recipes with an ingredient that has these words.
    ingredient: Option<String>,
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
    uses_due: Vec<String>,
    /// The ingredients that were asked for.
    with: Vec<String>,
}

impl ReadTool for RecipeList {
    const NAME: &'static str = "recipe_list";
    const DESCRIPTION: &'static str = "Which recipes can be cooked, and what each lacks. \
        Those that use up due food come first.";
    type Data = Shelf;
    type Answer = Listing;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Shelf)> {
        self.paging.start()?;
        let mut tables = vec![&catalog::PRODUCTS, &catalog::RECIPES, &catalog::INGREDIENTS];
        tables.extend(self.ingredient.as_ref().map(|_| &catalog::BARCODES));
        together!(shelf = grocy.whole_shelf(), household = grocy.household(&tables));
        Ok((household, shelf))
    }

    fn answer(&self, household: &Household, shelf: Shelf) -> Result<Listing> {
        let mut lines = self.lines(household, &shelf)?;
        if lines.is_empty() && self.search.is_some() {
            household.notes.offer(household.recipes.offered_names());
        }
        lines.sort_by_cached_key(|it| {
            (Reverse(it.uses_due.len()), !it.cookable, names::fold(&it.recipe.name))
        });
        Ok(self.paging.start()?.fill(lines, |line| line))
    }
}

impl RecipeList {
    /// Every product that `ingredient` may mean. Words that no recipe could have are refused.
    fn wanted<'a>(&self, household: &'a Household) -> Result<Vec<&'a Product>> {
        let Some(words) = self.ingredient.as_deref() else { return Ok(Vec::new()) };
        let named = household.products.iter().filter(|it| names::contains(&it.name, words));
        let mut wanted: Vec<_> = named.collect();
        let mut texts = household.recipes.iter().flat_map(|it| &it.text_ingredients);
        if wanted.is_empty() && !texts.any(|it| names::contains(&it.text, words)) {
            wanted.push(products::find(household, words)?.product);
        }
        Ok(wanted)
    }

    fn lines(&self, household: &Household, shelf: &Shelf) -> Result<Vec<RecipeRow>> {
        let wanted = self.wanted(household)?;
        let matching = |recipe: &Recipe, needs: &[Need]| -> Vec<String> {
            let Some(words) = &self.ingredient else { return Vec::new() };
            let used = needs.iter().filter_map(|need| household.products.by_id(need.product));
            let is_wanted = |it: &&Product| {
                let is_kin = |one: &Product, other: &Product| one.parent == Some(other.id);
                wanted.iter().any(|one| one.id == it.id || is_kin(one, it) || is_kin(it, one))
            };
            let texts = recipe.text_ingredients.iter().map(|it| &it.text);
            let texts = texts.filter(|text| names::contains(text, words));
            let names: BTreeSet<_> =
                used.filter(is_wanted).map(|it| &it.name).chain(texts).collect();
            names.into_iter().cloned().collect()
        };
        let (mut lines, soon) = (Vec::new(), Horizon::of(household).soon);
        for recipe in household.recipes.iter().filter(|it| {
            self.search.as_deref().is_none_or(|search| names::contains(&it.name, search))
        }) {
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
                lines.push(RecipeRow {
                    recipe: recipe.brief(),
                    servings: recipe.servings,
                    cookable,
                    lacks: supply.lacks(household),
                    uses_due,
                    with,
                });
            }
        }
        Ok(lines)
    }
}

#[cfg(test)]
#[path = "recipe_list_test.rs"]
mod tests;
