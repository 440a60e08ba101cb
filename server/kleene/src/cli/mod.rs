use std::process::ExitCode;
pub(crate) fn main() -> ExitCode {
    crate::logging::init(None).and_then(|()| crate::lsp::serve()).unwrap_or(ExitCode::from(2))
}
