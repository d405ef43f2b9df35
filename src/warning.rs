//! What a call that succeeds says besides its answer.

use jiff::civil::Date;

#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    /// `item` is the line of a batch, counted from 1.
    Text {
        item: Option<usize>,
        text: String,
    },
    Product {
        name: String,
        cause: ProductCause,
    },
}

/// What one receipt can say of many products. These are typed so that they can be grouped by cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProductCause {
    NotToBeFrozen,
    PastDue(Date),
}

impl ProductCause {
    pub fn of(self, product_name: &str) -> Warning {
        Warning::Product { name: product_name.into(), cause: self }
    }
}

impl Warning {
    pub fn of_line(self, line: usize) -> Self {
        match self {
            Self::Text { text, .. } => Self::Text { item: Some(line), text },
            of_a_product => of_a_product,
        }
    }
}

impl<T: Into<String>> From<T> for Warning {
    fn from(text: T) -> Self {
        Self::Text { item: None, text: text.into() }
    }
}

/// One sentence for each cause, which names all of its products or lines.
pub fn sentences(warnings: &[Warning]) -> Vec<String> {
    let mut texts: Vec<(&String, Vec<String>)> = Vec::new();
    let (mut frozen, mut past) = (Vec::new(), Vec::new());
    for warning in warnings {
        match warning {
            Warning::Text { item, text } => {
                let item = item.map(|it| it.to_string());
                match texts.iter_mut().find(|(known, _)| *known == text) {
                    Some((_, items)) => items.extend(item),
                    None => texts.push((text, Vec::from_iter(item))),
                }
            }
            Warning::Product { name, cause: ProductCause::NotToBeFrozen } => {
                frozen.push(name.clone())
            }
            Warning::Product { name, cause: ProductCause::PastDue(due) } => {
                past.push(format!("{name} ({due})"))
            }
        }
    }
    let causes = [(frozen, "Marked as not to be frozen"), (past, "Already past its due date")];
    let named = causes.into_iter().filter(|(names, _)| !names.is_empty());
    let of_lines = texts.into_iter().map(|(text, items)| match items.len() {
        0 => text.clone(),
        1 => format!("Item {}: {text}", items.concat()),
        _ => format!("Items {}: {text}", items.join(", ")),
    });
    of_lines.chain(named.map(|(names, cause)| format!("{cause}: {}.", names.join(", ")))).collect()
}

#[test]
fn one_cause_is_one_sentence() {
    let [eggs, milk] = ["Eggs", "Milk"].map(|name| ProductCause::NotToBeFrozen.of(name));
    let [first, third] = [1, 3].map(|line| Warning::from("It is inactive.").of_line(line));
    assert_eq!(
        sentences(&[eggs, first, "3 are left.".into(), milk, third]),
        ["Items 1, 3: It is inactive.", "3 are left.", "Marked as not to be frozen: Eggs, Milk."]
    );
}
