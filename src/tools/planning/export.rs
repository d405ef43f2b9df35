use super::list_document::Format;
use super::{calendar, list_document};
use crate::tools::page::document_part;
use crate::tools::prelude::*;
use crate::tools::shopping::list::by_group;

#[derive(Deserialize, JsonSchema)]
pub struct Export {
    what: Document,
    format: Option<Format>,
    list: Option<String>,
    from: Option<String>,
    to: Option<String>,
    text_offset: Option<i64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Document {
    Calendar,
    ShoppingList,
}

impl Tool for Export {
    const NAME: &'static str = "export";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "Export a shopping list, or the calendar as iCalendar. \
        from, to: YYYY-MM-DD, +7d; default 30 days. A long document continues at text_offset.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let (about, document) = match self.what {
            Document::Calendar
                if self.list.is_some()
                    || self.format.is_some_and(|format| format != Format::Text) =>
            {
                return Err(invalid(
                    "The calendar is always iCalendar. Leave out format and list.",
                ));
            }
            Document::Calendar => {
                let clock = call.clock().await?;
                let (from, to) = clock.range(self.from.as_deref(), self.to.as_deref(), 30)?;
                (
                    json!({"media_type": "text/calendar", "from": from.to_string(), "to": to.to_string()}),
                    calendar::write(call, clock, from, to).await?,
                )
            }
            Document::ShoppingList if self.from.is_some() || self.to.is_some() => {
                return Err(invalid("from and to are only for the calendar."));
            }
            Document::ShoppingList => {
                let format = self.format.unwrap_or(Format::Text);
                let (list, items) = by_group(call, self.list.as_deref(), false).await?;
                (
                    json!({"media_type": format.media_type(), "list": list.name}),
                    list_document::write(format, &list.name, &items)?,
                )
            }
        };
        let (part, text_offset) = document_part(&document, self.text_offset)?;
        Ok(joined(
            about,
            json!({"has_more": text_offset.is_some(), "text_offset": text_offset, "document": part}),
        ))
    }
}
