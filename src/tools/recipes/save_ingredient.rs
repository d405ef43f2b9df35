//! One ingredient of a call that saves a recipe, and how its amount is stored.

use super::recipe_save::IngredientLine;
use super::written::Written;
use crate::grocy::columns::{AMOUNT, AMOUNT_TEXT, ANY_AMOUNT, UNIT};
use crate::model::kitchen::{TextIngredient, amount_text};
use crate::model::{Known, Picked};
use crate::rules::amounts::{self, Given};
use crate::rules::new_things::{NewThings, Wanted};
use crate::tools::prelude::*;

impl IngredientLine {
    pub fn written(&self) -> Result<Written> {
        let amount = self.amount.as_ref().map(Number::as_typed);
        let mut written = Written::read(amount, self.amount_text.as_deref(), self.unit.as_deref())?;
        if let Some((words, each)) = written.words.as_mut().zip(self.each.as_deref()) {
            // "4 tbsp (14 g)" would read as 14 g in all.
            let one = if words.starts_with("1 ") { "" } else { "1 = " };
            *words = format!("{words} ({one}{})", Plain::name("each", each)?.as_str());
        }
        Ok(written)
    }

    /// Then it neither creates anything, nor can it be a barcode.
    pub fn names_only_what_is_stored(&self, household: &Household) -> bool {
        let has_product = |name| matches!(household.products.by_id_or_name(name), Ok(Some(_)));
        let has_unit = |name| matches!(household.units.look_up_unit(name), Ok(Some(_)));
        let unit = self.written().unwrap_or_default().unit;
        self.product.as_deref().is_none_or(has_product)
            && unit.as_deref().is_none_or(has_unit)
            && [&self.each, &self.location, &self.product_group].iter().all(|it| it.is_none())
            && !self.new
    }

    /// For a line with no product. Nothing is counted of it, so all that it says is kept as words.
    pub fn as_text(&self) -> Result<TextIngredient> {
        let text = self
            .text
            .as_deref()
            .ok_or_else(|| invalid("Give product, or text for what is none."))?;
        let optional = (self.optional == Flag::Said(true)).then_some("optional");
        let remarks = [self.note.as_deref(), self.group.as_deref(), optional];
        let remarks: Vec<&str> = remarks.into_iter().flatten().map(str::trim).collect();
        let note = Some(remarks.join(", ")).filter(|it| !it.is_empty());
        Ok(TextIngredient {
            text: Plain::name("text", text)?.into(),
            amount_text: self.written()?.words,
            note: Plain::optional("note", note.as_deref())?.map(String::from),
        })
    }

    /// Sees to its product. No unit may stop that: one that is in doubt is left to be kept as written.
    pub fn provide(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        things: &mut NewThings,
        product: &str,
    ) {
        let written = self.written().unwrap_or_default();
        let has_figure = written.words.as_deref().is_some_and(|it| it.contains(char::is_numeric));
        let is_sound = |unit: &&str| match household.units.look_up_unit(unit) {
            Ok(None) if Known::named(unit).is_none() => {
                self.unit.is_some()
                    && unit.contains(char::is_alphabetic)
                    && household.units.nearly(unit).is_empty()
            }
            found => found.is_ok(),
        };
        let unit = written.unit.as_deref().filter(|_| has_figure).filter(is_sound);
        let each = self.each.as_deref().filter(|_| unit.is_some() || written.unit.is_none());
        let location = self
            .location
            .as_deref()
            .filter(|_| self.new || products::peek(household, product).is_none());
        things.line(
            household,
            notes,
            Wanted {
                product,
                unit,
                each,
                location,
                group: self.product_group.as_deref(),
                shelf_life_days: self.shelf_life_days,
                is_new: Some(self.new),
                is_ingredient: true,
            },
        );
    }

    /// What cannot be counted is kept as written, and then any stock will do.
    pub fn set_amount(
        &self,
        household: &Household,
        draft: &mut Draft,
        picked: Picked<'_>,
        written: Written,
    ) -> Result<()> {
        let stock_unit = picked.product.stock_unit;
        let is_bare = written.amount.is_some() && written.unit.is_none() && self.each.is_none();
        let had = draft.row.get(AMOUNT_TEXT).filter(|_| is_bare && draft.row.value(ANY_AMOUNT));
        if let Some(had) = had.filter(|it| amount_text::unit_of(it).is_some()) {
            let message =
                format!("The recipe has {had} of {}. Give the amount's unit.", picked.product.name);
            return Err(household.units.ask_which(&[stock_unit], message));
        }
        // A recipe's "%" is the baker's, and no share of the stock.
        let is_share =
            written.unit.as_deref().is_some_and(|unit| quantity::is_share(household, unit));
        if let Some(amount) = written.amount.and_then(Exact::unless_zero).filter(|_| !is_share) {
            let mut counted =
                draft.clone().with(ANY_AMOUNT, draft.row.value(ANY_AMOUNT).then_some(false));
            // Grocy shows this text in place of the amount.
            match written.words.clone().filter(|_| written.shows_words) {
                Some(words) => counted.set(AMOUNT_TEXT, words),
                None if counted.lacks(AMOUNT_TEXT.0) => {}
                None => counted.set_raw(AMOUNT_TEXT.0, Default::default()),
            }
            let (unit, each) = (written.unit.as_deref(), self.each.as_deref());
            let given = Given { amount, unit, each, picked: Some(picked) };
            match amounts::assign(household, &mut counted, AMOUNT.0, given) {
                Err(problem)
                    if matches!(
                        problem.code,
                        Code::NoConversion | Code::NoMatch | Code::AmbiguousName
                    ) => {}
                Err(problem) if written.is_range && problem.code == Code::UnitNeeded => {}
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
}
