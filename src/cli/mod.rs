//! The command line: parsing, dispatch and exit codes.

mod arguments;
mod brief;
mod files;
mod forget;
mod report;
mod shell;
mod ssh_gate;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::credentials::{SystemWallets, Wallets};
use crate::mcp::{self, Runner};
use crate::problem::{Code, Result};
use crate::setup::hermes::{Entry, Registration};
use crate::setup::{doctor, hermes, skill, wizard};
use arguments::{Cli, Command, ConfigFormat};

const CANCELLED: u8 = 130;
/// For planning, and for standard input and output. Cancelled plans cannot pile up beyond that.
const THREADS: usize = 16;

/// Runs the command that this process was started with.
pub fn run() -> ExitCode {
    // Keeps the key out of core dumps and away from debuggers of the same user.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    // The usual message could quote household data, and hosts keep stderr in a log.
    std::panic::set_hook(Box::new(|_| eprintln!("{}: internal error", crate::PROGRAM)));
    let command = Cli::parse().command;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let outcome = match runtime.enable_all().max_blocking_threads(THREADS).build() {
        Ok(runtime) => {
            let outcome = runtime.block_on(dispatch(command));
            // A read of stdin may still be blocking a thread.
            runtime.shutdown_background();
            outcome
        }
        Err(error) => Err(Code::Internal.because(format!("Cannot start: {error}."))),
    };
    outcome.unwrap_or_else(|problem| {
        eprintln!("{}", report::wrapped(&format!("Error: {problem}"), ""));
        ExitCode::FAILURE
    })
}

async fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Setup { profile } => {
            return Ok(if wizard::run(&profile.source()?).await? {
                ExitCode::SUCCESS
            } else {
                CANCELLED.into()
            });
        }
        Command::Serve { profile } => mcp::serve(Runner::new(profile.source()?)).await?,
        Command::Doctor { profile, json } => {
            let Some(checks) = until_interrupted(doctor::run(&profile.source()?, !json)).await
            else {
                return Ok(CANCELLED.into());
            };
            print(if json {
                report::pretty(
                    &serde_json::json!({"ok": doctor::is_healthy(&checks), "checks": checks}),
                )
            } else {
                report::checks(&checks)
            });
            return Ok(if doctor::is_healthy(&checks) {
                ExitCode::SUCCESS
            } else {
                ExitCode::FAILURE
            });
        }
        Command::Wallets { json } => {
            let surveys = SystemWallets.discover().await?;
            print(if json {
                report::pretty(&serde_json::json!({"providers": surveys}))
            } else {
                report::wallets(&surveys)
            });
        }
        Command::PrintConfig { profile, format } => {
            let entry = Entry::for_profile(&profile.source()?)?;
            print(if format == ConfigFormat::Json {
                report::pretty(&entry.for_other_hosts())
            } else {
                entry.yaml()
            });
        }
        Command::PrintSkill { profile } => _ = print(skill::text(&profile.source()?.name)?),
        Command::Upload { profile, path, file, dry_run } => {
            return files::upload(Runner::new(profile.source()?), &path, file, dry_run).await;
        }
        Command::Download { profile, to, file } => {
            return files::download(Runner::new(profile.source()?), &to, file).await;
        }
        Command::SshGate { profile } => {
            let asked = std::env::var_os("SSH_ORIGINAL_COMMAND").unwrap_or_default();
            return Box::pin(dispatch(ssh_gate::admit(profile, &asked.to_string_lossy())?)).await;
        }
        Command::ConnectHermes { profile } => {
            let entry = Entry::for_profile(&profile.source()?)?;
            eprintln!("{}\n", report::wrapped(hermes::PRIVACY, ""));
            let registration = hermes::register(&entry).await?;
            print(report::wrapped(&registration.summary(), ""));
            if let Registration::ByHand(_) = registration {
                print(format!("\n{}", entry.yaml()));
                return Ok(3.into());
            }
        }
        Command::Forget { profile, yes } => {
            return until_interrupted(forget::run(&profile.source()?, yes))
                .await
                .unwrap_or(Ok(CANCELLED.into()));
        }
        Command::Call { profile, tool, json } => {
            return shell::call(Runner::new(profile.source()?), &tool, json).await;
        }
        Command::Tools { profile, json } => {
            shell::tools(Runner::new(profile.source()?), json).await
        }
        Command::Brief { profile } => {
            let text = brief::text(Runner::new(profile.source()?)).await?;
            if !text.is_empty() {
                print(text);
            }
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), crate::PROGRAM, &mut script);
            print(String::from_utf8_lossy(&script));
        }
        Command::Man { folder } => {
            clap_mangen::generate_to(Cli::command(), &folder).map_err(|error| {
                crate::problem::invalid(format!("Cannot write there: {error}."))
            })?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Once a prompt has been shown, Ctrl-C no longer kills the process by itself.
async fn until_interrupted<T>(work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        done = work => Some(done),
        Ok(()) = tokio::signal::ctrl_c() => None,
    }
}

/// Whether it was written. A closed pipe, as after `| head`, is no reason to panic.
fn print(text: impl AsRef<str>) -> bool {
    let mut stdout = std::io::stdout().lock();
    writeln!(stdout, "{}", text.as_ref().trim_end()).and_then(|()| stdout.flush()).is_ok()
}
