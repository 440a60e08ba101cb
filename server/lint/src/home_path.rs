//! A path to one of the repository's own files by way of its author's home folder, alike in skills, agents and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::resolve::end_in_checkout;
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use crate::Sink;

/// One finding for the file. Links and hooks are left to their own checks.
pub fn report(snapshot: &Snapshot, path: &Path, sink: &mut Sink<'_>) {
    let Some(text) = snapshot.text(path).filter(|it| it.contains("/Users/") || it.contains("/home/")) else { return };
    let root = root_of(snapshot, path);
    let paths = pattern!(r#"(?-i)(?:^|[\s`"'=])(/(?:Users|home)/[A-Za-z0-9_./+@-]*[A-Za-z0-9])"#).captures_iter(&text);
    let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
    let mut own = paths.filter_map(|found| {
        let written = found.get(1).filter(|it| it.start() >= start && !text.as_str()[..it.start()].ends_with("]: "))?;
        Some((Span::from(written.range()), end_in_checkout(snapshot, &root, written.as_str())?))
    });
    let Some((first, end)) = own.next() else { return };
    let message = format!(
        "This path to {} holds for one checkout at most. Start it at the project, the plugin or the skill.",
        code(end)
    );
    let finding = sink.report(first, message);
    own.take(20).for_each(|(other, _)| _ = finding.related(other, "this one too"));
}
