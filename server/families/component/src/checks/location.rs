use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::loading::Loss;
use kleene_project::paths::{file_name, relative};
use kleene_project::root::name_of;
use kleene_project::standing::Miss;
use kleene_syntax::wording::code;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::purpose::is_named_by_another;

check! {
    /// An agent or a command lies where a host in force does not find it.
    ///
    /// Only OpenCode takes `agent/` for `agents/`, and `command/` for `commands/`. Gemini CLI looks for no agent in a
    /// subfolder, and passes over one whose name starts with `_`, which is info. So is a file in a subfolder that
    /// another sends the model to.
    ///
    /// ```text bad
    /// //- .claude/agent/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// ---
    /// ```
    code: "component/location",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
    when: |component| component.file.field("description").is_some(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, Some(hosts)) = (component.file, &component.hosts) else { return };
    let audience = &hosts.audience;
    let missing = audience.finders.iter().filter(|finder| !audience.is_bystander(finder.reader.host));
    let missing: Vec<_> = missing.filter_map(|finder| Some((finder, finder.miss?))).collect();
    let Some(&(finder, miss)) = missing.first() else { return };
    let (noun, folder) = (audience.kind.noun(), code(name_of(component.snapshot, &finder.folder)));
    let (fault, advice, to) = match miss {
        Miss::Hidden => (format!("The name of this {noun} starts with `_`."), "Rename it if it is to load.", None),
        Miss::Astray => {
            (format!("This {noun} is not in {folder}."), "Move it there.", Some(format!("{}.md", file.place.stem)))
        }
        _ => (
            format!("This {noun} is in a subfolder of {folder}."),
            "Move it up.",
            Some(file_name(&file.path).to_owned()),
        ),
    };
    let to = to.map(|to| finder.folder.join(to)).filter(|to| component.snapshot.kind(to).is_none());
    let fix = to.map(|to| {
        let title = format!("Move to {}", code(relative(&to, &finder.base)));
        Fix::new(title).uncovering().change(Change::Rename { from: file.path.clone(), to })
    });
    let losses: Vec<_> = missing.iter().map(|(finder, _)| (finder.reader.host, Loss::NotLoaded)).collect();
    let finding = hosts.impact(&losses).report(sink, file.anchor(), &fault, advice).offer(fix);
    if miss == Miss::Hidden || (miss == Miss::Nested && is_named_by_another(component.snapshot, file)) {
        finding.severity(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn file(path: &str, mark: &str) -> String {
        format!("//- {path}\n---\n{mark}name: a\ndescription: Reviews.\n---\n")
    }

    #[test]
    fn each_host_has_its_own_folders() {
        for (path, mark) in [
            (".claude/command/a.md", "#<^ error: not in `.claude/commands`. Claude Code does not load the command\n"),
            (".gemini/agents/team/a.md", "#<^ error: in a subfolder\n"),
            (".gemini/agents/_a.md", "#<^ info: starts with `_`\n"),
            (
                ".claude-plugin/plugin.json\n{\"name\": \"kit\"}\n//- .claude-plugin/agents/a.md",
                "#<^ error: not in `agents`\n",
            ),
            (".opencode/agent/team/a.md", ""),
            (".claude/commands/team/a.md", ""),
        ] {
            check(&CHECK, &file(path, mark));
        }
    }

    #[test]
    fn the_fix_keeps_its_subfolder() {
        check_fix(&CHECK, "Move", &file(".claude/agent/team/a.md", ""), &file(".claude/agents/team/a.md", ""));
    }

    #[test]
    fn a_copy_of_one_that_loads_is_not_missed() {
        let agent = |folder: &str| format!("//- .claude/{folder}/a.md\n---\nname: a\ndescription: A.\n---\n");
        let found =
            crate::testing::Fixture::new(&(agent("agents") + &agent("agent"))).diagnostics(".claude/agent/a.md");
        assert_eq!(found.iter().map(|it| it.severity().name()).collect::<Vec<_>>(), ["info"]);
    }

    #[test]
    fn a_page_that_an_agent_reads_by_its_path_may_lie_in_a_subfolder() {
        let agent =
            |path: &str, body: &str| format!("//- .gemini/agents/{path}\n---\nname: a\ndescription: A.\n---\n{body}\n");
        let files = agent("a.md", "Follow notes/runbook.md.") + &agent("notes/runbook.md", "Go.");
        let found = crate::testing::Fixture::new(&files).diagnostics(".gemini/agents/notes/runbook.md");
        assert_eq!(found.iter().map(|it| it.severity().name()).collect::<Vec<_>>(), ["info"]);
    }
}
