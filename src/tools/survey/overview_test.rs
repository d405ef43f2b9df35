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
