//! An implementation plan as its criteria see it.

use kleene_syntax::labelled::LineKind;
use kleene_syntax::wording::quoted;
use kleene_syntax::{Span, pattern};

use super::outline::{Line, Outline, Part, any_holds};
use super::pairing::Research;
use super::words::say_at_least;

/// A file name with an ending, a dot file, a folder, or a well-known name without an ending.
pub(crate) const PATH: &str = r"[\w~@./*-]*[\w*]\.\pL\w{0,9}\b|[\w~@.-]*/[\w./*-]+|[\w.-]+/|\.\pL[\w.-]+|\b(?:Dockerfile|Makefile|LICENSE|Gemfile|Procfile)\b";

type Test<'a> = dyn Fn(Part<'_>) -> bool + 'a;

pub(crate) struct Plan<'a> {
    pub(crate) outline: &'a Outline,
    pub(crate) research: &'a Research,
    pub(crate) steps: Vec<Part<'a>>,
    pub(crate) files: Vec<ListedFile<'a>>,
}

pub(crate) struct ListedFile<'a> {
    pub(crate) path: &'a str,
    pub(crate) span: Span,
    pub(crate) has_purpose: bool,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(outline: &'a Outline, research: &'a Research) -> Plan<'a> {
        Plan { outline, research, steps: steps(outline), files: files(outline) }
    }

    /// Whether a part is a step, or stands in one.
    pub(crate) fn is_in_step(&self, part: Part<'_>) -> bool {
        any_holds(&self.steps, part.span())
    }

    pub(crate) fn test_sections(&self) -> Vec<Part<'a>> {
        let name = pattern!(
            r"^(tests?|testing|qa)$|\btest(s|ing)? (plan|strateg|approach|cases|coverage|and|&)|^(unit|integration|manual|e2e) test|^(verification|validation) (steps|plan|strategy)|(&|and) testing$|^(new |automated )?tests? to |^(new|automated) tests$|quality assurance|how .* test"
        );
        self.outline
            .sections(name)
            .into_iter()
            .filter(|section| {
                !section.ancestors().any(|part| {
                    part.is_entry()
                        || self.is_in_step(part)
                        || (part.level() > 1 && rollback_name().is_match(part.title()))
                })
            })
            .collect()
    }

    /// The lines that say what will be done.
    pub(crate) fn work(&self) -> impl Iterator<Item = &'a Line> {
        let before = self.outline.sections(pattern!("^prerequisites"));
        self.steps
            .iter()
            .copied()
            .chain(self.test_sections())
            .chain(before)
            .flat_map(Part::lines)
            .collect::<Vec<_>>()
            .into_iter()
    }
}

pub(crate) fn rollback_name() -> &'static regex::Regex {
    pattern!(r"roll(ing)?[ -]?back|\brever(t|sal)|\bback(ing)?[ -]?out|\bundo|recovery (plan|proc|strat)|^recovery$")
}

pub(crate) fn verification_name() -> &'static regex::Regex {
    pattern!(
        r"^(verif|validat|acceptance|done when|definition of done|success criteria|expected|how to (verify|test|check))|^(tests?|testing|checks?|checkpoint|confirm)$"
    )
}

pub(crate) fn label(step: Part<'_>) -> String {
    quoted(step.head().chars().take(60).collect::<String>().trim_end_matches([':', ' ']))
}

/// The first of the usual ways to write steps that the plan uses, in its section for them if it has one.
fn steps(outline: &Outline) -> Vec<Part<'_>> {
    let is_aside = |part: Part<'_>| {
        !part.is_entry()
            && part.level() > 1
            && !part.title().starts_with("phase")
            && (rollback_name().is_match(part.title())
                || pattern!(r"^(test|verif|valid|risk|timeline|time est|appendi|manual)").is_match(part.title()))
    };
    let name = pattern!(
        r"\bsteps\b|step.by.step|^(implementation|execution|work)( (sequence|plan|phases|tasks|order|details))?$|^(tasks|phases|sequence|task breakdown)$"
    );
    let mut sections = outline.sections(name);
    sections
        .retain(|&section| !is_aside(section) && !section.ancestors().any(|part| is_aside(part) || part.is_entry()));
    let is_called_step = |part: Part<'_>| !part.is_item() && pattern!(r"^(step|task) ?#?\d").is_match(part.title());
    let is_in_phase = |part: Part<'_>| {
        part.is_section()
            && pattern!(r"^\W*\d+\.\d").is_match(part.head())
            && part.ancestors().any(|above| above.title().starts_with("phase"))
    };
    let is_phase =
        |part: Part<'_>| part.is_section() && pattern!(r"^(phase|stage|milestone) ?\d").is_match(part.title());
    let is_listed = |part: Part<'_>| {
        !pattern!("^(prereq|total|overview|notes?$)").is_match(part.title())
            && !part.ancestors().any(|above| above.title().starts_with("prereq"))
    };
    let inner_heading = |part: Part<'_>| part.is_section() && is_listed(part);
    let item = |part: Part<'_>| part.is_item() && is_listed(part);
    let whole = [outline.whole()];
    let ways: [(&[Part<'_>], &Test<'_>); 8] = [
        (&sections, &is_called_step),
        (&sections, &is_in_phase),
        (&whole, &is_called_step),
        (&whole, &is_in_phase),
        (&sections, &is_phase),
        (&sections, &inner_heading),
        (&sections, &item),
        (&whole, &is_phase),
    ];
    let found = ways.into_iter().map(|(places, is_step)| -> Vec<Part<'_>> {
        places
            .iter()
            .flat_map(|place| place.outermost(is_step))
            .filter(|step| !step.ancestors().any(is_aside))
            .collect()
    });
    found.into_iter().find(|steps| !steps.is_empty()).unwrap_or_default()
}

pub(crate) fn file_sections(outline: &Outline) -> Vec<Part<'_>> {
    let mut sections = outline.sections(pattern!(r"\bfiles\b|\bfile[ -](by|change|summary|modif|list|struct|manifest|invent)|^((proposed|code|planned) )?changes$|what changes|affected (code|modules|components)|^(scope of changes|change (list|set|summary))$"));
    sections.retain(|section| {
        !section.ancestors().any(|part| part.is_entry() || (part.level() > 1 && rollback_name().is_match(part.title())))
            && !section.title().starts_with("phase")
    });
    // An appendix repeats the list, and adds what is no change.
    let is_appended = |section: &Part<'_>| {
        section.title().starts_with("appendi") || section.ancestors().any(|part| part.title().starts_with("appendi"))
    };
    if !sections.iter().all(is_appended) {
        sections.retain(|section| !is_appended(section));
    }
    sections
}

/// The files that start a line in a section on files.
fn files(outline: &Outline) -> Vec<ListedFile<'_>> {
    let starts_with_path = pattern!(
        r"^[^\w.~/]*(?:\d+[.)]\W*?)?(?:(?:new|create|add|modify|edit|update|change|delete|remove|file)\w*[^\w.~/]+)?(",
        PATH,
        ")"
    );
    let mut files: Vec<ListedFile<'_>> = Vec::new();
    let mut places = rustc_hash::FxHashMap::default();
    let mut last_entry = Span::empty(0);
    for line in file_sections(outline).into_iter().flat_map(Part::lines).filter(|line| line.kind != LineKind::TableHead)
    {
        let is_listing = line.language().is_none_or(|language| language.is_empty() || language == "text");
        let Some(path) = starts_with_path
            .captures(&line.text)
            .and_then(|found| found.get(1))
            .filter(|_| is_listing && !last_entry.contains(line.span))
        else {
            continue;
        };
        let part = outline.part_of(line);
        let opens_part = part.span() == line.span;
        let below = part.lines().iter().skip(1).filter(|_| opens_part).map(Line::value);
        let has_purpose = say_at_least(2, [&line.text[path.end()..]].into_iter().chain(below));
        if path.as_str().ends_with('/') && !has_purpose {
            continue;
        }
        if opens_part && !path.as_str().ends_with('/') {
            last_entry = part.extent();
        }
        let place = *places.entry(path.as_str()).or_insert(files.len());
        match files.get_mut(place) {
            Some(file) => file.has_purpose |= has_purpose,
            None => {
                files.push(ListedFile { path: path.as_str(), span: outline.locate(line, path.as_str()), has_purpose })
            }
        }
    }
    files
}
