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

use question::{About, Split};

use crate::chart::Chart;
use crate::tools::Attachment;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct HouseholdReport {
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize, JsonSchema)]
pub struct Question {
    /// value: what the stock is worth. waste: also what will spoil first. prices: where name is
    /// cheapest, or what rose. run_out: when name runs out. tidy: duplicates and gaps. chores: who did
    /// most. meals: the plan's cost and calories; last cooked.
    pub about: About,
    /// One product, chore, person or recipe.
    pub name: Option<String>,
    /// A product group.
    pub group: Option<String>,
    pub store: Option<String>,
    /// A date, or a period: last month, 2026.
    pub from: Option<String>,
    pub to: Option<String>,
    #[serde(rename = "group_by")]
    pub split: Option<Split>,
    /// Add a picture.
    #[serde(default)]
    pub chart: bool,
    #[serde(flatten)]
    pub paging: Paging,
}

pub enum Data {
    Value(value::Data),
    Spending(spending::Data),
    Waste(waste::Data),
    Prices(prices::Data),
    Chores(chores::Data),
    RunOut(run_out::Data),
    Tidy(tidy::Data),
    Meals(meals::Data),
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
        {about:\"spending\",group_by:\"store\",from:\"last month\",chart:true}. \
        Also stock value, the cheapest store, what runs out or spoils first, duplicates, who did most chores, and calories.";
    type Data = Data;
    type Answer = Answer;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        fn loaded<T>(kind: fn(T) -> Data, (household, data): (Household, T)) -> (Household, Data) {
            (household, kind(data))
        }
        let asked = &self.question;
        asked.check()?;
        Ok(match asked.about {
            About::Value => loaded(Data::Value, value::load(grocy, asked).await?),
            About::Spending => loaded(Data::Spending, spending::load(grocy, asked).await?),
            About::Waste => loaded(Data::Waste, waste::load(grocy, asked).await?),
            About::Prices => loaded(Data::Prices, prices::load(grocy, asked).await?),
            About::Chores => loaded(Data::Chores, chores::load(grocy, asked).await?),
            About::RunOut => loaded(Data::RunOut, run_out::load(grocy, asked).await?),
            About::Tidy => loaded(Data::Tidy, tidy::load(grocy, asked).await?),
            About::Meals => loaded(Data::Meals, meals::load(grocy, asked).await?),
        })
    }

    fn answer(&self, household: &Household, data: Data) -> Result<Answer> {
        fn found<T>(kind: fn(T) -> Findings, (it, chart): (T, Chart)) -> (Findings, Option<Chart>) {
            (kind(it), Some(chart))
        }
        let asked = &self.question;
        let (findings, chart) = match data {
            Data::Value(data) => found(Findings::Value, value::answer(household, asked, data)?),
            Data::Spending(data) => {
                found(Findings::Spending, spending::answer(household, asked, data)?)
            }
            Data::Waste(data) => found(Findings::Waste, waste::answer(household, asked, data)?),
            Data::Prices(data) => found(Findings::Prices, prices::answer(household, asked, data)?),
            Data::Chores(data) => found(Findings::Chores, chores::answer(household, asked, data)?),
            Data::RunOut(data) => {
                (Findings::RunOut(run_out::answer(household, asked, data)?), None)
            }
            Data::Tidy(data) => (Findings::Tidy(tidy::answer(household, asked, data)?), None),
            Data::Meals(data) => (Findings::Meals(meals::answer(household, asked, data)?), None),
        };
        if asked.chart && chart.as_ref().is_none_or(Chart::is_empty) {
            household.notes.warn(match chart {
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
