//! The stock of the products that a refusal offers, which often tells the caller which is meant.

use serde_json::{Value, json};

use crate::grocy::Loader;
use crate::model::stock::Shelf;
use crate::model::{Household, products};
use crate::problem::{Problem, Result};
use crate::values::Id;

/// The refusal stands as it is if Grocy does not answer.
pub async fn with_stock(grocy: Loader<'_>, problems: Vec<Problem>) -> Vec<Problem> {
    let offered = problems.iter().filter(|it| it.offers_products).flat_map(Problem::candidate_ids);
    match offered.collect::<Vec<_>>().as_slice() {
        [] => problems,
        ids => stocked(grocy, ids, &problems).await.unwrap_or(problems),
    }
}

async fn stocked(grocy: Loader<'_>, ids: &[i64], problems: &[Problem]) -> Result<Vec<Problem>> {
    let mut household = grocy.household(&[]).await?;
    let shelf = grocy
        .add_stock(&mut household, &Vec::from_iter(ids.iter().copied().map(Id::stored)))
        .await?;
    let mut problems = problems.to_vec();
    let offers = problems.iter_mut().filter(|it| it.offers_products);
    let lists = offers.filter_map(|it| it.details.get_mut("candidates")?.as_array_mut());
    for candidate in lists.flatten() {
        add_stock(&household, &shelf, candidate);
    }
    Ok(problems)
}

fn add_stock(household: &Household, shelf: &Shelf, candidate: &mut Value) -> Option<()> {
    let product = household.products.by_id(Id::stored(candidate.get("id")?.as_i64()?))?;
    let amount = shelf.family_sum(&products::stood_for(household, product), |_| true);
    let fields = candidate.as_object_mut()?;
    fields.insert("in_stock".into(), json!(amount));
    fields.insert("unit".into(), json!(household.units.name_of(product.stock_unit)));
    Some(())
}
