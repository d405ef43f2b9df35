//! One step of a walk. It holds no id that an earlier step made, so it can be played without them.

use serde_json::Value;

/// In a call's arguments, the id of the step's [`Target`].
pub const TARGET: &str = "#target";
/// The id of the row after it, for the second line of a batch.
pub const NEXT_TARGET: &str = "#next";

#[derive(Clone)]
pub struct Step {
    /// Its place in the episode as first walked. An undo names a step by this.
    pub label: usize,
    pub action: Action,
    /// Whether each of its writes is previewed first.
    pub is_previewed: bool,
}

#[derive(Clone)]
pub enum Action {
    Call {
        tool: &'static str,
        arguments: Value,
        target: Option<Target>,
    },
    Undo {
        of: usize,
        handle: Handle,
        /// Whether to make the calls that a refusal offers in `instead`.
        takes_advice: bool,
    },
    /// A booking as Grocy's pages make it: `add`, `consume`, `open`, `transfer` or `inventory`.
    WebBooking {
        route: &'static str,
        product: i64,
        body: Value,
    },
    WebEdit {
        product: i64,
        nth: usize,
        changes: Value,
    },
    WebUndo {
        of: usize,
        nth: usize,
        is_whole_transaction: bool,
    },
    Restart,
    /// Compares what the read tools show with Grocy.
    Look {
        product: i64,
    },
    /// Reads an amount, of the product or of one entry, and gives it to a tool.
    SendBack {
        product: i64,
        entry: Option<usize>,
        tool: &'static str,
    },
    /// Reads the description of a product or recipe, and sends it back with one word changed.
    Reword {
        name: String,
        adverb: &'static str,
    },
    CookAsShown {
        recipe: String,
        servings: f64,
    },
    /// For one recipe and its servings, or else for the meal plan.
    FillBuyCook {
        recipe: Option<(String, f64)>,
    },
}

#[derive(Clone, Copy)]
pub enum Target {
    Entry { product: i64, nth: usize },
    Row { table: &'static str, nth: usize },
}

#[derive(Clone, Copy)]
pub enum Handle {
    OfCall,
    OfLine(usize),
    FromHistory(usize),
}
