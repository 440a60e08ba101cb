//! A mapping as it is written, whatever its dialect.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use kleene_syntax::Span;
use kleene_syntax::yaml::{Document, Entry, Node};
use serde_json::Value;

use crate::wording::code;

pub(super) type FlagId = usize;
pub(super) type RuleId = usize;
pub(super) type OutcomeId = usize;

pub(super) const FLAGS_KEY: &str = "intent_flags";
pub(super) const RULES_KEYS: &[&str] = &["rules", "intent_rules"];
pub(super) const CONDITION_KEYS: &[&str] = &["condition", "conditions"];
pub(super) const FALLBACK_KEYS: &[&str] = &["fallback", "fallback_action"];

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) text: String,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Truth {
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

pub(super) struct Mapping {
    pub(super) path: PathBuf,
    pub(super) document: Arc<Document>,
    /// False if the flags or the rules are missing or too many, so that nothing can be analysed.
    pub(super) is_usable: bool,
    pub(super) over_limit: Option<(Span, String)>,
    /// What does not have the shape of a mapping.
    pub(super) faults: Vec<ShapeFault>,
    pub(super) flags: Vec<Flag>,
    pub(super) rules: Vec<Rule>,
    /// What malformed rules name, so that leaving them out does not make skills and flags look unused.
    pub(super) names_in_malformed_rules: Vec<String>,
    /// Whether a malformed rule has no conditions, so that the mapping is not said to lack a catch-all.
    pub(super) has_malformed_catch_all: bool,
    pub(super) fallback: Option<Fallback>,
    pub(super) outcomes: Vec<Outcome>,
    /// The `actions:` table.
    pub(super) table: Vec<TableAction>,
}

pub(super) struct ShapeFault {
    pub(super) span: Span,
    pub(super) message: String,
    /// The key that was probably meant at `span`.
    pub(super) meant: Option<&'static str>,
}

pub(super) struct Flag {
    pub(super) name: Token,
    pub(super) keywords: Vec<Token>,
    pub(super) negative_keywords: Vec<Token>,
    pub(super) is_malformed: bool,
}

pub(super) struct Rule {
    /// Its place in the list, where malformed rules count too.
    pub(super) item: usize,
    pub(super) span: Span,
    pub(super) name: Token,
    pub(super) action: Token,
    pub(super) outcome: OutcomeId,
    pub(super) priority: Option<f64>,
    /// As written, `U` included.
    pub(super) conditions: Vec<WrittenCondition>,
    /// Whether it writes `conditions` for the source's `condition`.
    pub(super) uses_plural_key: bool,
}

pub(super) struct WrittenCondition {
    pub(super) name: Token,
    /// `None` for an undeclared flag.
    pub(super) flag: Option<FlagId>,
    pub(super) value: Token,
    /// `None` where the value cannot be made out.
    pub(super) meaning: Option<Truth>,
}

pub(super) struct Fallback {
    pub(super) action: Token,
    pub(super) outcome: OutcomeId,
}

/// An action with its `params`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Outcome {
    pub(super) action: String,
    /// With sorted keys. Null if there are none.
    pub(super) params: Value,
}

pub(super) struct TableAction {
    pub(super) name: Token,
    /// The skills that it invokes.
    pub(super) skills: Vec<Token>,
}

impl Outcome {
    /// `ship` or `ship (mode: full)`.
    pub(super) fn plain(&self) -> String {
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
    pub(super) fn label(&self) -> String {
        code(&self.name.text)
    }

    /// The conditions other than `U`.
    pub(super) fn effective(&self) -> impl Iterator<Item = &WrittenCondition> + Clone {
        self.conditions.iter().filter(|condition| condition.meaning != Some(Truth::Unknown))
    }

    pub(super) fn is_catch_all(&self) -> bool {
        self.effective().next().is_none()
    }

    /// Whether every condition can be understood, without which nothing is claimed about where the rule wins.
    pub(super) fn is_judgeable(&self) -> bool {
        self.effective().all(|condition| condition.flag.is_some() && condition.meaning.is_some())
    }
}

impl Mapping {
    pub(super) fn root(&self) -> Node<'_> {
        self.document.root()
    }

    pub(super) fn flags_entry(&self) -> Option<Entry<'_>> {
        self.root().entry(FLAGS_KEY)
    }

    pub(super) fn rules_entry(&self) -> Option<Entry<'_>> {
        self.root().entry_of(RULES_KEYS)
    }

    /// The token for a finding about the rules as a whole.
    pub(super) fn rules_key(&self) -> Span {
        self.rules_entry().map(|rules| rules.key.span()).unwrap_or_default()
    }

    pub(super) fn flag_node(&self, flag: FlagId) -> Option<Node<'_>> {
        self.flags_entry()?.value.get(&self.flags[flag].name.text)
    }

    pub(super) fn rule_node(&self, rule: RuleId) -> Option<Node<'_>> {
        self.rules_entry()?.value.items().nth(self.rules[rule].item)
    }

    pub(super) fn conditions_node(&self, rule: RuleId) -> Option<Node<'_>> {
        Some(
            self.rule_node(rule)
                .filter(|node| !node.is_alias())?
                .entry_of(CONDITION_KEYS)
                .filter(|entry| !entry.merged)?
                .value,
        )
    }

    pub(super) fn outcome_of(&self, rule: RuleId) -> &Outcome {
        &self.outcomes[self.rules[rule].outcome]
    }

    pub(super) fn catch_alls(&self) -> impl Iterator<Item = RuleId> {
        (0..self.rules.len()).filter(|&rule| self.rules[rule].is_catch_all())
    }

    /// Whether some request could be left with nowhere to go.
    pub(super) fn lacks_fallback(&self) -> bool {
        self.fallback.is_none() && self.catch_alls().next().is_none() && !self.has_malformed_catch_all
    }

    /// From 1, for messages.
    pub(super) fn line_of(&self, span: Span) -> usize {
        self.document.text().line_of(span.start()) + 1
    }

    pub(super) fn names(&self, rules: &[RuleId]) -> Vec<&str> {
        rules.iter().map(|&rule| self.rules[rule].name.text.as_str()).collect()
    }
}
