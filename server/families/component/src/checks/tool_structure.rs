use kleene_lint::{Severity, Sink, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A tool is not built as the house rules require.
    ///
    /// OpenCode may not offer such a tool, or a model may not know how to call it and read its result.
    ///
    /// A tool imports `tool` from `@opencode-ai/plugin` and exports calls of it. Each has a `description` of ten
    /// characters, `args` with a schema or description for each, and an async `execute` that returns JSON.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// //- src/tools/idumb-b.ts
    /// export const read = () => 1
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// //- src/tools/idumb-b.ts
    /// import { tool } from "@opencode-ai/plugin"
    /// export const read = tool({
    ///   description: "Reads the count.",
    ///   args: {},
    ///   async execute() { return JSON.stringify({ count: 1 }) },
    /// })
    /// ```
    code: "component/tool_structure",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Tool,
}

const SHORTEST_DESCRIPTION: usize = 10;

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(script) = &file.script else { return };
    if let Some(span) = script.syntax_error {
        sink.report(
            file.text.trim(file.text.line_at(span.start())),
            "This does not parse as TypeScript, so the tool's structure is not checked. Mend the syntax.",
        );
        return;
    }
    if script.tools.is_empty() {
        sink.report(
            file.anchor(),
            "This file exports no call of `tool`, so it offers no tool. Export one, or move the file.",
        );
    } else if !script
        .imports
        .iter()
        .any(|import| import.has_tool && file.text[import.module].contains("@opencode-ai/plugin"))
    {
        sink.report(script.tools[0].span, "`tool` is not imported from `@opencode-ai/plugin`. Import it from there.");
    }
    for tool in &script.tools {
        let is_short =
            |text: &str| text.starts_with(['"', '\'', '`']) && text.chars().count() < SHORTEST_DESCRIPTION + 2;
        if tool.description.is_none_or(|description| is_short(&file.text[description])) {
            sink.report(
                tool.description.unwrap_or(tool.span),
                "This tool has no `description` of ten characters or more. Say what it does.",
            );
        }
        match &tool.bare_arguments {
            None => _ = sink.report(tool.span, "This tool has no `args`. Add them; `{}` is fine."),
            Some(bare) => bare.iter().for_each(|&span| {
                _ = sink.report(span, "This argument has neither a schema nor a description. Add one.")
            }),
        }
        match &tool.execute {
            None => _ = sink.report(tool.span, "This tool has no `execute`. Add it."),
            Some(execute) if !execute.is_async => {
                _ = sink.report(execute.span, "`execute` is not async, as the preset requires. Make it so.")
            }
            Some(execute) if !execute.may_return_json => {
                _ = sink
                    .report(execute.span, "`execute` never returns JSON. Return `JSON.stringify(…)`.")
                    .severity(Severity::Warning)
            }
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{TOOL, check_changes};

    #[test]
    fn each_part_of_a_tool_is_needed() {
        check_changes(
            &CHECK,
            &[
                (TOOL, "export const", "const", "exports no call"),
                (TOOL, "@opencode-ai/plugin", "other", "not imported"),
                (TOOL, "Reads the stored facts", "Reads", "ten characters"),
                (TOOL, "args:", "other:", "no `args`"),
                (TOOL, "tool.schema.string()", "{}", "neither a schema"),
                (TOOL, "async execute", "execute", "not async"),
                (TOOL, "async execute", "async run", "no `execute`"),
                (TOOL, "JSON.stringify({})", "'done'", "never returns JSON"),
                (TOOL, "})\n  },", "(\n", "does not parse"),
            ],
        );
    }
}
