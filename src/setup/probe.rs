//! Proves a connection and finds what the household has, with GET requests alone.

use crate::client::{Client, Connections, Destination};
use crate::credentials::Profile;
use crate::grocy::{Home, Reader, system, together};
use crate::model::Label;
use crate::model::kinds::List;
use crate::notes::Notes;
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
    let grocy = Reader::new(&client);
    let version = system::version(grocy).await?;
    version.check_supported()?;
    version.check_migrated()?;
    let mut home = Home::new(grocy, Notes::default(), None);
    together!(
        time = system::time(grocy),
        _read = home.read(|it| [&it.features, &it.units, &it.locations, &it.lists])
    );
    let master = home.master();
    Ok(Findings {
        version,
        zone: time.zone_name,
        units: master.units.len(),
        locations: master.locations.len(),
        lists: master.lists.to_vec(),
        features: master.features.switched_on.clone(),
    })
}
