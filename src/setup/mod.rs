//! Getting a person from the installed binary to a working agent, and finding what broke.

mod address;
mod connection_step;
pub mod doctor;
mod handshake;
pub mod hermes;
mod launcher;
mod probe;
pub mod skill;
pub mod terminal;
mod text_field;
mod wallet_step;
pub mod wizard;
