//! A mapping's report: five dimensions, the coverage score, summaries and what to mend.

pub(crate) mod graph;

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_lint::{Diagnose, Diagnostic, Finding, Group, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::{Config, Settings};
use kleene_syntax::wording::count;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use crate::Context;
use crate::details::Rules;

/// Each dimension with its checks. Any other check belongs to the first.
const DIMENSIONS: [(&str, &[&str]); 5] = [
    ("Structure", &[]),
    (
        "Coverage",
        &[
            "skill_coverage",
            "action_target",
            "fallback_present",
            "non_fallback_reachability",
            "trigger_misroute",
            "expectation",
        ],
    ),
    (
        "Collisions",
        &[
            "subset_collision",
            "ambiguous_collision",
            "priority_conflict",
            "duplicate_rule",
            "ambiguous_match",
            "partial_match_wins",
        ],
    ),
    (
        "Gaps",
        &[
            "keyword_coverage",
            "unhandled_combination",
            "unhandled_combinations",
            "missing_negative_keywords",
            "dead_keyword",
            "unused_flag",
            "empty_flag",
        ],
    ),
    (
        "3VL Semantics",
        &[
            "invalid_condition_value",
            "undeclared_flag",
            "ranking_tie",
            "redundant_rules",
            "empty_conditions",
            "shadowed_rule",
            "broad_swallows_specific",
        ],
    ),
];

/// A summary's title, its key in JSON, and its lines: a label and the check that it counts.
type Summary = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const SUMMARIES: [Summary; 2] = [
    (
        "Collisions",
        "collisions",
        &[
            ("Subset collisions", "subset_collision"),
            ("Compatible pairs", "ambiguous_collision"),
            ("Priority conflicts", "priority_conflict"),
            ("Ambiguous matches", "ambiguous_match"),
            ("Partial matches that win", "partial_match_wins"),
            ("Duplicate rules", "duplicate_rule"),
        ],
    ),
    (
        "3VL Semantics",
        "semantics",
        &[
            ("Invalid values", "invalid_condition_value"),
            ("Undeclared flags", "undeclared_flag"),
            ("Ranking ties", "ranking_tie"),
            ("Shadowed rules", "shadowed_rule"),
            ("Broad rules with the better priority", "broad_swallows_specific"),
            ("Rules without conditions", "empty_conditions"),
        ],
    ),
];

/// How many notes of one check the page lists. JSON and YAML have them all.
const MOST_NOTES: usize = 10;

fn dimension_of(found: &Diagnostic) -> &'static str {
    DIMENSIONS.iter().find(|(_, checks)| checks.contains(&found.check().name())).unwrap_or(&DIMENSIONS[0]).0
}

pub(crate) fn report(snapshot: &Snapshot, path: &Path, diagnose: Diagnose) -> Report {
    let base = Config::of(snapshot).base();
    let context = Context::new(snapshot, path).filter(|context| context.mapping().is_usable);
    let findings = findings(snapshot, path, diagnose);
    let notes = context.as_ref().map(notes).unwrap_or_default();
    let passed = findings.iter().all(|found| found.severity() != Severity::Error);

    let mut page = Page::default();
    page.heading(1, format!("Intent mapping {}: {}", relative(path, base), status(findings.iter())));
    let mut data = Map::new();
    let header = [
        ("version", json!(1)),
        ("family", json!("intent")),
        ("path", json!(relative(path, base))),
        ("status", json!(status(findings.iter()))),
    ];
    data.extend(header.map(|(key, value)| (key.to_owned(), value)));
    data.insert("dimensions".into(), dimensions(&mut page, &findings, context.is_some()));
    if let Some(context) = &context {
        page.paragraph(context.routing.describe_engine());
        data.insert("engine".into(), json!(context.routing.engine()));
        data.insert("priority".into(), json!(context.routing.direction));
        data.insert("coverage".into(), coverage(&mut page, context));
        for summary in SUMMARIES {
            data.insert(summary.1.into(), summarise(&mut page, summary, &findings, &notes));
        }
    }

    let issues: Vec<Value> = findings.iter().map(|found| issue_json(snapshot, found)).collect();
    for (severity, title) in
        Severity::ALL.into_iter().zip(["Errors (must fix)", "Warnings (should fix)", "Info (observations)"])
    {
        let items: Vec<String> = findings
            .iter()
            .zip(&issues)
            .filter(|(found, _)| found.severity() == severity)
            .map(|(found, issue)| item(base, found, issue))
            .collect();
        if !items.is_empty() {
            page.heading(2, title).list(items);
        }
    }
    list_notes(&mut page, &notes);
    data.insert("issues".into(), issues.into());
    let note = |note: &Diagnostic| json!({"code": note.code(), "dimension": dimension_of(note), "message": note.message(), "data": note.data()});
    data.insert("notes".into(), notes.iter().map(note).collect());
    Report { passed, page, data: data.into() }
}

/// The findings of the mapping, and those about it in its skills.
fn findings(snapshot: &Snapshot, path: &Path, diagnose: Diagnose) -> Vec<Diagnostic> {
    let own = diagnose(snapshot, path);
    let in_skills =
        own.members.iter().filter(|member| *member != path).flat_map(|member| diagnose(snapshot, member).diagnostics);
    let about_it: Vec<Diagnostic> = in_skills
        .filter(|found| found.check().family() == "intent" && found.related.iter().any(|(place, _)| place.path == path))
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
        let rules = finding.get::<Rules>().filter(|_| finding.check.name() != "shadowed_rule");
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

fn status<'a>(findings: impl Iterator<Item = &'a Diagnostic>) -> &'static str {
    match findings.map(Diagnostic::severity).min() {
        Some(Severity::Error) => "FAIL",
        Some(Severity::Warning) => "WARN",
        Some(Severity::Info) | None => "PASS",
    }
}

fn dimensions(page: &mut Page, findings: &[Diagnostic], was_analysed: bool) -> Value {
    let rows = DIMENSIONS.map(|(name, _)| {
        let own = || findings.iter().filter(|found| dimension_of(found) == name);
        let status = if was_analysed || name == DIMENSIONS[0].0 { status(own()) } else { "SKIP" };
        (name, status, Severity::ALL.map(|severity| own().filter(|found| found.severity() == severity).count()))
    });
    let cells = |(name, status, counts): &(&str, &str, [usize; 3])| {
        [name.to_string(), status.to_string()].into_iter().chain(counts.map(|count| count.to_string())).collect()
    };
    page.table(&["Dimension", "Status", "Errors", "Warnings", "Info"], rows.iter().map(cells));
    let json = |(name, status, [errors, warnings, info]): (&str, &str, [usize; 3])| json!({"dimension": name, "status": status, "errors": errors, "warnings": warnings, "info": info});
    rows.into_iter().map(json).collect()
}

fn coverage(page: &mut Page, context: &Context<'_>) -> Value {
    let total = context.targets.skills().len();
    let covered = (0..total).filter(|&skill| !context.targets.rules_for(skill).is_empty()).count();
    let score =
        (total > 0 && context.targets.is_certain()).then(|| (1000.0 * covered as f64 / total as f64).round() / 10.0);
    let has_fallback = !context.mapping().lacks_fallback();
    page.heading(
        2,
        score.map_or("Coverage: no score, since the skills are not known".to_owned(), |score| {
            format!("Coverage: {score}%")
        }),
    );
    page.list([
        format!("Skills with a rule: {covered} of {total}"),
        format!("Fallback: {}", if has_fallback { "present" } else { "MISSING" }),
    ]);
    json!({"score": score, "skills_with_rules": covered, "total_skills": total, "fallback_present": has_fallback})
}

fn summarise(page: &mut Page, (title, _, lines): Summary, findings: &[Diagnostic], notes: &[Diagnostic]) -> Value {
    let counts = lines.iter().map(|&(label, name)| {
        let [reported, noted] =
            [findings, notes].map(|all| all.iter().filter(|found| found.check().name() == name).count());
        (label, name, reported, noted)
    });
    page.heading(2, title).list(counts.clone().map(|(label, _, reported, noted)| match noted {
        0 => format!("{label}: {reported}"),
        _ => format!("{label}: {reported}, and {noted} only under `strict`"),
    }));
    counts.map(|(_, name, reported, noted)| (name, json!({"reported": reported, "noted": noted}))).collect()
}

fn issue_json(snapshot: &Snapshot, found: &Diagnostic) -> Value {
    let mut issue = json!(found.record(snapshot, Config::of(snapshot).base()));
    issue["dimension"] = dimension_of(found).into();
    issue
}

fn item(base: &Path, found: &Diagnostic, issue: &Value) -> String {
    let titles = issue["fixes"].as_array().into_iter().flatten().filter_map(|fix| fix["title"].as_str());
    let fixes: String = titles
        .enumerate()
        .map(|(index, title)| format!(" {}: {title}.", if index == 0 { "Fix" } else { "Or" }))
        .collect();
    format!(
        "{} ({}, {}): {}{fixes}",
        dimension_of(found),
        found.check().name(),
        found.place.label(base),
        found.message()
    )
}

fn list_notes(page: &mut Page, notes: &[Diagnostic]) {
    if !notes.is_empty() {
        page.heading(2, "Notes (reported only under `strict`)");
    }
    for group in notes.chunk_by(|a, b| a.code() == b.code()) {
        let more = (group.len() > MOST_NOTES)
            .then(|| format!("And {}, which `--format json` lists.", count(group.len() - MOST_NOTES, "other")));
        page.heading(3, group[0].check().name())
            .list(group.iter().take(MOST_NOTES).map(|note| note.message().to_owned()).chain(more));
    }
}
