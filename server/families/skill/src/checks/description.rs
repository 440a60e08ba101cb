use kleene_lint::{Sink, check};
use kleene_syntax::wording::quoted;

use crate::model::description::{listed_length, swallowed};
use crate::model::hosts::{DESCRIPTION_LIMIT, LISTING_LIMIT, NO_DESCRIPTION, PAST_LISTING_LIMIT};
use crate::model::skill::Skill;

check! {
    /// A description that is missing, empty or too long.
    ///
    /// It is all that a model sees when it picks a skill. The specification allows 1,024 characters, and
    /// Claude Code cuts it, together with `when_to_use`, at 1,536.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release. Use when asked to ship.
    /// ---
    /// ```
    code: "skill/description",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let entry = skill.field("description");
    if let Some(span) =
        skill.lacking("description").filter(|_| entry.and_then(|entry| swallowed(skill, entry)).is_none())
    {
        skill.report(
            sink,
            span,
            "This skill has no description.",
            NO_DESCRIPTION,
            "Add `description:`, saying what it does and when to use it.",
        );
    }
    let (Some((text, _)), Some(entry)) = (skill.text_of("description"), entry) else { return };
    let (length, listed) = (text.chars().count(), listed_length(skill));
    let (fault, losses, excess) = if listed > LISTING_LIMIT {
        let all = text.chars().chain(skill.text_of("when_to_use").map_or("", |(more, _)| more).chars());
        let what = if listed > length { "The description and `when_to_use` have" } else { "The description has" };
        let lost: String = all.skip(LISTING_LIMIT).collect();
        (
            format!(
                "{what} {listed} characters, and what follows the first {LISTING_LIMIT} is lost: {}.",
                quoted(lost)
            ),
            PAST_LISTING_LIMIT,
            (listed - LISTING_LIMIT).max(length.saturating_sub(DESCRIPTION_LIMIT)),
        )
    } else if length > DESCRIPTION_LIMIT {
        (
            format!("The description has {length} characters, past the specification's limit of {DESCRIPTION_LIMIT}."),
            &[][..],
            length - DESCRIPTION_LIMIT,
        )
    } else {
        return;
    };
    skill.report(sink, entry.key.span(), &fault, losses, &format!("Shorten it by {excess}.")).data("length", length);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_fields};

    #[test]
    fn missing_or_empty() {
        check(&CHECK, &with_fields("#     ^ error: Codex does not load\n"));
        check(&CHECK, &with_fields("description: \" \"\n#<^^^^^^^^^ error: has no description\n"));
    }

    #[test]
    fn lengths_count_characters() {
        let description = |length: usize| format!("description: {}\n", "語".repeat(length));
        check(&CHECK, &with_fields(&description(1024)));
        check(&CHECK, &with_fields(&format!("{}#<^^^^^^^^^ warning: Shorten it by 1.\n", description(1025))));
        let more = format!("when_to_use: {}END\n", "x".repeat(536));
        check(
            &CHECK,
            &with_fields(&format!(
                "{}#<^^^^^^^^^ error: is lost: \"END\". Claude Code cuts\n{more}",
                description(1000)
            )),
        );
    }
}
