//! Writing and removing `ignore` directives.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::Check;
use kleene_project::data::data_tree;
use kleene_project::directives::PREFIX;
use kleene_project::paths::{is_json, is_markdown, is_script, is_toml};
use kleene_syntax::{Span, Text, TextEdit, yaml};

/// The edit behind "ignore here".
pub(crate) fn suppress_at(snapshot: &Snapshot, path: &Path, check: &Check, offset: usize) -> Option<TextEdit> {
    let directive = format!("{PREFIX} ignore[{}]", check.code);
    if is_script(path) {
        let text = snapshot.text(path)?;
        return Some(TextEdit::insert(
            text.line_at(offset).start(),
            format!("{}// {directive}{}", text.indent_at(offset), text.newline()),
        ));
    }
    // A comment would spoil the file for most readers of JSON.
    if is_json(path) {
        return None;
    }
    if !is_markdown(path) {
        let tree = if is_toml(path) { data_tree(snapshot, path) } else { snapshot.sound_yaml(path) };
        return Some(yaml::edit::comment_above(&*tree?, offset, &directive));
    }
    let text = snapshot.text(path)?;
    if let Some(front_matter) = snapshot.front_matter(path).filter(|front_matter| offset < front_matter.body_start) {
        let first_line = text.whole_lines(front_matter.open).end();
        return Some(if offset < first_line || front_matter.close.is_some_and(|close| close.touches(offset)) {
            TextEdit::insert(first_line, format!("# {PREFIX} ignore-file[{}]{}", check.code, text.newline()))
        } else {
            yaml::edit::comment_above(&front_matter.yaml, offset, &directive)
        });
    }
    let body = snapshot.markdown(path)?;
    let line = text.line_at(offset);
    // A comment at the end of its line would change a heading's anchor, and undo a link's definition.
    let is_definition =
        body.links.iter().any(|link| link.span.touches(offset) && !link.setting.block.contains(link.span));
    let headings = body.headings.iter().map(|heading| text.trim(heading.span)).filter(|&span| line.contains(span));
    let mut blocks = body.code_blocks.iter().map(|block| block.span).chain(headings);
    Some(match blocks.find(|block| block.touches(offset)).or(is_definition.then(|| text.trim(line))) {
        Some(block) => {
            let before = text.before_on_line(block.start());
            TextEdit::insert(
                block.start(),
                format!(
                    "<!-- {directive} -->{}{}",
                    text.newline(),
                    before.replace(|c: char| c != '>' && c != '\t', " ")
                ),
            )
        }
        // On a line of its own, a comment would cut a paragraph or a table in two.
        None => {
            let content = text[line].trim_end_matches([' ', '\t', '|', '\\']);
            TextEdit::insert(line.start() + content.len(), format!(" <!-- {directive} -->"))
        }
    })
}

/// The edit behind "ignore in this file": a comment at the top, as far as the file has room for one there.
pub(crate) fn suppress_in_file(snapshot: &Snapshot, path: &Path, check: &Check) -> Option<TextEdit> {
    let text = snapshot.text(path)?;
    let (directive, newline) = (format!("{PREFIX} ignore-file[{}]", check.code), text.newline());
    if !is_markdown(path) {
        let start = if text.starts_with("#!") { text.line_start(1) } else { 0 };
        let mark = if is_script(path) { "//" } else { "#" };
        return Some(TextEdit::insert(start, format!("{mark} {directive}{newline}")));
    }
    Some(match snapshot.front_matter(path) {
        Some(front_matter) => {
            TextEdit::insert(text.whole_lines(front_matter.open).end(), format!("# {directive}{newline}"))
        }
        None => TextEdit::insert(0, format!("<!-- {directive} -->{newline}{newline}")),
    })
}

/// Deletes a comment, with its line if it stands alone there.
pub(crate) fn remove_comment(text: &Text, comment: Span) -> TextEdit {
    let before = text.before_on_line(comment.start());
    let lines = text.whole_lines(comment);
    let stands_alone = text.trim(lines) == text.trim(comment);
    TextEdit::delete(if stands_alone {
        lines
    } else {
        Span::new(comment.start() - (before.len() - before.trim_end().len()), comment.end())
    })
}

#[cfg(test)]
mod tests {
    use crate::ide::actions;
    use crate::testing::{Fixture, applied, check_all};

    #[test]
    fn suppressions_work_in_front_matter_and_in_the_body() {
        check_all(
            r#"
//- skills/a/SKILL.md
---
name: b # kleene: ignore[skill/name_mismatch]
description: Does a thing. # kleene: ignore[skill/description]
#                                           ^^^^^^^^^^^^^^^^^ error unused_suppression: Remove it
---
<!-- kleene: ignore[skill/broken_link] -- generated at install time -->
[a](a.md)

[b](b.md) <!-- kleene: ignore[skill] -->
`<!-- kleene: ignore[skill/broken_link] -->` [c](c.md)
#                                                ^^^^ warning broken_link: c.md
"#,
        );
    }

    #[test]
    fn ignore_here_silences_every_kind_of_finding() {
        let files = "//- skills/a/SKILL.md\n---\nname: b\ndescription: a --- b\n---\n| [x](x.md) |\n|---|\n\n- `scripts/y.py` and $1\n\n  ```\n  $2\n  ```\n\n# [H](h.md)\n\n[h](#h) [r]\n\n[r]: r.md\n";
        let (fixture, path) = (Fixture::new(files), Fixture::path("skills/a/SKILL.md"));
        let found = fixture.diagnostics("skills/a/SKILL.md");
        assert_eq!(found.len(), 8);
        for finding in &found {
            let actions = actions(&fixture.snapshot(), &path, finding.place.span);
            let ignore =
                actions.iter().find(|action| action.fix.title == format!("Ignore `{}` here", finding.code())).unwrap();
            let after = Fixture::new(&applied(&fixture, &ignore.fix)).diagnostics("skills/a/SKILL.md");
            assert_eq!(after.len(), found.len() - 1, "{}", finding.code());
        }
    }
}
