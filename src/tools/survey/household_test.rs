use super::*;
use crate::tools::fixture::*;

fn summary(home: &Home, offset: usize, lately: &[i64]) -> serde_json::Value {
    let lately = lately.iter().copied().map(Id::stored).collect();
    let (version, schedules) = Default::default();
    let data = Data { version, is_read_only: false, schedules, lately };
    home.read_with::<HouseholdSummary>(json!({"offset": offset}), |_, _| Ok(data)).json
}

fn with_products(count: usize) -> Home {
    let row = |number| json!({"name": format!("Tinned peaches {number}"), "location_id": 3, "qu_id_stock": 4});
    (0..count).fold(Home::seeded(), |home, number| home.with("products", row(number)))
}

#[test]
fn products_are_listed_by_place_with_their_units_and_what_they_lack() {
    let answer = summary(&Home::seeded().without_shelf_life("Rice"), 0, &[]);
    let text = answer.to_string();
    for part in [
        "\"Fridge: Eggs (Piece; Pack=10), Tomato (Piece)",
        "Sugar (Pack; 1=1000 Gram)",
        "Rice (Pack; ?)",
        "Saffron (Gram),",
        "Pancakes (serves 4)",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains("Old cereal") && answer["has_more"].is_null());
    assert_eq!(answer["names_seen"], names::seen_mark(TODAY));
}

#[test]
fn pages_hold_each_name_once_and_the_latest_first() {
    let (home, mut offset, mut all) = (with_products(900), Some(0), Vec::new());
    while let Some(from) = offset {
        let page = summary(&home, from, &[930]);
        assert!(page.to_string().chars().count() < 16_000);
        offset = page["next_offset"].as_u64().map(|it| usize::try_from(it).unwrap());
        all.push(page.to_string());
    }
    assert!(all.len() > 1 && all[0].contains("Tinned peaches 899 ") && all[0].contains("Omelette"));
    assert_eq!(all.concat().matches("Tinned peaches").count(), 900);
}
