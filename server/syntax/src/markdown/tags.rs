//! Tags such as `<example>`, which people who write for models wrap around Markdown.
//!
//! CommonMark takes all from such a line to the next blank one as HTML. That would hide links, and
//! swallow the line that opens a fence so that its closing line opens another.

use crate::Text;

/// The text with such lines blanked out, if it has any that start at the margin and have text right below.
pub(super) fn without_wrappers(text: &Text) -> Option<Text> {
    let mut bytes: Option<Vec<u8>> = None;
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        if at > 0 && text.as_bytes()[at - 1] != b'\n' {
            continue;
        }
        let mut lines = text.as_str()[at..].split_inclusive('\n');
        let line = lines.next().unwrap_or_default();
        if is_wrapper(line.trim_end()) && lines.next().is_some_and(|next| !next.trim().is_empty()) {
            bytes.get_or_insert_with(|| text.as_bytes().to_vec())[at..at + line.trim_end().len()].fill(b' ');
        }
    }
    bytes.map(|bytes| Text::new(String::from_utf8_lossy(&bytes)))
}

fn is_wrapper(line: &str) -> bool {
    let Some(inside) = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) else { return false };
    let name = inside.trim_start_matches('/').split(' ').next().unwrap_or_default();
    // These are real HTML: their content is not Markdown, or they are an anchor.
    let is_html = ["a", "pre", "script", "style", "textarea"].contains(&name) || inside.contains(" id=");
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        && !inside.contains('<')
        && !is_html
}
