//! What each release promised still holds: its commands, flags, codes and fields, and the files that it wrote.
//!
//! Each folder here that is named for a version was written by `record/`, with the binary of that release. It has
//! workspaces, the files that the release stored in them, and cases: steps to take, with what must be true after
//! each. Whatever a case does not name is free, so additions and new wording pass.
//!
//! A recording is edited only to correct a result that was wrong.

mod facts;
mod server;
mod steps;

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use steps::{Stage, Step};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    only_on: Option<String>,
    steps: Vec<Step>,
}

impl Case {
    fn failure(&self, release: &Path) -> Option<String> {
        let stage = Stage::new(release);
        let cause = self.steps.iter().try_for_each(|step| stage.take(step)).err()?;
        Some(format!("{}: {}\n  {cause:#}", release.file_name()?.display(), self.name))
    }
}

fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/release")).unwrap();
    let is_version = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(char::is_numeric);
    entries.map(Result::unwrap).filter(is_version).map(|entry| entry.path()).collect()
}

fn replay(topic: &str) {
    let mut cases = Vec::new();
    for release in releases() {
        let recorded = fs::read(release.join(topic).with_extension("json")).unwrap();
        let recorded: Vec<Case> = serde_json::from_slice(&recorded).unwrap();
        cases.extend(recorded.into_iter().map(|case| (release.clone(), case)));
    }
    cases.retain(|(_, case)| case.only_on.as_ref().is_none_or(|system| system == std::env::consts::OS));
    assert!(!cases.is_empty(), "no release has a case in {topic}.json");
    let failures: Vec<String> = cases.par_iter().filter_map(|(release, case)| case.failure(release)).collect();
    assert!(failures.is_empty(), "broken promises in {topic}.json:\n\n{}\n", failures.join("\n\n"));
}

#[test]
fn commands_flags_and_exit_statuses_stay() {
    replay("commands");
}

#[test]
fn codes_and_their_data_stay() {
    replay("codes");
}

#[test]
fn the_fields_of_every_output_stay() {
    replay("outputs");
}

#[test]
fn the_server_offers_what_it_offered() {
    replay("server");
}

#[test]
fn settings_and_directives_keep_their_effect() {
    replay("settings");
}

#[test]
fn a_baseline_hides_what_it_hid() {
    replay("baseline");
}

#[test]
fn a_state_map_keeps_its_branches_and_its_words() {
    replay("state-map");
}

#[test]
fn a_gate_counter_counts_on() {
    replay("counter");
}
