use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::{Span, TextEdit, pattern};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A tool calls `console.log`, parses JSON outside a `try`, or uses files without checking a path.
    ///
    /// Bad input can then crash the tool, or lead it to a file that it was not meant to touch.
    ///
    /// The code is parsed, so comments and strings do not count. `console.log` is an error: it garbles the terminal.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// //- src/tools/idumb-b.ts
    /// console.log(JSON.parse(text))
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// //- src/tools/idumb-b.ts
    /// // Never console.log(a).
    /// try { JSON.parse("console.log(1)") } catch {}
    /// ```
    code: "component/tool_safety",
    severity: Warning,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::High, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Tool,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(script) = &file.script else { return };
    for call in &script.calls {
        match &file.text[call.callee] {
            "console.log" => {
                // Where the call is all of an `if` or a loop, the next statement would take its place.
                let is_in_block = |statement: &Span| {
                    file.text.as_str()[..statement.start()]
                        .trim_end()
                        .chars()
                        .next_back()
                        .is_none_or(|before| "{};".contains(before))
                };
                let fix = call.statement.filter(is_in_block).map(|statement| {
                    Fix::new("Remove the call").preferred().edit(
                        &file.path,
                        [TextEdit::delete(if file.text.trim(file.text.line_at(statement.start())) == statement {
                            file.text.whole_lines(statement)
                        } else {
                            statement
                        })],
                    )
                });
                sink.report(
                    call.callee,
                    "`console.log` garbles OpenCode's terminal. Return the text, or log to a file.",
                )
                .severity(Severity::Error)
                .offer(fix);
            }
            "JSON.parse" if !call.is_in_try => {
                _ = sink.report(
                    call.callee,
                    "This parses JSON outside a `try`, so a damaged file ends the tool. Catch the error.",
                )
            }
            _ => {}
        }
    }
    let calls =
        |name: &'static regex::Regex| script.calls.iter().filter(move |call| name.is_match(&file.text[call.callee]));
    let checks_paths =
        calls(pattern!(r"exists|\baccess|\bl?stat(sync)?$|realpath|(valid|safe|sanit)\w*path")).next().is_some();
    if let Some(call) = calls(pattern!(r"\b(read|write|append)file|\b(unlink|rm|readdir)(sync)?$"))
        .find(|call| !checks_paths && !call.is_in_try)
    {
        sink.report(call.callee, "This tool uses files, but never checks a path. Check that it exists first.");
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{TOOL, check_changes};

    #[test]
    fn each_unsafe_call_is_found() {
        check_changes(
            &CHECK,
            &[
                (TOOL, "return", "console.log(1)\nreturn", "garbles"),
                (TOOL, "try { JSON.parse(a) } catch {}", "try {} catch { JSON.parse(a) }", "outside a `try`"),
                (TOOL, "existsSync", "Boolean", "never checks a path"),
            ],
        );
    }
}
