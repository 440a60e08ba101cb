use kleene_lint::fix::Fix;
use kleene_lint::front_matter::quote;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::{CLAUDE_TOOLS, Host};
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node, ScalarStyle};
use kleene_syntax::{Span, TextEdit};

use crate::model::fields::{Field, FieldType, field};
use crate::model::hosts;
use crate::model::hosts::{COMPATIBILITY_LIMIT, Losses};
use crate::model::skill::Skill;

check! {
    /// A known key whose value has the wrong type, or is not one that the key takes.
    ///
    /// YAML reads `[file]` as a list and `3000` as a number, and some hosts then drop the skill. The safe fix
    /// puts such a value in quotes. A tool's name that is one slip away from a known tool is info; any other
    /// may be newer than Kleene, and is left alone.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release.
    /// argument-hint: [version]
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release.
    /// argument-hint: "[version]"
    /// ---
    /// ```
    code: "skill/field_type",
    severity: Warning,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    // A value that is not YAML has its own finding.
    let entries = skill
        .fields()
        .into_iter()
        .flat_map(Node::entries)
        .filter(|entry| !entry.value.is_null() && entry.value.style() != Some(ScalarStyle::Recovered));
    for (entry, field) in entries.filter_map(|entry| Some((entry, field(entry.name())?))) {
        let value = entry.value;
        match field.takes {
            _ if !field.takes.admits(value) => {
                wrong_type(skill, sink, entry, field.key, field.takes, losses(field, value))
            }
            FieldType::MapOfText => {
                for inner in value.entries().filter(|inner| !FieldType::Text.admits(inner.value)) {
                    let is_read = inner.name() == "short-description" && inner.value.text().is_none();
                    wrong_type(
                        skill,
                        sink,
                        inner,
                        &format!("metadata.{}", inner.name()),
                        FieldType::Text,
                        if is_read { hosts::METADATA_IS_NO_MAP } else { &[] },
                    );
                }
            }
            FieldType::Tools => misspelt_tools(skill, sink, value, field),
            _ => {}
        }
    }
    if let Some((text, _)) =
        skill.text_of("compatibility").filter(|(text, _)| text.chars().count() > COMPATIBILITY_LIMIT)
    {
        let fault = format!(
            "`compatibility` has {} characters, past the specification's limit of {COMPATIBILITY_LIMIT}.",
            text.chars().count()
        );
        skill.report(
            sink,
            skill.field("compatibility").map(|entry| entry.key.span()).unwrap_or_default(),
            &fault,
            &[],
            "Shorten it.",
        );
    }
}

fn losses(field: &Field, value: Node<'_>) -> Losses {
    match (field.key, value.text()) {
        ("name" | "description", Some(_)) => hosts::UNQUOTED_SCALAR,
        ("name", None) => hosts::NAME_IS_COLLECTION,
        ("description", None) => hosts::DESCRIPTION_IS_COLLECTION,
        ("metadata", _) => hosts::METADATA_IS_NO_MAP,
        _ => &[],
    }
}

fn wrong_type(skill: &Skill<'_>, sink: &mut Sink<'_>, entry: Entry<'_>, key: &str, takes: FieldType, losses: Losses) {
    let value = entry.value;
    let is_quotable = takes == FieldType::Text
        && !value.is_alias()
        && !value.span().is_empty()
        && (value.text().is_some() || (value.is_flow() && value.first_line() == value.span()));
    let suggestion = match takes {
        FieldType::OneOf(choices) => value.text().and_then(|text| nearest(text, choices.iter().copied())),
        FieldType::Boolean => value.text().and_then(|text| nearest(text, ["true", "false"])),
        _ => None,
    };
    let (advice, fix) = match suggestion {
        Some(meant) => {
            let edit = if takes == FieldType::Boolean {
                TextEdit::replace(value.span(), meant)
            } else {
                replace_text(value, meant)
            };
            (
                did_you_mean(suggestion).trim().to_owned(),
                Some(skill.fix(format!("Change to {}", code(meant)), [edit]).preferred()),
            )
        }
        None if is_quotable => {
            let fix = skill.fix("Put the value in quotes", quote(skill.text(), value.span()));
            // Under `metadata`, a list or a boolean may be meant as one, for some other program to read.
            (
                "Put it in quotes.".to_owned(),
                Some(if key.starts_with("metadata.") && value.number().is_none() {
                    fix
                } else {
                    fix.safe().uncovering()
                }),
            )
        }
        None => ("Change it.".to_owned(), None),
    };
    let found = match (takes, value.text()) {
        (FieldType::OneOf(_) | FieldType::Boolean, Some(text)) => code(text),
        (FieldType::List | FieldType::Tools, None) if value.is_sequence() => {
            "a list with an item that is not text".to_owned()
        }
        _ => value.describe().to_owned(),
    };
    let fault = format!("{} is {found}, but must be {}.", code(key), takes.describe());
    let advice = if losses.is_empty() {
        format!("A host that checks it may ignore it or refuse the skill. {advice}")
    } else {
        advice
    };
    skill.report(sink, entry.token(), &fault, losses, &advice).data("field", key).offer(fix);
}

fn misspelt_tools(skill: &Skill<'_>, sink: &mut Sink<'_>, list: Node<'_>, field: &Field) {
    for item in list.leaves() {
        let text = item.text().unwrap_or_default();
        let names = tool_names(text);
        for (name, span) in names.iter().map(|&name| &text[name]).zip(item.spans_of(&names)) {
            let is_slip = |tool: &&str| {
                *tool != name
                    && name.len() >= 4
                    && strsim::osa_distance(&tool.to_lowercase(), &name.to_lowercase()) <= 1
            };
            let Some(tool) = CLAUDE_TOOLS
                .iter()
                .copied()
                .find(is_slip)
                .filter(|_| !CLAUDE_TOOLS.contains(&name) && skill.hosts.has(Host::ClaudeCode))
            else {
                continue;
            };
            // Mending a name in `allowed-tools` would widen what the skill may do.
            let fix: Option<Fix> = (!field.grants)
                .then(|| skill.fix(format!("Change to {}", code(tool)), [TextEdit::replace(span, tool)]));
            let fault = format!("Kleene knows no tool {} in Claude Code, where such a name has no effect.", code(name));
            skill
                .report(sink, span, &fault, &[], did_you_mean(Some(tool)).trim())
                .severity(Severity::Info)
                .data("field", field.key)
                .offer(fix);
        }
    }
}

/// The words of a list of tools that are outside parentheses.
fn tool_names(text: &str) -> Vec<Span> {
    let (mut names, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    for (at, separator) in text.match_indices([',', ' ', '\n', '(', ')']).chain([(text.len(), "")]) {
        names.extend((depth == 0 && start < at).then(|| Span::new(start, at)));
        depth = (depth + usize::from(separator == "(")).saturating_sub(usize::from(separator == ")"));
        start = at + separator.len();
    }
    names
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles, with_fields};

    #[test]
    fn every_type() {
        check(
            &CHECK,
            &with_fields(
                r#"description: [TODO, fill in]
#            ^^^^^^^^^^^^^^^ error: Codex and OpenCode do not load
argument-hint: [file]
#              ^^^^^^ warning: is a list, but must be text
user-invocable: On
background: maybe
#           ^^^^^ warning: must be true or false
effort: hihg
#       ^^^^ warning: Did you mean `high`?
hooks: [a]
#      ^^^ warning: must be a map
paths: ["*.rs"]
model:
metadata:
  version: 1.0
#          ^^^ warning: `metadata.version` is a number
  nested:
# ^^^^^^ warning: is a map
    a: b
allowed-tools: Bash(grep read), Raed BrandNewTool
#                               ^^^^ info: Did you mean `Read`?
"#,
            ),
        );
        check(&CHECK, &with_fields("metadata: hello\n#         ^^^^^ error: Codex does not load\n"));
        check(
            &CHECK,
            &with_fields(&format!("compatibility: {}\n#<^^^^^^^^^^^ warning: 501 characters\n", "x".repeat(501))),
        );
    }

    #[test]
    fn the_fix_keeps_the_text_as_typed_and_never_grants_a_tool() {
        check_fix(
            &CHECK,
            "quotes",
            &with_fields("metadata: { v: 1.10 }\n"),
            &with_fields("metadata: { v: \"1.10\" }\n"),
        );
        assert_eq!(fix_titles(&CHECK, &with_fields("allowed-tools: [bash]\n")), [""; 0]);
    }

    #[test]
    fn a_list_with_a_map_in_it() {
        check(&CHECK, &with_fields("paths: [a: b]\n#      ^^^^^^ warning: an item that is not text\n"));
    }
}
