use super::importers;
use crate::testing::Fixture;

/// What the first file's importers branch on, and at which lines.
fn suggested(files: &str) -> Vec<String> {
    let first = files.lines().find_map(|line| line.strip_prefix("//- ")).unwrap();
    let fixture = Fixture::new(&format!("{files}//- .kleene.yaml\n"));
    let found = importers(&fixture.snapshot(), &[Fixture::path(first)]);
    found
        .iter()
        .map(|it| format!("{} {} {:?}", it.file, Vec::from_iter(it.names.clone()).join(","), it.lines))
        .collect()
}

#[track_caller]
fn check(given: &str, importer: &str, rows: &[(&str, Option<&str>)]) {
    for (code, expected) in rows {
        let expected = expected.map(|it| format!("{importer} {it}"));
        assert_eq!(suggested(&format!("{given}//- {importer}\n{code}\n")), Vec::from_iter(expected), "{code}");
    }
}

#[test]
fn javascript_and_typescript() {
    let given = "//- src/billing/tier.ts\nexport function tierFor(m) {}\nexport class Plan { isTrial() {} id = 1 }\n\
        //- src/billing/index.ts\nexport * from './tier';\n//- src/other/tier.ts\nexport function tierFor(m) {}\n";
    let found = Some("tierFor [2]");
    check(
        given,
        "src/pages/cart.tsx",
        &[
            ("import { tierFor } from '../billing/tier';\nif (tierFor(m)) a();", found),
            ("import { tierFor as t } from '../billing/tier.js';\nconst x = t(m) ? 1 : 2;", found),
            ("import * as all from '@/billing/tier';\nswitch (all.tierFor(m)) { case 1: a(); }", found),
            ("import { tierFor } from '../billing';\nconst e = tierFor(m) && <A/>;", found),
            ("const { tierFor } = require('../billing/tier');\nif (tierFor(m)) a();", found),
            ("const tier = await import('src/billing/tier');\nif (tier.tierFor(m)) a();", found),
            ("import of from '../billing/tier';\nif (of(m)) a();", Some("of [2]")),
            (
                "import type { Plan } from '../billing/tier';\nif (p.isTrial()) a();\nif (p.id) b();",
                Some("isTrial [2]"),
            ),
            (
                "import { tierFor } from '../billing/tier';\nfunction f() { const t = tierFor(m), { top } = t; if (top) a(); }\n\
                 function g(t) { if (t) b(); }",
                found,
            ),
            ("import { tierFor } from '../billing/tier';\nlog(tierFor(m));\nif (x == 'tierFor') a();", None),
            ("import { tierFor } from '../other/tier';\nif (tierFor(m)) a();", None),
            ("import { tierFor } from 'tier';\nif (tierFor(m)) a();", None),
            ("// import { tierFor } from '../billing/tier';\nif (tierFor(m)) a();", None),
        ],
    );
}

#[test]
fn python() {
    let given = "//- src/shop/tier.py\ndef tier_for(m): pass\n//- src/shop/__init__.py\nfrom .tier import tier_for\n";
    let found = Some("tier_for [2]");
    check(
        given,
        "src/shop/pages/cart.py",
        &[
            ("from shop.tier import (tier_for as t, x)\nif t(m): a", found),
            ("from ..tier import *\nif tier_for(m): a", found),
            ("from .. import tier\nif tier.tier_for(m): a", found),
            ("import shop.tier\nif shop.tier.tier_for(m): a", found),
            ("from shop import tier_for\nif tier_for(m): a", found),
            ("from shop import tier as t; level = t.tier_for(m)\nif level: a", found),
            ("from other.tier import tier_for\nif tier_for(m): a", None),
        ],
    );
}

#[test]
fn go() {
    let given =
        "//- billing/tier.go\npackage billing\nfunc TierFor() int { return 1 }\n//- go.mod\nmodule a.example/shop\n";
    let (found, body) = (Some("TierFor [2]"), |code: &str| format!("package p; {code} {{ a() }} }}"));
    check(
        given,
        "web/cart.go",
        &[
            (&body("import \"a.example/shop/billing\"\nfunc f() { if billing.TierFor() > 1"), found),
            (&body("import b \"a.example/shop/billing\"\nfunc f() { if t := b.TierFor(); t > 1"), found),
            (&body("import \"a.example/shop/billing\"\nfunc f() { if billing.Other()"), None),
            (&body("import \"b.example/billing\"\nfunc f() { if billing.TierFor() > 1"), None),
        ],
    );
    check(given, "billing/cart.go", &[(&body("\nfunc f() { if TierFor() > 1"), found)]);
    check(given, "billing/cart_test.go", &[(&body("\nfunc f() { if TierFor() > 1"), None)]);
}

#[test]
fn rust() {
    let given =
        "//- shop/src/tier.rs\npub enum Tier { Top }\npub fn tier_for() {}\n//- shop/src/lib.rs\npub mod tier;\n";
    let found = Some("tier_for [2]");
    check(
        given,
        "shop/src/cart.rs",
        &[
            ("use crate::{a, tier::{self, tier_for as t}};\nfn f() { if t() { a() } }", found),
            ("use super::tier::*;\nfn f() { let t = tier_for(); if t { a() } }", found),
            ("use crate::tier;\nfn f() { if tier::tier_for() { a() } }", found),
            ("\nfn f() { if crate::tier::tier_for() { a() } }", found),
            ("use crate::tier::Tier;\nfn f() { match t { Tier::Top => 1, _ => 2 }; }", Some("Tier [2]")),
            ("use other::tier::tier_for;\nfn f() { if tier_for() { a() } }", None),
        ],
    );
    check(given, "shop/src/main.rs", &[("mod tier;\nfn f() { if tier::tier_for() { a() } }", found)]);
    check(given, "web/src/lib.rs", &[("use acme_shop::tier::tier_for;\nfn f() { if tier_for() { a() } }", found)]);
}
