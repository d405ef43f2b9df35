use super::*;
use crate::model::stock::BookingKind;
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

#[test]
fn waste_is_priced_and_held_against_what_was_bought() {
    let home = Home::seeded();
    home.read_with::<HouseholdReport>(json!({"about": "waste"}), |tool, household| {
        let (scope, period) =
            (tool.question.scope(household)?, tool.question.period(household, 1.year())?);
        let bought = home.purchases().pop().unwrap();
        let spoiled = Booking {
            kind: BookingKind::Consume,
            amount: -exact("2"),
            is_spoiled: true,
            ..bought.clone()
        };
        let sums = || {
            let mut sums = Sums::default();
            [&bought, &spoiled]
                .into_iter()
                .for_each(|row| sums.add(row, household.products.by_id(row.product)));
            sums
        };
        let (all, rows) = (sums(), vec![(Key::Product(bought.product), sums())]);
        Ok(report::Data::Waste(Data {
            scope,
            period,
            group_by: GroupBy::Product,
            all,
            rows,
            unpriced: 0,
            shelf: home.shelf(),
            usage: Usage::default(),
        }))
    })
    .has(json!({
        "total": 0.5, "percent_of_bought": 50,
        "items": [{"name": "Eggs", "cost": 0.5, "amount": 2, "percent_of_bought": 50}],
    }));
}
