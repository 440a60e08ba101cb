//! A first mapping for a plugin, from its skills' names and descriptions.
//!
//! Each skill gets a flag with its own words, and a rule. Repair then brings its name and its phrases home.

use std::path::Path;

use kleene_db::{Effort, Snapshot};
use kleene_lint::fix::{Change, Fix};
use kleene_project::plugin::plugin_root_of;
use kleene_project::root::name_of;
use kleene_project::settings::{Direction, Settings};
use kleene_syntax::wording::count;
use kleene_syntax::words::fold;
use kleene_syntax::yaml::{double_quoted, quoted_if_needed};
use kleene_syntax::{Span, Text, TextEdit, edit};

use crate::Context;
use crate::checks::trigger_misroute::own_goals;
use crate::fixes::guard::guarded;
use crate::fixes::unused_name;
use crate::model::FLAGS_KEY;
use crate::model::targets::{SkillId, Targets};
use crate::model::triggers::{arrives, home_rules, misses, own_name, phrases};
use crate::repair::lexicon::Lexicon;
use crate::repair::{Aim, identifier, mend_draft};

/// Besides the one for its name.
const TESTS_FOR_EACH_SKILL: usize = 2;

pub struct FirstMapping {
    pub text: String,
    pub skills: usize,
    pub phrases: usize,
    /// The quoted phrases that it does not bring home.
    pub missed: Vec<String>,
}

/// A mapping for the plugin around `path`, which is where it would be stored.
pub fn first_mapping(snapshot: &Snapshot, path: &Path) -> Result<FirstMapping, String> {
    let targets = Targets::around(snapshot, path);
    if let Some(file) = targets.plugin.as_ref().and_then(|plugin| plugin.unreadable.as_ref()) {
        return Err(format!("the skills are not all known, because {} cannot be read", name_of(snapshot, file)));
    }
    if targets.skills().is_empty() {
        return Err("there is no skill in `skills/` or in the manifest's `skills` paths".to_owned());
    }
    let lexicon = Lexicon::new(snapshot, &targets);
    let keywords = keywords(&targets, &lexicon);
    let direction = Settings::of(snapshot, path).options.priority.unwrap_or(Direction::LowerWins);
    // A name that another skill quotes as its trigger is that skill's.
    let name = |skill| Some(lexicon.spoken_name(skill)).filter(|name| targets.other_claimant(skill, name).is_none());
    // As tests, the names that arrive are safe from the repairs for other skills.
    let name_tests: String = (0..keywords.len())
        .filter_map(|skill| Some(format!("# {}\n", expectation(&name(skill)?, action(&targets, skill)))))
        .collect();
    let mut text = name_tests.clone() + &outline(&targets, &lexicon, &keywords, direction);

    let mut copy = snapshot.fork();
    for (skill, own) in keywords.iter().enumerate() {
        copy.set_buffer(path, Some(Text::new(&text)));
        let snapshot = copy.snapshot(Effort::Full);
        let context = Context::new(&snapshot, path).ok_or("the mapping cannot be read back")?;
        let mut goals = own_goals(&misses(&context.routing, &context.targets, skill), skill);
        goals.extend(name(skill).iter().chain(own).map(|request| (request.clone(), Aim::Skill(skill))));
        let fixes = guarded(&snapshot, path, mend_draft(&snapshot, path, &goals).into_iter().collect());
        for change in fixes.iter().filter(|fix| !fix.is_harmful).flat_map(|fix| &fix.changes) {
            if let Change::Edit { edits, .. } = change {
                text = edit::apply(&text, edits);
            }
        }
    }
    let text = text.replacen(&name_tests, "", 1);
    copy.set_buffer(path, Some(Text::new(&text)));
    let snapshot = copy.snapshot(Effort::Full);
    let context = Context::new(&snapshot, path).ok_or("the mapping cannot be read back")?;
    let skills = 0..targets.skills().len();
    let tests: Vec<TextEdit> = skills.clone().flat_map(|skill| tests(&context, &lexicon, skill)).collect();
    let missed = skills.flat_map(|skill| misses(&context.routing, &context.targets, skill));
    Ok(FirstMapping {
        text: edit::apply(&text, &tests),
        skills: targets.skills().len(),
        phrases: targets.skills().iter().map(|skill| phrases(skill).count()).sum(),
        missed: missed.map(|miss| miss.phrase.text.clone()).collect(),
    })
}

/// For each skill, and never the same for two.
fn keywords(targets: &Targets, lexicon: &Lexicon) -> Vec<Vec<String>> {
    let mut all: Vec<Vec<String>> = Vec::new();
    for (skill, facts) in targets.skills().iter().enumerate() {
        let is_free = |keyword: &String| !all.iter().flatten().any(|taken| taken == keyword);
        let mut own: Vec<String> = lexicon.keywords_for(skill).into_iter().filter(is_free).collect();
        if own.is_empty() {
            own.push(unused_name(&facts.name.to_lowercase(), |name| !is_free(&name.to_owned())));
        }
        all.push(own);
    }
    all
}

/// The more other skills speak of a skill's words, the worse is its priority. So "generate a diagram" is a diagram.
fn outline(targets: &Targets, lexicon: &Lexicon, keywords: &[Vec<String>], direction: Direction) -> String {
    let spread = |skill: SkillId| keywords[skill].iter().map(|word| lexicon.spread(word, &[skill])).max();
    let mut order: Vec<SkillId> = (0..keywords.len()).collect();
    order.sort_by_cached_key(|&skill| spread(skill));
    let (mut flags, mut rules, mut names) = (String::new(), String::new(), Vec::<String>::new());
    for (rank, &skill) in order.iter().enumerate() {
        let stem = Some(identifier(own_name(targets, skill))).filter(|it| !it.is_empty()).unwrap_or("skill".to_owned());
        let name = unused_name(&stem, |name| names.iter().any(|taken| taken == name));
        let words: Vec<_> = keywords[skill].iter().map(|keyword| quoted_if_needed(keyword)).collect();
        flags += &format!("  has_{name}:\n    keywords: [{}]\n", words.join(", "));
        let priority = 10 * if direction == Direction::HigherWins { order.len() - rank } else { rank + 1 };
        let (own, action) = (quoted_if_needed(&name), quoted_if_needed(action(targets, skill)));
        let gap = if rank == 0 { "" } else { "\n" };
        rules += &format!(
            "{gap}  - name: {own}\n    condition: {{ has_{name}: T }}\n    action: {action}\n    priority: {priority}\n"
        );
        names.push(name);
    }
    let menu = quoted_if_needed(targets.menu().unwrap_or("show_menu"));
    let winner = if direction == Direction::HigherWins { "higher" } else { "lower" };
    format!(
        "# Keywords match inside words, in any letter case. Of two rules that match as well, the {winner} priority wins.\n\
         {FLAGS_KEY}:\n{flags}\nrules:\n{rules}\nfallback:\n  action: {menu}\n"
    )
}

/// The skill itself, unless a workflow beside the mapping has a branch of another name for it.
fn action(targets: &Targets, skill: SkillId) -> &str {
    targets.action_for(skill).unwrap_or(&targets.skills()[skill].name)
}

/// Above a skill's rule: its name and its first phrases, if they arrive.
fn tests(context: &Context<'_>, lexicon: &Lexicon, skill: SkillId) -> Vec<TextEdit> {
    let (routing, targets, facts) = (&context.routing, &context.targets, &context.targets.skills()[skill]);
    let Some(&rule) = home_rules(routing, targets, skill).first() else { return Vec::new() };
    let works = |text: &String| arrives(routing, targets, &routing.router.route(text), skill);
    let name = lexicon.spoken_name(skill);
    let others = phrases(facts).map(|it| it.text.clone()).filter(|text| fold(text) != fold(&name) && works(text));
    let texts: Vec<String> =
        Some(name.clone()).filter(works).into_iter().chain(others.take(TESTS_FOR_EACH_SKILL)).collect();
    let above = |text: &String| {
        let comment = expectation(text, &context.rule(rule).action.text);
        kleene_syntax::yaml::edit::comment_above(&context.mapping().document, context.rule(rule).span.start(), &comment)
    };
    texts.iter().map(above).collect()
}

fn expectation(request: &str, action: &str) -> String {
    format!("expect: {} -> {action}", double_quoted(request))
}

/// The same as a code action, where a mapping holds nothing but comments. They are kept.
pub(crate) fn in_empty_mapping(snapshot: &Snapshot, path: &Path) -> Option<Fix> {
    let document = snapshot.sound_yaml(path).filter(|document| document.root().is_null())?;
    plugin_root_of(snapshot, path)?;
    let (mapping, old) = (first_mapping(snapshot, path).ok()?, document.text());
    let kept = old.trim_end().len();
    let text = format!("{}{}", if kept == 0 { "" } else { "\n" }, mapping.text).replace('\n', old.newline());
    let title = format!("Write a mapping for the plugin's {}", count(mapping.skills, "skill"));
    Some(Fix::new(title).edit(path, [TextEdit::replace(Span::new(kept, old.len()), text)]))
}
