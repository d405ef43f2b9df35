//! The real GNOME Keyring, KWallet and KeePassXC, headless on a private bus.

use std::collections::HashMap;
use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::Stdio;

use anyhow::{Context, Result};
use secret_service::{EncryptionType, SecretService};
use tokio::process::{Child, Command};

use super::desktop::ask_bus;
use super::{APPLICATION, Desktop};
use crate::eventually;

const PASSWORD: &str = "a scratch password";
const PLAIN_KEYRING: &str =
    "[keyring]\ndisplay-name=Login\nctime=0\nmtime=0\nlock-on-idle=false\nlock-after=false\n";

/// An empty database whose one group is exposed to the Secret Service.
const KEEPASS_DATABASE: &str = "<KeePassFile><Meta><CustomData><Item><Key>FDO_SECRETS_EXPOSED_GROUP</Key>\
    <Value>{01010101-0101-0101-0101-010101010101}</Value></Item></CustomData></Meta>\
    <Root><Group><UUID>AQEBAQEBAQEBAQEBAQEBAQ==</UUID><Name>Root</Name></Group></Root></KeePassFile>";

#[derive(Clone, Copy, PartialEq)]
pub enum Keyring {
    Protected,
    PlainText,
    Missing,
}

fn daemon(desktop: &Desktop, program: &str) -> Command {
    let mut command = desktop.command(program);
    command
        .env("DBUS_SESSION_BUS_ADDRESS", desktop.bus_address())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// A pipe that holds `bytes` and then ends.
fn filled_pipe(bytes: &[u8]) -> Result<Stdio> {
    let (reader, mut writer) = std::io::pipe()?;
    writer.write_all(bytes)?;
    Ok(reader.into())
}

async fn await_name(desktop: &Desktop, name: &str, is_owned: bool) -> Result<()> {
    let connection = desktop.connect().await?;
    eventually(name, async || {
        ask_bus::<bool>(&connection, "NameHasOwner", &(name,))
            .await
            .ok()
            .filter(|found| *found == is_owned)
    })
    .await
    .map(drop)
}

pub struct Running {
    process: Child,
    name: &'static str,
}

impl Running {
    pub async fn gnome(desktop: &Desktop, keyring: Keyring) -> Result<Self> {
        let mut command = daemon(desktop, "gnome-keyring-daemon");
        command.args(["--foreground", "--components=secrets"]);
        match keyring {
            Keyring::Protected => {
                command.arg("--unlock").stdin(filled_pipe(PASSWORD.as_bytes())?);
            }
            Keyring::PlainText => desktop.write(
                &desktop.home().join(".local/share/keyrings/login.keyring"),
                PLAIN_KEYRING,
            )?,
            Keyring::Missing => {}
        }
        let running = Self { process: command.spawn()?, name: "org.gnome.keyring" };
        await_name(desktop, running.name, true).await?;
        await_name(desktop, super::SECRETS, true).await?;
        if keyring != Keyring::Missing {
            // Even a keyring with no password starts locked; it opens with no prompt.
            eventually("the keyring", async || {
                with_collection(desktop, async |collection| collection.unlock().await).await.ok()
            })
            .await?;
        }
        Ok(running)
    }

    /// As it is just after a login: open, but reporting "locked" until a client attaches.
    pub async fn kwallet(desktop: &Desktop) -> Result<Self> {
        let folder = desktop.home().join(".local/share/kwalletd");
        if !folder.exists() {
            desktop.write(
                &desktop.home().join(".config/kwalletrc"),
                "[Wallet]\nEnabled=true\nFirst Use=false\n",
            )?;
            desktop.write(&folder.join("kdewallet.salt"), [7; 56])?;
            // The run that creates the wallet lists no collection.
            let first = Self::log_in_to_kwallet(desktop).await?;
            eventually("KWallet's file", async || {
                folder.join("kdewallet.kwl").metadata().ok().filter(|file| file.len() > 0)
            })
            .await?;
            first.stop(desktop).await?;
        }
        Self::log_in_to_kwallet(desktop).await
    }

    /// Plays the part of the PAM module, which passes the key on one descriptor and the session's
    /// environment on another.
    async fn log_in_to_kwallet(desktop: &Desktop) -> Result<Self> {
        let mut key = [0; 56];
        pbkdf2::pbkdf2_hmac::<sha2::Sha512>(PASSWORD.as_bytes(), &[7; 56], 50_000, &mut key);
        let socket = desktop.runtime().join("kwallet.socket");
        let _ = std::fs::remove_file(&socket);
        let mut command = daemon(desktop, "sh");
        command.args(["-c", "exec kwalletd5 --pam-login 3 4 3<&0 4>&1 </dev/null >/dev/null"]);
        command.env("PAM_KWALLET5_LOGIN", "1").env("QT_QPA_PLATFORM", "offscreen");
        let process = command
            .stdin(filled_pipe(&key)?)
            .stdout(OwnedFd::from(UnixListener::bind(&socket)?))
            .spawn()?;
        UnixStream::connect(&socket)?.write_all(b"QT_QPA_PLATFORM=offscreen\n")?;
        let (running, connection) =
            (Self { process, name: "org.kde.kwalletd5" }, desktop.connect().await?);
        await_name(desktop, running.name, true).await?;
        let is_open = async || {
            let reply = connection
                .call_method(
                    Some(running.name),
                    "/modules/kwalletd5",
                    Some("org.kde.KWallet"),
                    "isOpen",
                    &("kdewallet",),
                )
                .await
                .ok()?;
            reply.body().deserialize::<bool>().ok().filter(|is_open| *is_open)
        };
        eventually("KWallet to open", is_open).await?;
        Ok(running)
    }

    /// `confirms_access` is its default.
    pub async fn keepassxc(desktop: &Desktop, confirms_access: bool) -> Result<Self> {
        let [source, database, settings] =
            ["db.xml", "db.kdbx", "keepassxc.ini"].map(|it| desktop.home().join(it));
        let typed = format!("{PASSWORD}\n{PASSWORD}\n");
        if !database.exists() {
            std::fs::write(&source, KEEPASS_DATABASE)?;
            let mut import = daemon(desktop, "keepassxc-cli");
            import.args(["import", "-p", "-t", "100"]).args([&source, &database]);
            let status = import.stdin(filled_pipe(typed.as_bytes())?).status().await?;
            anyhow::ensure!(status.success(), "keepassxc-cli: {status}");
            std::fs::copy(&database, desktop.scratch("empty.kdbx"))?;
        }
        // A second instance would hand its database to the contributor's own KeePassXC.
        let text = format!(
            "[General]\nSingleInstance=false\n[GUI]\nCheckForUpdates=false\n\
             [FdoSecrets]\nEnabled=true\nConfirmDeleteItem=false\nConfirmAccessItem={confirms_access}\n"
        );
        std::fs::write(&settings, text)?;
        let mut command = daemon(desktop, "keepassxc");
        command.env("QT_QPA_PLATFORM", "offscreen").stdin(filled_pipe(typed.as_bytes())?);
        command.arg("--config").arg(settings).arg("--pw-stdin").arg(database);
        let running = Self { process: command.spawn()?, name: super::SECRETS };
        await_name(desktop, running.name, true).await?;
        let is_open =
            async || with_collection(desktop, async |it| it.ensure_unlocked().await).await.ok();
        eventually("KeePassXC to open", is_open).await?;
        Ok(running)
    }

    pub async fn stop(mut self, desktop: &Desktop) -> Result<()> {
        self.process.kill().await?;
        await_name(desktop, self.name, false).await
    }
}

/// Through whichever wallet was started first, and so holds the generic name.
async fn with_collection<T>(
    desktop: &Desktop,
    action: impl AsyncFnOnce(&secret_service::Collection<'_>) -> Result<T, secret_service::Error>,
) -> Result<T> {
    let service =
        SecretService::connect_with_existing(EncryptionType::Plain, desktop.connect().await?)
            .await?;
    Ok(action(&service.get_default_collection().await?).await?)
}

pub async fn lock(desktop: &Desktop) -> Result<()> {
    // KeePassXC declines while it is saving.
    let is_locked = async || {
        let locked = with_collection(desktop, async |collection| {
            collection.lock().await?;
            collection.is_locked().await
        });
        locked.await.ok().filter(|is_locked| *is_locked)
    };
    eventually("the wallet to lock", is_locked).await.map(drop)
}

pub async fn put(desktop: &Desktop, application: &str, profile: &str, secret: &[u8]) -> Result<()> {
    let attributes = HashMap::from([("application", application), ("profile", profile)]);
    with_collection(desktop, async |collection| {
        collection.unlock().await?;
        collection.create_item(application, attributes, secret, true, "text/plain").await.map(drop)
    })
    .await
}

/// Each item as "application/profile".
pub async fn items(desktop: &Desktop) -> Result<Vec<String>> {
    with_collection(desktop, async |collection| {
        let mut names = Vec::new();
        for item in collection.get_all_items().await? {
            let attributes = item.get_attributes().await?;
            names.push(format!("{}/{}", attributes["application"], attributes["profile"]));
        }
        names.sort();
        Ok(names)
    })
    .await
}

/// KWallet writes its file about five seconds after a change.
pub async fn put_durably_in_kwallet(desktop: &Desktop, secret: &[u8]) -> Result<()> {
    let file = desktop.home().join(".local/share/kwalletd/kdewallet.kwl");
    let empty = file.metadata()?.len();
    put(desktop, APPLICATION, "default", secret).await?;
    let has_grown =
        async || file.metadata().ok().filter(|file| file.len() > empty + secret.len() as u64);
    eventually("KWallet to save", has_grown).await.map(drop).context("KWallet")
}

/// It writes its file a moment after a change.
pub async fn await_keepassxc_save(desktop: &Desktop) -> Result<()> {
    let empty = std::fs::read(desktop.scratch("empty.kdbx"))?;
    let is_saved =
        async || std::fs::read(desktop.home().join("db.kdbx")).ok().filter(|it| *it != empty);
    eventually("KeePassXC to save", is_saved).await.map(drop)
}
