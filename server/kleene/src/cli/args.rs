//! Commands and flags. Their names are a contract: add to them, but never rename one.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use kleene_analysis::selectors::check_selector;
use kleene_lint::Severity;
use kleene_project::settings::Options;

/// Finds faults in the files that steer coding agents.
#[derive(Parser)]
#[command(
    name = "kleene",
    version,
    after_help = "Examples:\n  \
        kleene check\n  \
        kleene explain intent/shadowed_rule\n\n\
        Exit status: 0 if all is well, 1 for findings or a failed report or gate, 2 if the command could not run."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
    /// Write logs to this file instead of standard error. KLEENE_LOG sets their level
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) log_file: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Report every finding for the files under some paths
    #[command(after_help = "Examples:\n  \
        kleene check .\n  \
        kleene check --fix skills/\n  \
        kleene check --statistics\n  \
        kleene check --show error --format concise\n  \
        kleene check --select skill,intent/shadowed_rule --fail-on warning\n  \
        kleene check --write-baseline .kleene-baseline.json\n  \
        kleene check --format sarif > kleene.sarif")]
    Check(CheckArgs),
    /// Show where one request goes, and the ranking behind it
    // A request may be `--help` or `-h`, which mappings often have as keywords.
    #[command(disable_help_flag = true)]
    #[command(after_help = "Examples:\n  \
        kleene route intent-mapping.yaml \"ship the beta\"")]
    Route(RouteArgs),
    /// List the requests that two versions of a mapping route differently
    #[command(after_help = "Examples:\n  \
        kleene route-diff <(git show HEAD:intent-mapping.yaml) intent-mapping.yaml")]
    RouteDiff(RouteDiffArgs),
    /// Show what the project's permission rules decide for one call, without making it
    #[command(after_help = "Examples:\n  \
        kleene permit Bash \"git push --force\"\n  \
        kleene permit --host opencode --agent review edit src/main.rs")]
    Permit(PermitArgs),
    /// Write a first intent mapping for a plugin
    #[command(subcommand)]
    #[command(after_help = "Examples:\n  \
        kleene intent init\n  \
        kleene intent init plugins/kit --output plugins/kit/commands/intent-mapping.yaml")]
    Intent(Intent),
    /// Print a family's own report
    #[command(after_help = "Examples:\n  \
        kleene report design/epics/E1\n  \
        kleene report . --family intent --format markdown")]
    Report(ReportArgs),
    /// Let research, a plan or finished work go on to the next phase, or stop it
    #[command(subcommand)]
    #[command(after_help = "Examples:\n  \
        kleene gate research docs/research.md\n  \
        kleene gate plan docs/plan.md\n  \
        kleene gate done -- cargo test")]
    Gate(Gate),
    /// Build and maintain a state map: one document for each branch of some code
    #[command(subcommand)]
    #[command(after_help = "Examples:\n  \
        kleene states scan src/billing\n  \
        kleene states init --domain billing src/billing\n  \
        kleene states review docs/intent/maps/billing")]
    States(States),
    /// Draw a mapping, a state map, or who delegates to whom, as a graph
    #[command(after_help = "Examples:\n  \
        kleene graph intent-mapping.yaml\n  \
        kleene graph docs/intent/maps/billing --format dot")]
    Graph(GraphArgs),
    /// Print a check's manual page, or list the checks
    #[command(after_help = "Examples:\n  \
        kleene explain intent/shadowed_rule\n  \
        kleene explain skill")]
    Explain {
        /// A code such as intent/shadowed_rule, or a family
        code: Option<String>,
    },
    /// Print the JSON Schema of .kleene.yaml
    Schema,
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Examples:\n  \
        kleene completions bash > ~/.local/share/bash-completion/completions/kleene\n  \
        kleene completions fish > ~/.config/fish/completions/kleene.fish")]
    Completions { shell: clap_complete::Shell },
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted because editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
}

#[derive(Subcommand)]
pub(super) enum Gate {
    /// Pass if a research pack reaches its threshold and has no critical defect
    Research(DocumentGateArgs),
    /// Pass if a plan scores 85, matches its pack and has no critical defect
    Plan {
        #[command(flatten)]
        args: DocumentGateArgs,
        /// Use this pack in place of the one that the plan names
        #[arg(long, value_name = "FILE")]
        pack: Option<PathBuf>,
    },
    /// Pass if a command succeeds. The third failure in a row says to stop and ask a person
    Done(DoneGateArgs),
}

#[derive(Subcommand)]
pub(super) enum Intent {
    /// Write a mapping from the names and descriptions of a plugin's skills. It overwrites nothing
    Init {
        /// The plugin's folder
        #[arg(default_value = ".")]
        plugin: PathBuf,
        /// The file to write, or - for standard output [default: PLUGIN/intent-mapping.yaml]
        #[arg(long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
pub(super) enum States {
    /// List every branch of some source code, with the places that may state its intent
    Scan {
        /// Files or folders of JavaScript, TypeScript, TSX, Python, Go or Rust
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Do not search documents, comments and commit messages
        #[arg(long)]
        no_leads: bool,
        #[arg(long, value_enum, default_value = "text")]
        format: ReportFormat,
    },
    /// Write a document for each branch that has none. Ids and written words are kept
    Init {
        /// The name of the domain, such as billing
        #[arg(long, value_name = "NAME")]
        domain: String,
        /// The folder of the map [default: docs/intent/maps/NAME]
        #[arg(long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// The domain's source files or folders
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[arg(long, value_enum, default_value = "text")]
        format: ReportFormat,
    },
    /// Write or refresh a map's REVIEW.md. Written words are kept
    Review {
        /// The folder of the map
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[arg(long, value_enum, default_value = "text")]
        format: ReportFormat,
    },
}

#[derive(Args)]
pub(super) struct DocumentGateArgs {
    /// The document, or a folder to take the newest one from
    #[arg(required_unless_present = "hook")]
    pub(super) path: Option<PathBuf>,
    /// Act as a Claude Code PreToolUse hook, before the agent that needs the document
    #[arg(long)]
    pub(super) hook: bool,
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: ReportFormat,
    #[command(flatten)]
    pub(super) settings: SettingsArgs,
}

#[derive(Args)]
pub(super) struct DoneGateArgs {
    /// Act as a Claude Code Stop or SubagentStop hook
    #[arg(long)]
    pub(super) hook: bool,
    #[command(flatten)]
    pub(super) settings: SettingsArgs,
    /// The command that builds and tests, with its arguments
    #[arg(last = true, required = true)]
    pub(super) command: Vec<OsString>,
}

/// The flags that beat directives and settings.
#[derive(Args, Default)]
pub(super) struct SettingsArgs {
    /// Use this file in place of every .kleene.yaml
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// `strict` applies each check literally; `default` reports only what has a consequence
    #[arg(long, value_parser = choices("profile"))]
    profile: Option<String>,
    /// How a mapping picks a rule
    #[arg(long, value_parser = choices("engine"))]
    engine: Option<String>,
    /// Which end of a mapping's priorities wins
    #[arg(long, value_parser = choices("priority"))]
    priority: Option<String>,
    /// A host that files must load in, beside those that their place puts in force. Repeat it for several
    #[arg(long, value_delimiter = ',', value_parser = choices("host"))]
    host: Vec<String>,
    /// Check a design set even if all five of its files are LOCKED
    #[arg(long)]
    include_locked: bool,
    /// The house rules for agents, commands and the like; unset, the layout decides
    #[arg(long, value_parser = choices("preset"))]
    preset: Option<String>,
}

impl SettingsArgs {
    pub(super) fn options(&self) -> Result<Options, String> {
        let mut options = Options { include_locked: self.include_locked.then_some(true), ..Options::default() };
        let hosts = (!self.host.is_empty()).then(|| self.host.join(","));
        for (flag, value) in [
            ("host", &hosts),
            ("profile", &self.profile),
            ("engine", &self.engine),
            ("priority", &self.priority),
            ("preset", &self.preset),
        ] {
            value.as_ref().map(|value| options.set(flag, value)).transpose()?;
        }
        Ok(options)
    }
}

fn choices(flag: &str) -> PossibleValuesParser {
    PossibleValuesParser::new(Options::choices(flag))
}

fn selector(text: &str) -> Result<String, String> {
    check_selector(text.trim(), Default::default()).map(|()| text.trim().to_owned()).map_err(|problem| problem.message)
}

#[derive(Args, Default)]
pub(super) struct SelectionArgs {
    /// Run only these checks or families
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = selector)]
    pub(super) select: Vec<String>,
    /// Leave out these checks or families
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = selector)]
    pub(super) ignore: Vec<String>,
}

#[derive(Args)]
pub(super) struct CheckArgs {
    /// Files or folders. A single file is checked with its neighbours as context
    #[arg(default_value = ".")]
    pub(super) paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: CheckFormat,
    /// The least severity that gives status 1
    #[arg(long, value_enum, default_value = "error")]
    pub(super) fail_on: Threshold,
    /// The least severity to list. What fails the run, or is selected by its code, is always listed
    /// [default: warning for text, otherwise info]
    #[arg(long, value_enum, value_name = "SEVERITY", conflicts_with_all = ["write_baseline", "hook"])]
    pub(super) show: Option<Threshold>,
    /// Count the findings of each code in place of listing them. JSON has both
    #[arg(long, conflicts_with_all = ["diff", "write_baseline", "hook"])]
    pub(super) statistics: bool,
    /// Apply the safe fixes
    #[arg(long)]
    pub(super) fix: bool,
    /// With --fix or --diff, also apply fixes that could change what the author meant
    #[arg(long)]
    pub(super) unsafe_fixes: bool,
    /// Show what --fix would change, and write nothing
    #[arg(long)]
    pub(super) diff: bool,
    /// What becomes of the verified fixes when fixing stalls
    #[arg(long, value_enum, default_value = "keep")]
    pub(super) on_stall: OnStall,
    /// Hide the findings that this file has, in place of the baseline that .kleene.yaml names
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Write the findings to this file, so that only later ones are shown
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fix", "diff"])]
    pub(super) write_baseline: Option<PathBuf>,
    /// Act as a Claude Code PostToolUse hook: check the file that the agent has just written
    #[arg(long, conflicts_with_all = ["paths", "fix", "diff", "write_baseline", "format"])]
    pub(super) hook: bool,
    #[command(flatten)]
    pub(super) selection: SelectionArgs,
    #[command(flatten)]
    pub(super) settings: SettingsArgs,
}

#[derive(Args)]
pub(super) struct RouteArgs {
    /// An intent mapping
    #[arg(allow_hyphen_values = true)]
    pub(super) mapping: PathBuf,
    /// The request, as a user would type it
    #[arg(allow_hyphen_values = true)]
    pub(super) text: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: ReportFormat,
    #[command(flatten)]
    pub(super) settings: SettingsArgs,
}

#[derive(Args)]
pub(super) struct PermitArgs {
    /// Whose rules decide; unset, the project's files and the spelling of the tool do
    #[arg(long, value_parser = ["claude-code", "opencode"])]
    pub(super) host: Option<String>,
    /// The agent that makes the call
    #[arg(long, value_name = "NAME")]
    pub(super) agent: Option<String>,
    /// Such as Bash, Read, Edit or WebFetch
    pub(super) tool: String,
    /// The command, the path from the root, the address or the name
    pub(super) argument: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: ReportFormat,
}

#[derive(Args)]
pub(super) struct RouteDiffArgs {
    /// The mapping as it was
    pub(super) old: PathBuf,
    /// The mapping as it is now
    pub(super) new: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: ReportFormat,
    #[command(flatten)]
    pub(super) settings: SettingsArgs,
}

#[derive(Args)]
pub(super) struct SubjectArgs {
    /// A file, or a folder that holds one thing to report on
    pub(super) path: PathBuf,
    /// Settles a path that holds several families' files, or a file with an unusual name
    #[arg(long, value_parser = PossibleValuesParser::new(kleene_analysis::family_names()))]
    pub(super) family: Option<String>,
    #[command(flatten)]
    pub(super) settings: SettingsArgs,
}

#[derive(Args)]
pub(super) struct ReportArgs {
    #[command(flatten)]
    pub(super) subject: SubjectArgs,
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: ReportFormat,
    #[command(flatten)]
    pub(super) selection: SelectionArgs,
}

#[derive(Args)]
pub(super) struct GraphArgs {
    #[command(flatten)]
    pub(super) subject: SubjectArgs,
    #[arg(long, value_enum, default_value = "mermaid")]
    pub(super) format: GraphFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum CheckFormat {
    /// Excerpts of errors and warnings, and a count of the infos of each code
    Text,
    /// One line for each finding
    Concise,
    Json,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Markdown,
    Json,
    Yaml,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum GraphFormat {
    Mermaid,
    Dot,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Threshold {
    Error,
    Warning,
    Info,
}

impl Threshold {
    pub(super) fn is_reached_by(self, severity: Severity) -> bool {
        let least = match self {
            Threshold::Error => Severity::Error,
            Threshold::Warning => Severity::Warning,
            Threshold::Info => Severity::Info,
        };
        severity <= least
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum OnStall {
    Keep,
    Abort,
}
