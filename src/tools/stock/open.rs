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
    type Answer = Answers<Opened>;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Self::Answer>> {
        let (lines, is_batch) = (self.lines.all(&home.notes()), self.lines.is_batch());
        let named: Vec<&str> = lines.iter().filter_map(|(_, it)| it.product.as_deref()).collect();
        home.narrow();
        let shelf = home.shelf_of(&named, |master| master.clock.want()).await?;
        home.work_out(|master| {
            let mut new = NewThings::new(false);
            for (notes, line) in &lines {
                if let Some(product) = &line.product {
                    new.each(master, notes, product, line.unit.as_deref(), line.each.as_deref());
                }
            }
            let (mut plan, mut handled) = (new.into_plan(shelf.clone()), Handled::default());
            let mut openings = Vec::new();
            for (notes, line) in &lines {
                openings.extend(notes.check(line.open(master, notes, &mut plan, &mut handled)));
            }
            running_low::list_again(master, &shelf, &mut plan);
            Ok(plan.answer(move |report| {
                let opened = openings.into_iter().flatten().flatten();
                Answers::new(
                    report,
                    is_batch,
                    opened.map(|it| (vec![it.step], it.shown(report))).collect(),
                )
            }))
        })
        .await
    }
}
