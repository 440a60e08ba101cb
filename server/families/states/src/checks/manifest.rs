use kleene_lint::{Sink, check};
use kleene_syntax::wording::{code, did_you_mean, nearest};

use super::Decides;
use crate::Checked;
use crate::model::manifest::{FILE, KEYS, VERSION};

check! {
    /// A `state-map.yaml` with an unknown version or key, or a list that is not one of texts.
    ///
    /// What cannot be read is left out, so some of the domain's files could go unchecked.
    ///
    /// ```yaml bad
    /// //- map/state-map.yaml
    /// { version: 1, domain: fees, last_id: 0, files: fees.py }
    /// ```
    ///
    /// ```yaml good
    /// //- map/state-map.yaml
    /// { version: 1, domain: fees, last_id: 0, files: [fees.py] }
    /// ```
    code: "states/manifest",
    severity: Error,
    reads: Checked,
    traits: Decides(&[]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    let Some(manifest) = &map.manifest else { return };
    let (path, root) = (map.folder.join(FILE), manifest.root());
    if !manifest.is_known_version() {
        let message = format!(
            "This release of Kleene reads `version: {VERSION}` of a state map. Write that, or if a later release wrote the map, upgrade."
        );
        sink.report_in(&path, root.get("version").unwrap_or(root).first_line(), message);
        return;
    }
    for entry in root.entries() {
        let (name, value) = (entry.name(), entry.value);
        let is_list_of_texts =
            value.is_null() || (value.is_sequence() && value.items().all(|item| item.filled_text().is_some()));
        let message = match name {
            "files" | "no_user_states" if !is_list_of_texts => {
                format!("{} must be a list of texts. Quote any that YAML would read otherwise.", code(name))
            }
            "last_id" if manifest.last_id().is_none() => {
                "`last_id` must be a whole number: the highest id given out so far.".to_owned()
            }
            _ if KEYS.contains(&name) => continue,
            _ => format!(
                "{} is no key of a state map, so it has no effect.{}",
                code(name),
                did_you_mean(nearest(name, KEYS))
            ),
        };
        sink.report_in(&path, entry.token(), message);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

    #[test]
    fn each_entry_that_cannot_be_read_is_reported() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
//- map/state-map.yaml
version: 1
last_id: many
#        ^^^^ error: must be a whole number
files: a.py
#      ^^^^ error: must be a list of texts
domian: fees
#       ^^^^ error: `domain`
no_user_states:
",
        );
    }

    #[test]
    fn the_keys_of_another_version_are_not_judged() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
//- map/state-map.yaml
version: 2
#        ^ error: reads `version: 1`
owner: Dana
",
        );
    }
}
