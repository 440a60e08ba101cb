use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::{Host, Route};
use kleene_project::paths::{folder_of, relative};
use kleene_project::resolve::follow;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::skill::Skill;

check! {
    /// A project's skill takes in a Markdown file with `@`, by a path that does not start at the project.
    ///
    /// Claude Code starts such a path at the project, and not at the skill. It leaves the words of any other as they
    /// are, so the model does not get the text. This is reported where the file that is meant can be told. It is info
    /// if the path holds from the skill's folder, since the model may open the file by itself.
    ///
    /// ```markdown bad
    /// //- .claude/skills/ship/SKILL.md
    /// Follow @../docs/release.md closely.
    /// //- docs/release.md
    /// ```
    ///
    /// ```markdown good
    /// //- .claude/skills/ship/SKILL.md
    /// Follow @docs/release.md closely.
    /// //- docs/release.md
    /// ```
    code: "skill/missing_import",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.text().contains('@'),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let mut finders = skill.audience().finders.iter().filter(|it| it.miss.is_none());
    let Some(finder) = finders.find(|it| (it.reader.host, it.reader.route) == (Host::ClaudeCode, Route::Project))
    else {
        return;
    };
    let (snapshot, project, start) = (skill.snapshot, &finder.base, skill.body_start());
    for found in pattern!(r"(?:^|\s)@([a-z0-9_.][a-z0-9_./-]*\.md)\b").captures_iter(&skill.text().as_str()[start..]) {
        let Some(path) = found.get(1).filter(|it| follow(snapshot, project, it.as_str()).is_broken()) else { continue };
        let (written, span) = (path.as_str(), Span::from(path.range()).shifted(start));
        let beside = follow(snapshot, folder_of(skill.path), written).found();
        let severity = if beside.is_some() { Severity::Info } else { Severity::Warning };
        let meant = beside.or_else(|| follow(snapshot, project, written.trim_start_matches("../")).found());
        let is_in_code = || snapshot.markdown(skill.path).is_some_and(|it| it.is_in_code(span));
        let Some(meant) = meant.filter(|it| it.starts_with(project) && !is_in_code()) else { continue };
        let right = relative(&meant, project);
        let message = format!(
            "Claude Code looks for {} from the project, so the model is not given its text. Write {}.",
            code(written),
            code(&right)
        );
        let fix = skill.fix(format!("Change to {}", code(&right)), [TextEdit::replace(span, &right)]);
        let fix = (!right.contains(' ')).then(|| if severity == Severity::Warning { fix.preferred() } else { fix });
        sink.report(span, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]).offer(fix);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn skill(body: &str) -> String {
        format!("//- docs/a.md\n//- .claude/skills/a/b.md\n//- .claude/skills/a/SKILL.md\n{body}\n")
    }

    #[test]
    fn a_path_starts_at_the_project() {
        check_fix(&CHECK, "Change", &skill("Read @../docs/a.md."), &skill("Read @docs/a.md."));
        check(&CHECK, &skill("Read @b.md.\n#     ^^^^ info: Write `.claude/skills/a/b.md`"));
    }

    #[test]
    fn a_file_that_is_nowhere_may_be_the_users() {
        check(&CHECK, &skill("Read @docs/a.md, @notes/gone.md and `cat @b.md`."));
    }
}
