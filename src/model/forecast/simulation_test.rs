//! Forecasts on made-up journals: some that can be worked out by hand, and seeded households.

use fastrand::Rng;

use super::*;
use crate::model::RecordKind;
use crate::model::fixture::*;

/// Flour, with this stock and these rows: a day, a kind and a signed amount.
fn forecast_of<T>(
    stock: f64,
    rows: &[(i64, BookingKind, f64)],
    look: impl Fn(Forecast<'_>) -> T,
) -> T {
    let (household, mut usage) = (household(), Usage::default());
    for &(offset, kind, amount) in rows {
        let (amount, on) = (exact(&amount.to_string()), Some(day(offset)));
        usage.add(&Booking {
            product: FLOUR,
            kind,
            amount,
            used: on,
            purchased: on,
            ..Booking::default()
        });
    }
    let shelf = shelf(&[(FLOUR, &stock.to_string(), 10)]);
    look(usage.forecast(&household, &product(&household, FLOUR), &shelf))
}

fn every(
    days: usize,
    span: std::ops::RangeInclusive<i64>,
    kind: BookingKind,
    amount: f64,
) -> Vec<(i64, BookingKind, f64)> {
    span.step_by(days).map(|offset| (offset, kind, -amount)).collect()
}

#[test]
fn plain_histories_give_the_date_that_a_person_would_work_out() {
    use BookingKind::*;
    let daily = |span, amount| every(1, span, Consume, amount);
    let restocked = [daily(-60..=-41, 20.0), vec![(-19, Purchase, 600.0)], daily(-19..=0, 20.0)];
    #[rustfmt::skip]
    let table = [
        ("20 a day", 200.0, daily(-40..=0, 20.0), Ok(10)),
        ("not yet today", 200.0, daily(-40..=-1, 20.0), Ok(9)),
        ("a pack every ten days", 2.0, every(10, -54..=-4, Consume, 1.0), Ok(16)),
        ("each Saturday", 2.0, every(7, -62..=-6, Consume, 1.0), Ok(8)),
        ("only counted", 500.0, every(7, -33..=-5, Count, 350.0), Ok(5)),
        ("twice as much of late", 200.0, [daily(-99..=-28, 20.0), daily(-27..=0, 40.0)].concat(), Ok(5)),
        ("three weeks without any", 200.0, restocked.concat(), Ok(10)),
        ("none left", 0.0, daily(-40..=-3, 20.0), Ok(0)),
        ("ten days", 200.0, daily(-9..=0, 20.0), Err("too few booked uses")),
        ("three uses", 200.0, every(20, -40..=0, Consume, 20.0), Err("too few booked uses")),
        ("only bought", 200.0, every(7, -70..=0, Purchase, -20.0), Err("too few booked uses")),
        ("given up", 200.0, daily(-90..=-40, 20.0), Err("not used lately")),
        ("one feast", 200.0, [every(9, -45..=0, Consume, 5.0), daily(-20..=-20, 900.0)].concat(), Err("use is erratic")),
        ("a sack", 90_000.0, daily(-40..=0, 20.0), Err("lasts over two years")),
    ];
    for (name, stock, rows, days) in table {
        let run_out = forecast_of(stock, &rows, |it| it.run_out());
        assert_eq!(run_out.map(|it| it.runs_out), days.map(day), "{name}");
        assert!(run_out.iter().all(|it| it.earliest <= it.runs_out && it.runs_out <= it.latest));
    }
}

#[test]
fn what_is_not_used_by_its_date_spoils_and_what_runs_out_is_lacking() {
    let (household, rows) = (household(), every(1, -40..=0, BookingKind::Consume, 20.0));
    let stock =
        shelf(&[(FLOUR, "150", 5), (FLOUR, "150", 10), (FLOUR, "100", 90), (FLOUR, "9", -1)]);
    let left = forecast_of(400.0, &rows, |it| it.left_to_spoil(&household, &stock).unwrap());
    let left: Vec<_> = left.iter().map(|it| (it.amount, it.due)).collect();
    assert_eq!(left, [(exact("50"), Some(day(5))), (exact("50"), Some(day(10)))]);
    for (listed, lacking) in [("0", Some("40")), ("20", Some("20")), ("40", None)] {
        let found = forecast_of(100.0, &rows, |it| it.lacking(exact(listed), day(6)));
        assert_eq!(found, lacking.map(exact));
    }
}

#[test]
fn what_has_expired_or_will_does_not_last() {
    let (household, mut usage) = (household(), Usage::default());
    for offset in -40..=0 {
        let (amount, used) = (exact("-20"), Some(day(offset)));
        usage.add(&Booking {
            product: FLOUR,
            kind: BookingKind::Consume,
            amount,
            used,
            ..Booking::default()
        });
    }
    #[rustfmt::skip]
    let table = [
        (false, vec![(FLOUR, "200", -1), (FLOUR, "100", 90)], "0", 15, None),
        (true, vec![(FLOUR, "200", -1), (FLOUR, "100", 90)], "200", 5, Some("60")),
        (true, vec![(FLOUR, "400", 3)], "340", 3, Some("100")),
        (true, vec![(FLOUR, "400", 3), (FLOUR, "200", 90)], "340", 13, None),
        (true, vec![(FLOUR, "400", -3)], "400", 0, Some("160")),
    ];
    for (expires, stock, expiring, days, lacking) in table {
        let mut household = household.clone();
        let flour = Product { expires, ..product(&household, FLOUR) };
        household.products = crate::model::Table::new(RecordKind::Product, [flour.clone()]);
        let found = usage.forecast(&household, &flour, &shelf(&stock));
        let run_out = found.run_out().unwrap();
        assert_eq!((found.expiring, run_out.runs_out), (exact(expiring), day(days)));
        assert!(!expires || stock.iter().any(|it| run_out.latest <= day(it.2.max(0))));
        assert_eq!(found.lacking(Exact::ZERO, day(7)), lacking.map(exact));
    }
}

const HABITS: [&str; 5] = ["Steady", "Weekly", "Bursty", "Changing", "With gaps in stock"];
const HOUSEHOLDS: u64 = 400;

/// How much a household wants on each day from `start` on, with about 100 a day in the end.
fn wants(habit: &str, rng: &mut Rng, start: i64) -> Vec<f64> {
    let (chance, busy_days, first_busy) = (0.5 + rng.f64() / 2.0, rng.i64(1..=3), rng.i64(0..7));
    let (changed, factor) =
        (-rng.i64(21..=60), (1.5 + rng.f64() * 1.5).powi([1, -1][rng.usize(..2)]));
    let mut is_in_burst = false;
    let want = |offset: i64| {
        is_in_burst = rng.f64() < if is_in_burst { 2.0 / 3.0 } else { 1.0 / 6.0 };
        let (chance, scale) = match habit {
            "Weekly" if (offset + first_busy).rem_euclid(7) < busy_days => {
                (0.9, 7.0 / busy_days as f64)
            }
            "Weekly" => (0.0, 0.0),
            "Bursty" => (f64::from(u8::from(is_in_burst)), 3.0),
            "Changing" if offset < changed => (chance, factor / chance),
            _ => (chance, 1.0 / chance),
        };
        if rng.f64() < chance { (scale * (50.0 + 100.0 * rng.f64())).round() } else { 0.0 }
    };
    (start..400).map(want).collect()
}

/// The forecast, that of a plain average and the truth, in days from today.
fn trial(habit: &str, seed: u64) -> (Option<[i64; 3]>, i64, i64) {
    let mut rng = Rng::with_seed(seed);
    let (start, pack) = (-rng.i64(90..=180), f64::from(rng.i32(15..=45)) * 100.0);
    let (mut rows, mut stock, mut used, mut wait) = (Vec::new(), 0.0, 0.0, 0);
    let mut days = (start..).zip(wants(habit, &mut rng, start));
    for (offset, want) in days.by_ref().take((1 - start) as usize) {
        let runs_dry = habit == "With gaps in stock" && offset < 0;
        if stock <= (if runs_dry { 0.0 } else { want }) {
            wait -= 1;
            if wait <= 0 || !runs_dry {
                rows.push((offset, BookingKind::Purchase, pack));
                (stock, wait) = (stock + pack, rng.i64(5..=25));
            }
        }
        let taken = want.min(stock);
        rows.extend((taken > 0.0).then_some((offset, BookingKind::Consume, -taken)));
        (stock, used) = (stock - taken, used + taken);
    }
    let offset = |date: Date| date.duration_since(TODAY).as_hours() / 24;
    let forecast = forecast_of(stock, &rows, |it| it.run_out().ok());
    let plain = (stock / (used / (1 - start) as f64)).ceil() as i64;
    let (truth, _) = days
        .find(|(_, want)| {
            stock -= want;
            stock <= 0.0
        })
        .unwrap();
    (forecast.map(|it| [it.earliest, it.runs_out, it.latest].map(offset)), plain, truth)
}

#[test]
fn the_range_holds_the_true_date_and_beats_a_plain_average() {
    let trials = |habit| (0..HOUSEHOLDS).map(move |seed| trial(habit, seed)).collect::<Vec<_>>();
    let each = HABITS.map(|habit| (habit, trials(habit)));
    let all = ("All", each.iter().flat_map(|(_, trials)| trials.clone()).collect());
    let mut table = String::new();
    for (habit, trials) in each.into_iter().chain([all]) {
        let dated: Vec<_> =
            trials.iter().filter_map(|(it, plain, truth)| Some(((*it)?, *plain, *truth))).collect();
        let mean = |of: fn(&([i64; 3], i64, i64)) -> i64| {
            dated.iter().map(of).sum::<i64>() as f64 / dated.len() as f64
        };
        let within = mean(|([earliest, _, latest], _, truth)| {
            100 * i64::from((earliest..=latest).contains(&truth))
        });
        let width = mean(|([earliest, _, latest], ..)| latest - earliest);
        let error = mean(|([_, date, _], _, truth)| (date - truth).abs());
        let plain = mean(|(_, plain, truth)| (plain - truth).abs());
        let share = 100.0 * dated.len() as f64 / trials.len() as f64;
        table += &format!(
            "| {habit} | {share:.0}% | {within:.0}% | {width:.1} | {error:.2} | {plain:.2} |\n"
        );
        assert!(share >= 90.0 && within >= 80.0 && (error < plain || habit != "All"), "{table}");
    }
    assert!(
        include_str!("../../../docs/benchmarks.md").contains(&table),
        "the page should say:\n{table}"
    );
}
