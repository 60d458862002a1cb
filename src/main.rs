use std::process::ExitCode;

fn main() -> ExitCode {
    goapi_names::run(std::env::args_os())
}
