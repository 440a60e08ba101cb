//! The hover on a rule: its ranking for an example, and how it fares against the others.

use kleene_lint::page::Page;
use kleene_syntax::wording::{and, code, count, quoted};

use super::ROWS;
use crate::Context;
use crate::checks::shadowed_rule;
use crate::model::RuleId;
use crate::proof::Budget;
use crate::proof::pairs::{Overlap, Pairs};
use crate::proof::reach::{Reach, reach};

/// How many other rules are tried against this one, and how many of each kind are named.
const MOST_RIVALS: usize = 200;
const MOST_NAMED: usize = 2;

pub(crate) fn page(context: &Context<'_>, id: RuleId) -> Page {
    let (routing, rule) = (&context.routing, context.rule(id));
    // Where the whole survey is put off, this one rule may still be quick to settle.
    let reach = context
        .survey
        .reach
        .get(id)
        .cloned()
        .unwrap_or_else(|| reach(routing, id, &Budget::by_effort(context.snapshot)));
    let example = if let Reach::Wins(witness) = &reach { witness } else { routing.best_fit(id) };

    let mut page = Page::default();
    if reach == Reach::Never {
        let remedies: Vec<String> =
            shadowed_rule::remedies(routing, id).into_iter().map(|remedy| remedy.advice).collect();
        let mend = if remedies.is_empty() {
            "give it a condition that sets it apart".to_owned()
        } else {
            remedies.join(", or ")
        };
        page.heading(1, format!("Rule {} never wins", rule.label()));
        page.paragraph(format!("{} To mend it, {mend} or remove it.", shadowed_rule::explanation(routing, id)));
    } else {
        page.heading(1, format!("Rule {}", rule.label()));
    }
    let conditions = rule.effective().map(|condition| {
        format!(
            "{} = {}",
            code(&condition.name.text),
            condition.meaning.map_or("?".to_owned(), |truth| truth.to_string())
        )
    });
    let when = if rule.is_catch_all() {
        "It has no conditions, so it catches what no other rule does".to_owned()
    } else {
        format!("It wants {}", and(conditions))
    };
    let open = if reach == Reach::Open { " Whether it ever wins is not settled." } else { "" };
    let wants = format!("{when}; its outcome is {}.{open}", context.mapping().outcome_of(id));
    if reach == Reach::Never {
        // An editor shows the finding above, and little room is left, so the ranking comes as early as it can.
        let state = routing.router.state(example);
        let mut ranking = routing.router.ranking(&state);
        ranking.retain(|standing| standing.place.is_some() || standing.rule == id);
        routing.ranking_table(&mut page, &ranking, ROWS - 2, Some(id));
        page.paragraph(format!("{} {wants}", routing.describe_state(example, &state)));
    } else {
        routing.explain(page.paragraph(wants), example, ROWS, Some(id));
    }
    page.list(rivalries(context, id, example).into_iter().chain(overlaps(context, id)));
    page.paragraph(routing.describe_engine());
    page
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

/// Which rules beat this one, tie with it and lose to it, on requests where one of the two is in first place.
fn rivalries(context: &Context<'_>, id: RuleId, example: &str) -> Vec<String> {
    let (routing, router) = (&context.routing, &context.routing.router);
    let plain =
        context.survey.requests.iter().filter(|request| router.standing(id, &request.route.state).place.is_some());
    let others = (0..router.rule_count())
        .filter(|&other| other != id && !context.rule(other).is_catch_all() && !context.rule(id).is_catch_all());
    let mixed = others.take(MOST_RIVALS).map(|other| format!("{example} {}", routing.best_fit(other)));
    let requests = std::iter::once(example.to_owned())
        .chain(plain.take(MOST_RIVALS).map(|request| request.text.clone()))
        .chain(mixed);

    let mut kinds: [(&str, Vec<(RuleId, String)>); 3] =
        [("Loses to", Vec::new()), ("Ties with", Vec::new()), ("Beats", Vec::new())];
    for text in requests {
        let route = router.route(&text);
        let contenders = router.contenders(&route.state);
        if !contenders.iter().any(|standing| standing.rule == id) {
            continue;
        }
        for other in contenders.iter().map(|standing| standing.rule).filter(|&other| other != id).take(MOST_RIVALS) {
            let kind = match (route.top.contains(&id), route.top.contains(&other)) {
                (false, true) => 0,
                (true, true) => 1,
                (true, false) => 2,
                (false, false) => continue,
            };
            let rivals = &mut kinds[kind].1;
            if rivals.len() < MOST_RIVALS && !rivals.iter().any(|&(known, _)| known == other) {
                rivals.push((other, text.clone()));
            }
        }
    }
    let line = |(verb, rivals): (&str, Vec<(RuleId, String)>)| {
        let named = rivals
            .iter()
            .take(MOST_NAMED)
            .map(|(other, text)| format!("{} on {}", context.rule(*other).label(), quoted(text)));
        let more = (rivals.len() > MOST_NAMED).then(|| format!("and at least {} more", rivals.len() - MOST_NAMED));
        (!rivals.is_empty()).then(|| format!("{verb} {}.", named.chain(more).collect::<Vec<_>>().join("; ")))
    };
    kinds.into_iter().filter_map(line).collect()
}

/// What comparing conditions alone shows, which only `strict` reports.
fn overlaps(context: &Context<'_>, id: RuleId) -> Option<String> {
    let pairs = Pairs::new(context);
    let (mut same, mut broader, mut narrower, mut compatible) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for other in (0..context.mapping().rules.len()).filter(|&other| other != id) {
        match pairs.overlap(id, other) {
            Overlap::Identical => same.push(other),
            Overlap::Subset { broad, .. } if broad == other => broader.push(other),
            Overlap::Subset { .. } => narrower.push(other),
            Overlap::Compatible => compatible.push(other),
            Overlap::Contradictory => {}
        }
    }
    let part = |(relation, rules): (&str, Vec<RuleId>)| match rules.len() {
        0 => None,
        1..=MOST_NAMED => Some(format!("{relation} {}", context.routing.labels(&rules))),
        number => Some(format!("{relation} {}", count(number, "rule"))),
    };
    let relations = [
        ("the same as", same),
        ("narrower than", broader),
        ("broader than", narrower),
        ("able to match together with", compatible),
    ];
    let parts: Vec<String> = relations.into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| format!("By its conditions it is {}.", parts.join("; ")))
}
