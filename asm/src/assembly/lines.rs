//! Writes `.debug_line` from the recorded rows (DWARF 5, section 6.2), and a compilation unit that
//! points to it if the source has none.

use super::{Assembly, Def, Linear, Place, SectionId};
use crate::code::Code;
use crate::{Result, SymbolId};
use gimli::constants as dw;
use hashbrown::HashMap;

const LINE_BASE: i64 = -5;
const LINE_RANGE: i64 = 14;
const OPCODE_BASE: i64 = 13;
/// The number of operands of each standard opcode.
const OPERAND_COUNTS: [u8; OPCODE_BASE as usize - 1] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

#[derive(Default)]
pub(crate) struct Lines {
    pub version: u8,
    /// The compilation directory, unless file 0 gives it.
    pub directory: Vec<u8>,
    pub prefix_maps: Vec<(Vec<u8>, Vec<u8>)>,
    files: Vec<Option<LineFile>>,
    /// The numbers that `source_file` gave.
    source_files: HashMap<Vec<u8>, u32>,
    pub rows: Vec<LineRow>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct LineFile {
    directory: Vec<u8>,
    name: Vec<u8>,
    pub md5: Option<[u8; 16]>,
}

impl LineFile {
    pub fn new(directory: &[u8], name: &[u8]) -> LineFile {
        LineFile { directory: directory.to_vec(), name: name.to_vec(), md5: None }
    }

    /// The directory and the name within it.
    fn split(&self) -> (&[u8], &[u8]) {
        match self.name.iter().rposition(|&byte| byte == b'/') {
            Some(slash @ 1..) if self.directory.is_empty() => (&self.name[..slash], &self.name[slash + 1..]),
            _ => (&self.directory, &self.name),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LineRow {
    pub place: Place,
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub discriminator: u32,
    pub view: View,
    pub isa: u8,
    pub is_stmt: bool,
    pub basic_block: bool,
    pub prologue_end: bool,
    pub epilogue_begin: bool,
}

/// Rows at one address are told apart by their *view*, which counts from 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    None,
    /// The count starts again here.
    Zero,
    /// This symbol is to be the row's view.
    Symbol(SymbolId),
}

impl LineRow {
    pub fn new(place: Place, file: u32, line: u32, column: u32) -> LineRow {
        let (view, is_stmt) = (View::None, true);
        LineRow {
            place,
            file,
            line,
            column,
            discriminator: 0,
            view,
            isa: 0,
            is_stmt,
            basic_block: false,
            prologue_end: false,
            epilogue_begin: false,
        }
    }
}

impl Lines {
    pub fn set_file(&mut self, number: usize, file: LineFile) -> Result<()> {
        if number == 0 {
            self.version = 5;
        }
        if self.files.len() <= number {
            self.files.resize(number + 1, None);
        }
        match self.files[number].replace(file) {
            Some(old) if self.files[number].as_ref().is_some_and(|new| new.name != old.name) => {
                Err(format!("file number {number} is taken").into())
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn has_file(&self, number: u32) -> bool {
        matches!(self.files.get(number as usize), Some(Some(_)))
    }

    /// The number of a file of assembly that is being described itself.
    pub fn source_file(&mut self, name: &[u8]) -> u32 {
        *self.source_files.entry_ref(name).or_insert_with(|| {
            self.files.resize(self.files.len().max(1), None);
            self.files.push(Some(LineFile::new(b"", name)));
            self.files.len() as u32 - 1
        })
    }

    /// Drops what `source_file` began, as the source turns out to have a table of its own.
    pub fn forget_source_lines(&mut self) {
        if !self.source_files.is_empty() {
            self.files.clear();
            self.rows.clear();
        }
    }

    fn map_prefixes(&mut self) {
        let files = self.files.iter_mut().flatten().flat_map(|file| [&mut file.directory, &mut file.name]);
        for path in files.chain([&mut self.directory]) {
            if let Some((old, new)) = self.prefix_maps.iter().rfind(|(old, _)| path.starts_with(old)) {
                path.splice(..old.len(), new.iter().copied());
            }
        }
    }

    fn main_file(&self) -> Option<&LineFile> {
        self.files.iter().flatten().next()
    }

    fn compilation_directory(&self) -> &[u8] {
        match self.files.first() {
            Some(Some(file)) if !file.directory.is_empty() => &file.directory,
            _ => &self.directory,
        }
    }

    fn write_header(&self, out: &mut Code) {
        let is_v5 = self.version >= 5;
        out.u16(self.version.into());
        if is_v5 {
            out.bytes(&[8, 0]);
        }
        let length_at = out.bytes.len();
        out.u32(0);
        // The unit of addresses, the operations in an instruction, and the default of is_stmt.
        out.bytes(if self.version >= 4 { &[1, 1, 1] } else { &[1, 1] });
        out.bytes(&[LINE_BASE as u8, LINE_RANGE as u8, OPCODE_BASE as u8]);
        out.bytes(&OPERAND_COUNTS);

        // Number 0 is the main file. Any other that was skipped needs an entry too.
        let main = self.main_file();
        let skipped = LineFile { md5: main.and_then(|main| main.md5), ..LineFile::new(b"", b"?") };
        let files = self.files.iter().enumerate().skip(usize::from(!is_v5));
        let files =
            files.filter_map(|(number, file)| file.as_ref().or(if number == 0 { main } else { Some(&skipped) }));
        let mut directories = vec![self.compilation_directory()];
        let mut numbers: HashMap<&[u8], usize> = [(&b""[..], 0), (directories[0], 0)].into_iter().collect();
        let mut entries = Vec::new();
        for file in files {
            let (directory, name) = file.split();
            let number = *numbers.entry(directory).or_insert_with(|| {
                directories.push(directory);
                directories.len() - 1
            });
            entries.push((name, number as u64, file.md5));
        }
        if is_v5 {
            write_v5_tables(&directories, &entries, out);
        } else {
            directories[1..].iter().for_each(|directory| out.c_string(directory));
            out.u8(0);
            for (name, directory, _) in entries {
                out.c_string(name);
                out.uleb(directory);
                out.bytes(&[0, 0]);
            }
            out.u8(0);
        }
        out.set_length_at(length_at);
    }
}

/// A file's name, the number of its directory, and its MD5 sum.
type FileEntry<'a> = (&'a [u8], u64, Option<[u8; 16]>);

fn write_v5_tables(directories: &[&[u8]], files: &[FileEntry], out: &mut Code) {
    let path = [dw::DW_LNCT_path.0 as u8, dw::DW_FORM_string.0 as u8];
    out.u8(1);
    out.bytes(&path);
    out.uleb(directories.len() as u64);
    directories.iter().for_each(|directory| out.c_string(directory));

    let has_md5 = files.iter().all(|file| file.2.is_some());
    out.u8(2 + u8::from(has_md5));
    out.bytes(&path);
    out.bytes(&[dw::DW_LNCT_directory_index.0 as u8, dw::DW_FORM_udata.0 as u8]);
    if has_md5 {
        out.bytes(&[dw::DW_LNCT_MD5.0 as u8, dw::DW_FORM_data16.0 as u8]);
    }
    out.uleb(files.len() as u64);
    for &(name, directory, md5) in files {
        out.c_string(name);
        out.uleb(directory);
        out.bytes.extend(md5.filter(|_| has_md5).into_iter().flatten());
    }
}

impl Assembly {
    /// Puts the rows in order, and defines their view symbols. The code must have been laid out.
    pub(super) fn number_views(&mut self) {
        let key = |row: &LineRow| (row.place.section, row.place.position);
        if !self.lines.rows.is_sorted_by_key(key) {
            self.lines.rows.sort_by_key(key);
        }
        let (mut last, mut view) = (None, 0);
        for row in &self.lines.rows {
            let here = Some((row.place.section, self.address_of(row.place)));
            view = if here == last && row.view != View::Zero { view + 1 } else { 0 };
            last = here;
            if let View::Symbol(symbol) = row.view {
                self.symbols[symbol].def = Def::Absolute(view);
            }
        }
    }

    pub(super) fn write_lines(&mut self) {
        let mut lines = std::mem::take(&mut self.lines);
        lines.map_prefixes();
        let has_unit = self.sections.iter().any(|section| section.spec.name == b".debug_info" && section.size > 0);
        let has_table = self.sections.iter().any(|section| section.spec.name == b".debug_line" && section.size > 0);
        if lines.rows.is_empty() && (lines.files.is_empty() || !has_unit || has_table) {
            return;
        }
        let sequences: Vec<&[LineRow]> = lines.rows.chunk_by(|a, b| a.place.section == b.place.section).collect();
        let mut table = Linear::constant(0);
        self.append_to(".debug_line", |asm, section, out| {
            let length_at = out.bytes.len();
            table = Linear::symbol(asm.label_at(section, length_at as u64));
            out.bytes.reserve(lines.rows.len() * 6);
            out.u32(0);
            lines.write_header(out);
            sequences.iter().for_each(|rows| asm.write_sequence(rows, out));
            out.set_length_at(length_at);
        });
        if !has_unit {
            let sections: Vec<SectionId> = sequences.iter().map(|rows| rows[0].place.section).collect();
            self.write_unit(&lines, table, &sections);
        }
    }

    /// Writes the rows of one section.
    fn write_sequence(&mut self, rows: &[LineRow], out: &mut Code) {
        let section = rows[0].place.section;
        let mut last = LineRow::new(rows[0].place, 1, 1, 0);
        let mut reached = self.address_of(last.place);
        self.set_address(section, reached, out);
        for (index, row) in rows.iter().enumerate() {
            write_changes(&last, row, out);
            let address = self.address_of(row.place);
            if row.view == View::Zero && address == reached && index > 0 {
                self.set_address(section, address, out);
            }
            let address_step = self.plain_step(section, reached, address, out);
            write_row(i64::from(row.line) - i64::from(last.line), address_step, out);
            (last, reached) = (*row, address);
        }
        let step = self.plain_step(section, reached, self.sections[section.index()].size, out);
        if step > 0 {
            out.u8(dw::DW_LNS_advance_pc.0);
            out.uleb(step);
        }
        out.bytes(&[0, 1, dw::DW_LNE_end_sequence.0]);
    }

    fn set_address(&mut self, section: SectionId, address: u64, out: &mut Code) {
        out.bytes(&[0, 9, dw::DW_LNE_set_address.0]);
        out.data(8, Linear::symbol(self.label_at(section, address)), 0);
    }

    /// The step between two addresses; or 0, once it is written in a form that the linker can correct.
    #[inline]
    fn plain_step(&mut self, section: SectionId, from: u64, to: u64, out: &mut Code) -> u64 {
        if !self.sections[section.index()].shrinks_between(from, to) {
            return to.saturating_sub(from);
        }
        if to - from <= u16::MAX.into() {
            out.u8(dw::DW_LNS_fixed_advance_pc.0);
            self.write_distance(2, section, from..to, out);
        } else {
            self.set_address(section, to, out);
        }
        0
    }

    /// Writes a compilation unit that covers `sections` and has only a line table.
    fn write_unit(&mut self, lines: &Lines, table: Linear, sections: &[SectionId]) {
        let is_v5 = lines.version >= 5;
        let offset_form = if lines.version >= 4 { dw::DW_FORM_sec_offset } else { dw::DW_FORM_data4 };
        let (mut ranges, mut abbreviations) = (table, table);
        self.append_to(if is_v5 { ".debug_rnglists" } else { ".debug_ranges" }, |asm, list, out| {
            let length_at = out.bytes.len();
            if is_v5 {
                // The length, the version, the sizes of an address and a segment, and no offsets.
                out.bytes(&[0, 0, 0, 0, 5, 0, 8, 0, 0, 0, 0, 0]);
            }
            ranges = Linear::symbol(asm.label_at(list, out.bytes.len() as u64));
            for &section in sections {
                out.bytes.extend(is_v5.then_some(dw::DW_RLE_start_end.0));
                for offset in [0, asm.sections[section.index()].size] {
                    out.data(8, Linear::symbol(asm.label_at(section, offset)), 0);
                }
            }
            if is_v5 {
                out.u8(dw::DW_RLE_end_of_list.0);
                out.set_length_at(length_at);
            } else {
                out.bytes(&[0; 16]);
            }
        });
        self.append_to(".debug_abbrev", |asm, section, out| {
            abbreviations = Linear::symbol(asm.label_at(section, out.bytes.len() as u64));
            out.bytes(&[1, dw::DW_TAG_compile_unit.0 as u8, dw::DW_CHILDREN_no.0]);
            for (attribute, form) in [
                (dw::DW_AT_stmt_list, offset_form),
                (dw::DW_AT_low_pc, dw::DW_FORM_addr),
                (dw::DW_AT_ranges, offset_form),
                (dw::DW_AT_name, dw::DW_FORM_string),
                (dw::DW_AT_comp_dir, dw::DW_FORM_string),
                (dw::DW_AT_producer, dw::DW_FORM_string),
                (dw::DW_AT_language, dw::DW_FORM_data2),
            ] {
                out.bytes(&[attribute.0 as u8, form.0 as u8]);
            }
            out.bytes(&[0, 0, 0]);
        });
        self.append_to(".debug_info", |_, _, out| {
            out.u32(0);
            out.u16(lines.version.into());
            if is_v5 {
                out.bytes(&[dw::DW_UT_compile.0, 8]);
            }
            out.data(4, abbreviations, 0);
            out.bytes.extend((!is_v5).then_some(8));
            out.u8(1);
            out.data(4, table, 0);
            out.u64(0);
            out.data(4, ranges, 0);
            out.c_string(lines.main_file().map_or(b"", |file| &file.name));
            out.c_string(lines.compilation_directory());
            out.c_string(concat!("rcc-as ", env!("CARGO_PKG_VERSION")).as_bytes());
            out.u16(dw::DW_LANG_Mips_Assembler.0);
            out.set_length_at(0);
        });
    }
}

/// Sets the registers of the line machine, other than line and address, in which `row` differs from `last`.
#[inline]
fn write_changes(last: &LineRow, row: &LineRow, out: &mut Code) {
    let mut set = |opcode: dw::DwLns, old: u32, new: u32| {
        if old != new {
            out.u8(opcode.0);
            out.uleb(new.into());
        }
    };
    set(dw::DW_LNS_set_file, last.file, row.file);
    set(dw::DW_LNS_set_column, last.column, row.column);
    set(dw::DW_LNS_set_isa, last.isa.into(), row.isa.into());
    if row.discriminator != 0 {
        let size = crate::layout::leb_size(row.discriminator.into(), false) as u8;
        out.bytes(&[0, size + 1, dw::DW_LNE_set_discriminator.0]);
        out.uleb(row.discriminator.into());
    }
    for (opcode, is_needed) in [
        (dw::DW_LNS_negate_stmt, row.is_stmt != last.is_stmt),
        (dw::DW_LNS_set_basic_block, row.basic_block),
        (dw::DW_LNS_set_prologue_end, row.prologue_end),
        (dw::DW_LNS_set_epilogue_begin, row.epilogue_begin),
    ] {
        if is_needed {
            out.u8(opcode.0);
        }
    }
}

/// Advances the line and the address, and appends a row: in one special opcode if the steps are small.
#[inline]
fn write_row(mut line_step: i64, mut address_step: u64, out: &mut Code) {
    if !(LINE_BASE..LINE_BASE + LINE_RANGE).contains(&line_step) {
        out.u8(dw::DW_LNS_advance_line.0);
        out.sleb(line_step);
        line_step = 0;
    }
    let base = (line_step - LINE_BASE + OPCODE_BASE) as u64;
    let (most, constant_step) = ((255 - base) / LINE_RANGE as u64, ((255 - OPCODE_BASE) / LINE_RANGE) as u64);
    if address_step > most + constant_step {
        out.u8(dw::DW_LNS_advance_pc.0);
        out.uleb(address_step);
        address_step = 0;
    } else if address_step > most {
        out.u8(dw::DW_LNS_const_add_pc.0);
        address_step -= constant_step;
    }
    out.u8((base + address_step * LINE_RANGE as u64) as u8);
}
