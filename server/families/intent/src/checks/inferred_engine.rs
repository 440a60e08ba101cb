use kleene_lint::{Sink, check};
use kleene_project::paths::file_name;
use kleene_syntax::wording::quoted;

use crate::Context;
use crate::report::{Dimension, Tally};

check! {
    /// Kleene took the first rule that matches to win, because the plugin says so.
    ///
    /// If your router ranks the rules instead, it may pick other rules than Kleene says.
    ///
    /// With no setting the engine is `ranked`, unless the command that uses the mapping, or a comment
    /// or description in the mapping or its workflow, says that the first matching rule wins, and
    /// nothing there ranks the rules. A directive or the setting `intent.engine` settles it.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// # The first matching rule wins.
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// # kleene: engine=first-match
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// # The first matching rule wins.
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    code: "intent/inferred_engine",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Structure),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (mapping, Some(sign)) = (context.mapping(), &context.routing.engine_sign) else { return };
    let message = format!(
        "The engine is taken to be `first-match`, because {} says {}. Pin it with `# kleene: engine=first-match` or `ranked`.",
        if sign.path == mapping.path { "this file" } else { file_name(&sign.path) },
        quoted(&sign.quotation)
    );
    let routing = context.routing.clone();
    sink.report(mapping.rules_key(), message)
        .related_in(&sign.path, sign.span, "the sign of `first-match`")
        .data("engine", "first-match")
        .fixes(move |_| ["first-match", "ranked"].map(|engine| routing.mapping.pin("engine", engine)));
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use kleene_project::settings::Engine;
    use kleene_syntax::Text;

    use super::CHECK;
    use crate::routing::Routing;
    use crate::testing::{Fixture, check, check_fix};

    const MAPPING: &str = "intent_flags: { a: { keywords: [a] } }\nrules: []\n";
    const SIGN: &str = "Try the rules in order (first match wins).\n";

    fn is_inferred(files: &str) -> bool {
        let files = files.replace("MAPPING", MAPPING).replace("SIGN", SIGN);
        Fixture::new(&format!("{files}//- skills/a/SKILL.md\n"))
            .all_diagnostics()
            .iter()
            .any(|it| it.code() == CHECK.check.code)
    }

    #[test]
    fn the_sign_is_quoted() {
        let mark = "#<^^^ info: go.md says \"Try the rules in order (first match wins)\".";
        check(&CHECK, &format!("//- commands/go/intent-mapping.yaml\n{MAPPING}{mark}\n//- commands/go.md\n{SIGN}"));
    }

    #[test]
    fn an_edit_of_the_command_matters_only_if_it_changes_the_sign() {
        let mut fixture = Fixture::new(&format!("//- go/intent-mapping.yaml\n{MAPPING}//- go.md\n"));
        let mut after = |command: &str| {
            fixture.database.set_buffer(&Fixture::path("go.md"), Some(Text::new(command)));
            Routing::of(&fixture.snapshot(), &Fixture::path("go/intent-mapping.yaml")).unwrap()
        };
        assert_eq!(after("Go.").engine(), Engine::Ranked);
        let signed = after(SIGN);
        assert_eq!(signed.engine(), Engine::FirstMatch);
        assert!(Arc::ptr_eq(&signed, &after(&format!("{SIGN}\nThen go."))));
        assert_eq!(after("").engine(), Engine::Ranked);
    }

    #[test]
    fn only_a_command_that_uses_the_mapping_counts() {
        for (expected, files) in [
            (true, "//- commands/intent-mapping.yaml\nMAPPING//- commands/go.md\nSIGN"),
            (
                true,
                "//- commands/intent-mapping.yaml\nMAPPING//- commands/go.md\nRead `intent_rules`. SIGN//- commands/b.md\n",
            ),
            (
                true,
                "//- data/intent-mapping.yaml\nMAPPING//- commands/go.md\nRead ${CLAUDE_PLUGIN_ROOT}/data/intent-mapping.yaml. SIGN",
            ),
            (
                false,
                "//- commands/intent-mapping.yaml\nMAPPING//- commands/go.md\nRead intent-mapping.yaml.\n//- commands/b.md\nSIGN",
            ),
            (false, "//- commands/go/intent-mapping.yaml\nMAPPING//- commands/b.md\nRead b/intent-mapping.yaml. SIGN"),
            (
                false,
                "//- commands/go/intent-mapping.yaml\nMAPPING//- commands/b.md\nRead intent-mapping.yaml. SIGN\
                 //- commands/b/intent-mapping.yaml\n# kleene: engine=ranked\nMAPPING",
            ),
        ] {
            assert_eq!(is_inferred(files), expected, "{files}");
        }
    }

    #[test]
    fn a_comment_is_read_by_its_place() {
        assert!(is_inferred("intent_flags: {}\n# In order: the first\n# match wins.\nrules: []\n"));
        assert!(is_inferred("description: First match wins\nMAPPING"));
        assert!(!is_inferred("intent_flags:\n  a:\n    keywords: [a] # First match wins.\nrules: []\n"));
        assert!(!is_inferred(
            "intent_flags: {}\nrules: [{ name: a, action: a, description: Return the first match }]\n"
        ));
    }

    #[test]
    fn a_pin_or_a_counter_sign_leaves_nothing_to_infer() {
        assert!(is_inferred("# SIGNMAPPING//- workflow.yaml\nnodes: {}\n"));
        assert!(!is_inferred(
            "# SIGNMAPPING//- workflow.yaml\nnodes: { a: { actions: [{ type: match_3vl_rules }] } }\n"
        ));
        assert!(!is_inferred("# SIGNMAPPING//- go.md\nThe intent rules are ranked.\n"));
        assert!(!is_inferred("# SIGNMAPPING//- .kleene.yaml\nintent: { engine: first-match }\n"));
    }

    #[test]
    fn a_pin_joins_a_directive_and_keeps_the_start_of_the_file() {
        for (before, after) in [
            ("", "# kleene: engine=ranked\n"),
            ("%YAML 1.2\n--- # go\n", "%YAML 1.2\n--- # go\n# kleene: engine=ranked\n"),
            ("# kleene: priority=ignored -- a=b\n", "# kleene: priority=ignored engine=ranked -- a=b\n"),
            ("#kleene:engine=rnked\n", "#kleene:engine=ranked\n"),
            ("# kleene: ignore-file[skill]\n", "# kleene: engine=ranked\n# kleene: ignore-file[skill]\n"),
        ] {
            let [before, after] = [before, after].map(|top| format!("{top}{MAPPING}# {SIGN}"));
            check_fix(&CHECK, "engine=ranked", &before, &after);
            check_fix(&CHECK, "engine=ranked", &before.replace('\n', "\r\n"), &after.replace('\n', "\r\n"));
        }
    }
}
