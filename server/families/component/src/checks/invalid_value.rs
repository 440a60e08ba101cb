use kleene_lint::complaint::Complaint;
use kleene_lint::hosts::Reception;
use kleene_lint::{Severity, Sink, check};
use kleene_permissions::opencode::{Sources, project_of};
use kleene_project::hosts::Host;
use kleene_project::hosts::folders::MODES;
use kleene_project::hosts::keys::rules_of;
use kleene_project::hosts::loading::Cause;
use kleene_project::hosts::opencode::{Cost, HIDDEN_AGENTS, SUBAGENTS, faults_in, has_substitution};
use kleene_project::hosts::shape::{Fault, Mismatch, Shape};
use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, json, pattern};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::purpose::Purpose;

check! {
    /// An agent, a command or OpenCode's configuration has a value that its host refuses.
    ///
    /// One such value keeps OpenCode from starting at all: `tools` as a list, a `color` by its name, an unknown `mode`
    /// or permission, or a `{file:…}` that leads to no file. The other hosts drop the file, or cut a description that
    /// is too long. Gemini CLI also drops an agent for any key that it does not know. Where one folder is both a plugin of
    /// Claude Code and an extension of Gemini CLI, an agent that only one of them takes gets one finding and no fix.
    ///
    /// OpenCode takes a faulty MCP server that has `enabled` for a mere switch, and so drops it without a word. That is
    /// info if the server is off. It fails at the first message if `default_agent` is a subagent, hidden or disabled,
    /// or has a `name` other than its key. A primary agent whose `name` is a list or a map costs only that agent.
    ///
    /// What `{file:…}` and `{env:…}` stand for is not judged, but in quotes it is always text. OpenCode reads such a file
    /// in a comment too, unless the line starts with `//`. A missing file is info if git ignores it, or if it is
    /// for a provider or a server, whose keys each user supplies. No fix grants anything.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// mode: sub-agent
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// mode: subagent
    /// permission: { bash: { "*": deny, "git *": allow } }
    /// ---
    /// ```
    code: "component/invalid_value",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
}

const STOPS: &str = "OpenCode does not start at all.";

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    match (&component.hosts, &file.json) {
        (Some(hosts), _) if component.purpose() == Purpose::ToLoad => check_front_matter(file, hosts, sink),
        (_, Some(document)) if file.is_opencode_config() && !file.has_broken_json() => {
            check_configuration(file, document.root(), sink);
            check_included_files(component, document.root(), sink);
            if let Some(default) = file.field("default_agent") {
                check_default_agent(component, default, sink);
            }
        }
        _ => {}
    }
}

fn check_front_matter(file: &File, hosts: &Reception, sink: &mut Sink<'_>) {
    let Some(fields) = file.fields() else { return };
    let mismatches: Vec<Mismatch<'_>> =
        hosts.refused_values().into_iter().filter_map(|path| mismatch_at(path, fields, hosts)).collect();
    let taker = owner_that_takes_it(hosts);
    // The items of one list have one cause, and so has all that comes of being written for another host.
    let is_one_cause = |one: &Mismatch<'_>, next: &Mismatch<'_>| {
        taker.is_some() || (one.entry.or(next.entry).is_none() && one.steps.first() == next.steps.first())
    };
    for group in mismatches.chunk_by(is_one_cause) {
        let (first, path) = (&group[0], group[0].path());
        let impact = hosts.impact_of(&Cause::Value(path.clone()));
        // In brackets is how Claude Code's documentation writes one.
        let is_usual_hint = path == "argument-hint";
        // `component/tool_list` says what it costs in Claude Code.
        let is_said = path == "tools" && first.value.is_mapping() && file.place.host.is_claude();
        if (is_usual_hint || is_said) && impact.severity == Severity::Info {
            continue;
        }
        let Complaint { span, fault, mut advice, mut fix } = Complaint::of(&file.path, first);
        if let Some(taker) = taker {
            advice = format!("{} takes the file as it is, so give each host a version of its own.", taker.label());
            fix = None;
        }
        let finding = impact.report(sink, span, &fault, &advice).offer(fix);
        group[1..].iter().for_each(|other| _ = finding.related(other.span(), "refused too"));
    }
    if let Some(description) = fields.entry("description").filter(|_| !hosts.losses_by(&Cause::Length).is_empty()) {
        hosts.report_length(sink, description);
    }
}

/// As a host in force sees it, if one refuses it.
fn mismatch_at<'a>(path: &str, fields: Node<'a>, hosts: &Reception) -> Option<Mismatch<'a>> {
    let cause = Cause::Value(path.to_owned());
    let mut refusing: Vec<_> = hosts.concerned().filter(|loading| loading.loss_by(&cause).is_some()).collect();
    refusing.sort_by_key(|loading| !hosts.audience.in_force.contains(&loading.reader.host));
    let mut mismatches = refusing.iter().flat_map(|loading| rules_of(loading.reader).shape.mismatches(fields));
    mismatches.find(|mismatch| mismatch.path() == path)
}

/// Of two hosts whose manifests both ship the file, the one that loses nothing. An edit for the other could cost it.
fn owner_that_takes_it(hosts: &Reception) -> Option<Host> {
    let owners = || hosts.audience.finders.iter().filter(|finder| finder.is_owner).map(|finder| finder.reader.host);
    let takes_it = |host: &Host| hosts.loading_in(*host).is_some_and(|loading| loading.losses.is_empty());
    owners().find(takes_it).filter(|_| !owners().all(|host| takes_it(&host)))
}

fn check_configuration(file: &File, root: Node<'_>, sink: &mut Sink<'_>) {
    for (mismatch, cost) in faults_in(root) {
        let (severity, consequence) = match cost {
            Cost::Start => (Severity::Error, STOPS),
            Cost::Agent => (Severity::Error, "OpenCode refuses to start the agent."),
            Cost::Server(server) if is_off(server.value) => {
                (Severity::Info, "OpenCode would drop the server if it were on.")
            }
            Cost::Server(_) => (Severity::Error, "OpenCode drops the server without a word."),
            Cost::Key => continue,
        };
        let Complaint { span, fault, advice, fix } = Complaint::of(&file.path, &mismatch);
        let advice = match mismatch.fault {
            Fault::Expected(Shape::List(_)) if fix.is_none() && mismatch.path().ends_with(".command") => {
                "Make the program and each argument an item."
            }
            Fault::Expected(Shape::Boolean | Shape::Number | Shape::Integer(_)) if has_substitution(mismatch.value) => {
                "Take the quotes off, since a substitution in quotes gives text."
            }
            _ => &advice,
        };
        let finding = sink.report(span, format!("{fault} {consequence} {advice}"));
        finding.severity(severity).data("hosts", vec!["opencode"]).offer(fix);
    }
}

fn is_off(server: Node<'_>) -> bool {
    let says = |key: &str, word: &str| server.get(key).and_then(json::literal) == Some(word);
    says("enabled", "false") || (server.get("enabled").is_none() && says("disabled", "true"))
}

/// `component/unresolved_reference` reports an agent that the project lacks, since the user may have it.
fn check_default_agent(component: &Component<'_>, default: Node<'_>, sink: &mut Sink<'_>) {
    let (snapshot, Some(name)) = (component.snapshot, json::string(default)) else { return };
    let sources = Sources::of(snapshot, project_of(&component.file.path));
    let file = sources.file_of(snapshot, name).and_then(|path| File::read(snapshot, &path));
    let definitions = || sources.inline(name).map(|it| it.map).chain(file.as_deref().and_then(File::fields));
    let value = |key: &str| definitions().filter_map(|agent| agent.get(key)?.text()).last();
    // What is defined as a mode is primary, whatever it says.
    let is_mode = component.file.field("mode").is_some_and(|modes| modes.get(name).is_some())
        || file.as_ref().is_some_and(|it| MODES.contains(&file_name(folder_of(&it.path))));
    // It picks the agent by its key, and then looks it up again by its `name`.
    let is_unknown =
        |other: &str| other != name && !sources.defines(other) && sources.file_of(snapshot, other).is_none();
    let fault = match () {
        () if value("disable") == Some("true") => "disabled",
        () if !is_mode && value("mode").map_or(SUBAGENTS.contains(&name), |mode| mode == "subagent") => "a subagent",
        () if value("hidden").map_or(HIDDEN_AGENTS.contains(&name), |hidden| hidden == "true") => "hidden",
        () if file.is_none() && value("name").is_some_and(is_unknown) => {
            let message = format!(
                "The default agent {} has another `name`. OpenCode fails at the first message. Remove that `name`.",
                code(name)
            );
            sink.report(default.span(), message).data("hosts", vec!["opencode"]);
            return;
        }
        () => return,
    };
    let message = format!(
        "The default agent {} is {fault}. OpenCode fails at the first message. Name a primary agent that is shown.",
        code(name)
    );
    sink.report(default.span(), message).data("hosts", vec!["opencode"]);
}

/// OpenCode fills these in before it parses the text, and passes over only a line that starts with `//`.
fn check_included_files(component: &Component<'_>, root: Node<'_>, sink: &mut Sink<'_>) {
    let (snapshot, file) = (component.snapshot, component.file);
    // A path from the home folder or from a variable is on the user's own machine.
    for found in pattern!(r"(?-i)\{file:([^}{~/\n][^}{\n]*)\}").captures_iter(&file.text) {
        let span: Span = found.get_match().range().into();
        if file.text.before_on_line(span.start()).trim_start().starts_with("//") {
            continue;
        }
        let resolver = Resolver::new(snapshot, &file.path, PathSort::InPlugin(folder_of(&file.path)));
        let path = json::unescaped(&found[1]).unwrap_or_default();
        let resolution = resolver.resolve_among(&path, &|path| snapshot.is_file(path));
        if resolution.is_broken() {
            let advice = match root.document().comments().iter().any(|comment| comment.contains(span)) {
                true => "It reads a file in a comment too, unless the line starts with `//`.",
                false => "Correct the path, or add the file.",
            };
            let finding =
                sink.report(span, format!("The file {} {}. {STOPS} {advice}", code(&path), resolution.absence()));
            finding.data("hosts", vec!["opencode"]);
            if is_private(file, span) || is_not_versioned(snapshot, &file.path, &resolver.expected(&path)) {
                finding.severity(Severity::Info);
            }
        }
    }
}

/// The keys and addresses of providers and servers go into files in order to keep them out of the repository.
fn is_private(file: &File, span: Span) -> bool {
    ["provider", "mcp"].into_iter().filter_map(|key| file.field(key)).any(|it| it.span().contains(span))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, Fixture, check_changes, check_fix, codes, fixed_agent};

    #[test]
    fn an_unknown_mode_is_found() {
        check_changes(&CHECK, &[(AGENT, "mode: all", "mode: any", "must be `primary`")]);
    }

    #[test]
    fn a_value_is_mended_where_the_edit_is_certain() {
        for (path, before, after) in [
            (".opencode/agent/a.md", "color: #3366ff", "color: \"#3366ff\""),
            (".opencode/agent/a.md", "tools: {bash: no}", "tools: {bash: false}"),
            (".opencode/agent/a.md", "temperature: '0.2'", "temperature: 0.2"),
            (".opencode/command/a.md", "model: 4", "model: \"4\""),
            (".github/agents/a.md", "skills: a, b", "skills: [\"a\", \"b\"]"),
        ] {
            let file = |line: &str| format!("//- {path}\n---\ndescription: A.\n{line}\n---\n");
            check_fix(&CHECK, "", &file(before), &file(after));
        }
    }

    #[test]
    fn an_included_file_must_be_there_unless_it_is_the_users_own() {
        let config = |path: &str| format!("//- a.md\n//- opencode.json\n{{\"share\": \"{{file:{path}}}\"}}\n");
        assert_eq!(codes(&config("./b.md")), ["invalid_value"]);
        for path in ["./a.md", "~/.secrets/key", "/run/key"] {
            assert_eq!(codes(&config(path)), [""; 0], "{path}");
        }
    }

    #[test]
    fn a_configuration_is_judged_by_what_opencode_loses() {
        let server = |fields: &str| format!(r#""mcp": {{"db": {{"type": "local", {fields}}}}}"#);
        for (fields, expected) in [
            (
                server(r#""command": "a b", "enabled": true"#),
                "error: drops the server without a word. Make the program",
            ),
            (server(r#""command": "a b", "enabled": false"#), "info: if it were on"),
            (server(r#""command": "a b""#), "error: does not start"),
            (server(r#""command": ["a"], "enabled": true, "timeout": {env:WAIT}"#), ""),
            (server(r#""enabled": {env:ON}, "command": ["a"]"#), ""),
            (r#""mcp": {"db": {"enabled": true}}"#.into(), ""),
            (r#""server": {"port": {env:PORT}}"#.into(), ""),
            (r#""server": {"port": "{env:PORT}"}"#.into(), "error: Take the quotes off"),
            (r#""provider": {"a": {"models": {"b": {"limit": {"context": 9}}}}}"#.into(), "error: has no `output`"),
            ("/* {file:gone} */".into(), "error: in a comment too"),
            ("// {file:gone}".into(), ""),
            (r#""default_agent": "explore""#.into(), "error: is a subagent"),
            (r#""default_agent": "explore", "agent": {"explore": {"mode": "all"}}"#.into(), ""),
            (r#""default_agent": "a", "agent": {"a": {"name": "Boss"}}"#.into(), "error: another `name`"),
            (r#""default_agent": "a", "agent": {"a": {"name": "a"}}"#.into(), ""),
            (r#""agent": {"a": {"mode": "primary", "name": ["a"]}}"#.into(), "error: refuses to start the agent"),
            (r#""default_agent": "scout""#.into(), "error: is hidden"),
        ] {
            let scout = "//- .opencode/agent/scout.md\n---\nhidden: true\n---\n";
            let found =
                Fixture::new(&format!("{scout}//- opencode.json\n{{\n{fields}\n}}\n")).diagnostics("opencode.json");
            let said: Vec<_> = found.iter().map(|it| (it.severity().name(), it.message())).collect();
            let is_right = match expected.split_once(": ") {
                Some((severity, words)) => said.len() == 1 && said[0].0 == severity && said[0].1.contains(words),
                None => said.is_empty(),
            };
            assert!(is_right, "{fields}: {said:?}");
        }
    }

    #[test]
    fn the_name_of_a_primary_agent_costs_only_that_agent() {
        for (mode, words) in [("primary", "refuses to start the agent"), ("all", "does not start at all")] {
            let agent =
                format!("//- .opencode/agent/a.md\n---\nmode: {mode}\nname: [a]\n#     ^^^ error: {words}\n---\n");
            crate::testing::check(&CHECK, &agent);
        }
    }

    #[test]
    fn a_fix_denies_but_never_allows() {
        assert!(fixed_agent("permission: {bash: denny}").unwrap().contains("bash: deny"));
        assert_eq!(fixed_agent("permission: {bash: alow}"), None);
    }

    #[test]
    fn a_fix_in_json_replaces_the_whole_string() {
        let config = |mode: &str| {
            format!("//- opencode.jsonc\n/* 🚀 */ {{\"agent\":{{\"\\ud83d\\ude80\":{{\"mode\":\"{mode}\",}}}}}}\n")
        };
        check_fix(&CHECK, "subagent", &config(r"sub\u002dagent"), &config("subagent"));
    }

    #[test]
    fn one_cause_is_one_finding() {
        let said = |manifests: &str| {
            let agent = "//- agents/a.md\n---\nname: a\ndescription: A.\ntools: [Read, Grep]\ncolor: blue\n---\n";
            let found = Fixture::new(&format!("//- gemini-extension.json\n{{}}\n{manifests}{agent}"))
                .diagnostics("agents/a.md");
            found.iter().map(|it| it.message().to_owned()).collect::<Vec<_>>()
        };
        assert_eq!(said("").len(), 2);
        let shared = said("//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n");
        assert!(shared.len() == 1 && shared[0].contains("Claude Code takes the file as it is"), "{shared:?}");
    }

    #[test]
    fn each_host_may_have_a_version_of_its_own() {
        let manifests = "//- gemini-extension.json\n{}\n//- .claude-plugin/plugin.json\n{\"name\": \"kit\", \"agents\": [\"./agents/claude/a.md\"]}\n";
        let agent =
            |path: &str, field: &str| format!("//- agents/{path}\n---\nname: a\ndescription: A.\n{field}\n---\nGo.\n");
        let files = manifests.to_owned() + &agent("a.md", "tools: [read_file]") + &agent("claude/a.md", "color: blue");
        assert_eq!(codes(&files), [""; 0]);
    }

    #[test]
    fn a_private_file_may_be_there_for_its_user() {
        let key = r#"{"provider": {"a": {"options": {"apiKey": "{file:key}"}}}}"#;
        for files in [key, "{\"username\": \"{file:me}\"}\n//- .gitignore\nme"] {
            let found = Fixture::new(&format!("//- opencode.json\n{files}\n")).diagnostics("opencode.json");
            assert_eq!(found[0].severity().name(), "info");
        }
    }

    #[test]
    fn a_sentence_with_a_colon_below_its_key_is_quoted() {
        let agent = |text: &str| format!("//- .github/agents/a.agent.md\n---\ndescription:\n  {text}\n---\n");
        let (written, quoted) =
            ("Writes code. Two modes: spec\n    or fix.", "\"Writes code. Two modes: spec or fix.\"");
        crate::testing::check_fix(&CHECK, "Put it in quotes", &agent(written), &agent(quoted));
    }

    #[test]
    fn a_map_of_tools_is_one_finding() {
        let agent = "//- .claude/agents/a.md\n---\nname: a\ndescription: A.\ntools:\n  write: false\n---\nGo.\n";
        assert_eq!(crate::testing::codes(agent), ["tool_list"]);
    }
}
