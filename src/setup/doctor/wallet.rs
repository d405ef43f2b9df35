//! Checks the session bus, the wallet and the profile in it.

use std::path::PathBuf;

use super::{BUS_REMEDY, Checklist, Verdict};
use crate::credentials::{
    Access, Consent, Profile, ProfileSource, Protection, State, Survey, SystemWallets, Wallets,
};
use crate::problem::{Cause, Code};
use crate::setup::terminal::Terminal;
use crate::setup::wallet_step::{self, manager};

impl Checklist {
    pub(super) async fn wallet(
        &mut self,
        source: &ProfileSource,
        may_ask: bool,
    ) -> Option<Profile> {
        self.require("session_bus", SystemWallets.discover().await)?;
        match is_bus_where_hosts_look() {
            true => self.pass("session_bus", "Reached."),
            false => self.report(
                "session_bus",
                Verdict::Warn,
                "Reached, but not where the server looks when Hermes starts it.",
                BUS_REMEDY,
            ),
        }
        let selection = source.selection().map_err(|problem| match problem.code {
            Code::ProfileMissing => problem
                .code
                .because("No wallet has been chosen yet.")
                .with_advice(format!("Run {}.", source.name.command("setup"))),
            _ => problem,
        });
        let selection = self.require("provider", selection)?;
        let mut survey = self.require("provider", SystemWallets.survey(&selection).await)?;
        self.pass(
            "provider",
            format!("{selection} is running. {}", selection.identity_caveat().unwrap_or_default())
                .trim(),
        );
        if survey.state == State::Locked
            && may_ask
            && let Ok(terminal) = Terminal::open()
            && wallet_step::offer_unlock(&terminal, &selection).await.unwrap_or(false)
        {
            survey = self.require("lock", SystemWallets.survey(&selection).await)?;
        }
        let obstacle = match survey.state {
            State::Unlocked => None,
            State::Locked => Some(Code::WalletLocked.because("The wallet is locked.").with_advice(
                "Unlock it on the desktop, or run doctor at a terminal and accept its offer.",
            )),
            _ => Some(
                Code::WalletUnavailable
                    .because("The wallet has no default keyring.")
                    .with_advice(manager(selection.provider).create),
            ),
        };
        self.require("lock", obstacle.map_or(Ok(()), Err))?;
        let profile = SystemWallets.load(&selection, &source.name, &mut Default::default()).await;
        if profile.as_ref().is_err_and(|it| it.is_caused_by(Cause::WalletItemLocked)) {
            return self.require("lock", profile);
        }
        self.pass("lock", "Unlocked.");
        self.protection(&survey, profile.as_ref().ok().and_then(Consent::stored_in));
        let profile = self.require("profile", profile)?;
        self.pass(
            "profile",
            format!(
                "\"{}\", {}.",
                source.name,
                if profile.access == Access::Full { "read and change" } else { "read only" }
            ),
        );
        Some(profile)
    }

    fn protection(&mut self, survey: &Survey, consent: Option<Consent>) {
        let (detail, remedy) = (
            format!("The wallet is {}. {}", survey.protection, survey.evidence),
            manager(survey.selection.provider).set_password,
        );
        match (survey.protection, consent) {
            (Protection::Protected, _) => self.pass("protection", survey.evidence),
            (Protection::Unverified, Some(Consent::Acknowledged)) => {
                self.pass("protection", format!("{detail} You confirmed its password in setup."))
            }
            (_, Some(Consent::Override)) => self.report(
                "protection",
                Verdict::Warn,
                format!("{detail} You accepted that in setup."),
                remedy,
            ),
            (Protection::Unverified, _) => self.report("protection", Verdict::Warn, detail, remedy),
            (Protection::Unprotected, _) => {
                self.report("protection", Verdict::Fail, detail, remedy)
            }
        }
    }
}

fn is_bus_where_hosts_look() -> bool {
    let Ok(address) = std::env::var("DBUS_SESSION_BUS_ADDRESS") else { return true };
    let socket = address
        .strip_prefix("unix:path=")
        .and_then(|rest| rest.split([',', ';']).next())
        .map(PathBuf::from);
    let expected =
        std::env::var_os("XDG_RUNTIME_DIR").map(|folder| PathBuf::from(folder).join("bus"));
    socket
        .and_then(|path| path.canonicalize().ok())
        .is_some_and(|socket| expected.and_then(|path| path.canonicalize().ok()) == Some(socket))
}
