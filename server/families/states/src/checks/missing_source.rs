use std::path::Path;

use kleene_lint::{Severity, Sink, check};
use kleene_project::anchors::Anchors;
use kleene_project::paths::is_markdown;
use kleene_project::resolve::{PathSort, Resolution, Resolver};
use kleene_syntax::quotations::{Quotes, quotations};
use kleene_syntax::wording::{code, count};
use kleene_syntax::words::name_parts;
use kleene_syntax::{Span, pattern};

use super::Decides;
use crate::model::branches::{Branches, is_test};
use crate::model::citation::Lines;
use crate::model::document::Status;
use crate::model::map::State;
use crate::model::prose::english::{denies, substance, words};
use crate::model::prose::hedge::hedge_in;
use crate::model::prose::quotation;
use crate::model::prose::references::{CitedFile, References, has_name, line_numbers, places, searches};
use crate::model::sheet::Label;
use crate::report::audit::{CITATION, DOCUMENTED};
use crate::{Checked, is_source_code};

check! {
    /// A DEFINED state whose source cannot be found: none, a file or a line that does not exist, or only its own code.
    ///
    /// DEFINED promises that a person wrote the intent down. Without the place, it is a guess that looks like a fact.
    ///
    /// A source is a document, a test, a comment in the code, an address, a commit or a numbered record such as
    /// `PAY-12`. The last three are not looked up. Words that name nothing to look for are a warning, and so is a
    /// heading that is gone. What a person might find but Kleene cannot, such as a meeting or a folder, is an info.
    ///
    /// ```markdown bad
    /// //- docs/fees.md
    /// A late return costs one euro a day.
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** DEFINED
    /// **Source:** docs/fees.md (line 12)
    /// ```
    ///
    /// ```markdown good
    /// //- docs/fees.md
    /// A late return costs one euro a day.
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** DEFINED
    /// **Source:** docs/fees.md (line 1)
    /// ```
    code: "states/missing_source",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&CITATION, &DOCUMENTED]),
}

/// How far from a line a comment still belongs to it.
const NEARBY_LINES: usize = 8;

/// What a citation is worth as the source of an intent. The best one of a state counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Nothing,
    /// A person might find it.
    Name,
    CodeAlone,
    Unsure(&'static str),
    /// Or already reported.
    Sound,
}

struct Source<'a> {
    checked: &'a Checked<'a>,
    state: &'a State,
    value: Span,
}

fn run(checked: &Checked<'_>, sink: &mut Sink<'_>) {
    for state in checked.map.with_status(Status::Defined) {
        let sheet = &state.document.sheet;
        let value = sheet.value(Label::Source);
        if let Some(value) = value.filter(|&value| !is_denied(state, value)) {
            Source { checked, state, value }.judge(sink);
            continue;
        }
        let message = format!(
            "{} is DEFINED but cites no source. Name the place that states its intent after `Source:`, or make it UNDEFINED.",
            state.id
        );
        state.report(sink, value.map_or(state.document.status_span(), |it| sheet.token(it)), &[&CITATION], message);
    }
}

/// "None found in docs/", but not "Not in the repository: see PAY-12".
fn is_denied(state: &State, value: Span) -> bool {
    let sheet = &state.document.sheet;
    let said = words(&sheet.written, value);
    let is_flat = || said[0].is_one_of("none nothing") && !said.iter().any(|word| word.goes_on());
    let is_elsewhere =
        || !is_flat() && !searches().is_match(&sheet.written[value]) && References::read(sheet, value).cites_anything();
    denies(&said) && !is_elsewhere()
}

impl Source<'_> {
    fn judge(&self, sink: &mut Sink<'_>) {
        let (state, sheet) = (self.state, &self.state.document.sheet);
        let references = References::read(sheet, self.value);
        let of_files = references.files.iter().filter_map(|file| self.judge_file(file, &references, sink)).max();
        let worth = if references.records.is_empty() {
            of_files.unwrap_or_else(|| self.worth_of_words())
        } else {
            Worth::Sound
        };

        let (id, span, said) = (state.id, sheet.token(self.value), quotation(sheet, self.value));
        let advice = "Cite a file and its line, an address or a commit";
        match worth {
            Worth::Nothing => {
                let message = format!(
                    "{id} is DEFINED by {said}, which names nothing that could be looked up. {advice}, or make it PREDICTED."
                );
                state.report(sink, span, &[&CITATION], message).severity(Severity::Warning);
            }
            Worth::Name => {
                let message =
                    format!("{id} is DEFINED by {said}, which Kleene cannot find. {advice}, if there is one.");
                state.doubt(sink, span, &CITATION, message);
            }
            Worth::CodeAlone => {
                let message = format!(
                    "{id} is DEFINED by code alone, which shows what happens but not what was meant. Cite a document, a comment or a commit, or make it PREDICTED."
                );
                state.report(sink, span, &[&DOCUMENTED], message);
            }
            Worth::Unsure(fault) => {
                let message = format!("{id} is DEFINED by {said}, {fault}. Cite the line that states the intent.");
                state.doubt(sink, span, &DOCUMENTED, message);
            }
            Worth::Sound => {}
        }
    }

    /// `None` for a word that only looks like a file.
    fn judge_file(&self, file: &CitedFile, all: &References, sink: &mut Sink<'_>) -> Option<Worth> {
        let (Checked { snapshot, map }, state) = (self.checked, self.state);
        let path = match self.locate(file) {
            Resolution::Found(path) => path,
            Resolution::Unsure => return Some(Worth::Sound),
            _ if !file.is_surely_a_path => return None,
            broken => {
                let message = format!(
                    "{} is DEFINED by {}, which {}. Cite the place where the intent is now, or make it UNDEFINED.",
                    state.id,
                    code(&file.name),
                    broken.absence()
                );
                state.report(sink, file.span, &[&CITATION], message).data("file", &*file.name);
                return Some(Worth::Sound);
            }
        };
        let lacks_lines = file.lines.iter().filter(|lines| self.report_lines(file, &path, lines, sink)).count() > 0;
        if !file.fragment.is_empty() && is_markdown(&path) && snapshot.get::<Anchors>(&path).lacks(&file.fragment) {
            let message = format!(
                "{} is DEFINED by {}, which has no heading {}. Cite the place where the intent is now.",
                state.id,
                code(&file.name),
                code(format!("#{}", file.fragment))
            );
            state.report(sink, file.span, &[&CITATION], message).severity(Severity::Warning).data("file", &*file.name);
        }
        Some(match () {
            () if lacks_lines => Worth::Sound,
            () if !snapshot.is_file(&path) => Worth::Unsure("which is a whole folder"),
            () if map.at(&path).is_some() || map.review.as_ref().is_some_and(|review| review.path == path) => {
                Worth::Unsure("which is a part of this map")
            }
            () if is_source_code(&path) && !is_test(&path, map.root()) => self.worth_of_code(&path, &file.lines),
            () if all.files.len() == 1 && all.records.is_empty() && self.misquotes(&path) => {
                Worth::Unsure("but the file does not have the quoted words")
            }
            () if file.lines.is_empty() && denies(&words(&state.document.sheet.written, self.value)) => {
                Worth::Unsure("which may say that the intent is not there")
            }
            () => Worth::Sound,
        })
    }

    fn locate(&self, file: &CitedFile) -> Resolution {
        let resolve = |name: &str, sort| Resolver::new(self.checked.snapshot, &self.state.path, sort).resolve(name);
        // A link to a source that is somewhere else is a slip for `broken_link` alone.
        let linked = file.is_link.then(|| resolve(&file.name, PathSort::Link)).filter(|it| !it.is_broken());
        match linked.unwrap_or_else(|| resolve(&file.name, PathSort::StateSource)) {
            // People say README for README.md.
            Resolution::Missing if !file.name.contains('.') => {
                resolve(&format!("{}.md", file.name), PathSort::StateSource)
            }
            resolution => resolution,
        }
    }

    /// Whether there was something to report.
    fn report_lines(&self, file: &CitedFile, path: &Path, lines: &Lines, sink: &mut Sink<'_>) -> bool {
        let Some(text) = self.checked.snapshot.text(path) else { return false };
        let (state, &Lines { span, first, last }) = (self.state, lines);
        let length = text.line_count() - usize::from(text.line(text.line_count() - 1).is_empty());
        let cited = |line: usize| format!("{} is DEFINED by line {line} of {}", state.id, code(&file.name));
        let advice = "Cite the line where the intent is now.";
        let finding = if first == 0 || last > length {
            let starts_inside = (1..=length).contains(&first);
            let (line, severity) = if starts_inside { (last, Severity::Warning) } else { (first, Severity::Error) };
            let message = format!("{}, which has {}. {advice}", cited(line), count(length, "line"));
            state.report(sink, span, &[&CITATION], message).severity(severity)
        } else if text[Span::new(text.line_start(first - 1), text.line_start(last))].trim().is_empty() {
            state.doubt(sink, span, &CITATION, format!("{}, which is blank. {advice}", cited(first)))
        } else {
            return false;
        };
        finding.data("file", &*file.name).data("line", first);
        true
    }

    /// Whether the source quotes something, a title or a sentence, that the file does not have.
    fn misquotes(&self, path: &Path) -> bool {
        let value = &self.state.document.sheet.prose[self.value];
        let plain = |text: &str| name_parts(text).join(" ");
        let quotes = quotations(value, &[Quotes::Double]);
        let text = (!quotes.is_empty()).then(|| self.checked.snapshot.text(path)).flatten().map(|text| plain(&text));
        let mut pieces = quotes.iter().flat_map(|&quote| pattern!(r"\.\.\.|…|~+|\[.*?\]").split(&value[quote]));
        text.is_some_and(|text| pieces.any(|piece| !text.contains(&plain(piece))))
    }

    /// Code states an intent only in its comments. Without `lines`, the place is the state's own branch, or anywhere.
    fn worth_of_code(&self, path: &Path, lines: &[Lines]) -> Worth {
        let file = self.checked.snapshot.get::<Branches>(path);
        let has_comment = |first: usize, last: usize| {
            let is_within =
                |it: &Span| file.text.line_of(it.start()) < last && first <= file.text.line_of(it.end()) + 1;
            file.comments.iter().any(is_within)
        };
        let is_near = |first: usize, last: usize| has_comment(first.saturating_sub(NEARBY_LINES), last + NEARBY_LINES);
        let own = self.checked.map.branch_of(self.state).filter(|(source, _)| source.path == path);
        let has_one_near = match lines {
            [] => own.map_or(!file.comments.is_empty(), |(_, branch)| is_near(branch.line, branch.line)),
            _ => lines.iter().any(|it| is_near(it.first, it.last)),
        };
        match () {
            () if lines.iter().any(|it| has_comment(it.first, it.last)) => Worth::Sound,
            () if self.names_comment() && (has_one_near || file.problem.is_some()) => Worth::Sound,
            () if self.names_comment() && !file.comments.is_empty() => {
                Worth::Unsure("but no comment is near that place")
            }
            () if !self.names_comment() && self.names_place() => Worth::Unsure("of which Kleene finds only the code"),
            () => Worth::CodeAlone,
        }
    }

    /// For a source without a file or a record.
    fn worth_of_words(&self) -> Worth {
        let (state, sheet) = (self.state, &self.state.document.sheet);
        let words = words(&sheet.prose, self.value);
        // A line of no file, and a name from the code, lead nowhere.
        let is_named = has_name(&line_numbers().replace_all(&sheet.prose[self.value], "").replace('`', ""));
        let is_guess = words.iter().any(|it| it.names_code()) || hedge_in(&sheet.prose, self.value).is_some();
        let own_file = state.source.map(|source| &self.checked.map.sources[source].path);
        match own_file.filter(|_| self.names_comment()).map(|path| self.worth_of_code(path, &[])) {
            Some(Worth::Sound) => Worth::Sound,
            _ if is_named => Worth::Name,
            _ if is_guess && !self.names_place() => Worth::CodeAlone,
            _ if substance(&words).len() > 2 || !sheet.code_spans(self.value).is_empty() => Worth::Name,
            _ => Worth::Nothing,
        }
    }

    fn names_comment(&self) -> bool {
        pattern!(r"\b(comments?|doc ?strings?|\w+doc)\b").is_match(&self.state.document.sheet.prose[self.value])
    }

    fn names_place(&self) -> bool {
        let words = words(&self.state.document.sheet.prose, self.value);
        words.iter().any(|word| !word.is_bound && places().is_match(&word.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, check_verdicts};

    #[test]
    fn a_source_must_be_named_exist_and_be_more_than_the_code() {
        check(
            &CHECK,
            r"
//- docs/fees.md
One euro.
//- map/S-001-a.md
# State: S-001
Status: DEFINED
Source: none
#       ^^^^ error: cites no source
//- map/S-002-b.md
# State: S-002
Status: DEFINED
Source: docs/fees.md and docs/fines.md
#                        ^^^^^^^^^^^^^ error: which does not exist
//- map/S-003-c.md
# State: S-003
Status: DEFINED
Source: obvious from the code
#       ^^^^^^^^^^^^^^^^^^^^^ error: is DEFINED by code alone
//- map/S-004-d.md
# State: S-004
Status: DEFINED
Source: docs/fees.md (line 2)
#                          ^ error: by line 2 of `docs/fees.md`, which has 1 line
",
        );
    }

    #[test]
    fn a_source_is_worth_what_can_be_found_of_it() {
        let files = "//- README.md\nFees.\n//- docs/fees.md\n# Late fees\n\nOne euro, however late.\n//- fees.json\n{}\n\
            //- src/a.py\n# Agreed with the board.\nif late: a\n//- src/bare.py\nif lost: b\n//- tests/fees.py\nassert 1\n\
            //- src/told.py\ndef fee():\n    \"\"\"One euro, as a reminder.\"\"\"\n\
            //- map/S-001-a.md\n# State: S-001\nCondition: `late`\nFile: `src/a.py:2`\n\nStatus: DEFINED\nSource: @@\n";
        let sound = [
            "docs/fees.md:3",
            "[fees](../docs/fees.md#late-fees), lines 1-3",
            "docs/fees.md, \"One euro … late\"",
            "the README",
            "fees.json",
            "src/a.py:1",
            "src/told.py:2",
            "the comment above the branch",
            "tests/fees.py",
            "https://example.com/fees.md#L300",
            "commit 1a2b3c4",
            "Not in the repository: see PAY-12",
            "Nothing in the code says so, but docs/fees.md:3 does",
            "Not obvious from the code, but stated in docs/fees.md:3",
        ];
        let unsure = [
            "docs/fees.md:2",
            "docs/fees.md, section \"Refunds\"",
            "docs/",
            "S-001-a.md",
            "agreed with Dana on 3 May",
            "the commit that brought in late fees",
            "prices.json",
            "the product owner's answer in the last review",
            "No show policy in docs/fees.md",
        ];
        let warned = ["common sense", "Team knowledge.", "the docs", "docs/fees.md#refunds", "docs/fees.md:3-9"];
        let wrong = [
            "docs/fees.md:0",
            "line 4 of docs/fees.md",
            "[fees](../docs/fees.md#L4)",
            "README, line 2",
            "src/a.py:30",
            "src/a.py:2",
            "the comment in src/bare.py",
            "seems clear enough",
            "obvious from the code (line 2)",
            "N/A",
            "nothing in docs/fees.md",
        ];
        check_verdicts(&CHECK, files, [&sound, &unsure, &warned, &wrong]);
    }
}
