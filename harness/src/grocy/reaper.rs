//! A second process that removes what a run made once the run is gone, however it went.

use std::collections::HashMap;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, ensure};
use bollard::query_parameters::{
    ListContainersOptionsBuilder, ListNetworksOptionsBuilder, RemoveContainerOptionsBuilder,
};

pub const LABEL: &str = "hermes-grocy-mcp.run";
const PREFIX: &str = "grocy-harness-";

pub struct Reaper {
    /// The value of [`LABEL`] on everything that this run makes.
    pub run: String,
    pub folder: PathBuf,
    process: Child,
}

impl Reaper {
    pub fn watch() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?.keep();
        // Its own process group keeps Ctrl-C from reaching it.
        let process = Command::new(std::env::current_exe()?)
            .arg("reap")
            .arg(&folder)
            .stdin(Stdio::piped())
            .process_group(0)
            .spawn()?;
        Ok(Self { run: run_of(&folder)?, folder, process })
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        // Waiting closes its input first, which is its signal.
        let _ = self.process.wait();
    }
}

fn run_of(folder: &Path) -> Result<String> {
    let run = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    ensure!(run.starts_with(PREFIX), "{} is not the folder of a run", folder.display());
    Ok(run)
}

/// The reaper's own work: wait for the end of input, then remove what carries the run's label.
pub async fn reap(folder: &Path) -> Result<()> {
    let filters = HashMap::from([("label", vec![format!("{LABEL}={}", run_of(folder)?)])]);
    tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await?;
    let docker = super::container::docker().await?;
    // A run that was killed while starting may have a request still under way in Docker.
    for pause in [0, 300] {
        tokio::time::sleep(std::time::Duration::from_millis(pause)).await;
        for container in docker
            .list_containers(Some(
                ListContainersOptionsBuilder::new().all(true).filters(&filters).build(),
            ))
            .await?
        {
            let removal = RemoveContainerOptionsBuilder::new().force(true).v(true).build();
            docker.remove_container(&container.id.unwrap_or_default(), Some(removal)).await?;
        }
        for network in docker
            .list_networks(Some(ListNetworksOptionsBuilder::new().filters(&filters).build()))
            .await?
        {
            docker.remove_network(&network.id.unwrap_or_default()).await?;
        }
    }
    Ok(std::fs::remove_dir_all(folder)?)
}
