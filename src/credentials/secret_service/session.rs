//! An encrypted session that reaches one provider and nothing else.

use std::time::Duration;

use secret_service::{Collection, EncryptionType, Error, SecretService};
use tokio::time::timeout;

use super::owner::Owner;
use super::relay::{Permission, Relay};
use crate::problem::{Advised, Cause, Code, Problem};

pub const ANSWER_LIMIT: Duration = Duration::from_secs(5);
const ITEM_LOCKED: Advised = (
    "The wallet is open, but locks the profile against each new process.",
    "In KeePassXC's settings, under Secret Service Integration, turn off \"Confirm when passwords are \
     retrieved by clients\" (ConfirmAccessItem=false).",
);

pub struct Session {
    service: SecretService<'static>,
    relay: Relay,
}

impl Session {
    pub async fn open(owner: &Owner, permission: Permission) -> Result<Self, Fault> {
        let relay = Relay::start(owner.clone(), permission).await.map_err(|_| Fault::Silent)?;
        let connecting =
            SecretService::connect_with_existing(EncryptionType::Dh, relay.connection());
        match timeout(ANSWER_LIMIT, connecting).await {
            Ok(Ok(service)) => Ok(Self { service, relay }),
            Ok(Err(error)) if error.to_string().contains("NotSupported") => Err(Fault::PlainOnly),
            Ok(Err(error)) => Err(error.into()),
            Err(_) => Err(Fault::Silent),
        }
    }

    pub fn owner(&self) -> &Owner {
        &self.relay.owner
    }

    /// Runs `action` on the default collection.
    pub async fn run<T>(
        &self,
        limit: Duration,
        action: impl AsyncFnOnce(&Collection<'_>) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let outcome =
            timeout(limit, async { action(&self.service.get_default_collection().await?).await })
                .await;
        if outcome.is_err() {
            self.relay.dismiss_prompt().await;
        }
        Ok(outcome.map_err(|_| Fault::Silent)??)
    }
}

pub enum Fault {
    Locked,
    /// The person closed the wallet's dialog.
    Dismissed,
    ItemLocked,
    NoCollection,
    PlainOnly,
    /// A failure that a new session may cure.
    Session,
    Silent,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Locked => Self::Locked,
            Error::Prompt => Self::Dismissed,
            Error::NoResult => Self::NoCollection,
            other if other.to_string().contains("IsLocked") => Self::Locked,
            _ => Self::Session,
        }
    }
}

impl Fault {
    pub fn into_problem(self, owner: &Owner) -> Problem {
        let wallet = owner.selection.provider;
        match self {
            Self::Locked => Code::WalletLocked.because(format!("{wallet} is locked.")).with_advice(
                "Unlock it on the desktop, or run `hermes-grocy-mcp doctor` in a terminal.",
            ),
            Self::Dismissed => Code::WalletLocked
                .because(format!("{wallet} asked for permission, and did not get it."))
                .with_advice("Try again, and allow it in the wallet's dialog."),
            Self::ItemLocked => {
                Code::WalletLocked.advised(ITEM_LOCKED).caused_by(Cause::WalletItemLocked)
            }
            Self::NoCollection => Code::WalletUnavailable
                .because(format!("{wallet} has no default keyring."))
                .with_advice("Create one with a password in its own manager."),
            Self::PlainOnly => Code::WalletUnavailable
                .because(format!(
                    "{wallet} offers no encrypted session, and the key is never sent in plain."
                ))
                .with_advice("Use another wallet."),
            Self::Session | Self::Silent => owner.not_answering(),
        }
    }
}
