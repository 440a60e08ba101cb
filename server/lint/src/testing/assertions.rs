//! The helpers that run the checks' tests.
//!
//! A line of carets marks a finding on the line above: `#   ^^^^ warning: part of the message`.
//! `#<^^` starts at the margin, and `#<` marks only the first column. These lines are taken out before the files are checked.

use std::path::PathBuf;

use kleene_project::directives::Directives;
use kleene_project::paths;
use kleene_syntax::{ColumnUnit, edit};

use super::{Analysis, Fixture, split};
use crate::fix::{Change, Fix, Safety};
use crate::{Check, Diagnostic};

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
            marks.push(((<Fixture>::path(name), lines - 1, start, end, label.to_owned()), words.to_owned()));
        }
    }
    (plain, marks)
}

/// The YAML files that do not parse, and the files with a slip in a directive. A family by itself reports neither.
fn broken_files<A>(fixture: &Fixture<A>) -> Vec<PathBuf> {
    let snapshot = fixture.snapshot();
    let is_broken = |file: &PathBuf| {
        let has_bad_yaml = paths::is_yaml(file) && snapshot.yaml(file).is_some_and(|it| !it.errors().is_empty());
        has_bad_yaml || !snapshot.get::<Directives>(file).remarks.problems.is_empty()
    };
    fixture.files().into_iter().filter(is_broken).collect()
}

/// The findings of one check are exactly those marked. Each of their fixes is tried as well.
#[track_caller]
pub fn check<A: Analysis>(check: &Check, files: &str) {
    compare::<A>(files, Some(check));
}

/// All findings are exactly those marked, each as `severity name: words`.
#[track_caller]
pub fn check_all<A: Analysis>(files: &str) {
    compare::<A>(files, None);
}

#[track_caller]
fn compare<A: Analysis>(files: &str, only: Option<&Check>) {
    let (plain, mut expected) = take_marks(files);
    let fixture = Fixture::<A>::new(&plain);
    let all = fixture.all_diagnostics();
    let is_unparsed = |file: &PathBuf| paths::is_yaml(file) && fixture.snapshot().sound_yaml(file).is_none();
    let unparsed = fixture.files().into_iter().find(is_unparsed).filter(|_| all.is_empty() || expected.is_empty());
    assert_eq!(unparsed, None, "a file does not parse, so silence proves nothing");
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
fn assert_sound<A: Analysis>(fixture: &Fixture<A>, before: &[Diagnostic], finding: &Diagnostic, fix: &Fix) {
    let fixed = applied(fixture, fix);
    let fixed_fixture = Fixture::<A>::new(&fixed);
    let after = fixed_fixture.all_diagnostics();
    let alike = |all: &[Diagnostic]| {
        all.iter().filter(|found| (found.code(), found.message()) == (finding.code(), finding.message())).count()
    };
    let broken = |all: &[Diagnostic]| all.iter().filter(|found| found.check().family() == "syntax").count();
    assert!(alike(&after) < alike(before), "{:?} leaves its finding:\n{fixed}", fix.title);
    let keeps_syntax =
        broken(&after) <= broken(before) && broken_files(&fixed_fixture).len() <= broken_files(fixture).len();
    assert!(keeps_syntax, "{:?} breaks the syntax:\n{fixed}", fix.title);
}

/// The files after a fix, as one string.
pub fn applied<A>(fixture: &Fixture<A>, fix: &Fix) -> String {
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
    files.iter().map(|(path, text)| format!("//- {}\n{text}", paths::relative(path, &<Fixture>::root()))).collect()
}

/// The first fix of a check whose title holds `title` turns `before` into `after`. Files that `after` leaves out stay the same.
#[track_caller]
pub fn check_fix<A: Analysis>(check: &Check, title: &str, before: &str, after: &str) {
    let fixture = Fixture::<A>::new(before);
    let all = fixture.all_diagnostics();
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
pub fn fix_titles<A: Analysis>(check: &Check, files: &str) -> Vec<String> {
    let fixture = Fixture::<A>::new(files);
    let found = fixture.all_diagnostics().into_iter().filter(|found| found.code() == check.code);
    found.flat_map(|found| found.fixes(&fixture.snapshot())).map(|fix| fix.title).collect()
}

/// The fixture without its `$0`, and the file and offset where that stood.
pub fn at_cursor<A>(files: &str) -> (Fixture<A>, PathBuf, usize) {
    let (path, offset) =
        split(files).iter().find_map(|(name, text)| Some((<Fixture>::path(name), text.find("$0")?))).expect("a `$0`");
    (Fixture::<A>::new(&files.replacen("$0", "", 1)), path, offset)
}

/// The hover at `$0`, as plain text.
pub fn hover_text<A: Analysis>(files: &str) -> String {
    let (fixture, path, offset) = at_cursor::<A>(files);
    A::hover(&fixture.snapshot(), &path, offset).map(|hover| hover.page.to_text()).unwrap_or_default()
}

/// The files once every preferred fix that `safety` allows has been applied, one at a time. They must come to an end.
#[track_caller]
pub fn fully_fixed<A: Analysis>(files: &str, safety: Safety) -> String {
    const MOST_FIXES: usize = 100;
    let mut files = files.to_owned();
    for _ in 0..MOST_FIXES {
        let fixture = Fixture::<A>::new(&files);
        let mut found = fixture.all_diagnostics();
        found.sort_by_key(Diagnostic::severity);
        let preferred = |found: &Diagnostic| found.fixes(&fixture.snapshot()).into_iter().find(|fix| fix.is_preferred);
        let Some(fix) = found.iter().filter_map(preferred).find(|fix| fix.safety <= safety) else { return files };
        let fixed = applied(&fixture, &fix);
        // In the order in which they were given.
        let (before, mut after) = (split(&files), split(&fixed));
        after.sort_by_key(|file| before.iter().position(|it| it.0 == file.0).unwrap_or(usize::MAX));
        files = after.iter().map(|(name, text)| format!("//- {name}\n{text}")).collect();
    }
    panic!("the fixes do not converge:\n{files}");
}
