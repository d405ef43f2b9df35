//! What is known about words, read from the files in `words/`. Its README explains their sections.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::phrase::plain;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    // A test holds that every line is understood.
    FILES.into_iter().for_each(|file| _ = vocabulary.read(file));
    vocabulary
});

const FILES: [&str; 4] = [
    include_str!("words/en.txt"),
    include_str!("words/fr.txt"),
    include_str!("words/de.txt"),
    include_str!("words/nl.txt"),
];

struct Ending {
    base: String,
    inflected: String,
    /// How many letters must come before it.
    after: usize,
}

/// For each food, the words that its line in a section gives.
pub type Pairs = HashMap<String, HashSet<String>>;

#[derive(Default)]
pub struct Vocabulary {
    plurals: Vec<Ending>,
    verb_endings: Vec<Ending>,
    /// From each form to the first on its line.
    pub irregular: HashMap<String, String>,
    /// With their accents, since "thé" is no article.
    pub particles: HashSet<String>,
    pub harmless: HashSet<String>,
    pub varieties_of: Pairs,
    pub brands_of: Pairs,
    pub sorts: Pairs,
    /// Each line gives the ways to call one thing.
    pub synonyms: Vec<Vec<String>>,
}

impl Vocabulary {
    /// Returns the lines that it did not understand.
    fn read<'a>(&mut self, file: &'a str) -> Vec<&'a str> {
        let (mut section, mut unread) = ("", Vec::new());
        for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end_matches(']');
            } else if self.learn(section, line).is_none() {
                unread.push(line);
            }
        }
        unread
    }

    fn learn(&mut self, section: &str, line: &str) -> Option<()> {
        match section {
            "plurals" => self.plurals.push(Ending::read(line)?),
            "verb endings" => self.verb_endings.push(Ending::read(line)?),
            "irregular" => {
                let first = words(line).next()?;
                self.irregular.extend(words(line).map(|form| (form, first.clone())));
            }
            "particles" => self.particles.extend(line.split_whitespace().map(str::to_owned)),
            "harmless" => self.harmless.extend(words(line)),
            "varieties" => pair(&mut self.varieties_of, line)?,
            "brands" => pair(&mut self.brands_of, line)?,
            "sorts" => pair(&mut self.sorts, line)?,
            "synonyms" => {
                line.find(", ")?;
                self.synonyms.push(line.split(", ").map(str::to_owned).collect());
            }
            _ => return None,
        }
        Some(())
    }

    /// What this word could be an inflected form of. A stemmer would also cut Reise down to Reis.
    pub fn bases(&self, word: &str, may_be_verb: bool) -> Vec<String> {
        if let Some(first) = self.irregular.get(word) {
            return vec![first.clone()];
        }
        let endings = self.plurals.iter().chain(self.verb_endings.iter().filter(|_| may_be_verb));
        let bases = endings.filter_map(|ending| ending.base_of(word));
        bases.filter(|base| !self.irregular.contains_key(base)).collect()
    }
}

impl Ending {
    /// `-y -ies 2`
    fn read(line: &str) -> Option<Self> {
        let [base, inflected, after] = *line.split_whitespace().collect::<Vec<_>>() else {
            return None;
        };
        let ending = |text: &str| text.strip_prefix('-').map(plain);
        Some(Self {
            base: ending(base)?,
            inflected: ending(inflected)?,
            after: after.parse().ok()?,
        })
    }

    fn base_of(&self, word: &str) -> Option<String> {
        let stem = word.strip_suffix(&self.inflected).filter(|stem| stem.len() >= self.after)?;
        Some(format!("{stem}{}", self.base))
    }
}

fn words(line: &str) -> impl Iterator<Item = String> {
    line.split_whitespace().map(plain)
}

/// `milk: whole skim`
fn pair(pairs: &mut Pairs, line: &str) -> Option<()> {
    let (foods, others) = line.split_once(':')?;
    words(foods).for_each(|food| pairs.entry(food).or_default().extend(words(others)));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_word_files_is_understood() {
        for file in FILES {
            assert_eq!(Vocabulary::default().read(file), [""; 0]);
        }
        let faulty = "[plurals]\n-y ies 2\n[varieties]\nmilk whole\n[fods]\nmilk";
        assert_eq!(Vocabulary::default().read(faulty).len(), 3);
    }
}
