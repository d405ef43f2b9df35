use crate::grocy::Mark;
use crate::model::kitchen::{Meal, Recipe, Supply};
use crate::model::stock::{Action, Entry, Kind, Reason, Take, Want, default_due, warn_of_freezing};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeCook {
    recipe: Option<String>,
    meal: Option<String>,
    servings: Option<Number>,
    #[serde(default)]
    allow_partial: bool,
}

#[derive(Serialize)]
pub struct Cooked {
    recipe: Option<Brief>,
    servings: Option<Exact>,
    meal_done: Option<Id<Meal>>,
    used: Vec<Change>,
    lacked: Vec<Measured>,
    produced: Option<Change>,
}

impl WriteTool for RecipeCook {
    const NAME: &'static str = "recipe_cook";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const DESCRIPTION: &'static str = "Cook a recipe or planned meal: uses its ingredients. \
        {recipe:\"Pizza\",servings:2}, or meal (a plan entry's name or \"#id\"), which is marked done. Refuses if short, unless allow_partial.";
    type Answer = Cooked;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Cooked>> {
        let grocy = home.grocy;
        together!(
            _read =
                home.read(|it| [&it.products, &it.units, &it.recipes, &it.recipe_lines, &it.clock]),
            shelf = grocy.whole_shelf(),
            meals = async {
                if self.meal.is_some() {
                    grocy.all(catalog::MEALS.rows()).await
                } else {
                    Ok(Vec::new())
                }
            }
        );
        home.work_out(|master| self.cook(master, &shelf, &meals)).await
    }
}

impl RecipeCook {
    fn cook(&self, master: &Master, shelf: &Shelf, meals: &[Meal]) -> Result<Planned<Cooked>> {
        let servings =
            master.notes.check(input::positive("servings", self.servings.as_ref())).flatten();
        let (recipe, meal) = self.dish(master, meals)?;
        if recipe.is_none() && servings.is_some() {
            return Err(invalid(
                "That meal is no recipe, so it has no servings. Leave servings out.",
            ));
        }
        let servings = servings
            .or(meal.map(|it| it.servings))
            .or(recipe.map(|it| it.servings))
            .unwrap_or(Exact::ONE);
        let needs = match meal {
            Some(meal) => meal.needs(master, Some(servings))?,
            None => recipe.map(|it| it.needs(master, servings)).transpose()?.unwrap_or_default(),
        };
        let supply = Supply::of(master, &needs, shelf);
        self.check_supply(master, &supply)?;
        let lacked = supply.lacks(master);
        let cost: Exact =
            supply.parts().map(|part| part.amount * part.price.unwrap_or_default()).sum();

        let concerned: Vec<_> = supply.parts().map(|part| part.product).collect();
        let (mut plan, mut used) = (Plan::on(shelf.only(&concerned)), Vec::new());
        let reason = recipe.map_or(Reason::Used, |recipe| Reason::Cooked(recipe.id));
        for (product, parts) in supply.draws {
            let takes = plan.shelf.take_parts(master, &parts, Want::default())?;
            let by_product = takes.chunk_by(|left, right| left.product == right.product);
            used.extend(by_product.filter_map(|takes| {
                Some((takes.first()?.product, takes.iter().map(Take::amount).sum()))
            }));
            plan.step(None, format!("use {}", product.name), Action::consuming(takes, reason));
        }
        let produced =
            recipe.zip(recipe.map(|recipe| recipe.product(master)).transpose()?.flatten());
        if let Some((recipe, product)) = produced {
            plan.shelf.include(shelf, product.id);
            let addition = plan.shelf.add(
                product,
                Kind::Produced,
                portions(master, recipe, product, servings, cost),
            );
            plan.step(None, format!("add {}", product.name), [addition]);
        }
        let meal_done = meal.map(|meal| meal.id);
        if let Some(id) = meal_done {
            plan.step(None, format!("mark meal #{id} done"), [Op::MarkDone(Mark::Meal, id.cast())]);
        }
        let (recipe, produced) =
            (recipe.map(Named::brief), produced.map(|(_, product)| product.id));
        Ok(plan.answer(move |report| Cooked {
            servings: recipe.as_ref().map(|_| servings),
            recipe,
            meal_done,
            used: used
                .into_iter()
                .map(|(product, amount)| report.change(product, amount))
                .collect(),
            lacked,
            produced: produced.map(|product| report.change(product, servings)),
        }))
    }

    fn dish<'a>(
        &self,
        master: &'a Master,
        meals: &'a [Meal],
    ) -> Result<(Option<&'a Recipe>, Option<&'a Meal>)> {
        match (&self.recipe, &self.meal) {
            (Some(recipe), None) => Ok((Some(master.recipes.find(recipe)?), None)),
            (None, Some(meal)) => {
                let meal = Meal::find_open(master, meals, meal)?;
                if let Some(day) = meal.day.filter(|day| *day != master.clock.today()) {
                    master.notes.warn(format!("That is the meal planned for {day}."));
                }
                Ok((master.recipes.by_id(meal.recipe), Some(meal)))
            }
            _ => Err(invalid("Give either recipe or meal.")),
        }
    }

    fn check_supply(&self, master: &Master, supply: &Supply<'_>) -> Result<()> {
        if !supply.lacking.is_empty() && (!self.allow_partial || supply.draws.is_empty()) {
            let names: Vec<&str> =
                supply.lacking.iter().map(|(product, _)| product.name.as_str()).collect();
            let advice = match supply.draws.is_empty() {
                true => "None of its ingredients is in stock.",
                false => "Cook fewer servings, or set allow_partial.",
            };
            let message = format!("Short of {}. {advice}", names.join(", "));
            return Err(Code::InsufficientStock
                .because(message)
                .with("lacks", supply.lacks(master)));
        }
        for product in
            supply.due_by(master, master.clock.in_days(-1)).into_iter().filter(|it| it.expires)
        {
            master.notes.warn(format!("Some of the {} that this takes has expired.", product.name));
        }
        Ok(())
    }
}

/// Like Grocy, one stock unit a serving, priced at what went into it.
fn portions(
    master: &Master,
    recipe: &Recipe,
    product: &Product,
    servings: Exact,
    cost: Exact,
) -> Entry {
    let location = master.locations.by_id(product.location);
    match location.filter(|it| it.is_current) {
        Some(place) => warn_of_freezing(master, product, place.id),
        None => master.notes.warn(format!(
            "{} went to its usual location, which is gone or inactive. record_update changes that.",
            product.name
        )),
    }
    let today = master.clock.today();
    let due = location.map(|place| default_due(master, product, place, today));
    Entry {
        amount: servings,
        due: due.or_else(|| Entry::fresh(master, product, servings).due),
        location: product.location,
        price: cost.unless_zero().map(|cost| cost / servings),
        note: Some(recipe.name.clone()),
        ..Entry::default()
    }
}
