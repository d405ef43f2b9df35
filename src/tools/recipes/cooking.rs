//! Cooks the lines of `recipe_cook` one after the other, each from the stock that the last has left.

use std::collections::BTreeMap;

use super::changes;
use super::dish::Dish;
use super::leftovers::Kept;
use super::recipe_cook::CookItem;
use crate::grocy::DoneMark;
use crate::grocy::columns::{DAY, DONE, MEAL_SERVINGS, RECIPE};
use crate::model::kitchen::{DatedMeal, Meal, Need, Recipe, Supply};
use crate::model::prices::LastBought;
use crate::model::shopping::Item;
use crate::model::stock::{
    Action, Booking, BookingKind, Entry, Reason, Sourcing, Stated, Take, Want, arriving,
};
use crate::rules::new_things::Past;
use crate::tools::prelude::*;

/// Plans are seldom tidied, so a recipe can have years of open entries.
const MOST_NAMED_MEALS: usize = 5;

pub struct Kitchen {
    plan: Plan,
    meals: Vec<Meal>,
    stock: Shelf,
    touched: Vec<Id<Product>>,
    /// Grocy numbers these entries anew, so no later line can take from them.
    produced: Vec<Id<Product>>,
    counted: BTreeMap<Id<Product>, Date>,
    past: Past,
    unbooked: Vec<Item>,
    is_confirmed: bool,
}

#[derive(Default, Serialize)]
pub struct Cooked {
    recipe: Option<Brief>,
    servings: Option<Exact>,
    /// If that was not today.
    when: Option<Date>,
    meal_done: Option<Id<Meal>>,
    used: Vec<StockChange>,
    lacked: Vec<Measured>,
    not_taken: Vec<Uncounted>,
    /// A later count has found less of these, which covers this meal.
    counted_since: Vec<String>,
    produced: Option<Produced>,
    still_planned: Vec<DatedMeal>,
}

/// An ingredient of which cooking takes nothing, since the recipe does not say how much.
#[derive(Serialize)]
struct Uncounted {
    name: Option<String>,
    amount_text: Option<String>,
}

#[derive(Serialize)]
struct Produced {
    #[serde(flatten)]
    change: StockChange,
    location: Option<String>,
    due: Option<String>,
}

/// A line that is planned. Its answer lacks only what the readback gives.
pub struct Cooking {
    steps: Vec<StepId>,
    answer: Cooked,
    used: Vec<(Id<Product>, Exact)>,
    sourcing: Sourcing,
    output: Option<(Id<Product>, Entry)>,
}

impl Cooking {
    pub fn shown(self, report: &Report) -> (Vec<StepId>, Cooked) {
        let Self { steps, answer, used, sourcing, output } = self;
        let used = used.into_iter().map(|(id, amount)| report.change(id, amount));
        let answer = Cooked {
            meal_done: answer.meal_done.filter(|_| !steps.iter().any(|it| report.is_left_out(*it))),
            used: used.map(|it| it.taken_from(&sourcing)).collect(),
            produced: output.map(|(product, entry)| Produced {
                change: report.change(product, entry.amount),
                location: report.household.locations.name_of(entry.location),
                due: dates::shown_due(entry.due),
            }),
            ..answer
        };
        (steps, answer)
    }
}

impl Kitchen {
    pub fn new(
        meals: Vec<Meal>,
        stock: Shelf,
        counted: BTreeMap<Id<Product>, Date>,
        last: LastBought,
        unbooked: Vec<Item>,
        is_confirmed: bool,
    ) -> Self {
        let (touched, produced) = Default::default();
        let (plan, past) = (Plan::default(), Past { last, ..Past::default() });
        Self { plan, meals, stock, touched, produced, counted, past, unbooked, is_confirmed }
    }

    pub fn into_plan(mut self) -> Plan {
        self.plan.shelf = self.stock.only(&self.touched);
        self.plan
    }

    pub fn cook(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        line: &CookItem,
    ) -> Result<Cooking> {
        let Dish { recipe, meal, day, servings } = line.dish(household, &self.meals)?;
        let (recipe, meal) = (recipe.cloned(), meal.cloned());
        let kept = line.leftovers.as_ref().map(|it| {
            it.prepare(household, notes, &mut self.plan, &mut self.past, recipe.as_ref())
        });
        let dish = Dish { recipe: recipe.as_ref(), meal: meal.as_ref(), day, servings };
        // What had expired, and when the leftovers are due, goes by the day of cooking.
        let that_day = household.clock.on(day);
        let clock = std::mem::replace(&mut household.clock, that_day);
        let cooking = self.take_and_stock(household, notes, line, &dish, kept.flatten());
        household.clock = clock;
        let mut cooking = cooking?;
        self.close_meal(household, notes, (&dish, line.when.is_some()), &mut cooking)?;
        cooking.answer.when = Some(day).filter(|day| *day != household.clock.today());
        if line.meal.is_none() {
            cooking.answer.still_planned = self.still_planned(household, &dish);
        }
        Ok(cooking)
    }

    fn take_and_stock(
        &mut self,
        household: &Household,
        notes: &Diagnostics,
        line: &CookItem,
        &Dish { recipe, meal, servings, day }: &Dish<'_>,
        kept: Option<Kept>,
    ) -> Result<Cooking> {
        recipe.map(|it| refuse_crumbs(household, it, servings)).transpose()?;
        let needs = match (recipe, meal) {
            (Some(recipe), _) => recipe.needs(household, servings)?,
            (None, meal) => {
                meal.map(|it| it.needs(household, None)).transpose()?.unwrap_or_default()
            }
        };
        let needs = changes::applied(household, recipe, needs, &line.changes)?;
        let (counted, needs): (Vec<_>, Vec<_>) = needs.into_iter().partition(|need| {
            let family = products::with_children(household, need.product);
            family.iter().any(|id| self.counted.get(id).is_some_and(|it| *it > day))
        });
        let supply = Supply::of(household, &needs, &self.stock);
        self.ask_for_receipt(&supply, day)?;
        check_supply(
            (line, meal.is_some() || line.when.is_some()),
            household,
            &supply,
            &self.stock,
        )?;
        if let Some(made) = supply.parts().find(|part| self.produced.contains(&part.product)) {
            return Err(Code::Conflict.because(format!(
                "It takes {}, which this call makes. Cook it in a second call.",
                household.products.name_of(made.product).unwrap_or_default()
            )));
        }
        let lacked = supply.lacks(household);
        let cost: Exact =
            supply.parts().map(|part| part.amount * part.price.unwrap_or_default()).sum();
        let sourcing = Sourcing::of(household, supply.parts().map(|it| (it.product, it.location)));
        self.touched.extend(supply.parts().map(|part| part.product));
        // Its receipt may have been booked late.
        let late = supply.parts().filter(|it| Want::thawed_first(household).came_too_late(it));
        for name in late.filter_map(|it| household.products.name_of(it.product)) {
            notes.warn_of(
                "Taken from what was booked for a later day, since there was too little else",
                name,
            );
        }

        let (mut steps, mut used) = (Vec::new(), Vec::new());
        let reason = recipe.map_or(Reason::Used, |recipe| Reason::Cooked(recipe.id));
        for (product, parts) in supply.draws {
            let takes = self.stock.take_parts(household, &parts, Want::fit_to_eat(household))?;
            let by_product = takes.chunk_by(|left, right| left.product == right.product);
            used.extend(by_product.filter_map(|takes| {
                Some((takes.first()?.product, takes.iter().map(Take::amount).sum()))
            }));
            let what = format!("use {}", product.name);
            steps.push(self.plan.step(notes.line(), what, Action::consuming(takes, reason)));
        }
        let output = match (recipe, kept) {
            (Some(recipe), Some(kept)) => kept.entry(
                household,
                notes,
                (recipe, servings, cost),
                self.past.last.arrivals(kept.product),
            ),
            (Some(recipe), None) if line.leftovers.is_none() => {
                recipe.product(household)?.and_then(|it| {
                    let made = (it, self.past.last.arrivals(it.id));
                    Some((it, notes.check(portions(household, recipe, made, servings, cost))?))
                })
            }
            _ => None,
        };
        let output = output.map(|(product, entry)| {
            let entry = Entry { purchased: Some(day), ..entry };
            let addition = self.stock.add(product, BookingKind::Produced, entry.clone());
            steps.push(self.plan.step(notes.line(), format!("add {}", product.name), [addition]));
            self.touched.push(product.id);
            self.produced.push(product.id);
            (product.id, entry)
        });
        let uncounted = |need: &Need| Uncounted {
            name: household.products.name_of(need.product),
            amount_text: need.amount_text.clone(),
        };
        let answer = Cooked {
            recipe: recipe.map(Named::brief),
            servings: recipe.map(|_| servings),
            lacked,
            counted_since: counted
                .iter()
                .filter_map(|it| household.products.name_of(it.product))
                .collect(),
            not_taken: needs.iter().filter(|need| need.any_amount).map(uncounted).collect(),
            ..Cooked::default()
        };
        Ok(Cooking { steps, answer, used, sourcing, output })
    }

    /// A receipt that is booked after the meal would leave in stock what was eaten.
    fn ask_for_receipt(&self, supply: &Supply<'_>, day: Date) -> Result<()> {
        let in_time =
            self.unbooked.iter().filter(|it| it.listed_at.is_some_and(|at| at.date() <= day));
        let ticked = Vec::from_iter(in_time.filter_map(|it| it.product));
        let lacking = supply.lacking.iter().filter(|(it, _)| ticked.contains(&it.id));
        let names = Vec::from_iter(lacking.map(|(it, _)| it.name.as_str()));
        if names.is_empty() || self.is_confirmed {
            return Ok(());
        }
        Err(Code::CheckNeeded
            .because(format!("Ticked on the list, but not booked as bought: {}.", names.join(", ")))
            .with_advice("Book that with stock_add first. If it will not be booked, give allow_partial and confirmed: true."))
    }

    /// Grocy dates a use by its booking, so only a done entry of the plan keeps an earlier day.
    fn close_meal(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        (dish, is_dated): (&Dish<'_>, bool),
        cooking: &mut Cooking,
    ) -> Result<()> {
        let (first, today) = (self.plan.next_step(), household.clock.today());
        let step = match (dish.meal, dish.recipe) {
            (Some(Meal { id, day, servings, .. }), recipe) => {
                let mut changed = Draft::at(&catalog::MEALS, *id);
                if let Some(day) = day.filter(|day| *day != dish.day) {
                    notes.warn(format!("That is the meal planned for {day}."));
                    changed.set(DAY, is_dated.then_some(dish.day));
                }
                changed
                    .set(MEAL_SERVINGS, recipe.map(|_| dish.servings).filter(|it| it != servings));
                self.meals.iter_mut().filter(|it| it.id == *id).for_each(|it| it.is_done = true);
                cooking.answer.meal_done = Some(*id);
                // The mark is a write of its own, since its undo must outlive the server.
                let ops =
                    changed.ops().into_iter().chain([Op::MarkDone(DoneMark::Meal, id.cast())]);
                self.plan.step(notes.line(), format!("mark meal #{id} done"), ops)
            }
            (None, Some(recipe))
                if dish.day < today && household.features.has("recipes_mealplan") =>
            {
                let is_same = |it: &Meal| it.recipe == Some(recipe.id) && it.day == Some(dish.day);
                if !self.is_confirmed && self.meals.iter().any(is_same) {
                    return Err(Code::CheckNeeded
                        .because(format!(
                            "{} is marked as cooked on {} already.",
                            recipe.name, dish.day
                        ))
                        .with_advice("confirmed: true takes its ingredients all the same."));
                }
                let mut draft = Draft::new(Records::plain(&catalog::MEALS))
                    .with(DAY, dish.day)
                    .with(RECIPE, recipe.id)
                    .with(MEAL_SERVINGS, dish.servings)
                    .with(DONE, true);
                let ops = rules::save(household, notes, &mut draft);
                self.meals.push(draft.typed());
                self.plan.step(notes.line(), format!("put {} in the plan", recipe.name), ops)
            }
            _ => return Ok(()),
        };
        self.plan.optional_from(first);
        cooking.steps.push(step);
        Ok(())
    }

    /// The recipe's other open entries, the nearest first.
    fn still_planned(&self, household: &Household, dish: &Dish<'_>) -> Vec<DatedMeal> {
        let is_other =
            |it: &&Meal| !it.is_done && dish.recipe.is_some_and(|own| it.recipe == Some(own.id));
        let mut others: Vec<&Meal> = self.meals.iter().filter(is_other).collect();
        others.sort_by_key(|it| it.day.map(|day| day.duration_since(dish.day).abs()));
        others.into_iter().take(MOST_NAMED_MEALS).map(|it| it.dated(household)).collect()
    }
}

fn check_supply(
    (line, is_dated): (&CookItem, bool),
    household: &Household,
    supply: &Supply<'_>,
    shelf: &Shelf,
) -> Result<()> {
    let books_nothing = supply.draws.is_empty() && line.leftovers.is_none() && !is_dated;
    if !supply.lacking.is_empty() && (!line.allow_partial || books_nothing) {
        let names: Vec<&str> =
            supply.lacking.iter().map(|(product, _)| product.name.as_str()).collect();
        let advice = match books_nothing {
            true => "None of its ingredients is in stock.",
            false => "Cook fewer servings, or set allow_partial.",
        };
        let has_expired = |(product, _): &(&Product, Exact)| {
            let want = Want::fit_to_eat(household);
            products::family(household, product).iter().any(|(member, _)| {
                shelf.entries(member.id).any(|it| want.leaves_as_expired(member, it))
            })
        };
        let expired = match supply.lacking.iter().any(has_expired) {
            true => " What has expired does not count; stock_consume can take it.",
            false => "",
        };
        let message = format!("Short of {}. {advice}{expired}", names.join(", "));
        return Err(Code::InsufficientStock
            .because(message)
            .with("lacks", supply.lacks(household)));
    }
    Ok(())
}

/// Where a recipe makes 800 g, and so is written for 800, nobody means 2 g by 2.
fn refuse_crumbs(household: &Household, recipe: &Recipe, servings: Exact) -> Result<()> {
    let Some(product) = household.products.by_id(recipe.produces) else { return Ok(()) };
    let counts_grams = |amount| quantity::counts_grams(household, product, amount);
    if counts_grams(recipe.servings) && !counts_grams(servings) {
        return Err(Code::UnitNeeded.because(format!(
            "{} makes {}, and its servings count that unit. Give servings as the amount to make.",
            recipe.name,
            household.units.spell(recipe.servings, product.stock_unit)
        )));
    }
    Ok(())
}

/// Like Grocy, one stock unit a serving, priced at what went into it.
fn portions(
    household: &Household,
    recipe: &Recipe,
    (product, earlier): (&Product, &[Booking]),
    servings: Exact,
    cost: Exact,
) -> Result<Entry> {
    let (location, due) =
        arriving(household, product, Stated::default(), (household.clock.today(), earlier))
            .map_err(|it| it.with_advice("Give it in leftovers, with the amount that was made."))?;
    Ok(Entry {
        amount: servings,
        due: Some(due),
        location: Some(location.id),
        price: cost.unless_zero().map(|cost| cost / servings),
        note: Some(recipe.name.clone()),
        ..Entry::default()
    })
}
