//! Logs go to standard error or a file. Standard output belongs to results and to the protocol.

use std::fs::OpenOptions;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::fmt::writer::BoxMakeWriter;

pub(crate) fn init(file: Option<&Path>) -> Result<()> {
    let writer = match file {
        Some(path) => {
            let file = OpenOptions::new().create(true).append(true).open(path);
            BoxMakeWriter::new(Mutex::new(
                file.with_context(|| format!("cannot open the log file {}", path.display()))?,
            ))
        }
        None => BoxMakeWriter::new(std::io::stderr),
    };
    let wanted = std::env::var("KLEENE_LOG").ok().filter(|level| !level.is_empty());
    let level = wanted.as_deref().and_then(|level| level.parse().ok());
    let usual = if file.is_some() { LevelFilter::INFO } else { LevelFilter::WARN };
    tracing_subscriber::fmt()
        .with_writer(writer)
        .with_max_level(level.unwrap_or(usual))
        .log_internal_errors(false)
        .init();
    if let (Some(wanted), None) = (wanted, level) {
        tracing::warn!("KLEENE_LOG={wanted} is ignored: use off, error, warn, info, debug or trace");
    }
    tracing::info!("kleene {} starts", env!("CARGO_PKG_VERSION"));
    Ok(())
}
