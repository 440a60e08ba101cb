//! A baseline: the findings that a project already had, which are no longer shown.
//!
//! An entry knows nothing of line numbers, and hides one finding at most. Users keep these files, so version 1
//! must stay readable.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_lint::checks::internal_error;
use kleene_lint::digest::digest;
use kleene_lint::finding::DoesNotParse;
use kleene_lint::{Diagnostic, Place};
use kleene_project::paths::{folder_of, normalize, relative};
use kleene_project::settings::baseline_for;
use kleene_syntax::wording::one_line;
use kleene_syntax::{Span, pattern};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;
const LONGEST_TEXT: usize = 120;
/// How much of the line on each side of a finding tells it from one like it.
const CONTEXT_BYTES: usize = 200;
/// How often each family's messages were written anew. Count one up when messages come to name other things than
/// before: the entries that users have are then paired by their place alone.
const REWORDINGS: [(&str, u32); 3] = [("component", 1), ("design", 1), ("skill", 1)];

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    findings: Vec<Entry>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    /// From the baseline's folder.
    path: String,
    code: String,
    /// What is underlined, then what its first related place is.
    text: String,
    /// With `#` for each number of a line.
    message: String,
    /// Digests of its line, and of the line above.
    line: String,
    above: String,
    /// Its family's count in `REWORDINGS` when it was written. Each entry has its own, since a file is renewed in parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wording: Option<u32>,
}

impl Entry {
    /// What its message has between backticks.
    fn names(&self) -> Vec<&str> {
        sorted(self.message.split('`').skip(1).step_by(2))
    }

    /// Its text without that of the related place.
    fn underlined(&self) -> &str {
        self.text.split(" |").next().unwrap_or_default()
    }

    /// How many tenths of the words in the two messages are in both.
    fn likeness(&self, other: &Entry) -> usize {
        let [ours, theirs] = [self, other].map(|it| {
            it.message.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<FxHashSet<_>>()
        });
        10 * ours.intersection(&theirs).count() / ours.union(&theirs).count().max(1)
    }

    fn of(found: &Diagnostic, baseline: &Path) -> Entry {
        let Place { path, text, span } = &found.place;
        let shown = |place: &Place| {
            let written = place.text.get(place.span.range()).unwrap_or_default();
            one_line(&written[..written.floor_char_boundary(LONGEST_TEXT)])
        };
        let places = [&found.place].into_iter().chain(found.related.first().map(|(place, _)| place));
        let near = text.floor_char_boundary(span.start().saturating_sub(CONTEXT_BYTES))
            ..text.floor_char_boundary(span.start() + CONTEXT_BYTES);
        let digest_of = |line: Span| {
            format!(
                "{:08x}",
                digest([text.get(line.start().max(near.start)..line.end().min(near.end)).unwrap_or_default()])
            )
        };
        Entry {
            path: relative(path, folder_of(baseline)),
            code: found.code().to_owned(),
            text: places.map(shown).collect::<Vec<_>>().join(" | "),
            message: pattern!(r"(\blines? |\w:)\d+(?:(?:, | or | and )\d+)*\b|\b\d+( lines)")
                .replace_all(found.message(), "$1#$2")
                .into_owned(),
            line: digest_of(text.line_at(span.start())),
            above: digest_of(text.line(text.line_of(span.start()).saturating_sub(1))),
            wording: REWORDINGS.iter().find(|(family, _)| *family == found.check().family()).map(|&(_, count)| count),
        }
    }
}

/// Its entries by file, or why it cannot be read.
struct Baseline(Result<FxHashMap<PathBuf, Vec<Entry>>, String>);

impl Query for Baseline {
    fn compute(snapshot: &Snapshot, path: &Path) -> Baseline {
        Baseline(read(snapshot, path).map(|entries| {
            let mut by_file: FxHashMap<PathBuf, Vec<Entry>> = FxHashMap::default();
            entries
                .into_iter()
                .for_each(|it| by_file.entry(normalize(&folder_of(path).join(&it.path))).or_default().push(it));
            by_file
        }))
    }
}

fn read(snapshot: &Snapshot, path: &Path) -> Result<Vec<Entry>, String> {
    let text = snapshot.source_of_any_size(path)?.text;
    if text.as_str().trim().is_empty() {
        return Ok(Vec::new());
    }
    let is_no_baseline = |error: serde_json::Error| format!("it is not a baseline: {error}");
    let json: serde_json::Value = serde_json::from_str(&text).map_err(is_no_baseline)?;
    match json["version"].as_u64() {
        Some(version) if version > VERSION => {
            Err(format!("it has format {version}, and this Kleene reads {VERSION}. Upgrade Kleene"))
        }
        _ => Ok(Stored::deserialize(json).map_err(is_no_baseline)?.findings),
    }
}

pub fn baseline_problem(snapshot: &Snapshot, baseline: &Path) -> Option<String> {
    snapshot.get::<Baseline>(baseline).0.as_ref().err().cloned()
}

/// Takes the findings that the file's baseline has out of the list, and gives their number.
pub(crate) fn hide_known(snapshot: &Snapshot, path: &Path, diagnostics: &mut Vec<Diagnostic>) -> usize {
    let Some(file) = (!diagnostics.is_empty()).then(|| baseline_for(snapshot, path)).flatten() else { return 0 };
    let baseline = snapshot.get::<Baseline>(&file);
    let Some(known) = baseline.0.as_ref().ok().and_then(|by_file| by_file.get(path)) else { return 0 };
    let current: Vec<Entry> = diagnostics.iter().map(|found| Entry::of(found, &file)).collect();
    let mut matching = Matching { known: known.iter().collect(), new: current.iter().enumerate().collect() };
    // From the surest match on, so that of two faults alike it is the new one that is left.
    matching.by(|it| (&it.code, &it.text, &it.message, &it.line, &it.above));
    matching.by(|it| (&it.code, &it.text, &it.message, &it.line));
    matching.by(|it| (&it.code, &it.text, &it.message));
    // A later release may word it otherwise, and leave names out. One that it adds may be a new fault.
    matching.by(|it| (&it.code, &it.text, &it.line, &it.above, it.names()));
    matching.by(|it| (&it.code, &it.text, &it.line, it.names()));
    matching.by_and(
        |it| (&it.code, &it.text, &it.line),
        |old, new| {
            let (old, new) = (old.names(), new.names());
            !new.is_empty() && new.iter().all(|name| old.contains(name))
        },
    );
    // A finding about a whole file, or about two rules, may underline something else once lines have moved.
    matching.by(|it| (&it.code, sorted(it.message.split([' ', ',', '.']))));
    // Another parser may stop at another place, and give another cause.
    let unparsed = current.iter().zip(&*diagnostics).find(|(_, found)| found.get::<DoesNotParse>().is_some());
    if let Some((unparsed, _)) = unparsed {
        matching.by_and(|it| (&it.code, it.message.split(':').next()), |_, new| new == unparsed);
    }
    matching.across_wordings(|it| (&it.code, it.underlined(), &it.line, &it.above));
    matching.across_wordings(|it| (&it.code, it.underlined(), &it.line));

    let before = diagnostics.len();
    let mut indices = 0..;
    diagnostics
        .retain(|_| indices.next().is_some_and(|index| matching.new.binary_search_by_key(&index, |it| it.0).is_ok()));
    before - diagnostics.len()
}

/// The text of a baseline with these findings. Old entries stay if `was_checked` denies their file and code.
pub fn baseline_text(
    snapshot: &Snapshot,
    baseline: &Path,
    found: &[Diagnostic],
    was_checked: impl Fn(&Path, &str) -> bool,
) -> Result<String, String> {
    let mut findings = if snapshot.kind(baseline).is_some() { read(snapshot, baseline)? } else { Vec::new() };
    findings.retain(|entry| {
        let file = normalize(&folder_of(baseline).join(&entry.path));
        snapshot.is_file(&file) && !was_checked(&file, &entry.code)
    });
    findings
        .extend(found.iter().filter(|it| it.code() != internal_error::CHECK.code).map(|it| Entry::of(it, baseline)));
    findings.sort();
    serde_json::to_string_pretty(&Stored { version: VERSION, findings })
        .map(|json| json + "\n")
        .map_err(|it| it.to_string())
}

fn sorted<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut words: Vec<&str> = words.collect();
    words.sort_unstable();
    words
}

struct Matching<'a> {
    known: Vec<&'a Entry>,
    /// Each with its index among the file's findings.
    new: Vec<(usize, &'a Entry)>,
}

impl<'a> Matching<'a> {
    /// Pairs off the entries and the findings that have one key.
    fn by<Key: Hash + Eq>(&mut self, key: impl Fn(&'a Entry) -> Key) {
        self.by_and(key, |_, _| true);
    }

    /// The same, for entries in another wording, whose names say nothing about the fault.
    fn across_wordings<Key: Hash + Eq>(&mut self, key: impl Fn(&'a Entry) -> Key) {
        // Of two faults on one token, the entry is more likely about the one that reads more like it.
        for least in (0..10).rev() {
            self.by_and(&key, |old, new| old.wording != new.wording && old.likeness(new) >= least);
        }
    }

    /// Pairs off those that have one key and also `fit`.
    fn by_and<Key: Hash + Eq>(&mut self, key: impl Fn(&'a Entry) -> Key, fit: impl Fn(&Entry, &Entry) -> bool) {
        // Thousands of findings may share a key, and comparing each with all would take quadratic time.
        const MOST_COMPARED: usize = 32;
        if self.new.is_empty() {
            return;
        }
        let mut by_key: FxHashMap<Key, Vec<&'a Entry>> = FxHashMap::default();
        self.known.drain(..).for_each(|entry| by_key.entry(key(entry)).or_default().push(entry));
        self.new.retain(|(_, new)| {
            let Some(known) = by_key.get_mut(&key(new)) else { return true };
            let from_end = known.iter().rev().take(MOST_COMPARED).position(|old| fit(old, new));
            from_end.map(|from_end| known.remove(known.len() - 1 - from_end)).is_none()
        });
        self.known = by_key.into_values().flatten().collect();
        self.known.sort();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(message: &str, wording: Option<u32>) -> Entry {
        let [path, code, text, line, above] = Default::default();
        Entry { path, code, text, message: message.to_owned(), line, above, wording }
    }

    #[test]
    fn of_two_faults_on_one_token_the_one_that_reads_like_the_entry_is_hidden() {
        let old = entry("The description is too long, so Codex cuts it.", None);
        let kept = entry("`description` is too long, so Codex and Gemini cut it.", Some(1));
        let added = entry("`description` has a tag, so Copilot drops the skill.", Some(1));
        for current in [[&kept, &added], [&added, &kept]] {
            let mut matching = Matching { known: vec![&old], new: current.into_iter().enumerate().collect() };
            matching.across_wordings(|it| &it.line);
            assert_eq!(matching.new.iter().map(|(_, it)| &it.message).collect::<Vec<_>>(), [&added.message]);
        }
    }
}
