//! A path by way of its author's home folder, alike in skills, agents and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::paths::file_name;
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use crate::Sink;

/// One finding for the file. Links and hooks are left to their own checks.
pub fn report(snapshot: &Snapshot, path: &Path, sink: &mut Sink<'_>) {
    let Some(text) = snapshot.text(path).filter(|it| it.contains("/Users/") || it.contains("/home/")) else { return };
    let root = root_of(snapshot, path);
    let paths = pattern!(r#"(?:^|[\s`"'=]|(?-i:[^\x00-\x7f]))((?:[a-z]:)?/(?-i:Users|home)/([\w.-]+)/([\w./+@-]*\w))"#);
    let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
    let is_shown = |span: Span| snapshot.markdown(path).is_some_and(|it| it.code_block_at(span.start()).is_some());
    let mut own = paths.captures_iter(&text).filter_map(|found| {
        let written = found.get(1).filter(|it| it.start() >= start && !text.as_str()[..it.start()].ends_with("]: "))?;
        let (span, end) = (Span::from(written.range()), own_end(snapshot, &root, found.get(3)?.as_str()));
        // A home on Linux may be that of a server or a container, and a path in a block of code may be a sample.
        let is_personal = || written.as_str().contains("/Users/") && !is_anybody(&found[2]) && !is_shown(span);
        (end.is_some() || is_personal()).then_some((span, end))
    });
    let Some((first, end)) = own.next() else { return };
    let message = match end {
        Some(end) => format!(
            "This path to {} holds for one checkout at most. Start it at the project, the plugin or the skill.",
            code(end)
        ),
        None => "This path holds on one machine at most. Start it at `~`, or say how to find the file.".to_owned(),
    };
    let finding = sink.report(first, message);
    own.take(20).for_each(|(other, _)| _ = finding.related(other, "this one too"));
}

fn is_anybody(user: &str) -> bool {
    pattern!(r"^(me|x+|foo|shared|public|\.+)$|you|user|name|example").is_match(user)
}

/// Of a path below a home, the end that is in the checkout, which lies in some folder there that is not hidden.
fn own_end<'p>(snapshot: &Snapshot, root: &Path, path: &'p str) -> Option<&'p str> {
    (!path.starts_with('.') && !path.contains("..")).then_some(())?;
    let mut ends = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    let is_the_root = || path.rsplit('/').next() == Some(file_name(root));
    ends.find(|end| !end.starts_with('/') && snapshot.kind(&root.join(end)).is_some()).or(is_the_root().then_some("."))
}
