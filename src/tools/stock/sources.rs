//! Whose stock a line that opens or moves is about.

use crate::model::stock::Entry;
use crate::model::{Family, Picked};
use crate::tools::prelude::*;

pub struct Sources<'a> {
    pub family: Family<'a>,
    pub entry: Option<Entry>,
}

impl<'a> Sources<'a> {
    /// A parent with no stock of its own stands for its children. `obstacle` says why Grocy cannot
    /// do this to a product; such a child is passed over.
    pub fn of(
        household: &'a Household,
        shelf: &Shelf,
        picked: &Picked<'a>,
        (entry, substitute): (Option<&str>, bool),
        obstacle: fn(&Product) -> Result<()>,
    ) -> Result<Self> {
        let product = picked.product;
        let mut family = match substitute || (product.holds_no_stock && !shelf.has_any(product.id))
        {
            true => products::family(household, product),
            false => vec![(product, Exact::ONE)],
        };
        let stocked = || family.iter().map(|it| it.0).filter(|it| shelf.has_any(it.id));
        if stocked().all(|member| obstacle(member).is_err()) {
            obstacle(stocked().next().unwrap_or(product))?;
        }
        family.retain(|(member, _)| obstacle(member).is_ok());
        let of_member = |(member, _): &(&Product, Exact)| {
            shelf.named_entry(&(*member).into(), entry).ok().flatten()
        };
        let entry = match family.iter().find_map(of_member) {
            None => shelf.named_entry(picked, entry)?,
            found => found,
        };
        Ok(Self { family, entry: entry.cloned() })
    }
}
