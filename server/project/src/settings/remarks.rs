//! What is left to say about some settings once they are read.

use kleene_syntax::Span;
use kleene_syntax::wording::did_you_mean;

#[derive(Debug, Default)]
pub struct Remarks {
    pub problems: Vec<Problem>,
    /// Only the layer that knows every check can tell whether these exist. One that does not has no effect.
    pub selectors: Vec<Selector>,
}

/// What is written as a check's code or as a family's name.
#[derive(Debug)]
pub struct Selector {
    pub text: String,
    pub span: Span,
}

/// Something wrong in the settings or in a directive.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    /// What was probably meant at `span`.
    pub suggestion: Option<String>,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem { span, message: message.into(), suggestion: None }
    }

    pub fn suggesting(span: Span, message: String, suggestion: Option<&str>, otherwise: &str) -> Problem {
        let advice = if suggestion.is_some() { did_you_mean(suggestion) } else { format!(" {otherwise}") };
        Problem { span, message: message + &advice, suggestion: suggestion.map(str::to_owned) }
    }
}
