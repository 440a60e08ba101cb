//! An implementation plan as its criteria see it.

use kleene_project::paths::file_name;
use kleene_syntax::english::{Class, Ending, closed_class, ending_of};
use kleene_syntax::pattern;
use kleene_syntax::words::{leading_run, name_parts, words};

use super::files::{self, ListedFile};
use super::outline::{Outline, Statement};
use super::pairing::Research;
use super::shapes::{code_spans, is_command, may_be_an_order, runs_a_check, tells_when_done};
use super::steps::Steps;
use super::topic::Topic;
use super::verdict::{Evidence, Verdict};

/// The parts that every plan has.
const TOPICS: &[Topic] =
    &[Topic::Files, Topic::Tests, Topic::Check, Topic::Risks, Topic::Rollback, Topic::Success, Topic::Time];

pub(crate) struct Plan<'a> {
    pub(crate) outline: &'a Outline,
    pub(crate) research: &'a Research,
    pub(crate) steps: Steps<'a>,
    pub(crate) files: Vec<ListedFile<'a>>,
    /// If not, its files are only named along the way.
    pub(crate) lists_its_files: bool,
    /// The passages of which nothing says what they are for. Each is a section, a label with its text, or else a
    /// paragraph with its list.
    pub(crate) unclaimed: Vec<Vec<&'a Statement>>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(outline: &'a Outline, research: &'a Research) -> Plan<'a> {
        let steps = Steps::read(outline);
        let pack = if let Research::Pack(path, _) = research { file_name(path) } else { "" };
        let (files, lists_its_files) = files::listed(outline, &steps, pack);
        let unclaimed = unclaimed_passages(outline, &steps);
        Plan { outline, research, steps, files, lists_its_files, unclaimed }
    }

    /// What it says of the work as a whole, and not of one step or of the way back.
    pub(crate) fn of_the_whole(&self) -> impl Iterator<Item = &'a Statement> {
        self.outline.statements.iter().filter(|it| !self.steps.hold(it.span) && !it.is_under(Topic::Rollback))
    }

    /// Whether nothing says what a statement is for, so that it may be for anything.
    pub(crate) fn is_unclaimed(&self, statement: &Statement) -> bool {
        is_unclaimed(statement, &self.steps)
    }

    /// The unclaimed passages after the steps.
    pub(crate) fn leftovers(&self) -> &[Vec<&'a Statement>] {
        let end = self.steps.all.last().map_or(usize::MAX, |last| last.extent.end());
        &self.unclaimed[self.unclaimed.partition_point(|passage| passage[0].span.start() <= end)..]
    }

    /// What it says will be done: its steps and its tests.
    pub(crate) fn work(&self) -> impl Iterator<Item = &'a Statement> {
        self.outline.statements.iter().filter(|it| self.steps.hold(it.span) || it.is_under(Topic::Tests))
    }
}

fn is_unclaimed(statement: &Statement, steps: &Steps<'_>) -> bool {
    !statement.topics.has_any(TOPICS) && !steps.hold(statement.span)
}

fn unclaimed_passages<'a>(outline: &'a Outline, steps: &Steps<'_>) -> Vec<Vec<&'a Statement>> {
    let passage_of = |it: &Statement| {
        let holder = outline.holder_of(it);
        holder.lineage().find(|part| part.is_heading()).or(holder.lineage().last()).unwrap_or(holder).index
    };
    let unclaimed: Vec<&Statement> = outline.statements.iter().filter(|it| is_unclaimed(it, steps)).collect();
    unclaimed.chunk_by(|a, b| passage_of(a) == passage_of(b)).map(<[_]>::to_vec).collect()
}

/// Whether a command is the subject of a clause, as in "`make all` exits 0".
fn tells_an_outcome(text: &str) -> bool {
    let pieces: Vec<&str> = text.split('`').collect();
    pieces.windows(3).step_by(2).any(|around| {
        // One word that is no verb may go before it: "Afterwards `make` exits 0".
        let clause = around[0].rsplit([',', ';', '.']).next().unwrap_or_default();
        let opens_a_clause = match words(clause).count() {
            0 => true,
            1 => clause.trim_end().ends_with(':') || !may_be_an_order(clause),
            _ => false,
        };
        let is_an_adverb = |word: &&str| matches!(closed_class(word), Some(Class::Minor | Class::Coordinator));
        let verb = around[2].split(' ').filter(|word| !word.is_empty()).find(|word| !is_an_adverb(word));
        let is_a_verb =
            |word: &str| closed_class(word).map_or(ending_of(word) == Some(Ending::S), |it| it == Class::Modal);
        opens_a_clause
            && is_command(around[1])
            && verb.is_some_and(|word| is_a_verb(leading_run(word, char::is_alphabetic)))
    })
}

/// A statement as a way to tell that something worked, whatever its label.
pub(crate) fn as_a_check(statement: &Statement) -> Evidence {
    let order = pattern!(r"(^\W*|[,;:#—–] +|\b(then|and|to) )(verify|confirm|check|expect|assert|make sure)\b");
    let result = pattern!(r"\b(\w+\W+should|should[^,]*$|pass(es|ing)|green|succeeds|prints|tests?|see)\b");
    // "`testReopen` must find the note".
    let subject = code_spans(&statement.text)
        .next()
        .filter(|it| statement.text.starts_with('`') && it.len() + 2 < statement.text.len());
    let is_of_a_test =
        subject.is_some_and(|name| !name.contains(['.', '/']) && runs_a_check(&name_parts(name).join(" ")));
    let has_command = statement.commands().next().is_some();
    let runs_tests =
        statement.wording.is_plain() && pattern!(r"\b(re-?)?run\b[^`]*\btests?\b").is_match(&statement.text);
    let verdict = if runs_tests || statement.commands().any(runs_a_check) {
        return statement.evidence(Verdict::Met);
    } else if statement.is_code() && !statement.is_shell || statement.is_heading() {
        Verdict::Unmet
    } else if order.is_match(&statement.text) || is_of_a_test || tells_an_outcome(&statement.text) {
        Verdict::Met
    } else if result.is_match(&statement.text) || tells_when_done(&statement.text) {
        Verdict::sure_if(has_command)
    } else {
        Verdict::Unmet
    };
    statement.weighed(1).at_most(verdict)
}
