//! Paths, and the anchors of links.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::paths::{folder_of, is_markdown};
use kleene_project::resolve::resolve_path;
use kleene_syntax::link::{anchors_of, encoded};
use percent_encoding::percent_decode_str;

/// Whether the cursor is in a link's destination, or in a path between backticks.
pub(super) fn complete_link(completer: &mut Completer<'_>) -> bool {
    let (snapshot, path, before) = (completer.snapshot, completer.path, completer.before());
    let is_open = |typed: &&str| is_markdown(path) && !typed.contains([')', ' ', ':', '`']);
    let in_code =
        before.rsplit('`').next().filter(|typed| before.matches('`').count() % 2 == 1 && typed.find('/') > Some(0));
    if let Some(typed) = in_code.filter(is_open) {
        completer.paths(typed, None);
        return true;
    }
    let Some(typed) = before.rsplit_once("](").map(|(_, typed)| typed).filter(is_open) else { return false };
    let typed = percent_decode_str(typed).decode_utf8_lossy();
    let Some((file, _)) = typed.split_once('#') else {
        completer.paths(&typed, Some(folder_of(path)));
        completer.found.iter_mut().for_each(|found| found.text = encoded(&found.text));
        return true;
    };
    let target = if file.is_empty() { Some(path.to_owned()) } else { resolve_path(snapshot, path, file) };
    if let Some(document) = target.filter(|target| is_markdown(target)).and_then(|target| snapshot.markdown(&target)) {
        for (heading, anchor) in document.headings.iter().zip(anchors_of(&document)) {
            completer.value(&anchor, CompletionKind::Symbol(NameKind::Heading), &heading.text);
        }
    }
    true
}
