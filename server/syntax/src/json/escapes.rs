//! The escapes of JSON strings.

use jsonc_parser::Scanner;

/// What a part of a string stands for, unless it cuts an escape in two.
pub fn unescaped(written: &str) -> Option<String> {
    let quoted = without_lone_surrogates(format!("\"{written}\""));
    Some(Scanner::new(&quoted, &Default::default()).scan().ok()??.as_str().to_owned())
}

/// JSON allows an escape for half of a character, which no Rust string can hold. Every offset stays.
pub fn without_lone_surrogates(mut json: String) -> String {
    let unit = |json: &str, at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut at = 0;
    while let Some(skipped) = json.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += skipped;
        match (unit(&json, at), unit(&json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 6,
            (Some(0xD800..=0xDFFF), _) => json.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mended = without_lone_surrogates(r"\ud83d\ude00 \ud83d \\ud83d \ude00\é\".into());
        assert_eq!(mended, r"\ud83d\ude00 \ufffd \\ud83d \ufffd\é\");
    }
}
