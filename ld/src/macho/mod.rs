//! Links Mach-O objects into an executable or a dylib for macOS.
//!
//! The unit of linking is the *atom*: a function, a variable, a literal or an unwind record. The
//! output is what dyld has loaded since before macOS 11: rebase and bind opcodes, with every import
//! bound at start-up through the GOT.

mod command_line;
mod debug_map;
mod decode;
mod dyld_info;
mod frames;
mod headers;
mod layout;
mod libraries;
mod live;
mod load;
mod model;
mod object_file;
mod relocate;
mod sign;
mod symtab;
mod tbd;
mod unwind_info;

pub(crate) use command_line::SECTIONS;
pub use command_line::{Input, Loading, Options};

use rcc_files::Mode;

use crate::files::Storage;
use crate::workers::Workers;
use crate::{Error, Report};

/// Links `options.inputs` and writes the output file, whole or not at all.
pub fn link(options: &Options) -> Result<Report, Error> {
    let mut report = Report::default();
    if options.print_version {
        report.printed = concat!("rcc-ld v", env!("CARGO_PKG_VERSION"), " (compatible with ld64)\n").to_owned();
        if options.inputs.is_empty() {
            return Ok(report);
        }
    }
    let storage = Storage::default();
    let mut link = load::load(options, &storage)?;
    live::mark(&mut link)?;
    if options.fatal_warnings {
        Error::from_all(std::mem::take(&mut link.warnings))?;
    }

    let slots = relocate::Slots::plan(&link);
    let unwind = unwind_info::UnwindInfo::plan(&link)?;
    let layout = layout::lay_out(&mut link, &slots, unwind.size())?;
    let image = layout::Image { link: &link, layout: &layout, slots: &slots };
    let mut out = vec![0; layout.linkedit().file_offset as usize];
    let fixups = relocate::write_atoms(&image, &mut out)?;
    unwind.write(&image, &mut out);

    let mut linkedit = headers::Linkedit::default();
    dyld_info::append(&image, fixups, &mut linkedit, &mut out);
    symtab::append(&image, &mut linkedit, &mut out);
    let signature = (!options.no_signature).then(|| sign::Signature::reserve(options, &mut linkedit, &mut out));
    headers::write(&image, &linkedit, &mut out)?;
    if let Some(signature) = signature {
        signature.write(&image, &Workers::new(options.threads, out.len()), &mut out);
    }

    // This makes a new file, as it must: the kernel remembers a signature by its inode.
    rcc_files::write_output(&options.output, &out, Mode::Executable)
        .map_err(|why| Error::new(format!("cannot write {}: {why}", options.output.display())))?;
    if !options.no_warnings {
        report.warnings = std::mem::take(&mut link.warnings);
    }
    Ok(report)
}
