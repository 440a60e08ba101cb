//! `kleene states scan`: every branch of some files, with its leads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_project::paths::relative;
use kleene_project::root::root_of;
use kleene_project::settings::Config;
use kleene_syntax::source_code::{Language, other_language};
use kleene_syntax::wording::{and, code, count};
use serde::Serialize;

use super::importers::{Importer, importers};
use super::leads;
use super::leads::{History, Lead, LeadSearch, LocatedBranch};
use crate::model::branches::{BranchKind, Branches};
use crate::model::document::Status;
use crate::model::id::Id;

/// On the page. The record has them all.
const MOST_SUGGESTED: usize = 20;

pub struct Scan {
    pub report: Report,
    /// The report lists these too.
    pub problems: Vec<UnreadFile>,
}

/// A file that could not be read whole.
#[derive(Serialize)]
pub struct UnreadFile {
    file: String,
    kind: &'static str,
    pub message: String,
}

impl UnreadFile {
    pub(crate) fn of(file: String, branches: &Branches) -> Option<UnreadFile> {
        let problem = branches.problem.as_ref()?;
        Some(UnreadFile { message: format!("{file} {}.", problem.describe()), file, kind: problem.name() })
    }
}

#[derive(Serialize)]
struct ScanRecord<'a> {
    version: u32,
    states: Vec<ScannedState<'a>>,
    sources_searched: &'a [String],
    sources_not_searched: &'a [String],
    common_words: &'a [String],
    suggested_files: &'a [Importer],
    problems: &'a [UnreadFile],
}

#[derive(Serialize)]
struct ScannedState<'a> {
    id: Id,
    file: String,
    line: usize,
    condition: &'a str,
    function: Option<&'a str>,
    kind: BranchKind,
    subject: Option<&'a str>,
    status: &'static str,
    leads: &'a [Lead],
}

/// Whether a file that a walk meets is code, even if in a language that cannot be read.
pub fn is_source_code(path: &Path) -> bool {
    Language::of(path).is_some() || other_language(path).is_some()
}

/// It passes if every file was read whole. Without a history, no leads are looked for.
pub fn scan(snapshot: &Snapshot, files: &[PathBuf], history: Option<&History>) -> Scan {
    let base = Config::of(snapshot).base();
    let scanned: Vec<(&Path, Arc<Branches>)> = files.iter().map(|path| (&**path, snapshot.get(path))).collect();
    let subjects =
        scanned.iter().flat_map(|(path, file)| file.all.iter().map(move |branch| LocatedBranch { path, file, branch }));
    let subjects: Vec<LocatedBranch<'_>> = subjects.collect();
    let search = files
        .first()
        .zip(history)
        .map(|(first, history)| leads::search(snapshot, &root_of(snapshot, first), &subjects, history));

    let (mut page, mut states) = (Page::default(), Vec::new());
    for (index, LocatedBranch { path, file, branch }) in subjects.iter().enumerate() {
        let (id, name) = (Id(index as u32 + 1), relative(path, base));
        let function = Some(&*branch.function).filter(|function| !function.is_empty());
        let leads = search.as_ref().map_or(&[][..], |search| &search.leads[index]);
        let place =
            format!("{name}:{}{}", branch.line, function.map(|it| format!(" in {}", code(it))).unwrap_or_default());
        page.paragraph(format!("{id} {place}: {}", branch.quoted())).list(leads.iter().map(Lead::describe));
        states.push(ScannedState {
            id,
            file: name,
            line: branch.line,
            condition: &file.text[branch.span],
            function,
            kind: branch.kind,
            subject: branch.subject.as_deref(),
            status: Status::Undefined.name(),
            leads,
        });
    }
    page.paragraph(format!("{} in {}.", count(states.len(), "state"), count(files.len(), "file")));
    search.iter().for_each(|search| add_search(&mut page, search));
    let suggested_files = &importers(snapshot, files);
    add_suggestions(&mut page, suggested_files);
    let problems: Vec<_> =
        scanned.iter().filter_map(|(path, file)| UnreadFile::of(relative(path, base), file)).collect();
    page.list(problems.iter().map(|problem| problem.message.clone()));
    let (sources_searched, sources_not_searched, common_words) =
        search.as_ref().map(|it| (&*it.searched, &*it.not_searched, &*it.common)).unwrap_or_default();
    let record = ScanRecord {
        version: 1,
        states,
        sources_searched,
        sources_not_searched,
        common_words,
        suggested_files,
        problems: &problems,
    };
    Scan { report: Report::new(problems.is_empty(), page, &record), problems }
}

fn add_search(page: &mut Page, search: &LeadSearch) {
    page.paragraph(format!(
        "Searched for existing intent: {}. Leads define nothing: every state is UNDEFINED.",
        search.searched.join(", ")
    ));
    let common = (!search.common.is_empty())
        .then(|| format!("Too common to give a lead alone: {}", and(search.common.iter().map(code))));
    page.list(search.not_searched.iter().map(|source| format!("Not searched: {source}")).chain(common));
}

fn add_suggestions(page: &mut Page, importers: &[Importer]) {
    if !importers.is_empty() {
        let more = importers.get(MOST_SUGGESTED..).filter(|rest| !rest.is_empty());
        page.paragraph(
            "These files import the given ones and branch on their names, so they may belong to the domain:",
        );
        page.list(
            importers
                .iter()
                .take(MOST_SUGGESTED)
                .map(Importer::describe)
                .chain(more.map(|rest| format!("And {} more, which `--format json` lists.", rest.len()))),
        );
    }
}
