use super::*;
use crate::tools::fixture::*;

#[test]
fn a_row_is_labelled_by_its_name_or_by_what_it_is_about() {
    let (home, household) = (Home::seeded(), Home::seeded().household());
    for (entity, id, expected) in [
        ("Locations ", 5, "Cellar"),
        ("stock_entries", 1, "Eggs"),
        ("shopping_items", 1, "Butter"),
        ("shopping_items", 2, "Light bulbs"),
    ] {
        let records = records_named(&household, entity).unwrap();
        assert_eq!(
            label(&household, &records, &home.row(records.entity, Id::<()>::stored(id))),
            expected
        );
    }
}

#[test]
fn an_unknown_entity_is_refused_with_where_to_look() {
    let refusal = records_named(&Home::seeded().household(), "spaceships").err().unwrap();
    assert!(refusal.message.to_string().contains("is no entity. record_fields lists them"));
}
