//! What a heading, a label or a column hints at. A hint never earns a point, and no criterion needs one.

use std::sync::LazyLock;

use kleene_syntax::pattern;
use regex::Regex;

use super::shapes::NUMERAL;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Files,
    Steps,
    Check,
    Tests,
    Risks,
    Mitigation,
    Rollback,
    Success,
    Time,
    Library,
    Apis,
    Setup,
    Example,
    Sources,
    Confidence,
    Checklist,
    Questions,
    Themes,
    Synthesis,
    Patterns,
}

use Topic::*;

const ALL: [Topic; 20] = [
    Files, Steps, Check, Tests, Risks, Mitigation, Rollback, Success, Time, Library, Apis, Setup, Example, Sources,
    Confidence, Checklist, Questions, Themes, Synthesis, Patterns,
];

impl Topic {
    /// The rubric's own word for it, and the plainest others.
    pub(crate) fn hint(self) -> &'static Regex {
        match self {
            Files => pattern!(r"\bfiles?\b|\bchanges?\b|\btouch"),
            Steps => pattern!(r"\b(steps?|tasks|phases|work|order|sequence)\b|\b(implementation|execution)( plan)?$"),
            Check => pattern!(r"\b(verif|validat|check(s|point)?\b|confirm|proof|expect|accept|done when)|^test"),
            Tests => pattern!(r"\btest|\b(qa|cases|specs|covers)\b|^(verification|validation) (plan|strategy)"),
            Risks => pattern!(r"\brisks?\b|go wrong|failure modes"),
            Mitigation => pattern!(r"mitigat|countermeasure|prevent|^(response|remedy|handling|fallback)"),
            Rollback => pattern!(r"\b(rever[ts]|undo|roll\w*[ -]?(\w+ )?back|back(ing)?[ -]?(\w+ )?out)|^recovery"),
            Success => pattern!(r"\b(success|done|accept\w+|finished)\b|\bcriteria|expected outcome"),
            Time => pattern!(r"\b(time|timeline|effort|estimat\w+|duration|schedule|how long)\b|^(minutes|hours)"),
            Library => pattern!(r"\b(", LIBRARY, r"|dependenc\w+)\b|^(target )?(api|module)$"),
            Apis => pattern!(r"\b(apis?|endpoints?|functions|methods|signatures?|interfaces?|calls)\b"),
            Setup => pattern!(r"\bset(ting)?[ -]?up\b|\binstall|\bconfig|getting started|quick ?start"),
            Example => pattern!(r"\b(examples?|usage|samples?|for instance|e\.g|such as|case study|evidence)\b"),
            Sources => {
                pattern!(r"\b(sources?|citations|bibliography|further reading)\b|^(references|links)$")
            }
            Confidence => pattern!(r"\bconfiden|\b(sure|trust)\b"),
            Checklist => pattern!(r"check ?list|\b(actions?|tasks|roadmap|to.?do)\b|\bnext\b|\bsteps$|recommend"),
            Questions => pattern!(
                r"\bun(known|resolved|decided|certain|clear)|\b(questions?|whether|not yet)\b|^open\b|\b(to|no\w*)( \w+){0,2} decided?\b|decisions? needed"
            ),
            Themes => pattern!(r"\b(them(es?|atic)|principles?|philosophy)\b|^(\w+ )?findings$"),
            Synthesis => pattern!(r"synthes|\b(connect|relat|combin|compar)|\bcross[ -]|together|big picture"),
            Patterns => pattern!(r"\bpatterns?\b"),
        }
    }

    /// Whether a sentence has a word for it.
    pub(crate) fn is_in(self, text: &str) -> bool {
        self.hint().is_match(text)
    }
}

/// How many letters of a word hint at any topic.
pub(crate) fn hint_length(word: &str) -> usize {
    static ANY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&ALL.map(|topic| format!("(?:{})", topic.hint().as_str())).join("|")).expect("each is a pattern")
    });
    ANY.find(word).map_or(0, |hint| hint.len())
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Topics(u32);

impl Topics {
    /// Those that a name in lower case hints at.
    pub(crate) fn named(name: &str) -> Topics {
        // In "Step 2: Test the rollback", only the first word says what the part is.
        let name = numbered_kind(name).unwrap_or(name);
        ALL.into_iter().filter(|topic| !name.is_empty() && topic.hint().is_match(name)).collect()
    }

    pub(crate) fn with(self, other: Topics) -> Topics {
        Topics(self.0 | other.0)
    }

    pub(crate) fn has(self, topic: Topic) -> bool {
        self.0 & (1 << topic as u32) != 0
    }

    pub(crate) fn has_any(self, topics: &[Topic]) -> bool {
        topics.iter().any(|&topic| self.has(topic))
    }
}

impl FromIterator<Topic> for Topics {
    fn from_iter<I: IntoIterator<Item = Topic>>(topics: I) -> Topics {
        Topics(topics.into_iter().fold(0, |all, topic| all | 1 << topic as u32))
    }
}

/// The words for a library, for a pattern.
pub(crate) const LIBRARY: &str = r"librar\w+|package|sdk|crate|framework";

/// The kinds of entry in a series that the rubrics know, for a pattern.
pub(crate) const KIND: &str = "step|task|risk|theme|pattern|principle";

/// `step` for "step 2: …".
pub(crate) fn numbered_kind(name: &str) -> Option<&str> {
    let entry = pattern!("^(", KIND, r")( ?#?\d|:| ([a-z]|", NUMERAL, r")\b\W*($|[:.—–-]))");
    Some(entry.captures(name)?.get(1)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_of_a_step_hints_at_nothing_else() {
        assert!(Topics::named("how to test the rollback").has(Rollback));
        assert!(Topics::named("step 2: test the rollback") == Topics::named("step"));
    }
}
