//! `kleene route` and `kleene route-diff`.

use anyhow::{Error, Result, bail};
use clap::CommandFactory;
use kleene_db::Effort;
use kleene_intent as intent;
use kleene_project::settings::settings_path_for;

use super::args::{Cli, RouteArgs, RouteDiffArgs, SelectionArgs};
use super::report::print_report;
use super::{print, session};
use crate::workspace::read_stream;

pub(super) fn route(args: &RouteArgs) -> Result<bool> {
    let Some(text) = &args.text else {
        if args.mapping.as_os_str() != "--help" && args.mapping.as_os_str() != "-h" {
            bail!("the request is missing: kleene route MAPPING TEXT");
        }
        let mut cli = Cli::command();
        cli.build();
        print(
            &cli.find_subcommand_mut("route").map(|route| route.render_help().ansi().to_string()).unwrap_or_default(),
        )?;
        return Ok(true);
    };
    let database = session::open(session::config(&args.settings, &SelectionArgs::default())?);
    let report = intent::route(&database.snapshot(Effort::Full), &session::existing(&args.mapping)?, text)
        .map_err(Error::msg)?;
    print_report(&report, args.format)
}

pub(super) fn route_diff(args: &RouteDiffArgs) -> Result<bool> {
    let mut config = session::config(&args.settings, &SelectionArgs::default())?;
    let (old, new) = (session::existing(&args.old)?, session::existing(&args.new)?);
    // An old version that was put outside the project is still a file of that project.
    let probe = session::open(config.clone()).snapshot(Effort::Full);
    if let (None, Some(settings)) | (Some(settings), None) =
        (settings_path_for(&probe, &old), settings_path_for(&probe, &new))
    {
        config.settings_file = Some(settings);
    }
    let mut database = session::open(config);
    // As in `kleene route-diff <(git show HEAD:file) file`.
    for pipe in [&old, &new].into_iter().filter(|path| !path.is_file() && !path.is_dir()) {
        database.set_buffer(pipe, Some(read_stream(pipe)?));
    }
    print_report(&intent::route_diff(&database.snapshot(Effort::Full), &old, &new).map_err(Error::msg)?, args.format)
}
