//! A mapping's report: five dimensions, the coverage score, summaries and what to mend.

mod dimension;
pub(crate) mod graph;
mod page;
pub(crate) mod route;

use std::path::Path;

pub(crate) use dimension::{Dimension, Tally};
use kleene_db::Snapshot;
use kleene_lint::record::FindingRecord;
use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Diagnostic, Family, Finding, Group, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::{Config, Direction, Engine, Settings};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::checks::shadowed_rule;
use crate::details::Rules;
use crate::{Context, Intent};

#[derive(Serialize)]
struct MappingReport {
    version: u32,
    family: &'static str,
    path: String,
    status: Status,
    dimensions: [DimensionRow; 5],
    /// Missing for a mapping that cannot route.
    #[serde(flatten)]
    analysis: Option<Analysis>,
    issues: Vec<Issue>,
    notes: Vec<Note>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Pass,
    Warn,
    Fail,
    Skip,
}

#[derive(Serialize)]
struct DimensionRow {
    dimension: Dimension,
    status: Status,
    errors: usize,
    warnings: usize,
    info: usize,
}

#[derive(Serialize)]
struct Analysis {
    #[serde(skip)]
    engine_in_words: String,
    engine: Engine,
    priority: Direction,
    coverage: Coverage,
    collisions: Summary,
    semantics: Summary,
}

#[derive(Serialize)]
struct Coverage {
    /// In per cent, if the skills are known.
    score: Option<f64>,
    skills_with_rules: usize,
    total_skills: usize,
    fallback_present: bool,
}

/// In JSON, a map by the name of each check.
struct Summary(Vec<Count>);

#[derive(Serialize)]
struct Count {
    #[serde(skip)]
    check: &'static Check,
    #[serde(skip)]
    label: &'static str,
    reported: usize,
    noted: usize,
}

#[derive(Serialize)]
struct Issue {
    #[serde(flatten)]
    finding: FindingRecord,
    dimension: Dimension,
    #[serde(skip)]
    check: &'static Check,
}

/// What only `strict` would report.
#[derive(Serialize)]
struct Note {
    code: &'static str,
    dimension: Dimension,
    message: String,
    data: Map<String, Value>,
    #[serde(skip)]
    check: &'static Check,
}

pub(crate) fn report(snapshot: &Snapshot, path: &Path, diagnose: Diagnose) -> Report {
    let base = Config::of(snapshot).base();
    let context = Context::new(snapshot, path).filter(|context| context.mapping().is_usable);
    let findings = findings(snapshot, path, diagnose);
    let notes = context.as_ref().map(notes).unwrap_or_default();

    let issue = |found: &Diagnostic| Issue {
        finding: found.record(snapshot, base),
        dimension: Dimension::of(found),
        check: found.check(),
    };
    let note = |found: &Diagnostic| Note {
        code: found.code(),
        dimension: Dimension::of(found),
        message: found.message().to_owned(),
        data: found.data().clone(),
        check: found.check(),
    };
    let report = MappingReport {
        version: 1,
        family: Intent.name(),
        path: relative(path, base),
        status: Status::of(findings.iter()),
        dimensions: Dimension::ALL.map(|dimension| DimensionRow::new(dimension, &findings, context.is_some())),
        analysis: context.as_ref().map(|context| Analysis {
            engine_in_words: context.routing.describe_engine(),
            engine: context.routing.engine(),
            priority: context.routing.direction,
            coverage: Coverage::new(context),
            collisions: Summary::new(Dimension::Collisions, &findings, &notes),
            semantics: Summary::new(Dimension::Semantics, &findings, &notes),
        }),
        issues: findings.iter().map(issue).collect(),
        notes: notes.iter().map(note).collect(),
    };
    Report::new(report.status != Status::Fail, page::page(&report), &report)
}

/// The findings of the mapping, and those about it in its skills.
fn findings(snapshot: &Snapshot, path: &Path, diagnose: Diagnose) -> Vec<Diagnostic> {
    let own = diagnose(snapshot, path);
    let in_skills =
        own.members.iter().filter(|member| *member != path).flat_map(|member| diagnose(snapshot, member).diagnostics);
    let about_it: Vec<Diagnostic> = in_skills
        .filter(|found| {
            found.check().family() == Intent.name() && found.related.iter().any(|(place, _)| place.path == path)
        })
        .collect();
    [own.diagnostics, about_it].concat()
}

/// What only `strict` would report.
fn notes(context: &Context<'_>) -> Vec<Diagnostic> {
    let Some(strict) = Context::new(context.snapshot, &context.mapping().path).filter(|_| !context.is_strict) else {
        return Vec::new();
    };
    // A pair is known by its rules, any other finding by its place.
    let key = |finding: &Finding| {
        let rules = finding.get::<Rules>().filter(|_| finding.check.code != shadowed_rule::CHECK.code);
        (finding.check.code, rules.map(|it| it.rules.clone()), rules.is_none().then_some(finding.span))
    };
    let settings = Settings::of(context.snapshot, &context.mapping().path);
    let known: FxHashSet<_> = context
        .run(|check| check.group != Group::Strict || check.can_run(&settings))
        .findings
        .iter()
        .map(key)
        .collect();
    let all = Context { is_strict: true, ..strict }.run(|_| true).findings.into_iter();
    all.filter(|finding| !known.contains(&key(finding)))
        .map(|finding| Diagnostic::new(context.snapshot, finding))
        .collect()
}

impl Status {
    fn of<'a>(findings: impl Iterator<Item = &'a Diagnostic>) -> Status {
        match findings.map(Diagnostic::severity).min() {
            Some(Severity::Error) => Status::Fail,
            Some(Severity::Warning) => Status::Warn,
            Some(Severity::Info) | None => Status::Pass,
        }
    }
}

impl DimensionRow {
    fn new(dimension: Dimension, findings: &[Diagnostic], was_analysed: bool) -> DimensionRow {
        let own = || findings.iter().filter(|found| Dimension::of(found) == dimension);
        let status = if was_analysed || dimension == Dimension::Structure { Status::of(own()) } else { Status::Skip };
        let [errors, warnings, info] =
            Severity::ALL.map(|severity| own().filter(|found| found.severity() == severity).count());
        DimensionRow { dimension, status, errors, warnings, info }
    }
}

impl Coverage {
    fn new(context: &Context<'_>) -> Coverage {
        let total = context.targets.skills().len();
        let covered = (0..total).filter(|&skill| !context.targets.rules_for(skill).is_empty()).count();
        let is_known = total > 0 && context.targets.is_certain();
        Coverage {
            score: is_known.then(|| (1000.0 * covered as f64 / total as f64).round() / 10.0),
            skills_with_rules: covered,
            total_skills: total,
            fallback_present: !context.mapping().lacks_fallback(),
        }
    }
}

impl Summary {
    fn new(dimension: Dimension, findings: &[Diagnostic], notes: &[Diagnostic]) -> Summary {
        let count = |(check, label): (&'static Check, &'static str)| {
            let [reported, noted] =
                [findings, notes].map(|all| all.iter().filter(|found| found.code() == check.code).count());
            Count { check, label, reported, noted }
        };
        Summary(dimension.counted_checks().map(count).collect())
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|count| (count.check.name(), count)))
    }
}
