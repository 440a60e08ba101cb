//! Telling without a parse that a text has nothing for the checks of content to look at, as most have not.
//!
//! Whatever is in doubt gets the parse. A new check of content must add here what it looks at.

use memchr::{memchr_iter, memchr2_iter, memmem};

pub(crate) fn is_plain(text: &str) -> bool {
    !may_link(text) && !may_name_a_file(text) && has_simple_fences(text)
}

fn may_link(text: &str) -> bool {
    memchr_iter(b']', text.as_bytes()).any(|at| {
        // A definition starts its line, perhaps in a list or a quotation.
        let is_definition = || {
            let lead = text[..at].rsplit_once('[').and_then(|(lead, _)| lead.rsplit(['\n', '\r']).next());
            lead.is_some_and(|lead| !lead.chars().rev().any(char::is_alphabetic))
        };
        let destination =
            text[at + 1..].strip_prefix('(').or_else(|| text[at + 1..].strip_prefix(':').filter(|_| is_definition()));
        destination.is_some_and(|it| !["http://", "https://"].iter().any(|scheme| it.trim_start().starts_with(scheme)))
    })
}

/// Whether the text after some backtick has a slash and a dot, or is said to be "in this" folder.
fn may_name_a_file(text: &str) -> bool {
    let ticks = || memchr_iter(b'`', text.as_bytes());
    ticks().zip(ticks().skip(1)).any(|(start, end)| {
        let (before, code) = (&text[..start], &text[start + 1..end]);
        let is_fence = before == "``" || before.ends_with("\n``");
        !is_fence
            && code.contains('.')
            && (text[end..].starts_with("` in this ")
                || code.split_whitespace().any(|it| it.contains('/') && it.contains('.')))
    })
}

/// Whether every fence is three backticks at the margin, is closed by the next, and cannot be a part of some HTML.
fn has_simple_fences(text: &str) -> bool {
    let (mut is_open, mut prose_start) = (false, 0);
    for at in memmem::find_iter(text.as_bytes(), "```") {
        let info = text[at + 3..].split('\n').next().unwrap_or_default();
        let is_simple = match is_open {
            true => info.trim().is_empty(),
            false => !info.contains('`') && !has_html_block(&text[prose_start..at]),
        };
        if !is_simple || !(at == 0 || text[..at].ends_with('\n')) || info.trim_end().contains('\r') {
            return false;
        }
        (is_open, prose_start) = (!is_open, at);
    }
    !is_open && memmem::find(text.as_bytes(), b"~~~").is_none()
}

fn has_html_block(prose: &str) -> bool {
    memchr2_iter(b'<', b'\r', prose.as_bytes()).any(|at| match prose.as_bytes()[at] {
        b'<' => prose[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n'),
        _ => !prose[at + 1..].starts_with('\n'),
    })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use kleene_syntax::{Text, markdown};

    use super::is_plain;

    #[test]
    fn a_plain_text_has_no_local_link_no_path_and_no_open_fence() {
        let parts = [
            "```\n", "```sh\n", "\n", "\n", "a ", "`", "b/c.md", "[a]", "(b)", ": ", "<div>", "- ", "> ", "  ", "\r",
            "\r\n", "~",
        ];
        let mut plain = 0;
        for seed in 0..60_000 {
            let mut rng = Rng::with_seed(seed);
            let text = Text::new((0..rng.usize(..10)).map(|_| parts[rng.usize(..parts.len())]).collect::<String>());
            if is_plain(&text) {
                let document = markdown::Document::parse(&text, 0);
                assert!(
                    document.links.is_empty() && document.code_blocks.iter().all(|it| !it.is_unclosed),
                    "{:?}",
                    &*text
                );
                assert!(document.code_spans.iter().all(|code| !text[code.span].contains("b/c.md")), "{:?}", &*text);
                plain += 1;
            }
        }
        assert!(plain > 10_000);
    }
}
