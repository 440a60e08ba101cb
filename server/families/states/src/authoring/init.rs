//! `kleene states init`: a document for each branch that has none. What people wrote is never touched.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::fix::FileWrite;
use kleene_lint::page::{Page, markdown};
use kleene_lint::report::Report;
use kleene_project::paths::relative;
use kleene_project::root::root_of;
use kleene_project::settings::Config;
use kleene_syntax::edit;
use kleene_syntax::source_code::Language;
use kleene_syntax::wording::{code, count, whole_code};
use kleene_syntax::words::name_parts;
use serde::Serialize;

use super::leads;
use super::leads::{History, Lead, LocatedBranch};
use super::scan::UnreadFile;
use super::update::{Update, write};
use crate::model::binding::Binding;
use crate::model::branches::{Branch, Branches, SourceProblem};
use crate::model::document::Part;
use crate::model::id::Id;
use crate::model::manifest;
use crate::model::manifest::Manifest;
use crate::model::map::{Map, Source, State};

/// How a name reads them. The longer spellings come first.
const OPERATORS: [(&str, &str); 9] = [
    ("!==", "not"),
    ("!=", "not"),
    ("!", "not"),
    ("=>", ""),
    ("<=", "up to"),
    (">=", "from"),
    (" < ", "under"),
    (" > ", "over"),
    ("||", "or"),
];
const MOST_NAME_WORDS: usize = 6;
const LONGEST_NAME_WORD: usize = 24;

#[derive(Serialize)]
struct InitRecord<'a> {
    version: u32,
    path: String,
    added: Vec<AddedState<'a>>,
    moved: Vec<Id>,
    gone: Vec<Id>,
    unsure: Vec<Id>,
    problems: Vec<UnreadFile>,
}

#[derive(Serialize)]
struct AddedState<'a> {
    id: Id,
    path: String,
    file: &'a str,
    line: usize,
    condition: &'a str,
}

pub fn init(
    snapshot: &Snapshot,
    domain: &str,
    folder: &Path,
    files: &[PathBuf],
    history: &History,
) -> Result<Update, String> {
    let (base, root) = (Config::of(snapshot).base(), root_of(snapshot, &folder.join(manifest::FILE)));
    let (readable, foreign): (Vec<_>, Vec<_>) = files.iter().partition(|file| Language::of(file).is_some());
    let joining: Vec<(String, PathBuf)> =
        readable.into_iter().map(|file| (relative(file, &root), file.clone())).collect();
    let map = Map::read(snapshot, folder, &joining);
    refuse_unknown(&map, base)?;
    if map.sources.is_empty() {
        return Err(format!("there is no source code to map; Kleene reads {}", Language::NAMES));
    }

    // A word is rare or common among all the branches, however few of them are new.
    let all = map.sources.iter().flat_map(|source| source.branches.all.iter().enumerate().map(move |it| (source, it)));
    let subjects: Vec<LocatedBranch<'_>> =
        all.clone().map(|(it, (_, branch))| LocatedBranch { path: &it.path, file: &it.branches, branch }).collect();
    let code_root = files.first().map_or(root, |file| root_of(snapshot, file));
    let search = leads::search(snapshot, &code_root, &subjects, history);

    let used = map.states.iter().map(|state| state.id.0).chain(map.manifest.as_ref().and_then(Manifest::last_id));
    let mut last_id = used.max().unwrap_or(0);
    let mut writes: Vec<FileWrite> = map.states.iter().filter_map(|state| refreshed(snapshot, &map, state)).collect();
    let (mut lines, mut added) = (Vec::new(), Vec::new());
    let new = all.zip(&search.leads).filter(|((source, (index, _)), _)| source.unmapped.binary_search(index).is_ok());
    for ((source, (_, branch)), leads) in new {
        last_id = last_id.checked_add(1).ok_or("the map has run out of ids")?;
        let (id, name) = (Id(last_id), name(branch));
        let path = folder.join(format!("{id}-{}.md", name.join("-")));
        let text = document(&format!("{id} — {}", name.join(" ")), &source.name, branch, &search.searched, leads);
        lines.push(format!("Added {id}: {} at {}:{}", branch.quoted(), source.name, branch.line));
        let (file, line, condition) = (&source.name, branch.line, &branch.quote);
        added.push(AddedState { id, path: relative(&path, base), file, line, condition });
        writes.extend(write(snapshot, &path, text));
    }
    // Written last, so that a run which was cut short gives out the same ids when it is repeated.
    writes.extend(write(snapshot, &folder.join(manifest::FILE), manifest_text(&map, domain, last_id)?));

    let known = map.sources.iter().filter_map(|source| UnreadFile::of(source.name.clone(), &source.branches));
    let foreign =
        foreign.into_iter().filter_map(|it| UnreadFile::of(relative(it, base), &snapshot.get::<Branches>(it)));
    Ok(Update { writes, report: report(&map, base, added, lines, known.chain(foreign).collect()) })
}

/// `lines` tell of the added states.
fn report(
    map: &Map,
    base: &Path,
    added: Vec<AddedState<'_>>,
    mut lines: Vec<String>,
    problems: Vec<UnreadFile>,
) -> Report {
    let mut list = |wanted: fn(&Binding) -> bool, words: &str| -> Vec<Id> {
        let states = map.states.iter().filter(|state| wanted(&state.binding));
        let describe = |state: &&State| {
            let quote = state.document.citation.quote.as_ref().map(|quote| code(&quote.text)).unwrap_or_default();
            lines.push(format!("{} ({quote}) {words}", state.id));
        };
        states.inspect(describe).map(|state| state.id).collect()
    };
    let moved = list(|it| matches!(it, Binding::Moved(_)), "has moved, and its line is updated");
    let gone = list(|it| *it == Binding::Gone, "is gone from the code; its document is kept");
    let unsure = list(
        |it| matches!(it, Binding::Unsure(_)),
        "cannot be told from an identical condition; see `kleene check`, then run this again",
    );
    let (mut page, path, kept) = (Page::default(), relative(&map.folder, base), map.states.len() - gone.len());
    page.list(lines)
        .paragraph(format!("{path}: {} added, {kept} kept, {} gone.", count(added.len(), "state"), gone.len()))
        .list(problems.iter().map(|problem| problem.message.clone()));
    Report::new(true, page, &InitRecord { version: 1, path, added, moved, gone, unsure, problems })
}

/// A map that is only partly known could be given a second document for a branch, or an id twice.
pub(crate) fn refuse_unknown(map: &Map, base: &Path) -> Result<(), String> {
    if let Some(path) = map.unread.first() {
        return Err(format!(
            "{} cannot be read, so nothing was written. `kleene check` says why",
            relative(path, base)
        ));
    }
    if map.manifest.as_ref().is_some_and(|manifest| !manifest.is_known_version()) {
        let path = relative(&map.folder.join(manifest::FILE), base);
        return Err(format!("{path} does not have `version: {}`, so nothing was written", manifest::VERSION));
    }
    Ok(())
}

fn refreshed(snapshot: &Snapshot, map: &Map, state: &State) -> Option<FileWrite> {
    let (_, branch) = map.branch_of(state)?;
    let (sheet, citation) = (&state.document.sheet, &state.document.citation);
    // A record would hold a document that cites a later line of its condition to the first one.
    let may_pin =
        matches!(state.binding, Binding::Moved(_)) || citation.lines.is_some_and(|lines| lines.first == branch.line);
    write(snapshot, &state.path, edit::apply(&sheet.text, &may_pin.then(|| citation.pin(sheet, branch))?))
}

fn manifest_text(map: &Map, domain: &str, last_id: u32) -> Result<String, String> {
    let is_readable = |source: &&Source| {
        !matches!(source.branches.problem, Some(SourceProblem::Missing | SourceProblem::Unsupported(_)))
    };
    let is_listed = |source: &&Source| source.named_at.0.ends_with(manifest::FILE) && !source.named_at.1.is_empty();
    let files: Vec<String> =
        map.sources.iter().filter(is_readable).filter(|it| !is_listed(it)).map(|it| it.name.clone()).collect();
    match &map.manifest {
        None => Ok(Manifest::create(domain, last_id, &files)),
        Some(old) => old.extended(last_id, &files).ok_or(format!("`files` in {} is not a plain list", manifest::FILE)),
    }
}

fn name(branch: &Branch) -> Vec<String> {
    let condition = [branch.subject.as_deref().unwrap_or_default(), &branch.quote].join(" ");
    let spoken =
        OPERATORS.iter().fold(condition, |text, (operator, words)| text.replace(operator, &format!(" {words} ")));
    let words = name_parts(&spoken).into_iter().filter(|word| word.len() <= LONGEST_NAME_WORD && word.is_ascii());
    let words: Vec<String> =
        words.filter(|word| !["self", "this", "let"].contains(&&**word)).take(MOST_NAME_WORDS).collect();
    if words.is_empty() { vec!["state".to_owned()] } else { words }
}

fn document(title: &str, file: &str, branch: &Branch, searched: &[String], leads: &[Lead]) -> String {
    let [behaviour, intent, transitions, confirmation] = Part::REQUIRED.map(Part::title);
    let function = Some(&branch.function).filter(|it| !it.is_empty()).map(|it| format!(", in {}", code(it)));
    let leads: String = leads.iter().map(|lead| format!("- {}\n", markdown(&lead.describe()))).collect();
    let leads = if leads.is_empty() { leads } else { format!("## {}\n{leads}\n", Part::Leads.title()) };
    format!(
        "# State: {title}\n\n\
         **Intent status:** UNDEFINED  \n\
         **Source:** (none found — searched {searched})\n\n\
         ## {behaviour}\n\
         When {condition}{function}:\n\
         TODO: say what the user meets.\n\n\
         File: {location}\n\
         {record}\n\n\
         ## {intent}\n\
         TODO: give the intent and its source, or a prediction, or say that none is stated.\n\n\
         {leads}\
         ## {transitions}\n\
         **Enters from:**\n\
         - TODO: link the states that lead here, or write None.\n\n\
         **Exits to:**\n\
         - TODO: link the states that follow, or write None.\n\n\
         ## {confirmation}\n\
         Yes — no intent is defined yet.\n",
        searched = searched.iter().map(|it| it.split(" (").next().unwrap_or(it)).collect::<Vec<_>>().join(", "),
        condition = branch.quoted(),
        function = function.unwrap_or_default(),
        location = whole_code(&format!("{file}:{}", branch.line)),
        record = branch.record,
    )
}
