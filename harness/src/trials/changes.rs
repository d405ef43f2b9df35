//! What differs between two snapshots, as the changes that a trial's patterns speak of.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::facts::{Entry, Facts, Ingredient, Item, Meal, Product, Recipe};

/// Its `kind`, and those fields of that kind that have a value.
pub type Change = Map<String, Value>;

pub fn between(before: &Facts, after: &Facts) -> Vec<Change> {
    let mut it = Comparison { before, after, changes: Vec::new(), mentioned: BTreeSet::new() };
    it.stock();
    it.lists();
    it.chores();
    it.tasks();
    it.meals();
    it.recipes();
    it.products();
    it.stores();
    it.changes
}

struct Comparison<'a> {
    before: &'a Facts,
    after: &'a Facts,
    changes: Vec<Change>,
    /// The products that a change has named.
    mentioned: BTreeSet<i64>,
}

impl<'a> Comparison<'a> {
    fn add(&mut self, change: Value) {
        let Value::Object(mut change) = change else { unreachable!("a change is an object") };
        change.retain(|_, value| !value.is_null() && *value != json!([]));
        self.changes.push(change);
    }

    /// An undo can remove a product along with its stock.
    fn product(&self, id: i64) -> Option<&'a Product> {
        self.after.product(id).or(self.before.product(id))
    }

    fn is_new(&self, product: i64) -> bool {
        self.before.product(product).is_none()
    }

    fn stock(&mut self) {
        let (before, after) = (self.before, self.after);
        for ((id, place), both) in
            grouped(&before.entries, &after.entries, |it| (it.product, it.place_id))
        {
            let growth_of = |value: fn(&Entry) -> f64| both.growth(value);
            let (change, opened) = (growth_of(|it| it.amount), growth_of(|it| it.opened));
            let due_in = both.risen(|it| it.due_in);
            if change.is_none() && opened.is_none() && due_in.is_empty() {
                continue;
            }
            let spent = |facts: &Facts| facts.product(id).map_or(0.0, |it| it.spent);
            let spoiled = |facts: &Facts| {
                let row = facts.spoilage.iter().find(|it| (it.product, it.place_id) == (id, place));
                row.map_or(0.0, |it| it.amount)
            };
            let product = self.product(id);
            self.mentioned.insert(id);
            self.add(json!({
                "kind": "stock",
                "product": product.map(|it| &it.name),
                "place": both.latest().place,
                "unit": product.map(|it| &it.unit),
                "change": change,
                "opened": opened,
                "due_in": due_in,
                "spent": nonzero(spent(after) - spent(before)),
                "store": both.risen(|it| it.store.clone()).iter().flatten().collect::<Vec<_>>(),
                "spoiled": nonzero(spoiled(after) - spoiled(before)),
                "new": self.is_new(id),
            }));
        }
    }

    fn lists(&mut self) {
        let key = |it: &Item| (it.list_id, it.product.ok_or_else(|| it.name.clone()));
        for both in grouped(&self.before.items, &self.after.items, key).into_values() {
            let Some(change) = both.growth(|it| it.amount) else { continue };
            let item = both.latest();
            self.mentioned.extend(item.product);
            self.add(json!({
                "kind": "list",
                "list": item.list,
                "item": item.name,
                "unit": item.unit,
                "change": change,
                "new": item.product.is_some_and(|id| self.is_new(id)),
            }));
        }
    }

    fn chores(&mut self) {
        let (before, after) = (&self.before.executions, &self.after.executions);
        for both in grouped(before, after, |it| it.id).into_values() {
            let it = both.latest();
            for change in both.comings_and_goings() {
                self.add(json!({
                    "kind": "chore",
                    "chore": it.chore,
                    "by": it.person,
                    "day": it.day,
                    "skipped": it.skipped == 1,
                    "change": change,
                }));
            }
        }
    }

    fn tasks(&mut self) {
        let tasks = grouped(&self.before.tasks, &self.after.tasks, |it| it.id);
        for both in tasks.into_values().filter(|both| both.before != both.after) {
            let it = both.latest();
            self.add(json!({
                "kind": "task",
                "task": it.name,
                "due_in": it.due_in,
                "done": it.done == 1,
                "for": it.person,
            }));
        }
    }

    fn meals(&mut self) {
        // By content, so that a meal that is moved counts as removed and added.
        let key = |it: &Meal| {
            let note = (it.recipe.is_none() && it.product.is_none()).then(|| it.name.clone());
            (it.day, it.recipe, it.product, note, it.servings.map(f64::to_bits))
        };
        for both in grouped(&self.before.meals, &self.after.meals, key).into_values() {
            let it = both.latest();
            for change in both.comings_and_goings() {
                self.mentioned.extend(it.product);
                self.add(json!({
                    "kind": "meal",
                    "meal": it.name,
                    "day": it.day,
                    "servings": it.servings,
                    "change": change,
                }));
            }
        }
    }

    fn recipes(&mut self) {
        for both in grouped(&self.before.recipes, &self.after.recipes, |it| it.id).into_values() {
            if let ([old], [new]) = (&both.before[..], &both.after[..])
                && self.is_same_recipe(old, new)
            {
                continue;
            }
            let recipe = both.latest();
            let ids: Vec<i64> = recipe.ingredients.iter().map(|it| it.product).collect();
            let names = |only_new: bool| {
                let ids = ids.iter().filter(|id| !only_new || self.is_new(**id));
                let names: Vec<_> = ids.filter_map(|id| Some(&*self.product(*id)?.name)).collect();
                (!names.is_empty()).then(|| names.join(", "))
            };
            self.add(json!({
                "kind": "recipe",
                "recipe": recipe.name,
                "servings": recipe.servings,
                "ingredients": names(false),
                "new_products": names(true),
            "tags": recipe.tags,
            }));
            self.mentioned.extend(ids);
        }
    }

    fn is_same_recipe(&self, old: &Recipe, new: &Recipe) -> bool {
        // A purchase can give a product another unit or a conversion, which restates its amounts.
        let is_same = |(old, new): (&Ingredient, &Ingredient)| {
            let unit = |facts: &'a Facts| facts.product(old.product).map(|it| &it.unit);
            let differs = old.amount.zip(new.amount).and_then(|(old, new)| nonzero(new - old));
            old.product == new.product
                && (differs.is_none() || unit(self.before) != unit(self.after))
        };
        (&old.name, &old.description, &old.tags, old.servings, old.ingredients.len())
            == (&new.name, &new.description, &new.tags, new.servings, new.ingredients.len())
            && old.ingredients.iter().zip(&new.ingredients).all(is_same)
    }

    fn stores(&mut self) {
        let stores = grouped(&self.before.stores, &self.after.stores, |it| it.id);
        for both in stores.into_values().filter(|both| both.before != both.after) {
            let aisles = both.after.first().map(|it| &it.aisles);
            self.add(json!({"kind": "store", "store": both.latest().name, "aisles": aisles}));
        }
    }

    fn products(&mut self) {
        for it in &self.after.products {
            let is_change = match self.before.product(it.id) {
                Some(old) => old.name != it.name || nonzero(it.min_stock - old.min_stock).is_some(),
                None => !self.mentioned.contains(&it.id),
            };
            if is_change {
                self.add(json!({
                    "kind": "product",
                    "product": it.name,
                    "min_stock": nonzero(it.min_stock),
                    "new": self.is_new(it.id),
                }));
            }
        }
    }
}

/// The rows that share a key. At least one side has some.
struct Group<'a, Row> {
    before: Vec<&'a Row>,
    after: Vec<&'a Row>,
}

fn grouped<'a, Row, Key: Ord>(
    before: impl IntoIterator<Item = &'a Row>,
    after: impl IntoIterator<Item = &'a Row>,
    key: impl Fn(&Row) -> Key,
) -> BTreeMap<Key, Group<'a, Row>> {
    let mut groups = BTreeMap::new();
    let empty = || Group { before: Vec::new(), after: Vec::new() };
    for row in before {
        groups.entry(key(row)).or_insert_with(empty).before.push(row);
    }
    for row in after {
        groups.entry(key(row)).or_insert_with(empty).after.push(row);
    }
    groups
}

impl<'a, Row> Group<'a, Row> {
    fn latest(&self) -> &'a Row {
        self.after.first().or(self.before.first()).expect("a group has a row")
    }

    fn growth(&self, value: impl Fn(&Row) -> f64) -> Option<f64> {
        let total = |rows: &[&Row]| rows.iter().map(|row| value(row)).sum::<f64>();
        nonzero(total(&self.after) - total(&self.before))
    }

    /// A 1 for each row that came, or a -1 for each that went.
    fn comings_and_goings(&self) -> Vec<i8> {
        let (before, after) = (self.before.len(), self.after.len());
        vec![if after > before { 1 } else { -1 }; after.abs_diff(before)]
    }
}

impl Group<'_, Entry> {
    /// The dates, or stores, under which there is more than there was.
    fn risen<Key: Ord>(&self, key: impl Fn(&Entry) -> Key) -> Vec<Key> {
        let mut groups = grouped(self.before.iter().copied(), self.after.iter().copied(), key);
        groups.retain(|_, both| both.growth(|it| it.amount) > Some(0.0));
        groups.into_keys().collect()
    }
}

/// Rounded, since Grocy's floats leave crumbs.
fn nonzero(amount: f64) -> Option<f64> {
    Some((amount * 1e6).round() / 1e6).filter(|it| *it != 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(before: Value, after: Value) -> Value {
        let facts = |json| serde_json::from_value::<Facts>(json).unwrap();
        json!(between(&facts(before), &facts(after)))
    }

    fn milk(spent: f64) -> Value {
        json!([{"id": 1, "name": "Milk", "unit": "Liter", "min_stock": 0, "spent": spent}])
    }

    fn entry(place: i64, amount: f64, opened: f64, due_in: i64) -> Value {
        json!({"product": 1, "place_id": place, "place": format!("Place {place}"),
            "amount": amount, "opened": opened, "due_in": due_in})
    }

    fn stocked(entries: &[Value]) -> Value {
        json!({"products": milk(0.0), "entries": entries})
    }

    #[test]
    fn a_purchase_shows_only_what_came_in() {
        let mut bought = entry(2, 2.0, 0.0, 9);
        bought["store"] = json!("Aldi");
        let old = entry(2, 1.0, 1.0, 1);
        assert_eq!(
            changes(
                json!({"products": milk(1.0), "entries": [old]}),
                json!({"products": milk(3.5), "entries": [old, bought]})
            ),
            json!([{"kind": "stock", "product": "Milk", "place": "Place 2", "unit": "Liter",
                "change": 2.0, "due_in": [9], "spent": 2.5, "store": ["Aldi"], "new": false}])
        );
    }

    #[test]
    fn an_entry_that_only_splits_is_no_change() {
        let split = [entry(2, 0.1, 0.0, 5), entry(2, 0.2, 0.0, 5)];
        assert_eq!(changes(stocked(&[entry(2, 0.3, 0.0, 5)]), stocked(&split)), json!([]));
    }

    #[test]
    fn moving_opening_dating_and_spoiling_are_changes() {
        let from = |after| changes(stocked(&[entry(2, 2.0, 0.0, 5)]), after);
        let moved = from(stocked(&[entry(3, 2.0, 0.0, 90)]));
        assert_eq!((&moved[0]["change"], &moved[0]["due_in"]), (&json!(-2.0), &Value::Null));
        assert_eq!((&moved[1]["change"], &moved[1]["due_in"]), (&json!(2.0), &json!([90])));
        assert_eq!(from(stocked(&[entry(2, 2.0, 2.0, 5)]))[0]["opened"], 2.0);
        assert_eq!(from(stocked(&[entry(2, 2.0, 0.0, 0)]))[0]["due_in"], json!([0]));
        let spoilage = json!([{"product": 1, "place_id": 2, "amount": 2}]);
        assert_eq!(from(json!({"products": milk(0.0), "spoilage": spoilage}))[0]["spoiled"], 2.0);
    }

    #[test]
    fn a_new_product_is_a_change_of_its_own_only_if_no_other_names_it() {
        assert_eq!(
            changes(json!({}), stocked(&[])),
            json!([{"kind": "product", "product": "Milk", "new": true}])
        );
        let item = json!({"list_id": 1, "list": "Shop", "product": 1, "name": "Milk", "amount": 2});
        assert_eq!(
            changes(json!({}), json!({"products": milk(0.0), "items": [item]})),
            json!([{"kind": "list", "list": "Shop", "item": "Milk", "change": 2.0, "new": true}])
        );
    }

    #[test]
    fn a_moved_meal_is_removed_and_added() {
        let on = |day: i64| json!({"meals": [{"recipe": 1, "name": "Soup", "day": day}]});
        assert_eq!(
            changes(on(1), on(2)),
            json!([{"kind": "meal", "meal": "Soup", "day": 1, "change": -1},
                {"kind": "meal", "meal": "Soup", "day": 2, "change": 1}])
        );
    }

    #[test]
    fn a_recipe_changes_with_an_amount_but_not_with_its_product_s_unit() {
        let soup = |amount: f64, unit: &str| {
            let ingredients = json!([{"product": 1, "amount": amount}]).to_string();
            let mut products = milk(0.0);
            products[0]["unit"] = json!(unit);
            json!({"products": products, "recipes": [{"id": 1, "name": "Soup", "ingredients": ingredients}]})
        };
        assert_eq!(changes(soup(1.0, "l"), soup(1000.0, "ml")), json!([]));
        assert_eq!(
            changes(soup(1.0, "l"), soup(2.0, "l")),
            json!([{"kind": "recipe", "recipe": "Soup", "ingredients": "Milk"}])
        );
    }
}
