//! What is said of each fault.

use kleene_syntax::front_matter::is_invisible;
use kleene_syntax::yaml::{Error, ErrorKind};

use super::{Fault, FaultKind};

impl Fault<'_> {
    pub fn statement(&self) -> String {
        match self.kind {
            FaultKind::Late => {
                let is_blank = self.text()[self.before_opening()].chars().all(is_invisible);
                let what = if is_blank { "White space" } else { "Other text" };
                format!("{what} stands before the front matter.")
            }
            FaultKind::Unclosed if let Some(line) = self.front_matter.miswritten_close => {
                format!("Line {} does not close this front matter.", self.text().line_of(line.start()) + 1)
            }
            FaultKind::Unclosed => "This front matter is never closed.".to_owned(),
            FaultKind::NotAMap => {
                format!("The front matter is {}, and not a map of keys.", self.front_matter.yaml.root().describe())
            }
            FaultKind::Yaml(Error { kind: kind @ (ErrorKind::IdleTab | ErrorKind::UnicodeBreak), .. }) => {
                format!("Some readers of YAML stop here: {kind}.")
            }
            FaultKind::Yaml(error) => format!("The front matter is not valid YAML: {}.", error.kind),
            FaultKind::Unindented { .. } => "This value goes on in lines that are not indented.".to_owned(),
        }
    }

    pub fn advice(&self) -> String {
        match self.kind {
            FaultKind::Late => "Make `---` the very first line.".to_owned(),
            FaultKind::Unclosed if self.front_matter.miswritten_close.is_some() => "Make it `---` alone.".to_owned(),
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
