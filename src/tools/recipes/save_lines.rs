//! Works out which of a recipe's lines a call means, and the steps that change them.

use super::written::Written;
use crate::grocy::columns::{
    AMOUNT, AMOUNT_TEXT, ANY_AMOUNT, INCLUDES, INGREDIENT_GROUP, NOTE, PRODUCT, RECIPE, SERVINGS,
    UNCHECKED, UNIT,
};
use crate::grocy::lay_over;
use crate::model::kitchen::{Inclusion, Ingredient, Recipe, TextIngredient};
use crate::model::{Label, Picked, Table};
use crate::problem::Problem;
use crate::rules::amounts::{self, Bare, Given};
use crate::tools::prelude::*;

const TO_ROWS: &str = "The record tools reach single lines, as recipe_ingredients.";

#[derive(Deserialize, JsonSchema)]
pub struct IngredientLine {
    pub product: Option<String>,
    text: Option<String>,
    amount: Option<Number>,
    amount_text: Option<String>,
    unit: Option<String>,
    optional: Option<bool>,
    note: Option<String>,
    group: Option<String>,
}

impl IngredientLine {
    fn written(&self) -> Result<Written> {
        let amount = self.amount.as_ref().map(Number::as_typed);
        Written::read(amount, self.amount_text.as_deref(), self.unit.as_deref())
    }

    /// For a line with no product. Nothing is counted of it, so all that it says is kept as words.
    pub fn as_text(&self) -> Result<TextIngredient> {
        let text = self
            .text
            .as_deref()
            .ok_or_else(|| invalid("Give product, or text for what is none."))?;
        let optional = self.optional.filter(|it| *it).map(|_| "optional");
        let remarks = [self.note.as_deref(), self.group.as_deref(), optional];
        let remarks: Vec<&str> = remarks.into_iter().flatten().map(str::trim).collect();
        let note = Some(remarks.join(", ")).filter(|it| !it.is_empty());
        Ok(TextIngredient {
            text: Plain::name("text", text)?.into(),
            amount_text: self.written()?.words,
            note: Plain::optional("note", note.as_deref())?.map(String::from),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct IncludeLine {
    recipe: String,
    servings: Option<Number>,
}

pub struct Lines<'a> {
    recipe: Id<Recipe>,
    plan: &'a mut Plan,
    /// As they will be.
    pub ingredients: Vec<Ingredient>,
    pub inclusions: Vec<Inclusion>,
    /// The ingredients that an earlier line of this call has set, each with that line's step.
    pub settled: Vec<(Id<Ingredient>, StepId)>,
    /// Those of this call whose amount does not count, by name.
    pub uncounted: Vec<String>,
}

impl<'a> Lines<'a> {
    pub fn of(master: &Master, recipe: &Recipe, plan: &'a mut Plan) -> Self {
        let ingredients = recipe.ingredients(master).to_vec();
        let inclusions = recipe.inclusions(master).into_iter().map(|(it, _)| it.clone()).collect();
        Self {
            recipe: recipe.id,
            plan,
            ingredients,
            inclusions,
            settled: Vec::new(),
            uncounted: Vec::new(),
        }
    }

    pub fn remove(&mut self, master: &mut Master, reference: &str) -> Result<()> {
        if let Ok(Some(product)) = master.products.by_id_or_name(reference) {
            let lines: Vec<_> =
                self.ingredients.iter().filter(|row| row.product == product.id).collect();
            if lines.len() > 1 {
                return Err(repeated(product, &lines, "Remove one with record_delete"));
            }
        }
        // A line goes by the id and the name of its product or recipe.
        let label = |id: Id, name: Option<String>| Label::new(id, name.unwrap_or_default(), true);
        let of_products = self
            .ingredients
            .iter()
            .map(|it| label(it.product.cast(), master.products.name_of(it.product)));
        let of_recipes = self
            .inclusions
            .iter()
            .map(|it| label(it.includes.cast(), master.recipes.name_of(it.includes)));
        let labels: Vec<Label> = of_products.chain(of_recipes).collect();
        let table = Table::new("ingredient", labels.clone()).noting(&master.notes);
        let found = table
            .find(reference)
            .map_err(|problem| problem.advising(Code::AmbiguousName, TO_ROWS))?;
        if names::any_id::<()>(reference).is_some()
            && labels.iter().filter(|it| it.id == found.id).count() > 1
        {
            return Err(Code::AmbiguousName
                .because(format!("More than one line of this recipe has that id. {TO_ROWS}")));
        }
        let index = labels
            .iter()
            .position(|it| it.id == found.id && it.name == found.name)
            .unwrap_or_default();
        let removal = match index.checked_sub(self.ingredients.len()) {
            None => Op::Delete(&catalog::INGREDIENTS, self.ingredients.remove(index).id.cast()),
            Some(index) => {
                Op::Delete(&catalog::INCLUSIONS, self.inclusions.remove(index).id.cast())
            }
        };
        lay_over(master, &removal);
        self.plan.step(None, format!("remove {}", found.name), [removal]);
        Ok(())
    }

    /// `mentions` is how many lines of the call, from this one on, name its product.
    pub fn set_ingredient(
        &mut self,
        master: &mut Master,
        notes: &Notes,
        line: &IngredientLine,
        mentions: usize,
    ) -> Option<()> {
        let mut draft = self.ingredient_draft(master, notes, line, mentions)?;
        let ops = rules::save(master, notes, &mut draft);
        let ingredient: Ingredient = draft.typed();
        let name = master.products.name_of(ingredient.product)?;
        if let Some(words) = ingredient.amount_text.as_ref().filter(|_| ingredient.any_amount) {
            self.uncounted.push(format!("{name} ({words})"));
        }
        let step = self.plan.step(notes.line(), name, ops);
        self.settled.push((ingredient.id, step));
        match self.ingredients.iter_mut().find(|old| old.id == ingredient.id) {
            Some(old) => *old = ingredient,
            None => self.ingredients.push(ingredient),
        }
        Some(())
    }

    fn ingredient_draft(
        &self,
        master: &Master,
        notes: &Notes,
        line: &IngredientLine,
        mentions: usize,
    ) -> Option<Draft> {
        let picked = notes.check(products::find(master, line.product.as_deref()?));
        let is_in_it =
            |product: &&Product| self.ingredients.iter().any(|it| it.product == product.id);
        if let Some(new) = picked.as_ref().map(|it| it.product).filter(|it| !is_in_it(it)) {
            notes.check(master.products.active(new));
        }
        let written = notes.check(line.written());
        // Beside a product, text can only be what the recipe says of it.
        let note = line.note.as_deref().or(line.text.as_deref());
        let note = notes.check(Plain::optional("note", note));
        let group =
            notes.check(line.group.as_deref().map(|group| Plain::name("group", group)).transpose());
        let (picked, written, note, group) = (picked?, written?, note?, group?);
        let product = picked.product;
        let has_amount = line.amount.is_some() || line.amount_text.is_some();
        let stored = notes.check(self.line_for(product, group.as_ref(), has_amount, mentions))?;
        let new = || {
            Draft::new(Records::plain(&catalog::INGREDIENTS))
                .with(RECIPE, self.recipe)
                .with(PRODUCT, product.id)
        };
        let draft = stored.map_or_else(new, Draft::of).with(NOTE, note.map(String::from));
        let mut draft = draft.with(INGREDIENT_GROUP, group.map(String::from));
        draft.set(UNCHECKED, line.optional);
        notes.check(match stored {
            Some(_) if !has_amount && line.unit.is_some() => Err(invalid("unit needs an amount.")),
            Some(_) if written.amount.is_some_and(Exact::is_zero) => {
                Err(invalid("amount must be more than 0. remove takes an ingredient out."))
            }
            Some(_) if !has_amount && draft.is_untouched() => Err(invalid(format!(
                "{} is in the recipe already. Give the amount, note or group to change.",
                product.name
            ))),
            _ => set_amount(master, &mut draft, picked, written),
        })?;
        Some(draft)
    }

    /// The stored line that this one changes. An amount under another group is a new line.
    fn line_for(
        &self,
        product: &Product,
        group: Option<&Plain>,
        has_amount: bool,
        mentions: usize,
    ) -> Result<Option<&Ingredient>> {
        let is_open = |row: &&Ingredient| {
            row.product == product.id && !self.settled.iter().any(|(id, _)| *id == row.id)
        };
        let lines: Vec<&Ingredient> = self.ingredients.iter().filter(is_open).collect();
        let wanted = group.map(|group| names::fold(group.as_str()));
        let mut in_group = lines.clone();
        in_group.retain(|row| wanted.is_none() || row.group.as_deref().map(names::fold) == wanted);
        match (in_group.as_slice(), lines.as_slice()) {
            ([row], _) => Ok(Some(row)),
            ([], [row]) if row.group.is_none() || !has_amount => Ok(Some(row)),
            ([], _) => Ok(None),
            // A call that names it as often as the recipe does means its lines in their order.
            ([first, ..], _) if mentions >= lines.len() => Ok(Some(first)),
            _ => Err(repeated(product, &lines, "Give its group, or change one with record_update")),
        }
    }

    pub fn set_inclusion(
        &mut self,
        master: &mut Master,
        notes: &Notes,
        line: &IncludeLine,
    ) -> Option<()> {
        let inner = notes.check(master.recipes.find(&line.recipe)).cloned();
        let servings = notes.check(input::positive("servings", line.servings.as_ref()));
        let (inner, servings) = (inner?, servings?);
        let old = self
            .inclusions
            .iter()
            .position(|it| it.includes == inner.id)
            .map(|at| self.inclusions.remove(at));
        if old.as_ref().is_some_and(|old| old.id.is_planned()) {
            notes.refuse(invalid(format!(
                "{} is included twice. Give it once, with all its servings.",
                inner.name
            )));
        }
        let servings = servings.or(old.as_ref().map(|old| old.servings)).unwrap_or(inner.servings);
        let new = || {
            Draft::new(Records::plain(&catalog::INCLUSIONS))
                .with(RECIPE, self.recipe)
                .with(INCLUDES, inner.id)
        };
        let mut draft = old.as_ref().map_or_else(new, Draft::of).with(SERVINGS, servings);
        self.plan.step(
            notes.line(),
            format!("include {}", inner.name),
            rules::save(master, notes, &mut draft),
        );
        self.inclusions.push(draft.typed());
        Some(())
    }
}

/// What cannot be counted is kept as written, and then any stock will do.
fn set_amount(
    master: &Master,
    draft: &mut Draft,
    picked: Picked<'_>,
    written: Written,
) -> Result<()> {
    let stock_unit = picked.product.stock_unit;
    if let Some(amount) = written.amount.and_then(Exact::unless_zero) {
        let mut counted =
            draft.clone().with(ANY_AMOUNT, draft.row.value(ANY_AMOUNT).then_some(false));
        // Grocy shows this text in place of the amount.
        match written.words.clone().filter(|_| written.shows_words) {
            Some(words) => counted.set(AMOUNT_TEXT, words),
            None if counted.lacks(AMOUNT_TEXT.0) => {}
            None => counted.set_raw(AMOUNT_TEXT.0, Default::default()),
        }
        let given =
            Given { amount, unit: written.unit.as_deref(), picked: Some(picked), bare: Bare::Ask };
        match amounts::assign(master, &mut counted, AMOUNT.0, given) {
            Err(problem)
                if matches!(
                    problem.code,
                    Code::NoConversion | Code::NoMatch | Code::AmbiguousName
                ) => {}
            outcome => return outcome.map(|()| *draft = counted),
        }
    }
    // "0 tsp" is how some callers say that there is no amount.
    let says_something = written.shows_words || !written.amount.is_some_and(Exact::is_zero);
    if let Some(words) = written.words.filter(|_| says_something) {
        draft.set(ANY_AMOUNT, true);
        // Grocy would work out cost and calories from a figure here, as if it were in stock units.
        draft.set(AMOUNT, Exact::ZERO);
        draft.set(UNIT, stock_unit);
        draft.set(AMOUNT_TEXT, words);
    }
    Ok(())
}

fn repeated(product: &Product, lines: &[&Ingredient], remedy: &str) -> Problem {
    #[derive(Serialize)]
    struct Candidate<'a> {
        #[serde(flatten)]
        product: Brief,
        ingredient_id: Id<Ingredient>,
        group: &'a Option<String>,
    }
    let candidates = lines.iter().map(|row| Candidate {
        product: product.brief(),
        ingredient_id: row.id,
        group: &row.group,
    });
    Code::AmbiguousName
        .because(format!("{} is in this recipe more than once. {remedy}: recipe_ingredients, by its ingredient_id.", product.name))
        .with("candidates", candidates.collect::<Vec<_>>())
}
