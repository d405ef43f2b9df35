use super::*;
use crate::tools::fixture::*;

#[test]
fn a_page_of_purchases_says_that_more_follow() {
    let home = Home::seeded();
    home.read_with::<History>(json!({"limit": 2}), |tool, _| {
        Ok((tool.paging.start()?, Rows::Stock(home.purchases()), (Some(day(-40)), None)))
    })
    .has(json!({"from": "2026-01-25", "has_more": true, "items": [
        {"name": "Dishwasher tabs", "amount": 10, "unit": "Piece"},
        {"name": "Lemonade", "amount": 4, "unit": "Bottle"},
    ]}));
}
