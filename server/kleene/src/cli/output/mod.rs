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
use statistics::{counted, safeties, table};
use summary::summary;
pub(super) use summary::tally;

use super::args::{CheckArgs, CheckFormat, Threshold};
use super::check::Findings;
use super::fix::Fixing;
use super::{print, say};

pub(super) fn write(snapshot: &Snapshot, findings: &Findings, fixing: Option<&Fixing>, args: &CheckArgs) -> Result<()> {
    let base = Config::of(snapshot).base();
    let (listed, unlisted): (Vec<_>, Vec<_>) = findings.diagnostics.iter().partition(|found| is_listed(found, args));
    let rows = || counted(snapshot, &listed, safeties(snapshot, &listed), &unlisted);
    match args.format {
        // Standard output stays a patch that can be applied.
        CheckFormat::Text | CheckFormat::Concise if args.diff => {
            print(&fixing.map(|fixing| fixing.diff(base)).unwrap_or_default())
        }
        CheckFormat::Text if args.statistics => {
            let (shown, others) = rows();
            print(&format!("{}{}\n", paragraph(table(&shown)), summary(findings, &shown, &others).join("\n")))
        }
        CheckFormat::Text => {
            let (excerpts, offered) = text::excerpts(snapshot, &listed);
            let (shown, others) = counted(snapshot, &listed, offered, &unlisted);
            let summary = summary(findings, &shown, &others).join("\n");
            print(&format!("{excerpts}{}{summary}\n", paragraph(table(&others))))
        }
        CheckFormat::Concise => {
            let (shown, others) = rows();
            print(&if args.statistics { table(&shown) } else { concise::concise(&listed, base) })?;
            // On standard error, so that a program may take each line of the output for a finding.
            summary(findings, &shown, &others).iter().for_each(|it| say(it));
            Ok(())
        }
        CheckFormat::Json => {
            print(&json::json(snapshot, findings, &listed, fixing, args.statistics.then(|| rows().0))?)
        }
        CheckFormat::Sarif => print(&sarif::sarif(snapshot, &listed, &repository::root(&args.paths, base))?),
        CheckFormat::Github => {
            print(&github::github(&listed, &repository::root(&args.paths, base)))?;
            github::overflow(&listed).iter().for_each(|it| say(it));
            Ok(())
        }
    }
}

pub(super) fn is_listed(found: &Diagnostic, args: &CheckArgs) -> bool {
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
