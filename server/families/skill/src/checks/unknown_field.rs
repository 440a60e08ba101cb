use kleene_lint::{Finding, Severity, Sink, check, stray_key};
use kleene_project::hosts::keys::is_as_by_default;
use kleene_project::hosts::tools::names_a_claude_tool;
use kleene_project::hosts::{Host, Kind};
use kleene_syntax::pattern;
use kleene_syntax::wording::{and, code, nearest};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};

use crate::model::fields::{FIELDS, Field, FieldType, field};
use crate::model::skill::Skill;

check! {
    /// A key that no host in force reads.
    ///
    /// A near miss of a known key is a warning, since what it was meant to set is not set. It is info
    /// where it asks for the default, or for a mere note such as `license`. It has a fix, unless the key grants something, as `allowed-tools` and `hooks` do.
    /// A line such as `Use when: …` is a warning too, since it is a key and no part of the description.
    /// A list of Claude Code's tools under `tools` is info. So are `triggers` that the description lacks, patterns of files
    /// that are not under `paths`, names that the body has as `{{name}}`, and a text that is longer than the body. With no body at all, that is a warning. No host minds any other key, so that
    /// is reported only under `strict`, for hosts that are named, or when this check is asked for by its code.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release.
    /// disable_model_invocation: true
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release.
    /// disable-model-invocation: true
    /// ---
    /// ```
    code: "skill/unknown_field",
    severity: Info,
    reads: Skill,
}

/// Keys that people write on purpose, although they are one letter from a known one.
const NO_SLIPS: &[&str] = &["mode", "modes", "agents", "models", "path", "content"];

/// Keys that only tell a reader about the skill.
const NOTES: &[&str] = &["license", "compatibility", "metadata"];

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let audience = skill.audience();
    // For an upload, `skill/upload` has said it.
    let is_wanted = !audience.named.contains(&Host::ClaudeAi)
        && (!audience.named.is_empty() || CHECK.is_asked_for(&skill.settings()));
    let entries = skill.fields().into_iter().flat_map(Node::entries);
    let (sentences, entries): (Vec<_>, Vec<_>) = entries.partition(|&entry| is_rest_of_description(skill, entry));
    report_sentences(&sentences, sink);
    for entry in entries {
        let known = field(entry.name());
        let is_read =
            known.is_some_and(|it| it.is_in_specification || it.readers.iter().any(|&host| audience.minds(host)));
        let meant = if known.is_none() { near_miss(skill, entry) } else { None };
        // Gemini CLI looks for these two in any letter case.
        let is_scraped = meant.is_some_and(|it| ["name", "description"].contains(&it.key))
            && skill.hosts.concerned().all(|it| it.reader.host == Host::Gemini && it.is_loaded());
        let fields = skill.fields().filter(|_| known.is_none() && !audience.in_force.is_empty());
        let body = &skill.text().as_str()[skill.body_start()..];
        let aim = fields.and_then(|fields| stray_key::aim_of(Kind::Skill, fields, entry, body));
        if is_read
            || is_scraped
            || !(is_wanted || meant.is_some() || aim.is_some() || lists_claudes_tools(skill, entry))
            || sink.only_counts()
        {
            continue;
        }
        let (key, span) = (code(entry.name()), entry.key.span());
        let finding = match (known, meant) {
            (Some(known), _) => {
                let readers = and(known.readers.iter().map(|host| host.label()));
                let hosts = audience.readers.iter().map(|reader| reader.host).filter(|&host| audience.minds(host));
                let hosts = and(hosts.map(Host::label));
                sink.report(span, format!("{key} is read by {readers}, and does nothing in {hosts}. Remove it if the skill is only for that."))
            }
            (None, Some(meant)) => report_slip(skill, entry, meant, sink),
            (None, None) => {
                let advice = match &aim {
                    Some(aim) => aim.advice,
                    None if entry.name() == "tools" => "A skill's tools go in `allowed-tools`.",
                    None => "Keys of your own can go under `metadata`.",
                };
                let message = format!("No host that Kleene knows reads {key}, so it has no effect there. {advice}");
                sink.report(span, message).severity(aim.map_or(Severity::Info, |aim| aim.severity))
            }
        };
        finding.data("field", entry.name()).data("hosts", Vec::<String>::new());
    }
}

fn report_slip<'s>(skill: &Skill<'_>, entry: Entry<'_>, meant: &Field, sink: &'s mut Sink<'_>) -> &'s mut Finding {
    let caution = if meant.grants { " That key lets the skill do more, so check its value first." } else { "" };
    let message =
        format!("No host reads {}, so it sets nothing. Did you mean `{}`?{caution}", code(entry.name()), meant.key);
    let fix = skill.fix(format!("Change to `{}`", meant.key), [replace_text(entry.key, meant.key)]);
    let is_lost = meant.readers.iter().any(|&host| skill.audience().minds(host))
        && !is_as_by_default(meant.key, entry.value)
        && !NOTES.contains(&meant.key);
    sink.report(entry.key.span(), message)
        .severity(if is_lost { Severity::Warning } else { Severity::Info })
        .data("suggestion", meant.key)
        .offer((!meant.grants).then(|| fix.preferred().uncovering()))
}

fn report_sentences(sentences: &[Entry<'_>], sink: &mut Sink<'_>) {
    if let [first, others @ ..] = sentences {
        let key = code(first.name());
        let message =
            format!("{key} is a key that no host reads, so the model never sees this. Move it into `description`.");
        let finding = sink.report(first.key.span(), message).severity(Severity::Warning);
        finding.data("field", first.name()).data("hosts", Vec::<String>::new());
        others.iter().for_each(|other| _ = finding.related(other.key.span(), "lost too"));
    }
}

/// As in an agent, where it is a limit.
fn lists_claudes_tools(skill: &Skill<'_>, entry: Entry<'_>) -> bool {
    entry.name() == "tools"
        && skill.audience().minds(Host::ClaudeCode)
        && skill.field("allowed-tools").is_none()
        && names_a_claude_tool(entry.value)
}

/// A sentence on when to use the skill, which its colon has made a key. Broken YAML has a finding of its own.
fn is_rest_of_description(skill: &Skill<'_>, entry: Entry<'_>) -> bool {
    entry.name().contains(' ')
        && pattern!(r"\bwhen\b").is_match(entry.name())
        && entry.value.document().is_whole()
        && near_miss(skill, entry).is_none()
}

/// The known key that this one is a slip for: close to it, absent itself, and of the same type.
fn near_miss(skill: &Skill<'_>, entry: Entry<'_>) -> Option<&'static Field> {
    if let Some(meant) = cut_short(entry).filter(|meant| skill.field(meant.key).is_none()) {
        return Some(meant);
    }
    let plain = |key: &str| key.to_lowercase().replace(['-', '_', ' '], "");
    let meant = field(nearest(entry.name(), FIELDS.iter().map(|field| field.key))?)?;
    let distance = strsim::osa_distance(&plain(entry.name()), &plain(meant.key));
    let has_its_type = meant.takes.admits(entry.value) || (meant.takes == FieldType::Text && entry.value.is_flow());
    // Two letters from a short key is another word: `module`, `agent_id`.
    let is_close = distance <= if meant.key.len() > 7 { 2 } else { 1 };
    (skill.field(meant.key).is_none()
        && !NO_SLIPS.contains(&entry.name())
        && ((distance == 0 && entry.value.document().is_whole()) || (is_close && has_its_type)))
        .then_some(meant)
}

/// The switch that this one is the last words of, as `invocable` is. The end of a negation would mean the opposite.
fn cut_short(entry: Entry<'_>) -> Option<&'static Field> {
    let end = format!("-{}", entry.name().replace('_', "-"));
    let mut switches = FIELDS.iter().filter(|it| it.takes == FieldType::Boolean && it.takes.admits(entry.value));
    switches.find(|it| it.key.ends_with(&end) && !it.key.starts_with("disable"))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, fix_titles, with_fields};

    #[test]
    fn a_slip_that_asks_for_the_default_is_info() {
        check(&CHECK, &with_fields("description: x\nuser_invocable: true\n#<^^^^^^^^^^^^ info: Did you mean\n"));
        check(&CHECK, &with_fields("description: x\nlicence: MIT\n#<^^^^^ info: Did you mean\n"));
    }

    #[test]
    fn slips_are_warnings_and_other_keys_are_left_alone() {
        check(
            &CHECK,
            &with_fields(
                r#"description: x
user-invokable: false
#<^^^^^^^^^^^^ warning: Did you mean `user-invocable`?
allowedTools: Bash
#<^^^^^^^^^^ warning: check its value first
description_fr: y
module: core
mode: fast
"#,
            ),
        );
        check(
            &CHECK,
            &with_fields("# kleene: host=codex\nlicense: MIT\neffort: low\n#<^^^^ info: does nothing in Codex\n"),
        );
    }

    #[test]
    fn no_fix_brings_a_grant_to_life() {
        assert_eq!(
            fix_titles(&CHECK, &with_fields("allowed_tools: Bash\nhook: { a: b }\nwhen-to-use: x\n")),
            ["Change to `when_to_use`"]
        );
    }

    #[test]
    fn a_stray_line_of_a_description_is_no_slip() {
        assert_eq!(fix_titles(&CHECK, &with_fields("description: x\n<example>\nContext: a user asks\n")), [""; 0]);
    }

    #[test]
    fn gemini_takes_a_description_in_any_letter_case() {
        check(&CHECK, "//- .gemini/skills/a/SKILL.md\n---\nname: a\nDescription: Ships.\n---\n");
    }

    #[test]
    fn a_sentence_that_became_a_key_is_lost() {
        let skill = |line: &str| format!("//- .claude/skills/a/SKILL.md\n---\ndescription: Ships.\n{line}\n---\n");
        check(
            &CHECK,
            &skill("Use when: asked to ship.\n#<^^^^^^ warning: Move it into `description`\nSkip when: idle."),
        );
    }

    #[test]
    fn of_an_agents_two_lists_a_skill_has_one() {
        let skill = |line: &str| format!("//- .claude/skills/a/SKILL.md\n---\ndescription: Ships.\n{line}\n---\n");
        check(&CHECK, &skill("disallowedTools: Write\ntools: Read\n#<^^^ info: go in `allowed-tools`"));
    }

    #[test]
    fn triggers_count_if_the_description_lacks_them() {
        let skill =
            |line: &str| format!("//- .claude/skills/a/SKILL.md\n---\nname: a\ndescription: Ships it.\n{line}\n---\n");
        check(&CHECK, &skill("triggers: [ships, release]\n#<^^^^^^ info: put these words there"));
        check(&CHECK, &skill("triggers: [ships it, /a]"));
    }

    #[test]
    fn a_value_shows_what_its_key_was_for() {
        let skill = |lines: &str| format!("//- .claude/skills/a/SKILL.md\n---\ndescription: Ships.\n{lines}\n---\n");
        check(
            &CHECK,
            &skill("globs: ['*.rs']\n#<^^^ info: under `paths`\nfiles: '**/*'\noutput: out/*.md\ntrigger: manual"),
        );
        check(&CHECK, &(skill("args: [{name: slug}]\n#<^^ info: under `arguments`") + "Make {{slug}}.\n"));
        let steps = "steps: |\n#<^^^ SEVERITY: only the body\n  Build.\n  Test.\n  Tag.";
        check(&CHECK, &skill(&steps.replace("SEVERITY", "warning")));
        check(&CHECK, &(skill(&steps.replace("SEVERITY", "info")) + "Go.\n"));
    }

    #[test]
    fn a_switch_may_be_cut_short() {
        check(
            &CHECK,
            &with_fields("description: x\ninvocable: false\n#<^^^^^^^ warning: Did you mean `user-invocable`\n"),
        );
        check(&CHECK, &with_fields("description: x\ninvocable: by hand\nmodel-invocation: true\n"));
    }
}
