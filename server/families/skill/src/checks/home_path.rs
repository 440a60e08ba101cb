use kleene_lint::{Sink, check, home_path};

use crate::model::skill::Skill;

check! {
    /// A skill reaches a file by way of somebody's home folder.
    ///
    /// The path leads nowhere in any other checkout. It is info, since some repositories are for one machine. A path
    /// counts if it ends in that of a file or a folder which is here, or in the name of the repository.
    /// Outside blocks of code, so does any path under `/Users/` and a name that is no placeholder.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// Run `sh /Users/ada/kit/skills/ship/tag.sh`.
    /// //- skills/ship/tag.sh
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// Run `sh ${CLAUDE_SKILL_DIR}/tag.sh`.
    /// //- skills/ship/tag.sh
    /// ```
    code: "skill/home_path",
    severity: Info,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    home_path::report(skill.snapshot, skill.path, sink);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_body};

    #[test]
    fn only_a_path_to_a_file_that_is_here_counts() {
        let with_script = |body: &str| with_body(body) + "//- bin/a.sh\n";
        check(&CHECK, &with_script("Run /home/a/b/bin/a.sh.\n#   ^^^^^^^^^^^^^^^^^^ info: path to `bin/a.sh`\n"));
        check(&CHECK, &with_script("cd C:/Users/A/B/bin\n#  ^^^^^^^^^^^^^^^^ info: path to `bin`\n"));
        check(&CHECK, &with_script("Run /home/a/b/bin/other.sh, or see https://a.example/home/a/bin/a.sh.\n"));
    }

    #[test]
    fn a_personal_path_counts_wherever_it_leads() {
        check(&CHECK, &with_body("Read `/Users/ada/a.json`.\n#     ^^^^^^^^^^^^^^^^^ info: on one machine\n"));
        check(&CHECK, &with_body("Read `/Users/yourname/a.json`.\n\n```\n/Users/ada/a.json\n```\n"));
        let found = crate::testing::Fixture::new(&with_body("本体（/Users/ada/app）を読む\n")).all_diagnostics();
        assert!(found.iter().any(|it| it.code() == CHECK.check.code));
    }
}
