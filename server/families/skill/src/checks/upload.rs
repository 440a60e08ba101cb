use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::loading::Loss;
use kleene_syntax::Span;
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::{Entry, Node};

use crate::model::fields::field;
use crate::model::skill::Skill;

check! {
    /// Something that an upload to claude.ai refuses.
    ///
    /// The skill may work on your machine, and still be turned away when you share it there.
    ///
    /// An upload refuses any key outside the specification, a tag in the name or the description, and "claude" or
    /// "anthropic" in the name. It is an error if `claude-ai` is among the hosts in force. Otherwise it is info, and
    /// is reported only under `strict` or when this check is asked for by its code.
    ///
    /// ```markdown bad
    /// //- .kleene.yaml
    /// skill: { hosts: [claude-ai] }
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes <version>.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- .kleene.yaml
    /// skill: { hosts: [claude-ai] }
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a version.
    /// ---
    /// ```
    code: "skill/upload",
    severity: Info,
    reads: Skill,
    when: |skill| skill.audience().named.contains(&Host::ClaudeAi) || CHECK.is_asked_for(&skill.settings()),
}

const RESERVED_WORDS: [&str; 2] = ["claude", "anthropic"];

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let is_in_force = skill.audience().named.contains(&Host::ClaudeAi);
    let mut report = |span: Span, fault: String, advice: &str| {
        if is_in_force {
            skill.hosts.impact(&[(Host::ClaudeAi, Loss::Refused)]).report(sink, span, &fault, advice);
        } else {
            let message = format!("{fault} That matters only for an upload to claude.ai, which refuses it.");
            sink.report(span, message).severity(Severity::Info).data("hosts", vec![Host::ClaudeAi.facts().id]);
        }
    };

    // Under `strict`, `skill/unknown_field` has a word on each key that no host reads.
    let has_unknown_keys = is_in_force || !skill.hosts.is_strict;
    let is_extra = |entry: &Entry<'_>| field(entry.name()).map_or(has_unknown_keys, |field| !field.is_in_specification);
    let extra: Vec<Entry<'_>> = skill.fields().into_iter().flat_map(Node::entries).filter(is_extra).collect();
    // As mere advice, one finding for all the keys is enough.
    for keys in extra.chunks(if is_in_force { 1 } else { usize::MAX }) {
        let fault = format!(
            "{} {} outside the specification.",
            and(keys.iter().map(|entry| code(entry.name()))),
            if keys.len() > 1 { "are" } else { "is" }
        );
        report(keys[0].key.span(), fault, "Remove it, or move it under `metadata`.");
    }
    for entry in ["name", "description"].into_iter().filter_map(|key| skill.field(key)) {
        let text = entry.value.text().unwrap_or_default();
        if let Some(tag) = first_tag(text) {
            report(
                entry.value.span_of(tag),
                format!("The {} holds the tag {}.", entry.name(), code(&text[tag])),
                "Reword it without angle brackets.",
            );
        }
    }
    if let Some((name, span)) = skill.text_of("name") {
        for word in RESERVED_WORDS.iter().filter(|word| name.to_lowercase().contains(*word)) {
            report(span, format!("The name holds the reserved word \"{word}\"."), "Rename the skill.");
        }
    }
}

fn first_tag(text: &str) -> Option<Span> {
    text.match_indices('<').find_map(|(at, _)| {
        let rest =
            Some(&text[at + 1..]).filter(|rest| rest.trim_start_matches('/').starts_with(char::is_alphabetic))?;
        rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>')).map(|end| Span::at(at, end + 2))
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    const SKILL: &str = "//- skills/claude-kit/SKILL.md\n---\nname: claude-kit\nNAMEdescription: Use <b> if 1 < 2 > 0.\nTAGmodel: x\nFIRSTeffort: low\nSECOND---\n";

    fn marked(severity: &str, first: &str, second: &str) -> String {
        let name = format!("#     ^^^^^^^^^^ {severity}: reserved word\n");
        let tag = format!("#                ^^^ {severity}: the tag `<b>`\n");
        SKILL
            .replace("NAME", &name)
            .replace("TAG", &tag)
            .replace("FIRST", &format!("#<^^^ {severity}: {first}\n"))
            .replace("SECOND", second)
    }

    #[test]
    fn info_unless_the_host_is_in_force() {
        let infos = marked("info", "`model` and `effort` are outside", "");
        check(&CHECK, &format!("{infos}//- .kleene.yaml\nprofile: strict\n"));
        let errors = marked("error", "claude.ai refuses the upload", "#<^^^^ error: `effort` is outside\n");
        check(&CHECK, &format!("{errors}//- .kleene.yaml\nskill: {{ hosts: [claude-ai] }}\n"));
    }
}
