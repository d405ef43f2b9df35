use jiff::ToSpan;
use jiff::civil::{Date, Weekday, date};

use super::{Clock, Looking, WeekStart, names_a_year};
use crate::problem::Code;

#[test]
fn periods_are_read_as_people_mean_them() {
    // A Friday.
    let clock = Clock::default().on(Date::constant(2026, 3, 6));
    #[rustfmt::skip]
    let table = [
        ("", "", "2026-02-05 to 2026-03-06", "2026-01-06 to 2026-02-04"),
        ("last month", "", "2026-02-01 to 2026-02-28", "2026-01-01 to 2026-01-31"),
        ("This Month", "", "2026-03-01 to 2026-03-06", "2026-02-01 to 2026-02-06"),
        ("last week", "", "2026-02-23 to 2026-03-01", "2026-02-16 to 2026-02-22"),
        ("november", "2026-01", "2025-11-01 to 2026-01-31", "2025-08-01 to 2025-10-31"),
        ("2025", "", "2025-01-01 to 2025-12-31", "2024-01-01 to 2024-12-31"),
        ("last 30 days", "", "2026-02-05 to 2026-03-06", "2026-01-06 to 2026-02-04"),
        ("past 2 weeks", "", "2026-02-21 to 2026-03-06", "2026-02-07 to 2026-02-20"),
        ("february", "april", "2026-02-01 to 2026-03-06", "2025-12-01 to 2026-01-06"),
        ("monday", "", "2026-03-02 to 2026-03-06", "2026-02-25 to 2026-03-01"),
        ("", "2026-01-30", "2026-01-01 to 2026-01-30", "2025-12-01 to 2025-12-30"),
    ];
    let past = |from: &str, to: &str| {
        let [from, to] = [from, to].map(|it| Some(it).filter(|it| !it.is_empty()));
        clock.days_back(from, to, |last| last - 29.days())
    };
    for (from, to, period, before) in table {
        let found = past(from, to).unwrap();
        assert_eq!([found, found.before()].map(|it| it.to_string()), [period, before], "{from}");
    }
    assert!(
        past("tomorrow", "").is_err() && past("soon", "").is_err() && past("2026", "2025").is_err()
    );
    for (from, to, period) in [
        (Some("next week"), None, "2026-03-09 to 2026-03-15"),
        (Some("april"), None, "2026-04-01 to 2026-04-30"),
        (Some("december"), None, "2025-12-01 to 2025-12-31"),
        (None, Some("january"), "2026-03-06 to 2027-01-31"),
        (None, Some("next 10 days"), "2026-03-06 to 2026-03-16"),
    ] {
        assert_eq!(clock.days_ahead(from, to, 6).unwrap().to_string(), period);
    }
}

#[test]
fn a_range_may_have_begun_and_not_ended() {
    // A Friday.
    let clock = Clock::default().on(Date::constant(2027, 1, 1));
    for (from, to, past, ahead) in [
        ("Dec 28", "Jan 3", "2026-12-28 to 2027-01-01", "2026-12-28 to 2027-01-03"),
        ("2026-12-28", "Jan 3", "2026-12-28 to 2027-01-01", "2026-12-28 to 2027-01-03"),
        ("Dec 28", "Dec 30", "2026-12-28 to 2026-12-30", "2026-12-28 to 2026-12-30"),
        ("december", "Jan 3", "2026-12-01 to 2027-01-01", "2026-12-01 to 2027-01-03"),
        ("monday", "sunday", "2026-12-28 to 2027-01-01", "2027-01-04 to 2027-01-10"),
        ("Jan 1", "Dec 31", "2027-01-01 to 2027-01-01", "2027-01-01 to 2027-12-31"),
        ("monday", "this sunday", "2026-12-28 to 2027-01-01", "2027-01-04 to 2027-01-10"),
        ("monday", "sunday 18:00", "2026-12-28 to 2027-01-01", "2027-01-04 to 2027-01-10"),
        ("Dec 28", "Jan 3 18:00", "2026-12-28 to 2027-01-01", "2026-12-28 to 2027-01-03"),
        ("Oct 1", "2026-10-03", "2026-10-01 to 2026-10-03", "2026-10-01 to 2026-10-03"),
        ("24.12.", "27.12.", "2026-12-24 to 2026-12-27", "2026-12-24 to 2026-12-27"),
    ] {
        let found = [
            clock.days_back(Some(from), Some(to), |last| last),
            clock.days_ahead(Some(from), Some(to), 6),
        ];
        assert_eq!(found.map(|it| it.unwrap().to_string()), [past, ahead], "{from} to {to}");
    }
    for (from, to) in [("today", "yesterday"), ("Dec 30", "Dec 28"), ("Dec 20", "Oct 1")] {
        assert!(clock.days_back(Some(from), Some(to), |last| last).is_err(), "{from}");
    }
    for (from, to, ahead) in [
        ("Dec 15", "december", "2026-12-15 to 2026-12-31"),
        ("Dec 15", "january", "2026-12-15 to 2027-01-31"),
        ("Dec 20", "Oct 1", "2026-12-20 to 2027-10-01"),
        ("Mar 1", "Feb 29", "2027-03-01 to 2028-02-29"),
        ("Jan 4", "Dec 31", "2027-01-04 to 2027-12-31"),
        ("Apr 1", "Mar 31", "2027-04-01 to 2028-03-31"),
        ("Dec 20", "+1w", "2026-12-20 to 2027-01-08"),
        ("Dec 20", "2027-12-27", "2027-12-20 to 2027-12-27"),
        ("Dec 20", "27 Dec 2027", "2027-12-20 to 2027-12-27"),
    ] {
        assert_eq!(clock.days_ahead(Some(from), Some(to), 6).unwrap().to_string(), ahead);
    }
}

#[test]
fn an_end_just_before_the_start_is_not_put_off_by_a_year() {
    let clock = Clock::default().on(Date::constant(2026, 12, 31));
    for (from, to) in [
        (Some("Dec 30"), "Dec 28"),
        (Some("Jan 5"), "Jan 2"),
        (Some("Jan 3"), "Dec 28"),
        (Some("June 9"), "June 2"),
        (Some("monday"), "Jan 3"),
        (None, "Dec 30"),
    ] {
        assert!(clock.days_ahead(from, Some(to), 6).is_err(), "{from:?} to {to}");
    }
}

#[test]
fn a_month_runs_up_to_a_day_that_is_soon_to_come() {
    let clock = Clock::default().on(Date::constant(2026, 12, 31));
    for (from, period) in
        [("december", "2026-12-01 to 2026-12-31"), ("january", "2026-01-01 to 2026-01-03")]
    {
        let found = clock.days_back(Some(from), Some("Jan 3"), |last| last);
        assert_eq!(found.unwrap().to_string(), period);
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text).filter(|it| !it.is_empty())
}

#[test]
fn ranges_at_the_end_of_a_year_stay_near_it() {
    // A Thursday.
    let clock = Clock::default().on(date(2026, 12, 31));
    for (from, to, past) in [
        ("last december", "", "2025-12-01 to 2025-12-31"),
        ("Dec 15", "january", "2026-12-15 to 2026-12-31"),
        ("june", "Jan 3", "2026-06-01 to 2026-12-31"),
        ("", "Jan 3", "2026-12-02 to 2026-12-31"),
        ("", "1/28", "2026-12-02 to 2026-12-31"),
        ("Jan 3", "", "2026-01-03 to 2026-12-31"),
        ("Oct 1", "Oct 3", "2026-10-01 to 2026-10-03"),
        ("Oct 1", "2024-10-03", "2024-10-01 to 2024-10-03"),
        ("2026-01-01", "Dec 15", "2026-01-01 to 2026-12-15"),
        ("december", "2026-11", "2025-12-01 to 2026-11-30"),
        ("Dec 1", "friday", "2026-12-01 to 2026-12-25"),
        ("last monday", "last friday", "2026-12-21 to 2026-12-25"),
    ] {
        let found = clock.days_back(given(from), given(to), |last| last - 29.days());
        assert_eq!(found.unwrap().to_string(), past, "{from} to {to}");
    }
    for (from, to, ahead) in [
        ("Dec 20", "next year", "2026-12-20 to 2027-12-31"),
        ("next monday", "next friday", "2027-01-04 to 2027-01-08"),
        ("", "Oct 3", "2026-12-31 to 2027-10-03"),
    ] {
        assert_eq!(clock.days_ahead(given(from), given(to), 6).unwrap().to_string(), ahead);
    }
}

#[test]
fn a_range_that_is_unclear_is_asked_about_and_a_reversed_one_refused() {
    let clock = Clock::default().on(date(2027, 1, 2));
    for (from, to, looking, code) in [
        ("Oct 1", "Oct 3", Looking::Ahead, Code::DateNeeded),
        ("today", "1/28", Looking::Ahead, Code::DateNeeded),
        ("12/26", "", Looking::Back, Code::DateNeeded),
        ("Dec 30", "2026-12-28", Looking::Back, Code::InvalidArgument),
        ("Jan 9", "2027-01-05", Looking::Ahead, Code::InvalidArgument),
        ("friday", "tomorrow", Looking::Ahead, Code::InvalidArgument),
        ("today", "never", Looking::Ahead, Code::InvalidArgument),
    ] {
        let found = clock.range(given(from), given(to), looking);
        assert_eq!(found.map_err(|it| it.code), Err(code), "{from} to {to}");
    }
}

#[test]
fn a_year_is_compared_with_the_same_days_of_the_year_before() {
    let clock = Clock::default().on(date(2027, 1, 20));
    let this_year = clock.days_back(Some("this year"), None, |last| last).unwrap();
    assert_eq!(this_year.years_before().to_string(), "2026-01-01 to 2026-01-20");
    assert_eq!(["This year", "2026", "this month"].map(names_a_year), [true, true, false]);
}

#[test]
fn weeks_start_on_grocys_first_day() {
    use Weekday::{Sunday, Wednesday};
    // Today is Saturday, 2 January.
    for (calendar, meal_plan, meal_plan_starts_today, this_week, next_week) in [
        (None, None, false, "2026-12-28", "2027-01-04 to 2027-01-10"),
        (Some(Sunday), None, false, "2026-12-27", "2027-01-03 to 2027-01-09"),
        (None, Some(Wednesday), false, "2026-12-30", "2027-01-06 to 2027-01-12"),
        (Some(Sunday), Some(Wednesday), false, "2026-12-27", "2027-01-06 to 2027-01-12"),
        (None, None, true, "2026-12-28", "2027-01-09 to 2027-01-15"),
    ] {
        let week_start = WeekStart { calendar, meal_plan, meal_plan_starts_today };
        let clock = Clock { week_start, ..Clock::default().on(date(2027, 1, 2)) };
        let past = clock.days_back(Some("this week"), None, |last| last).unwrap();
        assert_eq!(past.from.to_string(), this_week);
        assert_eq!(clock.days_ahead(Some("next week"), None, 6).unwrap().to_string(), next_week);
    }
}
