//! A small plugin in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

use crate::support::{files_in, repository};

pub(crate) const MAPPING: &str = "commands/intent-mapping.yaml";
pub(crate) const BUILD_SKILL: &str = "skills/build/SKILL.md";

/// With the two skills of [`Project::plugin`], it has no finding.
pub(crate) const CLEAN: &str = "\
intent_flags:
  has_build:
    keywords: [build]
  has_ship:
    keywords: [ship]
rules:
  - name: building
    conditions: {has_build: T}
    action: app-build
  - name: shipping
    conditions: {has_ship: T}
    action: app-ship
fallback:
  action: show_menu
";

/// [`CLEAN`] with one `intent/action_target`, on `show_mneu`.
pub(crate) fn misspelled() -> String {
    CLEAN.replace("show_menu", "show_mneu")
}

pub(crate) fn skill(name: &str) -> String {
    // Its folder has another name, so that an action resolves by the name alone.
    let name = format!("{name} # kleene: ignore[skill/name_mismatch]");
    format!("---\nname: {name}\ndescription: Does one job. Use when that job is asked for.\n---\n\nDo the job.\n")
}

pub(crate) fn uri(path: &Path) -> String {
    Url::from_file_path(path).unwrap().into()
}

pub(crate) struct Project {
    pub(crate) root: PathBuf,
    _temporary: TempDir,
}

impl Project {
    pub(crate) fn empty() -> Project {
        let temporary = TempDir::new().unwrap();
        let root = dunce::canonicalize(temporary.path()).unwrap().join("project");
        fs::create_dir(&root).unwrap();
        Project { root, _temporary: temporary }
    }

    pub(crate) fn plugin(mapping: &str) -> Project {
        let project = Project::empty();
        project.write_plugin("", mapping);
        project
    }

    /// A copy of one of `test-workspaces/`.
    pub(crate) fn copy_of(name: &str) -> Project {
        Project::copy_from(&repository().join("test-workspaces").join(name))
    }

    pub(crate) fn copy_from(folder: &Path) -> Project {
        let project = Project::empty();
        files_in(folder).iter().for_each(|(name, bytes)| project.write(name, bytes));
        project
    }

    /// Those of `kleene check`.
    pub(crate) fn findings(&self) -> Vec<serde_json::Value> {
        let mut check = std::process::Command::new(env!("CARGO_BIN_EXE_kleene"));
        let output = check.args(["check", "--format", "json"]).current_dir(&self.root).output().unwrap();
        serde_json::from_value(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["findings"].take())
            .unwrap()
    }

    /// `prefix` is empty or ends with a slash.
    pub(crate) fn write_plugin(&self, prefix: &str, mapping: &str) {
        self.write(&format!("{prefix}{MAPPING}"), mapping);
        self.write(&format!("{prefix}{BUILD_SKILL}"), skill("app-build"));
        self.write(&format!("{prefix}skills/ship/SKILL.md"), skill("app-ship"));
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        kleene_project::paths::normalize(&self.root.join(name))
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        uri(&self.path(name))
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}
