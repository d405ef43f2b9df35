//! The real nginx in front of the proxy, with a self-signed certificate as a NAS or an image makes it.

use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use tokio::net::{TcpSocket, TcpStream};
use tokio::process::Child;

use crate::stage::Stage;

#[derive(Clone, Copy)]
pub enum Kind {
    /// `CN=*`, no alternative name, and the CA flag set.
    LikeLinuxServers,
    /// X.509 version 1, over TLS 1.2.
    Old,
    BehindBasicAuth,
    /// Ten requests a second, evenly spaced.
    Limiting,
}

pub struct Nginx {
    pub port: u16,
    process: Option<Child>,
    /// Keeps the port ours between two starts.
    _reservation: TcpSocket,
}

impl Nginx {
    pub fn reserve() -> Result<Self> {
        let reservation = crate::proxy::bound(0)?;
        Ok(Self {
            port: reservation.local_addr()?.port(),
            process: None,
            _reservation: reservation,
        })
    }

    /// With a new certificate each time. Returns its fingerprint as OpenSSL shows it.
    pub async fn start(&mut self, stage: &Stage, kind: Kind) -> Result<String> {
        if let Some(mut earlier) = self.process.take() {
            earlier.kill().await?;
        }
        let folder = stage.desktop.scratch("nginx");
        stage.desktop.write(&folder.join("nginx.conf"), self.config(stage, kind))?;
        std::fs::write(folder.join("users"), "")?;
        let make = match kind {
            Kind::Old => {
                "openssl req -new -nodes -keyout cert.key -subj /CN=nas -out request && openssl x509 -req -in request -signkey cert.key -out cert.crt"
            }
            _ => {
                "openssl req -new -x509 -nodes -keyout cert.key -out cert.crt -subj '/CN=*' -addext keyUsage=digitalSignature,keyCertSign \
                  && openssl x509 -noout -text -in cert.crt | grep -q CA:TRUE"
            }
        };
        let script = format!("{make} && openssl x509 -noout -fingerprint -sha256 -in cert.crt");
        let made =
            stage.desktop.command("sh").args(["-c", &script]).current_dir(&folder).output().await?;
        ensure!(made.status.success(), "{made:?}");
        let mut nginx = stage.desktop.command(crate::on_path("nginx").context("nginx")?);
        nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(&folder).stderr(Stdio::null());
        self.process = Some(nginx.spawn()?);
        crate::eventually("nginx", async || {
            TcpStream::connect(("127.0.0.1", self.port)).await.ok()
        })
        .await?;
        let shown = String::from_utf8(made.stdout)?;
        Ok(shown.trim().rsplit('=').next().unwrap_or_default().to_owned())
    }

    fn config(&self, stage: &Stage, kind: Kind) -> String {
        let own = match kind {
            Kind::LikeLinuxServers => "ssl_protocols TLSv1.2 TLSv1.3;",
            Kind::Old => "ssl_protocols TLSv1.2;",
            Kind::BehindBasicAuth => "auth_basic Grocy; auth_basic_user_file users;",
            Kind::Limiting => "limit_req zone=all;",
        };
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|it| format!("{it}_temp_path .;"));
        format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                access_log off; limit_req_zone $server_port zone=all:1m rate=10r/s; {}
                server {{
                    listen 127.0.0.1:{} ssl reuseport; {own}
                    ssl_certificate cert.crt; ssl_certificate_key cert.key;
                    location / {{ proxy_pass http://{}; }}
                }}
            }}",
            folders.concat(),
            self.port,
            stage.proxy.host()
        )
    }
}
