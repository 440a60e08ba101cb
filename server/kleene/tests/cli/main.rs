//! The command line, through the real binary.

mod baseline;
mod branches;
mod check;
mod ci;
mod components;
mod conformance;
mod design;
mod files;
mod fix;
mod formats;
mod front_matter;
mod generated;
mod harness;
mod hazards;
mod history;
mod intent;
mod limits;
mod ordinary_files;
mod quality;
#[path = "../support/record.rs"]
mod record;
mod release;
mod repair;
mod rules;
mod skills;
mod standing;
mod states;
#[path = "../support/mod.rs"]
mod support;
mod triage;
mod variants;
mod writes;

use harness::{Workspace, repository};

const MAPPING: &str = "commands/release/intent-mapping.yaml";

fn clean() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/release-kit"))
}

fn broken() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/release-kit-broken"))
}
