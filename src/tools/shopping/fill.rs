use super::additions::{Added, Additions};
use crate::model::kitchen::{Meal, Need, Supply};
use crate::model::shopping::{self, Item};
use crate::model::stock::status::{self, Freshness, Horizon};
use crate::tools::prelude::*;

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

impl WriteTool for ShoppingFill {
    const NAME: &'static str = "shopping_fill";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Put whatever is lacking on a shopping list. \
        Counts stock and that list's open items, so a repeat adds nothing. meal_plan: from, to (YYYY-MM-DD, +3d; default 7 days).";
    type Answer = Added;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Added>> {
        let (grocy, notes) = (home.grocy, home.notes());
        together!(
            _read = home.read(|it| [&it.products, &it.units, &it.lists]),
            shelf = grocy.whole_shelf()
        );
        let list = notes.check(shopping::list(home.master(), self.list.as_deref())).cloned();
        if (self.source != Source::Recipe && (self.recipe.is_some() || self.servings.is_some()))
            || (self.source != Source::MealPlan && (self.from.is_some() || self.to.is_some()))
        {
            notes.refuse(invalid("recipe and servings belong to source recipe; from and to belong to source meal_plan."));
        }
        let needs = self.needs(home).await?;
        notes.checked()?;
        let list = list.ok_or_else(|| notes.refusal())?;
        let items = grocy.items(list.id).await?;
        home.work_out(|master| {
            let mut additions = Additions::to(&list, &items);
            let lacking = self.lacking(master, &needs, &shelf)?;
            for &(product, amount) in &lacking {
                let amount = amount - self.listed(master, product, &additions, &lacking);
                if amount >= Exact::CRUMB && product.is_current {
                    additions.add(&notes, &item_for(master, product, amount)?);
                } else if amount >= Exact::CRUMB {
                    notes.warn(format!(
                        "{} is lacking but inactive, so it was not added.",
                        product.name
                    ));
                }
            }
            Ok(additions.plan(master))
        })
        .await
    }
}

/// Two eggs should not read as 0.2 packs.
fn item_for(master: &Master, product: &Product, amount: Exact) -> Result<Item> {
    let unit = match quantity::expressed(master, product, amount, product.purchase_unit) {
        (packs, unit) if packs.booked().as_whole().is_some() => {
            quantity::measure_in(master, product, packs, unit)?.display_unit(master, product)
        }
        _ => product.stock_unit,
    };
    Ok(Item { product: Some(product.id), amount, unit: Some(unit), ..Item::default() })
}

impl ShoppingFill {
    /// Where the stock of child products counts, so do their items, beyond what they lack themselves.
    fn listed(
        &self,
        master: &Master,
        product: &Product,
        additions: &Additions<'_>,
        lacking: &[(&Product, Exact)],
    ) -> Exact {
        let own = additions.open_amount(product.id);
        if matches!(self.source, Source::Overdue | Source::Expired) {
            return own;
        }
        let spare = |(child, ratio): (&Product, Exact)| {
            let for_itself: Exact =
                lacking.iter().filter(|(it, _)| it.id == child.id).map(|(_, amount)| *amount).sum();
            (additions.open_amount(child.id) - for_itself).max(Exact::ZERO) / ratio
        };
        own + products::family(master, product).into_iter().skip(1).map(spare).sum()
    }

    fn lacking<'a>(
        &self,
        master: &'a Master,
        needs: &[Need],
        shelf: &Shelf,
    ) -> Result<Vec<(&'a Product, Exact)>> {
        let to_replace: &[Freshness] = match self.source {
            Source::Recipe | Source::MealPlan => {
                return Ok(Supply::of(master, needs, shelf)?.lacking);
            }
            Source::LowStock => {
                return Ok(status::low(master, shelf)
                    .into_iter()
                    .map(|low| (low.product, low.missing))
                    .collect());
            }
            Source::Expired => &[Freshness::Expired],
            Source::Overdue => &[Freshness::Expired, Freshness::Overdue],
        };
        let horizon = Horizon::today_only(master);
        let past = |it: &Product| {
            shelf.sum(it.id, |entry| to_replace.contains(&horizon.freshness(it, entry)))
        };
        Ok(master.products.current().map(|product| (product, past(product))).collect())
    }

    async fn needs(&self, home: &mut Home<'_>) -> Result<Vec<Need>> {
        if !matches!(self.source, Source::Recipe | Source::MealPlan) {
            return Ok(Vec::new());
        }
        home.read(|it| [&it.recipes, &it.recipe_lines]).await?;
        if self.source == Source::Recipe {
            let master = home.master();
            let servings =
                master.notes.check(input::positive("servings", self.servings.as_ref())).flatten();
            let recipe = master.recipes.find(
                self.recipe.as_deref().ok_or_else(|| invalid("source recipe needs recipe."))?,
            )?;
            return Ok(recipe.needs(master, servings.unwrap_or(recipe.servings)));
        }
        let (from, to) =
            home.work_out(|it| it.clock.range(self.from.as_deref(), self.to.as_deref(), 6)).await?;
        let meals: Vec<Meal> = home.grocy.meals_between(from, to).await?;
        Ok(meals
            .iter()
            .filter(|meal| !meal.is_done)
            .flat_map(|meal| meal.needs(home.master(), None))
            .collect())
    }
}
