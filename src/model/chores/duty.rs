//! A chore, task or battery, the times that it was done, and when it is due.

use jiff::civil::{Date, DateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::kinds::Person;
use crate::model::named::named;
use crate::model::{Brief, Product, RecordKind};
use crate::values::{Exact, Id, dates};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DutyKind {
    #[default]
    Chore,
    Task,
    Battery,
}

impl DutyKind {
    pub fn record_kind(self) -> RecordKind {
        match self {
            Self::Chore => RecordKind::Chore,
            Self::Task => RecordKind::Task,
            Self::Battery => RecordKind::Battery,
        }
    }

    pub fn word(self) -> &'static str {
        self.record_kind().noun()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Period {
    #[default]
    Manually,
    Hourly,
    Daily,
    Weekly,
    Monthly,
    Yearly,
    Adaptive,
    /// So many days after the last charge.
    AfterCharge,
    /// One that Grocy has dropped, or never had. It gives no next date.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rotation {
    #[default]
    Nobody,
    Random,
    Alphabetical,
    WhoDidLeast,
}

#[derive(Clone, Default)]
pub struct Duty {
    pub kind: DutyKind,
    pub id: Id<Self>,
    pub name: String,
    /// Active, or for a task, open.
    pub is_current: bool,
    pub period: Period,
    pub interval: Option<i64>,
    /// Lower-case English names.
    pub weekdays: String,
    pub day_of_month: Option<i64>,
    pub start: Option<DateTime>,
    /// Grocy cannot count a daily chore on from a start that has no time of day.
    pub has_bare_start: bool,
    /// A chore's rescheduled date, or a task's due date.
    pub fixed_date: Option<DateTime>,
    pub tracks_date_only: bool,
    pub rolls_over: bool,
    pub rotation: Rotation,
    pub people: Vec<Id<Person>>,
    /// Who has the next turn instead, for once.
    pub handed_to: Option<Id<Person>>,
    pub assignee: Option<Id<Person>>,
    /// What doing it takes from stock.
    pub product: Option<Id<Product>>,
    pub product_amount: Exact,
    /// Grocy would not take it, because a skip was cut off.
    pub is_supply_paused: bool,
}

named!(Duty);

/// A row of the chore or the charge journal.
#[derive(Clone, Default)]
pub struct Execution {
    pub id: Id<Self>,
    pub duty: Id<Duty>,
    pub when: Option<DateTime>,
    pub was_due: Option<DateTime>,
    pub by: Option<Id<Person>>,
    pub is_skipped: bool,
    pub is_undone: bool,
    pub booked_at: Option<DateTime>,
    pub undone_at: Option<DateTime>,
}

impl Execution {
    /// A skip is logged ahead, at its occurrence. Grocy's page does so for an early chore too.
    pub fn done_on(&self) -> Option<Date> {
        self.when.map(|when| when.min(self.booked_at.unwrap_or(when)).date())
    }
}

/// A line of the schedule, which holds only what is active or open.
#[derive(Clone)]
pub struct Due {
    pub id: Id<Duty>,
    pub name: String,
    pub next: Option<DateTime>,
    pub last: Option<DateTime>,
    pub assignee: Option<Brief>,
}

#[derive(Serialize)]
pub struct Outlook {
    next: Option<String>,
    assigned_to: Option<Brief>,
}

impl Due {
    pub fn outlook(&self) -> Outlook {
        Outlook { next: self.next.map(dates::shown_moment), assigned_to: self.assignee.clone() }
    }
}
