//! What is said of each fault. A baseline knows a finding by its message, so these words must stay.

use kleene_syntax::yaml::{Error, ErrorKind};

use super::{Fault, FaultKind};

/// What a fault costs.
#[derive(Clone, Copy)]
pub enum Consequence<'a> {
    /// What the hosts are known to do, as a sentence. It may be empty.
    ByHost(&'a str),
    /// Where that is not known host by host, a clause such as "its fields are lost".
    Loss(&'a str),
}

impl Fault<'_> {
    pub fn message(&self, outcome: Consequence<'_>) -> String {
        match outcome {
            Consequence::ByHost("") => format!("{} {}", self.statement(), self.advice()),
            Consequence::ByHost(sentence) => format!("{} {sentence} {}", self.statement(), self.advice()),
            Consequence::Loss(loss) => self.message_with_loss(loss),
        }
    }

    fn message_with_loss(&self, loss: &str) -> String {
        match self.kind {
            FaultKind::Late => {
                "Front matter must start on the first line, or a host may take it for text. Move it up.".to_owned()
            }
            FaultKind::Unclosed => format!("This front matter is never closed, so {loss}. End it with `---`."),
            FaultKind::NotAMap => format!("{} So {loss}. {}", self.statement(), self.advice()),
            FaultKind::Yaml(error) | FaultKind::Unindented { error, .. } => {
                format!("{} So {loss}. {}", not_yaml(error), error.kind.advice())
            }
        }
    }

    fn statement(&self) -> String {
        match self.kind {
            FaultKind::Late => {
                let is_blank = self.text()[self.before_opening()].trim().is_empty();
                let what = if is_blank { "White space" } else { "Other text" };
                format!("{what} stands before the front matter, so hosts do not see it.")
            }
            FaultKind::Unclosed => "This front matter is never closed.".to_owned(),
            FaultKind::NotAMap => {
                format!("The front matter is {}, and not a map of keys.", self.front_matter.yaml.root().describe())
            }
            FaultKind::Yaml(error) => not_yaml(error),
            FaultKind::Unindented { .. } => {
                "This quoted value goes on in lines that are not indented, so a strict YAML reader drops the skill."
                    .to_owned()
            }
        }
    }

    fn advice(&self) -> String {
        match self.kind {
            FaultKind::Late => "Make `---` the very first line.".to_owned(),
            FaultKind::Unclosed => format!("Add a `---` line after line {}.", self.last_line() + 1),
            FaultKind::NotAMap => "Write each line as `key: value`, with a space after the colon.".to_owned(),
            FaultKind::Yaml(Error { kind: kind @ ErrorKind::DuplicateKey { first, .. }, .. }) => {
                format!("{} The first is on line {}.", kind.advice(), self.text().line_of(first.start()) + 1)
            }
            FaultKind::Yaml(error) => error.kind.advice().to_owned(),
            FaultKind::Unindented { .. } => "Indent them.".to_owned(),
        }
    }
}

fn not_yaml(error: &Error) -> String {
    format!("The front matter is not valid YAML: {}.", error.kind)
}

#[cfg(test)]
mod tests {
    use kleene_syntax::Text;
    use kleene_syntax::front_matter::FrontMatter;

    use super::Consequence;
    use crate::front_matter::{delimiter_faults, yaml_faults};

    #[test]
    fn the_words_are_those_that_baselines_hold() {
        for (text, by_host, with_loss) in [
            (
                "\n---\nname: a\n---\n",
                "White space stands before the front matter, so hosts do not see it. It fails. Make `---` the very first line.",
                "Front matter must start on the first line, or a host may take it for text. Move it up.",
            ),
            (
                "---\nname: a\n\n# Title\n",
                "This front matter is never closed. It fails. Add a `---` line after line 2.",
                "This front matter is never closed, so it is lost. End it with `---`.",
            ),
            (
                "---\n- a\n---\n",
                "The front matter is a list, and not a map of keys. It fails. Write each line as `key: value`, with a space after the colon.",
                "The front matter is a list, and not a map of keys. So it is lost. Write each line as `key: value`, with a space after the colon.",
            ),
            (
                "---\na: 1\na: 2\n---\n",
                "The front matter is not valid YAML: the key `a` is repeated. It fails. Remove or rename one of them. The first is on line 2.",
                "The front matter is not valid YAML: the key `a` is repeated. So it is lost. Remove or rename one of them.",
            ),
            (
                "---\na: \"One.\nAnd two.\"\n---\n",
                "This quoted value goes on in lines that are not indented, so a strict YAML reader drops the skill. It fails. Indent them.",
                "The front matter is not valid YAML: this `\"` is never closed. So it is lost. Close it, or put the whole value in quotes.",
            ),
        ] {
            let front_matter = FrontMatter::find(&Text::new(text)).unwrap();
            let messages: Vec<[String; 2]> = delimiter_faults(&front_matter)
                .chain(yaml_faults(&front_matter))
                .map(|fault| {
                    [Consequence::ByHost("It fails."), Consequence::Loss("it is lost")].map(|it| fault.message(it))
                })
                .collect();
            assert_eq!(messages, [[by_host, with_loss]]);
        }
    }
}
