use super::save_lines::{IncludeLine, IngredientLine, Lines};
use crate::grocy::Editable;
use crate::grocy::columns::{BASE_SERVINGS, DESCRIPTION, NAME};
use crate::model::kitchen::{Ingredient, Recipe, ShownInclusion, ShownIngredient};
use crate::tools::page::to_json;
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

#[derive(Serialize)]
pub struct Saved {
    #[serde(flatten)]
    recipe: Brief,
    servings: Exact,
    ingredients: Vec<Undoable<ShownIngredient>>,
    includes: Vec<ShownInclusion>,
    before: Option<Before>,
}

/// What a change has overwritten or removed.
#[derive(Serialize)]
struct Before {
    name: Option<String>,
    servings: Option<Exact>,
    ingredients: Vec<ShownIngredient>,
    includes: Vec<ShownInclusion>,
}

impl Before {
    fn of(was: &Recipe, recipe: &Recipe, old: Shown, new: &Shown) -> Self {
        fn lost<T: Serialize>(old: Vec<T>, new: &[T]) -> Vec<T> {
            let kept: Vec<_> = new.iter().map(to_json).collect();
            old.into_iter().filter(|line| !kept.contains(&to_json(line))).collect()
        }
        Self {
            name: (was.name != recipe.name).then(|| was.name.clone()),
            servings: (was.servings != recipe.servings).then_some(was.servings),
            ingredients: lost(old.0, &new.0),
            includes: lost(old.1, &new.1),
        }
    }
}

type Shown = (Vec<ShownIngredient>, Vec<ShownInclusion>);

fn shown(master: &Master, lines: &Lines<'_>) -> Shown {
    let ingredients = lines.ingredients.iter().map(|it| it.shown(master, None));
    (
        ingredients.collect(),
        lines.inclusions.iter().map(|it| it.shown(master, it.servings)).collect(),
    )
}

impl WriteTool for RecipeSave {
    const NAME: &'static str = "recipe_save";
    const EFFECT: Effect = Effect::Destroys { settled_by: "recipe_get" };
    const DESCRIPTION: &'static str = "Create a recipe (give name) or change one (give recipe). \
        Ingredient: {product:\"Flour\",amount:500,unit:\"g\"}; no unit means stock units, no amount means any. \
        A change keeps all that is not given. remove: names of ingredients or included recipes.";
    type Answer = Saved;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Saved>> {
        match self.recipe {
            Some(_) => {
                home.read(|it| [&it.products, &it.units, &it.recipes, &it.recipe_lines]).await?
            }
            None => home.read(|it| [&it.products, &it.units, &it.recipes, &it.user_fields]).await?,
        }
        home.work_out(|master| self.save(master)).await
    }
}

impl RecipeSave {
    fn save(&self, master: &mut Master) -> Result<Planned<Saved>> {
        let notes = master.notes.clone();
        let existing =
            self.recipe.as_deref().map(|it| master.recipes.find(it).cloned()).transpose()?;
        let mut draft = self.draft(master, existing.as_ref());
        let (recipe, mut plan): (Recipe, _) = (draft.typed(), Plan::default());
        if !draft.is_untouched() && !draft.lacks(NAME.0) {
            plan.step(None, &recipe.name, rules::save(master, &notes, &mut draft));
        }
        let mut lines = Lines::of(master, &recipe, &mut plan);
        let old = shown(master, &lines);
        for reference in &self.remove {
            notes.check(lines.remove(master, reference));
        }
        for (notes, line) in self.ingredients.lines(&notes) {
            lines.set_ingredient(master, &notes, line);
        }
        for (notes, line) in self.includes.lines(&notes) {
            lines.set_inclusion(master, &notes, line);
        }
        notes.checked()?;
        if draft.is_untouched()
            && self.remove.is_empty()
            && self.ingredients.is_empty()
            && self.includes.is_empty()
        {
            return Err(invalid(
                "Nothing to change. Give name, servings, instructions, ingredients, includes or remove.",
            ));
        }
        let new = shown(master, &lines);
        let before = existing.map(|was| Before::of(&was, &recipe, old, &new));
        let step_of =
            |line: &Ingredient| lines.settled.iter().find(|it| it.0 == line.id).map(|it| it.1);
        let ingredients: Vec<_> = lines.ingredients.iter().map(step_of).zip(new.0).collect();
        Ok(plan.answer(move |report| Saved {
            recipe: recipe.brief(),
            servings: recipe.servings,
            ingredients: report.undoable(ingredients),
            includes: new.1,
            before,
        }))
    }

    fn draft(&self, master: &Master, existing: Option<&Recipe>) -> Draft {
        let notes = &master.notes;
        if existing.is_none() && self.name.is_none() {
            notes.refuse(invalid("Give name to create a recipe, or recipe to change one."));
        }
        let name = self.name.as_deref().and_then(|typed| notes.check(Plain::name("name", typed)));
        let new = || Draft::new(Records::plain(Recipe::ENTITY).with_user_fields(master));
        let draft = existing.map_or_else(new, Draft::of).with(NAME, name.map(String::from));
        notes.check(rules::common::unique_name(master, &draft));
        let servings = notes.check(input::positive("servings", self.servings.as_ref())).flatten();
        let html = self
            .instructions
            .as_deref()
            .and_then(|typed| notes.check(text::to_html("instructions", typed)));
        draft.with(BASE_SERVINGS, servings).with(DESCRIPTION, html)
    }
}
