//! A fault as a check reports it, before settings and suppressions have their say.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_syntax::{Span, unicode_form};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::fix::{Demand, Fix};
use crate::page::printable;
use crate::{Check, Severity};

type MakeFixes = Arc<dyn Fn(&Snapshot, Demand) -> Vec<Fix> + Send + Sync>;

/// The detail of a finding that a file does not parse. Its message says so, and gives the cause after a colon.
#[derive(Serialize)]
pub struct DoesNotParse;

#[derive(Clone)]
pub struct Finding {
    pub check: &'static Check,
    pub severity: Severity,
    pub path: PathBuf,
    pub span: Span,
    pub message: String,
    pub related: Vec<(PathBuf, Span, String)>,
    /// Whether what it marks has no effect, so that an editor may fade it.
    pub is_faded: bool,
    /// For programs that read the output. Kleene itself reads only `details`.
    pub(crate) data: Map<String, Value>,
    details: Vec<Arc<dyn Any + Send + Sync>>,
    pub fixes: Option<MakeFixes>,
}

impl Finding {
    pub fn new(check: &'static Check, path: &Path, span: Span, message: &str) -> Finding {
        let remark = unicode_form::remark_on(message).map(|remark| format!(" {remark}"));
        Finding {
            check,
            severity: check.severity,
            path: path.to_owned(),
            span,
            message: printable(message).into_owned() + &remark.unwrap_or_default(),
            related: Vec::new(),
            is_faded: false,
            data: Map::new(),
            details: Vec::new(),
            fixes: None,
        }
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Finding {
        self.severity = severity;
        self
    }

    pub fn fade(&mut self) -> &mut Finding {
        self.is_faded = true;
        self
    }

    /// Points to another place in the same file. The message must name it too, since Helix shows no such links.
    pub fn related(&mut self, span: Span, message: impl AsRef<str>) -> &mut Finding {
        self.related_in(&self.path.clone(), span, message)
    }

    pub fn related_in(&mut self, path: &Path, span: Span, message: impl AsRef<str>) -> &mut Finding {
        self.related.push((path.to_owned(), span, printable(message.as_ref()).into_owned()));
        self
    }

    /// Adds a field to `data`, unless the value is null.
    pub fn data(&mut self, key: &str, value: impl Into<Value>) -> &mut Finding {
        self.data.extend(Some(value.into()).filter(|value| !value.is_null()).map(|value| (key.to_owned(), value)));
        self
    }

    /// Adds something that a report or a fix will ask for by its type. The fields that it serializes to go into `data`.
    pub fn detail(&mut self, detail: impl Serialize + Any + Send + Sync) -> &mut Finding {
        if let Ok(Value::Object(fields)) = serde_json::to_value(&detail) {
            self.data.extend(fields.into_iter().filter(|(_, value)| !value.is_null()));
        }
        self.details.push(Arc::new(detail));
        self
    }

    /// The last detail of a type.
    pub fn get<Detail: Any>(&self) -> Option<&Detail> {
        self.details.iter().rev().find_map(|detail| detail.downcast_ref())
    }

    /// Sets how to compute the fixes, which happens only when someone asks for them.
    pub fn fixes<Fixes: IntoIterator<Item = Fix>>(
        &mut self,
        make: impl Fn(&Snapshot) -> Fixes + Send + Sync + 'static,
    ) -> &mut Finding {
        self.fixes = Some(Arc::new(move |snapshot, _| make(snapshot).into_iter().collect()));
        self
    }

    /// The same for unsafe fixes that take a search, which is spared when only safe ones are wanted.
    pub fn search_fixes<Fixes: IntoIterator<Item = Fix>>(
        &mut self,
        search: impl Fn(&Snapshot) -> Fixes + Send + Sync + 'static,
    ) -> &mut Finding {
        let make = move |snapshot: &Snapshot, demand| match demand {
            Demand::Safe => Vec::new(),
            Demand::InBulk | Demand::AtCursor => search(snapshot).into_iter().collect(),
        };
        self.fixes = Some(Arc::new(make));
        self
    }

    /// For fixes that are cheap enough to make at once.
    pub fn offer(&mut self, fixes: impl IntoIterator<Item = Fix>) -> &mut Finding {
        let fixes: Vec<Fix> = fixes.into_iter().collect();
        if fixes.is_empty() { self } else { self.fixes(move |_| fixes.clone()) }
    }
}
