//! The `repoquarry` program.

/// Mining makes many small values on one thread and frees them on another, which this does faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    repoquarry::main(std::env::args_os())
}
