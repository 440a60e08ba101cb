use std::cell::LazyCell;

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::files_by_name::FilesByName;
use kleene_project::hosts::tools::is_slip_for;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::root::root_of;
use kleene_project::standing::Standing;
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, TextEdit, pattern};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::{File, listed};
use crate::model::place::{ComponentHost, ComponentKind};
use crate::model::references::{Reference, Usage, references, tool_file};
use crate::model::registry::{Registry, SkillNames};

check! {
    /// A name of an agent, a command, a tool or a skill leads nowhere.
    ///
    /// The call fails when it is made, or a rule that was meant for that name applies to nothing.
    ///
    /// Fields are always checked: a command's `agent`, `default_agent`, `permission.task`, `parent` and `skills`. Prose, configs and
    /// listed tools are checked only for names with the project's own prefix. A user's own agents are outside the
    /// repository, so this is a warning. The agents and skills of a plugin that is not in the project are not checked.
    /// An agent of OpenCode that has a `name` does not answer to that of its file.
    ///
    /// It is info where no name is near and the one that is missed has somewhere else to come from: the project's settings
    /// enable plugins, or the file is only offered here, by a repository that has nothing of that kind, or it is a
    /// configuration below the root whose agent lies elsewhere in the repository. So is a name in prose that is no plain slip for
    /// another, which may be a placeholder, a plan or somebody else's. So is a skill that an agent of Copilot CLI or Gemini CLI
    /// lists, since what they make of it is not known, and the `agent` of a command that Claude Code does not fork.
    ///
    /// ```text bad
    /// //- .opencode/command/review.md
    /// ---
    /// agent: reviwer
    /// ---
    /// //- .opencode/agent/reviewer.md
    /// Review.
    /// ```
    ///
    /// ```text good
    /// //- .opencode/command/review.md
    /// ---
    /// agent: reviewer
    /// ---
    /// //- .opencode/agent/reviewer.md
    /// Review.
    /// ```
    code: "component/unresolved_reference",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Medium, mender: Mender::Agent },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let skill_names =
        LazyCell::new(|| component.snapshot.get_slow::<SkillNames>(&root_of(component.snapshot, &file.path)));
    let is_skill = |name: &str| {
        let without_plugin = name.rsplit(':').next().unwrap_or(name);
        skill_names.as_ref().is_none_or(|all| all.0.contains(name) || all.0.contains(without_plugin))
    };
    check_components(component, sink, is_skill);

    // Claude Code loads a command as a skill.
    let is_command = |name: &str| {
        file.place.host.is_claude() && component.registry().find(ComponentKind::Command, name, &file.place).is_some()
    };
    let skills = listed(file.field("skills").filter(|_| component.kind() == ComponentKind::Agent));
    // A skill with a prefix may be another plugin's.
    for (name, span) in
        skills.into_iter().filter(|(name, _)| !name.contains(':') && !is_skill(name) && !is_command(name))
    {
        let resolver = Resolver::new(component.snapshot, &file.path, PathSort::Mention);
        if resolver.resolve(name).found().is_some() {
            let message = format!("{} is a path, but a host looks up a skill by its name. Write the name.", code(name));
            sink.report(span, message).severity(Severity::Info).data("name", name);
            continue;
        }
        let near = nearest(name, skill_names.iter().flat_map(|all| &all.0).map(String::as_str));
        let has_any = skill_names.as_ref().is_some_and(|all| !all.0.is_empty());
        report(component, sink, Missed { kind: "skill", name, span, near, has_any, is_only_spoken_of: false }, true);
    }
}

/// A folder with agents beside its `opencode.json`, and no `.opencode`, has the layout of a user's own configuration.
fn is_beside_configuration(component: &Component<'_>, agent: &str) -> bool {
    let (snapshot, file) = (component.snapshot, component.file);
    let has_it = |folder: &str| snapshot.is_file(&file.place.base.join(folder).join(format!("{agent}.md")));
    file.is_opencode_config()
        && !snapshot.is_folder(&file.place.base.join(".opencode"))
        && ["agent", "agents"].into_iter().any(has_it)
}

fn check_components(component: &Component<'_>, sink: &mut Sink<'_>, is_skill: impl Fn(&str) -> bool) {
    let file = component.file;
    let found = references(file);
    if found.is_empty() {
        return;
    }
    let registry = component.registry();
    let built_in = file.place.host.program().built_in_agents();
    let local = commands_declared_in(file, &found);
    let mut guesses: FxHashMap<(ComponentKind, &str), Option<&str>> = FxHashMap::default();
    for Reference { kind, name, span, usage, .. } in found {
        let is_field = matches!(usage, Usage::Calls | Usage::Parent);
        let is_call = kind == ComponentKind::Agent && usage == Usage::Calls && !built_in.contains(&name);
        if let Some(written) = is_call.then(|| name_in_place_of(&registry, file, name)).flatten() {
            let message = format!(
                "OpenCode knows this agent only by its `name`, {}, and not by that of its file. Write that, or remove the `name`.",
                code(written)
            );
            sink.report(span, message).data("name", name);
            continue;
        }
        let exists = |kind: ComponentKind, name: &str| {
            registry
                .find(kind, name, &file.place)
                .is_some_and(|found| !is_field || found.place.shares_host(&file.place))
        };
        let is_resolved = || match kind {
            ComponentKind::Agent if is_field => {
                let is_claude = file.place.host.is_claude();
                let is_of_other_plugin = name.split_once(':').is_some_and(|(plugin, _)| !registry.has_plugin(plugin));
                exists(kind, name)
                    || built_in.iter().any(|agent| *agent == name || (is_claude && agent.eq_ignore_ascii_case(name)))
                    || (is_claude && is_of_other_plugin)
                    || is_beside_configuration(component, name)
            }
            ComponentKind::Agent => {
                exists(kind, name) || exists(ComponentKind::Tool, tool_file(name)) || is_skill(name)
            }
            ComponentKind::Tool => exists(kind, name) || exists(kind, tool_file(name)),
            // People write a plugin's agent with a slash too, and the model finds it.
            _ => exists(kind, name) || local.contains(name) || is_skill(name) || exists(ComponentKind::Agent, name),
        };
        let is_annotation = || usage == Usage::Mentions && is_markup(component, kind, span);
        if (is_field || registry.is_in_namespace(kind, name)) && !is_resolved() && !is_annotation() {
            let candidates = registry
                .names_around(kind, name)
                .chain(built_in.iter().copied().filter(|_| kind == ComponentKind::Agent));
            let bare = || name.split_once(':').map(|(_, bare)| bare).filter(|bare| is_field && exists(kind, bare));
            let near = *guesses
                .entry((kind, name))
                .or_insert_with(|| bare().or_else(|| nearest(name, candidates.filter(|other| *other != name))));
            // A name in a permission grants something, and a fix never does.
            let is_grant =
                usage == Usage::Lists || (usage == Usage::Calls && component.kind() != ComponentKind::Command);
            let has_any = registry.names_around(kind, name).next().is_some();
            let is_only_spoken_of = usage == Usage::Mentions;
            let missed = Missed { kind: kind.name(), name, span, near, has_any, is_only_spoken_of };
            report(component, sink, missed, !is_grant);
        }
    }
}

/// The `name` of OpenCode's agent in the file of this stem, if no agent goes by the stem itself.
fn name_in_place_of<'a>(registry: &'a Registry, file: &File, stem: &str) -> Option<&'a str> {
    let found = registry.find(ComponentKind::Agent, stem, &file.place)?;
    let is_named = || {
        let mut agents = registry.members.iter().filter(|it| it.place.kind == ComponentKind::Agent);
        agents.any(|it| it.name == stem && it.place.shares_host(&file.place))
    };
    let is_opencodes = [&file.place, &found.place].iter().all(|place| place.host == ComponentHost::OpenCode);
    (is_opencodes && !is_named()).then_some(&found.name)
}

/// In a comment, `/name` closes a marker. In a block of some programming language, `@name` is that language's own.
fn is_markup(component: &Component<'_>, kind: ComponentKind, name: Span) -> bool {
    let file = component.file;
    let Some(markdown) = component.snapshot.markdown(&file.path) else { return false };
    if kind == ComponentKind::Command {
        return markdown.comments.iter().any(|comment| comment.contains(name));
    }
    let block = markdown.code_block_at(name.start());
    block.is_some_and(|block| !["", "markdown", "md", "text", "yaml"].contains(&block.language(&file.text)))
}

fn commands_declared_in<'a>(file: &File, found: &[Reference<'a>]) -> FxHashSet<&'a str> {
    let commands = found.iter().filter(|it| it.kind == ComponentKind::Command);
    commands.filter(|it| is_declared_here(file, it.span)).map(|it| it.name).collect()
}

/// A heading such as `### /acme:create-file` declares a step that only this file knows. The title names the file itself.
fn is_declared_here(file: &File, name: Span) -> bool {
    pattern!(r"^#{2,6} +[`*]*/$").is_match(file.text.before_on_line(name.start()))
}

#[derive(Clone, Copy)]
struct Missed<'a> {
    kind: &'a str,
    name: &'a str,
    span: Span,
    near: Option<&'a str>,
    /// Whether the project has any of its kind.
    has_any: bool,
    /// Whether only prose has it, where it may be a pattern for names, a plan or somebody else's.
    is_only_spoken_of: bool,
}

fn may_come_from_elsewhere(component: &Component<'_>, missed: &Missed<'_>) -> bool {
    let place = &component.file.place;
    let settings = component.snapshot.sound_json(&place.base.join("settings.json"));
    let entries_of =
        |key: &str| settings.iter().filter_map(|it| it.root().get(key)).flat_map(Node::entries).collect::<Vec<_>>();
    let mut sources = entries_of("enabledPlugins");
    sources.retain(|plugin| plugin.value.text() == Some("true"));
    // A name with a prefix comes from the plugin of that name alone.
    if let Some((prefix, _)) = missed.name.split_once(':') {
        sources.extend(entries_of("extraKnownMarketplaces"));
        return missed.near.is_none() && sources.iter().any(|source| source.name().starts_with(prefix));
    }
    let is_offered = component.hosts.as_ref().is_some_and(|hosts| hosts.audience.standing == Standing::Offered);
    // What the other hosts make of such names is not known.
    let is_unknown = missed.kind == "skill" && matches!(place.host, ComponentHost::Copilot | ComponentHost::Gemini);
    // A configuration below the root may be the source of one that a build puts beside its agents.
    let root = root_of(component.snapshot, &component.file.path);
    let is_built_with_it = || {
        component.file.is_opencode_config()
            && place.base != root
            && component.snapshot.get::<FilesByName>(&root).named(&format!("{}.md", missed.name)).next().is_some()
    };
    missed.near.is_none()
        && (is_unknown || (is_offered && !missed.has_any) || !sources.is_empty() || is_built_with_it())
}

/// Claude Code reads a command's `agent` only beside `context`.
fn is_never_called(file: &File, name: Span) -> bool {
    file.place.host.is_claude()
        && file.field("context").is_none()
        && file.field("agent").is_some_and(|agent| agent.span().contains(name))
}

fn report(component: &Component<'_>, sink: &mut Sink<'_>, missed: Missed<'_>, may_fix: bool) {
    let (file, Missed { kind, name, span, near, .. }) = (component.file, missed);
    let fix =
        near.filter(|_| may_fix).map(|near| Fix::change_to(near).edit(&file.path, [TextEdit::replace(span, near)]));
    let advice = if near.is_some() { did_you_mean(near) } else { " Add it, or correct the name.".to_owned() };
    let is_default = file.field("default_agent").is_some_and(|default| default.span().contains(span));
    let cost = if is_default { " Unless the user has one, OpenCode fails at the first message." } else { "" };
    let message = format!("There is no {kind} {} in this project.{cost}{advice}", code(name));
    let finding = sink.report(span, message).data("name", name);
    finding.offer(fix);
    let may_be_meant = missed.is_only_spoken_of && near.is_none_or(|near| !is_slip_for(name, near));
    if may_be_meant || may_come_from_elsewhere(component, &missed) || is_never_called(file, span) {
        finding.severity(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{COMMAND, Fixture, check_changes, codes, fixed_agent};

    #[test]
    fn a_near_name_is_suggested() {
        check_changes(&CHECK, &[(COMMAND, "idumb-worker", "idumb-walker", "Did you mean `idumb-worker`")]);
    }

    #[test]
    fn a_host_cannot_call_the_other_hosts_agent() {
        let claude = "//- .claude/agents/scout.md\n---\nname: scout\ndescription: Looks.\n---\n//- .opencode/command/go.md\n---\nagent: scout\n---\n";
        let found = Fixture::new(claude).diagnostics(".opencode/command/go.md");
        assert!(found.len() == 1 && !found[0].message().contains("Did you mean `scout`"));
        assert_eq!(codes(&format!("{claude}//- opencode.json\n{{\"agent\": {{\"scout\": {{}}}}}}")), [""; 0]);
    }

    #[test]
    fn an_agent_of_opencode_answers_only_to_its_name() {
        let files = |fields: &str| {
            format!(
                "//- opencode.json\n{{{fields}}}\n//- .opencode/agent/a.md\n---\nname: Boss\ndescription: Leads.\n---\nLead.\n"
            )
        };
        assert_eq!(codes(&files(r#""default_agent": "a""#)), ["unresolved_reference"]);
        assert_eq!(codes(&files(r#""default_agent": "Boss""#)), [""; 0]);
        assert_eq!(codes(&files(r#""default_agent": "a", "agent": {"a": {}}"#)), [""; 0]);
    }

    #[test]
    fn an_annotation_in_code_names_no_agent() {
        let files = |language: &str| {
            let agents = "//- .opencode/agent/kit-a.md\n//- .opencode/agent/kit-b.md\n";
            format!(
                "//- .opencode/agent/kit-c.md\n---\ndescription: C.\n---\n```{language}\n/** @kit-module **/\n```\n{agents}"
            )
        };
        assert_eq!(codes(&files("js")), [""; 0]);
        assert_eq!(codes(&files("")), ["unresolved_reference"]);
    }

    #[test]
    fn a_plugins_command_answers_to_its_name_too() {
        let files = |name: &str| {
            let command = format!("//- commands/a.md\n---\nname: {name}\ndescription: A.\n---\nRun /kit:x:go.\n");
            format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n{command}")
        };
        assert_eq!(codes(&files("x:go")), [""; 0]);
        assert_eq!(codes(&files("kit:x:go")), [""; 0]);
        assert_eq!(codes(&files("x:stop")), ["unresolved_reference"]);
    }

    #[test]
    fn a_name_in_a_permission_has_no_fix() {
        assert_eq!(fixed_agent("permission: {task: {'*': deny, reviwer: allow}}"), None);
    }

    #[test]
    fn an_unknown_agent_is_one_finding() {
        for files in [
            "//- .opencode/command/a.md\n---\nagent: Build\n---\n",
            "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n//- commands/a.md\n---\nagent: kit:gone\n---\n",
        ] {
            assert_eq!(codes(files), ["unresolved_reference"], "{files}");
        }
    }

    #[test]
    fn a_name_in_json_is_read_through_its_escapes() {
        let files = |agent: &str| {
            format!(
                "//- opencode.json\n{{\"command\": {{\"a\": {{\"template\": \"Go.\", \"agent\": \"{agent}\"}}}}}}\n//- .opencode/agent/🚀.md\n"
            )
        };
        assert_eq!(codes(&files(r"\ud83d\ude80")), [""; 0]);
        assert_eq!(codes(&files(r"\ud83d\ude81")), ["unresolved_reference"]);
    }

    #[test]
    fn a_copy_of_a_users_configuration_has_its_agents_beside_it() {
        let files = |folder: &str| {
            let configuration = r#"{"command": {"a": {"template": "Go.", "agent": "scout"}}}"#;
            format!("//- {folder}opencode.json\n{configuration}\n//- {folder}agent/scout.md\nLook.\n")
        };
        assert_eq!(codes(&files("config/")), [""; 0]);
        assert_eq!(codes(&files("")), [""; 0]);
        assert_eq!(codes(&(files("") + "//- .opencode/agent/other.md\n")), ["unresolved_reference"]);
    }

    #[test]
    fn a_prefix_that_the_host_does_not_know_is_taken_off() {
        let files = "//- .opencode/command/a.md\n---\nagent: kit:scout\n---\n//- .opencode/agent/scout.md\nLook.\n";
        crate::testing::check_fix(&CHECK, "Change to", files, &files.replace("kit:", ""));
    }

    #[test]
    fn a_skill_may_have_the_prefix_in_its_own_name() {
        let plugin = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n//- commands/a.md\nRun /kit:b.\n";
        crate::testing::check(&CHECK, &format!("{plugin}//- skills/long/SKILL.md\n---\nname: kit:b\n---\n"));
    }

    #[test]
    fn a_name_that_ends_in_a_blank_is_a_pattern() {
        let files = |line: &str| {
            format!(
                "//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n//- commands/a.md\n---\ndescription: A.\n---\n{line}\n"
            )
        };
        assert_eq!(codes(&files("Run /kit:x:{next} or /kit:x:<next>, or any /kit:X.")), [""; 0]);
        assert_eq!(codes(&files("Run /kit:x: it is next.")), ["unresolved_reference"]);
    }

    #[test]
    fn a_name_that_an_enabled_plugin_may_supply_is_info() {
        let severity = |skill: &str, is_enabled: bool| {
            let agent = format!("//- .claude/agents/a.md\n---\nname: a\ndescription: A.\nskills: [{skill}]\n---\n");
            let settings =
                format!("//- .claude/settings.json\n{{\"enabledPlugins\": {{\"kit@shop\": {is_enabled}}}}}\n");
            let files = format!("{agent}{settings}//- .claude/skills/release/SKILL.md\n");
            Fixture::new(&files).diagnostics(".claude/agents/a.md")[0].severity().name()
        };
        assert_eq!(
            [severity("swift", true), severity("swift", false), severity("relase", true)],
            ["info", "warning", "warning"]
        );
    }

    #[test]
    fn a_slash_before_a_plugins_agent_still_names_it() {
        let command = "//- commands/a.md\n---\ndescription: A.\n---\nSee /kit:critic.\n";
        let files = format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n{command}");
        assert_eq!(codes(&files), ["unresolved_reference"]);
        assert_eq!(codes(&format!("{files}//- agents/critic.md\n---\nname: critic\ndescription: A.\n---\n")), [""; 0]);
    }

    #[test]
    fn the_skills_of_another_hosts_agent_may_be_mere_words() {
        let agent = "//- .github/agents/a.md\n---\ndescription: A.\nskills: [refactoring]\n---\n";
        assert_eq!(Fixture::new(agent).diagnostics(".github/agents/a.md")[0].severity().name(), "info");
    }

    #[test]
    fn a_command_in_prose_is_missed_only_if_a_name_is_near() {
        let severities = |line: &str| {
            let found = Fixture::new(&format!("//- .claude/commands/kit/release.md\n{line}\n"));
            let found = found.diagnostics(".claude/commands/kit/release.md");
            found.iter().map(|it| it.severity().name()).collect::<Vec<_>>()
        };
        assert_eq!(severities("Run /kit:relaese."), ["warning"]);
        assert_eq!(severities("Name it as /kit:my-command."), ["info"]);
        assert_eq!(severities("<!-- /kit:relaese -->"), [""; 0]);
    }

    #[test]
    fn an_agent_that_claude_code_would_not_start_is_info() {
        for (more, severity) in [("", "info"), ("context: fork\n", "warning")] {
            let command = format!("//- .claude/commands/a.md\n---\nagent: build\n{more}---\n");
            assert_eq!(Fixture::new(&command).all_diagnostics()[0].severity().name(), severity);
        }
    }
}
