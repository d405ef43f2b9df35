//! Grows the seed household to a given size, straight in the database.

use anyhow::Result;

use super::live::Live;

const SEED_PRODUCTS: usize = 30;

/// Each new product is called "Product N" and gets two stock entries. Each tenth gets a recipe of
/// six ingredients, and each fifth is bought in packs of six.
pub async fn grow(live: &Live, products: usize, journal_rows: usize) -> Result<()> {
    let numbers = |first: usize, last: usize| {
        format!(
            "WITH RECURSIVE numbers(n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM numbers WHERE n < {last})"
        )
    };
    let (first, added) = (SEED_PRODUCTS + 1, products - SEED_PRODUCTS);
    let (new, history) =
        (numbers(first, products), numbers(1, journal_rows.saturating_sub(2 * added).max(1)));
    let day = |offset: &str| format!("date('now', 'localtime', ({offset}) || ' days')");
    let (near, far, bought, long_ago) =
        (day("n % 60 - 5"), day("n % 300 + 60"), day("-7"), day("-(n % 700)"));
    live.bulk_sql(&format!(
        "{new} INSERT INTO products (id, name, location_id, qu_id_stock, qu_id_purchase, qu_id_consume, qu_id_price, product_group_id, min_stock_amount, default_best_before_days)
            SELECT n, 'Product ' || n, 2 + n % 2, 2, 2 + (n % 5 = 0), 2, 2, 1 + n % 3, 9 * (n % 20 = 0), 30 FROM numbers;
        {new} INSERT INTO quantity_unit_conversions (product_id, from_qu_id, to_qu_id, factor)
            SELECT n, 3, 2, 6 FROM numbers WHERE n % 5 = 0 UNION ALL SELECT n, 2, 3, 1.0 / 6 FROM numbers WHERE n % 5 = 0;
        INSERT INTO cache__quantity_unit_conversions_resolved (product_id, from_qu_id, to_qu_id, factor)
            SELECT id, 2, 2, 1 FROM products WHERE id >= {first}
            UNION ALL SELECT product_id, from_qu_id, to_qu_id, factor FROM quantity_unit_conversions WHERE product_id >= {first};
        {new} INSERT INTO product_barcodes (product_id, barcode, qu_id) SELECT n, 2100000000000 + n, 2 FROM numbers;
        {history} INSERT INTO stock_log (product_id, amount, used_date, stock_id, transaction_type, transaction_id, location_id, user_id, price, row_created_timestamp)
            SELECT {first} + n % {added}, -1, {long_ago}, 'c' || n, 'consume', 'c' || n, 2, 1, 1.5, {long_ago} || ' 12:00:00' FROM numbers;
        {new} INSERT INTO stock (product_id, amount, best_before_date, purchased_date, stock_id, price, location_id)
            SELECT n, 2, {near}, {bought}, 'a' || n, 1.5, 2 + n % 2 FROM numbers UNION ALL SELECT n, 3, {far}, {bought}, 'b' || n, 1.5, 2 + n % 2 FROM numbers;
        INSERT INTO stock_log (product_id, amount, best_before_date, purchased_date, stock_id, transaction_type, transaction_id, location_id, user_id, price)
            SELECT product_id, amount, best_before_date, purchased_date, stock_id, 'purchase', stock_id, location_id, 1, price FROM stock WHERE product_id >= {first};
        {new} INSERT INTO recipes (id, name, base_servings, desired_servings) SELECT n, 'Recipe ' || n, 2, 2 FROM numbers WHERE n % 10 = 0;
        INSERT INTO recipes_pos (recipe_id, product_id, amount, qu_id)
            SELECT recipes.id, products.id, 1, 2 FROM recipes JOIN products ON products.id BETWEEN recipes.id - 5 AND recipes.id WHERE recipes.id >= {first};"
    ))
    .await
}
