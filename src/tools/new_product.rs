//! What a line that only names a product says of it, in case it is new.

use crate::rules::new_things::Wanted;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct NewProduct {
    /// It is a new product, not the similar one.
    #[serde(default)]
    pub new: bool,
    /// Of a new product, like group and shelf_life_days.
    location: Option<String>,
    group: Option<String>,
    #[schemars(transform = Rule::ZeroIsAbsent)]
    shelf_life_days: Option<i64>,
}

impl NewProduct {
    pub fn wanted<'a>(
        &'a self,
        product: &'a str,
        unit: Option<&'a str>,
        each: Option<&'a str>,
    ) -> Wanted<'a> {
        let (location, group) = (self.location.as_deref(), self.group.as_deref());
        Wanted {
            product,
            unit,
            each,
            location,
            group,
            shelf_life_days: self.shelf_life_days,
            is_new: Some(self.new),
            is_ingredient: false,
        }
    }
}
