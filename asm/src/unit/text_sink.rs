//! The sink that writes a unit as GNU-syntax assembly, for `-S`.

use super::data::Piece;
use super::emit::Sink;
use super::encoder::Function;
use super::{Address, Binding, Fragments, Placement, SymbolInfo, SymbolKind, Unit, Visibility};
use crate::assembly::SectionSpec;
use crate::parse::{FLAG_LETTERS, TYPE_NAMES, is_word_byte};
use crate::print::{push_decimal, push_label_name};
use crate::{Isa, Printer, Result, SymbolId};
use object::elf;

const BYTES_PER_LINE: usize = 64;

pub(super) struct TextSink<'a> {
    symbols: &'a [SymbolInfo<'a>],
    out: Printer,
    /// On Darwin, the debug sections that have a label at their start.
    labelled: Vec<Vec<u8>>,
    is_in_darwin_dwarf: bool,
}

impl<'a> TextSink<'a> {
    pub fn new(symbols: &'a [SymbolInfo<'a>], isa: &dyn Isa, unit: &Unit) -> TextSink<'a> {
        let mut sink = TextSink { symbols, out: Printer::default(), labelled: Vec::new(), is_in_darwin_dwarf: false };
        sink.out.text.reserve(unit.batches().map(|batch| batch.text.text.len() * 5 / 4).sum());
        if let Some(version) = unit.options.isa.macos {
            let [major, minor, patch] = version.parts();
            sink.out.is_darwin = true;
            writeln!(sink.out, "\t.build_version macos, {major}, {minor}, {patch}");
            sink.str(if unit.has_subsections() { "\t.subsections_via_symbols\n" } else { "" });
        }
        sink.str("\t.file ").quoted(&unit.name).str("\n");
        isa.print_preamble(&mut sink.out);
        let main_file = |sink: &mut TextSink, is_its_turn: bool| {
            if is_its_turn && !unit.source_files.is_empty() {
                sink.str("\t.file 0 ").quoted(&unit.directory).str(" ").quoted(&unit.path).str("\n");
            }
        };
        // LLVM's assembler gives no number to a file that it already has as file 0.
        main_file(&mut sink, !unit.is_darwin());
        for (path, number) in unit.source_files.iter().zip(1..) {
            sink.str("\t.file ").uint(number).str(" ").quoted(path).str("\n");
        }
        main_file(&mut sink, unit.is_darwin());
        sink
    }

    /// `symbols` starts with those given before.
    pub fn add_symbols(&mut self, symbols: &'a [SymbolInfo<'a>]) {
        self.symbols = symbols;
    }

    pub fn into_text(self) -> Vec<u8> {
        self.out.text
    }

    fn str(&mut self, text: &str) -> &mut Self {
        self.out.str(text);
        self
    }

    fn uint(&mut self, value: u64) -> &mut Self {
        self.out.uint(value);
        self
    }

    fn quoted(&mut self, text: &[u8]) -> &mut Self {
        push_quoted(text, &mut self.out.text);
        self
    }

    fn symbol(&mut self, symbol: SymbolId) -> &mut Self {
        push_symbol(self.symbols, symbol, &mut self.out.text);
        self
    }

    fn address(&mut self, address: Address) -> &mut Self {
        match address {
            Address::Symbol(symbol) => push_symbol(self.symbols, symbol, &mut self.out.text),
            Address::Label { function, label } => {
                push_label_name(function.0, label, self.out.is_darwin, &mut self.out.text)
            }
        }
        self
    }

    /// Starts a directive whose first operand is `symbol`.
    fn directive(&mut self, name: &str, symbol: SymbolId) -> &mut Self {
        self.str("\t").str(name).str(" ").symbol(symbol)
    }

    /// Writes a distance, or an offset in a debug section; false for anything else. Darwin's tools want no relocation for
    /// those, and `.set` keeps LLVM's assembler from making one.
    fn dwarf_distance(&mut self, directive: &str, plus: Address, minus: Option<Address>, addend: i64) -> bool {
        let section = match plus {
            Address::Symbol(symbol) if let Placement::Named { name, .. } = self.symbols[symbol.0 as usize].section => {
                name
            }
            _ => b"",
        };
        if minus.is_none() && !section.starts_with(b".debug_") {
            return false;
        }
        let number = self.out.text.len() as u64;
        self.str("\t.set Lset").uint(number).str(", ").address(plus).str("-");
        match minus {
            Some(minus) => _ = self.address(minus),
            None => _ = self.out.str("Lstart").bytes(section),
        }
        self.out.addend(addend).str("\n").str(directive).str("Lset").uint(number).str("\n");
        true
    }

    fn declare_for_darwin(&mut self, symbol: SymbolId, info: &SymbolInfo) {
        let is_exported = info.binding != Binding::Local && info.kind != SymbolKind::Unknown;
        let directives = [
            (".globl", is_exported),
            (".private_extern", is_exported && matches!(info.visibility, Visibility::Hidden | Visibility::Internal)),
            (if is_exported { ".weak_definition" } else { ".weak_reference" }, info.binding == Binding::Weak),
            (".no_dead_strip", info.is_retained),
        ];
        for (name, _) in directives.into_iter().filter(|directive| directive.1) {
            self.directive(name, symbol).str("\n");
        }
    }
}

impl Sink for TextSink<'_> {
    fn section(&mut self, spec: &SectionSpec) {
        if self.out.is_darwin {
            self.out.str("\t.section ").bytes(&spec.for_darwin().darwin_text()).str("\n");
            self.is_in_darwin_dwarf = spec.name.starts_with(b".debug_");
            if self.is_in_darwin_dwarf && !self.labelled.contains(&spec.name) {
                self.out.str("Lstart").bytes(&spec.name).str(":\n");
                self.labelled.push(spec.name.clone());
            }
            return;
        }
        if matches!(&spec.name[..], b".text" | b".data" | b".bss") && *spec == SectionSpec::named(&spec.name) {
            self.out.str("\t").bytes(&spec.name).str("\n");
            return;
        }
        self.str("\t.section ");
        if spec.name.iter().all(|&byte| is_word_byte(byte) || byte == b'-') && !spec.name.is_empty() {
            self.out.bytes(&spec.name);
        } else {
            self.quoted(&spec.name);
        }
        self.str(",\"")
            .out
            .text
            .extend(FLAG_LETTERS.iter().filter(|flag| spec.flags.contains(flag.1)).map(|flag| flag.0));
        self.str("\",@").str(TYPE_NAMES.iter().find(|kind| kind.1 == spec.kind).map_or("progbits", |kind| kind.0));
        if spec.flags.contains(elf::SHF_MERGE) {
            self.str(",").uint(spec.entry_size);
        }
        self.str("\n");
    }

    fn align(&mut self, log2: u8) {
        self.str("\t.p2align ").uint(log2.into()).str("\n");
    }

    fn declare(&mut self, symbol: SymbolId, info: &SymbolInfo) {
        if self.out.is_darwin {
            return self.declare_for_darwin(symbol, info);
        }
        let binding = match info.binding {
            Binding::Local => None,
            Binding::Global | Binding::Unique => Some(".globl"),
            Binding::Weak => Some(".weak"),
        };
        let visibility = match info.visibility {
            Visibility::Default => None,
            Visibility::Internal => Some(".internal"),
            Visibility::Hidden => Some(".hidden"),
            Visibility::Protected => Some(".protected"),
        };
        for name in binding.into_iter().chain(visibility) {
            self.directive(name, symbol).str("\n");
        }
        let kind = match info.kind {
            _ if info.binding == Binding::Unique => "gnu_unique_object",
            SymbolKind::Unknown => return,
            SymbolKind::Function => "function",
            SymbolKind::Object => "object",
            SymbolKind::Tls => "tls_object",
            SymbolKind::Ifunc => "gnu_indirect_function",
        };
        self.directive(".type", symbol).str(", @").str(kind).str("\n");
    }

    fn label(&mut self, address: Address) -> Result<()> {
        self.address(address).str(":\n");
        Ok(())
    }

    fn size(&mut self, symbol: SymbolId, size: u64) {
        if !self.out.is_darwin {
            self.directive(".size", symbol).str(", ").uint(size).str("\n");
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for line in bytes.chunks(BYTES_PER_LINE) {
            match line {
                [text @ .., 0] if text.iter().all(|&byte| byte != 0) => self.str("\t.string ").quoted(text),
                _ => self.str("\t.ascii ").quoted(line),
            };
            self.str("\n");
        }
    }

    fn piece(&mut self, piece: Piece) {
        match piece {
            Piece::Bytes { .. } => unreachable!("bytes have a call of their own"),
            Piece::Zeros(0) => return,
            Piece::Zeros(count) => _ = self.str("\t.zero ").uint(count),
            Piece::Address { size, plus, minus, addend } => {
                let directive = ["\t.byte ", "\t.short ", "\t.long ", "\t.quad "][size.ilog2() as usize];
                if self.is_in_darwin_dwarf && self.dwarf_distance(directive, plus, minus, addend) {
                    return;
                }
                self.str(directive).address(plus);
                if let Some(minus) = minus {
                    self.str("-").address(minus);
                }
                self.out.addend(addend);
            }
            Piece::Uleb { plus, minus, addend } => {
                _ = self.str("\t.uleb128 ").address(plus).str("-").address(minus).out.addend(addend)
            }
            Piece::TlsOffset(symbol) => _ = self.str("\t.quad ").symbol(symbol).str("@dtpoff"),
        }
        self.str("\n");
    }

    fn function(&mut self, batch: &Fragments, function: &Function) -> Result<()> {
        fill_holes(batch, function, self.symbols, &mut self.out.text, &mut Vec::new());
        if !self.out.is_darwin {
            self.directive(".size", function.symbol).str(", .-").symbol(function.symbol).str("\n");
        }
        Ok(())
    }

    fn asm(&mut self, _: u32, text: &[u8]) -> Result<()> {
        self.out.bytes(text).str("\n");
        Ok(())
    }

    fn common(&mut self, symbol: SymbolId, size: u64, align: u64) -> Result<()> {
        let align = if self.out.is_darwin { align.ilog2().into() } else { align };
        self.directive(".comm", symbol).str(", ").uint(size).str(", ").uint(align).str("\n");
        Ok(())
    }

    fn alias(&mut self, symbol: SymbolId, target: SymbolId) -> Result<()> {
        self.directive(".set", symbol).str(", ").symbol(target).str("\n");
        Ok(())
    }

    fn weak_reference(&mut self, symbol: SymbolId, target: SymbolId, target_is_used: bool) -> Result<()> {
        if self.out.is_darwin {
            if !target_is_used {
                self.directive(".weak_reference", target).str("\n");
            }
            return self.alias(symbol, target);
        }
        self.directive(".weakref", symbol).str(", ").symbol(target).str("\n");
        Ok(())
    }
}

/// Appends a function's text with the names in it, and notes where each tag's text now starts.
pub(super) fn fill_holes(
    batch: &Fragments,
    function: &Function,
    symbols: &[SymbolInfo],
    out: &mut Vec<u8>,
    moved_tags: &mut Vec<(usize, u32)>,
) {
    let mut tags = batch.tags[function.tags.clone()].iter().peekable();
    let mut copied = function.text.start;
    let holes = batch.text.holes[function.holes.clone()].iter().map(|&(offset, symbol)| (offset, Some(symbol)));
    for (offset, symbol) in holes.chain([(function.text.end, None)]) {
        while let Some(&(start, tag)) = tags.next_if(|tag| tag.0 <= offset) {
            moved_tags.push((out.len() + start - copied, tag));
        }
        out.extend_from_slice(&batch.text.text[copied..offset]);
        copied = offset;
        symbol.into_iter().for_each(|symbol| push_symbol(symbols, symbol, out));
    }
}

/// A symbol's name. A private one is made up in `scratch`.
pub(super) fn symbol_name<'a>(symbols: &[SymbolInfo<'a>], id: SymbolId, scratch: &'a mut Vec<u8>) -> &'a [u8] {
    match symbols[id.0 as usize].name {
        b"" => {
            scratch.clear();
            push_symbol(symbols, id, scratch);
            scratch
        }
        name => name,
    }
}

fn push_symbol(symbols: &[SymbolInfo], id: SymbolId, out: &mut Vec<u8>) {
    match symbols[id.0 as usize].name {
        b"" => {
            out.extend_from_slice(b".L_");
            push_decimal(id.0.into(), out);
        }
        name @ ([b'0'..=b'9' | b'$', ..] | b".") => push_quoted(name, out),
        name if name.iter().all(|&byte| is_word_byte(byte)) => out.extend_from_slice(name),
        name => push_quoted(name, out),
    }
}

fn push_quoted(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            b'\t' => out.extend(b"\\t"),
            b' '..=b'~' => out.push(byte),
            _ => out.extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]),
        }
    }
    out.push(b'"');
}
