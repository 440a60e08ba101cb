use kleene_lint::{Sink, check};

use crate::model::skill::Skill;

check! {
    /// A SKILL.md of more than 500 lines.
    ///
    /// All of it is loaded whenever the skill is used. The specification advises moving detail into
    /// files beside it, which are read only when needed.
    ///
    /// Bad: a SKILL.md of 800 lines, of which 600 are a reference to an API.
    ///
    /// Good: a SKILL.md of 200 lines that links to the rest in `references/api.md`.
    code: "skill/body_size",
    severity: Info,
    reads: Skill,
    when: |skill| line_ends(skill.text()) >= ADVISED_LINES,
}

const ADVISED_LINES: usize = 500;

/// At least as many as there are. To count them is far quicker than to note where each is.
fn line_ends(text: &str) -> usize {
    [b'\n', b'\r'].into_iter().map(|end| memchr::memchr_iter(end, text.as_bytes()).count()).sum()
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let text = skill.text();
    let lines = text.line_of(text.trim_end().len()) + 1;
    if let Some(first_past) =
        (ADVISED_LINES..lines).map(|line| text.trim(text.line(line))).find(|line| !line.is_empty())
    {
        let message = format!(
            "This SKILL.md has {lines} lines, past the advised {ADVISED_LINES}, and all are loaded on every use. Move detail into files beside it."
        );
        sink.report(first_past, message).data("lines", lines);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_body};

    #[test]
    fn the_first_line_past_the_advice() {
        check(&CHECK, &with_body(&("x\n".repeat(496) + "\n\n")));
        check(&CHECK, &with_body(&("x\n".repeat(497) + "#< info: 501 lines\n")));
    }
}
