//! The Secret Service backend: one item in the chosen provider's default collection.

mod owner;
mod relay;

use std::collections::HashMap;
use std::time::Duration;

use secret_service::{Collection, EncryptionType, Error, SecretService};
use tokio::time::timeout;
use zeroize::Zeroizing;

use super::enrolment::Consented;
use super::{Profile, ProfileName, Selection, State, Survey, Wallets};
use crate::problem::{Code, Problem, Result};
use owner::{Bus, Owner};
use relay::{Permit, Relay};

const ANSWER_LIMIT: Duration = Duration::from_secs(5);
const ATTACH_LIMIT: Duration = Duration::from_secs(2);
/// Long enough for a person to answer the wallet's own dialog.
const PROMPT_LIMIT: Duration = Duration::from_secs(120);
/// KWallet before 6.25 botches about one encrypted session in 140 (KDE bug 514194).
const SESSION_TRIES: usize = 4;

pub struct SecretServiceWallets;

impl Wallets for SecretServiceWallets {
    async fn discover(&self) -> Result<Vec<Survey>> {
        Bus::connect().await?.survey_all().await
    }

    async fn survey(&self, selection: &Selection) -> Result<Survey> {
        Bus::connect().await?.owner_of(selection).await?.survey().await
    }

    async fn load(&self, selection: &Selection, name: &ProfileName) -> Result<Profile> {
        let owner = open(selection).await?;
        let profile = read(&owner, name).await?;
        owner.confirm_unchanged().await?;
        Ok(profile)
    }

    async fn unlock(&self, selection: &Selection) -> Result<()> {
        unlock(&Bus::connect().await?.owner_of(selection).await?, PROMPT_LIMIT).await
    }

    async fn store(
        &self,
        selection: &Selection,
        name: &ProfileName,
        profile: &Profile,
        _: Consented,
    ) -> Result<()> {
        let owner = open(selection).await?;
        let secret = profile.encode()?;
        let label = format!("{} ({name})", crate::PROGRAM);
        let mut outcome = Ok(());
        for _ in 0..SESSION_TRIES {
            owner.confirm_unchanged().await?;
            let saved = with_collection(&owner, Permit::Write, PROMPT_LIMIT, async |collection| {
                collection
                    .create_item(
                        &label,
                        attributes(&name.to_string()),
                        secret.as_bytes(),
                        true,
                        "text/plain",
                    )
                    .await
                    .map(drop)
            });
            outcome = match saved.await {
                Err(Fault::Session) => Err(Fault::Session.into_problem(&owner)),
                Err(fault) => return Err(fault.into_problem(&owner)),
                // Read back through a new session, which a botched write cannot pass.
                Ok(()) => match read(&owner, name).await {
                    Ok(stored) if stored == *profile => return Ok(()),
                    // Writing again would not help, and the old profile is replaced already.
                    Err(problem) if problem.code == Code::WalletLocked => {
                        return Err(problem.code.because(format!(
                            "The profile was stored, but cannot be read back. {}",
                            problem.message
                        )));
                    }
                    _ => Err(Code::WalletUnavailable.because(format!(
                        "{} did not keep the profile. Try again.",
                        selection.provider
                    ))),
                },
            };
        }
        outcome
    }

    async fn remove(&self, selection: &Selection, name: &ProfileName) -> Result<bool> {
        let owner = open(selection).await?;
        let removed = with_collection(&owner, Permit::Write, PROMPT_LIMIT, async |collection| {
            let items = collection.search_items(attributes(&name.to_string())).await?;
            for item in &items {
                item.delete().await?;
            }
            Ok(!items.is_empty())
        });
        removed.await.map_err(|fault| fault.into_problem(&owner))
    }
}

fn attributes(profile: &str) -> HashMap<&str, &str> {
    HashMap::from([("application", crate::PROGRAM), ("profile", profile)])
}

/// The chosen provider with its default collection open, without any dialog.
async fn open(selection: &Selection) -> Result<Owner> {
    let owner = Bus::connect().await?.owner_of(selection).await?;
    let collection = owner.default_collection().await?;
    match collection.state {
        State::Unlocked if collection.needs_attaching => unlock(&owner, ATTACH_LIMIT).await?,
        State::Unlocked => {}
        State::Locked => return Err(Fault::Locked.into_problem(&owner)),
        _ => return Err(Fault::NoCollection.into_problem(&owner)),
    }
    Ok(owner)
}

async fn unlock(owner: &Owner, limit: Duration) -> Result<()> {
    let unlocked = with_collection(owner, Permit::Unlock, limit, async |collection| {
        collection.unlock().await?;
        collection.ensure_unlocked().await
    });
    match unlocked.await {
        Ok(()) => Ok(()),
        Err(Fault::Silent) => Err(Fault::Locked.into_problem(owner)),
        Err(fault) => Err(fault.into_problem(owner)),
    }
}

async fn read(owner: &Owner, name: &ProfileName) -> Result<Profile> {
    let mut problem = name.missing();
    for _ in 0..SESSION_TRIES {
        let secret = with_collection(owner, Permit::Read, ANSWER_LIMIT, async |collection| {
            let items = collection.search_items(attributes(&name.to_string())).await?;
            match items.first() {
                Some(item) => item.get_secret().await.map(|secret| Some(Zeroizing::new(secret))),
                None => Ok(None),
            }
        });
        problem = match secret.await {
            Ok(None) => return Err(name.missing()),
            Ok(Some(secret)) => match Profile::decode(&secret) {
                Ok(profile) => return Ok(profile),
                Err(problem) => problem,
            },
            Err(Fault::Session) => Fault::Session.into_problem(owner),
            Err(fault) => return Err(fault.into_problem(owner)),
        };
    }
    // A KWallet that has closed meanwhile hands out an empty secret, with no error.
    match owner.default_collection().await?.state {
        State::Locked => Err(Fault::Locked.into_problem(owner)),
        _ => Err(problem),
    }
}

/// Runs `action` over a fresh encrypted session that reaches `owner` and nothing else.
async fn with_collection<T>(
    owner: &Owner,
    permit: Permit,
    limit: Duration,
    action: impl AsyncFnOnce(&Collection<'_>) -> std::result::Result<T, Error>,
) -> std::result::Result<T, Fault> {
    let relay = Relay::start(owner, permit).await.map_err(|_| Fault::Silent)?;
    let connecting = SecretService::connect_with_existing(EncryptionType::Dh, relay.connection());
    let service = match timeout(ANSWER_LIMIT, connecting).await {
        Ok(Ok(service)) => service,
        Ok(Err(error)) if error.to_string().contains("NotSupported") => {
            return Err(Fault::PlainOnly);
        }
        Ok(Err(error)) => return Err(error.into()),
        Err(_) => return Err(Fault::Silent),
    };
    let outcome =
        timeout(limit, async { action(&service.get_default_collection().await?).await }).await;
    if outcome.is_err() {
        relay.dismiss_prompt().await;
    }
    Ok(outcome.map_err(|_| Fault::Silent)??)
}

enum Fault {
    Locked,
    NoCollection,
    PlainOnly,
    /// Worth a fresh session.
    Session,
    Silent,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Locked | Error::Prompt => Self::Locked,
            Error::NoResult => Self::NoCollection,
            other if other.to_string().contains("IsLocked") => Self::Locked,
            _ => Self::Session,
        }
    }
}

impl Fault {
    fn into_problem(self, owner: &Owner) -> Problem {
        let wallet = owner.selection.provider;
        match self {
            Self::Locked => Code::WalletLocked
                .because(format!("{wallet} is locked. Unlock it on the desktop, or run `hermes-grocy-mcp doctor` in a terminal.")),
            Self::NoCollection => Code::WalletUnavailable
                .because(format!("{wallet} has no default keyring. Create one with a password in its own manager.")),
            Self::PlainOnly => Code::WalletUnavailable
                .because(format!("{wallet} offers no encrypted session, and the key is never sent in plain. Use another wallet.")),
            Self::Session | Self::Silent => owner.not_answering(),
        }
    }
}
