//! The record of what real hosts did, which `python3 -m conformance record` writes.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use serde::Deserialize;

use crate::support::repository;

#[derive(Deserialize)]
pub(crate) struct Case {
    pub(crate) id: String,
    pub(crate) subject: String,
    /// By the host's id.
    pub(crate) hosts: BTreeMap<String, Seen>,
    files: BTreeMap<String, String>,
    #[serde(default)]
    links: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub(crate) struct Seen {
    pub(crate) outcome: Outcome,
    told: Option<String>,
    tools: Option<Vec<String>>,
    /// By the call, such as `Bash zork run`.
    #[serde(default)]
    pub(crate) decisions: BTreeMap<String, String>,
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (told, tools) = (self.told.as_deref().unwrap_or_default(), self.tools.as_deref().unwrap_or_default());
        write!(f, "{:?} {told:.80} {tools:?} {:.200}", self.outcome, format!("{:?}", self.decisions))
    }
}

/// `conformance/record.py` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Whole,
    Ignored,
    Dangling,
    Rewritten,
    Runs,
    Cut,
    Undescribed,
    Partial,
    Refused,
    Gone,
    Stops,
    Unseen,
}

/// Writes each case of a suite as a root of its own, in a folder that is named after its index.
pub(crate) fn lay_out(suite: &str, folder: &Path) -> Vec<Case> {
    let text = fs::read_to_string(repository().join(format!("conformance/record/{suite}.jsonl"))).unwrap();
    let mut cases: Vec<Case> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // The hosts were run on Linux. Elsewhere, links and letter case work otherwise.
    cases.retain(|case| cfg!(target_os = "linux") || case.links.is_empty());
    for (index, case) in cases.iter().enumerate() {
        let place = |name: &str| {
            let path = folder.join(index.to_string()).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            path
        };
        fs::write(place(".kleene.yaml"), "").unwrap();
        case.files.iter().for_each(|(name, text)| fs::write(place(name), text).unwrap());
        #[cfg(unix)]
        case.links.iter().for_each(|(name, target)| std::os::unix::fs::symlink(target, place(name)).unwrap());
    }
    cases
}
