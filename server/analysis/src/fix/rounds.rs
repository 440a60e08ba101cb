//! The fix loop: detect, assess, resolve, verify, until nothing fixable is left or it stalls.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kleene_db::{Effort, Snapshot};
use kleene_lint::fix::{Demand, FileWrite, Fix, Safety};
use kleene_lint::unit::Overflow;
use kleene_lint::{Diagnostic, Severity};
use kleene_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::aliases::Aliases;
use super::draft::{Batch, Draft};
use crate::diagnostics;
use crate::general::checks::yaml;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stall {
    SameOutput,
    NoProgress,
    FixFailure,
    Deadlock,
}

impl Stall {
    pub fn explanation(self) -> &'static str {
        match self {
            Stall::SameOutput => "same output: three checks in a row gave the same findings",
            Stall::NoProgress => "no progress: two rounds in a row left no fewer findings to fix",
            Stall::FixFailure => "fix failure: one fix was tried three times and its finding is still there",
            Stall::Deadlock => "deadlock: some fixes undo each other",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Applied,
    /// It was applied, but its finding stayed.
    Ineffective,
    /// It was taken back, because it caused this error.
    Dropped(String),
    /// It was not tried, for this reason.
    Withheld(String),
}

#[derive(Clone, Debug)]
pub struct Attempt {
    pub path: PathBuf,
    pub code: &'static str,
    pub title: String,
    pub fate: Fate,
}

pub struct FixRun {
    /// What to write. Nothing has been written yet.
    pub writes: Vec<FileWrite>,
    pub attempts: Vec<Attempt>,
    pub stall: Option<Stall>,
    /// The findings that the loop is known to leave.
    pub(super) remaining: Vec<Diagnostic>,
}

/// Applies the preferred fixes of `files`, as far as `safety` allows, to a copy in memory.
pub fn fix_all(snapshot: &Snapshot, files: &[PathBuf], safety: Safety) -> FixRun {
    run(snapshot, files, safety, &detect, Extent::Whole)
}

pub(super) fn detect(snapshot: &Snapshot, path: &Path) -> (Vec<Diagnostic>, Vec<PathBuf>) {
    let found = diagnostics(snapshot, path);
    (found.diagnostics, found.members)
}

/// Gives a file's findings, and the other files that a change to it can affect.
pub(super) type Detect<'a> = &'a dyn Fn(&Snapshot, &Path) -> (Vec<Diagnostic>, Vec<PathBuf>);

/// A finding, in a way that survives edits elsewhere in its file.
type Identity = (PathBuf, &'static str, String);

pub(super) fn identity(diagnostic: &Diagnostic) -> Identity {
    (diagnostic.place.path.clone(), diagnostic.code(), diagnostic.message().to_owned())
}

/// The findings that stand for those past the limit of one code in a file, by that file and code.
fn overflows(findings: &[Diagnostic]) -> FxHashMap<(&Path, &str), &Diagnostic> {
    let totals = findings.iter().filter(|finding| finding.get::<Overflow>().is_some());
    totals.map(|finding| ((finding.place.path.as_path(), finding.code()), finding)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// Only far enough to learn which fixes are refused. Those that it does not reach are taken at their word.
    Trial,
}

/// The rounds of a trial in which some fix causes an error. Any other trial needs only one.
const MOST_TRIAL_ROUNDS: usize = 3;

pub(super) fn run(
    original: &Snapshot,
    files: &[PathBuf],
    safety: Safety,
    detect: Detect<'_>,
    extent: Extent,
) -> FixRun {
    let aliases = Aliases::among(original, files);
    let mut session = Session {
        draft: Draft::new(original, &aliases),
        aliases: &aliases,
        detect,
        safety,
        files: files.iter().cloned().collect(),
        dropped: FxHashSet::default(),
        attempts: Vec::new(),
        has_refused: false,
    };
    // The copy starts with no answers, while the original may have these already.
    let mut findings = if original.effort() == Effort::Full { session.detect_in(original) } else { session.detect() };
    let (mut watch, mut rounds) = (StallWatch::default(), 0);
    let stall = loop {
        original.check_cancelled();
        if extent == Extent::Trial && rounds >= if session.has_refused { MOST_TRIAL_ROUNDS } else { 1 } {
            findings.retain(|finding| session.dropped.iter().any(|(dropped, _)| *dropped == identity(finding)));
            break None;
        }
        let mut candidates = session.assess(&findings);
        if extent == Extent::Trial {
            session.trust_inert(&mut candidates, &mut findings);
        }
        if candidates.is_empty() {
            break None;
        }
        if let Some(stall) = watch.observe(session.draft.fingerprint(), &findings, candidates.len()) {
            break Some(stall);
        }
        match session.resolve(&findings, &candidates) {
            Some((after, applied)) => {
                session.record(&findings, &after, &applied, &mut watch);
                findings = after;
                rounds += 1;
            }
            None => watch.skip_round(),
        }
    };
    FixRun { writes: session.draft.writes().cloned().collect(), attempts: session.attempts, stall, remaining: findings }
}

struct Session<'a> {
    draft: Draft<'a>,
    aliases: &'a Aliases,
    detect: Detect<'a>,
    safety: Safety,
    /// The files whose findings are to be fixed.
    files: BTreeSet<PathBuf>,
    dropped: FxHashSet<(Identity, String)>,
    attempts: Vec<Attempt>,
    /// Whether a batch has been taken back.
    has_refused: bool,
}

type Candidate = (Diagnostic, Fix);

impl Session<'_> {
    fn detect(&self) -> Vec<Diagnostic> {
        self.detect_in(&self.draft.snapshot())
    }

    /// The findings of the files, and of their neighbours, in which a fix must not cause an error either.
    fn detect_in(&self, snapshot: &Snapshot) -> Vec<Diagnostic> {
        let (mut findings, mut neighbours) = (Vec::new(), BTreeSet::new());
        for file in self.files.iter().filter(|file| snapshot.kind(file).is_some()) {
            let (diagnostics, members) = (self.detect)(snapshot, file);
            findings.extend(diagnostics);
            neighbours.extend(members);
        }
        findings.extend(neighbours.difference(&self.files).flat_map(|file| (self.detect)(snapshot, file).0));
        findings
    }

    /// Takes the findings with inert fixes for mended. A file that has no others is not checked again.
    fn trust_inert(&mut self, candidates: &mut Vec<Candidate>, findings: &mut Vec<Diagnostic>) {
        let inert: Vec<Candidate> = candidates.extract_if(.., |(_, fix)| fix.is_inert).collect();
        let mended: FxHashSet<Identity> = inert.iter().map(|(finding, _)| identity(finding)).collect();
        findings.retain(|finding| !mended.contains(&identity(finding)));
        for path in inert.iter().map(|(finding, _)| &finding.place.path) {
            let has_more = candidates.iter().any(|(other, _)| other.place.path == *path)
                || self.dropped.iter().any(|((refused, ..), _)| refused == path);
            if !has_more {
                self.files.remove(path);
            }
        }
    }

    /// The fixes to try, most severe first.
    fn assess(&mut self, findings: &[Diagnostic]) -> Vec<Candidate> {
        let snapshot = self.draft.snapshot();
        let demand = if self.safety == Safety::Safe { Demand::Safe } else { Demand::InBulk };
        let mut ours: Vec<&Diagnostic> = findings.iter().filter(|it| self.files.contains(&it.place.path)).collect();
        ours.sort_by_key(|finding| finding.severity());
        let (mut candidates, mut taken) = (Vec::new(), FxHashSet::default());
        for finding in ours {
            // After a fix that stands alone, the others of its file would be worked out in vain.
            if taken.contains(&finding.place.path) {
                continue;
            }
            let is_usable = |fix: &Fix| {
                !self.dropped.contains(&(identity(finding), fix.title.clone()))
                    && Draft::allows(&snapshot, &finding.place.path, fix)
            };
            let preferred = finding.fixes_for(&snapshot, demand).into_iter().find(|fix| fix.is_preferred);
            let Some(fix) = preferred.filter(is_usable) else { continue };
            if let Some(reason) = Draft::obstacle(&snapshot, &finding.place.path, &fix) {
                self.dropped.insert((identity(finding), fix.title.clone()));
                self.attempts.push(attempt(finding, &fix, Fate::Withheld(reason)));
            } else {
                taken.extend(fix.stands_alone.then_some(&finding.place.path));
                candidates.push((finding.clone(), fix));
            }
        }
        candidates
    }

    /// Applies as many fixes as cause no error, and gives the new findings with them. If the first alone causes one, it is dropped.
    fn resolve<'c>(
        &mut self,
        before: &[Diagnostic],
        candidates: &'c [Candidate],
    ) -> Option<(Vec<Diagnostic>, Vec<&'c Candidate>)> {
        // A fix that uncovers errors would hide those that another causes, so the two kinds are never mixed.
        let uncovering = candidates[0].1.uncovers;
        let mut chosen: Vec<&Candidate> = candidates.iter().filter(|(_, fix)| fix.uncovers == uncovering).collect();
        loop {
            let mut batch = Batch::new(self.aliases);
            chosen.retain(|(_, fix)| batch.add(fix));
            let undo = self.draft.apply(&batch);
            self.files.extend(
                self.draft.writes().filter(|write| write.renamed_from.is_some()).map(|write| write.path.clone()),
            );
            let after = self.detect();
            let Some(error) = caused_error(before, &after, &batch, uncovering) else { return Some((after, chosen)) };
            self.draft.undo(undo);
            self.has_refused = true;
            if let [(finding, fix)] = chosen[..] {
                self.dropped.insert((identity(finding), fix.title.clone()));
                self.attempts.push(attempt(
                    finding,
                    fix,
                    Fate::Dropped(format!("{}: {}", error.code(), error.message())),
                ));
                return None;
            }
            chosen.truncate(chosen.len() / 2);
        }
    }

    fn record(&mut self, before: &[Diagnostic], after: &[Diagnostic], applied: &[&Candidate], watch: &mut StallWatch) {
        let mut surplus: FxHashMap<Identity, isize> = FxHashMap::default();
        for (findings, weight) in [(before, 1), (after, -1)] {
            findings.iter().for_each(|finding| *surplus.entry(identity(finding)).or_default() += weight);
        }
        // Past the limit, unlisted findings take the place of those that were mended, and only the total shows progress.
        let mut shrunk = overflows(before);
        shrunk.retain(|_, total| surplus[&identity(total)] > 0 && watch.uncovered.insert(identity(total)));
        watch.fewest = watch.fewest.filter(|_| shrunk.is_empty());
        for (finding, fix) in applied {
            let worked =
                surplus[&identity(finding)] > 0 || shrunk.contains_key(&(&*finding.place.path, finding.code()));
            if !worked {
                *watch.failures.entry((identity(finding), fix.title.clone())).or_default() += 1;
            } else if (fix.uncovers || fix.stands_alone) && watch.uncovered.insert(identity(finding)) {
                watch.fewest = None;
            }
            self.attempts.push(attempt(finding, fix, if worked { Fate::Applied } else { Fate::Ineffective }));
        }
    }
}

fn attempt(finding: &Diagnostic, fix: &Fix, fate: Fate) -> Attempt {
    Attempt { path: finding.place.path.clone(), code: finding.code(), title: fix.title.clone(), fate }
}

/// An error that was not there before, other than one that the batch only uncovered or that sits in a file it created.
fn caused_error<'a>(
    before: &[Diagnostic],
    after: &'a [Diagnostic],
    batch: &Batch<'_>,
    uncovering: bool,
) -> Option<&'a Diagnostic> {
    let is_error = |finding: &&Diagnostic| finding.severity() == Severity::Error;
    let mut movers = FxHashMap::default();
    let mut old: FxHashMap<(&Path, &str), Vec<Span>> = FxHashMap::default();
    for error in before.iter().filter(is_error) {
        // A fault in several places, such as an id in three gates, may show at another of them once one is mended.
        for place in [&error.place].into_iter().chain(error.related.iter().map(|(place, _)| place)) {
            let path = place.path.as_path();
            let moved = movers.entry(path).or_insert_with(|| batch.mover(path))(place.span.start());
            old.entry((path, error.code())).or_default().push(moved);
        }
    }
    old.values_mut().for_each(|places| places.sort_unstable());
    let unlisted = overflows(before);
    after.iter().filter(is_error).find(|error| {
        let (path, start) = (error.place.path.as_path(), error.place.span.start());
        let places = old.get(&(path, error.code())).map_or(&[][..], Vec::as_slice);
        let is_old =
            places.get(places.partition_point(|place| place.end() < start)).is_some_and(|place| place.touches(start));
        let broke_syntax = error.code() == yaml::CHECK.code && batch.touches(path) && places.is_empty();
        let is_uncovered = (uncovering && !broke_syntax) || unlisted.contains_key(&(path, error.code()));
        !is_old && !is_uncovered && !batch.creates(path)
    })
}

#[derive(Default)]
struct StallWatch {
    /// Whether the files are as they were at the last observation, because a fix was dropped.
    is_repeat: bool,
    states: FxHashSet<u64>,
    output: Vec<Identity>,
    rounds_with_same_output: usize,
    fewest: Option<usize>,
    rounds_without_progress: usize,
    failures: FxHashMap<(Identity, String), usize>,
    uncovered: FxHashSet<Identity>,
}

impl StallWatch {
    fn skip_round(&mut self) {
        self.is_repeat = true;
    }

    fn observe(&mut self, state: u64, findings: &[Diagnostic], fixable: usize) -> Option<Stall> {
        if std::mem::take(&mut self.is_repeat) {
            return None;
        }
        let output: Vec<Identity> = findings.iter().map(identity).collect();
        self.rounds_with_same_output = if output == self.output { self.rounds_with_same_output + 1 } else { 0 };
        self.output = output;
        let progressed = self.fewest.is_none_or(|fewest| fixable < fewest);
        self.rounds_without_progress = if progressed { 0 } else { self.rounds_without_progress + 1 };
        self.fewest = self.fewest.filter(|_| !progressed).or(Some(fixable));

        let stalls = [
            (Stall::Deadlock, !self.states.insert(state)),
            (Stall::FixFailure, self.failures.values().any(|&failures| failures >= 3)),
            (Stall::SameOutput, self.rounds_with_same_output >= 2),
            (Stall::NoProgress, self.rounds_without_progress >= 2),
        ];
        stalls.into_iter().find_map(|(stall, reached)| reached.then_some(stall))
    }
}
