//! Paths, and the anchors of links.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::{Completer, Kind};
use crate::FileKind;
use crate::link::{anchors_of, encoded};
use crate::navigation::{self, resolve_path};
use crate::parse::is_markdown;
use crate::paths::{folder_of, is_skipped, normalize};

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
            completer.value(&anchor, Kind::Symbol(navigation::Kind::Heading), &heading.text);
        }
    }
    true
}

impl Completer<'_> {
    /// Offers the next part of the path that ends at the cursor. Without a `base`, it starts where it is found.
    pub(crate) fn path_from(&mut self, base: Option<&Path>) {
        self.paths(self.before().rsplit([' ', '"', '\'', '`', '[', ',']).next().unwrap_or_default(), base);
    }

    fn paths(&mut self, typed: &str, base: Option<&Path>) {
        let folders = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
        let folder =
            base.map(|base| normalize(&base.join(folders))).or_else(|| resolve_path(self.snapshot, self.path, folders));
        let Some(folder) = folder else { return };
        let (span, own) = (self.word(".%"), self.path);
        for entry in
            self.snapshot.list(&folder).iter().filter(|it| !is_skipped(&it.name) && folder.join(&it.name) != own)
        {
            match (entry.name.to_str(), entry.kind) {
                (Some(name), FileKind::Folder) => _ = self.offer(span, &format!("{name}/"), Kind::Folder, ""),
                (Some(name), FileKind::File) => _ = self.offer(span, name, Kind::Symbol(navigation::Kind::File), ""),
                (None, _) => {}
            }
        }
    }
}
