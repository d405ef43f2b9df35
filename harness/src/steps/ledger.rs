//! Random stock calls and undos, held against a ledger that knows only sums by product and place.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use cucumber::then;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::Story;

/// Seed products: id, a unit, stock units in one of it, and whether Grocy can move and open it.
const PRODUCTS: [(i64, &str, &str, bool); 5] = [
    (1, "pack", "10", true),
    (2, "g", "0.001", true),
    (3, "kg", "1000", true),
    (4, "g", "1", false),
    (7, "ml", "0.001", true),
];
const PLACES: [i64; 3] = [2, 3, 4];

type Ledger = BTreeMap<(i64, i64), Decimal>;
type Change = Vec<((i64, i64), Decimal)>;

async fn grocys_ledger(story: &Story) -> Result<Ledger> {
    let mut ledger = Ledger::new();
    for entry in story.stage().rows("stock").await? {
        let amount = Decimal::try_from(entry["amount"].as_f64().context("an amount")?)?;
        ensure!(amount > Decimal::new(1, 7), "an empty or negative entry was left behind: {entry}");
        *ledger
            .entry((
                entry["product_id"].as_i64().context("a product")?,
                entry["location_id"].as_i64().context("a place")?,
            ))
            .or_default() += amount;
    }
    Ok(ledger.into_iter().map(|(key, amount)| (key, amount.round_dp(7))).collect())
}

/// A call, and how it changes the ledger; `None` if it must be refused for lack of stock.
fn random_call(
    random: &mut fastrand::Rng,
    ledger: &Ledger,
) -> Result<(&'static str, Value, Option<Change>)> {
    let (product, unit, factor, can_move) = PRODUCTS[random.usize(..PRODUCTS.len())];
    let first = random.usize(..PLACES.len());
    let (place, other) =
        (PLACES[first], PLACES[(first + random.usize(1..PLACES.len())) % PLACES.len()]);
    let (factor, there): (Decimal, _) =
        (factor.parse()?, ledger.get(&(product, place)).copied().unwrap_or_default());
    // Tenths are the amounts that binary floats get wrong; "all there is" is where that shows.
    let amount = if random.u8(..4) == 0 && !there.is_zero() {
        there / factor
    } else {
        Decimal::new(random.i64(1..40), 1)
            * if factor < Decimal::ONE { Decimal::ONE_HUNDRED } else { Decimal::ONE }
    };
    let (stock, here) = (amount * factor, format!("#{place}"));
    let item = json!({"product": format!("#{product}"), "amount": amount.normalize().to_string(), "unit": unit});
    let with = |more: Value| {
        item.as_object()
            .into_iter()
            .chain(more.as_object())
            .flatten()
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect::<Value>()
    };
    Ok(match random.u8(..if can_move { 10 } else { 7 }) {
        0..3 => (
            "stock_add",
            json!({"items": [with(json!({"location": here, "due": format!("+{}d", random.u8(20..24))}))]}),
            Some(vec![((product, place), stock)]),
        ),
        3..6 => (
            "stock_consume",
            json!({"items": [with(json!({"location": here}))]}),
            (stock <= there).then(|| vec![((product, place), -stock)]),
        ),
        6 => (
            "stock_count",
            json!({"items": [with(json!({"location": here}))]}),
            Some(vec![((product, place), stock - there)]),
        ),
        7..9 => {
            let change = vec![((product, place), -stock), ((product, other), stock)];
            (
                "stock_move",
                with(json!({"from_location": here, "to_location": format!("#{other}")})),
                (stock <= there).then_some(change),
            )
        }
        _ => ("stock_open", item.clone(), Some(Vec::new())),
    })
}

#[then(
    regex = r"^after (\d+) random stock calls and undos from seed (\d+), Grocy agrees with a decimal ledger$"
)]
async fn agrees(story: &mut Story, calls: usize, seed: u64) -> Result<()> {
    let (mut random, mut ledger) = (fastrand::Rng::with_seed(seed), grocys_ledger(story).await?);
    let (mut undoable, mut tally) =
        (Vec::<(Value, Change)>::new(), BTreeMap::<String, usize>::new());
    for number in 1..=calls {
        let (tool, arguments, change) = if random.u8(..4) == 0 && !undoable.is_empty() {
            // Mostly a recent call, as people undo; sometimes any.
            let earliest = if random.u8(..4) == 0 { 0 } else { undoable.len().saturating_sub(3) };
            let (handle, change) = undoable.remove(random.usize(earliest..undoable.len()));
            (
                "undo",
                json!({"handle": handle}),
                Some(change.into_iter().map(|(key, amount)| (key, -amount)).collect()),
            )
        } else {
            random_call(&mut random, &ledger)?
        };
        story.call(tool, arguments.clone()).await?;
        let (answer, context) = (&story.answer, format!("call {number}: {tool} {arguments}"));
        let outcome = answer["code"].as_str().unwrap_or("done");
        match (tool, outcome, change) {
            (_, "done", Some(change)) if answer["verified"] == true => {
                change.iter().for_each(|(key, amount)| *ledger.entry(*key).or_default() += amount);
                undoable.extend(answer.get("undo").map(|handle| (handle.clone(), change)));
            }
            // The ledger knows neither what is open nor how Grocy has merged its entries.
            (_, "INSUFFICIENT_STOCK", None)
            | ("stock_open", "INSUFFICIENT_STOCK", _)
            | ("undo", "UNSAFE_UNDO", _)
                if answer["changed"] == false => {}
            _ => anyhow::bail!("{context} answered {answer}"),
        }
        *tally.entry(format!("{tool} {outcome}")).or_default() += 1;
        ledger.retain(|_, amount| !amount.is_zero());
        let grocy = grocys_ledger(story).await.context(context.clone())?;
        ensure!(grocy == ledger, "after {context}, Grocy has {grocy:?} but the ledger {ledger:?}");
    }
    println!("{tally:#?}");
    for tool in ["stock_add", "stock_consume", "stock_count", "stock_move", "stock_open", "undo"] {
        ensure!(
            tally.get(&format!("{tool} done")).is_some_and(|done| *done >= calls / 50),
            "too few of {tool} were done to prove anything: {tally:?}"
        );
    }
    Ok(())
}
