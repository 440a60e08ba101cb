//! The test harness, with this family alone.

kleene_lint::harness!(crate::Skills);

/// A skill `a` with these lines in its front matter, after a sound name.
pub(crate) fn with_fields(lines: &str) -> String {
    format!("//- skills/a/SKILL.md\n---\nname: a\n{lines}---\n")
}

/// A sound skill `a` with this body, and whatever files follow it.
pub(crate) fn with_body(body: &str) -> String {
    with_fields("description: Does a thing.\n") + body.strip_prefix('\n').unwrap_or(body)
}
