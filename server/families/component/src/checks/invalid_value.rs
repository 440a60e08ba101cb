use kleene_lint::complaint::Complaint;
use kleene_lint::hosts::Reception;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::keys::rules_of;
use kleene_project::hosts::loading::Cause;
use kleene_project::hosts::opencode::CONFIGURATION;
use kleene_project::hosts::shape::Mismatch;
use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::folder_of;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{json, pattern};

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
    /// What `{file:…}` and `{env:…}` stand for is not judged. A missing file is info if git ignores it, or if it is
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
            document.root().leaves().for_each(|value| check_included_files(component, value, sink));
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
        if path == "argument-hint" && impact.severity == Severity::Info {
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
    let is_unknown =
        |it: &Mismatch<'_>| json::string(it.value).is_some_and(|text| pattern!(r"\{(file|env):").is_match(text));
    for mismatch in CONFIGURATION.mismatches(root).iter().filter(|it| it.is_refused() && !is_unknown(it)) {
        let Complaint { span, fault, advice, fix } = Complaint::of(&file.path, mismatch);
        sink.report(span, format!("{fault} {STOPS} {advice}")).data("hosts", vec!["opencode"]).offer(fix);
    }
}

fn check_included_files(component: &Component<'_>, value: Node<'_>, sink: &mut Sink<'_>) {
    let (snapshot, file) = (component.snapshot, component.file);
    // A path from the home folder or from a variable is on the user's own machine.
    for found in pattern!(r"\{file:([^}{~/][^}{]*)\}").captures_iter(json::string(value).unwrap_or_default()) {
        let resolver = Resolver::new(snapshot, &file.path, PathSort::InPlugin(folder_of(&file.path)));
        let resolution = resolver.resolve_among(&found[1], &|path| snapshot.is_file(path));
        if resolution.is_broken() {
            let message = format!(
                "The file {} {}. {STOPS} Correct the path, or add the file.",
                code(&found[1]),
                resolution.absence()
            );
            let finding = sink.report(value.span_of(found.get_match().range().into()), message);
            finding.data("hosts", vec!["opencode"]);
            if is_private(file, value) || is_not_versioned(snapshot, &file.path, &resolver.expected(&found[1])) {
                finding.severity(Severity::Info);
            }
        }
    }
}

/// The keys and addresses of providers and servers go into files in order to keep them out of the repository.
fn is_private(file: &File, value: Node<'_>) -> bool {
    ["provider", "mcp"].into_iter().filter_map(|key| file.field(key)).any(|it| it.span().contains(value.span()))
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
}
