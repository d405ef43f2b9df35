use super::additions::Additions;
use super::item::Item;
use crate::tools::household::Product;
use crate::tools::prelude::*;
use crate::tools::recipes::{Cookbook, Meal, Need, Supply};
use crate::tools::stock::{Shelf, status};

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingFill {
    source: Source,
    recipe: Option<String>,
    servings: Option<Number>,
    from: Option<String>,
    to: Option<String>,
    list: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Source {
    LowStock,
    Overdue,
    Expired,
    Recipe,
    MealPlan,
}

impl Tool for ShoppingFill {
    const NAME: &'static str = "shopping_fill";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Put whatever is lacking on a shopping list. \
        Counts stock and that list's open items, so a repeat adds nothing. meal_plan: from, to (YYYY-MM-DD, +3d; default 7 days).";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(
            _products = call.products(),
            _units = call.units(),
            _lists = call.lists(),
            shelf = Shelf::whole(call)
        );
        let list = call.check(call.list(self.list.as_deref()).await);
        if (self.source != Source::Recipe && (self.recipe.is_some() || self.servings.is_some()))
            || (self.source != Source::MealPlan && (self.from.is_some() || self.to.is_some()))
        {
            call.refuse(invalid("recipe and servings belong to source recipe; from and to belong to source meal_plan."));
        }
        let lacking = self.lacking(call, &shelf).await?;
        call.checked()?;
        let mut additions = Additions::to(call, list.ok_or_else(|| call.refusal())?).await?;
        for &(product, amount) in &lacking {
            let amount = amount - self.listed(call, product, &additions, &lacking).await?;
            if amount < number::CRUMB {
                continue;
            }
            if !product.is_current {
                call.warn(format!(
                    "{} is lacking but inactive, so it was not added.",
                    product.name
                ));
                continue;
            }
            // Two eggs should not read as 0.2 packs.
            let packs = call
                .path(product, product.stock_unit, product.purchase_unit)
                .await?
                .map(|path| path.ratio.apply(amount));
            let unit = match packs.filter(Decimal::is_integer) {
                Some(packs) => {
                    call.display_unit(
                        product,
                        &call.measure_in(product, packs, product.purchase_unit).await?,
                    )
                    .await?
                }
                None => product.stock_unit,
            };
            additions.add(
                None,
                Item { product: Some(product.id), amount, unit: Some(unit), ..Item::default() },
            );
        }
        additions.write(call).await
    }
}

impl ShoppingFill {
    /// Where the stock of child products counts, so do their items, beyond what they lack themselves.
    async fn listed(
        &self,
        call: &Call,
        product: &Product,
        additions: &Additions<'_>,
        lacking: &[(&Product, Decimal)],
    ) -> Result<Decimal> {
        let mut listed = additions.open_amount(product.id);
        if matches!(self.source, Source::Overdue | Source::Expired) {
            return Ok(listed);
        }
        for (child, ratio) in call.family(product).await?.into_iter().skip(1) {
            let for_itself: Decimal =
                lacking.iter().filter(|(it, _)| it.id == child.id).map(|(_, amount)| amount).sum();
            listed += ratio
                .inverse()
                .apply((additions.open_amount(child.id) - for_itself).max(Decimal::ZERO));
        }
        Ok(listed)
    }

    async fn lacking<'a>(
        &self,
        call: &'a Call,
        shelf: &Shelf,
    ) -> Result<Vec<(&'a Product, Decimal)>> {
        match self.source {
            Source::LowStock => Ok(status::low(call, shelf)
                .await?
                .into_iter()
                .map(|low| (low.product, low.missing))
                .collect()),
            Source::Overdue | Source::Expired => {
                let today = call.clock().await?.today();
                let products = call.products().await?.iter().filter(|product| product.is_current);
                let concerned =
                    products.filter(|product| product.expires || self.source == Source::Overdue);
                Ok(concerned
                    .map(|product| (product, shelf.sum(product.id, |entry| entry.is_past(today))))
                    .collect())
            }
            Source::Recipe | Source::MealPlan => {
                Ok(Supply::of(call, &self.needs(call).await?, shelf).await?.lacking)
            }
        }
    }

    async fn needs(&self, call: &Call) -> Result<Vec<Need>> {
        let cookbook = Cookbook::read(call).await?;
        if self.source == Source::Recipe {
            let servings =
                call.check(input::positive("servings", self.servings.as_ref())).flatten();
            let recipe = cookbook.recipes.find(
                self.recipe.as_deref().ok_or_else(|| invalid("source recipe needs recipe."))?,
            )?;
            return Ok(cookbook.needs(recipe, servings.unwrap_or(recipe.servings)));
        }
        let (from, to) = call.clock().await?.range(self.from.as_deref(), self.to.as_deref(), 6)?;
        let meals = Meal::between(call, from, to).await?;
        Ok(meals
            .iter()
            .filter(|meal| !meal.is_done)
            .flat_map(|meal| meal.needs(&cookbook, None))
            .collect())
    }
}
