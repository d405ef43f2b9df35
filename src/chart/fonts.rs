//! The built-in font, DejaVu Sans, and the machine's fonts for the characters that it lacks.

use std::collections::BTreeSet;
use std::sync::Arc;

use resvg::usvg::FontdbResolver;
use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style};
use skrifa::{FontRef, MetadataProvider};

pub const FAMILY: &str = "DejaVu Sans";

pub struct Fonts(pub FontdbResolver);

impl Fonts {
    /// Listing the machine's fonts is slow, so it is done only if `text` needs one.
    pub fn for_text(text: &str) -> Self {
        let mut fonts = Database::new();
        for bytes in [dejavu::sans::regular(), dejavu::sans::bold()] {
            fonts.load_font_source(Source::Binary(Arc::new(bytes)));
        }
        let missing: BTreeSet<char> = text.chars().filter(|it| !is_built_in(*it)).collect();
        if !missing.is_empty() {
            add_system_fonts(&mut fonts, missing);
        }
        Self(FontdbResolver::new(|| fonts))
    }
}

/// Prefers plain fonts that cover much of what is missing. Each one taken is copied into memory,
/// or resvg would read its file again for every measurement.
fn add_system_fonts(fonts: &mut Database, mut missing: BTreeSet<char>) {
    let mut system = Database::new();
    system.load_system_fonts();
    let mut faces: Vec<&FaceInfo> = system.faces().collect();
    faces.sort_by_cached_key(|face| {
        let lacks = |bytes: &[u8], index| {
            missing.iter().filter(|it| !has_glyph(bytes, index, **it)).count()
        };
        let (lacking, name) = (system.with_face_data(face.id, lacks), &face.post_script_name);
        (
            face.style != Style::Normal,
            face.weight.0.abs_diff(400),
            lacking,
            !name.contains("Sans"),
            name,
        )
    });
    for face in faces {
        system.with_face_data(face.id, |bytes, index| {
            if missing.extract_if(.., |it| has_glyph(bytes, index, *it)).count() > 0 {
                let source = Source::Binary(Arc::new(bytes.to_vec()));
                fonts.push_face_info(FaceInfo { source, ..face.clone() });
            }
        });
    }
}

pub fn is_built_in(character: char) -> bool {
    has_glyph(dejavu::sans::regular(), 0, character)
}

fn has_glyph(bytes: &[u8], index: u32, character: char) -> bool {
    FontRef::from_index(bytes, index).is_ok_and(|font| font.charmap().map(character).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_font_covers_european_and_right_to_left_names() {
        assert!("Crème fraîche → 2 €… Сметана Φέτα حليب חלב".chars().all(is_built_in));
        assert!(!"豆น".chars().any(is_built_in));
    }
}
