//! The formats of `kleene check`, and which findings they list.

mod concise;
mod fingerprint;
mod github;
mod json;
mod repository;
mod sarif;
mod statistics;
mod summary;
mod text;

use anyhow::Result;
use kleene_db::Snapshot;
use kleene_lint::Diagnostic;
use kleene_project::settings::Config;
use statistics::{rows, safeties, table};
use summary::summary;
pub(super) use summary::tally;

use super::args::{CheckArgs, CheckFormat, Threshold};
use super::check::Findings;
use super::fix::Fixing;
use super::{print, say};

pub(super) fn write(snapshot: &Snapshot, findings: &Findings, fixing: Option<&Fixing>, args: &CheckArgs) -> Result<()> {
    let base = Config::of(snapshot).base();
    let (listed, unlisted): (Vec<_>, Vec<_>) = findings.diagnostics.iter().partition(|found| is_listed(found, args));
    let statistics = args.statistics.then(|| rows(&listed, &safeties(snapshot, &listed)));
    match args.format {
        // Standard output stays a patch that can be applied.
        CheckFormat::Text | CheckFormat::Concise if args.diff => {
            print(&fixing.map(|fixing| fixing.diff(base)).unwrap_or_default())
        }
        CheckFormat::Text => {
            let counted = rows(&unlisted, &safeties(snapshot, &unlisted));
            let (body, shown) = match statistics {
                Some(shown) => (paragraph(table(&shown)), shown),
                None => {
                    let (excerpts, safeties) = text::excerpts(snapshot, &listed);
                    (excerpts + &paragraph(table(&counted)), rows(&listed, &safeties))
                }
            };
            print(&format!("{body}{}\n", summary(findings, &shown, &counted).join("\n")))
        }
        CheckFormat::Concise => {
            print(&statistics.as_deref().map_or_else(|| concise::concise(&listed, base), table))?;
            let shown = statistics.unwrap_or_else(|| rows(&listed, &safeties(snapshot, &listed)));
            // On standard error, so that a program may take each line of the output for a finding.
            summary(findings, &shown, &rows(&unlisted, &safeties(snapshot, &unlisted))).iter().for_each(|it| say(it));
            Ok(())
        }
        CheckFormat::Json => print(&json::json(snapshot, findings, &listed, fixing, statistics)?),
        CheckFormat::Sarif => print(&sarif::sarif(snapshot, &listed, &repository::root(&args.paths, base))?),
        CheckFormat::Github => {
            print(&github::github(&listed, &repository::root(&args.paths, base)))?;
            github::overflow(&listed).iter().for_each(|it| say(it));
            Ok(())
        }
    }
}

fn is_listed(found: &Diagnostic, args: &CheckArgs) -> bool {
    // Infos can outnumber the rest many times over, and their excerpts would bury it.
    let has_excerpts = args.format == CheckFormat::Text && !args.statistics;
    let least = args.show.unwrap_or(if has_excerpts { Threshold::Warning } else { Threshold::Info });
    least.is_reached_by(found.severity())
        || args.fail_on.is_reached_by(found.severity())
        || args.selection.select.iter().any(|selector| selector == found.code())
}

fn paragraph(lines: String) -> String {
    if lines.is_empty() { lines } else { lines + "\n" }
}
