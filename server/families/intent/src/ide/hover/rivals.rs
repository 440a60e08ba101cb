//! How one rule fares against the others.

use kleene_syntax::wording::{count, quoted};

use crate::Context;
use crate::model::RuleId;
use crate::proof::pairs::{Overlap, Pairs};

/// How many other rules are tried against this one, and how many of each kind are named.
const MOST_RIVALS: usize = 200;
const MOST_NAMED: usize = 2;

/// `requests` are tried first, and `example` is mixed with those of the other rules.
pub(super) fn lines(context: &Context<'_>, id: RuleId, example: &str, requests: &[String]) -> Vec<String> {
    rivalries(context, id, example, requests).into_iter().chain(overlaps(context, id)).collect()
}

/// Which rules beat this one, tie with it and lose to it, on requests where one of the two is in first place.
fn rivalries(context: &Context<'_>, id: RuleId, example: &str, requests: &[String]) -> Vec<String> {
    let (routing, router) = (&context.routing, &context.routing.router);
    let plain =
        context.survey.requests.iter().filter(|request| router.standing(id, &request.route.state).place.is_some());
    let others = (0..router.rule_count())
        .filter(|&other| other != id && !context.rule(other).is_catch_all() && !context.rule(id).is_catch_all());
    let mixed = others.take(MOST_RIVALS).map(|other| format!("{example} {}", routing.best_fit(other)));
    let requests = requests
        .iter()
        .take(MOST_RIVALS)
        .cloned()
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
        let on_one_request = |group: &[(RuleId, String)]| {
            let rules: Vec<RuleId> = group.iter().map(|&(rule, _)| rule).collect();
            format!("{} on {}", routing.labels(&rules), quoted(&group[0].1))
        };
        let named = rivals[..rivals.len().min(MOST_NAMED)].chunk_by(|a, b| a.1 == b.1).map(on_one_request);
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
        ("compatible with", compatible),
    ];
    let parts: Vec<String> = relations.into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| format!("By its conditions it is {}.", parts.join("; ")))
}
