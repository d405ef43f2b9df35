//! One-line prompts in cliclack's look. Its own prompts lack Ctrl-U and other usual editing keys.

use std::io;

use cliclack::{Theme, ThemeState};
use console::{Key, Term, style};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::DefaultHistory;
use rustyline::{Behavior, Cmd, Config, Editor, KeyCode, KeyEvent, Modifiers, Movement, Word};
use zeroize::Zeroizing;

/// A secret's buffer is allocated once, since growing would leave an unwiped copy behind.
const SECRET_BYTES: usize = 4096;
/// How long to wait for the rest of an escape sequence before taking Esc as a key of its own.
const ESCAPE_WAIT_MS: u16 = 50;

struct DefaultTheme;

impl Theme for DefaultTheme {}

/// What an empty field shows. The right arrow and Tab fill in the earlier answer.
#[derive(Clone)]
struct Placeholder {
    shown: String,
    earlier: Option<String>,
}

impl Hint for Placeholder {
    fn display(&self) -> &str {
        &self.shown
    }

    fn completion(&self) -> Option<&str> {
        self.earlier.as_deref()
    }
}

impl Hinter for Placeholder {
    type Hint = Self;

    fn hint(&self, line: &str, _: usize, _: &rustyline::Context<'_>) -> Option<Self> {
        line.is_empty().then(|| self.clone())
    }
}

impl rustyline::completion::Completer for Placeholder {
    type Candidate = String;
}
impl rustyline::highlight::Highlighter for Placeholder {}
impl rustyline::validate::Validator for Placeholder {}
impl rustyline::Helper for Placeholder {}

fn header(question: &str) -> String {
    DefaultTheme.format_header(&ThemeState::Submit, question)
}

fn bar() -> String {
    DefaultTheme.bar_color(&ThemeState::Submit).apply_to('│').to_string()
}

/// An empty answer stands for `earlier`. If there is none, the question is asked again.
pub fn ask(question: &str, example: &str, earlier: Option<&str>) -> rustyline::Result<String> {
    let config = Config::builder()
        .behavior(Behavior::PreferTerm)
        .keyseq_timeout(Some(ESCAPE_WAIT_MS))
        .bracketed_paste(false);
    let mut editor = Editor::<_, DefaultHistory>::with_config(config.build())?;
    editor.bind_sequence(KeyEvent(KeyCode::Esc, Modifiers::NONE), Cmd::Interrupt);
    editor.bind_sequence(KeyEvent(KeyCode::Tab, Modifiers::NONE), Cmd::CompleteHint);
    // An address has no spaces, so the usual Ctrl-W would delete all of it.
    editor.bind_sequence(KeyEvent::ctrl('W'), Cmd::Kill(Movement::BackwardWord(1, Word::Emacs)));
    let shown = earlier.map_or(example.to_owned(), |earlier| format!("{earlier} (default)"));
    let shown = style(shown).dim().to_string();
    editor.set_helper(Some(Placeholder { shown, earlier: earlier.map(str::to_owned) }));
    loop {
        let typed = editor.readline(&format!("{}{}  ", header(question), bar()))?;
        Term::stderr().write_line(&bar())?;
        match earlier {
            _ if !typed.is_empty() => return Ok(typed),
            Some(earlier) => return Ok(earlier.to_owned()),
            None => {}
        }
    }
}

/// Shows a dot for each character. It does without rustyline, whose undo history cannot be wiped.
pub fn ask_secret(question: &str) -> io::Result<Zeroizing<String>> {
    let terminal = Term::stderr();
    let mut secret = Zeroizing::new(String::with_capacity(SECRET_BYTES));
    terminal.write_str(&header(question))?;
    let outcome = loop {
        // The dots stay on one row, since only that row is cleared.
        let room = usize::from(terminal.size().1).saturating_sub(4);
        terminal.clear_line()?;
        terminal.write_str(&format!("{}  {}", bar(), "▪".repeat(room.min(secret.len()))))?;
        match terminal.read_key_raw()? {
            Key::Enter if !secret.is_empty() => break Ok(secret),
            Key::Escape | Key::CtrlC => break Err(io::ErrorKind::Interrupted.into()),
            Key::Backspace => _ = secret.pop(),
            // Ctrl-U and Ctrl-W
            Key::Char('\x15' | '\x17') => secret.clear(),
            Key::Char(typed)
                if !typed.is_control() && secret.len() + typed.len_utf8() <= SECRET_BYTES =>
            {
                secret.push(typed)
            }
            _ => {}
        }
    };
    terminal.write_line(&format!("\n{}", bar()))?;
    outcome
}
