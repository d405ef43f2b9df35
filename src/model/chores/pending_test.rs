use jiff::civil::Weekday;
use proptest::prelude::*;

use super::*;
use crate::model::Household;
use crate::model::chores::{FollowUp, Period};
use crate::model::fixture::*;

/// A chore in a Grocy whose clock each call moves. 2026-01-06 is a Tuesday.
struct Story {
    household: Household,
    book: Logbook,
}

fn on(day: &str) -> DateTime {
    moment(&format!("2026-{day} 09:00"))
}

fn every(interval: i64, period: Period) -> Duty {
    Duty {
        is_current: true,
        period,
        interval: Some(interval),
        weekdays: "tuesday".into(),
        day_of_month: Some(6),
        start: Some(on("01-06")),
        ..Duty::default()
    }
}

impl Story {
    fn of(duty: Duty) -> Self {
        let mut household = household();
        household.clock.now = on("01-01");
        Self { household, book: Logbook { duty, journal: Vec::new() } }
    }

    fn log(&mut self, when: DateTime, is_skipped: bool) -> Execution {
        let clock = &mut self.household.clock;
        clock.now = clock.now.max(when) + jiff::SignedDuration::from_secs(1);
        self.book.carry_out(clock, when, None, is_skipped);
        self.book.journal.last().unwrap().clone()
    }

    /// As a handle from `history` does, which knows nothing but the row.
    fn undo(&mut self, row: &Execution) {
        let follow_up =
            FollowUp::after_undoing(&self.book, &self.household.clock, row, &[row.id], None);
        self.book.undo(&self.household, row.id);
        follow_up.apply(&mut self.book.duty);
    }

    /// `01-06` does it, `>01-09` moves it, `x01-06` skips it and `undo` takes back the latest.
    fn told(mut self, events: &str) -> Self {
        for event in events.split_whitespace() {
            match event.split_at(1) {
                (">", day) => self.book.duty.fixed_date = Some(on(day)),
                ("x", day) => drop(self.log(on(day), true)),
                ("u", _) => {
                    let last = self.book.journal.iter().rfind(|row| !row.is_undone).cloned();
                    self.undo(&last.unwrap());
                }
                _ => drop(self.log(on(event), false)),
            }
        }
        self
    }

    fn next(&self) -> String {
        self.book.next(&self.household.clock).unwrap().strftime("%m-%d").to_string()
    }
}

#[test]
fn a_chore_counts_for_the_nearest_occurrence_and_keeps_its_days() {
    let [weekly, fortnightly] = [1, 2].map(|weeks| every(weeks, Period::Weekly));
    let monthly = every(1, Period::Monthly);
    let at_month_end = Duty { day_of_month: Some(31), start: Some(on("01-31")), ..monthly.clone() };
    let made_on_wednesday = Duty { start: Some(on("01-07")), ..weekly.clone() };
    let every_third_day = every(3, Period::Daily);
    for (name, chore, events, next) in [
        ("on time", &fortnightly, "01-06 01-20", "02-03"),
        ("again the day after", &weekly, "01-06 01-07", "01-13"),
        ("again and again", &weekly, "01-06 01-07 01-08 01-09", "01-13"),
        ("two days early", &weekly, "01-06 01-11", "01-20"),
        ("twice early", &weekly, "01-06 01-11 01-11", "01-20"),
        ("early, and on its day", &weekly, "01-06 01-11 01-13", "01-20"),
        ("a day before its start", &fortnightly, "01-05", "01-20"),
        (
            "six days before its start",
            &Duty { start: Some(on("01-13")), ..weekly.clone() },
            "01-07",
            "01-13",
        ),
        ("on a start that is none of its days", &made_on_wednesday, "01-07", "01-13"),
        ("three days late", &weekly, "01-06 01-16", "01-20"),
        ("the day before the next turn", &weekly, "01-06 01-19", "01-27"),
        ("a week late", &fortnightly, "01-06 01-27", "02-03"),
        ("five weeks late", &fortnightly, "01-06 02-23", "03-03"),
        ("entered afterwards", &weekly, "01-06 01-20 01-13", "01-27"),
        ("put off for five days", &weekly, "01-06 >01-18 01-18", "01-20"),
        ("put off, and reported twice", &weekly, "01-06 >01-18 01-18 01-18", "01-20"),
        ("put off, yet done on its day", &weekly, "01-06 >01-18 01-13", "01-20"),
        ("put off after an early one", &fortnightly, "01-05 >01-28 01-28", "02-03"),
        ("put off twice running", &fortnightly, ">01-14 01-14 >01-28 01-28", "02-03"),
        ("brought forward", &fortnightly, "01-06 >01-10 01-10", "02-03"),
        ("put off for months", &fortnightly, "01-06 >05-05 01-20", "05-05"),
        ("skipped", &weekly, "01-06 x01-13", "01-20"),
        ("skipped while overdue", &weekly, "01-06 x01-19", "01-20"),
        ("in the month before", &monthly, "01-06 01-30", "03-06"),
        ("on the 31st", &at_month_end, "01-31", "02-28"),
        ("after a short month", &at_month_end, "01-31 02-28", "03-31"),
        ("late after a short month", &at_month_end, "01-31 03-02", "03-31"),
        ("put off, done and undone", &weekly, "01-06 >01-16 01-16 undo", "01-16"),
        ("the same for a daily one", &every_third_day, "01-06 >01-12 01-10 undo", "01-12"),
        ("an extra one undone", &weekly, "01-06 01-07 undo", "01-13"),
        ("all undone", &fortnightly, "01-05 01-27 undo undo", "01-06"),
        ("an older one entered after a put-off", &every_third_day, "01-06 >01-12 01-03", "01-12"),
    ] {
        assert_eq!(Story::of(chore.clone()).told(events).next(), next, "{name}");
    }
}

#[test]
fn the_days_of_every_other_week_stay_in_one_week() {
    for (weekdays, first_weekday, days) in [
        ("monday,thursday", None, ["01-05", "01-08", "01-19", "01-22", "02-02"]),
        ("monday,friday", None, ["01-05", "01-09", "01-19", "01-23", "02-02"]),
        ("wednesday,sunday", Some(Weekday::Sunday), ["01-04", "01-07", "01-18", "01-21", "02-01"]),
        ("saturday,sunday", Some(Weekday::Sunday), ["01-03", "01-04", "01-17", "01-18", "01-31"]),
    ] {
        let (weekdays, start) = (weekdays.to_owned(), Some(on(days[0])));
        let mut story = Story::of(Duty { weekdays, start, ..every(2, Period::Weekly) });
        story.household.clock.week_start.calendar = first_weekday;
        for day in days {
            assert_eq!(story.next(), day);
            story = story.told(day);
        }
    }
}

#[test]
fn a_chore_that_rolls_over_was_due_before_the_day_that_grocy_logs() {
    for (period, interval) in [(Period::Daily, 7), (Period::Weekly, 1)] {
        let chore = Duty { rolls_over: true, ..every(interval, period) };
        let Story { household, book } = Story::of(chore).told("01-06 02-02");
        assert_eq!(book.journal[1].was_due, Some(on("02-02")));
        assert_eq!(book.due_dates(&household.clock)[&book.journal[1].id], on("01-13"));
    }
}

proptest! {
    #![proptest_config(crate::properties::seeded())]

    #[test]
    fn doing_and_undoing_leaves_the_next_day(
        period in prop::sample::select(vec![Period::Hourly, Period::Daily, Period::Weekly, Period::Monthly, Period::Yearly, Period::Adaptive]),
        interval in 1..4_i64,
        events in prop::collection::vec((-60..0_i64, prop::option::of(0..20_i64)), 1..5),
    ) {
        let mut story = Story::of(every(interval, period));
        for (done, put_off) in events {
            story.book.duty.fixed_date = put_off.map(|it| day(it).into()).or(story.book.duty.fixed_date);
            let (before, done) = (story.next(), day(done).at(9, 0, 0, 0));
            let logged = story.log(done, false);
            story.undo(&logged);
            prop_assert_eq!(story.next(), before);
            story.log(done, false);
        }
    }
}
