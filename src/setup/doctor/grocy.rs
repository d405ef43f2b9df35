//! Checks the connection to Grocy, the key, and Grocy's version, database, clock and settings.

use super::{Checklist, Verdict};
use crate::client::TrustSource;
use crate::credentials::Profile;
use crate::grocy::system::{self, Version};
use crate::grocy::{Call, Loader, settings};
use crate::problem::{Cause, Code};
use crate::setup::probe;

impl Checklist {
    pub(super) async fn grocy(&mut self, profile: &Profile) -> Option<()> {
        let client = self.require("tls", probe::reader(profile))?;
        let call = Call::default();
        let grocy = Loader::new(&client, &call);
        let version = system::version(grocy).await;
        let secured = match profile.destination().trust_source {
            _ if !profile.api_base.is_tls() => "Not used: plain HTTP on this machine's loopback.",
            TrustSource::Certificate(_) => "It is the certificate that you chose.",
            TrustSource::Authority(_) => "Verified with your private CA.",
            TrustSource::System => "Verified with the system's authorities.",
        };
        match version.as_ref().map_err(|problem| problem.code) {
            Err(Code::TlsError) => return self.require("tls", version).map(drop),
            // With no connection there was no certificate to check.
            Err(Code::Unreachable | Code::Timeout) => {}
            _ => self.pass("tls", secured),
        }
        let is_behind_login = version.as_ref().is_err_and(|it| it.is_caused_by(Cause::LoginProxy));
        // The check that fails after Grocy's API has been reached, if it was.
        let later_check = match version.as_ref().map_err(|problem| problem.code) {
            Err(Code::Unauthorized | Code::Forbidden) if !is_behind_login => Some("key_accepted"),
            Ok(_) | Err(Code::MigrationRequired) if !is_behind_login => Some("migration"),
            _ => None,
        };
        if later_check.is_some() {
            self.pass("api_reached", "Grocy's API answers.");
        }
        let version = self.require(later_check.unwrap_or("api_reached"), version)?;
        self.pass("key_accepted", "Accepted.");
        self.version(&version);
        self.require("migration", version.check_migrated())?;
        self.pass(
            "migration",
            if version.is_known() {
                "The database is up to date."
            } else {
                "No sign of one, though this version cannot be checked."
            },
        );
        self.clock(grocy).await?;
        let settings = self.require("low_stock_list", settings::read(grocy).await)?;
        match grocy.require_low_stock_list(&settings).await {
            Err(problem) => drop(self.fail::<()>("low_stock_list", problem)),
            _ if settings.self_filling_list.is_none() => {
                self.pass("low_stock_list", "Not used: Grocy lists nothing by itself.")
            }
            _ => self.pass("low_stock_list", "Grocy's list for low stock exists."),
        }
        Some(())
    }

    fn version(&mut self, version: &Version) {
        let release = version.release.replace(char::is_control, " ");
        match version.check_supported() {
            _ if version.is_tested() => self.pass("grocy_version", release),
            Err(problem) => drop(self.fail::<()>("grocy_version", problem)),
            _ => self.report(
                "grocy_version",
                Verdict::Warn,
                format!("Grocy {release} is untested."),
                "4.5.0 and 4.6.0 are tested. Check your first bookings in Grocy.",
            ),
        }
    }

    async fn clock(&mut self, grocy: Loader<'_>) -> Option<()> {
        let time = self.require("clock", system::time(grocy).await)?;
        let ours = jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now());
        let minutes_off = time.utc.duration_since(ours).as_mins().abs();
        let detail = format!(
            "{} in {}.",
            time.clock.now.strftime("%Y-%m-%d %H:%M"),
            time.zone_name.replace(char::is_control, " ")
        );
        match time.warning {
            Some(warning) => drop(self.fail::<()>("clock", Code::GrocyError.advised(warning))),
            None if minutes_off > 5 => self.report(
                "clock",
                Verdict::Warn,
                format!("{detail} That is {minutes_off} minutes from this machine."),
                "Dates follow Grocy's clock. Set the one that is wrong.",
            ),
            None => self.pass("clock", detail),
        }
        Some(())
    }
}
