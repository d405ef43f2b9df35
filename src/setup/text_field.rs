//! A one-line prompt with the usual editing keys, several of which cliclack's own lacks.

use std::io;

use cliclack::{Theme, ThemeState};
use console::{Key, Term, measure_text_width, style};
use zeroize::Zeroizing;

/// The buffer never grows past this, since that would leave a copy of a key behind.
const LONGEST: usize = 4096;

struct Look;

impl Theme for Look {}

pub struct Field<'a> {
    pub question: &'a str,
    /// Shown while the field is empty.
    pub example: &'a str,
    /// What an empty field stands for. The right arrow and Tab fill it in.
    pub earlier: Option<&'a str>,
    pub is_secret: bool,
}

struct Line {
    text: Zeroizing<Vec<char>>,
    cursor: usize,
}

impl Line {
    fn new() -> Self {
        Self { text: Zeroizing::new(Vec::with_capacity(LONGEST)), cursor: 0 }
    }

    /// How far the word reaches that these characters start with, or come to first.
    fn word<'a>(characters: impl Iterator<Item = &'a char>) -> usize {
        let mut is_inside = false;
        let goes_on = |it: &&char| {
            is_inside |= it.is_alphanumeric();
            it.is_alphanumeric() || !is_inside
        };
        characters.take_while(goes_on).count()
    }

    fn edit(&mut self, key: &Key) {
        let (at, end) = (self.cursor, self.text.len());
        let (left, right) = (at.saturating_sub(1), end.min(at + 1));
        let word_left = at - Self::word(self.text.iter().take(at).rev());
        let word_right = at + Self::word(self.text.iter().skip(at));
        let stay = |place| place..place;
        let cut = match key {
            Key::Char(typed) if !typed.is_control() && end < LONGEST => {
                self.text.insert(at, *typed);
                stay(at + 1)
            }
            Key::Backspace => left..at,
            Key::Del | Key::Char('\x04') => at..right,
            Key::Char('\x15') => 0..at,
            Key::Char('\x0b') => at..end,
            Key::Char('\x17') => word_left..at,
            Key::ArrowLeft | Key::Char('\x02') => stay(left),
            Key::ArrowRight | Key::Char('\x06') => stay(right),
            Key::Home => stay(0),
            Key::End => stay(end),
            Key::UnknownEscSeq(sequence) => match sequence.as_slice() {
                ['b'] | ['[', '1', ';', _, 'D'] => stay(word_left),
                ['f'] | ['[', '1', ';', _, 'C'] => stay(word_right),
                ['\x7f'] => word_left..at,
                ['d'] => at..word_right,
                _ => return,
            },
            _ => return,
        };
        self.cursor = cut.start;
        self.text.drain(cut);
    }
}

impl Field<'_> {
    pub fn ask(&self) -> io::Result<Zeroizing<String>> {
        let terminal = Term::stderr();
        terminal.hide_cursor()?;
        let line = self.edit(&terminal);
        terminal.show_cursor()?;
        let (line, mut answer) = (line?, Zeroizing::new(String::with_capacity(4 * LONGEST)));
        answer.extend(line.text.iter());
        Ok(answer)
    }

    fn edit(&self, terminal: &Term) -> io::Result<Line> {
        let (mut line, mut state, mut rows) = (Line::new(), ThemeState::Active, 0);
        loop {
            let (frame, columns) =
                (self.frame(&line, &state), usize::from(terminal.size().1).max(1));
            terminal.clear_last_lines(rows)?;
            terminal.write_str(&frame)?;
            rows = frame.lines().map(|it| measure_text_width(it).div_ceil(columns).max(1)).sum();
            let key = match state {
                ThemeState::Submit => return Ok(line),
                ThemeState::Cancel => return Err(io::ErrorKind::Interrupted.into()),
                _ => read_key(terminal)?,
            };
            if line.text.is_empty() && matches!(key, Key::Enter | Key::Tab | Key::ArrowRight) {
                self.earlier.unwrap_or_default().chars().for_each(|it| line.edit(&Key::Char(it)));
            }
            state = match key {
                Key::Escape | Key::CtrlC => ThemeState::Cancel,
                Key::Enter if line.text.is_empty() => ThemeState::Error("This is needed.".into()),
                Key::Enter => ThemeState::Submit,
                key => {
                    line.edit(&key);
                    ThemeState::Active
                }
            };
        }
    }

    fn frame(&self, line: &Line, state: &ThemeState) -> String {
        let is_open = matches!(state, ThemeState::Active | ThemeState::Error(_));
        let (mut shown, look): (Vec<char>, _) = match self.earlier {
            _ if !line.text.is_empty() || !is_open => {
                let masked = line.text.iter().map(|it| if self.is_secret { '▪' } else { *it });
                (masked.collect(), Look.input_style(state))
            }
            Some(earlier) => {
                (format!("{earlier} (default)").chars().collect(), Look.placeholder_style(state))
            }
            None => (self.example.chars().collect(), Look.placeholder_style(state)),
        };
        shown.push(' ');
        let part =
            |from, count| look.apply_to(shown.iter().skip(from).take(count).collect::<String>());
        let cursor = if is_open {
            style(part(line.cursor, 1)).reverse()
        } else {
            style(part(line.cursor, 1))
        };
        format!(
            "{}{}  {}{cursor}{}\n{}",
            Look.format_header(state, self.question),
            Look.bar_color(state).apply_to('│'),
            part(0, line.cursor),
            part(line.cursor + 1, usize::MAX),
            Look.format_footer(state)
        )
    }
}

/// With the rest of a sequence that the terminal library cuts short, as for Ctrl and an arrow.
fn read_key(terminal: &Term) -> io::Result<Key> {
    match terminal.read_key_raw()? {
        Key::UnknownEscSeq(mut sequence) => {
            let is_open = |it: &[char]| matches!(it, ['[', _, .., ';' | '0'..='9'] | ['O']);
            while is_open(&sequence)
                && let Key::Char(more) = terminal.read_key_raw()?
            {
                sequence.push(more);
            }
            Ok(match sequence.as_slice() {
                ['O', 'H'] => Key::Home,
                ['O', 'F'] => Key::End,
                ['O', 'C'] => Key::ArrowRight,
                ['O', 'D'] => Key::ArrowLeft,
                _ => Key::UnknownEscSeq(sequence),
            })
        }
        key => Ok(key),
    }
}

#[test]
fn the_usual_keys_edit_a_line() {
    let key = |typed| match typed {
        '<' => Key::ArrowLeft,
        '^' => Key::Home,
        '$' => Key::End,
        '#' => Key::Backspace,
        '«' => Key::UnknownEscSeq("[1;5D".chars().collect()),
        '»' => Key::UnknownEscSeq(vec!['f']),
        other => Key::Char(other),
    };
    for (typed, text) in [
        ("wrong\x15right", "right"),
        ("abcd<<\x15", "cd"),
        ("abcd<<\x0b", "ab"),
        ("nas.lan/grocy\x17api", "nas.lan/api"),
        ("nas^https://$:9443", "https://nas:9443"),
        ("näs##as", "nas"),
        ("ab^\x04", "b"),
        ("nas.lan««my-»1", "my-nas1.lan"),
        ("#<\x17\x15\x0b\x04\x06»«", ""),
    ] {
        let mut line = Line::new();
        typed.chars().for_each(|it| line.edit(&key(it)));
        assert_eq!(line.text.iter().collect::<String>(), text, "{typed:?}");
    }
}
