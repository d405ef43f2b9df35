use super::*;
use crate::tools::fixture::*;

impl InMemory<(Shelf, Habits)> for StockList {
    fn data(&self, home: &Home, _: &Household) -> Result<(Shelf, Habits)> {
        Ok((home.shelf(), home.habits()))
    }
}

#[test]
fn a_search_finds_its_words_in_any_order_and_number() {
    let home = Home::seeded().with_product("Apple juice", "Bottle");
    home.read::<StockList>(json!({"search": "tomatoes"})).lists(&["Sieved tomatoes", "Tomato"]);
    home.read::<StockList>(json!({"search": "juices apple"})).lists(&["Apple juice"]);
}

#[test]
fn a_status_picks_its_products() {
    for (status, expected) in
        [("expired", json!({"name": "Yoghurt"})), ("low", json!({"name": "Butter", "missing": 2}))]
    {
        Home::seeded()
            .read::<StockList>(json!({"status": status}))
            .has(json!({"items": [expected]}));
    }
}

#[test]
fn an_unknown_place_is_refused() {
    Home::seeded().read::<StockList>(json!({"location": "Attic"})).is_refused("NO_MATCH", "Attic");
}

#[test]
fn a_row_says_where_the_product_is() {
    Home::seeded()
        .read::<StockList>(json!({"search": "Butter"}))
        .has(json!({"items": [{"location": "Fridge"}]}));
}

#[test]
fn the_earliest_date_comes_with_its_own_amount() {
    Home::seeded()
        .read::<StockList>(json!({"search": "Yoghurt"}))
        .has(json!({"items": [{"amount": 10, "due": "2026-03-04", "due_amount": 1}]}));
}

#[test]
fn doubtful_stock_comes_likeliest_first_and_a_check_settles_it() {
    let old = json!({"amount": 1, "purchased_date": "<-30>", "best_before_date": "<-20>"});
    let home = Home::seeded().stocked("Pesto", old).bought_before("Rice", 1, &[16, 9, 2]);
    let doubtful = |home: &Home| home.read::<StockList>(json!({"status": "doubtful"}));
    doubtful(&home).warns("estimates").has(json!({"items": [
        {"name": "Pesto", "probably_left": 0, "why": "20 days past its date"},
        {"name": "Rice", "amount": 3, "probably_left": 1, "why": "…"},
        {"name": "Yoghurt", "amount": 10, "probably_left": 9, "why": "…usually bought every 14"},
    ]}));
    let checked = json!({"userfields": {"last_checked": day(-1)}});
    doubtful(&home.changed("products", 27, checked)).lists(&["Rice", "Yoghurt"]);
}
