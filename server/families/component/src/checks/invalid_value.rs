use kleene_lint::complaint::Complaint;
use kleene_lint::hosts::Reception;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::keys::rules_of;
use kleene_project::hosts::loading::Cause;
use kleene_project::hosts::opencode::CONFIGURATION;
use kleene_project::hosts::shape::Mismatch;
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
    /// is too long. Gemini CLI also drops an agent for any key that it does not know.
    ///
    /// What `{file:…}` and `{env:…}` stand for is not judged. No fix grants anything.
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
    for path in hosts.refused_values() {
        let cause = Cause::Value(path.to_owned());
        let mut refusing: Vec<_> = hosts.concerned().filter(|loading| loading.loss_by(&cause).is_some()).collect();
        refusing.sort_by_key(|loading| !hosts.audience.in_force.contains(&loading.reader.host));
        let mut mismatches = refusing.iter().flat_map(|loading| rules_of(loading.reader).shape.mismatches(fields));
        let Some(mismatch) = mismatches.find(|mismatch| mismatch.path() == path) else { continue };
        let (Complaint { span, fault, advice, fix }, impact) =
            (Complaint::of(&file.path, &mismatch), hosts.impact_of(&cause));
        // In brackets is how Claude Code's documentation writes one.
        if path != "argument-hint" || impact.severity != Severity::Info {
            impact.report(sink, span, &fault, &advice).offer(fix);
        }
    }
    if let Some(description) = fields.entry("description").filter(|_| !hosts.losses_by(&Cause::Length).is_empty()) {
        hosts.report_length(sink, description);
    }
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
            sink.report(value.span_of(found.get_match().range().into()), message).data("hosts", vec!["opencode"]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, check_changes, check_fix, codes, fixed_agent};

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
}
