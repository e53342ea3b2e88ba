//! The linker.

mod command_line;
mod error;
pub mod options;

pub use command_line::CommandLine;
pub use error::{Error, Report};
pub use options::{Input, InputMode, Options, OutputKind, Source};

/// Links `options.inputs` and writes the output file, whole or not at all.
pub fn link(options: &Options) -> Result<Report, Error> {
    Err(Error::new(format!("cannot link {} inputs: this build has no output format", options.inputs.len())))
}
