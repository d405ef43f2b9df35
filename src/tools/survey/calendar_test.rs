use super::*;
use crate::tools::fixture::*;

#[test]
fn a_calendar_holds_the_dates_of_its_days_in_their_order() {
    let home = Home::seeded();
    let next = Some(day(1).at(9, 30, 0, 0));
    let chores =
        vec![Due { id: Id::stored(7), name: "Mop\rit".into(), next, last: None, assignee: None }];
    let (tasks, batteries, meals) = (Vec::new(), Vec::new(), home.all(&catalog::MEALS));
    let dates = Dates { shelf: home.shelf(), chores, tasks, batteries, meals };
    let calendar = write(&home.household(), dates, (TODAY, day(1)));
    let titles: Vec<_> =
        calendar.lines().filter_map(|line| line.strip_prefix("SUMMARY:")).collect();
    assert_eq!(titles, ["Dinner: Fresh pesto", "Due: Basil (1 Pot)", "Chore: Mop\\nit"]);
    assert!(
        calendar.contains("DTSTART;VALUE=DATE:20260307")
            && calendar.contains("DTSTART:20260307T093000Z")
    );
}
