//! The answers that a plan gives to its risks.

use std::collections::BTreeSet;

use kleene_syntax::english::{Class, closed_class};
use kleene_syntax::labelled::LineKind;
use kleene_syntax::pattern;
use kleene_syntax::words::leading_run;

use super::outline::{Part, Statement, weighed};
use super::plan::Plan;
use super::shapes::{code_spans, foresees, is_an_order, paths_in};
use super::substance::Wording;
use super::topic::{Topic, Topics};
use super::verdict::{Evidence, Verdict};

pub(crate) struct Answer {
    pub(crate) evidence: Evidence,
    /// The particulars that its risk does not have.
    pub(crate) adds: BTreeSet<String>,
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
    if answers.is_empty() {
        return guessed(plan);
    }
    answers
}

/// Those of the passage that reads most like risks, where none is called so.
fn guessed(plan: &Plan<'_>) -> Vec<Answer> {
    let warns = |it: &&Statement| foresees(&it.text) || Topics::named(&it.text).has(Topic::Risks);
    let lists_files = |it: &&Statement| plan.files.first().is_some_and(|file| it.span.contains(file.span));
    let passages = plan.unclaimed.iter().filter(|passage| !passage.iter().any(lists_files));
    let guesses = passages.map(|passage| (passage.iter().any(warns), by_shape(plan, passage)));
    let guesses = guesses.filter(|(warns, found)| found.len() >= if *warns { 2 } else { 3 });
    let likeliest = guesses.max_by_key(|(warns, found)| (*warns, found.len()));
    likeliest.into_iter().flat_map(|(_, found)| found).map(Answer::doubted).collect()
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
    let rating = pattern!(r"\b(likel|probab|impact|severity|owner|descri|cause)");
    let says_more = |it: &&Statement| !rating.is_match(&it.label) && it.text.contains(char::is_alphabetic);
    let entries = statements.chunk_by(|a, b| entry_of(a) == entry_of(b));
    let entries = entries.filter(|entry| !entry.iter().all(|it| it.is_heading()));
    let entries: Vec<Vec<&Statement>> =
        entries.map(|entry| entry.iter().copied().filter(says_more).collect()).collect();
    let mut answers: Vec<Vec<Answer>> = entries.iter().map(|entry| in_entry(entry)).collect();
    // A list is of one kind. Where most of its entries end in an answer, the others may do so in any words.
    if 2 * answers.iter().filter(|found| !found.is_empty()).count() > entries.len() {
        for (entry, found) in entries.iter().zip(&mut answers).filter(|(_, found)| found.is_empty()) {
            if let [first, rest @ ..] = &entry[..]
                && !rest.is_empty()
            {
                found.push(answer(&[first], rest, None).doubted());
            }
        }
    }
    answers.into_iter().flatten().collect()
}

/// A row or an item has one risk, and a paragraph may have several.
fn in_entry(said: &[&Statement]) -> Vec<Answer> {
    let [first, rest @ ..] = said else { return Vec::new() };
    if first.kind == LineKind::Row {
        return rest.last().map(|&last| answer(&said[..rest.len()], &[last], None)).into_iter().collect();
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
    is_an_order(text) || (pattern!(r"\b(we|I|so|mitigat\w+)\b").is_match(text) && !foresees(text))
}

/// Where the answer starts in a sentence that has a risk too, and whether that surely is one.
fn remedy_in(sentence: &str) -> Option<(usize, Verdict)> {
    let joints = pattern!(r"→|[-=]>|[;:,] | [—–-] | so ").find_iter(sentence);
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
            joint if joint == "so" || is_remedy(rest) => Verdict::Met,
            "," => Verdict::Unsure,
            _ if foresees(risk) => Verdict::Met,
            ";" => Verdict::Unsure,
            _ => return None,
        };
        Some((joint.end(), verdict))
    };
    joints.filter_map(judge).min_by_key(|&(_, verdict)| verdict != Verdict::Met)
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
    let is_vague = halves.is_some_and(|(_, answer)| !answer.substance(1).is_possible());
    let evidence = weighed(1, said.iter().copied());
    Answer { evidence: if adds.is_empty() || is_vague { evidence.at_most(Verdict::Unmet) } else { evidence }, adds }
}
