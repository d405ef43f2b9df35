//! A store's aisles name product groups.

use crate::diagnostics::Diagnostics;
use crate::grocy::{Draft, Op};
use crate::model::Household;
use crate::model::own_fields::AISLES;
use crate::model::shopping::Aisles;
use crate::problem::Result;

pub(super) fn save(
    household: &Household,
    notes: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let given =
        draft.user_values().iter().find(|(name, it)| AISLES.is_named(name) && it.is_string());
    if let Some(field) = given.map(|(name, _)| name.clone()) {
        let mut groups: Vec<String> = Vec::new();
        for typed in draft.typed::<Aisles>().names(household) {
            let group = notes.check(household.groups.find(&typed)).map(|it| it.name.clone());
            groups.extend(group.filter(|it| !groups.contains(it)));
        }
        draft.set_user_value(&field, Some(groups.join("\n")));
    }
    Ok(draft.ops())
}

#[cfg(test)]
mod tests {
    use crate::tools::fixture::*;

    #[test]
    fn aisles_go_into_a_user_field_under_the_groups_own_names() {
        let home = Home::seeded().with("product_groups", json!({"name": "Tea, coffee"}));
        home.update("stores", "Market", json!({"aisles": ["vegetables", "tea, coffee", "Dairy"]}))
            .writes(&[
                "POST /objects/userfields entity=shopping_locations; name=aisles",
                "PUT /userfields/shopping_locations/2 aisles=Vegetables\nTea, coffee\nDairy",
            ]);
        home.update("stores", "Market", json!({"aisles": "Dairy, Fish"}))
            .is_refused("NO_MATCH", "Fish");
    }
}
