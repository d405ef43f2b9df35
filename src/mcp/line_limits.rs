//! Measures a JSON line as it streams in, before anything is built from it.

use serde_json::Value;

pub const LONGEST_LINE: usize = 16 << 20;
const DEEPEST: usize = 32;
/// A parsed value takes far more memory than its text, so the length alone is no bound.
const MOST_VALUES: usize = 20_000;
const LONGEST_ID: usize = 256;

#[derive(Default)]
pub struct IncomingLine {
    /// Empty once a limit is passed.
    pub text: Vec<u8>,
    pub excess: Option<String>,
    depth: usize,
    values: usize,
    in_string: bool,
    after_backslash: bool,
    /// The start of the top-level member that is being read.
    member: Vec<u8>,
    id: Option<Value>,
}

impl IncomingLine {
    pub fn push(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.scan(byte);
        }
        if self.text.len() + bytes.len() > LONGEST_LINE {
            self.excess.get_or_insert_with(|| {
                format!("is over the limit of {} MiB; a file may have 8 MiB", LONGEST_LINE >> 20)
            });
        }
        match self.excess {
            Some(_) => self.text = Vec::new(),
            None => self.text.extend_from_slice(bytes),
        }
    }

    /// Found wherever it stands: Hermes sends it last, after the arguments.
    pub fn id(&self) -> Option<&Value> {
        self.id.as_ref()
    }

    fn scan(&mut self, byte: u8) {
        let is_structure = !self.in_string;
        if is_structure && self.depth == 1 && matches!(byte, b',' | b'}') {
            let member = [b"{", self.member.as_slice(), b"}"].concat();
            self.id = serde_json::from_slice::<Value>(&member)
                .ok()
                .and_then(|member| member.get("id").cloned())
                .or(self.id.take());
            self.member.clear();
        } else if self.depth > 0 && self.member.len() < LONGEST_ID {
            self.member.push(byte);
        }
        match byte {
            _ if self.after_backslash => self.after_backslash = false,
            b'\\' if self.in_string => self.after_backslash = true,
            b'"' => self.in_string = !self.in_string,
            b'{' | b'[' if is_structure => {
                (self.depth, self.values) = (self.depth + 1, self.values + 1)
            }
            b'}' | b']' if is_structure => self.depth = self.depth.saturating_sub(1),
            b',' if is_structure => self.values += 1,
            _ => return,
        }
        if self.depth > DEEPEST {
            self.excess
                .get_or_insert_with(|| format!("is nested deeper than the limit of {DEEPEST}"));
        } else if self.values > MOST_VALUES {
            self.excess.get_or_insert_with(|| format!("is over the limit of {MOST_VALUES} values"));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_top_level_id_is_found_after_anything() {
        let tricky =
            json!({"params": {"id": 1, "text": "\\\",\"id\":2,{[\\"}, "id": "x,}"}).to_string();
        let mut line = IncomingLine::default();
        tricky.as_bytes().chunks(3).for_each(|chunk| line.push(chunk));
        assert_eq!(
            (line.id(), &line.excess, line.text.as_slice()),
            (Some(&json!("x,}")), &None, tricky.as_bytes())
        );

        let mut line = IncomingLine::default();
        line.push(
            format!("{{\"params\":{}{},\"id\":7}}", "[".repeat(99), "]".repeat(99)).as_bytes(),
        );
        assert_eq!(line.id(), Some(&json!(7)));
        assert!(line.excess.unwrap().contains("nested") && line.text.is_empty());
    }
}
