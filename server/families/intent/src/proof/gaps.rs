//! How many states of the flags exclude every rule.
//!
//! A rule is excluded when one of its conditions is contradicted, so each rule is a clause. Flags
//! that share no rule are counted apart, each group on a binary decision diagram, and the counts multiplied.

use std::collections::VecDeque;
use std::path::Path;

use biodivine_lib_bdd::{Bdd, BddValuation, BddVariable, BddVariableSet, op_function};
use kleene_db::{Effort, Query, Snapshot};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Budget, Exhausted};
use crate::model::{FlagId, Truth};
use crate::routing::{Router, Routing, State};

/// Up to this many states are listed one by one.
pub(crate) const MOST_LISTED: usize = 20;
/// Keeps one operation on a diagram short, since it cannot be cancelled.
const MOST_NODES: usize = 200_000;
const NODE_STEPS: usize = 10;

pub(crate) enum Gaps {
    Counted {
        count: BigUint,
        /// All of them, up to [`MOST_LISTED`].
        examples: Vec<State>,
    },
    Open,
    PutOff,
}

impl Query for Gaps {
    fn compute(snapshot: &Snapshot, path: &Path) -> Gaps {
        let Some(routing) = Routing::of(snapshot, path).filter(|routing| routing.mapping.lacks_fallback()) else {
            return Gaps::none();
        };
        count(&routing.router, &Budget::by_effort(snapshot)).unwrap_or_else(|Exhausted| match snapshot.effort() {
            Effort::Full => Gaps::Open,
            Effort::Quick => {
                snapshot.put_off();
                Gaps::PutOff
            }
        })
    }
}

impl Gaps {
    fn none() -> Gaps {
        Gaps::Counted { count: BigUint::ZERO, examples: Vec::new() }
    }
}

/// The values of which any one excludes a rule.
type Clause = Vec<(FlagId, Truth)>;

fn count(router: &Router, budget: &Budget<'_>) -> Result<Gaps, Exhausted> {
    let flag_count = router.flags.len();
    let clause = |rule: usize| -> Clause {
        let declared = router.logic(rule).conditions.iter().filter(|condition| condition.flag < flag_count);
        declared
            .map(|condition| (condition.flag, if condition.wants == Truth::True { Truth::False } else { Truth::True }))
            .collect()
    };
    let mut clauses: Vec<Clause> = (0..router.rule_count()).map(clause).collect();
    let Some(forced) = force_single_values(&mut clauses, budget)? else { return Ok(Gaps::none()) };

    let mut count = BigUint::from(1_u8);
    let mut examples: Vec<Clause> = vec![forced.iter().map(|(&flag, &truth)| (flag, truth)).collect()];
    for (flags, clauses) in
        groups(flag_count, &clauses).into_iter().filter(|(flags, _)| !forced.contains_key(&flags[0]))
    {
        let (group_count, states) = count_group(&flags, &clauses, budget)?;
        count *= group_count;
        let combined =
            examples.iter().flat_map(|example| states.iter().map(move |state| [&example[..], state].concat()));
        // One more than is listed, in case the all-U state is among them.
        examples = combined.take(MOST_LISTED + 1).collect();
    }
    // All-U excludes no rule, so it is counted only when there is none.
    if router.rule_count() == 0 {
        count -= 1_u8;
        examples.retain(|example| !example.is_empty());
    }
    examples.truncate(MOST_LISTED);
    examples.iter_mut().for_each(|example| example.sort_unstable());
    Ok(Gaps::Counted { count, examples: examples.into_iter().map(State).collect() })
}

/// Settles the flags that a rule with one condition leaves no choice for. `None` if some rule cannot be excluded.
fn force_single_values(
    clauses: &mut Vec<Clause>,
    budget: &Budget<'_>,
) -> Result<Option<FxHashMap<FlagId, Truth>>, Exhausted> {
    let mut forced = FxHashMap::default();
    loop {
        budget.spend(1 + clauses.len())?;
        if clauses.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        let known = forced.len();
        forced.extend(clauses.iter().filter(|clause| clause.len() == 1).map(|clause| clause[0]));
        if forced.len() == known {
            return Ok(Some(forced));
        }
        clauses.retain(|clause| !clause.iter().any(|(flag, truth)| forced.get(flag) == Some(truth)));
        clauses.iter_mut().for_each(|clause| clause.retain(|(flag, _)| !forced.contains_key(flag)));
    }
}

/// The connected groups of flags. Neighbours come close together, which keeps a diagram small.
fn groups(flag_count: usize, clauses: &[Clause]) -> Vec<(Vec<FlagId>, Vec<&Clause>)> {
    let mut clauses_by_flag = vec![Vec::new(); flag_count];
    for (index, clause) in clauses.iter().enumerate() {
        clause.iter().for_each(|&(flag, _)| clauses_by_flag[flag].push(index));
    }
    let (mut seen_flags, mut seen_clauses) = (vec![false; flag_count], vec![false; clauses.len()]);
    let mut groups = Vec::new();
    for first in 0..flag_count {
        let (mut flags, mut own) = (Vec::new(), Vec::new());
        let mut queue = VecDeque::from([first]);
        while let Some(flag) = queue.pop_front() {
            if std::mem::replace(&mut seen_flags[flag], true) {
                continue;
            }
            flags.push(flag);
            for &index in
                clauses_by_flag[flag].iter().filter(|&&index| !std::mem::replace(&mut seen_clauses[index], true))
            {
                own.push(&clauses[index]);
                queue.extend(clauses[index].iter().map(|&(flag, _)| flag));
            }
        }
        groups.extend((!flags.is_empty()).then_some((flags, own)));
    }
    groups
}

/// The number of a group's states that meet its clauses, and the first few, without their U flags.
fn count_group(
    flags: &[FlagId],
    clauses: &[&Clause],
    budget: &Budget<'_>,
) -> Result<(BigUint, Vec<Clause>), Exhausted> {
    // Two variables for a flag, "is T" and "is F", which are never both set.
    let set = BddVariableSet::new_anonymous(2 * flags.len() as u16);
    let positions: FxHashMap<FlagId, usize> =
        flags.iter().enumerate().map(|(position, &flag)| (flag, position)).collect();
    let variable =
        |flag: FlagId, truth: Truth| BddVariable::from_index(2 * positions[&flag] + usize::from(truth == Truth::False));
    let any_of = |literals: Vec<Bdd>| literals.into_iter().fold(set.mk_false(), |any, literal| any.or(&literal));

    let mut parts: Vec<(usize, Bdd)> = Vec::new();
    for &flag in flags {
        parts.push((
            positions[&flag],
            any_of([Truth::True, Truth::False].map(|truth| set.mk_not_var(variable(flag, truth))).into()),
        ));
    }
    for clause in clauses {
        budget.spend(NODE_STEPS * clause.len() * clause.len())?;
        let first = clause.iter().map(|(flag, _)| positions[flag]).min().unwrap_or_default();
        parts.push((first, any_of(clause.iter().map(|&(flag, truth)| set.mk_var(variable(flag, truth))).collect())));
    }
    parts.sort_by_key(|(position, _)| *position);

    // Joining neighbours in pairs keeps the operands of equal size.
    let mut parts: Vec<Bdd> = parts.into_iter().map(|(_, part)| part).collect();
    while parts.len() > 1 {
        let join = |pair: &[Bdd]| {
            let limit = MOST_NODES.min(budget.left() / NODE_STEPS);
            let joined =
                Bdd::binary_op_with_limit(limit, &pair[0], &pair[pair.len() - 1], op_function::and).ok_or(Exhausted)?;
            budget.spend(NODE_STEPS * joined.size()).map(|()| joined)
        };
        parts = parts.chunks(2).map(join).collect::<Result<_, Exhausted>>()?;
    }
    let state = |valuation: BddValuation| -> Clause {
        let values = flags.iter().flat_map(|&flag| [(flag, Truth::True), (flag, Truth::False)]);
        values.filter(|&(flag, truth)| valuation.value(variable(flag, truth))).collect()
    };
    Ok((parts[0].exact_cardinality(), parts[0].sat_valuations().take(MOST_LISTED + 1).map(state).collect()))
}
