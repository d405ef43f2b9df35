//! The stock of the products that a refusal offers, which often tells the caller which is meant.

use serde_json::{Value, json};

use crate::catalog::PRODUCTS;
use crate::grocy::Home;
use crate::model::stock::Shelf;
use crate::model::{Master, products};
use crate::problem::{Problem, Result};
use crate::values::{Id, Order};

/// The refusal stands as it is if Grocy does not answer.
pub async fn with_stock(home: &mut Home<'_>, problems: Vec<Problem>) -> Vec<Problem> {
    let offered = problems.iter().filter(|it| offers_products(it)).flat_map(Problem::candidate_ids);
    match offered.collect::<Vec<_>>().as_slice() {
        [] => problems,
        ids => stocked(home, ids, &problems).await.unwrap_or(problems),
    }
}

fn offers_products(problem: &Problem) -> bool {
    problem.candidate_kind == Some(PRODUCTS.singular)
}

async fn stocked(home: &mut Home<'_>, ids: &[i64], problems: &[Problem]) -> Result<Vec<Problem>> {
    home.read(|it| [&it.products, &it.units]).await?;
    let family = |id: &i64| products::with_children(home.master(), Id::stored(*id));
    let mut families: Vec<_> = ids.iter().flat_map(family).collect();
    families.order_by(|it| *it);
    families.dedup();
    let shelf = home.grocy.shelf(&families).await?;
    home.work_out(|master| {
        let mut problems = problems.to_vec();
        let offers = problems.iter_mut().filter(|it| offers_products(it));
        let lists = offers.filter_map(|it| it.details.get_mut("candidates")?.as_array_mut());
        for candidate in lists.flatten() {
            add_stock(master, &shelf, candidate);
        }
        Ok(problems)
    })
    .await
}

fn add_stock(master: &Master, shelf: &Shelf, candidate: &mut Value) -> Option<()> {
    let product = master.products.by_id(Id::stored(candidate.get("id")?.as_i64()?))?;
    let amount = shelf.family_sum(&products::stood_for(master, product), |_| true);
    let fields = candidate.as_object_mut()?;
    fields.insert("in_stock".into(), json!(amount));
    fields.insert("unit".into(), json!(master.units.name_of(product.stock_unit)));
    Some(())
}
