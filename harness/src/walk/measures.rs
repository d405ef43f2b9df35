//! The built-in units, by their legal definitions (NIST Handbook 44). The household is American.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Mass,
    Volume,
    Count,
}

#[derive(PartialEq)]
pub struct Measure {
    pub kind: Kind,
    /// In grams, millilitres or pieces.
    pub size: f64,
    pub words: &'static [&'static str],
}

const POUND: f64 = 453.592_37;
/// 231 cubic inches.
const GALLON: f64 = 231.0 * 2.54 * 2.54 * 2.54;

const fn measure(kind: Kind, size: f64, words: &'static [&'static str]) -> Measure {
    Measure { kind, size, words }
}

pub static MEASURES: [Measure; 18] = [
    measure(Kind::Mass, 0.001, &["mg", "milligram"]),
    measure(Kind::Mass, 1.0, &["g", "gram", "Gramm", "grammes"]),
    measure(Kind::Mass, 1000.0, &["kg", "kilogram", "kilos"]),
    measure(Kind::Mass, POUND / 16.0, &["oz", "ounce", "ounces"]),
    measure(Kind::Mass, POUND, &["lb", "lbs", "pound", "pounds"]),
    measure(Kind::Volume, 1.0, &["ml", "millilitre", "milliliter"]),
    measure(Kind::Volume, 10.0, &["cl", "centilitre", "centiliter"]),
    measure(Kind::Volume, 100.0, &["dl", "decilitre", "deciliter"]),
    measure(Kind::Volume, 1000.0, &["l", "litre", "liters"]),
    measure(Kind::Volume, GALLON / 768.0, &["tsp", "teaspoon", "TL", "c. à c."]),
    measure(Kind::Volume, GALLON / 256.0, &["tbsp", "tablespoon", "EL", "c. à s.", "eetlepel"]),
    measure(Kind::Volume, GALLON / 128.0, &["fl oz", "fluid ounce"]),
    measure(Kind::Volume, GALLON / 16.0, &["cup", "cups"]),
    measure(Kind::Volume, GALLON / 8.0, &["pint", "pints"]),
    measure(Kind::Volume, GALLON / 4.0, &["quart", "qt"]),
    measure(Kind::Volume, GALLON, &["gallon", "gal"]),
    measure(Kind::Count, 1.0, &["piece", "pieces", "pcs", "Stk", "stuks"]),
    measure(Kind::Count, 12.0, &["dozen", "Dutzend", "douzaine"]),
];

pub fn measure_of(word: &str) -> Option<&'static Measure> {
    MEASURES.iter().find(|measure| measure.words.iter().any(|it| it.eq_ignore_ascii_case(word)))
}
