//! A sound component of each kind, and each line of the preset's checklists taken out of it.

use kleene_lint::testing::Analysis;

use crate::Components;
use crate::checks::required_connection::Need;
use crate::checks::{behavior, required_connection};
use crate::model::place::Kind;
use crate::testing::{Fixture, applied, hover_text};

const AGENT: (&str, &str) = (
    "src/agents/idumb-worker.md",
    "---\ndescription: Does one piece of the work.\nmode: all\npermission:\n  task: deny\n  bash: ask\n  edit: allow\n  write: allow\n---\n\
     state.json\nconfig.json\ntodo\nhistory\nvalidation\ndelegation\ndeny-rules\nchain\ncompletion\ntimestamp\nreturn format\nevidence\nnext step\n\
     usage\nexample\nerrors\nidumb-store idumb-log limits.yaml\n",
);
const COMMAND: (&str, &str) = (
    "src/commands/idumb/run.md",
    "---\ndescription: Runs.\nagent: idumb-worker\n---\n## Usage\n<process>\n\n## Examples\n\
     idumb-store\nidumb-log\nstate.json\nMUST-BEFORE\nprerequisites\nupdate the state\nhistory\nerrors\n",
);
const WORKFLOW: (&str, &str) = (
    "src/workflows/ship.md",
    "## Purpose\n<entry_check>\n\n## Steps\n1. Go\n\n## Completion Criteria\n<recovery_protocol>\n\n\
     @idumb-worker\nidumb-store idumb-log\nidumb-sync\nstate\noutput\nstall\nevidence\nexample\n",
);
const TOOL: (&str, &str) = (
    "src/tools/idumb-store.ts",
    "import { tool } from \"@opencode-ai/plugin\"\nimport { log } from \"./idumb-log\"\n// For example, brain.json and limits.yaml. Never console.log(x).\n\
     export const read = tool({\n  description: \"Reads the stored facts\",\n  args: { key: tool.schema.string() },\n  async execute() {\n\
     if (existsSync(\"state.json\")) {\nwriteFileSync(a, b)\n}\ntry { JSON.parse(a) } catch {}\nreturn JSON.stringify({})\n  },\n})\n",
);
const SCHEMA: (&str, &str) = (
    "src/schemas/brain.json",
    "{\n\"$schema\": \"http://json-schema.org/draft-07/schema#\",\n\"title\": \"Brain\",\n\"version\": \"1\",\n\"type\": \"object\",\n\"required\": [],\n\
     \"properties\": {\"a\": {\"type\": \"string\"}},\n\"description\": \"example errors\"\n}\n",
);
const CONFIG: (&str, &str) = (
    "src/config/limits.yaml",
    "version: 1.0.0\nmetadata:\n  created: a\n  author: a\n  last_updated: a\nrules:\n  - id: usage example errors\n    purpose: a\n    implementation: a\n\
     bash_denies:\n  - pattern: rm\n    message: a\n    suggestion: a\n    severity: block\n    scope: all\n",
);
const OTHERS: &str = "//- .kleene.yaml\ncomponent: {thresholds: {agent: 1, command: 1, workflow: 1, tool: 1, schema: 1, config: 1}}\n\
    //- src/tools/idumb-log.ts\n//- src/tools/idumb-sync.ts\n//- src/agents/idumb-helper.md\nidumb-store\n//- src/agents/idumb-third.md\n";

/// The findings for `of`, as code and message, after one change to `file`.
fn after(file: (&str, &str), old: &str, new: &str, of: &str) -> Vec<String> {
    assert!(file.1.contains(old), "{old}");
    let fixture = Fixture::new(OTHERS);
    [AGENT, COMMAND, WORKFLOW, TOOL, SCHEMA, CONFIG]
        .iter()
        .for_each(|(name, text)| fixture.write(name, text.as_bytes()));
    fixture.write(file.0, file.1.replacen(old, new, 1).as_bytes());
    fixture.diagnostics(of).iter().map(|found| format!("{}: {}", found.check().name(), found.message())).collect()
}

fn codes(files: &str) -> Vec<&'static str> {
    let fixture = Fixture::new(files);
    fixture
        .files()
        .iter()
        .flat_map(|file| Components::diagnostics(&fixture.snapshot(), file).diagnostics)
        .map(|found| found.check().name())
        .collect()
}

#[test]
fn sound_components_are_silent_however_they_are_saved() {
    for file in [AGENT, COMMAND, WORKFLOW, TOOL, SCHEMA, CONFIG] {
        for saved in
            [file.1.to_owned(), file.1.replace('\n', "\r\n"), file.1.replace('\n', "\r"), format!("\u{feff}{}", file.1)]
        {
            assert_eq!(after(file, file.1, &saved, file.0), [""; 0], "{saved:?}");
        }
    }
}

#[test]
fn each_line_of_the_structure_checklists_is_needed() {
    let faults = [
        (AGENT, "description: Does one piece of the work.\n", "", "no `description`"),
        (AGENT, " one piece of the work", "", "fewer than 20"),
        (AGENT, "mode: all\n", "", "no `mode`"),
        (AGENT, "mode: all", "mode: any", "no mode"),
        (AGENT, "permission:", "other:", "no `permission`"),
        (AGENT, "  task: deny\n", "", "no `task`"),
        (AGENT, "  bash: ask\n", "", "no `bash`"),
        (AGENT, "  edit: allow\n", "", "no `edit`"),
        (AGENT, "  write: allow\n", "", "no `write`"),
        (AGENT, "bash: ask", "bash: {'*': deny}", "broad_deny"),
        (AGENT, "task: deny", "task: allow", "write_with_task"),
        (AGENT, "mode: all", "mode: all\nparent: idumb-helper", "does not list"),
        (AGENT, "task: deny", "task: {idumb-worker: allow}", "circle"),
        (AGENT, "mode: all", "mode: all\nname: idumb-validator", "validator can write"),
        (AGENT, "mode: all", "mode: all\nname: a-coordinator", "cannot delegate"),
        (AGENT, "mode: all", "mode: all\nname: a-coordinator", "coordinator can write"),
        (AGENT, "permission:\n  task: deny", "name: a-builder\npermission:\n  task: ask", "can delegate"),
        (AGENT, "usage\n", "", "its usage"),
        (AGENT, "example\n", "", "its examples"),
        (AGENT, "errors\n", "", "its error cases"),
        (WORKFLOW, "## Purpose\n", "", "its purpose"),
        (COMMAND, "description: Runs.\n", "", "no `description`"),
        (COMMAND, "agent: idumb-worker\n", "", "no `agent`"),
        (COMMAND, "idumb-worker", "idumb-walker", "Did you mean `idumb-worker`"),
        (COMMAND, "## Usage", "", "no Usage"),
        (COMMAND, "<process>", "", "no Workflow"),
        (COMMAND, "## Examples", "", "no Examples"),
        (WORKFLOW, "## Purpose", "", "no Purpose"),
        (WORKFLOW, "<entry_check>", "", "no Prerequisites"),
        (WORKFLOW, "## Steps", "", "no Steps"),
        (WORKFLOW, "1. Go", "Go", "not numbered"),
        (WORKFLOW, "## Completion Criteria", "", "no Completion"),
        (WORKFLOW, "<recovery_protocol>", "", "no Error Handling"),
        (WORKFLOW, "stall", "stall\nmax_iterations: 3", "cap on iterations"),
        (TOOL, "export const", "const", "exports no call"),
        (TOOL, "@opencode-ai/plugin", "other", "not imported"),
        (TOOL, "Reads the stored facts", "Reads", "ten characters"),
        (TOOL, "args:", "other:", "no `args`"),
        (TOOL, "tool.schema.string()", "{}", "neither a schema"),
        (TOOL, "async execute", "execute", "not async"),
        (TOOL, "async execute", "async run", "no `execute`"),
        (TOOL, "JSON.stringify({})", "'done'", "never returns JSON"),
        (TOOL, "return", "console.log(1)\nreturn", "garbles"),
        (TOOL, "try { JSON.parse(a) } catch {}", "try {} catch { JSON.parse(a) }", "outside a `try`"),
        (TOOL, "existsSync", "Boolean", "never checks a path"),
        (TOOL, "})\n  },", "(\n", "does not parse"),
        (SCHEMA, "draft-07", "draft-04", "requires `http"),
        (SCHEMA, "\"title\": \"Brain\",", "", "no `title`"),
        (SCHEMA, "\"object\"", "\"array\"", "requires `object`"),
        (SCHEMA, "\"required\": [],", "", "no `required`"),
        (SCHEMA, "\"properties\"", "\"other\"", "no `properties`"),
        (SCHEMA, "{\"type\": \"string\"}", "{}", "has no type"),
        (SCHEMA, "\"string\"", "\"text\"", "Draft 7 does not allow"),
        (SCHEMA, "[],", "[]", "not valid JSON"),
        (CONFIG, "1.0.0", "one", "no semantic"),
        (CONFIG, "created", "x", "metadata.created"),
        (CONFIG, "author", "x", "metadata.author"),
        (CONFIG, "last_updated", "x", "metadata.last_updated"),
        (CONFIG, &CONFIG.1[CONFIG.1.find("rules").unwrap()..], "", "no `rules`"),
        (CONFIG, "purpose", "x", "no `purpose`"),
        (CONFIG, "implementation", "x", "no `implementation`"),
        (CONFIG, "message", "x", "no `message`"),
        (CONFIG, "suggestion", "x", "no `suggestion`"),
        (CONFIG, "severity", "x", "no `severity`"),
        (CONFIG, "scope", "x", "no `scope`"),
    ];
    for (file, old, new, words) in faults {
        let found = after(file, old, new, file.0);
        assert!(found.iter().any(|found| found.contains(words)), "{old} => {words}: {found:#?}");
    }
}

#[test]
fn each_connection_and_behaviour_is_needed() {
    let files = [AGENT, COMMAND, TOOL, WORKFLOW, SCHEMA, CONFIG];
    for (kind, what, need) in required_connection::NEEDS.iter().chain(behavior::NEEDS) {
        let own = files[*kind as usize];
        // Words go from the file itself. A connection goes with a line of this file or of another.
        let editable = if matches!(need, Need::Words(_)) { &[own][..] } else { &files[..] };
        let is_missed =
            |file: &(&str, &str), line: &str| after(*file, line, "\n", own.0).iter().any(|found| found.contains(what));
        let by_line = editable.iter().any(|file| file.1.split_inclusive('\n').any(|line| is_missed(file, line)));
        assert!(
            by_line
                || *kind == Kind::Schema
                    && after(own, "\"version\"", "\"x\"", own.0).iter().any(|found| found.contains(what)),
            "{what}"
        );
    }
}

#[test]
fn a_point_counts_once_and_a_directive_explains_a_shortfall() {
    let points = |body: &str| {
        let fixture = Fixture::new(&format!(
            "//- src/agents/idumb-a.md\n{body}\n//- src/commands/idumb/b.md\n---\nagent: idumb-a\n---\n"
        ));
        fixture.diagnostics("src/agents/idumb-a.md").iter().find_map(|found| found.data().get("points")?.as_u64())
    };
    assert_eq!(points("Read `a/b.json`.\nRead `a/b.json` again.\nWrite `a/b.json`."), Some(3));
    assert_eq!(points("<!-- kleene: ignore-file[component/integration_points] -- a leaf -->"), None);
    let tool =
        "//- src/agents/idumb-a.md\n//- src/tools/idumb-b.ts\n// kleene: ignore-file[component]\nconsole.log(1)\n";
    assert!(Fixture::new(tool).diagnostics("src/tools/idumb-b.ts").is_empty());
}

#[test]
fn ordinary_projects_are_silent() {
    for files in [
        "//- .claude/agents/README.md\n# Our agents\n\n---\n\nText.\n",
        "//- .claude/commands/a.md\n---\nargument-hint: [file] [line]\n---\nSee @src/a.ts, @acme-corp/kit and /other:plugin.\n",
        "//- .claude/commands/kit/a.md\n### /kit:step\nRun /kit:step, /kit:a, /kit:{name} or /kit:*.\n",
        "//- src/agents/helper.md\n---\nmode: any\n---\n//- src/tools/a.ts\nconsole.log(1)\n//- docs/commands/a.md\n---\na: [\n---\n",
        "//- opencode.jsonc\n{\n\t// Ours\n\t\"agent\": {\"scout\": {\"mode\": \"all\"},},\n\t\"permission\": {\"bash\": \"ask\"}\n}\n//- .opencode/command/a.md\n---\nagent: scout\n---\n\
         //- .opencode/agent/b.md\n---\npermission: {bash: {'ls *': allow}}\n---\n",
        "//- .kleene.yaml\ncomponent: {preset: none}\n//- src/agents/idumb-a.md\nAlone.\n",
        "//- .claude-plugin/plugin.json\n{\"description\": \"\\ud83d\\ude80\", \"name\": \"kit\"}\n",
        "//- .claude-plugin/plugin.json\n{\"name\": \"kit\", \"hooks\": {\"command\": \"touch ${CLAUDE_PLUGIN_ROOT}/ran\"}}\n",
        "//- .claude/commands/db/a.md\n---\nagent: other-plugin:scout\n---\ndocker run -v $(pwd)/db:ro -v ~/db:rw\n",
        "//- .claude/commands/a.md\n---\n\nNote: be brief\n\nGo.\n//- .claude/agents/b.md\n---\nname: b\ndescription: B.\nskills: [a]\n---\n",
        "//- opencode.json\n{\"mode\": {\"docs\": {}}, \"agent\": {\"plan\": {\"permission\": {\"edit\": {\"*.md\": \"allow\"}}}}}\n\
         //- .opencode/command/a.md\n---\nagent: docs\n---\n//- .opencode/agent/b.md\n---\npermission: {edit: {'**': allow}}\n---\n",
    ] {
        assert_eq!(codes(files), [""; 0], "{files}");
    }
}

#[test]
fn one_broken_description_is_one_finding() {
    assert_eq!(
        codes(
            "//- .claude/agents/a.md\n---\nname: a\ndescription: Use: now\n\n<example>\nContext: a\n</example>\n<example>\nContext: b\n</example>\n---\n"
        ),
        ["front_matter"]
    );
}

#[test]
fn an_empty_opencode_config_is_sound() {
    let fixture = Fixture::new("//- README.md\n");
    fixture.write("opencode.json", b"");
    assert!(fixture.diagnostics("opencode.json").is_empty());
}

#[test]
fn each_fault_is_one_finding() {
    for (files, code) in [
        ("//- .opencode/agent/a.md\n---\npermission:\n  bash:\n    *: deny\n    git *: allow\n---\n", "front_matter"),
        ("//- .opencode/command/a.md\n---\nagent: Build\n---\n", "unresolved_reference"),
        (
            "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n//- commands/a.md\n---\nagent: kit:gone\n---\n",
            "unresolved_reference",
        ),
        ("//- .claude-plugin/plugin.json\n{\"name\": \"\\ud83d\\ude80\", \"agents\": \"./gone\"}\n", "manifest"),
        (
            "//- .claude-plugin/marketplace.json\n{\"name\": \"m\", \"plugins\": [{\"name\": \"kit\", \"source\": \"./kit\"}]}\n\
             //- kit/agents/a.md\n---\nname: a\n---\n//- docs/agents/a.md\n---\nname: a\n---\n",
            "missing_field",
        ),
    ] {
        assert_eq!(codes(files), [code], "{files}");
    }
}

#[test]
fn late_front_matter_is_moved_only_if_that_loses_and_grants_nothing() {
    for (before, field, has_fix) in [("\n", "", true), ("🚀\n", "", false), ("\n", "allowed-tools: Bash\n", false)] {
        let (fixture, path) = (Fixture::new("//- README.md\n"), ".claude/commands/a.md");
        fixture.write(path, format!("{before}---\ndescription: Runs.\n{field}---\nGo.\n").as_bytes());
        assert_eq!(!fixture.diagnostics(path)[0].fixes(&fixture.snapshot()).is_empty(), has_fix, "{before}{field}");
    }
}

#[test]
fn no_fix_widens_a_permission() {
    let fixed = |fields: &str| {
        let fixture =
            Fixture::new(&format!("//- .opencode/agent/a.md\n---\n{fields}\n---\n//- .opencode/agent/reviewer.md\n"));
        let found = fixture.diagnostics(".opencode/agent/a.md");
        assert_eq!(found.len(), 1, "{fields}");
        found[0].fixes(&fixture.snapshot()).first().map(|fix| applied(&fixture, fix))
    };
    assert!(fixed("permissions: {bash: deny}").unwrap().contains("permission: {bash: deny}"));
    assert!(fixed("permission: {bash: denny}").unwrap().contains("bash: deny"));
    for fields in [
        "permissions: {bash: allow}",
        "tools: {bash: false}\npermissions: {bash: {'rm *': deny}}",
        "permissions: []",
        "permission: {bash: alow}",
        "permission: {task: {'*': deny, reviwer: allow}}",
        "permission: {bash: {'ls': allow, '*': deny}}",
    ] {
        assert_eq!(fixed(fields), None, "{fields}");
    }
}

#[test]
fn the_hover_says_what_an_agent_may_really_do() {
    let hover = hover_text(
        "//- .opencode/command/go.md\n---\nagent: le$0ad\n---\n//- .opencode/agent/lead.md\n---\npermission:\n  write: deny\n  bash: {'*': deny, 'git *': allow}\n---\nAsk @scout.\n//- .opencode/agent/scout.md\n",
    );
    let hover = hover.split_whitespace().collect::<Vec<_>>().join(" ").replace(['`', '|', '\\'], "").replace("  ", " ");
    for words in ["write allow", "deny; allow for git *", "Called by: /go.", "Calls: scout."] {
        assert!(hover.contains(words), "{words}: {hover}");
    }
}

#[test]
fn a_host_cannot_call_the_other_hosts_agent() {
    let claude = "//- .claude/agents/scout.md\n---\nname: scout\ndescription: Looks.\n---\n//- .opencode/command/go.md\n---\nagent: scout\n---\n";
    let found = Fixture::new(claude).diagnostics(".opencode/command/go.md");
    assert!(found.len() == 1 && !found[0].message().contains("Did you mean `scout`"));
    assert_eq!(codes(&format!("{claude}//- opencode.json\n{{\"agent\": {{\"scout\": {{}}}}}}")), [""; 0]);
}
