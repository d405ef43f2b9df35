use crate::tools::fixture::*;

#[test]
fn a_new_chore_is_first_due_on_a_day_of_its_schedule() {
    for (fields, stored) in [
        (
            json!({"name": "Bins", "period_type": "weekly", "period_config": "tuesday"}),
            "start_date=2026-03-10 00:00:00",
        ),
        (
            json!({"name": "Rent", "period_type": "monthly", "period_days": 15}),
            "start_date=2026-03-15 00:00:00",
        ),
        (json!({"name": "Dust"}), "period_type=manually"),
    ] {
        Home::seeded()
            .create("chores", fields)
            .writes(&[&format!("POST /objects/chores {stored}")]);
    }
}

#[test]
fn a_schedule_that_would_not_work_is_refused() {
    for (fields, saying) in [
        (json!({"name": "A", "period_type": "daily", "period_days": 3}), "period_interval"),
        (json!({"name": "A", "period_type": "fortnightly"}), "must be one of"),
        (json!({"name": "A", "assignment_type": "random"}), "needs people"),
        (json!({"name": "A", "product_id": "Coffee beans", "product_amount": 70}), "tare"),
        (json!({"name": "A", "period_type": "yearly", "start_date": "2028-02-29"}), "29 February"),
    ] {
        Home::seeded().create("chores", fields).is_refused("INVALID_ARGUMENT", saying);
    }
}

#[test]
fn a_new_schedule_says_that_a_chosen_date_still_comes_first() {
    Home::seeded()
        .changed("chores", 1, json!({"rescheduled_date": "<+2> 00:00:00"}))
        .update("chores", "Mop the floor", json!({"period_interval": 3}))
        .warns("rescheduled_date");
}

#[test]
fn a_schedule_from_an_older_grocy_can_still_be_changed() {
    Home::seeded()
        .changed("chores", 1, json!({"period_type": "dynamic-regular"}))
        .update("chores", "Mop the floor", json!({"period_interval": 2}))
        .writes(&["PUT /objects/chores/1 period_interval=2"]);
}

#[test]
fn an_hourly_chore_starts_now() {
    let fields = json!({
        "name": "Feed the cat", "period_type": "hourly",
        "period_interval": 12, "track_date_only": true,
    });
    Home::seeded()
        .create("chores", fields)
        .writes(&["POST /objects/chores track_date_only=1; start_date=2026-03-06 12:00:00"]);
}
