//! Ticking off what a purchase has bought.

use crate::grocy::{Mark, Reader};
use crate::model::kinds::List;
use crate::model::shopping::{self, Item, Ticks};
use crate::tools::prelude::*;

/// Where a call asks to tick off.
#[derive(Clone, Copy)]
pub struct Scope(Id<List>);

impl Scope {
    pub fn of(master: &Master, tick_off: bool, list: Option<&str>) -> Result<Option<Self>> {
        match (tick_off, list) {
            (true, list) => Ok(Some(Self(shopping::list(master, list)?.id))),
            (false, Some(_)) => {
                Err(invalid("list only applies with tick_off: true. Set that, or leave list out."))
            }
            (false, None) => Ok(None),
        }
    }
}

/// The items that a purchase may tick off.
pub struct Ticking(Vec<Item>);

/// The ticks that a plan will make. It is flattened into the answer.
#[derive(Default, Serialize)]
pub struct Ticked {
    #[serde(skip)]
    products: Vec<Id<Product>>,
    #[serde(skip)]
    own_steps: Vec<(Id<Product>, StepId)>,
}

impl Ticking {
    pub async fn read(grocy: Reader<'_>, scope: Option<Scope>) -> Result<Self> {
        let Some(Scope(list)) = scope else { return Ok(Self(Vec::new())) };
        Ok(Self(grocy.items(list).await?))
    }

    /// `bought` has an amount in stock units for each line.
    pub fn plan(&self, master: &Master, plan: &mut Plan, bought: &[(&Product, Exact)]) -> Ticked {
        let ticks = Ticks::of(master, &self.0, bought);
        let mut own_steps = Vec::new();
        for item in ticks.items {
            let step = plan.step(
                None,
                format!("tick off shopping item #{item}"),
                [Op::MarkDone(Mark::Item, item.cast())],
            );
            // A tick goes with a line's undo if no other line bought for it.
            let listed = self.0.iter().find(|it| it.id == item).and_then(|it| it.product);
            let mut buyers =
                bought.iter().filter(|(it, _)| [Some(it.id), it.parent].contains(&listed));
            if let (Some((buyer, _)), None) = (buyers.next(), buyers.next()) {
                own_steps.push((buyer.id, step));
            }
        }
        Ticked { products: ticks.products, own_steps }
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
