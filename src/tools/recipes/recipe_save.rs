use super::save_lines::Lines;
use crate::grocy::columns::{BASE_SERVINGS, DAY, DESCRIPTION, INCLUDES, NAME, RECIPE, USER_VALUES};
use crate::grocy::{Editable, Row, not_done};
use crate::model::kitchen::{
    Ingredient, Meal, Recipe, ShownInclusion, ShownIngredient, TextIngredient, diet,
};
use crate::model::own_fields;
use crate::rules::new_things::NewThings;
use crate::tools::page::to_json;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeSave {
    /// The recipe to change.
    recipe: Option<String>,
    /// Of a new recipe, or a new name.
    name: Option<String>,
    #[schemars(transform = Rule::ZeroIsAbsent)]
    servings: Option<Number>,
    /// With new servings: true scales the amounts, false keeps them.
    #[serde(default)]
    scale: Flag,
    /// Only after CHECK_NEEDED: it is meant.
    #[serde(default)]
    pub confirmed: bool,
    #[schemars(transform = Rule::Verbatim)]
    pub instructions: Option<String>,
    #[serde(default)]
    pub ingredients: Batch<IngredientLine>,
    /// Other recipes that are part of this one.
    #[serde(default)]
    includes: Batch<IncludeLine>,
    /// Added to its tags: vegetarian, quick, nuts.
    #[serde(default)]
    tags: Vec<String>,
    /// Ingredients, included recipes or tags.
    #[serde(default)]
    pub remove: Vec<String>,
    /// Create new products and units.
    #[serde(default)]
    create_missing: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct IngredientLine {
    pub product: Option<String>,
    /// What is never stocked, in place of product.
    pub text: Option<String>,
    /// Bare, it counts stock units, even packs. Weights and volumes need unit.
    #[schemars(transform = Rule::ZeroMayBeFiller)]
    pub amount: Option<Number>,
    /// Shown for the amount: "to taste", "2-3".
    pub amount_text: Option<String>,
    /// The recipe's own; any works.
    pub unit: Option<String>,
    /// What one unit holds: "400 g". Give it for spoons and cups of dry goods.
    pub each: Option<String>,
    #[serde(default)]
    pub optional: Flag,
    #[schemars(transform = Rule::Verbatim)]
    pub note: Option<String>,
    /// A heading within the recipe.
    pub group: Option<String>,
    /// Of a new product, like product_group and shelf_life_days.
    pub location: Option<String>,
    pub product_group: Option<String>,
    #[schemars(transform = Rule::ZeroIsAbsent)]
    pub shelf_life_days: Option<i64>,
    /// It is a new product, not the similar one.
    #[serde(default)]
    pub new: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct IncludeLine {
    pub recipe: String,
    #[schemars(transform = Rule::ZeroIsAbsent)]
    pub servings: Option<Number>,
}

#[derive(Serialize)]
pub struct Saved {
    #[serde(flatten)]
    recipe: Brief,
    servings: Exact,
    ingredients: Vec<Undoable<ShownIngredient>>,
    text_ingredients: Vec<TextIngredient>,
    includes: Vec<ShownInclusion>,
    tags: Vec<String>,
    before: Option<Before>,
}

/// What a change has overwritten or removed.
#[derive(Serialize)]
struct Before {
    name: Option<String>,
    servings: Option<Exact>,
    ingredients: Vec<ShownIngredient>,
    text_ingredients: Vec<TextIngredient>,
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
            text_ingredients: lost(was.text_ingredients.clone(), &recipe.text_ingredients),
            includes: lost(old.1, &new.1),
        }
    }
}

type Shown = (Vec<ShownIngredient>, Vec<ShownInclusion>);

fn shown(household: &Household, lines: &Lines<'_>) -> Shown {
    let ingredients = lines.ingredients.iter().map(|it| it.shown(household, None));
    (
        ingredients.collect(),
        lines.inclusions.iter().map(|it| it.shown(household, it.servings)).collect(),
    )
}

impl WriteTool for RecipeSave {
    const NAME: &'static str = "recipe_save";
    const EFFECT: Effect = Effect::Destroys { settled_by: "recipe_get" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Save a recipe (give name) or change one (give recipe). \
        {name:\"Chili\",servings:4,create_missing:true,names_seen:\"…\",ingredients:[{product:\"Beans\",amount:2,unit:\"can\",each:\"400 g\"},\
        {product:\"Salt\",amount_text:\"to taste\",optional:true},{text:\"water\"}]}. \
        A change keeps all that is not given.";
    /// Its row, and its meals to come if its servings are corrected.
    type Data = (Row, Vec<Meal>);
    type Answer = Saved;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let tables =
            [&catalog::PRODUCTS, &catalog::RECIPES, &catalog::UNITS, &catalog::USER_FIELDS];
        let mut household = grocy.household_of(&tables).await?;
        let is_stored = |line: &IngredientLine| line.names_only_what_is_stored(&household);
        if self.ingredients.each(is_stored).contains(&false) {
            let tables = [&catalog::BARCODES, &catalog::GROUPS, &catalog::LOCATIONS];
            grocy.add_tables(&mut household, &tables).await?;
        }
        let existing = self.existing(&household)?;
        let included = self
            .includes
            .each(|line| household.recipes.search(&line.recipe).ok().map(|it| it.record.id));
        let recipes =
            included.into_iter().flatten().chain(existing.as_ref().map(|it| it.id)).collect();
        let resized = existing.as_ref().map(|it| it.id);
        let resized = resized.filter(|_| self.servings.is_some() && self.scale != Flag::Said(true));
        let row = async {
            match existing.filter(|it| self.may_change_texts_of(it)) {
                Some(recipe) => grocy.row(Recipe::ENTITY, recipe.id).await,
                None => Ok(Row::default()),
            }
        };
        let coming = not_done(&catalog::MEALS).filter(DAY, ">=", household.clock.today());
        together!(
            row = row,
            meals = grocy.among(coming, RECIPE, resized.as_slice()),
            outer = grocy.among(catalog::INCLUSIONS.rows(), INCLUDES, resized.as_slice()),
            _lines = grocy.add_recipe_lines(&mut household, recipes),
        );
        household.recipe_lines.extend(Vec::new(), outer);
        Ok((household, (row, meals)))
    }

    fn plan(&self, household: &mut Household, (row, meals): Self::Data) -> Result<Planned<Saved>> {
        let existing = self.existing(household)?;
        self.save(household, existing.as_ref(), &row, &meals)
    }
}

impl RecipeSave {
    fn existing(&self, household: &Household) -> Result<Option<Recipe>> {
        self.recipe.as_deref().map(|it| household.recipes.find(it).cloned()).transpose()
    }

    /// Text ingredients and instructions share a column, which must then be read to be kept. So must the tags.
    fn may_change_texts_of(&self, recipe: &Recipe) -> bool {
        self.instructions.is_some()
            || !self.tags.is_empty()
            || !(self.remove.is_empty() || recipe.tags.is_empty())
            || (self.scale == Flag::Said(true) && !recipe.text_ingredients.is_empty())
            || self.ingredients.each(|line| line.product.is_none()).contains(&true)
            || !(self.remove.is_empty() || recipe.text_ingredients.is_empty())
    }

    fn save(
        &self,
        household: &mut Household,
        existing: Option<&Recipe>,
        row: &Row,
        meals: &[Meal],
    ) -> Result<Planned<Saved>> {
        let notes = household.notes.clone();
        let mut draft = self.draft(household, existing);
        draft.before.iter_mut().for_each(|it| it.set(USER_VALUES, row.get(USER_VALUES)));
        let factor = existing.and_then(|was| notes.check(self.factor(household, was, &draft))?);
        let mut to_remove = self.describe(household, &mut draft, existing, row, factor);
        let mut plan = Plan::default();
        let tags = self.tag(household, &mut plan, &mut draft, existing, &mut to_remove)?;
        let mut recipe: Recipe = draft.typed();
        if let Some(was) = existing.filter(|_| !draft.changes(DESCRIPTION.0)) {
            recipe.text_ingredients.clone_from(&was.text_ingredients);
        }
        if !draft.is_untouched() && !draft.lacks(NAME.0) {
            plan.step(None, &recipe.name, rules::save(household, &notes, &mut draft));
        }
        let mut lines = Lines::of(
            household,
            &recipe,
            &mut plan,
            NewThings::new(self.create_missing),
            self.confirmed,
        );
        let old = shown(household, &lines);
        for reference in to_remove {
            notes.check(lines.remove(household, reference));
        }
        let named = self.ingredients.each(|line| line.product.as_deref().map(names::fold));
        for (index, (notes, line)) in self.ingredients.lines(&notes).into_iter().enumerate() {
            let mentions = named.iter().skip(index).filter(|it| Some(*it) == named.get(index));
            lines.set_ingredient(household, &notes, line, mentions.count());
        }
        if !lines.uncounted.is_empty() {
            notes.warn(format!(
                "Kept as written, so any stock will do and cooking takes none: {}.",
                lines.uncounted.join(", ")
            ));
        }
        for (notes, line) in self.includes.lines(&notes) {
            lines.set_inclusion(household, &notes, line);
        }
        match (factor, existing) {
            (Some(factor), _) => lines.scale_the_rest(factor),
            (None, Some(was)) => {
                lines.keep_shares(household, recipe.servings / was.servings);
                lines.keep_whole_meals(household, meals, (was.servings, recipe.servings));
            }
            (None, None) => {}
        }
        notes.checked()?;
        if draft.is_untouched()
            && self.instructions.is_none()
            && self.remove.is_empty()
            && self.tags.is_empty()
            && self.ingredients.is_empty()
            && self.includes.is_empty()
        {
            return Err(invalid(
                "Nothing to change. Give name, servings, instructions, ingredients, includes, tags or remove.",
            ));
        }
        let new = shown(household, &lines);
        let before = existing.map(|was| Before::of(was, &recipe, old, &new));
        let step_of =
            |line: &Ingredient| lines.settled.iter().find(|it| it.0 == line.id).map(|it| it.1);
        let ingredients: Vec<_> = lines.ingredients.iter().map(step_of).zip(new.0).collect();
        Ok(plan.answer(move |report| Saved {
            recipe: recipe.brief(),
            servings: recipe.servings,
            ingredients: report.undoable(ingredients),
            text_ingredients: recipe.text_ingredients,
            includes: new.1,
            tags,
            before,
        }))
    }

    fn draft(&self, household: &Household, existing: Option<&Recipe>) -> Draft {
        let notes = &household.notes;
        if existing.is_none() && self.name.is_none() {
            notes.refuse(invalid("Give name to create a recipe, or recipe to change one."));
        }
        let name = self.name.as_deref().and_then(|typed| notes.check(Plain::name("name", typed)));
        let new = || Draft::new(Records::plain(Recipe::ENTITY).with_user_fields(household));
        let draft = existing.map_or_else(new, Draft::of).with(NAME, name.map(String::from));
        notes.check(rules::common::unique_name(household, &draft));
        let servings = notes.check(input::positive("servings", self.servings.as_ref())).flatten();
        draft.with(BASE_SERVINGS, servings)
    }

    /// Returns its tags as they will be.
    fn tag(
        &self,
        household: &mut Household,
        plan: &mut Plan,
        draft: &mut Draft,
        existing: Option<&Recipe>,
        to_remove: &mut Vec<&String>,
    ) -> Result<Vec<String>> {
        let was = existing.map(|it| it.tags.clone()).unwrap_or_default();
        let ingredients =
            existing.filter(|_| !was.is_empty()).map(|it| diet::ingredients(household, it));
        let mut tags = was.clone();
        to_remove.retain(|word| {
            let is_tag = tags.extract_if(.., |tag| diet::is_same_tag(tag, word)).count() > 0;
            if is_tag && ingredients.iter().flatten().any(|it| names::same_words(it, word)) {
                household.notes.refuse(Code::AmbiguousName.because(format!(
                    "{} is both a tag and an ingredient. Give the product's \"#id\", or set the tags with record_update.",
                    text::quoted(word)
                )));
            }
            !is_tag
        });
        for typed in self.tags.iter().flat_map(|it| text::parts(it)) {
            let tag = String::from(Plain::name("tags", typed)?);
            tags.extend(Some(tag).filter(|new| !tags.iter().any(|it| diet::is_same_tag(it, new))));
        }
        if tags != was {
            let mut new = NewThings::new(false);
            let field = new.own_field(household, &own_fields::TAGS);
            new.add_steps(plan);
            let value = Some(tags.join(", ")).filter(|it| !it.is_empty());
            let value = value.map(|it| rules::fields::parse_user_value(household, &field, &it));
            draft.set_user_value(&field.name, value.transpose()?);
        }
        Ok(tags)
    }

    /// By how much the amounts change that the call does not give.
    fn factor(&self, household: &Household, was: &Recipe, draft: &Draft) -> Result<Option<Exact>> {
        let servings = draft.typed::<Recipe>().servings;
        let is_empty = was.ingredients(household).is_empty()
            && was.inclusions(household).is_empty()
            && was.text_ingredients.is_empty();
        match self.scale.said(self.confirmed) {
            _ if servings == was.servings || is_empty => Ok(None),
            Some(scale) => Ok(scale.then(|| servings / was.servings)),
            None => Err(rules::recipe::ask_about_scaling(was, servings)),
        }
    }
}

#[cfg(test)]
#[path = "recipe_save_test.rs"]
mod tests;
