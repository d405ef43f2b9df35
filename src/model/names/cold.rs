//! Whether a place's name says that it is a fridge or a freezer, in any of Grocy's languages.

use super::fold;

const FREEZERS: &str = "freezer deepfreeze gefrier tiefkühl tkschrank tktruhe tkfach froster eisfach congelat congelad vriezer diepvries vrieskist \
    zamraża mrazák mraznič mrazič zamrzoval frys pakastin fagyaszt mélyhűtő sügavkülm šaldiklis dondurucu \
    tủđông морозил фризер καταψύκτ κατάψυξ מקפיא உறைவிப்பான் 冷凍 冷冻 냉동";
const FRIDGES: &str = "fridge refrigera frigo frigider kühlschrank koelkast nevera geladeira lodówk lednic \
    chladnič hladilnik køleskab kjøleskap kylskåp jääkaap hűtő külmkapp šaldytuv buzdolab tủlạnh холодильник хладилник \
    ψυγεί מקרר ஃப்ரிட்ஜ் 冷蔵 冰箱 냉장";

/// "Shelf above the freezer" is outside it.
const OUTSIDE: &str =
    "above beside behind nextto ontopof über neben hinter dessus àcôté boven naast";

fn says(name: &str, stems: &str) -> bool {
    let name = fold(name).replace('-', "");
    stems.split_whitespace().any(|stem| name.contains(&fold(stem)))
}

pub fn says_freezer(name: &str) -> bool {
    says(name, FREEZERS) && !says(name, OUTSIDE)
}

/// A room is not its freezer or its fridge, and neither of those is the other.
pub fn is_as_cold(one: &str, other: &str) -> bool {
    let cold = |name: &str| (says(name, FREEZERS), says(name, FREEZERS) || says(name, FRIDGES));
    cold(one) == cold(other)
}

#[test]
fn a_place_near_a_freezer_is_none() {
    let names =
        ["Deep freeze", "TK-Schrank", "Shelf above the freezer", "Regal neben der Gefriertruhe"];
    assert_eq!(names.map(says_freezer), [true, true, false, false]);
}
