//! Grocy's version, clock and the few settings that may leave the server.

use jiff::civil::{DateTime, Weekday};
use jiff::tz::{Offset, TimeZone};

use super::{Loader, Row};
use crate::catalog::routes;
use crate::model::Features;
use crate::problem::{Advised, Code, Result};
use crate::values::dates::{Clock, WeekStart};
use crate::values::text::clipped;

/// The newest migration of each release that is known.
const SCHEMAS: [(&str, i64); 3] = [("4.5.0", 253), ("4.6.0", 255), ("4.7.0", 257)];
const TESTED: [&str; 2] = ["4.5.0", "4.6.0"];
const FEATURES: [&str; 9] = [
    "stock",
    "shoppinglist",
    "recipes",
    "recipes_mealplan",
    "chores",
    "tasks",
    "batteries",
    "equipment",
    "calendar",
];

#[derive(Default)]
pub struct Version {
    pub release: String,
    schema: i64,
}

/// Empty if it is no version.
fn numbers(release: &str) -> Vec<u32> {
    release.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

impl Version {
    pub fn is_tested(&self) -> bool {
        TESTED.contains(&self.release.as_str())
    }

    pub fn is_known(&self) -> bool {
        SCHEMAS.iter().any(|(release, _)| *release == self.release)
    }

    pub fn check_supported(&self) -> Result<()> {
        match numbers(&self.release).first() {
            Some(major @ ..4) => Err(Code::GrocyError
                .because(format!("Grocy {major} is too old: even creating a product fails on it."))
                .with_advice("Upgrade Grocy to 4.5.0 or later.")),
            _ => Ok(()),
        }
    }

    /// After an upgrade Grocy redirects once, then carries on with the old database. A release has
    /// at least the migrations of those before it.
    pub fn check_migrated(&self) -> Result<()> {
        let lacks = |(release, schema): &(&str, i64)| {
            numbers(&self.release) >= numbers(release) && self.schema < *schema
        };
        if SCHEMAS.iter().any(lacks) {
            return Err(Code::MigrationRequired
                .because("Grocy was upgraded but its database was not.")
                .with_advice("An administrator must open Grocy's start page in a browser."));
        }
        Ok(())
    }
}

pub async fn version(grocy: Loader<'_>) -> Result<Version> {
    let info = grocy.client.row(routes::SYSTEM_INFO.request(), "grocy_version").await?;
    let release =
        info.cell::<Row>("grocy_version").and_then(|it| it.text("Version")).unwrap_or_default();
    Ok(Version {
        release: clipped(&release, 20),
        schema: info.cell("db_version").unwrap_or_default(),
    })
}

pub struct Time {
    pub clock: Clock,
    pub zone_name: String,
    pub utc: DateTime,
    /// Set if PHP and SQLite disagree, so that Grocy's own dates contradict each other.
    pub warning: Option<Advised>,
}

pub async fn time(grocy: Loader<'_>) -> Result<Time> {
    let row = grocy.client.row(routes::SYSTEM_TIME.request(), "time_local").await?;
    let (Some(now), Some(utc)) = (row.cell::<DateTime>("time_local"), row.cell("time_utc")) else {
        return Err(Code::InvalidResponse
            .because("Grocy's clock could not be read.")
            .with_advice("Run `hermes-grocy-mcp doctor`."));
    };
    let zone_name = row.text("timezone").unwrap_or_default();
    // This machine may lack the zone's rules; today's offset is then the best there is.
    let offset = i32::try_from(now.duration_since(utc).as_secs())
        .ok()
        .and_then(|seconds| Offset::from_seconds(seconds).ok());
    let zone = TimeZone::get(&zone_name)
        .unwrap_or_else(|_| TimeZone::fixed(offset.unwrap_or(Offset::UTC)));
    let disagree = row
        .cell::<DateTime>("time_local_sqlite3")
        .is_some_and(|other| other.duration_since(now).as_secs().abs() > 120);
    let warning = disagree.then_some((
        "Grocy's PHP and its database use different time zones.",
        "Set the same zone (TZ) for both.",
    ));
    Ok(Time { clock: Clock { now, zone, ..Clock::default() }, zone_name, utc, warning })
}

/// Grocy's reply holds every server setting, passwords included, so only these are kept.
pub async fn features(grocy: Loader<'_>) -> Result<(Features, WeekStart)> {
    let config = grocy.client.row(routes::SYSTEM_CONFIG.request(), "CURRENCY").await?;
    let is_on = |feature: &&str| {
        config.cell(&format!("FEATURE_FLAG_{}", feature.to_uppercase())) == Some(true)
    };
    let is_off =
        |part: &str| config.cell(&format!("FEATURE_FLAG_STOCK_{part}_TRACKING")) == Some(false);
    let features = Features {
        ignores_prices: is_off("PRICE"),
        ignores_locations: is_off("LOCATION"),
        ignores_due_dates: is_off("BEST_BEFORE_DATE"),
        currency: config.text("CURRENCY"),
        language: config.text("DEFAULT_LOCALE"),
        energy_unit: config.text("ENERGY_UNIT"),
        switched_on: FEATURES.into_iter().filter(is_on).collect(),
        freezing: is_on(&"stock_product_freezing"),
        ..Features::default()
    };
    Ok((features, week_start(&config)))
}

/// Grocy counts from Sunday as 0, and leaves a day that is not set empty.
fn week_start(config: &Row) -> WeekStart {
    let [calendar, meal_plan] = ["CALENDAR", "MEAL_PLAN"]
        .map(|page| config.cell::<i64>(&format!("{page}_FIRST_DAY_OF_WEEK")));
    let weekday = |number: i64| Weekday::from_sunday_zero_offset(number.try_into().ok()?).ok();
    WeekStart {
        calendar: calendar.and_then(weekday),
        meal_plan: meal_plan.and_then(weekday),
        meal_plan_starts_today: meal_plan == Some(-1),
    }
}

#[test]
fn the_first_day_of_the_week_is_a_number_or_text() {
    use serde_json::json;
    for (set, weekday, starts_today) in [
        (json!(""), None, false),
        (json!("0"), Some(Weekday::Sunday), false),
        (json!(3), Some(Weekday::Wednesday), false),
        (json!("-1"), None, true),
    ] {
        let start = week_start(&Row::of(json!({"MEAL_PLAN_FIRST_DAY_OF_WEEK": set})).unwrap());
        assert_eq!((start.meal_plan, start.meal_plan_starts_today), (weekday, starts_today));
    }
}

#[test]
fn a_release_is_judged_by_its_numbers() {
    for (release, schema, is_supported, is_migrated) in [
        ("3.3.2", 201, false, true),
        ("4.4.2", 250, true, true),
        ("4.5.0", 250, true, false),
        ("4.6.0", 255, true, true),
        ("4.7.1", 253, true, false),
        ("4.7.1", 255, true, false),
        ("4.7.1", 257, true, true),
        ("4.10.0", 254, true, false),
        ("5.0.0-beta", 300, true, true),
        ("nightly", 1, true, true),
    ] {
        let it = Version { release: release.into(), schema };
        let found = (it.check_supported().is_ok(), it.check_migrated().is_ok());
        assert_eq!(found, (is_supported, is_migrated), "{release}");
    }
}
