use super::*;
use crate::tools::fixture::*;
use crate::tools::report::{self, HouseholdReport};

#[test]
fn each_person_is_named_and_skips_show_only_where_there_are_any() {
    Home::seeded()
        .read_with::<HouseholdReport>(
            json!({"about": "chores", "from": "2026-01"}),
            |tool, household| {
                let period = tool.question.period(household, 30.days())?;
                let rows = vec![
                    (Key::Person(Some(Id::stored(2))), Tally { done: 2, late: 1, skipped: 0 }),
                    (Key::Person(None), Tally { done: 1, late: 0, skipped: 1 }),
                ];
                let all = Tally { done: 3, late: 1, skipped: 1 };
                Ok(report::Data::Chores(Data {
                    period,
                    subject: None,
                    split: Split::Person,
                    all,
                    rows,
                }))
            },
        )
        .has(json!({"total": 3, "late": 1, "to": "2026-01-31", "items": [
            {"name": "Ben", "done": 2, "late": 1, "skipped": null},
            {"name": "(none)", "done": 1, "skipped": 1},
        ]}));
}
