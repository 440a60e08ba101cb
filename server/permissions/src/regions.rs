//! Cuts the subjects of one pattern into regions, in each of which the same other patterns match.

use std::collections::VecDeque;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use rustc_hash::FxHashSet;

use crate::pattern::{Pattern, syntax};

/// In the order in which a witness should use them.
const PLAIN_BYTES: &[u8] = b"xyzabcdefghijklmnopqrstuvw0123456789-_./ ";
const MOST_MEMORY: usize = 16 << 20;
const STEPS_TO_COMPILE_ONE: usize = 200;

pub(crate) struct Region {
    /// One of its shortest subjects.
    pub(crate) subject: String,
    /// Places among the other patterns.
    pub(crate) matching: Vec<usize>,
}

struct Automaton {
    dfa: DFA,
    cache: Cache,
}

impl Automaton {
    fn new(regexes: &[&str]) -> Option<(Automaton, LazyStateID)> {
        // A cleared cache would renumber the states, so it gives up instead.
        let config =
            DFA::config().match_kind(MatchKind::All).cache_capacity(MOST_MEMORY).minimum_cache_clear_count(Some(0));
        let nfa = thompson::Config::new().utf8(false);
        let dfa = DFA::builder().configure(config).syntax(syntax()).thompson(nfa).build_many(regexes).ok()?;
        let mut cache = dfa.create_cache();
        let start = dfa.start_state(&mut cache, &start::Config::new().anchored(Anchored::Yes)).ok()?;
        Some((Automaton { dfa, cache }, start))
    }

    fn next(&mut self, state: LazyStateID, byte: u8) -> Option<LazyStateID> {
        self.dfa.next_state(&mut self.cache, state, byte).ok()
    }

    fn after(&mut self, state: LazyStateID, text: &str) -> Option<LazyStateID> {
        text.bytes().try_fold(state, |state, byte| self.next(state, byte))
    }

    fn matching_at_end(&mut self, state: LazyStateID) -> Option<Vec<usize>> {
        let end = self.dfa.next_eoi_state(&mut self.cache, state).ok()?;
        let count = if end.is_match() { self.dfa.match_len(&self.cache, end) } else { 0 };
        let mut found: Vec<usize> =
            (0..count).map(|it| self.dfa.match_pattern(&self.cache, end, it).as_usize()).collect();
        found.sort_unstable();
        Some(found)
    }

    /// One of each set of bytes that no pattern tells apart.
    fn alphabet(&self) -> Vec<u8> {
        let mut seen = FxHashSet::default();
        let bytes = PLAIN_BYTES.iter().copied().chain(b'!'..=u8::MAX).chain(0..b' ');
        bytes.filter(|&byte| seen.insert(self.dfa.byte_classes().get(byte))).collect()
    }
}

/// Every region of `own` inside `domain`, or `None` once `steps` are used up.
pub(crate) fn regions(own: &Pattern, domain: &str, others: &[&Pattern], steps: &mut usize) -> Option<Vec<Region>> {
    *steps = steps.checked_sub(STEPS_TO_COMPILE_ONE * others.len())?;
    let regexes: Vec<&str> = others.iter().map(|it| it.regex()).chain([own.regex(), domain]).collect();
    let (mut guide, guide_start) = Automaton::new(&[own.regex()])?;
    let (mut all, start) = Automaton::new(&regexes)?;
    let (alphabet, wanted) = (all.alphabet(), [others.len(), others.len() + 1]);
    let prefix = own.prefix();
    let mut queue = VecDeque::from([(guide.after(guide_start, prefix)?, all.after(start, prefix)?, Vec::from(prefix))]);
    let (mut visited, mut known, mut found) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    while let Some((position, state, bytes)) = queue.pop_front() {
        *steps = steps.checked_sub(1 + others.len())?;
        let in_play = others.iter().filter(|other| other.may_start_with(&bytes)).count();
        let matching = all.matching_at_end(state)?;
        if let Some(matching) = matching.strip_suffix(&wanted).filter(|it| known.insert(it.to_vec())) {
            found.push(Region { subject: String::from_utf8_lossy(&bytes).into_owned(), matching: matching.to_vec() });
        }
        for &byte in &alphabet {
            let position = guide.next(position, byte)?;
            if position.is_dead() {
                continue;
            }
            *steps = steps.checked_sub(in_play)?;
            let state = all.next(state, byte)?;
            if visited.insert((position, state)) {
                queue.push_back((position, state, [&bytes[..], &[byte]].concat()));
            }
        }
    }
    Some(found)
}
