//! Which list a call means, and which item on it or on another.

use serde::Serialize;

use super::{Item, ShownItem};
use crate::model::kinds::List;
use crate::model::{Label, Master, Named, Picked, Product, Table, names, products};
use crate::problem::{Code, Result};
use crate::values::{Id, Order};

/// The list named, or else the usual one, or else the first.
pub fn list<'a>(master: &'a Master, reference: Option<&str>) -> Result<&'a Label<List>> {
    if let Some(reference) = reference {
        return master.lists.find(reference);
    }
    master.lists.by_id(master.default_list).or(master.lists.first()).ok_or_else(|| {
        Code::NotFound
            .because("Grocy has no shopping list. Make one with record_create (shopping_lists).")
    })
}

/// As [`list`], for a change that is too large to fall to whichever list comes first.
pub fn certain_list<'a>(master: &'a Master, reference: Option<&str>) -> Result<&'a Label<List>> {
    let lists = &master.lists;
    if reference.is_none() && lists.len() > 1 && lists.by_id(master.default_list).is_none() {
        return Err(Code::AmbiguousName
            .because("There are several shopping lists. Say which with list.")
            .with("candidates", lists.iter().map(Named::brief).collect::<Vec<_>>()));
    }
    list(master, reference)
}

/// The lists that a call concerns: the one that it names, or else all.
pub struct Lists {
    pub chosen: Id<List>,
    pub is_named: bool,
    /// The open ones, and those ticked ones that were asked for.
    pub items: Vec<Item>,
}

#[derive(Serialize)]
pub struct OtherList {
    name: String,
    open: usize,
}

impl Lists {
    pub fn on(&self, list: Id<List>) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.list == list)
    }

    /// Whether an open item on the chosen list has that id or text, or is that product.
    pub fn has_open(&self, reference: &str, product: Option<Id<Product>>) -> bool {
        let is_it = |item: &Item| match (names::explicit_id(reference), item.product) {
            (Some(id), _) => item.id == id,
            (None, Some(_)) => item.product == product,
            (None, None) => names::fold(item.text_parts().0) == names::fold(reference),
        };
        self.on(self.chosen).any(|item| !item.is_done && is_it(item))
    }

    /// The chosen one first.
    pub fn in_order<'a>(&self, master: &'a Master) -> Vec<&'a Label<List>> {
        let mut lists: Vec<_> = master.lists.iter().collect();
        lists.order_by(|list| list.id != self.chosen);
        lists
    }

    /// Those that have open items.
    pub fn others(&self, master: &Master) -> Vec<OtherList> {
        let other = |list: &Label<List>| {
            let open = self.on(list.id).filter(|item| !item.is_done).count();
            (open > 0 && list.id != self.chosen)
                .then(|| OtherList { name: list.name.clone(), open })
        };
        master.lists.iter().filter_map(other).collect()
    }

    /// The list to name in an answer about these items: the chosen one, unless none is on it.
    pub fn holding(&self, items: &[&Item]) -> Id<List> {
        let mut lists = items.iter().map(|item| item.list);
        lists.clone().find(|list| *list == self.chosen).or(lists.next()).unwrap_or(self.chosen)
    }

    /// By its own id, its text, or any reference to its product. `marking` is the done mark that
    /// it is to get: items that lack it are tried first. Of two alike, the chosen list's is meant.
    pub fn find(&self, master: &Master, reference: &str, marking: Option<bool>) -> Result<&Item> {
        let is_done = marking == Some(false);
        let near: Vec<&Item> = self.on(self.chosen).collect();
        let all: Vec<&Item> =
            self.items.iter().filter(|it| master.lists.by_id(it.list).is_some()).collect();
        let is_named_so = |item: &&Item| {
            names::fold(&item.name(master)) == names::fold(reference)
                && (marking.is_none() || item.is_done == is_done)
        };
        if near.len() == all.len() || near.iter().any(is_named_so) {
            return find_among(master, &near, reference, is_done);
        }
        find_among(master, &all, reference, is_done).or_else(|problem| {
            let on_chosen = (problem.code == Code::AmbiguousName)
                .then(|| find_among(master, &near, reference, is_done).ok())
                .flatten();
            let with_its_list = |id| -> Option<ShownItem> {
                Some(
                    all.iter()
                        .find(|it| it.id == Id::stored(id))?
                        .shown_beside(master, self.chosen),
                )
            };
            on_chosen
                .filter(|item| item.is_done == is_done)
                .ok_or_else(|| problem.with_candidates(with_its_list))
        })
    }
}

fn find_among<'a>(
    master: &Master,
    items: &[&'a Item],
    reference: &str,
    is_done: bool,
) -> Result<&'a Item> {
    let labels_with = |is_done: bool| {
        let label = |item: &&Item| Label::new(item.id, item.name(master), item.is_done == is_done);
        Table::new("shopping item", items.iter().map(label)).noting(&master.notes)
    };
    let (labels, others) = (labels_with(is_done), labels_with(!is_done));
    // A loose name finds only what a table holds as current.
    let found = labels.find(reference).or_else(|problem| match problem.code {
        Code::NoMatch => others.find(reference).map_err(|_| problem),
        _ => Err(problem),
    });
    let id = match found {
        // Bare digits name an item here, so only longer codes can be a product's.
        Err(problem) if problem.code == Code::NoMatch => {
            let is_meant = |it: &Picked<'_>| {
                it.barcode.is_some() || names::bare_id::<Item>(reference).is_none()
            };
            let Some(picked) = products::peek(master, reference).filter(is_meant) else {
                return Err(problem);
            };
            labels.by_id_or_name(&picked.product.name)?.ok_or(problem)?.id
        }
        found => found?.id,
    };
    items.iter().copied().find(|item| item.id == id).ok_or_else(|| names::missing("item", id))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    /// List 1 is chosen. A text with a dash before it is done.
    #[test]
    fn an_item_is_found_on_whichever_list_has_it() {
        let list = |id| Label::new(Id::stored(id), format!("List {id}"), true);
        let master =
            Master { lists: Table::new("list", [1, 2, 3].map(list)).into(), ..household() };
        let rows = [
            (1, "Tape"),
            (2, "Tape"),
            (1, "-Glue"),
            (2, "Glue"),
            (2, "Nails"),
            (3, "Nails"),
            (9, "Saw"),
        ];
        let item = |(id, (list, text)): (i64, (i64, &str))| Item {
            id: Id::stored(id),
            list: Id::stored(list),
            note: Some(text.trim_start_matches('-').into()),
            is_done: text.starts_with('-'),
            ..Item::default()
        };
        let lists = Lists {
            chosen: Id::stored(1),
            is_named: false,
            items: (1..).zip(rows).map(item).collect(),
        };
        for (reference, marking, expected) in [
            ("tape", Some(true), Ok(1)),
            ("#2", None, Ok(2)),
            ("glue", Some(true), Ok(4)),
            ("glue", Some(false), Ok(3)),
            ("glue", None, Ok(3)),
            ("nails", None, Err(Code::AmbiguousName)),
            ("saw", None, Err(Code::NoMatch)),
        ] {
            let found = lists.find(&master, reference, marking).map(|it| it.id);
            assert_eq!(found.map_err(|it| it.code), expected.map(Id::stored), "{reference}");
        }
    }
}
