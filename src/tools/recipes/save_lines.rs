//! Works out which of a recipe's lines a call means, and the steps that change them.

use super::recipe_save::{IncludeLine, IngredientLine};
use crate::grocy::columns::{
    AMOUNT, AMOUNT_TEXT, INCLUDES, INGREDIENT_GROUP, NOTE, PRODUCT, RECIPE, SERVINGS, UNCHECKED,
};
use crate::grocy::lay_over;
use crate::model::kitchen::{Inclusion, Ingredient, Meal, Recipe};
use crate::model::{Label, RecordKind, Table};
use crate::problem::Problem;
use crate::rules::new_things::NewThings;
use crate::tools::prelude::*;

const TO_ROWS: &str = "The record tools reach single lines, as recipe_ingredients.";

pub struct Lines<'a> {
    recipe: Id<Recipe>,
    plan: &'a mut Plan,
    things: NewThings,
    is_confirmed: bool,
    /// As they will be.
    pub ingredients: Vec<Ingredient>,
    pub inclusions: Vec<Inclusion>,
    /// The ingredients that an earlier line of this call has set, each with that line's step.
    pub settled: Vec<(Id<Ingredient>, StepId)>,
    /// Those of this call whose amount does not count, by name.
    pub uncounted: Vec<String>,
    /// The call has taken out an ingredient whose amount counted.
    has_removed_an_amount: bool,
    /// The lines whose amount this call gives.
    given: (Vec<Id<Ingredient>>, Vec<Id<Inclusion>>),
}

pub fn ask_about_second_use(name: &str) -> Problem {
    Code::CheckNeeded.because(format!(
        "This would replace the recipe's {name}. If that is meant, add confirmed: true. To add more, give both lines, the old one first."
    ))
}

impl<'a> Lines<'a> {
    pub fn of(
        household: &Household,
        recipe: &Recipe,
        plan: &'a mut Plan,
        things: NewThings,
        is_confirmed: bool,
    ) -> Self {
        let ingredients = recipe.ingredients(household).to_vec();
        let inclusions =
            recipe.inclusions(household).into_iter().map(|(it, _)| it.clone()).collect();
        Self {
            recipe: recipe.id,
            plan,
            things,
            is_confirmed,
            ingredients,
            inclusions,
            settled: Vec::new(),
            uncounted: Vec::new(),
            has_removed_an_amount: false,
            given: Default::default(),
        }
    }

    pub fn remove(&mut self, household: &mut Household, reference: &str) -> Result<()> {
        if let Ok(Some(product)) = household.products.by_id_or_name(reference) {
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
            .map(|it| label(it.product.cast(), household.products.name_of(it.product)));
        let of_recipes = self
            .inclusions
            .iter()
            .map(|it| label(it.includes.cast(), household.recipes.name_of(it.includes)));
        let labels: Vec<Label> = of_products.chain(of_recipes).collect();
        let table = Table::new(RecordKind::Ingredient, labels.clone()).noting(&household.notes);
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
            None => {
                let row = self.ingredients.remove(index);
                self.has_removed_an_amount |= !row.any_amount;
                Op::Delete(&catalog::INGREDIENTS, row.id.cast())
            }
            Some(index) => {
                Op::Delete(&catalog::INCLUSIONS, self.inclusions.remove(index).id.cast())
            }
        };
        lay_over(household, &removal);
        self.plan.step(None, format!("remove {}", found.name), [removal]);
        Ok(())
    }

    /// `mentions` is how many lines of the call, from this one on, name its product.
    pub fn set_ingredient(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        line: &IngredientLine,
        mentions: usize,
    ) -> Option<()> {
        let product = self.own_product(household, line).or(line.product.clone())?;
        line.provide(household, notes, &mut self.things, &product);
        self.things.add_steps(self.plan);
        let mut draft = self.ingredient_draft(household, notes, (line, &product), mentions)?;
        let ops = rules::save(household, notes, &mut draft);
        let ingredient: Ingredient = draft.typed();
        let name = household.products.name_of(ingredient.product)?;
        if let Some(words) = ingredient.amount_text.as_ref().filter(|_| ingredient.any_amount) {
            self.uncounted.push(format!("{name} ({words})"));
        }
        let step = self.plan.step(notes.line(), name, ops);
        self.settled.push((ingredient.id, step));
        if line.amount.is_some() || line.amount_text.is_some() {
            self.given.0.push(ingredient.id);
        }
        match self.ingredients.iter_mut().find(|old| old.id == ingredient.id) {
            Some(old) => *old = ingredient,
            None => self.ingredients.push(ingredient),
        }
        Some(())
    }

    /// Of several milks, "milk" is the one that the recipe has.
    fn own_product(&self, household: &Household, line: &IngredientLine) -> Option<String> {
        let typed = line.product.as_deref().filter(|_| !line.new && !self.recipe.is_planned())?;
        let several =
            products::find(household, typed).err().filter(|it| it.code == Code::AmbiguousName)?;
        let is_in_it = |id: &Id<Product>| self.ingredients.iter().any(|it| it.product == *id);
        let own: Vec<_> =
            several.candidate_ids().into_iter().map(Id::stored).filter(is_in_it).collect();
        let [only] = own[..] else { return None };
        household.notes.matched(typed, &household.products.name_of(only)?);
        Some(only.reference())
    }

    fn ingredient_draft(
        &self,
        household: &Household,
        notes: &Diagnostics,
        (line, product): (&IngredientLine, &str),
        mentions: usize,
    ) -> Option<Draft> {
        let picked = notes.check(products::find(household, product));
        let is_in_it =
            |product: &&Product| self.ingredients.iter().any(|it| it.product == product.id);
        if let Some(new) = picked.as_ref().map(|it| it.product).filter(|it| !is_in_it(it)) {
            notes.check(household.products.active(new));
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
        let optional = line.optional.said(self.is_confirmed);
        if optional.is_none()
            && line.optional == Flag::MaybeFiller
            && stored.is_some_and(|it| it.is_unchecked)
        {
            notes.refuse(Code::CheckNeeded.because(format!(
                "{} is optional. To keep it so, give optional: true. To require it, add confirmed: true.",
                product.name
            )));
            return None;
        }
        let draft = stored.map_or_else(new, Draft::of).with(NOTE, note.map(String::from));
        let mut draft = draft.with(INGREDIENT_GROUP, group.map(String::from));
        draft.set(UNCHECKED, optional);
        notes.check(match stored {
            // Sent back as it was shown, perhaps with the unit that its stock was shown in.
            Some(it)
                if has_amount && line.amount.is_none() && it.amount_text == line.amount_text =>
            {
                Ok(())
            }
            None if !has_amount && self.has_removed_an_amount => Err(Code::DetailsNeeded
                .because(format!("{} takes no amount over from what is removed.", product.name))
                .with_advice("Give amount and unit, as recipe_get shows them, or amount_text.")
                .with("fields", ["amount"])),
            Some(_) if !has_amount && line.unit.is_some() => Err(invalid("unit needs an amount.")),
            Some(_) if written.amount.is_some_and(Exact::is_zero) => {
                Err(invalid("amount must be more than 0. remove takes an ingredient out."))
            }
            Some(_) if !has_amount && draft.is_untouched() => Err(invalid(format!(
                "{} is in the recipe already. Give the amount, note or group to change.",
                product.name
            ))),
            _ => line.set_amount(household, &mut draft, picked, written),
        })?;
        let new: Ingredient = draft.typed();
        let replaces = |old: &Ingredient| {
            old.group.is_none()
                && !(old.amount.is_same_as(new.amount) && old.amount_text == new.amount_text)
        };
        if line.group.is_some() && mentions == 1 && stored.is_some_and(replaces) {
            notes.refuse(Code::AmbiguousName.because(format!(
                "{} is in the recipe already, under no heading. To change its amount, leave group out. To add more under the heading, give both lines, the old one first.",
                product.name
            )));
        } else if mentions == 1 && !self.is_confirmed {
            notes.check(self.require_no_second_use(household, product, stored, &new));
        }
        Some(draft)
    }

    /// "20 g of flour, for dusting" may be a line of its own, and "600 g of flour" that of the dough.
    fn require_no_second_use(
        &self,
        household: &Household,
        product: &Product,
        stored: Option<&Ingredient>,
        new: &Ingredient,
    ) -> Result<()> {
        let name = &product.name;
        if let Some(old) = stored {
            let has_other_amount =
                !old.amount.is_same_as(new.amount) || old.amount_text != new.amount_text;
            let changes =
                [has_other_amount, old.note != new.note, new.is_unchecked && !old.is_unchecked];
            let is_another_line = changes.into_iter().filter(|it| *it).count() > 1;
            return if is_another_line { Err(ask_about_second_use(name)) } else { Ok(()) };
        }
        let is_in_it = |recipe: &&Recipe| {
            recipe.ingredients(household).iter().any(|it| it.product == product.id)
        };
        let recipe =
            household.recipes.by_id(self.recipe).filter(|it| !it.id.is_planned() && !is_in_it(it));
        match recipe.and_then(|it| it.with_included(household).into_iter().find(is_in_it)) {
            Some(inner) => Err(Code::CheckNeeded.because(format!(
                "It has {name} through {}. To change that amount, save that recipe. To add more, add confirmed: true.",
                inner.name
            ))),
            None => Ok(()),
        }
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
        household: &mut Household,
        notes: &Diagnostics,
        line: &IncludeLine,
    ) -> Option<()> {
        let inner = notes.check(household.recipes.find(&line.recipe)).cloned();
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
            rules::save(household, notes, &mut draft),
        );
        self.inclusions.push(draft.typed());
        if line.servings.is_some() || old.is_none() {
            self.given.1.push(draft.id());
        }
        Some(())
    }

    /// The recipes that include this one count its servings, and must go on getting as much of it.
    pub fn keep_shares(&mut self, household: &Household, factor: Exact) {
        for line in household.recipe_lines.including(self.recipe).filter(|_| factor != Exact::ONE) {
            // The meal plan's hidden recipes include it too, and Grocy keeps those itself.
            let Some(outer) = household.recipes.by_id(line.recipe) else { continue };
            let edit = Draft::of(line).with(SERVINGS, line.servings * factor);
            self.plan.step(None, format!("keep its share in {}", outer.name), edit.ops());
        }
    }

    /// A meal that was the whole recipe still is, whatever that is now said to serve.
    pub fn keep_whole_meals(
        &mut self,
        household: &Household,
        meals: &[Meal],
        (was, now): (Exact, Exact),
    ) {
        for meal in meals.iter().filter(|it| it.servings == was && was != now) {
            let edit = Draft::at(&catalog::MEALS, meal.id).with(columns::MEAL_SERVINGS, now);
            self.plan.step(None, format!("keep meal #{} whole", meal.id), edit.ops());
            let day = meal.day.map(|it| it.to_string()).unwrap_or_default();
            household.notes.warn_of(format!("Its planned meals now serve {now} too"), day);
        }
    }

    /// Scales the lines whose amount the call does not give.
    pub fn scale_the_rest(&mut self, factor: Exact) {
        let mut drafts = Vec::new();
        for line in self.ingredients.iter_mut().filter(|it| !self.given.0.contains(&it.id)) {
            let (draft, scaled) = (Draft::of(line), line.scaled(factor));
            drafts.push(
                draft.with(AMOUNT, scaled.amount).with(AMOUNT_TEXT, scaled.amount_text.clone()),
            );
            *line = scaled;
        }
        for line in self.inclusions.iter_mut().filter(|it| !self.given.1.contains(&it.id)) {
            drafts.push(Draft::of(line).with(SERVINGS, line.servings * factor));
            line.servings = line.servings * factor;
        }
        drafts.iter_mut().for_each(Draft::drop_idle_changes);
        self.plan.step(None, "scale the amounts", drafts.iter().flat_map(Draft::ops));
    }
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
