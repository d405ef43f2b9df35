//! Whether some words of a name mean what the whole name means.
//!
//! No list holds every brand or every food, so an unknown word is judged by its place and its case.
//! With a capital, where the language puts descriptions, it is taken for a brand (Plugra butter,
//! Beurre Bordier). Where the noun belongs (Lemon posset, Velouté potiron) it may name another
//! thing, and in lower case (Sel régénérant) it is a common word that may mean anything.

use super::compounds::{is_sort_of, with_compounds_split};
use super::phrase::{Gap, Naming, Phrase, Word};
use super::vocabulary::{Grammar, Role, VOCABULARY};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The other words make it another food.
    Other,
    /// No match, but reason to doubt any other.
    Unsure,
    Same,
}

/// `None` unless each typed word is a word of the name.
pub fn fit(typed: &Phrase, name: &Phrase, naming: Naming) -> Option<Fit> {
    if !typed.has_letters() {
        return None;
    }
    let Some(places) = typed.places_in(name) else {
        return fit(typed, &with_compounds_split(typed, name, naming)?, naming);
    };
    let part = Part { typed, name, places: &places };
    let others = name.words.iter().enumerate().filter(|(at, _)| !places.contains(at));
    let fits = others.map(|(at, word)| match naming {
        Naming::Food => part.judge(at, word),
        // Pizza dough is no pizza.
        Naming::Dish if word.is_in(&VOCABULARY.components) => Fit::Other,
        Naming::Dish | Naming::Thing if part.is_changed_by(word) => Fit::Other,
        Naming::Dish if part.is_a_side() => Fit::Unsure,
        Naming::Activity if word.is_in(&VOCABULARY.errands) && part.only_describes() => Fit::Unsure,
        _ => Fit::Same,
    });
    Some(fits.min().unwrap_or(Fit::Same))
}

struct Part<'a> {
    typed: &'a Phrase,
    name: &'a Phrase,
    /// Of the typed words in the name.
    places: &'a [usize],
}

impl Part<'_> {
    /// What one word that was not typed does to the match.
    fn judge(&self, at: usize, word: &Word) -> Fit {
        let typed = || self.typed.words.iter();
        // Red makes "pepper" another food, but not "bell pepper", which is that food already.
        let changes = |noun: &Word| {
            let is_said = || typed().any(|it| noun.lists(&VOCABULARY.other_food, it));
            noun.lists(&VOCABULARY.other_food, word)
                && !(word.role == Some(Role::Variety) && is_said())
        };
        if typed().any(changes) || self.places.iter().all(|place| self.is_in_aside(*place)) {
            return Fit::Other;
        }
        if self.is_in_aside(at) || typed().any(|it| it.lists(&VOCABULARY.same_food, word)) {
            return Fit::Same;
        }
        match word.role {
            // "Large" alone names nothing.
            _ if typed().all(only_describes_a_food) => Fit::Other,
            Some(Role::Brand) | None if self.may_be_flavour_of(word) => Fit::Other,
            Some(Role::Variety | Role::Brand) => Fit::Same,
            Some(Role::Food(_)) if self.is_implied(word) => Fit::Same,
            None if self.is_only_a_brand() => Fit::Same,
            Some(Role::Food(_)) if self.is_flavour(at, word) || self.is_pack(at, word) => Fit::Same,
            Some(Role::Food(_) | Role::Change) => Fit::Other,
            None if compound_role(word).is_some() => Fit::Other,
            None if word.text.len() == 1 => Fit::Same,
            None if self.is_description(at, word) && self.is_harmless(at, word) => Fit::Same,
            None => Fit::Unsure,
        }
    }

    fn is_changed_by(&self, word: &Word) -> bool {
        self.typed.words.iter().any(|it| it.lists(&VOCABULARY.other_food, word))
    }

    /// The spinach of Fish with spinach.
    fn is_a_side(&self) -> bool {
        self.typed.words.iter().all(|it| matches!(it.role, Some(Role::Food(_))))
            && self.places.iter().all(|place| self.widest_gap(0, *place) == Gap::Link)
    }

    /// The vacuum of Buy vacuum bags.
    fn only_describes(&self) -> bool {
        let has_no_verb = !self.typed.words.iter().any(|it| it.is_in(&VOCABULARY.errands));
        let next = self.places.iter().max().and_then(|last| self.name.words.get(last + 1));
        has_no_verb && next.is_some_and(|it| it.gap <= Gap::Space && !it.is_in(&VOCABULARY.errands))
    }

    /// Fanta Orange, whose brand makes something else, and for "limes" any brand's Lime: fruit
    /// itself is stocked in the plural.
    fn may_be_flavour_of(&self, brand: &Word) -> bool {
        let stored = self.places.iter().filter_map(|at| self.name.words.get(*at));
        self.typed.words.iter().zip(stored).all(|(typed, stored)| {
            let is_singular =
                VOCABULARY.flavours.contains(&stored.text) && typed.text != stored.text;
            typed.is_in(&VOCABULARY.flavours)
                && (brand.is_in(&VOCABULARY.makers) || (is_singular && brand.text.len() > 2))
        })
    }

    /// The oil of Tuna in oil.
    fn is_in_aside(&self, at: usize) -> bool {
        let mut so_far = self.name.words.iter().take(at + 1).skip(1);
        so_far.any(|word| VOCABULARY.asides.contains(&word.text))
    }

    /// "Cheddar" says cheese, and "Kerrygold" whatever the household has of that brand.
    fn is_implied(&self, food: &Word) -> bool {
        let is_a_sort = |it: &Word| it.role.is_none() && food.lists(&VOCABULARY.same_food, it);
        self.is_only_a_brand() || self.typed.words.iter().any(is_a_sort)
    }

    fn is_only_a_brand(&self) -> bool {
        let mut roles = self.typed.words.iter().map(|it| it.role);
        roles.clone().any(|it| it == Some(Role::Brand))
            && roles.all(|it| matches!(it, None | Some(Role::Brand | Role::Variety)))
    }

    /// The olive of Olive oil and Huile d'olive, but not the dispenser of Oil dispenser.
    fn is_flavour(&self, at: usize, food: &Word) -> bool {
        let (place, noun, grammar) = self.noun();
        let describes = match at < place {
            true => grammar != Grammar::NounFirst && self.widest_gap(at, place) < Gap::Link,
            false => grammar == Grammar::NounFirst || self.widest_gap(place, at) >= Gap::Link,
        };
        // Ice cream and potato chips have said what they are made of already.
        let foods = self.typed.words.iter().filter(|it| matches!(it.role, Some(Role::Food(_))));
        let is_compound = foods.count() > 1 && self.places.iter().all(|place| at < *place);
        // Joghurt Erdbeere
        let follows_its_class = at > place
            && matches!(grammar, Grammar::Joined | Grammar::JoinedWithCapitals)
            && food.is_in(&VOCABULARY.flavours);
        (describes || follows_its_class)
            && (is_compound || noun.is_some_and(|noun| is_sort_of(noun, food)))
    }

    /// The bag of Onions, 3 lb bag.
    fn is_pack(&self, at: usize, word: &Word) -> bool {
        word.is_in(&VOCABULARY.packs) && self.is_after_size(at)
    }

    fn is_after_size(&self, at: usize) -> bool {
        self.name.words.iter().take(at).skip(at.saturating_sub(2)).any(Word::is_number)
    }

    /// For an unknown description: it may be a proper name, or no description could change the food.
    fn is_harmless(&self, at: usize, word: &Word) -> bool {
        let is_proper = word.has_capital || word.gap == Gap::Hyphen || !self.has_capitals();
        // Whoever types several words, or a word that no list has, has said just what it is.
        let (_, noun, _) = self.noun();
        let is_specific = self.typed.words.len() > 1 || noun.is_none_or(|it| it.role.is_none());
        is_proper
            || word.gap == Gap::Break
            || is_specific
            || self.is_after_size(at)
            || noun.is_some_and(|noun| noun.is_in(&VOCABULARY.classes))
    }

    fn is_description(&self, at: usize, word: &Word) -> bool {
        let (place, _, grammar) = self.noun();
        if at < place {
            return grammar != Grammar::NounFirst && self.widest_gap(at, place) < Gap::Link;
        }
        let is_title_case = self.name.words.iter().all(|it| it.has_capital || it.is_number());
        match (self.widest_gap(place, at), grammar) {
            (Gap::Break, _) | (Gap::Space, Grammar::NounFirst) => true,
            (Gap::Space, _) if self.is_after_size(at) => true,
            (Gap::Space, Grammar::NounLast) => word.has_capital && !is_title_case,
            (Gap::Space, Grammar::JoinedWithCapitals) => !word.has_capital && self.has_capitals(),
            // Appels Jonagold, Sel de Guérande
            (Gap::Space, Grammar::Joined) | (Gap::Link, Grammar::NounFirst) => word.has_capital,
            (Gap::Link | Gap::Hyphen, _) => false,
        }
    }

    fn has_capitals(&self) -> bool {
        self.name.words.iter().any(|word| word.has_capital)
    }

    /// The typed word that says what the thing is, with its place in the name.
    fn noun(&self) -> (usize, Option<&Word>, Grammar) {
        let words = self.places.iter().filter_map(|at| Some((*at, self.name.words.get(*at)?)));
        let foods =
            words.filter_map(|(at, word)| match word.role.or_else(|| compound_role(word)) {
                Some(Role::Food(grammar)) => Some((at, Some(word), grammar)),
                _ => None,
            });
        let first = foods.clone().min_by_key(|it| it.0).filter(|it| it.2 == Grammar::NounFirst);
        let last = self.places.iter().copied().max().unwrap_or_default();
        first.or(foods.max_by_key(|it| it.0)).unwrap_or((last, None, Grammar::NounLast))
    }

    fn widest_gap(&self, from: usize, to: usize) -> Gap {
        let gaps = self.name.words.iter().take(to + 1).skip(from + 1).map(|word| word.gap);
        gaps.max().unwrap_or(Gap::Space)
    }
}

/// "Large" does, but "Helles" is a beer.
fn only_describes_a_food(word: &Word) -> bool {
    matches!(word.role, Some(Role::Variety | Role::Change))
        && !VOCABULARY.sorts.values().any(|sorts| sorts.contains(&word.text))
}

/// Nudelsuppe is a food because Suppe is, and zongedroogd a change because gedroogd is.
fn compound_role(word: &Word) -> Option<Role> {
    word.forms().find_map(|form| {
        let ends = (3..form.len().saturating_sub(3)).filter_map(|start| form.get(start..));
        let mut roles = ends.filter_map(|end| Some((end.len(), VOCABULARY.role(end)?)));
        // A short change, such as hand or road, also ends many a proper name.
        let found = roles.find(|it| matches!(it, (_, Role::Food(_)) | (6.., Role::Change)));
        found.map(|(_, role)| role)
    })
}
