//! The language server.

/// Serves on standard input and output until the client leaves.
pub(crate) fn serve() -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("not built yet")
}
