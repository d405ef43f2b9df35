//! The part of saving a recipe that goes into its description.

use crate::model::kitchen::{Description, TextIngredient, amount_text};
use crate::tools::prelude::*;

pub struct Texts {
    pub description: Description,
    /// For each ingredient, whether it was there before and this call has not yet given it anew.
    stored: Vec<bool>,
}

impl Texts {
    pub fn of(description: Description) -> Self {
        Self { stored: vec![true; description.ingredients.len()], description }
    }

    /// Says whether there was one of that name. With `by_part`, "water" is also "1 cup water".
    pub fn remove(&mut self, reference: &str, by_part: bool) -> bool {
        let lines = self.description.ingredients.iter().enumerate();
        let mut holding =
            lines.filter(|(_, line)| by_part && names::contains(&line.text, reference));
        let only = holding.next().filter(|_| holding.next().is_none()).map(|(index, _)| index);
        let index = self.stored_one(reference, None).or(only);
        if let Some(index) = index {
            self.description.ingredients.remove(index);
            self.stored.remove(index);
        }
        index.is_some()
    }

    /// Under another `group` than the stored one's, it is another line.
    pub fn set(&mut self, mut new: TextIngredient, group: Option<&str>) {
        let index = self.stored_one(&new.text, group);
        let mut lines = self.description.ingredients.iter_mut().zip(&mut self.stored);
        match index.and_then(|index| lines.nth(index)) {
            Some((old, is_stored)) => {
                // "2 tsp salt" has its amount in its name.
                if amount_text::without_measure(&new.text) != new.text {
                    (old.text, old.amount_text) = (new.text, None);
                } else if new.amount_text.is_some() {
                    old.text = amount_text::without_measure(&old.text).to_owned();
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

    fn stored_one(&self, name: &str, group: Option<&str>) -> Option<usize> {
        let mut lines = self.description.ingredients.iter().zip(&self.stored);
        lines.position(|(line, is_stored)| {
            let is_in_group =
                |it| line.note.as_deref().is_some_and(|note| names::contains(note, it));
            let [stored, name] = [&line.text, name].map(amount_text::without_measure);
            *is_stored && names::same_words(stored, name) && group.is_none_or(is_in_group)
        })
    }
}
