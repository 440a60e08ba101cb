//! `kleene intent`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Error, Result, bail};
use kleene_db::{Effort, Source};
use kleene_intent::{FirstMapping, MAPPING_FILE, first_mapping, mappings_under};
use kleene_lint::fix::FileWrite;
use kleene_project::paths::{folder_of, relative};
use kleene_project::plugin::plugin_root_of;
use kleene_project::settings::Config;
use kleene_syntax::Text;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::wording::{and, count, quoted};

use super::args::{Intent, SelectionArgs, SettingsArgs};
use super::{print, say, session, warn_of};
use crate::workspace::write::write_in;

pub(super) fn run(Intent::Init { plugin, output }: &Intent) -> Result<bool> {
    let config = session::config(&SettingsArgs::default(), &SelectionArgs::default())?;
    let snapshot = session::open(config).snapshot(Effort::Full);
    let inside = session::existing(plugin)?.join(MAPPING_FILE);
    let Some(root) = plugin_root_of(&snapshot, &inside) else {
        bail!("{} is no plugin: it has neither `.claude-plugin/` nor `skills/`", plugin.display())
    };
    let to_stdout = output.as_deref() == Some(Path::new("-"));
    let path = output.as_deref().filter(|_| !to_stdout).map_or(Ok(root.join(MAPPING_FILE)), session::absolute)?;
    let name = relative(&path, Config::of(&snapshot).base());
    if !to_stdout && path.symlink_metadata().is_ok() {
        bail!("{name} exists, and is left as it is. Give another --output, or `--output -` to print the mapping");
    }
    // Its settings are those of where it is stored, unless that is outside the plugin.
    let is_inside = plugin_root_of(&snapshot, &path).as_ref() == Some(&root);
    let place = if is_inside { path.clone() } else { root.join(MAPPING_FILE) };
    let mapping = first_mapping(&snapshot, &place).map_err(Error::msg).context("no mapping was written")?;
    let others = mappings_under(&snapshot, &root);
    if to_stdout {
        print(&mapping.text)?;
    } else {
        let after = Some(Source { text: Text::new(&mapping.text), encoding: Encoding::Utf8 });
        let write = FileWrite { path: path.clone(), before: None, after, renamed_from: None };
        warn_of(write_in(folder_of(&path), &[write])?);
        print(&format!("Wrote {name}, with a rule for {}.\n", count(mapping.skills, "skill")))?;
    }
    say(&summary(&mapping));
    for other in others.iter().filter(|_| !to_stdout) {
        say(&format!("The plugin has {} too. Keep one of them.", relative(other, Config::of(&snapshot).base())));
    }
    Ok(true)
}

fn summary(FirstMapping { phrases, missed, .. }: &FirstMapping) -> String {
    match (phrases, missed.len()) {
        (0, _) => "The descriptions quote no phrases, so the keywords are a guess. Add `# expect:` lines of your own."
            .to_owned(),
        (all, 0) => format!("Every quoted phrase arrives ({all} in all)."),
        (all, lost) => {
            format!(
                "Of {}, {lost} would miss, or are claimed by two skills: {}.",
                count(*all, "quoted phrase"),
                and(missed.iter().map(quoted).collect::<BTreeSet<_>>())
            )
        }
    }
}
