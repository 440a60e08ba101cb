//! The answer of `kleene permit`.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_permissions::{Rule, Scope};
use kleene_project::hosts::Host;
use kleene_project::hosts::settings::{SETTINGS_FILES, is_refused};
use kleene_project::paths::relative;
use kleene_syntax::wording::code;
use serde::Serialize;

use crate::Question;
use crate::model::rules::reason;

#[derive(Serialize)]
struct Answer {
    version: u32,
    host: &'static str,
    decision: &'static str,
    /// `None` if no rule of the project decides.
    rule: Option<Match>,
    matches: Vec<Match>,
    /// The files whose rules do not count, since the host skips them.
    skipped: Vec<&'static str>,
}

#[derive(Clone, Serialize)]
struct Match {
    text: String,
    action: &'static str,
    path: String,
    line: usize,
}

pub fn permit(snapshot: &Snapshot, root: &Path, home: Option<PathBuf>, question: &Question) -> Result<Report, String> {
    let (mut set, call) = question.pose(snapshot, root)?;
    set.home = home;
    let verdict = set.decide(&call);
    let written = |rule: &Rule| {
        let text = snapshot.text(&rule.path).filter(|_| rule.scope != Scope::BuiltIn)?;
        let (path, line) = (relative(&rule.path, root), text.line_of(rule.span.start()) + 1);
        Some(Match { text: rule.text.clone(), action: rule.action.name(), path, line })
    };
    let is_skipped = |name: &&str| {
        let path = root.join(name);
        set.host == Host::ClaudeCode
            && snapshot.is_file(&path)
            && snapshot.sound_json(&path).is_none_or(|it| is_refused(it.root()))
    };
    let answer = Answer {
        version: 1,
        host: set.host.facts().id,
        decision: verdict.name(),
        rule: verdict.deciding().and_then(|index| written(&set.rules[index])),
        matches: verdict.matches.iter().filter_map(|&index| written(&set.rules[index])).collect(),
        skipped: SETTINGS_FILES.into_iter().filter(is_skipped).collect(),
    };

    let mut page = Page::default();
    page.paragraph(format!("{}: {} in {}", answer.decision, code(call.to_string()), set.host.label()));
    page.paragraph(match (&answer.rule, verdict.action) {
        (Some(rule), _) => format!("{} decides: {}.", code(&rule.text), reason(&set, &verdict.matches)),
        (None, Some(_)) => "No rule of the project decides, so the host's default does.".to_owned(),
        (None, None) => "No rule of the project decides, so the user's own settings and mode do.".to_owned(),
    });
    page.list(answer.matches.iter().map(|it| format!("{} {} ({}:{})", it.action, code(&it.text), it.path, it.line)));
    for name in &answer.skipped {
        page.paragraph(format!(
            "Claude Code skips {}, so its rules do not count. `kleene check` says why.",
            code(name)
        ));
    }
    Ok(Report::new(true, page, &answer))
}
