use super::{Cookbook, Need, Supply};
use crate::tools::page::{group_within, text_part};
use crate::tools::prelude::*;
use crate::tools::records::user_values;
use crate::tools::stock::Shelf;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeGet {
    recipe: String,
    servings: Option<Number>,
    text_offset: Option<i64>,
}

#[derive(Default)]
struct Sums {
    cost: Decimal,
    calories: Decimal,
    lacks_prices: bool,
    lacks_calories: bool,
}

impl Tool for RecipeGet {
    const NAME: &'static str = "recipe_get";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "One recipe, scaled to servings, with instructions. \
        Stock for each ingredient, what is lacking, cost, calories.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let servings = call.check(input::positive("servings", self.servings.as_ref())).flatten();
        together!(
            products = call.products(),
            _units = call.units(),
            cookbook = Cookbook::read(call),
            shelf = Shelf::whole(call)
        );
        let recipe = cookbook.recipes.find(&self.recipe)?;
        call.checked()?;
        let row = call.grocy.row(routes::GET_OBJECT.at("recipes").at(recipe.id), "id").await?;
        let servings = servings.unwrap_or(recipe.servings);
        let needs = cookbook.needs(recipe, servings);
        let supply = Supply::of(call, &needs, &shelf).await?;
        let (mut ingredients, mut sums) = (Vec::new(), Sums::default());
        for need in &needs {
            let from =
                cookbook.recipes.name_of(Some(need.recipe).filter(|owner| *owner != recipe.id));
            ingredients
                .push(joined(sums.add(call, need, &shelf).await?, json!({"from_recipe": from})));
        }
        let includes = cookbook.inclusions(recipe.id).map(|(inclusion, inner)| {
            joined(
                inner.brief(),
                json!({"servings": figure(recipe.scale(inclusion.servings, servings))}),
            )
        });
        let (instructions, text_offset) = text_part(
            &text::from_html(&row.text("description").unwrap_or_default()),
            self.text_offset,
        )?;
        let facts = json!({
            "servings": figure(servings),
            "written_for": (servings != recipe.servings).then(|| figure(recipe.servings)),
            "cookable": supply.lacking.is_empty(),
            "lacks": supply.lacking_json(call).await?,
            "ingredients": group_within(6_000, ingredients),
            "includes": includes.collect::<Value>(),
            "produces": products.by_id(recipe.produces).map(Named::brief),
            "cost": (!sums.cost.is_zero()).then(|| figure(sums.cost.round_dp(2))),
            "cost_incomplete": when_true(sums.lacks_prices && !sums.cost.is_zero()),
            "calories_per_serving": (!sums.calories.is_zero()).then(|| figure((sums.calories / servings).round())),
            "calories_incomplete": when_true(sums.lacks_calories && !sums.calories.is_zero()),
            "picture": row.text("picture_file_name"),
            "user_fields": user_values::of_row(call, "recipes", &row).await?,
            "instructions": instructions,
            "text_offset": text_offset,
        });
        Ok(joined(recipe.brief(), facts))
    }
}

impl Sums {
    /// Counts one ingredient, and returns it with its amount and its stock in the recipe's unit.
    async fn add(&mut self, call: &Call, need: &Need, shelf: &Shelf) -> Result<Value> {
        let Some(product) = call.products().await?.by_id(need.product) else {
            return shown_ingredient(call, need, None).await;
        };
        let family = call.family(product).await?;
        let in_stock = family
            .iter()
            .map(|(member, ratio)| ratio.inverse().apply(shelf.total(member.id)))
            .sum();
        if !need.any_amount {
            let price = family.iter().find_map(|(member, ratio)| {
                // Grocy writes 0 where nobody gave a price.
                let mut prices =
                    shelf.in_use_order(member).into_iter().filter_map(|entry| entry.price);
                Some(ratio.apply(prices.find(|price| !price.is_zero())?))
            });
            let cost = need
                .amount
                .saturating_mul(price.unwrap_or_default())
                .saturating_mul(need.price_factor.unwrap_or(Decimal::ONE));
            self.cost = self.cost.saturating_add(cost);
            self.calories += need.amount * product.calories.unwrap_or_default();
            self.lacks_prices |= price.is_none();
            self.lacks_calories |= product.calories.is_none();
        }
        shown_ingredient(call, need, Some(in_stock)).await
    }
}

pub(super) async fn shown_ingredient(
    call: &Call,
    need: &Need,
    in_stock: Option<Decimal>,
) -> Result<Value> {
    together!(products = call.products(), units = call.units());
    let (mut amount, mut in_stock, mut unit) = (need.amount, in_stock, need.unit);
    if let Some(product) = products.by_id(need.product) {
        match call
            .path(product, product.stock_unit, need.unit.unwrap_or(product.stock_unit))
            .await?
        {
            Some(path) => {
                in_stock = in_stock.map(|stock| path.ratio.apply(stock));
                amount = if need.any_amount { amount } else { path.ratio.apply(amount) };
            }
            None if need.any_amount => in_stock = None,
            None => unit = Some(product.stock_unit),
        }
    }
    Ok(json!({
        "id": need.product,
        "name": products.name_of(need.product),
        "amount": (!amount.is_zero()).then(|| figure(amount)),
        "unit": units.name_of(unit),
        "in_stock": in_stock.map(figure),
        "amount_text": need.amount_text,
        "any_amount": when_true(need.any_amount),
        "group": need.group,
        "note": need.note.as_deref().map(|note| text::clipped(note, 500)),
    }))
}
