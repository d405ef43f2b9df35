use std::cmp::Reverse;

use crate::model::kitchen::{Need, Supply};
use crate::model::stock::status::Horizon;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecipeList {
    search: Option<String>,
    ingredient: Option<String>,
    cookable: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    recipe: Brief,
    servings: Exact,
    cookable: bool,
    lacks: Vec<Measured>,
    uses_due: Vec<String>,
}

impl ReadTool for RecipeList {
    const NAME: &'static str = "recipe_list";
    const DESCRIPTION: &'static str = "Which recipes can be cooked, and what each lacks. \
        Those that use up due food come first.";
    type Answer = Listing;

    async fn read(&self, home: &mut Home<'_>) -> Result<Listing> {
        let (page, grocy) = (self.paging.start()?, home.grocy);
        together!(
            _read = home.read(|it| [
                &it.products,
                &it.units,
                &it.recipes,
                &it.recipe_lines,
                &it.clock,
                &it.settings.due_soon_days
            ]),
            shelf = grocy.whole_shelf()
        );
        let mut lines = home.work_out(|master| self.lines(master, &shelf)).await?;
        lines.order_by(|it| {
            (Reverse(it.uses_due.len()), !it.cookable, names::fold(&it.recipe.name))
        });
        Ok(page.fill(lines, |line| line))
    }
}

impl RecipeList {
    fn lines(&self, master: &Master, shelf: &Shelf) -> Result<Vec<Line>> {
        let wanted = self
            .ingredient
            .as_deref()
            .map(|it| products::find(master, it))
            .transpose()?
            .map(|it| it.product);
        let has_wanted = |needs: &[Need]| {
            let mut used = needs.iter().filter_map(|need| master.products.by_id(need.product));
            wanted.is_none_or(|wanted| {
                used.any(|it| {
                    it.id == wanted.id
                        || wanted.parent == Some(it.id)
                        || it.parent == Some(wanted.id)
                })
            })
        };
        let (mut lines, soon) = (Vec::new(), Horizon::of(master).soon);
        for recipe in master.recipes.iter().filter(|it| {
            self.search.as_deref().is_none_or(|search| names::contains(&it.name, search))
        }) {
            let needs = recipe.needs(master, recipe.servings);
            let needs = needs.map_err(|problem| master.notes.warn(problem.message)).ok();
            let Some(needs) = needs.filter(|needs| has_wanted(needs)) else { continue };
            let supply = Supply::of(master, &needs, shelf);
            let cookable = recipe.is_cookable(master, &supply);
            if self.cookable.is_none_or(|wanted| wanted == cookable) {
                let uses_due =
                    supply.due_by(master, soon).into_iter().map(|it| it.name.clone()).collect();
                lines.push(Line {
                    recipe: recipe.brief(),
                    servings: recipe.servings,
                    cookable,
                    lacks: supply.lacks(master),
                    uses_due,
                });
            }
        }
        Ok(lines)
    }
}
