//! Amounts of money as people write them.

use iso_currency::Currency;
use unicode_script::{Script, UnicodeScript};

use super::fonts::is_built_in;

/// "$1,234.50" or "12.00 kr". `code` is Grocy's setting, which may be any text, or empty.
pub fn money(value: f64, places: usize, code: &str) -> String {
    let number = with_thousands(value, places);
    match symbol(code) {
        Some(symbol) if symbol.ends_with(|it: char| it.script() == Script::Common && it != '.') => {
            format!("{symbol}{number}")
        }
        symbol => format!("{number} {}", symbol.as_deref().unwrap_or(code)).trim_end().to_owned(),
    }
}

/// Two, or none for a currency without cents, such as the yen.
pub fn usual_places(code: &str) -> usize {
    if Currency::from_code(code).and_then(Currency::exponent) == Some(0) { 0 } else { 2 }
}

/// `None` where the code reads better: "¤" means no symbol, francs are not written "₣", and
/// Arabic letters would turn the figures beside them around.
fn symbol(code: &str) -> Option<String> {
    let symbol = Currency::from_code(code)?.symbol().symbol;
    let is_clear =
        |it: char| is_built_in(it) && !"¤₣".contains(it) && it.script() != Script::Arabic;
    symbol.chars().all(is_clear).then_some(symbol)
}

fn with_thousands(value: f64, places: usize) -> String {
    let mut number = format!("{value:.places$}");
    let mut end = number.find('.').unwrap_or(number.len());
    while end > 3 + usize::from(number.starts_with('-')) {
        end -= 3;
        number.insert(end, ',');
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_has_its_symbol_or_else_its_code() {
        for (code, written) in [
            ("USD", "$1,234.60"),
            ("EUR", "€1,234.60"),
            ("BRL", "R$1,234.60"),
            ("JPY", "¥1,235"),
            ("SEK", "1,234.60 kr"),
            ("BGN", "1,234.60 лв."),
            ("CHF", "1,234.60 CHF"),
            ("AED", "1,234.60 AED"),
            ("UZS", "1,234.60 UZS"),
            ("BDT", "1,234.60 BDT"),
            ("shells", "1,234.60 shells"),
            ("", "1,234.60"),
        ] {
            assert_eq!(money(1234.6, usual_places(code), code), written);
        }
        assert_eq!(money(123_456_789.0, 0, ""), "123,456,789");
        assert_eq!(money(-123.0, 0, ""), "-123");
    }
}
