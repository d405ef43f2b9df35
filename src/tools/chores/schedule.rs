//! When chores, tasks and batteries are next due.

use jiff::civil::DateTime;

use crate::tools::prelude::*;

pub const HANDED_TO: &str = "rescheduled_next_execution_assigned_to_user_id";

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    Chore,
    Task,
    Battery,
}

pub struct Due {
    pub id: Id,
    pub name: String,
    pub next: Option<DateTime>,
    pub last: Option<DateTime>,
    pub assignee: Option<Value>,
}

impl Duty {
    pub fn word(self) -> &'static str {
        match self {
            Self::Chore => "chore",
            Self::Task => "task",
            Self::Battery => "battery",
        }
    }

    pub fn table(self) -> &'static str {
        match self {
            Self::Chore => "chores",
            Self::Task => "tasks",
            Self::Battery => "batteries",
        }
    }

    /// The active or open ones. Read whole, since paging drops the names that Grocy embeds.
    pub async fn schedule(self, call: &Call) -> Result<Vec<Due>> {
        let (route, next, assignee) = match self {
            Self::Chore => (
                routes::CHORE_DATES,
                "next_estimated_execution_time",
                "next_execution_assigned_user",
            ),
            Self::Task => (routes::OPEN_TASKS, "due_date", "assigned_to_user"),
            Self::Battery => (routes::BATTERY_DATES, "next_estimated_charge_time", ""),
        };
        let due = |row: Row| {
            let person = row.nested(assignee);
            Due {
                id: row.id(),
                name: row
                    .text("chore_name")
                    .or_else(|| row.text("name"))
                    .or_else(|| row.nested("battery").text("name"))
                    .unwrap_or_default(),
                next: row.moment(next).filter(|moment| moment.date() < dates::NEVER),
                last: row.moment("last_tracked_time"),
                assignee: person
                    .text("display_name")
                    .map(|name| json!({"id": person.id(), "name": name})),
            }
        };
        Ok(call.grocy.rows(route.request()).await?.into_iter().map(due).collect())
    }

    /// `Ok(None)` for one that is inactive or done.
    pub async fn due(self, call: &Call, id: Id) -> Result<Option<Due>> {
        Ok(self.schedule(call).await?.into_iter().find(|due| due.id == id))
    }
}

impl Due {
    pub fn outlook(&self) -> Value {
        json!({"next": self.next.map(dates::shown_moment), "assigned_to": self.assignee})
    }
}
