//! Recipes and the meal plan.

mod changes;
mod cooking;
mod dish;
mod leftovers;
mod meal_copy;
pub mod meal_plan_add;
pub mod recipe_cook;
pub mod recipe_get;
pub mod recipe_list;
pub mod recipe_save;
mod save_ingredient;
mod save_lines;
mod save_texts;
mod written;
