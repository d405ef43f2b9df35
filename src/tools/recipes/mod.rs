//! Recipes and the meal plan.
//!
//! Scaling and stock checks are done here. Grocy's own routes scale by a stored setting that all
//! users share, check a repeated product line by line, and cook with whatever happens to be there.

pub mod cook;
mod cookbook;
pub mod get;
pub mod list;
mod meal;
pub mod plan;
pub mod save;
mod save_lines;
mod supply;

pub use cookbook::{Cookbook, Ingredient, Need, Recipe, recipes};
pub use meal::Meal;
pub use supply::Supply;
