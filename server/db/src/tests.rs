use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use kleene_syntax::Text;

use crate::*;

struct Fixture {
    database: Database,
    disk: Arc<MemoryDisk>,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Fixture {
        let disk = Arc::new(MemoryDisk::default());
        files.iter().for_each(|(name, text)| disk.write(&Fixture::path(name), text.as_bytes()));
        Fixture { database: Database::new(disk.clone(), ()), disk }
    }

    fn root() -> PathBuf {
        PathBuf::from("/workspace")
    }

    fn path(name: &str) -> PathBuf {
        name.split('/').fold(Fixture::root(), |folder, part| folder.join(part))
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        self.disk.write(&Fixture::path(name), bytes);
    }

    fn snapshot(&self) -> Snapshot {
        self.database.snapshot(Effort::Full)
    }
}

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
    let mut fixture = Fixture::new(&[("a/one", "1"), ("a/two", "2"), ("b/other", "3")]);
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
    let mut fixture = Fixture::new(&[("a/bc/file", "old")]);
    let line = |fixture: &Fixture, name: &str| fixture.snapshot().get::<FirstLine>(&Fixture::path(name)).0.clone();
    assert_eq!((line(&fixture, "a/b/file"), line(&fixture, "a/bc/file")), (None, Some("old".into())));
    fixture.write("a/b/file", b"new");
    fixture.write("a/bc/file", b"new");
    fixture.database.disk_changed(&[Fixture::path("a/b")]);
    assert_eq!((line(&fixture, "a/b/file"), line(&fixture, "a/bc/file")), (Some("new".into()), Some("old".into())));
}

#[test]
fn a_quick_snapshot_does_not_wait_for_a_walk_and_a_save_does_not_repeat_it() {
    let mut fixture = Fixture::new(&[("a", "")]);
    let quick = |fixture: &Fixture| {
        fixture.database.snapshot(Effort::Quick).watch_provisional(|quick| quick.walk(&Fixture::root()).is_some())
    };
    assert_eq!(quick(&fixture), (false, true));
    fixture.snapshot().walk(&Fixture::root());
    fixture.database.disk_changed(&[Fixture::path("a")]);
    assert_eq!(quick(&fixture), (true, false));
    fixture.write("new", b"");
    fixture.database.disk_changed(&[Fixture::path("new")]);
    assert_eq!(quick(&fixture), (false, true));
}

#[test]
fn a_change_cancels_work_on_another_thread() {
    let mut fixture = Fixture::new(&[("a", "")]);
    let snapshot = fixture.snapshot();
    let endless =
        std::thread::spawn(move || Cancelled::catch(|| while snapshot.source(&Fixture::path("a")).is_some() {}));
    fixture.database.set_buffer(&Fixture::path("a"), Some(Text::new("b")));
    assert!(endless.join().unwrap().is_err());
}

#[test]
fn looking_for_one_name_depends_on_its_spellings_and_on_no_other_entry() {
    let mut fixture = Fixture::new(&[("dist/guide.md", "")]);
    let count = |fixture: &Fixture, name| fixture.snapshot().list_for_name(&Fixture::path("dist"), name).len();
    assert_eq!(count(&fixture, "Guide.md"), 1);
    for (name, is_depended_on) in [("dist/chunk.js", false), ("dist/GUIDE.md", true)] {
        fixture.write(name, b"");
        let mut changed = [Fixture::path(name)].into();
        fixture.database.retain_depended_on(&mut changed);
        assert_eq!(!changed.is_empty(), is_depended_on, "{name}");
        fixture.database.disk_changed(&Vec::from_iter(changed));
        assert_eq!(count(&fixture, "chunk.js"), 1);
    }
    assert_eq!(count(&fixture, "Guide.md"), 2);
}

#[test]
fn an_abandoned_request_stops_with_its_forks_and_no_other_snapshot_does() {
    let fixture = Fixture::new(&[("a", "")]);
    let reads = |snapshot: &Snapshot| Cancelled::catch(|| snapshot.source(&Fixture::path("a"))).is_ok();
    let request = fixture.snapshot().for_request(|| true);
    let fork = request.fork().snapshot(Effort::Full);
    assert_eq!([&request, &fork, &fixture.snapshot()].map(reads), [false, false, true]);
}

#[test]
fn a_change_neither_waits_for_a_long_parse_nor_repeats_it() {
    static STEP: Barrier = Barrier::new(2);
    let parse = |snapshot: Snapshot| {
        let (file, text) = (Fixture::path("large"), Text::new("x".repeat(1 << 20)));
        let length = |text: &Text| {
            STEP.wait();
            STEP.wait();
            text.len()
        };
        Cancelled::catch(|| snapshot.parse(&file, &text, length)).ok()
    };
    let mut fixture = Fixture::new(&[]);
    assert_eq!(parse(fixture.snapshot().impatient()), None);
    let snapshot = fixture.snapshot();
    let first = std::thread::spawn(move || parse(snapshot));
    STEP.wait();
    fixture.database.set_buffer(&Fixture::path("a"), Some(Text::new("b")));
    assert_eq!(first.join().unwrap(), None);
    STEP.wait();
    assert_eq!(parse(fixture.snapshot()), Some(1 << 20));
}

#[test]
fn a_change_reaches_the_readers_of_a_released_file_that_was_read_again_meanwhile() {
    let mut fixture = Fixture::new(&[("a", "old")]);
    let path = Fixture::path("a");
    fixture.snapshot().get::<FirstLine>(&path);
    fixture.snapshot().release(&path);
    fixture.write("a", b"new");
    fixture.snapshot().source(&path);
    fixture.database.disk_changed(std::slice::from_ref(&path));
    assert_eq!(fixture.snapshot().get::<FirstLine>(&path).0.as_deref(), Some("new"));
}

/// Reads a fact, and is none itself.
struct Reader<Fact>(Arc<Fact>);

impl<Fact: Query> Query for Reader<Fact> {
    fn compute(snapshot: &Snapshot, path: &Path) -> Self {
        Reader(snapshot.get(path))
    }
}

#[test]
fn a_provisional_answer_that_looks_the_same_is_not_taken_as_unchanged() {
    #[derive(PartialEq)]
    struct FileCount(usize);

    impl Query for FileCount {
        const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

        fn compute(snapshot: &Snapshot, root: &Path) -> Self {
            FileCount(snapshot.walk(root).unwrap_or_default().len())
        }
    }

    let mut fixture = Fixture::new(&[]);
    let count = |fixture: &Fixture| fixture.snapshot().get::<Reader<FileCount>>(&Fixture::root()).0.0;
    assert_eq!(count(&fixture), 0);
    fixture.write("a", b"");
    fixture.database.disk_changed(&[Fixture::path("a")]);
    assert_eq!(count(&fixture), 1);
}

/// The first lines of the files that a file names, and of those that they name.
#[derive(PartialEq)]
struct Chain(Vec<String>);

impl Query for Chain {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Self {
        let names = snapshot.get::<FirstLine>(path).0.clone().unwrap_or_default();
        let named = names.split_whitespace().flat_map(|name| snapshot.get::<Chain>(&Fixture::path(name)).0.clone());
        Chain(named.chain([names.clone()]).collect())
    }
}

#[test]
fn facts_that_read_each_other_end_up_right_in_whatever_order_they_are_computed_again() {
    const FILES: usize = 5;
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut fixture = Fixture::new(&[]);
        for _ in 0..6 {
            let changed: Vec<usize> = (0..rng.usize(1..=FILES)).map(|_| rng.usize(..FILES)).collect();
            for &file in &changed {
                let later: String = (file + 1..FILES).filter(|_| rng.bool()).map(|it| format!("{it} ")).collect();
                fixture.write(&file.to_string(), later.as_bytes());
            }
            fixture.database.disk_changed(&Vec::from_iter(changed.iter().map(|it| Fixture::path(&it.to_string()))));
            let fresh = Database::new(fixture.disk.clone(), ()).snapshot(Effort::Full);
            for path in (0..FILES).map(|file| Fixture::path(&file.to_string())) {
                assert_eq!(
                    fixture.snapshot().get::<Reader<Chain>>(&path).0.0,
                    fresh.get::<Chain>(&path).0,
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_fork_of_a_single_run_agrees_with_a_fresh_database() {
    const FILES: usize = 6;
    let names = |file: usize, rng: &mut fastrand::Rng| -> String {
        (file + 1..FILES).filter(|_| rng.u8(..3) == 0).map(|it| format!("{it} ")).collect()
    };
    let answers = |snapshot: Snapshot| {
        let chains = (0..FILES).map(|file| snapshot.get::<Chain>(&Fixture::path(&file.to_string())).0.clone());
        (chains.collect::<Vec<_>>(), snapshot.get::<Index>(&Fixture::root()).0.clone(), snapshot.walk(&Fixture::root()))
    };
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut plain = Fixture::new(&[]);
        (0..FILES - 1).for_each(|file| plain.write(&file.to_string(), names(file, &mut rng).as_bytes()));
        let run = Database::for_one_run(plain.disk.clone(), ());
        answers(run.snapshot(Effort::Full));
        let mut fork = run.snapshot(Effort::Full).fork();
        for _ in 0..6 {
            let file = rng.usize(..FILES);
            let overlay = match rng.u8(..10) {
                0 => None,
                1 => Some(Overlay::Removed),
                _ => Some(Overlay::Buffer(Text::new(names(file, &mut rng)))),
            };
            for database in [&mut fork, &mut plain.database] {
                database.set_overlay(&Fixture::path(&file.to_string()), overlay.clone());
            }
            let fresh = plain.snapshot().fork();
            assert_eq!(answers(fork.snapshot(Effort::Full)), answers(fresh.snapshot(Effort::Full)), "seed {seed}");
            if rng.bool() {
                fork = fork.snapshot(Effort::Full).fork();
            }
        }
    }
}

#[test]
fn a_single_run_lends_a_fork_what_rests_on_no_edited_file() {
    let fixture = Fixture::new(&[("a/one", "1"), ("b/two", "2")]);
    let run = Database::for_one_run(fixture.disk, ()).snapshot(Effort::Full);
    let computation = |snapshot: &Snapshot| ["a", "b"].map(|folder| snapshot.get::<Index>(&Fixture::path(folder)).1);
    let before = computation(&run);
    let mut fork = run.fork();
    fork.set_buffer(&Fixture::path("b/two"), Some(Text::new("3")));
    let after = computation(&fork.snapshot(Effort::Full));
    assert!(before[0] == after[0] && before[1] != after[1]);
}

#[test]
fn a_single_run_lets_go_of_the_text_that_it_read_long_ago() {
    let fixture = Fixture::new(&[]);
    let paths: Vec<PathBuf> = (0..100).map(|file| Fixture::path(&file.to_string())).collect();
    paths.iter().for_each(|path| fixture.disk.write(path, &[b'x'; 100 << 10]));
    let run = Database::for_one_run(fixture.disk.clone(), ()).snapshot(Effort::Full);
    paths.iter().for_each(|path| _ = run.text(path));
    paths.iter().for_each(|path| fixture.disk.write(path, b"new"));
    assert_eq!([0, 99].map(|file| run.text(&paths[file]).unwrap().as_str() == "new"), [true, false]);
}

#[test]
fn a_file_that_is_removed_in_memory_and_put_back_is_in_the_walk_again() {
    let mut fixture = Fixture::new(&[("a", "")]);
    for (overlay, files) in [(Some(Overlay::Removed), 0), (None, 1)] {
        fixture.database.set_overlay(&Fixture::path("a"), overlay);
        assert_eq!(fixture.snapshot().walk(&Fixture::root()).unwrap().len(), files);
    }
}

fn panic_message<T>(result: std::thread::Result<T>) -> String {
    *result.err().expect("a panic").downcast().unwrap()
}

#[test]
fn a_cycle_of_queries_is_an_error_that_names_the_query_and_ends_with_its_cause() {
    let mut fixture = Fixture::new(&[("a", "b"), ("b", "a")]);
    let snapshot = fixture.snapshot();
    let message = panic_message(std::thread::spawn(move || snapshot.get::<Chain>(&Fixture::path("a"))).join());
    let path = Fixture::path("a");
    assert_eq!(
        message,
        format!("a cycle of queries: kleene_db::tests::Chain of {} needs its own answer", path.display())
    );
    fixture.database.set_buffer(&Fixture::path("b"), Some(Text::new("")));
    assert_eq!(fixture.snapshot().get::<Chain>(&path).0, ["", "b"]);
}

#[test]
fn a_cycle_across_two_threads_is_an_error_on_both() {
    struct Other;

    impl Query for Other {
        fn compute(snapshot: &Snapshot, path: &Path) -> Self {
            static STARTED: AtomicUsize = AtomicUsize::new(0);
            static BOTH_HAVE_STARTED: Barrier = Barrier::new(2);
            if STARTED.fetch_add(1, Ordering::Relaxed) < 2 {
                BOTH_HAVE_STARTED.wait();
            }
            snapshot.get::<Other>(&Fixture::path(if path.ends_with("a") { "b" } else { "a" }));
            Other
        }
    }

    let fixture = Fixture::new(&[]);
    let threads = ["a", "b"].map(|name| {
        let snapshot = fixture.snapshot();
        std::thread::spawn(move || snapshot.get::<Other>(&Fixture::path(name)))
    });
    for thread in threads {
        assert!(panic_message(thread.join()).starts_with("a cycle of queries"));
    }
}

#[test]
fn a_real_path_follows_each_link_and_changes_with_it() {
    struct Real(PathBuf);

    impl Query for Real {
        fn compute(snapshot: &Snapshot, path: &Path) -> Self {
            Real(snapshot.real_path(path))
        }
    }

    let mut fixture = Fixture::new(&[("kit/one/a", "1"), ("kit/two/a", "2")]);
    for (link, target) in [("x/near", "../kit/one"), ("far", "x/near/../one/a"), ("loop", "loop"), ("all", "kit")] {
        fixture.disk.link(&Fixture::path(link), Path::new(target));
    }
    let real = |fixture: &Fixture, name| fixture.snapshot().get::<Real>(&Fixture::path(name)).0.clone();
    for (name, expected) in
        [("x/near/a", "kit/one/a"), ("far", "kit/one/a"), ("all/gone", "kit/gone"), ("loop", "loop")]
    {
        assert_eq!(real(&fixture, name), Fixture::path(expected));
    }
    assert_eq!(fixture.snapshot().text(&Fixture::path("far")).unwrap().as_str(), "1");
    assert_eq!(
        fixture.snapshot().real_path_in(&Fixture::path("all"), &Fixture::path("far")),
        Fixture::path("all/one/a")
    );

    fixture.disk.link(&Fixture::path("x/near"), Path::new("../kit/two"));
    fixture.database.disk_changed(&[Fixture::path("x/near")]);
    assert_eq!(real(&fixture, "x/near/a"), Fixture::path("kit/two/a"));
}
