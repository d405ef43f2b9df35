//! Recipes and the meal plan.
//!
//! Scaling and stock checks are done here. Grocy's own routes scale by a stored setting that all
//! users share, check a repeated product line by line, and cook with whatever happens to be there.

pub mod amount_text;
mod cookbook;
mod description;
pub mod diet;
mod meal;
pub mod shopping_needs;
mod supply;
mod worth;

pub use cookbook::{
    Inclusion, Ingredient, Need, Recipe, RecipeLines, ShownInclusion, ShownIngredient,
};
pub use description::{Description, TextIngredient};
pub use meal::{DatedMeal, Meal, ShownMeal};
pub use supply::Supply;
pub use worth::Worth;
