//! Real editors with the shipped configuration, against the real binary.
//!
//! `.ci/run` installs them. Run with `cargo test --test editors -- --ignored`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const SERVER: &str = env!("CARGO_BIN_EXE_kleene");

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{:?} is not on PATH: {error}", command.get_program()));
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{stdout}\n{stderr}");
}

/// In a copy of the workspace, with an empty home and the server on `PATH`.
fn run_in_workspace(command: &mut Command) {
    let home = tempfile::tempdir().unwrap();
    let project = home.path().join("release-kit");
    run(Command::new("cp").arg("-R").arg(in_crate("../../test-workspaces/release-kit-broken")).arg(&project));
    let binaries = Path::new(SERVER).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();
    for name in ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
        command.env_remove(name);
    }
    run(command
        .current_dir(project)
        .env("HOME", home.path())
        .env("PATH", env::join_paths([binaries].into_iter().chain(env::split_paths(&path))).unwrap()));
}

#[test]
#[ignore = "needs Neovim 0.11 or later on PATH"]
fn neovim() {
    let (script, runtime) = (in_crate("tests/editors/neovim.lua"), in_crate("../../editors/neovim"));
    run_in_workspace(Command::new("nvim").args(["--clean", "--headless", "-n", "-l"]).args([script, runtime]));
}

#[test]
#[ignore = "needs Helix and tmux on PATH"]
fn helix() {
    let (script, languages) = (in_crate("tests/editors/helix.sh"), in_crate("../../editors/helix/languages.toml"));
    run_in_workspace(Command::new("bash").args([script, languages]));
}

#[test]
#[ignore = "needs code-server, Chromium and Node.js 22.18 or later on PATH, and `npm ci` in editors/vscode"]
fn vscode() {
    run(Command::new("npm").arg("test").current_dir(in_crate("../../editors/vscode")).env("KLEENE_SERVER", SERVER));
}

/// It needs all that `vscode` needs, too.
#[test]
#[ignore = "needs the corpus"]
fn vscode_shows_the_ranking_of_a_rule_with_findings_without_scrolling() {
    let extension = in_crate("../../editors/vscode");
    run(Command::new("npm").args(["run", "test:hover"]).current_dir(extension).env("KLEENE_SERVER", SERVER));
}
