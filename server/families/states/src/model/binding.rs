//! Which branch each document is about, now that the code may have changed.
//!
//! A document is bound only on evidence that no other branch fits. Anything less is left to the author.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::{Branch, Branches};
use super::citation::{Citation, Lines, Quote};
use super::condition;
use super::record::Record;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Binding {
    /// The document or the file says too little to tell.
    #[default]
    Unknown,
    /// The branch is at the cited line.
    At(usize),
    Moved(usize),
    /// The condition is there, but may be another branch's. These are the nearest that no document has.
    Unsure(Vec<usize>),
    Gone,
}

impl Binding {
    pub(crate) fn branch(&self) -> Option<usize> {
        match self {
            Binding::At(branch) | Binding::Moved(branch) => Some(*branch),
            _ => None,
        }
    }
}

const MOST_CANDIDATES: usize = 3;

#[derive(Clone, Copy)]
struct Claim<'a> {
    citation: usize,
    lines: Lines,
    record: Option<&'a Record>,
}

/// Binds the documents that cite one file. Also gives the branches that none of them can be about.
pub(crate) fn bind(file: &Branches, citations: &[&Citation]) -> (Vec<Binding>, Vec<usize>) {
    let mut binder = Binder { file, bindings: vec![Binding::Unknown; citations.len()], taken: FxHashSet::default() };
    let mut groups: BTreeMap<&str, Vec<Claim<'_>>> = BTreeMap::new();
    let mut by_line: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    file.all.iter().enumerate().for_each(|(index, branch)| by_line.entry(branch.line).or_default().push(index));
    let mut excused: FxHashSet<usize> = FxHashSet::default();

    for (index, citation) in citations.iter().enumerate() {
        let at_line = citation.lines.and_then(|lines| by_line.get(&lines.first)).map_or(&[][..], Vec::as_slice);
        let key =
            citation.quote.as_ref().and_then(|quote| quote.keys.iter().find(|key| !file.quoted_by(key).is_empty()));
        match (&citation.quote, citation.lines, key) {
            (Some(quote), Some(_), _)
                if let Some(&branch) = at_line
                    .iter()
                    .find(|&&it| (key.is_none() || quote.is_cut) && fits_loosely(quote, &file.all[it]))
                    && citation.record.is_none() =>
            {
                binder.bindings[index] = Binding::At(branch);
                binder.taken.insert(branch);
            }
            (Some(_), Some(lines), Some(key)) => {
                let record = citation.record.as_ref().map(|(record, _)| record);
                groups.entry(key).or_default().push(Claim { citation: index, lines, record });
            }
            (Some(_), Some(_), None) => binder.bindings[index] = Binding::Gone,
            // A document that lacks its quote or its line has a finding for that, and needs no second one.
            (_, _, Some(key)) => excused.extend(file.quoted_by(key).first()),
            _ => excused.extend(at_line.first()),
        }
    }
    for (key, claims) in groups {
        excused.extend(binder.settle(file.quoted_by(key), claims));
    }
    let unmapped = (0..file.all.len()).filter(|branch| !binder.taken.contains(branch) && !excused.contains(branch));
    let unmapped = unmapped.collect();
    (binder.bindings, unmapped)
}

/// Quotes that are too weak to follow, but are enough at the cited line.
fn fits_loosely(quote: &Quote, branch: &Branch) -> bool {
    let keys = [branch.key(), condition::key(&branch.quote)];

    let is_start = quote.is_cut && quote.keys.iter().any(|start| keys[1].starts_with(start));
    is_start || quote.others.iter().any(|other| keys.contains(other))
}

struct Binder<'a> {
    file: &'a Branches,
    bindings: Vec<Binding>,
    taken: FxHashSet<usize>,
}

impl<'a> Binder<'a> {
    /// Shares out the branches with one condition. Gives those that an unsure document may be about.
    fn settle(&mut self, same: &[usize], claims: Vec<Claim<'a>>) -> Vec<usize> {
        let (mut recorded, mut plain): (Vec<_>, Vec<_>) = claims.into_iter().partition(|claim| claim.record.is_some());
        // From the strongest evidence to the weakest.
        self.by(same, &mut recorded, |it, _| (it.alike == 1).then_some((&it.function, it.body)));
        self.by(same, &mut recorded, |it, _| Some((&it.function, it.within)));
        self.by(same, &mut recorded, |it, _| Some((&it.function, it.within, it.conditions, it.place)));
        self.by(same, &mut recorded, |it, line| (it.twins == 1).then_some((&it.function, line)));
        self.by(same, &mut recorded, |it, line| Some((&it.function, it.within, it.place, it.alike, it.body, line)));
        self.by(same, &mut recorded, |it, _| {
            Some((it.body, it.copies, it.place, (it.copies > 1).then_some(it.conditions)))
        });
        self.by_line(same, &mut plain, recorded.is_empty());

        let free = self.free(same);
        let left: Vec<Claim<'_>> = recorded.into_iter().chain(plain).collect();
        for claim in &left {
            let after = free.partition_point(|&branch| self.file.all[branch].line < claim.lines.first);
            let mut near =
                free[after.saturating_sub(MOST_CANDIDATES)..free.len().min(after + MOST_CANDIDATES)].to_vec();
            near.sort_by_key(|&branch| self.file.all[branch].line.abs_diff(claim.lines.first));
            near.truncate(MOST_CANDIDATES);
            self.bindings[claim.citation] = if near.is_empty() { Binding::Gone } else { Binding::Unsure(near) };
        }
        // Until the author has chosen, nobody can say which of them is the new one.
        if left.is_empty() { Vec::new() } else { free }
    }

    fn free(&self, same: &[usize]) -> Vec<usize> {
        same.iter().copied().filter(|branch| !self.taken.contains(branch)).collect()
    }

    /// Binds each claim whose `mark` is that of one free branch, and of no claim about another branch.
    fn by<Mark: Hash + Eq>(
        &mut self,
        same: &[usize],
        claims: &mut Vec<Claim<'a>>,
        mark: impl Fn(&'a Record, usize) -> Option<Mark>,
    ) {
        let mut branches: FxHashMap<Mark, Vec<usize>> = FxHashMap::default();
        for index in if claims.is_empty() { Vec::new() } else { self.free(same) } {
            let branch = &self.file.all[index];
            mark(&branch.record, branch.line)
                .into_iter()
                .for_each(|mark| branches.entry(mark).or_default().push(index));
        }
        let wanted = |claim: &Claim<'a>| match branches.get(&mark(claim.record?, claim.lines.first)?)?[..] {
            [branch] => Some(branch),
            _ => None,
        };
        // Two documents may tell of one branch, such as its two outcomes.
        let mut rivals: FxHashMap<usize, FxHashSet<usize>> = FxHashMap::default();
        for claim in claims.iter() {
            wanted(claim).map(|branch| rivals.entry(branch).or_default().insert(claim.lines.first));
        }
        claims.retain(|claim| {
            let branch = wanted(claim).filter(|branch| rivals[branch].len() == 1);
            branch.inspect(|&branch| self.give(claim, branch)).is_none()
        });
    }

    /// Without a record, the only evidence is the line, and the order of the documents' lines.
    fn by_line(&mut self, same: &[usize], claims: &mut Vec<Claim<'a>>, has_no_rivals: bool) {
        let mut cited: Vec<usize> = claims.iter().map(|claim| claim.lines.first).collect();
        cited.sort_unstable();
        cited.dedup();
        let free = self.free(same);
        let all = &self.file.all;
        let at = |claim: &Claim<'_>| {
            let start = free.partition_point(|&branch| self.last_line(branch) < claim.lines.first);
            let end = free.partition_point(|&branch| all[branch].line <= claim.lines.last);
            start..end.max(start)
        };
        let places: Vec<_> = claims.iter().map(at).collect();
        let has_shifted = places.iter().any(|place| place.is_empty());
        let mut places = places.into_iter();
        claims.retain(|claim| {
            let place = places.next().unwrap_or_default();
            let rank = cited.partition_point(|&line| line < claim.lines.first);
            let own = match () {
                () if !has_shifted => &free[place],
                // Once one of them has moved, another may have slid onto this line.
                () if cited.len() == free.len() && place.contains(&rank) => &free[rank..=rank],
                () if has_no_rivals && cited.len() == 1 && same.len() == 1 => &free[..],
                () => &[],
            };
            own.iter().for_each(|&branch| self.give(claim, branch));
            own.is_empty()
        });
    }

    fn last_line(&self, branch: usize) -> usize {
        self.file.text.line_of(self.file.all[branch].span.end()) + 1
    }

    fn give(&mut self, claim: &Claim<'_>, branch: usize) {
        let first = self.file.all[branch].line;
        // People cite any line of a long condition.
        let last = if claim.record.is_some() { first } else { self.last_line(branch) };
        let is_there = claim.lines.first <= last && first <= claim.lines.last;
        self.bindings[claim.citation] = if is_there { Binding::At(branch) } else { Binding::Moved(branch) };
        self.taken.insert(branch);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{bindings, initial_map};

    /// The bindings of the map that `init` writes for `before`, once the file is `after`.
    fn rebound(name: &str, before: &str, after: &str) -> Vec<Binding> {
        bindings(&format!("//- {name}\n{after}{}", initial_map(name, before)))
    }

    #[test]
    fn twins_with_one_body_are_followed_only_while_their_function_keeps_its_conditions() {
        let twins = "  if (e) { fail(); }\n".repeat(2);
        let function = |body: &str| format!("function f() {{\n{body}}}\n");
        let with = |body: String| rebound("a.js", &function(&twins), &function(&body));
        assert_eq!(with(format!("  go();\n{twins}")), [Binding::Moved(0), Binding::Moved(1)]);
        assert_eq!(with(format!("{twins}  if (z) {{}}\n")), [Binding::At(0), Binding::At(1)]);
        assert_eq!(with("  if (e) { fail(); }\n".to_owned()), [Binding::Unsure(vec![0]), Binding::Unsure(vec![0])]);
    }

    #[test]
    fn twins_with_one_body_are_told_apart_by_what_is_around_them() {
        for (name, frame, one, other) in [
            ("a.js", "@", "app.get('/a', () => { if (e) no(); });\n", "app.get('/b', () => { if (e) no(); });\n"),
            (
                "a.rs",
                "@",
                "impl From<A> for E { fn from() { if e {} } }\n",
                "impl From<B> for E { fn from() { if e {} } }\n",
            ),
            (
                "a.go",
                "package a\nfunc f() {\n@}\n",
                "if _, ok := a[k]; !ok { return }\n",
                "if _, ok := b[k]; !ok { return }\n",
            ),
        ] {
            let [before, after] = [[one, other], [other, one]].map(|parts| frame.replace('@', &parts.concat()));
            assert_eq!(rebound(name, &before, &after), [Binding::Moved(1), Binding::Moved(0)], "{name}");
        }
        let [admin, guest] = ["admin", "guest"].map(|role| format!("if {role}:\n  if x: a\n"));
        assert_eq!(
            rebound("a.py", &[&*admin, &guest].concat(), &[&*guest, &admin].concat()),
            [2, 3, 0, 1].map(Binding::Moved)
        );
        assert_eq!(
            rebound("a.py", &format!("{admin}if guest: b\n"), "if admin: b\nif guest:\n  if x: c\n")[1],
            Binding::Unsure(vec![2])
        );
    }

    #[test]
    fn syntax_that_a_grammar_lacks_does_not_turn_the_checks_off() {
        for (name, odd) in [("a.jsx", "const a = <p>Terms & conditions</p>;\n"), ("a.ts", "export type * from 'a';\n")]
        {
            let (before, after) =
                (format!("{odd}if (one) a();\nif (two) b();\n"), format!("{odd}\nif (one) a();\nif (three) b();\n"));
            assert_eq!(rebound(name, &before, &after), [Binding::Moved(0), Binding::Gone], "{name}");
        }
    }
}
