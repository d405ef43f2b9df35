//! The household's vocabulary: how sentences and tables become calls and expectations. Nothing here
//! talks to the server or to Grocy.

pub mod cells;
pub mod fields;
pub mod headings;
pub mod kinds;
mod phrasebook;
pub mod requests;
