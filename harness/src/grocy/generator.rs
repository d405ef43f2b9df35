//! Grows the seed household to a given size, straight in the database.

use anyhow::Result;

use super::live::Live;

const SEED_PRODUCTS: usize = 30;

fn numbers(first: usize, last: usize) -> String {
    format!(
        "WITH RECURSIVE numbers(n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM numbers WHERE n < {last})"
    )
}

fn day(offset: &str) -> String {
    format!("date('now', 'localtime', ({offset}) || ' days')")
}

/// Each new product is called "Product N" and gets two stock entries. Each tenth gets a recipe of
/// six ingredients, and each fifth is bought in packs of six.
pub async fn grow(live: &Live, products: usize, journal_rows: usize) -> Result<()> {
    let (first, added) = (SEED_PRODUCTS + 1, products - SEED_PRODUCTS);
    let (new, history) =
        (numbers(first, products), numbers(1, journal_rows.saturating_sub(2 * added).max(1)));
    let (near, far, bought, long_ago) =
        (day("n % 60 - 5"), day("n % 300 + 60"), day("-7"), day("-(n % 700)"));
    live.bulk_sql(&format!(
        "{new} INSERT INTO products (id, name, location_id, qu_id_stock, qu_id_purchase, qu_id_consume, qu_id_price, product_group_id, min_stock_amount, default_best_before_days_after_freezing, default_best_before_days)
            SELECT n, 'Product ' || n, 2 + n % 2, 2, 2 + (n % 5 = 0), 2, 2, 1 + n % 3, 9 * (n % 20 = 0), 90, 30 FROM numbers;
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

pub const FIVE_YEARS: usize = 1826;

/// Grows it to 500 recipes and a list of a dozen things, and gives it a past. Five years are 100,000
/// journal rows, of which a third are purchases at slowly rising prices, 20,000 logged chores, 1,500
/// planned meals, 5,000 done tasks and 3,000 ticked list rows.
pub async fn age(live: &Live, products: usize, days: usize) -> Result<()> {
    let (first, added) = (SEED_PRODUCTS + 1, products - SEED_PRODUCTS);
    let spread = |in_five_years: usize| {
        let rows = in_five_years * days / FIVE_YEARS;
        (numbers(1, rows), day(&format!("n * {days} / {rows} - {days}")))
    };
    let ((bookings, booked), (chores, done), (meals, planned)) =
        (spread(100_000), spread(20_000), spread(1_500));
    let ((tasks, finished), (ticked, wanted)) = (spread(5_000), spread(3_000));
    let (recipes, listed) = (numbers(10_001, 10_495 - added / 10), numbers(1, 10));
    // Half of the rows are of forty staples, as in a real kitchen.
    let product = format!("{first} + n / 6 % (CASE n / 3 % 2 WHEN 0 THEN 40 ELSE {added} END)");
    live.bulk_sql(&format!(
        "{bookings} INSERT INTO stock_log (product_id, amount, purchased_date, used_date, spoiled, stock_id, transaction_type, transaction_id, location_id, shopping_location_id, user_id, price, row_created_timestamp)
           SELECT {product}, IIF(n % 3, -1, 2), {booked}, IIF(n % 3, {booked}, NULL), n % 3 AND n % 47 = 0, 'y' || (n / 3), IIF(n % 3, 'consume', 'purchase'), 'y' || n,
             2, IIF(n % 3, NULL, 1 + n % 7 % 2), 1, ROUND(1 + n / 100000.0 + n % 11 / 20.0, 2), {booked} || ' 00:00:00' FROM numbers;
         INSERT INTO chores (id, name, period_type, period_config, start_date, assignment_type, assignment_config, next_execution_assigned_to_user_id)
           VALUES (4, 'Take out the bins', 'weekly', 'monday,thursday', '2020-01-02 08:00:00', 'in-alphabetical-order', '1,2', 1);
         {chores} INSERT INTO chores_log (chore_id, tracked_time, scheduled_execution_time, done_by_user_id, row_created_timestamp)
           SELECT 1 + n % 4, {done} || ' 00:00:00', date({done}, -(n % 5 = 0) || ' days') || ' 00:00:00', 1 + n % 7 % 2, {done} || ' 00:00:00' FROM numbers;
         {meals} INSERT INTO meal_plan (day, type, recipe_id, recipe_servings, done) SELECT {planned}, 'recipe', 1 + n % 5, 2, 1 FROM numbers;
         {tasks} INSERT INTO tasks (name, done, done_timestamp) SELECT 'Errand ' || n, 1, {finished} || ' 00:00:00' FROM numbers;
         {ticked} INSERT INTO shopping_list (product_id, amount, qu_id, done, row_created_timestamp)
           SELECT {first} + n / 2 % IIF(n % 2, 40, {added}), 1, 2, 1, {wanted} || ' 00:00:00' FROM numbers;
         {listed} INSERT INTO shopping_list (product_id, amount, qu_id) SELECT {first} + n * n * 2, 1, 2 FROM numbers;
         INSERT INTO shopping_list (note, amount) VALUES ('Birthday candles', 1);
         {recipes} INSERT INTO recipes (id, name, base_servings, desired_servings) SELECT n, 'Dish ' || n, 2, 2 FROM numbers;
         {listed} INSERT INTO recipes_pos (recipe_id, product_id, amount, qu_id)
           SELECT recipes.id, {first} + (recipes.id * 6 + n) % {added}, 1, 2 FROM recipes JOIN numbers ON n <= 6 WHERE recipes.id > 10000;"
    ))
    .await?;
    grow(live, products, 0).await
}
