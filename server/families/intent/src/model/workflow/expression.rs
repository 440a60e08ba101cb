//! The matched action in an expression or a template. A model reads these, so they have no grammar to parse by.

use kleene_syntax::{Span, pattern};

use super::fields::Fields;

pub(super) const PATH: &str = r"[a-z_]\w*(?:\??\.\w+|\[\d+\])*";
const QUOTED: &str = r#"'[^']*'|"[^"]*""#;
const LIST: &str = r#"[\[(](?:\s*(?:'[^']*'|"[^"]*")\s*,?)+\s*[\])]"#;
/// What may stand around a field, as in `'${field}'`.
const OPENING: &str = r#"(?:['"]?\$?\{+\s*|\$)?"#;
const CLOSING: &str = r#"(?:\s*\}+['"]?)?"#;

/// The field that a text names, if that is all it does.
pub(super) fn reference(text: &str) -> Option<&str> {
    Some(pattern!(r"^\s*", OPENING, "(", PATH, ")", CLOSING, r"\s*$").captures(text)?.get(1)?.as_str())
}

pub(super) enum Mention {
    /// With these parts of the text.
    Compared {
        literals: Vec<Span>,
        is_negated: bool,
    },
    /// With a word out of quotes, which may be an action or a field.
    ComparedWithWord(Span),
    /// Only whether there is an action at all.
    Presence,
    Other,
}

/// What a text does with the action at each place that names it.
pub(super) fn mentions(text: &str, fields: &Fields<'_>, is_condition: bool) -> Vec<Mention> {
    let is_code = is_condition || text.contains(['$', '{', '=']) || reference(text).is_some();
    let mention = |path: Span| {
        let (before, name) = (&text[..path.start()], &text[path]);
        let is_quoted = before.ends_with(['\'', '"']);
        // In a sentence, a field with a name such as `route` is only a word.
        if (is_quoted || !is_code) && !name.contains(['.', '_']) {
            return None;
        }
        if !fields.holds_either(name) {
            let calls_method =
                name.match_indices('.').any(|(dot, _)| fields.holds_action(name[..dot].trim_end_matches('?')));
            return calls_method.then_some(Mention::Other);
        }
        let compared = fields.holds_action(name).then(|| comparison(text, path)).flatten();
        let presence = || is_presence(before, &text[path.end()..], is_condition).then_some(Mention::Presence);
        Some(compared.or_else(presence).or_else(|| comparison_with_word(text, path)).unwrap_or(Mention::Other))
    };
    pattern!(PATH).find_iter(text).filter_map(|found| mention(found.range().into())).collect()
}

fn comparison(text: &str, field: Span) -> Option<Mention> {
    let forward = pattern!(
        "^",
        CLOSING,
        r"\s*(?<operator>[=!]==?|(?:is not|is|not in|in|eq|ne|equals)\b)\s*(?<operand>",
        QUOTED,
        "|",
        LIST,
        r")\s*(?:$|[)}&|?]|and\b|or\b)"
    );
    let backward = pattern!(
        "(?<operand>",
        QUOTED,
        "|",
        LIST,
        r")\s*(?<operator>[=!]==?|\.(?:includes|contains)\()\s*",
        OPENING,
        "$"
    );
    let (found, offset) = match forward.captures(&text[field.end()..]) {
        Some(found) => (found, field.end()),
        None => (backward.captures(&text[..field.start()])?, 0),
    };
    let operand = found.name("operand")?;
    let literals = quoted_parts(operand.as_str()).map(|part| part.shifted(offset + operand.start())).collect();
    Some(Mention::Compared { literals, is_negated: pattern!("^!|not|^ne$").is_match(&found["operator"]) })
}

fn comparison_with_word(text: &str, field: Span) -> Option<Mention> {
    let word =
        pattern!("^", CLOSING, r"\s*[=!]==?\s*([0-9a-z_:-]+)(?:$|[\s)}])").captures(&text[field.end()..])?.get(1)?;
    Some(Mention::ComparedWithWord(Span::from(word.range()).shifted(field.end())))
}

fn is_presence(before: &str, after: &str, is_condition: bool) -> bool {
    let stands_alone = pattern!(r"(?:^|&&|\|\||\b(?:and|or|not)\b)[\s!(]*", OPENING, "$").is_match(before)
        && pattern!("^", CLOSING, r"[\s)]*(?:$|&&|\|\||and\b|or\b)").is_match(after);
    (is_condition && stands_alone)
        || pattern!("^", CLOSING, r"\s*(?:[=!]==?|is not|is)\s*(?:null|none|nil|undefined)\b").is_match(after)
}

/// What stands between each pair of quotes.
fn quoted_parts(text: &str) -> impl Iterator<Item = Span> {
    pattern!(QUOTED).find_iter(text).map(|found| Span::new(found.start() + 1, found.end() - 1))
}

/// The quoted texts that an expression can come to: all of it, a default, or an arm of `?:`.
pub(super) fn results(text: &str) -> impl Iterator<Item = Span> {
    let is_result = |part: &Span| pattern!(r"(?:^|\{|\?|:|\|\||\bor)\s*$").is_match(&text[..part.start() - 1]);
    quoted_parts(text).filter(is_result)
}

/// Whether a `!` or `not` turns a whole group around.
pub(super) fn negates_group(text: &str) -> bool {
    pattern!(r"(?:!|\bnot)\s*[(\[]").is_match(text)
}

/// How many alternatives a condition has, if it is nothing but alternatives.
pub(super) fn alternatives(text: &str) -> Option<usize> {
    let outside_quotes = pattern!(QUOTED).replace_all(text, "");
    (!pattern!(r"&&|\band\b").is_match(&outside_quotes))
        .then(|| pattern!(r"\|\||\bor\b").split(&outside_quotes).count())
}
