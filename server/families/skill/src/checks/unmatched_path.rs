use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::skill::Skill;

check! {
    /// A pattern under `paths` starts with `./`, and so matches no file.
    ///
    /// Claude Code keeps a skill with `paths` from its model until a file that matches one is read. It reads the
    /// patterns as git does those of a `.gitignore`, where `/` stands for the project's root and `./` for nothing.
    ///
    /// ```markdown bad
    /// //- skills/style/SKILL.md
    /// ---
    /// paths: ./src/**
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/style/SKILL.md
    /// ---
    /// paths: /src/**
    /// ---
    /// ```
    code: "skill/unmatched_path",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.audience().is_judged_for(Host::ClaudeCode),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let mut edits: Vec<TextEdit> = Vec::new();
    for item in skill.field("paths").into_iter().flat_map(|paths| paths.value.leaves()) {
        let text = item.text().unwrap_or_default();
        let ends: Vec<usize> = pattern!(r"(?:^|[,{!\s])\./").find_iter(text).map(|start| start.end()).collect();
        let spans = item.spans_of(&ends.iter().map(|end| Span::at(end - 2, 2)).collect::<Vec<_>>());
        let is_all = |end: usize| text[end..].chars().next().is_none_or(|next| next == ',' || next.is_whitespace());
        edits.extend(
            ends.iter().zip(spans).map(|(&end, it)| TextEdit::replace(it, if is_all(end) { "/**" } else { "/" })),
        );
    }
    let Some(first) = edits.first().map(|edit| edit.span) else { return };
    let message = "A pattern that starts with `./` matches no file, so it never shows Claude Code's model this skill. Start it with `/`.";
    // Where a value has escapes, the place of a character is not known.
    let is_exact = edits.iter().all(|edit| &skill.text()[edit.span] == "./");
    let fix = is_exact.then(|| skill.fix("Remove the dot", edits).preferred());
    let finding = sink.report(first, message).severity(skill.hosts.warning_for(Host::ClaudeCode));
    finding.data("hosts", vec![Host::ClaudeCode.facts().id]).offer(fix);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, with_fields};

    #[test]
    fn each_pattern_loses_its_dot() {
        for paths in ["./a/**, ./*.rs", "'{./a,./b}/**'", "[./a/**, '*.rs', \"./b\"]"] {
            let mended = paths.replace("./", "/");
            check_fix(
                &CHECK,
                "dot",
                &with_fields(&format!("paths: {paths}\n")),
                &with_fields(&format!("paths: {mended}\n")),
            );
        }
        check_fix(&CHECK, "dot", &with_fields("paths: ./\n"), &with_fields("paths: /**\n"));
        check(&CHECK, &with_fields("paths: [.github/**, a/**]\n"));
    }
}
