use super::calendar::Dates;
use super::list_document::Format;
use super::{calendar, list_document};
use crate::model::shopping::{self, ShownItem};
use crate::model::shopping::{Aisles, Item};
use crate::tools::page::document_part;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Export {
    what: Document,
    /// Of a shopping list.
    format: Option<Format>,
    /// Default: the usual list.
    list: Option<String>,
    /// Order the list by its aisles.
    store: Option<String>,
    from: Option<String>,
    /// The calendar's last day; default in 30 days.
    to: Option<String>,
    /// Where to go on in a long text that was cut.
    text_offset: Option<i64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Document {
    Calendar,
    ShoppingList,
}

pub enum Content {
    Calendar(Dates, (Date, Date)),
    /// Its name and its open items.
    ShoppingList(String, Vec<Item>, Vec<Aisles>),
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
    const DESCRIPTION: &'static str = "Export a shopping list, or the calendar as iCalendar.";
    type Data = Content;
    type Answer = Exported;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Content)> {
        match self.what {
            Document::Calendar => {
                if self.list.is_some()
                    || self.store.is_some()
                    || self.format.is_some_and(|format| format != Format::Text)
                {
                    return Err(invalid(
                        "The calendar is always iCalendar. Leave out format, list and store.",
                    ));
                }
                let mut household = grocy.household(&[]).await?;
                let days =
                    household.clock.days_ahead(self.from.as_deref(), self.to.as_deref(), 30)?;
                let days = (days.from, days.to);
                let dates = Dates::load(grocy, &mut household, days).await?;
                Ok((household, Content::Calendar(dates, days)))
            }
            Document::ShoppingList => {
                if self.from.is_some() || self.to.is_some() {
                    return Err(invalid("from and to are only for the calendar."));
                }
                together!(
                    items = grocy.open_items(),
                    loaded = grocy.household_and_aisles(&[&catalog::LISTS, &catalog::GROUPS])
                );
                let (mut household, aisles) = loaded;
                let list = shopping::list(&household, self.list.as_deref())?.clone();
                items.retain(|item| item.list == list.id);
                grocy.add_listed_products(&mut household, &items).await?;
                Ok((household, Content::ShoppingList(list.name, items, aisles)))
            }
        }
    }

    fn answer(&self, household: &Household, content: Content) -> Result<Exported> {
        let whole = match content {
            Content::Calendar(dates, (from, to)) => Exported {
                media_type: "text/calendar",
                from: Some(from),
                to: Some(to),
                document: calendar::write(household, dates, (from, to)),
                ..Exported::default()
            },
            Content::ShoppingList(name, items, aisles) => {
                let format = self.format.unwrap_or(Format::Text);
                let store =
                    self.store.as_deref().map(|it| household.stores.find(it)).transpose()?;
                let aisles = Aisles::to_follow(&aisles, store.map(|it| it.id));
                if let Some(store) = store.filter(|_| aisles.is_none()) {
                    household.notes.warn(format!(
                        "{} has no aisles yet. record_update (stores) sets them.",
                        store.name
                    ));
                }
                let items = shopping::by_group(household, aisles, items.iter());
                let items: Vec<_> = items.into_iter().map(ShownItem::in_whole_packs).collect();
                let document = list_document::write(format, &name, &items)?;
                Exported {
                    media_type: format.media_type(),
                    list: Some(name),
                    document,
                    ..Exported::default()
                }
            }
        };
        let (document, text_offset) = document_part(&whole.document, self.text_offset)?;
        Ok(Exported { has_more: text_offset.is_some(), text_offset, document, ..whole })
    }
}

#[cfg(test)]
#[path = "export_test.rs"]
mod tests;
