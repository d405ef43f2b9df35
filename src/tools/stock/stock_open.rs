use super::opening::{Line, Opened};
use crate::model::stock::Handled;
use crate::rules::new_things::NewThings;
use crate::tools::lines::{Answers, Lines};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockOpen {
    #[serde(flatten)]
    lines: Lines<Line>,
}

impl WriteTool for StockOpen {
    const NAME: &'static str = "stock_open";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const DESCRIPTION: &'static str = "Mark stock as opened. {product:\"Milk\"} opens one; items opens several. due: a new use-by date. to_location: where it is kept now.";
    type Data = (Shelf, Option<AutoListing>);
    type Answer = Answers<Opened>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let lines = self.lines.all(&grocy.call.notes);
        let names = Names::of_products(lines.iter().filter_map(|(_, it)| it.product.as_deref()));
        let tables = NewThings::tables(lines.iter().any(|(_, line)| line.each.is_some()));
        let (household, shelf) = grocy.household_and_stock(&names, &tables).await?;
        let auto_listing = grocy.auto_listing(&household, &shelf).await?;
        Ok((household, (shelf, auto_listing)))
    }

    fn plan(
        &self,
        household: &mut Household,
        (shelf, auto_listing): Self::Data,
    ) -> Result<Planned<Self::Answer>> {
        let (lines, is_batch) = (self.lines.all(&household.notes), self.lines.is_batch());
        let mut new = NewThings::new(false);
        for (notes, line) in &lines {
            if let Some(product) = &line.product {
                new.each(household, notes, product, line.unit.as_deref(), line.each.as_deref());
            }
        }
        let (mut plan, mut handled) = (new.into_plan(shelf.clone()), Handled::default());
        let mut openings = Vec::new();
        for (notes, line) in &lines {
            openings.extend(notes.check(line.open(household, notes, &mut plan, &mut handled)));
        }
        running_low::list_again(household, auto_listing.as_ref(), &shelf, &mut plan);
        Ok(plan.answer(move |report| {
            let opened = openings.into_iter().flatten().flatten();
            Answers::new(
                report,
                is_batch,
                opened.map(|it| (vec![it.step], it.shown(report))).collect(),
            )
        }))
    }
}
