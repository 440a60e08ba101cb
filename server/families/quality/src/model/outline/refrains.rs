//! The labels that a document uses again and again, such as `ok if:` in each step.
//!
//! Once, words before a colon in mid-sentence are prose. In several places they are the form of a series.

use kleene_syntax::Span;
use rustc_hash::FxHashMap;

use super::line::Line;

/// In words.
const LONGEST: usize = 3;

/// What may stand between a label and what it follows.
const JOINTS: [char; 9] = [',', ';', '—', '–', '-', '→', '>', '=', '|'];

/// Where each such label starts, in order.
pub(super) struct Refrains(Vec<usize>);

impl Refrains {
    pub(super) fn of(text: &str, lines: &[Line]) -> Refrains {
        let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for line in lines.iter().filter(|line| !line.is_code()) {
            let (mut start, mut is_code) = (line.span.start(), false);
            for piece in text[line.span.range()].split_inclusive(':') {
                is_code ^= piece.matches('`').count() % 2 == 1;
                start += piece.len();
                let Some(before) = piece.strip_suffix(':').filter(|_| !is_code && text[start..].starts_with(' '))
                else {
                    continue;
                };
                let label =
                    before[before.trim_end_matches(|c: char| c.is_alphabetic() || c == ' ').len()..].trim_start();
                let is_apart = text[..start - 1 - label.len()].ends_with(char::is_whitespace);
                if is_apart && (1..=LONGEST).contains(&label.split_whitespace().count()) {
                    places.entry(label.to_lowercase()).or_default().push(start - 1 - label.len());
                }
            }
        }
        let mut starts: Vec<usize> = places.into_values().filter(|all| all.len() > 1).flatten().collect();
        starts.sort_unstable();
        Refrains(starts)
    }

    /// A sentence in pieces, each of which but the first starts with one of the labels.
    pub(super) fn cut(&self, text: &str, sentence: Span) -> Vec<Span> {
        let inside = self.0[self.0.partition_point(|&at| at <= sentence.start())..].iter();
        let (mut pieces, mut start) = (Vec::new(), sentence.start());
        for &at in inside.take_while(|&&at| at < sentence.end()) {
            let before = text[start..at].trim_end_matches(|c: char| c.is_whitespace() || JOINTS.contains(&c));
            // A label may itself follow a number or another label.
            if before.contains(char::is_alphabetic) && !before.trim_end_matches('*').ends_with(':') {
                pieces.push(Span::at(start, before.len()));
                start = at;
            }
        }
        pieces.push(Span::new(start, sentence.end()));
        pieces
    }
}
