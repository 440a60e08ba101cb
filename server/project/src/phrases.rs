//! The phrases that a description puts in quotes, and which of them it claims as triggers.

use kleene_syntax::Span;
use kleene_syntax::quotations::{Quotes, quotations, straighten};
use kleene_syntax::wording::one_line;
use kleene_syntax::words::runs;
use kleene_syntax::yaml::{Node, ScalarStyle};

/// Words that a description puts in quotes, as an example of what a user would say.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub text: String,
    pub span: Span,
    /// Whether its sentence speaks of when to use the skill. In another, quotes may only set off a term.
    pub is_cued: bool,
}

pub(crate) fn quoted(description: Node<'_>) -> Vec<Phrase> {
    phrases(description, in_double_quotes)
}

pub(crate) fn triggers(description: Node<'_>) -> Vec<Phrase> {
    phrases(description, claimed)
}

/// The quoted phrases of a description, without placeholders such as "[topic]".
fn phrases(description: Node<'_>, find: fn(&str) -> Vec<Span>) -> Vec<Phrase> {
    let text = description.text().unwrap_or_default();
    let is_broken = description.style() == Some(ScalarStyle::Recovered);
    // In a broken value that starts with a double quote, there is no telling which ones are the author's.
    if is_broken && text.starts_with('"') {
        return Vec::new();
    }
    // A single quote there is YAML's.
    let start = usize::from(is_broken && text.starts_with('\''));
    let found = find(&text[start..]).into_iter();
    let mut parts: Vec<Span> = found.map(|part| without_final_stop(text, part.shifted(start))).collect();
    let is_placeholder = |phrase: &str| phrase.contains(['[', '<', '{', '…']) || phrase.contains("...");
    parts.retain(|&part| !text[part].trim().is_empty() && !is_placeholder(&text[part]));
    let spans = description.spans_of(&parts);
    let (mut read_to, mut is_cued) = (0, false);
    let phrase = |(&part, span): (&Span, Span)| {
        let between = text.get(read_to..part.start()).unwrap_or_default();
        let lead = between.rsplit_once(". ").map(|(_, sentence)| sentence).filter(|_| !between.contains("e.g."));
        is_cued = (is_cued && lead.is_none()) || gives_a_cue(lead.unwrap_or(between));
        read_to = part.end();
        Phrase { text: one_line(&text[part]), span, is_cued }
    };
    parts.iter().zip(spans).map(phrase).collect()
}

/// Whether the words before a phrase lead up to a request. In another language there is no telling.
fn gives_a_cue(lead: &str) -> bool {
    const CUES: &str =
        "use used user when whenever if for on say ask trigger mention request phrase keyword invoke activate";
    let is_cue = |word: &str| CUES.split(' ').any(|cue| cue.eq_ignore_ascii_case(word));
    runs(lead, |c| c.is_ascii_alphanumeric() || c == '_')
        .any(|word| is_cue(word.strip_suffix(['s', 'S']).unwrap_or(word)))
}

fn in_double_quotes(text: &str) -> Vec<Span> {
    quotations(text, &[Quotes::Double])
}

fn without_final_stop(text: &str, part: Span) -> Span {
    Span::at(part.start(), text[part].trim_end_matches([',', '.', ' ']).len())
}

/// What is in quotes, except after words such as "not for" in the same sentence.
fn claimed(text: &str) -> Vec<Span> {
    const DISCLAIMERS: &[&str] =
        &["not for", "not use", "n't use", "never use", "not trigger", "n't trigger", "not when"];
    let mut parts = quotations(text, &[Quotes::Double, Quotes::Single]);
    let (mut read_to, mut is_disclaimed) = (0, false);
    parts.retain(|part| {
        let between: String = text[read_to..part.start()].chars().map(straighten).collect();
        let between = between.to_lowercase().replace("e.g.", "");
        let new_sentence = between.rsplit_once(['.', ';']).map(|(_, sentence)| sentence);
        is_disclaimed = (is_disclaimed && new_sentence.is_none())
            || DISCLAIMERS.iter().any(|words| new_sentence.unwrap_or(&between).contains(words));
        // A full stop inside the closing mark ends the sentence too.
        read_to = without_final_stop(text, *part).end();
        !is_disclaimed
    });
    parts
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::Arc;

    use kleene_db::{Database, Effort, MemoryDisk};

    use super::*;
    use crate::paths;
    use crate::plugin::SkillFacts;

    fn triggers(description: &str) -> Vec<String> {
        let (disk, path) = (Arc::new(MemoryDisk::default()), paths::normalize(Path::new("/a/SKILL.md")));
        disk.write(&path, format!("---\ndescription: {description}\n---\n").as_bytes());
        let facts = Database::new(disk, ()).snapshot(Effort::Full).get::<SkillFacts>(&path);
        facts.triggers.iter().map(|phrase| phrase.text.clone()).collect()
    }

    #[test]
    fn curly_marks_claim_and_disclaim_as_straight_ones_do() {
        let curly = "Use on “ship it,” or ‘go live’. Don’t use for “roll back.” Also on “tag it”.";
        assert_eq!(triggers(curly), ["ship it", "go live", "tag it"]);
        assert_eq!(triggers(&curly.chars().map(straighten).collect::<String>()), triggers(curly));
    }

    #[test]
    fn the_quotes_around_a_broken_value_make_no_phrase() {
        assert_eq!(triggers("'Use on \"ship it\" when it's time'"), ["ship it"]);
    }
}
