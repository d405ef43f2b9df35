//! Profiles, and the wallets that hold them.

use anyhow::{Context, Result, ensure};
use cucumber::{given, then, when};
use serde_json::{Value, json};

use super::{Story, matches};
use crate::wallets::APPLICATION;
use crate::wallets::real::{self, Keyring, Running};
use crate::wallets::synthetic::{Conduct, attributes};

#[given(regex = r#"^the profile(?: "(\w+)")? has (\{.*)$"#)]
#[when(regex = r#"^the profile(?: "(\w+)")? is changed to (\{.*)$"#)]
async fn profile_has(story: &mut Story, name: String, changes: String) -> Result<()> {
    story
        .stage()
        .enrol(if name.is_empty() { "default" } else { &name }, &story.json(&changes).await?)
}

#[given("no shopping list is the default")]
fn has_no_default_list(story: &mut Story) -> Result<()> {
    story.stage().enrol("default", &serde_json::json!({"default_list": null}))
}

#[given(regex = r#"^the wallet holds "(.*)" as the profile$"#)]
fn holds_text(story: &mut Story, secret: String) -> Result<()> {
    story.stage().synthetic()?.store().put(attributes(APPLICATION, "default"), secret.into_bytes());
    Ok(())
}

#[given("nothing is set up yet")]
fn nothing_set_up(story: &mut Story) -> Result<()> {
    let stage = story.stage();
    stage.synthetic()?.store().items.clear();
    Ok(std::fs::remove_file(stage.desktop.preference("default"))?)
}

#[given("the wallet has lost the profile")]
fn lost(story: &mut Story) -> Result<()> {
    story.stage().synthetic()?.store().items.clear();
    Ok(())
}

#[given(regex = r"^the preference file holds (.*)$")]
fn preference_holds(story: &mut Story, text: String) -> Result<()> {
    story
        .stage()
        .desktop
        .prefer("default", &serde_json::from_str(&text).unwrap_or(Value::String(text)))
}

#[given(
    regex = r"^the wallet (is locked|is open|offers only plain sessions|hangs|hangs on the secret|changes owner in mid-call|has its dialog dismissed|has its dialog answered)$"
)]
#[when(regex = r"^the wallet (is locked|is open|has its dialog answered)$")]
fn wallet_behaves(story: &mut Story, how: String) -> Result<()> {
    let stage = story.stage();
    let mut store = stage.synthetic()?.store();
    match how.as_str() {
        "is locked" | "is open" => store.is_locked = how == "is locked",
        "offers only plain sessions" => store.conduct = Conduct::PlainOnly,
        "hangs on the secret" => store.conduct = Conduct::HangsOnTheSecret,
        "hangs" => store.conduct = Conduct::Hangs,
        "changes owner in mid-call" => store.conduct = Conduct::ChangesOwner,
        "has its dialog dismissed" => store.conduct = Conduct::DismissesPrompts,
        _ => store.conduct = Conduct::Honest,
    }
    Ok(())
}

#[then(regex = r"^the wallet was never asked to (.+)$")]
fn never_asked(story: &mut Story, methods: String) -> Result<()> {
    let calls = story.stage().synthetic()?.store().calls.clone();
    ensure!(
        !methods.split(" or ").any(|method| calls.iter().any(|call| call == method)),
        "it was asked to {calls:?}"
    );
    Ok(())
}

#[then(regex = r"^the stored profile has (\{.*)$")]
async fn stored_profile(story: &mut Story, expected: String) -> Result<()> {
    let stored =
        story.stage().synthetic()?.store().profile("default").context("no profile is stored")?;
    ensure!(matches(&story.json(&expected).await?, &stored), "{stored}");
    Ok(())
}

#[given("the session bus is gone")]
fn no_bus(story: &mut Story) -> Result<()> {
    Ok(std::fs::remove_file(story.stage().desktop.runtime().join("bus"))?)
}

#[given("the session bus is somewhere that only DBUS_SESSION_BUS_ADDRESS names")]
fn bus_elsewhere(story: &mut Story) -> Result<()> {
    let stage = story.stage();
    std::fs::rename(stage.desktop.runtime().join("bus"), stage.desktop.scratch("other-bus"))?;
    story.environment.push((
        "DBUS_SESSION_BUS_ADDRESS".into(),
        format!("unix:path={}", stage.desktop.scratch("other-bus").display()),
    ));
    Ok(())
}

#[given(regex = r"^(GNOME Keyring|KWallet) is running( with no password| with no keyring)?$")]
async fn is_running(story: &mut Story, wallet: String, how: String) -> Result<()> {
    let stage = story.stage();
    let running = match (wallet.as_str(), how.trim()) {
        ("KWallet", _) => Running::kwallet(&stage.desktop).await?,
        (_, "with no password") => Running::gnome(&stage.desktop, Keyring::PlainText).await?,
        (_, "with no keyring") => Running::gnome(&stage.desktop, Keyring::Missing).await?,
        _ => Running::gnome(&stage.desktop, Keyring::Protected).await?,
    };
    story.real_wallets.insert(wallet, running);
    Ok(())
}

#[given(regex = r"^KeePassXC is running(, confirming each access)?$")]
async fn keepassxc_runs(story: &mut Story, confirming: String) -> Result<()> {
    let stage = story.stage();
    if let Some(earlier) = story.real_wallets.remove("KeePassXC") {
        real::await_keepassxc_save(&stage.desktop).await?;
        earlier.stop(&stage.desktop).await?;
    }
    let running = Running::keepassxc(&stage.desktop, !confirming.is_empty()).await?;
    story.real_wallets.insert("KeePassXC".into(), running);
    Ok(())
}

#[given("KeePassXC holds the profile")]
async fn keepassxc_holds(story: &mut Story) -> Result<()> {
    let stage = story.stage();
    real::put(&stage.desktop, APPLICATION, "default", &stage.profile(&json!({}))).await?;
    real::await_keepassxc_save(&stage.desktop).await?;
    stage
        .desktop
        .prefer("default", &json!({"provider": "generic", "identity": "process:keepassxc"}))
}

#[given(regex = r"^(GNOME Keyring|KWallet) holds the profile$")]
async fn holds_profile(story: &mut Story, wallet: String) -> Result<()> {
    let stage = story.stage();
    let (secret, is_gnome) = (stage.profile(&json!({})), wallet == "GNOME Keyring");
    if is_gnome {
        real::put(&stage.desktop, APPLICATION, "default", &secret).await?;
    } else {
        real::put_durably_in_kwallet(&stage.desktop, &secret).await?;
    }
    stage
        .desktop
        .prefer("default", &json!({"provider": if is_gnome { "gnome" } else { "kwallet" }}))
}

#[given(regex = r"^(?:GNOME Keyring|KeePassXC) also holds (\S+)/(\S+)$")]
async fn also_holds(story: &mut Story, application: String, profile: String) -> Result<()> {
    let stage = story.stage();
    real::put(&stage.desktop, &application, &profile, &stage.profile(&json!({}))).await?;
    stage.desktop.prefer(&profile, &json!({"provider": "gnome"}))
}

#[then(regex = r"^(?:GNOME Keyring|KeePassXC) holds (?:nothing|exactly (.+))$")]
async fn holds_exactly(story: &mut Story, expected: String) -> Result<()> {
    let found = real::items(&story.stage().desktop).await?.join(", ");
    ensure!(found == expected, "it holds {found}");
    Ok(())
}

#[when(regex = r"^(?:GNOME Keyring|KeePassXC) is locked$")]
async fn locks(story: &mut Story) -> Result<()> {
    real::lock(&story.stage().desktop).await
}

#[when(regex = r"^(GNOME Keyring|KWallet|KeePassXC) is stopped$")]
async fn stops(story: &mut Story, wallet: String) -> Result<()> {
    story
        .real_wallets
        .remove(&wallet)
        .context("it is not running")?
        .stop(&story.stage().desktop)
        .await
}

#[given("I have logged in to KWallet again")]
async fn logs_in_again(story: &mut Story) -> Result<()> {
    stops(story, "KWallet".into()).await?;
    is_running(story, "KWallet".into(), String::new()).await
}

const WALLET_NAMES: [&str; 5] = [
    "org.freedesktop.secrets",
    "org.gnome.keyring",
    "org.kde.kwalletd5",
    "org.kde.kwalletd6",
    "org.kde.secretservicecompat",
];

#[given("the bus could start any wallet on demand")]
async fn could_start(story: &mut Story) -> Result<()> {
    let stage = story.stage();
    for name in WALLET_NAMES {
        let service = format!(
            "[D-BUS Service]\nName={name}\nExec=/bin/sh -c \"touch {}; exit 1\"\n",
            stage.desktop.scratch("started").display()
        );
        std::fs::write(stage.desktop.services().join(format!("{name}.service")), service)?;
    }
    stage
        .desktop
        .connect()
        .await?
        .call_method(
            Some("org.freedesktop.DBus"),
            "/org/freedesktop/DBus",
            Some("org.freedesktop.DBus"),
            "ReloadConfig",
            &(),
        )
        .await?;
    Ok(())
}

#[then("no wallet was started")]
async fn none_started(story: &mut Story) -> Result<()> {
    let stage = story.stage();
    ensure!(!stage.desktop.scratch("started").exists(), "the bus started one");
    // Shows that an ordinary call would have started it.
    let _ = stage
        .desktop
        .connect()
        .await?
        .call_method(Some(WALLET_NAMES[4]), "/", Some("org.freedesktop.DBus.Peer"), "Ping", &())
        .await;
    ensure!(
        stage.desktop.scratch("started").exists(),
        "the bus cannot start services, so this proves nothing"
    );
    Ok(())
}

#[then(regex = r"^(\d+) runs in a row each load the profile over a new session$")]
async fn loads(story: &mut Story, count: usize) -> Result<()> {
    for _ in 0..count {
        // Refused only after the profile was loaded, and before any request.
        super::commands::runs(story, r#"call undo {"handle": "none"}"#.into()).await?;
        ensure!(
            story.answer["message"]
                .as_str()
                .is_some_and(|message| message.contains("not an undo handle")),
            "{}",
            story.answer
        );
    }
    Ok(())
}
