//! The commands and flags, with their help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::credentials::{ProfileName, ProfileSource, Provider, Selection};
use crate::problem::{Result, invalid};

/// Lets an agent run a Grocy household, with the key kept in the desktop wallet.
#[derive(Parser)]
#[command(name = crate::PROGRAM, version, max_term_width = 80, disable_help_subcommand = true)]
#[command(
    after_help = "Start with `hermes-grocy-mcp setup`. If something stops working, run `hermes-grocy-mcp doctor`.\n\n\
    Exit codes: 0 success, 1 failure, 2 wrong usage, 3 more is needed from you, 130 cancelled."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Connect to a Grocy and keep its key in your wallet
    ///
    /// Asks for Grocy's address, an API key and the access mode, proves the connection and shows a
    /// review. Nothing is saved before you confirm that. Needs a terminal.
    #[command(after_help = "Exit codes: 0 saved, 1 failed, 130 cancelled with nothing changed.")]
    Setup {
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Run the MCP server on stdin and stdout
    ///
    /// An MCP host starts this; `print-config` gives its entry. The profile is read from the wallet
    /// for every call, and a locked wallet is never unlocked.
    Serve {
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Check everything from the wallet to Hermes, and say what to fix
    ///
    /// Changes nothing in Grocy. At a terminal it offers to unlock a locked wallet.
    #[command(
        after_help = "Exit codes: 0 no check failed (warnings are allowed), 1 a check failed."
    )]
    Doctor {
        #[command(flatten)]
        profile: ProfileFlags,
        /// Print the checks as JSON
        #[arg(long)]
        json: bool,
    },
    /// List the wallets, their state and their protection
    ///
    /// Reads no secret, unlocks nothing and starts nothing.
    #[command(after_help = "Exit codes: 0 listed, 1 no session bus.")]
    Wallets {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the entry for Hermes or another MCP host
    #[command(after_help = "Exit codes: 0 printed, 1 no wallet was chosen yet.")]
    PrintConfig {
        #[command(flatten)]
        profile: ProfileFlags,
        #[arg(long, value_enum, default_value = "yaml")]
        format: ConfigFormat,
    },
    /// Print a Hermes skill for pantries, receipts, recipes, files and briefs
    #[command(after_help = "Setup offers to install it as ~/.hermes/skills/grocy/SKILL.md.")]
    PrintSkill {
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Store a picture, manual or other file in Grocy
    ///
    /// Give --entity and --record to link it, or else --group. Up to 8 MiB.
    #[command(
        after_help = "Example:\n  hermes-grocy-mcp upload oven.pdf --entity equipment --record Oven\n\n\
        Exit codes: 0 success, 1 error, 3 needs_input."
    )]
    Upload {
        #[command(flatten)]
        profile: ProfileFlags,
        /// The file, or - for stdin, which needs --name
        path: PathBuf,
        #[command(flatten)]
        file: FileFlags,
        /// Check it all, and store nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Save a picture, manual or other file from Grocy
    ///
    /// Give --entity and --record, or else --group and --name. Nothing is overwritten.
    #[command(
        after_help = "Example:\n  hermes-grocy-mcp download --to oven.pdf --entity equipment --record Oven\n\n\
        Exit codes: 0 success, 1 error, 3 needs_input."
    )]
    Download {
        #[command(flatten)]
        profile: ProfileFlags,
        /// A new file, a folder to put it in, or - for stdout
        #[arg(long, value_name = "PATH")]
        to: PathBuf,
        #[command(flatten)]
        file: FileFlags,
    },
    /// Be the forced command of an SSH key
    ///
    /// Runs what the SSH client asked for, with this profile, if that is `serve`, `brief`, `upload -` or
    /// `download --to -`. So the key gives no shell, no file of this machine and no wallet.
    #[command(
        after_help = "In authorized_keys:\n  restrict,command=\"/path/to/hermes-grocy-mcp ssh-gate\" ssh-ed25519 …"
    )]
    SshGate {
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Register the server with the installed Hermes
    ///
    /// Adds one entry named "grocy" and leaves the rest of Hermes's configuration as it is.
    #[command(
        after_help = "Exit codes: 0 connected, 1 refused or failed, 3 add the printed entry by hand."
    )]
    ConnectHermes {
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Remove this profile from the wallet
    ///
    /// Removes one profile and its preference file, and nothing else. The key stays valid until you
    /// delete it in Grocy.
    #[command(after_help = "Exit codes: 0 removed or already gone, 1 failed, 130 cancelled.")]
    Forget {
        #[command(flatten)]
        profile: ProfileFlags,
        /// Do not ask for confirmation
        #[arg(long, short)]
        yes: bool,
    },
    /// Run one tool and print its result
    #[command(
        after_help = "Example:\n  hermes-grocy-mcp call stock_list '{\"search\": \"milk\"}'\n\n\
        Exit codes: 0 success, 1 error, 3 needs_input."
    )]
    Call {
        #[command(flatten)]
        profile: ProfileFlags,
        /// The tool's name; see `tools`
        tool: String,
        /// Its arguments as a JSON object, or - to read them from stdin
        json: Option<String>,
    },
    /// List the tools that this profile has
    Tools {
        #[command(flatten)]
        profile: ProfileFlags,
        /// Print the whole definitions as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print what needs attention today, in a few lines
    ///
    /// Prints nothing on a quiet day. Hermes can deliver it on a schedule, with no model.
    #[command(
        after_help = "Exit codes: 0 printed or nothing to say, 1 Grocy or the wallet failed."
    )]
    Brief {
        #[command(flatten)]
        profile: ProfileFlags,
    },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(hermes-grocy-mcp completions bash)")]
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder
    #[command(hide = true)]
    Man { folder: PathBuf },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ConfigFormat {
    /// For Hermes's config.yaml
    Yaml,
    /// The mcpServers block that other hosts use
    Json,
}

/// As `file_upload` and `file_read` take them.
#[derive(Args, serde::Serialize)]
pub struct FileFlags {
    /// The kind of record that has the file, such as equipment, products or recipes
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    entity: Option<String>,
    /// That record's name or id
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<String>,
    /// Its user field, if the file is not its own picture or manual
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// productpictures, recipepictures, equipmentmanuals or userfiles
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    /// The file's name in Grocy
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Args)]
pub struct ProfileFlags {
    /// The profile, for those with more than one Grocy
    #[arg(long, value_name = "NAME", default_value = "default")]
    profile: ProfileName,
    /// The wallet that holds it [default: the one chosen in setup]
    #[arg(long, value_enum)]
    provider: Option<Provider>,
    /// For generic: the wallet program's identity, as `wallets` shows it
    #[arg(long, value_name = "IDENTITY", requires = "provider")]
    provider_identity: Option<String>,
}

impl ProfileFlags {
    /// Whether they ask for nothing that `other` does not.
    pub fn is_within(&self, other: &Self) -> bool {
        (self.profile == other.profile || self.profile.flag().is_empty())
            && (self.provider.is_none() || self.provider == other.provider)
    }

    pub fn source(self) -> Result<ProfileSource> {
        if self.provider_identity.is_some() && self.provider != Some(Provider::Generic) {
            return Err(invalid("--provider-identity goes only with --provider generic."));
        }
        Ok(ProfileSource {
            name: self.profile,
            chosen: self
                .provider
                .map(|provider| Selection { provider, identity: self.provider_identity }),
        })
    }
}
