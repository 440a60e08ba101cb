use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Error, ErrorKind, Node, ScalarStyle, ValueFault};
use kleene_syntax::{Span, TextEdit};

use crate::model::fields::{Shape, field};
use crate::model::hosts::{Loss, REPEATED_KEY, TAB, UNREAD_FRONT_MATTER, repairs};
use crate::{Skill, quoting};

check! {
    /// Front matter that is not valid YAML, or that repeats a key.
    ///
    /// The usual cause is a colon in an unquoted description. Some hosts repair some such values and others
    /// drop the skill, so the finding says which. It sits on the character at fault, and the rest of the file
    /// is still checked. The safe fix quotes the value and keeps its text.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release. Use when: asked to ship.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: "Publishes a release. Use when: asked to ship."
    /// ---
    /// ```
    code: "skill/invalid_yaml",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = skill.fields() else { return };
    let errors = fields.document().errors();
    if errors.is_empty() && !fields.is_mapping() && !fields.is_null() {
        let fault = format!("The front matter is {}, and not a map of keys.", fields.describe());
        skill.report(
            sink,
            fields.first_line(),
            &fault,
            UNREAD_FRONT_MATTER,
            "Write each line as `key: value`, with a space after the colon.",
        );
    }
    let mut explained = 0;
    for error in errors.iter().filter(|error| !error.kind.is_limit()) {
        if error.span.start() < explained {
            continue;
        }
        if let Some(value) = quoted_to_the_margin(skill, error) {
            explained = value.end();
            report_margin(skill, sink, value);
            continue;
        }
        let losses = losses(skill, error);
        let mut fault = format!("The front matter is not valid YAML: {}.", error.kind);
        if skill.hosts.judge(&losses).failing.is_empty() {
            fault += " Claude Code, Codex and OpenCode repair this, but a strict reader drops the skill.";
        }
        let fix = fix(skill, error).map(Fix::uncovering);
        let finding = skill.report(sink, error.span, &fault, &losses, error.kind.advice()).offer(fix);
        if let ErrorKind::DuplicateKey { first, .. } = error.kind {
            finding.message += &format!(" The first is on line {}.", skill.text().line_of(first.start()) + 1);
            finding.related(first, "the first one");
        }
    }
}

/// A quoted value that seems unclosed only because its later lines are not indented.
fn quoted_to_the_margin(skill: &Skill<'_>, error: &Error) -> Option<Span> {
    let ErrorKind::Value { fault: ValueFault::Unclosed(quote @ ('"' | '\'')), value } = error.kind else { return None };
    let text = skill.text();
    let end = skill.front_matter.as_ref()?.close?.start();
    let rest = text.as_str().get(value.end()..end)?;
    let (at, _) = rest.match_indices(quote).find(|&(at, _)| !rest[..at].ends_with('\\'))?;
    let whole = Span::new(value.start(), value.end() + at + 1);
    (text[value].starts_with(quote) && text.trim(text.line_at(whole.end())).end() == whole.end()).then_some(whole)
}

/// YAML forbids this, but common readers accept it, so no host is known to fail.
fn report_margin(skill: &Skill<'_>, sink: &mut Sink<'_>, value: Span) {
    let text = skill.text();
    let indent = format!("{}  ", text.indent_at(value.start()));
    let lines = (text.line_of(value.start()) + 1..=text.line_of(value.end())).map(|line| text.line(line));
    let edits = lines.filter(|line| !line.is_empty()).map(|line| TextEdit::insert(line.start(), &indent));
    let fix = skill.fix("Indent the rest of the value", edits).safe().uncovering();
    let fault = "This quoted value goes on in lines that are not indented, so a strict YAML reader drops the skill.";
    skill.report(sink, Span::at(value.start(), 1), fault, &[], "Indent them.").offer([fix]);
}

/// The key of the front matter whose whole value this is.
fn owner<'a>(skill: &'a Skill<'_>, value: Span) -> Option<Entry<'a>> {
    skill.fields()?.entries().find(|entry| entry.value.span() == value)
}

fn losses(skill: &Skill<'_>, error: &Error) -> Vec<(Host, Loss)> {
    let text = skill.text();
    match error.kind {
        ErrorKind::Tab => TAB.to_vec(),
        ErrorKind::DuplicateKey { .. } => REPEATED_KEY.to_vec(),
        // Hosts repair line by line, so only a value that is wholly on its key's line.
        ErrorKind::Value { value, .. }
            if text.before_on_line(value.start()).contains(':') && text.line_at(value.start()).contains(value) =>
        {
            let key = owner(skill, value).map(|entry| entry.name());
            UNREAD_FRONT_MATTER.iter().copied().filter(|(host, _)| !repairs(*host, key, &text[value])).collect()
        }
        _ => UNREAD_FRONT_MATTER.to_vec(),
    }
}

fn fix(skill: &Skill<'_>, error: &Error) -> Option<Fix> {
    let text = skill.text();
    match &error.kind {
        ErrorKind::Value { fault, value } => fix_value(skill, fault, *value, error.span),
        ErrorKind::Tab => {
            let (start, end) = (skill.front_matter.as_ref()?.open.start(), skill.front_matter.as_ref()?.body_start);
            let starts = (text.line_of(start)..text.line_of(end)).map(|line| text.line_start(line));
            // Past the indentation of a block of text, a tab is part of that text.
            let blocks: Vec<Span> = (skill.fields()?.leaves())
                .filter(|leaf| leaf.style() == Some(ScalarStyle::Block))
                .map(Node::span)
                .collect();
            let is_text =
                |indent: Span| text[indent].starts_with(' ') && blocks.iter().any(|block| block.contains(indent));
            let indents = starts
                .map(|start| Span::at(start, text.indent_at(start).len()))
                .filter(|&indent| text[indent].contains('\t') && !is_text(indent));
            Some(
                skill
                    .fix(
                        "Indent with spaces",
                        indents.map(|indent| TextEdit::replace(indent, text[indent].replace('\t', "  "))),
                    )
                    .safe(),
            )
        }
        ErrorKind::MissingSpace => Some(skill.fix("Add the space", [TextEdit::insert(error.span.end(), " ")]).safe()),
        ErrorKind::DuplicateKey { key, first } => {
            let entry = skill.field(key).filter(|entry| entry.key.span() == error.span)?;
            let is_repeated = text[text.line_at(first.start())] == text[text.line_at(error.span.start())]
                && text.line_at(error.span.start()).contains(entry.span());
            let goes_on = !text.indent_at(text.whole_lines(*first).end()).is_empty();
            (is_repeated && !goes_on).then(|| {
                skill
                    .fix(format!("Remove the second {}", code(key)), [TextEdit::delete(text.whole_lines(error.span))])
                    .safe()
            })
        }
        _ => None,
    }
}

fn fix_value(skill: &Skill<'_>, fault: &ValueFault, value: Span, cause: Span) -> Option<Fix> {
    let (text, source) = (skill.text(), &skill.text()[value]);
    let known = owner(skill, value).and_then(|entry| field(entry.name()));
    let may_be_a_list = source.starts_with(['[', '{', '-']) && known.is_none_or(|field| field.shape != Shape::Text);
    // An indented key is more likely a slip of indentation than a part of the text.
    let swallows_a_key = source
        .lines()
        .skip(1)
        .any(|line| line.trim_start().split_once(':').is_some_and(|(key, _)| field(key).is_some()));
    let quote = || skill.fix("Put the value in quotes", quoting::requote(text, value));
    let takes_a_list = known.is_some_and(|field| matches!(field.shape, Shape::List | Shape::Tools));
    if takes_a_list && source.starts_with(['"', '\'']) && source.contains(&format!("{},", &source[..1])) {
        let brackets = [TextEdit::insert(value.start(), "["), TextEdit::insert(value.end(), "]")];
        return Some(skill.fix("Put the list in brackets", brackets).preferred());
    }
    // In `- Bash(npm run: *)`, YAML takes the first half of the text for a key.
    let before = text.before_on_line(value.start());
    if let Some(item) = before.trim_start().strip_prefix("- ").filter(|item| item.contains('(')) {
        let whole = Span::new(value.start() - item.trim_start().len(), value.end());
        return Some(skill.fix("Put the item in quotes", quoting::quote(text, whole)).safe());
    }
    Some(match fault {
        ValueFault::MissingComma if may_be_a_list => skill
            .fix("Add the comma", [TextEdit::insert(text.trim(Span::new(value.start(), cause.start())).end(), ",")])
            .safe(),
        ValueFault::Unclosed(opener)
            if cause.start() == value.start() && (may_be_a_list || matches!(opener, '"' | '\'')) =>
        {
            let closer = match opener {
                '[' => ']',
                '{' => '}',
                quote => *quote,
            };
            skill.fix(format!("Close it with `{closer}`"), [TextEdit::insert(value.end(), closer)]).preferred()
        }
        _ if may_be_a_list || swallows_a_key => quote(),
        _ => quote().safe(),
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles};
    use crate::tests::with_fields;

    #[test]
    fn each_host_repairs_its_own_kinds_of_value() {
        for (marked, words) in [
            ("description: Use when: asked\n#                    ^ warning", "repair this"),
            (
                "description: Does it.\n  Use when: asked\n#         ^ error",
                "Claude Code has no description to pick it by; Codex and OpenCode do not load",
            ),
            (
                "description: `a` b\n#            ^ error",
                "YAML: an unquoted value cannot start with a backtick. OpenCode does not load",
            ),
            ("paths: **/*.rs\n#      ^ error", "`*`. Codex and OpenCode do not load"),
            ("metadata:\n\tk: v\n#< error", "tab. Codex does not load"),
            ("model: a\nmodel: a\n#<^^^ error", "The first is on line 3"),
        ] {
            check(&CHECK, &with_fields(&format!("{marked}: {words}\n")));
        }
    }

    #[test]
    fn every_broken_value_is_reported_and_quoted_in_place() {
        let broken = with_fields("description: Say \"a\": b\n  and c\nargument-hint: [a] [b]\n");
        assert_eq!(fix_titles(&CHECK, &broken).len(), 2);
        check_fix(
            &CHECK,
            "quotes",
            &broken,
            &with_fields("description: \"Say \\\"a\\\": b\n  and c\"\nargument-hint: [a] [b]\n"),
        );
    }

    #[test]
    fn a_list_is_closed_and_not_turned_into_text() {
        check_fix(
            &CHECK,
            "Close it",
            &with_fields("allowed-tools: [Read, Grep\n"),
            &with_fields("allowed-tools: [Read, Grep]\n"),
        );
    }

    #[test]
    fn fixes_keep_what_was_meant() {
        for (title, before, after) in [
            ("Indent the rest", "description: \"One.\n\nTwo: it.\"\n", "description: \"One.\n\n  Two: it.\"\n"),
            (
                "Indent with",
                "description: |\n  a\n  \tb\nmetadata:\n\tk: v\n",
                "description: |\n  a\n  \tb\nmetadata:\n  k: v\n",
            ),
            ("brackets", "allowed-tools: \"Read\", \"Grep\"\n", "allowed-tools: [\"Read\", \"Grep\"]\n"),
            ("the item", "allowed-tools:\n  - Bash(npm run: *)\n", "allowed-tools:\n  - \"Bash(npm run: *)\"\n"),
        ] {
            check_fix(&CHECK, title, &with_fields(before), &with_fields(after));
        }
    }

    #[test]
    fn a_quoted_value_that_goes_on_at_the_margin_is_one_warning() {
        check(&CHECK, &with_fields("description: \"One.\n#            ^ warning: not indented\nAnd two.\"\n"));
    }
}
