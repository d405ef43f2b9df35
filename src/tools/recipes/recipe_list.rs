use std::cmp::Reverse;

use crate::model::kitchen::{Need, Supply};
use crate::model::stock::status::Horizon;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeList {
    /// Part of a name.
    search: Option<String>,
    /// Only recipes that use this product.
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
        lines.sort_by_cached_key(|it| {
            (Reverse(it.uses_due.len()), !it.cookable, names::fold(&it.recipe.name))
        });
        Ok(self.paging.start()?.fill(lines, |line| line))
    }
}

impl RecipeList {
    fn lines(&self, household: &Household, shelf: &Shelf) -> Result<Vec<RecipeRow>> {
        let wanted = self
            .ingredient
            .as_deref()
            .map(|it| products::find(household, it))
            .transpose()?
            .map(|it| it.product);
        let has_wanted = |needs: &[Need]| {
            let mut used = needs.iter().filter_map(|need| household.products.by_id(need.product));
            wanted.is_none_or(|wanted| {
                used.any(|it| {
                    it.id == wanted.id
                        || wanted.parent == Some(it.id)
                        || it.parent == Some(wanted.id)
                })
            })
        };
        let (mut lines, soon) = (Vec::new(), Horizon::of(household).soon);
        for recipe in household.recipes.iter().filter(|it| {
            self.search.as_deref().is_none_or(|search| names::contains(&it.name, search))
        }) {
            let needs = recipe.needs(household, recipe.servings);
            let needs =
                needs.map_err(|problem| household.notes.warn(problem.message.to_string())).ok();
            let Some(needs) = needs.filter(|needs| has_wanted(needs)) else { continue };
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
                });
            }
        }
        Ok(lines)
    }
}

#[cfg(test)]
#[path = "recipe_list_test.rs"]
mod tests;
