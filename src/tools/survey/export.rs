use super::list_document::Format;
use super::{calendar, list_document};
use crate::model::shopping::{self, ShownItem};
use crate::tools::page::document_part;
use crate::tools::prelude::*;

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

#[derive(Default, Serialize)]
pub struct Exported {
    media_type: &'static str,
    from: Option<Date>,
    to: Option<Date>,
    list: Option<String>,
    has_more: bool,
    text_offset: Option<usize>,
    document: String,
}

impl ReadTool for Export {
    const NAME: &'static str = "export";
    const DESCRIPTION: &'static str = "Export a shopping list, or the calendar as iCalendar. \
        from, to: default 30 days.";
    type Answer = Exported;

    async fn read(&self, home: &mut Home<'_>) -> Result<Exported> {
        let whole = match self.what {
            Document::Calendar => self.calendar(home).await?,
            Document::ShoppingList => self.shopping_list(home).await?,
        };
        let (document, text_offset) = document_part(&whole.document, self.text_offset)?;
        Ok(Exported { has_more: text_offset.is_some(), text_offset, document, ..whole })
    }
}

impl Export {
    async fn calendar(&self, home: &mut Home<'_>) -> Result<Exported> {
        if self.list.is_some() || self.format.is_some_and(|format| format != Format::Text) {
            return Err(invalid("The calendar is always iCalendar. Leave out format and list."));
        }
        let (from, to) = home
            .work_out(|it| it.clock.range(self.from.as_deref(), self.to.as_deref(), 30))
            .await?;
        let document = calendar::write(home, from, to).await?;
        Ok(Exported {
            media_type: "text/calendar",
            from: Some(from),
            to: Some(to),
            document,
            ..Exported::default()
        })
    }

    async fn shopping_list(&self, home: &mut Home<'_>) -> Result<Exported> {
        if self.from.is_some() || self.to.is_some() {
            return Err(invalid("from and to are only for the calendar."));
        }
        home.narrow();
        let (format, (list, items)) =
            (self.format.unwrap_or(Format::Text), home.list(self.list.as_deref()).await?);
        let open = home
            .work_out(|master| {
                shopping::look_at(master, &items);
                Ok(shopping::by_group(master, items.iter().filter(|it| !it.is_done)))
            })
            .await?;
        let open: Vec<_> = open.into_iter().map(ShownItem::in_whole_packs).collect();
        let document = list_document::write(format, &list.name, &open)?;
        Ok(Exported {
            media_type: format.media_type(),
            list: Some(list.name),
            document,
            ..Exported::default()
        })
    }
}
