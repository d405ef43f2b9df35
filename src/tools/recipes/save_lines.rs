//! Works out the row edits that give a recipe the ingredients and inclusions asked for.

use super::cookbook::Inclusion;
use super::{Cookbook, Ingredient};
use crate::tools::household::{Label, Picked, Purpose};
use crate::tools::prelude::*;

const INGREDIENTS: &str = "recipes_pos";
const INCLUSIONS: &str = "recipes_nestings";

#[derive(Deserialize, JsonSchema)]
pub struct IngredientLine {
    product: String,
    amount: Option<Number>,
    unit: Option<String>,
    note: Option<String>,
    group: Option<String>,
}

impl IngredientLine {
    /// Beside a line that reads "400 g", a bare 450 is hardly meant as 450 kg.
    async fn refuse_bare_number(
        &self,
        call: &Call,
        picked: &Picked<'_>,
        stored: &Ingredient,
    ) -> Result<()> {
        let (product, units) = (picked.product, call.units().await?);
        let Some(written_in) =
            stored.unit.filter(|unit| self.unit.is_none() && *unit != product.stock_unit)
        else {
            return Ok(());
        };
        let message = format!(
            "The recipe has {} in another unit than its stock. Say which with unit.",
            product.name
        );
        Err(units.ask_which(&[written_in, product.stock_unit], message))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct IncludeLine {
    recipe: String,
    servings: Option<Number>,
}

pub struct Edit {
    pub line: Option<usize>,
    pub what: String,
    table: &'static str,
    /// 0 for a new row.
    row: Id,
    /// `None` deletes the row.
    fields: Option<Value>,
}

impl Edit {
    pub async fn write(&self, call: &Call, recipe: Id) -> Result<()> {
        match (self.row, self.fields.clone()) {
            (row, None) => call.delete(self.table, row).await,
            (0, Some(fields)) => call
                .create(self.table, joined(fields, json!({"recipe_id": recipe})))
                .await
                .map(drop),
            (row, Some(fields)) => call.update(self.table, row, fields).await,
        }
    }
}

pub struct Lines<'a> {
    call: &'a Call,
    cookbook: &'a Cookbook,
    /// 0 for a new recipe.
    recipe: Id,
    /// As they will be after the edits.
    pub ingredients: Vec<Ingredient>,
    inclusions: Vec<Inclusion>,
    pub edits: Vec<Edit>,
}

impl<'a> Lines<'a> {
    pub fn new(call: &'a Call, cookbook: &'a Cookbook, recipe: Id) -> Self {
        let inclusions =
            cookbook.inclusions(recipe).map(|(inclusion, _)| inclusion.clone()).collect();
        Self {
            call,
            cookbook,
            recipe,
            ingredients: cookbook.ingredients(recipe).to_vec(),
            inclusions,
            edits: Vec::new(),
        }
    }

    pub fn shown_inclusions(&self) -> Value {
        let shown = |row: &Inclusion| json!({"id": row.includes, "name": self.cookbook.recipes.name_of(row.includes), "servings": figure(row.servings)});
        self.inclusions.iter().map(shown).collect()
    }

    pub async fn remove(&mut self, reference: &str) -> Result<()> {
        let products = self.call.products().await?;
        if let Ok(product) = products.find(reference) {
            let lines = self.ingredients.iter().filter(|row| row.product == product.id);
            if lines.clone().count() > 1 {
                return Err(repeated(&product.name, lines, "Remove one with record_delete"));
            }
        }
        let label = |id, name: Option<String>| Label::new(id, name.unwrap_or_default(), true);
        let of_products =
            self.ingredients.iter().map(|row| label(row.product, products.name_of(row.product)));
        let labels: Vec<Label> = of_products
            .chain(
                self.inclusions
                    .iter()
                    .map(|row| label(row.includes, self.cookbook.recipes.name_of(row.includes))),
            )
            .collect();
        let found =
            names::find("line of this recipe", reference, &labels).map_err(point_to_rows)?;
        if labels.iter().filter(|label| label.id == found.id).count() > 1
            && names::explicit_id(reference).or(names::bare_id(reference)).is_some()
        {
            return Err(point_to_rows(
                Code::AmbiguousName.because("More than one line of this recipe has that id."),
            ));
        }
        let index = labels.iter().position(|label| std::ptr::eq(label, found)).unwrap_or_default();
        let (table, row) = match index.checked_sub(self.ingredients.len()) {
            None => (INGREDIENTS, self.ingredients.remove(index).id),
            Some(index) => (INCLUSIONS, self.inclusions.remove(index).id),
        };
        self.edits.push(Edit {
            line: None,
            what: format!("remove {}", found.name),
            table,
            row,
            fields: None,
        });
        Ok(())
    }

    pub async fn set_ingredient(&mut self, number: usize, line: &IngredientLine) -> Option<()> {
        let call = self.call;
        call.at_line(number);
        let picked = call.check(call.active_product(&line.product).await);
        let amount = call.check(input::positive("amount", line.amount.as_ref()));
        let note = call.check(Plain::optional("note", line.note.as_deref()));
        let group =
            call.check(line.group.as_deref().map(|group| Plain::name("group", group)).transpose());
        let (picked, amount, note, group) = (picked?, amount?, note?, group?);
        let index = call.check(self.line_for(&picked, group.as_ref(), amount.is_some()))?;
        let mut row =
            index.and_then(|index| self.ingredients.get(index).cloned()).unwrap_or_default();
        let mut fields = json!({"note": note.as_ref().map(Plain::sent), "ingredient_group": group.as_ref().map(Plain::sent)});
        if let Some(amount) = amount {
            call.check(line.refuse_bare_number(call, &picked, &row).await)?;
            let quantity = call
                .check(call.measure(&picked, amount, line.unit.as_deref(), Purpose::Other).await)?;
            (row.amount, row.any_amount) = (quantity.in_stock_units(), false);
            row.unit = Some(call.check(call.display_unit(picked.product, &quantity).await)?);
        } else if line.unit.is_some() {
            call.refuse(invalid("unit needs an amount."));
        } else if index.is_none() {
            (row.any_amount, row.unit) = (true, Some(picked.product.stock_unit));
        } else if note.is_none() && group.is_none() {
            call.refuse(invalid(format!(
                "{} is in the recipe already. Give the amount, note or group to change.",
                picked.product.name
            )));
        }
        if amount.is_some() || index.is_none() {
            fields = joined(
                fields,
                json!({"amount": number::sent(row.amount), "qu_id": row.unit, "only_check_single_unit_in_stock": u8::from(row.any_amount)}),
            );
        }
        row.product = picked.product.id;
        row.note = note.map(|note| note.as_str().to_owned()).or(row.note);
        row.group = group.map(|group| group.as_str().to_owned()).or(row.group);
        if index.is_none() {
            // Grocy's form inherits this from the product; its API does not.
            fields = joined(
                fields,
                json!({"product_id": row.product, "not_check_stock_fulfillment": u8::from(picked.product.unchecked_in_recipes)}),
            );
        }
        self.edits.push(Edit {
            line: Some(number),
            what: picked.product.name.clone(),
            table: INGREDIENTS,
            row: row.id,
            fields: Some(fields),
        });
        match index.and_then(|index| self.ingredients.get_mut(index)) {
            Some(old) => *old = row,
            None => self.ingredients.push(row),
        }
        Some(())
    }

    /// The stored line that this one changes. An amount under another group is a new line.
    fn line_for(
        &self,
        picked: &Picked<'_>,
        group: Option<&Plain>,
        has_amount: bool,
    ) -> Result<Option<usize>> {
        let is_edited = |row: &Ingredient| {
            row.id == 0
                || self.edits.iter().any(|edit| edit.table == INGREDIENTS && edit.row == row.id)
        };
        let lines: Vec<(usize, &Ingredient)> = self
            .ingredients
            .iter()
            .enumerate()
            .filter(|(_, row)| row.product == picked.product.id && !is_edited(row))
            .collect();
        let wanted = group.map(|group| names::fold(group.as_str()));
        let in_group: Vec<usize> = lines
            .iter()
            .filter(|(_, row)| wanted.is_none() || row.group.as_deref().map(names::fold) == wanted)
            .map(|(index, _)| *index)
            .collect();
        match (in_group.as_slice(), lines.as_slice()) {
            ([index], _) => Ok(Some(*index)),
            ([], [(index, row)]) if row.group.is_none() || !has_amount => Ok(Some(*index)),
            ([], _) => Ok(None),
            _ => Err(repeated(
                &picked.product.name,
                lines.iter().map(|(_, row)| *row),
                "Give its group, or change one with record_update",
            )),
        }
    }

    pub fn set_inclusion(&mut self, number: usize, line: &IncludeLine) -> Option<()> {
        let call = self.call;
        call.at_line(number);
        let included = call.check(self.cookbook.recipes.find(&line.recipe));
        let servings = call.check(input::positive("servings", line.servings.as_ref()));
        let (included, servings) = (included?, servings?);
        call.check(self.cookbook.refuse_loop(self.recipe, included.id))?;
        let old = self
            .inclusions
            .iter()
            .position(|row| row.includes == included.id)
            .map(|index| self.inclusions.remove(index));
        if old.as_ref().is_some_and(|old| old.id == 0) {
            call.refuse(invalid(format!(
                "{} is included twice. Give it once, with all its servings.",
                included.name
            )));
        }
        let servings =
            servings.or(old.as_ref().map(|old| old.servings)).unwrap_or(included.servings);
        let row = Inclusion {
            id: old.map_or(0, |old| old.id),
            recipe: self.recipe,
            includes: included.id,
            servings,
        };
        let fields =
            Some(json!({"includes_recipe_id": included.id, "servings": number::sent(servings)}));
        self.edits.push(Edit {
            line: Some(number),
            what: format!("include {}", included.name),
            table: INCLUSIONS,
            row: row.id,
            fields,
        });
        self.inclusions.push(row);
        Some(())
    }
}

fn repeated<'a>(name: &str, lines: impl Iterator<Item = &'a Ingredient>, remedy: &str) -> Problem {
    let shown = |row: &Ingredient| json!({"id": row.product, "ingredient_id": row.id, "name": name, "group": row.group});
    Code::AmbiguousName
        .because(format!("{name} is in this recipe more than once. {remedy}: recipe_ingredients, by its ingredient_id."))
        .with("candidates", lines.map(shown).collect::<Value>())
}

fn point_to_rows(mut problem: Problem) -> Problem {
    if problem.code == Code::AmbiguousName {
        problem.message.push_str(" The record tools reach single lines, as recipe_ingredients.");
    }
    problem
}
