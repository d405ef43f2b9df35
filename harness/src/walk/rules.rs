//! What must hold, in the words that a report uses.

pub type Rule = &'static str;

pub const SOUND_ANSWER: Rule = "no answer is INTERNAL, unknown or partly done";
pub const VERIFIED: Rule = "a done call is verified";
pub const REFUSAL_CHANGES_NOTHING: Rule = "a refusal changes nothing";
pub const PREVIEW_CHANGES_NOTHING: Rule = "a preview changes nothing";
pub const PREVIEW_EQUALS_CALL: Rule = "a preview equals the call";
pub const BOOKS_WHAT_WAS_MEANT: Rule = "a call books what was meant";
pub const NO_CRUMB: Rule = "no crumb is left";
pub const FIGURE_IS_GROCYS: Rule = "a figure shown equals Grocy's";
pub const FIGURE_GOES_BACK: Rule = "a figure shown can be sent back";
pub const TOTALS: Rule = "totals equal what was bought, used and spoiled";
pub const COOKABLE: Rule = "cookable means that cooking works";
pub const FILL_BUY_COOK: Rule = "filling, buying and cooking works";
pub const HAS_HANDLE: Rule = "a call that changed something has a handle";
pub const LAST_CALL_UNDOES: Rule = "undo of the very last call succeeds";
pub const UNHINDERED_UNDO: Rule = "undo succeeds if nothing later stands";
pub const UNDO_RESTORES: Rule = "undo restores the stock exactly";
pub const UNDOS_COMMUTE: Rule = "undos in any order restore the stock exactly";
pub const UNDO_INVERTS: Rule = "undo changes the amount by the inverse";
pub const COUNT_STANDS: Rule = "a later count or amount edit stands";
pub const UNDO_SPARES_OTHERS: Rule = "undo leaves other products and rows alone";
pub const UNDO_RESTORES_ROWS: Rule = "undo restores lists, meals, chores and records";
pub const ADVICE_UNDOES: Rule = "the calls in `instead` do what the undo would";
pub const HANDLE_WORKS_ONCE: Rule = "a handle works once";
pub const NAMES_ARE_FOUND: Rule = "a loose or new name is not asked about";
pub const MATCH_IS_REPORTED: Rule = "a loose name is reported in `matched`";
pub const WORDING_IS_NO_OBSTACLE: Rule = "what is refused is refused in plain words too";
pub const EACH_IS_KEPT: Rule = "`each` is kept only where no conversion was";
pub const CREATES_WHAT_IS_MISSING: Rule = "just what is named and missing is created";
pub const UNDO_REMOVES_NEW_THINGS: Rule = "undo removes new things, or names those in use";
pub const USED_THINGS_STAY: Rule = "undo removes nothing that is in use";
pub const ANSWER_SETTLES: Rule = "a question is settled by its answer";
pub const NOTHING_IS_GUESSED: Rule = "a new product has its mark, place and date from the call";
pub const SPENDING: Rule = "Grocy's spending is what was paid";
pub const AVERAGE_PRICE: Rule = "Grocy's average price is that of the purchases";
pub const LAST_PRICE: Rule = "Grocy's last price is one of the last day's";
pub const SPOIL_RATE: Rule = "Grocy's spoil rate is that of the uses";
pub const TICKS_BY_AMOUNT: Rule = "just what is bought with `tick_off` leaves a list";
pub const UNDO_REOPENS: Rule = "undo reopens what its purchase ticked";
pub const MARKUP_STAYS: Rule = "a description changes only by the word sent";
pub const USER_VALUES_STAY: Rule = "stock keeps its user values";
pub const CHORE_IS_LOGGED: Rule = "a chore is logged on its day";
pub const CHORE_IS_NEXT_DUE: Rule = "a chore is next due by its schedule";

pub const ALL: [Rule; 42] = [
    SOUND_ANSWER,
    VERIFIED,
    REFUSAL_CHANGES_NOTHING,
    PREVIEW_CHANGES_NOTHING,
    PREVIEW_EQUALS_CALL,
    BOOKS_WHAT_WAS_MEANT,
    NO_CRUMB,
    FIGURE_IS_GROCYS,
    FIGURE_GOES_BACK,
    TOTALS,
    COOKABLE,
    FILL_BUY_COOK,
    HAS_HANDLE,
    LAST_CALL_UNDOES,
    UNHINDERED_UNDO,
    UNDO_RESTORES,
    UNDOS_COMMUTE,
    UNDO_INVERTS,
    COUNT_STANDS,
    UNDO_SPARES_OTHERS,
    UNDO_RESTORES_ROWS,
    ADVICE_UNDOES,
    HANDLE_WORKS_ONCE,
    NAMES_ARE_FOUND,
    MATCH_IS_REPORTED,
    WORDING_IS_NO_OBSTACLE,
    EACH_IS_KEPT,
    CREATES_WHAT_IS_MISSING,
    UNDO_REMOVES_NEW_THINGS,
    USED_THINGS_STAY,
    ANSWER_SETTLES,
    NOTHING_IS_GUESSED,
    SPENDING,
    AVERAGE_PRICE,
    LAST_PRICE,
    SPOIL_RATE,
    TICKS_BY_AMOUNT,
    UNDO_REOPENS,
    MARKUP_STAYS,
    USER_VALUES_STAY,
    CHORE_IS_LOGGED,
    CHORE_IS_NEXT_DUE,
];
