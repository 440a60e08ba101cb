//! Findings as one line each.

use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};
use kleene_lint::page::printable;
use kleene_lint::{Diagnostic, Severity};

pub(super) fn concise(listed: &[&Diagnostic], base: &Path) -> String {
    let line = |found: &&Diagnostic| {
        let style = style(found.severity());
        format!(
            "{}: {style}{}[{}]{style:#} {}\n",
            printable(&found.place.label(base)),
            found.severity().name(),
            found.code(),
            printable(found.message())
        )
    };
    listed.iter().map(line).collect()
}

/// The colours that excerpts have.
pub(super) fn style(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Info => AnsiColor::BrightBlue,
    };
    colour.on_default().bold()
}
