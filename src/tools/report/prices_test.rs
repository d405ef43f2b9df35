use super::*;
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

#[test]
fn the_cheapest_store_is_named_beside_the_rise_at_the_last_one() {
    Home::seeded()
        .read_with::<HouseholdReport>(
            json!({"about": "prices", "name": "Butter"}),
            |tool, household| {
                let (scope, period) =
                    (tool.question.scope(household)?, tool.question.period(household, 1.year())?);
                let product = household.products.find("Butter")?.id;
                let paid =
                    [(-90, "Market", "2"), (-30, "Corner shop", "2.2"), (-2, "Market", "2.5")].map(
                        |(days, store, price)| {
                            let store = Key::Store(household.stores.find(store).unwrap().id);
                            Paid {
                                product,
                                day: day(days),
                                store,
                                price: exact(price),
                                amount: Exact::ONE,
                            }
                        },
                    );
                Ok(report::Data::Prices(Data {
                    scope,
                    period,
                    all: [(product, paid.into())].into(),
                }))
            },
        )
        .has(json!({
            "cheapest": "Corner shop", "price": 2.5, "was": 2, "change_percent": 25,
            "items": [{"name": "Corner shop", "price": 2.2}, {"name": "Market", "price": 2.5}],
        }));
}
