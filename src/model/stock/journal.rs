//! Rows of the stock journal.

use jiff::civil::{Date, DateTime};

use super::Entry;
use super::shelf::Terms;
use crate::model::kinds::{Person, Store};
use crate::model::kitchen::Recipe;
use crate::model::{Location, Product};
use crate::values::{Exact, Id};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BookingKind {
    Purchase,
    Consume,
    Count,
    Open,
    MoveFrom,
    MoveTo,
    EditBefore,
    EditAfter,
    /// Like any kind that is not known here, this is one that Grocy has no undo for.
    #[default]
    Produced,
}

#[derive(Clone, Default)]
pub struct Booking {
    pub id: Id<Self>,
    pub product: Id<Product>,
    pub kind: BookingKind,
    /// Negative where stock left.
    pub amount: Exact,
    /// Grocy's own float.
    pub float: f64,
    pub stock_id: String,
    pub transaction: Option<String>,
    /// Ties the two halves of a move or an edit.
    pub correlation: Option<String>,
    pub entry: Option<Id<Entry>>,
    pub location: Option<Id<Location>>,
    pub store: Option<Id<Store>>,
    pub price: Option<Exact>,
    pub due: Option<Date>,
    pub purchased: Option<Date>,
    pub used: Option<Date>,
    pub booked_at: Option<DateTime>,
    pub is_open: bool,
    pub is_spoiled: bool,
    pub is_undone: bool,
    pub undone_at: Option<DateTime>,
    pub note: Option<String>,
    /// What it was used for.
    pub recipe: Option<Id<Recipe>>,
    pub user: Option<Id<Person>>,
    /// The call that made it, if that is remembered. Then what the journal leaves out is known.
    pub call: Option<u64>,
    pub counts_one_place: bool,
}

impl Booking {
    /// A stored format: the recipe of a count's shortfall, if only one location was counted. Grocy
    /// has no column for that, and shows this one nowhere.
    pub const OF_ONE_PLACE: Id<Recipe> = Id::stored(0);

    pub fn terms(&self) -> Terms {
        (self.purchased, self.price, self.store)
    }

    /// The row that Grocy will write about this entry.
    pub fn of(kind: BookingKind, entry: &Entry, amount: Exact) -> Self {
        let Entry { product, location, store, price, due, purchased, is_open, .. } = *entry;
        let (id, stock_id) = (Id::planned(), entry.stock_id.clone());
        Self {
            id,
            product,
            kind,
            amount,
            stock_id,
            location,
            store,
            price,
            due,
            purchased,
            is_open,
            note: entry.note.clone(),
            ..Self::default()
        }
    }

    /// The entry that it was about, with this amount. A negative one serves where only sums matter.
    pub fn as_entry(&self, amount: Exact) -> Entry {
        let Self { product, location, purchased, due, is_open, .. } = *self;
        let stock_id = self.stock_id.clone();
        Entry { product, stock_id, amount, location, purchased, due, is_open, ..Entry::default() }
    }

    pub fn is_addition(&self) -> bool {
        matches!(self.kind, BookingKind::Purchase | BookingKind::Produced)
            || (self.kind == BookingKind::Count && self.amount > Exact::ZERO)
    }

    pub fn is_removal(&self) -> bool {
        matches!(self.kind, BookingKind::Consume | BookingKind::Count) && !self.is_addition()
    }

    /// The removal of a rounding remainder, which nobody asked for.
    pub fn is_crumb(&self) -> bool {
        self.is_removal() && self.amount.abs() < Exact::CRUMB
    }

    /// Grocy writes 0 where nobody gave a price.
    pub fn known_price(&self) -> Option<Exact> {
        self.price.filter(|price| *price > Exact::ZERO)
    }

    pub fn value(&self) -> Exact {
        self.amount.abs() * self.price.unwrap_or_default()
    }

    /// When it happened, which for a receipt can be before it was booked.
    pub fn day(&self) -> Option<Date> {
        let stated = if self.kind == BookingKind::Purchase { self.purchased } else { self.used };
        stated.or(self.booked_at.map(|moment| moment.date()))
    }

    pub fn action(&self) -> &'static str {
        match self.kind {
            BookingKind::Purchase => "bought",
            BookingKind::Consume if self.is_spoiled => "spoiled",
            BookingKind::Consume => "used",
            BookingKind::Count => "counted",
            BookingKind::Open => "opened",
            BookingKind::MoveFrom => "moved_out",
            BookingKind::MoveTo => "moved_in",
            BookingKind::EditBefore => "before_edit",
            BookingKind::EditAfter => "edited",
            BookingKind::Produced => "produced",
        }
    }
}
