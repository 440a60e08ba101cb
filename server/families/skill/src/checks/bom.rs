use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Sink, check};
use kleene_project::hosts::loading::Cause;
use kleene_syntax::encoding::Encoding;

use crate::model::skill::Skill;

check! {
    /// A SKILL.md that is saved with a byte order mark, or as UTF-16.
    ///
    /// Editors do not show the mark, but it stands before the opening `---`, so a host that does not strip
    /// it finds no front matter. Some Windows programs add it. The safe fix saves the same text as plain UTF-8.
    ///
    /// Bad: a SKILL.md that is saved as "UTF-8 with BOM", so that the bytes `EF BB BF` come before `---`.
    ///
    /// Good: the same file saved as plain UTF-8, so that `---` comes first.
    code: "skill/bom",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let fault = match skill.source.encoding {
        Encoding::Utf8 => return,
        Encoding::Utf8WithBom => "An invisible byte order mark stands before the first line.",
        Encoding::Utf16Le | Encoding::Utf16Be => "This file is saved as UTF-16, but hosts read skills as UTF-8.",
    };
    let fix = Fix::new("Save as UTF-8 without a byte order mark")
        .safe()
        .change(Change::Encode { path: skill.path.to_owned(), encoding: Encoding::Utf8 });
    let first_line = skill.text().trim(skill.text().line(0));
    skill.report(sink, first_line, fault, &Cause::Encoding, "Save it as UTF-8 without the mark.").offer([fix]);
}

#[cfg(test)]
mod tests {
    use kleene_lint::fix::{Change, Safety};
    use kleene_syntax::encoding::Encoding;

    use super::CHECK;
    use crate::testing::Fixture;

    #[test]
    fn the_mark_counts_under_a_buffer_and_the_fix_keeps_the_text() {
        let (mut fixture, path, text) =
            (Fixture::new(""), Fixture::path("a/SKILL.md"), "---\nname: a\ndescription: é\n---\n");
        fixture.write("a/SKILL.md", format!("\u{feff}{text}").as_bytes());
        fixture.database.set_buffer(&path, Some(kleene_syntax::Text::new(text)));
        let found = fixture.diagnostics("a/SKILL.md");
        assert_eq!(
            (found.len(), found[0].code(), &found[0].data()["hosts"]),
            (1, CHECK.code, &serde_json::json!(["codex"]))
        );
        let fix = found[0].fixes(&fixture.snapshot()).remove(0);
        assert_eq!((fix.safety, fix.changes), (Safety::Safe, vec![Change::Encode { path, encoding: Encoding::Utf8 }]));
    }
}
