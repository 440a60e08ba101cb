//! The names that a plan's code declares or binds.

use kleene_syntax::pattern;
use rustc_hash::FxHashSet;

use super::calls::{BINDS, DECLARES};
use super::outline::Outline;

/// The functions, classes and members that a plan's code declares.
pub(crate) fn defined_in(plan: &Outline) -> FxHashSet<&str> {
    let declaration =
        pattern!(DECLARES, r"\s+(?:\([^)]*\)\s*)?(\w+)|\.(\w+)\s*=[^=]|\b", BINDS, r"\s+(\w+)\s*=\s*(?:async\s*)?\(");
    let code = plan.lines.iter().filter(|line| line.is_code());
    let declared: FxHashSet<&str> = code
        .flat_map(|line| declaration.captures_iter(&line.text))
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
        .collect();
    // `this.client = …` stores a value, and `bindings` decides whose it is.
    let stored: FxHashSet<&str> =
        plan.lines.iter().flat_map(|line| bindings(&line.text)).map(|(name, _)| name).collect();
    &declared - &stored
}

/// The names that a line binds, each with the maker or module that it comes from.
pub(crate) fn bindings(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let made = pattern!(
        r#"(\w+)(?:: *[\w.<>]+)? *:?= *(?:await +)?(?:new +|&)?(?:require\(['"]([^'"]+)|([\w.:]+) *[({<]|([{\[]))"#
    )
    .captures_iter(code);
    let imported = pattern!(r#"import\W+(\w+)[^'"]* from ['"]([^'"]+)"#).captures_iter(code);
    made.chain(imported).filter_map(|found| {
        let origin = found.iter().skip(2).flatten().next()?.as_str();
        // A literal comes from nowhere that a pack could name.
        Some((found.get(1)?.as_str(), if origin.starts_with(['{', '[']) { "LiteralValue" } else { origin }))
            .filter(|_| pattern!(DECLARES).find(origin).is_none_or(|keyword| keyword.len() < origin.len()))
    })
}
