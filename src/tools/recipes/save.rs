use super::get::shown_ingredient;
use super::save_lines::{Edit, IncludeLine, IngredientLine, Lines};
use super::{Cookbook, Ingredient, Recipe};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeSave {
    recipe: Option<String>,
    name: Option<String>,
    servings: Option<Number>,
    instructions: Option<String>,
    #[serde(default)]
    ingredients: Batch<IngredientLine>,
    #[serde(default)]
    includes: Batch<IncludeLine>,
    #[serde(default)]
    remove: Vec<String>,
}

impl Tool for RecipeSave {
    const NAME: &'static str = "recipe_save";
    const EFFECT: Effect = Effect::Destroys { settled_by: "recipe_get" };
    const DESCRIPTION: &'static str = "Create a recipe (give name) or change one (give recipe). \
        Ingredient: {product:\"Flour\",amount:500,unit:\"g\"}; no unit means stock units, no amount means any. \
        A change keeps all that is not given. remove: names of ingredients or included recipes.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let cookbook = async {
            if self.recipe.is_some() {
                Cookbook::read(call).await
            } else {
                Cookbook::names_only(call).await
            }
        };
        together!(_products = call.products(), _units = call.units(), cookbook = cookbook);
        let existing =
            self.recipe.as_deref().map(|reference| cookbook.recipes.find(reference)).transpose()?;
        let name = call.check(self.new_name(&cookbook, existing)).flatten();
        let servings = call.check(input::positive("servings", self.servings.as_ref())).flatten();
        let html = call
            .check(
                self.instructions
                    .as_deref()
                    .map(|typed| text::to_html("instructions", typed))
                    .transpose(),
            )
            .flatten();
        let mut lines = Lines::new(call, &cookbook, existing.map_or(0, |recipe| recipe.id));
        for reference in &self.remove {
            call.check(lines.remove(reference).await);
        }
        for (number, line) in self.ingredients.lines() {
            lines.set_ingredient(number, line).await;
        }
        for (number, line) in self.includes.lines() {
            lines.set_inclusion(number, line);
        }
        let has_own_fields =
            self.name.is_some() || self.servings.is_some() || self.instructions.is_some();
        call.checked()?;
        if !has_own_fields && lines.edits.is_empty() {
            return Err(invalid(
                "Nothing to change. Give name, servings, instructions, ingredients, includes or remove.",
            ));
        }
        let title =
            name.as_ref().map(Plain::as_str).or(existing.map(Named::name)).unwrap_or_default();
        let mut ingredients = Vec::new();
        for ingredient in &lines.ingredients {
            ingredients.push(shown_ingredient(call, ingredient, None).await?);
        }

        let own_step = has_own_fields.then(|| Step::new(None, title));
        call.begin(
            own_step
                .into_iter()
                .chain(lines.edits.iter().map(|edit| Step::new(edit.line, &edit.what))),
        )?;
        let fields = json!({"name": name.as_ref().map(Plain::sent), "base_servings": servings.map(number::sent), "description": html.as_deref().map(text::escape_html)});
        let id = match existing {
            Some(recipe) if has_own_fields => {
                call.update("recipes", recipe.id, fields).await.map(|()| recipe.id)?
            }
            Some(recipe) => recipe.id,
            None => call.create("recipes", fields).await?,
        };
        if has_own_fields {
            call.step_done();
        }
        for edit in &lines.edits {
            Edit::write(edit, call, id).await?;
            call.step_done();
        }

        let (row, stored) = tokio::join!(
            call.grocy.first(table("recipes").is("id", id)),
            call.grocy.all::<Ingredient>(table("recipes_pos").is("recipe_id", id))
        );
        if let (Some(row), Some(stored)) = (call.read_back(row), call.read_back(stored)) {
            let is_same = |(stored, meant): (&Ingredient, &Ingredient)| {
                stored.product == meant.product && number::same(stored.amount, meant.amount)
            };
            let has_text = |row: &Row| {
                row.get("name") == title && (html.is_none() || row.text("description") == html)
            };
            call.verify(
                row.as_ref().is_some_and(has_text)
                    && stored.len() == lines.ingredients.len()
                    && stored.iter().zip(&lines.ingredients).all(is_same),
            );
        }
        let servings = servings.or(existing.map(|recipe| recipe.servings)).unwrap_or(Decimal::ONE);
        Ok(
            json!({"id": id, "name": title, "servings": figure(servings), "ingredients": ingredients, "includes": lines.shown_inclusions()}),
        )
    }
}

impl RecipeSave {
    /// Grocy itself allows two recipes of one name, which could then never be told apart.
    fn new_name(&self, cookbook: &Cookbook, existing: Option<&Recipe>) -> Result<Option<Plain>> {
        let Some(typed) = &self.name else {
            return existing
                .map(|_| None)
                .ok_or_else(|| invalid("Give name to create a recipe, or recipe to change one."));
        };
        let is_other = |recipe: &&Recipe| existing.is_none_or(|existing| existing.id != recipe.id);
        if let Some(other) = cookbook
            .recipes
            .iter()
            .filter(is_other)
            .find(|recipe| names::fold(&recipe.name) == names::fold(typed))
        {
            return Err(Code::Conflict.because(format!(
                "The recipe {} exists already. To change it, give recipe: \"#{}\".",
                other.name, other.id
            )));
        }
        Plain::name("name", typed).map(Some)
    }
}
