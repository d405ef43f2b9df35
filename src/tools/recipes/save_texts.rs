//! The part of saving a recipe that goes into its description.

use super::recipe_save::RecipeSave;
use super::save_lines::ask_about_second_use;
use crate::grocy::Row;
use crate::grocy::columns::DESCRIPTION;
use crate::model::kitchen::{Description, Recipe, TextIngredient, amount_text, diet};
use crate::tools::prelude::*;
use crate::values::markup;

impl RecipeSave {
    /// Sets the instructions and the text ingredients. Gives what is left to remove.
    pub(super) fn describe(
        &self,
        household: &Household,
        draft: &mut Draft,
        existing: Option<&Recipe>,
        row: &Row,
        factor: Option<Exact>,
    ) -> Vec<&String> {
        let notes = &household.notes;
        let was = existing.map(|it| it.text_ingredients.clone()).unwrap_or_default();
        let mut texts = Texts::of(match row.get(DESCRIPTION) {
            Some(stored) => Description::read(&stored),
            None => Description { ingredients: was.clone(), ..Description::default() },
        });
        let may_be_another = |reference: &str| {
            let Some(recipe) = existing else { return false };
            let products = recipe
                .ingredients(household)
                .iter()
                .map(|it| household.products.name_of(it.product));
            let recipes = recipe
                .inclusions(household)
                .into_iter()
                .map(|(it, _)| household.recipes.name_of(it.includes));
            names::any_id::<()>(reference).is_some()
                || recipe.tags.iter().any(|tag| diet::is_same_tag(tag, reference))
                || products.chain(recipes).flatten().any(|name| names::contains(&name, reference))
        };
        let given =
            self.ingredients.each(|line| line).into_iter().filter(|it| it.product.is_none());
        let given = given.filter_map(|line| Some((line.text.as_deref()?, line.group.as_deref())));
        let named = Vec::from_iter(given.chain(self.remove.iter().map(|it| (it.as_str(), None))));
        let mentions = |name: &str| {
            let bare = amount_text::without_amount;
            named.iter().filter(|it| names::same_words(bare(it.0), bare(name))).count()
        };
        for (name, group) in &named {
            notes.check(texts.require_one(name, *group, mentions(name)));
        }
        let others =
            self.remove.iter().filter(|it| !texts.remove(it, !may_be_another(it))).collect();
        texts
            .description
            .ingredients
            .iter_mut()
            .for_each(|it| it.scale(factor.unwrap_or(Exact::ONE)));
        for (notes, line) in
            self.ingredients.lines(notes).into_iter().filter(|(_, it)| it.product.is_none())
        {
            let Some(new) = notes.check(line.as_text()) else { continue };
            let is_once = mentions(&new.text) == 1;
            if is_once && !self.confirmed && texts.replaces_all_of(&new, line.group.as_deref()) {
                notes.refuse(ask_about_second_use(&new.text));
            }
            texts.set(new, line.group.as_deref());
        }
        let mut description = texts.description;
        let edited = |typed| markup::edited("instructions", &description.instructions, typed);
        let new = self.instructions.as_deref().and_then(|typed| notes.check(edited(typed)));
        let new = new.filter(|it| *it != description.instructions);
        if new.is_some() || description.ingredients != was {
            description.instructions = new.unwrap_or(description.instructions);
            draft.set(DESCRIPTION, notes.check(description.html()));
        }
        others
    }
}

struct Texts {
    description: Description,
    /// For each ingredient, whether it was there before and this call has not yet given it anew.
    stored: Vec<bool>,
}

impl Texts {
    fn of(description: Description) -> Self {
        Self { stored: vec![true; description.ingredients.len()], description }
    }

    /// Says whether there was one of that name. With `by_part`, "water" is also "1 cup water".
    fn remove(&mut self, reference: &str, by_part: bool) -> bool {
        let lines = self.description.ingredients.iter().enumerate();
        let mut holding =
            lines.filter(|(_, line)| by_part && names::has_each_word(&line.text, reference));
        let only = holding.next().filter(|_| holding.next().is_none()).map(|(index, _)| index);
        let index = self.stored_one(reference, None).or(only);
        if let Some(index) = index {
            self.description.ingredients.remove(index);
            self.stored.remove(index);
        }
        index.is_some()
    }

    /// Under another `group` than the stored one's, it is another line.
    fn set(&mut self, mut new: TextIngredient, group: Option<&str>) {
        let index = self.stored_one(&new.text, group);
        let mut lines = self.description.ingredients.iter_mut().zip(&mut self.stored);
        match index.and_then(|index| lines.nth(index)) {
            Some((old, is_stored)) => {
                // "2 tsp salt" has its amount in its name.
                let is_reworded = !names::same_words(&old.text, &new.text);
                if is_reworded && amount_text::without_amount(&new.text) != new.text {
                    (old.text, old.amount_text) = (new.text, None);
                } else if is_reworded && new.amount_text.is_some() {
                    old.text = amount_text::without_amount(&old.text).to_owned();
                }
                let unit = old.amount_text.as_deref().and_then(amount_text::unit_of);
                let bare = new.amount_text.as_mut().filter(|it| !it.contains(char::is_alphabetic));
                bare.zip(unit).into_iter().for_each(|(amount, unit)| amount.push_str(unit));
                old.amount_text = new.amount_text.or(old.amount_text.take());
                old.note = new.note.or(old.note.take());
                *is_stored = false;
            }
            None => {
                self.description.ingredients.push(new);
                self.stored.push(false);
            }
        }
    }

    /// Refuses a name that fits several lines, unless the call names each of them.
    fn require_one(&self, name: &str, group: Option<&str>, mentions: usize) -> Result<()> {
        let count = self.stored_ones(name, group).count();
        if count <= mentions {
            return Ok(());
        }
        Err(Code::AmbiguousName.because(format!(
            "The recipe has {} {count} times. Give each of those lines in their order, or remove it as often and give what stays.",
            text::quoted(name)
        )))
    }

    /// Whether it gives a stored line both another amount and another note.
    fn replaces_all_of(&self, new: &TextIngredient, group: Option<&str>) -> bool {
        let old =
            self.stored_one(&new.text, group).and_then(|it| self.description.ingredients.get(it));
        let differs = |new: &Option<String>, old| new.is_some() && new != old;
        old.is_some_and(|old| {
            differs(&new.amount_text, &old.amount_text) && differs(&new.note, &old.note)
        })
    }

    fn stored_one(&self, name: &str, group: Option<&str>) -> Option<usize> {
        self.stored_ones(name, group).next()
    }

    /// Those of that very name, or else those that differ by a leading amount.
    fn stored_ones(&self, name: &str, group: Option<&str>) -> impl Iterator<Item = usize> {
        let named = |bare: fn(&str) -> &str| {
            let lines = self.description.ingredients.iter().zip(&self.stored).enumerate();
            let fitting = lines.filter(|(_, (line, is_stored))| {
                let is_in_group =
                    |it| line.note.as_deref().is_some_and(|note| names::contains(note, it));
                **is_stored
                    && names::same_words(bare(&line.text), bare(name))
                    && group.is_none_or(is_in_group)
            });
            Vec::from_iter(fitting.map(|(index, _)| index))
        };
        let same = named(|it| it);
        if same.is_empty() { named(amount_text::without_amount) } else { same }.into_iter()
    }
}
