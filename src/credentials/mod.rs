//! The profile in the desktop wallet: which provider holds it, and how well it is protected.

mod enrolment;
mod preference;
mod profile;
mod protection;
mod provider;
#[cfg(target_os = "linux")]
mod secret_service;
#[cfg(not(target_os = "linux"))]
mod unsupported;

pub use enrolment::{Consent, enrol};
pub use preference::Preference;
pub use profile::{Access, ApiKey, Profile, ProfileName};
pub use protection::Protection;
pub use provider::{Provider, Selection, State, Survey};
#[cfg(target_os = "linux")]
pub use secret_service::{KeptSession, SecretServiceWallets as SystemWallets};
#[cfg(not(target_os = "linux"))]
pub use unsupported::{KeptSession, NoWallets as SystemWallets};

use crate::problem::{Code, Problem, Result};

pub fn check_platform() -> Result<()> {
    if cfg!(target_os = "linux") { Ok(()) } else { Err(unsupported_platform()) }
}

fn unsupported_platform() -> Problem {
    Code::UnsupportedCredentialBackend
        .because("The key can only be kept in a Linux desktop wallet.")
        .with_advice("Run this on Linux.")
}

/// All that the program asks of the operating system's wallets.
pub trait Wallets {
    /// Reads no item, unlocks nothing and starts no service.
    async fn discover(&self) -> Result<Vec<Survey>>;

    async fn survey(&self, selection: &Selection) -> Result<Survey>;

    /// Never raises a dialog.
    async fn load(
        &self,
        selection: &Selection,
        name: &ProfileName,
        kept: &mut KeptSession,
    ) -> Result<Profile>;

    /// Raises the wallet's own prompt, so it is only for a person at a terminal.
    async fn unlock(&self, selection: &Selection) -> Result<()>;

    /// Takes the proof that the person accepted this wallet's protection; see [`enrol`].
    async fn store(
        &self,
        selection: &Selection,
        name: &ProfileName,
        profile: &Profile,
        consented: enrolment::Consented,
    ) -> Result<()>;

    /// Whether there was a profile to remove.
    async fn remove(&self, selection: &Selection, name: &ProfileName) -> Result<bool>;
}

/// A profile's name, and the provider if the command line gave one.
#[derive(Clone, Debug)]
pub struct ProfileSource {
    pub name: ProfileName,
    pub chosen: Option<Selection>,
}

impl ProfileSource {
    pub fn selection(&self) -> Result<Selection> {
        check_platform()?;
        match &self.chosen {
            Some(selection) => Ok(selection.clone()),
            None => Preference::of(&self.name)?.read()?.ok_or_else(|| self.name.missing()),
        }
    }

    pub async fn load(&self, kept: &mut KeptSession) -> Result<Profile> {
        SystemWallets.load(&self.selection()?, &self.name, kept).await
    }
}
