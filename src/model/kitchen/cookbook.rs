//! The household's recipes with their ingredients and inclusions.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Supply, TextIngredient, amount_text};
use crate::model::coverage::require;
use crate::model::{Coverage, Household, Named, Product, Unit, quantity};
use crate::problem::{Code, Result, invalid};
use crate::values::{Exact, Id, text};

/// More inclusions than this under one recipe are a loop in the data.
const MOST_INCLUDED: usize = 5_000;

#[derive(Clone, Default)]
pub struct Recipe {
    pub id: Id<Self>,
    pub name: String,
    /// What the ingredient amounts are for.
    pub servings: Exact,
    pub produces: Option<Id<Product>>,
    pub text_ingredients: Vec<TextIngredient>,
    pub tags: Vec<String>,
}

impl Named for Recipe {
    type Of = Self;

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn name(&self) -> &str {
        &self.name
    }
}

#[derive(Clone, Default)]
pub struct Ingredient {
    pub id: Id<Self>,
    pub recipe: Id<Recipe>,
    pub product: Id<Product>,
    /// In stock units, unless `any_amount` is set: then it is in `unit`.
    pub amount: Exact,
    pub unit: Option<Id<Unit>>,
    /// Any stock will do, and cooking takes none.
    pub any_amount: bool,
    /// Never counts as lacking.
    pub is_unchecked: bool,
    pub rounds_up: bool,
    pub price_factor: Option<Exact>,
    pub amount_text: Option<String>,
    pub group: Option<String>,
    pub note: Option<String>,
}

/// An ingredient whose amount is scaled to the servings wanted.
pub type Need = Ingredient;

#[derive(Clone)]
pub struct Inclusion {
    pub id: Id<Self>,
    pub recipe: Id<Recipe>,
    pub includes: Id<Recipe>,
    pub servings: Exact,
}

#[derive(Clone, Default)]
pub struct RecipeLines {
    ingredients: BTreeMap<Id<Recipe>, Vec<Ingredient>>,
    inclusions: Vec<Inclusion>,
    /// The recipes whose lines these are.
    pub coverage: Coverage,
}

impl RecipeLines {
    /// Those of every recipe.
    pub fn new(ingredients: Vec<Ingredient>, inclusions: Vec<Inclusion>) -> Self {
        let mut lines = Self { coverage: Coverage::Whole, ..Self::default() };
        lines.extend(ingredients, inclusions);
        lines
    }

    pub fn extend(&mut self, ingredients: Vec<Ingredient>, inclusions: Vec<Inclusion>) {
        for row in ingredients {
            self.ingredients.entry(row.recipe).or_default().push(row);
        }
        self.inclusions.extend(inclusions);
    }

    /// Only those that the call has loaded for this.
    pub fn including(&self, recipe: Id<Recipe>) -> impl Iterator<Item = &Inclusion> {
        self.inclusions.iter().filter(move |it| it.includes == recipe)
    }

    pub fn remove_inclusion(&mut self, id: Id<Inclusion>) {
        self.inclusions.retain(|inclusion| inclusion.id != id);
    }
}

fn lines_of(household: &Household, recipe: Id<Recipe>) -> &RecipeLines {
    require(household.recipe_lines.coverage.has_id(recipe), "ingredient");
    &household.recipe_lines
}

impl Recipe {
    pub fn scale(&self, amount: Exact, servings: Exact) -> Exact {
        amount * servings / self.servings
    }

    pub fn ingredients<'a>(&self, household: &'a Household) -> &'a [Ingredient] {
        lines_of(household, self.id)
            .ingredients
            .get(&self.id)
            .map(Vec::as_slice)
            .unwrap_or_default()
    }

    pub fn inclusions<'a>(&self, household: &'a Household) -> Vec<(&'a Inclusion, &'a Self)> {
        if self.id.is_planned() {
            return Vec::new();
        }
        let own = lines_of(household, self.id).inclusions.iter().filter(|it| it.recipe == self.id);
        own.filter_map(|it| Some((it, household.recipes.by_id(it.includes)?))).collect()
    }

    /// Refuses to become a part of `outer` if that is a part of this.
    pub fn refuse_loop(&self, household: &Household, outer: Id<Self>) -> Result<()> {
        match self.with_included(household).iter().any(|it| it.id == outer) {
            true => Err(invalid("A recipe cannot include itself, directly or through another.")),
            false => Ok(()),
        }
    }

    /// Itself and all that it includes, each once.
    pub fn with_included<'a>(&'a self, household: &'a Household) -> Vec<&'a Self> {
        let (mut seen, mut next) = (Vec::<&Self>::new(), vec![self]);
        while let Some(recipe) = next.pop() {
            if seen.iter().all(|it| it.id != recipe.id) {
                seen.push(recipe);
                next.extend(recipe.inclusions(household).into_iter().map(|(_, inner)| inner));
            }
        }
        seen
    }

    /// Its own ingredients, then those of the recipes that it includes.
    pub fn needs(&self, household: &Household, servings: Exact) -> Result<Vec<Need>> {
        let need = |(row, factor): (&Ingredient, Exact)| {
            let need = row.counted(household).scaled(factor);
            Need { amount: if need.rounds_up { need.amount.ceil() } else { need.amount }, ..need }
        };
        Ok(self.all_lines(household, servings)?.into_iter().map(need).collect())
    }

    /// Each with the factor that scales it.
    fn all_lines<'a>(
        &'a self,
        household: &'a Household,
        servings: Exact,
    ) -> Result<Vec<(&'a Ingredient, Exact)>> {
        let (mut lines, mut next) = (Vec::new(), vec![(self, servings)]);
        for _ in 0..MOST_INCLUDED {
            let Some((recipe, servings)) = next.pop() else { return Ok(lines) };
            let scale = |amount: Exact| recipe.scale(amount, servings);
            lines.extend(recipe.ingredients(household).iter().map(|row| (row, scale(Exact::ONE))));
            let included = recipe.inclusions(household).into_iter().rev();
            next.extend(included.map(|(inclusion, inner)| (inner, scale(inclusion.servings))));
        }
        Err(Code::Conflict.because(format!(
            "The recipes that {} includes never come to an end. Remove one with recipe_save.",
            self.name
        )))
    }

    /// Those of its ingredients, and what it produces.
    pub fn products_needed(&self, household: &Household) -> Result<Vec<Id<Product>>> {
        let lines = self.all_lines(household, self.servings)?;
        Ok(lines.iter().map(|(row, _)| row.product).chain(self.produces).collect())
    }

    /// The product that cooking it adds to stock, unless that cannot be done.
    pub fn product<'a>(&self, household: &'a Household) -> Result<Option<&'a Product>> {
        let Some(product) = household.products.by_id(self.produces) else { return Ok(None) };
        let refuse = |code: Code, cause| {
            Err(code.because(format!(
                "{} produces {}, which {cause}. Change either with record_update.",
                self.name, product.name
            )))
        };
        match product {
            Product { is_current: false, .. } => refuse(Code::Conflict, "is inactive"),
            Product { holds_no_stock: true, .. } => {
                refuse(Code::InvalidArgument, "holds no stock of its own")
            }
            _ => Ok(Some(product)),
        }
    }

    /// Whether cooking it from this supply works. An obstacle other than stock becomes a warning.
    pub fn is_cookable(&self, household: &Household, supply: &Supply<'_>) -> bool {
        let product = self
            .product(household)
            .map_err(|problem| household.notes.warn(problem.message.to_string()));
        product.is_ok() && supply.lacking.is_empty()
    }
}

#[derive(Serialize)]
pub struct ShownIngredient {
    id: Id<Product>,
    name: Option<String>,
    amount: Option<Exact>,
    unit: Option<String>,
    in_stock: Option<Exact>,
    amount_text: Option<String>,
    any_amount: Option<bool>,
    optional: Option<bool>,
    group: Option<String>,
    note: Option<String>,
}

impl Ingredient {
    pub fn scaled(&self, factor: Exact) -> Self {
        let amount_text = self.amount_text.as_deref().map(|it| amount_text::scaled(it, factor));
        Self { amount: self.amount * factor, amount_text, ..self.clone() }
    }

    /// An amount that was kept as written counts as soon as it can be read.
    fn counted(&self, household: &Household) -> Self {
        let text = self.amount_text.as_deref().filter(|_| self.any_amount && self.amount.is_zero());
        let read =
            |text| amount_text::counted(household, household.products.by_id(self.product)?, text);
        match text.and_then(read) {
            Some(amount) => Self { amount, any_amount: false, ..self.clone() },
            None => self.clone(),
        }
    }

    /// Such as "2 kg Tomato", for a need that any stock passes and that a little would not meet.
    pub fn uncounted(&self, household: &Household) -> Option<String> {
        let in_figures = || Some(household.units.spell(self.amount.unless_zero()?, self.unit?));
        let amount = self.amount_text.clone().or_else(in_figures)?;
        let is_much = amount_text::may_exceed_a_rest(&amount);
        let name = household.products.name_of(self.product)?;
        (self.any_amount && !self.is_unchecked && is_much).then(|| format!("{amount} {name}"))
    }

    /// With its amount, and the stock if that is given, in the recipe's own unit.
    pub fn shown(&self, household: &Household, mut in_stock: Option<Exact>) -> ShownIngredient {
        let (mut amount, mut unit) = (self.amount, self.unit);
        if let Some(product) = household.products.by_id(self.product) {
            let written_in = self.unit.unwrap_or(product.stock_unit);
            match quantity::path(household, product, product.stock_unit, written_in) {
                Some(path) => {
                    in_stock = in_stock.map(|stock| stock * path.ratio);
                    amount = if self.any_amount { amount } else { amount * path.ratio };
                }
                None if self.any_amount => in_stock = None,
                None => unit = Some(product.stock_unit),
            }
        }
        let is_only_words = self.amount_text.is_some() && amount.is_zero();
        ShownIngredient {
            id: self.product,
            name: household.products.name_of(self.product),
            amount: amount.unless_zero(),
            unit: household.units.name_of(unit.filter(|_| !is_only_words || in_stock.is_some())),
            in_stock,
            amount_text: self.amount_text.clone(),
            any_amount: self.any_amount.then_some(true),
            optional: self.is_unchecked.then_some(true),
            group: self.group.clone(),
            note: self.note.as_deref().map(|note| text::clipped(note, 500)),
        }
    }
}

#[derive(Serialize)]
pub struct ShownInclusion {
    id: Id<Recipe>,
    name: Option<String>,
    servings: Exact,
}

impl Inclusion {
    pub fn shown(&self, household: &Household, servings: Exact) -> ShownInclusion {
        ShownInclusion {
            id: self.includes,
            name: household.recipes.name_of(self.includes),
            servings,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::RecordKind;
    use crate::model::Table;
    use crate::model::fixture::*;

    /// Recipe 1, for 6, includes 3 servings of recipe 2, which is for 3 and takes 3 eggs.
    fn cookbook(rounds_up: bool) -> Household {
        let recipe = |id, servings| Recipe {
            id: Id::stored(id),
            name: format!("Recipe {id}"),
            servings: exact(servings),
            ..Recipe::default()
        };
        let line = |recipe, product, amount| Ingredient {
            recipe: Id::stored(recipe),
            product,
            amount: exact(amount),
            rounds_up,
            ..Ingredient::default()
        };
        let inclusion = Inclusion {
            id: Id::stored(1),
            recipe: Id::stored(1),
            includes: Id::stored(2),
            servings: exact("3"),
        };
        Household {
            recipes: Table::new(RecordKind::Recipe, [recipe(1, "6"), recipe(2, "3")]),
            recipe_lines: RecipeLines::new(
                vec![line(1, FLOUR, "100"), line(2, EGGS, "3")],
                vec![inclusion],
            ),
            ..household()
        }
    }

    #[test]
    fn a_recipe_scales_exactly_and_rounds_up_last() {
        for (servings, rounds_up, flour, eggs) in [
            ("6", false, "100", "3"),
            ("1", false, "50/3", "0.5"),
            ("1", true, "17", "1"),
            ("4", true, "67", "2"),
        ] {
            let household = cookbook(rounds_up);
            let amounts: Vec<Exact> = household.recipes[0]
                .needs(&household, exact(servings))
                .unwrap()
                .iter()
                .map(|it| it.amount)
                .collect();
            assert_eq!(amounts, [flour, eggs].map(exact), "{servings}");
        }
    }

    #[test]
    fn inclusions_count_at_any_depth_and_a_loop_is_refused() {
        for (last_includes, expected) in [(None, Ok(12)), (Some(1), Err(Code::Conflict))] {
            let recipes = (1..=12).map(Id::stored).map(|id| Recipe {
                id,
                name: id.to_string(),
                servings: Exact::ONE,
                ..Recipe::default()
            });
            let lines =
                (1..=12).map(|id| Ingredient { recipe: Id::stored(id), ..Ingredient::default() });
            let inclusions =
                (1..).zip((2..=12).chain(last_includes)).map(|(outer, inner)| Inclusion {
                    id: Id::stored(outer),
                    recipe: Id::stored(outer),
                    includes: Id::stored(inner),
                    servings: Exact::ONE,
                });
            let household = Household {
                recipes: Table::new(RecordKind::Recipe, recipes),
                recipe_lines: RecipeLines::new(lines.collect(), inclusions.collect()),
                ..household()
            };
            let needs = household.recipes[0].needs(&household, Exact::ONE);
            assert_eq!(needs.map(|it| it.len()).map_err(|it| it.code), expected);
        }
    }

    #[test]
    fn a_recipe_cannot_become_part_of_itself() {
        let household = cookbook(false);
        let [outer, inner] = [&household.recipes[0], &household.recipes[1]];
        assert!(
            outer.refuse_loop(&household, inner.id).is_err()
                && outer.refuse_loop(&household, outer.id).is_err()
        );
        assert!(inner.refuse_loop(&household, outer.id).is_ok());
    }
}
