//! From what the hosts lose to a severity and a sentence, alike for skills, agents and commands.

use std::sync::Arc;

use kleene_db::Source;
use kleene_project::hosts::keys::DESCRIPTION_LIMIT;
use kleene_project::hosts::loading::{Cause, Loading, Loss, gets_past};
use kleene_project::hosts::{Host, Kind};
use kleene_project::standing::Audience;
use kleene_syntax::Span;
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::wording::and;
use kleene_syntax::yaml::Entry;

use crate::front_matter::{Fault, FaultKind};
use crate::{Finding, Severity, Sink};

/// For a fault of syntax that costs nothing.
pub const GOT_PAST: &str = "The hosts that read this file get past it, but a strict reader would not.";

/// What each host of a file makes of it.
pub struct Reception {
    pub audience: Arc<Audience>,
    pub loadings: Vec<Loading>,
    pub is_strict: bool,
}

/// What one fault comes to.
pub struct Impact {
    pub severity: Severity,
    pub failing: Vec<Host>,
    /// What they do, as a sentence. Empty if none fails.
    pub consequence: String,
}

impl Reception {
    pub fn new(audience: Arc<Audience>, source: &Source, written: Option<&FrontMatter>, is_strict: bool) -> Reception {
        let loadings = audience.readers.iter().map(|&reader| Loading::of(reader, source, written)).collect();
        Reception { audience, loadings, is_strict }
    }

    pub fn losses_by(&self, cause: &Cause) -> Vec<(Host, Loss)> {
        self.concerned().filter_map(|loading| Some((loading.reader.host, loading.loss_by(cause)?))).collect()
    }

    pub fn concerned(&self) -> impl Iterator<Item = &Loading> {
        self.loadings.iter().filter(|loading| !self.audience.is_bystander(loading.reader.host))
    }

    pub fn loading_in(&self, host: Host) -> Option<&Loading> {
        self.loadings.iter().find(|loading| loading.reader.host == host)
    }

    pub fn impact_of(&self, cause: &Cause) -> Impact {
        self.impact(&self.losses_by(cause))
    }

    /// The paths of the values that some host refuses, without repeats.
    pub fn refused_values(&self) -> Vec<&str> {
        let causes = self.concerned().flat_map(|loading| &loading.losses);
        let mut paths: Vec<&str> = causes
            .filter_map(|(cause, _)| if let Cause::Value(path) = cause { Some(path.as_str()) } else { None })
            .collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// The impact of each of a file's faults of syntax. A host that cannot read the file is put down to those
    /// that it would not get past by themselves, or else to the first.
    pub fn impacts_of_faults(&self, faults: &[Fault<'_>]) -> Vec<Impact> {
        let stops = |host: Host, fault: &Fault<'_>| match fault.kind {
            FaultKind::Yaml(error) => !gets_past(host, fault.text(), error),
            FaultKind::Unindented { .. } => host == Host::ClaudeCode,
            FaultKind::Late | FaultKind::Unclosed | FaultKind::NotAMap => true,
        };
        let losses = self.losses_by(&Cause::Syntax);
        let unexplained: Vec<bool> = losses.iter().map(|&(host, _)| !faults.iter().any(|it| stops(host, it))).collect();
        let impact = |(index, fault): (usize, &Fault<'_>)| {
            let own = losses
                .iter()
                .zip(&unexplained)
                .filter(|&(&(host, _), &is_unexplained)| stops(host, fault) || (index == 0 && is_unexplained));
            self.impact(&own.map(|(&loss, _)| loss).collect::<Vec<_>>())
        };
        faults.iter().enumerate().map(impact).collect()
    }

    pub fn impact(&self, losses: &[(Host, Loss)]) -> Impact {
        let Audience { in_force, readers, kind, .. } = &*self.audience;
        let failing: Vec<Host> = losses.iter().map(|&(host, _)| host).collect();
        let mut finding = self.concerned().map(|loading| loading.reader.host).peekable();
        let is_lost_to_all_that_find_it = finding.peek().is_some() && finding.all(|host| failing.contains(&host));
        let is_lost_to_all = readers.iter().all(|reader| failing.contains(&reader.host));
        let severity = match () {
            () if failing.iter().any(|host| in_force.contains(host)) => Severity::Error,
            () if is_lost_to_all && self.audience.is_for_unknown_host() => Severity::Warning,
            () if is_lost_to_all => Severity::Error,
            () if is_lost_to_all_that_find_it => Severity::Error,
            () if failing.iter().any(|&host| self.audience.minds(host)) => Severity::Warning,
            () => self.remark(),
        };
        Impact { severity, failing, consequence: consequence(*kind, losses) }
    }

    /// Reports a description that is too long, with how much must go for every host to take it whole.
    pub fn report_length<'s>(&self, sink: &'s mut Sink<'_>, description: Entry<'_>) -> &'s mut Finding {
        let length = description.value.text().map_or(0, |text| text.trim().chars().count());
        let excess = self.loadings.iter().map(|loading| loading.excess).max().filter(|&excess| excess > 0);
        let has_more = description.value.document().root().get("when_to_use").is_some() && length <= DESCRIPTION_LIMIT;
        let fault = format!(
            "The description has {length} characters{}.",
            if has_more { ", and `when_to_use` adds to it" } else { "" }
        );
        let mut impact =
            self.impact_of(&Cause::Length).or_else(&format!("The specification allows {DESCRIPTION_LIMIT}."));
        // Codex sends descriptions only if it is set to, so its cut may never come about.
        let mut certain = self.losses_by(&Cause::Length);
        certain.retain(|&(host, _)| host != Host::Codex);
        if impact.severity == Severity::Error && self.impact(&certain).severity != Severity::Error {
            impact.severity = Severity::Warning;
        }
        let advice = format!("Shorten it by {}.", excess.unwrap_or(length.saturating_sub(DESCRIPTION_LIMIT)));
        impact.report(sink, description.key.span(), &fault, &advice)
    }

    /// The severity of what costs no host in force anything.
    pub fn remark(&self) -> Severity {
        if self.is_strict { Severity::Warning } else { Severity::Info }
    }

    /// The severity of what goes wrong only in one host, and loses nothing for certain.
    pub fn warning_for(&self, host: Host) -> Severity {
        if self.audience.minds(host) { Severity::Warning } else { self.remark() }
    }
}

impl Impact {
    /// The message is the fault, what the hosts do, and the advice.
    pub fn report<'s>(&self, sink: &'s mut Sink<'_>, span: Span, fault: &str, advice: &str) -> &'s mut Finding {
        let parts: Vec<&str> = [fault, &self.consequence, advice].into_iter().filter(|part| !part.is_empty()).collect();
        let ids: Vec<&str> = self.failing.iter().map(|host| host.facts().id).collect();
        sink.report(span, parts.join(" ")).severity(self.severity).data("hosts", ids)
    }

    /// For a fault that breaks only a rule on paper.
    pub fn or_else(mut self, consequence: &str) -> Impact {
        if self.failing.is_empty() {
            self.consequence = consequence.to_owned();
        }
        self
    }
}

fn consequence(kind: Kind, losses: &[(Host, Loss)]) -> String {
    let mut distinct: Vec<Loss> = Vec::new();
    for &(_, loss) in losses {
        distinct.extend((!distinct.contains(&loss)).then_some(loss));
    }
    let clause = |&loss: &Loss| {
        let labels: Vec<&str> = losses.iter().filter(|it| it.1 == loss).map(|(host, _)| host.label()).collect();
        format!("{} {}", and(&labels), predicate(kind, loss, labels.len() > 1))
    };
    let clauses: Vec<String> = distinct.iter().map(clause).collect();
    if clauses.is_empty() { String::new() } else { clauses.join("; ") + "." }
}

pub(crate) fn predicate(kind: Kind, loss: Loss, is_plural: bool) -> String {
    let (one, several, rest) = match loss {
        Loss::Stops => ("does", "do", "not start at all"),
        Loss::NotLoaded => ("does", "do", "not load the KIND"),
        Loss::Refused => ("refuses", "refuse", "the upload"),
        Loss::NotStarted => ("refuses", "refuse", "to start the KIND"),
        Loss::FieldsLost if kind == Kind::Agent => {
            ("loads", "load", "it with no description and no limit on its tools")
        }
        Loss::FieldsLost if kind == Kind::Command => ("loads", "load", "it without any of its fields"),
        Loss::FieldsLost | Loss::Undescribed => ("has", "have", "no description to pick it by"),
        Loss::Cut => ("cuts", "cut", "the description short"),
        Loss::RestLost => ("loses", "lose", "the keys after it"),
        Loss::NoTools => ("gives", "give", "the KIND no tools at all"),
        Loss::KeepsOne => ("keeps", "keep", "only one of them"),
    };
    format!("{} {}", if is_plural { several } else { one }, rest.replace("KIND", kind.noun()))
}
