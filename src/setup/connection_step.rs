//! The wizard's second step: an address and a key that work. A failure repeats only its own part.

use std::path::PathBuf;

use super::address;
use super::probe::{Findings, probe};
use super::terminal::{PromptResult, Terminal};
use crate::client::{ApiBase, PresentedCertificate, certificate_at};
use crate::credentials::{ApiKey, Profile};
use crate::problem::{Cause, Code, Problem};

const KEY_HELP: &str = "\
A key has all the rights of its user, so give the agent its own user.

1. In Grocy, open Manage users and add one.
2. It may do everything, so take ADMIN away (\"All permissions\").
   Grant stock, shopping list, recipes, chores, tasks, batteries,
   equipment, \"edit household data\" and \"show users\".
3. Log in as that user, open Manage API keys and add a key.

A login proxy must let /api through; review its two-factor policy, since the key alone then opens that path.";

const INGRESS: &str = "That is Home Assistant's own page, which lets no API key through. In the Grocy add-on's \
    configuration, give its web interface a port and turn ssl on, then enter https:// with that port.";

const FINGERPRINT_HELP: &str = "\
Compare it with the one on Grocy's own machine. For LinuxServer's image, in the folder that is mounted as /config:

openssl x509 -noout -fingerprint -sha256 -in keys/cert.crt

Only this certificate will be accepted, and a new one needs setup again. The key has not been sent.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Remedy {
    TryAgain,
    ChooseCertificate,
    GiveAuthority,
    TrustTheSystem,
    ChangeAddress,
    ChangeKey,
}

pub async fn run(
    terminal: &Terminal,
    earlier: Option<&Profile>,
) -> PromptResult<(Profile, Findings)> {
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
    let mut profile = Profile {
        ca_path: same_server.and_then(|it| it.ca_path.clone()),
        certificate_sha256: same_server.and_then(|it| it.certificate_sha256.clone()),
        ..Profile::new(base, key)
    };
    loop {
        let problem = match terminal.wait("Connecting to Grocy", probe(&profile)).await? {
            Ok(findings) => return Ok((profile, findings)),
            Err(problem) => problem,
        };
        let presented = match problem.code {
            Code::TlsError => {
                terminal
                    .wait("Looking at its certificate", certificate_at(&profile.api_base))
                    .await?
            }
            _ => None,
        };
        explain(terminal, &problem, &profile, presented.as_ref())?;
        match remedy(terminal, &problem, &profile, presented.as_ref())? {
            Remedy::TryAgain => {}
            Remedy::TrustTheSystem => (profile.ca_path, profile.certificate_sha256) = (None, None),
            Remedy::GiveAuthority => {
                (profile.ca_path, profile.certificate_sha256) =
                    (Some(ask_authority(terminal)?), None)
            }
            Remedy::ChooseCertificate => {
                let Some(PresentedCertificate { fingerprint, .. }) = presented else { continue };
                let text = format!("{}\n\n{FINGERPRINT_HELP}", fingerprint.shown());
                terminal.note("The certificate's SHA-256 fingerprint", &text)?;
                if terminal.confirm("Is it the same? Trust this certificate?", false)? {
                    (profile.ca_path, profile.certificate_sha256) = (None, Some(fingerprint));
                }
            }
            Remedy::ChangeKey => profile.api_key = ask_key(terminal)?,
            Remedy::ChangeAddress => {
                let base = ask_address(terminal, Some(&profile.api_base))?;
                // A key is never sent to an address that it was not entered for.
                if base != profile.api_base {
                    profile = Profile::new(base, ask_key(terminal)?);
                }
            }
        }
    }
}

/// Rewords the problems whose usual advice is to run setup, which the person is already doing.
fn explain(
    terminal: &Terminal,
    problem: &Problem,
    profile: &Profile,
    presented: Option<&PresentedCertificate>,
) -> PromptResult<()> {
    match (problem.cause, presented) {
        (Some(Cause::KeyRefused), _) => {
            terminal.warn("Grocy refused that key. Copy it again from Manage API keys.")
        }
        (_, Some(shown)) if profile.certificate_sha256.as_ref().is_some_and(|it| *it != shown.fingerprint) => terminal.warn(
            "The server's certificate has changed since you chose it. Trust the new one only if you replaced it.",
        ),
        (_, Some(shown)) if shown.is_self_signed => {
            terminal.warn("The server's certificate is self-signed, so no authority vouches for it.")
        }
        (Some(Cause::UnknownAuthority), Some(_)) if profile.ca_path.is_some() => {
            terminal.warn("The CA in that file did not sign the server's certificate.")
        }
        (Some(Cause::NoTlsOnPort), None) => {
            terminal.warn("No secure connection could be made. That port may offer only plain HTTP.")?;
            address::secure_alternatives(profile.api_base.as_str())
                .map_or(Ok(()), |ways| show_alternatives(terminal, &ways))
        }
        _ => terminal.warn(&problem.message.to_string()),
    }
}

fn show_alternatives(terminal: &Terminal, ways: &str) -> PromptResult<()> {
    terminal.note("Ways to reach it safely", ways)
}

fn remedy(
    terminal: &Terminal,
    problem: &Problem,
    profile: &Profile,
    presented: Option<&PresentedCertificate>,
) -> PromptResult<Remedy> {
    let mut choices = Vec::new();
    if let Some(presented) = presented {
        choices.push((Remedy::GiveAuthority, "Give my private CA's certificate", "a PEM file"));
        choices.insert(
            usize::from(!presented.is_self_signed),
            (Remedy::ChooseCertificate, "Look at this one certificate", "and trust it alone"),
        );
    }
    let default = match (problem.code, choices.first()) {
        (_, Some((first, ..))) => *first,
        (Code::Unauthorized, _) if !problem.is_caused_by(Cause::LoginProxy) => Remedy::ChangeKey,
        (Code::Unreachable | Code::InvalidResponse | Code::TlsError, _) => Remedy::ChangeAddress,
        _ => Remedy::TryAgain,
    };
    choices.extend([
        (Remedy::TryAgain, "Try again", ""),
        (Remedy::ChangeAddress, "Change the address", ""),
        (Remedy::ChangeKey, "Enter the key again", ""),
    ]);
    if presented.is_some() && (profile.ca_path.is_some() || profile.certificate_sha256.is_some()) {
        choices.push((Remedy::TrustTheSystem, "Use the system's authorities instead", ""));
    }
    terminal.choose("What now?", &choices, default)
}

fn ask_address(terminal: &Terminal, earlier: Option<&ApiBase>) -> PromptResult<ApiBase> {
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
        if address::is_ingress(&address) {
            terminal.warn(INGRESS)?;
            continue;
        }
        if let Some(instance) = address::without_page(&address).filter(|instance| {
            Some(address.as_str()) != earlier && ApiBase::parse(instance).is_ok()
        }) && terminal
            .confirm(&format!("That looks like a page in Grocy. Use {instance} instead?"), true)?
        {
            address = instance;
        }
        match ApiBase::parse(&address) {
            Ok(base) => return Ok(base),
            Err(_)
                if address::is_plain_http(&address)
                    && let Some(ways) = address::secure_alternatives(&address) =>
            {
                terminal.warn("That is plain HTTP, which would send the key unencrypted.")?;
                show_alternatives(terminal, &ways)?;
            }
            Err(problem) => terminal.warn(&problem.message.to_string())?,
        }
    }
}

fn ask_key(terminal: &Terminal) -> PromptResult<ApiKey> {
    loop {
        match ApiKey::new(&terminal.ask_secret("API key (hidden)")?) {
            Ok(key) => return Ok(key),
            Err(problem) => terminal.warn(&problem.message.to_string())?,
        }
    }
}

fn ask_authority(terminal: &Terminal) -> PromptResult<PathBuf> {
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
