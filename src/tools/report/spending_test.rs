use super::*;
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

#[test]
fn spending_is_held_against_the_period_before() {
    for (before, change) in [("8", Some(50)), ("16", Some(-25)), ("0", None)] {
        let arguments = json!({"about": "spending", "from": "last month"});
        Home::seeded()
            .read_with::<HouseholdReport>(arguments, |tool, household| {
                let (scope, period) =
                    (tool.question.scope(household)?, tool.question.period(household, 30.days())?);
                let all = Spent { now: exact("12"), before: exact(before) };
                let rows = vec![(Key::Store(household.stores.find("Market")?.id), all)];
                Ok(report::Data::Spending(Data {
                    scope,
                    period,
                    group_by: GroupBy::Store,
                    all,
                    rows,
                    unpriced: 1,
                    counted: Exact::ZERO,
                }))
            })
            .has(json!({
                "total": 12, "from": "2026-02-01", "to": "2026-02-28", "change_percent": change,
                "before": {"from": "2026-01-01", "to": "2026-01-31"},
                "unpriced_purchases": 1, "items": [{"name": "Market", "spent": 12}],
            }));
    }
}
