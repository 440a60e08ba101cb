//! The files that a plan says it changes.

use kleene_syntax::Span;
use kleene_syntax::words::words;
use rustc_hash::FxHashMap;

use super::outline::{Outline, Statement, nearest, weighed};
use super::shapes::{paths_in, without_code};
use super::steps::Steps;
use super::topic::{Topic, Topics};

pub(crate) struct ListedFile<'a> {
    pub(crate) path: &'a str,
    pub(crate) span: Span,
    /// What is said of it.
    pub(crate) purpose: Vec<&'a Statement>,
}

impl ListedFile<'_> {
    pub(crate) fn has_purpose(&self) -> bool {
        weighed(1, self.purpose.iter().copied()).verdict.is_possible()
            || self.purpose.iter().any(|it| it.wording.is_plain() && says_what_for(it))
    }
}

/// The files of the first of these that has any, and whether that surely is the list: a place that is called so, a
/// list of paths, and the steps. The file called `pack` is read, and not changed.
pub(crate) fn listed<'a>(outline: &'a Outline, steps: &Steps<'_>, pack: &str) -> (Vec<ListedFile<'a>>, bool) {
    let is_aside = |it: &Statement| it.topics.has_any(&[Topic::Rollback, Topic::Risks, Topic::Sources]);
    let among = |is_wanted: &dyn Fn(&Statement) -> bool| {
        let mut files = named_in(outline, outline.statements.iter().filter(|it| is_wanted(it) && !is_aside(it)));
        files.retain(|file| file.path.rsplit('/').next() != Some(pack));
        files
    };
    let called = among(&|it| it.is_under(Topic::Files) && !steps.hold(it.span));
    if !called.is_empty() {
        return (called, true);
    }
    let leading = among(&|it| starts_with_path(it) && !steps.hold(it.span) && !it.is_under(Topic::Tests));
    if leading.len() > 1 {
        return (leading, true);
    }
    let labelled = among(&|it| it.is_under(Topic::Files));
    if !labelled.is_empty() {
        return (labelled, true);
    }
    (among(&|it| steps.hold(it.span) && !it.is_code() && !it.is_under(Topic::Check)), false)
}

/// General words may still say what a file is for, if they make a sentence or name a kind: "new test cases".
fn says_what_for(statement: &Statement) -> bool {
    let said = without_code(&statement.text);
    words(&said).count() > 5 || Topics::named(said.trim()).has_any(&[Topic::Tests, Topic::Library, Topic::Setup])
}

fn starts_with_path(statement: &Statement) -> bool {
    let lead =
        |path: Span| statement.text[..path.start()].split_whitespace().filter(|it| it.contains(char::is_alphabetic));
    paths_in(&statement.text).next().is_some_and(|path| lead(path).count() <= usize::from(statement.is_prose()))
}

fn named_in<'a>(outline: &'a Outline, statements: impl Iterator<Item = &'a Statement>) -> Vec<ListedFile<'a>> {
    let (mut files, mut places) = (Vec::<ListedFile<'a>>::new(), FxHashMap::default());
    let mut described = Span::empty(0);
    for statement in statements {
        let holder = outline.holder_of(statement);
        // What is said of a file may name others. In a fence, only a listing counts.
        let is_of_another = described.contains(statement.span) || (statement.is_code() && !is_listing(statement));
        let is_entry = !holder.is_paragraph() && !statement.is_code();
        for path in paths_in(&statement.text).take(if is_of_another {
            0
        } else if is_entry {
            1
        } else {
            usize::MAX
        }) {
            let name = &statement.text[path.range()];
            // A label such as "File:" says whose the section around it is.
            let owner = holder
                .ancestors()
                .next()
                .filter(|_| !holder.is_item() && Topics::named(&statement.label).has(Topic::Files));
            let purpose = if is_entry { owner.unwrap_or(holder).statements() } else { std::slice::from_ref(statement) };
            if name.ends_with('/') && !weighed(1, purpose).verdict.is_possible() {
                continue;
            }
            if is_entry && !name.ends_with('/') && starts_with_path(statement) {
                described = holder.extent();
            }
            let place = *places.entry(name).or_insert(files.len());
            if place == files.len() {
                files.push(ListedFile { path: name, span: outline.locate(statement.span, name), purpose: Vec::new() });
            }
            files[place].purpose.extend(nearest(purpose));
        }
    }
    files
}

fn is_listing(line: &Statement) -> bool {
    // `./deploy.sh` runs a file.
    starts_with_path(line) && !line.text.contains(['(', '=']) && !(line.is_shell && line.text.starts_with("./"))
}
