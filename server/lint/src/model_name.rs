//! A name under `model` that was meant as one of Claude Code's aliases, alike for skills, agents and commands.

use std::path::Path;

use kleene_project::hosts::Host;
use kleene_syntax::wording::{code, nearest};
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::Sink;
use crate::fix::Fix;
use crate::hosts::Reception;

/// Those that people misspell, or put a version after.
const ALIASES: [&str; 5] = ["inherit", "sonnet", "opus", "haiku", "fable"];
const OTHER_ALIASES: [&str; 2] = ["best", "opusplan"];

pub fn report_mangled_alias(sink: &mut Sink<'_>, path: &Path, fields: Node<'_>, hosts: &Reception) {
    let Some(value) = fields.get("model").filter(|_| hosts.audience.is_judged_for(Host::ClaudeCode)) else { return };
    let Some((name, alias)) = value.filled_text().and_then(|name| Some((name, meant_alias(name)?))) else { return };
    let message = format!(
        "Claude Code does not know the model {}, and asks the API for one of just that name. Write {}, or the model's full id.",
        code(name),
        code(alias)
    );
    sink.report(value.span(), message)
        .severity(hosts.warning_for(Host::ClaudeCode))
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer([Fix::change_to(alias).edit(path, [replace_text(value, alias)])]);
}

/// The alias that a name misspells or puts a version after, and `inherit` for a mere word such as `default`. A name with
/// more than letters may be one that the user's provider knows.
fn meant_alias(name: &str) -> Option<&'static str> {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || " .-_".contains(c));
    let is_one_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_alias = ALIASES.iter().chain(&OTHER_ALIASES).any(|alias| alias.eq_ignore_ascii_case(name));
    nearest(word, ALIASES).or((word == name).then_some("inherit")).filter(|_| is_one_word && !is_alias)
}

#[cfg(test)]
mod tests {
    use super::meant_alias;

    #[test]
    fn only_a_name_near_an_alias_or_a_mere_word_is_judged() {
        assert_eq!(["default", "fast"].map(meant_alias), [Some("inherit"); 2]);
        assert_eq!(["sonet", "Sonnet 4.5", "opus4"].map(meant_alias), ["sonnet", "sonnet", "opus"].map(Some));
        for name in ["Opus", "opusplan", "sonnet[1m]", "claude-opus-4-5", "gpt-5", "o3", "4", "acme/opus"] {
            assert_eq!(meant_alias(name), None, "{name}");
        }
    }
}
