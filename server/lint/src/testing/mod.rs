//! The test harness: files in memory, and the helpers that run a check's tests on them.
//!
//! One string holds several files, each after a line `//- path`. Text before the first such line is
//! `intent-mapping.yaml`. A line `//- path -> target` makes a symbolic link.

mod assertions;

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use assertions::{applied, at_cursor, check, check_all, check_fix, fix_titles, fully_fixed, hover_text};
use kleene_db::{Database, Effort, MemoryDisk, Snapshot};
use kleene_project::paths;
use kleene_project::settings::Config;

use crate::ide::Hover;
use crate::sifting::Sieve;
use crate::{Diagnostic, Family, FileDiagnostics};

/// What is under test: one family, or all of them.
pub trait Analysis {
    fn diagnostics(snapshot: &Snapshot, path: &Path) -> FileDiagnostics;

    fn hover(snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover>;
}

impl<F: Family + Default> Analysis for F {
    fn diagnostics(snapshot: &Snapshot, path: &Path) -> FileDiagnostics {
        let mut sieve = Sieve::new(snapshot, path);
        sieve.add(&F::default().units(snapshot, path));
        sieve.finish()
    }

    fn hover(snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        F::default().hover(snapshot, path, offset)
    }
}

/// Defines `Fixture` and the helpers for one [`Analysis`], so that its tests need not name it.
#[macro_export]
macro_rules! harness {
    ($analysis:ty) => {
        pub use bound::*;

        #[allow(dead_code, unreachable_pub, unused_imports)]
        mod bound {
            pub use $crate::testing::applied;
            use $crate::{Check, testing};

            use super::*;

            pub type Fixture = testing::Fixture<$analysis>;

            #[track_caller]
            pub fn check(check: &Check, files: &str) {
                testing::check::<$analysis>(check, files);
            }

            #[track_caller]
            pub fn check_all(files: &str) {
                testing::check_all::<$analysis>(files);
            }

            #[track_caller]
            pub fn check_fix(check: &Check, title: &str, before: &str, after: &str) {
                testing::check_fix::<$analysis>(check, title, before, after);
            }

            pub fn fix_titles(check: &Check, files: &str) -> Vec<String> {
                testing::fix_titles::<$analysis>(check, files)
            }

            #[track_caller]
            pub fn fully_fixed(files: &str, safety: $crate::fix::Safety) -> String {
                testing::fully_fixed::<$analysis>(files, safety)
            }

            pub fn at_cursor(files: &str) -> (Fixture, std::path::PathBuf, usize) {
                testing::at_cursor(files)
            }

            pub fn hover_text(files: &str) -> String {
                testing::hover_text::<$analysis>(files)
            }
        }
    };
}

pub struct Fixture<A = ()> {
    pub database: Database,
    pub disk: Arc<MemoryDisk>,
    analysis: PhantomData<A>,
}

impl<A> Fixture<A> {
    pub fn new(files: &str) -> Self {
        Self::with_config(files, Config::default())
    }

    pub fn with_config(files: &str, config: Config) -> Self {
        let disk = Arc::new(MemoryDisk::default());
        for (name, text) in split(files) {
            match name.split_once(" -> ") {
                Some((link, target)) => disk.link(&Self::path(link), Path::new(target)),
                None => disk.write(&Self::path(name), text.as_bytes()),
            }
        }
        let database = Database::new(disk.clone(), Config { folders: vec![Self::root()], ..config });
        Fixture { database, disk, analysis: PhantomData }
    }

    pub fn root() -> PathBuf {
        paths::normalize(Path::new("/workspace"))
    }

    pub fn path(name: &str) -> PathBuf {
        paths::normalize(&Self::root().join(name))
    }

    /// Changes the disk without telling the database.
    pub fn write(&self, name: &str, bytes: &[u8]) {
        self.disk.write(&Self::path(name), bytes);
    }

    pub fn snapshot(&self) -> Snapshot {
        self.database.snapshot(Effort::Full)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.disk.paths()
    }
}

impl<A: Analysis> Fixture<A> {
    pub fn diagnostics(&self, name: &str) -> Vec<Diagnostic> {
        A::diagnostics(&self.snapshot(), &Self::path(name)).diagnostics
    }

    /// Those of every file.
    pub fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let snapshot = self.snapshot();
        self.files().iter().flat_map(|file| A::diagnostics(&snapshot, file).diagnostics).collect()
    }
}

fn split(files: &str) -> Vec<(&str, String)> {
    let mut split: Vec<(&str, String)> = Vec::new();
    for line in files.strip_prefix('\n').unwrap_or(files).split_inclusive('\n') {
        match (line.strip_prefix("//- "), split.last_mut()) {
            (Some(name), _) => split.push((name.trim(), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => split.push(("intent-mapping.yaml", line.to_owned())),
        }
    }
    split
}
