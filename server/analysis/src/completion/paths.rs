//! Paths, and the anchors of links.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::paths::is_markdown;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::link::{Destination, anchors_of, encoded};

use crate::navigation::link_sort;

/// Whether the cursor is in a link's destination.
pub(super) fn complete_link(completer: &mut Completer<'_>) -> bool {
    let (snapshot, path) = (completer.snapshot, completer.path);
    let typed = completer.before().rsplit_once("](").map(|(_, typed)| typed);
    let Some(typed) = typed.filter(|typed| is_markdown(path) && is_unfinished(typed)) else { return false };
    let Some(Destination { path: written, .. }) = Destination::read(typed) else { return true };
    let sort = link_sort(snapshot, path);
    if !typed.contains('#') {
        completer.paths(&written, sort);
        completer.found.iter_mut().for_each(|found| found.text = encoded(&found.text));
        return true;
    }
    let target = match written.as_str() {
        "" => Some(path.to_owned()),
        written => Resolver::new(snapshot, path, sort).resolve(written).found(),
    };
    if let Some(document) = target.filter(|target| is_markdown(target)).and_then(|target| snapshot.markdown(&target)) {
        for (heading, anchor) in document.headings.iter().zip(anchors_of(&document)) {
            completer.value(&anchor, CompletionKind::Symbol(NameKind::Heading), &heading.text);
        }
    }
    true
}

/// Offers the next part of a path between backticks, and nothing else.
pub(super) fn complete_mention(completer: &mut Completer<'_>) {
    if let Some(typed) = typed_mention(completer) {
        completer.found.clear();
        completer.paths(typed, PathSort::Mention);
    }
}

fn typed_mention<'a>(completer: &Completer<'a>) -> Option<&'a str> {
    let before = completer.before();
    let is_in_code = is_markdown(completer.path) && before.matches('`').count() % 2 == 1;
    before.rsplit('`').next().filter(|typed| is_in_code && typed.find('/') > Some(0) && is_unfinished(typed))
}

fn is_unfinished(typed: &str) -> bool {
    !typed.contains([')', ' ', ':', '`'])
}
