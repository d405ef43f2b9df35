//! What scanners read: UPC and EAN codes, GS1 strings, shop-scale labels and Grocycodes.

use jiff::civil::Date;

use crate::model::RecordKind;
use crate::values::Exact;

/// The letters of Grocycodes, with the kinds of record that they stand for.
const GROCYCODE_KINDS: [(&str, RecordKind); 4] = [
    ("p", RecordKind::Product),
    ("c", RecordKind::Chore),
    ("b", RecordKind::Battery),
    ("r", RecordKind::Recipe),
];

pub struct Grocycode {
    pub kind: RecordKind,
    pub id: i64,
    /// On the label of one stock entry.
    pub stock_id: Option<String>,
}

impl Grocycode {
    pub fn read(text: &str) -> Option<Self> {
        let code = text.trim().to_lowercase();
        let mut parts = code.strip_prefix("grcy:")?.split(':');
        let letter = parts.next()?;
        let (_, kind) = GROCYCODE_KINDS.into_iter().find(|(known, _)| *known == letter)?;
        Some(Self { kind, id: parts.next()?.parse().ok()?, stock_id: parts.next().map(Into::into) })
    }
}

/// Whether scanners can send it in other forms, which only a look at every stored code finds.
pub fn has_other_forms(code: &str) -> bool {
    digits(code).is_some() || Gs1::read(code).is_some()
}

/// One text for the UPC-E, UPC-A, EAN and GTIN-14 forms of a code.
pub fn gtin(code: &str) -> Option<String> {
    let digits = digits(code).filter(|digits| (8..=14).contains(&digits.len()))?;
    Some(format!("{:0>14}", expanded(&digits).unwrap_or(digits)))
}

fn digits(code: &str) -> Option<String> {
    let digits: String = code.split_whitespace().collect();
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(digits)
}

/// The UPC-A code that a UPC-E code is short for. Its check digit tells it from an EAN-8.
fn expanded(short: &str) -> Option<String> {
    let [system @ ('0' | '1'), a, b, c, d, e, last, check] = *short.chars().collect::<Vec<_>>()
    else {
        return None;
    };
    let rest = match last {
        '0'..='2' => format!("{last}0000{c}{d}{e}"),
        '3' => format!("{c}00000{d}{e}"),
        '4' => format!("{c}{d}00000{e}"),
        _ => format!("{c}{d}{e}0000{last}"),
    };
    Some(format!("{system}{a}{b}{rest}{check}")).filter(|long| checks_out(long))
}

fn checks_out(code: &str) -> bool {
    let weighted = code.chars().rev().zip([1, 3].into_iter().cycle());
    let sum: Option<u32> = weighted.map(|(it, weight)| Some(it.to_digit(10)? * weight)).sum();
    sum.is_some_and(|sum| sum % 10 == 0)
}

/// Whether a label from a shop's scale may be of the article that has this barcode. Such a label
/// starts with 2 and the article's number, and ends in a price or weight. Each shop counts its
/// own articles, so this is never certain.
pub fn may_be_weighed(label: &str, barcode: &str) -> bool {
    let article = |code: &str| {
        let code = digits(code).filter(|digits| matches!(digits.len(), 12 | 13))?;
        let long = format!("{code:0>13}");
        let is_in_store = long.starts_with('2') || long.starts_with("02");
        long.get(..7).filter(|_| is_in_store).map(str::to_owned)
    };
    article(label).is_some_and(|own| {
        let without_prefix = own.get(2..).unwrap_or_default();
        article(barcode).as_ref() == Some(&own)
            || [own.trim_start_matches('0'), without_prefix].contains(&barcode.trim())
    })
}

/// What a GS1-128, DataBar, DataMatrix or Digital Link code says.
#[derive(Debug, PartialEq)]
pub struct Gs1 {
    pub gtin: String,
    pub due: Option<Date>,
    pub net_grams: Option<Exact>,
}

impl Gs1 {
    pub fn read(text: &str) -> Option<Self> {
        let fields = fields(text.trim());
        let value = |key: &str| fields.iter().find_map(|field| field.strip_prefix(key));
        let gtin = value("01").filter(|code| checks_out(code)).and_then(gtin)?;
        // A pound is 453.59237 g.
        let pound = Exact::whole(45_359_237) / Exact::whole(100_000);
        let weights = [("310", Exact::whole(1000)), ("320", pound)];
        Some(Self {
            gtin,
            due: ["17", "15"].into_iter().find_map(|key| date(value(key)?)),
            net_grams: weights
                .into_iter()
                .find_map(|(key, unit)| Some(weight(value(key)?)? * unit)),
        })
    }
}

/// Each is an application identifier followed by its value.
fn fields(text: &str) -> Vec<String> {
    if text.starts_with('(') {
        return text.split('(').map(|field| field.replace([')', ' '], "")).collect();
    }
    if let Some(at) = text.find("/01/").filter(|_| text.contains("://")) {
        let parts: Vec<&str> = text.split_at(at + 1).1.split(['/', '?', '&', '=', '#']).collect();
        return parts.chunks(2).map(<[&str]>::concat).collect();
    }
    // A scanner may send the name of the symbology first, such as ]C1.
    let text = text.strip_prefix(']').and_then(|rest| rest.get(2..)).unwrap_or(text);
    let mut fields = Vec::new();
    for mut rest in text.split('\u{1d}') {
        // Any other field runs to the next separator.
        while let Some((field, more)) = fixed_length(rest).and_then(|it| rest.split_at_checked(it))
        {
            fields.push(field.to_owned());
            rest = more;
        }
    }
    fields
}

fn fixed_length(field: &str) -> Option<usize> {
    match field.get(..2)?.parse().ok()? {
        0 => Some(20),
        1..=3 | 41 => Some(16),
        11..=19 => Some(8),
        20 => Some(4),
        31..=36 => Some(10),
        _ => None,
    }
}

/// YYMMDD, where day 00 is the month's last.
fn date(value: &str) -> Option<Date> {
    let part = |at: usize| value.get(at..at + 2).filter(|_| value.len() == 6)?.parse::<i8>().ok();
    let (year, month) = (2000 + i16::from(part(0)?), part(2)?);
    match part(4)? {
        0 => Date::new(year, month, 1).ok().map(Date::last_of_month),
        day => Date::new(year, month, day).ok(),
    }
}

/// The number of decimals, then six digits.
fn weight(value: &str) -> Option<Exact> {
    let (places, figure) = value.split_at_checked(1).filter(|_| value.len() == 7)?;
    let figure = Exact::whole(figure.parse::<u32>().ok()?.into());
    (figure / Exact::whole(10_i64.pow(places.parse().ok()?))).unless_zero()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::model::fixture::exact;

    #[test]
    fn the_forms_of_one_code_are_one() {
        for form in ["04252614", "042100005264", "0042100005264", "0 42100 00526 4", "42100005264"]
        {
            assert_eq!(gtin(form).unwrap(), "00042100005264", "{form}");
        }
        assert_eq!(gtin("96385074").unwrap(), "00000096385074");
        assert_eq!([gtin("00123"), gtin("ABC12345678")], [None, None]);
    }

    #[test]
    fn a_gs1_string_gives_its_product_date_and_weight() {
        let (due, grams) = (Some(date(2027, 2, 28)), Some(exact("750")));
        for (text, due, net_grams) in [
            ("(01)09506000134352(17)270228(3103)000750", due, grams),
            ("(01) 09506000134352 (10) 17A (15) 270200", due, None),
            ("0109506000134352310300075015270228", due, grams),
            ("]d2010950600013435210A17\u{1d}17270228", due, None),
            // With no separator, the batch number may run to the end.
            ("01095060001343521017270228", None, None),
            ("https://example.org/01/9506000134352/10/A?17=270228&3103=000750", due, grams),
            ("(01)09506000134352(3202)000200(17)271340", None, Some(exact("907.18474"))),
        ] {
            let gtin = "09506000134352".into();
            assert_eq!(Gs1::read(text), Some(Gs1 { gtin, due, net_grams }), "{text}");
        }
        for other in ["(01)09506000134353", "0109506000134", "(Old) milk", "]é", "01é", ""] {
            assert_eq!(Gs1::read(other), None, "{other}");
        }
    }

    #[test]
    fn a_scale_label_is_known_by_its_article_number() {
        for (label, barcode, expected) in [
            ("2312345004996", "2312345000000", true),
            ("212345604993", "0212345001002", true),
            ("2312345004996", "12345", true),
            ("2312345004996", "2312346004995", false),
            ("4012345004996", "4012345000000", false),
        ] {
            assert_eq!(may_be_weighed(label, barcode), expected, "{label} and {barcode}");
        }
    }
}
