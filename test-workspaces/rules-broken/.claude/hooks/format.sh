cargo fmt
