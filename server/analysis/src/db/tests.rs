use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use kleene_syntax::Text;

use super::*;
use crate::testing::Fixture;

#[derive(PartialEq)]
struct FirstLine(Option<String>);

impl Query for FirstLine {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Self {
        FirstLine(snapshot.source(path).map(|source| source.text[source.text.line(0)].to_owned()))
    }
}

/// The first lines of a folder's files, and a number that differs for each computation.
struct Index(Vec<String>, usize);

impl Query for Index {
    fn compute(snapshot: &Snapshot, folder: &Path) -> Self {
        static RUNS: AtomicUsize = AtomicUsize::new(0);
        let entries = snapshot.list(folder);
        let lines = entries.iter().filter_map(|entry| snapshot.get::<FirstLine>(&folder.join(&entry.name)).0.clone());
        Index(lines.collect(), RUNS.fetch_add(1, Ordering::Relaxed))
    }
}

#[test]
fn readers_of_a_fact_run_again_only_when_it_changes() {
    let mut fixture = Fixture::new("//- a/one\n1\n//- a/two\n2\n//- b/other\n3\n");
    let index = |fixture: &Fixture| fixture.snapshot().get::<Index>(&Fixture::path("a"));
    let first = index(&fixture);
    fixture.database.set_buffer(&Fixture::path("a/one"), Some(Text::new("1\nmore")));
    fixture.database.set_buffer(&Fixture::path("b/other"), Some(Text::new("4")));
    assert_eq!(index(&fixture).1, first.1);
    fixture.database.set_buffer(&Fixture::path("a/one"), Some(Text::new("5")));
    fixture.database.set_buffer(&Fixture::path("a/unsaved"), Some(Text::new("6")));
    assert_eq!(index(&fixture).0, ["5", "2", "6"]);
    fixture.database.set_buffer(&Fixture::path("a/one"), None);
    assert_eq!(index(&fixture).0, ["1", "2", "6"]);
}

#[test]
fn a_miss_is_a_dependency_and_a_folder_change_covers_only_its_own_files() {
    let mut fixture = Fixture::new("//- a/bc/file\nold\n");
    let line = |fixture: &Fixture, name: &str| fixture.snapshot().get::<FirstLine>(&Fixture::path(name)).0.clone();
    assert_eq!((line(&fixture, "a/b/file"), line(&fixture, "a/bc/file")), (None, Some("old".into())));
    fixture.write("a/b/file", b"new");
    fixture.write("a/bc/file", b"new");
    fixture.database.disk_changed(&[Fixture::path("a/b")]);
    assert_eq!((line(&fixture, "a/b/file"), line(&fixture, "a/bc/file")), (Some("new".into()), Some("old".into())));
}

#[test]
fn a_quick_snapshot_does_not_wait_for_a_walk_and_a_save_does_not_repeat_it() {
    let mut fixture = Fixture::new("//- a\n");
    let quick = |fixture: &Fixture| {
        fixture.database.snapshot(Effort::Quick).watch_provisional(|quick| quick.walk(&Fixture::root()).is_some())
    };
    assert_eq!(quick(&fixture), (false, true));
    fixture.snapshot().walk(&Fixture::root());
    fixture.database.disk_changed(&[Fixture::path("a")]);
    assert_eq!(quick(&fixture), (true, false));
    fixture.database.disk_changed(&[Fixture::path("new")]);
    assert_eq!(quick(&fixture), (false, true));
}

#[test]
fn a_change_cancels_work_on_another_thread() {
    let mut fixture = Fixture::new("//- a\n");
    let snapshot = fixture.snapshot();
    let endless =
        std::thread::spawn(move || Cancelled::catch(|| while snapshot.source(&Fixture::path("a")).is_some() {}));
    fixture.database.set_buffer(&Fixture::path("a"), Some(Text::new("b")));
    assert!(endless.join().unwrap().is_err());
}

#[test]
fn a_change_reaches_the_readers_of_a_released_file_that_was_read_again_meanwhile() {
    let mut fixture = Fixture::new("intent_flags: {}\nrules: [\n");
    let path = Fixture::path("intent-mapping.yaml");
    assert_eq!(fixture.diagnostics("intent-mapping.yaml").len(), 1);
    fixture.snapshot().release(&path);
    fixture.write("intent-mapping.yaml", b"intent_flags: {}\nrules: []\nfallback: show_menu\n");
    fixture.snapshot().source(&path);
    fixture.database.disk_changed(&[path]);
    assert!(fixture.diagnostics("intent-mapping.yaml").iter().all(|found| found.code() != "syntax/yaml"));
}
