//! What a plan says of the way back.

use kleene_syntax::english::Class;
use kleene_syntax::{Span, pattern};
use regex::Regex;

use super::outline::{Part, Statement, weighed};
use super::plan::{Plan, as_a_check};
use super::shapes::{
    CONDITION, classes_in, code_spans, commands_in, is_an_order, is_git, joints, limit, only_looks,
    opens_with_a_condition, runs_a_check,
};
use super::substance::Wording;
use super::topic::Topic;
use super::verdict::{Evidence, Verdict};

/// A passage that undoes something.
pub(crate) struct Rollback<'a> {
    pub(crate) head: Part<'a>,
    /// If not, it only speaks of undoing along the way.
    pub(crate) is_called_so: bool,
    pub(crate) command: Option<Evidence>,
    pub(crate) verification: Option<Evidence>,
    pub(crate) trigger: Option<Evidence>,
}

impl<'a> Rollback<'a> {
    pub(crate) fn read(plan: &Plan<'a>) -> Option<Rollback<'a>> {
        let called: Vec<&Statement> =
            plan.outline.statements.iter().filter(|it| it.is_under(Topic::Rollback)).collect();
        if undoes_something(plan, &called) {
            return Rollback::of(plan, &called);
        }
        let by_words = beside_an_undoing(plan).and_then(|passage| Rollback::of(plan, &passage));
        // After the steps, only a way back is to be run on a condition.
        let leftovers = plan.leftovers().iter().filter_map(|passage| Rollback::of(plan, passage));
        by_words.into_iter().chain(leftovers.filter(Rollback::is_conditional)).min_by_key(|it| !it.is_conditional())
    }

    fn of(plan: &Plan<'a>, passage: &[&Statement]) -> Option<Rollback<'a>> {
        let all = || passage.iter().copied();
        let labelled_check = weighed(1, all().filter(|it| it.is_under(Topic::Check)));
        Some(Rollback {
            head: plan.outline.holder_of(passage.first()?),
            is_called_so: passage[0].is_under(Topic::Rollback),
            command: Evidence::best(all().map(as_an_undoing)),
            verification: Evidence::best(all().map(as_a_check).chain([labelled_check]).chain(outcome_in(passage))),
            trigger: Evidence::best(all().map(|it| as_a_trigger(plan, it)).chain(trigger_before(plan, passage))),
        })
    }

    fn is_conditional(&self) -> bool {
        self.command.is_some() && self.trigger.is_some()
    }
}

fn undoes_something(plan: &Plan<'_>, passage: &[&Statement]) -> bool {
    let tells_how = |it: &&Statement| {
        !it.is_under(Topic::Check) && !is_under_a_condition(plan, it) && it.commands().next().is_none()
    };
    passage.iter().any(|it| as_an_undoing(it).verdict.is_possible() || tells_of_undoing(it))
        || weighed(4, passage.iter().copied().filter(tells_how)).verdict == Verdict::Met
}

/// The passage around the plainest command or sentence that undoes something.
fn beside_an_undoing<'a>(plan: &Plan<'a>) -> Option<Vec<&'a Statement>> {
    let says_so = |it: &Statement| undoing_in(&it.text).is_some();
    // A step may delete or disable things too, so there only the plain words count.
    let undoes = |it: &&Statement| {
        (as_an_undoing(it).verdict == Verdict::Met || tells_of_undoing(it)) && (plan.is_unclaimed(it) || says_so(it))
    };
    let found = plan.outline.statements.iter().filter(|it| !it.is_under(Topic::Rollback)).filter(undoes);
    let plainest = found.min_by_key(|it| (!plan.is_unclaimed(it), it.commands().next().is_none(), !says_so(it)))?;
    let part = plan.outline.holder_of(plainest);
    if part.heading().level() > 1 && !plan.steps.hold(part.span()) {
        return Some(part.heading().statements().iter().collect());
    }
    // Without a section of its own, it may go on in the next paragraph.
    let own = part.lineage().last().filter(|top| !top.is_heading()).unwrap_or(part);
    let next = own.following().take(1).filter(|next| !next.is_section()).flat_map(Part::statements);
    Some(own.statements().iter().chain(next).collect())
}

/// The words by which a command takes something back. The plain ones say so in a sentence too.
fn takes_back() -> &'static Regex {
    pattern!(
        r"\b(?<plain>downgrade|restor)|\b(reset|checkout|switch|stash|rm|drop|delete|down|disable)\b|[= ](0|false|off)\b"
    )
}

/// Where a text first speaks plainly of undoing.
fn undoing_in(text: &str) -> Option<usize> {
    let plain = takes_back().captures_iter(text).find_map(|found| found.name("plain"));
    Topic::Rollback.hint().find(text).into_iter().chain(plain).map(|word| word.start()).min()
}

fn as_an_undoing(statement: &Statement) -> Evidence {
    let judge = |command: &str| {
        if only_looks(command) {
            Verdict::Unmet
        } else if Topic::Rollback.is_in(command) || takes_back().is_match(command) {
            Verdict::Met
        } else if is_git(command) {
            // Those were all the ways in which git undoes anything.
            Verdict::Unmet
        } else if is_for_checking(statement, command) {
            Verdict::Unmet
        } else {
            Verdict::Unsure
        }
    };
    // A setting such as `SIGNING=off`, or a statement of SQL, has not the form of a command.
    let is_a_setting = |code: &&str| code.contains([' ', '=']) && takes_back().is_match(code);
    let settings = code_spans(&statement.text).filter(is_a_setting).filter(|_| statement.is_under(Topic::Rollback));
    statement.evidence(statement.commands().chain(settings).map(judge).max().unwrap_or(Verdict::Unmet))
}

/// A condition may speak of checking, and still lead to a command that undoes: "If it fails to check in, run…".
fn is_for_checking(statement: &Statement, command: &str) -> bool {
    statement.is_under(Topic::Check)
        || runs_a_check(command)
        || (as_a_check(statement).verdict == Verdict::Met && !opens_with_a_condition(&statement.text))
}

/// Whether a sentence says what in particular to take back.
fn tells_of_undoing(statement: &Statement) -> bool {
    statement.is_prose()
        && undoing_in(&statement.text).is_some_and(|verb| {
            let what = Wording::of(&statement.text[verb..]);
            statement.wording.substance(2).is_possible() && what.substance(2).is_possible()
        })
}

/// What follows the last undoing may say how things then stand, unless it is an order, a trigger or on another subject.
fn outcome_in(passage: &[&Statement]) -> Option<Evidence> {
    let undoes = |it: &&Statement| as_an_undoing(it).verdict == Verdict::Met || tells_of_undoing(it);
    let last = passage.iter().rposition(undoes).or(passage.iter().position(|it| it.commands().next().is_some()))?;
    let is_an_outcome = |it: &&&Statement| {
        // "After:" only says when.
        let is_under_another_label =
            it.label != passage[last].label && classes_in(&it.label).any(|class| class.is_none());
        it.is_prose() && !is_under_another_label && !is_an_order(&it.text) && !trigger().is_match(&it.text)
    };
    let next = passage[last + 1..].iter().find(|it| !it.is_code()).filter(is_an_outcome);
    next.map(|it| it.weighed(2).at_most(Verdict::Unsure)).or_else(|| outcome_after_command(passage[last]))
}

/// The same for the clause after a command: "`git revert`, and the toggle is gone".
fn outcome_after_command(statement: &Statement) -> Option<Evidence> {
    let (_, rest) = statement.text.rsplit_once('`').filter(|_| statement.is_prose())?;
    let clause = &rest[joints(rest).last()?.end()..];
    let has_a_subject = classes_in(clause).find(|&class| class != Some(Class::Coordinator))? == Some(Class::Determiner);
    let is_an_outcome = has_a_subject && !trigger().is_match(clause);
    is_an_outcome.then(|| statement.evidence(Wording::of(clause).substance(2).min(Verdict::Unsure)))
}

/// A word that opens a condition, or names one.
fn trigger() -> &'static Regex {
    pattern!(CONDITION, r"|\b(triggers?|signals?|conditions?|criteria)\b")
}

fn is_under_a_condition(plan: &Plan<'_>, statement: &Statement) -> bool {
    let titles = plan.outline.holder_of(statement).lineage().map(Part::title);
    titles.chain([&*statement.label]).any(|title| trigger().is_match(title))
}

/// Where a rollback has no name, nothing shows where it starts. The passage before it may give its condition.
fn trigger_before(plan: &Plan<'_>, passage: &[&Statement]) -> Option<Evidence> {
    let first = passage.first().filter(|it| !it.is_under(Topic::Rollback) && !it.is_heading())?;
    let last = plan.outline.statements_in(Span::new(0, first.span.start())).last()?;
    let is_an_answer = plan.is_unclaimed(last) && is_under_a_condition(plan, last);
    is_an_answer.then(|| as_a_trigger(plan, last).at_most(Verdict::Unsure))
}

fn as_a_trigger(plan: &Plan<'_>, statement: &Statement) -> Evidence {
    if statement.is_code() || !statement.wording.substance(1).is_possible() {
        return statement.evidence(Verdict::Unmet);
    }
    let text = &statement.text;
    // The condition ends where its sentence turns to what is then done.
    let clause = trigger().find(text).map(|word| &text[word.end()..]).map(|rest| {
        let turn = joints(rest).map(|joint| joint.start()).find(|&at| rest[..at].contains(char::is_alphabetic));
        let command = commands_in(rest).next().and_then(|command| rest.find(command));
        &rest[..turn.into_iter().chain(command).min().unwrap_or(rest.len())]
    });
    let is_stated = clause.is_some_and(|clause| Wording::of(clause).substance(1).is_possible())
        || (is_under_a_condition(plan, statement) && statement.commands().next().is_none());
    statement.evidence(match is_stated {
        true => Verdict::Met,
        false if limit().is_match(text) && !as_a_check(statement).verdict.is_possible() => Verdict::Unsure,
        false => Verdict::Unmet,
    })
}
