use super::*;
use crate::grocy::{Row, duty_of, entity_of};
use crate::model::Table;
use crate::model::chores::Logbook;
use crate::tools::fixture::*;

impl InMemory<(Roster, Background)> for MarkDone {
    fn data(&self, home: &Home, household: &Household) -> Result<(Roster, Background)> {
        let table = |kind: DutyKind| {
            let duties =
                home.all::<Row>(entity_of(kind)).into_iter().map(|row| duty_of(kind, &row));
            (kind, Table::new(kind.record_kind(), duties).noting(&household.notes))
        };
        let roster = Roster([DutyKind::Chore, DutyKind::Task, DutyKind::Battery].map(table).into());
        let own_user = household.people.iter().next().map(Named::brief);
        let due = |duty: &Duty| Logbook { duty: duty.clone(), journal: Vec::new() }.due(household);
        let schedule = roster.table(DutyKind::Chore)?.iter().filter_map(due).collect();
        Ok((
            roster,
            Background { shelf: home.shelf(), own_user, schedule, ..Background::default() },
        ))
    }
}

/// Today is its day.
fn with_bins_on_fridays() -> Home {
    let chore = json!({
        "name": "Bins", "period_type": "weekly", "period_config": "friday",
        "start_date": "<+0> 00:00:00",
    });
    Home::seeded().with("chores", chore)
}

#[test]
fn an_early_chore_is_logged_when_it_was_done_and_counts_for_its_occurrence() {
    with_bins_on_fridays()
        .write::<MarkDone>(json!({"name": "Bins", "when": "2026-03-04 08:00"}))
        .writes(&[
            "POST /chores/4/execute tracked_time=2026-03-04 08:00:00",
            "PUT /objects/chores/4 rescheduled_date=2026-03-13 00:00:00",
        ])
        .has(json!({"when": "2026-03-04 08:00", "counts_for": "2026-03-06", "next": "2026-03-13"}));
}

#[test]
fn the_answer_says_who_was_credited_although_nobody_was_named() {
    Home::seeded()
        .write::<MarkDone>(json!({"name": "Clean the oven"}))
        .has(json!({"by": {"name": "Alex"}, "filled_in": ["…user of Grocy's key"]}));
}

#[test]
fn a_skip_uses_no_stock_and_needs_none() {
    Home::seeded()
        .changed("stock", 26, json!({"amount": 0}))
        .write::<MarkDone>(json!({"name": "Run the dishwasher", "skip": true}))
        .writes(&[
            "PUT /objects/chores/2 consume_product_on_execution=2",
            "POST /chores/2/execute skipped=true; tracked_time=2026-03-07 20:00:00",
            "PUT /objects/chores/2 consume_product_on_execution=1",
        ])
        .has(json!({"skipped": true, "stock_used": null}));
}

#[test]
fn a_chore_uses_stock_again_after_a_skip_that_was_cut_off() {
    Home::seeded()
        .changed("chores", 2, json!({"consume_product_on_execution": 2}))
        .write::<MarkDone>(json!({"name": "Run the dishwasher"}))
        .writes(&["PUT /objects/chores/2 consume_product_on_execution=1", "POST /chores/2/execute"])
        .leaves("Dishwasher tabs", "9");
}

#[test]
fn one_call_can_skip_two_turns() {
    with_bins_on_fridays()
        .write::<MarkDone>(json!({"skip": true, "items": [{"name": "Bins"}, {"name": "Bins"}]}))
        .has(json!({"items": [{}, {"when": "…2026-03-13", "next": "…2026-03-20"}]}));
}

#[test]
fn a_chore_that_uses_stock_says_so() {
    Home::seeded()
        .write::<MarkDone>(json!({"name": "Run the dishwasher", "by": "Ben"}))
        .writes(&["POST /chores/2/execute done_by=2"])
        .has(json!({"stock_used": [{"name": "Dishwasher tabs", "amount": 1, "in_stock": 9}]}));
}

#[test]
fn a_name_tells_a_task_from_a_battery() {
    Home::seeded()
        .write::<MarkDone>(
            json!({"when": "yesterday 16:30", "items": [{"name": "plumber"}, {"name": "Smoke alarm"}]}),
        )
        .writes(&[
            "POST /tasks/1/complete done_time=2026-03-05 16:30:00",
            "POST /batteries/1/charge tracked_time=2026-03-05 16:30:00",
        ]);
}

#[test]
fn a_chore_is_not_logged_when_its_stock_has_run_out() {
    Home::seeded()
        .changed("stock", 26, json!({"amount": 0}))
        .write::<MarkDone>(json!({"name": "Run the dishwasher", "kind": "chore"}))
        .is_refused("INSUFFICIENT_STOCK", "");
}

#[test]
fn a_chore_is_not_done_if_grocy_would_take_a_wrong_amount_of_a_child() {
    Home::seeded()
        .changed("products", 5, json!({"parent_product_id": 29}))
        .write::<MarkDone>(json!({"name": "Run the dishwasher", "kind": "chore"}))
        .is_refused("CONFLICT", "child Pasta");
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (
            json!({"name": "Clean the oven", "kind": "chore", "skip": true}),
            "INVALID_ARGUMENT",
            "no schedule",
        ),
        (
            json!({"name": "Mop the floor", "kind": "chore", "when": "tomorrow"}),
            "INVALID_ARGUMENT",
            "future",
        ),
        (
            json!({"name": "Mop the floor", "kind": "chore", "by": "Zed"}),
            "NO_MATCH",
            "no user of Grocy",
        ),
    ] {
        Home::seeded().write::<MarkDone>(arguments).is_refused(code, saying);
    }
}

#[test]
fn a_yearly_chore_that_is_done_late_does_not_skip_a_year() {
    let home = Home::seeded().with(
        "chores",
        json!({"name": "Boiler", "period_type": "yearly", "start_date": "2025-12-28 00:00:00"}),
    );
    let done_on =
        |day: &str| home.write::<MarkDone>(json!({"name": "Boiler", "kind": "chore", "when": day}));
    done_on("2026-01-02").has(json!({"next": "…2026-12-28"}));
    done_on("2024-12-20").warns("has not moved");
}

#[test]
fn an_open_task_is_meant_before_a_finished_one_of_the_same_name() {
    Home::seeded()
        .changed("tasks", 1, json!({"done": 1}))
        .with("tasks", json!({"name": "Call the plumber"}))
        .write::<MarkDone>(json!({"name": "Call the plumber", "kind": "task"}))
        .has(json!({"id": 3}))
        .writes(&["POST /tasks/3/complete"]);
}

#[test]
fn what_cannot_be_done_together_is_refused() {
    let put_off = json!({
        "rescheduled_date": "<+2> 00:00:00",
        "rescheduled_next_execution_assigned_to_user_id": 2,
    });
    let names = [
        "Run the dishwasher",
        "Run the dishwasher",
        "Mop the floor",
        "Call the plumber",
        "Call the plumber",
        "Clean the oven",
    ];
    Home::seeded()
        .with("tasks", json!({"name": "Clean the oven"}))
        .changed("chores", 1, put_off)
        .write::<MarkDone>(json!({"items": names.map(|name| json!({"name": name}))}))
        .has(json!({"code": "CONFLICT", "message": "…takes the stock", "problems": [
            {"item": 2, "message": null},
            {"item": 5, "message": "…Give it once"},
            {"item": 6, "message": "…Give its kind"},
        ]}));
}

#[test]
fn a_second_turn_of_a_rota_is_not_credited_to_the_first_person() {
    let home = with_bins_on_fridays().changed(
        "chores",
        4,
        json!({
            "start_date": "<-7> 00:00:00", "assignment_type": "in-alphabetical-order",
            "assignment_config": "1,2", "next_execution_assigned_to_user_id": 1,
        }),
    );
    let twice = |by: Option<&str>| {
        home.write::<MarkDone>(
            json!({"items": [{"name": "Bins", "when": "-7d"}, {"name": "Bins", "by": by}]}),
        )
    };
    twice(None).is_refused("CHECK_NEEDED", "Give by");
    twice(Some("Ben")).has(json!({"items": [{"by": {"name": "Alex"}}, {"by": {"name": "Ben"}}]}));
}

#[test]
fn work_that_is_told_late_leaves_a_chore_put_off() {
    let home = with_bins_on_fridays().changed(
        "chores",
        4,
        json!({
            "period_type": "daily", "period_interval": 7, "start_date": "<-8> 00:00:00",
            "rescheduled_date": "<+10> 00:00:00",
        }),
    );
    home.write::<MarkDone>(json!({"name": "Bins", "when": "-8d"}))
        .has(json!({"next": "2026-03-16"}));
    home.write::<MarkDone>(json!({"name": "Bins"})).has(json!({"next": "2026-03-13"}));
}

#[test]
fn only_the_coming_turn_can_be_skipped() {
    for when in ["2026-03-13", "tuesday"] {
        with_bins_on_fridays()
            .write::<MarkDone>(json!({"name": "Bins", "skip": true, "when": when}))
            .is_refused("DATE_NEEDED", "That is 2026-03-06");
    }
}

#[test]
fn a_yearly_chore_that_is_months_late_keeps_its_coming_turn() {
    with_bins_on_fridays()
        .changed("chores", 4, json!({"period_type": "yearly", "start_date": "2025-06-01 00:00:00"}))
        .write::<MarkDone>(json!({"name": "Bins"}))
        .has(json!({"counts_for": "2025-06-01", "next": "…2026-06-01"}));
}

#[test]
fn work_that_is_told_late_keeps_the_date_that_a_chore_was_put_off_to() {
    Home::seeded()
        .changed("chores", 1, json!({"rescheduled_date": "<+20> 00:00:00"}))
        .write::<MarkDone>(json!({"name": "Mop the floor", "when": "yesterday"}))
        .has(json!({"next": "2026-03-26"}));
}
