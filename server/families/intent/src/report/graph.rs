//! A mapping as a graph: flags, rules, actions, skills.

use kleene_lint::graph::{Graph, NodeShape, Tone};

use crate::Context;
use crate::model::Truth;
use crate::model::targets::TargetKind;

pub(crate) fn graph(context: &Context<'_>) -> Graph {
    let (mapping, targets) = (context.mapping(), &context.targets);
    let mut graph = Graph::default();
    let tone = |is_weak: bool| if is_weak { Tone::Weak } else { Tone::Plain };

    let flags = mapping.flags.iter().enumerate();
    let flags: Vec<usize> = flags
        .map(|(id, flag)| {
            graph.node(&flag.name.text, NodeShape::Round, tone(context.routing.router.rules_using(id).is_empty()))
        })
        .collect();
    let skills = targets.skills().iter().enumerate();
    let skills: Vec<usize> = skills
        .map(|(id, skill)| graph.node(&skill.name, NodeShape::Hexagon, tone(targets.rules_for(id).is_empty())))
        .collect();

    let mut outcomes = Vec::new();
    for outcome in &mapping.outcomes {
        let target = targets.of(&outcome.action);
        if let (TargetKind::Skill, true, &[skill]) = (target.kind, outcome.params.is_null(), &target.skills[..]) {
            outcomes.push(skills[skill]);
            continue;
        }
        let is_missing = target.kind == TargetKind::Missing && targets.is_certain();
        let label = if is_missing { format!("{} (missing)", outcome.plain()) } else { outcome.plain() };
        let node = graph.node(label, NodeShape::Hexagon, if is_missing { Tone::Fault } else { Tone::Plain });
        target.skills.iter().for_each(|&skill| graph.edge(node, skills[skill], "", Tone::Plain));
        outcomes.push(node);
    }

    for (id, rule) in mapping.rules.iter().enumerate() {
        let is_shadowed = context.survey.is_shadowed(id);
        let node = match is_shadowed {
            true => graph.node(format!("{} (never wins)", rule.name.text), NodeShape::Box, Tone::Fault),
            false => graph.node(&rule.name.text, NodeShape::Box, Tone::Plain),
        };
        for (flag, wants) in rule.effective().filter_map(|condition| condition.flag.zip(condition.meaning)) {
            graph.edge(flags[flag], node, wants.to_string(), tone(wants == Truth::False));
        }
        graph.edge(node, outcomes[rule.outcome], "", tone(is_shadowed));
    }
    if let Some(fallback) = &mapping.fallback {
        let node = graph.node("fallback", NodeShape::Box, Tone::Weak);
        graph.edge(node, outcomes[fallback.outcome], "", Tone::Plain);
    }
    graph
}
