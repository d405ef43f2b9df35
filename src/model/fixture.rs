//! A small household for the model's tests. Today is Friday, 2026-03-06.

use jiff::civil::{Date, DateTime, date};

use super::stock::{Entry, Shelf};
use super::*;
use crate::model::RecordKind;
use crate::values::dates::Clock;
use crate::values::{Exact, Id, number};

pub const TODAY: Date = date(2026, 3, 6);

pub const PIECE: Id<Unit> = Id::stored(1);
pub const PACK: Id<Unit> = Id::stored(2);
pub const GRAM: Id<Unit> = Id::stored(3);
pub const KILOGRAM: Id<Unit> = Id::stored(4);
pub const LITRE: Id<Unit> = Id::stored(5);

pub const FRIDGE: Id<Location> = Id::stored(1);
pub const PANTRY: Id<Location> = Id::stored(2);
pub const FREEZER: Id<Location> = Id::stored(3);

pub const EGGS: Id<Product> = Id::stored(1);
pub const SUGAR: Id<Product> = Id::stored(2);
pub const FLOUR: Id<Product> = Id::stored(3);
pub const POTATOES: Id<Product> = Id::stored(4);
pub const CHOCOLATE: Id<Product> = Id::stored(7);
/// Children of Chocolate: one in pieces like it, and one in grams, 100 to the piece.
pub const DARK: Id<Product> = Id::stored(8);
pub const CHIPS: Id<Product> = Id::stored(9);

pub fn exact(typed: &str) -> Exact {
    number::parse("figure", typed).unwrap()
}

pub fn day(offset: i64) -> Date {
    TODAY + jiff::Span::new().days(offset)
}

pub fn moment(typed: &str) -> DateTime {
    typed.parse().unwrap()
}

pub fn household() -> Household {
    let units = [
        (PIECE, "Piece"),
        (PACK, "Pack"),
        (GRAM, "Gram"),
        (KILOGRAM, "Kilogram"),
        (LITRE, "Litre"),
    ]
    .map(|(id, name)| Unit::new(id, name.into(), Some(format!("{name}s")), true));
    let locations =
        [(FRIDGE, "Fridge"), (PANTRY, "Pantry"), (FREEZER, "Freezer")].map(|(id, name)| Location {
            id,
            name: name.into(),
            is_current: true,
            is_freezer: id == FREEZER,
        });
    let products = [
        ("Eggs", PIECE, PACK),
        ("Sugar", PACK, PACK),
        ("Flour", GRAM, KILOGRAM),
        ("Potatoes", KILOGRAM, KILOGRAM),
        ("Olive oil", LITRE, LITRE),
        ("Saffron", GRAM, PACK),
        ("Chocolate", PIECE, PIECE),
        ("Dark chocolate", PIECE, PIECE),
        ("Chocolate chips", GRAM, GRAM),
    ];
    let products =
        (1..).map(Id::stored).zip(products).map(|(id, (name, stock_unit, purchase_unit))| {
            Product {
                id,
                name: name.into(),
                is_current: true,
                location: Some(PANTRY),
                stock_unit,
                purchase_unit,
                parent: [DARK, CHIPS].contains(&id).then_some(CHOCOLATE),
                ..Product::default()
            }
        });
    let mut conversions = Conversions::new(Vec::new());
    for (product, units, factor) in [
        (EGGS, (PACK, PIECE), 10),
        (SUGAR, (PACK, GRAM), 1000),
        (Id::stored(6), (PACK, GRAM), 1),
        (CHIPS, (PIECE, GRAM), 100),
    ] {
        conversions.put(Conversion::planned(Some(product), units, Exact::whole(factor)));
    }
    let barcodes =
        [(1, EGGS, "0040000000017", None), (2, FLOUR, "2000000000251", Some(exact("2.5")))].map(
            |(id, product, code, amount)| Barcode {
                id: Id::stored(id),
                product,
                code: code.into(),
                amount,
                unit: amount.map(|_| KILOGRAM),
                ..Barcode::default()
            },
        );
    let people = [(1, "Cleo"), (2, "Alex"), (3, "Ben")]
        .map(|(id, name)| Label::new(Id::stored(id), name, true));

    Household {
        arguments: Arguments { each: true, create_missing: true },
        clock: Clock { now: TODAY.at(12, 0, 0, 0), ..Clock::default() },
        features: Features { freezing: true, ..Features::default() },
        settings: Settings { due_soon_days: 5, consume_amount: Exact::ONE, ..Settings::default() },
        products: Table::new(RecordKind::Product, products),
        families: Coverage::Whole,
        barcodes: Table::new(RecordKind::Barcode, barcodes),
        units: Table::new(RecordKind::Unit, units),
        conversions,
        locations: Table::new(RecordKind::Location, locations),
        people: Table::new(RecordKind::Person, people),
        recipes: Table::new(RecordKind::Recipe, []),
        recipe_lines: kitchen::RecipeLines::new(Vec::new(), Vec::new()),
        ..Household::default()
    }
}

pub fn product(household: &Household, id: Id<Product>) -> Product {
    household.products.by_id(id).unwrap().clone()
}

/// Entries in the Pantry, each with its amount and the days until it is due. Ids count from 1.
pub fn shelf(entries: &[(Id<Product>, &str, i64)]) -> Shelf {
    let entries = (1..).zip(entries).map(|(id, &(product, amount, due))| Entry {
        id: Id::stored(id),
        product,
        stock_id: format!("s{id}"),
        amount: exact(amount),
        float: exact(amount).float(),
        due: Some(day(due)),
        location: Some(PANTRY),
        ..Entry::default()
    });
    Shelf::holding(&[], entries.collect())
}

pub fn warnings(household: &Household) -> String {
    crate::warning::sentences(&household.notes.so_far().warnings).join("\n")
}
