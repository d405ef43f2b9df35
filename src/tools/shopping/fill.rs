use super::additions::{Added, Additions};
use crate::model::kitchen::provisions::{self, Basket, Dish};
use crate::model::kitchen::{Meal, Need, Recipe};
use crate::model::shopping::{self, Item, purpose};
use crate::model::stock::Entry;
use crate::model::stock::status::{self, Freshness, Horizon};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingFill {
    source: Source,
    recipe: Option<String>,
    servings: Option<Number>,
    from: Option<String>,
    to: Option<String>,
    list: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Source {
    LowStock,
    Overdue,
    Expired,
    Recipe,
    MealPlan,
    All,
}

impl WriteTool for ShoppingFill {
    const NAME: &'static str = "shopping_fill";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Put whatever is lacking on the shopping list. \
        {source:\"recipe\",recipe:\"Pizza\"}. all: meal_plan and low_stock together; from, to (YYYY-MM-DD, +3d; default 7 days). \
        Counts stock and what is listed, so a repeat adds nothing.";
    type Answer = Added;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Added>> {
        let (grocy, notes) = (home.grocy, home.notes());
        together!(
            _read = home.read(|it| [&it.products, &it.units, &it.lists]),
            shelf = grocy.whole_shelf()
        );
        let list = notes.check(shopping::list(home.master(), self.list.as_deref())).cloned();
        if (self.source != Source::Recipe && (self.recipe.is_some() || self.servings.is_some()))
            || (!matches!(self.source, Source::MealPlan | Source::All)
                && (self.from.is_some() || self.to.is_some()))
        {
            notes.refuse(invalid("recipe and servings belong to source recipe; from and to belong to meal_plan and all."));
        }
        let meals = self.meals(home).await?;
        let recipe = home.work_out(|master| self.recipe(master)).await?;
        notes.checked()?;
        let list = list.ok_or_else(|| notes.refusal())?;
        let items = grocy.items(list.id).await?;
        home.work_out(|master| {
            let dishes = match &recipe {
                Some((recipe, servings)) => beside_earlier_ones(master, recipe, *servings, &items)?,
                None => meals.iter().map(|meal| dish_of(master, meal)).collect::<Result<_>>()?,
            };
            let needs: Vec<&Need> = dishes.iter().flat_map(|dish| &dish.needs).collect();
            // Looking at an item's unit can take a request, so only those that matter are looked at.
            let matters = |product: &Product| self.concerns(master, &needs, &shelf, product);
            let read = shopping::as_products(master, &items, matters);
            let listed = read.iter().filter(|item| !item.is_done).filter_map(|item| {
                let product = master.products.by_id(item.product).filter(|it| matters(it))?;
                Some((product, item.as_bought(master)))
            });
            let mut additions = Additions::to(&list, &items);
            for (product, amount) in self.lacking(master, &dishes, &shelf, listed.collect()) {
                if product.is_current {
                    let note = note_for(product, &needs, recipe.as_ref());
                    additions.top_up(
                        master,
                        &read,
                        &Item { note, ..item_for(master, product, amount)? },
                    );
                } else {
                    notes.warn(format!(
                        "{} is lacking but inactive, so it was not added.",
                        product.name
                    ));
                }
            }
            Ok(additions.plan(master, Plan::default()))
        })
        .await
    }
}

/// Two eggs should not read as 0.2 packs.
fn item_for(master: &Master, product: &Product, amount: Exact) -> Result<Item> {
    let unit = match quantity::expressed(master, product, amount, product.purchase_unit) {
        (packs, unit) if packs.booked().as_whole().is_some() => {
            quantity::measure_in(master, product, packs, unit)?.display_unit(master, product)
        }
        _ => product.stock_unit,
    };
    Ok(Item { product: Some(product.id), amount, unit: Some(unit), ..Item::default() })
}

/// The amounts that only a recipe's own words tell, and the recipe that it is for.
fn note_for(
    product: &Product,
    needs: &[&Need],
    recipe: Option<&(Recipe, Exact)>,
) -> Option<String> {
    let written = needs.iter().filter(|need| need.product == product.id && need.any_amount);
    let mut lines: Vec<String> = written.filter_map(|need| need.amount_text.clone()).collect();
    lines.extend(recipe.map(|(recipe, servings)| purpose::remark(recipe, *servings)));
    // Grocy's page prints a note raw, and these words were not written for one.
    lines.retain(|line| Plain::new("note", line).is_ok());
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn dish_of(master: &Master, meal: &Meal) -> Result<Dish> {
    let produces = master.recipes.by_id(meal.recipe).and_then(|it| it.produces);
    Ok(Dish { needs: meal.needs(master, None)?, produces: produces.map(|it| (it, meal.servings)) })
}

/// The recipe, and those that the list was filled for before, as far as they compete with it.
fn beside_earlier_ones(
    master: &Master,
    recipe: &Recipe,
    servings: Exact,
    items: &[Item],
) -> Result<Vec<Dish>> {
    let head = |need: &Need| {
        master.products.by_id(need.product).and_then(|it| it.parent).unwrap_or(need.product)
    };
    let wanted: Vec<_> = recipe.needs(master, servings)?.iter().map(head).collect();
    let mut recipes = purpose::recipes(master, items);
    recipes.retain(|(earlier, _)| earlier.id != recipe.id);
    recipes.push((recipe, servings));
    // The same order each time, so that a repeat comes to the same amounts.
    recipes.sort_by_key(|(recipe, _)| recipe.id);
    let dish = |(recipe, servings): (&Recipe, Exact)| {
        let mut needs = recipe.needs(master, servings)?;
        needs.retain(|need| wanted.contains(&head(need)));
        Ok(Dish { needs, produces: None })
    };
    recipes.into_iter().map(dish).collect()
}

impl ShoppingFill {
    /// Whether what is listed of a product counts toward what this call looks for.
    fn concerns(&self, master: &Master, needs: &[&Need], shelf: &Shelf, product: &Product) -> bool {
        let restocks = matches!(self.source, Source::LowStock | Source::All);
        let is_wanted = |it: &Product| {
            (restocks && !it.min_stock.is_zero()) || needs.iter().any(|need| need.product == it.id)
        };
        is_wanted(product)
            || master.products.by_id(product.parent).is_some_and(is_wanted)
            || !self.to_replace(master, shelf, product).is_zero()
    }

    fn to_replace(&self, master: &Master, shelf: &Shelf, product: &Product) -> Exact {
        let past: &[Freshness] = match self.source {
            Source::Expired => &[Freshness::Expired],
            Source::Overdue => &[Freshness::Expired, Freshness::Overdue],
            _ => return Exact::ZERO,
        };
        let horizon = Horizon::today_only(master);
        shelf.sum(product.id, |entry| past.contains(&horizon.freshness(product, entry)))
    }

    /// Beyond what is `listed`. Each product comes once.
    fn lacking<'a>(
        &self,
        master: &'a Master,
        dishes: &[Dish],
        shelf: &Shelf,
        mut listed: Basket<'a>,
    ) -> Basket<'a> {
        match self.source {
            Source::Recipe | Source::MealPlan => provisions::to_buy(master, dishes, shelf, &listed),
            Source::LowStock => {
                let mut stock = shelf.clone();
                listed.iter().for_each(|(it, amount)| stock.put(Entry::imagined(it.id, *amount)));
                status::to_restock(master, stock)
            }
            // A minimum is what should still be there once the meals are cooked.
            Source::All => {
                let mut basket = provisions::to_buy(master, dishes, shelf, &listed);
                listed.extend(basket.iter().map(|(it, amount)| (*it, amount.shown())));
                let left = provisions::left_after(master, dishes, shelf, &listed);
                for (product, more) in status::to_restock(master, left) {
                    match basket.iter_mut().find(|(it, _)| it.id == product.id) {
                        Some((_, amount)) => *amount = amount.shown() + more,
                        None => basket.push((product, more)),
                    }
                }
                basket
            }
            Source::Expired | Source::Overdue => {
                let unlisted = |product: &'a Product| {
                    let past = self.to_replace(master, shelf, product);
                    let own = listed.iter().filter(|(it, _)| it.id == product.id);
                    let listed: Exact = own.map(|(_, amount)| *amount).sum();
                    past.exceeds(listed).then(|| (product, past - listed))
                };
                master.products.current().filter_map(unlisted).collect()
            }
        }
    }

    fn recipe(&self, master: &Master) -> Result<Option<(Recipe, Exact)>> {
        if self.source != Source::Recipe {
            return Ok(None);
        }
        let servings = master.notes.check(input::positive("servings", self.servings.as_ref()));
        let named = self.recipe.as_deref().ok_or_else(|| invalid("source recipe needs recipe."))?;
        let recipe = master.recipes.find(named)?;
        Ok(Some((recipe.clone(), servings.flatten().unwrap_or(recipe.servings))))
    }

    /// The open ones, in the order in which they will be cooked.
    async fn meals(&self, home: &mut Home<'_>) -> Result<Vec<Meal>> {
        if matches!(self.source, Source::Recipe | Source::MealPlan | Source::All) {
            home.read(|it| [&it.recipes, &it.recipe_lines]).await?;
        }
        if !matches!(self.source, Source::MealPlan | Source::All) {
            return Ok(Vec::new());
        }
        let (from, to) =
            home.work_out(|it| it.clock.range(self.from.as_deref(), self.to.as_deref(), 6)).await?;
        let mut meals = home.grocy.meals_between(from, to).await?;
        meals.retain(|meal| !meal.is_done);
        Ok(meals)
    }
}
