//! Which recipes suit a diet, by their tags and by the names of their ingredients.

use super::Recipe;
use crate::model::{Household, Product, names, products};
use crate::values::text;

pub fn has_tag(recipe: &Recipe, tag: &str) -> bool {
    recipe.tags.iter().any(|own| is_same_tag(own, tag))
}

/// "Nut-free" is "nut free".
pub fn is_same_tag(one: &str, other: &str) -> bool {
    let words = |tag: &str| names::fold(tag).replace(['-', '_'], " ");
    words(one) == words(other) || names::same_words(one, other)
}

fn products_in<'a>(
    household: &'a Household,
    recipe: &'a Recipe,
) -> impl Iterator<Item = &'a Product> {
    let lines =
        recipe.with_included(household).into_iter().flat_map(|it| it.ingredients(household));
    lines.filter_map(|it| household.products.by_id(it.product))
}

/// Optional ones and those of included recipes too.
pub fn ingredients(household: &Household, recipe: &Recipe) -> Vec<String> {
    let texts = recipe.with_included(household).into_iter().flat_map(|it| &it.text_ingredients);
    let all = products_in(household, recipe).map(|it| &it.name).chain(texts.map(|it| &it.text));
    all.fold(Vec::new(), |mut names, name| {
        names.extend(Some(name.clone()).filter(|it| !names.contains(it)));
        names
    })
}

/// "nuts" finds Peanut butter, and Nutmeg too: to find too much is the safe side.
pub fn mentions(name: &str, word: &str) -> bool {
    let singular = word.trim().strip_suffix(['s', 'S']).filter(|it| it.len() >= 3);
    [word].into_iter().chain(singular).any(|it| names::contains(name, it))
}

/// What in a recipe has one of these words. Cooking may take any child of an ingredient.
pub fn forbidden(household: &Household, recipe: &Recipe, words: &[String]) -> Vec<String> {
    let words = Vec::from_iter(words.iter().flat_map(|it| text::parts(it)));
    if words.is_empty() {
        return Vec::new();
    }
    let has_word = |name: &String| words.iter().any(|word| mentions(name, word));
    let kin = products_in(household, recipe).flat_map(|product| {
        products::children(household, product.id).chain(household.products.by_id(product.parent))
    });
    let mut found = ingredients(household, recipe);
    // Nothing else is known of a recipe with no ingredients.
    found.extend(found.is_empty().then(|| recipe.name.clone()));
    found.extend(kin.map(|it| it.name.clone()));
    found.retain(has_word);
    let is_of_group =
        |it: &&Product| household.groups.name_of(it.group).is_some_and(|it| has_word(&it));
    let of_group = products_in(household, recipe).filter(is_of_group).map(|it| it.name.clone());
    found.extend(Vec::from_iter(of_group.filter(|it| !found.contains(it))));
    // A tag must be the very word, or "nut free" would count as nuts.
    let is_forbidden = |tag: &&String| {
        words
            .iter()
            .any(|word| is_same_tag(tag, word) || is_same_tag(tag, &format!("contains {word}")))
    };
    let tags = recipe.with_included(household).into_iter().flat_map(|it| &it.tags);
    found.extend(tags.filter(is_forbidden).cloned());
    found
}
