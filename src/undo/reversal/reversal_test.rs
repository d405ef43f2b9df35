//! Journals of one product, and what an undo makes of them.

use super::*;
use crate::model::fixture::*;
use crate::model::stock::{Entry, Lot};

/// A row is a kind, a signed amount, a stock id and a place; an entry is the last three. "F" is
/// the fridge, and "Po" is open in the pantry, and "P$" has a price. Each stock id has a due date of its own.
type Goods = (&'static str, &'static str, &'static str);

fn entry(id: i64, (amount, stock_id, place): Goods) -> Entry {
    Entry {
        id: Id::stored(id),
        product: EGGS,
        stock_id: stock_id.into(),
        amount: exact(amount.trim_start_matches('-')),
        float: exact(amount.trim_start_matches('-')).float(),
        due: Some(day(stock_id.bytes().next().unwrap().into())),
        location: Some(if place.starts_with('F') { FRIDGE } else { PANTRY }),
        is_open: place.ends_with('o'),
        price: place.ends_with('$').then_some(Exact::ONE),
        ..Entry::default()
    }
}

fn reversal(rows: &[(BookingKind, Goods)], stock: &[Goods], undone: &[i64]) -> Reversal {
    let row = |(id, &(kind, goods)): (i64, &(BookingKind, Goods))| {
        let pair = match kind {
            BookingKind::MoveFrom | BookingKind::EditBefore => Some(id),
            BookingKind::MoveTo | BookingKind::EditAfter => Some(id - 1),
            _ => None,
        };
        let it = entry(1, goods);
        let amount = if goods.0.starts_with('-') { -it.amount } else { it.amount };
        let (correlation, float) = (pair.map(|it| it.to_string()), amount.float());
        Booking { id: Id::stored(id), correlation, float, ..Booking::of(kind, &it, amount) }
    };
    let (household, id) = (household(), Id::stored(undone[0]));
    let shelf = Shelf::holding(&[EGGS], (1..).zip(stock).map(|(id, it)| entry(id, *it)).collect());
    let journal = ((1..).zip(rows).map(row).collect(), id);
    let undone: Runs = undone.iter().map(|it| Id::<Booking>::stored(*it)).collect();
    Reversal::of(&household, &product(&household, EGGS), &undone, journal, &shelf).unwrap()
}

#[test]
fn the_stock_ends_as_if_the_booking_had_not_been_made() {
    use BookingKind::*;
    let buy = |amount, stock_id| (Purchase, (amount, stock_id, "P"));
    let eat = |amount, stock_id| (Consume, (amount, stock_id, "P"));
    let edit = |from, to| [(EditBefore, (from, "a", "P")), (EditAfter, (to, "a", "P"))];
    let shift = [(MoveFrom, ("-2", "a", "P")), (MoveTo, ("2", "a", "F"))];
    let with =
        |first: &[(BookingKind, Goods)], then: &[(BookingKind, Goods)]| [first, then].concat();
    #[rustfmt::skip]
    let table: [(_, _, &[Goods], _, &[Goods], _); 12] = [
        ("a purchase", vec![buy("5", "a")], &[("5", "a", "P")], 1, &[], true),
        ("a use before another", vec![buy("5", "a"), eat("-2", "a"), eat("-1", "a")], &[("2", "a", "P")], 2, &[("4", "a", "P")], true),
        ("a merged purchase", vec![buy("2", "a"), buy("3", "a")], &[("5", "a", "P")], 2, &[("2", "a", "P")], false),
        ("a purchase, partly moved", with(&[buy("5", "a")], &shift), &[("3", "a", "P"), ("2", "a", "F")], 1, &[], false),
        ("a purchase, partly opened", vec![buy("5", "a"), (Open, ("1", "a", "Po"))], &[("1", "a", "Po"), ("4", "a2", "P")], 1, &[], false),
        ("a purchase eaten beside other stock", vec![buy("4", "b"), buy("5", "a"), eat("-2", "a")], &[("4", "b", "P"), ("3", "a", "P")], 2, &[("2", "b", "P")], false),
        ("a purchase, edited", with(&[buy("10", "a")], &edit("10", "1")), &[("1", "a", "P")], 1, &[], false),
        ("a move before an edit adds to the entry", with(&with(&[buy("2", "a")], &shift), &[(EditBefore, ("2", "a", "F")), (EditAfter, ("7", "a", "F"))]), &[("7", "a", "F")], 2, &[("7", "a", "P")], false),
        ("a use before an edit", with(&[buy("5", "a"), eat("-2", "a")], &edit("3", "9")), &[("9", "a", "P")], 2, &[("9", "a", "P")], false),
        ("a use before a count", vec![buy("5", "a"), eat("-2", "a"), (Count, ("7", "b", "P"))], &[("3", "a", "P"), ("7", "b", "P")], 2, &[("3", "a", "P"), ("7", "b", "P")], true),
        ("a move, partly eaten", with(&shift, &[(Consume, ("-1", "a", "F"))]), &[("1", "a", "F")], 1, &[("1", "a", "P")], false),
        ("a purchase that the web's undo has taken", vec![buy("4", "b"), buy("5", "a")], &[("4", "b", "P")], 2, &[("4", "b", "P")], false),
    ];
    for (name, rows, stock, undone, wanted, is_by_grocy) in table {
        let reversal = reversal(&rows, stock, &[undone]);
        let wanted: Holdings =
            wanted.iter().map(|it| entry(0, *it)).map(|it| (Lot::from(&it), it.amount)).collect();
        assert!(reversal.goal.target.agrees_with(&wanted), "{name}: {:?}", reversal.goal.target);
        assert!(
            reversal.goal.is_met_by(&reversal.after) && reversal.since.eaten.is_zero(),
            "{name}"
        );
        assert_eq!(!reversal.by_grocy.is_empty(), is_by_grocy, "{name}");
    }
}

#[test]
fn goods_that_were_eaten_cannot_be_unbought_though_more_came_later() {
    let rows =
        [("5", BookingKind::Purchase), ("-2", BookingKind::Consume), ("9", BookingKind::Purchase)];
    let rows = rows.map(|(amount, kind)| (kind, (amount, "a", "P")));
    let since = reversal(&rows, &[("12", "a", "P")], &[1]).since;
    assert_eq!((since.eaten, since.uses.to_string()), (exact("2"), "2".into()));
}

#[test]
fn an_undone_price_hides_no_goods_from_a_later_edit_and_passes_to_none() {
    use BookingKind::*;
    let (buy, eat) = ((Purchase, ("6", "a", "P")), (Consume, ("-2", "a", "P")));
    let edit = |from, to| [(EditBefore, from), (EditAfter, to)];
    let priced = [&[buy, eat][..], &edit(("4", "a", "P"), ("4", "a", "P$"))].concat();
    let then = |rows: &[(BookingKind, Goods)]| [&priced[..], rows].concat();
    #[rustfmt::skip]
    let table: [(_, &[Goods], &[i64], &[Goods]); 3] = [
        (then(&edit(("4", "a", "P$"), ("7", "a", "P$"))), &[("7", "a", "P$")], &[2, 3], &[("7", "a", "P")]),
        (then(&edit(("4", "a", "P$"), ("4", "a", "F$"))), &[("4", "a", "F$")], &[2, 3], &[("6", "a", "F")]),
        (then(&[(Count, ("3", "b", "P$"))]), &[("4", "a", "P$"), ("3", "b", "P$")], &[3], &[("4", "a", "P"), ("3", "b", "P")]),
    ];
    for (rows, stock, undone, wanted) in table {
        let target = reversal(&rows, stock, undone).goal.target;
        let wanted: Vec<_> = wanted.iter().map(|it| entry(0, *it)).collect();
        assert!(target.agrees_with(&Holdings::of(&wanted)), "{stock:?}: {target:?}");
    }
}

#[test]
fn grocy_undoes_a_spoiling_even_behind_a_move_which_still_counts() {
    use BookingKind::*;
    let moved = [(MoveFrom, ("-4", "a", "P")), (MoveTo, ("4", "a", "F"))];
    let rows = [&[(Purchase, ("6", "a", "P")), (Consume, ("-2", "a", "P"))], &moved[..]].concat();
    let reversal = reversal(&rows, &[("4", "a", "F")], &[2]);
    assert_eq!(reversal.by_grocy, [4, 2].map(Id::stored));
    assert_eq!(reversal.goal.mark.to_string(), "hermes-grocy-mcp undid 2; stands 3-4");
    assert!(reversal.goal.is_met_by(&reversal.after) && reversal.after.total(EGGS) == exact("6"));
}

#[test]
fn a_surplus_in_the_fridge_does_not_keep_a_wrong_purchase_in_the_pantry() {
    let rows = [(BookingKind::Purchase, ("5", "a", "P")), (BookingKind::Count, ("2", "b", "F"))];
    let reversal = reversal(&rows, &[("5", "a", "P"), ("2", "b", "F")], &[1]);
    assert_eq!(reversal.after.total(EGGS), exact("2"));
}

#[test]
fn a_stopped_undo_takes_its_unanswered_correction_for_its_own() {
    let buy = |amount| (BookingKind::Purchase, (amount, "a", "P"));
    let mut begun = reversal(&[buy("2"), buy("3")], &[("5", "a", "P")], &[2]);
    let (named, shelf) = (begun.goal.mark.undone.clone(), begun.after.clone());
    let edit = Booking::of(BookingKind::EditAfter, &entry(1, ("2", "a", "P")), exact("2"));
    begun.sent = vec![edit.clone()];
    assert!(begun.clone().resumed(&named, &[], &shelf).is_none());
    let resumed = begun.resumed(&named, &[Booking { id: Id::stored(4), ..edit }], &shelf).unwrap();
    assert_eq!(resumed.goal.mark.to_string(), "hermes-grocy-mcp undid 2; corrections 4");
}

#[test]
fn an_announced_undo_is_finished_from_the_journal_alone() {
    use BookingKind::*;
    let row = |id, kind, goods: Goods, is_undone| {
        let amount = exact(goods.0.trim_start_matches('-'));
        let amount = if goods.0.starts_with('-') { -amount } else { amount };
        let correlation = matches!(kind, MoveFrom | MoveTo).then(|| "move".into());
        let (id, float) = (Id::stored(id), amount.float());
        Booking { id, correlation, float, is_undone, ..Booking::of(kind, &entry(1, goods), amount) }
    };
    let note = Some("hermes-grocy-mcp begins 2; stands 3-4".into());
    // Grocy has undone the move, and not yet the use behind it.
    let rows = vec![
        row(2, Consume, ("-2", "a", "P"), false),
        row(3, MoveFrom, ("-4", "a", "P"), true),
        row(4, MoveTo, ("4", "a", "F"), true),
        Booking { note, ..row(5, Count, ("0.0001", "t", "P"), true) },
    ];
    let (household, first) = (household(), rows[0].id);
    let shelf = Shelf::holding(&[EGGS], vec![entry(1, ("4", "a", "P"))]);
    let (eggs, named) = (product(&household, EGGS), Runs::from_iter([first]));
    let rest = Reversal::taken_up(&household, &eggs, &named, (rows, first), &shelf).unwrap();
    assert_eq!(rest.by_grocy, [first]);
    let wanted = [entry(1, ("2", "a", "P")), entry(2, ("4", "a", "F"))];
    assert!(rest.goal.target.agrees_with(&Holdings::of(&wanted)), "{:?}", rest.goal.target);
}

#[test]
fn a_use_lingers_in_grocy_if_what_blocks_its_undo_was_used_since() {
    use BookingKind::*;
    let mut rows = vec![(Purchase, ("4", "a", "P")), (Consume, ("-2", "a", "P"))];
    rows.extend([(MoveFrom, ("-2", "a", "P")), (MoveTo, ("2", "a", "F"))]);
    assert!(reversal(&rows, &[("2", "a", "F")], &[2]).lingering_uses.is_empty());
    rows.push((Consume, ("-1", "a", "F")));
    assert_eq!(reversal(&rows, &[("1", "a", "F")], &[2]).lingering_uses.len(), 1);
}

#[test]
fn a_crumb_between_the_rows_of_a_count_is_no_later_count() {
    use BookingKind::*;
    let counted = ["-1", "-0.000000000001", "-4"].map(|amount| (Count, (amount, "a", "P")));
    let rows = [&[(Purchase, ("5", "a", "P"))], &counted[..]].concat();
    assert!(reversal(&rows, &[], &[2, 3, 4]).goal.target.total().is_same_as(exact("5")));
}

#[test]
fn grocy_undoes_no_move_among_entries_that_the_undos_own_note_would_merge() {
    use BookingKind::*;
    let rows = [(MoveFrom, ("-2", "a", "F")), (MoveTo, ("2", "a", "P"))];
    let beside = |other| reversal(&rows, &[("2", "a", "P"), ("1", other, "P")], &[1, 2]);
    assert!(beside("b").goal.has_work && !beside("b").by_grocy.is_empty());
    assert!(beside("a2").by_grocy.is_empty());
}
