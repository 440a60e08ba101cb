//! The failures in a row of one workspace, kept in the user's state folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kleene_db::Source;
use kleene_lint::fix::FileWrite;
use kleene_syntax::Text;
use serde::{Deserialize, Serialize};

use crate::cli::{say, warn_of};
use crate::workspace::write::update_in;

const FORMAT_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct StoredCount {
    #[serde(skip_deserializing)]
    version: u64,
    /// For whoever looks into the folder.
    #[serde(skip_deserializing)]
    workspace: String,
    failures: u64,
}

pub(super) struct Counter {
    folder: PathBuf,
    file: PathBuf,
    workspace: PathBuf,
}

impl Counter {
    pub(super) fn of(workspace: &Path) -> Result<Counter> {
        let usual = || Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("kleene"));
        let state = std::env::var_os("KLEENE_STATE_DIR").map(PathBuf::from).or_else(usual);
        let folder = state.context("there is no home folder to count failures in; set KLEENE_STATE_DIR")?.join("gates");
        let workspace = dunce::canonicalize(workspace).unwrap_or_else(|_| workspace.to_owned());
        Ok(Counter {
            file: folder.join(format!("{:016x}.json", fnv(workspace.to_string_lossy().as_bytes()))),
            folder,
            workspace,
        })
    }

    pub(super) fn reset(&self) -> Result<()> {
        match fs::remove_file(&self.file) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error).with_context(|| format!("cannot remove {}", self.file.display()))
            }
            _ => Ok(()),
        }
    }

    /// Gives the new count.
    pub(super) fn add_failure(&self) -> Result<u64> {
        let mut failures = 0;
        let source = |text: String| Source { text: Text::new(text), encoding: Default::default() };
        let counted = update_in(&self.folder, || {
            failures = self.failures().saturating_add(1);
            let workspace = self.workspace.to_string_lossy().into();
            let text = serde_json::to_string(&StoredCount { version: FORMAT_VERSION, workspace, failures })? + "\n";
            let before = fs::read_to_string(&self.file).ok().map(source);
            if before.is_none() {
                // It is damaged, if it is there.
                self.reset()?;
            }
            Ok(FileWrite { path: self.file.clone(), before, after: Some(source(text)), renamed_from: None })
        });
        warn_of(
            counted.with_context(|| {
                format!("the command failed, and that cannot be counted in {}", self.file.display())
            })?,
        );
        Ok(failures)
    }

    pub(super) fn failures(&self) -> u64 {
        let Ok(bytes) = fs::read(&self.file) else { return 0 };
        let Ok(StoredCount { failures, .. }) = serde_json::from_slice(&bytes) else {
            say(&format!("warning: {} is damaged, so the count of failures starts again", self.file.display()));
            return 0;
        };
        failures
    }
}

/// FNV-1a. The name of a stored file must not change with a library's choice of hash.
fn fnv(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hash_is_the_published_one() {
        assert_eq!(super::fnv(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
