//! When two spellings are the same condition.

use kleene_syntax::Span;

/// Conditions that agree this far count as the same, which bounds the work on a condition that holds others.
const LONGEST: usize = 8192;

/// A part of the source on one line, without its comments and line continuations.
pub(crate) fn one_line(source: &str, span: Span, comments: &[Span]) -> String {
    let span = Span::new(span.start(), source.floor_char_boundary(span.end().min(span.start() + LONGEST)));
    let inside = comments[comments.partition_point(|comment| comment.start() < span.start())..].iter();
    let (mut code, mut from) = (String::new(), span.start());
    for comment in inside.take_while(|comment| comment.end() <= span.end()) {
        code.extend([&source[Span::new(from, comment.start())], " "]);
        from = comment.end();
    }
    code += &source[Span::new(from, span.end())];
    code.split_whitespace().filter(|word| *word != "\\").collect::<Vec<_>>().join(" ")
}

/// Equal for conditions that differ only in layout.
pub(crate) fn key(condition: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut key, mut quote, mut after_space) = (String::new(), None, false);
    for c in without_parentheses(&condition[..condition.floor_char_boundary(LONGEST)]).chars() {
        if c.is_whitespace() {
            after_space = true;
            continue;
        }
        if std::mem::take(&mut after_space) && (quote.is_some() || (is_word(c) && key.ends_with(is_word))) {
            key.push(' ');
        }
        match quote {
            Some(open) if c == open && !key.ends_with('\\') => quote = None,
            None if matches!(c, '"' | '\'' | '`') => quote = Some(c),
            // Formatters add a comma when they break a list over lines.
            None if matches!(c, ')' | ']' | '}') && key.ends_with(',') => _ = key.pop(),
            _ => {}
        }
        // Formatters change the style of quotes, too.
        key.push(if c == '"' { '\'' } else { c });
    }
    key
}

pub(crate) fn arm_key(subject: &str, pattern: &str) -> String {
    format!("{}=={}", key(subject), key(pattern))
}

/// `x` for `if (x) {`, `case x:` and the like.
pub(crate) fn without_keywords(quote: &str) -> &str {
    let quote = quote.trim().trim_start_matches('}').trim_start();
    let after = ["else if", "elif", "if", "case"]
        .iter()
        .find_map(|keyword| quote.strip_prefix(keyword).filter(|rest| rest.starts_with([' ', '('])));
    // In `if (x) return y;`, the statement follows.
    let head = after.map(str::trim_start).filter(|rest| rest.ends_with([';', '}'])).and_then(|rest| {
        rest.match_indices(')')
            .map(|(at, _)| &rest[..=at])
            .take(16)
            .find(|head| without_parentheses(head).len() < head.len())
    });
    let quote = head.or(after).unwrap_or(quote);
    ["{", ":", "=>", "?", "&&"].iter().find_map(|end| quote.strip_suffix(end)).unwrap_or(quote).trim()
}

pub(crate) fn without_parentheses(condition: &str) -> &str {
    let condition = condition.trim();
    let inner = condition.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    // Not those of `(a) && (b)`.
    let is_balanced = |inner: &&str| {
        let step =
            |depth: usize, c: char| if c == ')' { depth.checked_sub(1) } else { Some(depth + usize::from(c == '(')) };
        inner.chars().try_fold(0, step).is_some()
    };
    inner.filter(is_balanced).map_or(condition, str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_does_not_count_but_meaning_does() {
        assert_eq!(key("( a &&\r\n  f(\n b,\n ) )"), key("a&&f(b)"));
        for (one, other) in [("not x", "notx"), ("x == 'a -'", "x == 'a-'"), ("(a) && (b)", "a) && (b")] {
            assert_ne!(key(one), key(other));
        }
    }
}
