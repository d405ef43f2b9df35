//! The only way to store a profile: with consent that fits the wallet's protection.

use super::{Preference, Profile, ProfileName, Protection, Selection, Wallets};
use crate::problem::{Result, invalid};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Consent {
    /// The wallet's file proves a password, so none was asked for.
    NotNeeded,
    /// The person checked in the wallet's own manager that it has a password.
    Acknowledged,
    /// The person accepted that the key may be stored in plain text.
    Override,
}

/// Only [`enrol`] can make one.
pub struct Consented(());

impl Consent {
    pub fn covers(self, protection: Protection) -> bool {
        match protection {
            Protection::Protected => true,
            Protection::Unverified => self != Self::NotNeeded,
            Protection::Unprotected => self == Self::Override,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::NotNeeded => "protected",
            Self::Acknowledged => "acknowledged",
            Self::Override => "override",
        }
    }
}

pub async fn enrol(
    wallets: &impl Wallets,
    selection: &Selection,
    name: &ProfileName,
    mut profile: Profile,
    consent: Consent,
) -> Result<()> {
    // Looked at afresh: the wallet may have changed since the person was asked.
    let protection = wallets.survey(selection).await?.protection;
    if !consent.covers(protection) {
        return Err(invalid(format!(
            "The wallet is now {protection}, which you did not accept. Nothing was saved."
        )));
    }
    profile.protection = Some(consent.label().to_owned());
    let staged = Preference::of(name)?.stage(selection)?;
    wallets.store(selection, name, &profile, Consented(())).await?;
    staged.commit()
}
