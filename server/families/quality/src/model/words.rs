//! What counts as something that an author wrote, as opposed to a placeholder or the rubric's own words.

use std::borrow::Cow;

use kleene_syntax::pattern;
use kleene_syntax::words::words;
use regex::Captures;
use rustc_hash::FxHashSet;

const EMPTY_WORDS: &str = "a an and are as at be by for from has have here in is it its of on or that the this to was we will with \
    accuracy actionable api apis assessment authoritative change changes checklist citation code command commands complete confidence configuration \
    criteria documentation documented estimate example examples file files implementation library minimal mitigation mitigations official open \
    pattern patterns plan question questions research researchpack risk risks rollback setup signature source sources step steps success synthesis \
    test testing theme themes time trigger triggers url validation verification verify version \
    appropriate appropriately clearly comprehensive defined describe everything exact goes included measurable mitigated needed properly provided \
    purpose purposes somehow specific works";

/// A number with a unit.
pub(crate) const FIGURE: &str =
    r"\d ?(%|×|[km]\b|(x|ms|s|seconds?|minutes?|hours?|days?|weeks?|[kmg]b|tokens|times|percent)\b)|\$\d";

/// The words that say something about the subject at hand.
pub(crate) fn telling(text: &str) -> impl Iterator<Item = String> {
    static EMPTY: std::sync::LazyLock<FxHashSet<&str>> =
        std::sync::LazyLock::new(|| EMPTY_WORDS.split_whitespace().collect());
    words(text).map(str::to_lowercase).filter(|word| !EMPTY.contains(word.as_str()))
}

/// Whether some texts have `least` different telling words between them.
pub(crate) fn say_at_least<'a>(least: usize, texts: impl IntoIterator<Item = &'a str>) -> bool {
    let mut seen = FxHashSet::default();
    texts.into_iter().flat_map(telling).any(|word| {
        // A script without spaces has a sentence in one "word".
        if word.chars().any(|c| c >= '\u{2e80}') {
            seen.extend(word.chars().map(String::from));
        }
        seen.insert(word);
        seen.len() >= least
    })
}

/// The first letters of each telling word, so that "caching" finds "cache".
pub(crate) fn stems(text: &str) -> impl Iterator<Item = String> {
    telling(text).filter(|word| word.len() > 2).map(|word| word.chars().take(4).collect())
}

/// A line without its placeholders. If little else is there, it was all a placeholder and nothing is left.
pub(crate) fn without_placeholders(line: &str, is_code: bool) -> Cow<'_, str> {
    if pattern!(r"^\W*(tbd|tba|todo|wip|n/?a|none( provided| yet)?|to be (done|determined|decided|written|added)|coming soon|lorem ipsum.*)\W*$").is_match(line) {
        return "".into();
    }
    if !is_code && pattern!(r"^[^\pL\d`]*(?-i:TODO|TBD|FIXME) ?[:—–-]").is_match(line) {
        return "".into();
    }
    // In prose, other templates mark their gaps with `<name>` or `{{ name }}`. The group takes code spans and type arguments.
    let gap = pattern!(r"(`[^`]*`|\w<)|<\pL[\pL ,'/-]*>|\{\{[^{}]*\}\}");
    if !is_code && gap.captures_iter(line).any(|found| found.get(1).is_none()) {
        return without_brackets(&gap.replace_all(line, "$1"), false).into_owned().into();
    }
    without_brackets(line, is_code)
}

fn without_brackets(line: &str, is_code: bool) -> Cow<'_, str> {
    // The groups take what makes brackets an index, a link or a list in code.
    let brackets = pattern!(r"([\w)\]]|(?:[=(,]|const|let|var|return|in) ?)?\[~?\pL[^\[\]]*\]([(\[:])?|path/to/\S*");
    let mut has_any = false;
    let rest = brackets.replace_all(line, |found: &Captures<'_>| {
        let is_syntax = found.get(1).is_some_and(|before| is_code || before.len() == 1)
            || line[..found.get_match().start()].ends_with(']')
            || found.get(2).is_some_and(|after| after.as_str() != ":")
            || (is_code && (found[0].contains(['\'', '"']) || line.trim_start().starts_with("#[")));
        has_any |= !is_syntax;
        if is_syntax { found[0].to_owned() } else { String::new() }
    });
    if has_any && !rest.contains("://") && words(&rest).nth(3).is_none() { "".into() } else { rest }
}

#[cfg(test)]
mod tests {
    use super::without_placeholders;

    #[test]
    fn placeholders_go_and_brackets_that_mean_something_stay() {
        for blank in [
            "[Library Name]",
            "Run `[command]` → Expect `[output]`",
            "TBD.",
            "_TODO: say what done looks like_",
            "<why it changes>",
            "{{ name }}",
            "None provided.",
            "`path/to/a.ts` - [Why]",
        ] {
            assert_eq!(without_placeholders(blank, false), "", "{blank}");
        }
        for prose in [
            "See [the docs](https://a.dev)",
            "As in [1]",
            "[Docs][api]",
            "`rows[index]`",
            "`<div>` or Vec<Row>",
            "<https://a.dev>",
        ] {
            assert_eq!(without_placeholders(prose, false), prose);
        }
        for code in ["const [a, b] = pair", "#[derive(Debug)]", "keys: ['a']"] {
            assert_eq!(without_placeholders(code, true), code);
        }
    }
}
