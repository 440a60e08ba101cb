use kleene_lint::fix::{Change, Fix};
use kleene_lint::front_matter::{Fault, FaultKind, ValueForm, delimiter_faults, report_cuts, yaml_faults};
use kleene_lint::hosts::{GOT_PAST, Impact, Reception};
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::loading::Cause;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::{Entry, Error, ErrorKind, ValueFault};
use kleene_syntax::{Text, edit};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::place::{ComponentHost, ComponentKind};
use crate::model::purpose::Purpose;

check! {
    /// The front matter of an agent or a command is missing, cannot be read, or is cut short.
    ///
    /// Its description, tools and permissions are all there, and the finding says what each host loses. A fault that
    /// the hosts in force repair, such as most unquoted colons, is info. An `argument-hint` in brackets is the
    /// documented way to write one, and is reported only where a host in force minds it.
    ///
    /// A file without front matter in a folder of agents is taken for documentation if it is named like `README.md`
    /// or `copilot-instructions.md`, or lies in a subfolder without agents. It is info if an agent, a command or a skill names the file,
    /// or if it lacks the ending `.agent.md` that others in `.github/agents` have.
    ///
    /// The fixes are those of a skill's front matter. There is none where it would bring to life a field that can
    /// grant something, such as `allowed-tools`, `hooks` or a `permission` that does not only deny.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    ///   Use when: a test fails
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: "Reviews.
    ///   Use when: a test fails"
    /// ---
    /// ```
    code: "component/front_matter",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Critical, mender: Mender::Agent },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let front_matter = file.front_matter.as_deref();
    if front_matter.is_some_and(is_rule) && file.place.kind != ComponentKind::Agent {
        return;
    }
    let Some(hosts) = &component.hosts else {
        return front_matter.into_iter().for_each(|found| report_in_workflow(file, found, sink));
    };
    let purpose = component.purpose();
    if purpose == Purpose::Documentation {
        return;
    }
    report_encoding(file, hosts, sink);
    let faults = front_matter.map(faults_of).unwrap_or_default();
    if faults.is_empty() && !hosts.losses_by(&Cause::Syntax).is_empty() {
        let fault = format!("This {} has no front matter that a host can find.", file.place.kind.name());
        let advice = "Start the file with its fields between two `---` lines.";
        let finding = hosts.impact_of(&Cause::Syntax).report(sink, file.anchor(), &fault, advice);
        if purpose == Purpose::MayBeAPage {
            finding.severity(Severity::Info);
        }
    }
    let mut costs: Vec<(&Fault<'_>, Impact)> = faults.iter().zip(hosts.impacts_of_faults(&faults)).collect();
    if let Some(cause) = root_cause(&costs) {
        costs.retain(|(fault, _)| fault.kind == FaultKind::Unclosed);
        costs.push((cause, hosts.impact_of(&Cause::Syntax)));
    }
    for (fault, impact) in costs {
        let is_hint = file.text[file.text.line_at(fault.span().start())].starts_with("argument-hint:");
        if !is_hint || impact.severity != Severity::Info {
            report(file, fault, impact, sink);
        }
    }
    front_matter.into_iter().for_each(|found| report_cuts(sink, &file.path, found, hosts));
}

/// Of faults that cost the file, most are the echo of one. A colon is the least likely to be that one.
fn root_cause<'f, 'a>(costs: &[(&'f Fault<'a>, Impact)]) -> Option<&'f Fault<'a>> {
    let is_colon = |fault: &Fault<'_>| {
        matches!(fault.kind, FaultKind::Yaml(Error { kind: ErrorKind::Value { fault: ValueFault::Colon, .. }, .. }))
    };
    let fatal =
        costs.iter().filter(|(fault, impact)| fault.kind != FaultKind::Unclosed && impact.severity == Severity::Error);
    fatal.map(|&(fault, _)| fault).min_by_key(|fault| is_colon(fault))
}

/// A rule above prose such as `Note: ...`, or one in the text that nothing closes.
fn is_rule(front_matter: &FrontMatter) -> bool {
    let fields = front_matter.yaml.root();
    let has_key = fields.entries().any(|entry| entry.name().starts_with(char::is_lowercase));
    front_matter.close.is_none() && (!has_key || front_matter.is_late())
}

/// No host gets as far as the YAML of a block that comes late.
fn faults_of(front_matter: &FrontMatter) -> Vec<Fault<'_>> {
    let within = if front_matter.is_late() { Vec::new() } else { yaml_faults(front_matter) };
    // One that is unclosed too is moved once it is closed.
    delimiter_faults(front_matter).last().into_iter().chain(within).collect()
}

fn report(file: &File, fault: &Fault<'_>, impact: Impact, sink: &mut Sink<'_>) {
    // Quotes change nothing for a host that adds them itself. In a list they make another item.
    let is_in_list = file.text.before_on_line(fault.span().start()).trim_start().starts_with("- ");
    let is_repaired =
        !impact.failing.contains(&file.place.host.program()) && !is_in_list && fault.kind != FaultKind::Unclosed;
    // Below words, the block may be an example.
    let may_be_example =
        fault.kind == FaultKind::Late && file.text.as_str()[..fault.span().start()].contains(char::is_alphanumeric);
    let fix =
        fault.fix(&file.path, value_form).filter(|fix| !may_be_example && (is_repaired || !grants_after(file, fix)));
    impact.or_else(GOT_PAST).report(sink, fault.span(), &fault.statement(), &fault.advice()).offer(fix);
}

/// Only the preset's own programs read it.
fn report_in_workflow(file: &File, front_matter: &FrontMatter, sink: &mut Sink<'_>) {
    let is_meant = !front_matter.is_late() && file.fields().is_some();
    if let Some(fault) = faults_of(front_matter).first().filter(|_| is_meant) {
        let message = format!("{} {}", fault.statement(), fault.advice());
        sink.report(fault.span(), message).severity(Severity::Warning).offer(fault.fix(&file.path, value_form));
    }
}

fn report_encoding(file: &File, hosts: &Reception, sink: &mut Sink<'_>) {
    let impact = hosts.impact_of(&Cause::Encoding);
    if !impact.failing.is_empty() {
        let fix =
            Fix::new("Save as UTF-8").change(Change::Encode { path: file.path.clone(), encoding: Encoding::Utf8 });
        impact
            .report(sink, file.anchor(), "This file is saved as UTF-16.", "Save it as UTF-8.")
            .offer([fix.preferred()]);
    }
}

fn value_form(key: &str) -> Option<ValueForm> {
    match key {
        "name" | "description" | "model" | "mode" | "color" | "agent" | "argument-hint" => Some(ValueForm::Text),
        "tools" | "allowed-tools" | "disallowedTools" | "skills" => Some(ValueForm::List),
        "permission" | "permissionMode" | "hooks" | "mcpServers" | "temperature" => Some(ValueForm::Other),
        _ => None,
    }
}

/// Fields that were dead come alive. They are read from the mended text, since the fault may hide a key.
fn grants_after(file: &File, fix: &Fix) -> bool {
    let [Change::Edit { edits, .. }] = &fix.changes[..] else { return true };
    let mended = FrontMatter::find(&Text::new(edit::apply(&file.text, edits)));
    mended.is_none_or(|mended| mended.yaml.root().entries().any(|entry| can_grant(file.place.host, entry)))
}

fn can_grant(host: ComponentHost, field: Entry<'_>) -> bool {
    let is_only = |word: &str| field.value.leaves().all(|leaf| leaf.text() == Some(word));
    match field.name() {
        "permission" => !is_only("deny"),
        // In Claude Code, an agent without the list has every tool.
        "tools" => host == ComponentHost::OpenCode && !is_only("false"),
        "allowed-tools" | "permissionMode" | "hooks" | "mcpServers" | "agent" => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check, check_fix, codes, fix_titles};

    const AGENT: &str = "//- .claude/agents/a.md\n";
    const COMMAND: &str = "//- .claude/commands/a.md\n";
    const OPENCODE_AGENT: &str = "//- .opencode/agent/a.md\n";

    #[test]
    fn an_agent_loses_more_than_a_command() {
        let unclosed = |file: &str, mark: &str| check(&CHECK, &format!("{file}---\n#<^ {mark}\nname: a\n\nGo on.\n"));
        unclosed(AGENT, "error: never closed. Claude Code and Copilot CLI do not load the agent");
        unclosed(COMMAND, "error: never closed. Claude Code loads it without any of its fields");
    }

    #[test]
    fn a_file_without_front_matter_is_an_agent_only_where_agents_are() {
        let sibling = "//- .claude/agents/b.md\n---\nname: b\ndescription: B.\n---\nRead shared.md.\n";
        for (path, mark) in [
            ("auditor.md", "#<^ error: no front matter\n"),
            ("shared.md", "#<^ info: no front matter\n"),
            ("README.md", ""),
            ("copilot-instructions.md", ""),
            ("notes/ledger.md", ""),
        ] {
            check(&CHECK, &format!("//- .claude/agents/{path}\nGo.\n{mark}{sibling}"));
        }
    }

    #[test]
    fn dashes_in_a_value_cut_off_the_limits_below() {
        let lines =
            "name: a\ndescription: A.\nnote: a --- b\n#       ^^^ error: loses the keys after it\ntools: Read\n";
        check(&CHECK, &format!("{AGENT}---\n{lines}---\n"));
    }

    #[test]
    fn a_colon_is_repaired_only_on_the_line_of_its_key() {
        let agent = |lines: &str| check(&CHECK, &format!("{AGENT}---\nname: a\n{lines}\n---\n"));
        agent("description: Use: now\n#               ^ info: Copilot CLI does not load");
        agent("description: Does it.\n  Use: now\n#    ^ error: Claude Code and Copilot CLI do not load");
    }

    #[test]
    fn late_front_matter_is_moved_only_if_that_loses_and_grants_nothing() {
        let block = "---\ndescription: Runs.\n---\n";
        check_fix(&CHECK, "Move", &format!("{COMMAND}\n{block}Go.\n"), &format!("{COMMAND}{block}Go.\n"));
        check_fix(&CHECK, "Move", &format!("{COMMAND}🚀\n{block}Go.\n"), &format!("{COMMAND}{block}🚀\nGo.\n"));
        let granting =
            |mark: &str| format!("{COMMAND}\n---\n{mark}description: Runs.\nallowed-tools: Bash\n---\nGo.\n");
        check(&CHECK, &granting("#<^ error: the very first line\n"));
        assert_eq!(fix_titles(&CHECK, &granting("")), [""; 0]);
    }

    #[test]
    fn no_fix_brings_a_grant_to_life() {
        for (file, lines, has_fix) in [
            (AGENT, "tools: Read\n", true),
            (AGENT, "permissionMode: bypassPermissions\n", false),
            (OPENCODE_AGENT, "tools: {bash: false}\npermission: {edit: deny}\n", true),
            (OPENCODE_AGENT, "tools: {bash: true}\n", false),
            (OPENCODE_AGENT, "permission: {edit: deny, bash: ask}\n", false),
            (OPENCODE_AGENT, "permission:\n  bash:\n    *: deny\n---\n", false),
            (COMMAND, "model:opus\n---\n", true),
            (COMMAND, "allowed-tools:Bash\n---\n", false),
            (COMMAND, "allowed-tools:\n  - Bash(a: b: c)\n---\n", false),
            (COMMAND, "description: Use: now\nallowed-tools: Bash\n---\n", true),
        ] {
            let files = format!("{file}---\nname: a\n{lines}");
            let fixture = Fixture::new(&files);
            let found = fixture.all_diagnostics().into_iter().filter(|found| found.code() == CHECK.code);
            let fixable: Vec<bool> = found.map(|found| !found.fixes(&fixture.snapshot()).is_empty()).collect();
            assert_eq!(fixable, [has_fix], "{files}");
        }
    }

    #[test]
    fn a_host_with_its_own_version_of_an_agent_does_not_miss_that_of_another() {
        let agents = |severity: &str, own: &str| {
            let agent = format!(
                "//- .claude/agents/a.md\n---\nname: a\ndescription: Use when: x\n#                    ^ {severity}: Copilot\n---\n"
            );
            format!("{agent}//- .github/agents/{own}.agent.md\n---\ndescription: x\n---\n")
        };
        crate::testing::check(&CHECK, &agents("info", "A"));
        crate::testing::check(&CHECK, &agents("error", "b"));
    }

    #[test]
    fn a_rule_above_data_in_a_commands_text_is_no_front_matter() {
        assert_eq!(
            codes("//- .claude/commands/a.md\n# Review\n\nDo this.\n\n---\n\nname: Review\nsteps: [a]\n"),
            [""; 0]
        );
    }

    #[test]
    fn any_instructions_in_the_hosts_folder_may_name_a_file_to_read() {
        for (path, severity) in
            [("shared.md", "info"), (".claude/agents/shared.md", "info"), ("docs/shared.md", "error")]
        {
            let files = format!("//- .claude/agents/shared.md\nBe brief.\n//- .claude/rules/a.md\nRead `{path}`.\n");
            let found = crate::testing::Fixture::new(&files).diagnostics(".claude/agents/shared.md");
            assert_eq!(found[0].severity().name(), severity, "{path}");
        }
    }

    #[test]
    fn among_files_with_the_ending_of_agents_one_without_it_may_be_a_page() {
        let agent = "//- .github/agents/a.agent.md\n---\ndescription: A.\n---\n";
        for (name, severity) in [("matrix.md", "info"), ("b.agent.md", "error")] {
            let files = format!("{agent}//- .github/agents/{name}\n# Who does what\n");
            assert_eq!(crate::testing::Fixture::new(&files).all_diagnostics()[0].severity().name(), severity);
        }
    }

    #[test]
    fn dashes_that_cut_off_the_tools_say_so() {
        let fields =
            "name: a\ndescription: Reads --- only\n#                  ^^^ error: `tools` is lost too\ntools: Read\n";
        crate::testing::check(&CHECK, &format!("//- .claude/agents/a.md\n---\n{fields}---\n"));
    }

    #[test]
    fn a_file_that_is_named_as_hidden_may_be_a_page() {
        for (name, severity) in [(".shared", "info"), ("shared", "error")] {
            let path = format!(".claude/agents/{name}.md");
            let found = Fixture::new(&format!("//- {path}\nBe brief.\n")).diagnostics(&path);
            assert_eq!(found[0].severity().name(), severity);
        }
    }

    #[test]
    fn nobody_misses_an_archived_agent() {
        for (folder, found) in [("archive", 0), ("team", 1)] {
            let path = format!(".claude/agents/{folder}/a.md");
            let agent = format!("//- {path}\n---\nname: a\ndescription: A.\nSome words.\n---\n");
            assert_eq!(Fixture::new(&agent).diagnostics(&path).len(), found);
            let mistyped = agent.replace("Some words.", "tools: Read, bash");
            assert_eq!(Fixture::new(&mistyped).diagnostics(&path).len(), found);
        }
    }

    #[test]
    fn an_agent_may_have_a_folder_as_a_skill_does() {
        for (name, expected) in [("AGENT", &["front_matter"][..]), ("scout", &["front_matter"]), ("steps", &[])] {
            assert_eq!(crate::testing::codes(&format!("//- .claude/agents/scout/{name}.md\nSearch well.\n")), expected);
        }
    }
}
