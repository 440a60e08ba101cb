//! Whether two conditions plainly cannot both hold. What is not understood is taken to be possible.

use kleene_syntax::pattern;

use super::condition::{key, without_parentheses};

/// Longer conditions are not plain.
const LONGEST: usize = 400;

#[derive(PartialEq)]
enum Literal {
    Number(f64),
    Text(String),
    Truth(bool),
    Null,
    /// `Plan.Free` or `Plan::Free`, as its type and its name.
    Member(String, String),
}

#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
}

/// The longer spellings come first.
const OPERATORS: [(&str, Comparison); 10] = [
    ("===", Comparison::Equal),
    ("!==", Comparison::Unequal),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::More),
    (" is not ", Comparison::Unequal),
    (" is ", Comparison::Equal),
];

pub(crate) fn contradict(one: &str, other: &str) -> bool {
    one.len().max(other.len()) <= LONGEST && excludes(one, other, false)
}

/// Takes `one` apart, and then, with the two swapped, `other`.
fn excludes(one: &str, other: &str, is_swapped: bool) -> bool {
    let one = without_parentheses(one);
    if [" ? ", " if ", "=>"].iter().any(|it| split(one, &[it]).is_some()) {
        return false;
    }
    if let Some((left, right)) = split(one, &["||", " or "]) {
        return excludes(left, other, is_swapped) && excludes(right, other, is_swapped);
    }
    if let Some((left, right)) = split(one, &["&&", " and "]) {
        return excludes(left, other, is_swapped) || excludes(right, other, is_swapped);
    }
    if is_swapped { atoms_clash(one, other) } else { excludes(other, one, true) }
}

/// Splits at the first of some operators that is outside all brackets and strings.
fn split<'a>(condition: &'a str, operators: &[&str]) -> Option<(&'a str, &'a str)> {
    let (mut depth, mut quote) = (0, None);
    for (at, c) in condition.char_indices() {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ if depth > 0 => {}
            _ => {
                if let Some(rest) = operators.iter().find_map(|operator| condition[at..].strip_prefix(operator)) {
                    return Some((&condition[..at], rest));
                }
            }
        }
    }
    None
}

fn atoms_clash(one: &str, other: &str) -> bool {
    let negates = |one: &str, other: &str| {
        let operand = one.strip_prefix('!').filter(|rest| comparison(rest).is_none()).or(one.strip_prefix("not "));
        operand.is_some_and(|operand| key(operand) == key(other))
    };
    if negates(one, other) || negates(other, one) {
        return true;
    }
    let (Some((term, first, a)), Some((other_term, second, b))) = (comparison(one), comparison(other)) else {
        return false;
    };
    if key(term) != key(other_term) {
        return false;
    }
    match (value(a), value(b)) {
        (Some(Literal::Number(a)), Some(Literal::Number(b))) => are_disjoint(first, a, second, b),
        _ if key(a) == key(b) => are_disjoint(first, 0.0, second, 0.0),
        (Some(Literal::Member(one, _)), Some(Literal::Member(other, _))) if one != other => false,
        (Some(a), Some(b)) if std::mem::discriminant(&a) == std::mem::discriminant(&b) => match (first, second) {
            (Comparison::Equal, Comparison::Equal) => a != b,
            (Comparison::Equal, Comparison::Unequal) | (Comparison::Unequal, Comparison::Equal) => a == b,
            _ => false,
        },
        _ => false,
    }
}

fn comparison(atom: &str) -> Option<(&str, Comparison, &str)> {
    let found = OPERATORS
        .iter()
        .find_map(|&(operator, relation)| split(atom, &[operator]).map(|(term, value)| (term, relation, value)));
    found.filter(|(term, _, value)| !term.ends_with(['-', '=']) && !value.starts_with(['<', '>']))
}

fn value(written: &str) -> Option<Literal> {
    let written = written.trim();
    let text = ['"', '\'']
        .iter()
        .find_map(|&quote| written.strip_prefix(quote)?.strip_suffix(quote).filter(|it| !it.contains([quote, '\\'])));
    let member = pattern!(r"(?-i)^([A-Z][A-Za-z]*[a-z][A-Za-z]*)(?:\.|::)([A-Z][A-Za-z_]*)$").captures(written);
    match written {
        _ if let Some(truth) = truth_of(written) => Some(Literal::Truth(truth)),
        "null" | "None" | "nil" => Some(Literal::Null),
        _ => (text.map(|text| Literal::Text(text.to_owned())))
            .or_else(|| member.map(|parts| Literal::Member(parts[1].to_owned(), parts[2].to_owned())))
            .or_else(|| written.replace('_', "").parse().ok().filter(|it: &f64| it.is_finite()).map(Literal::Number)),
    }
}

/// Two comparisons with bounds change their answers only at the bounds, so five points decide.
fn are_disjoint(first: Comparison, a: f64, second: Comparison, b: f64) -> bool {
    let passes = |relation: Comparison, x: f64, bound: f64| match relation {
        Comparison::Equal => x == bound,
        Comparison::Unequal => x != bound,
        Comparison::Less => x < bound,
        Comparison::AtMost => x <= bound,
        Comparison::More => x > bound,
        Comparison::AtLeast => x >= bound,
    };
    ![f64::NEG_INFINITY, a, a.midpoint(b), b, f64::INFINITY]
        .iter()
        .any(|&x| passes(first, x, a) && passes(second, x, b))
}

/// The value of a Boolean literal, which Python spells with a capital.
pub(crate) fn truth_of(literal: &str) -> Option<bool> {
    literal.to_lowercase().parse().ok().filter(|_| literal.contains(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::contradict;

    #[test]
    fn finds_plain_contradictions() {
        for (one, other) in [
            ("a.s === 'x'", "a.s == \"y\""),
            ("a && s == 'x'", "s != 'x'"),
            ("!paid", "(paid && late)"),
            ("not paid", "late and paid"),
            ("days > 30", "days <= 7 || days == 30"),
            ("user is None", "user is not None"),
            ("plan == Plan::Free", "plan == Plan::Team"),
            ("used >= limit", "used < limit"),
        ] {
            assert!(contradict(one, other) && contradict(other, one), "{one} and {other}");
        }
    }

    #[test]
    fn lets_the_possible_pass() {
        for (one, other) in [
            ("a.s == 'x'", "b.s == 'y'"),
            ("s == 'x'", "s == 'y' || late"),
            ("s != 'x'", "s != 'y'"),
            ("days > 7", "days < 8"),
            ("s == 'a || b'", "s == 'a || b'"),
            ("s == FREE", "s == BASIC"),
            ("!a == b", "a == b"),
            ("a ? s == 1 : b", "s == 2"),
        ] {
            assert!(!contradict(one, other) && !contradict(other, one), "{one} and {other}");
        }
    }
}
