//! The hover on a rule: a verdict, the ranking behind it, and how the rule fares against the others.
//!
//! An editor shows the rule's findings above and leaves few lines, so nothing comes between verdict and ranking.

use kleene_lint::page::Page;
use kleene_lint::sifting::Sieve;
use kleene_syntax::wording::{and, code, quoted};

use super::{ROWS, rivals};
use crate::Context;
use crate::context::MappingUnit;
use crate::details::Witness;
use crate::model::{RuleId, Truth};
use crate::proof::Budget;
use crate::proof::reach::{Reach, reach};
use crate::routing::{Decision, Route, State, place_in};

pub(crate) fn page(context: &Context<'_>, id: RuleId) -> Page {
    let routing = &context.routing;
    // Where the whole survey is put off, this one rule may still be quick to settle.
    let reach = context
        .survey
        .reach
        .get(id)
        .cloned()
        .unwrap_or_else(|| reach(routing, id, &Budget::by_effort(context.snapshot)));
    let example = if let Reach::Wins(witness) = &reach { witness } else { routing.best_fit(id) };
    let mut requests = witnesses(context, id);
    requests.push(example.to_owned());
    let request = &requests[0];
    let route = routing.router.route(request);
    let ranking = routing.router.ranking(&route.state);
    let place = ranking.iter().find(|standing| standing.rule == id).and_then(|own| place_in(&ranking, own));

    let mut page = Page::default();
    page.heading(1, verdict(context, id, &reach, request, &route, place));
    routing.ranking_table(&mut page, &ranking, ROWS, Some(id));
    let fate = match route.decision.outcome() {
        Some(outcome) => format!("The request goes to {}.", context.mapping().outcomes[outcome]),
        None if route.top.is_empty() => "The request goes nowhere.".to_owned(),
        None => "A tie between different outcomes is not routed.".to_owned(),
    };
    page.paragraph(format!("{} {fate}", routing.describe_causes(request)));
    page.paragraph(routing.describe_columns() + &soft_conditions(context, id, &route.state));
    page.list(rivals::lines(context, id, example, &requests));
    page.paragraph(routing.describe_engine());
    page
}

/// The requests that show the findings on a rule, from the most severe finding down.
fn witnesses(context: &Context<'_>, id: RuleId) -> Vec<String> {
    let (snapshot, path) = (context.snapshot, &context.mapping().path);
    // Through the sieve, so that a finding counts only as the editor shows it.
    let mut sieve = Sieve::new(snapshot, path);
    sieve.add(&[snapshot.get::<MappingUnit>(path).0.clone()]);
    let mut findings = sieve.finish().diagnostics;
    findings.retain(|finding| finding.place.span.meets(context.rule(id).name.span));
    findings.sort_by_key(|finding| finding.severity());
    findings.iter().filter_map(|finding| Some(finding.get::<Witness>()?.witness.clone())).collect()
}

fn verdict(
    context: &Context<'_>,
    id: RuleId,
    reach: &Reach,
    request: &str,
    route: &Route,
    place: Option<usize>,
) -> String {
    let (rule, request) = (context.rule(id).label(), quoted(request));
    let result = match place {
        Some(1) if route.decision == Decision::Tie => format!("ties for {request}"),
        Some(1) => format!("wins {request}"),
        Some(place) => format!("comes {} for {request}", ordinal(place)),
        None => format!("does not match {request}"),
    };
    match reach {
        Reach::Never => format!("Rule {rule} never wins: it {result}"),
        Reach::Open => format!("Rule {rule} {result}; whether it ever wins is not settled"),
        Reach::Wins(_) | Reach::Unjudged => format!("Rule {rule} {result}"),
    }
}

fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// The flags behind the rule's count of soft matches, as a sentence to append.
fn soft_conditions(context: &Context<'_>, id: RuleId, state: &State) -> String {
    let flags = &context.mapping().flags;
    let is_soft = |flag: Option<usize>| flag.is_none_or(|flag| state.of(flag) == Truth::Unknown);
    let soft: Vec<_> = context.rule(id).effective().filter(|condition| is_soft(condition.flag)).collect();
    if soft.is_empty() {
        return String::new();
    }
    let is_for_ever = soft.iter().all(|condition| {
        condition.meaning == Some(Truth::False)
            && condition.flag.is_some_and(|flag| flags[flag].negative_keywords.is_empty())
    });
    let why = if is_for_ever { ", which cannot be F without negative keywords" } else { "" };
    format!(" This rule is soft on {}{why}.", and(soft.iter().map(|condition| code(&condition.name.text))))
}

/// One line on a rule, for the hovers of its action and its skill.
pub(crate) fn summary(context: &Context<'_>, id: RuleId) -> String {
    let label = context.rule(id).label();
    match context.survey.witness(id) {
        Some(witness) => format!("Rule {label}, for {}.", quoted(witness)),
        None if context.survey.is_shadowed(id) => format!("Rule {label}, which never wins."),
        None => format!("Rule {label}."),
    }
}
