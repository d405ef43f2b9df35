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
