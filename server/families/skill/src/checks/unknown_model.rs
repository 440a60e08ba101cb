use kleene_lint::model_name::report_mangled_alias;
use kleene_lint::{Sink, check};

use crate::model::skill::Skill;

check! {
    /// A skill's `model` is a slip for one of Claude Code's aliases, an alias with a version, or a mere word such as `default`.
    ///
    /// Claude Code sends such a name to the API as it is. Any other name may be one that your provider knows, and is
    /// left alone.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// model: opus-4
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// model: opus
    /// ---
    /// ```
    code: "skill/unknown_model",
    severity: Warning,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    if let Some(fields) = skill.fields() {
        report_mangled_alias(sink, skill.path, fields, &skill.hosts);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, with_fields};

    #[test]
    fn the_fix_writes_the_alias() {
        check_fix(&CHECK, "sonnet", &with_fields("model: Sonnet 4.5\n"), &with_fields("model: sonnet\n"));
    }
}
