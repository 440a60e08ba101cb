//! Stage 1: the conditional branches of a source file.

mod grammar;
pub(crate) mod vocabulary;
mod walk;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use kleene_db::{Query, ReadError, Snapshot, SourceError};
use kleene_lint::digest::digest;
use kleene_project::paths::relative;
use kleene_syntax::source_code::{Language, other_language};
use kleene_syntax::wording::whole_code;
use kleene_syntax::{Span, Text, pattern};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::condition;
use super::record::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BranchKind {
    If,
    ElseIf,
    Conditional,
    /// `condition && <Element/>`.
    Element,
    Arm,
}

pub(crate) struct Branch {
    pub(crate) kind: BranchKind,
    /// From 1: that of the keyword, or in an expression that of the condition.
    pub(crate) line: usize,
    /// For an arm, its pattern and guard.
    pub(crate) span: Span,
    /// The condition on one line, without comments.
    pub(crate) quote: String,
    /// What an arm's pattern is matched against.
    pub(crate) subject: Option<String>,
    /// Empty outside every function.
    pub(crate) function: Arc<str>,
    pub(crate) record: Record,
}

impl Branch {
    /// What identical conditions share.
    pub(crate) fn key(&self) -> String {
        self.subject.as_ref().map_or_else(|| condition::key(&self.quote), |it| condition::arm_key(it, &self.quote))
    }

    /// The condition as a document quotes it.
    pub(crate) fn quoted(&self) -> String {
        let subject = self.subject.as_deref().map(|subject| format!(" matches {}", whole_code(subject)));
        whole_code(&self.quote) + &subject.unwrap_or_default()
    }
}

/// Why some or all of a file's branches are not known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SourceProblem {
    Missing,
    Unsupported(String),
    Unreadable(String),
    Limit(String),
    /// With its line, from 1.
    Syntax(usize),
}

impl SourceProblem {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            SourceProblem::Missing | SourceProblem::Unreadable(_) => "unreadable",
            SourceProblem::Unsupported(_) => "unsupported_language",
            SourceProblem::Limit(_) => "limit",
            SourceProblem::Syntax(_) => "syntax_error",
        }
    }

    /// What to say after the file's name.
    pub(crate) fn describe(&self) -> String {
        match self {
            SourceProblem::Missing => "does not exist".to_owned(),
            SourceProblem::Unsupported(language) => {
                format!("is in an unsupported language ({language}); Kleene reads {}", Language::NAMES)
            }
            SourceProblem::Unreadable(cause) | SourceProblem::Limit(cause) => format!("is not read: {cause}"),
            SourceProblem::Syntax(line) => {
                format!(
                    "has a syntax error at line {line}, or syntax that Kleene does not know, so only the branches that can be read are known"
                )
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Branches {
    pub(crate) text: Text,
    /// In order of position.
    pub(crate) all: Vec<Branch>,
    /// Python's docstrings too.
    pub(crate) comments: Vec<Span>,
    pub(crate) problem: Option<SourceProblem>,
    /// By each key that a document may quote a branch with.
    by_key: FxHashMap<String, Vec<usize>>,
    squeezed: OnceLock<String>,
}

impl Query for Branches {
    fn compute(snapshot: &Snapshot, path: &Path) -> Branches {
        Branches::read(snapshot, path)
            .unwrap_or_else(|problem| Branches { problem: Some(problem), ..Branches::default() })
    }
}

impl Branches {
    pub(crate) fn quoted_by(&self, key: &str) -> &[usize] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// The text without its white space.
    pub(crate) fn squeezed(&self) -> &str {
        self.squeezed.get_or_init(|| self.text.split_whitespace().collect())
    }

    fn read(snapshot: &Snapshot, path: &Path) -> Result<Branches, SourceProblem> {
        if !snapshot.is_file(path) {
            return Err(SourceProblem::Missing);
        }
        let language = Language::of(path).ok_or_else(|| {
            let ending = path.extension().map(|ending| format!(".{}", ending.display()));
            SourceProblem::Unsupported(
                other_language(path).map(str::to_owned).or(ending).unwrap_or("no extension".into()),
            )
        })?;
        let text = snapshot.try_source(path).map(|source| source.text).map_err(|error| match error {
            SourceError::Read(error @ ReadError::TooLarge) => SourceProblem::Limit(error.to_string()),
            error => SourceProblem::Unreadable(error.to_string()),
        })?;
        snapshot.parse(path, &text, move |text| Branches::find(text.clone(), language))
    }

    fn find(text: Text, language: Language) -> Result<Branches, SourceProblem> {
        let found = walk::find(&text, language).map_err(|refusal| SourceProblem::Limit(refusal.to_string()))?;

        let one_line = |span: Span| condition::one_line(&text, span, &found.comments);
        let branch = |(syntax, scope): &(grammar::BranchSyntax, walk::Scope)| Branch {
            kind: syntax.kind,
            line: text.line_of(syntax.start) + 1,
            span: syntax.condition,
            quote: one_line(syntax.condition),
            subject: syntax.subject.map(one_line),
            function: scope.name.clone(),
            record: Record {
                function: scope.identity.clone(),
                body: digest([&text[syntax.body]]),
                ..Record::default()
            },
        };
        let mut all: Vec<Branch> = found.branches.iter().map(branch).collect();
        let keys: Vec<String> = all.iter().map(Branch::key).collect();
        let mut around: Vec<(Span, u32)> = Vec::new();
        for (((syntax, _), key), branch) in found.branches.iter().zip(&keys).zip(&mut all) {
            while around.pop_if(|(body, _)| !body.contains(syntax.condition)).is_some() {}
            let outer = around.last().map(|(_, digest)| digest.to_string()).unwrap_or_default();
            branch.record.within = digest([&*outer, syntax.preamble.map_or("", |preamble| &text[preamble])]);
            around.push((syntax.body, digest([&*branch.record.within.to_string(), key])));
        }
        complete_records(&mut all, &keys);

        let mut by_key: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, (branch, key)) in all.iter().zip(keys).enumerate() {
            let mut spellings = vec![key, condition::key(&branch.quote), condition::key(&text[branch.span])];
            spellings.extend(branch.subject.as_ref().map(|it| condition::key(&format!("{it} === {}", branch.quote))));
            spellings.sort();
            spellings.dedup();
            spellings.into_iter().for_each(|key| by_key.entry(key).or_default().push(index));
        }
        let problem = found.error.map(|offset| SourceProblem::Syntax(text.line_of(offset) + 1));
        Ok(Branches { text, all, comments: found.comments, problem, by_key, squeezed: OnceLock::new() })
    }
}

/// Whether a source file is a test, by a word of its path.
pub(crate) fn is_test(path: &Path, root: &Path) -> bool {
    pattern!(r"(^|[/._])(tests?|specs?)[/._]").is_match(&relative(path, root))
}

/// Fills in what each record says about the other branches.
fn complete_records(all: &mut [Branch], keys: &[String]) {
    let mut lists: FxHashMap<Arc<str>, Vec<&str>> = FxHashMap::default();
    let mut copies: FxHashMap<&str, usize> = FxHashMap::default();
    let mut twins: FxHashMap<(&str, Arc<str>), usize> = FxHashMap::default();
    let mut alike: FxHashMap<(&str, Arc<str>, u32), usize> = FxHashMap::default();
    let mut together = alike.clone();
    for (Branch { record, .. }, key) in all.iter_mut().zip(keys) {
        *together.entry((key, record.function.clone(), record.within)).or_default() += 1;
        lists.entry(record.function.clone()).or_default().push(key);
        *copies.entry(key).or_default() += 1;
        *alike.entry((key, record.function.clone(), record.body)).or_default() += 1;
        let seen = twins.entry((key, record.function.clone())).or_default();
        *seen += 1;
        record.place = *seen;
    }
    let lists: FxHashMap<Arc<str>, u32> = lists.into_iter().map(|(function, keys)| (function, digest(keys))).collect();
    for (Branch { record, .. }, key) in all.iter_mut().zip(keys) {
        record.twins = twins[&(&**key, record.function.clone())];
        let together = together[&(&**key, record.function.clone(), record.within)];
        record.within = digest([&*record.within.to_string(), &together.to_string()]);
        record.copies = copies[&**key];
        record.conditions = lists[&record.function];
        record.alike = alike[&(&**key, record.function.clone(), record.body)];
    }
}
