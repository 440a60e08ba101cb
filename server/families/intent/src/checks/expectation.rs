use kleene_lint::fix::Fix;
use kleene_lint::page::printable;
use kleene_lint::{Sink, check};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::{code, did_you_mean, nearest, quoted};

use crate::Context;
use crate::details::{Rules, Witness};
use crate::expectations::{SPECIAL_TARGETS, target_of};
use crate::repair::{Aim, mend};
use crate::report::{Dimension, Tally};

check! {
    /// A routing test in a comment that does not hold.
    ///
    /// `# expect: "request" -> target` records where a request must go, so that a later edit cannot
    /// reroute it unnoticed. The target is an action, a rule's name, `tie`, `fallback` or `unrouted`.
    ///
    /// ```yaml bad
    /// # expect: "cut a release" -> release
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// # expect: "cut a release" -> release
    /// intent_flags: { has_ship: { keywords: [ship, release] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    code: "intent/expectation",
    severity: Error,
    reads: Context,
    traits: Tally::under(Dimension::Coverage),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (routing, mapping) = (&context.routing, context.mapping());
    for expectation in mapping.expectations() {
        let expectation = match expectation {
            Ok(expectation) => expectation,
            Err(span) => {
                sink.report(span, "This routing test cannot be read, so it tests nothing. Write it as `# expect: \"request\" -> action`.");
                continue;
            }
        };
        let route = routing.router.route(&expectation.request);
        if expectation.holds(routing, &route) {
            continue;
        }
        let target = expectation.target.text.as_str();
        let known = || {
            mapping
                .outcomes
                .iter()
                .map(|outcome| &*outcome.action)
                .chain(mapping.rules.iter().map(|rule| &*rule.name.text))
                .chain(SPECIAL_TARGETS)
        };
        let advice = match known().any(|name| name == target) {
            true => " Mend the mapping, or the test if this change was meant.".to_owned(),
            false => format!(" No action or rule has that name.{}", did_you_mean(nearest(target, known()))),
        };
        let message = format!(
            "This test expects {}, but {} {}.{advice}",
            code(target),
            quoted(&expectation.request),
            routing.fate(&route)
        );
        let actual = target_of(mapping, &route);
        let update = TextEdit::replace(expectation.target.span, printable(actual));
        let fix = mapping.fix(format!("Expect {} instead", code(actual)), [update]);
        let (path, goal) = (mapping.path.clone(), [(expectation.request.clone(), Aim::Test(target.to_owned()))]);
        sink.report(expectation.target.span, message)
            .detail(Witness::new(&expectation.request))
            .detail(Rules::new(mapping.names(&route.top)))
            .data("expected", target)
            .search_fixes(move |snapshot| {
                mend(snapshot, &path, &goal).map(Fix::preferred).into_iter().chain([fix.clone()])
            });
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn every_kind_of_target() {
        check(
            &CHECK,
            r#"
# expect: "ship it" -> release
# expect: 'ship -> "now"' → ship -- a reason
# expect: "ship undo" -> tie
# expect: "hello" -> fallback
# expect: "hello" -> show_menu
# expect: the rules below to change often
# expect: "ship undo" -> ship
#                        ^^^^ error: ties between `ship` and `undo`
# expect: "undo" -> rolback
#                   ^^^^^^^ error: Did you mean `rollback`?
intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
rules:
  - { name: ship, condition: { has_ship: T }, action: release } # expect: ship -> release
#                                                                         ^^^^^^^^^^^^^^^ error: cannot be read
  - { name: undo, condition: { has_undo: T }, action: rollback }
fallback_action: show_menu
"#,
        );
    }
}
