//! Starts one disposable Grocy on its own network, and seeds it.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bollard::Docker;
use bollard::models::{NetworkCreateRequest, PortBinding};
use bollard::query_parameters::CreateImageOptionsBuilder;
use futures_util::TryStreamExt;
use testcontainers::runners::AsyncRunner;
use testcontainers::{GenericImage, ImageExt};

use super::live::Live;
use super::reaper::{LABEL, Reaper};
use super::{GUEST_KEY, OWNER_KEY, SERVER_SECRET, seed};

const COMPOSE: &str = include_str!("../../../compose/compose.yaml");

pub fn image() -> String {
    let pinned =
        || COMPOSE.split_once("${GROCY_IMAGE:-")?.1.split_once('}').map(|(pin, _)| pin.to_owned());
    std::env::var("GROCY_IMAGE")
        .ok()
        .filter(|image| !image.is_empty())
        .or_else(pinned)
        .expect("compose.yaml pins an image")
}

pub async fn docker() -> Result<Docker> {
    let connected = async { Docker::connect_with_defaults()?.negotiate_version().await };
    connected.await.context("Docker cannot be reached. Install and start it, and check that `docker ps` works for you. `cargo test` needs no Docker")
}

/// Everything that it made is removed when this is dropped, or when this process dies.
pub struct Container {
    pub live: Live,
    /// Scratch space that goes with the container.
    pub folder: PathBuf,
    _reaper: Reaper,
}

impl Container {
    pub async fn start() -> Result<Self> {
        Self::start_with(seed::HOUSEHOLD).await
    }

    /// In English, with the users Alex and Ben. `household` is written as household.txt is.
    pub async fn start_with(household: &str) -> Result<Self> {
        let people = "UPDATE users SET first_name = 'Alex' WHERE id = 1; INSERT INTO users (id, username, first_name, password) VALUES (2, 'ben', 'Ben', 'no login');";
        Self::launch("en", "USD", &(people.to_owned() + &api_key(GUEST_KEY, 2)), household).await
    }

    /// With no user but admin. `language` is one of Grocy's locales, such as `pl`. Grocy's first
    /// list is named in it, but its fridge, piece and pack stay English outside the demo mode.
    pub async fn start_in(language: &str, currency: &str, household: &str) -> Result<Self> {
        Self::launch(language, currency, "", household).await
    }

    /// `people` is SQL.
    async fn launch(language: &str, currency: &str, people: &str, household: &str) -> Result<Self> {
        let (docker, image) = (docker().await?, image());
        obtain(&docker, &image).await?;
        let reaper = Reaper::watch()?;
        let labels = HashMap::from([(LABEL.to_owned(), reaper.run.clone())]);
        // Without masquerading nothing leaves this network; an internal one could publish no port.
        let options = HashMap::from([(
            "com.docker.network.bridge.enable_ip_masquerade".to_owned(),
            "false".to_owned(),
        )]);
        docker
            .create_network(NetworkCreateRequest {
                name: reaper.run.clone(),
                labels: Some(labels.clone()),
                options: Some(options),
                ..Default::default()
            })
            .await?;
        let (name, tag) = name_and_tag(&image);
        let (zone, started) = (far_zone(), jiff::Timestamp::now().as_second());
        let container = GenericImage::new(name, tag)
            .with_exposed_port(80.into())
            .with_network(&reaper.run)
            .with_labels(labels)
            .with_env_var("TZ", zone)
            .with_env_var("GROCY_DEFAULT_LOCALE", language)
            .with_env_var("GROCY_CURRENCY", currency)
            .with_env_var("GROCY_LDAP_BIND_PW", SERVER_SECRET)
            .with_host_config_modifier(|host| {
                let loopback = PortBinding { host_ip: Some("127.0.0.1".into()), host_port: None };
                host.publish_all_ports = Some(false);
                host.port_bindings =
                    Some(HashMap::from([("80/tcp".to_owned(), Some(vec![loopback]))]));
                host.tmpfs = Some(HashMap::from([("/config".to_owned(), String::new())]));
            })
            .start()
            .await
            .with_context(|| format!("{image} did not start"))?;
        let mut live =
            Live::new(container.id(), container.get_host_port_ipv4(80).await?, &image, zone);
        // The reaper owns the clean-up, so that there is one way of doing it and that way is always tested.
        std::mem::forget(container);
        bootstrap(&mut live, people).await.with_context(|| {
            format!("{image} does not behave as the LinuxServer image does; see harness/README.md")
        })?;
        seed::plant(&live, household).await.context("the household does not load")?;
        live.keep_as_seed().await?;
        live.seeded = started..=jiff::Timestamp::now().as_second();
        Ok(Self { live, folder: reaper.folder.clone(), _reaper: reaper })
    }
}

async fn obtain(docker: &Docker, image: &str) -> Result<()> {
    if docker.inspect_image(image).await.is_ok() {
        return Ok(());
    }
    eprintln!("Pulling {image}");
    let (name, tag) = name_and_tag(image);
    let options = CreateImageOptionsBuilder::new().from_image(&format!("{name}:{tag}")).build();
    let pulled =
        docker.create_image(Some(options), None, None).try_for_each(async |_| Ok(())).await;
    pulled.with_context(|| format!("The image {image} is not here and cannot be pulled. Pull it where there is a network, or name a local image of the same layout in GROCY_IMAGE"))
}

/// A digest stays part of the tag, since testcontainers has no other place for one.
fn name_and_tag(image: &str) -> (&str, &str) {
    let last_segment = image.rfind('/').map_or(0, |slash| slash + 1);
    image[last_segment..].find(':').map_or((image, "latest"), |colon| {
        (&image[..last_segment + colon], &image[last_segment + colon + 1..])
    })
}

/// A zone whose date is not UTC's and whose midnight is hours away, so that every run shows that
/// dates follow Grocy's clock, and none sees its day change.
fn far_zone() -> &'static str {
    if jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).hour() < 10 {
        "Etc/GMT+12"
    } else {
        "Etc/GMT-14"
    }
}

fn api_key(key: &str, user: u8) -> String {
    format!(
        "INSERT INTO api_keys (api_key, user_id, expires, key_type) VALUES ('{key}', {user}, '2999-12-31 23:59:59', 'default');"
    )
}

async fn bootstrap(live: &mut Live, people: &str) -> Result<()> {
    // Only a visit to the root migrates the database; it then redirects to a page.
    crate::eventually("Grocy to migrate its database", async || {
        live.visit_root().await.filter(|target| !target.ends_with('/'))
    })
    .await?;
    live.sql(&(api_key(OWNER_KEY, 1) + people)).await?;
    let info = live.api("GET", "/system/info", None).await?;
    live.version = info["grocy_version"]["Version"].as_str().unwrap_or_default().to_owned();
    ensure!(!live.version.is_empty(), "Grocy reports no version");
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_image_reference_splits_at_its_tag() {
        assert_eq!(
            super::name_and_tag("host:5000/a/grocy:v1@sha256:ab"),
            ("host:5000/a/grocy", "v1@sha256:ab")
        );
        assert_eq!(super::name_and_tag("host:5000/grocy"), ("host:5000/grocy", "latest"));
    }
}
