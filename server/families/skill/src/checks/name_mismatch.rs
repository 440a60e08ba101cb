use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Severity, Sink, check};
use kleene_project::paths::folder_of;
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::name::{is_valid, slug};
use crate::model::skill::Skill;

check! {
    /// A skill whose name differs from its folder's.
    ///
    /// The specification wants them equal. Every host that was run loads such a skill, which then goes by two names.
    /// Which of the two to change is the author's choice. In a repository that is one skill, the folder is
    /// whatever the clone was called, so there this is info even under `strict`.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: release
    /// description: Publishes a release.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release.
    /// ---
    /// ```
    code: "skill/name_mismatch",
    severity: Info,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let (folder, folder_name) = (folder_of(skill.path), skill.folder_name());
    let Some(((name, span), entry)) = skill.text_of("name").zip(skill.field("name")) else { return };
    // Where mending the name's form would make them equal, `skill/name` says all that is needed.
    if name == folder_name || (!is_valid(name) && slug(name) == folder_name) {
        return;
    }
    let is_repository = skill.snapshot.kind(&folder.join(".git")).is_some();
    let renamed = folder_of(folder).join(name);
    let can_move =
        is_valid(name) && root_of(skill.snapshot, skill.path) != folder && skill.snapshot.kind(&renamed).is_none();
    let fixes = [
        is_valid(folder_name).then(|| {
            skill.fix(format!("Change the name to {}", code(folder_name)), [replace_text(entry.value, folder_name)])
        }),
        can_move.then(|| {
            Fix::new(format!("Rename the folder to {}", code(name)))
                .change(Change::Rename { from: folder.to_owned(), to: renamed })
        }),
    ];
    let fault = format!(
        "The skill is named {} but its folder is {}, and the specification wants them equal.",
        code(name),
        code(folder_name)
    );
    let finding =
        skill.remark(sink, span, &fault, "Rename one of them.").fixes(move |_| fixes.clone().into_iter().flatten());
    if is_repository {
        finding.severity(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, fix_titles};

    const SKILL: &str = "//- skills/a/SKILL.md\n---\nname: 'b'\ndescription: x\n---\n";

    #[test]
    fn either_side_can_be_renamed() {
        check_fix(&CHECK, "Change the name", SKILL, &SKILL.replace("'b'", "'a'"));
        check_fix(&CHECK, "Rename the folder", SKILL, &SKILL.replace("/a/", "/b/"));
        assert_eq!(fix_titles(&CHECK, &format!("{SKILL}//- skills/b/notes.txt\n")), ["Change the name to `a`"]);
    }
}
