use super::additions::{Added, Additions};
use super::source::{Source, add_forecast};
use crate::grocy::Allowance;
use crate::model::Label;
use crate::model::forecast::{self, Usage};
use crate::model::kinds::List;
use crate::model::kitchen::shopping_needs::{Basket, Dish};
use crate::model::kitchen::{Meal, Need, Recipe};
use crate::model::shopping::{self, Item, purpose};
use crate::tools::prelude::*;
use crate::values::Period;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingFill {
    /// forecast: what runs out soon. all: that, meal_plan and low_stock; what to buy this week.
    source: Source,
    recipe: Option<String>,
    #[schemars(transform = Rule::ZeroIsAbsent)]
    servings: Option<Number>,
    /// First day of the meal plan.
    from: Option<String>,
    /// Last day of the meal plan or forecast; default in 7 days.
    to: Option<String>,
    /// Default: the usual list.
    list: Option<String>,
}

pub struct Data {
    list: Label<List>,
    /// The open ones on that list.
    items: Vec<Item>,
    meals: Vec<Meal>,
    shelf: Shelf,
    /// With the last day that the stock should last for.
    usage: Option<(Usage, Date)>,
}

impl WriteTool for ShoppingFill {
    const NAME: &'static str = "shopping_fill";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Put whatever is lacking on the shopping list. \
        {source:\"recipe\",recipe:\"Pizza\"}; {source:\"all\"} is what to buy this week. A repeat adds nothing.";
    type Data = Data;
    type Answer = Added;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        self.check_arguments(&grocy.call.notes);
        let is_for_dishes = matches!(self.source, Source::Recipe | Source::MealPlan);
        let mut tables = vec![&catalog::LISTS];
        tables.extend((!is_for_dishes).then_some(&catalog::PRODUCTS));
        let names = Names::of_recipes(self.recipe.as_deref());
        together!(
            named = grocy.household_naming(&names, &tables),
            items = grocy.open_items(),
            whole_shelf = read_if(!is_for_dishes, grocy.whole_shelf()),
        );
        let (mut household, _) = named;
        let list =
            grocy.call.notes.check(shopping::list(&household, self.list.as_deref())).cloned();
        let meals = self.load_meals(grocy, &household).await?;
        let recipe = self.recipe(&household)?;
        grocy.call.notes.checked()?;
        let list = list.ok_or_else(|| grocy.call.notes.refusal())?;
        items.retain(|item| item.list == list.id);

        let mut recipes: Vec<_> = meals.iter().filter_map(|meal| meal.recipe).collect();
        if let Some((recipe, _)) = &recipe {
            let earlier: Vec<&str> =
                purpose::noted(&items).into_iter().map(|(name, _)| name).collect();
            grocy.add_recipes_named(&mut household, &earlier).await?;
            recipes.extend(
                purpose::recipes(&household, &items).iter().map(|(it, _)| it.id).chain([recipe.id]),
            );
        }
        grocy.add_recipe_lines(&mut household, recipes.clone()).await?;
        let shelf = match is_for_dishes {
            false => whole_shelf,
            true => load_ingredients(grocy, &mut household, &recipes, &meals, &items).await?,
        };
        let usage = self.load_usage(grocy, &household, &shelf).await?;
        Ok((household, Data { list, items, meals, shelf, usage }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Added>> {
        let Data { list, items, meals, shelf, usage } = data;
        let (recipe, notes) = (self.recipe(household)?, household.notes.clone());
        let dishes = match &recipe {
            Some((recipe, servings)) => beside_earlier_ones(household, recipe, *servings, &items)?,
            None => meals.iter().map(|meal| dish_of(household, meal)).collect::<Result<_>>()?,
        };
        let needs: Vec<&Need> = dishes.iter().flat_map(|dish| &dish.needs).collect();

        let forecasts = usage.as_ref().map(|(it, day)| (it.forecasts(household, &shelf), *day));
        let is_forecast =
            |id| forecasts.iter().flat_map(|(all, _)| all).any(|it| Some(it.product.id) == id);
        let matters = |product: &Product| {
            self.source.concerns(household, &needs, &shelf, product)
                || is_forecast(forecast::head_of(household, product.id).map(|head| head.id))
        };
        let read = shopping::as_products(household, &items, matters);
        let listed = read.iter().filter(|item| !item.is_done).filter_map(|item| {
            let product = household.products.by_id(item.product).filter(|it| matters(it))?;
            Some((product, item.as_bought(household)))
        });
        let mut additions = Additions::to(&list, &items);
        let listed: Basket<'_> = listed.collect();
        let mut basket = self.source.lacking(household, &dishes, &shelf, listed.clone());
        if let Some(forecasts) = forecasts {
            add_forecast(household, &mut basket, &listed, forecasts);
        }
        for (product, amount) in basket {
            if product.is_current {
                let note = note_for(product, &needs, recipe.as_ref());
                additions.top_up(
                    household,
                    &read,
                    &Item { note, ..item_for(household, product, amount)? },
                );
            } else {
                notes.warn(format!(
                    "{} is lacking but inactive, so it was not added.",
                    product.name
                ));
            }
        }
        Ok(additions.plan(household, Plan::default()))
    }
}

/// Two eggs should not read as 0.2 packs.
fn item_for(household: &Household, product: &Product, amount: Exact) -> Result<Item> {
    let unit = match quantity::expressed(household, product, amount, product.purchase_unit) {
        (packs, unit) if packs.booked().as_whole().is_some() => {
            quantity::measure_in(household, product, packs, unit)?.display_unit(household, product)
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

/// The products that these recipes and meals need or make, with the stock of their families.
async fn load_ingredients(
    grocy: Loader<'_>,
    household: &mut Household,
    recipes: &[Id<Recipe>],
    meals: &[Meal],
    items: &[Item],
) -> Result<Shelf> {
    let mut needed: Vec<_> = meals.iter().filter_map(|meal| meal.product).collect();
    for recipe in recipes.iter().filter_map(|id| household.recipes.by_id(*id)) {
        needed.extend(recipe.products_needed(household)?);
    }
    let listed: Vec<_> = items.iter().filter_map(|item| item.product).collect();
    grocy.add_families(household, &[needed.clone(), listed].concat()).await?;
    grocy.add_listed_products(household, items).await?;
    let parents: Vec<_> =
        needed.iter().filter_map(|id| household.products.by_id(*id)?.parent).collect();
    grocy.add_stock(household, &[needed, parents].concat()).await
}

fn dish_of(household: &Household, meal: &Meal) -> Result<Dish> {
    let produces = household.recipes.by_id(meal.recipe).and_then(|it| it.produces);
    Ok(Dish {
        needs: meal.needs(household, None)?,
        produces: produces.map(|it| (it, meal.servings)),
    })
}

/// The recipe, and those that the list was filled for before, as far as they compete with it.
fn beside_earlier_ones(
    household: &Household,
    recipe: &Recipe,
    servings: Exact,
    items: &[Item],
) -> Result<Vec<Dish>> {
    let head = |need: &Need| {
        household.products.by_id(need.product).and_then(|it| it.parent).unwrap_or(need.product)
    };
    let wanted: Vec<_> = recipe.needs(household, servings)?.iter().map(head).collect();
    let mut recipes = purpose::recipes(household, items);
    recipes.retain(|(earlier, _)| earlier.id != recipe.id);
    recipes.push((recipe, servings));
    // The same order each time, so that a repeat comes to the same amounts.
    recipes.sort_by_key(|(recipe, _)| recipe.id);
    let dish = |(recipe, servings): (&Recipe, Exact)| {
        let mut needs = recipe.needs(household, servings)?;
        needs.retain(|need| wanted.contains(&head(need)));
        Ok(Dish { needs, produces: None })
    };
    recipes.into_iter().map(dish).collect()
}

impl ShoppingFill {
    fn check_arguments(&self, notes: &Diagnostics) {
        let has_days = matches!(self.source, Source::MealPlan | Source::Forecast | Source::All);
        if (self.source != Source::Recipe && (self.recipe.is_some() || self.servings.is_some()))
            || (!has_days && (self.from.is_some() || self.to.is_some()))
        {
            notes.refuse(invalid("recipe and servings belong to source recipe; from and to belong to meal_plan, forecast and all."));
        }
    }

    fn recipe(&self, household: &Household) -> Result<Option<(Recipe, Exact)>> {
        if self.source != Source::Recipe {
            return Ok(None);
        }
        let servings = household.notes.check(input::positive("servings", self.servings.as_ref()));
        let named = self.recipe.as_deref().ok_or_else(|| invalid("source recipe needs recipe."))?;
        let recipe = household.recipes.find(named)?;
        Ok(Some((recipe.clone(), servings.flatten().unwrap_or(recipe.servings))))
    }

    fn period(&self, household: &Household) -> Result<Period> {
        household.clock.days_ahead(self.from.as_deref(), self.to.as_deref(), 6)
    }

    /// With the last day that the stock should last for.
    async fn load_usage(
        &self,
        grocy: Loader<'_>,
        household: &Household,
        shelf: &Shelf,
    ) -> Result<Option<(Usage, Date)>> {
        if !matches!(self.source, Source::Forecast | Source::All) {
            return Ok(None);
        }
        let day = self.period(household)?.to;
        let gone = grocy.recently_gone(household.clock.today(), day, Allowance::ANY).await?;
        Ok(Some((grocy.usage_of_the_scarce(household, shelf, &gone).await?, day)))
    }

    /// The open ones, in the order in which they will be cooked.
    async fn load_meals(&self, grocy: Loader<'_>, household: &Household) -> Result<Vec<Meal>> {
        if !matches!(self.source, Source::MealPlan | Source::All) {
            return Ok(Vec::new());
        }
        let Period { from, to } = self.period(household)?;
        let mut meals = grocy.meals_between(from, to).await?;
        meals.retain(|meal| !meal.is_done);
        Ok(meals)
    }
}

#[cfg(test)]
#[path = "shopping_fill_test.rs"]
mod tests;
