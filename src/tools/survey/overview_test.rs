use super::*;
use crate::tools::fixture::*;

#[test]
fn stock_is_sorted_by_what_it_needs_and_a_late_chore_is_marked() {
    let home = Home::seeded();
    let next = Some(day(-1).at(9, 0, 0, 0));
    let chores =
        vec![Due { id: Id::stored(1), name: "Mop".into(), next, last: None, assignee: None }];
    home.read_with::<Overview>(json!({}), |_, _| {
        Ok(Data {
            suspects: Default::default(),
            from: TODAY,
            to: TODAY,
            stock: Some((Usage::default(), home.shelf())),
            chores,
            tasks: Vec::new(),
            batteries: Vec::new(),
            meals: home.all(&catalog::MEALS),
        })
    })
    .has(json!({
        "stock": {
            "expired": {"items": [{"name": "Yoghurt", "amount": 1, "entry": 19}]},
            "overdue": {"items": [{"name": "Crème fraîche"}]},
            "due_soon": {"items": [{"name": "Basil"}, {"name": "Bread"}, {"name": "Tomato"}]},
            "low": {"items": [{"name": "Butter", "missing": 2}]},
        },
        "chores": {"items": [{"name": "Mop", "overdue": true}]},
        "meals": {"items": [{"name": "Fresh pesto"}]},
    }));
}

fn stock_for_two_weeks(home: &Home, usage: Usage) -> Outcome {
    home.read_with::<Overview>(json!({}), |_, _| {
        let (stock, meals) = (Some((usage, home.shelf().only(&[Id::stored(24)]))), Vec::new());
        let [chores, tasks, batteries] = Default::default();
        Ok(Data {
            suspects: Default::default(),
            from: TODAY,
            to: day(14),
            stock,
            chores,
            tasks,
            batteries,
            meals,
        })
    })
}

#[test]
fn due_amounts_are_shown_by_date() {
    let home = Home::seeded()
        .stocked("Mozzarella", json!({"amount": 8, "best_before_date": "<+9>"}))
        .stocked("Mozzarella", json!({"amount": 1, "best_before_date": "<+1>"}));
    stock_for_two_weeks(&home, Usage::default()).has(json!({"stock": {"due_soon": {"items": [
        {"amount": 1, "due": "2026-03-07"},
        {"amount": 8, "due": "2026-03-15"},
    ]}}}));
}

#[test]
fn a_forecast_that_was_cut_short_says_that_there_is_more() {
    use crate::model::stock::{Booking, BookingKind};
    let home = Home::seeded().stocked("Mozzarella", json!({"amount": 3}));
    let entry = Entry { product: Id::stored(24), ..Entry::default() };
    for is_rough in [false, true] {
        let mut usage = Usage::default();
        usage.is_rough = is_rough;
        for days in 1..30 {
            let used = Booking::of(BookingKind::Consume, &entry, -Exact::ONE);
            let booked_at = Some(day(-days).at(9, 0, 0, 0));
            usage.add(&Booking { used: Some(day(-days)), booked_at, ..used });
        }
        stock_for_two_weeks(&home, usage)
            .has(json!({"stock": {"running_out": {"has_more": is_rough}}}));
    }
}
