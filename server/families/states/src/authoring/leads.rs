//! Stage 2: the places that may already state a branch's intent. They are leads, and prove nothing.

use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use kleene_db::Snapshot;
use kleene_project::paths::{file_name, relative};
use kleene_syntax::wording::{and, code, count, excerpt, one_line};
use kleene_syntax::words::name_parts;
use kleene_syntax::{Span, Text, pattern};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::model::branches::{Branch, Branches};
use crate::model::membership::is_in_map;

const INSTRUCTION_FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];
const PROSE_ENDINGS: [&str; 5] = ["md", "mdx", "txt", "rst", "adoc"];
const MOST_OF_A_KIND: usize = 4;
/// For each kind of source. A name that is in more places than this says little.
const MOST_PLACES_FOR_A_NAME: usize = 40;
const NEARBY_LINES: usize = 8;
const LONGEST_EXCERPT: usize = 160;
/// Words of the languages themselves, and names that any code has.
const COMMON: &str = "true false none null undefined self this typeof instanceof length value result error some \
    string number object index match await main test data item type name isinstance includes is_empty is_some is_none";

pub struct Commit {
    pub id: String,
    pub message: String,
}

/// The latest commits of the repository, or why they are not known.
pub type History = Result<Vec<Commit>, String>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
enum LeadKind {
    Document,
    Instructions,
    Comment,
    Commit,
}

#[derive(Serialize)]
pub(crate) struct Lead {
    kind: LeadKind,
    /// `path:line` from the root, or `commit 1a2b3c4`.
    place: String,
    /// The branch's names that are there. None for a comment that is simply next to it.
    names: Vec<String>,
    text: String,
}

impl Lead {
    pub(crate) fn describe(&self) -> String {
        let names = if self.names.is_empty() {
            "is next to it".to_owned()
        } else {
            format!("names {}", and(self.names.iter().map(code)))
        };
        format!("{} {names}: {}", code(&self.place), code(&self.text))
    }
}

pub(crate) struct LeadSearch {
    /// For each branch, the best first within each kind of source.
    pub(crate) leads: Vec<Vec<Lead>>,
    pub(crate) searched: Vec<String>,
    /// The sources that are not there, each with the reason.
    pub(crate) not_searched: Vec<String>,
}

pub(crate) struct LocatedBranch<'a> {
    pub(crate) path: &'a Path,
    pub(crate) file: &'a Branches,
    pub(crate) branch: &'a Branch,
}

/// A text to search. A commit's message has no lines to cite.
struct Haystack {
    kind: LeadKind,
    name: String,
    text: Text,
}

pub(crate) fn search(
    snapshot: &Snapshot,
    root: &Path,
    subjects: &[LocatedBranch<'_>],
    history: &History,
) -> LeadSearch {
    let mut search = LeadSearch { leads: Vec::new(), searched: Vec::new(), not_searched: Vec::new() };
    let haystacks = search.gather(snapshot, root, subjects, history);
    let names: Vec<Vec<String>> = subjects.iter().map(names).collect();
    let places = find_names(&haystacks, names.iter().flatten());
    for (subject, names) in subjects.iter().zip(&names) {
        let mut hits: FxHashMap<(usize, usize), Vec<String>> = FxHashMap::default();
        for name in names {
            places
                .get(&**name)
                .into_iter()
                .flatten()
                .for_each(|&place| hits.entry(place).or_default().push(name.clone()));
        }
        let mut hits: Vec<_> = hits.into_iter().collect();
        hits.sort_by_key(|&((haystack, line), ref names)| {
            (haystacks[haystack].kind, usize::MAX - names.len(), haystack, line)
        });
        let best = hits
            .chunk_by(|a, b| haystacks[a.0.0].kind == haystacks[b.0.0].kind)
            .flat_map(|it| it.iter().take(MOST_OF_A_KIND));
        let lead = |((haystack, line), names): &((usize, usize), Vec<String>)| {
            let Haystack { kind, name, text } = &haystacks[*haystack];
            let place = if *kind == LeadKind::Commit { name.clone() } else { format!("{name}:{}", line + 1) };
            Lead { kind: *kind, place, names: names.clone(), text: excerpt(&text[text.line(*line)], LONGEST_EXCERPT) }
        };
        let mut leads: Vec<Lead> = best.map(lead).chain(comments(root, subject, names)).collect();
        leads.sort_by_key(|lead| lead.kind);
        search.leads.push(leads);
    }
    search
}

impl LeadSearch {
    fn gather(
        &mut self,
        snapshot: &Snapshot,
        root: &Path,
        subjects: &[LocatedBranch<'_>],
        history: &History,
    ) -> Vec<Haystack> {
        let read = |kind: LeadKind, path: &Path| {
            Some(Haystack { kind, name: relative(path, root), text: snapshot.text(path)? })
        };
        let is_prose = |path: &&PathBuf| {
            path.extension().is_some_and(|ending| PROSE_ENDINGS.iter().any(|it| ending == *it))
                && !is_in_map(snapshot, path)
        };
        let documents = snapshot.walk(&root.join("docs")).unwrap_or_default();
        let mut haystacks: Vec<Haystack> =
            documents.iter().filter(is_prose).filter_map(|it| read(LeadKind::Document, it)).collect();
        self.note("docs/", if haystacks.is_empty() { Err("no documents") } else { Ok(()) });

        // Agents read these files in every folder from the root down to the code.
        let folders =
            subjects.iter().flat_map(|it| it.path.ancestors().skip(1).take_while(|above| above.starts_with(root)));
        let mut folders: Vec<&Path> = folders.chain([root]).collect();
        folders.sort();
        folders.dedup();
        for name in INSTRUCTION_FILES {
            let before = haystacks.len();
            haystacks.extend(folders.iter().filter_map(|folder| read(LeadKind::Instructions, &folder.join(name))));
            self.note(name, if haystacks.len() == before { Err("no such file") } else { Ok(()) });
        }
        self.note("nearby comments", Ok(()));
        match history {
            Ok(commits) => self.note(&format!("commit messages ({})", count(commits.len(), "commit")), Ok(())),
            Err(reason) => self.note("commit messages", Err(reason)),
        }
        haystacks.extend(history.iter().flatten().map(|commit| Haystack {
            kind: LeadKind::Commit,
            name: format!("commit {}", commit.id),
            text: Text::new(one_line(&commit.message)),
        }));
        haystacks
    }

    fn note(&mut self, source: &str, outcome: Result<(), &str>) {
        match outcome {
            Ok(()) => self.searched.push(source.to_owned()),
            Err(reason) => self.not_searched.push(format!("{source} ({reason})")),
        }
    }
}

/// Its terms, its function and its file. Of `user.plan`, only `plan` is a term.
fn names(subject: &LocatedBranch<'_>) -> Vec<String> {
    let branch = subject.branch;
    let tokens = pattern!(r"[a-z_]\w*(?:-[a-z]\w*)*(\??\.|::)?").captures_iter(&branch.quote);
    let terms = tokens.filter(|token| token.get(1).is_none()).map(|token| token[0].to_owned());
    let function = branch.function.rsplit('.').next().map(str::to_owned);
    let is_string =
        |name: &str| name.len() > 1 && ['"', '\''].iter().any(|it| branch.quote.contains(&format!("{it}{name}{it}")));
    let is_telling = |name: &String| {
        (name.len() > 3 || is_string(name)) && !COMMON.split(' ').any(|common| common.eq_ignore_ascii_case(name))
    };
    let mut names: Vec<String> = Vec::new();
    for name in terms.chain(function).filter(is_telling).take(16).chain([file_name(subject.path).to_owned()]) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    names
}

/// Prose writes `past_due` as "past due" or "past-due" too.
fn spellings(name: &str) -> Vec<String> {
    let parts = if name.contains('.') { Vec::new() } else { name_parts(name) };
    let apart = [" ", "-"].into_iter().filter(|_| parts.len() > 1).map(|separator| parts.join(separator));
    apart.chain([name.to_lowercase()]).collect()
}

fn is_whole_word(text: &str, span: Span) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    !text[..span.start()].ends_with(is_word) && !text[span.end()..].starts_with(is_word)
}

/// For each name, the indices of the haystacks and the lines that hold it.
fn find_names<'a>(
    haystacks: &[Haystack],
    names: impl Iterator<Item = &'a String>,
) -> FxHashMap<&'a str, Vec<(usize, usize)>> {
    let mut places: FxHashMap<&str, Vec<(usize, usize)>> = names.map(|name| (&**name, Vec::new())).collect();
    let (owners, needles): (Vec<&str>, Vec<String>) =
        places.keys().flat_map(|&name| spellings(name).into_iter().map(move |it| (name, it))).unzip();
    let Ok(matcher) = AhoCorasick::builder().ascii_case_insensitive(true).build(&needles) else { return places };
    let mut seen: FxHashMap<(&str, LeadKind), usize> = FxHashMap::default();
    for (index, Haystack { kind, text, .. }) in haystacks.iter().enumerate() {
        for found in matcher.find_overlapping_iter(text.as_str()).filter(|it| is_whole_word(text, it.range().into())) {
            let (name, place) = (owners[found.pattern()], (index, text.line_of(found.start())));
            let (own, seen) = (places.entry(name).or_default(), seen.entry((name, *kind)).or_default());
            if *seen < MOST_PLACES_FOR_A_NAME && own.last() != Some(&place) {
                own.push(place);
                *seen += 1;
            }
        }
    }
    places
}

/// The comments right next to the branch, and those a little further off that name it.
fn comments(root: &Path, subject: &LocatedBranch<'_>, names: &[String]) -> Vec<Lead> {
    let (text, all, line) = (&subject.file.text, &subject.file.comments, subject.branch.line - 1);
    let first = all.partition_point(|comment| text.line_of(comment.end()) + NEARBY_LINES < line);
    let nearby = all[first..].iter().take(4 * NEARBY_LINES).map(|&comment| text.trim(comment));
    let lead = |comment: Span| {
        let (start, end) = (text.line_of(comment.start()), text.line_of(comment.end()));
        let lower = text[comment].to_lowercase();
        let is_named = |name: &&String| {
            spellings(name)
                .iter()
                .any(|it| lower.match_indices(it).any(|(at, _)| is_whole_word(&lower, Span::at(at, it.len()))))
        };
        let names: Vec<String> = names.iter().filter(is_named).cloned().collect();
        let is_next = start <= line + 1 && line <= end + 1;
        let place = format!("{}:{}", relative(subject.path, root), start + 1);
        (is_next || (!names.is_empty() && start <= line + NEARBY_LINES)).then(|| {
            (
                start.abs_diff(line),
                Lead { kind: LeadKind::Comment, place, names, text: excerpt(&text[comment], LONGEST_EXCERPT) },
            )
        })
    };
    let mut leads: Vec<(usize, Lead)> = nearby.filter_map(lead).collect();
    leads.sort_by_key(|&(distance, _)| distance);
    leads.into_iter().take(MOST_OF_A_KIND).map(|(_, lead)| lead).collect()
}
