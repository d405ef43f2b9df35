use super::{Cookbook, Supply};
use crate::tools::household::system;
use crate::tools::prelude::*;
use crate::tools::stock::Shelf;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeList {
    search: Option<String>,
    ingredient: Option<String>,
    cookable: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

impl Tool for RecipeList {
    const NAME: &'static str = "recipe_list";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "Which recipes can be cooked, and what each lacks. \
        Those that use up due food come first. Page on with offset.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let page = self.paging.start()?;
        together!(
            products = call.products(),
            _units = call.units(),
            cookbook = Cookbook::read(call),
            shelf = Shelf::whole(call),
            clock = call.clock(),
            soon = system::due_soon_days(&call.grocy),
        );
        let wanted = match &self.ingredient {
            Some(reference) => Some(call.product(reference).await?.product),
            None => None,
        };
        let mut rows = Vec::new();
        for recipe in cookbook.recipes.iter().filter(|recipe| {
            self.search.as_deref().is_none_or(|search| names::contains(&recipe.name, search))
        }) {
            let needs = cookbook.needs(recipe, recipe.servings);
            let mut used = needs.iter().filter_map(|need| products.by_id(need.product));
            if wanted.is_some_and(|wanted| {
                !used.any(|it| {
                    it.id == wanted.id
                        || wanted.parent == Some(it.id)
                        || it.parent == Some(wanted.id)
                })
            }) {
                continue;
            }
            let supply = Supply::of(call, &needs, &shelf).await?;
            let is_cookable = supply.lacking.is_empty();
            if self.cookable.is_none_or(|cookable| cookable == is_cookable) {
                let due: Vec<&String> = supply
                    .due_by(clock.in_days(soon))
                    .into_iter()
                    .map(|product| &product.name)
                    .collect();
                let order = (std::cmp::Reverse(due.len()), !is_cookable, names::fold(&recipe.name));
                let facts = json!({"servings": figure(recipe.servings), "cookable": is_cookable, "lacks": supply.lacking_json(call).await?, "uses_due": due});
                rows.push((order, joined(recipe.brief(), facts)));
            }
        }
        rows.sort_by(|left, right| left.0.cmp(&right.0));
        Ok(page.fill(rows, |(_, row)| row))
    }
}
