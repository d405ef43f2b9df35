//! The days on which chores are logged, and on which they are next due.

use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::Value;

use super::books::Books;
use super::request::Request;
use super::walker::{Made, Walker};
use super::{id, rules, text};

/// Makes each weekly chore recur on the weekday of its start, which the seed cannot name.
pub const SET_WEEKDAYS: &str = "UPDATE chores SET period_config = json_extract(
        json_array('sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'),
        '$[' || strftime('%w', start_date) || ']')
    WHERE period_type = 'weekly'";

fn day_of(time: &Value) -> Option<Date> {
    text(time).get(..10)?.parse().ok()
}

fn next_day(books: &Books, chore: &Value) -> Option<Date> {
    day_of(&books.next_chores.iter().find(|it| it["id"] == chore["id"])?["next"])
}

fn log_of<'a>(books: &'a Books, chore: &Value) -> Vec<(i64, &'a Value)> {
    let mut log = books.table("chores_log");
    log.retain(|(_, row)| id(&row["chore_id"]) == id(&chore["id"]));
    log
}

/// A daily chore counts on from its last day. A weekly one counts for its nearest occurrence,
/// or if it is skipped, for the last one that had come.
fn right_next_day(books: &Books, chore: &Value) -> Option<Date> {
    let start = day_of(&chore["start_date"]).filter(|_| chore["period_type"] != "manually")?;
    let after = |(_, row): &(i64, &Value)| {
        let day = day_of(&row["tracked_time"])?;
        let days = (day - start).get_days() + if row["skipped"] == 1 { 0 } else { 3 };
        Some(match text(&chore["period_type"]) {
            "daily" => day + 1.day(),
            _ => start + (days.div_euclid(7) + 1).weeks(),
        })
    };
    log_of(books, chore).iter().filter_map(after).max().or(Some(start))
}

impl Walker {
    pub(super) fn check_logged_days(&mut self, request: &Request, made: &Made) {
        let catalog = self.catalog.clone();
        for line in request.lines.iter().filter(|_| request.tool == "mark_done") {
            let Some(chore) = catalog.chores.iter().find(|it| it["name"] == line["name"]) else {
                continue;
            };
            let is_skip = line["skip"] == true;
            let (first, last) = match next_day(&made.before, chore).filter(|_| is_skip) {
                // An overdue occurrence lasts until today.
                Some(due) => (due, due.max(catalog.today)),
                None => [day_of(&line["when"]).unwrap_or(catalog.today); 2].into(),
            };
            let row = log_of(&self.books, chore).pop().map(|(_, row)| row.clone());
            let row = row.unwrap_or_default();
            let holds = (row["skipped"] == 1) == is_skip
                && day_of(&row["tracked_time"]).is_some_and(|day| (first..=last).contains(&day));
            self.check(rules::CHORE_IS_LOGGED, holds, || format!("{line} was logged as {row}"));
        }
    }

    /// After any write, for the chores that it touched.
    pub(super) fn check_next_days(&mut self, before: &Books) {
        for chore in &self.catalog.clone().chores {
            let (was, is) = (next_day(before, chore), next_day(&self.books, chore));
            if was != is || log_of(before, chore) != log_of(&self.books, chore) {
                let right = right_next_day(&self.books, chore);
                self.check(rules::CHORE_IS_NEXT_DUE, is == right, || {
                    format!("{} was due {was:?}, and is due {is:?}, not {right:?}", chore["name"])
                });
            }
        }
    }
}
