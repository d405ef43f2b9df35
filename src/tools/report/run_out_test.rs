use super::*;
use crate::model::stock::{Booking, BookingKind};
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

/// With 100 g of coffee used on each of that many past days.
fn coffee(days: i64) -> Outcome {
    let home = Home::seeded();
    home.read_with::<HouseholdReport>(
        json!({"about": "run_out", "name": "Coffee beans"}),
        |tool, household| {
            let (scope, mut usage) = (tool.question.scope(household)?, Usage::default());
            let product = household.products.find("Coffee beans")?.id;
            for used in (1..=days).map(|ago| Some(day(-ago))) {
                usage.add(&Booking {
                    product,
                    kind: BookingKind::Consume,
                    amount: -exact("100"),
                    used,
                    ..Booking::default()
                });
            }
            Ok(report::Data::RunOut(Data { scope, to: None, usage, shelf: home.shelf() }))
        },
    )
}

#[test]
fn steady_use_gives_a_day_and_no_use_gives_none() {
    // Today is the first of the twenty days that it lasts.
    coffee(60).has(json!({"items": [{"amount": 2000, "per_day": 100, "runs_out": "2026-03-25"}]}));
    coffee(0).has(json!({"items": [{"amount": 2000, "runs_out": null, "no_date": "…"}]}));
}
