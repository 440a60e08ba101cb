//! `kleene report` and `kleene graph`.

use anyhow::{Error, Result, bail};
use kleene_analysis as analysis;
use kleene_analysis::subject::{Subject, families_with_reports};
use kleene_db::{Effort, Snapshot};
use kleene_lint::report::Report;
use kleene_project::paths;
use kleene_project::settings::Config;
use kleene_project::settings::serde_yaml_bridge::to_yaml;
use kleene_syntax::wording::and;

use super::args::{GraphArgs, GraphFormat, ReportArgs, ReportFormat, SelectionArgs, SubjectArgs};
use super::{print, session};

pub(super) fn report(args: &ReportArgs) -> Result<bool> {
    let (snapshot, subject) = find_subject(&args.subject, &args.selection)?;
    print_report(&subject.report(&snapshot).map_err(Error::msg)?, args.format)
}

pub(super) fn graph(args: &GraphArgs) -> Result<bool> {
    let (snapshot, subject) = find_subject(&args.subject, &SelectionArgs::default())?;
    let graph = subject.graph(&snapshot).map_err(Error::msg)?;
    print(&match args.format {
        GraphFormat::Mermaid => graph.to_mermaid(),
        GraphFormat::Dot => graph.to_dot(),
    })?;
    Ok(true)
}

pub(super) fn print_report(report: &Report, format: ReportFormat) -> Result<bool> {
    print(&match format {
        ReportFormat::Text => report.page.to_text(),
        ReportFormat::Markdown => report.page.to_markdown(),
        ReportFormat::Json => serde_json::to_string_pretty(&report.data)? + "\n",
        ReportFormat::Yaml => to_yaml(&report.data).map_err(Error::msg)?,
    })?;
    Ok(report.passed)
}

fn find_subject(args: &SubjectArgs, selection: &SelectionArgs) -> Result<(Snapshot, Subject)> {
    if let Some(family) = args.family.as_deref().filter(|&family| families_with_reports().all(|it| it != family)) {
        bail!(
            "the {family} family has no report and no graph. `kleene check --select {family}` lists its findings, and {} have reports",
            and(families_with_reports())
        );
    }
    let look = |family: Option<&str>| -> Result<(Snapshot, Vec<Subject>)> {
        let mut config = session::config(&args.settings, selection)?;
        config.forced = family.map(str::to_owned).zip(Some(session::existing(&args.path)?));
        let snapshot = session::open(config).snapshot(Effort::Full);
        let mut subjects =
            analysis::subject::subjects(&snapshot, &session::files(&snapshot, std::slice::from_ref(&args.path))?);
        subjects.retain(|subject| family.is_none_or(|family| subject.family() == family));
        Ok((snapshot, subjects))
    };
    let (mut snapshot, mut subjects) = look(args.family.as_deref())?;
    // A Markdown file that is named is scored, whatever its title.
    if subjects.is_empty() && args.family.is_none() && args.path.extension().is_some_and(|ending| ending == "md") {
        (snapshot, subjects) = look(Some("quality"))?;
    }
    if subjects.len() > 1 {
        let names = subjects.iter().map(|subject| {
            format!("{} ({})", paths::relative(&subject.path, Config::of(&snapshot).base()), subject.family())
        });
        bail!("{} holds several things to report on: {}. Name one, or give --family", args.path.display(), and(names));
    }
    match subjects.pop() {
        Some(subject) => Ok((snapshot, subject)),
        None if let Some(family) = &args.family => {
            bail!("{} holds nothing to report on for the {family} family", args.path.display())
        }
        None => {
            bail!("{} holds nothing to report on. For a file with an unusual name, give --family", args.path.display())
        }
    }
}
