//! What is known about words, read from the files in `words/`. Its README explains their sections.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::phrase::plain;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    for (grammar, file) in FILES {
        // A test holds that every line is understood.
        vocabulary.read(grammar, file);
    }
    vocabulary
});

/// A food that several languages spell alike follows the grammar of the first.
const FILES: [(Grammar, &str); 5] = [
    (Grammar::NounLast, include_str!("words/en.txt")),
    (Grammar::NounFirst, include_str!("words/fr.txt")),
    (Grammar::JoinedWithCapitals, include_str!("words/de.txt")),
    (Grammar::Joined, include_str!("words/nl.txt")),
    (Grammar::NounLast, include_str!("words/brands.txt")),
];

/// Where a language puts the noun that says what a thing is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grammar {
    /// Apple juice
    #[default]
    NounLast,
    /// Jus de pomme
    NounFirst,
    /// Appelsap
    Joined,
    /// Apfelsaft: here a capital marks a noun, not only a proper name.
    JoinedWithCapitals,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A food or another thing that a household keeps.
    Food(Grammar),
    /// Makes a food another one: dried, pickled.
    Change,
    /// Leaves a food what it is: organic, large, bottle.
    Variety,
    Brand,
}

impl Role {
    /// A food that can be the end of a compound word.
    pub fn ends_compounds(self) -> bool {
        matches!(self, Self::Food(Grammar::Joined | Grammar::JoinedWithCapitals))
    }
}

/// A word that carries no meaning of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Particle {
    Article,
    /// Joins two nouns: of, with, and.
    Link,
}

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
    /// Those of the file that is being read.
    adjective_endings: Vec<Ending>,
    /// From each inflected form of a variety or a change to the listed one.
    adjectives: HashMap<String, String>,
    /// From each form to the first on its line.
    irregular: HashMap<String, String>,
    roles: HashMap<String, Role>,
    /// With their accents, since "thé" is no article.
    pub particles: HashMap<String, Particle>,
    pub asides: HashSet<String>,
    pub lacking: Vec<String>,
    pub classes: HashSet<String>,
    pub components: HashSet<String>,
    pub packs: HashSet<String>,
    pub same_food: Pairs,
    pub other_food: Pairs,
    pub reversible: Pairs,
    pub sorts: Pairs,
    /// Each line gives the ways to call one thing.
    pub synonyms: Vec<Vec<String>>,
    pub compound_parts: HashSet<String>,
    pub makers: HashSet<String>,
    pub flavours: HashSet<String>,
    pub errands: HashSet<String>,
    pub cuts: HashSet<String>,
    pub chilled: HashSet<String>,
    pub frozen: HashSet<String>,
}

impl Vocabulary {
    /// Returns the lines that it did not understand.
    fn read<'a>(&mut self, grammar: Grammar, file: &'a str) -> Vec<&'a str> {
        let (mut section, mut unread) = ("", Vec::new());
        self.adjective_endings.clear();
        for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end_matches(']');
            } else if self.learn(grammar, section, line).is_none() {
                unread.push(line);
            }
        }
        unread
    }

    fn learn(&mut self, grammar: Grammar, section: &str, line: &str) -> Option<()> {
        let particles = |particle| line.split_whitespace().map(move |it| (it.to_owned(), particle));
        match section {
            "plurals" => self.plurals.push(Ending::read(line)?),
            "adjective endings" => self.adjective_endings.push(Ending::read(line)?),
            "irregular" => {
                let first = words(line).next()?;
                self.irregular.extend(words(line).map(|form| (form, first.clone())));
            }
            "articles" => self.particles.extend(particles(Particle::Article)),
            "links" => self.particles.extend(particles(Particle::Link)),
            "asides" => self.asides.extend(words(line)),
            "lacking" => self.lacking.extend(words(line)),
            "foods" => self.assign(line, Role::Food(grammar)),
            "classes" => {
                self.classes.extend(words(line));
                self.assign(line, Role::Food(grammar));
            }
            "components" => {
                self.components.extend(words(line));
                self.assign(line, Role::Food(grammar));
            }
            "packs" => {
                self.packs.extend(words(line));
                self.assign(line, Role::Food(grammar));
            }
            "changes" => self.assign(line, Role::Change),
            "varieties" => self.assign(line, Role::Variety),
            "brands" => self.assign(line, Role::Brand),
            "same food" => pair(&mut self.same_food, line)?,
            "other food" => pair(&mut self.other_food, line)?,
            "reversible" => pair(&mut self.reversible, line)?,
            "sorts" => pair(&mut self.sorts, line)?,
            "makers" => {
                pair(&mut self.sorts, line)?;
                let (_, brands) = line.split_once(':')?;
                self.makers.extend(words(brands));
                self.assign(brands, Role::Brand);
            }
            "synonyms" => {
                line.find(", ")?;
                self.synonyms.push(line.split(", ").map(str::to_owned).collect());
            }
            "flavours" => self.flavours.extend(words(line)),
            "cuts" => self.cuts.extend(words(line)),
            "chilled" => self.chilled.extend(words(line)),
            "frozen" => self.frozen.extend(words(line)),
            "errands" => self.errands.extend(words(line)),
            "compound parts" => self.compound_parts.extend(words(line)),
            _ => return None,
        }
        Some(())
    }

    fn assign(&mut self, line: &str, role: Role) {
        for word in words(line) {
            if matches!(role, Role::Variety | Role::Change) {
                let forms = self.adjective_endings.iter().filter_map(|it| it.inflect(&word));
                self.adjectives.extend(forms.map(|form| (form, word.clone())));
            }
            let known = self.roles.entry(word).or_insert(role);
            // Where languages disagree, the reading that blocks a match is the safe one.
            if *known == Role::Variety && matches!(role, Role::Food(_) | Role::Change) {
                *known = role;
            }
        }
    }

    /// What this word could be an inflected form of. A stemmer would also cut Reise down to Reis.
    pub fn bases(&self, word: &str) -> Vec<String> {
        if let Some(first) = self.irregular.get(word) {
            return vec![first.clone()];
        }
        let singulars = self.plurals.iter().filter_map(|ending| ending.base_of(word));
        let bases = singulars.chain(self.adjectives.get(word).cloned());
        bases.filter(|base| !self.irregular.contains_key(base)).collect()
    }

    pub fn role(&self, word: &str) -> Option<Role> {
        self.roles.get(word).copied()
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

    fn inflect(&self, word: &str) -> Option<String> {
        let stem = word.strip_suffix(&self.base).filter(|stem| stem.len() >= self.after)?;
        Some(format!("{stem}{}", self.inflected))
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
        for (grammar, file) in FILES {
            assert_eq!(Vocabulary::default().read(grammar, file), [""; 0]);
        }
        let faulty = "[plurals]\n-y ies 2\n[same food]\nmilk whole\n[fods]\nmilk";
        assert_eq!(Vocabulary::default().read(Grammar::Joined, faulty).len(), 3);
    }
}
