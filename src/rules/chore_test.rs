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
        (
            json!({"name": "Rent", "period_type": "monthly", "period_days": 15, "start_date": "today"}),
            "start_date=2026-03-15 00:00:00",
        ),
        (
            json!({"name": "Bins", "period_config": "friday", "start_date": "2026-03-09 18:00"}),
            "start_date=2026-03-13 18:00:00",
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

/// Today is Friday, 03-06. The chore is due every other Tuesday, and was done late, on Thursday.
#[test]
fn the_next_date_follows_a_change_of_schedule() {
    let home = Home::seeded().with(
        "chores",
        json!({
            "name": "Bins", "period_type": "weekly", "period_interval": 2, "period_config": "tuesday",
            "start_date": "2026-01-06 00:00:00", "last_done": "2026-03-05 18:00:00",
            "rescheduled_date": "2026-03-17 00:00:00", "next_date": "2026-03-17 00:00:00",
        }),
    );
    for (fields, date) in [
        (json!({"period_interval": 1, "period_config": "saturday"}), "2026-03-07 00:00:00"),
        (json!({"period_interval": 1, "period_config": "thursday"}), "2026-03-12 00:00:00"),
        (json!({"period_config": "monday"}), "2026-03-16 00:00:00"),
        (json!({"period_config": "wednesday"}), "2026-03-18 00:00:00"),
        (json!({"period_interval": 1}), "2026-03-10 00:00:00"),
        (json!({"period_interval": 3}), "2026-03-24 00:00:00"),
        (json!({"period_config": "tuesday, friday"}), "2026-03-06 00:00:00"),
        (json!({"period_type": "monthly", "period_days": 31}), "2026-03-31 00:00:00"),
        (json!({"start_date": "2026-04-07"}), "2026-04-07 00:00:00"),
        (json!({"start_date": "2026-02-24"}), "2026-03-10 00:00:00"),
        (json!({"period_interval": 1, "rescheduled_date": "2026-03-20"}), "2026-03-20 00:00:00"),
        (json!({"period_type": "daily"}), "null"),
    ] {
        home.update("chores", "Bins", fields)
            .writes(&[&format!("PUT /objects/chores/4 rescheduled_date={date}")]);
    }
}

#[test]
fn a_chore_that_was_never_done_moves_to_its_new_day() {
    let start = "2026-03-10 00:00:00";
    let chore = json!({
        "name": "Bins", "period_type": "weekly", "period_config": "tuesday",
        "start_date": start, "next_date": start,
    });
    Home::seeded()
        .with("chores", chore)
        .update("chores", "Bins", json!({"period_config": "monday"}))
        .writes(&["PUT /objects/chores/4 rescheduled_date=2026-03-09 00:00:00"]);
}

#[test]
fn a_rota_starts_with_the_first_person_named() {
    let home = Home::seeded().with("people", json!({"display_name": "Cleo"})).changed(
        "chores",
        1,
        json!({"next_execution_assigned_to_user_id": 1}),
    );
    let turn =
        |name: &str| json!({"record": {"next_execution_assigned_to_user_id": {"name": name}}});
    for (people, first) in
        [("Ben, Alex", "Ben"), ("Alex, Ben", "Alex"), ("Cleo, Alex, Ben", "Cleo")]
    {
        home.create("chores", json!({"name": "Bins", "assigned_to": people})).has(turn(first));
    }
    for (people, next) in [("Ben, Alex", "Ben"), ("Cleo, Ben", "Cleo"), ("Cleo, Alex, Ben", "Alex")]
    {
        home.update("chores", "Mop the floor", json!({"assignment_config": people}))
            .has(turn(next));
    }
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

#[test]
fn an_interval_does_not_outlive_its_period() {
    let home =
        Home::seeded().changed("chores", 1, json!({"period_type": "daily", "period_interval": 7}));
    let every =
        |weeks: Option<i64>| json!({"record": {"period_type": "weekly", "period_interval": weeks}});
    home.update("chores", "#1", json!({"period_type": "weekly"})).has(every(Some(1)));
    home.update("chores", "#1", json!({"period_type": "weekly", "period_interval": 7}))
        .has(every(Some(7)));
    home.clone()
        .changed("chores", 1, json!({"period_interval": 14}))
        .update("chores", "#1", json!({"period_type": "weekly"}))
        .is_refused("DETAILS_NEEDED", "2 keeps it");
    let copy = json!({"entity": "chores", "copy_from": "#1", "fields": {"period_type": "weekly"}});
    home.write::<RecordCreate>(copy).has(every(None));
}

#[test]
fn a_start_that_is_still_to_come_outlasts_a_change_of_schedule() {
    let start = "2026-03-24 00:00:00";
    let chore = json!({"name": "Bins", "start_date": start, "next_date": start});
    let home = Home::seeded().with("chores", chore);
    home.clone()
        .changed("chores", 4, json!({"period_type": "weekly", "period_config": "tuesday"}))
        .update("chores", "Bins", json!({"period_config": "friday"}))
        .writes(&["PUT /objects/chores/4 rescheduled_date=2026-03-27 00:00:00"]);
    let paused = json!({"period_type": "daily", "rescheduled_date": start, "last_done": "2026-03-05 08:00:00"});
    home.changed("chores", 4, paused)
        .update("chores", "Bins", json!({"period_interval": 7}))
        .has(json!({"record": {"rescheduled_date": "2026-03-24"}}));
}

#[test]
fn another_day_does_not_bring_back_a_turn_that_is_done() {
    let rent = json!({
        "name": "Rent", "period_type": "monthly", "period_days": 7, "start_date": "2026-01-07 00:00:00",
        "last_done": "2026-03-05 18:00:00", "next_date": "2026-04-07 00:00:00",
    });
    Home::seeded()
        .with("chores", rent)
        .update("chores", "Rent", json!({"period_days": 15}))
        .writes(&["PUT /objects/chores/4 rescheduled_date=2026-04-15 00:00:00"]);
}
