use crate::grocy::Row;
use crate::model::kitchen::{
    Description, Need, Recipe, ShownInclusion, ShownIngredient, Supply, TextIngredient, Worth,
};
use crate::model::prices::LastBought;
use crate::rules::fields::{self, Shown};
use crate::tools::page::text_part;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeGet {
    recipe: String,
    /// Scale to so many.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    servings: Option<Number>,
    /// Where to go on in a long text that was cut.
    text_offset: Option<i64>,
}

#[derive(Serialize)]
pub struct Details {
    #[serde(flatten)]
    recipe: Brief,
    servings: Exact,
    written_for: Option<Exact>,
    cookable: bool,
    lacks: Vec<Measured>,
    ingredients: Option<Listing>,
    text_ingredients: Vec<TextIngredient>,
    includes: Vec<ShownInclusion>,
    produces: Option<Brief>,
    cost: Option<Exact>,
    cost_incomplete: Option<bool>,
    calories_per_serving: Option<Exact>,
    calories_incomplete: Option<bool>,
    picture: Option<String>,
    user_fields: Shown,
    instructions: String,
    text_offset: Option<usize>,
}

#[derive(Serialize)]
struct IngredientRow {
    #[serde(flatten)]
    ingredient: ShownIngredient,
    from_recipe: Option<String>,
}

impl ReadTool for RecipeGet {
    const NAME: &'static str = "recipe_get";
    const DESCRIPTION: &'static str = "One recipe, scaled to servings, with instructions. \
        Also what is lacking, cost, calories.";
    type Data = (Recipe, Row, Shelf);
    type Answer = Details;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        grocy.call.notes.check(self.servings());
        let names = Names::of_recipes([self.recipe.as_str()]);
        let (mut household, _) = grocy.household_naming(&names, &[&catalog::USER_FIELDS]).await?;
        let recipe = household.recipes.find(&self.recipe)?.clone();
        together!(
            row = grocy.row(&catalog::RECIPES, recipe.id),
            _lines = grocy.add_recipe_lines(&mut household, vec![recipe.id])
        );
        let needed = recipe.products_needed(&household)?;
        let shelf = grocy.add_stock(&mut household, &needed).await?;
        Ok((household, (recipe, row, shelf)))
    }

    fn answer(&self, household: &Household, data: Self::Data) -> Result<Details> {
        let (recipe, row, shelf) = &data;
        let servings = self.servings()?.unwrap_or(recipe.servings);
        let needs = recipe.needs(household, servings)?;
        let (supply, worth) = (
            Supply::of(household, &needs, shelf),
            Worth::of(household, &needs, shelf, &LastBought::default()),
        );
        let usable = shelf.clone().without_expired(household);
        let line = |need: &Need| {
            let family = household
                .products
                .by_id(need.product)
                .map(|product| products::family(household, product));
            IngredientRow {
                ingredient: need
                    .shown(household, family.map(|family| usable.family_sum(&family, |_| true))),
                from_recipe: household
                    .recipes
                    .name_of(Some(need.recipe).filter(|owner| *owner != recipe.id)),
            }
        };
        let includes = recipe
            .inclusions(household)
            .into_iter()
            .map(|(it, _)| it.shown(household, recipe.scale(it.servings, servings)));
        let mut description = Description::read(&row.value(columns::DESCRIPTION));
        let (instructions, text_offset) =
            text_part(&text::from_html(&description.instructions), self.text_offset)?;
        description.ingredients.iter_mut().for_each(|it| it.scale(servings / recipe.servings));
        Ok(Details {
            recipe: recipe.brief(),
            servings,
            written_for: Some(recipe.servings).filter(|written| *written != servings),
            cookable: recipe.is_cookable(household, &supply),
            lacks: supply.lacks(household),
            ingredients: group_within(6_000, needs.iter().map(line)),
            text_ingredients: description.ingredients,
            includes: includes.collect(),
            produces: household.products.by_id(recipe.produces).map(Named::brief),
            cost: worth.cost.unless_zero().map(|cost| cost.rounded(2)),
            cost_incomplete: when_true(worth.lacks_prices && !worth.cost.is_zero()),
            calories_per_serving: worth
                .calories
                .unless_zero()
                .map(|all| (all / servings).rounded(0)),
            calories_incomplete: when_true(worth.lacks_calories && !worth.calories.is_zero()),
            picture: row.get(columns::PICTURE),
            user_fields: fields::user_values(household, Records::plain(&catalog::RECIPES), row),
            instructions,
            text_offset,
        })
    }
}

impl RecipeGet {
    fn servings(&self) -> Result<Option<Exact>> {
        input::positive("servings", self.servings.as_ref())
    }
}

#[cfg(test)]
#[path = "recipe_get_test.rs"]
mod tests;
