//! What a call that succeeds says besides its answer.

#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    /// `item` is the line of a batch, counted from 1.
    Text { item: Option<usize>, text: String },
    /// What one call can say of many products.
    Product { cause: String, name: String },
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
    let (mut texts, mut causes) = (Vec::<(&String, Vec<String>)>::new(), Vec::new());
    for warning in warnings {
        let (groups, key, member) = match warning {
            Warning::Text { item, text } => (&mut texts, text, item.map(|it| it.to_string())),
            Warning::Product { cause, name } => (&mut causes, cause, Some(name.clone())),
        };
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, members)) => members.extend(member),
            None => groups.push((key, Vec::from_iter(member))),
        }
    }
    let of_lines = texts.into_iter().map(|(text, items)| match items.len() {
        0 => text.clone(),
        1 => format!("Item {}: {text}", items.concat()),
        _ => format!("Items {}: {text}", items.join(", ")),
    });
    let named = causes.into_iter().map(|(cause, names)| format!("{cause}: {}.", names.join(", ")));
    of_lines.chain(named).collect()
}

#[test]
fn one_cause_is_one_sentence() {
    let [eggs, milk] =
        ["Eggs", "Milk"].map(|it| Warning::Product { cause: "Low".into(), name: it.into() });
    let [first, third] = [1, 3].map(|line| Warning::from("It is inactive.").of_line(line));
    assert_eq!(
        sentences(&[eggs, first, "3 are left.".into(), milk, third]),
        ["Items 1, 3: It is inactive.", "3 are left.", "Low: Eggs, Milk."]
    );
}
