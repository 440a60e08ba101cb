//! The next id, in the pattern of those that are there.

use kleene_syntax::words::{trailing_run, words};

use crate::model::Feature;

/// What stands before an id's last number, and that number.
fn split(id: &str) -> (&str, &str) {
    id.split_at(id.len() - trailing_run(id, |c| c.is_ascii_digit()).len())
}

/// `pattern` with a number above that of every id like it, and as wide as its own.
pub(super) fn next<'t>(pattern: &str, taken: impl Iterator<Item = &'t str>) -> String {
    let (start, digits) = split(pattern);
    let start = if digits.is_empty() { format!("{start}-") } else { start.to_owned() };
    let numbers =
        taken.map(split).filter(|(other, _)| *other == start).filter_map(|(_, digits)| digits.parse::<u64>().ok());
    let width = if digits.starts_with('0') { digits.len() } else { 0 };
    format!("{start}{:0width$}", numbers.max().unwrap_or(0).saturating_add(1))
}

/// The id of another feature's entry, with the part that stands for that feature replaced: `SC-LOAN-002` becomes
/// `SC-FINES-002`. That part is the other feature's id, or else a word that not all `ids` share.
pub(super) fn retagged<'t>(
    id: &str,
    owner: Option<&str>,
    feature: &Feature<'_>,
    ids: impl Iterator<Item = &'t str> + Clone,
) -> String {
    let parts: Vec<&str> = id.split_inclusive(['-', '_']).collect();
    let bare = |part: &'_ str| part.trim_end_matches(['-', '_']).to_owned();
    let is_own_word = |part: &&str| {
        let is_word = bare(part).chars().all(char::is_alphabetic);
        is_word && (ids.clone().nth(1).is_none() || !ids.clone().all(|other| other.contains(part)))
    };
    let by_id = parts.iter().position(|part| Some(&*bare(part)) == owner).map(|at| (at, feature.id.text.to_owned()));
    let by_word = || {
        let at = parts.iter().rposition(is_own_word).filter(|&at| at > 0)?;
        let word = words(feature.name()?).find(|word| word.len() > 3).unwrap_or(feature.id.text);
        Some((at, if parts[at].contains(char::is_lowercase) { word.to_lowercase() } else { word.to_uppercase() }))
    };
    let Some((at, tag)) = by_id.or_else(by_word) else { return id.to_owned() };
    [parts[..at].concat(), parts[at].replacen(&bare(parts[at]), &tag, 1), parts[at + 1..].concat()].concat()
}

#[cfg(test)]
mod tests {
    use super::next;

    #[test]
    fn the_next_id_keeps_the_pattern_and_is_free() {
        let taken = ["S9", "S22", "SC-A-009", "SC-B-041", "T5.2", "3", "setup"];
        let expected = ["S23", "S23", "SC-A-010", "SC-B-042", "T5.3", "4", "setup-1"];
        assert_eq!(taken.map(|id| next(id, taken.into_iter())), expected);
        assert_eq!(next("SC-NEW-007", taken.into_iter()), "SC-NEW-001");
    }
}
