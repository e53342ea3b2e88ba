//! Answers `--version`, `-v`, `-print-*` and `-dump*`, in the words that build systems look for.

use crate::help;
use crate::options::{Input, Invocation, Query};
use crate::report::{self, Result};
use crate::system::System;
use rcc_compile::IncludeDir;
use std::path::PathBuf;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The version of GCC that rcc presents itself as.
const GCC_VERSION: &str = "12.2.0";

/// Returns true if there is nothing to build.
pub fn answer(invocation: &Invocation, system: &System) -> Result<bool> {
    if invocation.verbose {
        report::note(verbose_header(invocation));
    }
    if let Some(query) = invocation.queries.first() {
        report::print(format!("{}\n", reply(query, invocation, system)?.trim_end()))?;
        return Ok(true);
    }
    match (invocation.inputs.is_empty(), invocation.verbose) {
        (true, false) => Err("no input files".into()),
        (is_empty, _) => Ok(is_empty),
    }
}

fn reply(query: &Query, invocation: &Invocation, system: &System) -> Result<String> {
    let show = |path: PathBuf| path.display().to_string();
    Ok(match query {
        Query::Manual(query) => help::manual().answer(query)?,
        // Meson knows a compiler with gcc's command line by the name of the foundation.
        Query::Version => format!(
            "rcc {VERSION} (compatible with gcc {GCC_VERSION})\nrcc takes the options of the Free Software Foundation's GCC, \
             but is no part of it."
        ),
        Query::Machine => invocation.compile.target.to_string(),
        Query::GccVersion => GCC_VERSION.split('.').take(1).collect(),
        Query::FullGccVersion => GCC_VERSION.to_owned(),
        Query::Program(name) => sibling_program(name).map_or(name.clone(), show),
        Query::File(name) => system.find_file(name).map_or(name.clone(), show),
        Query::SearchDirs => {
            let programs =
                sibling_program("ld").and_then(|path| Some(show(path.parent()?.to_owned()))).unwrap_or_default();
            let libraries: Vec<String> = system.library_dirs().iter().cloned().map(show).collect();
            format!("install: {programs}/\nprograms: ={programs}\nlibraries: ={}", libraries.join(":"))
        }
        Query::Sysroot => invocation.search.sysroot.clone().map(show).unwrap_or_default(),
        Query::Multiarch => system.multiarch().unwrap_or_default(),
        Query::Fixed(answer) => (*answer).to_owned(),
    })
}

/// `rcc-ld` for `ld`, and so on, if it is installed beside this program.
fn sibling_program(name: &str) -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.with_file_name(format!("rcc-{name}"))).filter(|path| path.is_file())
}

/// zlib and musl look for "gcc version"; CMake reads the search list.
fn verbose_header(invocation: &Invocation) -> String {
    let target = invocation.compile.target;
    let mut text = format!(
        "rcc version {VERSION}, compatible with gcc version {GCC_VERSION}\nTarget: {target}\nThread model: posix\n"
    );
    if invocation.inputs.iter().any(|input| matches!(input, Input::Source(..))) {
        let preprocessor = &invocation.compile.preprocessor;
        let line = |dir: &PathBuf| format!(" {}\n", dir.display());
        text += "#include \"...\" search starts here:\n";
        text.extend(preprocessor.quote_dirs.iter().map(line));
        text += "#include <...> search starts here:\n";
        text.extend(preprocessor.user_dirs.iter().map(line));
        // A bundled folder has no path that another program could use.
        let on_disk = preprocessor
            .system_dirs
            .iter()
            .filter_map(|dir| if let IncludeDir::Disk(path) = dir { Some(path) } else { None });
        text.extend(on_disk.map(line));
        text += "End of search list.\n";
    }
    text
}
