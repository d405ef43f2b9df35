//! Proves a connection and finds what the household has, with GET requests alone.

use crate::client::{Client, Connections, Destination};
use crate::credentials::Profile;
use crate::problem::Result;
use crate::tools::household::{Label, system};
use crate::tools::{Call, together};

pub struct Findings {
    pub version: system::Version,
    pub zone: String,
    pub units: usize,
    pub locations: usize,
    pub lists: Vec<Label>,
    pub features: Vec<&'static str>,
}

/// A client that cannot write, whatever the profile allows.
pub fn reader(profile: &Profile) -> Result<Client> {
    Client::new(&Connections::default(), Destination { read_only: true, ..profile.destination() })
}

pub async fn probe(profile: &Profile) -> Result<Findings> {
    let call = Call::new(reader(profile)?, None, None, Vec::new());
    let version = system::version(&call.grocy).await?;
    version.check_migrated()?;
    together!(
        time = system::time(&call.grocy),
        settings = system::settings(&call.grocy),
        units = call.units(),
        locations = call.locations(),
        lists = call.lists(),
    );
    Ok(Findings {
        version,
        zone: time.zone_name,
        units: units.len(),
        locations: locations.len(),
        lists: lists.to_vec(),
        features: settings.features,
    })
}
