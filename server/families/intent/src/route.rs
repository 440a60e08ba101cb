//! `kleene route` and `kleene route-diff`.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_project::paths::relative;
use kleene_project::settings::Config;
use kleene_syntax::wording::{count, quoted};
use serde_json::{Map, Value, json};

use crate::model::Mapping;
use crate::proof::Budget;
use crate::proof::diff::{Scope, Side, diff};
use crate::routing::{Route, Routing, Standing};

/// The rows of the ranking that text output shows. JSON has them all.
const MOST_ROWS: usize = 15;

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
    page.paragraph(format!(
        "{} {}",
        routing.describe_state(text, &route.state),
        routing.describe_decision(&route, &ranking)
    ));
    routing.ranking_table(&mut page, &ranking, MOST_ROWS.max(route.top.len()), None);
    let hidden = ranking.len().saturating_sub(MOST_ROWS.max(route.top.len()));
    let more =
        if hidden > 0 { format!("`--format json` lists the other {}. ", count(hidden, "rule")) } else { String::new() };
    page.paragraph(more + &routing.describe_engine());
    page.list(first_fault(mapping).map(|fault| format!("A part of the mapping is left out, on {fault}")));

    let state: Map<String, Value> = mapping
        .flags
        .iter()
        .enumerate()
        .map(|(id, flag)| (flag.name.text.clone(), route.state.of(id).to_string().into()))
        .collect();
    let row = |standing: &Standing| {
        let rule = &mapping.rules[standing.rule];
        let priority = rule.priority.map(|number| {
            if number.fract() == 0.0 && number.abs() < 1e15 { json!(number as i64) } else { json!(number) }
        });
        json!({
            "rule": rule.name.text,
            "action": rule.action.text,
            "hard": standing.hard,
            "soft": standing.soft,
            "effective": standing.effective,
            "priority": priority,
            "excluded_by": standing.excluded_by.map(|flag| &mapping.flags[flag].name.text),
            "contends": standing.place.is_some(),
        })
    };
    let mut data = Map::from_iter([("state".to_owned(), state.into())]);
    data.extend(result_json(mapping, &route));
    data.insert("ranking".into(), ranking.iter().map(row).collect());
    data.insert("engine".into(), json!(routing.engine()));
    data.insert("priority".into(), json!(routing.direction));
    Ok(Report { passed: true, page, data: data.into() })
}

fn result_json(mapping: &Mapping, route: &Route) -> Map<String, Value> {
    let outcome = route.verdict.outcome().map(|outcome| &mapping.outcomes[outcome]);
    let fields = [
        ("outcome", json!(route.verdict.name())),
        ("action", json!(outcome.map(|outcome| &outcome.action))),
        ("params", json!(outcome.map(|outcome| &outcome.params))),
        ("top", json!(mapping.names(&route.top))),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Each pair of old and new result that some request has. It passes only on proof that there is none.
pub fn route_diff(snapshot: &Snapshot, old: &Path, new: &Path) -> Result<Report, String> {
    let load = |path: &Path| {
        let routing = usable(snapshot, path)?;
        match first_fault(&routing.mapping) {
            Some(fault) => Err(format!(
                "cannot compare {}, since a part of it is left out, on {fault}",
                relative(path, Config::of(snapshot).base())
            )),
            None => Ok(routing),
        }
    };
    let (old, new) = (load(old)?, load(new)?);
    let sides = [&old, &new].map(|routing| Side { router: &routing.router, outcomes: &routing.mapping.outcomes });
    let examples = [old.plain_requests(), new.plain_requests()].concat();
    let found = diff(sides, &examples, Scope::All, &Budget::by_effort(snapshot));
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
    let result = |routing: &Routing, route: &Route| match route.verdict.outcome() {
        Some(outcome) => routing.mapping.outcomes[outcome].plain(),
        None if route.top.is_empty() => "(unrouted)".to_owned(),
        None => format!("(tie of {})", routing.mapping.names(&route.top).join(", ")),
    };
    let rows = found
        .differences
        .iter()
        .map(|change| vec![format!("\"{}\"", change.example), result(&old, &change.old), result(&new, &change.new)]);
    page.table(&["request", "old", "new"], rows);

    let differences = found.differences.iter().map(|change| {
        json!({"old": result_json(&old.mapping, &change.old), "new": result_json(&new.mapping, &change.new), "example": change.example})
    });
    let data = json!({"version": 1, "equivalent": is_equivalent, "complete": found.is_complete, "differences": differences.collect::<Value>()});
    Ok(Report { passed: is_equivalent, page, data })
}
