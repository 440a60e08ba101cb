//! Known answers on public files, which are not part of the repository.
//!
//! `KLEENE_SHARED` names the folder that holds `corpus/` and `cases/`; the default is `../shared`.

mod components;
mod design;
#[path = "../cli/harness.rs"]
mod harness;
mod hosts;
mod intent;
mod quality;
mod repair;
mod rules;
mod skills;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use harness::{Workspace, repository};
use serde_json::Value;

fn shared(folder: &str) -> Workspace {
    let shared = std::env::var_os("KLEENE_SHARED").map_or_else(|| repository().join("../shared"), PathBuf::from);
    Workspace::copy_of(&shared.join(folder))
}

fn with_code<'a>(findings: &'a [Value], code: &str) -> Vec<&'a Value> {
    findings.iter().filter(|finding| finding["code"] == code).collect()
}

/// One field of `data` from each finding of a code.
fn data<'a>(findings: &'a [Value], code: &str, field: &str) -> Vec<&'a str> {
    with_code(findings, code).iter().map(|finding| finding["data"][field].as_str().unwrap()).collect()
}
