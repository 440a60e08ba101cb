//! Files that come and go, and text that would like to be markup.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::harness::Workspace;

const BAIT: &str = "a`|<b>[x](command:y)\\e[31m\\n::error::z";

#[test]
#[cfg_attr(windows, ignore = "Windows may refuse to remove a folder that is being read")]
fn files_that_vanish_during_a_run_do_not_stop_it() {
    let workspace = crate::broken();
    let is_done = AtomicBool::new(false);
    let statuses = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                (0..20).for_each(|n| {
                    workspace.write(&format!("more/skills/s{n}/SKILL.md"), "---\nname: a\n---\n[a](b.md)\n")
                });
                std::fs::remove_dir_all(workspace.path("more")).unwrap();
            }
        });
        let runs: Vec<_> = (0..15).map(|_| workspace.command(&["check"]).output()).collect();
        is_done.store(true, Ordering::Relaxed);
        runs
    });
    for output in statuses.into_iter().map(Result::unwrap) {
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(
            output.status.code() == Some(1)
                && text.contains("intent/shadowed_rule")
                && !text.contains("internal_error"),
            "{text}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_read_is_named_and_the_rest_are_checked() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let workspace = crate::broken();
    let set_mode =
        |name: &str, mode| std::fs::set_permissions(workspace.path(name), PermissionsExt::from_mode(mode)).unwrap();
    workspace.write("other/skills/a/SKILL.md", "");
    workspace.write("closed/intent-mapping.yaml", "");
    // Root reads everything, so it runs a copy of the binary as someone else.
    std::fs::copy(env!("CARGO_BIN_EXE_kleene"), workspace.path("kleene")).unwrap();
    [("", 0o755), ("other/skills/a/SKILL.md", 0), ("closed", 0)]
        .into_iter()
        .for_each(|(name, mode)| set_mode(name, mode));
    let mut command = std::process::Command::new(workspace.path("kleene"));
    if workspace.path("").metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    command.arg("check").current_dir(workspace.path(""));
    // A process that another test starts may hold the new file open for a moment.
    let is_busy = |result: &std::io::Result<_>| {
        result.as_ref().is_err_and(|it| it.kind() == std::io::ErrorKind::ExecutableFileBusy)
    };
    let output = std::iter::repeat_with(|| command.output()).find(|result| !is_busy(result)).unwrap().unwrap();
    set_mode("closed", 0o755);
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        ["syntax/unreadable", "permission denied", "intent/shadowed_rule", "closed"].iter().all(|it| text.contains(it)),
        "{text}"
    );
}

#[test]
fn text_from_the_workspace_stays_text_in_every_output() {
    let mapping = format!(
        "intent_flags:\n  \"{BAIT}\": {{ keywords: [\"{BAIT}\"] }}\nrules:\n  - {{ name: \"{BAIT}\", conditions: {{ \"{BAIT}\": T }}, action: \"{BAIT}\" }}\n"
    );
    let state = "# State: S-001 — \\<b\\> \\[x\\](command:y) \u{1b}[31m\n## What the code does\nWhen `\u{1b}[31m`.\nFile: `a.py:1`\n";
    let workspace = Workspace::new(&[
        ("kit/intent-mapping.yaml", &mapping),
        ("kit/skills/a/SKILL.md", "\u{1b}[31m"),
        ("map/S-001-a.md", state),
        ("a.py", "if x == '<b>\u{1b}[31m`': y\n"),
    ]);
    for args in [
        "check",
        "check --diff --unsafe-fixes",
        "route kit/intent-mapping.yaml a --format markdown",
        "report kit --family intent",
        "report kit --family intent --format markdown",
        "report map --format markdown",
        "states scan a.py --format markdown",
        "graph kit --family intent",
        "graph map",
        "graph map --format dot",
    ] {
        let output =
            workspace.command(&args.split(' ').collect::<Vec<_>>()).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() != Some(2) && !text.contains("\u{1b}[31m`") && !text.contains("y)\u{1b}[31m"),
            "{args}: {text}"
        );
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{args}: {text}");
        if args.ends_with("markdown") {
            let document = kleene_syntax::markdown::Document::parse(&kleene_syntax::Text::new(&text), 0);
            let is_code = |at: usize| {
                document.code_block_at(at).is_some() || document.code_spans.iter().any(|it| it.span.touches(at))
            };
            assert!(
                document.links.is_empty()
                    && text.match_indices("<b>").all(|(at, _)| is_code(at) || text[..at].ends_with('\\')),
                "{args}: {text}"
            );
        } else if args.starts_with("graph") && !args.ends_with("dot") {
            assert!(!text.contains(['<', '`', '\u{1b}']), "{args}: {text}");
        }
    }
}
