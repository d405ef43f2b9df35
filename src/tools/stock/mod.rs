//! Stock: what is there, and every booking that changes it.

mod counting;
mod doubts;
mod freezing;
mod label;
mod label_text;
mod moves;
mod opening;
mod prefilling;
pub mod product_create;
pub mod product_get;
mod receipt_line;
mod receipt_sum;
mod refund;
mod sources;
pub mod stock_add;
pub mod stock_consume;
pub mod stock_count;
pub mod stock_list;
pub mod stock_move;
pub mod stock_open;
mod ticking;
mod track_record;
mod using;
