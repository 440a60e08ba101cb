//! What an English sentence says about how a rule is chosen.

use kleene_syntax::quotations::straighten;
use kleene_syntax::wording::{excerpt, one_line};
use kleene_syntax::words::words;
use kleene_syntax::{Span, pattern};

use super::passages::Passage;

const LONGEST_QUOTATION: usize = 60;
const RULE: &str = r"\b(?:rules?|intents|routes|routing)\b";
const CLAUSE_END: &str = r"[;:,()|—–]| - |\b(?:but|so|and|because)\b";
const CLAIM: &str = concat!(
    r"\bfirst (?:full |fully |complete )?(?:match(?:ing|ed)?|hit|applicable|satisfied)\b(?: (?:intent |routing )?rule\b)?",
    r"|\bfirst(?: (?:\w+ )?rule| one| entry)?(?: in \w+ \w+| listed)? (?:that|which|whose|to|where|with) [^;:,]*?",
    r"\b(?:match\w*|met|holds?|satisfied|fits?|appl(?:y|ies)|true)\b",
    r"|\b(?:first|earliest|earlier|topmost)(?: matching| listed)?(?: one| rules?)?(?: listed)? (?:wins?|takes? precedence)\b",
);
/// Words that say how things are gone through, and name none of them.
const NEUTRAL: &str = "a above after all always an and any applied applies apply are as at below bottom break by check checked chosen \
    conditions decides do down each engine evaluate evaluated evaluation every file first from go here important in is it listed match \
    matched matches matching matters means met more multiple note of on one order ordered pick return run select selected semantics sequence \
    sequentially several so stop stops strategy take taken test tested than that the their them then there these they this through \
    to top tried try turn use used walk we when if win wins written you";
/// Words that may stand next to "rules" without making them rules of another kind.
const OF_ROUTING: &str = "against intent intents iterate its loop mapping mappings no not of over process read route router routing scan \
    those which evaluates checks tries walks rank ranks score scores specific best highest ranked scoring earlier earliest two \
    applicable satisfied listed but for list priority 3vl table request input";

#[derive(Debug, PartialEq)]
pub(super) enum Sense {
    FirstMatch,
    /// The rules are ranked, or the first match does not win.
    Ranked,
}

/// A quick test, so that most texts need not be cut into sentences.
pub(super) fn may_claim_first_match(text: &str) -> bool {
    pattern!("first|earlie|topmost").is_match(text)
}

pub(super) fn may_have_sense(text: &str) -> bool {
    may_claim_first_match(text) || pattern!("rank|scor|best|most|3vl_rules").is_match(text)
}

pub(super) fn sense(text: &str, passage: &Passage) -> Option<Sense> {
    let written = &text[passage.sentence];
    if !may_have_sense(written) {
        return None;
    }
    let sentence = plain(written);
    let is_not_current =
        pattern!(r"\?$|\b(?:used to|previous\w*|former\w*|originally|legacy|old|todo|planned|future)\b");
    if is_not_current.is_match(&sentence) {
        return None;
    }
    if says_ranked(&sentence) {
        return Some(Sense::Ranked);
    }
    let claim = Span::from(pattern!(CLAIM).find(&sentence)?.range());
    if pattern!(r"\b(?:was|were|would|could|might)\b").is_match(&sentence[..claim.end()]) {
        return None;
    }
    let around = [passage.previous, passage.heading].map(|span| span.map(|span| plain(&text[span])));
    let is_about_rules = match subject_is_rules(&sentence, claim) {
        Some(named) => named,
        None => (around.iter().flatten().find_map(|it| subject_is_rules(it, Span::empty(it.len()))))
            .unwrap_or(passage.is_among_rules),
    };
    if !is_about_rules
        || !decides(&sentence, claim)
        || around.iter().flatten().chain([&sentence]).any(|it| is_second_key(it))
    {
        return None;
    }
    let denies_order = pattern!(r"(?:\bnot|n't|\bnever)(?: \w+){0,2} in (?:\w+ )?order").is_match(&sentence);
    Some(if is_negated(&sentence, claim) || denies_order { Sense::Ranked } else { Sense::FirstMatch })
}

/// In lower case, on one line, and without markup.
fn plain(written: &str) -> String {
    let unmarked: String =
        written.chars().map(straighten).filter(|c| !matches!(c, '*' | '`' | '#' | '"' | '>')).collect();
    one_line(&pattern!(r"\b-\b|_").replace_all(&unmarked.to_lowercase(), " "))
}

fn says_ranked(sentence: &str) -> bool {
    let ranking = pattern!(
        r"match 3vl rules|\b(?:rules|candidates) (?:are|get) (?:\w+ )?(?:ranked|scored)|\b(?:rank|score)s? (?:\w+ ){0,2}rules?\b",
        r"|\b(?:best|most specific|highest scor\w+|top (?:ranked|scor\w+))(?: match\w*)?(?: rule)? (?:wins|is (?:chosen|used|selected))",
        r"|most hard matches"
    );
    ranking.find_iter(sentence).any(|found| !is_negated(sentence, found.range().into()))
}

/// Whether the first match is said to settle anything.
fn decides(sentence: &str, claim: Span) -> bool {
    // As in "first match the flags against the rules".
    let is_verb = sentence[claim].ends_with("match")
        && pattern!("^ (?:the|each|every|all|an?|against|its|on)\\b").is_match(&sentence[claim.end()..]);
    let settles = pattern!(
        r"\b(?:win|use|tak|stop|pick|select|cho[os]|appl|decid|determin|return|execut|run|fire|rout|dispatch|order|engine|semantic|strateg|break)"
    );
    !is_verb && settles.is_match(sentence)
}

/// Whether something else orders the rules before their place in the file does.
fn is_second_key(sentence: &str) -> bool {
    let key = pattern!(
        r"\b(?:ties?|tied|tiebreak\w*|equal\w*|same (?:score|priority|rank|number|specificity)|sort(?:ed)?|by priority",
        r"|priority order|order of priority|(?:highest|lowest|descending|ascending) priority)\b"
    );
    key.find_iter(sentence).any(|found| !is_negated(sentence, found.range().into()))
}

fn is_negated(sentence: &str, part: Span) -> bool {
    let before = pattern!(CLAUSE_END).split(&sentence[..part.start()]).last().unwrap_or_default();
    pattern!(r"\b(?:not|no|never|cannot|nor|rather than|instead of|unlike|without|avoid)\b|n't").is_match(before)
        || pattern!(r"^(?: wins| rule| semantics)?\)?(?: (?:is|does|do|will|need) not\b| \w+n't| never| no longer|: (?:no|false)\b)").is_match(&sentence[part.end()..])
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// Whether the things of which the first is taken are routing rules. `None` if the sentence does not name them.
fn subject_is_rules(sentence: &str, claim: Span) -> Option<bool> {
    let (before, after) = (&sentence[..claim.start()], &sentence[claim.end()..]);
    let next_word = after.strip_prefix(' ').and_then(|rest| words(rest).next());
    if sentence[claim].ends_with("matching")
        && next_word.is_some_and(|word| !is_listed(NEUTRAL, word) && !pattern!(RULE).is_match(word))
    {
        return Some(false);
    }
    let Some(rules) = pattern!(RULE)
        .find_iter(sentence)
        .take_while(|it| it.start() < claim.end())
        .last()
        .or_else(|| pattern!(RULE).find(sentence))
    else {
        let is_negation = |word: &str| is_listed("no not never does", word);
        let is_neutral = words(before).chain(words(after)).all(|word| is_listed(NEUTRAL, word) || is_negation(word));
        let names_other = pattern!(r"\b(?:keyword|flag|pattern|file|path)s\b|\bkeyword\b").is_match(sentence);
        return (names_other || !(is_neutral || claim.is_empty())).then_some(false);
    };
    let is_known = |word: &str| {
        is_listed(NEUTRAL, word) || is_listed(OF_ROUTING, word) || word.starts_with(|c: char| c.is_ascii_digit())
    };
    let qualifier = pattern!(r"(\w+) $").captures(&sentence[..rules.start()]);
    let owner = pattern!(r"^ (?:in|of|from|for) (?:the |this |an? |your )?\.?(\w+)");
    let owners = [&sentence[rules.end()..], after].into_iter().filter_map(|rest| owner.captures(rest));
    let is_other_kind = qualifier.into_iter().chain(owners).any(|found| !is_known(&found[1]));
    // As in "within a rule, the keywords are tried in order", but not "test each rule against the flags".
    let between = sentence.get(rules.end()..claim.start()).unwrap_or_default();
    let between = pattern!(r"\b(?:against|with|using|on|to)(?: \w+){1,3}").replace_all(between, "");
    let precedes = rules.start() >= claim.end() && pattern!("keyword|flag|pattern").is_match(before);
    Some(!is_other_kind && !precedes && !pattern!("keyword|flag|pattern|param").is_match(&between))
}

/// The sentence, or if that is long the part from its claim on.
pub(super) fn quotation(written: &str) -> String {
    let whole = one_line(&pattern!(r"[\r\n]\s*[#>]+").replace_all(written, " ").replace(['*', '`'], ""));
    let whole = whole.trim_end_matches(['.', '"', '\'', '|', ' ']);
    let start = pattern!("first|earlie|topmost").find(whole).filter(|_| whole.chars().count() > LONGEST_QUOTATION);
    excerpt(&whole[start.map_or(0, |found| found.start())..], LONGEST_QUOTATION)
}

#[cfg(test)]
mod tests {
    use kleene_syntax::{Text, markdown};

    use super::super::Signs;
    use super::super::passages::in_markdown;

    /// Whether a page has a sign, and whether it has a counter-sign.
    fn read(page: &str) -> (bool, bool) {
        let text = Text::new(page);
        let signs = Signs::in_passages("".as_ref(), &text, &in_markdown(&text, &markdown::Document::parse(&text, 0)));
        (signs.first.is_some(), signs.is_countered)
    }

    #[track_caller]
    fn check(expected: (bool, bool), pages: &[&str]) {
        let wrong: Vec<&&str> = pages.iter().filter(|page| read(page) != expected).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_sign_has_many_wordings() {
        check(
            (true, false),
            &[
                "Try the rules in order (first match wins).",
                "Go through `intent_rules` from top to bottom and stop at the **first\r\nmatch**.",
                "The first matching rule wins.",
                "Use the first rule whose conditions are all met.",
                "If several rules match, the first one wins.",
                "Rules are evaluated in file order. First match wins.",
                "## Match rules\n\n- Go in order.\n- First-match wins.",
                "Check each rule against the flags, and use the first that matches.",
                "Do not rank the rules: the first match wins, and there are no ties.",
                "Priority is not read, so earlier rules take precedence.",
                "## Routing\n\nFirst match wins.",
                "Try the rules in order (first match wins), then run the skill that was matched.",
                "| Rules | First match wins |",
                "```\nFOR rule IN intent_rules:\n  IF met: BREAK # first match wins\n```",
            ],
        );
    }

    #[test]
    fn a_sentence_about_something_else_is_no_sign() {
        check(
            (false, false),
            &[
                "First match wins.",
                "Scan the keywords in order (first match wins).",
                "The first matching keyword wins, and the rules then see its flag.",
                "Within a rule, keywords are tried in order and the first match wins.",
                "## Rules\n\nEach flag has keywords. First match wins.",
                "## Rules\n\nLook for the config in these places (first match wins).",
                "Follow the rules below and use the first match from grep.",
                "Rules were once tried in order, and the first match wins there.",
                "Firewall rules are read in order: first match wins.",
                "For the rules in .gitignore, the first match wins.",
                "First match the flags against the rules, then run the action.",
                "If two rules tie, e.g. A and B, the first matching rule wins.",
                "If two rules tie, the first match wins.",
                "Among rules with the same priority, the first one wins.",
                "## Tie-breaking\n\nThe first matching rule wins.",
                "Sort the rules by priority, and take the first match.",
                "Rules used to be tried in order, first match wins.",
                "Does the first matching rule win?",
                "<!-- The first matching rule wins. -->",
                "```yaml\n# The first matching rule wins.\n```",
            ],
        );
    }

    #[test]
    fn a_denial_or_a_ranking_is_a_counter_sign() {
        check(
            (false, true),
            &[
                "Rules are not first-match-wins.",
                "Don’t stop at the first matching rule.",
                "The first matching rule does not win.",
                "Rules are ranked rather than first match wins.",
                "The most specific rule wins.",
                "Call `match_3vl_rules`.",
            ],
        );
    }
}
