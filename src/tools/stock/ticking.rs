//! Ticking off what a purchase has bought.

use crate::grocy::DoneMark;
use crate::model::kinds::List;
use crate::model::shopping::{self, Item, Lists, Ticks};
use crate::tools::prelude::*;

/// Where a call asks to tick off.
#[derive(Clone, Copy)]
pub struct Scope {
    list: Id<List>,
    is_named: bool,
}

impl Scope {
    pub fn of(household: &Household, tick_off: bool, list: Option<&str>) -> Result<Option<Self>> {
        match (tick_off, list) {
            (true, list) => Ok(Some(Self {
                list: shopping::list(household, list)?.id,
                is_named: list.is_some(),
            })),
            (false, Some(_)) => {
                Err(invalid("list only applies with tick_off: true. Set that, or leave list out."))
            }
            (false, None) => Ok(None),
        }
    }
}

/// The items that a purchase may tick off.
pub struct Ticking(Option<Lists>);

/// The ticks that a plan will make. It is flattened into the answer.
#[derive(Default, Serialize)]
pub struct Ticked {
    #[serde(skip)]
    products: Vec<Id<Product>>,
    #[serde(skip)]
    own_steps: Vec<(Id<Product>, StepId)>,
    list: Option<String>,
    still_open: Option<Listing>,
    also_ticked_on: Vec<String>,
}

impl Ticking {
    /// `items` are the open ones of all lists.
    pub fn new(scope: Option<Scope>, mut items: Vec<Item>) -> Self {
        Self(scope.map(|Scope { list, is_named }| {
            items.retain(|item| !is_named || item.list == list);
            Lists { chosen: list, is_named, items }
        }))
    }

    /// `bought` has an amount in stock units for each line.
    pub fn plan(
        &self,
        household: &Household,
        plan: &mut Plan,
        bought: &[(&Product, Exact)],
    ) -> Ticked {
        let (mut ticked, mut done) = (Ticked::default(), Vec::<&Item>::new());
        let Some(lists) = &self.0 else { return ticked };
        for list in lists.in_order(household) {
            // What has ticked on one list is not bought for the next as well.
            let mut unspent = bought.to_vec();
            unspent.retain(|(product, _)| !ticked.is_by(product.id));
            // "Oil" on the hardware store's list is no olive oil, nor is "basil", noted "seeds", a herb.
            let may_be_meant = |item: &&Item| {
                let is_it =
                    |product: &Product| names::same_words(&product.name, item.text_parts().0);
                list.id == lists.chosen
                    || item.product.is_some()
                    || (item.remark().is_none() && item.named_product(household, is_it).is_some())
            };
            let items: Vec<Item> = lists.on(list.id).filter(may_be_meant).cloned().collect();
            let ticks = Ticks::of(household, &items, &unspent);
            for (item, listed) in ticks.items {
                let what = format!("tick off shopping item #{item}");
                let step = plan.step(None, what, [Op::MarkDone(DoneMark::Item, item.cast())]);
                // A tick goes with a line's undo if no other line bought for it.
                let mut buyers =
                    bought.iter().filter(|(it, _)| it.id == listed || it.parent == Some(listed));
                if let (Some((buyer, _)), None) = (buyers.next(), buyers.next()) {
                    ticked.own_steps.push((buyer.id, step));
                }
                done.extend(lists.items.iter().find(|it| it.id == item));
            }
            ticked.products.extend(ticks.products);
        }
        let shown = lists.holding(&done);
        let is_open = |item: &&Item| !item.is_done && done.iter().all(|it| it.id != item.id);
        let name = |item: &Item| Brief {
            id: item.id.cast(),
            name: text::clipped(&item.name(household), 80),
        };
        let others = done.iter().filter(|item| item.list != shown);
        ticked.also_ticked_on = others.filter_map(|it| household.lists.name_of(it.list)).collect();
        ticked.also_ticked_on.dedup();
        ticked.still_open = group(lists.on(shown).filter(is_open).map(name));
        ticked.list = household.lists.name_of(shown);
        ticked
    }
}

impl Ticked {
    pub fn is_by(&self, product: Id<Product>) -> bool {
        self.products.contains(&product)
    }

    /// The steps that the undo of this product's line takes back too.
    pub fn steps_of(&self, product: Id<Product>) -> impl Iterator<Item = StepId> {
        self.own_steps.iter().filter(move |(buyer, _)| *buyer == product).map(|(_, step)| *step)
    }
}
