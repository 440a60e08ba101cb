//! What a document says about its branch: the quoted condition, `File: path:line`, and the record.

use kleene_syntax::english::{Class, closed_class, sense_of};
use kleene_syntax::link::Destination;
use kleene_syntax::wording::one_line;
use kleene_syntax::words::trailing_run;
use kleene_syntax::{Span, TextEdit, pattern};

use super::branches::Branch;
use super::condition::{arm_key, key, without_keywords};
use super::record;
use super::record::Record;
use super::sheet::{Field, Label, Sheet};

#[derive(Default)]
pub(crate) struct Citation {
    pub(crate) quote: Option<Quote>,
    pub(crate) path: Option<Span>,
    /// Where the path is the text of a link, that link's own.
    pub(crate) link: Option<String>,
    pub(crate) lines: Option<Lines>,
    pub(crate) record: Option<(Record, Span)>,
}

pub(crate) struct Quote {
    /// With its backticks or its fence.
    pub(crate) span: Span,
    /// On one line.
    pub(crate) text: String,
    /// The keys that it may stand for, the likeliest first.
    pub(crate) keys: Vec<String>,
    /// Whether it says that it is only the start of a long condition.
    pub(crate) is_cut: bool,
    /// The keys of the other code in its section.
    pub(crate) others: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Lines {
    pub(crate) span: Span,
    pub(crate) first: usize,
    pub(crate) last: usize,
}

impl Citation {
    pub(crate) fn read(sheet: &Sheet, behaviour: Option<Span>) -> Citation {
        let (path, lines) = sheet.value(Label::File).map(|value| location(sheet, sheet.token(value))).unzip();
        let lines = lines.flatten().or_else(|| Lines::all_in(sheet, sheet.token(sheet.value(Label::Line)?)).next());
        let record = sheet.markdown.comments.iter().find_map(|&span| Some((Record::parse(&sheet.text[span])?, span)));
        let link = sheet.value(Label::File).and_then(|value| Destination::of(sheet.links(sheet.token(value)).next()?));
        Citation { quote: quote(sheet, behaviour, path), link: link.map(|it| it.path), path, lines, record }
    }

    /// `path:line`, as a place for a finding.
    pub(crate) fn span(&self, sheet: &Sheet) -> Option<Span> {
        let path = self.path?;
        let lines = self.lines.map(|lines| lines.span);
        Some(
            lines
                .filter(|it| sheet.text.line_of(it.start()) == sheet.text.line_of(path.start()))
                .map_or(path, |it| path.cover(it)),
        )
    }

    /// The end of a `File:` or `Line:` field, which prose may follow in the same paragraph.
    pub(crate) fn end_of(&self, field: &Field) -> Span {
        let parts = [self.path, self.lines.map(|lines| lines.span)].into_iter().flatten();
        let end = parts.filter(|&part| field.value.contains(part)).map(Span::end).max();
        Span::empty(end.map_or(field.key.end(), |end| if end + 1 == field.value.end() { end + 1 } else { end }))
    }

    /// Edits that make the line and the record those of `branch`.
    pub(crate) fn follow(&self, sheet: &Sheet, branch: &Branch) -> Vec<TextEdit> {
        let line = self.lines.map(|Lines { span, first, last }| {
            let end = (last > first).then(|| format!("-{}", branch.line + last - first));
            TextEdit::replace(span, format!("{}{}", branch.line, end.unwrap_or_default()))
        });
        let record = self.record.as_ref().map(|(_, span)| TextEdit::replace(*span, branch.record.to_string()));
        line.into_iter().chain(record).filter(|edit| sheet.text[edit.span] != edit.text).collect()
    }

    /// The same, with a record even where there was none, so that no doubt is left which branch is meant.
    pub(crate) fn pin(&self, sheet: &Sheet, branch: &Branch) -> Vec<TextEdit> {
        let mut edits = self.follow(sheet, branch);
        edits.extend(self.remember(sheet, branch).filter(|edit| !edits.contains(edit)));
        edits
    }

    /// An edit that writes or refreshes the record. One of a later version is left alone.
    fn remember(&self, sheet: &Sheet, branch: &Branch) -> Option<TextEdit> {
        match &self.record {
            Some((record, span)) => {
                (*record != branch.record).then(|| TextEdit::replace(*span, branch.record.to_string()))
            }
            None if sheet.text.contains(record::OPENING) => None,
            None => {
                let end = sheet.text.line_at(self.lines?.span.end()).end();
                Some(TextEdit::insert(end, format!("{}{}", sheet.text.newline(), branch.record)))
            }
        }
    }
}

/// `a.ts:4`, `a.ts:4-9`, `a.ts#L4` or `a.ts (line 4)`, as code, as a link or bare.
fn location(sheet: &Sheet, value: Span) -> (Span, Option<Lines>) {
    let written = &sheet.written[value];
    let opening = usize::from(written.starts_with('[') && written.contains("]("));
    let start = value.end() - written[opening..].trim_start_matches(['`', ' ']).len();
    let rest = Span::new(start, value.end());
    let separator = pattern!(r"(?::|#L|[`,]* \(?lines? )\d").find(&sheet.written[rest]);
    let end = [separator.map(|it| it.start()), sheet.written[rest].find('`'), sheet.written[rest].find("](")];
    let path = sheet.written.trim(Span::at(start, end.into_iter().flatten().min().unwrap_or(rest.len())));
    (path, separator.and_then(|it| Lines::all_in(sheet, Span::new(start + it.end() - 1, rest.end())).next()))
}

impl Lines {
    /// Each number or range of numbers in a stretch of a document.
    pub(crate) fn all_in(sheet: &Sheet, span: Span) -> impl Iterator<Item = Lines> {
        let ranges = pattern!(r"(\d{1,9})(?:(?: ?[-–—] ?| to )L?(\d{1,9}))?").captures_iter(&sheet.written[span]);
        ranges.filter_map(move |range| {
            let first: usize = range[1].parse().ok()?;
            let last = range.get(2).and_then(|it| it.as_str().parse().ok()).unwrap_or(first).max(first);
            Some(Lines { span: Span::from(range.get(0)?.range()).shifted(span.start()), first, last })
        })
    }
}

fn quote(sheet: &Sheet, behaviour: Option<Span>, path: Option<Span>) -> Option<Quote> {
    let text = &sheet.text;
    let field = sheet.field(Label::Condition);
    let area = field.map(|field| field.body).or(behaviour)?;
    let is_path = |span: Span| path.is_some_and(|path| span.meets(path));
    let spans: Vec<Span> = sheet.code_spans(area).iter().map(|code| code.span).filter(|&span| !is_path(span)).collect();
    let with_ticks = |span: Span| {
        let ticks = text.as_str()[span.end()..].bytes().take_while(|&byte| byte == b'`').count();
        Span::new(span.start() - ticks, span.end() + ticks)
    };
    let is_introduced = |span: Span| {
        let lead = text.before_on_line(with_ticks(span).start()).trim_end_matches([' ', ':', '*', '(']);
        let word = trailing_run(lead, |c| !matches!(c, ' ' | '*'));
        let word = word.to_lowercase();
        let opens_a_clause = closed_class(&word) == Some(Class::Subordinator) && sense_of(&word).is_none();
        opens_a_clause || Label::Condition.spellings().any(|label| label == word)
    };
    let block = sheet.markdown.code_blocks.iter().map(|block| text.trim(block.span)).find(|&span| area.contains(span));
    let introduced = spans.iter().position(|&span| is_introduced(span));
    let first = introduced.or((block.is_none() && !spans.is_empty()).then_some(0));

    let (mut span, code) = match (first, block) {
        (Some(index), _) => (with_ticks(spans[index]), &text[spans[index]]),
        (None, Some(block)) => (block, fenced_code(&text[block])),
        (None, None) => sheet.value(Label::Condition).map(|value| (value, &text[value]))?,
    };
    let whole = code.trim();
    let code = ["// (multi-line)", "# (multi-line)", "...", "…"]
        .iter()
        .find_map(|end| whole.strip_suffix(end))
        .unwrap_or(whole);
    let mut keys = vec![key(code), key(without_keywords(code))];
    // A fence may show the whole statement.
    keys.extend(
        code.lines().find(|line| !line.trim_start().starts_with(['/', '#'])).map(|line| key(without_keywords(line))),
    );
    if let Some(&next) = first.and_then(|index| spans.get(index + 1)) {
        let second = &text[next];
        let joined = match text[Span::new(span.end(), with_ticks(next).start())].trim() {
            "matches" => vec![arm_key(second, code), arm_key(code, second)],
            "is" | "equals" => ["==", "===", " is "].map(|operator| key(&[code, operator, second].concat())).into(),
            _ => Vec::new(),
        };
        if !joined.is_empty() {
            keys.retain(|_| super::contradiction::truth_of(second) == Some(true));
            keys.splice(..0, joined);
            span = span.cover(with_ticks(next));
        }
    }
    let others = spans.iter().map(|&span| &text[span]).chain(block.into_iter().flat_map(|block| text[block].lines()));
    Some(Quote {
        span,
        text: one_line(code),
        keys,
        is_cut: code.len() < whole.len(),
        others: others.map(|code| key(without_keywords(code))).collect(),
    })
    .filter(|quote| !quote.text.is_empty())
}

fn fenced_code(block: &str) -> &str {
    match block.split_once(['\n', '\r']).filter(|(opening, _)| opening.starts_with(['`', '~'])) {
        Some((_, rest)) => rest.trim_end_matches(['`', '~']).trim(),
        None => block,
    }
}

#[cfg(test)]
mod tests {
    use crate::model::binding::Binding;
    use crate::testing::{bindings, state};

    #[test]
    fn people_cite_a_branch_in_many_ways() {
        let code = "//- app/[id]/a b.ts\nswitch (plan) {\n  case 'free':\n    if (\n      late && // why\n      !paid\n    ) stop();\n}\n";
        for (branch, quote, place) in [
            (0, "When `'free'`, it costs `0`.", "File: `app/[id]/a b.ts:2`"),
            (0, "When `plan === 'free'`, yes.", "**File:** app/[id]/a b.ts (line 2)"),
            (0, "It gives `0` when `plan` is `'free'`.", "File: app/[id]/a b.ts\nLine: 2"),
            (0, "`stop()` follows `case 'free':`.", "- **File**: `app/[id]/a b.ts#L2`"),
            (1, "Condition: late&&!paid\n", "File: `app\\[id]\\a b.ts:3-6`"),
            (1, "```ts\nif (late && !paid) {\n  stop();\n}\n```", "File: `app/[id]/a b.ts:4`"),
            (1, "```\n// Why\nif (late && !paid) stop();\n```", "File: `app/[id]/a b.ts:3`"),
            (1, "When `run()` starts and `late && !paid`, no.", "File: [b.ts:3](../app/[id]/a%20b.ts#L3)"),
            (0, "When `plan === \"free\"`, yes.", "File: `app/[id]/a b.ts:2`\n**Related:** c.ts"),
            (1, "If `late && // (multi-line)`, no.", "It stops. File: `app/[id]/a b.ts:3`"),
        ] {
            assert_eq!(
                bindings(&(code.to_owned() + &state(1, &format!("{quote}\n{place}")))),
                [Binding::At(branch)],
                "{quote} {place}"
            );
        }
    }
}
