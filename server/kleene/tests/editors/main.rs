//! Real editors with the shipped configuration, against the real binary.
//!
//! They must be on `PATH`. Run with `cargo test --test editors -- --ignored`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const MAPPING: &str = "\
intent_flags:
  has_build:
    keywords: [build]
rules:
  - name: building
    conditions: {has_build: T}
    action: app-build
fallback: {description: \"❤\u{fe0f} 😀\", action: show_mneu}
";

const SKILL: &str =
    "---\nname: app-build\ndescription: Builds the app. Use when a build is asked for.\n---\n\nBuild it.\n";

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
#[ignore = "needs Neovim 0.11 or later on PATH"]
fn neovim() {
    let (project, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, text) in
        [(".kleene.yaml", ""), ("commands/intent-mapping.yaml", MAPPING), ("skills/build/SKILL.md", SKILL)]
    {
        let path = project.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_kleene")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();
    let output = Command::new("nvim")
        .args(["--clean", "--headless", "-n", "-l"])
        .args([in_crate("tests/editors/neovim.lua"), in_crate("../../editors/neovim")])
        .current_dir(project.path())
        .env("PATH", env::join_paths([binaries].into_iter().chain(env::split_paths(&path))).unwrap())
        .envs(["XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"].map(|name| (name, home.path())))
        .output()
        .expect("nvim is on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let read = |name| fs::read_to_string(project.path().join(name)).unwrap();
    assert_eq!(read("commands/intent-mapping.yaml"), MAPPING.replace("show_mneu", "show_menu"));
    assert!(read("skills/tidy-up/SKILL.md").contains("name: tidy-up"));
}
