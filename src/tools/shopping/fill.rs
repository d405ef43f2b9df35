use super::additions::{Added, Additions};
use crate::model::kitchen::Meal;
use crate::model::kitchen::provisions::{self, Basket, Dish};
use crate::model::shopping::{self, Item};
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
}

impl WriteTool for ShoppingFill {
    const NAME: &'static str = "shopping_fill";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Put whatever is lacking on a shopping list. \
        Counts stock and that list's open items, so a repeat adds nothing. meal_plan: from, to (YYYY-MM-DD, +3d; default 7 days).";
    type Answer = Added;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Added>> {
        let (grocy, notes) = (home.grocy, home.notes());
        together!(
            _read = home.read(|it| [&it.products, &it.units, &it.lists]),
            shelf = grocy.whole_shelf()
        );
        let list = notes.check(shopping::list(home.master(), self.list.as_deref())).cloned();
        if (self.source != Source::Recipe && (self.recipe.is_some() || self.servings.is_some()))
            || (self.source != Source::MealPlan && (self.from.is_some() || self.to.is_some()))
        {
            notes.refuse(invalid("recipe and servings belong to source recipe; from and to belong to source meal_plan."));
        }
        let dishes = self.dishes(home).await?;
        notes.checked()?;
        let list = list.ok_or_else(|| notes.refusal())?;
        let items = grocy.items(list.id).await?;
        home.work_out(|master| {
            let mut additions = Additions::to(&list, &items);
            for (product, amount) in self.lacking(master, &dishes, &shelf, &items) {
                if product.is_current {
                    additions.top_up(master, &item_for(master, product, amount)?);
                } else {
                    notes.warn(format!(
                        "{} is lacking but inactive, so it was not added.",
                        product.name
                    ));
                }
            }
            Ok(additions.plan(master))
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

impl ShoppingFill {
    /// Beyond what the open items will bring.
    fn lacking<'a>(
        &self,
        master: &'a Master,
        dishes: &[Dish],
        shelf: &Shelf,
        items: &[Item],
    ) -> Basket<'a> {
        // Looking at an item's unit can take a request, so only those that matter are looked at.
        let listed = |matters: &dyn Fn(&Product) -> bool| -> Basket<'a> {
            let open = items.iter().filter(|item| !item.is_done);
            open.filter_map(|item| {
                let product = master.products.by_id(item.product)?;
                let parent = master.products.by_id(product.parent);
                (matters(product) || parent.is_some_and(matters))
                    .then(|| (product, item.as_bought(master)))
            })
            .collect()
        };
        let to_replace: &[Freshness] = match self.source {
            Source::Recipe | Source::MealPlan => {
                let needs = || dishes.iter().flat_map(|dish| &dish.needs);
                let listed = listed(&|it| needs().any(|need| need.product == it.id));
                return provisions::to_buy(master, dishes, shelf, &listed);
            }
            Source::LowStock => {
                let mut stock = shelf.clone();
                for (product, amount) in listed(&|it| !it.min_stock.is_zero()) {
                    stock.put(Entry::imagined(product.id, amount));
                }
                return status::to_restock(master, stock);
            }
            Source::Expired => &[Freshness::Expired],
            Source::Overdue => &[Freshness::Expired, Freshness::Overdue],
        };
        let horizon = Horizon::today_only(master);
        let unlisted = |it: &'a Product| {
            let past = shelf.sum(it.id, |entry| to_replace.contains(&horizon.freshness(it, entry)));
            let listed = shopping::open_amount(items, it.id);
            past.exceeds(listed).then(|| (it, past - listed))
        };
        master.products.current().filter_map(unlisted).collect()
    }

    /// In the order in which they will be cooked.
    async fn dishes(&self, home: &mut Home<'_>) -> Result<Vec<Dish>> {
        if !matches!(self.source, Source::Recipe | Source::MealPlan) {
            return Ok(Vec::new());
        }
        home.read(|it| [&it.recipes, &it.recipe_lines]).await?;
        if self.source == Source::Recipe {
            let master = home.master();
            let servings =
                master.notes.check(input::positive("servings", self.servings.as_ref())).flatten();
            let recipe = master.recipes.find(
                self.recipe.as_deref().ok_or_else(|| invalid("source recipe needs recipe."))?,
            )?;
            let needs = recipe.needs(master, servings.unwrap_or(recipe.servings))?;
            return Ok(vec![Dish { needs, produces: None }]);
        }
        let (from, to) =
            home.work_out(|it| it.clock.range(self.from.as_deref(), self.to.as_deref(), 6)).await?;
        let meals: Vec<Meal> = home.grocy.meals_between(from, to).await?;
        let master = home.master();
        let dish = |meal: &Meal| {
            let produces = master.recipes.by_id(meal.recipe).and_then(|it| it.produces);
            Ok(Dish {
                needs: meal.needs(master, None)?,
                produces: produces.map(|it| (it, meal.servings)),
            })
        };
        meals.iter().filter(|meal| !meal.is_done).map(dish).collect()
    }
}
