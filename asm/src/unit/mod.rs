//! The compiler's way in: functions and data in, an object or its assembly text out.
//!
//! A unit only collects until `finish`, when the symbols are known. Then `liveness` picks what to
//! keep, and `emit` walks it once, driving either the object sink or the text sink. As both see the
//! same calls, assembling the text gives the same object.

mod data;
mod emit;
mod encoder;
mod function_text;
mod liveness;
mod object_sink;
#[cfg(test)]
mod tests;
mod text_sink;

pub use data::{Address, Binding, Data, DebugData, Definition, Keep, Placement, SymbolInfo, SymbolKind, Visibility};
pub use encoder::{Encoder, Fragments};

use crate::parse::{SourceOptions, build_object};
use crate::{Diagnostic, Options, SymbolId};
use std::sync::LazyLock;

#[derive(Clone, Debug)]
pub struct UnitOptions {
    pub isa: Options,
    /// Whether the unit ends as assembly text rather than as an object.
    pub text: bool,
    pub function_sections: bool,
    pub data_sections: bool,
}

pub struct Unit {
    options: UnitOptions,
    name: Vec<u8>,
    directory: Vec<u8>,
    path: Vec<u8>,
    source_files: Vec<Vec<u8>>,
    /// The functions and top-level assembly, in source order.
    code: Vec<Item>,
    data: Vec<Data>,
}

enum Item {
    Functions(Box<Fragments>),
    Asm { tag: u32, text: Vec<u8> },
}

/// An object file or assembly text, with any warnings.
pub struct Output {
    pub bytes: Vec<u8>,
    pub warnings: Vec<Diagnostic>,
}

/// Tells whether a symbol's definition reaches the object.
pub type IsKept<'a> = &'a dyn Fn(SymbolId) -> bool;

/// Runs the second job, and meanwhile the first on another thread if it likes.
pub type Overlap<'a> = &'a dyn Fn(&(dyn Fn() + Sync), &mut dyn FnMut());

/// Adds debug information to a unit, while its code is being put together.
pub struct Describer<'a, F> {
    pub describe: F,
    pub overlap: Overlap<'a>,
}

impl Unit {
    /// `name` is the source file, for the symbol table.
    pub fn new(options: &UnitOptions, name: &[u8]) -> Unit {
        let (directory, source_files, code, data) = Default::default();
        Unit { options: options.clone(), name: name.to_vec(), path: name.to_vec(), directory, source_files, code, data }
    }

    pub fn is_darwin(&self) -> bool {
        self.options.isa.macos.is_some()
    }

    pub fn functions(&mut self, batch: Fragments) {
        self.code.push(Item::Functions(Box::new(batch)));
    }

    pub fn data(&mut self, batch: Data) {
        self.data.push(batch);
    }

    /// As with gcc, it comes before every function, so that their inline assembly can use its macros.
    pub fn top_level_asm(&mut self, tag: u32, text: &[u8]) {
        let earlier = self.code.partition_point(|item| matches!(item, Item::Asm { .. }));
        self.code.insert(earlier, Item::Asm { tag, text: text.to_vec() });
    }

    /// Sets the directory that the paths of the line table are relative to, and the path of the main file.
    pub fn main_source(&mut self, directory: &[u8], path: &[u8]) {
        (self.directory, self.path) = (directory.to_vec(), path.to_vec());
    }

    /// Adds a file to the line table, and gives its number for `Loc`.
    pub fn source_file(&mut self, path: &[u8]) -> u32 {
        self.source_files.push(path.to_vec());
        self.source_files.len() as u32
    }

    pub fn finish(self, symbols: &[SymbolInfo]) -> Result<Output, Vec<Diagnostic>> {
        self.finish_with(symbols, None::<Describer<fn(IsKept<'_>, &mut DebugData)>>)
    }

    /// Like `finish`, with debug information.
    pub fn finish_with(
        self,
        symbols: &[SymbolInfo],
        describer: Option<Describer<'_, impl FnOnce(IsKept<'_>, &mut DebugData) + Send>>,
    ) -> Result<Output, Vec<Diagnostic>> {
        let live = liveness::Liveness::new(&self, symbols);
        let Some(Describer { describe, overlap }) = describer else { return self.write(symbols, &live, None) };
        let debug = LazyLock::new(|| {
            let mut debug = DebugData { first_label: symbols.len() as u32, sections: Vec::new(), batches: Vec::new() };
            describe(&|symbol| live.is_live(symbol) && live.is_defined(symbol), &mut debug);
            let darwin_labels = (debug.first_label..).take(if self.is_darwin() { debug.sections.len() } else { 0 });
            (debug, darwin_labels.map(|id| format!("L_{id}")).collect::<Vec<String>>())
        });
        let all_symbols = LazyLock::new(|| {
            let labels = debug.0.sections.iter().enumerate().map(|(index, name)| SymbolInfo {
                name: debug.1.get(index).map_or(&[][..], String::as_bytes),
                section: Placement::Named { name: name.as_bytes(), writable: false },
                ..SymbolInfo::default()
            });
            symbols.iter().copied().chain(labels).collect::<Vec<SymbolInfo<'_>>>()
        });
        let mut output = Err(Vec::new());
        overlap(&|| _ = LazyLock::force(&all_symbols), &mut || {
            output = self.write(symbols, &live, Some(&|| (&all_symbols[..], &debug.0)));
        });
        output
    }

    /// `debug` gives the debug information, and the symbols with its labels after them. It is asked as late as can be.
    fn write<'a>(
        &self,
        symbols: &'a [SymbolInfo<'a>],
        live: &liveness::Liveness<'_>,
        debug: Option<emit::LateDebug<'_, 'a>>,
    ) -> Result<Output, Vec<Diagnostic>> {
        if self.options.text {
            let isa = self.options.isa.isa().map_err(|error| vec![error.into()])?;
            let mut sink = text_sink::TextSink::new(symbols, &*isa, self);
            emit::emit(self, symbols, live, debug, &mut sink, text_sink::TextSink::add_symbols)
                .map_err(|error| vec![error.into()])?;
            return Ok(Output { bytes: sink.into_text(), warnings: Vec::new() });
        }
        build_object(&SourceOptions::new(self.options.isa.clone()), |asm, reader| {
            let mut sink = object_sink::ObjectSink::new(symbols, asm, reader, self)?;
            emit::emit(self, symbols, live, debug, &mut sink, |sink, symbols| sink.add_symbols(symbols))
        })
    }

    /// Assembly at the top level may run on from one symbol into the next, so Darwin's linker must not part them.
    fn has_subsections(&self) -> bool {
        !self.code.iter().any(|item| matches!(item, Item::Asm { .. }))
    }

    fn batches(&self) -> impl Iterator<Item = &Fragments> {
        self.code.iter().filter_map(|item| if let Item::Functions(batch) = item { Some(&**batch) } else { None })
    }
}
