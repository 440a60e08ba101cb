//! The steps of a recorded case. `record/recorder.py` takes the same ones with the released binary.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::lsp_types::Url;

use super::facts::Facts;
use super::server;
use crate::harness::Workspace;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Step {
    /// Writes the files of an archive, in which each starts with a line `//- path`.
    Unpack {
        archive: String,
        into: String,
    },
    Write {
        files: BTreeMap<String, String>,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    Remove {
        path: String,
    },
    /// Looks for pieces of text in a file.
    Read {
        path: String,
        has: Vec<String>,
        lacks: Vec<String>,
    },
    Run(Run),
    /// Looks for facts in the server's answers.
    Serve {
        messages: Value,
        has: Vec<String>,
    },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Run {
    args: Vec<String>,
    /// A hook's standard input.
    event: Value,
    env: BTreeMap<String, String>,
    /// Without one, it is enough that the command could run.
    status: Option<i32>,
    /// Facts about the JSON that is printed.
    has: Vec<String>,
    lacks: Vec<String>,
    /// Pieces of text.
    stdout: Vec<String>,
    stderr: Vec<String>,
}

/// The folder in which one case is played.
pub(super) struct Stage<'a> {
    release: &'a Path,
    workspace: Workspace,
    placeholders: [(&'static str, String); 4],
}

impl Stage<'_> {
    pub(super) fn new(release: &Path) -> Stage<'_> {
        let workspace = Workspace::new(&[]);
        let root = dunce::canonicalize(workspace.path("")).unwrap();
        let placeholders = [
            ("{kleene}", env!("CARGO_BIN_EXE_kleene").to_owned()),
            ("{root-uri}", Url::from_file_path(&root).unwrap().into()),
            ("{root-digest}", format!("{:016x}", fnv(root.to_str().unwrap()))),
            // A backslash would have to be escaped in JSON.
            ("{root}", root.to_str().unwrap().replace('\\', "/")),
        ];
        Stage { release, workspace, placeholders }
    }

    pub(super) fn take(&self, step: &Step) -> Result<()> {
        match step {
            Step::Unpack { archive, into } => self.unpack(archive, into)?,
            Step::Write { files } => files.iter().for_each(|(path, text)| self.write(path, text)),
            Step::Edit { path, old, new } => {
                let text = self.read(path)?;
                ensure!(text.contains(old), "{path} has no {old:?} to replace:\n{text}");
                self.write(path, &text.replacen(old, new, 1));
            }
            Step::Remove { path } => fs::remove_file(self.workspace.path(path))?,
            Step::Read { path, has, lacks } => expect_text(path, &self.read(path)?, has, lacks)?,
            Step::Run(run) => self.run(run).with_context(|| format!("kleene {}", run.args.join(" ")))?,
            Step::Serve { messages, has } => {
                let messages = serde_json::from_str(&self.fill(&messages.to_string()))?;
                Facts::of(&server::answers(self.workspace.command(&["lsp"]), messages)?).expect(has, &[])?;
            }
        }
        Ok(())
    }

    fn unpack(&self, archive: &str, into: &str) -> Result<()> {
        let text = fs::read_to_string(self.release.join(format!("{archive}.txt")))?;
        let mut files: Vec<(&str, String)> = Vec::new();
        for line in text.split_inclusive('\n') {
            match line.strip_prefix("//- ") {
                Some(path) => files.push((path.trim(), String::new())),
                None => files.last_mut().context("an archive starts with a path")?.1.push_str(line),
            }
        }
        files.iter().for_each(|(path, text)| self.write(&format!("{into}/{path}"), text));
        Ok(())
    }

    fn run(&self, run: &Run) -> Result<()> {
        // A file, since a command that reads no input may close a pipe before it is written.
        let mut input = tempfile::tempfile()?;
        input.write_all(self.fill(&run.event.to_string()).as_bytes())?;
        input.rewind()?;
        let mut command = self.workspace.command(&[]);
        command.args(run.args.iter().map(|arg| self.fill(arg))).stdin(input);
        command.env_remove("KLEENE_STATE_DIR").env_remove("XDG_STATE_HOME");
        let output = command.envs(run.env.iter().map(|(name, value)| (name, self.fill(value)))).output()?;

        let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        let (status, expected) = (output.status, run.status.map_or(vec![0, 1], |status| vec![status]));
        let is_expected = status.code().is_some_and(|code| expected.contains(&code));
        ensure!(is_expected, "expected a status in {expected:?}, got {status}\n{stdout}{stderr}");
        expect_text("standard output", &stdout, &run.stdout, &[])?;
        expect_text("standard error", &stderr, &run.stderr, &[])?;
        if run.has.is_empty() && run.lacks.is_empty() {
            return Ok(());
        }
        Facts::of(&serde_json::from_str(&stdout).context("the output is no JSON")?).expect(&run.has, &run.lacks)
    }

    fn read(&self, path: &str) -> Result<String> {
        fs::read_to_string(self.workspace.path(path)).with_context(|| format!("cannot read {path}"))
    }

    fn write(&self, path: &str, text: &str) {
        self.workspace.write(&self.fill(path), self.fill(text));
    }

    fn fill(&self, text: &str) -> String {
        self.placeholders.iter().fold(text.to_owned(), |text, (placeholder, value)| text.replace(placeholder, value))
    }
}

fn expect_text(name: &str, text: &str, has: &[String], lacks: &[String]) -> Result<()> {
    for piece in has {
        ensure!(text.contains(piece), "{name} lacks {piece:?}:\n{text}");
    }
    for piece in lacks {
        ensure!(!text.contains(piece), "{name} has {piece:?}:\n{text}");
    }
    Ok(())
}

/// FNV-1a, by which a gate counter is named. The product's own function would follow it into a change.
fn fnv(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
