//! Grocy's version, clock and the few settings that may leave the server.

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

use crate::catalog::routes;
use crate::client::Client;
use crate::problem::{Code, Result};
use crate::values::dates::Clock;
use crate::values::text::clipped;

/// The newest migration of each release that is known.
const SCHEMAS: [(&str, i64); 2] = [("4.5.0", 253), ("4.6.0", 255)];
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

pub struct Version {
    pub release: String,
    schema: i64,
}

impl Version {
    pub fn is_known(&self) -> bool {
        SCHEMAS.iter().any(|(release, _)| *release == self.release)
    }

    /// After an upgrade Grocy redirects once, then carries on with the old database.
    pub fn check_migrated(&self) -> Result<()> {
        if SCHEMAS.iter().any(|(release, schema)| *release == self.release && self.schema < *schema)
        {
            return Err(Code::MigrationRequired
                .because("Grocy was upgraded but its database was not. An administrator must open Grocy's start page in a browser."));
        }
        Ok(())
    }
}

pub async fn version(grocy: &Client) -> Result<Version> {
    let info = grocy.row(routes::SYSTEM_INFO.request(), "grocy_version").await?;
    let release = info.nested("grocy_version").text("Version").unwrap_or_default();
    Ok(Version {
        release: clipped(&release, 20),
        schema: info.integer("db_version").unwrap_or_default(),
    })
}

pub struct Time {
    pub clock: Clock,
    pub zone_name: String,
    pub utc: DateTime,
    /// Set if PHP and SQLite disagree, so that Grocy's own dates contradict each other.
    pub warning: Option<&'static str>,
}

pub async fn time(grocy: &Client) -> Result<Time> {
    let row = grocy.row(routes::SYSTEM_TIME.request(), "time_local").await?;
    let (Some(now), Some(utc)) = (row.moment("time_local"), row.moment("time_utc")) else {
        return Err(Code::InvalidResponse
            .because("Grocy's clock could not be read. Run `hermes-grocy-mcp doctor`."));
    };
    let zone_name = row.text("timezone").unwrap_or_default();
    // This machine may lack the zone's rules; today's offset is then the best there is.
    let offset = i32::try_from(now.duration_since(utc).as_secs())
        .ok()
        .and_then(|seconds| Offset::from_seconds(seconds).ok());
    let zone = TimeZone::get(&zone_name)
        .unwrap_or_else(|_| TimeZone::fixed(offset.unwrap_or(Offset::UTC)));
    let disagree = row
        .moment("time_local_sqlite3")
        .is_some_and(|other| other.duration_since(now).as_secs().abs() > 120);
    let warning = disagree.then_some(
        "Grocy's PHP and its database use different time zones. Set the same zone (TZ) for both.",
    );
    Ok(Time { clock: Clock { now, zone }, zone_name, utc, warning })
}

pub struct Settings {
    pub currency: Option<String>,
    pub energy_unit: Option<String>,
    pub features: Vec<&'static str>,
}

/// Grocy's reply holds every server setting, passwords included, so only these are kept.
pub async fn settings(grocy: &Client) -> Result<Settings> {
    let config = grocy.row(routes::SYSTEM_CONFIG.request(), "CURRENCY").await?;
    let is_on = |feature: &&str| config.flag(&format!("FEATURE_FLAG_{}", feature.to_uppercase()));
    Ok(Settings {
        currency: config.text("CURRENCY"),
        energy_unit: config.text("ENERGY_UNIT"),
        features: FEATURES.into_iter().filter(is_on).collect(),
    })
}

/// How many days ahead count as "soon" for the key's user.
pub async fn due_soon_days(grocy: &Client) -> Result<i64> {
    let setting = grocy.row(routes::OWN_SETTING.at("stock_due_soon_days"), "value").await?;
    Ok(setting.integer("value").unwrap_or(5))
}
