use std::collections::BTreeMap;

use super::changes::Change;
use super::cooking::{Cooked, Kitchen};
use crate::grocy::{not_done, read_any};
use crate::model::kitchen::Meal;
use crate::model::prices::LastBought;
use crate::model::shopping::{Item, cart};
use crate::rules::new_things::NewThings;
use crate::tools::answers::Answers;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeCook {
    items: Batch<CookItem>,
    /// Settles CHECK_NEEDED, and also takes what was counted since.
    #[serde(default)]
    confirmed: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct CookItem {
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("meal"))]
    pub recipe: Option<String>,
    /// A plan entry's name, day or "#id", in place of recipe.
    #[schemars(transform = Rule::NeverShared)]
    pub meal: Option<String>,
    /// The day, if it was not today.
    pub when: Option<String>,
    /// Default: the planned meal's, else the recipe's.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    pub servings: Option<Number>,
    /// Take what there is; otherwise a shortage is refused.
    #[serde(default)]
    pub allow_partial: bool,
    /// What was different this time. The recipe stays as it is.
    #[serde(default)]
    #[schemars(transform = Rule::NeverShared)]
    pub changes: Vec<Change>,
    /// What is kept, to put in stock.
    #[schemars(transform = Rule::NeverShared)]
    pub leftovers: Option<Leftovers>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Leftovers {
    /// In portions, unless unit says otherwise.
    pub amount: Number,
    pub location: Option<String>,
    pub due: Option<String>,
    /// Days that they keep there: your estimate.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    pub shelf_life_days: Option<i64>,
    pub group: Option<String>,
    /// Default: one named after the recipe.
    pub product: Option<String>,
    /// Not the similar product.
    #[serde(default)]
    pub new: bool,
    pub unit: Option<String>,
}

pub struct Data {
    /// All that a line may mean, or may have to tell from the one that it means.
    meals: Vec<Meal>,
    shelf: Shelf,
    auto_listing: Option<AutoListing>,
    /// When each ingredient was last counted down, if a meal is told late.
    counted: BTreeMap<Id<Product>, Date>,
    /// Of the recipes' products whose place may only stand in.
    last: LastBought,
    /// The ingredients that were ticked in the shop, and whose receipt has not been booked.
    unbooked: Vec<Item>,
}

impl WriteTool for RecipeCook {
    const NAME: &'static str = "recipe_cook";
    const EFFECT: Effect = Effect::Destroys { settled_by: "history" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Book cooked meals: uses the recipes' ingredients. \
        {recipe:\"Chili\",servings:4,leftovers:{amount:3,location:\"Freezer\",shelf_life_days:90}} also stocks 3 portions, and closes that day's plan entry. \
        {allow_partial:true,items:[{recipe:\"Pancakes\",when:\"monday\",changes:[{product:\"Milk\",use:\"Oat milk\"}]},{recipe:\"Pizza\",when:\"tuesday\"}]}.";
    type Data = Data;
    type Answer = Answers<Cooked>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let lines = self.items.each(|line| line);
        let has_leftovers = lines.iter().any(|line| line.leftovers.is_some());
        let mut tables = NewThings::tables(has_leftovers);
        if has_leftovers {
            tables.extend([&catalog::PRODUCTS, &catalog::BARCODES]);
        }
        let names = Names {
            products: lines.iter().flat_map(|it| &it.changes).flat_map(Change::names).collect(),
            ..Names::of_recipes(lines.iter().filter_map(|line| line.recipe.as_deref()))
        };
        let (mut household, mut needed) = grocy.household_naming(&names, &tables).await?;
        let meals = load_meals(grocy, &mut household, &lines).await?;
        // A line that names nothing is refused when it is planned.
        let dishes = lines.iter().filter_map(|line| line.dish(&household, &meals).ok());
        let past = dishes.clone().map(|it| it.day).min().filter(|it| *it < household.clock.today());
        let (recipes, products): (Vec<_>, Vec<_>) =
            dishes.map(|it| (it.recipe.cloned(), it.meal.and_then(|meal| meal.product))).unzip();
        grocy
            .add_recipe_lines(&mut household, recipes.iter().flatten().map(|it| it.id).collect())
            .await?;
        needed.extend(products.into_iter().flatten());
        for recipe in recipes.iter().flatten() {
            needed.extend(recipe.products_needed(&household)?);
        }
        let since = cart::listed_since(&household);
        together!(
            shelf = async {
                // Which product the leftovers are is known only once they are planned.
                match has_leftovers {
                    true => grocy.whole_shelf().await,
                    false => grocy.add_stock(&mut household, &needed).await,
                }
            },
            ticked = grocy.ticked_since(since, Some(&needed)),
        );
        // What is in stock has been booked, and needs no look at the journal.
        ticked.retain(|it| it.product.is_some_and(|id| shelf.total(id) < it.amount));
        let unbooked = grocy.cart(&mut household, ticked).await?;
        let children = needed.iter().flat_map(|id| products::with_children(&household, *id));
        let (needed, past) = (Vec::from_iter(children), past.filter(|_| !self.confirmed));
        let made = recipes.iter().flatten().filter_map(|it| household.products.by_id(it.produces));
        let unplaced = Vec::from_iter(made.filter(|it| it.may_be_unplaced()).map(|it| it.id));
        together!(
            last = grocy.last_bought(&unplaced, false),
            auto_listing = grocy.auto_listing(&household, &shelf),
            counted = read_any(past.map(|day| grocy.counted_down_since(day, &needed))),
        );
        let counted = counted.unwrap_or_default();
        Ok((household, Data { meals, shelf, auto_listing, counted, last, unbooked }))
    }

    fn plan(&self, household: &mut Household, data: Data) -> Result<Planned<Self::Answer>> {
        let Data { meals, shelf, auto_listing, counted, last, unbooked } = data;
        let mut kitchen =
            Kitchen::new(meals, shelf.clone(), counted, last, unbooked, self.confirmed);
        let mut dishes = Vec::new();
        for (notes, line) in self.items.lines(&household.notes) {
            dishes.extend(notes.check(kitchen.cook(household, &notes, line)));
        }
        let (mut plan, is_batch) = (kitchen.into_plan(), self.items.is_listed());
        running_low::list_again(household, auto_listing.as_ref(), &shelf, &mut plan);
        Ok(plan.answer(move |report| {
            let lines = dishes.into_iter().map(|dish| dish.shown(report));
            Answers::new(report, is_batch, lines.collect())
        }))
    }
}

/// The open meals that the lines concern, and all of the days that they name. Those of past years
/// matter only if one of them may have the very name.
async fn load_meals(
    grocy: Loader<'_>,
    household: &mut Household,
    lines: &[&CookItem],
) -> Result<Vec<Meal>> {
    let recipe = |line: &&CookItem| Some(household.recipes.find(line.recipe.as_ref()?).ok()?.id);
    let recipes: Vec<_> = lines.iter().filter_map(recipe).collect();
    let named: Vec<&str> = lines.iter().filter_map(|line| line.meal.as_deref()).collect();
    let mut days: Vec<Date> = lines.iter().filter_map(|it| it.day(household).ok()?).collect();
    days.extend(named.iter().map(|it| day_of(household, it).unwrap_or(household.clock.today())));
    let mut queries = catalog::MEALS.rows().among(columns::DAY.0, &days);
    queries.extend(match named.is_empty() {
        true => not_done(&catalog::MEALS).among(columns::RECIPE.0, &recipes),
        false => vec![not_done(&catalog::MEALS)],
    });
    together!(
        meals = grocy.all_of::<Meal>(queries),
        _lines = grocy.add_recipe_lines(household, recipes)
    );
    grocy.add_dishes(household, &meals).await?;
    let is_found = |reference: &&str| {
        let is_named = |meal: &Meal| {
            names::explicit_id(reference) == Some(meal.id)
                || names::fold(&meal.name(household)) == names::fold(reference)
        };
        day_of(household, reference).is_some() || meals.iter().any(|it| !it.is_done && is_named(it))
    };
    if !named.iter().all(is_found) {
        meals = grocy.all(catalog::MEALS.rows()).await?;
        grocy.add_dishes(household, &meals).await?;
    }
    meals.sort_by_key(|meal| (meal.day, meal.section, meal.id));
    meals.dedup_by_key(|meal| meal.id);
    Ok(meals)
}

/// The day of a meal that is named by its day.
pub fn day_of(household: &Household, meal: &str) -> Option<Date> {
    Meal::day_named(household, meal, Looking::Back)
}

#[cfg(test)]
#[path = "recipe_cook_test.rs"]
mod tests;
