//! Whether a place's name says that it is a fridge or a freezer, in any of Grocy's languages.

use super::fold;

const FREEZERS: &str = "freezer gefrier tiefkühl froster eisfach congelat congelad vriezer diepvries vrieskist \
    zamraża mrazák mraznič mrazič zamrzoval frys pakastin fagyaszt mélyhűtő sügavkülm šaldiklis dondurucu \
    tủđông морозил фризер καταψύκτ κατάψυξ מקפיא உறைவிப்பான் 冷凍 冷冻 냉동";
const FRIDGES: &str = "fridge refrigera frigo frigider kühlschrank koelkast nevera geladeira lodówk lednic \
    chladnič hladilnik køleskab kjøleskap kylskåp jääkaap hűtő külmkapp šaldytuv buzdolab tủlạnh холодильник хладилник \
    ψυγεί מקרר ஃப்ரிட்ஜ் 冷蔵 冰箱 냉장";

fn says(name: &str, stems: &str) -> bool {
    let name = fold(name);
    stems.split_whitespace().any(|stem| name.contains(&fold(stem)))
}

pub fn says_freezer(name: &str) -> bool {
    says(name, FREEZERS)
}

/// A room is not its freezer or its fridge, and neither of those is the other.
pub fn is_as_cold(one: &str, other: &str) -> bool {
    let cold = |name: &str| (says_freezer(name), says_freezer(name) || says(name, FRIDGES));
    cold(one) == cold(other)
}
