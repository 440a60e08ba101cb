//! `kleene permit`.

use anyhow::{Error, Result};
use kleene_config::Question;
use kleene_db::Effort;
use kleene_project::hosts::Host;
use kleene_project::root::root_of_folder;
use kleene_project::settings::Config;

use super::args::{PermitArgs, SelectionArgs, SettingsArgs};
use super::report::print_report;
use super::session;

pub(super) fn run(args: &PermitArgs) -> Result<bool> {
    let snapshot =
        session::open(session::config(&SettingsArgs::default(), &SelectionArgs::default())?).snapshot(Effort::Full);
    let question = Question {
        host: Host::MEASURED.into_iter().find(|host| args.host.as_deref() == Some(host.facts().id)),
        agent: args.agent.clone(),
        tool: args.tool.clone(),
        argument: args.argument.clone().unwrap_or_default(),
    };
    let root = root_of_folder(&snapshot, Config::of(&snapshot).base());
    print_report(
        &kleene_config::permit(&snapshot, &root, dirs::home_dir(), &question).map_err(Error::msg)?,
        args.format,
    )
}
