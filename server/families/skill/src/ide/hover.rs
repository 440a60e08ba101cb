//! The hover on a skill's first line, and on a key of its front matter.

use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_project::hosts::Host;
use kleene_project::hosts::keys::{DESCRIPTION_LIMIT, LISTING_LIMIT, NAME_LIMIT};
use kleene_syntax::wording::{and, code};

use crate::model::fields::{Field, field};
use crate::model::listing::overflows;
use crate::model::skill::Skill;

pub(crate) fn hover(skill: &Skill<'_>, offset: usize) -> Option<Hover> {
    let name = skill.field("name").map(|entry| entry.value.span());
    if let Some(span) = [Some(skill.text().line(0)), name].into_iter().flatten().find(|span| span.touches(offset)) {
        let mut page = Page::default();
        page.heading(3, format!("Skill {}", code(skill.text_of("name").map_or(skill.folder_name(), |(name, _)| name))));
        page.append(hosts_page(skill));
        return Some(Hover { span, page });
    }
    let entry = skill.fields()?.entries().find(|entry| !entry.merged && entry.span().touches(offset))?;
    let mut page = Page::default();
    page.heading(1, code(entry.name()));
    match field(entry.name()) {
        Some(field) => describe(&mut page, skill, field),
        None => _ = page.paragraph("No host that Kleene knows reads this key, and an upload to claude.ai refuses it. Keys of your own can go under `metadata`."),
    }
    Some(Hover { span: if entry.key.span().touches(offset) { entry.key.span() } else { entry.value.span() }, page })
}

fn hosts_page(skill: &Skill<'_>) -> Page {
    let is_left_out = overflows(skill).any(|(_, overflow)| overflow.left_out.iter().any(|it| it == skill.path));
    skill.hosts.page(skill.snapshot, skill.path, is_left_out.then_some(Host::ClaudeCode))
}

fn describe(page: &mut Page, skill: &Skill<'_>, field: &Field) {
    page.paragraph(format!("{} It takes {}.", field.purpose, field.takes.describe()));
    let length_of = |key: &str| skill.text_of(key).map_or(0, |(text, _)| text.chars().count());
    let (length, listed_length) = (length_of(field.key), length_of("description") + length_of("when_to_use"));
    let against = |length: usize, limit: usize, whose: &str| {
        let over = length
            .checked_sub(limit)
            .filter(|&over| over > 0)
            .map(|over| format!(": {over} too many"))
            .unwrap_or_default();
        format!("{length} of the {limit} characters that {whose}{over}.")
    };
    let listed = || against(listed_length, LISTING_LIMIT, "Claude Code keeps of `description` and `when_to_use`");
    page.list(match field.key {
        "name" => vec![against(length, NAME_LIMIT, "the specification and Codex allow")],
        "description" => vec![against(length, DESCRIPTION_LIMIT, "the specification allows"), listed()],
        "when_to_use" => vec![listed()],
        _ => Vec::new(),
    });

    let with_version = |host: &Host| {
        [Some(host.facts().label), host.facts().measured_on].into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let standing = if field.is_in_specification {
        "It is in the Agent Skills specification."
    } else {
        "It is not in the specification, so claude.ai refuses an upload with it."
    };
    page.paragraph(format!("Read by {}. {standing}", and(field.readers.iter().map(with_version))));
    let hosts = skill.audience().readers.iter().map(|reader| reader.host).filter(|&host| skill.audience().minds(host));
    let ignoring: Vec<&str> =
        hosts.filter(|host| !field.readers.contains(host) && *host != Host::ClaudeAi).map(Host::label).collect();
    if !ignoring.is_empty() {
        page.paragraph(format!("This key does nothing in {}.", and(ignoring)));
    }
    if field.key == "name" {
        page.append(hosts_page(skill));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{hover_text, with_fields};

    #[test]
    fn a_key_says_what_it_does_its_limits_and_who_reads_it() {
        let description =
            hover_text(&with_fields(&format!("$0description: {}\nwhen_to_use: Often.\n", "é".repeat(1030))));
        for part in [
            "1030 of the 1024 characters that the specification allows: 6 too many.",
            "1036 of the 1536",
            "Read by Claude Code 2.1.358, Codex",
        ] {
            assert!(description.contains(part), "{description}");
        }
        let effort = hover_text(&with_fields("effort: $0low\n"));
        assert!(effort.contains("`xhigh` or `max`") && effort.contains("does nothing in Codex, OpenCode"), "{effort}");
        assert!(hover_text(&with_fields("$0mine: 1\n")).contains("No host"));
    }
}
