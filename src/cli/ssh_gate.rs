//! `ssh-gate`: what an SSH key may ask of this machine.

use clap::Parser;

use super::arguments::{Cli, Command, ProfileFlags};
use super::files::is_stream;
use crate::problem::{Result, invalid};

/// `asked` is the client's command line. No shell ever reads it, and its program is never run.
pub fn admit(own: ProfileFlags, asked: &str) -> Result<Command> {
    let refusal = || {
        invalid(
            "This SSH key may only run `hermes-grocy-mcp serve`, `hermes-grocy-mcp brief`, `hermes-grocy-mcp upload -` and `hermes-grocy-mcp download --to -`, with the profile that its line in authorized_keys names.",
        )
    };
    let words = shlex::split(asked)
        .ok_or_else(|| invalid("The command has a quote that is not closed."))?;
    if words.is_empty() {
        return Ok(Command::Serve { profile: own });
    }
    if words
        .get(1)
        .is_none_or(|word| !["serve", "brief", "upload", "download"].contains(&word.as_str()))
    {
        return Err(refusal());
    }
    let mut command = Cli::parse_from(words).command;
    let profile = match &mut command {
        Command::Serve { profile } | Command::Brief { profile } => profile,
        Command::Upload { profile, path, .. } | Command::Download { profile, to: path, .. }
            if is_stream(path) =>
        {
            profile
        }
        _ => return Err(refusal()),
    };
    if !profile.is_within(&own) {
        return Err(refusal());
    }
    *profile = own;
    Ok(command)
}

#[test]
fn only_the_server_and_streamed_files_get_through() {
    for (asked, is_admitted) in [
        ("", true),
        ("hermes-grocy-mcp serve", true),
        ("hermes-grocy-mcp brief", true),
        ("/opt/hermes-grocy-mcp serve --profile cabin", true),
        ("hermes-grocy-mcp upload - --name 'my oven.pdf' --entity equipment --record Oven", true),
        ("hermes-grocy-mcp download --to - --group userfiles --name a.txt", true),
        ("hermes-grocy-mcp serve --profile other", false),
        ("hermes-grocy-mcp upload notes.txt --group userfiles", false),
        ("hermes-grocy-mcp download --to notes.txt --group userfiles --name a.txt", false),
        ("hermes-grocy-mcp forget --yes", false),
        ("hermes-grocy-mcp ssh-gate", false),
        ("hermes-grocy-mcp serve; true", false),
        ("hermes-grocy-mcp serve 'open", false),
        ("sh", false),
    ] {
        let gate = Cli::parse_from(["-", "ssh-gate", "--profile", "cabin"]).command;
        let Command::SshGate { profile } = gate else { panic!() };
        let profile = admit(profile, asked).ok().map(|command| match command {
            Command::Serve { profile }
            | Command::Brief { profile }
            | Command::Upload { profile, .. }
            | Command::Download { profile, .. } => profile.source().unwrap().name.to_string(),
            _ => panic!("{asked}"),
        });
        assert_eq!(profile.as_deref(), is_admitted.then_some("cabin"), "{asked}");
    }
}
