//! Hovers in a mapping, and on the trigger phrases of its skills.

mod rivals;
mod rule;
#[cfg(test)]
mod tests;

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_project::paths::file_name;
use kleene_project::plugin::{SKILL_FILE, SkillFacts};
use kleene_project::root::name_of;
use kleene_project::settings::Engine;
use kleene_syntax::Span;
use kleene_syntax::wording::{and, code, count, quoted};

use crate::Context;
use crate::checks::keyword_coverage::uncovered_verbs;
use crate::expectations::Expectation;
use crate::model::discovery::mappings_for_skill;
use crate::model::targets::TargetKind;
use crate::model::{FlagId, Token, Truth};
use crate::routing::Routing;

/// The rows of a ranking that fit a popup beside the rest.
const ROWS: usize = 4;
/// The rules that a list names.
const MOST_LISTED: usize = 10;

pub(crate) fn in_mapping(context: &Context<'_>, offset: usize) -> Option<Hover> {
    let mapping = Some(context.mapping()).filter(|mapping| mapping.is_usable)?;
    let hover = |span: Span, page: Page| Some(Hover { span, page });
    let at = |token: &&Token| token.span.touches(offset);

    if let Some(expectation) = mapping.expectations().flatten().find(|expectation| expectation.comment.touches(offset))
    {
        return hover(expectation.comment, of_expectation(context, &expectation));
    }
    for (id, flag) in mapping.flags.iter().enumerate() {
        if flag.name.span.touches(offset) {
            return hover(flag.name.span, of_flag(context, id));
        }
        if let Some(keyword) = flag.keywords.iter().chain(&flag.negative_keywords).find(at) {
            return hover(keyword.span, of_keyword(context, &keyword.text));
        }
    }
    let actions =
        mapping.rules.iter().map(|rule| &rule.action).chain(mapping.fallback.iter().map(|fallback| &fallback.action));
    if let Some(action) = actions.chain(mapping.table.iter().map(|entry| &entry.name)).find(at) {
        return hover(action.span, of_action(context, &action.text));
    }
    if let Some(id) = mapping.rules.iter().position(|rule| rule.span.touches(offset)) {
        let rule = &mapping.rules[id];
        return match rule.conditions.iter().find(|condition| condition.name.span.touches(offset)) {
            Some(condition) if let Some(flag) = condition.flag => hover(condition.name.span, of_flag(context, flag)),
            _ if rule.name.span.touches(offset) => hover(rule.name.span, rule::page(context, id)),
            _ => hover(mapping.document.text().trim(mapping.document.text().line_at(offset)), rule::page(context, id)),
        };
    }
    let key = [mapping.flags_entry(), mapping.rules_entry()]
        .into_iter()
        .flatten()
        .map(|entry| entry.key.span())
        .find(|key| key.touches(offset))?;
    hover(key, of_mapping(context))
}

/// On a quoted phrase of a description, its route. On the name, the rules that lead to the skill.
pub(crate) fn in_skill(snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
    let facts = (file_name(path) == SKILL_FILE).then(|| snapshot.get::<SkillFacts>(path))?;
    let phrase = facts.phrases.iter().find(|phrase| phrase.span.touches(offset));
    let is_on_its_line =
        |name: &Span| snapshot.text(path).is_some_and(|text| text.line_at(name.start()).touches(offset));
    let span = phrase.map(|phrase| phrase.span).or(facts.name_span.filter(is_on_its_line))?;
    let contexts =
        mappings_for_skill(snapshot, path).into_iter().filter_map(|mapping| Context::new(snapshot, &mapping));
    let pages = contexts.filter(|context| context.mapping().is_usable).take(2).map(|context| {
        let (mut page, source) = (Page::default(), code(name_of(snapshot, &context.mapping().path)));
        match phrase {
            Some(phrase) => {
                // One row less, since a second mapping may follow.
                page = route_page(&context.routing, "", &phrase.text, ROWS - 1);
                page.paragraph(format!("Routed by {source}. {}", context.routing.describe_columns()));
            }
            None => {
                let skill = context.targets.skills().iter().position(|skill| skill.path == path);
                let rules = skill.map_or(&[][..], |skill| context.targets.rules_for(skill));
                page.heading(
                    1,
                    format!(
                        "{} in {source} lead{} here",
                        count(rules.len(), "rule"),
                        if rules.len() == 1 { "s" } else { "" }
                    ),
                );
                page.list(rules.iter().take(MOST_LISTED).map(|&rule| rule::summary(&context, rule)));
            }
        }
        page
    });
    let page = pages.reduce(|mut first, next| {
        first.append(next);
        first
    });
    Some(Hover { span, page: page? })
}

/// Where a request goes, after the words of `lead`; then its ranking, and which word set each flag.
fn route_page(routing: &Routing, lead: &str, request: &str, rows: usize) -> Page {
    let route = routing.router.route(request);
    let ranking = routing.router.ranking(&route.state);
    let mut page = Page::default();
    page.heading(1, format!("{lead}{} {}", quoted(request), routing.fate(&route)));
    routing.ranking_table(&mut page, &ranking, rows, None);
    page.paragraph(format!("{} {}", routing.describe_causes(request), routing.describe_decision(&route, &ranking)));
    page
}

fn of_expectation(context: &Context<'_>, expectation: &Expectation) -> Page {
    let routing = &context.routing;
    let lead = match expectation.holds(routing, &routing.router.route(&expectation.request)) {
        true => "This test holds: ".to_owned(),
        false => format!("This test expects {} and fails: ", code(&expectation.target.text)),
    };
    let mut page = route_page(routing, &lead, &expectation.request, ROWS);
    page.paragraph(routing.describe_columns()).paragraph(routing.describe_engine());
    page
}

fn of_flag(context: &Context<'_>, id: FlagId) -> Page {
    let (routing, flag) = (&context.routing, &context.mapping().flags[id]);
    let words = |keywords: &[Token]| and(keywords.iter().map(|keyword| quoted(&keyword.text)));
    let wanting = |truth: Truth| {
        let wants = |&rule: &usize| {
            routing
                .router
                .logic(rule)
                .conditions
                .iter()
                .any(|condition| condition.flag == id && condition.wants == truth)
        };
        let rules: Vec<usize> = routing.router.rules_using(id).iter().copied().filter(wants).collect();
        (!rules.is_empty()).then(|| format!("Wanted {truth} by {}.", routing.labels(&rules)))
    };
    let values = [
        if flag.keywords.is_empty() {
            "Never T: it has no keywords.".to_owned()
        } else {
            format!("T on any of {}.", words(&flag.keywords))
        },
        match (flag.negative_keywords.is_empty(), routing.engine()) {
            (true, _) => "Never F: it has no negative keywords.".to_owned(),
            (false, Engine::Ranked) => {
                format!("F on any of {}, even beside a keyword.", words(&flag.negative_keywords))
            }
            (false, Engine::FirstMatch) => {
                format!("F on any of {}, unless a keyword occurs too.", words(&flag.negative_keywords))
            }
        },
        "U otherwise. Keywords match inside words, in any letter case.".to_owned(),
    ];
    let unused = routing.router.rules_using(id).is_empty().then(|| "No rule uses it.".to_owned());
    let details = values.into_iter().chain(wanting(Truth::True)).chain(wanting(Truth::False)).chain(unused);
    let title = format!("Flag {}", routing.flag_label(id));
    let Some(keyword) = routing.router.plainest_keyword(id) else {
        let mut page = Page::default();
        page.heading(1, title).list(details);
        return page;
    };
    let mut page = route_page(routing, &format!("{title}: "), routing.router.vocabulary.written(keyword), ROWS);
    page.list(details).paragraph(routing.describe_columns());
    page
}

fn of_keyword(context: &Context<'_>, keyword: &str) -> Page {
    let (routing, vocabulary) = (&context.routing, &context.routing.router.vocabulary);
    let mut page = route_page(routing, "Keyword ", keyword, ROWS);
    if let Some(id) = vocabulary.id(keyword) {
        let others = |verb: &str, ids: Vec<usize>| {
            let words: Vec<String> =
                ids.into_iter().filter(|&other| other != id).map(|other| quoted(vocabulary.written(other))).collect();
            (!words.is_empty()).then(|| format!("The keyword {verb} {}.", and(words)))
        };
        let around = (0..vocabulary.len()).filter(|&other| vocabulary.inside(other).contains(&id)).collect();
        page.list(
            others("contains", vocabulary.inside(id).to_vec()).into_iter().chain(others("also matches inside", around)),
        );
    }
    page.paragraph(routing.describe_columns()).paragraph(routing.describe_engine());
    page
}

fn of_action(context: &Context<'_>, action: &str) -> Page {
    let (mapping, targets) = (context.mapping(), &context.targets);
    let target = targets.of(action);
    let is_in_table = mapping.table.iter().any(|entry| entry.name.text == action);
    let what = match target.kind {
        _ if is_in_table => "An entry of `actions:`.",
        TargetKind::Table | TargetKind::Skill => "A skill of this plugin.",
        TargetKind::WorkflowNode => "A node of the workflow beside this file.",
        TargetKind::Branch => "A branch of the workflow beside this file.",
        TargetKind::BuiltIn => "A built-in action.",
        TargetKind::Missing if targets.is_certain() => "It names nothing, so a request routed here fails.",
        TargetKind::Missing => "It was not checked, since the plugin's skills are not all known.",
    };
    let skills = target.skills.iter().map(|&skill| &targets.skills()[skill]);
    let leads = if target.skills.is_empty() {
        String::new()
    } else {
        format!(" It leads to {}.", and(skills.map(|skill| code(name_of(context.snapshot, &skill.path)))))
    };
    let rules = (0..mapping.rules.len()).filter(|&rule| mapping.rules[rule].action.text == action).collect::<Vec<_>>();
    let more = rules
        .len()
        .checked_sub(MOST_LISTED)
        .filter(|&more| more > 0)
        .map(|more| format!("And {}.", count(more, "other rule")));
    let fallback = mapping
        .fallback
        .iter()
        .filter(|fallback| fallback.action.text == action)
        .map(|_| "The fallback, when no rule contends.".to_owned());
    let mut page = Page::default();
    let source = if rules.is_empty() { "no rule".to_owned() } else { count(rules.len(), "rule") };
    page.heading(1, format!("Action {} is the target of {source}", code(action)));
    page.list(rules.iter().take(MOST_LISTED).map(|&rule| rule::summary(context, rule)).chain(more).chain(fallback));
    page.paragraph(format!("{what}{leads}"));
    page
}

fn of_mapping(context: &Context<'_>) -> Page {
    let mapping = context.mapping();
    let verbs = uncovered_verbs(context);
    let mut page = Page::default();
    page.heading(1, format!("{} and {}", count(mapping.flags.len(), "flag"), count(mapping.rules.len(), "rule")));
    page.paragraph(
        "A request makes each flag T, F or U. A condition is a hard match when the flag agrees, a soft match when it is U, \
         and excludes its rule when the flag contradicts it.",
    );
    page.list((!verbs.is_empty()).then(|| format!("Common verbs that are no keyword: {}.", verbs.join(", "))));
    page.paragraph(context.routing.describe_engine());
    page
}
