//! Which list a call means, and which item on it or on another.

use serde::Serialize;

use super::{Item, ShownItem};
use crate::model::kinds::List;
use crate::model::{Household, Label, Named, Picked, Product, RecordKind, Table, names, products};
use crate::problem::{Code, Problem, Result};
use crate::values::Id;

/// The list named, or else the usual one, or else the first.
pub fn list<'a>(household: &'a Household, reference: Option<&str>) -> Result<&'a Label<List>> {
    if let Some(reference) = reference {
        return household.lists.find(reference);
    }
    household.lists.by_id(household.default_list).or(household.lists.first()).ok_or_else(|| {
        Code::NotFound
            .because("Grocy has no shopping list. Make one with record_create (shopping_lists).")
    })
}

/// As [`list`], for a change that is too large to fall to whichever list comes first.
pub fn certain_list<'a>(
    household: &'a Household,
    reference: Option<&str>,
) -> Result<&'a Label<List>> {
    let lists = &household.lists;
    if reference.is_none() && lists.len() > 1 && lists.by_id(household.default_list).is_none() {
        return Err(Code::AmbiguousName
            .because("There are several shopping lists. Say which with list.")
            .with("candidates", lists.iter().map(Named::brief).collect::<Vec<_>>()));
    }
    list(household, reference)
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
    pub fn new(household: &Household, named: Option<&str>, mut items: Vec<Item>) -> Result<Self> {
        let chosen = list(household, named)?.id;
        items.retain(|item| named.is_none() || item.list == chosen);
        items.sort_by_key(|item| item.id);
        items.dedup_by_key(|item| item.id);
        Ok(Self { chosen, is_named: named.is_some(), items })
    }

    pub fn on(&self, list: Id<List>) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.list == list)
    }

    /// Whether more ticked items, or more products, could not change what [`Lists::find`] gives.
    /// `with_ticked` says that the ticked items of that name or id are loaded.
    pub fn is_certain(
        &self,
        household: &Household,
        reference: &str,
        marking: Option<bool>,
        with_ticked: bool,
    ) -> bool {
        let Ok(item) = self.search(household, reference, marking, Search::Trial) else {
            return false;
        };
        let is_exact = names::any_id(reference) == Some(item.id)
            || names::fold(&item.name(household)) == names::fold(reference);
        let is_open = !item.is_done && marking != Some(false);
        if with_ticked {
            is_open || is_exact
        } else {
            is_open && is_exact && item.list == self.chosen
        }
    }

    /// The chosen one first.
    pub fn in_order<'a>(&self, household: &'a Household) -> Vec<&'a Label<List>> {
        let mut lists: Vec<_> = household.lists.iter().collect();
        lists.sort_by_key(|list| list.id != self.chosen);
        lists
    }

    /// Those that have open items.
    pub fn others(&self, household: &Household) -> Vec<OtherList> {
        let other = |list: &Label<List>| {
            let open = self.on(list.id).filter(|item| !item.is_done).count();
            (open > 0 && list.id != self.chosen)
                .then(|| OtherList { name: list.name.clone(), open })
        };
        household.lists.iter().filter_map(other).collect()
    }

    /// The list to name in an answer about these items: the chosen one, unless none is on it.
    pub fn holding(&self, items: &[&Item]) -> Id<List> {
        let mut lists = items.iter().map(|item| item.list);
        lists.clone().find(|list| *list == self.chosen).or(lists.next()).unwrap_or(self.chosen)
    }

    /// By its own id, its text, or any reference to its product. `marking` is the done mark that
    /// it is to get: items that lack it are tried first. Of two alike, the chosen list's is meant.
    pub fn find(
        &self,
        household: &Household,
        reference: &str,
        marking: Option<bool>,
    ) -> Result<&Item> {
        let item = self.search(household, reference, marking, Search::Final)?;
        let (name, own) = (item.name(household), household.products.by_id(item.product));
        let is_its_product = |it: &Product| {
            own.is_some_and(|own| own.id == it.id || own.parent == Some(it.id))
                || names::same_words(&name, &it.name)
        };
        if !item.is_named_in_part(household, reference) {
            return Ok(item);
        }
        // "Milk" is not Oat milk where it is a product of its own, and "oranges" are no orange juice.
        let unlisted = match by_name(household, reference) {
            Some(named) => Some(named.name.as_str()).filter(|_| !is_its_product(named)),
            None => Some(reference).filter(|it| {
                names::has_each_word(&name, it) && !names::fold(&name).contains(&names::fold(it))
            }),
        };
        unlisted.map_or(Ok(item), |it| Err(self.offer(household, it, item)))
    }

    /// A key word may be another food, as "chicken" is beside chicken stock.
    pub fn find_to_remove(&self, household: &Household, reference: &str) -> Result<&Item> {
        let item = self.find(household, reference, None)?;
        let is_key_word = item.is_named_in_part(household, reference)
            && names::has_each_word(&item.name(household), reference)
            && by_name(household, reference).is_none();
        if is_key_word { Err(self.offer(household, reference, item)) } else { Ok(item) }
    }

    fn offer(&self, household: &Household, unlisted: &str, item: &Item) -> Problem {
        Code::NoMatch
            .because(format!("{unlisted} is not listed. If the candidate is meant, give its name."))
            .with("candidates", [item.shown_beside(household, self.chosen)])
    }

    /// Whether [`Lists::find`] must know all products, to tell that the reference names no other.
    pub fn needs_all_products(
        &self,
        household: &Household,
        reference: &str,
        marking: Option<bool>,
    ) -> bool {
        let found = self.search(household, reference, marking, Search::Trial);
        found.is_ok_and(|item| item.is_named_in_part(household, reference))
    }

    fn search(
        &self,
        household: &Household,
        reference: &str,
        marking: Option<bool>,
        search: Search,
    ) -> Result<&Item> {
        let is_done = marking == Some(false);
        let near: Vec<&Item> = self.on(self.chosen).collect();
        let all: Vec<&Item> =
            self.items.iter().filter(|it| household.lists.by_id(it.list).is_some()).collect();
        let is_named_so = |item: &&Item| {
            names::fold(&item.name(household)) == names::fold(reference)
                && (marking.is_none() || item.is_done == is_done)
        };
        let shown = |id| -> Option<ShownItem> {
            Some(
                all.iter().find(|it| it.id == Id::stored(id))?.shown_beside(household, self.chosen),
            )
        };
        let described = |problem: Problem| match search {
            Search::Final => problem.with_candidates(shown),
            Search::Trial => problem,
        };
        if near.len() == all.len() || near.iter().any(is_named_so) {
            return find_among(household, &near, reference, is_done, search).map_err(described);
        }
        find_among(household, &all, reference, is_done, search).or_else(|problem| {
            let on_chosen = (problem.code == Code::AmbiguousName)
                .then(|| find_among(household, &near, reference, is_done, search).ok())
                .flatten();
            on_chosen.filter(|item| item.is_done == is_done).ok_or_else(|| described(problem))
        })
    }
}

fn by_name<'a>(household: &'a Household, name: &str) -> Option<&'a Product> {
    household.products.only_named(name).or_else(|| household.products.loosely(name).ok()?)
}

impl Item {
    fn is_named_in_part(&self, household: &Household, reference: &str) -> bool {
        names::any_id(reference) != Some(self.id)
            && !names::same_words(reference, &self.name(household))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Search {
    /// While loading: it notes no match, and goes by the items' names alone.
    Trial,
    Final,
}

fn find_among<'a>(
    household: &Household,
    items: &[&'a Item],
    reference: &str,
    is_done: bool,
    search: Search,
) -> Result<&'a Item> {
    let labels_with = |is_done: bool| {
        let label =
            |item: &&Item| Label::new(item.id, item.name(household), item.is_done == is_done);
        let table = Table::new(RecordKind::ShoppingItem, items.iter().map(label));
        if search == Search::Final { table.noting(&household.notes) } else { table }
    };
    let (labels, others) = (labels_with(is_done), labels_with(!is_done));
    // A loose name finds only what a table holds as current.
    let found = labels.find(reference).or_else(|problem| match problem.code {
        Code::NoMatch => others.find(reference).map_err(|_| problem),
        _ => Err(problem),
    });
    let id = match found {
        // Bare digits name an item here, so only longer codes can be a product's.
        Err(problem) if problem.code == Code::NoMatch && search == Search::Final => {
            let is_meant = |it: &Picked<'_>| {
                it.barcode.is_some() || names::bare_id::<Item>(reference).is_none()
            };
            let Some(picked) = products::peek(household, reference).filter(is_meant) else {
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
        let household = Household {
            lists: Table::new(RecordKind::ShoppingList, [1, 2, 3].map(list)),
            ..household()
        };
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
            let found = lists.find(&household, reference, marking).map(|it| it.id);
            assert_eq!(found.map_err(|it| it.code), expected.map(Id::stored), "{reference}");
        }
    }
}
