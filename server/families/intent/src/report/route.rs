//! `kleene route` and `kleene route-diff`.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_project::paths::relative;
use kleene_project::settings::{Config, Direction, Engine};
use kleene_syntax::wording::{count, quoted};
use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

use crate::model::Mapping;
use crate::proof::Budget;
use crate::proof::diff::{Side, diff};
use crate::routing::{Cause, Route, Routing, Standing};

/// The rows of the ranking that text output shows. JSON has them all.
const MOST_ROWS: usize = 15;

#[derive(Serialize)]
struct RouteRecord<'a> {
    /// Each flag's value.
    #[serde(serialize_with = "as_map")]
    state: Vec<(&'a str, String)>,
    /// The keyword behind each flag that is not U.
    #[serde(serialize_with = "as_map")]
    set_by: Vec<(&'a str, Cause<'a>)>,
    #[serde(flatten)]
    result: ResultRecord<'a>,
    ranking: Vec<StandingRecord<'a>>,
    engine: Engine,
    priority: Direction,
}

#[derive(Serialize)]
struct ResultRecord<'a> {
    outcome: &'static str,
    action: Option<&'a str>,
    params: Option<&'a Value>,
    top: Vec<&'a str>,
}

#[derive(Serialize)]
struct StandingRecord<'a> {
    rule: &'a str,
    action: &'a str,
    hard: usize,
    soft: usize,
    effective: usize,
    priority: Option<Number>,
    excluded_by: Option<&'a str>,
    contends: bool,
}

#[derive(Serialize)]
struct DiffRecord<'a> {
    version: u32,
    equivalent: bool,
    complete: bool,
    differences: Vec<DifferenceRecord<'a>>,
}

#[derive(Serialize)]
struct DifferenceRecord<'a> {
    old: ResultRecord<'a>,
    new: ResultRecord<'a>,
    example: &'a str,
}

fn as_map<S: Serializer>(pairs: &[(&str, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl<'a> ResultRecord<'a> {
    fn new(mapping: &'a Mapping, route: &Route) -> ResultRecord<'a> {
        let outcome = route.decision.outcome().map(|outcome| &mapping.outcomes[outcome]);
        ResultRecord {
            outcome: route.decision.name(),
            action: outcome.map(|outcome| outcome.action.as_str()),
            params: outcome.map(|outcome| &outcome.params),
            top: mapping.names(&route.top),
        }
    }
}

impl<'a> StandingRecord<'a> {
    fn new(mapping: &'a Mapping, standing: &Standing) -> StandingRecord<'a> {
        let rule = &mapping.rules[standing.rule];
        let as_written = |number: f64| {
            let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
            if is_whole { Some(Number::from(number as i64)) } else { Number::from_f64(number) }
        };
        StandingRecord {
            rule: &rule.name.text,
            action: &rule.action.text,
            hard: standing.hard,
            soft: standing.soft,
            effective: standing.effective,
            priority: rule.priority.and_then(as_written),
            excluded_by: standing.excluded_by.map(|flag| mapping.flags[flag].name.text.as_str()),
            contends: standing.place.is_some(),
        }
    }
}

/// The mapping at `path`, or why it cannot route.
pub(crate) fn usable(snapshot: &Snapshot, path: &Path) -> Result<Arc<Routing>, String> {
    let cause = match (Routing::of(snapshot, path), snapshot.try_source(path)) {
        (Some(routing), _) if routing.mapping.is_usable => return Ok(routing),
        (Some(routing), _) => first_fault(&routing.mapping).unwrap_or_default(),
        (None, Err(error)) => error.to_string(),
        (None, Ok(source)) => {
            let error = snapshot.yaml(path).and_then(|document| document.errors().first().cloned());
            error
                .map(|error| format!("line {}: {}", source.text.line_of(error.span.start()) + 1, error.kind))
                .unwrap_or_default()
        }
    };
    Err(format!("cannot route with {}: {cause}", relative(path, Config::of(snapshot).base())))
}

fn first_fault(mapping: &Mapping) -> Option<String> {
    let fault = mapping.faults.first().map(|fault| (fault.span, fault.message.clone()));
    mapping.over_limit.clone().or(fault).map(|(span, message)| format!("line {}: {message}", mapping.line_of(span)))
}

/// Where one request goes, and the ranking behind it.
pub fn route(snapshot: &Snapshot, path: &Path, text: &str) -> Result<Report, String> {
    let routing = usable(snapshot, path)?;
    let mapping = &routing.mapping;
    let route = routing.router.route(text);
    let ranking = routing.router.ranking(&route.state);

    let mut page = Page::default();
    page.heading(1, format!("{} {}.", quoted(text), routing.fate(&route)));
    let causes = routing.causes(text);
    page.list(
        causes.iter().map(|cause| routing.describe_cause(cause)).chain(routing.describe_other_flags(causes.len())),
    );
    routing.ranking_table(&mut page, &ranking, MOST_ROWS.max(route.top.len()), None);
    let hidden = ranking.len().saturating_sub(MOST_ROWS.max(route.top.len()));
    let more =
        if hidden > 0 { format!("`--format json` lists the other {}. ", count(hidden, "rule")) } else { String::new() };
    page.paragraph(routing.describe_decision(&route, &ranking)).paragraph(routing.describe_columns());
    page.paragraph(more + &routing.describe_engine());
    page.list(first_fault(mapping).map(|fault| format!("A part of the mapping is left out, on {fault}")));

    let flags = mapping.flags.iter().enumerate();
    let record = RouteRecord {
        state: flags.map(|(id, flag)| (flag.name.text.as_str(), route.state.of(id).to_string())).collect(),
        set_by: causes.into_iter().map(|cause| (mapping.flags[cause.flag].name.text.as_str(), cause)).collect(),
        result: ResultRecord::new(mapping, &route),
        ranking: ranking.iter().map(|standing| StandingRecord::new(mapping, standing)).collect(),
        engine: routing.engine(),
        priority: routing.direction,
    };
    Ok(Report::new(true, page, &record))
}

/// Each pair of old and new result that some request has. It passes only on proof that there is none.
pub fn route_diff(snapshot: &Snapshot, old: &Path, new: &Path) -> Result<Report, String> {
    let load = |path: &Path, other: &Path| {
        let routing = usable(snapshot, path)?;
        match first_fault(&routing.mapping) {
            Some(fault) => Err(format!(
                "cannot compare {}, since a part of it is left out, on {fault}",
                relative(path, Config::of(snapshot).base())
            )),
            None => Ok(Routing::as_version_of(snapshot, path, other).unwrap_or(routing)),
        }
    };
    let (old, new) = (load(old, new)?, load(new, old)?);
    let sides = [&old, &new].map(|routing| Side { router: &routing.router, outcomes: &routing.mapping.outcomes });
    let examples = [old.plain_requests(), new.plain_requests()].concat();
    let found = diff(sides, &examples, &Budget::by_effort(snapshot));
    let is_equivalent = found.is_complete && found.differences.is_empty();

    let mut page = Page::default();
    page.paragraph(match found.differences.len() {
        0 if is_equivalent => {
            "The mappings are equivalent: every possible request has the same outcome in both.".to_owned()
        }
        0 => "No difference was found, but the search ran out of steps, so that is not proved.".to_owned(),
        number if found.is_complete => {
            format!("{} of outcome, each with a request that shows it:", count(number, "change"))
        }
        number => format!(
            "At least {} of outcome; the search ran out of steps before it could list them all:",
            count(number, "change")
        ),
    });
    let result = |routing: &Routing, route: &Route| match route.decision.outcome() {
        Some(outcome) => routing.mapping.outcomes[outcome].plain(),
        None if route.top.is_empty() => "(unrouted)".to_owned(),
        None => format!("(tie of {})", routing.mapping.names(&route.top).join(", ")),
    };
    let rows = found
        .differences
        .iter()
        .map(|change| vec![format!("\"{}\"", change.example), result(&old, &change.old), result(&new, &change.new)]);
    page.table(&["request", "old", "new"], rows);

    let differences = found.differences.iter().map(|change| DifferenceRecord {
        old: ResultRecord::new(&old.mapping, &change.old),
        new: ResultRecord::new(&new.mapping, &change.new),
        example: &change.example,
    });
    let record = DiffRecord {
        version: 1,
        equivalent: is_equivalent,
        complete: found.is_complete,
        differences: differences.collect(),
    };
    Ok(Report::new(is_equivalent, page, &record))
}
