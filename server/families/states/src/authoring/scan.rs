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
use kleene_syntax::wording::{code, count};
use serde_json::{Value, json};

use super::leads;
use super::leads::{History, Subject};
use crate::model::branches::Branches;
use crate::model::id::Id;

/// Whether a file that a walk meets is code, even if in a language that cannot be read.
pub fn is_source_code(path: &Path) -> bool {
    Language::of(path).is_some() || other_language(path).is_some()
}

/// It passes if every file was read whole. Without a history, no leads are looked for.
pub fn scan(snapshot: &Snapshot, files: &[PathBuf], history: Option<&History>) -> Report {
    let base = Config::of(snapshot).base();
    let scanned: Vec<(&Path, Arc<Branches>)> = files.iter().map(|path| (&**path, snapshot.get(path))).collect();
    let subjects =
        scanned.iter().flat_map(|(path, file)| file.all.iter().map(move |branch| Subject { path, file, branch }));
    let subjects: Vec<Subject<'_>> = subjects.collect();
    let search = files
        .first()
        .zip(history)
        .map(|(first, history)| leads::search(snapshot, &root_of(snapshot, first), &subjects, history));

    let (mut page, mut states) = (Page::default(), Vec::new());
    for (index, Subject { path, file, branch }) in subjects.iter().enumerate() {
        let (id, name) = (Id(index as u32 + 1), relative(path, base));
        let function = Some(&*branch.function).filter(|function| !function.is_empty());
        let leads = search.as_ref().map_or(&[][..], |search| &search.leads[index]);
        let place =
            format!("{name}:{}{}", branch.line, function.map(|it| format!(" in {}", code(it))).unwrap_or_default());
        page.paragraph(format!("{id} {place}: {}", branch.quoted())).list(leads.iter().map(leads::Lead::describe));
        states.push(json!({
            "id": id, "file": name, "line": branch.line, "condition": &file.text[branch.span], "function": function,
            "kind": branch.kind, "subject": branch.subject, "status": "UNDEFINED", "leads": leads,
        }));
    }
    page.paragraph(format!("{} in {}.", count(states.len(), "state"), count(files.len(), "file")));
    if let Some(search) = &search {
        page.paragraph(format!(
            "Searched for existing intent: {}. Leads define nothing: every state is UNDEFINED.",
            search.searched.join(", ")
        ));
        page.list(search.not_searched.iter().map(|source| format!("Not searched: {source}")));
    }
    let problems = problems(scanned.iter().map(|(path, file)| (relative(path, base), &**file)), &mut page);
    let passed = problems.is_empty();
    let (searched, not_searched) = search.map(|it| (it.searched, it.not_searched)).unwrap_or_default();
    let data = json!({"version": 1, "states": states, "sources_searched": searched, "sources_not_searched": not_searched, "problems": problems});
    Report { passed, page, data }
}

/// Lists the files that could not be read whole.
pub(crate) fn problems<'a>(files: impl Iterator<Item = (String, &'a Branches)>, page: &mut Page) -> Vec<Value> {
    let problems = files.filter_map(|(name, file)| {
        let problem = file.problem.as_ref()?;
        let message = format!("{name} {}.", problem.describe());
        Some((json!({"file": name, "kind": problem.name(), "message": message}), message))
    });
    let (data, lines): (Vec<Value>, Vec<String>) = problems.unzip();
    page.list(lines);
    data
}
