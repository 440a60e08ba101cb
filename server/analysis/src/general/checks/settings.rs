use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::directives::Directives;
use kleene_project::settings::{SettingsFile, baseline_for, is_settings_file};
use kleene_syntax::TextEdit;

use crate::baseline_problem;
use crate::general::File;
use crate::selectors::problems_of;

check! {
    /// An unknown key, code or value in `.kleene.yaml` or in a `kleene:` directive.
    ///
    /// A setting with a slip in it does nothing, and nothing else would show that. The rest of the
    /// settings still apply.
    ///
    /// ```yaml bad
    /// # kleene: engine=firstmatch
    /// ```
    ///
    /// ```yaml good
    /// # kleene: engine=first-match
    /// ```
    code: "syntax/settings",
    severity: Error,
    reads: File,
}

fn run(file: &File<'_>, sink: &mut Sink<'_>) {
    let directives = file.snapshot.get::<Directives>(file.path);
    let settings = is_settings_file(file.snapshot, file.path).then(|| file.snapshot.get::<SettingsFile>(file.path));
    if let Some((baseline, span)) = settings.as_ref().and_then(|settings| settings.baseline.as_ref())
        && baseline_for(file.snapshot, file.path).as_ref() == Some(baseline)
        && let Some(cause) = baseline_problem(file.snapshot, baseline)
    {
        sink.report(
            *span,
            format!("This baseline hides nothing: {cause}. `kleene check --write-baseline` writes one."),
        );
    }
    for problem in problems_of(&directives.remarks).chain(settings.iter().flat_map(|it| problems_of(&it.remarks))) {
        let fix = problem.suggestion.as_ref().map(|meant| {
            Fix::change_to(meant).preferred().uncovering().edit(file.path, [TextEdit::replace(problem.span, meant)])
        });
        sink.report(problem.span, &problem.message).offer(fix);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    #[test]
    fn slips_in_the_settings_get_a_suggestion() {
        check(
            &CHECK,
            r#"
//- .kleene.yaml
profil: strict
#<^^^^ error: Did you mean `profile`?
engine: ranked
#<^^^^ error: Put it under `intent:`
checks:
  shadowed_rule: off
# ^^^^^^^^^^^^^ error: Did you mean `intent/shadowed_rule`?
  intent: loud
#         ^^^^ error: Use `error`, `warning`, `info` or `off`
intent:
  priority: higher_wins
#           ^^^^^^^^^^^ error: Did you mean `higher-wins`?
exclude: ["a/[b"]
#         ^^^^^^ error: unclosed character class
overrides:
  - profile: strict
#   ^^^^^^^^^^^^^^^ error: Give it `files`
version: 2
#        ^ error: Upgrade Kleene
"#,
        );
    }

    #[test]
    fn slips_in_directives_get_one_too() {
        check(
            &CHECK,
            r#"
a: 1 # kleene: engin=ranked ignore[intent/schema, intent/shadowd_rule] -- engine=any words
#              ^^^^^ error: Did you mean `engine`?
#                                                 ^^^^^^^^^^^^^^^^^^^ error: `intent/shadowed_rule`
b: " # kleene: nonsense"
"#,
        );
        check_fix(&CHECK, "Change to", "# kleene: engine=firstmatch\n", "# kleene: engine=first-match\n");
    }
}
