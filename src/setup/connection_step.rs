//! The wizard's second step: an address and a key that work. A failure repeats only its own part.

use std::path::PathBuf;

use super::address;
use super::probe::{Findings, probe};
use super::terminal::{Asked, Terminal};
use crate::client::ApiBase;
use crate::credentials::{ApiKey, Profile};
use crate::problem::Code;

const KEY_HELP: &str = "\
A key has all the rights of its user, so give the agent its own user.

1. In Grocy, open Manage users and add one.
2. It may do everything, so take ADMIN away (\"All permissions\").
   Grant stock, shopping list, recipes, chores, tasks, batteries,
   equipment, \"edit master data\" and \"show users\".
3. Log in as that user, open Manage API keys and add a key.

A login proxy must let /api through; review its two-factor policy, since the key alone then opens that path.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    TryAgain,
    GiveAuthority,
    DropAuthority,
    ChangeAddress,
    ChangeKey,
}

pub async fn run(terminal: &Terminal, earlier: Option<&Profile>) -> Asked<(Profile, Findings)> {
    let base = ask_address(terminal, earlier.map(|profile| &profile.api_base))?;
    let same_server = earlier.filter(|profile| profile.api_base == base);
    let key = match same_server {
        Some(profile) if terminal.confirm("Keep the API key that is stored?", true)? => {
            profile.api_key.clone()
        }
        _ => {
            terminal.note("Getting an API key", KEY_HELP)?;
            ask_key(terminal)?
        }
    };
    let mut profile =
        Profile::new(base, key, same_server.and_then(|profile| profile.ca_path.clone()));
    loop {
        let problem = match terminal.wait("Connecting to Grocy", probe(&profile)).await? {
            Ok(findings) => return Ok((profile, findings)),
            Err(problem) => problem,
        };
        // The usual advice sends people to setup, where they already are.
        terminal.warn(&match problem.code {
            Code::Unauthorized => {
                "Grocy refused that key. Copy it again from Manage API keys.".to_owned()
            }
            _ => problem.message,
        })?;
        match remedy(terminal, problem.code, profile.ca_path.is_some())? {
            Remedy::DropAuthority => profile.ca_path = None,
            Remedy::TryAgain => {}
            Remedy::GiveAuthority => profile.ca_path = Some(ask_authority(terminal)?),
            Remedy::ChangeKey => profile.api_key = ask_key(terminal)?,
            Remedy::ChangeAddress => {
                let base = ask_address(terminal, Some(&profile.api_base))?;
                // A key is never sent to an address that it was not entered for.
                if base != profile.api_base {
                    profile = Profile::new(base, ask_key(terminal)?, None);
                }
            }
        }
    }
}

fn remedy(terminal: &Terminal, code: Code, has_authority: bool) -> Asked<Remedy> {
    let mut choices = vec![
        (Remedy::TryAgain, "Try again", ""),
        (Remedy::ChangeAddress, "Change the address", ""),
        (Remedy::ChangeKey, "Enter the key again", ""),
    ];
    let default = match code {
        Code::TlsError => {
            choices.extend(has_authority.then_some((
                Remedy::DropAuthority,
                "Use the system's authorities instead",
                "",
            )));
            choices.insert(
                0,
                (Remedy::GiveAuthority, "Give my private CA's certificate", "a PEM file"),
            );
            Remedy::GiveAuthority
        }
        Code::Unauthorized => Remedy::ChangeKey,
        Code::Unreachable | Code::InvalidResponse => Remedy::ChangeAddress,
        _ => Remedy::TryAgain,
    };
    terminal.choose("What now?", &choices, default)
}

fn ask_address(terminal: &Terminal, earlier: Option<&ApiBase>) -> Asked<ApiBase> {
    let earlier = earlier.map(|base| {
        base.as_str()
            .strip_suffix("/api")
            .filter(|instance| !instance.ends_with("/api"))
            .unwrap_or(base.as_str())
    });
    loop {
        let mut address = address::with_scheme(&terminal.ask(
            "Grocy's address",
            "https://grocy.example.org",
            earlier,
        )?);
        if let Some(instance) = address::without_page(&address).filter(|instance| {
            Some(address.as_str()) != earlier && ApiBase::parse(instance).is_ok()
        }) && terminal
            .confirm(&format!("That looks like a page in Grocy. Use {instance} instead?"), true)?
        {
            address = instance;
        }
        match ApiBase::parse(&address) {
            Ok(base) => return Ok(base),
            Err(problem) => terminal.warn(&problem.message)?,
        }
    }
}

fn ask_key(terminal: &Terminal) -> Asked<ApiKey> {
    loop {
        match ApiKey::new(&terminal.ask_secret("API key (hidden)")?) {
            Ok(key) => return Ok(key),
            Err(problem) => terminal.warn(&problem.message)?,
        }
    }
}

fn ask_authority(terminal: &Terminal) -> Asked<PathBuf> {
    loop {
        let typed = terminal.ask(
            "Path of the CA certificate (it must stay there)",
            "~/certs/home-ca.pem",
            None,
        )?;
        // A file dropped on a terminal arrives in quotes.
        let typed = typed.trim().trim_matches(['\'', '"']);
        let path = typed
            .strip_prefix("~/")
            .zip(std::env::home_dir())
            .map_or_else(|| typed.into(), |(rest, home)| home.join(rest));
        match std::path::absolute(path) {
            Ok(path) if path.is_file() => return Ok(path),
            _ => terminal.warn("There is no file at that path.")?,
        }
    }
}
