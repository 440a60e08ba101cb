//! Stage 2: the places that may already state a branch's intent. They are leads, and prove nothing.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::paths::relative;
use kleene_syntax::wording::{and, code, count, excerpt, one_line};
use kleene_syntax::{Span, Text};
use serde::Serialize;

use super::rarity::{Hit, Names};
use crate::model::branches::{Branch, Branches};
use crate::model::membership::is_in_map;

const INSTRUCTION_FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];
const PROSE_ENDINGS: [&str; 5] = ["md", "mdx", "txt", "rst", "adoc"];
const MOST_OF_A_KIND: usize = 4;
const NEARBY_LINES: usize = 8;
const LONGEST_EXCERPT: usize = 160;

pub struct Commit {
    pub id: String,
    pub message: String,
}

/// The latest commits of the repository, or why they are not known.
pub type History = Result<Vec<Commit>, String>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum LeadKind {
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

#[derive(Default)]
pub(crate) struct LeadSearch {
    /// For each branch, the best first within each kind of source.
    pub(crate) leads: Vec<Vec<Lead>>,
    pub(crate) searched: Vec<String>,
    /// The sources that are not there, each with the reason.
    pub(crate) not_searched: Vec<String>,
    /// The names that too many branches or lines have, the commonest first.
    pub(crate) common: Vec<String>,
}

pub(crate) struct LocatedBranch<'a> {
    pub(crate) path: &'a Path,
    pub(crate) file: &'a Branches,
    pub(crate) branch: &'a Branch,
}

/// A text to search. A commit's message has no lines to cite.
pub(super) struct Haystack {
    pub(super) kind: LeadKind,
    name: String,
    pub(super) text: Text,
}

pub(crate) fn search(
    snapshot: &Snapshot,
    root: &Path,
    subjects: &[LocatedBranch<'_>],
    history: &History,
) -> LeadSearch {
    let mut search = LeadSearch::default();
    let haystacks = search.gather(snapshot, root, subjects, history);
    let names = Names::new(subjects, &haystacks);
    let lead = |hit: &Hit| {
        let Haystack { kind, name, text } = &haystacks[hit.haystack];
        let place = if *kind == LeadKind::Commit { name.clone() } else { format!("{name}:{}", hit.line + 1) };
        Lead {
            kind: *kind,
            place,
            names: hit.names.clone(),
            text: excerpt(&text[text.line(hit.line)], LONGEST_EXCERPT),
        }
    };
    for (index, (subject, best)) in subjects.iter().zip(names.best_hits(MOST_OF_A_KIND)).enumerate() {
        let nearby = comments(root, subject, |comment| names.telling_in(index, comment));
        let mut leads: Vec<Lead> = best.iter().map(lead).chain(nearby).collect();
        leads.sort_by_key(|lead| lead.kind);
        search.leads.push(leads);
    }
    search.common = names.common();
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

/// The comments right next to the branch, and those a little further off that name it.
fn comments(root: &Path, subject: &LocatedBranch<'_>, names_in: impl Fn(&str) -> Vec<String>) -> Vec<Lead> {
    let (text, all, line) = (&subject.file.text, &subject.file.comments, subject.branch.line - 1);
    let first = all.partition_point(|comment| text.line_of(comment.end()) + NEARBY_LINES < line);
    let nearby = all[first..].iter().take(4 * NEARBY_LINES).map(|&comment| text.trim(comment));
    let lead = |comment: Span| {
        let (start, end) = (text.line_of(comment.start()), text.line_of(comment.end()));
        let names = names_in(&text[comment]);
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
