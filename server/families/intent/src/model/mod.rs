//! A mapping as it is written, whatever its dialect.

pub(crate) mod discovery;
pub(crate) mod read;
pub(crate) mod targets;
pub(crate) mod triggers;
pub(crate) mod workflow;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use kleene_syntax::Span;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Document, Entry, Node};
use serde_json::Value;

pub(crate) type FlagId = usize;
pub(crate) type RuleId = usize;
pub(crate) type OutcomeId = usize;

pub(crate) const FLAGS_KEY: &str = "intent_flags";
pub(crate) const KEYWORDS_KEY: &str = "keywords";
pub(crate) const NEGATIVE_KEY: &str = "negative_keywords";
pub(crate) const RULES_KEYS: &[&str] = &["rules", "intent_rules"];
pub(crate) const CONDITION_KEYS: &[&str] = &["condition", "conditions"];
pub(crate) const FALLBACK_KEYS: &[&str] = &["fallback", "fallback_action"];

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Truth {
    True,
    False,
    Unknown,
}

impl fmt::Display for Truth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Truth::True => "T",
            Truth::False => "F",
            Truth::Unknown => "U",
        })
    }
}

pub(crate) struct Mapping {
    pub(crate) path: PathBuf,
    pub(crate) document: Arc<Document>,
    /// False if the flags or the rules are missing or too many, so that nothing can be analysed.
    pub(crate) is_usable: bool,
    pub(crate) over_limit: Option<(Span, String)>,
    /// What does not have the shape of a mapping.
    pub(crate) faults: Vec<ShapeFault>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) rules: Vec<Rule>,
    /// What malformed rules name, so that leaving them out does not make skills and flags look unused.
    pub(crate) names_in_malformed_rules: Vec<String>,
    /// Whether a malformed rule has no conditions, so that the mapping is not said to lack a catch-all.
    pub(crate) has_malformed_catch_all: bool,
    pub(crate) fallback: Option<Fallback>,
    pub(crate) outcomes: Vec<Outcome>,
    /// The `actions:` table.
    pub(crate) table: Vec<TableAction>,
}

pub(crate) struct ShapeFault {
    pub(crate) span: Span,
    pub(crate) message: String,
    /// The key that was probably meant at `span`.
    pub(crate) meant: Option<&'static str>,
}

impl ShapeFault {
    fn new(span: Span, message: String) -> ShapeFault {
        ShapeFault { span, message, meant: None }
    }
}

pub(crate) struct Flag {
    pub(crate) name: Token,
    pub(crate) keywords: Vec<Token>,
    pub(crate) negative_keywords: Vec<Token>,
    pub(crate) is_malformed: bool,
}

pub(crate) struct Rule {
    /// Its place in the list, where malformed rules count too.
    pub(crate) item: usize,
    pub(crate) span: Span,
    pub(crate) name: Token,
    pub(crate) action: Token,
    pub(crate) outcome: OutcomeId,
    pub(crate) priority: Option<f64>,
    /// As written, `U` included.
    pub(crate) conditions: Vec<WrittenCondition>,
    /// Whether it writes `conditions` for the source's `condition`.
    pub(crate) uses_plural_key: bool,
}

pub(crate) struct WrittenCondition {
    pub(crate) name: Token,
    /// `None` for an undeclared flag.
    pub(crate) flag: Option<FlagId>,
    pub(crate) value: Token,
    /// `None` where the value cannot be made out.
    pub(crate) meaning: Option<Truth>,
}

pub(crate) struct Fallback {
    pub(crate) action: Token,
    pub(crate) outcome: OutcomeId,
}

/// An action with its `params`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Outcome {
    pub(crate) action: String,
    /// With sorted keys. Null if there are none.
    pub(crate) params: Value,
}

pub(crate) struct TableAction {
    pub(crate) name: Token,
    /// The skills that it invokes.
    pub(crate) skills: Vec<Token>,
}

impl Outcome {
    /// `ship` or `ship (mode: full)`.
    pub(crate) fn plain(&self) -> String {
        let show = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match &self.params {
            Value::Null => self.action.clone(),
            Value::Object(params) => {
                format!(
                    "{} ({})",
                    self.action,
                    params.iter().map(|(key, value)| format!("{key}: {}", show(value))).collect::<Vec<_>>().join(", ")
                )
            }
            other => format!("{} ({})", self.action, show(other)),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&code(self.plain()))
    }
}

impl Rule {
    pub(crate) fn label(&self) -> String {
        code(&self.name.text)
    }

    /// The conditions other than `U`.
    pub(crate) fn effective(&self) -> impl Iterator<Item = &WrittenCondition> + Clone {
        self.conditions.iter().filter(|condition| condition.meaning != Some(Truth::Unknown))
    }

    pub(crate) fn is_catch_all(&self) -> bool {
        self.effective().next().is_none()
    }

    /// Whether every condition can be understood, without which nothing is claimed about where the rule wins.
    pub(crate) fn is_judgeable(&self) -> bool {
        self.effective().all(|condition| condition.flag.is_some() && condition.meaning.is_some())
    }
}

impl Mapping {
    pub(crate) fn root(&self) -> Node<'_> {
        self.document.root()
    }

    pub(crate) fn flags_entry(&self) -> Option<Entry<'_>> {
        self.root().entry(FLAGS_KEY)
    }

    pub(crate) fn rules_entry(&self) -> Option<Entry<'_>> {
        self.root().entry_of(RULES_KEYS)
    }

    /// The token for a finding about the rules as a whole.
    pub(crate) fn rules_key(&self) -> Span {
        self.rules_entry().map(|rules| rules.key.span()).unwrap_or_default()
    }

    pub(crate) fn flag_node(&self, flag: FlagId) -> Option<Node<'_>> {
        self.flags_entry()?.value.get(&self.flags[flag].name.text)
    }

    pub(crate) fn rule_node(&self, rule: RuleId) -> Option<Node<'_>> {
        self.rules_entry()?.value.items().nth(self.rules[rule].item)
    }

    pub(crate) fn conditions_node(&self, rule: RuleId) -> Option<Node<'_>> {
        Some(
            self.rule_node(rule)
                .filter(|node| !node.is_alias())?
                .entry_of(CONDITION_KEYS)
                .filter(|entry| !entry.merged)?
                .value,
        )
    }

    pub(crate) fn outcome_of(&self, rule: RuleId) -> &Outcome {
        &self.outcomes[self.rules[rule].outcome]
    }

    pub(crate) fn catch_alls(&self) -> impl Iterator<Item = RuleId> {
        (0..self.rules.len()).filter(|&rule| self.rules[rule].is_catch_all())
    }

    /// Whether some request could be left with nowhere to go.
    pub(crate) fn lacks_fallback(&self) -> bool {
        self.fallback.is_none() && self.catch_alls().next().is_none() && !self.has_malformed_catch_all
    }

    /// From 1, for messages.
    pub(crate) fn line_of(&self, span: Span) -> usize {
        self.document.text().line_of(span.start()) + 1
    }

    pub(crate) fn names(&self, rules: &[RuleId]) -> Vec<&str> {
        rules.iter().map(|&rule| self.rules[rule].name.text.as_str()).collect()
    }
}
