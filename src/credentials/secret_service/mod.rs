//! The Secret Service backend: one item in the chosen provider's default collection.

mod owner;
mod relay;
mod session;

use std::collections::HashMap;
use std::time::Duration;

use secret_service::{Collection, Error};
use zeroize::Zeroizing;

use super::enrolment::Consented;
use super::{Profile, ProfileName, Provider, Selection, State, Survey, Wallets};
use crate::problem::{Code, Result};
use owner::{Bus, Owner};
use relay::Permission;
use session::{ANSWER_LIMIT, Fault, Session};

const ATTACH_LIMIT: Duration = Duration::from_secs(2);
/// Long enough for a person to answer the wallet's own dialog.
const PROMPT_LIMIT: Duration = Duration::from_secs(120);
/// KWallet before 6.25 botches about one encrypted session in 140 (KDE bug 514194).
const SESSION_TRIES: usize = 4;

pub struct SecretServiceWallets;

/// A session reused between loads, since the key exchange is their slowest part. It holds no profile.
#[derive(Default)]
pub struct KeptSession(Option<Session>);

impl Wallets for SecretServiceWallets {
    async fn discover(&self) -> Result<Vec<Survey>> {
        Bus::connect().await?.survey_all().await
    }

    async fn survey(&self, selection: &Selection) -> Result<Survey> {
        Bus::connect().await?.owner_of(selection).await?.survey().await
    }

    async fn load(
        &self,
        selection: &Selection,
        name: &ProfileName,
        kept: &mut KeptSession,
    ) -> Result<Profile> {
        if let Some(session) = &kept.0
            && let Some(profile) = read_with_kept_session(session, selection, name).await
        {
            return Ok(profile);
        }
        kept.0 = None;
        let owner = open(selection).await?;
        let (profile, session) = read(&owner, name).await?;
        owner.confirm_unchanged().await?;
        kept.0 = Some(session);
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
            let saved =
                with_collection(&owner, Permission::Write, PROMPT_LIMIT, async |collection| {
                    // KeePassXC 2.7.4 raises a dialog to replace an item, whatever its settings.
                    if selection.provider == Provider::Generic
                        && let [item] =
                            &collection.search_items(attributes(&name.to_string())).await?[..]
                        && item.set_secret(secret.as_bytes(), "text/plain").await.is_ok()
                    {
                        return Ok(());
                    }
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
                // Read back as a new client: a botched write cannot pass that, and KeePassXC lets
                // the client that made an item read it.
                Ok(()) => match self.load(selection, name, &mut KeptSession::default()).await {
                    Ok(stored) if stored == *profile => return Ok(()),
                    // Writing again would not help, and the old profile is replaced already.
                    Err(problem) if problem.code == Code::WalletLocked => {
                        let cause = problem.message.to_string();
                        let finding = "The profile was stored, but cannot be read back.";
                        return Err(problem.reworded(finding).with_advice(cause));
                    }
                    _ => Err(Code::WalletUnavailable
                        .because(format!("{} did not keep the profile.", selection.provider))
                        .with_advice("Try again.")),
                },
            };
        }
        outcome
    }

    async fn remove(&self, selection: &Selection, name: &ProfileName) -> Result<bool> {
        let owner = open(selection).await?;
        let removed =
            with_collection(&owner, Permission::Write, PROMPT_LIMIT, async |collection| {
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
    let unlocked = with_collection(owner, Permission::Unlock, limit, async |collection| {
        collection.unlock().await?;
        collection.ensure_unlocked().await
    });
    match unlocked.await {
        Ok(()) => Ok(()),
        Err(Fault::Silent | Fault::Dismissed) => Err(Fault::Locked.into_problem(owner)),
        Err(fault) => Err(fault.into_problem(owner)),
    }
}

async fn secret_of(
    session: &Session,
    name: &ProfileName,
) -> std::result::Result<Option<Zeroizing<Vec<u8>>>, Fault> {
    let secret = session.run(ANSWER_LIMIT, async |collection| {
        match collection.search_items(attributes(&name.to_string())).await?.first() {
            Some(item) => item.get_secret().await.map(|secret| Some(Zeroizing::new(secret))),
            None => Ok(None),
        }
    });
    secret.await
}

/// The provider is still resolved and checked afresh. On any failure this returns `None`, and the
/// caller opens a new session, which also finds the right error.
async fn read_with_kept_session(
    session: &Session,
    selection: &Selection,
    name: &ProfileName,
) -> Option<Profile> {
    let owner = session.owner().bus.owner_of(selection).await.ok()?;
    if owner.unique_name != session.owner().unique_name
        || !owner.default_collection().await.ok()?.is_ready()
    {
        return None;
    }
    let profile = Profile::decode(&secret_of(session, name).await.ok()??).ok()?;
    owner.confirm_unchanged().await.ok().map(|()| profile)
}

/// Also returns the session that worked.
async fn read(owner: &Owner, name: &ProfileName) -> Result<(Profile, Session)> {
    let mut problem = name.missing();
    for _ in 0..SESSION_TRIES {
        let attempt = async {
            let session = Session::open(owner, Permission::Read).await?;
            Ok::<_, Fault>((secret_of(&session, name).await?, session))
        };
        problem = match attempt.await {
            Ok((None, _)) => return Err(name.missing()),
            Ok((Some(secret), session)) => match Profile::decode(&secret) {
                Ok(profile) => return Ok((profile, session)),
                Err(problem) => problem,
            },
            Err(Fault::Session) => Fault::Session.into_problem(owner),
            Err(Fault::Locked | Fault::Dismissed)
                if owner.default_collection().await?.is_ready() =>
            {
                return Err(Fault::ItemLocked.into_problem(owner));
            }
            Err(fault) => return Err(fault.into_problem(owner)),
        };
    }
    // A KWallet that has closed meanwhile hands out an empty secret, with no error.
    match owner.default_collection().await?.state {
        State::Locked => Err(Fault::Locked.into_problem(owner)),
        _ => Err(problem),
    }
}

/// Runs `action` over a fresh session.
async fn with_collection<T>(
    owner: &Owner,
    permission: Permission,
    limit: Duration,
    action: impl AsyncFnOnce(&Collection<'_>) -> std::result::Result<T, Error>,
) -> std::result::Result<T, Fault> {
    Session::open(owner, permission).await?.run(limit, action).await
}
