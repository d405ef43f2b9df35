//! A small Secret Service for the everyday scenarios, which can also misbehave on request.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, bail};
use futures_util::StreamExt;
use serde_json::{Value, json};
use zbus::{Connection, Message, MessageStream, OwnedObjectPath, OwnedVariant, Variant};

use super::desktop::ask_bus;
use super::session_key::SessionKey;
use super::{APPLICATION, Desktop, SECRETS};

const COLLECTION: &str = "/org/freedesktop/secrets/collection/login";
const PROMPT: &str = "/org/freedesktop/secrets/prompt/1";
/// Session, initialisation vector, cipher text and content type.
type WireSecret = (OwnedObjectPath, Vec<u8>, Vec<u8>, String);
type Attributes = BTreeMap<String, String>;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Conduct {
    #[default]
    Honest,
    PlainOnly,
    Hangs,
    HangsOnTheSecret,
    /// Gives its bus name to another connection while it hands out the secret.
    ChangesOwner,
    /// The person closes its unlock dialog.
    DismissesPrompts,
}

#[derive(Default)]
pub struct Store {
    /// By object path.
    pub items: BTreeMap<String, (Attributes, Vec<u8>)>,
    pub is_locked: bool,
    pub conduct: Conduct,
    /// The name of every method that was called.
    pub calls: Vec<String>,
    sessions: HashMap<String, SessionKey>,
    made: usize,
}

pub struct Synthetic {
    store: Arc<Mutex<Store>>,
    task: tokio::task::JoinHandle<()>,
}

fn path(text: &str) -> OwnedObjectPath {
    text.to_owned().try_into().expect("a valid path")
}

pub fn attributes(application: &str, profile: &str) -> Attributes {
    [("application".to_owned(), application.to_owned()), ("profile".to_owned(), profile.to_owned())]
        .into()
}

impl Synthetic {
    pub async fn start(desktop: &Desktop) -> Result<Self> {
        let (connection, successor) = (desktop.connect().await?, desktop.connect().await?);
        let mut calls = MessageStream::from(&connection);
        ask_bus::<u32>(&connection, "RequestName", &(SECRETS, 0_u32)).await?;
        // Waits in line for the name.
        ask_bus::<u32>(&successor, "RequestName", &(SECRETS, 0_u32)).await?;
        let store = Arc::<Mutex<Store>>::default();
        let shared = Arc::clone(&store);
        let task = tokio::spawn(async move {
            let _successor = successor;
            while let Some(Ok(call)) = calls.next().await {
                if call.message_type() == zbus::message::Type::MethodCall {
                    // A caller that has gone away needs no answer.
                    let _ = serve(&connection, &shared, &call).await;
                }
            }
        });
        Ok(Self { store, task })
    }

    /// As the preference file names it: the bus sees this very process behind it.
    pub fn selection() -> Result<Value> {
        Ok(json!({"provider": "generic", "identity": std::env::current_exe()?}))
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap()
    }
}

impl Drop for Synthetic {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn serve(connection: &Connection, store: &Mutex<Store>, call: &Message) -> Result<()> {
    let method = call.header().member().map(ToString::to_string).unwrap_or_default();
    let (conduct, reply) = {
        let mut store = store.lock().unwrap();
        store.calls.push(method.clone());
        (store.conduct, store.answer(&method, call))
    };
    match (conduct, method.as_str()) {
        (Conduct::Hangs, _) | (Conduct::HangsOnTheSecret, "GetSecret") => return Ok(()),
        (Conduct::ChangesOwner, "GetSecret") => {
            ask_bus::<u32>(connection, "ReleaseName", &(SECRETS,)).await?;
        }
        _ => {}
    }
    let refusal = |error: anyhow::Error| {
        Message::error(&call.header(), "org.freedesktop.DBus.Error.NotSupported")
            .build(&error.to_string())
    };
    connection.send(&reply.or_else(refusal)?).await?;
    if method == "Prompt" {
        let outcome = (conduct == Conduct::DismissesPrompts, Variant::from(vec![path(COLLECTION)]));
        connection
            .emit_signal(
                None::<&str>,
                PROMPT,
                "org.freedesktop.Secret.Prompt",
                "Completed",
                &outcome,
            )
            .await?;
    }
    Ok(())
}

impl Store {
    pub fn put(&mut self, attributes: Attributes, secret: Vec<u8>) -> String {
        self.items.retain(|_, (other, _)| *other != attributes);
        self.made += 1;
        let item = format!("{COLLECTION}/{}", self.made);
        self.items.insert(item.clone(), (attributes, secret));
        item
    }

    pub fn profile(&self, name: &str) -> Option<Value> {
        self.items
            .values()
            .find(|(found, _)| *found == attributes(APPLICATION, name))
            .and_then(|(_, secret)| super::decode_profile(secret))
    }

    fn answer(&mut self, method: &str, call: &Message) -> Result<Message> {
        let (header, body) = (call.header(), call.body());
        let (reply, object) = (
            Message::method_return(&header),
            header.path().map(ToString::to_string).unwrap_or_default(),
        );
        Ok(match method {
            "OpenSession" => {
                let (algorithm, input): (String, OwnedVariant) = body.deserialize()?;
                if self.conduct == Conduct::PlainOnly {
                    return if algorithm == "plain" {
                        Ok(reply.build(&(Variant::from(""), path("/plain")))?)
                    } else {
                        bail!("only plain sessions")
                    };
                }
                let (key, public) = SessionKey::agree(&Vec::<u8>::try_from(input)?);
                let session = format!("/org/freedesktop/secrets/session/{}", self.sessions.len());
                self.sessions.insert(session.clone(), key);
                reply.build(&(Variant::from(public), path(&session)))?
            }
            "ReadAlias" => reply.build(&path(COLLECTION))?,
            "Get" => reply.build(&Variant::from(self.is_locked))?,
            "Unlock" if self.is_locked => {
                reply.build(&(Vec::<OwnedObjectPath>::new(), path(PROMPT)))?
            }
            "Unlock" => reply.build(&(vec![path(COLLECTION)], path("/")))?,
            "Prompt" => {
                self.is_locked &= self.conduct == Conduct::DismissesPrompts;
                reply.build(&())?
            }
            _ if self.is_locked => bail!("IsLocked"),
            "SearchItems" => {
                let wanted: Attributes = body.deserialize()?;
                let found = self.items.iter().filter(|(_, (attributes, _))| {
                    wanted.iter().all(|(name, value)| attributes.get(name) == Some(value))
                });
                reply.build(&found.map(|(item, _)| path(item)).collect::<Vec<_>>())?
            }
            "GetSecret" => {
                let session: OwnedObjectPath = body.deserialize()?;
                let (vector, cipher_text) = self
                    .sessions
                    .get(session.as_str())
                    .context("no session")?
                    .encrypt(&self.items.get(&object).context("no item")?.1);
                reply.build(&((session, vector, cipher_text, "text/plain"),))?
            }
            "CreateItem" => {
                let (mut properties, (session, vector, cipher_text, _), _): (
                    HashMap<String, OwnedVariant>,
                    WireSecret,
                    bool,
                ) = body.deserialize()?;
                let attributes = HashMap::<String, String>::try_from(
                    properties
                        .remove("org.freedesktop.Secret.Item.Attributes")
                        .context("no attributes")?,
                )?;
                let secret = self
                    .sessions
                    .get(session.as_str())
                    .and_then(|key| key.decrypt(&vector, &cipher_text))
                    .context("no session")?;
                reply.build(&(
                    path(&self.put(attributes.into_iter().collect(), secret)),
                    path("/"),
                ))?
            }
            "Delete" => {
                self.items.remove(&object);
                reply.build(&path("/"))?
            }
            _ => bail!("{method} is not offered"),
        })
    }
}
