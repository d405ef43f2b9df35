use super::*;
use crate::tools::fixture::*;

#[test]
fn a_calendar_holds_the_dates_of_its_days_in_their_order() {
    let home = Home::seeded();
    let next = Some(day(1).at(9, 30, 0, 0));
    let chores =
        vec![Due { id: Id::stored(7), name: "Mop\rit".into(), next, last: None, assignee: None }];
    let (tasks, batteries, meals) = (Vec::new(), Vec::new(), home.all(&catalog::MEALS));
    let dates =
        Dates { shelf: home.shelf(), chores, tasks, batteries, meals, instance: "a1".into() };
    let calendar = write(&home.household(), dates, (TODAY, day(1)));
    let titles: Vec<_> =
        calendar.lines().filter_map(|line| line.strip_prefix("SUMMARY:")).collect();
    assert_eq!(titles, ["Dinner: Fresh pesto", "Due: Basil (1 Pot)", "Chore: Mop\\nit"]);
    assert!(
        calendar.contains("UID:chore-7-a1@")
            && calendar.contains("DTSTART;VALUE=DATE:20260307")
            && calendar.contains("DTSTART:20260307T093000Z")
    );
}

#[test]
fn a_calendar_always_has_a_component_and_folds_at_75_octets() {
    let (name, next) = ("Überprüfung 冷蔵庫, ".repeat(20), Some(day(1).into()));
    let chore = Due { id: Id::stored(1), name, next, last: None, assignee: None };
    for chores in [vec![], vec![chore]] {
        let text = write(
            &Home::seeded().household(),
            Dates { chores, ..Dates::default() },
            (day(0), day(7)),
        );
        assert!(text.matches("BEGIN:V").count() == 2 && text.ends_with("END:VCALENDAR\r\n"));
        assert!(text.split("\r\n").all(|line| line.len() <= 75), "{text}");
    }
}
