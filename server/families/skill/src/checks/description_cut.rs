use kleene_lint::fix::Fix;
use kleene_lint::front_matter::quote;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::quoted;
use kleene_syntax::yaml::{Entry, ScalarStyle, double_quoted};
use kleene_syntax::{Span, TextEdit};

use crate::model::description::swallowed;
use crate::model::hosts::{DASHES_IN_DESCRIPTION, HASH_IN_DESCRIPTION};
use crate::model::skill::Skill;

check! {
    /// A description that a host cuts short without a word: at ` #` if it is unquoted, or at `---`.
    ///
    /// YAML takes ` #` for the start of a comment, and Claude Code takes any `---` for the end of the front
    /// matter. What is lost is usually the part that says when to use the skill. A `#` with a space after it
    /// may be a comment that was meant, so that is a warning and its fix is unsafe.
    ///
    /// ```markdown bad
    /// //- skills/triage/SKILL.md
    /// ---
    /// name: triage
    /// description: Labels issues such as #12. Use when asked to triage.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/triage/SKILL.md
    /// ---
    /// name: triage
    /// description: "Labels issues such as #12. Use when asked to triage."
    /// ---
    /// ```
    code: "skill/description_cut",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    if let Some(entry) = skill.field("description") {
        at_hash(skill, sink, entry);
        at_dashes(skill, sink, entry);
    }
}

fn at_hash(skill: &Skill<'_>, sink: &mut Sink<'_>, entry: Entry<'_>) {
    let Some(lost) = swallowed(skill, entry) else { return };
    let words = &skill.text()[lost];
    let may_be_meant = !words[1..].starts_with(|c: char| !c.is_whitespace());
    let whole = if entry.value.span().is_empty() { lost } else { entry.value.span().cover(lost) };
    let fix = skill.fix("Put the whole description in quotes", quote(skill.text(), whole));
    let fix = if may_be_meant { fix.preferred() } else { fix.safe() }.uncovering();
    let fault = format!("YAML reads {} as a comment, so it is lost.", quoted(words));
    let advice = if may_be_meant {
        "If it is part of the description, put that in quotes; if not, move it to a line of its own."
    } else {
        "Put the description in quotes."
    };
    let finding = skill.report(sink, lost, &fault, HASH_IN_DESCRIPTION, advice).data("lost", words).offer([fix]);
    if may_be_meant {
        finding.severity(Severity::Warning);
    }
}

fn at_dashes(skill: &Skill<'_>, sink: &mut Sink<'_>, entry: Entry<'_>) {
    let (text, span) = (skill.text(), entry.value.span());
    let Some((value, at)) = entry.value.text().zip(text[span].find("---")) else { return };
    let lost = value.find("---").map_or("", |at| value[at..].trim_end());
    let fault = format!("`---` can end the front matter even in mid-line, which loses {}.", quoted(lost));
    // Written as an escape, a dash is the same text to YAML and no marker to a host.
    let escape = |source: &str| source.replace("---", "--\\x2D").replace("\\x2D-", "\\x2D\\x2D");
    let kept = match entry.value.style() {
        Some(ScalarStyle::DoubleQuoted) => Some(escape(&text[span])),
        Some(ScalarStyle::Block) if text[text.line_at(span.start())].contains('#') => None,
        _ if swallowed(skill, entry).is_some() || entry.value.style() == Some(ScalarStyle::Recovered) => None,
        _ => Some(escape(&double_quoted(value))),
    };
    let keep = kept.map(|source| {
        skill
            .fix("Quote the description and escape a dash, which keeps its text", [TextEdit::replace(span, source)])
            .safe()
    });
    let dashes = text[span].match_indices("---").map(|(at, _)| TextEdit::replace(Span::at(span.start() + at, 3), "—"));
    let fixes: Vec<Fix> = keep.into_iter().chain([skill.fix("Change `---` to a dash", dashes)]).collect();
    skill
        .report(sink, Span::at(span.start() + at, 3), &fault, DASHES_IN_DESCRIPTION, "Use another dash.")
        .data("lost", lost)
        .fixes(move |_| fixes.clone());
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_all, check_fix, with_fields};

    #[test]
    fn a_hash_cuts_only_an_unquoted_description() {
        check(
            &CHECK,
            &with_fields(
                "description: Fix bug #12 now\n#                    ^^^^^^^ error: \"#12 now\" as a comment\n",
            ),
        );
        check(
            &CHECK,
            &with_fields(
                "description: Fix it # soon\n#                   ^^^^^^ warning: move it to a line of its own\n",
            ),
        );
        check_all(&with_fields("description: #1 tool\n#            ^^^^^^^ error description_cut: lost\n"));
        for fine in ["\"Fix #12\" # note", ">\n  Fix #12", "Fix it\n# note", "Fix it # kleene: host=codex"] {
            check(&CHECK, &with_fields(&format!("description: {fine}\n")));
        }
    }

    #[test]
    fn the_fix_keeps_the_lost_words_and_a_directive() {
        let before = with_fields("description: Say \"a\" #1 # kleene: host=codex\n");
        check_fix(&CHECK, "quotes", &before, &with_fields("description: \"Say \\\"a\\\" #1\" # kleene: host=codex\n"));
    }

    #[test]
    fn dashes_cut_any_description() {
        check(
            &CHECK,
            &with_fields("description: |\n  a\n  ------ b\n# ^^^ error: loses \"------ b\". Claude Code cuts\n"),
        );
        check_fix(
            &CHECK,
            "escape",
            &with_fields("description: a --- b\n"),
            &with_fields("description: \"a --\\x2D b\"\n"),
        );
    }

    #[test]
    fn a_line_wrap_can_put_the_hash_first() {
        check_fix(
            &CHECK,
            "quotes",
            &with_fields("description: Fix bug\n  #12 now\n"),
            &with_fields("description: \"Fix bug\n  #12 now\"\n"),
        );
        check(&CHECK, &with_fields("description: Fix it\n  # note\n"));
    }
}
