//! Sets what is needed against what is in stock, counting each unit of stock once.

use super::Need;
use crate::tools::household::{Product, Ratio};
use crate::tools::prelude::*;
use crate::tools::stock::{Shelf, Take, Want};

pub struct Supply<'a> {
    /// What cooking would take, a product at a time.
    pub takes: Vec<(&'a Product, Vec<Take<'a>>)>,
    /// In stock units.
    pub lacking: Vec<(&'a Product, Decimal)>,
    /// The stock of the products concerned, after the takes.
    pub rest: Shelf,
}

struct Demand<'a> {
    product: &'a Product,
    family: Vec<(&'a Product, Ratio)>,
    required: Decimal,
    optional: Decimal,
    /// What to buy if there is none at all, for an "any amount" ingredient.
    token: Decimal,
}

impl<'a> Supply<'a> {
    pub async fn of(call: &'a Call, needs: &[Need], shelf: &Shelf) -> Result<Self> {
        let mut demands = demands(call, needs).await?;
        // A parent takes last, so that it leaves its children what they are needed for themselves.
        demands.sort_by_key(|demand| demand.family.len() > 1);
        let members: Vec<Id> =
            demands.iter().flat_map(|demand| &demand.family).map(|(member, _)| member.id).collect();
        let mut supply =
            Self { takes: Vec::new(), lacking: Vec::new(), rest: shelf.only(&members) };
        for Demand { product, family, required, optional, token } in demands {
            let has_any =
                family.iter().any(|(member, _)| shelf.entries(member.id).next().is_some());
            let (takes, short) =
                supply.rest.take_from_family(&family, required + optional, Want::default())?;
            let lacking = (short - optional).max(if has_any { Decimal::ZERO } else { token });
            if lacking >= number::CRUMB {
                supply.lacking.push((product, lacking));
            }
            if !takes.is_empty() {
                supply.takes.push((product, takes));
            }
        }
        Ok(supply)
    }

    pub async fn lacking_json(&self, call: &Call) -> Result<Vec<Value>> {
        let units = call.units().await?;
        let shown = |(product, amount): &(&Product, Decimal)| {
            joined(
                product.brief(),
                json!({"amount": figure(*amount), "unit": units.name_of(product.stock_unit)}),
            )
        };
        Ok(self.lacking.iter().map(shown).collect())
    }

    /// The products of which it would take stock that is due by `day`.
    pub fn due_by(&self, day: Date) -> Vec<&'a Product> {
        let takes = self.takes.iter().flat_map(|(_, takes)| takes);
        let mut due: Vec<&Product> = takes
            .filter(|take| take.parts.iter().any(|part| part.due.is_some_and(|due| due <= day)))
            .map(|take| take.product)
            .collect();
        due.dedup_by_key(|product| product.id);
        due
    }
}

async fn demands<'a>(call: &'a Call, needs: &[Need]) -> Result<Vec<Demand<'a>>> {
    let products = call.products().await?;
    let mut demands: Vec<Demand<'_>> = Vec::new();
    for need in needs {
        let Some(product) = products.by_id(need.product) else {
            call.warn(format!(
                "An ingredient's product (#{}) no longer exists and was left out.",
                need.product
            ));
            continue;
        };
        if demands.iter().all(|demand| demand.product.id != product.id) {
            let mut family = call.family(product).await?;
            // Grocy refuses to touch the stock of an inactive product.
            family.retain(|(member, _)| member.is_current);
            demands.push(Demand {
                product,
                family,
                required: Decimal::ZERO,
                optional: Decimal::ZERO,
                token: Decimal::ZERO,
            });
        }
        let Some(demand) = demands.iter_mut().find(|demand| demand.product.id == product.id) else {
            continue;
        };
        match (need.any_amount, need.is_unchecked) {
            (true, true) => {}
            (true, false) => {
                let pack = call.path(product, product.purchase_unit, product.stock_unit).await?;
                demand.token = pack.map_or(Decimal::ONE, |pack| pack.ratio.apply(Decimal::ONE));
            }
            (false, true) => demand.optional += need.amount,
            (false, false) => demand.required += need.amount,
        }
    }
    Ok(demands)
}
