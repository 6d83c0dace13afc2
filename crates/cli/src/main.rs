//! The `repoquarry` program.

fn main() -> std::process::ExitCode {
    repoquarry::main(std::env::args_os())
}
