use kleene_lint::{Severity, Sink, check};
use kleene_project::paths::folder_of;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentHost, ComponentKind};

check! {
    /// A command takes in a Markdown file with `@`, but that file is not there.
    ///
    /// The host leaves the words as they are, so the model never gets the text. A command may be meant for other
    /// projects, or name what it makes. So this is reported only for a path from `${CLAUDE_PLUGIN_ROOT}`, and for one
    /// whose folder is in the command's own project, outside code, and named in no other way in the command. If only the
    /// first of its folders is there, it is info.
    ///
    /// ```text bad
    /// //- .claude/commands/review.md
    /// Follow @.claude/rules/stlye.md closely.
    /// //- .claude/rules/style.md
    /// ```
    ///
    /// ```text good
    /// //- .claude/commands/review.md
    /// Follow @.claude/rules/style.md closely.
    /// //- .claude/rules/style.md
    /// ```
    code: "component/missing_import",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Command && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (snapshot, file, place) = (component.snapshot, component.file, &component.file.place);
    let is_in_plugin = place.host == ComponentHost::ClaudePlugin;
    let base = if is_in_plugin { &place.base } else { folder_of(&place.base) };
    let resolver = Resolver::new(snapshot, &file.path, PathSort::InPlugin(base));
    let imports = pattern!(r"(?:^|\s)@((\$\{CLAUDE_PLUGIN_ROOT\})?[a-z0-9_./-]*/[a-z0-9_.-]+\.md)\b");
    for found in imports.captures_iter(file.body()) {
        let Some(path) = found.get(1) else { continue };
        let (written, span) = (path.as_str(), Span::from(path.range()).shifted(file.body_start()));
        let has_folder = || snapshot.is_folder(folder_of(&resolver.expected(written)));
        let is_own = || match found.get(2) {
            Some(_) => is_in_plugin,
            None => {
                let top = written.trim_start_matches("./").split('/').next().unwrap_or_default();
                let is_only_imported =
                    file.body().matches(written).count() == file.body().matches(&format!("@{written}")).count();
                let is_optional =
                    pattern!(r"\b(if|or|optional)\b").is_match(&file.text[file.text.line_at(span.start())]);
                let is_near = has_folder() || (top != ".." && resolver.resolve(top).found().is_some());
                place.base.ends_with(".claude") && is_near && is_only_imported && !is_optional
            }
        };
        let is_in_code = || snapshot.markdown(&file.path).is_some_and(|it| it.is_in_code(span));
        let resolution = resolver.resolve(written);
        if resolution.is_broken() && is_own() && !is_in_code() {
            let message = format!(
                "{} {}, so the model never gets its text. Correct the path, or remove it.",
                code(written),
                resolution.absence()
            );
            let is_sure = found.get(2).is_some() || has_folder();
            sink.report(span, message)
                .severity(if is_sure { Severity::Warning } else { Severity::Info })
                .data("target", written);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn only_a_path_that_is_plainly_the_projects_own_is_judged() {
        for body in [
            "Read @docs/gone.md.\n#     ^^^^^^^^^^^^ warning: does not exist",
            "Read @docs/a.md, @other/gone.md and `cat @docs/gone.md`.",
            "Read @docs/old/a.md.\n#     ^^^^^^^^^^^^^ info: does not exist",
            "Read @docs/gone.md if it exists.",
            "Write docs/plan.md. Then read @docs/plan.md.",
        ] {
            check(&CHECK, &format!("//- docs/a.md\n//- .claude/commands/a.md\n{body}\n"));
        }
    }
}
