use super::*;
use crate::model::fixture::*;

#[test]
fn the_stored_note_gives_a_packs_size() {
    let household = household();
    let size = |note| noted_size(&household, &product(&household, EGGS), note, PACK);
    assert_eq!(size("free range\n1 Pack = 18 Piece"), Some(exact("18")));
    for other in ["free range", "1 Pack = plenty", "1 Pack = 0 Piece", "1 Box = 18 Piece"] {
        assert_eq!(size(other), None, "{other}");
    }
}
