//! `repoquarry` under another name, since Cargo builds only a package's own programs for its tests.

fn main() -> std::process::ExitCode {
    repoquarry::main(std::env::args_os())
}
