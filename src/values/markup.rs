//! Applies an edit of a text to the HTML that it was shown from.
//!
//! Results show a description as plain text, and a caller sends it back with a few words changed.
//! Only those words are replaced, so pictures, links and formatting stay where they are.

use std::collections::BTreeMap;
use std::time::Instant;

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::text::{from_html, inline_html, printable, to_html};
use crate::problem::Result;

const BREAK: &str = "\n";
/// A comparison takes the square of the words that differ. Beyond these, a text is written anew.
const MOST_CHANGED_WORDS: usize = 3_000;
const BLOCKS: [&str; 18] = [
    "br",
    "p",
    "div",
    "ul",
    "ol",
    "li",
    "blockquote",
    "table",
    "tbody",
    "tr",
    "td",
    "th",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
];

/// A tag, a word, a sign or a run of spaces.
#[derive(Clone)]
struct Piece<'a> {
    raw: &'a str,
    /// What is compared: its text, or [`BREAK`] for the first piece that ends a line. Empty for the rest.
    text: String,
}

impl Piece<'_> {
    /// A tag's name, with a slash before that of a closing one.
    fn tag(&self) -> Option<&str> {
        let inside = self.raw.strip_prefix('<')?.strip_suffix('>')?;
        inside.split_whitespace().next().map(|name| name.trim_end_matches('/'))
    }

    fn is_word(&self) -> bool {
        self.text.contains(char::is_alphanumeric)
    }

    fn is_block(&self) -> bool {
        self.tag().is_some_and(|name| BLOCKS.contains(&name.trim_start_matches('/')))
    }

    /// How it changes the depth of links and emphasis.
    fn nesting(&self) -> i32 {
        match self.tag().filter(|name| !self.is_block() && *name != "img") {
            Some(name) if name.starts_with('/') => -1,
            Some(_) => 1,
            None => 0,
        }
    }
}

/// The length of the marker that a line of a list, a heading or a quotation is shown with.
fn marker(line: &str) -> Option<usize> {
    let (word, _) = line.split_once(' ')?;
    let is_number = word.strip_suffix('.').is_some_and(|it| it.parse::<u16>().is_ok());
    let is_sign = !word.is_empty() && word.chars().all(|it| "*-#>".contains(it));
    (is_number || is_sign).then_some(word.len() + 1)
}

fn pieces(mut rest: &str, is_html: bool) -> Vec<Piece<'_>> {
    let (mut pieces, mut starts_line) = (Vec::<Piece<'_>>::new(), true);
    while let Some(first) = rest.chars().next() {
        let run = |test: fn(char) -> bool| rest.find(|it| !test(it)).unwrap_or(rest.len());
        let (name, is_tag) = (rest.get(1..).unwrap_or_default(), is_html && first == '<');
        let length = match first {
            _ if is_tag && name.starts_with(|it: char| it == '/' || it.is_ascii_alphabetic()) => {
                rest.find('>').map(|end| end + 1)
            }
            '&' if is_html => name
                .find(|it: char| it != '#' && !it.is_ascii_alphanumeric())
                .filter(|end| name.get(*end..=*end) == Some(";"))
                .map(|end| end + 2),
            _ if first.is_whitespace() => Some(run(char::is_whitespace)),
            _ if starts_line && marker(rest).is_some() => marker(rest),
            _ => Some(run(char::is_alphanumeric)).filter(|length| *length > 0),
        };
        let (raw, after) = rest.split_at(length.unwrap_or(first.len_utf8()));
        let mut piece = Piece { raw, text: String::new() };
        if piece.is_block() || (!is_html && raw.contains('\n')) {
            piece.text = if starts_line { String::new() } else { BREAK.into() };
            starts_line = true;
        } else if piece.tag().is_none() && !first.is_whitespace() {
            piece.text = if is_html && first == '&' { from_html(raw) } else { raw.into() };
            starts_line = false;
        }
        pieces.push(piece);
        rest = after;
    }
    // The last line needs no end.
    let last = pieces.iter_mut().rfind(|it| !it.text.is_empty());
    last.filter(|it| it.text == BREAK).into_iter().for_each(|it| it.text.clear());
    pieces
}

/// The places of the pieces that both have, in order, and then the two ends.
fn in_common(one: &[Piece<'_>], other: &[Piece<'_>]) -> Vec<(usize, usize)> {
    fn compared<'a>(pieces: &'a [Piece<'_>]) -> (Vec<usize>, Vec<&'a str>) {
        let texts = pieces.iter().map(|it| it.text.as_str()).enumerate();
        texts.filter(|(_, it)| !it.is_empty()).unzip()
    }
    let ((places, words), (other_places, other_words)) = (compared(one), compared(other));
    let mut common = Vec::new();
    let mut surplus: BTreeMap<&str, isize> = BTreeMap::new();
    words.iter().for_each(|word| *surplus.entry(word).or_default() += 1);
    other_words.iter().for_each(|word| *surplus.entry(word).or_default() -= 1);
    let changed: usize = surplus.into_values().map(isize::unsigned_abs).sum();
    // With no time left, only the common start and end are found.
    let deadline = (changed > MOST_CHANGED_WORDS).then(Instant::now);
    for step in capture_diff_slices_deadline(Algorithm::Patience, &words, &other_words, deadline) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            let both = places.iter().skip(old_index).zip(other_places.iter().skip(new_index));
            common.extend(both.take(len).map(|(one, other)| (*one, *other)));
        }
    }
    common.push((one.len(), other.len()));
    common
}

/// What is shown is not quite what is stored: it has a picture's caption, and joins a word that a
/// tag parts. Where such a stretch comes back unchanged, the stored pieces take its place.
fn as_stored<'a>(
    old: &[Piece<'a>],
    shown: &[Piece<'_>],
    mut new: Vec<Piece<'a>>,
) -> Vec<Piece<'a>> {
    let unchanged: BTreeMap<_, _> = in_common(shown, &new).into_iter().collect();
    let (mut from, mut stretches) = ((0, 0), Vec::new());
    for (old_end, shown_end) in in_common(old, shown) {
        let is_own = |at: &usize| {
            shown.get(*at).is_some_and(|it| !it.text.is_empty() && marker(&it.text).is_none())
        };
        let places = (from.1..shown_end).filter(is_own).map(|at| unchanged.get(&at).copied());
        stretches.push((places.collect::<Option<Vec<_>>>().unwrap_or_default(), from.0..old_end));
        from = (old_end + 1, shown_end + 1);
    }
    for (places, stored) in stretches.into_iter().rev() {
        places.iter().rev().for_each(|at| _ = new.remove(*at));
        if let Some(&at) = places.first() {
            let stored = old.get(stored).unwrap_or_default().iter();
            new.splice(
                at..at,
                stored.filter(|it| it.tag().is_none() && !it.text.is_empty()).cloned(),
            );
        }
    }
    new
}

/// `stored` with the words of `typed`.
pub fn edited(field: &str, stored: &str, typed: &str) -> Result<String> {
    let (plain, typed) = (to_html(field, typed)?, printable(field, typed)?);
    let (old, shown) = (pieces(stored, true), from_html(stored));
    if shown == typed {
        return Ok(stored.to_owned());
    }
    let is_plain =
        |it: &Piece<'_>| it.tag().is_none() || ["<p>", "</p>", "<br />"].contains(&it.raw);
    if old.iter().all(is_plain) {
        return Ok(plain);
    }
    let new = as_stored(&old, &pieces(&shown, false), pieces(typed.trim(), false));
    let common = in_common(&old, &new);
    let kept = common.iter().filter(|(at, _)| old.get(*at).is_some_and(Piece::is_word)).count();
    if [&old, &new].iter().all(|all| all.iter().filter(|it| it.is_word()).count() > 2 * kept) {
        // Another text would be garbled by the old one's headings and lists.
        let pictures = old.iter().filter(|it| it.tag() == Some("img"));
        let html = with_links(&old, plain);
        return Ok(pictures.fold(html, |html, picture| html + "<p>" + picture.raw + "</p>"));
    }
    let mut html = Html { has_list: stored.contains("<li"), ..Html::default() };
    let mut from = (0, 0);
    for (old_end, new_end) in common {
        let [gone, added] = [old.get(from.0..old_end), new.get(from.1..new_end)];
        let starts_line = from.0 == 0 || old.get(from.0 - 1).is_some_and(|it| it.text == BREAK);
        html.replace(gone.unwrap_or_default(), added.unwrap_or_default(), starts_line);
        old.get(old_end).into_iter().for_each(|piece| html.keep(piece));
        from = (old_end + 1, new_end + 1);
    }
    Ok(with_links(&old, html.text))
}

/// Results show a link only as its words, so no edit means to drop it. One that `html` lacks goes
/// around its words, or else to the end.
fn with_links(old: &[Piece<'_>], mut html: String) -> String {
    for link in old.split_inclusive(|it| it.tag() == Some("/a")) {
        let mut link = link.iter().skip_while(|it| it.tag() != Some("a"));
        let Some(start) = link.next().filter(|it| !html.contains(it.raw)) else { continue };
        let words = String::from_iter(link.filter(|it| it.tag().is_none()).map(|it| it.raw));
        let is_in_text = |at: &usize| {
            let front = html.get(..*at).unwrap_or_default();
            front.rfind('<') < front.rfind('>') && !front.ends_with(char::is_alphanumeric)
        };
        let mut places = html.match_indices(&words).map(|(at, _)| at).filter(is_in_text);
        let link = format!("{}{words}</a>", start.raw);
        match places.next().filter(|_| words.contains(char::is_alphabetic)) {
            Some(at) => html.replace_range(at..at + words.len(), &link),
            None => html.push_str(&format!("<p>{link}</p>")),
        }
    }
    html
}

#[derive(Default)]
struct Html {
    text: String,
    /// Only then does the text that was shown have markers.
    has_list: bool,
    /// The elements that are open, each with where its tag starts and ends in `text`.
    open: Vec<(String, usize, usize)>,
    /// Where words were last taken out.
    last_cut: usize,
}

impl Html {
    fn keep(&mut self, piece: &Piece<'_>) {
        let start = self.text.len();
        match piece.tag().filter(|name| !["br", "img"].contains(name)) {
            Some(name) if name.starts_with('/') => {
                // An element goes with its last word, but a table keeps its shape.
                if let Some((name, start, end)) = self.open.pop()
                    && self.last_cut >= end
                    && self.text.get(end..).is_some_and(|inside| inside.trim().is_empty())
                    && !["td", "th"].contains(&name.as_str())
                {
                    self.last_cut = start;
                    return self.text.truncate(start);
                }
            }
            Some(name) => self.open.push((name.into(), start, start + piece.raw.len())),
            None => {}
        }
        self.text.push_str(piece.raw);
    }

    fn is_in(&self, test: impl Fn(&str) -> bool) -> bool {
        self.open.iter().any(|(name, ..)| test(name))
    }

    /// Both are what lies between two words that stay. The tags among `gone` stay too.
    fn replace(&mut self, gone: &[Piece<'_>], added: &[Piece<'_>], starts_line: bool) {
        let is_markup = |it: &Piece<'_>| self.has_list && marker(&it.text).is_some();
        if gone.iter().all(|it| it.text.is_empty())
            && added.iter().all(|it| it.text.is_empty() || is_markup(it))
        {
            return gone.iter().for_each(|piece| self.keep(piece));
        }
        let is_space = |it: &&Piece<'_>| it.text.is_empty();
        let (before, words) = added.split_at(added.iter().take_while(is_space).count());
        let (words, after) =
            words.split_at(words.len() - words.iter().rev().take_while(is_space).count());
        let parts = places(gone, starts_line).into_iter().zip([before, words, after]);
        for index in 0..=gone.len() {
            parts.clone().filter(|(at, _)| *at == index).for_each(|(_, part)| self.write(part));
            match gone.get(index).map(|piece| (piece, piece.tag())) {
                Some((piece, Some(name))) if name != "br" || piece.text.is_empty() => {
                    self.keep(piece)
                }
                Some(_) => self.last_cut = self.text.len(),
                None => {}
            }
        }
    }

    fn write(&mut self, added: &[Piece<'_>]) {
        for (index, piece) in added.iter().enumerate() {
            let is_marked =
                |name: &str| name == "li" || name == "blockquote" || name.starts_with('h');
            let starts_item = added.get(index + 1).is_some_and(|next| marker(&next.text).is_some());
            if piece.text == BREAK && starts_item && self.open.last().is_some_and(|it| it.0 == "li")
            {
                self.text.push_str("</li><li>");
            } else if !(self.has_list && marker(&piece.text).is_some() && self.is_in(is_marked)) {
                self.text.push_str(&inline_html(piece.raw));
            }
        }
    }
}

/// Where among `gone` the new words go, and the spaces before and after them. They take the place,
/// and so the formatting, of old words that stand together. Otherwise they go inside the line's own
/// element, but outside any link or emphasis.
fn places(gone: &[Piece<'_>], starts_line: bool) -> [usize; 3] {
    let outermost = |from: usize, to: usize| {
        let (mut depth, mut best) = (0, (0, from));
        let pieces = gone.iter().enumerate().take(to).skip(from);
        for (index, piece) in pieces.take_while(|(_, it)| !it.is_block()) {
            depth += piece.nesting();
            best = best.min((depth, index + 1));
        }
        best.1
    };
    let is_word = |it: &Piece<'_>| !it.text.is_empty() && it.text != BREAK;
    let (first, last) = (gone.iter().position(is_word), gone.iter().rposition(is_word));
    if let Some((first, last)) = first.zip(last)
        && gone.iter().take(last).skip(first).all(|it| it.tag().is_none())
    {
        return [outermost(0, first), first, outermost(last + 1, gone.len())];
    }
    let opens_line = |it: &Piece<'_>| it.is_block() && !it.raw.starts_with("</");
    let lead = gone.get(..first.unwrap_or(gone.len())).filter(|_| starts_line).unwrap_or_default();
    [outermost(lead.iter().rposition(opens_line).map_or(0, |at| at + 1), gone.len()); 3]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LIST: &str = "<h2>Steps</h2><ol><li>Roll 2 balls.</li><li>Bake it <b>hot</b>.</li></ol>";
    const LINK: &str =
        r#"<p>See <a href="https://a.org">Jo's page</a></p><p><img src="a.png" /></p>"#;

    const MIXED: &str = r#"<ul><li><b>B</b>ake <a href="https://a.org">it</a> 5 min<img src="a.png" alt="a cake" /></li>
</ul><p><img src="b.png" alt="Slice" /></p><table><tbody><tr><td>Salt &#38; fat</td><td>1 g</td></tr></tbody></table>"#;

    /// Each edit is made in the text as it is shown.
    #[test]
    fn only_the_words_that_changed_are_replaced() {
        for (stored, (old, new), (was, becomes)) in [
            (LIST, ("2 balls", "3 balls"), ("2 balls", "3 balls")),
            (LIST, ("hot", "very warm"), ("hot", "very warm")),
            (LIST, (" hot", ""), (" <b>hot</b>", "")),
            (LIST, ("hot.", "hot & fast."), ("</b>.", "</b> &#38; fast.")),
            (LIST, ("hot.", "hot.\n3. Eat"), ("</b>.", "</b>.</li><li>Eat")),
            (LIST, ("1. Roll 2 balls.\n2.", "1."), ("<li>Roll 2 balls.</li>", "")),
            (LINK, ("page", "page for more"), ("</a>", "</a> for more")),
            (LINK, ("See", "First see"), ("See", "First see")),
            (MIXED, ("5", "7"), ("5", "7")),
            (MIXED, ("1 g", "2 g"), ("1 g", "2 g")),
            (LINK, ("page", "blog"), ("page", "blog")),
        ] {
            let typed = from_html(stored).replace(old, new);
            assert_eq!(
                edited("text", stored, &typed).unwrap(),
                stored.replace(was, becomes),
                "{typed}"
            );
        }
    }

    #[test]
    fn a_text_that_is_all_new_keeps_the_link_and_the_picture() {
        let html = edited("text", LINK, "Boil\nthen serve").unwrap();
        assert_eq!(
            html,
            r#"<p>Boil<br />then serve</p><p><a href="https://a.org">Jo's page</a></p><p><img src="a.png" /></p>"#
        );
    }

    #[test]
    fn another_text_takes_none_of_the_old_headings_and_keeps_a_link_that_it_names() {
        let typed = "1. Stretch it thin.\n2. Add the cheese.";
        assert_eq!(edited("text", LIST, typed).unwrap(), to_html("text", typed).unwrap());
        let stored = format!("{LIST}{LINK}");
        let html = edited("text", &stored, "Boil them all, just as Jo's page says").unwrap();
        assert!(html.contains(r#"as <a href="https://a.org">Jo's page</a> says"#), "{html}");
    }

    #[test]
    fn a_long_new_text_keeps_the_picture_and_all_its_words() {
        let typed = "Stir it. ".repeat(2_000);
        let html = edited("text", LINK, typed.trim()).unwrap();
        assert!(html.contains(r#"<img src="a.png" />"#) && from_html(&html).contains(typed.trim()));
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn the_html_has_just_the_words_that_were_typed(
            stored in prop::sample::select(vec![LIST, LINK]),
            words in prop::collection::vec(prop::sample::select(vec!["Roll", "2", "hot", "it", "See", "page", "Steps", "<b>", "&", "x\ny"]), 1..8),
        ) {
            let typed = words.join(" ");
            let shown = from_html(&edited("text", stored, &typed).unwrap());
            let is_word = |it: &&str| marker(&format!("{it} ")).is_none();
            let words = |text: &str| text.split_whitespace().filter(is_word).collect::<Vec<_>>().join(" ");
            prop_assert_eq!(words(shown.trim_end().trim_end_matches("Jo's page")), words(&typed));
        }
    }
}
