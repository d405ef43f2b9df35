//! Recipes and the meal plan.

pub mod cook;
pub mod get;
mod leftovers;
pub mod list;
pub mod meal_plan_add;
pub mod save;
mod save_ingredient;
mod save_lines;
mod save_texts;
mod written;
