//! Systems without a Secret Service.

use super::enrolment::Consented;
use super::{Profile, ProfileName, Selection, Survey, Wallets};
use crate::problem::Result;

pub struct NoWallets;

#[derive(Default)]
pub struct KeptSession;

fn unsupported<T>() -> Result<T> {
    Err(super::unsupported_platform())
}

impl Wallets for NoWallets {
    async fn discover(&self) -> Result<Vec<Survey>> {
        unsupported()
    }

    async fn survey(&self, _: &Selection) -> Result<Survey> {
        unsupported()
    }

    async fn load(&self, _: &Selection, _: &ProfileName, _: &mut KeptSession) -> Result<Profile> {
        unsupported()
    }

    async fn unlock(&self, _: &Selection) -> Result<()> {
        unsupported()
    }

    async fn store(&self, _: &Selection, _: &ProfileName, _: &Profile, _: Consented) -> Result<()> {
        unsupported()
    }

    async fn remove(&self, _: &Selection, _: &ProfileName) -> Result<bool> {
        unsupported()
    }
}
