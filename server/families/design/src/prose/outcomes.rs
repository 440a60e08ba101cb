//! Telling an outcome, which can be seen, from work, which can only be reported.

use kleene_lint::Severity::{self, Error, Info, Warning};
use kleene_syntax::english::{Sense, is_undecided};

use super::domain::Domain;
use super::grammar::{Class, Word, is_coined, parse};
use super::lexicon::{ITEMS, MAKING, PROGRESS, WORK};

/// Prepositional phrases with this many words say more than what the work is for.
const LONGEST_TOPIC: usize = 3;

/// How sure it is that a text names nothing to observe. `None` if one of its clauses is an outcome.
pub(crate) fn unobservable(text: &str, domain: &Domain) -> Option<Severity> {
    let words = parse(text);
    let (mut verdicts, mut has_fragment, mut has_outcome, mut start) = (Vec::new(), false, false, 0);
    for part in words.split(Word::is_boundary) {
        let end = start + part.len();
        let neighbours = [start.checked_sub(1).and_then(|at| words.get(at)), words.get(end)];
        let is_joined = neighbours.into_iter().flatten().any(|word| word.class == Class::Coordinator);
        let clause = Clause::of(part);
        match (clause.work(domain), clause.main.len() + clause.topic.len()) {
            // "A transfer is completed" tells of any such event, and work is a particular one.
            (Some(_), _) if part.first().is_some_and(Word::is_article) => verdicts.push(Info),
            (Some(severity), _) => verdicts.push(severity),
            // In "Finish the search and filter screens", no clause starts at "and".
            (None, 0 | 1) => {}
            (None, 2) if is_joined && !clause.has_auxiliary => has_fragment = true,
            // Beside other work, one word with a phrase may be an order too: "Wire up the forms, and tidy the code".
            (None, _) if is_joined && !clause.has_auxiliary && clause.is_one_plain_word() => has_fragment = true,
            (None, _) => has_outcome = true,
        }
        start = end + 1;
    }
    let (Some(&surest), Some(&least_sure), false) = (verdicts.iter().min(), verdicts.iter().max(), has_outcome) else {
        return hollowness(&words, domain);
    };
    // A doubtful clause beside one that is work leaves it likely.
    Some(if has_fragment { Info } else { surest.max(least_sure.min(Warning)) })
}

/// Judges a text that is not about work by what an outcome has: a value, an event, or the product's own words.
/// An opinion, such as "The approach is sound", has none of them, whatever its words.
fn hollowness(words: &[Word<'_>], domain: &Domain) -> Option<Severity> {
    let content: Vec<&Word<'_>> = words.iter().filter(|word| word.is_content() && !is_undecided(word.text)).collect();
    let is_value = |word: &Word<'_>| {
        word.class == Class::Number || word.is_quoted || (is_coined(word.text) && !word.is_all_capitals())
    };
    if content.is_empty() || domain.is_unknown() || words.iter().any(is_value) {
        return content.is_empty().then_some(Error);
    }
    let own = content.iter().filter(|word| domain.uses(word)).count();
    // "Is sound" ascribes a quality, and "is rejected" tells what happens.
    let is_ascription = words.windows(2).any(|pair| pair[0].is_copula() && !pair[1].is_past());
    let size = content.len() + usize::from(is_ascription);
    match words.split(Word::is_boundary).any(is_event) {
        true => (own == 0).then_some(Info),
        false if is_ascription && own * 3 < size => Some(Warning),
        false => (own * 2 < size).then_some(Info),
    }
}

/// Whether something is done to a thing or at a place, or is ruled out: "opens the form", "is shown on the shelf".
fn is_event(clause: &[Word<'_>]) -> bool {
    // An opinion is of a particular thing, and "a book is found" of any.
    clause.first().is_some_and(Word::is_indefinite)
        || clause.windows(2).any(|pair| {
            let leads =
                pair[0].is_content() || (pair[0].class == Class::Preposition && !pair[0].is("with about of for"));
            (leads && (pair[1].class == Class::Determiner || pair[1].means(Sense::Thing)))
                || pair[0].is_modal()
                || pair[0].is_negative()
        })
}

struct Clause<'w, 't> {
    /// The content words of its subject, verb and object.
    main: Vec<&'w Word<'t>>,
    /// Those of its prepositional phrases.
    topic: Vec<&'w Word<'t>>,
    has_auxiliary: bool,
    /// How many of `main` stand before the determiner of an object.
    before_object: Option<usize>,
}

fn is_verb(word: &Word<'_>) -> bool {
    MAKING.has(word) || PROGRESS.has(word)
}

fn is_noun(word: &Word<'_>) -> bool {
    WORK.has(word) || ITEMS.has(word)
}

fn is_process(word: &Word<'_>) -> bool {
    is_verb(word) || is_noun(word)
}

impl<'w, 't> Clause<'w, 't> {
    fn of(words: &'w [Word<'t>]) -> Clause<'w, 't> {
        let mut clause = Clause { main: Vec::new(), topic: Vec::new(), has_auxiliary: false, before_object: None };
        let mut is_in_phrase = false;
        for word in words {
            let is_id = word.is_all_capitals() && word.text.contains(|c: char| c.is_ascii_digit());
            match word.class {
                // Not in "All of the tests".
                Class::Preposition => is_in_phrase = !clause.main.is_empty(),
                Class::Auxiliary => (is_in_phrase, clause.has_auxiliary) = (false, true),
                Class::Determiner if !is_in_phrase && !clause.main.is_empty() => {
                    clause.before_object.get_or_insert(clause.main.len());
                }
                Class::Content if is_id || word.is_adverb() => {}
                Class::Content if is_in_phrase => clause.topic.push(word),
                Class::Content => clause.main.push(word),
                _ => {}
            }
        }
        // In "The tests for the search pass", the verb comes after the phrase.
        if !clause.has_auxiliary && clause.main.last().is_some_and(|last| is_noun(last)) {
            clause.main.extend(clause.topic.pop_if(|last| is_verb(last)));
        }
        clause
    }

    fn is_one_plain_word(&self) -> bool {
        matches!(self.main[..], [only] if !only.ends_in_s() && !only.is_past())
    }

    /// "Finish the code" and "Finish coding the form".
    fn is_order(&self) -> bool {
        let verbs = &self.main[..self.before_object.filter(|_| !self.has_auxiliary).unwrap_or(0)];
        let is_plain = |first: &&Word<'_>| !first.ends_in_s() && !first.is_gerund();
        verbs.first().is_some_and(is_plain) && verbs[1..].iter().all(|verb| is_verb(verb) && verb.is_gerund())
    }

    /// What a verb of process is said of, and that verb. "tests" is a verb too, but not in "the booking tests pass".
    fn statement(&self) -> Option<(&[&'w Word<'t>], &'w Word<'t>)> {
        let (&first, (&last, before)) = (self.main.first()?, self.main.split_last()?);
        let verbs = self.main.iter().rev().take_while(|word| is_verb(word)).count();
        match self.before_object {
            Some(_) if self.is_order() => is_verb(first).then(|| (&self.main[before.len()..], first)),
            _ if self.main.iter().all(|word| is_process(word)) => Some((&self.main, last)),
            Some(_) => None,
            None => (verbs > 0).then(|| (&before[before.len().saturating_sub(verbs)..], last)),
        }
    }

    /// How sure it is that the clause is about work.
    fn work(&self, domain: &Domain) -> Option<Severity> {
        let Some((heads, verb)) = self.statement() else { return self.resembles_work(domain).then_some(Info) };
        // "As planned" adds nothing.
        let topic = self.topic.iter().filter(|word| !is_process(word) && !word.is_past()).count();
        // A guest's pass may work, and a ship be ready.
        let is_about_product = self.main.len() > 1 && domain.uses(self.main[0]) && !self.is_order();
        let work = heads
            .iter()
            .find(|noun| WORK.has(noun) && !domain.uses(noun) && !(is_about_product && noun.span == verb.span));
        let is_all_process = self.main.iter().all(|word| is_process(word));
        let has_noun = heads.iter().any(|word| is_noun(word));
        match work {
            _ if topic > LONGEST_TOPIC => work.map(|_| Info),
            // Not "The door code works".
            Some(noun) if is_all_process || self.is_order() || MAKING.has(verb) || noun.ends_in_s() => Some(Error),
            None if is_all_process && !has_noun && !is_about_product && topic <= usize::from(verb.is_past()) => {
                Some(Error)
            }
            _ if domain.uses(verb) => (has_noun || MAKING.has(verb) || self.is_order()).then_some(Info),
            _ if MAKING.has(verb) && (topic == 0 || self.is_order()) => Some(Warning),
            _ if has_noun && topic == 0 => Some(Warning),
            _ => (topic < 2 || has_noun || is_all_process || self.is_order()).then_some(Info),
        }
    }

    /// An order, or a clause about work with a verb that is not known: "Development is wrapped up".
    fn resembles_work(&self, domain: &Domain) -> bool {
        let is_work = |word: &&Word<'_>| (WORK.has(word) || MAKING.has(word)) && !domain.uses(word);
        // In "A test message arrives", the test is not what the clause is about.
        let subject = self.main.first().filter(|first| !WORK.has(first) || first.ends_in_s() || self.main.len() < 3);
        let object = self.main.last().filter(|_| self.before_object.is_some());
        let after_particle = self.topic.first().filter(|_| self.main.len() == 1);
        self.is_order() || [subject, object, after_particle].into_iter().flatten().any(is_work)
    }
}

#[cfg(test)]
mod tests {
    use kleene_syntax::Text;
    use kleene_syntax::yaml::Document;

    use super::*;

    #[track_caller]
    fn check_in(product: &str, expected: Option<Severity>, gates: &str) {
        let domain = Domain::of(Document::parse(&Text::new(format!("identity: {product}"))).root());
        let verdicts = gates.split('|').map(|gate| (gate, unobservable(gate, &domain)));
        assert_eq!(verdicts.filter(|it| it.1 != expected).collect::<Vec<_>>(), []);
    }

    #[track_caller]
    fn check(expected: Option<Severity>, gates: &str) {
        check_in(
            "Members book a hall, search the calendar and fill in a form. Managers see bookings, and get receipts when due.",
            expected,
            gates,
        );
    }

    #[test]
    fn work_is_work_whatever_it_is_for() {
        check(Some(Error), "Finish the code for the approval screen|Code for the approval screen is finished|Done|TBD");
        check(Some(Error), "All tests for the booking module pass|Booking module tests are green|SC-1 and SC-2 pass");
        check(Some(Error), "Write the unit tests for search and filters|PR reviewed, approved and merged to main");
        check(Some(Error), "Implementation of the waiting list is complete|All of the tests pass|It works as expected");
        check(Some(Error), "QA signs off on the export|Make sure that all tests pass|Pull request is merged");
        check(Some(Error), "Some tests pass|Any remaining work is done");
    }

    #[test]
    fn making_something_unknown_is_likely_work() {
        check(Some(Warning), "Build the reminder|Implement the search|The approval screen is implemented");
        check(Some(Warning), "Finish coding the form|All tasks are closed|The door code works");
    }

    #[test]
    fn the_shape_of_work_in_other_words_is_unsure() {
        check(Some(Info), "Hook up the booking form for members, and tidy the code");
        check(Some(Info), "Wire the form to the backend|Polish the approval screen|Search works|Implement search");
        check(Some(Info), "The health check passes on each node|The task runs at midnight|Runs on an empty database");
        check(
            Some(Info),
            "A transfer is completed|The team has finished the work on it|Wrap up development of the calendar",
        );
        check(Some(Info), "Development of approvals is wrapped up|Finish the search and filter screens");
    }

    #[test]
    fn an_opinion_has_nothing_to_observe() {
        check(Some(Warning), "The team feels confident that the seeding approach is sound");
        check(Some(Warning), "Cleanup logic is well structured and easy to maintain|Performance is acceptable");
        check(Some(Warning), "Stakeholders are happy with the design|The booking flow is intuitive");
        check(Some(Info), "Everyone understands the approach|Search is fast|Looks good|Duplicate rows are rejected");
        check(
            None,
            "The last line reads \"all verified\"|Latency is under 200 ms|report.csv is empty|No receipt is sent twice",
        );
    }

    #[test]
    fn work_beside_a_doubtful_clause_is_likely_work() {
        check(Some(Warning), "Finish the estimation code and get it reviewed");
    }

    #[test]
    fn a_word_of_process_may_be_the_product() {
        let product = "A guest shows a pass to board the ship.";
        check_in(product, Some(Info), "The ship is ready");
        check_in(product, Some(Warning), "The pass works");
    }

    #[test]
    fn one_outcome_is_enough() {
        check(
            None,
            "All tests pass, and a borrowed copy shows its due date|Add button opens the form|A test booking appears on the calendar",
        );
        check(None, "Finish the code so that members can book|A manager approves the request|Bookings appear");
        check(None, "A member sees that the booking is complete|Receipts are written to the sales ledger");
        check(None, "Submit the form and the booking appears in the list|Search returns results in under 2 seconds");
    }

    #[test]
    fn what_the_features_speak_of_is_the_product_and_not_work_on_it() {
        let product = "An agent closes a ticket. A buyer enters a discount code, and the order is shipped.";
        check_in(product, Some(Info), "The ticket is closed|The discount code works at checkout");
        check_in(product, None, "The order is shipped");
        check_in(product, Some(Warning), "Finish the code");
    }
}
