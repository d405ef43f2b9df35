//! The wizard's first step: which wallet, is it open, and may the key go into it.

use std::process::{Command, Stdio};

use super::hermes::on_path;
use super::terminal::{PromptResult, Stop, Terminal};
use crate::credentials::{
    Consent, Preference, ProfileSource, Protection, Provider, Selection, State, Survey,
    SystemWallets, Wallets,
};

pub const PLAIN_TEXT_RISK: &str =
    "The key may be stored in plain text, readable by anyone who can read your files or backups.";

pub async fn run(terminal: &Terminal, source: &ProfileSource) -> PromptResult<(Survey, Consent)> {
    let mut wanted = match &source.chosen {
        Some(chosen) => Some(chosen.clone()),
        None => Preference::of(&source.name)?.read()?,
    };
    loop {
        let selection = match &wanted {
            Some(selection)
                if selection.provider != Provider::Generic || selection.identity.is_some() =>
            {
                selection.clone()
            }
            _ => choose(terminal, wanted.as_ref().map(|selection| selection.provider)).await?,
        };
        wanted = Some(selection.clone());
        let obstacle = match terminal
            .wait("Looking at the wallet", SystemWallets.survey(&selection))
            .await?
        {
            Ok(survey) if survey.state == State::Unlocked => match consent(terminal, &survey)? {
                Some(consent) => return Ok((survey, consent)),
                None => continue,
            },
            Ok(survey) if survey.state == State::Locked => {
                match offer_unlock(terminal, &selection).await? {
                    true => continue,
                    false => format!(
                        "{} is still locked. Unlock it in its own manager, or log in again.",
                        selection.provider
                    ),
                }
            }
            Ok(_) => format!(
                "{} has no default keyring. {}",
                selection.provider,
                manager(selection.provider).create
            ),
            Err(problem) => problem.message.to_string(),
        };
        terminal.warn(&obstacle)?;
        if !terminal.choose(
            "What now?",
            &[(true, "Try again", ""), (false, "Choose another wallet", "")],
            true,
        )? {
            wanted = None;
        }
    }
}

/// Whether the wallet is open afterwards.
pub async fn offer_unlock(terminal: &Terminal, selection: &Selection) -> PromptResult<bool> {
    Ok(terminal.confirm(
        &format!("{} is locked. Unlock it now, in its own dialog?", selection.provider),
        true,
    )? && terminal
        .wait("Waiting for the wallet's dialog", SystemWallets.unlock(selection))
        .await?
        .is_ok())
}

async fn choose(terminal: &Terminal, only: Option<Provider>) -> PromptResult<Selection> {
    loop {
        let obstacle = match terminal.wait("Looking for wallets", SystemWallets.discover()).await? {
            Ok(mut surveys) => {
                surveys.retain(|survey| {
                    survey.state != State::NotRunning
                        && only.is_none_or(|only| only == survey.selection.provider)
                });
                let recommended = surveys
                    .iter()
                    .position(|survey| survey.selection.provider == Provider::recommended());
                let describe = |(index, survey): (usize, &Survey)| {
                    let advice = if Some(index) == recommended { ", recommended" } else { "" };
                    (
                        index,
                        survey.selection.provider,
                        format!("{}, {}{advice}", survey.state, survey.protection),
                    )
                };
                let choices: Vec<_> = surveys.iter().enumerate().map(describe).collect();
                let index = if choices.len() > 1 {
                    terminal.choose(
                        "Which wallet should keep the key?",
                        &choices,
                        recommended.unwrap_or(0),
                    )?
                } else {
                    0
                };
                if let Some(survey) = surveys.get(index) {
                    return Ok(survey.selection.clone());
                }
                "No wallet is running. Start GNOME Keyring, KWallet or KeePassXC's Secret Service; for a server, see \"No desktop\" in the setup guide.".to_owned()
            }
            Err(problem) => problem.message.to_string(),
        };
        terminal.warn(&obstacle)?;
        if !terminal.confirm("Look again?", true)? {
            return Err(Stop::Cancelled);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    LookAgain,
    OpenManager,
    Acknowledge,
    Override,
}

/// `None` to look at the wallet again.
fn consent(terminal: &Terminal, survey: &Survey) -> PromptResult<Option<Consent>> {
    let (wallet, manager) = (&survey.selection, manager(survey.selection.provider));
    let finding = format!(
        "{wallet} is {}. {} {}",
        survey.protection,
        survey.evidence,
        wallet.identity_caveat().unwrap_or_default()
    );
    if survey.protection == Protection::Protected {
        terminal.say(finding.trim())?;
        return Ok(Some(Consent::NotNeeded));
    }
    terminal.warn(&format!("{}\n{}", finding.trim(), manager.set_password))?;
    let program = manager.programs.iter().find_map(|name| on_path(name));
    let mut choices = vec![match survey.protection {
        Protection::Unverified => (Choice::Acknowledge, "I checked: it has a password", ""),
        _ => (Choice::LookAgain, "I have set a password; look again", ""),
    }];
    choices.extend(program.as_ref().map(|_| (Choice::OpenManager, "Open its manager", "")));
    choices.push((Choice::Override, "Go on without a password", "not recommended"));
    let default = choices.first().map_or(Choice::LookAgain, |(choice, ..)| *choice);
    Ok(match (terminal.choose("Does the wallet have a password?", &choices, default)?, program) {
        (Choice::Acknowledge, _) => Some(Consent::Acknowledged),
        (Choice::Override, _) => terminal
            .confirm(&format!("{PLAIN_TEXT_RISK} Accept that?"), false)?
            .then_some(Consent::Override),
        (Choice::OpenManager, Some(program)) => {
            if Command::new(program)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .is_err()
            {
                terminal.warn("The manager did not start. Open it from your desktop's menu.")?;
            }
            None
        }
        _ => None,
    })
}

pub struct Manager {
    programs: &'static [&'static str],
    pub set_password: &'static str,
    pub create: &'static str,
}

pub fn manager(provider: Provider) -> Manager {
    match provider {
        Provider::Gnome => Manager {
            programs: &["seahorse"],
            set_password: "In Passwords and Keys (seahorse), right-click the default keyring, choose Change Password, and set one that is not empty.",
            create: "In Passwords and Keys (seahorse), add a password keyring and choose Set as default.",
        },
        Provider::Kwallet => Manager {
            programs: &["kwalletmanager5", "kwalletmanager"],
            set_password: "In KWalletManager, choose Change Password, and make sure that it is not empty.",
            create: "In KWalletManager, create a wallet with a password, then log in again.",
        },
        Provider::Generic => Manager {
            programs: &[],
            set_password: "In that program's own settings, make sure that its database needs a password.",
            create: "In that program's own settings, expose a database to the Secret Service.",
        },
    }
}
