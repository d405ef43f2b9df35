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
    servings: Option<Number>,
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
struct Line {
    #[serde(flatten)]
    ingredient: ShownIngredient,
    from_recipe: Option<String>,
}

impl ReadTool for RecipeGet {
    const NAME: &'static str = "recipe_get";
    const DESCRIPTION: &'static str = "One recipe, scaled to servings, with instructions. \
        Also what is lacking, cost, calories.";
    type Answer = Details;

    async fn read(&self, home: &mut Home<'_>) -> Result<Details> {
        let (grocy, notes) = (home.grocy, home.notes());
        let servings = notes.check(input::positive("servings", self.servings.as_ref())).flatten();
        home.narrow();
        let find = |master: &mut Master| {
            master.units.want();
            master.recipes.find(&self.recipe).cloned()
        };
        let recipe = home.work_out(find).await?;
        notes.checked()?;
        let needed = |master: &mut Master| recipe.products_needed(master);
        together!(row = grocy.row(&catalog::RECIPES, recipe.id), needed = home.work_out(needed));
        let shelf = home.shelf_of_families(&needed).await?;
        home.work_out(|master| {
            self.details(master, &recipe, &row, servings.unwrap_or(recipe.servings), &shelf)
        })
        .await
    }
}

impl RecipeGet {
    fn details(
        &self,
        master: &Master,
        recipe: &Recipe,
        row: &Row,
        servings: Exact,
        shelf: &Shelf,
    ) -> Result<Details> {
        let needs = recipe.needs(master, servings)?;
        let (supply, worth) = (
            Supply::of(master, &needs, shelf),
            Worth::of(master, &needs, shelf, &LastBought::default()),
        );
        let line = |need: &Need| {
            let family = master
                .products
                .by_id(need.product)
                .map(|product| products::family(master, product));
            Line {
                ingredient: need
                    .shown(master, family.map(|family| shelf.family_sum(&family, |_| true))),
                from_recipe: master
                    .recipes
                    .name_of(Some(need.recipe).filter(|owner| *owner != recipe.id)),
            }
        };
        let includes = recipe
            .inclusions(master)
            .into_iter()
            .map(|(it, _)| it.shown(master, recipe.scale(it.servings, servings)));
        let description = Description::read(&row.value(columns::DESCRIPTION));
        let (instructions, text_offset) =
            text_part(&text::from_html(&description.instructions), self.text_offset)?;
        let written = needs.iter().map(|it| &it.amount_text);
        let mut written = written.chain(description.ingredients.iter().map(|it| &it.amount_text));
        if servings != recipe.servings && written.any(Option::is_some) {
            master.notes.warn("amount_text is as the recipe wrote it, and is not scaled.");
        }
        Ok(Details {
            recipe: recipe.brief(),
            servings,
            written_for: Some(recipe.servings).filter(|written| *written != servings),
            cookable: recipe.is_cookable(master, &supply),
            lacks: supply.lacks(master),
            ingredients: group_within(6_000, needs.iter().map(line)),
            text_ingredients: description.ingredients,
            includes: includes.collect(),
            produces: master.products.by_id(recipe.produces).map(Named::brief),
            cost: worth.cost.unless_zero().map(|cost| cost.rounded(2)),
            cost_incomplete: when_true(worth.lacks_prices && !worth.cost.is_zero()),
            calories_per_serving: worth
                .calories
                .unless_zero()
                .map(|all| (all / servings).rounded(0)),
            calories_incomplete: when_true(worth.lacks_calories && !worth.calories.is_zero()),
            picture: row.get(columns::PICTURE),
            user_fields: fields::user_values(master, Records::plain(&catalog::RECIPES), row),
            instructions,
            text_offset,
        })
    }
}
