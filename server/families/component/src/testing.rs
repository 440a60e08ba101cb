//! The test harness, with this family alone, and a component of each kind that is sound under the preset.

kleene_lint::harness!(crate::Components);

use kleene_lint::{Check, Diagnostic};

use crate::checks::required_connection::Need;
use crate::model::place::ComponentKind;

/// A path and a text.
pub(crate) type Sample = (&'static str, &'static str);

pub(crate) const AGENT: Sample = (
    "src/agents/idumb-worker.md",
    "---\ndescription: Does one piece of the work.\nmode: all\npermission:\n  task: deny\n  bash: ask\n  edit: allow\n  write: allow\n---\n\
     state.json\nconfig.json\ntodo\nhistory\nvalidation\ndelegation\ndeny-rules\nchain\ncompletion\ntimestamp\nreturn format\nevidence\nnext step\n\
     usage\nexample\nerrors\nidumb-store idumb-log limits.yaml\n",
);
pub(crate) const COMMAND: Sample = (
    "src/commands/idumb/run.md",
    "---\ndescription: Runs.\nagent: idumb-worker\n---\n## Usage\n<process>\n\n## Examples\n\
     idumb-store\nidumb-log\nstate.json\nMUST-BEFORE\nprerequisites\nupdate the state\nhistory\nerrors\n",
);
pub(crate) const WORKFLOW: Sample = (
    "src/workflows/ship.md",
    "## Purpose\n<entry_check>\n\n## Steps\n1. Go\n\n## Completion Criteria\n<recovery_protocol>\n\n\
     @idumb-worker\nidumb-store idumb-log\nidumb-sync\nstate\noutput\nstall\nevidence\nexample\n",
);
pub(crate) const TOOL: Sample = (
    "src/tools/idumb-store.ts",
    "import { tool } from \"@opencode-ai/plugin\"\nimport { log } from \"./idumb-log\"\n// For example, brain.json and limits.yaml. Never console.log(x).\n\
     export const read = tool({\n  description: \"Reads the stored facts\",\n  args: { key: tool.schema.string() },\n  async execute() {\n\
     if (existsSync(\"state.json\")) {\nwriteFileSync(a, b)\n}\ntry { JSON.parse(a) } catch {}\nreturn JSON.stringify({})\n  },\n})\n",
);
pub(crate) const SCHEMA: Sample = (
    "src/schemas/brain.json",
    "{\n\"$schema\": \"http://json-schema.org/draft-07/schema#\",\n\"title\": \"Brain\",\n\"version\": \"1\",\n\"type\": \"object\",\n\"required\": [],\n\
     \"properties\": {\"a\": {\"type\": \"string\"}},\n\"description\": \"example errors\"\n}\n",
);
pub(crate) const CONFIG: Sample = (
    "src/config/limits.yaml",
    "version: 1.0.0\nmetadata:\n  created: a\n  author: a\n  last_updated: a\nrules:\n  - id: usage example errors\n    purpose: a\n    implementation: a\n\
     bash_denies:\n  - pattern: rm\n    message: a\n    suggestion: a\n    severity: block\n    scope: all\n",
);
const OTHERS: &str = "//- .kleene.yaml\ncomponent: {thresholds: {agent: 1, command: 1, workflow: 1, tool: 1, schema: 1, config: 1}}\n\
    //- src/tools/idumb-log.ts\n//- src/tools/idumb-sync.ts\n//- src/agents/idumb-helper.md\nidumb-store\n//- src/agents/idumb-third.md\n";

/// In the order of [`ComponentKind`].
pub(crate) const SAMPLES: [Sample; 6] = [AGENT, COMMAND, TOOL, WORKFLOW, SCHEMA, CONFIG];

/// The findings in the file `of`, after one change to a sample.
pub(crate) fn after(sample: Sample, old: &str, new: &str, of: &str) -> Vec<Diagnostic> {
    assert!(sample.1.contains(old), "{old}");
    let fixture = Fixture::new(OTHERS);
    SAMPLES.iter().for_each(|(name, text)| fixture.write(name, text.as_bytes()));
    fixture.write(sample.0, sample.1.replacen(old, new, 1).as_bytes());
    fixture.diagnostics(of)
}

fn says(check: &Check, findings: &[Diagnostic], words: &str) -> bool {
    findings.iter().any(|found| found.code() == check.code && found.message().contains(words))
}

/// Each row is a sample, a text in it, what replaces that, and words of the finding that follows.
#[track_caller]
pub(crate) fn check_changes(check: &Check, rows: &[(Sample, &str, &str, &str)]) {
    for &(sample, old, new, words) in rows {
        let found = after(sample, old, new, sample.0);
        let messages: Vec<&str> = found.iter().map(Diagnostic::message).collect();
        assert!(says(check, &found, words), "{old} => {words}: {messages:#?}");
    }
}

/// Each need is missed once some line of the samples is gone.
#[track_caller]
pub(crate) fn check_needs(check: &Check, needs: &[(ComponentKind, &str, Need)]) {
    for (kind, what, need) in needs {
        let own = SAMPLES[*kind as usize];
        // Words go from the file itself. A connection goes with a line of this file or of another.
        let editable = if matches!(need, Need::Words(_)) { &[own][..] } else { &SAMPLES[..] };
        let is_missed = |sample: Sample, line: &str| says(check, &after(sample, line, "\n", own.0), what);
        let by_line = editable.iter().any(|&it| it.1.split_inclusive('\n').any(|line| is_missed(it, line)));
        let by_key = || *kind == ComponentKind::Schema && says(check, &after(own, "\"version\"", "\"x\"", own.0), what);
        assert!(by_line || by_key(), "{what}");
    }
}

/// The names of the checks behind all findings.
pub(crate) fn codes(files: &str) -> Vec<&'static str> {
    Fixture::new(files).all_diagnostics().iter().map(|found| found.check().name()).collect()
}

/// The files after the fix for the one finding in an OpenCode agent with these fields.
#[track_caller]
pub(crate) fn fixed_agent(fields: &str) -> Option<String> {
    let fixture =
        Fixture::new(&format!("//- .opencode/agent/a.md\n---\n{fields}\n---\n//- .opencode/agent/reviewer.md\n"));
    let found = fixture.diagnostics(".opencode/agent/a.md");
    assert_eq!(found.len(), 1, "{fields}");
    found[0].fixes(&fixture.snapshot()).first().map(|fix| applied(&fixture, fix))
}
