use super::booking::tare_of;
use super::{Bookings, Reason, Shelf, Take, Want};
use crate::tools::household::{Label, Picked, Product, Purpose, Quantity, Ratio};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockConsume {
    items: Batch<Line>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    product: String,
    amount: Option<Number>,
    #[serde(default)]
    all: bool,
    unit: Option<String>,
    location: Option<String>,
    entry: Option<String>,
    only: Option<Only>,
    #[serde(default)]
    spoiled: bool,
    #[serde(default)]
    gross: bool,
    #[serde(default)]
    substitute: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Only {
    Expired,
    Overdue,
}

struct Use<'a> {
    number: usize,
    line: &'a Line,
    picked: Picked<'a>,
    family: Vec<(&'a Product, Ratio)>,
    /// `None` is all.
    quantity: Option<Quantity>,
    location: Option<&'a Label>,
}

impl Tool for StockConsume {
    const NAME: &'static str = "stock_consume";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Use up, eat or throw away stock. Takes exactly that much or refuses. \
        Item: {product:\"Sugar\",amount:250,unit:\"g\"} or {product:\"Yoghurt\",all:true,only:\"expired\",spoiled:true}. \
        No unit means stock units. gross: the scale reading afterwards. substitute: also take child products.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(_products = call.products(), units = call.units());
        let mut uses = Vec::new();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            uses.extend(line.resolve(call, number).await);
        }
        let products: Vec<Id> =
            uses.iter().flat_map(|used| &used.family).map(|(member, _)| member.id).collect();
        let mut shelf = Shelf::of(call, &products).await?;
        let mut plans = Vec::new();
        for used in &uses {
            call.at_line(used.number);
            plans.extend(call.check(used.plan(call, &mut shelf).await).map(|takes| (used, takes)));
        }

        call.begin(
            plans.iter().map(|(used, _)| Step::new(used.number, &used.picked.product.name)),
        )?;
        let mut booked = Vec::new();
        for (used, takes) in &plans {
            booked.push(
                Bookings::consume(
                    call,
                    takes,
                    if used.line.spoiled { Reason::Spoiled } else { Reason::Used },
                )
                .await?,
            );
            call.step_done();
        }

        let after = shelf.outcome(call).await;
        let mut items = Vec::new();
        for ((used, takes), bookings) in plans.iter().zip(&booked) {
            for same_product in takes.chunk_by(|left, right| left.product.id == right.product.id) {
                let Some(Take { product, .. }) = same_product.first() else { continue };
                let planned = same_product.iter().map(|take| take.amount).sum();
                let facts = json!({
                    "instead_of": (product.id != used.picked.product.id).then_some(&used.picked.product.name),
                    "asked": used.quantity.as_ref().and_then(|quantity| quantity.asked.as_ref()),
                    "amount": figure(bookings.moved(planned, |row| row.product == product.id)),
                    "unit": units.name_of(product.stock_unit),
                    "spoiled": when_true(used.line.spoiled),
                    "in_stock": after.as_ref().map(|shelf| figure(shelf.total(product.id))),
                    "transaction": bookings.transaction(),
                });
                items.push(joined(product.brief(), facts));
            }
        }
        Ok(json!({"items": items}))
    }
}

/// `None` for `all`.
pub(super) fn amount_or_all(
    amount: Option<&Number>,
    all: bool,
    may_be_zero: bool,
) -> Result<Option<Decimal>> {
    match (amount, all) {
        (Some(amount), false) if may_be_zero => amount.not_negative("amount").map(Some),
        (Some(amount), false) => amount.positive("amount").map(Some),
        (None, true) => Ok(None),
        _ => Err(invalid("Give either amount or all: true.")),
    }
}

impl Line {
    async fn resolve<'a>(&'a self, call: &'a Call, number: usize) -> Option<Use<'a>> {
        let picked = call.check(call.active_product(&self.product).await);
        let amount = call.check(amount_or_all(self.amount.as_ref(), self.all, self.gross));
        let location = call.check(call.optional(call.locations(), self.location.as_deref()).await);
        if self.all && self.gross {
            call.refuse(invalid("gross needs the scale reading as amount, not all."));
        }
        let picked = picked?;
        let quantity = match amount? {
            Some(amount) => Some(call.check(
                call.measure(&picked, amount, self.unit.as_deref(), Purpose::Other).await,
            )?),
            None => None,
        };
        let family = if self.substitute {
            call.check(call.family(picked.product).await)?
        } else {
            vec![(picked.product, Ratio::ONE)]
        };
        Some(Use { number, line: self, picked, family, quantity, location: location? })
    }
}

impl<'a> Use<'a> {
    async fn plan(&self, call: &Call, shelf: &mut Shelf) -> Result<Vec<Take<'a>>> {
        let product = self.picked.product;
        let entry = shelf.named_entry(&self.picked, self.line.entry.as_deref())?;
        let due_before =
            if self.line.only.is_some() { Some(call.clock().await?.today()) } else { None };
        let want = Want {
            location: self.location.map(|location| location.id),
            entry: entry.as_ref(),
            due_before,
            to_open: false,
        };
        let there: Decimal = self
            .family
            .iter()
            .map(|(member, ratio)| ratio.inverse().apply(shelf.available(member.id, want)))
            .sum();
        if self.line.only == Some(Only::Expired) && !product.expires && !there.is_zero() {
            call.warn(format!(
                "{} has a best-before date, so what is past it was taken as expired.",
                product.name
            ));
        }
        let asked = self.net(shelf)?;
        if there.is_zero() || asked.is_some_and(|asked| number::exceeds(asked, there)) {
            let mut problem =
                call.shortage(shelf, product, asked, there, &self.scope(entry.is_some())).await;
            if !self.line.substitute
                && call.products().await?.iter().any(|child| child.parent == Some(product.id))
            {
                problem.message.push_str(" With substitute: true its child products count too.");
            }
            return Err(problem);
        }
        Ok(shelf.take_from_family(&self.family, asked.unwrap_or(there), want)?.0)
    }

    fn net(&self, shelf: &Shelf) -> Result<Option<Decimal>> {
        let amount = self.quantity.as_ref().map(Quantity::in_stock_units);
        let Some(reading) = amount.filter(|_| self.line.gross) else { return Ok(amount) };
        let tare = tare_of(self.picked.product)?;
        let before = shelf.total(self.picked.product.id) + tare;
        if reading < tare || !number::exceeds(before, reading) {
            let (tare, before) = (number::shown(tare), number::shown(before));
            return Err(invalid(format!(
                "A gross reading after use must be from {tare} (empty) to below {before} (as it was)."
            )));
        }
        Ok(Some(before - reading))
    }

    fn scope(&self, is_one_entry: bool) -> String {
        let past = if self.line.only.is_some() { " past its due date" } else { "" };
        match self.location {
            _ if is_one_entry => format!("{past} in that entry"),
            Some(location) => format!("{past} in {}", location.name),
            None => past.to_owned(),
        }
    }
}
