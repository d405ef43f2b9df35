use super::additions::{Added, Additions};
use super::dishes::{DAYS_AHEAD, claims, dishes, note_for, unplanned};
use super::source::{Source, add_forecast, add_staples, warn_of_uncounted, warn_of_wishes};
use crate::grocy::Allowance;
use crate::model::Label;
use crate::model::forecast::{self, Usage};
use crate::model::habits::{Habits, Staple};
use crate::model::kinds::List;
use crate::model::kitchen::shopping_needs::Basket;
use crate::model::kitchen::{Meal, Need, Recipe};
use crate::model::shopping::{self, Item, cart, purpose};
use crate::model::stock::Booking;
use crate::tools::prelude::*;
use crate::values::Period;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingFill {
    /// usual: what most shops held and is due again. forecast: what runs out soon. all: those, meal_plan and low_stock.
    source: Source,
    recipe: Option<String>,
    #[schemars(transform = Rule::ZeroIsAbsent)]
    servings: Option<Number>,
    /// First day of the meal plan.
    from: Option<String>,
    /// Last day to provide for; default: a week.
    to: Option<String>,
    /// Default: the usual list.
    list: Option<String>,
}

pub struct Data {
    list: Label<List>,
    /// The open ones on that list, and the ticked ones that were for a recipe.
    items: Vec<Item>,
    /// What was ticked in the shop, and is neither booked nor cooked yet.
    cart: Vec<Item>,
    meals: Vec<Meal>,
    /// What was cooked while those ticked items could hold stock.
    cooked: Vec<Booking>,
    shelf: Shelf,
    /// With the last day that the stock should last for.
    usage: Option<(Usage, Date)>,
    habits: Habits,
}

#[derive(Serialize)]
pub struct Filled {
    #[serde(flatten)]
    added: Added,
    /// The other recipes that need the same ingredients, and so were provided for as well.
    also_for: Vec<String>,
}

impl WriteTool for ShoppingFill {
    const NAME: &'static str = "shopping_fill";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Put whatever is lacking on the shopping list. \
        {source:\"recipe\",recipe:\"Pizza\"}; {source:\"usual\"} is the usual shop; {source:\"all\"} is what to buy this week. A repeat adds nothing.";
    type Data = Data;
    type Answer = Filled;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        self.check_arguments(&grocy.call.notes);
        let is_for_dishes = matches!(self.source, Source::Recipe | Source::MealPlan);
        let mut tables = vec![&catalog::LISTS];
        tables.extend((!is_for_dishes).then_some(&catalog::PRODUCTS));
        let names = Names::of_recipes(self.recipe.as_deref());
        together!(
            named = grocy.household_naming(&names, &tables),
            items = grocy.open_items(),
            ticked = read_if(self.has_dishes(), grocy.ticked_for_recipes()),
            whole_shelf = read_if(!is_for_dishes, grocy.whole_shelf()),
        );
        let (mut household, _) = named;
        let list =
            grocy.call.notes.check(shopping::list(&household, self.list.as_deref())).cloned();
        items.extend(ticked);
        items.retain(|item| list.as_ref().is_some_and(|list| item.list == list.id));
        items.retain(|item| !item.is_done || !purpose::noted(&household, item).is_empty());
        let noted = items.iter().flat_map(|item| purpose::noted(&household, item));
        let earlier: Vec<&str> =
            noted.map(|(name, _)| name).filter(|_| self.has_dishes()).collect();
        let (period, since) = (self.period(&household)?, cart::listed_since(&household));
        let mut recipes = Vec::from_iter(self.recipe(&household, &[])?.map(|(it, _)| it.id));
        let looks_further =
            self.source != Source::Recipe && self.from.is_none() && self.to.is_none();
        let last_day =
            if looks_further { household.clock.in_days(2 * DAYS_AHEAD + 1) } else { period.to };
        together!(
            meals = read_if(
                self.has_dishes(),
                grocy.meals_between(period.from.min(household.clock.today()), last_day)
            ),
            cooked = read_if(items.iter().any(|it| it.is_done), grocy.cooked_since(since)),
            _recipes = grocy.add_recipes_named(&mut household, &earlier),
        );
        grocy.call.notes.checked()?;
        let list = list.ok_or_else(|| grocy.call.notes.refusal())?;
        meals.retain(|meal| !meal.is_done);
        if let Some(day) =
            meals.extract_if(.., |it| it.day > Some(period.to)).filter_map(|it| it.day).max()
        {
            household.notes.warn(format!(
                "This covers the meals up to {}. The plan goes on to {day}; for those, give to.",
                period.to
            ));
        }

        recipes.extend(meals.iter().filter_map(|meal| meal.recipe));
        recipes.extend(purpose::recipes(&household, &items, &cooked).iter().map(|(it, _)| it.id));
        grocy.add_recipe_lines(&mut household, recipes.clone()).await?;
        let needed = match is_for_dishes {
            true => Some(load_ingredients(grocy, &mut household, &recipes, &meals, &items).await?),
            false => None,
        };
        together!(
            stock = read_if(
                is_for_dishes,
                grocy.add_stock(&mut household, needed.as_deref().unwrap_or_default())
            ),
            ticked = grocy.ticked_since(since, needed.as_deref()),
        );
        ticked.retain(|it| it.list == list.id);
        let shelf = if is_for_dishes { stock } else { whole_shelf };
        let cart = grocy.cart(&mut household, ticked).await?;
        let has_staples = matches!(self.source, Source::Usual | Source::All);
        together!(
            usage = self.load_usage(grocy, &household, &shelf),
            habits = read_if(has_staples, grocy.habits(&household.clock, None)),
        );
        Ok((household, Data { list, items, cart, meals, cooked, shelf, usage, habits }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Filled>> {
        let Data { list, items, cart, meals, cooked, shelf, usage, habits } = data;
        let (recipe, notes) = (self.recipe(household, &meals)?, household.notes.clone());
        let mut held = purpose::recipes(household, &items, &cooked);
        held.retain(|_| self.has_dishes());
        let (dishes, also_for) =
            dishes(household, recipe.as_ref(), &held, (&meals, self.period(household)?.from))?;
        let needs: Vec<&Need> = dishes.iter().flat_map(|dish| &dish.needs).collect();

        let forecasts = usage.as_ref().map(|(it, day)| (it.forecasts(household, &shelf), *day));
        let is_forecast =
            |id| forecasts.iter().flat_map(|(all, _)| all).any(|it| Some(it.product.id) == id);
        let staples = self.staples(household, &habits, &shelf)?;
        let matters = |product: &Product| {
            self.source.concerns(household, &needs, &shelf, product)
                || staples.iter().any(|it| it.product.id == product.id)
                || is_forecast(forecast::head_of(household, product.id).map(|head| head.id))
        };
        let read = shopping::as_products(household, &items, matters);
        let cart = cart::in_whole_packs(household, &cart);
        let listed = read.iter().filter(|item| !item.is_done).chain(&cart).filter_map(|item| {
            let product = household.products.by_id(item.product).filter(|it| matters(it))?;
            if item.is_done {
                notes.warn_of("Ticked but not booked yet, and counted as bought", &product.name);
            }
            Some((product, item.as_bought(household)))
        });
        let mut additions = Additions::to(&list, &items);
        let listed: Basket<'_> = listed.collect();
        let mut basket = self.source.lacking(household, &dishes, &shelf, listed.clone());
        if let Some(forecasts) = forecasts {
            add_forecast(household, &mut basket, &listed, forecasts);
        }
        additions.reasons = add_staples(&mut basket, &listed, &staples);
        if !additions.reasons.is_empty() {
            notes.warn("Items with a reason are a suggestion from past shops. Nobody has checked the stock.");
        }
        let coming = Vec::from_iter(listed.iter().chain(&basket).map(|it| it.0.id));
        warn_of_uncounted(household, &needs, &coming);
        warn_of_wishes(household, &needs, &read);
        // What the recipe counts on must not be promised to the next one as well.
        let unnoted = recipe.as_ref().filter(|(recipe, servings)| {
            basket.iter().all(|(product, _)| !product.is_current)
                && !held.iter().any(|(it, most)| it.id == recipe.id && most >= servings)
                && unplanned(recipe, *servings, &meals).is_some()
                && needs.iter().any(|need| !need.any_amount)
        });
        let claim = unnoted.map(|(recipe, servings)| purpose::all_there(recipe, *servings));
        let claims = claims(household, recipe.as_ref(), &meals)?;
        for (product, amount) in basket {
            if product.is_current {
                let note = note_for(product, &needs, &claims);
                additions.top_up(
                    household,
                    &read,
                    &Item { note, ..item_for(household, product, amount)? },
                );
            } else {
                notes.warn_of("Lacking but inactive, so not added", &product.name);
            }
        }
        let mut plan = Plan::default();
        if let Some(note) = claim.filter(|it| Plain::new("note", it).is_ok()) {
            let item =
                Item { list: list.id, amount: Exact::ONE, note: Some(note), ..Item::default() };
            let mut draft = rules::shopping_item::draft(None, &item).with(columns::DONE, true);
            plan.step(
                None,
                "set the ingredients aside",
                rules::save(household, &notes, &mut draft),
            );
        }
        let (plan, added) = additions.plan(household, plan);
        Ok(plan.answer(|report| Filled { added: added(report), also_for }))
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

/// The products that these recipes and meals need or make, with their parents and children.
async fn load_ingredients(
    grocy: Loader<'_>,
    household: &mut Household,
    recipes: &[Id<Recipe>],
    meals: &[Meal],
    items: &[Item],
) -> Result<Vec<Id<Product>>> {
    let mut needed: Vec<_> = meals.iter().filter_map(|meal| meal.product).collect();
    for recipe in recipes.iter().filter_map(|id| household.recipes.by_id(*id)) {
        needed.extend(recipe.products_needed(household)?);
    }
    let listed: Vec<_> = items.iter().filter_map(|item| item.product).collect();
    grocy.add_families(household, &[needed.clone(), listed].concat()).await?;
    grocy.add_listed_products(household, items).await?;
    let parents: Vec<_> =
        needed.iter().filter_map(|id| household.products.by_id(*id)?.parent).collect();
    let ids = needed.into_iter().chain(parents);
    Ok(ids.flat_map(|it| products::with_children(household, it)).collect())
}

impl ShoppingFill {
    fn check_arguments(&self, notes: &Diagnostics) {
        let has_days = matches!(
            self.source,
            Source::MealPlan | Source::Forecast | Source::Usual | Source::All
        );
        if (self.source != Source::Recipe && (self.recipe.is_some() || self.servings.is_some()))
            || (!has_days && (self.from.is_some() || self.to.is_some()))
        {
            notes.refuse(invalid("recipe and servings belong to source recipe; from and to belong to meal_plan, forecast, usual and all."));
        }
    }

    fn has_dishes(&self) -> bool {
        matches!(self.source, Source::Recipe | Source::MealPlan | Source::All)
    }

    /// With the servings that were said, or are planned, or that it is written for.
    fn recipe(&self, household: &Household, meals: &[Meal]) -> Result<Option<(Recipe, Exact)>> {
        if self.source != Source::Recipe {
            return Ok(None);
        }
        let servings = household.notes.check(input::positive("servings", self.servings.as_ref()));
        let named = self.recipe.as_deref().ok_or_else(|| invalid("source recipe needs recipe."))?;
        let recipe = household.recipes.find(named)?;
        let planned = meals.iter().find(|it| it.recipe == Some(recipe.id)).map(|it| it.servings);
        Ok(Some((recipe.clone(), servings.flatten().or(planned).unwrap_or(recipe.servings))))
    }

    /// Those that are due again, or that Grocy knows to be gone.
    fn staples<'a>(
        &self,
        household: &'a Household,
        habits: &Habits,
        shelf: &Shelf,
    ) -> Result<Vec<Staple<'a>>> {
        let mut staples = habits.staples(household);
        staples.retain(|it| self.source == Source::Usual || !it.is_logged);
        let day = match self.to {
            Some(_) => self.period(household)?.to,
            None => household.clock.in_days(Staple::DUE_WITHIN_DAYS),
        };
        let next = staples.iter().map(|it| it.due).min();
        staples.retain(|it| it.due <= day || !shelf.has_any(it.product.id));
        if self.source == Source::Usual && staples.is_empty() {
            household.notes.warn(match next {
                Some(day) => {
                    format!("Nothing usual is due again before {day}. For a later shop, give to.")
                }
                None => {
                    "No usual shop is known yet. It takes purchases in two weeks or more.".into()
                }
            });
        }
        Ok(staples)
    }

    fn period(&self, household: &Household) -> Result<Period> {
        household.clock.days_ahead(self.from.as_deref(), self.to.as_deref(), DAYS_AHEAD)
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
}

#[cfg(test)]
#[path = "shopping_fill_test.rs"]
mod tests;
