//! Questions about the household: a file for each subject.

mod charts;
mod chores;
mod meals;
mod prices;
mod question;
mod run_out;
mod spending;
mod tidy;
mod value;
mod waste;

use question::{About, Question};

use crate::chart::Chart;
use crate::tools::Attachment;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct HouseholdReport {
    #[serde(flatten)]
    question: Question,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Findings {
    Value(value::Value),
    Spending(spending::Spending),
    Waste(waste::Waste),
    Prices(prices::Prices),
    RunOut(run_out::RunningOut),
    Tidy(tidy::Tidy),
    Chores(chores::Chores),
    Meals(meals::Meals),
}

#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    findings: Findings,
    chart: Option<String>,
    #[serde(skip)]
    png: Option<Vec<u8>>,
}

impl ReadTool for HouseholdReport {
    const NAME: &'static str = "report";
    const DESCRIPTION: &'static str = "Answer questions: costs, waste, prices, forecasts. \
        {about:\"spending\",group_by:\"store\",from:\"last month\",chart:true}. value: what the stock is worth. \
        waste: also what will spoil first. prices: where name is cheapest, or what rose. run_out: when name runs out. \
        tidy: duplicates and gaps. chores: who did most. meals: the plan's cost and calories; last cooked.";
    type Answer = Answer;

    async fn read(&self, home: &mut Home<'_>) -> Result<Answer> {
        fn found<T>(kind: fn(T) -> Findings, (it, chart): (T, Chart)) -> (Findings, Option<Chart>) {
            (kind(it), Some(chart))
        }
        let asked = &self.question;
        asked.check()?;
        let (findings, chart) = match asked.about {
            About::Value => found(Findings::Value, value::answer(home, asked).await?),
            About::Spending => found(Findings::Spending, spending::answer(home, asked).await?),
            About::Waste => found(Findings::Waste, waste::answer(home, asked).await?),
            About::Prices => found(Findings::Prices, prices::answer(home, asked).await?),
            About::Chores => found(Findings::Chores, chores::answer(home, asked).await?),
            About::RunOut => (Findings::RunOut(run_out::answer(home, asked).await?), None),
            About::Tidy => (Findings::Tidy(tidy::answer(home, asked).await?), None),
            About::Meals => (Findings::Meals(meals::answer(home, asked).await?), None),
        };
        if asked.chart && chart.as_ref().is_none_or(Chart::is_empty) {
            home.notes().warn(match chart {
                Some(_) => "There is nothing to chart.",
                None => "Only value, spending, waste, prices and chores have a chart.",
            });
        }
        let chart = chart.filter(|chart| asked.chart && !chart.is_empty());
        let png = chart.as_ref().map(Chart::png).transpose()?;
        Ok(Answer { findings, chart: chart.map(|chart| chart.title), png })
    }

    fn attachment(answer: Answer) -> Option<Attachment> {
        Some(Attachment { name: "chart.png".into(), media_type: "image/png", bytes: answer.png? })
    }
}
