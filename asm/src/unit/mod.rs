//! The compiler's way in: functions and data in, an object or its assembly text out.

mod data;

pub use data::{Address, Binding, Data, Definition, Keep, Placement, SymbolInfo, SymbolKind, Visibility};

use crate::{Diagnostic, Options, Result, Stream};

#[derive(Clone, Debug)]
pub struct UnitOptions {
    pub isa: Options,
    /// Whether the unit ends as assembly text rather than as an object.
    pub text: bool,
    pub function_sections: bool,
    pub data_sections: bool,
}

/// Turns streams into fragments. Each thread has its own.
pub struct Encoder {}

/// The encoded functions of one batch.
#[derive(Default)]
pub struct Fragments {}

#[allow(unused_variables)]
impl Encoder {
    pub fn new(options: &UnitOptions) -> Result<Encoder> {
        unimplemented!()
    }
    /// Adds the function in `stream` to `batch`. An error means that the compiler made a bad instruction.
    pub fn encode(&mut self, stream: &mut Stream, batch: &mut Fragments) -> Result<()> {
        unimplemented!()
    }
}

pub struct Unit {}

/// An object file or assembly text, with any warnings.
pub struct Output {
    pub bytes: Vec<u8>,
    pub warnings: Vec<Diagnostic>,
}

#[allow(unused_variables)]
impl Unit {
    /// `name` is the source file, for the symbol table.
    pub fn new(options: &UnitOptions, name: &[u8]) -> Unit {
        unimplemented!()
    }
    pub fn functions(&mut self, batch: Fragments) {
        unimplemented!()
    }
    pub fn data(&mut self, batch: Data) {
        unimplemented!()
    }
    pub fn top_level_asm(&mut self, tag: u32, text: &[u8]) {
        unimplemented!()
    }
    /// Adds a file to the line table, and gives its number for `Loc`.
    pub fn source_file(&mut self, path: &[u8]) -> u32 {
        unimplemented!()
    }
    pub fn finish(self, symbols: &[SymbolInfo]) -> std::result::Result<Output, Vec<Diagnostic>> {
        unimplemented!()
    }
}
