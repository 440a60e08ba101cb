//! A fault as a check reports it, before settings and suppressions have their say.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::Span;
use serde_json::{Map, Value};

use crate::db::Snapshot;
use crate::fix::Fix;
use crate::page::printable;
use crate::{Check, Severity};

type MakeFixes = Arc<dyn Fn(&Snapshot) -> Vec<Fix> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) check: &'static Check,
    pub(crate) severity: Severity,
    pub(crate) path: PathBuf,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) related: Vec<(PathBuf, Span, String)>,
    pub(crate) data: Map<String, Value>,
    pub(crate) fixes: Option<MakeFixes>,
}

impl Finding {
    pub(crate) fn new(check: &'static Check, path: &Path, span: Span, message: &str) -> Finding {
        Finding {
            check,
            severity: check.severity,
            path: path.to_owned(),
            span,
            message: printable(message).into_owned(),
            related: Vec::new(),
            data: Map::new(),
            fixes: None,
        }
    }

    pub(crate) fn severity(&mut self, severity: Severity) -> &mut Finding {
        self.severity = severity;
        self
    }

    /// Points to another place in the same file. The message must name it too, since Helix shows no such links.
    pub(crate) fn related(&mut self, span: Span, message: impl AsRef<str>) -> &mut Finding {
        self.related_in(&self.path.clone(), span, message)
    }

    pub(crate) fn related_in(&mut self, path: &Path, span: Span, message: impl AsRef<str>) -> &mut Finding {
        self.related.push((path.to_owned(), span, printable(message.as_ref()).into_owned()));
        self
    }

    /// Adds a field to `data`, unless the value is null.
    pub(crate) fn data(&mut self, key: &str, value: impl Into<Value>) -> &mut Finding {
        self.data.extend(Some(value.into()).filter(|value| !value.is_null()).map(|value| (key.to_owned(), value)));
        self
    }

    /// Sets how to compute the fixes, which happens only when someone asks for them.
    pub(crate) fn fixes<Fixes: IntoIterator<Item = Fix>>(
        &mut self,
        make: impl Fn(&Snapshot) -> Fixes + Send + Sync + 'static,
    ) -> &mut Finding {
        self.fixes = Some(Arc::new(move |snapshot| make(snapshot).into_iter().collect()));
        self
    }

    /// For fixes that are cheap enough to make at once.
    pub(crate) fn offer(&mut self, fixes: impl IntoIterator<Item = Fix>) -> &mut Finding {
        let fixes: Vec<Fix> = fixes.into_iter().collect();
        if fixes.is_empty() { self } else { self.fixes(move |_| fixes.clone()) }
    }
}
