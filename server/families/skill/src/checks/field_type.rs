use kleene_lint::fix::Fix;
use kleene_lint::front_matter::quote;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::keys::is_an_effort;
use kleene_project::hosts::loading::Cause;
use kleene_project::hosts::shape::{Shape, is_date};
use kleene_project::hosts::tools::{CLAUDE_TOOLS, mentions};
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node, ScalarStyle};
use kleene_syntax::{Span, TextEdit};

use crate::model::fields::{Field, FieldType, field};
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

/// That of the specification, in characters.
const COMPATIBILITY_LIMIT: usize = 500;

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let refused = skill.hosts.refused_values();
    // A value that is not YAML has its own finding.
    let entries = skill.fields().into_iter().flat_map(Node::entries);
    let entries = entries.filter(|entry| entry.value.style() != Some(ScalarStyle::Recovered));
    for (entry, field) in entries.filter_map(|entry| Some((entry, field(entry.name())?))) {
        let (value, is_map) = (entry.value, field.takes == FieldType::MapOfText && entry.value.is_mapping());
        let cause = refused.iter().copied().find(|path| path.split('.').next() == Some(field.key));
        // What is wrong with a name that is text, `skill/name` says.
        let is_name_in_text = field.key == "name" && Shape::Undated.takes(value);
        let cause = cause.filter(|_| !is_map && !is_name_in_text);
        // `config/hook_shape` says what that costs.
        if field.key == "hooks" && value.items().len() > 0 && skill.audience().minds(Host::ClaudeCode) {
            continue;
        }
        let is_taken = field.takes.admits(value) || (field.key == "effort" && is_an_effort(value));
        if cause.is_some() || !(value.is_null() || is_taken) {
            wrong_type(skill, sink, entry, cause.unwrap_or(field.key), field.takes);
        } else if is_map {
            for inner in value.entries().filter(|inner| !FieldType::Text.admits(inner.value)) {
                wrong_type(skill, sink, inner, &format!("metadata.{}", inner.name()), FieldType::Text);
            }
        } else if field.takes == FieldType::Tools {
            misspelt_tools(skill, sink, value, field);
        }
    }
    let length = skill.text_of("compatibility").map_or(0, |(text, _)| text.chars().count());
    if let Some(entry) = skill.field("compatibility").filter(|_| length > COMPATIBILITY_LIMIT) {
        let fault = format!(
            "`compatibility` has {length} characters, past the specification's limit of {COMPATIBILITY_LIMIT}."
        );
        skill.remark(sink, entry.key.span(), &fault, "Shorten it.");
    }
}

/// `path` leads to the entry, or to the item of it that a host refuses.
fn wrong_type(skill: &Skill<'_>, sink: &mut Sink<'_>, entry: Entry<'_>, path: &str, takes: FieldType) {
    let (value, key) = (entry.value, if path.starts_with("metadata.") { path } else { entry.name() });
    let found = match (takes, value.text()) {
        _ if value.is_null() => "empty".to_owned(),
        _ if is_date(value) => "a date".to_owned(),
        (FieldType::Boolean, Some(_)) if value.style() != Some(ScalarStyle::Plain) => "in quotes".to_owned(),
        (FieldType::OneOf(_) | FieldType::Boolean, Some(text)) => code(text),
        (FieldType::List | FieldType::Tools, None) if value.is_sequence() => {
            "a list with an item that is not text".to_owned()
        }
        _ => value.describe().to_owned(),
    };
    let fault = format!("{} is {found}, but must be {}.", code(key), takes.describe());
    let mut impact = skill.hosts.impact_of(&Cause::Value(path.to_owned()));
    let (advice, fix) = remedy(skill, value, key, takes);
    let is_slip = !takes.admits(value) && suggestion(value, takes).is_some();
    if is_slip && impact.failing.is_empty() {
        impact.severity = skill.hosts.warning_for(Host::ClaudeCode);
    }
    impact.report(sink, entry.token(), &fault, &advice).data("field", key).offer(fix);
}

fn suggestion(value: Node<'_>, takes: FieldType) -> Option<&'static str> {
    let text = value.filled_text().filter(|_| !value.is_null())?;
    match (takes, text.to_lowercase().as_str()) {
        (FieldType::Boolean, "yes" | "on" | "1") => Some("true"),
        (FieldType::Boolean, "no" | "off" | "0") => Some("false"),
        (FieldType::Boolean, _) => nearest(text, ["true", "false"]),
        (FieldType::OneOf(choices), _) => nearest(text, choices.iter().copied()),
        _ => None,
    }
}

fn remedy(skill: &Skill<'_>, value: Node<'_>, key: &str, takes: FieldType) -> (String, Option<Fix>) {
    if let Some(meant) = suggestion(value, takes) {
        let edit = if takes == FieldType::Boolean {
            TextEdit::replace(value.span(), meant)
        } else {
            replace_text(value, meant)
        };
        let fix = skill.fix(format!("Change to {}", code(meant)), [edit]);
        // Claude Code reads `yes` as true already.
        let fix = if takes.admits(value) { fix.safe() } else { fix.preferred() };
        return (did_you_mean(Some(meant)).trim().to_owned(), Some(fix));
    }
    let is_one_token = value.text().is_some() || (value.is_flow() && value.first_line() == value.span());
    if value.is_null() {
        ("Give it a value, or remove it.".to_owned(), None)
    } else if takes == FieldType::Text && is_one_token && !value.is_alias() {
        let fix = skill.fix("Put the value in quotes", quote(skill.text(), value.span()));
        // Under `metadata`, a list or a boolean may be meant as one, for some other program to read.
        let may_be_meant = key.starts_with("metadata.") && value.number().is_none();
        ("Put it in quotes.".to_owned(), Some(if may_be_meant { fix } else { fix.safe().uncovering() }))
    } else {
        ("Change it.".to_owned(), None)
    }
}

fn misspelt_tools(skill: &Skill<'_>, sink: &mut Sink<'_>, list: Node<'_>, field: &Field) {
    for item in list.leaves() {
        let text = item.text().unwrap_or_default();
        let names: Vec<Span> = mentions(text).iter().map(|mention| mention.name).collect();
        for (name, span) in names.iter().map(|&name| &text[name]).zip(item.spans_of(&names)) {
            let is_slip =
                |tool: &&str| name.len() >= 4 && strsim::osa_distance(&tool.to_lowercase(), &name.to_lowercase()) <= 1;
            if CLAUDE_TOOLS.contains(&name) || !skill.audience().minds(Host::ClaudeCode) {
                continue;
            }
            let Some(tool) = CLAUDE_TOOLS.iter().copied().find(is_slip) else { continue };
            // Mending a name in `allowed-tools` would widen what the skill may do.
            let fix: Option<Fix> = (!field.grants)
                .then(|| skill.fix(format!("Change to {}", code(tool)), [TextEdit::replace(span, tool)]));
            let fault = format!("Kleene knows no tool {} in Claude Code, where such a name has no effect.", code(name));
            skill
                .remark(sink, span, &fault, did_you_mean(Some(tool)).trim())
                .severity(Severity::Info)
                .data("field", field.key)
                .offer(fix);
        }
    }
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
#            ^^^^^^^^^^^^^^^ warning: Codex, OpenCode and Copilot CLI do not load
argument-hint: [file]
#              ^^^^^^ warning: is a list, but must be text
user-invocable: On
#               ^^ warning: Copilot CLI does not load
background: maybe
#           ^^^^^ info: must be true or false
effort: hihg
#       ^^^^ warning: Did you mean `high`?
hooks: one
#      ^^^ info: must be a map
paths: ["*.rs"]
model:
metadata:
  version: 1.0
#          ^^^ info: `metadata.version` is a number
  nested:
# ^^^^^^ info: is a map
    a: b
allowed-tools: Bash(grep read), Raed BrandNewTool
#                               ^^^^ info: Did you mean `Read`?
"#,
            ),
        );
        check(&CHECK, &with_fields("metadata: hello\n#         ^^^^^ warning: Codex does not load\n"));
        check(
            &CHECK,
            &with_fields(&format!("compatibility: {}\n#<^^^^^^^^^^^ info: 501 characters\n", "x".repeat(501))),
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
        check(&CHECK, &with_fields("paths: [a: b]\n#      ^^^^^^ info: an item that is not text\n"));
    }

    #[test]
    fn an_effort_is_taken_in_any_letter_case() {
        check(&CHECK, &with_fields("description: x\neffort: Low\n"));
    }
}
