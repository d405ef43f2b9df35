//! Proves a connection and finds what the household has, with GET requests alone.

use crate::catalog;
use crate::client::{Client, Connections, Destination};
use crate::credentials::Profile;
use crate::grocy::{Call, Loader, system};
use crate::model::Label;
use crate::model::kinds::List;
use crate::problem::Result;

pub struct Findings {
    pub version: system::Version,
    pub zone: String,
    pub units: usize,
    pub locations: usize,
    pub lists: Vec<Label<List>>,
    pub features: Vec<&'static str>,
}

/// A client that cannot write, whatever the profile allows.
pub fn reader(profile: &Profile) -> Result<Client> {
    Client::new(&Connections::default(), Destination { read_only: true, ..profile.destination() })
}

pub async fn probe(profile: &Profile) -> Result<Findings> {
    let client = reader(profile)?;
    let call = Call::default();
    let grocy = Loader::new(&client, &call);
    let version = system::version(grocy).await?;
    version.check_supported()?;
    version.check_migrated()?;
    let household = grocy.household(&[&catalog::LISTS]).await?;
    Ok(Findings {
        version,
        zone: household.features.zone_name.clone(),
        units: household.units.len(),
        locations: household.locations.len(),
        lists: household.lists.to_vec(),
        features: household.features.switched_on.clone(),
    })
}
