//! Rows of the stock journal, and the rules that every addition to stock shares.

use jiff::civil::DateTime;

use crate::client::{Receipt, Request};
use crate::tools::household::{Label, Product};
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Purchase,
    Consume,
    Count,
    Open,
    MoveFrom,
    MoveTo,
    EditBefore,
    EditAfter,
    Produced,
}

#[derive(Clone)]
pub struct Booking {
    pub id: Id,
    pub product: Id,
    pub kind: Kind,
    /// Negative where stock left.
    pub amount: Decimal,
    pub stock_id: String,
    pub transaction: Option<String>,
    /// Ties the two halves of a move or an edit.
    pub correlation: Option<String>,
    pub entry: Option<Id>,
    pub location: Option<Id>,
    pub store: Option<Id>,
    pub price: Option<Decimal>,
    pub due: Option<Date>,
    pub purchased: Option<Date>,
    pub used: Option<Date>,
    pub booked_at: Option<DateTime>,
    pub is_open: bool,
    pub is_spoiled: bool,
    pub is_undone: bool,
    pub note: Option<String>,
}

impl From<Row> for Booking {
    fn from(row: Row) -> Self {
        let kind = match row.get("transaction_type").as_str().unwrap_or_default() {
            "purchase" => Kind::Purchase,
            "consume" => Kind::Consume,
            "inventory-correction" => Kind::Count,
            "product-opened" => Kind::Open,
            "transfer_from" => Kind::MoveFrom,
            "transfer_to" => Kind::MoveTo,
            "stock-edit-old" => Kind::EditBefore,
            "stock-edit-new" => Kind::EditAfter,
            // Like self-production, an unknown kind is shown but never undone.
            _ => Kind::Produced,
        };
        Self {
            id: row.id(),
            product: row.integer("product_id").unwrap_or_default(),
            kind,
            amount: row.amount("amount"),
            stock_id: row.text("stock_id").unwrap_or_default(),
            transaction: row.text("transaction_id"),
            correlation: row.text("correlation_id"),
            entry: row.integer("stock_row_id"),
            location: row.integer("location_id"),
            store: row.integer("shopping_location_id"),
            price: row.number("price"),
            due: row.date("best_before_date"),
            purchased: row.date("purchased_date"),
            used: row.date("used_date"),
            booked_at: row.moment("row_created_timestamp"),
            is_open: row.text("opened_date").is_some(),
            is_spoiled: row.flag("spoiled"),
            is_undone: row.flag("undone"),
            note: row.text("note"),
        }
    }
}

impl Booking {
    pub fn is_addition(&self) -> bool {
        matches!(self.kind, Kind::Purchase | Kind::Produced)
            || (self.kind == Kind::Count && self.amount > Decimal::ZERO)
    }

    pub fn is_removal(&self) -> bool {
        matches!(self.kind, Kind::Consume | Kind::Count) && !self.is_addition()
    }

    /// Grocy writes 0 where nobody gave a price.
    pub fn known_price(&self) -> Option<Decimal> {
        self.price.filter(|price| !price.is_zero())
    }

    /// When it happened, which for a receipt can be before it was booked.
    pub fn day(&self) -> Option<Date> {
        let stated = if self.kind == Kind::Purchase { self.purchased } else { self.used };
        stated.or(self.booked_at.map(|moment| moment.date()))
    }

    pub fn action(&self) -> &'static str {
        match self.kind {
            Kind::Purchase => "bought",
            Kind::Consume if self.is_spoiled => "spoiled",
            Kind::Consume => "used",
            Kind::Count => "counted",
            Kind::Open => "opened",
            Kind::MoveFrom => "moved_out",
            Kind::MoveTo => "moved_in",
            Kind::EditBefore => "before_edit",
            Kind::EditAfter => "edited",
            Kind::Produced => "produced",
        }
    }
}

/// The journal rows that a stock action answers with.
#[derive(Default)]
pub struct Bookings(pub Vec<Booking>);

impl Receipt for Bookings {
    fn from_reply(json: Option<Value>) -> Option<Self> {
        let rows = Row::list(json?)
            .filter(|rows| !rows.is_empty() && rows.iter().all(|row| row.has("stock_id")))?;
        Some(Self(rows.into_iter().map(Booking::from).collect()))
    }
}

impl Bookings {
    /// Sends a stock action and adds its rows to these and to the call's undo handle.
    pub async fn book(&mut self, call: &Call, request: Request) -> Result<()> {
        let Self(rows) = call.write(request).await?;
        call.undo_by(Part::Stock, rows.iter().map(|row| row.id));
        self.0.extend(rows);
        Ok(())
    }

    /// What Grocy really booked, since a 200 alone does not mean the whole amount. A preview has
    /// no rows and gives `planned`.
    pub fn moved(&self, planned: Decimal, counts: impl Fn(&Booking) -> bool) -> Decimal {
        if self.0.is_empty() {
            return planned;
        }
        self.0.iter().filter(|row| counts(row)).map(|row| row.amount.abs()).sum()
    }

    pub fn transaction(&self) -> Option<&str> {
        self.0.first()?.transaction.as_deref()
    }
}

/// Worked out here and always sent: left to itself, Grocy makes such stock due today.
pub fn default_due(call: &Call, clock: &Clock, product: &Product, location: &Label) -> Date {
    let days = if location.is_freezer && product.freezer_days != 0 {
        product.freezer_days
    } else {
        product.shelf_life_days
    };
    if days == 0 {
        call.warn(format!("{} has no shelf life, so it was booked as never due.", product.name));
    }
    if days > 0 { clock.in_days(days) } else { dates::NEVER }
}

impl Call {
    /// Where new stock of a product goes.
    pub async fn destination(&self, product: &Product, named: Option<&str>) -> Result<&Label> {
        if product.holds_no_stock {
            let children = self
                .products()
                .await?
                .iter()
                .filter(|child| child.parent == Some(product.id) && child.is_current);
            return Err(invalid(format!(
                "{} holds no stock of its own. Book one of its child products.",
                product.name
            ))
            .with("candidates", children.map(Named::brief).collect::<Value>()));
        }
        let locations = self.locations().await?;
        let location = match named {
            Some(reference) => locations.find_active(reference)?,
            None => locations
                .by_id(product.location)
                .filter(|location| location.is_current)
                .ok_or_else(|| {
                    invalid(format!(
                        "The usual location of {} is gone or inactive. Give a location.",
                        product.name
                    ))
                })?,
        };
        if location.is_freezer && product.should_not_be_frozen {
            self.warn(format!("{} is marked as not to be frozen.", product.name));
        }
        Ok(location)
    }
}

/// The container's weight, for a call that gave a scale reading.
pub fn tare_of(product: &Product) -> Result<Decimal> {
    product.tare.ok_or_else(|| {
        invalid(format!(
            "gross is only for products with a tare weight, and {} has none. Give the net amount.",
            product.name
        ))
    })
}
