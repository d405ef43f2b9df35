//! Reads a request such as "buy 2 packs of Eggs, as a preview" by the phrasebook.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result, bail};
use regex::Regex;
use serde_json::{Value, json};

use super::cells::{self, QUOTED, Table};
use super::fields::{self, Side};
use super::kinds;
use super::phrasebook::{PARTICIPLES, all, batch_of};

/// Stands where a step tries several forms of one value.
pub const VALUE: &str = "VALUE";

#[derive(Clone)]
pub struct Request {
    pub tool: String,
    pub arguments: Value,
}

/// The request with numbers as numbers. `table` may be empty.
pub fn read(sentence: &str, table: &Table) -> Result<Request> {
    read_with(sentence, table, cells::read)
}

/// As [`read`], but receipts and the shortest stock sentences go as a careless model sends them:
/// with text for numbers, and with null for what a move leaves out. So the stories try both styles.
pub fn read_as_said(sentence: &str, table: &Table) -> Result<Request> {
    static SHORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^book |^(buy|use|count|list|open|move) -?\d[^,]*(, due \S+)?$")
            .expect("a pattern")
    });
    if !SHORT.is_match(sentence) {
        return read(sentence, table);
    }
    let mut request = read_with(sentence, table, |cell| {
        cells::read(cell).map(|value| if value.is_number() { cell.into() } else { value })
    })?;
    if request.tool == "stock_move" {
        for optional in ["unit", "from_location"] {
            cells::place(&mut request.arguments, optional);
        }
    }
    Ok(request)
}

/// "buy 2 Milk" for "bought 2 Milk".
pub fn in_the_present(sentence: &str) -> Result<String> {
    let (participle, rest) = sentence.split_once(' ').context("a verb and more")?;
    let irregular = PARTICIPLES.iter().filter(|(known, _)| *known == participle);
    let verb = irregular
        .map(|(_, verb)| *verb)
        .chain(participle.strip_suffix("ed"))
        .chain(participle.strip_suffix('d'))
        .find(|verb| phrases_with(verb).next().is_some())
        .with_context(|| format!("\"{participle}\" is not in the phrasebook"))?;
    Ok(format!("{verb} {rest}"))
}

/// Spares each scenario from compiling the whole phrasebook.
fn phrases_with(verb: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    all(|topic| topic.phrases)
        .flat_map(|(tool, phrases)| phrases.iter().map(move |phrase| (tool, *phrase)))
        .filter(move |(_, phrase)| phrase.split([' ', '(', '|', ')', '{']).any(|word| word == verb))
}

type CellReader = fn(&str) -> Result<Value>;

fn read_with(sentence: &str, table: &Table, read_cell: CellReader) -> Result<Request> {
    let sentence = sentence.trim_end_matches(':');
    for (tool, phrase) in phrases_with(sentence.split(' ').next().unwrap_or_default()) {
        let Some((mut slots, clauses)) = fit(phrase, sentence)? else { continue };
        for clause in cells::split(clauses, &[", "]).into_iter().skip(1) {
            let fitted =
                all(|topic| topic.clauses).find_map(|known| fit(known, clause).transpose());
            slots.extend(
                fitted.with_context(|| format!("\"{clause}\" is not in the phrasebook"))??.0,
            );
        }
        let mut arguments = arguments_of(tool, &slots, read_cell)?;
        if !table.is_empty() {
            let (name, value) = match batch_of(tool) {
                None if phrase.contains(" these") => ("items", optional_lines(table, read_cell)?),
                _ => tabled(tool, table, read_cell)?,
            };
            add(&mut arguments[name], value)?;
        }
        return Ok(Request { tool: tool.into(), arguments });
    }
    bail!("\"{sentence}\" is not in the phrasebook")
}

/// Fields may come from several parts of a step, but no value may replace another.
fn add(known: &mut Value, more: Value) -> Result<()> {
    match more {
        Value::Object(fields) => {
            fields.into_iter().try_for_each(|(name, value)| add(&mut known[name], value))
        }
        _ if known.is_null() => {
            *known = more;
            Ok(())
        }
        _ => bail!("{more} would replace {known}"),
    }
}

/// A `{…}` of a phrase, and the words that stood in its place.
struct Slot {
    path: String,
    reader: String,
    words: String,
}

/// The slots of `phrase` and the clauses behind it, if `sentence` fits.
fn fit<'a>(phrase: &str, sentence: &'a str) -> Result<Option<(Vec<Slot>, &'a str)>> {
    static COMPILED: Mutex<BTreeMap<String, Regex>> = Mutex::new(BTreeMap::new());
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(")?\{([^}:=]+)(?::(\w+))?(?:=(-?\w+))?\}"?|[\[\](]"#).expect("a pattern")
    });
    let phrase = phrase.replace("AMOUNT", "{.amount:number} [{.unit:word} of ]");
    let mut slots = Vec::new();
    let pattern = PART.replace_all(&phrase, |part: &regex::Captures| {
        let text = |group| part.get(group).map_or("", |found| found.as_str()).to_owned();
        match &part[0] {
            "[" | "(" => return "(?:".to_owned(),
            "]" => return ")?".to_owned(),
            _ => slots.push(Slot { path: text(2), reader: text(3), words: text(4) }),
        }
        match text(3).as_str() {
            _ if part.get(4).is_some() => "()".into(),
            _ if part.get(1).is_some() => format!("({QUOTED})"),
            "number" => format!(r"(-?[0-9][^ ]*|{VALUE})"),
            "word" => "([^ ,]+)".into(),
            "kind" => format!("({})", kinds::pattern()),
            "description" => "(.*)".into(),
            _ => format!(r#"((?:{QUOTED}|[^,"]|,[^ ])+?)"#),
        }
    });
    let mut compiled = COMPILED.lock().unwrap();
    let pattern = match compiled.entry(format!("^{pattern}(, .*|)$")) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            let pattern = Regex::new(new.key())?;
            new.insert(pattern)
        }
    };
    let Some(found) = pattern.captures(sentence) else { return Ok(None) };
    let filled = slots
        .into_iter()
        .zip(found.iter().skip(1))
        .filter_map(|(slot, words)| Some(Slot { words: slot.words + words?.as_str(), ..slot }));
    let clauses = found.get(found.len() - 1).map_or("", |clauses| clauses.as_str());
    Ok(Some((filled.collect(), clauses)))
}

fn arguments_of(tool: &str, slots: &[Slot], read_cell: CellReader) -> Result<Value> {
    let line = batch_of(tool).map(|batch| format!("{batch}/0/")).unwrap_or_default();
    let (mut arguments, mut named_field) = (json!({}), "");
    for Slot { path, reader, words } in slots {
        let path = path.replace('.', &line);
        let value = match reader.as_str() {
            "field" if path == "*" => {
                named_field = fields::column(words)?;
                continue;
            }
            "description" if words.is_empty() => continue,
            "description" => fields::described(Side::Sent, words)?,
            "field" => fields::column(words)?.into(),
            "kind" => kinds::named(words)?.entity.into(),
            "folder" => words.replace(' ', "").into(),
            "conditions" => conditions(words)?,
            _ => read_cell(words)?,
        };
        add(cells::place(&mut arguments, &path.replace('*', named_field)), value)?;
    }
    Ok(arguments)
}

/// A table holds the lines of a batch, or else the fields of one record.
fn tabled(tool: &str, table: &Table, read_cell: CellReader) -> Result<(&'static str, Value)> {
    let Some(batch) = batch_of(tool) else {
        return Ok(("fields", cells::only_row(fields::rows(Side::Sent, table)?)?));
    };
    // The server refuses a heading that it does not know.
    let entry = |heading: &str, cell: &str| Ok((heading.replace(' ', "_"), read_cell(cell)?));
    Ok((batch, cells::objects(table, entry)?.into()))
}

/// The lines of a tool that can do without. A heading in quotes is a record's field, as it is sent.
fn optional_lines(table: &Table, read_cell: CellReader) -> Result<Value> {
    let entry = |heading: &str, cell: &str| {
        let path = match heading.strip_prefix('"') {
            Some(field) => format!("fields/{}", field.trim_end_matches('"')),
            None => heading.replace(' ', "_"),
        };
        Ok((path, read_cell(cell)?))
    };
    Ok(cells::objects(table, entry)?.into())
}

/// Reads "name is Milk and whose shelf life is over 9". "Matches" leaves the comparison to the tool.
fn conditions(words: &str) -> Result<Value> {
    const COMPARISONS: [(&str, Option<&str>); 5] = [
        (" is before ", Some("<")),
        (" is over ", Some(">")),
        (" is no later than ", Some("<=")),
        (" is ", Some("=")),
        (" matches ", None),
    ];
    let condition = |words: &str| {
        let ((heading, cell), op) = COMPARISONS
            .iter()
            .find_map(|(verb, op)| Some((words.split_once(verb)?, op)))
            .with_context(|| format!("\"{words}\" compares nothing"))?;
        let mut condition = json!({"field": fields::column(heading)?, "value": cells::read(cell)?});
        if let Some(op) = op {
            condition["op"] = json!(op);
        }
        Ok(condition)
    };
    match cells::split(words, &[" and whose "])[..] {
        [one] => condition(one),
        ref several => several.iter().copied().map(condition).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_becomes_one_call() {
        let request = read("buy 2 packs of \"A, B\" for the Cellar, as a preview", &[]).unwrap();
        let line = json!({"amount": 2, "unit": "packs", "product": "A, B", "location": "Cellar"});
        assert_eq!(request.tool, "stock_add");
        assert_eq!(request.arguments, json!({"items": [line], "dry_run": true}));
    }

    #[test]
    fn a_short_sentence_sends_its_number_as_typed() {
        let sentence = in_the_present("used 1.50 Milk").unwrap();
        assert_eq!(read_as_said(&sentence, &[]).unwrap().arguments["items"][0]["amount"], "1.50");
    }

    #[test]
    fn no_words_are_dropped() {
        assert!(read("juggle 3 Eggs", &[]).is_err());
        assert!(read("buy 3 Eggs, in a hurry", &[]).is_err());
        assert!(read("buy 3 Eggs", &cells::table(&["product", "Milk"])).is_err());
    }

    #[test]
    fn every_phrase_is_well_formed() {
        for phrase in
            all(|topic| topic.phrases).flat_map(|it| it.1).copied().chain(all(|it| it.clauses))
        {
            assert!(fit(phrase, "").unwrap().is_none(), "{phrase}");
        }
    }
}
