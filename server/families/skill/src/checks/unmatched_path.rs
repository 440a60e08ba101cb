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
    let mut dots: Vec<Span> = Vec::new();
    for item in skill.field("paths").into_iter().flat_map(|paths| paths.value.leaves()) {
        let starts = pattern!(r"(?:^|, *)\./").find_iter(item.text().unwrap_or_default());
        dots.extend(starts.map(|start| item.span_of(Span::at(start.end() - 2, 1))));
    }
    let Some(&first) = dots.first() else { return };
    let message = "A pattern that starts with `./` matches no file, so it never shows Claude Code's model this skill. Remove the dot.";
    // Where a value has escapes, the place of a character is not known.
    let is_exact = dots.iter().all(|&dot| &skill.text()[dot] == ".");
    let fix =
        is_exact.then(|| skill.fix("Remove the dot", dots.iter().map(|&dot| TextEdit::replace(dot, ""))).preferred());
    let finding = sink.report(first, message).severity(skill.hosts.warning_for(Host::ClaudeCode));
    finding.data("hosts", vec![Host::ClaudeCode.facts().id]).offer(fix);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, with_fields};

    #[test]
    fn each_pattern_loses_its_dot() {
        for paths in ["./a/**, ./*.rs", "[./a/**, '*.rs', \"./b\"]"] {
            let mended = paths.replace("./", "/");
            check_fix(
                &CHECK,
                "dot",
                &with_fields(&format!("paths: {paths}\n")),
                &with_fields(&format!("paths: {mended}\n")),
            );
        }
        check(&CHECK, &with_fields("paths: [.github/**, a/**]\n"));
    }
}
