//! The only way to store a profile: with consent that fits the wallet's protection.

use super::{Preference, Profile, ProfileName, Protection, Selection, Wallets};
use crate::problem::{Cause, Result, invalid};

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

    /// What the person accepted when this profile was stored.
    pub fn stored_in(profile: &Profile) -> Option<Self> {
        let all = [Self::NotNeeded, Self::Acknowledged, Self::Override];
        all.into_iter().find(|consent| profile.protection.as_deref() == Some(consent.label()))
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
        return Err(invalid(format!("The wallet is now {protection}, which you did not accept."))
            .with_advice("Nothing was saved."));
    }
    profile.protection = Some(consent.label().to_owned());
    let staged = Preference::of(name)?.stage(selection)?;
    let stored = wallets.store(selection, name, &profile, Consented(())).await;
    // A locked item has still been stored, and doctor needs the preference to find it.
    if stored.as_ref().err().is_none_or(|it| it.is_caused_by(Cause::WalletItemLocked)) {
        staged.commit()?;
    }
    stored
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::ApiBase;
    use crate::credentials::{ApiKey, KeptSession, Provider, State, Survey};

    /// Has this protection, and fails the test if anything is stored.
    struct Wary(Protection);

    impl Wallets for Wary {
        async fn survey(&self, selection: &Selection) -> Result<Survey> {
            Ok(Survey {
                selection: selection.clone(),
                state: State::Unlocked,
                protection: self.0,
                evidence: "",
            })
        }

        async fn store(
            &self,
            _: &Selection,
            _: &ProfileName,
            _: &Profile,
            _: Consented,
        ) -> Result<()> {
            panic!("stored without consent")
        }

        async fn discover(&self) -> Result<Vec<Survey>> {
            panic!("not part of enrolment")
        }

        async fn load(
            &self,
            _: &Selection,
            _: &ProfileName,
            _: &mut KeptSession,
        ) -> Result<Profile> {
            panic!("not part of enrolment")
        }

        async fn unlock(&self, _: &Selection) -> Result<()> {
            panic!("not part of enrolment")
        }

        async fn remove(&self, _: &Selection, _: &ProfileName) -> Result<bool> {
            panic!("not part of enrolment")
        }
    }

    #[tokio::test]
    async fn enrolment_itself_demands_the_consent_that_the_wallet_needs() {
        let (selection, name) =
            (Selection { provider: Provider::Gnome, identity: None }, "test".parse().unwrap());
        let profile = Profile::new(
            ApiBase::parse("https://grocy.example").unwrap(),
            ApiKey::new("k").unwrap(),
        );
        for (protection, consent) in [
            (Protection::Unverified, Consent::NotNeeded),
            (Protection::Unprotected, Consent::NotNeeded),
            (Protection::Unprotected, Consent::Acknowledged),
        ] {
            let refusal = enrol(&Wary(protection), &selection, &name, profile.clone(), consent)
                .await
                .unwrap_err();
            assert!(refusal.message.to_string().contains("did not accept"), "{refusal}");
        }
    }
}
