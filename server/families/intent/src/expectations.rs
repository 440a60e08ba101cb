//! Routing tests in comments: `# expect: "ship it" -> release`.

use kleene_lint::Diagnostic;
use kleene_lint::fix::Fix;
use kleene_lint::ide::InlayHint;
use kleene_lint::page::printable;
use kleene_syntax::wording::{code, quoted};
use kleene_syntax::yaml::{Document, double_quoted};
use kleene_syntax::{Span, Text, yaml};

use crate::Context;
use crate::details::Witness;
use crate::model::{Mapping, Outcome, Rule, RuleId, Token};
use crate::routing::{Decision, Route, Routing};

const PREFIX: &str = "expect:";
pub(crate) const SPECIAL_TARGETS: [&str; 3] = ["tie", "fallback", "unrouted"];

pub(crate) struct Expectation {
    pub(crate) comment: Span,
    pub(crate) request: String,
    /// An action, a rule's name, `tie`, `fallback` or `unrouted`.
    pub(crate) target: Token,
}

impl Mapping {
    /// Each test, or the comment that sets out to be one and is not.
    pub(crate) fn expectations(&self) -> impl Iterator<Item = Result<Expectation, Span>> {
        expectations_in(&self.document)
    }
}

pub(crate) fn expectations_in(document: &Document) -> impl Iterator<Item = Result<Expectation, Span>> {
    let text = document.text();
    document.comments().iter().filter_map(move |&comment| {
        let body = text[comment].trim_start_matches(['#', ' ', '\t']).strip_prefix(PREFIX)?;
        let body = text.trim(Span::new(comment.end() - body.len(), comment.end()));
        let is_meant = text[body].starts_with(['"', '\'']) || text[body].contains("->");
        is_meant.then(|| parse(text, comment, body).ok_or(body))
    })
}

fn parse(text: &Text, comment: Span, body: Span) -> Option<Expectation> {
    let written = &text[body];
    // The request may hold an arrow too, so take the first one that follows a whole quoted text.
    let arrows = written.match_indices(['>', '→']).filter_map(|(at, head)| {
        Some((if head == ">" { written[..at].strip_suffix('-')? } else { &written[..at] }, at + head.len()))
    });
    let (request, after) = arrows.take(16).find_map(|(request, after)| {
        let document = Document::parse(&Text::new(request));
        let is_quoted = request.starts_with(['"', '\'']) && document.errors().is_empty();
        Some((document.root().text().filter(|_| is_quoted)?.to_owned(), after))
    })?;
    let rest = &written[after..];
    let end = [" -- ", " #"].iter().filter_map(|reason| rest.find(reason)).min().unwrap_or(rest.len());
    let span = text.trim(Span::at(body.start() + after, end));
    (!span.is_empty()).then(|| Expectation {
        comment,
        request,
        target: Token { text: text[span].trim_matches(['"', '\'', '`']).to_owned(), span },
    })
}

impl Expectation {
    pub(crate) fn holds(&self, routing: &Routing, route: &Route) -> bool {
        is_target(&self.target.text, route, &routing.mapping.outcomes, &routing.mapping.rules)
    }
}

/// Whether a route is what a test's target names.
pub(crate) fn is_target(target: &str, route: &Route, outcomes: &[Outcome], rules: &[Rule]) -> bool {
    let is_action = route.decision.outcome().is_some_and(|outcome| outcomes[outcome].action == target);
    let is_named = |&rule: &RuleId| rules.get(rule).is_some_and(|rule| rule.name.text == target);
    let is_rule = route.decision != Decision::Tie && route.top.iter().any(is_named);
    is_action || is_rule || (SPECIAL_TARGETS.contains(&target) && route.decision.name() == target)
}

/// The target that a test of this route would name.
pub(crate) fn target_of<'a>(mapping: &'a Mapping, route: &Route) -> &'a str {
    match route.decision {
        // Rules with one action and different `params` can be told apart only by name.
        Decision::Routed(outcome) if !mapping.outcomes[outcome].params.is_null() => {
            &mapping.rules[route.top[0]].name.text
        }
        Decision::Routed(outcome) => &mapping.outcomes[outcome].action,
        other => other.name(),
    }
}

pub(crate) fn hints(routing: &Routing) -> Vec<InlayHint> {
    let hint = |expectation: Expectation| {
        let route = routing.router.route(&expectation.request);
        let mark = if expectation.holds(routing, &route) { "✓" } else { "✗" };
        let label = format!("{mark} {}", routing.fate(&route).replace('`', ""));
        InlayHint { offset: expectation.comment.end(), label: printable(&label).into_owned() }
    };
    routing.mapping.expectations().flatten().map(hint).collect()
}

/// Offers to record where the witnesses at a place go today: those of its findings, and that of the rule there.
pub(crate) fn pins(context: &Context<'_>, range: Span, findings: &[Diagnostic]) -> Vec<Fix> {
    let (routing, mapping) = (&context.routing, context.mapping());
    let of_findings =
        findings.iter().filter_map(|found| Some((found.get::<Witness>()?.witness.as_str(), found.place.span)));
    let rule = mapping.rules.iter().position(|rule| rule.name.span.meets(range));
    let of_rule = rule.map(|rule| (context.example(rule), mapping.rules[rule].name.span));

    let mut pinned: Vec<String> = mapping.expectations().flatten().map(|expectation| expectation.request).collect();
    let mut fixes = Vec::new();
    for (request, span) in of_findings.chain(of_rule).take(4) {
        if pinned.iter().any(|known| known == request) {
            continue;
        }
        pinned.push(request.to_owned());
        let target = printable(target_of(mapping, &routing.router.route(request)));
        let above = mapping.rules.iter().map(|rule| rule.span).find(|rule| rule.contains(span)).unwrap_or(span);
        let edit = yaml::edit::comment_above(
            &mapping.document,
            above.start(),
            &format!("{PREFIX} {} -> {target}", double_quoted(request)),
        );
        fixes.push(mapping.fix(format!("Pin as a routing test: {} -> {}", quoted(request), code(&target)), [edit]));
    }
    fixes
}
