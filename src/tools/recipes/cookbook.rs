//! The household's recipes with their ingredients and inclusions.

use std::collections::HashMap;

use crate::tools::household::Table;
use crate::tools::prelude::*;

/// Deeper inclusion than this is a loop in the data.
const DEEPEST: usize = 8;

pub struct Recipe {
    pub id: Id,
    pub name: String,
    /// What the ingredient amounts are for.
    pub servings: Decimal,
    pub produces: Option<Id>,
}

impl Named for Recipe {
    fn id(&self) -> Id {
        self.id
    }

    fn name(&self) -> &str {
        &self.name
    }
}

impl From<Row> for Recipe {
    fn from(row: Row) -> Self {
        let servings = row
            .number("base_servings")
            .filter(|servings| *servings >= number::CRUMB)
            .unwrap_or(Decimal::ONE);
        Self {
            id: row.id(),
            name: row.text("name").unwrap_or_default(),
            servings,
            produces: row.integer("product_id"),
        }
    }
}

/// The meal plan's hidden recipes can have any id, so only their type tells them apart.
pub async fn recipes(call: &Call) -> Result<Table<Recipe>> {
    Ok(Table::new("recipe", call.grocy.all(table("recipes").is("type", "normal")).await?))
}

#[derive(Clone, Default)]
pub struct Ingredient {
    pub id: Id,
    pub recipe: Id,
    pub product: Id,
    /// In stock units, unless `any_amount` is set: then it is in `unit`.
    pub amount: Decimal,
    pub unit: Option<Id>,
    /// Any stock will do, and cooking takes none.
    pub any_amount: bool,
    /// Never counts as lacking.
    pub is_unchecked: bool,
    pub rounds_up: bool,
    pub price_factor: Option<Decimal>,
    pub amount_text: Option<String>,
    pub group: Option<String>,
    pub note: Option<String>,
}

impl From<Row> for Ingredient {
    fn from(row: Row) -> Self {
        Self {
            id: row.id(),
            recipe: row.integer("recipe_id").unwrap_or_default(),
            product: row.integer("product_id").unwrap_or_default(),
            amount: row.amount("amount").max(Decimal::ZERO),
            unit: row.integer("qu_id"),
            any_amount: row.flag("only_check_single_unit_in_stock"),
            is_unchecked: row.flag("not_check_stock_fulfillment"),
            rounds_up: row.flag("round_up"),
            price_factor: row.number("price_factor"),
            amount_text: row.text("variable_amount"),
            group: row.text("ingredient_group"),
            note: row.text("note"),
        }
    }
}

#[derive(Clone)]
pub struct Inclusion {
    pub id: Id,
    pub recipe: Id,
    pub includes: Id,
    pub servings: Decimal,
}

impl From<Row> for Inclusion {
    fn from(row: Row) -> Self {
        let id = |column| row.integer(column).unwrap_or_default();
        Self {
            id: row.id(),
            recipe: id("recipe_id"),
            includes: id("includes_recipe_id"),
            servings: row.number("servings").unwrap_or(Decimal::ONE),
        }
    }
}

/// An ingredient whose amount is scaled to the servings wanted.
pub type Need = Ingredient;

pub struct Cookbook {
    pub recipes: Table<Recipe>,
    ingredients: HashMap<Id, Vec<Ingredient>>,
    inclusions: Vec<Inclusion>,
}

impl Cookbook {
    pub async fn read(call: &Call) -> Result<Self> {
        // Most rows of hidden recipes have a negative id and can stay in Grocy.
        let of_real_recipes = |name| table(name).filter("recipe_id", ">", 0);
        together!(
            recipes = recipes(call),
            rows = call.grocy.all::<Ingredient>(of_real_recipes("recipes_pos")),
            inclusions = call.grocy.all(of_real_recipes("recipes_nestings")),
        );
        let mut ingredients: HashMap<Id, Vec<Ingredient>> = HashMap::new();
        rows.into_iter().for_each(|row| ingredients.entry(row.recipe).or_default().push(row));
        Ok(Self { recipes, ingredients, inclusions })
    }

    /// Enough for writing a new recipe, which has no lines yet and which nothing includes.
    pub async fn names_only(call: &Call) -> Result<Self> {
        Ok(Self {
            recipes: recipes(call).await?,
            ingredients: HashMap::new(),
            inclusions: Vec::new(),
        })
    }

    pub fn ingredients(&self, recipe: Id) -> &[Ingredient] {
        self.ingredients.get(&recipe).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn inclusions(&self, recipe: Id) -> impl Iterator<Item = (&Inclusion, &Recipe)> {
        let own = self.inclusions.iter().filter(move |inclusion| inclusion.recipe == recipe);
        own.filter_map(|inclusion| Some((inclusion, self.recipes.by_id(inclusion.includes)?)))
    }

    pub fn refuse_loop(&self, recipe: Id, included: Id) -> Result<()> {
        let (mut seen, mut next) = (Vec::new(), vec![included]);
        while let Some(id) = next.pop() {
            if id == recipe {
                return Err(invalid(
                    "A recipe cannot include itself, directly or through another.",
                ));
            }
            if !seen.contains(&id) {
                seen.push(id);
                next.extend(self.inclusions(id).map(|(_, inner)| inner.id));
            }
        }
        Ok(())
    }

    /// Its own ingredients, then those of the recipes that it includes.
    pub fn needs(&self, recipe: &Recipe, servings: Decimal) -> Vec<Need> {
        self.needs_within(recipe, servings, DEEPEST)
    }

    fn needs_within(&self, recipe: &Recipe, servings: Decimal, depth: usize) -> Vec<Need> {
        let scale = |amount: Decimal| recipe.scale(amount, servings);
        let scaled = |row: &Ingredient| Need {
            amount: if row.rounds_up { scale(row.amount).ceil() } else { scale(row.amount) },
            ..row.clone()
        };
        let mut needs: Vec<Need> = self.ingredients(recipe.id).iter().map(scaled).collect();
        for (inclusion, inner) in self.inclusions(recipe.id).filter(|_| depth > 0) {
            needs.extend(self.needs_within(inner, scale(inclusion.servings), depth - 1));
        }
        needs
    }
}

impl Recipe {
    pub fn scale(&self, amount: Decimal, servings: Decimal) -> Decimal {
        use crate::tools::household::Ratio;
        Ratio::of(servings).then(Ratio::of(self.servings).inverse()).apply(amount)
    }
}
