//! The gaps that a template leaves for its author to fill.

use std::borrow::Cow;

use kleene_syntax::pattern;
use kleene_syntax::words::words;
use regex::Captures;

use super::calls::BINDS;

/// A line without its placeholders. If little else is there, it was all a placeholder and nothing is left.
pub(crate) fn without_placeholders(line: &str, is_code: bool) -> Cow<'_, str> {
    if is_put_off(line) {
        return "".into();
    }
    // In prose, other templates mark their gaps with `<name>` or `{{ name }}`. The group takes code spans and type arguments.
    let gap = pattern!(r"(`[^`]*`|\w<)|<\pL[\pL ,'/-]*>|\{\{[^{}]*\}\}");
    if !is_code && gap.captures_iter(line).any(|found| found.get(1).is_none()) {
        return without_brackets(&gap.replace_all(line, "$1"), false).into_owned().into();
    }
    without_brackets(line, is_code)
}

/// Whether a line or a label only says that something is to be written later, or not at all.
pub(crate) fn is_put_off(text: &str) -> bool {
    let note = pattern!(
        r"^\W*(tb[ad]|todo|wip|n/?a|none( \w+)?|to be \w+|coming soon|lorem ipsum.*)\W*$",
        r"|^[^\pL\d`/]*(?-i:TODO|TBD|FIXME)( ?[:—–-]|\W*$)"
    );
    note.is_match(text)
}

fn without_brackets(line: &str, is_code: bool) -> Cow<'_, str> {
    // The groups take what makes brackets an index, a link or a list in code.
    let brackets = pattern!(r"([\w)\]]|(?:[=(,]|", BINDS, r"|return|in) ?)?\[~?\pL[^\[\]]*\]([(\[:])?|path/to/\S*");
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
