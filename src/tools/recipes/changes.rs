//! What was different about one cooking of a recipe.

use crate::model::Picked;
use crate::model::kitchen::{Need, Recipe, amount_text};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Change {
    /// An ingredient; or, with amount, something that was added.
    product: String,
    /// What took its place.
    #[serde(rename = "use")]
    replacement: Option<String>,
    /// All that went in. Default: as the recipe has it.
    #[schemars(transform = Rule::ZeroMayBeFiller)]
    amount: Option<Number>,
    unit: Option<String>,
    /// It was left out.
    #[serde(default)]
    skip: bool,
}

/// Each change names an ingredient as the recipe has it, so their order does not matter.
pub fn applied(
    household: &Household,
    recipe: Option<&Recipe>,
    mut needs: Vec<Need>,
    changes: &[Change],
) -> Result<Vec<Need>> {
    let (mut changed, mut instead) = (Vec::new(), Vec::new());
    for change in changes {
        let ingredient = change.ingredient(household, recipe, &needs)?;
        if let Some(twice) = ingredient.filter(|it| changed.contains(&it.id)) {
            return Err(invalid(format!("changes names {} twice. Give it once.", twice.name)));
        }
        changed.extend(ingredient.map(|it| it.id));
        let own: Vec<_> =
            needs.iter().filter(|it| ingredient.is_some_and(|own| own.id == it.product)).collect();
        instead.extend(change.needs(household, &own)?);
    }
    needs.retain(|need| !changed.contains(&need.product));
    Ok([needs, instead].concat())
}

impl Change {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.product.as_str()].into_iter().chain(self.replacement.as_deref())
    }

    /// `None` for something that was added, or that the recipe has only as text.
    fn ingredient<'a>(
        &self,
        household: &'a Household,
        recipe: Option<&Recipe>,
        needs: &[Need],
    ) -> Result<Option<&'a Product>> {
        let mut all =
            Vec::from_iter(needs.iter().filter_map(|it| household.products.by_id(it.product)));
        all.sort_by_key(|it| it.id);
        all.dedup_by_key(|it| it.id);
        let named = products::find(household, &self.product).map(|it| it.product);
        let is_removed = self.skip || self.replacement.is_some();
        let of_id = |id| all.iter().copied().find(|it| Some(it.id) == id);
        match &named {
            Ok(named) if let Some(own) = of_id(Some(named.id)).or(of_id(named.parent)) => {
                return Ok(Some(own));
            }
            _ if !is_removed => return named.map(|_| None),
            _ => {}
        }
        // What was not used can only be one of the ingredients, so a key word tells which.
        let has_words = |name: &str| names::has_each_word(name, &self.product);
        let mut texts = recipe.into_iter().flat_map(|it| it.with_included(household));
        let is_text = texts.any(|it| it.text_ingredients.iter().any(|it| has_words(&it.text)));
        match *Vec::from_iter(all.iter().filter(|it| has_words(&it.name))) {
            [only] if !is_text => {
                household.notes.matched(&self.product, &only.name);
                Ok(Some(only))
            }
            [] if is_text => Ok(None),
            _ => Err(Code::NoMatch
                .because(format!("{} names no one ingredient of it.", text::quoted(&self.product)))
                .with("candidates", Vec::from_iter(all.iter().map(|it| it.brief())))),
        }
    }

    /// What is taken in place of the recipe's `own` lines.
    fn needs(&self, household: &Household, own: &[&Need]) -> Result<Vec<Need>> {
        let amount = input::not_negative("amount", self.amount.as_ref())?;
        if self.skip && self.replacement.is_none() || amount.is_some_and(Exact::is_zero) {
            return Ok(Vec::new());
        }
        let name = self.replacement.as_ref().unwrap_or(&self.product);
        let picked = products::find_active(household, name)?;
        let product = picked.product.id;
        if let Some(amount) = amount {
            if self.unit.is_none() {
                own.iter()
                    .try_for_each(|it| require_plain(household, it, picked.product, amount))?;
            }
            let said = quantity::measure(
                household,
                &picked,
                amount,
                self.unit.as_deref(),
                Purpose::Using,
            )?;
            return Ok(vec![Need { product, amount: said.in_stock_units(), ..Need::default() }]);
        }
        if own.is_empty() || self.unit.is_some() {
            return Err(invalid(format!("Give the amount of {}.", picked.product.name)));
        }
        if own.iter().all(|it| it.product == product && !it.is_unchecked) {
            return Err(invalid(format!(
                "Say what changed about {}: use, amount or skip.",
                picked.product.name
            )));
        }
        let swapped = |need: &&Need| {
            let amount =
                if need.any_amount { need.amount } else { as_much(household, need, &picked)? };
            Ok(Need { product, amount, is_unchecked: false, ..(*need).clone() })
        };
        own.iter().map(swapped).collect()
    }
}

/// Beside the recipe's "100 g" of sugar, 150 is not packs.
fn require_plain(household: &Household, need: &Need, used: &Product, amount: Exact) -> Result<()> {
    let is_other = |unit: &_| {
        *unit != used.stock_unit
            && !(household.units.is_measure(*unit)
                && quantity::counts_grams(household, used, amount))
    };
    let written = need.amount_text.as_deref().and_then(amount_text::unit_of);
    if need.unit.filter(is_other).is_none() && written.is_none() {
        return Ok(());
    }
    let units = Vec::from_iter(need.unit.filter(is_other).into_iter().chain([used.stock_unit]));
    let message = format!(
        "The recipe does not count {} as its stock does. Give the amount's unit.",
        used.name
    );
    Err(household.units.ask_which(&units, message))
}

/// The same weight or volume where both products have one, and else as many of the same unit.
fn as_much(household: &Household, need: &Need, replacement: &Picked<'_>) -> Result<Exact> {
    let (new, units) = (replacement.product, &household.units);
    let old = household.products.by_id(need.product).unwrap_or(new);
    let measures = units.iter().map(|it| it.id).filter(|it| units.is_measure(*it));
    let shared = measures.chain(need.unit).chain([old.stock_unit]).find_map(|unit| {
        let to_shared = quantity::path(household, old, old.stock_unit, unit)?;
        Some(to_shared.ratio * quantity::path(household, new, unit, new.stock_unit)?.ratio)
    });
    shared.map(|ratio| need.amount * ratio).ok_or_else(|| {
        let had = units.spell(need.amount, old.stock_unit);
        let message = format!(
            "Give the amount and unit of {} that stood for {had} of {}.",
            new.name, old.name
        );
        units.ask_which(&[new.stock_unit], message)
    })
}
