//! The answers that a plan gives to its risks.

use std::collections::BTreeSet;

use kleene_syntax::english::{Class, Sense, class_of, closed_class, stem};
use kleene_syntax::labelled::LineKind;
use kleene_syntax::pattern;
use kleene_syntax::words::{leading_run, words};

use super::outline::{Part, Statement, weighed};
use super::plan::Plan;
use super::shapes::{code_spans, foresees, has_sense, is_an_order, joints, paths_in};
use super::substance::Wording;
use super::topic::Topic;
use super::verdict::{Evidence, Verdict};

pub(crate) struct Answer {
    pub(crate) evidence: Evidence,
    /// The particulars that its risk does not have.
    pub(crate) adds: BTreeSet<String>,
    /// Its text, if that is not vague and goes beyond its risk, if only in general words.
    plain_text: Option<String>,
}

impl Answer {
    fn doubted(self) -> Answer {
        Answer { evidence: self.evidence.at_most(Verdict::Unsure), ..self }
    }
}

pub(crate) fn answers(plan: &Plan<'_>) -> Vec<Answer> {
    let is_on_risks = |it: &&Statement| it.topics.has_any(&[Topic::Risks, Topic::Mitigation]);
    let called: Vec<&Statement> = plan.outline.statements.iter().filter(is_on_risks).collect();
    let mut answers = labelled(plan, &called);
    // Where the author labels the answers, a risk without that label has none.
    if answers.len() < 2 {
        let rest: Vec<&Statement> = called.iter().copied().filter(|it| !it.is_under(Topic::Mitigation)).collect();
        answers.extend(by_shape(plan, &rest));
    }
    // A stray label such as "Fallback:" does not show where the risks are.
    if answers.is_empty() || (answers.len() < 2 && !called.iter().any(|it| it.is_under(Topic::Risks))) {
        answers.extend(guessed(plan));
    }
    in_company(answers)
}

/// Those of the passage that reads most like risks, where none is called so.
fn guessed(plan: &Plan<'_>) -> Vec<Answer> {
    let warns = |it: &&Statement| foresees(&it.text) || Topic::Risks.is_in(&it.text) || is_a_rating(it);
    let lists_files = |it: &&Statement| plan.files.first().is_some_and(|file| it.span.contains(file.span));
    let passages = plan.unclaimed.iter().filter(|passage| !passage.iter().any(lists_files));
    let guesses = passages.map(|passage| {
        let passage = with_whole_lists(plan, passage);
        let mut found = by_shape(plan, &passage);
        if found.len() < 2 && plan.steps.all.last().is_some_and(|last| last.extent.end() < passage[0].span.start()) {
            found = pairs_in(&passage).unwrap_or(found);
        }
        let mut found = in_company(found);
        found.retain(|answer| answer.evidence.verdict.is_possible());
        (passage.iter().any(warns), found)
    });
    let guesses = guesses.filter(|(warns, found)| found.len() >= if *warns { 2 } else { 3 });
    let likeliest = guesses.max_by_key(|(warns, found)| (*warns, found.len()));
    likeliest.into_iter().flat_map(|(_, found)| found).map(Answer::doubted).collect()
}

/// The second halves of a list whose items all have two, unless that may be a list of tests.
fn pairs_in(passage: &[&Statement]) -> Option<Vec<Answer>> {
    let is_on_tests = |it: &&Statement| it.commands().next().is_some() || it.is_under(Topic::Tests);
    let items: Vec<&Statement> = passage.iter().copied().filter(|it| it.kind == LineKind::Item).collect();
    let is_a_list = !items.is_empty() && !items.iter().any(is_on_tests);
    is_a_list.then(|| items.chunk_by(|a, b| a.block == b.block).map(last_part_of).collect())?
}

/// A passage with the other items of its lists. A word in the lead of one risk does not make it something else.
fn with_whole_lists<'a>(plan: &Plan<'a>, passage: &[&'a Statement]) -> Vec<&'a Statement> {
    let list_of = |it: &Statement| {
        let holder = Some(plan.outline.holder_of(it)).filter(|holder| holder.is_item())?;
        holder.ancestors().find(|above| !above.is_item())
    };
    let mut lists: Vec<Part<'a>> = passage.iter().filter_map(|it| list_of(it)).collect();
    lists.dedup();
    let items = lists.into_iter().filter(|list| list.level() > 1).flat_map(Part::items).flat_map(Part::statements);
    let mut all: Vec<&Statement> =
        items.filter(|it| !plan.steps.hold(it.span)).chain(passage.iter().copied()).collect();
    all.sort_by_key(|it| it.span);
    all.dedup_by_key(|it| it.span);
    all
}

/// The items of a series have one form. Beside two answers that say something, a third may do so in general words.
fn in_company(mut answers: Vec<Answer>) -> Vec<Answer> {
    if answers.iter().filter(|it| it.evidence.verdict.is_possible()).count() > 1 {
        for answer in answers.iter_mut().filter(|it| !it.evidence.verdict.is_possible()) {
            if let Some(text) = answer.plain_text.take() {
                (answer.evidence.verdict, answer.adds) = (Verdict::Unsure, [text].into());
            }
        }
    }
    answers
}

/// Those under a label or in a column for mitigations. Each follows its risk.
fn labelled(plan: &Plan<'_>, statements: &[&Statement]) -> Vec<Answer> {
    // A section of mitigations has one in each entry, and a risk's own label has one in all.
    let answer_of = |it: &Statement| {
        let holder = plan.outline.holder_of(it);
        let label = holder.lineage().find(|part| part.topics().has(Topic::Mitigation));
        let is_of_one_risk =
            |label: &Part<'_>| !label.is_heading() || label.ancestors().any(|it| it.is_numbered() && it.level() > 2);
        it.is_under(Topic::Mitigation).then(|| label.filter(is_of_one_risk).unwrap_or(holder).index)
    };
    let (mut answers, mut risk) = (Vec::new(), &statements[..0]);
    for run in statements.chunk_by(|a, b| answer_of(a) == answer_of(b)) {
        if answer_of(run[0]).is_none() {
            risk = run;
        } else if run.iter().any(|it| !it.is_heading()) {
            answers.push(answer(&risk[risk.len().saturating_sub(LONGEST_RISK)..], run, None));
        }
    }
    answers
}

/// In statements.
const LONGEST_RISK: usize = 5;

/// The answers of entries that go on after their risk with what is done about it.
fn by_shape(plan: &Plan<'_>, statements: &[&Statement]) -> Vec<Answer> {
    let entry_of = |it: &Statement| {
        let holder = plan.outline.holder_of(it);
        let item = || holder.lineage().filter(|&part| part.is_item() && !is_a_heading(part)).last();
        holder.lineage().find(|part| part.numbered_kind().is_some()).or_else(item).unwrap_or(holder).index
    };
    let says_more = |it: &&Statement| !is_a_rating(it) && it.text.contains(char::is_alphabetic);
    let entries = statements.chunk_by(|a, b| entry_of(a) == entry_of(b));
    let entries = entries.filter(|entry| !entry.iter().all(|it| it.is_heading()));
    let entries: Vec<Vec<&Statement>> =
        entries.map(|entry| entry.iter().copied().filter(says_more).collect()).collect();
    let mut answers: Vec<Vec<Answer>> = entries.iter().map(|entry| in_entry(entry)).collect();
    // A list is of one kind. Where several of its entries end in an answer, the others may do so in any words.
    let answered = answers.iter().filter(|found| !found.is_empty()).count();
    if answered > 1 || 2 * answered > entries.len() {
        for (entry, found) in entries.iter().zip(&mut answers).filter(|(_, found)| found.is_empty()) {
            found.extend(last_part_of(entry).map(Answer::doubted));
        }
    }
    answers.into_iter().flatten().collect()
}

/// Whether a label or a column says more of a risk, and not what is done about it.
fn is_a_rating(statement: &Statement) -> bool {
    pattern!(r"\b(likel|probab|impact|severity|owner|descri|cause)").is_match(&statement.label)
}

/// What follows the first sentence of an entry, or else the last joint of an item, as an answer.
fn last_part_of(entry: &[&Statement]) -> Option<Answer> {
    match entry {
        [] => None,
        [only] => {
            let joint = joints(&only.text).filter(|it| only.kind == LineKind::Item && it.as_str() != ", ").last()?;
            Some(answer(&[], entry, Some(joint.end())))
        }
        [first, rest @ ..] => Some(answer(&[first], rest, None)),
    }
}

/// A row or an item has one risk, and a paragraph may have several.
fn in_entry(said: &[&Statement]) -> Vec<Answer> {
    let [first, rest @ ..] = said else { return Vec::new() };
    if first.kind == LineKind::Row {
        // A last cell of a word or two may only say who acts.
        let at = rest.iter().rposition(|it| it.text.split(' ').count() > 2).or(rest.len().checked_sub(1));
        return at.map(|at| answer(&said[..=at], &[rest[at]], None)).into_iter().collect();
    }
    let (mut answers, mut start) = (Vec::new(), 0);
    for (index, &statement) in said.iter().enumerate() {
        let stands_apart = statement.label != first.label || statement.block != first.block;
        let follows_its_risk = index > start && (stands_apart || is_remedy(&statement.text));
        let clause = remedy_in(&statement.text);
        if (clause.is_some() || follows_its_risk) && (answers.is_empty() || statement.kind == LineKind::Prose) {
            let found = answer(&said[start..index], &[statement], clause.map(|(at, _)| at));
            let is_sure = follows_its_risk || clause.is_some_and(|(_, verdict)| verdict == Verdict::Met);
            answers.push(if is_sure { found } else { found.doubted() });
            start = index + 1;
        }
    }
    // What follows a risk may be its answer in other words, or more about it.
    let is_a_risk = first.kind != LineKind::Prose || foresees(&first.text);
    if answers.is_empty() && is_a_risk && rest.last().is_some_and(|it| !foresees(&it.text)) {
        answers.push(answer(&[first], rest, None).doubted());
    }
    answers
}

/// Whether an item heads several risks, each with its answer under it.
fn is_a_heading(item: Part<'_>) -> bool {
    item.is_a_group() && item.items().iter().filter(|risk| !risk.items().is_empty()).count() > 1
}

fn is_remedy(text: &str) -> bool {
    let tells_of_acting =
        has_sense(text, Sense::Speaker) || has_sense(text, Sense::Consequence) || Topic::Mitigation.is_in(text);
    is_an_order(text) || (tells_of_acting && !foresees(text))
}

/// Where the answer starts in a sentence that has a risk too, and whether that surely is one.
fn remedy_in(sentence: &str) -> Option<(usize, Verdict)> {
    let judge = |joint: regex::Match<'_>| {
        let (risk, rest) = (&sentence[..joint.start()], &sentence[joint.end()..]);
        let opening = closed_class(leading_run(rest, char::is_alphabetic));
        let verdict = match joint.as_str().trim() {
            _ if !risk.trim().contains(' ') => return None,
            "→" | "->" | "=>" => Verdict::Met,
            _ if foresees(rest) => return None,
            // A comma may as well part the items of a list.
            "," if !matches!(opening, Some(Class::Coordinator | Class::Subordinator | Class::Person)) => {
                is_an_order(rest).then_some(Verdict::Met)?
            }
            joint if has_sense(joint, Sense::Consequence) || is_remedy(rest) => Verdict::Met,
            "," => Verdict::Unsure,
            _ if foresees(risk) => Verdict::Met,
            ";" => Verdict::Unsure,
            _ => return None,
        };
        Some((joint.end(), verdict))
    };
    joints(sentence).filter_map(judge).min_by_key(|&(_, verdict)| verdict != Verdict::Met)
}

/// Whether a text has several words of content that some others lack.
fn goes_beyond(text: &str, others: &[&str]) -> bool {
    let known: BTreeSet<String> = others.iter().flat_map(|other| words(other)).map(stem).collect();
    let content = words(text).filter(|word| class_of(&word.to_lowercase()) == Class::Content);
    content.filter(|word| !known.contains(&stem(word))).count() > 2
}

/// `clause` is where the answer starts in its first statement.
fn answer(risk: &[&Statement], said: &[&Statement], clause: Option<usize>) -> Answer {
    let halves =
        clause.map(|at| said[0].text.split_at(at)).map(|(risk, answer)| (Wording::of(risk), Wording::of(answer)));
    let known: BTreeSet<&str> =
        risk.iter().map(|it| &it.wording).chain(halves.as_ref().map(|it| &it.0)).flat_map(Wording::stems).collect();
    let stems = said.iter().flat_map(|it| it.wording.stems());
    // A setting or a call is new as a whole, even if its words are not.
    let code = said.iter().filter(|_| clause.is_none()).flat_map(|it| code_spans(&it.text));
    let code = code.filter(|code| paths_in(code).next().is_none() && !risk.iter().any(|it| it.text.contains(code)));
    let adds: BTreeSet<String> = stems.filter(|stem| !known.contains(stem)).chain(code).map(str::to_owned).collect();
    let is_vague = halves.as_ref().is_some_and(|(_, answer)| !answer.substance(1).is_possible());
    let evidence = weighed(1, said.iter().copied());
    let (of_the_risk, text) = said[0].text.split_at(clause.unwrap_or(0));
    let told: Vec<&str> = risk.iter().map(|it| &*it.text).chain([of_the_risk]).collect();
    let plain_text =
        (said[0].wording.is_mostly_plain() && !foresees(text) && goes_beyond(text, &told)).then(|| text.to_owned());
    let evidence = if adds.is_empty() || is_vague { evidence.at_most(Verdict::Unmet) } else { evidence };
    Answer { evidence, adds, plain_text }
}
