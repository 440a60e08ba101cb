//! Calls and signatures in code of any language, as far as they look alike.

use kleene_syntax::pattern;

use super::outline::is_shell;

/// The keywords that declare a function or a class, for a pattern.
pub(crate) const DECLARES: &str = r"\b(?:(?:async )?(?:def|fn|func?|function|class)|async)\b";
/// The keywords that declare a variable, for a pattern.
pub(crate) const BINDS: &str = "(?:const|let|var)";
/// What calls are wrapped in to steer them or to show their results: keywords, functions and receivers.
const SCAFFOLDING: &str = "if for while switch catch require print assert expect console JSON fmt";

pub(crate) struct Call<'a> {
    /// `client` in `this.client.get(key)`.
    pub(crate) receiver: Option<&'a str>,
    pub(crate) name: &'a str,
    /// `None` if the brackets do not close nearby.
    pub(crate) arguments: Option<Vec<&'a str>>,
    /// Where its whole path starts.
    pub(crate) start: usize,
    /// What follows its brackets.
    pub(crate) rest: &'a str,
}

impl Call<'_> {
    pub(crate) fn path(&self) -> String {
        self.receiver.map_or_else(|| self.name.to_owned(), |receiver| format!("{receiver}.{}", self.name))
    }
}

/// The calls that start in the first line of some code, other than in strings and comments and of scaffolding.
pub(crate) fn calls(code: &str) -> impl Iterator<Item = Call<'_>> {
    let first_line = code.split('\n').next().unwrap_or_default();
    let tokens = pattern!(r#""[^"]*"|'[^']*'|//.*|#\s.*|([\w$]+(?:(?:\??\.|::)[\w$]+)*)(?:<[^()]*>)?\("#)
        .captures_iter(first_line);
    tokens.filter_map(move |found| {
        let (path, end) = (found.get(1)?, found.get(0)?.end());
        let mut segments = path.as_str().rsplit(['.', ':', '?']).filter(|segment| !segment.is_empty());
        let (name, receiver) = (segments.next()?, segments.next());
        let is_chained = code[..path.start()].ends_with('.');
        if is_chained
            || (receiver.is_none() && pattern!(DECLARES).is_match(name))
            || SCAFFOLDING.split(' ').any(|known| known == receiver.unwrap_or(name))
        {
            return None;
        }
        let (arguments, rest) = arguments(&code[end..]).unzip();
        Some(Call { receiver, name, arguments, start: path.start(), rest: rest.unwrap_or_default() })
    })
}

/// Splits what follows an opening bracket at its own commas.
fn arguments(code: &str) -> Option<(Vec<&str>, &str)> {
    const LONGEST: usize = 2_000;
    let code = &code[..code.floor_char_boundary(LONGEST)];
    let (mut found, mut start, mut depth, mut angles, mut quote, mut previous) =
        (Vec::new(), 0, 0_usize, 0_usize, None, ' ');
    let mut comment_end = 0;
    for (at, c) in code.char_indices() {
        // A comment's commas and apostrophes are no code. Straight after a value, `//` may be a division.
        if at >= comment_end && quote.is_none() && previous.is_whitespace() {
            let closer = [("// ", "\n"), ("# ", "\n"), ("/*", "*/")]
                .into_iter()
                .find(|(opener, _)| code[at..].starts_with(opener));
            let may_divide = code[at..].starts_with("//")
                && !code[..at].trim_end().ends_with([',', '{', '['])
                && !code[start..at].contains('\n')
                && !code[..at].trim().is_empty();
            if let Some(length) =
                closer.filter(|_| !may_divide).and_then(|(_, closer)| Some(code[at..].find(closer)? + closer.len()))
            {
                comment_end = at + length;
                if code[start..at].trim().is_empty() {
                    start = comment_end;
                }
            }
        }
        if at < comment_end {
            continue;
        }
        match c {
            _ if quote.is_some() => quote = quote.filter(|&open| open != c || previous == '\\'),
            '"' | '`' => quote = Some(c),
            // After `&` or `<` it starts a lifetime.
            '\'' if !matches!(previous, '&' | '<') => quote = Some(c),
            '<' if previous.is_alphanumeric() => angles += 1,
            '>' if previous != '=' && previous != '-' => angles = angles.saturating_sub(1),
            '(' | '[' | '{' => depth += 1,
            ',' | ')' if depth == 0 && (angles == 0 || c == ')') => {
                found.extend(Some(code[start..at].trim()).filter(|argument| !argument.is_empty()));
                start = at + 1;
                if c == ')' {
                    return Some((found, &code[start..]));
                }
            }
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = c;
    }
    None
}

/// The pieces of code that start on each line: the rest of its fence, or its code spans.
pub(crate) fn snippets(lines: &[super::outline::Line], index: usize) -> Vec<String> {
    const LONGEST_CALL: usize = 30;
    let line = &lines[index];
    if !line.text.contains('(') {
        return Vec::new();
    }
    match line.language() {
        Some(language) if is_shell(language) || language == "mermaid" => Vec::new(),
        Some(_) => {
            let rest = lines[index..].iter().take(LONGEST_CALL).take_while(|next| next.fence == line.fence);
            vec![rest.map(|next| &*next.text).collect::<Vec<_>>().join("\n")]
        }
        None => line.code_spans().map(str::to_owned).collect(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn arguments_are_split_at_their_own_commas() {
        let read = |code| {
            super::calls(code).map(|call| (call.path(), call.arguments.map(|all| all.len()))).collect::<Vec<_>>()
        };
        assert_eq!(
            read("await this.db.put('a,b', { x: 1, y: [2, 3] },\n (a, b) => a < b,\n)"),
            [("db.put".into(), Some(3))]
        );
        assert_eq!(read("merge(into: Map<K, V>, from: &'a str)"), [("merge".into(), Some(2))]);
        assert_eq!(read("console.log('db.get(1)') // db.get(2)"), []);
        assert_eq!(read("db.put( // it's new\n a, # key, prefixed\n b, // last\n)"), [("db.put".into(), Some(2))]);
        assert_eq!(read("db.put(a // 2, b)\nnext"), [("db.put".into(), Some(2))]);
        assert_eq!(read("db.get(1,"), [("db.get".into(), None)]);
    }

    #[test]
    fn scaffolding_is_passed_over_for_what_it_wraps() {
        let paths = |code| super::calls(code).map(|call| call.path()).collect::<Vec<_>>();
        assert_eq!(paths("if(where(a)) print(time.sleep(1), function(b) {})"), ["where", "time.sleep"]);
    }
}
