use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::anchors::{Anchors, anchor_for, names_a_heading};
use kleene_project::paths::{file_name, is_markdown};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::PathSort;
use kleene_syntax::link::Destination;
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::content::Content;
use crate::model::links::{may_link_to_anchor, opening};
use crate::model::resolve::judged;

check! {
    /// A link to a heading that its file does not have.
    ///
    /// The reader is sent to a section that was renamed or moved. Anchors are made as on GitHub; an
    /// explicit `{#id}` and an HTML `id` or `name` count too. If a heading has the words of the anchor, spelt or
    /// numbered otherwise, a model still finds it, so that is info. So is an entry in a file's own table of contents,
    /// a link between quotation marks, a link to another file, which the model reads whole, and a link in any file but the SKILL.md.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// See [rolling back](#rollback).
    ///
    /// ## Rolling back
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// See [rolling back](#rolling-back).
    ///
    /// ## Rolling back
    /// ```
    code: "skill/dead_anchor",
    severity: Warning,
    reads: Content,
    when: may_link_to_anchor,
}

/// How many headings of a file's dead links are compared in all, in search of the one that was meant.
const MOST_COMPARISONS: usize = 50_000;

fn run(content: &Content<'_>, sink: &mut Sink<'_>) {
    let mut budget = MOST_COMPARISONS;
    let resolver = content.resolver(PathSort::Link);
    for link in &content.markdown().links {
        let Some(Destination { path, fragment }) =
            Destination::of(link).filter(|destination| names_a_heading(&destination.fragment))
        else {
            continue;
        };
        let file = match path.as_str() {
            "" => Some(content.path.to_owned()),
            written => judged(written).and_then(|_| resolver.resolve(written).found()).filter(|it| is_markdown(it)),
        };
        let Some(anchors) = file.map(|file| content.snapshot.get::<Anchors>(&file)) else { continue };
        if !anchors.lacks(&fragment) || sink.only_counts() {
            continue;
        }

        let (wanted, anchors) = (anchor_for(&fragment), anchors.names());
        let compared = anchors.len().min(budget);
        budget -= compared;
        let all = || anchors[..compared].iter().map(String::as_str);
        let suggestion = nearest(&wanted, all()).or_else(|| {
            all().find(|anchor| anchor.starts_with(&format!("{wanted}-")) || anchor.ends_with(&format!("-{wanted}")))
        });
        // A model reads the words of a link, and finds a heading that has them.
        let is_respelt = all().any(|anchor| has_words_of(anchor, &wanted));
        // A model that reads a table of contents has the whole file already.
        let line = &content.text[content.text.line_at(link.span.start())];
        let is_in_contents = path.is_empty() && pattern!(r"^\s*([-*+]|[0-9.]+)\s+\**\[.*\)\**\s*$").is_match(line);
        let is_within_the_skill_file = path.is_empty() && file_name(content.path) == SKILL_FILE;
        let is_minor = is_respelt
            || is_in_contents
            || !is_within_the_skill_file
            || has_line_for(&content.text, &wanted)
            || content.is_quoted(opening(content, link), link.setting);
        let advice = if suggestion.is_some() {
            did_you_mean(suggestion.map(|anchor| format!("#{anchor}")).as_deref())
        } else {
            " Point it at a heading that is there, or remove it.".to_owned()
        };
        let place = if path.is_empty() { "This file".to_owned() } else { code(&path) };
        let span = Span::new(link.span.start() + content.text[link.span].find('#').unwrap_or(0), link.span.end());
        let fix = suggestion.filter(|_| content.text[link.span] == link.destination).map(|anchor| {
            Fix::new(format!("Change to {}", code(format!("#{anchor}"))))
                .edit(content.path, [TextEdit::replace(span, format!("#{anchor}"))])
        });
        sink.report(
            span,
            format!(
                "{place} has no heading {}, so this link leads to no section.{advice}",
                code(format!("#{fragment}"))
            ),
        )
        .severity(if is_minor { Severity::Info } else { Severity::Warning })
        .data("anchor", fragment.as_str())
        .offer(fix);
    }
}

/// Whether a line reads as that heading. A fence that is left open hides it from a renderer, but not from a model.
fn has_line_for(text: &str, wanted: &str) -> bool {
    text.lines().any(|line| line.starts_with('#') && anchor_for(line.trim_start_matches('#').trim()) == wanted)
}

fn has_words_of(anchor: &str, wanted: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).collect::<String>();
    let wanted = letters(wanted);
    !wanted.is_empty() && letters(anchor).contains(&wanted)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_body};

    #[test]
    fn anchors_are_made_as_on_github() {
        check(
            &CHECK,
            &with_body(
                r#"
# 🚀 Q&A: `set_up` (é)
# Twice
# Twice
# Named {#other}
# Noted <!-- omit in toc -->

<h2 align="center">In HTML</h2>

[k](#noted) [l](#in-html)

<a id="html"></a>

[a](#-qa-set_up-%C3%A9) [b](#twice-1) [c](#other) [d](#HTML) [e](#) [f](more.md#L10) [g](more.md#part)
[h](#twice-2) [i](more.md#parts) [j](gone.md#part)
#   ^^^^^^^^ info: This file has no heading `#twice-2`
#                        ^^^^^^ info: Did you mean `#part`?
//- skills/a/more.md
Part
----
"#,
            ),
        );
    }

    #[test]
    fn a_stale_table_of_contents_costs_a_model_nothing() {
        check(&CHECK, &with_body("1. [Gone](#gone)\n#         ^^^^^ info: no heading\n"));
    }

    #[test]
    fn a_heading_may_start_like_the_prefix_of_github() {
        check(
            &CHECK,
            &with_body("# User content policy\n# Plain\n[a](#user-content-policy) [b](#user-content-plain)\n"),
        );
    }

    #[test]
    fn a_heading_that_only_a_fence_hides_is_info() {
        check(&CHECK, &with_body("See [a](#the-plan) now.\n#       ^^^^^^^^^ info: no heading\n```\n## The Plan\n"));
        check(
            &CHECK,
            &with_body("See [a](#setup) now.\n#       ^^^^^^ warning: no heading\n```\n# run setup.py\n```\n"),
        );
    }

    #[test]
    fn a_quoted_link_is_only_shown() {
        let body = "Write \"see [it](#tax)\".\n#               ^^^^ info: no heading\n";
        crate::testing::check(&CHECK, &crate::testing::with_body(body));
    }
}
