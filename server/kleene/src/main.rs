//! The `kleene` binary: two thin fronts, a command line and a language server, on one analysis.

mod cli;
mod huge_pages;
mod logging;
mod lsp;
mod workspace;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    huge_pages::refuse();
    cli::main()
}
