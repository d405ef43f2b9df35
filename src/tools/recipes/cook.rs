use super::{Cookbook, Meal, Recipe, Supply};
use crate::client::Request;
use crate::tools::household::{Label, Product, Table};
use crate::tools::prelude::*;
use crate::tools::stock::{Bookings, Entry, Reason, Shelf, default_due};

#[derive(Deserialize, JsonSchema)]
pub struct RecipeCook {
    recipe: Option<String>,
    meal: Option<String>,
    servings: Option<Number>,
    #[serde(default)]
    allow_partial: bool,
}

impl Tool for RecipeCook {
    const NAME: &'static str = "recipe_cook";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Cook a recipe or planned meal: uses its ingredients. \
        {recipe:\"Pizza\",servings:2}, or meal (a plan entry's name or \"#id\"), which is marked done. Refuses if short, unless allow_partial.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let servings = call.check(input::positive("servings", self.servings.as_ref())).flatten();
        together!(
            products = call.products(),
            units = call.units(),
            cookbook = Cookbook::read(call),
            shelf = Shelf::whole(call),
            clock = call.clock()
        );
        let (recipe, meal) = match (&self.recipe, &self.meal) {
            (Some(recipe), None) => (Some(cookbook.recipes.find(recipe)?), None),
            (None, Some(meal)) => {
                let meal = open_meal(call, &cookbook.recipes, meal, clock.today()).await?;
                if let Some(day) = meal.day.filter(|day| *day != clock.today()) {
                    call.warn(format!("That is the meal planned for {day}."));
                }
                (cookbook.recipes.by_id(meal.recipe), Some(meal))
            }
            _ => return Err(invalid("Give either recipe or meal.")),
        };
        if recipe.is_none() && servings.is_some() {
            return Err(invalid(
                "That meal is no recipe, so it has no servings. Leave servings out.",
            ));
        }
        let servings = servings
            .or(meal.as_ref().map(|meal| meal.servings))
            .or(recipe.map(|recipe| recipe.servings))
            .unwrap_or(Decimal::ONE);
        let needs = match &meal {
            Some(meal) => meal.needs(&cookbook, Some(servings)),
            None => recipe.map(|recipe| cookbook.needs(recipe, servings)).unwrap_or_default(),
        };
        let mut supply = Supply::of(call, &needs, &shelf).await?;
        let lacks = supply.lacking_json(call).await?;
        if !lacks.is_empty() && (!self.allow_partial || supply.takes.is_empty()) {
            let names: Vec<&str> =
                supply.lacking.iter().map(|(product, _)| product.name.as_str()).collect();
            let advice = if supply.takes.is_empty() {
                "None of its ingredients is in stock."
            } else {
                "Cook fewer servings, or set allow_partial."
            };
            return Err(Code::InsufficientStock
                .because(format!("Short of {}. {advice}", names.join(", ")))
                .with("lacks", lacks));
        }
        for product in
            supply.due_by(clock.in_days(-1)).into_iter().filter(|product| product.expires)
        {
            call.warn(format!("Some of the {} that this takes has expired.", product.name));
        }
        let produce = match (recipe, products.by_id(recipe.and_then(|recipe| recipe.produces))) {
            (Some(recipe), Some(product)) => Some((
                product,
                production(call, recipe, product, servings, &shelf, &mut supply).await?,
            )),
            _ => None,
        };

        let steps = supply.takes.iter().map(|(product, _)| format!("use {}", product.name));
        let steps = steps
            .chain(produce.iter().map(|(product, _)| format!("add {}", product.name)))
            .chain(meal.iter().map(|meal| format!("mark meal #{} done", meal.id)));
        call.begin(steps.map(|step| Step::new(None, step)))?;
        let mut bookings = Bookings::default();
        for (_, takes) in &supply.takes {
            bookings.0.extend(
                Bookings::consume(
                    call,
                    takes,
                    recipe.map_or(Reason::Used, |recipe| Reason::Cooked { recipe: recipe.id }),
                )
                .await?
                .0,
            );
            call.step_done();
        }
        if let Some((_, request)) = produce.as_ref().filter(|_| !call.is_preview()) {
            bookings.book(call, request.clone()).await?;
            call.step_done();
        }
        if let Some(meal) = meal.as_ref().filter(|_| !call.is_preview()) {
            call.update("meal_plan", meal.id, json!({"done": 1})).await?;
            call.undo_by(Part::Meal, [meal.id]);
            let stored =
                call.read_back(call.grocy.first(table("meal_plan").is("id", meal.id)).await);
            stored.inspect(|row| call.verify(row.as_ref().is_some_and(|row| row.flag("done"))));
        }

        let after = supply.rest.outcome(call).await;
        let shown = |product: &Product, amount: Decimal| {
            let in_stock = after.as_ref().map(|shelf| figure(shelf.total(product.id)));
            joined(
                product.brief(),
                json!({"amount": figure(amount), "unit": units.name_of(product.stock_unit), "in_stock": in_stock}),
            )
        };
        let by_product = supply.takes.iter().flat_map(|(_, takes)| {
            takes.chunk_by(|left, right| left.product.id == right.product.id)
        });
        let used = by_product.filter_map(|takes| {
            Some(shown(takes.first()?.product, takes.iter().map(|take| take.amount).sum()))
        });
        Ok(json!({
            "recipe": recipe.map(Named::brief),
            "servings": recipe.map(|_| figure(servings)),
            "meal_done": meal.map(|meal| meal.id),
            "used": used.collect::<Value>(),
            "lacked": lacks,
            "produced": produce.map(|(product, _)| shown(product, servings)),
        }))
    }
}

/// Today's meal wins among several of one name.
async fn open_meal(
    call: &Call,
    recipes: &Table<Recipe>,
    reference: &str,
    today: Date,
) -> Result<Meal> {
    let meals: Vec<Meal> = call.grocy.all(table("meal_plan")).await?;
    let mut labels = Vec::new();
    for meal in &meals {
        labels.push(Label::new(meal.id, meal.name(call, recipes).await?, !meal.is_done));
    }
    let of_today: Vec<Label> = labels
        .iter()
        .zip(&meals)
        .filter(|(_, meal)| meal.day == Some(today))
        .map(|(label, _)| label.clone())
        .collect();
    let found = match names::by_id_or_name("meal", reference, &of_today) {
        Ok(Some(label)) => Ok(label),
        _ => names::find("planned meal", reference, &labels),
    };
    let day_of = |id: Option<Id>| {
        meals.iter().find(|meal| Some(meal.id) == id)?.day.map(|day| day.to_string())
    };
    let id = found.map(|label| label.id).map_err(|mut problem| {
        for candidate in problem
            .details
            .get_mut("candidates")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
        {
            *candidate = joined(
                candidate.clone(),
                json!({"day": day_of(candidate.get("id").and_then(Value::as_i64))}),
            );
        }
        problem
    })?;
    meals.into_iter().find(|meal| meal.id == id && !meal.is_done).ok_or_else(|| {
        Code::Conflict.because(format!("Meal #{id} is done already. To cook it again, give recipe instead, or the \"#id\" of another meal."))
    })
}

/// Like Grocy, one stock unit a serving, priced at what went into it.
async fn production(
    call: &Call,
    recipe: &Recipe,
    product: &Product,
    servings: Decimal,
    shelf: &Shelf,
    supply: &mut Supply<'_>,
) -> Result<Request> {
    call.products().await?.active(product)?;
    let location = call.destination(product, None).await?;
    let parts = supply.takes.iter().flat_map(|(_, takes)| takes).flat_map(|take| &take.parts);
    let cost: Decimal = parts.map(|part| part.amount * part.price.unwrap_or_default()).sum();
    supply.rest.include(shelf, product.id);
    supply.rest.put(Entry {
        product: product.id,
        amount: servings,
        location: Some(location.id),
        ..Entry::default()
    });
    Ok(routes::ADD_STOCK.at(product.id).body(json!({
        "amount": number::sent(product.tare.map_or(servings, |tare| supply.rest.total(product.id) + tare)),
        "transaction_type": "self-production",
        "best_before_date": default_due(call, call.clock().await?, product, location).to_string(),
        "location_id": location.id,
        "price": (!cost.is_zero()).then(|| number::sent(cost / servings)),
        "note": text::escape(&recipe.name),
    })))
}
