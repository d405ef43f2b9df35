//! Guided enrolment. Nothing is stored before the review is confirmed.

use super::hermes::{self, Entry, Hermes, Registration};
use super::probe::Findings;
use super::terminal::{PromptResult, Stop, Terminal, wrap};
use super::{connection_step, skill, wallet_step};
use crate::client::Fingerprint;
use crate::credentials::{
    Access, Consent, Profile, ProfileSource, Selection, Survey, SystemWallets, Wallets, enrol,
};
use crate::problem::{Cause, Code, Result};
use crate::values::text::clipped;

/// Whether a profile was saved.
pub async fn run(source: &ProfileSource) -> Result<bool> {
    crate::credentials::check_platform()?;
    let terminal = Terminal::open()?;
    let selection = match enrolment(&terminal, source).await {
        Ok(selection) => selection,
        Err(Stop::Failed(problem)) => return Err(problem),
        Err(Stop::Cancelled) => {
            let _ = cliclack::outro_cancel("Cancelled. Nothing was changed.");
            return Ok(false);
        }
    };
    let saved = ProfileSource { name: source.name.clone(), chosen: Some(selection) };
    let next = match offer_hermes(&terminal, &saved).await {
        Ok(true) => "All set. Ask Hermes: \"What is in the fridge?\"".to_owned(),
        _ => format!(
            "The profile is saved. Connect Hermes with {}; check everything with {}.",
            saved.name.command("connect-hermes"),
            saved.name.command("doctor")
        ),
    };
    let _ = cliclack::outro(wrap(&next, 76).replace('\n', "\n   "));
    Ok(true)
}

async fn enrolment(terminal: &Terminal, source: &ProfileSource) -> PromptResult<Selection> {
    cliclack::intro("Connect your Grocy (Esc cancels at any step)")?;
    let (wallet, consent) = wallet_step::run(terminal, source).await?;
    let earlier = earlier_profile(terminal, source, &wallet.selection).await?;
    let (mut profile, findings) = connection_step::run(terminal, earlier.as_ref()).await?;
    terminal.say(&found(&findings))?;
    let choices = [
        (Access::Full, "Read and change", "book, plan and edit"),
        (Access::ReadOnly, "Read only", "it can change nothing"),
    ];
    profile.access = terminal.choose(
        "What may the agent do?",
        &choices,
        earlier.as_ref().map_or(Access::Full, |earlier| earlier.access),
    )?;
    let earlier_list = earlier
        .as_ref()
        .filter(|earlier| earlier.api_base == profile.api_base)
        .and_then(|earlier| earlier.default_list);
    profile.default_list = default_list(terminal, &findings, earlier_list)?;

    terminal.note("Review", &review(source, &wallet, consent, &profile, &findings))?;
    if !terminal.confirm(
        if earlier.is_some() {
            "Replace the stored profile with this?"
        } else {
            "Save this in the wallet?"
        },
        true,
    )? {
        return Err(Stop::Cancelled);
    }
    while let Err(problem) = terminal
        .finish(
            "Saving; answer the wallet's dialog if it shows one",
            enrol(&SystemWallets, &wallet.selection, &source.name, profile.clone(), consent),
        )
        .await
    {
        terminal.warn(&problem.message.to_string())?;
        let is_retried = match problem.code {
            _ if problem.is_caused_by(Cause::WalletItemLocked) => {
                terminal.confirm("Have you changed that? Try again?", true)
            }
            Code::WalletLocked => wallet_step::offer_unlock(terminal, &wallet.selection).await,
            _ => terminal.confirm("Try saving again?", true),
        };
        if !is_retried.unwrap_or(false) {
            return Err(problem.into());
        }
    }
    // The profile is stored, so a terminal that fails now is no cancellation.
    let _ = cliclack::log::success(format!("Saved in {}.", wallet.selection.provider));
    Ok(wallet.selection)
}

async fn earlier_profile(
    terminal: &Terminal,
    source: &ProfileSource,
    wallet: &Selection,
) -> PromptResult<Option<Profile>> {
    loop {
        match terminal
            .wait(
                "Looking for earlier answers",
                SystemWallets.load(wallet, &source.name, &mut Default::default()),
            )
            .await?
        {
            Ok(profile) => return Ok(Some(profile)),
            Err(problem) if problem.code == Code::ProfileMissing => return Ok(None),
            Err(problem) => {
                terminal.warn(&format!("The stored profile cannot be read. {}", problem.message))?
            }
        }
        if !terminal.choose(
            "What now?",
            &[(true, "Try again", ""), (false, "Go on, and replace it at the end", "")],
            true,
        )? {
            return Ok(None);
        }
    }
}

fn found(findings: &Findings) -> String {
    let untested = if findings.version.is_known() {
        ""
    } else {
        "\nThis version of Grocy has not been tested with this program."
    };
    format!(
        "Connected to Grocy {} (time zone {}).\nUnits: {}. Locations: {}. Shopping lists: {}.\nFeatures: {}.{untested}",
        printable(&findings.version.release),
        printable(&findings.zone),
        findings.units,
        findings.locations,
        findings.lists.len(),
        findings
            .features
            .join(", ")
            .replace("recipes_mealplan", "meal plan")
            .replace("shoppinglist", "shopping list"),
    )
}

/// Text from Grocy must not steer the terminal.
fn printable(text: &str) -> String {
    clipped(&text.replace(char::is_control, " "), 40)
}

fn default_list(
    terminal: &Terminal,
    findings: &Findings,
    earlier: Option<i64>,
) -> PromptResult<Option<i64>> {
    let [first, _, ..] = findings.lists.as_slice() else { return Ok(None) };
    let usual = findings.lists.iter().find(|list| list.id.number() == earlier).unwrap_or(first);
    if terminal
        .confirm(&format!("Use \"{}\" when no list is named?", printable(&usual.name)), true)?
    {
        return Ok(usual.id.number());
    }
    let lists = findings.lists.iter().map(|list| (list.id.number(), printable(&list.name), ""));
    terminal.choose(
        "Which list, then?",
        &lists.chain([(None, "None: use the first list".to_owned(), "")]).collect::<Vec<_>>(),
        usual.id.number(),
    )
}

fn review(
    source: &ProfileSource,
    wallet: &Survey,
    consent: Consent,
    profile: &Profile,
    findings: &Findings,
) -> String {
    let list = findings.lists.iter().find(|list| list.id.number() == profile.default_list);
    let checked = if consent == Consent::Acknowledged { "; you checked its password" } else { "" };
    let rows = [
        ("Profile", Some(source.name.to_string())),
        ("Grocy API", Some(profile.api_base.as_str().to_owned())),
        ("Private CA", profile.ca_path.as_ref().map(|path| path.display().to_string())),
        ("Certificate", profile.certificate_sha256.as_ref().map(Fingerprint::shown)),
        (
            "Access",
            Some(
                if profile.access == Access::Full { "read and change" } else { "read only" }
                    .to_owned(),
            ),
        ),
        ("Usual list", list.map(|list| printable(&list.name))),
        ("Wallet", Some(format!("{}, {}{checked}", wallet.selection, wallet.protection))),
        (
            "Override",
            (consent == Consent::Override).then(|| format!("ON. {}", wallet_step::PLAIN_TEXT_RISK)),
        ),
    ];
    let row = |(label, value): (&str, Option<String>)| {
        Some(format!("{label:<12}{}", wrap(&value?, 58).replace('\n', &format!("\n{:12}", ""))))
    };
    rows.into_iter().filter_map(row).collect::<Vec<_>>().join("\n")
}

/// Whether Hermes is connected.
async fn offer_hermes(terminal: &Terminal, source: &ProfileSource) -> PromptResult<bool> {
    terminal.say(hermes::PRIVACY)?;
    if !terminal.confirm("Connect Hermes now?", true)? {
        return Ok(false);
    }
    let entry = Entry::for_profile(source)?;
    match terminal.finish("Connecting Hermes", hermes::register(&entry)).await {
        Ok(registration @ Registration::ByHand(_)) => {
            terminal.warn(&registration.summary())?;
            // Bare, so that it can be copied.
            eprintln!("{}", entry.yaml());
        }
        Ok(registration) => {
            terminal.say(&registration.summary())?;
            // Hermes is connected, even if the person leaves here.
            let _ = offer_skill(terminal, &skill::text(&source.name)?).await;
            return Ok(true);
        }
        Err(problem) => terminal.warn(&problem.message.to_string())?,
    }
    Ok(false)
}

async fn offer_skill(terminal: &Terminal, text: &str) -> PromptResult<()> {
    let config = async { Hermes::installed()?.config_path().await };
    let Some(config) = terminal.wait("Looking for Hermes's skills", config).await? else {
        return Ok(());
    };
    let path = skill::path_beside(&config);
    if path.symlink_metadata().is_ok() {
        return match std::fs::read_to_string(&path).is_ok_and(|there| there == text) {
            true => terminal.say("Hermes has the skill \"grocy\" already."),
            false => terminal.say("Hermes has another skill named \"grocy\", which was left alone. `hermes-grocy-mcp print-skill` prints this one."),
        };
    }
    if !terminal.confirm(
        "Install the skill? It teaches Hermes receipts, recipes, files and a morning brief.",
        true,
    )? {
        return Ok(());
    }
    match skill::install(&path, text) {
        Ok(()) => terminal.say(&format!("Installed {}.", path.display())),
        Err(error) => terminal.warn(&format!("The skill could not be written: {error}.")),
    }
}
