//! Ticking off the items that a purchase has bought.

use super::item::{ITEMS, Item};
use crate::tools::household::Product;
use crate::tools::prelude::*;

pub struct Ticks {
    list: Option<Id>,
    /// As they will be.
    items: Vec<Item>,
    products: Vec<Id>,
}

impl Ticks {
    pub async fn open_items(call: &Call, list: Option<Id>) -> Result<Vec<Item>> {
        let Some(list) = list else { return Ok(Vec::new()) };
        Item::open_on(call, list).await
    }

    /// What is bought of a product beyond its own items counts for its parent. Amounts are in stock units.
    pub async fn plan(
        call: &Call,
        list: Option<Id>,
        open: Vec<Item>,
        bought: &[(&Product, Decimal)],
    ) -> Result<Self> {
        let total_of = |id: Id| -> Decimal {
            bought.iter().filter(|(it, _)| it.id == id).map(|(_, amount)| amount).sum()
        };
        let listed_of = |id: Id| -> Decimal {
            open.iter().filter(|it| it.product == Some(id)).map(|it| it.amount).sum()
        };
        let mut ticks = Self { list, items: Vec::new(), products: Vec::new() };
        for item in &open {
            let Some(listed) = call.products().await?.by_id(item.product) else { continue };
            if !bought.iter().any(|(it, _)| it.id == listed.id || it.parent == Some(listed.id)) {
                continue;
            }
            let mut total = Decimal::ZERO;
            for (member, ratio) in call.family(listed).await? {
                let for_itself =
                    if member.id == listed.id { Decimal::ZERO } else { listed_of(member.id) };
                if number::exceeds(total_of(member.id), for_itself) {
                    total += ratio.inverse().apply(total_of(member.id) - for_itself);
                    ticks.products.push(member.id);
                }
            }
            if total.is_zero() {
                continue;
            }
            if number::exceeds(item.amount, total) {
                let units = call.units().await?;
                call.warn(format!(
                    "{} is ticked off, though this is only {} of the {} listed.",
                    listed.name,
                    units.spell(total, listed.stock_unit),
                    units.spell(item.amount, listed.stock_unit)
                ));
            }
            ticks.items.push(Item { is_done: true, ..item.clone() });
        }
        Ok(ticks)
    }

    pub fn cover(&self, product: &Product) -> bool {
        self.products.contains(&product.id)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.items
            .iter()
            .map(|item| Step::new(None, format!("tick off shopping item #{}", item.id)))
    }

    pub async fn write(&self, call: &Call) -> Result<()> {
        let Some(list) = self.list.filter(|_| !call.is_preview()) else { return Ok(()) };
        for item in &self.items {
            call.update(ITEMS, item.id, json!({"done": 1})).await?;
            call.undo_by(Part::Ticked, [item.id]);
            call.step_done();
        }
        Item::confirm(call, list, &self.items.iter().collect::<Vec<_>>()).await;
        Ok(())
    }
}
