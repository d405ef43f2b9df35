//! An entry of the meal plan.

use jiff::civil::Date;
use serde::Serialize;

use super::{Need, Recipe};
use crate::model::kinds::Section;
use crate::model::{Household, Label, Product, RecordKind, Table, names};
use crate::problem::{Code, Problem, Result};
use crate::values::dates::{Looking, days_between};
use crate::values::{Exact, Id, text};

#[derive(Clone, Default)]
pub struct Meal {
    pub id: Id<Self>,
    pub day: Option<Date>,
    pub recipe: Option<Id<Recipe>>,
    pub servings: Exact,
    pub product: Option<Id<Product>>,
    /// In stock units.
    pub amount: Exact,
    pub note: Option<String>,
    pub section: Option<Id<Section>>,
    pub is_done: bool,
}

#[derive(Serialize)]
pub struct ShownMeal {
    id: Id<Meal>,
    day: Option<Date>,
    pub name: String,
    servings: Option<Exact>,
    note: Option<String>,
    done: Option<bool>,
    amount: Option<Exact>,
    unit: Option<String>,
    section: Option<String>,
}

/// A meal among others of its name.
#[derive(Serialize)]
pub struct DatedMeal {
    id: Id<Meal>,
    name: String,
    day: Option<Date>,
    servings: Option<Exact>,
}

impl Meal {
    /// For its own servings unless others are given.
    pub fn needs(&self, household: &Household, servings: Option<Exact>) -> Result<Vec<Need>> {
        match (household.recipes.by_id(self.recipe), self.product) {
            (Some(recipe), _) => recipe.needs(household, servings.unwrap_or(self.servings)),
            (None, Some(product)) => {
                Ok(vec![Need { product, amount: self.amount, ..Need::default() }])
            }
            (None, None) => Ok(Vec::new()),
        }
    }

    pub fn name(&self, household: &Household) -> String {
        let dish =
            household.recipes.name_of(self.recipe).or(household.products.name_of(self.product));
        dish.unwrap_or_else(|| text::clipped(self.note.as_deref().unwrap_or_default(), 500))
    }

    /// Its servings, or the amount of its product.
    pub fn size(&self) -> Exact {
        if self.recipe.is_some() { self.servings } else { self.amount }
    }

    /// A meal with no section may be that of any.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let has_dish = self.recipe.is_some() || self.product.is_some();
        (self.day, self.recipe, self.product) == (other.day, other.recipe, other.product)
            && (has_dish || self.note == other.note)
            && self.section.zip(other.section).is_none_or(|(own, others)| own == others)
    }

    pub fn shown(&self, household: &Household) -> ShownMeal {
        let product = household.products.by_id(self.product);
        let has_dish = self.recipe.is_some() || self.product.is_some();
        ShownMeal {
            id: self.id,
            day: self.day,
            name: self.name(household),
            servings: self.recipe.map(|_| self.servings),
            note: self.note.as_deref().filter(|_| has_dish).map(|note| text::clipped(note, 200)),
            done: self.is_done.then_some(true),
            amount: self.product.map(|_| self.amount),
            unit: household.units.name_of(product.map(|product| product.stock_unit)),
            section: household.sections.name_of(self.section),
        }
    }

    pub fn dated(&self, household: &Household) -> DatedMeal {
        DatedMeal {
            id: self.id,
            name: self.name(household),
            day: self.day,
            servings: self.recipe.map(|_| self.servings),
        }
    }

    /// The day in "tuesday" or "Tuesday's".
    pub fn day_named(household: &Household, reference: &str, looking: Looking) -> Option<Date> {
        let typed = reference.trim().trim_end_matches("'s").trim_end_matches("’s");
        household.clock.day("meal", typed, looking).ok()
    }

    /// The same weekday on the other side of today, if that is nearer than the `day` that it was read as.
    pub fn nearer_day(household: &Household, reference: &str, day: Date) -> Option<Date> {
        let sides =
            [Looking::Back, Looking::Ahead].map(|it| Self::day_named(household, reference, it));
        let distance = |day| days_between(household.clock.today(), day).abs();
        sides.into_iter().flatten().find(|it| distance(*it) < distance(day))
    }

    /// For a weekday that was read as `day`, and has this meal in the other week.
    pub fn ask_which_week(&self, day: Date) -> Problem {
        let other = self.day.unwrap_or(day);
        Code::DateNeeded
            .because(format!("That may be the meal of {day} or of {other}. Give its date."))
    }

    /// One that is not done yet. That day's meal wins among several of one name.
    pub fn find_open<'a>(
        household: &Household,
        meals: &'a [Self],
        reference: &str,
        day: Date,
    ) -> Result<&'a Self> {
        let label = |meal: &Self| Label::new(meal.id, meal.name(household), !meal.is_done);
        let by_id = |id: Id<Self>| meals.iter().find(|meal| meal.id == id);
        let todays = meals.iter().filter(|meal| meal.day == Some(day));
        let todays = Table::new(RecordKind::Meal, todays.map(label)).noting(&household.notes);
        let is_exact =
            meals.iter().any(|it| names::fold(&it.name(household)) == names::fold(reference));
        let found = match is_exact || names::any_id::<Self>(reference).is_some() {
            true => todays.by_id_or_name(reference),
            false => todays.find(reference).map(Some),
        };
        let id = match found {
            Ok(Some(label)) => label.id,
            _ => {
                let all = Table::new(RecordKind::PlannedMeal, meals.iter().map(label))
                    .noting(&household.notes);
                let dated = |id| by_id(Id::stored(id)).map(|it| it.dated(household));
                all.find(reference).map_err(|problem| problem.with_candidates(dated))?.id
            }
        };
        by_id(id).filter(|meal| !meal.is_done).ok_or_else(|| {
            Code::Conflict.because(format!("Meal #{id} is done already. To cook it again, give recipe instead, or the \"#id\" of another meal."))
        })
    }
}
