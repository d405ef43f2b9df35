//! The scratch home and the private bus. Nothing started from here can reach the contributor's own.

use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::Result;
use serde_json::Value;
use tokio::process::{Child, Command};

use super::APPLICATION;

#[derive(Clone, Copy, PartialEq)]
pub enum Bus {
    /// Inside this process, so it needs nothing installed.
    BuiltIn,
    /// The real dbus-daemon, for the real wallets. It may start the services in [`Desktop::services`].
    Daemon,
}

pub struct Desktop {
    built_in: Option<tokio::task::JoinHandle<()>>,
    _daemon: Option<Child>,
    root: tempfile::TempDir,
}

impl Desktop {
    pub async fn start(bus: Bus) -> Result<Self> {
        let mut desktop = Self { built_in: None, _daemon: None, root: tempfile::tempdir()? };
        for folder in [desktop.home(), desktop.runtime(), desktop.programs(), desktop.services()] {
            std::fs::DirBuilder::new().mode(0o700).create(folder)?;
        }
        if bus == Bus::BuiltIn {
            let mut bus = busd::bus::Bus::for_address(Some(&desktop.bus_address())).await?;
            desktop.built_in = Some(tokio::spawn(async move { drop(bus.run().await) }));
        } else {
            let config = desktop.scratch("bus.conf");
            let policy = r#"<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>"#;
            let (address, services) = (desktop.bus_address(), desktop.services());
            std::fs::write(
                &config,
                format!(
                    "<busconfig><type>session</type><listen>{address}</listen><servicedir>{}</servicedir>{policy}</busconfig>",
                    services.display()
                ),
            )?;
            desktop._daemon = Some(
                desktop
                    .command("dbus-daemon")
                    .arg("--nofork")
                    .arg("--config-file")
                    .arg(config)
                    .stderr(Stdio::null())
                    .spawn()?,
            );
            crate::eventually("the bus", async || desktop.connect().await.ok().map(drop)).await?;
        }
        Ok(desktop)
    }

    /// A path beside the home, for what is not the user's.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.scratch("home")
    }

    pub fn runtime(&self) -> PathBuf {
        self.scratch("run")
    }

    /// First on the PATH.
    pub fn programs(&self) -> PathBuf {
        self.scratch("bin")
    }

    pub fn services(&self) -> PathBuf {
        self.scratch("services")
    }

    pub fn bus_address(&self) -> String {
        format!("unix:path={}/bus", self.runtime().display())
    }

    pub async fn connect(&self) -> Result<zbus::Connection> {
        Ok(zbus::connection::Builder::address(self.bus_address().as_str()).build().await?)
    }

    /// With only HOME, PATH and XDG_RUNTIME_DIR: even less than Hermes passes on.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().env("HOME", self.home()).env("XDG_RUNTIME_DIR", self.runtime());
        command.env("PATH", format!("{}:/usr/bin:/bin", self.programs().display()));
        command.current_dir(self.home()).stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    pub fn preference(&self, profile: &str) -> PathBuf {
        self.home().join(format!(".config/{APPLICATION}/{profile}.json"))
    }

    pub fn prefer(&self, profile: &str, selection: &Value) -> Result<()> {
        self.write(&self.preference(profile), selection.to_string())?;
        Ok(std::fs::set_permissions(
            self.preference(profile),
            std::fs::Permissions::from_mode(0o600),
        )?)
    }

    pub fn write(&self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        Ok(std::fs::write(path, content)?)
    }

    /// Every regular file under the home and the runtime folder.
    pub fn files(&self) -> Vec<PathBuf> {
        let (mut folders, mut files) = (vec![self.home(), self.runtime()], Vec::new());
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                    Ok(kind) if kind.is_file() => files.push(entry.path()),
                    _ => {}
                }
            }
        }
        files
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.built_in.iter().for_each(tokio::task::JoinHandle::abort);
    }
}

pub async fn ask_bus<T: serde::de::DeserializeOwned + zbus::Type>(
    connection: &zbus::Connection,
    method: &str,
    arguments: &(impl serde::Serialize + zbus::DynamicType),
) -> Result<T> {
    let reply = connection
        .call_method(
            Some("org.freedesktop.DBus"),
            "/org/freedesktop/DBus",
            Some("org.freedesktop.DBus"),
            method,
            arguments,
        )
        .await?;
    Ok(reply.body().deserialize()?)
}
