//! The linker.
//!
//! The modules here know no object format: input files, symbol resolution, lazy archive loading,
//! garbage collection and scripts. `elf`, `macho` and `dotnet` build on them to lay out and write their formats.

mod archives;
mod command_line;
pub mod dotnet;
mod elf;
mod error;
mod files;
mod gc;
mod glob;
pub mod macho;
mod names;
pub mod options;
mod script;
mod symbols;
mod workers;

pub use command_line::{CommandLine, manual};
pub use error::{Error, Report};
pub use options::{Input, InputMode, Options, OutputKind, Source};

/// Build systems choose their flags by finding "GNU" here. Without the "v", libtool would take this
/// for a GNU ld too old for version scripts.
pub const VERSION: &str = concat!("rcc-ld v", env!("CARGO_PKG_VERSION"), " (compatible with GNU ld 2.40)\n");

/// Links `options.inputs` and writes the output file, whole or not at all.
pub fn link(options: &Options) -> Result<Report, Error> {
    let announces = options.print_version || options.announce_version;
    let mut report = Report::default();
    if options.print_help {
        report.printed = manual().answer(&rcc_cli::Query::Help)?;
    } else if !(options.print_version || announces && options.inputs.is_empty()) {
        let storage = files::Storage::default();
        report = elf::link(options, &storage)?;
        if options.leak_memory {
            std::mem::forget(storage);
        }
    }
    if announces {
        report.printed.insert_str(0, VERSION);
    }
    Ok(report)
}
