use kleene_lint::{Sink, check};
use kleene_syntax::pattern;
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A config lacks its version, its metadata or its rules.
    ///
    /// Without them, nobody can tell how current the config is, whom to ask, or what a rule is for.
    ///
    /// A config needs a semantic `version`, `metadata` with `created`, `author` and `last_updated`, and `rules` that
    /// each have a `purpose` and an `implementation`. Under `default` the metadata may stand at the top, and rules
    /// under any other key.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// //- src/config/limits.yaml
    /// version: two
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// //- src/config/limits.yaml
    /// version: 2.0.0
    /// metadata: { created: 2025-01-10, author: Ada, last_updated: 2025-03-02 }
    /// rules: [{ purpose: Keep changes small, implementation: Refuse more than ten files }]
    /// ```
    code: "component/config_structure",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Config,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(root) = file.data.as_ref().map(|data| data.root()) else {
        return;
    };
    let is_lenient = !component.is_strict();
    if !root
        .get("version")
        .and_then(Node::text)
        .is_some_and(|version| pattern!(r"^\d+\.\d+\.\d+([-+].+)?$").is_match(version))
    {
        sink.report(
            root.get("version").map_or(root.first_line(), Node::first_line),
            "This config has no semantic `version`. Write one such as `1.0.0`.",
        );
    }
    let has = |key: &str| {
        root.get("metadata").and_then(|metadata| metadata.get(key)).or(root.get(key).filter(|_| is_lenient)).is_some()
    };
    for key in ["created", "author", "last_updated"].into_iter().filter(|key| !has(key)) {
        sink.report(
            root.first_line(),
            format!("This config has no `metadata.{key}`, which the preset requires. Add it."),
        );
    }
    let has_other_rules =
        is_lenient && root.entries().any(|entry| entry.name() != "metadata" && entry.value.text().is_none());
    if root.get("rules").is_none() && !has_other_rules {
        sink.report(root.first_line(), "This config has no `rules`, which the preset requires. Add them.");
    }
    for rule in
        root.get("rules").into_iter().flat_map(|rules| rules.items().chain(rules.entries().map(|entry| entry.value)))
    {
        for key in ["purpose", "implementation"].into_iter().filter(|key| rule.get(key).is_none()) {
            sink.report(rule.first_line(), format!("This rule has no `{key}`, which the preset requires. Add it."));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{CONFIG, check_changes};

    #[test]
    fn each_part_of_a_config_is_needed() {
        check_changes(
            &CHECK,
            &[
                (CONFIG, "1.0.0", "one", "no semantic"),
                (CONFIG, "created", "x", "metadata.created"),
                (CONFIG, "author", "x", "metadata.author"),
                (CONFIG, "last_updated", "x", "metadata.last_updated"),
                (CONFIG, &CONFIG.1[CONFIG.1.find("rules").unwrap()..], "", "no `rules`"),
                (CONFIG, "purpose", "x", "no `purpose`"),
                (CONFIG, "implementation", "x", "no `implementation`"),
            ],
        );
    }
}
