//! Prompts and messages for a person, wrapped to 80 columns.

use std::io::{self, IsTerminal};

use textwrap::{Options, WordSplitter};
use zeroize::Zeroizing;

use super::text_field;
use crate::problem::{Problem, Result, invalid};

/// 80 columns, less the bar that is drawn at the left.
const WIDTH: usize = 76;

/// Why a dialogue ended early.
pub enum Stop {
    Cancelled,
    Failed(Problem),
}

pub type PromptResult<T> = std::result::Result<T, Stop>;

impl From<io::Error> for Stop {
    /// Escape, Ctrl-C and a terminal that went away all mean that the person has left.
    fn from(_: io::Error) -> Self {
        Self::Cancelled
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

/// Keeps paths and addresses whole unless they are longer than a line.
pub fn wrap(text: &str, width: usize) -> String {
    textwrap::fill(text, Options::new(width).word_splitter(WordSplitter::NoHyphenation))
}

/// While this lives, the terminal echoes nothing. The prompts switch echo off only around each
/// keystroke, so a pasted key would show in the gaps.
pub struct Terminal {
    #[cfg(target_os = "linux")]
    original: rustix::termios::Termios,
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let refusal = || {
            invalid(
                "This needs a terminal that can hide what you type. Run it in one, without pipes; over SSH, use ssh -t.",
            )
        };
        if !io::stdin().is_terminal()
            || !io::stderr().is_terminal()
            || std::env::var("TERM").is_ok_and(|term| term == "dumb")
        {
            return Err(refusal());
        }
        // The prompts are drawn on stderr, but their colours follow the setting for stdout.
        console::set_colors_enabled(console::colors_enabled_stderr());
        #[cfg(target_os = "linux")]
        {
            use rustix::termios::{
                LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr,
            };
            let original = tcgetattr(io::stdin()).map_err(|_| refusal())?;
            let mut quiet = original.clone();
            quiet.local_modes.remove(LocalModes::ECHO | LocalModes::ICANON);
            quiet.special_codes[SpecialCodeIndex::VMIN] = 1;
            // From here on Ctrl-C no longer kills the process, which would leave the terminal mute.
            drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt()));
            tcsetattr(io::stdin(), OptionalActions::Now, &quiet).map_err(|_| refusal())?;
            Ok(Self { original })
        }
        #[cfg(not(target_os = "linux"))]
        Ok(Self {})
    }

    pub fn say(&self, text: &str) -> PromptResult<()> {
        Ok(cliclack::log::info(wrap(text, WIDTH))?)
    }

    pub fn warn(&self, text: &str) -> PromptResult<()> {
        Ok(cliclack::log::warning(wrap(text, WIDTH))?)
    }

    pub fn note(&self, title: &str, text: &str) -> PromptResult<()> {
        Ok(cliclack::note(title, wrap(text, WIDTH - 4))?)
    }

    pub fn confirm(&self, question: &str, default: bool) -> PromptResult<bool> {
        Ok(cliclack::confirm(wrap(question, WIDTH)).initial_value(default).interact()?)
    }

    /// Each choice is a value, its label and a hint.
    pub fn choose<T: Clone + Eq>(
        &self,
        question: &str,
        choices: &[(T, impl std::fmt::Display, impl std::fmt::Display)],
        default: T,
    ) -> PromptResult<T> {
        Ok(cliclack::select(question).items(choices).initial_value(default).interact()?)
    }

    pub fn ask(
        &self,
        question: &str,
        example: &str,
        earlier: Option<&str>,
    ) -> PromptResult<String> {
        Ok(text_field::ask(question, example, earlier).map_err(io::Error::other)?)
    }

    pub fn ask_secret(&self, question: &str) -> PromptResult<Zeroizing<String>> {
        Ok(text_field::ask_secret(question)?)
    }

    /// Shows a spinner meanwhile. Ctrl-C cancels.
    pub async fn wait<T>(&self, doing: &str, work: impl Future<Output = T>) -> PromptResult<T> {
        self.finish(doing, async {
            tokio::select! {
                done = work => Ok(done),
                _ = tokio::signal::ctrl_c() => Err(Stop::Cancelled),
            }
        })
        .await
    }

    /// The same for work that must not be cut off half way.
    pub async fn finish<T>(&self, doing: &str, work: impl Future<Output = T>) -> T {
        let spinner = cliclack::spinner();
        spinner.start(doing);
        let done = work.await;
        spinner.clear();
        done
    }
}

#[cfg(target_os = "linux")]
impl Drop for Terminal {
    fn drop(&mut self) {
        // Flushing drops what was pasted but not read, so that no part of a key reaches the shell.
        let _ = rustix::termios::tcsetattr(
            io::stdin(),
            rustix::termios::OptionalActions::Flush,
            &self.original,
        );
    }
}
