//! A name spelt out, where it holds a typed word only inside a compound, or by a brand or sort.

use super::phrase::{Gap, Naming, Phrase, Word};
use super::vocabulary::{Role, VOCABULARY};

/// The name with one more of the typed words as a word of its own.
pub fn with_compounds_split(typed: &Phrase, name: &Phrase, naming: Naming) -> Option<Phrase> {
    let mut lacking = typed.words.iter().filter(|it| !name.words.iter().any(|word| word.is(it)));
    lacking.find_map(|word| match naming {
        Naming::Food => with_sort_apart(word, name)
            .or_else(|| without_its_cut(word, name))
            .or_else(|| without_its_food(word, name))
            .or_else(|| with_goods_of_its_brand(word, name))
            .or_else(|| with_food_for_its_sort(typed, word, name)),
        Naming::Dish | Naming::Activity | Naming::Thing => with_compound_apart(word, name, naming),
        Naming::Person => None,
    })
}

/// Cherry tomatoes are tomatoes, and Olive oil is oil.
pub fn is_sort_of(noun: &Word, word: &Word) -> bool {
    noun.lists(&VOCABULARY.same_food, word)
        || (noun.is_in(&VOCABULARY.classes) && matches!(word.role, Some(Role::Food(_))))
}

/// Vollmilch as two words, if "Milch" was typed and that is a sort of it.
fn with_sort_apart(noun: &Word, name: &Phrase) -> Option<Phrase> {
    let role = noun.role.filter(|role| matches!(role, Role::Food(_)))?;
    let (at, front) = name.words.iter().enumerate().find_map(|(at, word)| {
        let front = fronts(word, noun).min_by_key(|front| front.len())?;
        Some((at, Word::new(word.text.get(..front.len())?, word.gap, Naming::Food)))
    })?;
    let is_sort = match role.ends_compounds() {
        true => is_sort_of(noun, &front),
        false => noun.lists(&VOCABULARY.same_food, &front),
    };
    is_sort.then(|| apart(name, at, front, noun.clone()))
}

/// Hähnchenbrust as Hähnchen.
fn without_its_cut(food: &Word, name: &Phrase) -> Option<Phrase> {
    let is_cut = |rest: &str| {
        let rests = [Some(rest), rest.strip_prefix('n'), rest.strip_prefix('s')];
        rests
            .into_iter()
            .flatten()
            .any(|it| Word::new(it, Gap::Hyphen, Naming::Food).is_in(&VOCABULARY.cuts))
    };
    let is_cut_of_it = |word: &Word| {
        food.forms().any(|it| word.text.strip_prefix(it.as_str()).is_some_and(is_cut))
    };
    let at = name
        .words
        .iter()
        .position(is_cut_of_it)
        .filter(|_| matches!(food.role, Some(Role::Food(_))))?;
    Some(replaced(name, at, food))
}

/// Basmatireis as Basmati, which is a sort of it and nothing else.
fn without_its_food(sort: &Word, name: &Phrase) -> Option<Phrase> {
    let is_its_food =
        |rest: &str| Word::new(rest, Gap::Hyphen, Naming::Food).lists(&VOCABULARY.same_food, sort);
    let is_it = |word: &Word| word.text.strip_prefix(&sort.text).is_some_and(is_its_food);
    let at = name.words.iter().position(is_it).filter(|_| sort.role.is_none())?;
    Some(replaced(name, at, sort))
}

/// Shredded cheddar as Shredded cheese, but only if more than "cheese" was typed.
fn with_food_for_its_sort(typed: &Phrase, food: &Word, name: &Phrase) -> Option<Phrase> {
    let is_typed = |word: &Word| typed.words.iter().any(|it| it.is(word));
    let is_sort = |word: &Word| food.lists(&VOCABULARY.sorts, word) && !is_typed(word);
    let at = name.words.iter().position(is_sort).filter(|_| name.words.iter().any(is_typed))?;
    Some(replaced(name, at, food))
}

/// Pampers Gr. 5 as Pampers Gr. 5 Windeln. The other words may still make it something else.
fn with_goods_of_its_brand(goods: &Word, name: &Phrase) -> Option<Phrase> {
    let makes_them =
        |word: &Word| word.role == Some(Role::Brand) && goods.lists(&VOCABULARY.sorts, word);
    let is_something_else = |word: &Word| {
        let is_flavour =
            word.is_in(&VOCABULARY.flavours) || goods.lists(&VOCABULARY.same_food, word);
        matches!(word.role, Some(Role::Food(_))) && !is_flavour
    };
    (name.words.iter().any(makes_them) && !name.words.iter().any(is_something_else)).then(|| {
        let (mut name, mut goods) = (name.clone(), goods.clone());
        goods.gap = Gap::Space;
        name.words.push(goods);
        name
    })
}

/// Kartoffelgratin, Badezimmer or Mülltonnen as two words. The other one must be a listed word,
/// or "Cell" would be short for Cellar.
fn with_compound_apart(typed: &Word, name: &Phrase, naming: Naming) -> Option<Phrase> {
    let listed = |text: &str, gap: Gap| {
        let word = Word::new(text, gap, Naming::Thing);
        let is_filling = naming == Naming::Dish && matches!(word.role, Some(Role::Food(_)));
        (is_filling || word.is_in(&VOCABULARY.compound_parts)).then_some(word)
    };
    name.words.iter().enumerate().filter(|_| typed.text.len() >= 3).find_map(|(at, word)| {
        // Any Wochenmarkt or Supermarkt is a Markt.
        let is_kind = naming == Naming::Thing && typed.is_in(&VOCABULARY.compound_parts);
        let any = |text: &str| is_kind.then(|| Word::new(text, word.gap, naming));
        if let Some(front) = fronts(word, typed).find_map(|it| listed(it, word.gap).or(any(it))) {
            return Some(apart(name, at, front, typed.clone()));
        }
        // Kartoffeln are no Kartoffelgratin.
        let rest = typed.forms().find_map(|form| word.text.strip_prefix(form.as_str()));
        let rest = rest.filter(|_| naming != Naming::Dish)?;
        let joints = ["", "s", "e", "n", "en"];
        let end = joints.iter().find_map(|it| listed(rest.strip_prefix(it)?, Gap::Hyphen))?;
        Some(apart(name, at, typed.clone(), end))
    })
}

/// What stands before `end` in a compound that ends on it.
fn fronts<'a>(compound: &'a Word, end: &'a Word) -> impl Iterator<Item = &'a str> {
    let fronts = compound
        .forms()
        .flat_map(|form| end.forms().filter_map(|end| form.strip_suffix(end.as_str())));
    fronts.filter(|front| front.len() >= 3)
}

fn apart(name: &Phrase, at: usize, front: Word, mut end: Word) -> Phrase {
    let mut name = name.clone();
    end.gap = Gap::Hyphen;
    name.words.splice(at..=at, [front, end]);
    name
}

fn replaced(name: &Phrase, at: usize, by: &Word) -> Phrase {
    let mut name = name.clone();
    if let Some(word) = name.words.get_mut(at) {
        let gap = word.gap;
        *word = by.clone();
        word.gap = gap;
    }
    name
}
