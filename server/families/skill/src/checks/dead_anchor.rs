use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::paths::is_markdown;
use kleene_syntax::link::{Destination, slug};
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::{Span, TextEdit};

use crate::model::anchors::Anchors;
use crate::model::content::Content;
use crate::model::resolve::Found;

check! {
    /// A link to a heading that its file does not have.
    ///
    /// The reader is sent to a section that was renamed or moved. Anchors are made as on GitHub; an
    /// explicit `{#id}` and an HTML `id` or `name` count too.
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
}

/// How many headings of a file's dead links are compared in all, in search of the one that was meant.
const MOST_COMPARISONS: usize = 50_000;

fn run(content: &Content<'_>, sink: &mut Sink<'_>) {
    let mut budget = MOST_COMPARISONS;
    for link in &content.markdown.links {
        let Some(Destination { path, fragment }) =
            Destination::of(link).filter(|destination| names_a_heading(&destination.fragment))
        else {
            continue;
        };
        let file = match content.reference(&path).map(|reference| content.find(&reference)) {
            _ if path.is_empty() => content.path.to_owned(),
            Some(Found::Exactly(file)) if is_markdown(&file) => file,
            _ => continue,
        };
        let wanted = slug(fragment.trim_start_matches("user-content-"));
        let anchors = content.snapshot.get::<Anchors>(&file);
        let Some(anchors) =
            anchors.0.as_ref().filter(|anchors| anchors.binary_search(&wanted).is_err() && !sink.only_counts())
        else {
            continue;
        };

        let compared = anchors.len().min(budget);
        budget -= compared;
        let all = || anchors[..compared].iter().map(String::as_str);
        let suggestion = nearest(&wanted, all()).or_else(|| {
            all().find(|anchor| anchor.starts_with(&format!("{wanted}-")) || anchor.ends_with(&format!("-{wanted}")))
        });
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
        .data("anchor", fragment.as_str())
        .offer(fix);
    }
}

/// Not the top of the page, a line number, a route of a web app or a placeholder.
fn names_a_heading(fragment: &str) -> bool {
    let is_line = fragment.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    !fragment.is_empty()
        && !fragment.eq_ignore_ascii_case("top")
        && !is_line
        && !fragment.contains(['/', '{', '<', '=', '$'])
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;
    use crate::tests::with_body;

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
#   ^^^^^^^^ warning: This file has no heading `#twice-2`
#                        ^^^^^^ warning: Did you mean `#part`?
//- skills/a/more.md
Part
----
"#,
            ),
        );
    }
}
