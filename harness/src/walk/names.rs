//! What people call the household's things. Each loose name can mean only its one record.

use serde_json::Value;

/// In another case, number or word order, or a part that leaves out only a brand.
const LOOSE_NAMES: [(&str, &[&str]); 21] = [
    ("Eggs", &["egg", "EGGS", "Egg"]),
    ("Flour", &["flour", "flours"]),
    ("Lavazza coffee", &["coffee", "Coffee, Lavazza", "coffees"]),
    ("Bread", &["breads", "BREAD"]),
    ("Jam", &["jams", "jam"]),
    ("Soap", &["soaps", "SOAP"]),
    ("Milk", &["milk", "milks"]),
    ("Oat milk", &["milk, oat", "oat milks", "Oat-Milk"]),
    ("Whole milk", &["milk (whole)", "whole milks", "Whole Milk"]),
    ("Cheese", &["cheeses", "cheese"]),
    ("Kerrygold Cheddar", &["cheddar", "Cheddar Kerrygold"]),
    ("Kiwis", &["kiwi"]),
    ("Fridge", &["fridge", "fridges"]),
    ("Pantry", &["pantries", "PANTRY"]),
    ("Freezer", &["freezer", "freezers"]),
    ("Corner shop", &["corner", "shop, corner", "corner shops"]),
    ("Market", &["markets", "market"]),
    ("Pancakes", &["pancake"]),
    ("Loaves", &["loaf"]),
    ("Wash up", &["wash-up", "WASH UP"]),
    ("Feed the cat", &["feed cat", "cat"]),
];

const NAMING_ARGUMENTS: [&str; 9] = [
    "product",
    "record",
    "name",
    "recipe",
    "store",
    "location",
    "location_id",
    "from_location",
    "to_location",
];

pub fn loose_names_of(name: &str) -> &'static [&'static str] {
    LOOSE_NAMES.iter().find(|(exact, _)| *exact == name).map_or(&[], |(_, loose)| loose)
}

pub fn exact_name_of(typed: &str) -> Option<&'static str> {
    LOOSE_NAMES.iter().find(|(_, loose)| loose.contains(&typed)).map(|(exact, _)| *exact)
}

pub fn each_name(arguments: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match arguments {
        Value::Array(lines) => lines.iter_mut().for_each(|line| each_name(line, visit)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match value {
                    Value::String(name) if NAMING_ARGUMENTS.contains(&key.as_str()) => visit(name),
                    _ => each_name(value, visit),
                }
            }
        }
        _ => {}
    }
}
