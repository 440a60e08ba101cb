//! Which lines name a branch, and how much that says.
//!
//! A name says more the fewer lines hold it and the fewer branches share it. `user` alone singles out nothing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use kleene_project::paths::file_name;
use kleene_syntax::english::{Class, class_of};
use kleene_syntax::pattern;
use kleene_syntax::quotations::{Quotes, quotations};
use kleene_syntax::words::name_parts;
use rustc_hash::FxHashMap;

use super::leads::{Haystack, LeadKind, LocatedBranch};
use crate::model::branches::vocabulary::is_keyword;

const MOST_NAMES_OF_A_BRANCH: usize = 16;
/// How many branches an everyday word may be offered to, and how many a name that only this code has.
const MOST_BRANCHES_FOR_A_WORD: usize = 3;
const MOST_BRANCHES_FOR_A_NAME: usize = 6;
/// In one kind of source, how many lines may hold an everyday word before it needs another name beside it.
const MOST_LINES_FOR_A_WORD: usize = 10;
/// No lead starts from a name in more lines than this, which bounds the work.
const MOST_LINES_FOR_A_NAME: usize = 200;

/// The index of a haystack, and a line of it.
type Place = (usize, usize);

#[derive(Default)]
struct Name {
    text: String,
    /// Those that have it, in order.
    branches: Vec<usize>,
    places: BTreeMap<LeadKind, Vec<Place>>,
}

impl Name {
    /// Prose has `admin` by chance, but not `past_due` or `gate.py`.
    fn is_everyday_word(&self) -> bool {
        name_parts(&self.text).len() < 2
    }

    fn lines(&self, kind: LeadKind) -> usize {
        self.places.get(&kind).map_or(0, Vec::len)
    }
}

/// A name as one branch has it.
#[derive(Clone, Copy)]
struct Use {
    name: usize,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Of `user.plan`, `plan`.
    Term,
    /// Of `user.plan`, `user`. It adds weight to a line that has another name.
    Owner,
    /// Its function or its file.
    Home,
}

pub(super) struct Hit {
    kind: LeadKind,
    pub(super) haystack: usize,
    pub(super) line: usize,
    pub(super) names: Vec<String>,
    weight: f64,
}

pub(super) struct Names {
    all: Vec<Name>,
    /// For each branch.
    uses: Vec<Vec<Use>>,
    /// It finds every spelling. Each belongs to the name at its index in `spelled`.
    matcher: Option<AhoCorasick>,
    spelled: Vec<usize>,
    lines: FxHashMap<LeadKind, usize>,
    /// For some names, how many branches have them all, and the first that does.
    reaches: RefCell<FxHashMap<Vec<usize>, (usize, usize)>>,
}

impl Names {
    pub(super) fn new(subjects: &[LocatedBranch<'_>], haystacks: &[Haystack]) -> Names {
        let (mut all, mut uses) = (Vec::<Name>::new(), vec![Vec::new(); subjects.len()]);
        let mut indices: FxHashMap<Vec<String>, usize> = FxHashMap::default();
        for (branch, subject) in subjects.iter().enumerate() {
            for (text, role) in names_of(subject) {
                let name = *indices.entry(name_parts(&text)).or_insert(all.len());
                all.extend((name == all.len()).then(|| Name { text, ..Name::default() }));
                if all[name].branches.last() != Some(&branch) {
                    all[name].branches.push(branch);
                    uses[branch].push(Use { name, role });
                }
            }
        }
        let (spelled, needles): (Vec<usize>, Vec<String>) =
            all.iter().enumerate().flat_map(|(index, name)| spellings(&name.text).map(move |it| (index, it))).unzip();
        let matcher = AhoCorasick::builder().ascii_case_insensitive(true).build(&needles).ok();
        let mut names = Names { all, uses, matcher, spelled, lines: FxHashMap::default(), reaches: RefCell::default() };
        for (index, Haystack { kind, text, .. }) in haystacks.iter().enumerate() {
            *names.lines.entry(*kind).or_default() += text.line_count();
            for (name, offset) in names.found_in(text) {
                let (places, place) = (names.all[name].places.entry(*kind).or_default(), (index, text.line_of(offset)));
                places.extend((places.last() != Some(&place)).then_some(place));
            }
        }
        names
    }

    /// For each branch, the best lines of each kind. A long line names many, and goes to those that it fits best.
    pub(super) fn best_hits(&self, most_of_a_kind: usize) -> Vec<Vec<Hit>> {
        let all = (0..self.uses.len()).flat_map(|branch| self.hits(branch).into_iter().map(move |hit| (branch, hit)));
        let mut all: Vec<(usize, Hit)> = all.collect();
        all.sort_by(|(_, a), (_, b)| b.weight.total_cmp(&a.weight));
        let mut best: Vec<Vec<Hit>> = self.uses.iter().map(|_| Vec::new()).collect();
        let mut offers: FxHashMap<Place, usize> = FxHashMap::default();
        for (branch, hit) in all {
            let offers = offers.entry((hit.haystack, hit.line)).or_default();
            if *offers < MOST_BRANCHES_FOR_A_NAME
                && best[branch].iter().filter(|it| it.kind == hit.kind).count() < most_of_a_kind
            {
                *offers += 1;
                best[branch].push(hit);
            }
        }
        best
    }

    /// The lines that single out a branch.
    fn hits(&self, branch: usize) -> Vec<Hit> {
        let starts =
            self.uses[branch].iter().filter(|it| it.role != Role::Owner).flat_map(|it| &self.all[it.name].places);
        let starts = starts.filter(|(_, places)| places.len() <= MOST_LINES_FOR_A_NAME);
        let mut places: Vec<(LeadKind, Place)> =
            starts.flat_map(|(&kind, places)| places.iter().map(move |&place| (kind, place))).collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().filter_map(|(kind, place)| self.hit(branch, kind, place)).collect()
    }

    /// The names of a branch in a comment near it, if they single it out.
    pub(super) fn telling_in(&self, branch: usize, comment: &str) -> Vec<String> {
        let found = self.found_in(comment);
        let uses: Vec<Use> =
            self.uses[branch].iter().copied().filter(|it| found.iter().any(|(name, _)| *name == it.name)).collect();
        if self.singles_out(branch, &uses) { self.texts(&uses) } else { Vec::new() }
    }

    /// The terms that some line holds but that give no lead by themselves, the most shared first.
    pub(super) fn common(&self) -> Vec<String> {
        let mut terms: Vec<usize> =
            self.uses.iter().flatten().filter(|it| it.role == Role::Term).map(|it| it.name).collect();
        terms.sort_by_key(|&index| (std::cmp::Reverse(self.all[index].branches.len()), index));
        terms.dedup();
        let is_common = |name: &&Name| {
            let is_shared = name.branches.len() > MOST_BRANCHES_FOR_A_WORD;
            name.is_everyday_word() && name.places.values().any(|it| is_shared || it.len() > MOST_LINES_FOR_A_WORD)
        };
        terms.into_iter().map(|index| &self.all[index]).filter(is_common).map(|name| name.text.clone()).collect()
    }

    fn hit(&self, branch: usize, kind: LeadKind, place: Place) -> Option<Hit> {
        let is_there =
            |it: &Use| self.all[it.name].places.get(&kind).is_some_and(|all| all.binary_search(&place).is_ok());
        let uses: Vec<Use> = self.uses[branch].iter().copied().filter(is_there).collect();
        let names = || uses.iter().map(|it| &self.all[it.name]);
        let lines = self.lines.get(&kind).copied().unwrap_or_default() as f64;
        // How many lines would hold all these words by chance.
        let by_chance = names().fold(lines, |so_far, name| so_far * name.lines(kind) as f64 / lines).round();
        let is_chance = names().all(Name::is_everyday_word) && by_chance > MOST_LINES_FOR_A_WORD as f64;
        let weight = |name: &Name| (1.0 + lines / name.lines(kind) as f64).ln() / (name.branches.len() as f64).sqrt();
        (!is_chance && self.singles_out(branch, &uses)).then(|| Hit {
            kind,
            haystack: place.0,
            line: place.1,
            names: self.texts(&uses),
            weight: names().map(weight).sum(),
        })
    }

    /// A line about a long function or a whole file is worth reading once, so the first of its branches gets it.
    fn singles_out(&self, branch: usize, uses: &[Use]) -> bool {
        if uses.iter().all(|it| it.role == Role::Owner) {
            return false;
        }
        let (branches, first) = self.reach(uses);
        if uses.iter().any(|it| it.role == Role::Home || !self.all[it.name].is_everyday_word()) {
            branches <= MOST_BRANCHES_FOR_A_NAME || branch == first
        } else {
            branches <= MOST_BRANCHES_FOR_A_WORD
        }
    }

    fn reach(&self, uses: &[Use]) -> (usize, usize) {
        let names: Vec<usize> = uses.iter().map(|it| it.name).collect();
        *self.reaches.borrow_mut().entry(names).or_insert_with_key(|names| {
            let lists = || names.iter().map(|&name| &self.all[name].branches);
            let shortest = lists().min_by_key(|list| list.len()).into_iter().flatten();
            let mut having = shortest.filter(|branch| lists().all(|list| list.binary_search(branch).is_ok()));
            having.next().map_or((0, 0), |&first| (1 + having.count(), first))
        })
    }

    fn texts(&self, uses: &[Use]) -> Vec<String> {
        uses.iter().map(|it| self.all[it.name].text.clone()).collect()
    }

    /// Each name that a text has as a whole word, with its offset.
    fn found_in(&self, text: &str) -> Vec<(usize, usize)> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let all = self.matcher.iter().flat_map(|matcher| matcher.find_overlapping_iter(text));
        let whole = all.filter(|it| !text[..it.start()].ends_with(is_word) && !text[it.end()..].starts_with(is_word));
        whole.map(|it| (self.spelled[it.pattern()], it.start())).collect()
    }
}

/// Its terms, its function and its file.
fn names_of(subject: &LocatedBranch<'_>) -> Vec<(String, Role)> {
    let branch = subject.branch;
    let strings = quotations(&branch.quote, &[Quotes::Double, Quotes::Single]);
    let says_something = |word: &str| word.len() > 3 && class_of(&word.to_lowercase()) == Class::Content;
    let tokens = pattern!(r"([a-z_]\w*(?:-[a-z]\w*)*)(\??\.|::)?").captures_iter(&branch.quote);
    let terms = tokens.filter_map(|token| {
        let (word, role) = (token.get(1)?, if token.get(2).is_some() { Role::Owner } else { Role::Term });
        let is_string = word.len() > 1 && strings.contains(&word.range().into());
        // `post.private` has no keyword.
        let is_syntax = !branch.quote[..word.start()].ends_with('.') && is_keyword(&word.as_str().to_lowercase());
        (is_string || (says_something(word.as_str()) && !is_syntax)).then_some((word.as_str(), role))
    });
    let function = branch.function.rsplit('.').next().filter(|name| says_something(name));
    let homes = function.into_iter().chain([file_name(subject.path)]).map(|name| (name, Role::Home));
    let mut names: Vec<_> =
        terms.take(MOST_NAMES_OF_A_BRANCH).chain(homes).map(|(name, role)| (name.to_owned(), role)).collect();
    // In `user && user.plan`, `user` is a term.
    names.sort_by_key(|&(_, role)| role == Role::Owner);
    names
}

/// Prose writes `past_due` as "past due" or "past-due" too.
fn spellings(name: &str) -> impl Iterator<Item = String> + use<> {
    let parts = if name.contains('.') { Vec::new() } else { name_parts(name) };
    let joined = [" ", "-", "_", ""].into_iter().filter(|_| parts.len() > 1).map(|separator| parts.join(separator));
    joined.chain([name.to_lowercase()]).collect::<Vec<_>>().into_iter()
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    /// For each branch, the lines of the document that are its leads.
    fn leads(code: &str, document: &str) -> Vec<String> {
        let fixture = Fixture::new(&format!("//- a.js\n{code}\n//- docs/a.md\n{document}\n"));
        let scan = crate::scan(&fixture.snapshot(), &[Fixture::path("a.js")], Some(&Ok(Vec::new()))).report.data;
        let lines = |state: &serde_json::Value| {
            let places = state["leads"].as_array().unwrap().iter().map(|it| it["place"].as_str().unwrap());
            places.map(|place| place.trim_start_matches("docs/a.md:")).collect::<Vec<_>>().join(" ")
        };
        scan["states"].as_array().unwrap().iter().map(lines).collect()
    }

    #[test]
    fn a_word_that_many_branches_share_gives_no_lead_alone() {
        let code = "if (!user) a(); if (user && x) a(); if (y || user) a(); if (user && user.banned) a();";
        assert_eq!(leads(code, "A user signs in.\nBanned words.\nA banned user is out."), ["", "", "", "3 2"]);
        assert_eq!(leads("if (!user) a();", "A user signs in."), ["1"]);
    }

    #[test]
    fn a_word_that_many_lines_hold_needs_another_beside_it() {
        let document = format!("{}An account that is paused.", "An account.\n\n".repeat(20));
        assert_eq!(leads("if (account) a(); if (account.paused) a();", &document), ["", "41"]);
    }

    #[test]
    fn a_line_goes_to_six_branches_at_most() {
        let code: String = (1..=7).map(|number| format!("if (plan{number}) a();")).collect();
        assert_eq!(leads(&code, "plan1 plan2 plan3 plan4 plan5 plan6 plan7").concat(), "111111");
    }

    #[test]
    fn a_field_may_be_spelled_like_a_keyword() {
        assert_eq!(leads("if (post.private) a(); if (x === null) a();", "Private posts.\nA null."), ["1", ""]);
    }

    #[test]
    fn the_rarer_name_comes_first() {
        assert_eq!(leads("if (trial || pastDue) a();", "A trial.\nA trial.\nIt is past due."), ["3 1 2"]);
    }

    #[test]
    fn a_line_about_a_long_function_is_offered_once() {
        let function = |branches: usize| format!("function admit() {{ {} }}", "if (x) a();".repeat(branches));
        assert_eq!(leads(&function(2), "We admit all."), ["1", "1"]);
        assert_eq!(leads(&function(7), "We admit all."), ["1", "", "", "", "", "", ""]);
    }
}
