use crate::check::Sink;
use crate::design::set::Set;

check! {
    /// A design set whose five files are all LOCKED, and which is therefore not checked.
    ///
    /// `--include-locked`, or the setting `design.include_locked`, checks it anyway.
    "design/locked", Info
}

pub(super) fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let status = set.root(set.files.members.anchor().0).and_then(|root| root.get("status"));
    if let Some(status) = status.filter(|_| set.is_skipped()) {
        set.report(sink, status, "All five files of this design set are LOCKED, so it is not checked. Use `--include-locked` to check it anyway.");
    }
}
