//! The helpers that run the checks' tests.
//!
//! A line of carets marks a finding on the line above: `#   ^^^^ warning: part of the message`.
//! `#<^^` starts at the margin, and `#<` marks only the first column. These lines are taken out before the files are checked.

use std::path::PathBuf;

use kleene_syntax::{ColumnUnit, edit};

use super::{Fixture, split};
use crate::fix::{Change, Fix};
use crate::{Check, Diagnostic, paths};

/// A finding's file, line, columns and severity, then what its message says.
type Mark = ((PathBuf, usize, usize, usize, String), String);

fn take_marks(files: &str) -> (String, Vec<Mark>) {
    let (mut plain, mut marks) = (String::new(), Vec::new());
    for (name, text) in split(files) {
        plain += &format!("//- {name}\n");
        let mut lines = 0;
        for line in text.split_inclusive('\n') {
            let carets = line
                .strip_prefix('#')
                .map(str::trim_start)
                .filter(|rest| rest.starts_with('^') || rest.starts_with("<^") || rest.starts_with("< "));
            let Some((carets, note)) = carets.and_then(|rest| rest.trim_end().split_once(' ')) else {
                plain += line;
                lines += 1;
                continue;
            };
            let end = if carets == "<" { 1 } else { line.find(carets).unwrap() + carets.len() };
            let start = if carets.starts_with('<') { 0 } else { end - carets.len() };
            let (label, words) = note.split_once(": ").expect("a mark is `severity: words`");
            marks.push(((Fixture::path(name), lines - 1, start, end, label.to_owned()), words.to_owned()));
        }
    }
    (plain, marks)
}

fn all_diagnostics(fixture: &Fixture) -> Vec<Diagnostic> {
    let snapshot = fixture.snapshot();
    fixture.files().iter().flat_map(|file| snapshot.diagnostics(file).diagnostics).collect()
}

/// The findings of one check are exactly those marked. Each of their fixes is tried as well.
#[track_caller]
pub(crate) fn check(check: &Check, files: &str) {
    compare(files, Some(check));
}

/// All findings are exactly those marked, each as `severity name: words`.
#[track_caller]
pub(crate) fn check_all(files: &str) {
    compare(files, None);
}

#[track_caller]
fn compare(files: &str, only: Option<&Check>) {
    let (plain, mut expected) = take_marks(files);
    let fixture = Fixture::new(&plain);
    let all = all_diagnostics(&fixture);
    let is_wanted = |found: &&Diagnostic| {
        let spoils_the_test = ["syntax/yaml", "syntax/internal_error"].contains(&found.code());
        only.is_none_or(|check| check.code == found.code()) || spoils_the_test
    };
    for found in all.iter().filter(is_wanted) {
        let (start, end) = found.place.range(ColumnUnit::Char);
        let label = format!("{} {}", found.severity().name(), if only.is_some() { "" } else { found.check().name() });
        let place = (found.place.path.clone(), start.line, start.column, end.column, label.trim().to_owned());
        let index = expected.iter().position(|(marked, words)| *marked == place && found.message().contains(words));
        expected.remove(
            index.unwrap_or_else(|| panic!("unexpected {place:?}: {}\nstill expected: {expected:#?}", found.message())),
        );
        for fix in found.fixes(&fixture.snapshot()) {
            assert_sound(&fixture, &all, found, &fix);
        }
    }
    assert!(expected.is_empty(), "not found: {expected:#?}");
}

/// A fix leaves fewer findings like its own, and breaks no syntax.
#[track_caller]
fn assert_sound(fixture: &Fixture, before: &[Diagnostic], finding: &Diagnostic, fix: &Fix) {
    let fixed = applied(fixture, fix);
    let after = all_diagnostics(&Fixture::new(&fixed));
    let alike = |all: &[Diagnostic]| {
        all.iter().filter(|found| (found.code(), found.message()) == (finding.code(), finding.message())).count()
    };
    let broken = |all: &[Diagnostic]| all.iter().filter(|found| found.check().family() == "syntax").count();
    assert!(alike(&after) < alike(before), "{:?} leaves its finding:\n{fixed}", fix.title);
    assert!(broken(&after) <= broken(before), "{:?} breaks the syntax:\n{fixed}", fix.title);
}

/// The files after a fix, as one string.
pub(crate) fn applied(fixture: &Fixture, fix: &Fix) -> String {
    let snapshot = fixture.snapshot();
    let mut files: Vec<(PathBuf, String)> =
        fixture.files().into_iter().map(|file| (file.clone(), snapshot.text(&file).unwrap().to_string())).collect();
    for change in &fix.changes {
        match change {
            Change::Edit { path, edits } => {
                files.iter_mut().filter(|file| file.0 == *path).for_each(|file| file.1 = edit::apply(&file.1, edits))
            }
            Change::Create { path, text } => files.push((path.clone(), text.clone())),
            Change::Rename { from, to } => files.iter_mut().for_each(|file| {
                file.0 = file.0.strip_prefix(from).map_or(file.0.clone(), |rest| paths::normalize(&to.join(rest)))
            }),
            Change::Encode { .. } => {}
        }
    }
    files.sort();
    files.iter().map(|(path, text)| format!("//- {}\n{text}", paths::relative(path, &Fixture::root()))).collect()
}

/// The first fix of a check whose title holds `title` turns `before` into `after`. Files that `after` leaves out stay the same.
#[track_caller]
pub(crate) fn check_fix(check: &Check, title: &str, before: &str, after: &str) {
    let fixture = Fixture::new(before);
    let all = all_diagnostics(&fixture);
    let offered = all
        .iter()
        .filter(|found| found.code() == check.code)
        .flat_map(|found| found.fixes(&fixture.snapshot()).into_iter().map(move |fix| (found, fix)));
    let offered: Vec<(&Diagnostic, Fix)> = offered.collect();
    let titles: Vec<&str> = offered.iter().map(|(_, fix)| fix.title.as_str()).collect();
    let (finding, fix) = offered
        .iter()
        .find(|(_, fix)| fix.title.contains(title))
        .unwrap_or_else(|| panic!("no fix {title:?} in {titles:#?}"));
    assert_sound(&fixture, &all, finding, fix);
    let fixed = applied(&fixture, fix);
    let (before, after) = (split(before), split(after));
    for (name, text) in split(&fixed) {
        assert_eq!(
            Some(&text),
            after.iter().chain(&before).find(|file| file.0 == name).map(|file| &file.1),
            "in {name}"
        );
    }
}

/// The titles of all the fixes of one check.
pub(crate) fn fix_titles(check: &Check, files: &str) -> Vec<String> {
    let fixture = Fixture::new(files);
    let found = all_diagnostics(&fixture).into_iter().filter(|found| found.code() == check.code);
    found.flat_map(|found| found.fixes(&fixture.snapshot())).map(|fix| fix.title).collect()
}

/// The fixture without its `$0`, and the file and offset where that stood.
pub(crate) fn at_cursor(files: &str) -> (Fixture, PathBuf, usize) {
    let (path, offset) =
        split(files).iter().find_map(|(name, text)| Some((Fixture::path(name), text.find("$0")?))).expect("a `$0`");
    (Fixture::new(&files.replacen("$0", "", 1)), path, offset)
}

/// The hover at `$0`, as plain text.
pub(crate) fn hover_text(files: &str) -> String {
    let (fixture, path, offset) = at_cursor(files);
    fixture.snapshot().hover(&path, offset).map(|hover| hover.page.to_text()).unwrap_or_default()
}
