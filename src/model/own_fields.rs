//! The user fields in which this program keeps what Grocy has no column for. Their names and values
//! are stored formats. People can edit them on Grocy's pages.

pub struct OwnField {
    /// What Grocy calls the entity.
    pub owner: &'static str,
    pub name: &'static str,
    pub caption: &'static str,
    pub kind: &'static str,
}

/// Words, with commas between them.
pub const TAGS: OwnField =
    OwnField { owner: "recipes", name: "tags", caption: "Tags", kind: "text-single-line" };

/// Names of product groups in walking order, one a line.
pub const AISLES: OwnField = OwnField {
    owner: "shopping_locations",
    name: "aisles",
    caption: "Aisles",
    kind: "text-multi-line",
};

/// The day on which a count confirmed doubtful stock. Such a count leaves no row in the journal.
pub const LAST_CHECKED: OwnField =
    OwnField { owner: "products", name: "last_checked", caption: "Last checked", kind: "date" };

pub const ALL: [&OwnField; 3] = [&TAGS, &AISLES, &LAST_CHECKED];

impl OwnField {
    /// A household may have made the field itself, in another case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.trim())
    }
}
