//! When things run out, soonest first.

use super::Question;
use super::question::ROWS;
use super::question::Scope;
use crate::model::forecast::Usage;
use crate::model::forecast::{Forecast, RunOut};
use crate::tools::prelude::*;

#[derive(Serialize)]
pub struct RunningOut {
    #[serde(flatten)]
    rows: Listing,
    /// Products that were used, and have no date.
    without_a_date: Option<usize>,
}

#[derive(Serialize)]
struct RunOutRow {
    #[serde(flatten)]
    stock: Measured,
    #[serde(flatten)]
    dates: Option<RunOut>,
    no_date: Option<&'static str>,
    per_day: Option<Exact>,
    expires_unused: Option<Exact>,
}

pub struct Data {
    scope: Scope,
    to: Option<Date>,
    usage: Usage,
    shelf: Shelf,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    let household = asked.household(grocy).await?;
    let scope = asked.scope(&household)?;
    let to = asked.to.as_deref().map(|to| household.clock.days_ahead(None, Some(to), 0));
    let to = to.transpose()?.map(|period| period.to);
    let family = scope.named.as_ref().map(|it| products::with_children(&household, it.id));
    together!(
        usage = grocy.usage(&household.clock, family.as_deref()),
        shelf = async {
            match &family {
                Some(family) => grocy.shelf(family).await,
                None => grocy.whole_shelf().await,
            }
        }
    );
    Ok((household, Data { scope, to, usage, shelf }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<RunningOut> {
    let Data { scope, to, usage, shelf } = data;
    let mut forecasts = usage.forecasts(household, &shelf);
    let mut undated = 0;
    match &scope.named {
        Some(named) => {
            forecasts.retain(|it| it.product.parent == Some(named.id));
            forecasts.insert(0, usage.forecast(household, named, &shelf));
        }
        None => {
            let is_within = |it: &Product| {
                products::with_children(household, it.id).into_iter().any(|id| scope.has(id))
            };
            forecasts.retain(|it| scope.products.is_none() || is_within(it.product));
            undated = forecasts.iter().filter(|it| it.run_out().is_err()).count();
            forecasts
                .retain(|it| to.is_none_or(|to| it.run_out().is_ok_and(|it| it.runs_out <= to)));
            forecasts.sort_by_key(|it| it.run_out().map(|it| it.runs_out).map_err(drop));
        }
    }
    let line = |it: Forecast<'_>| RunOutRow {
        stock: Measured::new(household, it.product.id, it.stock),
        dates: it.run_out().ok(),
        no_date: it.run_out().err(),
        per_day: it.per_day(),
        expires_unused: it.expiring.unless_zero(),
    };
    let rows = asked.page(ROWS)?.fill(forecasts, line);
    Ok(RunningOut { rows, without_a_date: Some(undated).filter(|count| *count > 0) })
}

#[cfg(test)]
#[path = "run_out_test.rs"]
mod tests;
