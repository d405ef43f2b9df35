use jiff::civil::{date, time};
use jiff::tz::{TimeZone, offset};

use super::{Clock, Looking, PlannedDays};
use crate::problem::Code;

/// A Friday.
fn clock() -> Clock {
    Clock { now: date(2026, 3, 6).into(), ..Clock::default() }
}

#[test]
fn a_day_in_words_looks_the_way_that_its_field_does() {
    for (typed, ahead, back) in [
        ("24 Dec 2027", "2027-12-24", "2027-12-24"),
        ("December 24th, 2027", "2027-12-24", "2027-12-24"),
        ("24-DEC-27", "2027-12-24", "2027-12-24"),
        ("Feb 24", "2026-02-24", "2026-02-24"),
        ("24.6.", "2026-06-24", "2025-06-24"),
        ("6/24", "2026-06-24", "2025-06-24"),
        ("24/6", "2026-06-24", "2025-06-24"),
        ("15.03.27", "2027-03-15", "2027-03-15"),
        ("the 2nd of Sept.", "2026-09-02", "2025-09-02"),
        ("6. März", "2026-03-06", "2026-03-06"),
        ("1er août", "2026-08-01", "2025-08-01"),
        ("5 mrt 18:30", "2026-03-05", "2026-03-05"),
        ("Feb 29", "2028-02-29", "2024-02-29"),
        ("12/24/2027", "2027-12-24", "2027-12-24"),
        ("this Friday", "2026-03-06", "2026-03-06"),
        ("next friday", "2026-03-13", "2026-03-13"),
        ("next sat", "2026-03-07", "2026-03-07"),
        ("last friday", "2026-02-27", "2026-02-27"),
        ("in 3 days", "2026-03-09", "2026-03-09"),
        ("2 weeks ago", "2026-02-20", "2026-02-20"),
    ] {
        let read = |looking| clock().day("day", typed, looking).unwrap().to_string();
        assert_eq!([read(Looking::Ahead), read(Looking::Back)], [ahead, back], "{typed}");
    }
}

#[test]
fn only_a_due_date_can_be_a_month() {
    for typed in ["2028-02", "2/2028", "02.2028", "Feb 2028", "février 2028"] {
        assert_eq!(clock().due("due", typed), Ok(date(2028, 2, 29)), "{typed}");
        assert!(clock().day("day", typed, Looking::Ahead).is_err(), "{typed}");
    }
}

#[test]
fn what_could_mean_two_days_or_none_is_refused() {
    for typed in [
        "02/28",
        "3/4",
        "12/24/27",
        "10.27",
        "13/27",
        "03/04/2027",
        "3 jui",
        "31 Feb",
        "Dec",
        "Dec 24 27 1",
        "27 Dec 24 Jan",
        "next week",
        "1 marmot",
        "3000-01",
    ] {
        assert!(clock().due("due", typed).is_err(), "{typed}");
    }
}

/// A Saturday.
fn new_year() -> Clock {
    Clock::default().on(date(2027, 1, 2))
}

#[test]
fn a_day_with_no_year_is_the_nearest_or_a_question() {
    const ASKS: &str = "DATE_NEEDED";
    for (typed, ahead, back, around) in [
        ("Dec 30", "2026-12-30", "2026-12-30", "2026-12-30"),
        ("24.12.", "2026-12-24", "2026-12-24", "2026-12-24"),
        ("29 Dec 18:30", "2026-12-29", "2026-12-29", "2026-12-29"),
        ("Jan 2", "2027-01-02", "2027-01-02", "2027-01-02"),
        ("Jan 3", "2027-01-03", ASKS, "2027-01-03"),
        ("1/28", "2027-01-28", ASKS, "2027-01-28"),
        ("Mar 15", "2027-03-15", "2026-03-15", "2027-03-15"),
        ("Oct 3", ASKS, "2026-10-03", "2026-10-03"),
        ("3/4", ASKS, ASKS, ASKS),
    ] {
        let found = [Looking::Ahead, Looking::Back, Looking::Around].map(|looking| {
            let day = new_year().day("day", typed, looking);
            day.map_or_else(|problem| problem.code.to_string(), |day| day.to_string())
        });
        assert_eq!(found, [ahead, back, around], "{typed}");
    }
}

#[test]
fn a_due_date_asks_where_it_could_be_a_day_or_a_month() {
    let question = new_year().due("due", "1/28").unwrap_err();
    assert_eq!(question.code, Code::DateNeeded);
    assert!(question.message.to_string().contains("2027-01-28 or the month 2028-01"), "{question}");
    assert_eq!(new_year().due("due", "12/24"), Ok(date(2026, 12, 24)));
    assert_eq!(new_year().due("due", "02/30"), Ok(date(2030, 2, 28)));
}

#[test]
fn weekdays_in_one_plan_run_forward_from_the_first() {
    for (typed, days) in [
        (&["mon", "fri", "saturday", "sunday", "monday"][..], &[4, 8, 9, 10, 4][..]),
        (&["saturday", "sunday", "monday"], &[2, 3, 4]),
        (&["next monday", "next sunday"], &[4, 10]),
        (&["tuesday", "next tuesday"], &[5, 12]),
        (&["friday", "sunday", "tuesday"], &[8, 10, 12]),
        (&["Jan 20", "monday", "today", "this sunday", "sunday"], &[20, 4, 2, 3, 10]),
    ] {
        let mut plan = PlannedDays::default();
        let found = typed.iter().map(|it| plan.read(&new_year(), "day", it).unwrap().day());
        assert_eq!(found.collect::<Vec<_>>(), days, "{typed:?}");
    }
    let read =
        |plan: &mut PlannedDays, text| plan.read(&new_year(), "day", text).map_err(|it| it.code);
    let mut plan = PlannedDays::default();
    assert_eq!(read(&mut plan, "friday"), Ok(date(2027, 1, 8)));
    assert_eq!(read(&mut plan, "thursday"), Err(Code::DateNeeded));
    let mut copied = PlannedDays::starting(date(2027, 1, 11));
    assert_eq!(read(&mut copied, "next friday"), Ok(date(2027, 1, 15)));
}

#[test]
fn midnight_utc_is_the_day_that_is_written() {
    let clock = Clock { zone: TimeZone::fixed(offset(-5)), ..new_year() };
    for (typed, day) in [
        ("2027-03-15T00:00:00Z", 15),
        ("2027-03-15T00:00:00.000+00:00", 15),
        ("2027-03-15T00:01:00Z", 14),
        ("2027-03-14T19:00:00-05:00", 14),
        ("2027-03-15T01:00:00+01:00", 14),
    ] {
        assert_eq!(clock.due("due", typed), Ok(date(2027, 3, day)), "{typed}");
    }
}

#[test]
fn a_time_that_the_clocks_skip_moves_forward() {
    let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
    let clock = Clock { zone: berlin, ..new_year() };
    for (typed, hour) in [("2026-03-29 02:30", 3), ("2026-03-28 02:30", 2), ("2026-10-25 02:30", 2)]
    {
        let (_, found) = clock.day_and_time("when", typed, Looking::Back).unwrap();
        assert_eq!(found, Some(time(hour, 30, 0, 0)), "{typed}");
    }
}
