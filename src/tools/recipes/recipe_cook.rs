use crate::grocy::{DoneMark, not_done};
use crate::model::kitchen::{DatedMeal, Meal, Need, Recipe, Supply};
use crate::model::stock::{
    Action, BookingKind, Entry, Reason, Sourcing, Take, Want, days_in, lacks_days, warn_of_freezing,
};
use crate::rules::new_things::NewThings;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeCook {
    recipe: Option<String>,
    /// A plan entry's name or "#id", if it is not today's.
    meal: Option<String>,
    /// Default: the planned meal's, else the recipe's.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    servings: Option<Number>,
    /// Take what there is; otherwise a shortage is refused.
    #[serde(default)]
    allow_partial: bool,
    /// What is kept, to put in stock.
    leftovers: Option<Leftovers>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Leftovers {
    /// In portions, unless unit says otherwise.
    pub amount: Number,
    pub location: Option<String>,
    pub due: Option<String>,
    /// Days that they keep there: your estimate.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    pub shelf_life_days: Option<i64>,
    pub group: Option<String>,
    /// Default: one named after the recipe.
    pub product: Option<String>,
    pub unit: Option<String>,
}

pub struct Data {
    /// Those that `meal` may mean, or else the recipe's open ones.
    meals: Vec<Meal>,
    shelf: Shelf,
    auto_listing: Option<AutoListing>,
}

#[derive(Serialize)]
pub struct Cooked {
    recipe: Option<Brief>,
    servings: Option<Exact>,
    meal_done: Option<Id<Meal>>,
    used: Vec<StockChange>,
    lacked: Vec<Measured>,
    not_taken: Vec<Uncounted>,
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

/// Plans are seldom tidied, so a recipe can have years of open entries.
const MOST_NAMED_MEALS: usize = 5;

impl WriteTool for RecipeCook {
    const NAME: &'static str = "recipe_cook";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Book a cooked meal: uses the recipe's ingredients. \
        {recipe:\"Chili\",servings:4,leftovers:{amount:3,location:\"Freezer\",shelf_life_days:90}} also stocks 3 portions, and closes today's plan entry.";
    type Data = Data;
    type Answer = Cooked;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let mut tables = NewThings::tables(self.leftovers.is_some());
        if self.leftovers.is_some() {
            tables.extend([&catalog::PRODUCTS, &catalog::BARCODES]);
        }
        let names = Names::of_recipes(self.recipe.as_deref());
        let (mut household, _) = grocy.household_naming(&names, &tables).await?;
        let meals = match &self.meal {
            Some(reference) => load_meals_named(grocy, &mut household, reference).await?,
            None => {
                let recipe = self.dish(&household, &[])?.0.map(|it| it.id).unwrap_or_default();
                together!(
                    meals = grocy.open_meals_of(recipe),
                    _lines = grocy.add_recipe_lines(&mut household, vec![recipe])
                );
                meals
            }
        };
        let (recipe, meal) = self.dish(&household, &meals)?;
        let (recipe, mut needed) =
            (recipe.cloned(), Vec::from_iter(meal.and_then(|it| it.product)));
        if let Some(recipe) = recipe {
            grocy.add_recipe_lines(&mut household, vec![recipe.id]).await?;
            needed = recipe.products_needed(&household)?;
        }
        // Which product the leftovers are is known only once they are planned.
        let shelf = match self.leftovers {
            Some(_) => grocy.whole_shelf().await?,
            None => grocy.add_stock(&mut household, &needed).await?,
        };
        let auto_listing = grocy.auto_listing(&household, &shelf).await?;
        Ok((household, Data { meals, shelf, auto_listing }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Cooked>> {
        let Data { meals, shelf, auto_listing } = &data;
        let mut plan = Plan::default();
        let dish = self.dish(household, meals)?.0.cloned();
        let kept =
            self.leftovers.as_ref().and_then(|it| it.prepare(household, &mut plan, dish.as_ref()));
        let servings =
            household.notes.check(input::positive("servings", self.servings.as_ref())).flatten();
        let (recipe, meal) = self.dish(household, meals)?;
        if recipe.is_none() && servings.is_some() {
            return Err(invalid(
                "That meal is no recipe, so it has no servings. Leave servings out.",
            ));
        }
        let settled = meal.map_or_else(|| todays(household, meals, servings), |it| Ok(Some(it)))?;
        let servings = servings
            .or(settled.map(|it| it.servings))
            .or(recipe.map(|it| it.servings))
            .unwrap_or(Exact::ONE);
        recipe.map(|it| refuse_crumbs(household, it, servings)).transpose()?;
        let needs = match meal {
            Some(meal) => meal.needs(household, Some(servings))?,
            None => recipe.map(|it| it.needs(household, servings)).transpose()?.unwrap_or_default(),
        };
        let supply = Supply::of(household, &needs, shelf);
        self.check_supply(household, &supply, shelf)?;
        let lacked = supply.lacks(household);
        let cost: Exact =
            supply.parts().map(|part| part.amount * part.price.unwrap_or_default()).sum();

        let concerned: Vec<_> = supply.parts().map(|part| part.product).collect();
        let sourcing = Sourcing::of(household, supply.parts().map(|it| (it.product, it.location)));
        plan.shelf = shelf.only(&concerned);
        let mut used = Vec::new();
        let reason = recipe.map_or(Reason::Used, |recipe| Reason::Cooked(recipe.id));
        for (product, parts) in supply.draws {
            let takes = plan.shelf.take_parts(household, &parts, Want::fit_to_eat(household))?;
            let by_product = takes.chunk_by(|left, right| left.product == right.product);
            used.extend(by_product.filter_map(|takes| {
                Some((takes.first()?.product, takes.iter().map(Take::amount).sum()))
            }));
            plan.step(None, format!("use {}", product.name), Action::consuming(takes, reason));
        }
        let output = match (recipe, kept) {
            (Some(recipe), Some(kept)) => kept.entry(household, recipe, servings, cost),
            (Some(recipe), None) if self.leftovers.is_none() => recipe
                .product(household)?
                .map(|it| (it, portions(household, recipe, it, servings, cost))),
            _ => None,
        };
        if let Some((product, entry)) = &output {
            plan.shelf.include(shelf, product.id);
            let addition = plan.shelf.add(product, BookingKind::Produced, entry.clone());
            plan.step(None, format!("add {}", product.name), [addition]);
        }
        let meal_done = settled.map(|meal| meal.id);
        let mut others: Vec<&Meal> =
            meals.iter().filter(|it| meal.is_none() && Some(it.id) != meal_done).collect();
        others
            .sort_by_key(|it| it.day.map(|day| day.duration_since(household.clock.today()).abs()));
        let still_planned =
            others.into_iter().take(MOST_NAMED_MEALS).map(|it| it.dated(household)).collect();
        if let Some(id) = meal_done {
            plan.step(
                None,
                format!("mark meal #{id} done"),
                [Op::MarkDone(DoneMark::Meal, id.cast())],
            );
        }
        let uncounted = |need: &Need| Uncounted {
            name: household.products.name_of(need.product),
            amount_text: need.amount_text.clone(),
        };
        let not_taken = needs.iter().filter(|need| need.any_amount).map(uncounted).collect();
        let (recipe, output) = (recipe.map(Named::brief), output.map(|(it, entry)| (it.id, entry)));
        running_low::list_again(household, auto_listing.as_ref(), shelf, &mut plan);
        Ok(plan.answer(move |report| Cooked {
            servings: recipe.as_ref().map(|_| servings),
            recipe,
            meal_done,
            used: used
                .into_iter()
                .map(|(product, amount)| report.change(product, amount).taken_from(&sourcing))
                .collect(),
            lacked,
            not_taken,
            produced: output.map(|(product, entry)| Produced {
                change: report.change(product, entry.amount),
                location: report.household.locations.name_of(entry.location),
                due: dates::shown_due(entry.due),
            }),
            still_planned,
        }))
    }
}

impl RecipeCook {
    fn dish<'a>(
        &self,
        household: &'a Household,
        meals: &'a [Meal],
    ) -> Result<(Option<&'a Recipe>, Option<&'a Meal>)> {
        match (&self.recipe, &self.meal) {
            (Some(recipe), None) => Ok((Some(household.recipes.find(recipe)?), None)),
            (recipe, Some(meal)) => {
                let meal = Meal::find_open(household, meals, meal)?;
                let recipe = recipe.as_deref().map(|it| household.recipes.find(it)).transpose()?;
                if recipe.is_some_and(|it| Some(it.id) != meal.recipe) {
                    return Err(invalid(
                        "That meal is not that recipe. Give either recipe or meal.",
                    ));
                }
                if let Some(day) = meal.day.filter(|day| *day != household.clock.today()) {
                    household.notes.warn(format!("That is the meal planned for {day}."));
                }
                Ok((household.recipes.by_id(meal.recipe), Some(meal)))
            }
            _ => Err(invalid("Give either recipe or meal.")),
        }
    }

    fn check_supply(
        &self,
        household: &Household,
        supply: &Supply<'_>,
        shelf: &Shelf,
    ) -> Result<()> {
        let books_nothing = supply.draws.is_empty() && self.leftovers.is_none();
        if !supply.lacking.is_empty() && (!self.allow_partial || books_nothing) {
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
}

/// Today's entry among a recipe's open meals, which cooking it by name settles.
fn todays<'a>(
    household: &Household,
    meals: &'a [Meal],
    servings: Option<Exact>,
) -> Result<Option<&'a Meal>> {
    let todays: Vec<_> =
        meals.iter().filter(|it| it.day == Some(household.clock.today())).collect();
    let first = todays.first().copied();
    if servings.is_none()
        && todays.iter().any(|it| Some(it.servings) != first.map(|it| it.servings))
    {
        let candidates = Vec::from_iter(todays.iter().map(|it| it.shown(household)));
        return Err(Code::AmbiguousName
            .because("It is planned more than once today. Give servings, or the meal's \"#id\".")
            .with("candidates", candidates));
    }
    Ok(todays.into_iter().find(|it| Some(it.servings) == servings).or(first))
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

/// The open meals and today's. Those of past years matter only if one of them may have the very name.
async fn load_meals_named(
    grocy: Loader<'_>,
    household: &mut Household,
    reference: &str,
) -> Result<Vec<Meal>> {
    let todays = catalog::MEALS.rows().is(columns::DAY, household.clock.today());
    let mut meals: Vec<Meal> = grocy.all_of(vec![not_done(&catalog::MEALS), todays]).await?;
    meals.sort_by_key(|meal| meal.id);
    meals.dedup_by_key(|meal| meal.id);
    grocy.add_dishes(household, &meals).await?;
    let is_named = |meal: &Meal| {
        names::explicit_id(reference) == Some(meal.id)
            || names::fold(&meal.name(household)) == names::fold(reference)
    };
    if !meals.iter().any(|meal| !meal.is_done && is_named(meal)) {
        meals = grocy.all(catalog::MEALS.rows()).await?;
        grocy.add_dishes(household, &meals).await?;
    }
    Ok(meals)
}

/// Like Grocy, one stock unit a serving, priced at what went into it.
fn portions(
    household: &Household,
    recipe: &Recipe,
    product: &Product,
    servings: Exact,
    cost: Exact,
) -> Entry {
    let location = household.locations.by_id(product.location);
    match location.filter(|it| it.is_current) {
        Some(place) => warn_of_freezing(household, product, place.id),
        None => household.notes.warn(format!(
            "{} went to its usual location, which is gone or inactive. record_update changes that.",
            product.name
        )),
    }
    if days_in(household, product, product.location) == 0 && !household.features.ignores_due_dates {
        let advice = "Give it in leftovers, with the amount that was made.";
        household.notes.refuse(lacks_days(product, "once it is made").with_advice(advice));
    }
    Entry {
        amount: servings,
        due: Entry::fresh(household, product, servings).due,
        location: product.location,
        price: cost.unless_zero().map(|cost| cost / servings),
        note: Some(recipe.name.clone()),
        ..Entry::default()
    }
}

#[cfg(test)]
#[path = "recipe_cook_test.rs"]
mod tests;
