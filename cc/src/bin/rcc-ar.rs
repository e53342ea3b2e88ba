//! The stand-alone archiver, which is also `ranlib`.

#[path = "../memory.rs"]
mod memory;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rcc_ar::Streams;

#[global_allocator]
static ALLOCATOR: memory::Allocator = memory::Allocator { activity: || None };

fn main() -> ExitCode {
    ALLOCATOR.fit_address_space();
    rcc_files::end_on_closed_pipe();
    let mut args = std::env::args_os();
    let program = PathBuf::from(args.next().unwrap_or_default());
    let is_ranlib = program.file_name().is_some_and(|name| name.to_string_lossy().contains("ranlib"));
    let (input, output) = (&mut io::stdin().lock(), &mut io::BufWriter::new(io::stdout().lock()));
    match rcc_ar::run(is_ranlib, args, Streams { input, output, notices: &mut io::stderr() }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = output.flush();
            _ = writeln!(io::stderr(), "rcc-ar: error: {error}");
            ExitCode::FAILURE
        }
    }
}
