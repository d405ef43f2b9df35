//! Finds the process behind each provider's bus name, without starting or unlocking anything.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::timeout;
use zbus::message::Flags;
use zbus::{Connection, DynamicType, Message, MessageStream, OwnedObjectPath, OwnedVariant};

use crate::credentials::{Protection, Provider, Selection, State, Survey, protection};
use crate::problem::{Code, Problem, Result};

const ANSWER_LIMIT: Duration = Duration::from_secs(3);
const SERVICE_PATH: &str = "/org/freedesktop/secrets";
pub const BUS_NAME: &str = "org.freedesktop.DBus";
const BUS_PATH: &str = "/org/freedesktop/DBus";

fn names_of(provider: Provider) -> &'static [&'static str] {
    match provider {
        Provider::Gnome => &["org.gnome.keyring"],
        // From KDE 6.14 kwalletd6 keeps its names but no longer serves this API, so it comes last.
        Provider::Kwallet => &[
            "org.kde.secretservicecompat",
            "org.kde.ksecretd",
            "org.kde.kwalletd6",
            "org.kde.kwalletd5",
        ],
        Provider::Generic => &["org.freedesktop.secrets"],
    }
}

#[derive(Clone)]
pub struct Bus(pub Connection);

/// One running provider, by its unique bus name, which no other process can ever take over.
#[derive(Clone)]
pub struct Owner {
    pub bus: Bus,
    pub unique_name: String,
    pub selection: Selection,
    well_known_name: &'static str,
}

pub struct DefaultCollection {
    path: String,
    pub state: State,
    /// After a login an open KWallet reports "locked" until a client asks, which shows no dialog.
    pub needs_attaching: bool,
}

impl DefaultCollection {
    pub fn is_ready(&self) -> bool {
        self.state == State::Unlocked && !self.needs_attaching
    }
}

impl Bus {
    pub async fn connect() -> Result<Self> {
        let connecting = zbus::connection::Builder::session()
            .max_queued(NonZeroUsize::MIN.saturating_add(255))
            .build();
        timeout(ANSWER_LIMIT, connecting).await.ok().and_then(|connected| connected.ok()).map(Self).ok_or_else(|| {
            Code::WalletUnavailable.because("There is no session bus, so no wallet can be reached.")
            .with_advice("Run this inside a desktop login, or follow \"No desktop\" in the setup guide.")
        })
    }

    /// One call that never starts a service. `None` is an error reply or silence.
    async fn ask<T: DeserializeOwned + zbus::Type>(
        &self,
        destination: &str,
        path: &str,
        (interface, method): (&str, &str),
        arguments: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        let call = Message::method_call(path, method).interface(interface).destination(destination);
        let call = call.with_flags(Flags::NO_AUTO_START).build(arguments).ok()?;
        let serial = call.primary_header().serial_num();
        let mut incoming = MessageStream::from(&self.0);
        let answered = async {
            self.0.send(&call).await.ok()?;
            loop {
                let reply = incoming.next().await?.ok()?;
                if reply.header().reply_serial() == Some(serial) {
                    let is_answer = reply.message_type() == zbus::message::Type::MethodReturn;
                    return is_answer.then(|| reply.body().deserialize().ok())?;
                }
            }
        };
        timeout(ANSWER_LIMIT, answered).await.ok()?
    }

    pub async fn ask_bus<T: DeserializeOwned + zbus::Type>(
        &self,
        method: &str,
        argument: &str,
    ) -> Option<T> {
        self.ask(BUS_NAME, BUS_PATH, (BUS_NAME, method), &(argument,)).await
    }

    async fn find(&self, provider: Provider) -> Option<Owner> {
        for &well_known_name in names_of(provider) {
            if let Some(unique_name) = self.ask_bus("GetNameOwner", well_known_name).await {
                let selection = Selection { provider, identity: None };
                return Some(Owner { bus: self.clone(), unique_name, selection, well_known_name });
            }
        }
        None
    }

    pub async fn owner_of(&self, selection: &Selection) -> Result<Owner> {
        let unavailable = |finding: String, advice: &str| {
            Err(Code::WalletUnavailable.because(finding).with_advice(advice))
        };
        let Some(owner) = self.find(selection.provider).await else {
            return unavailable(
                format!("{selection} is not running."),
                "Start it, or run `hermes-grocy-mcp setup --provider …` to choose another wallet.",
            );
        };
        if selection.provider == Provider::Generic {
            let Some(expected) = &selection.identity else {
                return unavailable(
                    "The generic provider needs --provider-identity.".into(),
                    "`hermes-grocy-mcp wallets` shows it.",
                );
            };
            if !owner.identities().await.contains(expected) {
                return unavailable(
                    format!("The Secret Service is now another program than {expected}."),
                    "Start that one, or run setup again.",
                );
            }
        }
        Ok(Owner { selection: selection.clone(), ..owner })
    }

    pub async fn survey_all(&self) -> Result<Vec<Survey>> {
        let (mut surveys, mut seen) = (Vec::new(), Vec::new());
        for provider in [Provider::Gnome, Provider::Kwallet, Provider::Generic] {
            let Some(mut owner) = self.find(provider).await else {
                if provider != Provider::Generic {
                    surveys.push(survey_without_evidence(
                        Selection { provider, identity: None },
                        State::NotRunning,
                    ));
                }
                continue;
            };
            if seen.contains(&owner.unique_name) {
                continue;
            }
            if provider == Provider::Generic {
                owner.selection.identity = owner.identities().await.into_iter().next();
            }
            surveys.push(owner.survey().await.unwrap_or_else(|_| {
                survey_without_evidence(owner.selection.clone(), State::NotAnswering)
            }));
            seen.push(owner.unique_name);
        }
        Ok(surveys)
    }
}

fn survey_without_evidence(selection: Selection, state: State) -> Survey {
    Survey {
        selection,
        state,
        protection: Protection::Unverified,
        evidence: "Its storage could not be looked at.",
    }
}

impl Owner {
    pub fn not_answering(&self) -> Problem {
        Code::WalletUnavailable
            .because(format!("{} does not answer properly.", self.selection.provider))
            .with_advice("Restart it, or log in again.")
    }

    pub async fn confirm_unchanged(&self) -> Result<()> {
        match self.bus.ask_bus::<String>("GetNameOwner", self.well_known_name).await {
            Some(owner) if owner == self.unique_name => Ok(()),
            _ => Err(Code::WalletUnavailable
                .because(format!(
                    "{} was replaced by another process during the call.",
                    self.selection.provider
                ))
                .with_advice("Try again.")),
        }
    }

    pub async fn survey(&self) -> Result<Survey> {
        let collection = self.default_collection().await?;
        let data_home = self.data_home().await;
        let (protection, evidence) =
            protection::assess(self.selection.provider, &collection.path, data_home.as_deref());
        Ok(Survey {
            selection: self.selection.clone(),
            state: collection.state,
            protection,
            evidence,
        })
    }

    pub async fn default_collection(&self) -> Result<DefaultCollection> {
        let read_alias = ("org.freedesktop.Secret.Service", "ReadAlias");
        let path: Option<OwnedObjectPath> =
            self.bus.ask(&self.unique_name, SERVICE_PATH, read_alias, &("default",)).await;
        let path = path.ok_or_else(|| self.not_answering())?.to_string();
        if path == "/" {
            return Ok(DefaultCollection {
                path,
                state: State::NoDefaultCollection,
                needs_attaching: false,
            });
        }
        let locked: bool =
            self.property(&path, "Locked").await.ok_or_else(|| self.not_answering())?;
        let needs_attaching = locked && self.is_open_kwallet(&path).await;
        let state = if locked && !needs_attaching { State::Locked } else { State::Unlocked };
        Ok(DefaultCollection { path, state, needs_attaching })
    }

    pub async fn dismiss(&self, prompt: &str) {
        let _: Option<()> = self
            .bus
            .ask(&self.unique_name, prompt, ("org.freedesktop.Secret.Prompt", "Dismiss"), &())
            .await;
    }

    async fn property<T: TryFrom<OwnedVariant>>(&self, collection: &str, name: &str) -> Option<T> {
        let (get, arguments) = (
            ("org.freedesktop.DBus.Properties", "Get"),
            ("org.freedesktop.Secret.Collection", name),
        );
        self.bus
            .ask::<OwnedVariant>(&self.unique_name, collection, get, &arguments)
            .await?
            .try_into()
            .ok()
    }

    async fn is_open_kwallet(&self, collection: &str) -> bool {
        if self.selection.provider != Provider::Kwallet {
            return false;
        }
        let Some(wallet) = self.property::<String>(collection, "Label").await else { return false };
        for path in ["/modules/kwalletd5", "/modules/kwalletd6", "/ksecretd"] {
            if let Some(is_open) = self
                .bus
                .ask(&self.unique_name, path, ("org.kde.KWallet", "isOpen"), &(&wallet,))
                .await
            {
                return is_open;
            }
        }
        false
    }

    async fn process_folder(&self) -> Option<PathBuf> {
        let process: u32 =
            self.bus.ask_bus("GetConnectionUnixProcessID", &self.unique_name).await?;
        Some(format!("/proc/{process}").into())
    }

    /// The best evidence first. A process that is not dumpable hides its executable.
    async fn identities(&self) -> Vec<String> {
        let Some(process) = self.process_folder().await else { return Vec::new() };
        // An upgrade replaces the file under the running program.
        let executable = std::fs::read_link(process.join("exe"))
            .map(|path| path.to_string_lossy().trim_end_matches(" (deleted)").to_owned());
        let name = std::fs::read_to_string(process.join("comm"))
            .map(|name| format!("{}{}", Selection::BY_PROCESS_NAME, name.trim()));
        [executable, name].into_iter().flatten().collect()
    }

    /// Our data folder, unless the provider is seen to use another.
    async fn data_home(&self) -> Option<PathBuf> {
        let ours = etcetera::base_strategy::Xdg::new().ok()?.data_dir();
        // GNOME Keyring often hides its environment; on our own session bus it then has the usual folder.
        let Ok(environment) = std::fs::read(self.process_folder().await?.join("environ")) else {
            return (std::env::home_dir()?.join(".local/share") == ours).then_some(ours);
        };
        let variable = |prefix: &[u8]| {
            let value = environment
                .split(|byte| *byte == 0)
                .find_map(|entry| entry.strip_prefix(prefix))?;
            (!value.is_empty()).then(|| PathBuf::from(OsStr::from_bytes(value)))
        };
        let theirs =
            variable(b"XDG_DATA_HOME=").or_else(|| Some(variable(b"HOME=")?.join(".local/share")));
        theirs.is_none_or(|theirs| theirs == ours).then_some(ours)
    }
}
