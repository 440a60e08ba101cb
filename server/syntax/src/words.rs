//! Cutting text into words.
//!
//! A word is a run of letters and digits. Where other characters belong to it, as in a name or a path, ask for the
//! [`runs`] of those.

use unicode_normalization::UnicodeNormalization;

use crate::Span;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    runs(text, char::is_alphanumeric)
}

pub fn word_spans(text: &str) -> impl Iterator<Item = Span> {
    run_spans(text, char::is_alphanumeric)
}

/// Whether a character can be in a name such as `code-review` or `past_due`.
pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

/// Whether a text has a name as a whole, and not as a part of a longer one.
pub fn has_name(text: &str, name: &str) -> bool {
    runs(text, is_name_part).any(|word| word == name)
}

/// Whether a text has a name where it cannot be an ordinary word: it is of several parts, or marked as a name.
pub fn plainly_has_name(text: &str, name: &str) -> bool {
    let is_marked =
        || [format!("`{name}`"), format!("\"{name}\""), format!("@{name}")].iter().any(|it| text.contains(it));
    (name.contains('-') && has_name(text, name)) || is_marked()
}

/// The longest stretches of a text whose characters `is_part` accepts. None is empty.
pub fn runs(text: &str, is_part: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |c| !is_part(c)).filter(|run| !run.is_empty())
}

/// Where the [`runs`] are.
pub fn run_spans(text: &str, is_part: impl Fn(char) -> bool) -> impl Iterator<Item = Span> {
    runs(text, is_part).map(|run| Span::at(run.as_ptr().addr() - text.as_ptr().addr(), run.len()))
}

/// The run with which a text starts, which may be empty.
pub fn leading_run(text: &str, is_part: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(is_part).len()]
}

/// The run with which a text ends, which may be empty.
pub fn trailing_run(text: &str, is_part: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(is_part).len()..]
}

/// The words of a name or a condition, in lower case: `user`, `is` and `late` for `user.isLate`.
pub fn name_parts(code: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for word in words(code) {
        let (mut part, mut previous) = (String::new(), ' ');
        for c in word.chars() {
            if c.is_uppercase() && previous.is_lowercase() {
                parts.push(std::mem::take(&mut part));
            }
            part.extend(c.to_lowercase());
            previous = c;
        }
        parts.push(part);
    }
    parts
}

/// The form in which texts are equal whatever their letter case and Unicode form. Offsets into it are not the text's.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // By way of capitals, ß meets ss, and the Turkish ı meets i.
    let letters = text.nfkd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    letters.collect::<String>().replace("i\u{307}", "i").nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_joins_cases_and_forms_but_keeps_accents() {
        let pairs = [
            ("iptal", "İptal"),
            ("yayınla", "YAYINLA"),
            ("schließen", "SCHLIESSEN"),
            ("straße", "STRAẞE"),
            ("déployer", "De\u{301}ployer"),
            ("οδός", "ΟΔΌΣ"),
            ("pdf", "ＰＤＦ"),
            ("デプロイ", "ﾃﾞﾌﾟﾛｲ"),
        ];
        for (keyword, typed) in pairs {
            assert_eq!(fold(keyword), fold(typed));
            assert_eq!(fold(&fold(typed)), fold(typed));
        }
        assert!(!fold("cafe\u{301}").contains("cafe"));
    }

    #[test]
    fn words_and_their_spans_agree() {
        let text = "“Café” isn’t open—until 9.";
        let expected = ["Café", "isn", "t", "open", "until", "9"];
        assert_eq!(words(text).collect::<Vec<_>>(), expected);
        assert_eq!(word_spans(text).map(|span| &text[span]).collect::<Vec<_>>(), expected);
        assert_eq!(words(" — ").next(), None);
    }

    #[test]
    fn a_name_keeps_its_hyphens_and_underscores() {
        assert_eq!(runs("code-review, past_due.", is_name_part).collect::<Vec<_>>(), ["code-review", "past_due"]);
    }

    #[test]
    fn a_leading_or_trailing_run_touches_its_end() {
        assert_eq!(leading_run("café au lait", char::is_alphanumeric), "café");
        assert_eq!(trailing_run("un café", char::is_alphanumeric), "café");
        assert_eq!(leading_run(" a", char::is_alphanumeric), "");
        assert_eq!(trailing_run("a.", char::is_alphanumeric), "");
    }

    #[test]
    fn a_capital_after_a_small_letter_starts_a_part() {
        assert_eq!(name_parts("!user.isLate && MAX_URL"), ["user", "is", "late", "max", "url"]);
    }
}
