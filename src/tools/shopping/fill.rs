use super::additions::{Added, Additions};
use super::source::{Source, add_forecast};
use crate::grocy::Allowance;
use crate::model::forecast::{self, Usage};
use crate::model::kitchen::provisions::{Basket, Dish};
use crate::model::kitchen::{Meal, Need, Recipe};
use crate::model::shopping::{self, Item, purpose};
use crate::tools::prelude::*;
use crate::values::Period;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingFill {
    source: Source,
    recipe: Option<String>,
    servings: Option<Number>,
    from: Option<String>,
    to: Option<String>,
    list: Option<String>,
}

impl WriteTool for ShoppingFill {
    const NAME: &'static str = "shopping_fill";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Put whatever is lacking on the shopping list. \
        {source:\"recipe\",recipe:\"Pizza\"}. forecast: what runs out by to (default 7 days). all: that, meal_plan and low_stock; what to buy this week. A repeat adds nothing.";
    type Answer = Added;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Added>> {
        let (grocy, notes) = (home.grocy, home.notes());
        let is_for_dishes = matches!(self.source, Source::Recipe | Source::MealPlan);
        if is_for_dishes {
            home.narrow();
        }
        let look = |master: &Master| {
            [&master.units as &dyn Demand, &master.lists].into_iter().for_each(Demand::want);
            master.products.at_hand();
            self.recipe.iter().for_each(|name| _ = master.recipes.by_id_or_name(name));
        };
        let whole =
            async { if is_for_dishes { Ok(None) } else { grocy.whole_shelf().await.map(Some) } };
        together!(_read = home.look(look), whole = whole, items = grocy.open_items());
        let list = notes.check(shopping::list(home.master(), self.list.as_deref())).cloned();
        if (self.source != Source::Recipe && (self.recipe.is_some() || self.servings.is_some()))
            || (!matches!(self.source, Source::MealPlan | Source::Forecast | Source::All)
                && (self.from.is_some() || self.to.is_some()))
        {
            notes.refuse(invalid("recipe and servings belong to source recipe; from and to belong to meal_plan, forecast and all."));
        }
        let meals = self.meals(home).await?;
        let recipe = home.work_out(|master| self.recipe(master)).await?;
        notes.checked()?;
        let list = list.ok_or_else(|| notes.refusal())?;
        let items: Vec<Item> = items.into_iter().filter(|item| item.list == list.id).collect();
        let dishes = |master: &Master| match &recipe {
            Some((recipe, servings)) => beside_earlier_ones(master, recipe, *servings, &items),
            None => meals.iter().map(|meal| dish_of(master, meal)).collect(),
        };
        let shelf = match whole {
            Some(shelf) => shelf,
            None => {
                let heads = home.work_out(|master| Ok(heads_of(master, &dishes(master)?))).await?;
                home.shelf_of_families(&heads).await?
            }
        };
        let usage = self.usage(home, &shelf).await?;
        home.work_out(|master| {
            let dishes = dishes(master)?;
            let needs: Vec<&Need> = dishes.iter().flat_map(|dish| &dish.needs).collect();
            // Looking at an item's unit can take a request, so only those that matter are looked at.
            let forecasts = usage.as_ref().map(|(it, day)| (it.forecasts(master, &shelf), *day));
            let is_forecast =
                |id| forecasts.iter().flat_map(|(all, _)| all).any(|it| Some(it.product.id) == id);
            let matters = |product: &Product| {
                self.source.concerns(master, &needs, &shelf, product)
                    || is_forecast(forecast::head_of(master, product.id).map(|head| head.id))
            };
            let read = shopping::as_products(master, &items, matters);
            let listed = read.iter().filter(|item| !item.is_done).filter_map(|item| {
                let product = master.products.by_id(item.product).filter(|it| matters(it))?;
                Some((product, item.as_bought(master)))
            });
            let mut additions = Additions::to(&list, &items);
            let listed: Basket<'_> = listed.collect();
            let mut basket = self.source.lacking(master, &dishes, &shelf, listed.clone());
            if let Some(forecasts) = forecasts {
                add_forecast(master, &mut basket, &listed, forecasts);
            }
            for (product, amount) in basket {
                if product.is_current {
                    let note = note_for(product, &needs, recipe.as_ref());
                    additions.top_up(
                        master,
                        &read,
                        &Item { note, ..item_for(master, product, amount)? },
                    );
                } else {
                    notes.warn(format!(
                        "{} is lacking but inactive, so it was not added.",
                        product.name
                    ));
                }
            }
            Ok(additions.plan(master, Plan::default()))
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

/// The amounts that only a recipe's own words tell, and the recipe that it is for.
fn note_for(
    product: &Product,
    needs: &[&Need],
    recipe: Option<&(Recipe, Exact)>,
) -> Option<String> {
    let written = needs.iter().filter(|need| need.product == product.id && need.any_amount);
    let mut lines: Vec<String> = written.filter_map(|need| need.amount_text.clone()).collect();
    lines.extend(recipe.map(|(recipe, servings)| purpose::remark(recipe, *servings)));
    // Grocy's page prints a note raw, and these words were not written for one.
    lines.retain(|line| Plain::new("note", line).is_ok());
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The products that they need or make, and the parents of those.
fn heads_of(master: &Master, dishes: &[Dish]) -> Vec<Id<Product>> {
    let needed = dishes.iter().flat_map(|dish| &dish.needs).map(|need| need.product);
    let made = dishes.iter().filter_map(|dish| Some(dish.produces?.0));
    let with_parent =
        |id| [id].into_iter().chain(master.products.by_id(id).and_then(|it| it.parent));
    needed.chain(made).flat_map(with_parent).collect()
}

fn dish_of(master: &Master, meal: &Meal) -> Result<Dish> {
    let produces = master.recipes.by_id(meal.recipe).and_then(|it| it.produces);
    Ok(Dish { needs: meal.needs(master, None)?, produces: produces.map(|it| (it, meal.servings)) })
}

/// The recipe, and those that the list was filled for before, as far as they compete with it.
fn beside_earlier_ones(
    master: &Master,
    recipe: &Recipe,
    servings: Exact,
    items: &[Item],
) -> Result<Vec<Dish>> {
    let head = |need: &Need| {
        master.products.by_id(need.product).and_then(|it| it.parent).unwrap_or(need.product)
    };
    let wanted: Vec<_> = recipe.needs(master, servings)?.iter().map(head).collect();
    let mut recipes = purpose::recipes(master, items);
    recipes.retain(|(earlier, _)| earlier.id != recipe.id);
    recipes.push((recipe, servings));
    // The same order each time, so that a repeat comes to the same amounts.
    recipes.order_by(|(recipe, _)| recipe.id);
    let dish = |(recipe, servings): (&Recipe, Exact)| {
        let mut needs = recipe.needs(master, servings)?;
        needs.retain(|need| wanted.contains(&head(need)));
        Ok(Dish { needs, produces: None })
    };
    recipes.into_iter().map(dish).collect()
}

impl ShoppingFill {
    fn recipe(&self, master: &Master) -> Result<Option<(Recipe, Exact)>> {
        if self.source != Source::Recipe {
            return Ok(None);
        }
        let servings = master.notes.check(input::positive("servings", self.servings.as_ref()));
        let named = self.recipe.as_deref().ok_or_else(|| invalid("source recipe needs recipe."))?;
        let recipe = master.recipes.find(named)?;
        Ok(Some((recipe.clone(), servings.flatten().unwrap_or(recipe.servings))))
    }

    async fn period(&self, home: &mut Home<'_>) -> Result<Period> {
        home.work_out(|it| Period::ahead(&it.clock, self.from.as_deref(), self.to.as_deref())).await
    }

    /// With the last day that the stock should last for.
    async fn usage(&self, home: &mut Home<'_>, shelf: &Shelf) -> Result<Option<(Usage, Date)>> {
        if !matches!(self.source, Source::Forecast | Source::All) {
            return Ok(None);
        }
        let day = self.period(home).await?.to;
        let gone =
            home.grocy.recently_gone(home.master().clock.today(), day, Allowance::ANY).await?;
        Ok(Some((home.usage_of_the_scarce(shelf, &gone).await?, day)))
    }

    /// The open ones, in the order in which they will be cooked.
    async fn meals(&self, home: &mut Home<'_>) -> Result<Vec<Meal>> {
        if !matches!(self.source, Source::MealPlan | Source::All) {
            return Ok(Vec::new());
        }
        let Period { from, to } = self.period(home).await?;
        let mut meals = home.grocy.meals_between(from, to).await?;
        meals.retain(|meal| !meal.is_done);
        Ok(meals)
    }
}
