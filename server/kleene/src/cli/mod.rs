//! The command line.

mod args;
mod baseline;
mod check;
mod explain;
mod fix;
mod gate;
mod hook;
mod intent;
mod output;
mod permit;
mod progress;
mod report;
mod route;
mod session;
mod states;

use std::io;
use std::io::Write;
use std::process::ExitCode;

use crate::workspace::write::Written;
use anyhow::Result;
use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use kleene_lint::page::printable;

/// The command could not run.
const TROUBLE: u8 = 2;

pub(crate) fn main() -> ExitCode {
    let trouble = || if hook::is_at_a_stop() { ExitCode::FAILURE } else { ExitCode::from(TROUBLE) };
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { trouble() } else { ExitCode::SUCCESS };
        }
    };
    crate::logging::init(cli.log_file.as_deref()).and_then(|()| run(cli.command)).unwrap_or_else(|error| {
        say(&format!("error: {error:#}"));
        trouble()
    })
}

fn run(command: Command) -> Result<ExitCode> {
    let passed = match command {
        Command::Lsp { .. } => return crate::lsp::serve(),
        Command::Gate(gate) => return gate::run(&gate),
        Command::Check(args) => return check::run(&args),
        Command::Schema => print(&format!("{:#}\n", kleene_analysis::schema())).map(|()| true)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kleene", &mut script);
            print(&String::from_utf8_lossy(&script)).map(|()| true)?
        }
        Command::Route(args) => route::route(&args)?,
        Command::RouteDiff(args) => route::route_diff(&args)?,
        Command::Permit(args) => permit::run(&args)?,
        Command::Intent(command) => intent::run(&command)?,
        Command::Report(args) => report::report(&args)?,
        Command::States(command) => states::run(&command)?,
        Command::Graph(args) => report::graph(&args)?,
        Command::Explain { code } => explain::run(code.as_deref())?,
    };
    Ok(status(passed))
}

fn status(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Writes a result to standard output. A reader that has gone away, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    // Stripping colours on the way would write the text piece by piece.
    let is_plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
    let text = if is_plain { anstream::adapter::strip_str(text).to_string() } else { text.to_owned() };
    let mut out = anstream::AutoStream::always(io::stdout()).lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write the output"))
        }
        _ => Ok(()),
    }
}

/// Writes one line to standard error.
fn say(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}

fn warn_of(written: Written) {
    written.warnings().for_each(|warning| say(&format!("warning: {warning}")));
}
