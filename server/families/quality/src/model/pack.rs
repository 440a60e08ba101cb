//! A research pack as its criteria see it.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::settings::Rubric;
use kleene_syntax::words::words;
use kleene_syntax::{Span, pattern};
use rustc_hash::FxHashSet;

use super::apis::{self, Api};
use super::citations::citations;
use super::library::Library;
use super::outline::{Outline, Statement, any_holds, nearest, weighed};
use super::own_code;
use super::shapes::{code_spans, is_command, paths_in};
use super::sources::{self, Url, is_cited};
use super::substance::substance;
use super::themes::{FRAME, Themes};
use super::topic::{Topic, Topics};
use super::verdict::Verdict;

/// How many APIs the rubric asks for.
pub(crate) const KEY_APIS: usize = 3;

pub(crate) struct Pack<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) path: &'a Path,
    pub(crate) outline: &'a Outline,
    pub(crate) library: Option<Library<'a>>,
    pub(crate) apis: Vec<Api<'a>>,
    /// How many more it needed and gave with nothing particular in them, as in `doThing(input: any)`.
    pub(crate) hollow_apis: usize,
    /// For each API, whether it has a source.
    pub(crate) citations: Vec<Verdict>,
    /// Where it explains a name from code that has not the form of a call: an option, a flag, a component.
    pub(crate) possible_apis: Vec<&'a Statement>,
    pub(crate) urls: Vec<Url<'a>>,
    /// Where it first cites the project's own code, if it has no other source and no library for its subject.
    pub(crate) own_code: Option<Span>,
    pub(crate) themes: Themes<'a>,
}

impl<'a> Pack<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, path: &'a Path, outline: &'a Outline) -> Pack<'a> {
        let (library, themes) = (Library::read(outline), Themes::read(outline));
        let says_something =
            |api: &Api<'_>| substance(1, api.statements(outline).iter().map(|it| &it.wording)).is_possible();
        let (apis, hollow): (Vec<_>, Vec<_>) = apis::documented(outline).into_iter().partition(says_something);
        let (apis, urls) = (key_apis(outline, apis), sources::urls(outline));
        let hollow_apis = hollow.len().min(KEY_APIS.saturating_sub(apis.len()));
        let (citations, possible_apis) = (citations(outline, &apis, &urls), possible_apis(outline, &apis));
        let looks_outside = !urls.is_empty() || library.as_ref().is_some_and(|it| it.is_certain);
        let own_code = if looks_outside { None } else { own_code::first_cited(snapshot, path, outline) };
        Pack { snapshot, path, outline, library, apis, hollow_apis, citations, possible_apis, urls, own_code, themes }
    }

    /// The type that it gives itself after a label.
    pub(crate) fn stated_type(&self) -> Option<Rubric> {
        let is_label = |it: &&Statement| {
            let is_at_the_top = self.outline.holder_of(it).heading().level() < 2;
            let mut called =
                self.outline.names_of(it).into_iter().filter_map(|name| pattern!("^(research )?type$").captures(name));
            called.any(|found| is_at_the_top || found.get(1).is_some())
        };
        let mut labels = self.outline.statements.iter().filter(is_label);
        let rubrics = [
            (Topic::Apis, Rubric::Api),
            (Topic::Library, Rubric::Api),
            (Topic::Themes, Rubric::Philosophy),
            (Topic::Patterns, Rubric::Pattern),
        ];
        let named = |word: &str| Some(rubrics.iter().find(|(topic, _)| topic.is_in(word))?.1);
        labels.find_map(|it| words(&it.text).find_map(named))
    }

    /// The rubrics that could fit it, the likelier first. Philosophy and pattern research are one rubric with two names.
    pub(crate) fn possible_types(&self) -> Vec<Rubric> {
        let sections = || self.outline.whole().descendants().filter(|it| it.is_section());
        let named = |topics: &[Topic]| sections().filter(|it| it.topics().has_any(topics)).count();
        let title = Topics::named(self.outline.title().map_or("", |title| title.title()));
        let is_on_patterns =
            title.has(Topic::Patterns) || (named(&[Topic::Patterns]) > 0 && named(&[Topic::Themes]) == 0);
        let thematic = if is_on_patterns { Rubric::Pattern } else { Rubric::Philosophy };

        let says_themes = self.themes.are_certain || title.has_any(&[Topic::Themes, Topic::Patterns]);
        let says_api = self.library.as_ref().is_some_and(|it| it.is_labelled)
            || self.apis.iter().filter(|api| !api.is_passing || (api.is_endpoint() && api.is_typed)).count()
                >= KEY_APIS
            || title.has_any(&[Topic::Apis, Topic::Library]);
        let has_library = self.library.as_ref().is_some_and(|it| it.is_certain);
        let signs_of_api =
            named(&[Topic::Library, Topic::Apis, Topic::Setup]) + self.apis.len() + 2 * usize::from(has_library);
        let signs_of_themes = named(&[Topic::Themes, Topic::Patterns, Topic::Synthesis]);
        match (says_api, says_themes) {
            (false, true) => vec![thematic, Rubric::Api],
            (true, false) => vec![Rubric::Api],
            (false, false) if self.own_code.is_some() => vec![Rubric::Api],
            (false, false) if self.themes.all.len() < 2 || (has_library && signs_of_api > 2 * signs_of_themes + 3) => {
                vec![Rubric::Api]
            }
            _ if says_api || signs_of_api > signs_of_themes => vec![Rubric::Api, thematic],
            _ => vec![thematic, Rubric::Api],
        }
    }

    /// Whether nothing says what a statement is for, so that it may be for anything.
    pub(crate) fn is_unclaimed(&self, statement: &Statement) -> bool {
        let is_in_theme = self.themes.are_certain && any_holds(&self.themes.all, statement.span);
        !is_in_theme && !statement.topics.has_any(FRAME) && !statement.topics.has_any(&[Topic::Setup, Topic::Patterns])
    }
}

fn possible_apis<'a>(outline: &'a Outline, apis: &[Api<'_>]) -> Vec<&'a Statement> {
    let known: FxHashSet<usize> = apis.iter().map(|api| outline.part_of(api.line).index).collect();
    let explains = |it: &&Statement| {
        let holder = outline.holder_of(it);
        // An entry of a list, or a paragraph that stands for one, starts with what it explains.
        let is_first = holder.statements().first().is_some_and(|first| first.span == it.span);
        let is_listed = it.is_under(Topic::Apis) || ((holder.is_item() || is_first) && it.text.starts_with('`'));
        let is_aside = it.topics.has_any(FRAME) || it.is_under(Topic::Setup);
        let mut names = code_spans(&it.text)
            .filter(|name| if is_command(name) { name.contains(['[', '<']) } else { paths_in(name).next().is_none() });
        !it.is_code()
            && !known.contains(&holder.index)
            && names.any(|name| {
                (!is_aside && (is_listed || name.contains('('))) || (!holder.is_heading() && is_cited(holder))
            })
            && weighed(3, nearest(holder.statements())).verdict == Verdict::Met
    };
    let mut found: Vec<&Statement> = outline.statements.iter().filter(explains).collect();
    found.dedup_by_key(|it| it.block);
    found
}

/// Without those that the project has yet to write, and those that are named in passing beside enough signatures.
fn key_apis<'a>(outline: &Outline, mut apis: Vec<Api<'a>>) -> Vec<Api<'a>> {
    let is_to_come = |api: &Api<'_>| {
        let (part, new) = (outline.part_of(api.line), pattern!(r"\b(new|ours?|proposed|to be \w+)\b"));
        (new.is_match(part.heading().title()) || (api.is_endpoint() && new.is_match(&api.line.text))) && !is_cited(part)
    };
    apis.retain(|api| !is_to_come(api));
    if apis.iter().filter(|api| !api.is_passing).count() >= KEY_APIS {
        apis.retain(|api| !api.is_passing || (api.is_endpoint() && api.is_typed));
    }
    apis.sort_by_key(|api| api.line.span);
    apis
}
