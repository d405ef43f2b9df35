//! `forget`: removes one profile and its preference file.

use std::process::ExitCode;

use super::{CANCELLED, print, report};
use crate::credentials::{Preference, ProfileSource, SystemWallets, Wallets};
use crate::problem::{Code, Result, invalid};
use crate::setup::terminal::Terminal;

const REVOKE: &str = "The key itself still works. To revoke it, log in to Grocy as its user, open Manage API keys and delete it. \
    If Hermes has the entry, `hermes mcp remove grocy` removes that.";

pub async fn run(source: &ProfileSource, is_confirmed: bool) -> Result<ExitCode> {
    crate::credentials::check_platform()?;
    let (name, preference) = (&source.name, Preference::of(&source.name)?);
    if source.chosen.is_none() && preference.read()?.is_none() {
        print(report::wrapped(
            &format!(
                "Profile \"{name}\" has no saved wallet, so nothing was removed. To look in one, add --provider."
            ),
            "",
        ));
        return Ok(ExitCode::SUCCESS);
    }
    let selection = source.selection()?;
    if !is_confirmed {
        let terminal = Terminal::open()
            .map_err(|_| invalid("There is no terminal to confirm at. Add --yes."))?;
        if !terminal
            .confirm(&format!("Remove profile \"{name}\" from {}?", selection.provider), false)
            .unwrap_or(false)
        {
            return Ok(CANCELLED.into());
        }
    }
    let was_there = match SystemWallets.remove(&selection, name).await {
        Err(problem) if problem.code == Code::WalletLocked && !is_confirmed => {
            SystemWallets.unlock(&selection).await?;
            SystemWallets.remove(&selection, name).await?
        }
        removed => removed?,
    };
    // A preference for another wallet still points at a profile that exists.
    if preference.read().map_or(true, |saved| saved == Some(selection.clone())) {
        preference.remove()?;
    }
    let outcome = match was_there {
        true => format!("Removed profile \"{name}\" from {}.\n{REVOKE}", selection.provider),
        false => format!("{} holds no profile \"{name}\".", selection.provider),
    };
    print(report::wrapped(&outcome, ""));
    Ok(ExitCode::SUCCESS)
}
