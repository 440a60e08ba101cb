//! Finding the quoted phrases of prose. Straight and curly marks count alike.

use crate::Span;

/// The marks around a quotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    Double,
    Single,
    Backticks,
}

impl Quotes {
    pub const ALL: [Quotes; 3] = [Quotes::Double, Quotes::Single, Quotes::Backticks];

    /// The mark that serves at both ends, the one that only opens, and the one that only closes.
    fn marks(self) -> [char; 3] {
        match self {
            Quotes::Double => ['"', '“', '”'],
            Quotes::Single => ['\'', '‘', '’'],
            Quotes::Backticks => ['`'; 3],
        }
    }

    fn can_open(self, before: &str, after: &str) -> bool {
        // As in `5"` and `it's`.
        let follows_word = before.ends_with(char::is_alphanumeric);
        // As in `(the file)'s`.
        let is_apostrophe = || before.ends_with([')', ']', '`', '"', '”']) || after.starts_with(char::is_whitespace);
        !(follows_word || (self == Quotes::Single && is_apostrophe()))
    }

    fn can_close(self, before: &str, after: &str) -> bool {
        let starts_anew = || before.ends_with([' ', '\n', '(']) && after.starts_with(|c: char| !c.is_whitespace());
        self != Quotes::Single || !(after.starts_with(char::is_alphanumeric) || starts_anew())
    }

    fn find_in(self, text: &str) -> Vec<Span> {
        let [straight, opener, closer] = self.marks();
        let (mut found, mut open) = (Vec::new(), None);
        for (at, mark) in text.match_indices(self.marks()) {
            let (before, after) = (&text[..at], &text[at + mark.len()..]);
            if open.is_some() && mark.starts_with([straight, closer]) && self.can_close(before, after) {
                found.extend(open.take().map(|start| Span::new(start, at)));
            } else if mark.starts_with([straight, opener]) && self.can_open(before, after) {
                open = Some(at + mark.len());
            }
        }
        found
    }
}

/// What stands between the marks of the given kinds, in order.
///
/// A quotation inside another is part of the outer one. A mark that is never closed hides nothing after it.
pub fn quotations(text: &str, kinds: &[Quotes]) -> Vec<Span> {
    let mut found: Vec<Span> = kinds.iter().flat_map(|kind| kind.find_in(text)).collect();
    found.sort_unstable();
    found.dedup_by(|inner, outer| inner.start() <= outer.end());
    found
}

/// Whether a character is a double or single quotation mark, or an apostrophe.
pub fn is_quote(c: char) -> bool {
    matches!(straighten(c), '"' | '\'')
}

/// The straight form of a curly mark, so that "don’t" can be compared with "don't". Other characters stay.
pub fn straighten(c: char) -> char {
    match c {
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted<'a>(text: &'a str, kinds: &[Quotes]) -> Vec<&'a str> {
        quotations(text, kinds).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn straight_and_curly_marks_count_alike() {
        let text = "'a', \"b\", “c”, ‘d’, “e\" or `f`";
        assert_eq!(quoted(text, &Quotes::ALL), ["a", "b", "c", "d", "e", "f"]);
        assert_eq!(quoted(text, &[Quotes::Double]), ["b", "c", "e"]);
        assert!("\"'“”‘’".chars().all(is_quote) && !is_quote('`'));
    }

    #[test]
    fn an_apostrophe_or_an_inch_mark_quotes_nothing() {
        for text in
            ["The reader's and the users' books", "The reader’s and the users’ books", "`a`'s users' 5\" by 7\""]
        {
            assert_eq!(quoted(text, &[Quotes::Double, Quotes::Single]), [""; 0], "{text}");
        }
        assert_eq!(quoted("Say 'it's late' or ‘don’t go.’", &Quotes::ALL), ["it's late", "don’t go."]);
    }

    #[test]
    fn a_quotation_inside_another_is_part_of_it() {
        let text = "\"find 'a' now\" and 'find \"b\" now'";
        assert_eq!(quoted(text, &Quotes::ALL), ["find 'a' now", "find \"b\" now"]);
        assert_eq!(quoted(text, &[Quotes::Double]), ["find 'a' now", "b"]);
    }

    #[test]
    fn a_mark_that_is_never_closed_hides_nothing() {
        assert_eq!(quoted("In the '90s, \"a\" and '[b]'", &Quotes::ALL), ["a", "[b]"]);
        assert_eq!(quoted("“a and “b”", &Quotes::ALL), ["b"]);
    }
}
