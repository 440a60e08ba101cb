use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Sink, check};
use kleene_project::hosts::loading::Loss;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_syntax::wording::code;

use crate::model::skill::Skill;

check! {
    /// A skill's file that is called `skill.md`, or `SKILL.md` in any other letter case.
    ///
    /// Hosts look for exactly `SKILL.md`. The wrong case may work on macOS and Windows, and then fail on Linux.
    ///
    /// ```markdown bad
    /// //- skills/ship/skill.md
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ```
    code: "skill/file_name",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let name = file_name(skill.path);
    if name != SKILL_FILE && name.eq_ignore_ascii_case(SKILL_FILE) {
        // Unsafe, since git on a system that ignores case does not notice such a rename.
        let rename = Change::Rename { from: skill.path.to_owned(), to: folder_of(skill.path).join(SKILL_FILE) };
        let fix = Fix::new("Rename to `SKILL.md`").preferred().uncovering().change(rename);
        let fault = format!(
            "This file is called {}, but hosts look for `SKILL.md`, and on Linux letter case counts.",
            code(name)
        );
        let losses: Vec<_> = skill.audience().readers.iter().map(|reader| (reader.host, Loss::NotLoaded)).collect();
        skill.hosts.impact(&losses).report(sink, skill.any_token(), &fault, "Rename it.").offer([fix]);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_all, check_fix};

    #[test]
    fn the_fix_renames_the_file() {
        let skill = "//- a/Skill.md\n---\nname: a\ndescription: x\n---\n";
        check_fix(&CHECK, "Rename", skill, &skill.replace("Skill", "SKILL"));
    }

    #[test]
    fn a_page_or_a_command_of_that_name_is_no_skill() {
        check_all("//- commands/skill.md\n---\nname: skill\ndescription: x\n---\n//- guide/skill.md\n# Skills\n");
    }
}
