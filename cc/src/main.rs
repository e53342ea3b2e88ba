//! The `rcc` command.

fn main() -> std::process::ExitCode {
    eprintln!("rcc: error: no input files");
    std::process::ExitCode::FAILURE
}
