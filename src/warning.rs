//! What a call that succeeds says besides its answer.

use std::fmt;

use jiff::civil::Date;

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// The line of a batch, counted from 1.
    pub item: Option<usize>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(String),
    Product { name: String, cause: ProductCause },
}

/// What one receipt can say of many products. These are typed so that they can be grouped by cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProductCause {
    NotToBeFrozen,
    PastDue(Date),
}

impl ProductCause {
    pub fn of(self, product_name: &str) -> Warning {
        Warning { item: None, content: Content::Product { name: product_name.into(), cause: self } }
    }

    fn sentence(self, name: &str) -> String {
        match self {
            Self::NotToBeFrozen => format!("{name} is marked as not to be frozen."),
            Self::PastDue(due) => format!("{name} is already past its due date, {due}."),
        }
    }
}

impl<T: Into<String>> From<T> for Warning {
    fn from(text: T) -> Self {
        Self { item: None, content: Content::Text(text.into()) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(item) = self.item {
            write!(formatter, "Item {item}: ")?;
        }
        match &self.content {
            Content::Text(text) => formatter.write_str(text),
            Content::Product { name, cause } => formatter.write_str(&cause.sentence(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_warning_of_a_batch_line_names_its_item() {
        let warning = ProductCause::NotToBeFrozen.of("Eggs");
        assert_eq!(warning.to_string(), "Eggs is marked as not to be frozen.");
        let warning = Warning { item: Some(2), ..warning };
        assert_eq!(warning.to_string(), "Item 2: Eggs is marked as not to be frozen.");
    }
}
