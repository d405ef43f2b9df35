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

#[test]
fn a_purchase_is_priced_by_the_pack_that_it_came_in() {
    let home = Home::seeded();
    let eggs = home.purchases().into_iter().find(|it| it.product == Id::stored(1)).unwrap();
    let (price, note) = (Some(Exact::one_in(4)), Some("1 Pack = 18 Piece".into()));
    home.read_with::<History>(json!({}), |tool, _| {
        let rows = vec![Booking { price, note, ..eggs.clone() }, Booking { price, ..eggs }];
        Ok((tool.paging.start()?, Rows::Stock(rows), (None, None)))
    })
    .has(json!({"items": [{"price": 4.5, "price_unit": "Pack"}, {"price": 2.5}]}));
}

#[test]
fn a_move_to_the_same_place_is_a_split() {
    let half = |kind, place| Booking {
        kind,
        location: Some(Id::stored(place)),
        correlation: Some("a".into()),
        ..Booking::default()
    };
    let from = half(BookingKind::MoveFrom, 2);
    assert!(is_split(&from, &[from.clone(), half(BookingKind::MoveTo, 2)]));
    assert!(!is_split(&from, &[from.clone(), half(BookingKind::MoveTo, 4)]));
}
