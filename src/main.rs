use std::process::ExitCode;

// A run makes many small values, and this allocator takes a fraction of the system's time for them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    goapi_names::run(std::env::args_os())
}
