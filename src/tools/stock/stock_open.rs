use super::opening::Opened;
use crate::model::stock::Handled;
use crate::rules::new_things::NewThings;
use crate::tools::answers::Answers;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct StockOpen {
    items: Batch<OpenItem>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct OpenItem {
    /// Name or barcode. Required.
    #[schemars(transform = Rule::NeverDropped)]
    pub product: Option<String>,
    /// Default: one. Bare, it counts stock units, even packs. Weights and volumes need unit.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::ZeroMayBeFiller)]
    pub amount: Option<Number>,
    pub unit: Option<String>,
    /// What one unit holds: "400 g".
    #[schemars(transform = Rule::GivesWayTo("unit"))]
    pub each: Option<String>,
    /// One stock entry's id, from product_get.
    #[schemars(transform = Rule::NeverDropped)]
    pub entry: Option<String>,
    /// A new use-by date.
    #[schemars(transform = Rule::GivesWayTo("shelf_life_days"))]
    pub due: Option<String>,
    /// Days that it keeps now. Estimate it if it thaws.
    #[schemars(transform = Rule::ZeroIsAbsent, transform = Rule::GivesWayTo("due"))]
    pub shelf_life_days: Option<i64>,
    /// Where it is kept now.
    pub to_location: Option<String>,
    /// Also take child products.
    #[serde(default)]
    pub substitute: bool,
}

impl WriteTool for StockOpen {
    const NAME: &'static str = "stock_open";
    const EFFECT: Effect = Effect::Adds { settled_by: "history" };
    const DESCRIPTION: &'static str = "Mark stock as opened. {product:\"Milk\"} opens one.";
    type Data = (Shelf, Option<AutoListing>);
    type Answer = Answers<Opened>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let lines = self.items.lines(&grocy.call.notes);
        let names = Names::of_products(lines.iter().filter_map(|(_, it)| it.product.as_deref()));
        let tables = NewThings::tables(lines.iter().any(|(_, line)| line.each.is_some()));
        let (mut household, shelf) = grocy.household_and_stock(&names, &tables).await?;
        let units = lines.iter().map(|(_, line)| line.unit.as_deref()).collect();
        together!(
            auto_listing = grocy.auto_listing(&household, &shelf),
            amounts = grocy.last_amounts(&household, &shelf, units),
        );
        household.last_amounts = amounts;
        Ok((household, (shelf, auto_listing)))
    }

    fn plan(
        &self,
        household: &mut Household,
        (shelf, auto_listing): Self::Data,
    ) -> Result<Planned<Self::Answer>> {
        let (lines, is_batch) = (self.items.lines(&household.notes), self.items.is_listed());
        let mut new = NewThings::new(false);
        for (notes, line) in &lines {
            if let Some(product) = &line.product {
                let (unit, each) = (line.unit.as_deref(), line.each.as_deref());
                new.in_passing(|it| it.each(household, notes, product, unit, each));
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

#[cfg(test)]
#[path = "stock_open_test.rs"]
mod tests;
