//! The real sshd on loopback, over a link that a story can break, and a machine that has only its key.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::net::{TcpListener, TcpStream, UnixStream};
use tokio::process::Command;
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

use crate::stage::Stage;

#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    /// Both ends see it close.
    Loud,
    /// Only the client gives up, as when a laptop changes networks.
    Silent,
}

pub struct Sshd {
    /// The home of the other machine. It has no bus and no wallet.
    pub laptop: PathBuf,
    breaks: watch::Sender<Break>,
    listening: JoinHandle<()>,
}

impl Sshd {
    pub async fn start(stage: Arc<Stage>) -> Result<Self> {
        let (folder, laptop) = (stage.desktop.scratch("sshd"), stage.desktop.scratch("laptop"));
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let [host_key, user_key] = [folder.join("key"), laptop.join("key")];
        let [host, user] = [new_key(&stage, &host_key).await?, new_key(&stage, &user_key).await?];
        let gate = format!("restrict,command=\"{} ssh-gate\" {user}", stage.binary.display());
        std::fs::write(folder.join("authorized_keys"), gate)?;
        std::fs::write(laptop.join("known_hosts"), format!("grocy-server {host}"))?;
        let (at, own, port) = (folder.display(), laptop.display(), listener.local_addr()?.port());
        let (home, runtime) = (stage.desktop.home(), stage.desktop.runtime());
        std::fs::write(
            folder.join("config"),
            format!(
                "HostKey {at}/key\nAuthorizedKeysFile {at}/authorized_keys\nStrictModes no\nUsePAM no\n\
                 AuthenticationMethods publickey\nPermitUserRC no\nSetEnv HOME={} XDG_RUNTIME_DIR={}\n",
                home.display(),
                runtime.display()
            ),
        )?;
        std::fs::write(
            laptop.join("ssh_config"),
            format!(
                "HostName 127.0.0.1\nPort {port}\nHostKeyAlias grocy-server\nIdentityFile {own}/key\nIdentitiesOnly yes\n\
                 UserKnownHostsFile {own}/known_hosts\nBatchMode yes\nRequestTTY no\nServerAliveInterval 15\n"
            ),
        )?;
        let (program, breaks) =
            (crate::on_path("sshd").context("sshd")?, watch::Sender::new(Break::Loud));
        let news = breaks.clone();
        let listening = tokio::spawn(async move {
            let mut links = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                let mut sshd = stage.desktop.command(&program);
                sshd.args(["-i", "-e", "-f"]).arg(folder.join("config"));
                links.spawn(link(client, sshd, news.subscribe()));
            }
        });
        Ok(Self { laptop, breaks, listening })
    }

    pub fn client_arguments(&self) -> [String; 3] {
        ["-F".into(), self.laptop.join("ssh_config").display().to_string(), "grocy-server".into()]
    }

    pub fn on_the_laptop(&self, command: &mut Command) {
        command
            .env("HOME", &self.laptop)
            .env("XDG_RUNTIME_DIR", &self.laptop)
            .current_dir(&self.laptop);
    }

    /// Later connections work.
    pub fn break_links(&self, how: Break) {
        self.breaks.send_replace(how);
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        self.listening.abort();
    }
}

/// Returns the public key.
async fn new_key(stage: &Stage, path: &Path) -> Result<String> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut keygen = stage.desktop.command("ssh-keygen");
    let made = keygen.args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(path).output().await?;
    ensure!(made.status.success(), "{made:?}");
    Ok(std::fs::read_to_string(path.with_extension("pub"))?)
}

async fn link(
    mut client: TcpStream,
    mut sshd: Command,
    mut breaks: watch::Receiver<Break>,
) -> Result<()> {
    let (mut near, far) = UnixStream::pair()?;
    let far = far.into_std()?;
    far.set_nonblocking(false)?;
    sshd.stdin(OwnedFd::from(far.try_clone()?)).stdout(OwnedFd::from(far)).stderr(Stdio::null());
    let mut process = sshd.spawn()?;
    drop(sshd);
    let is_broken = tokio::select! {
        _ = tokio::io::copy_bidirectional(&mut client, &mut near) => false,
        _ = breaks.changed() => true,
    };
    drop(client);
    if is_broken && *breaks.borrow() == Break::Silent {
        tokio::io::copy(&mut near, &mut tokio::io::sink()).await?;
    }
    drop(near);
    Ok(process.wait().await.map(drop)?)
}
