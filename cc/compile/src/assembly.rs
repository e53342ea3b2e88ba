//! Assembly source, `.s` and `.S`, to an object.

use crate::Options;
use rcc_asm::command_line::{CommandLine, Warnings};
use rcc_asm::parse::{self, Source};
use std::ffi::OsString;

/// Gives the object, or `None` after errors. Messages are appended to `diagnostics`.
pub fn assemble(options: &Options, name: &str, text: &[u8], diagnostics: &mut String) -> Option<Vec<u8>> {
    let Some(target) = options.target.native() else {
        *diagnostics += &format!("{name}: error: rcc assembles no CIL; use ilasm\n");
        return None;
    };
    let mut line = CommandLine::new(target.arch);
    let source_options = &mut line.options;
    source_options.isa = rcc_asm::Options { relax: options.relax.unwrap_or(true), ..options.isa(target) };
    source_options.include_dirs.clone_from(&options.preprocessor.user_dirs);
    if options.debug_info {
        (source_options.debug, source_options.dwarf_version) = (true, 5);
        source_options.directory = std::env::current_dir().unwrap_or_default().into_os_string().into_encoded_bytes();
        source_options.prefix_maps =
            options.debug_prefix_map.iter().cloned().map(|(old, new)| (old.into(), new.into())).collect();
    }
    if let Err(error) = line.parse(options.assembler_arguments.iter().map(OsString::from)) {
        *diagnostics += &format!("{name}: error: {error}\n");
        return None;
    }
    let (object, messages) = match parse::assemble(&line.options, &[Source { name, text }]) {
        Ok(output) if options.warnings.silent || line.warnings == Warnings::Hidden => (Some(output.bytes), Vec::new()),
        Ok(output) if line.warnings == Warnings::Fatal && !output.warnings.is_empty() => (None, output.warnings),
        Ok(output) => (Some(output.bytes), output.warnings),
        Err(errors) => (None, errors),
    };
    diagnostics.extend(messages.iter().map(|message| format!("{message}\n")));
    object
}
