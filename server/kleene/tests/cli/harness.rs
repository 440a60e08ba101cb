//! Runs the real binary on a copy of some files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::files_in;
pub(crate) use crate::support::repository;

pub(crate) struct Workspace(tempfile::TempDir);

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Workspace {
    pub(crate) fn new(files: &[(&str, &str)]) -> Workspace {
        // The usual temporary folder is behind a link on macOS, and has a short name on Windows.
        let parent = dunce::canonicalize(std::env::temp_dir()).unwrap();
        let workspace = Workspace(tempfile::tempdir_in(parent).unwrap());
        files.iter().for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    pub(crate) fn copy_of(folder: &Path) -> Workspace {
        let workspace = Workspace::new(&[]);
        files_in(folder).iter().for_each(|(name, bytes)| workspace.write(name, bytes));
        workspace
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file with its bytes, by name.
    pub(crate) fn files(&self) -> Vec<(String, Vec<u8>)> {
        files_in(self.0.path())
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kleene"));
        command.args(args).current_dir(self.0.path()).env_remove("KLEENE_LOG").env_remove("CLICOLOR_FORCE");
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub(crate) fn json(&self, args: &[&str]) -> Value {
        let run = self.run(&[args, &["--format", "json"]].concat());
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no JSON, status {}: {}", run.status, run.stderr))
    }

    /// The findings of `kleene check` with these arguments.
    pub(crate) fn findings(&self, args: &[&str]) -> Vec<Value> {
        self.json(&[&["check"], args].concat())["findings"].as_array().unwrap().clone()
    }

    pub(crate) fn codes(&self, args: &[&str]) -> Vec<String> {
        self.findings(args).iter().map(|finding| finding["code"].as_str().unwrap().to_owned()).collect()
    }
}
