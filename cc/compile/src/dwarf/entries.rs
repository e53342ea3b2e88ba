//! Encodes `.debug_info` and `.debug_abbrev` (DWARF 5, section 7.5).
//!
//! Each attribute has one form and one place in the order, so an entry's abbreviation follows from its tag and the set
//! of its attributes. Names are written in place: a string table would cost the assembler and the linker a relocation each.

use gimli::constants::{self as dw, DwAt, DwForm, DwOp, DwTag};
use hashbrown::HashMap;
use rcc_asm::{Address, Data, DebugData, SymbolId};

macro_rules! attributes {
    ($($name:ident $attribute:ident $form:ident,)*) => {
        /// In the order in which an entry must be given them.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Attribute { $($name,)* }
        const ATTRIBUTES: &[(DwAt, DwForm)] = &[$((dw::$attribute, dw::$form),)*];
    };
}

attributes! {
    Origin DW_AT_abstract_origin DW_FORM_ref4,
    Name DW_AT_name DW_FORM_string,
    Directory DW_AT_comp_dir DW_FORM_string,
    Producer DW_AT_producer DW_FORM_string,
    Language DW_AT_language DW_FORM_udata,
    LineTable DW_AT_stmt_list DW_FORM_sec_offset,
    AddressTable DW_AT_addr_base DW_FORM_sec_offset,
    File DW_AT_decl_file DW_FORM_udata,
    Line DW_AT_decl_line DW_FORM_udata,
    CallFile DW_AT_call_file DW_FORM_udata,
    CallLine DW_AT_call_line DW_FORM_udata,
    CallColumn DW_AT_call_column DW_FORM_udata,
    Type DW_AT_type DW_FORM_ref4,
    External DW_AT_external DW_FORM_flag_present,
    Prototyped DW_AT_prototyped DW_FORM_flag_present,
    Declaration DW_AT_declaration DW_FORM_flag_present,
    Vector DW_AT_GNU_vector DW_FORM_flag_present,
    Inline DW_AT_inline DW_FORM_udata,
    Encoding DW_AT_encoding DW_FORM_udata,
    Size DW_AT_byte_size DW_FORM_udata,
    Offset DW_AT_data_member_location DW_FORM_udata,
    BitSize DW_AT_bit_size DW_FORM_udata,
    BitOffset DW_AT_data_bit_offset DW_FORM_udata,
    Count DW_AT_count DW_FORM_udata,
    UpperBound DW_AT_upper_bound DW_FORM_exprloc,
    Unsigned DW_AT_const_value DW_FORM_udata,
    Signed DW_AT_const_value DW_FORM_sdata,
    Start DW_AT_low_pc DW_FORM_addr,
    Length DW_AT_high_pc DW_FORM_data4,
    Ranges DW_AT_ranges DW_FORM_sec_offset,
    FrameBase DW_AT_frame_base DW_FORM_exprloc,
    Location DW_AT_location DW_FORM_exprloc,
    Locations DW_AT_location DW_FORM_sec_offset,
}

/// An entry that may be referred to before it is written.
#[derive(Clone, Copy)]
pub struct EntryId(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Abbreviation {
    tag: DwTag,
    has_children: bool,
    attributes: u64,
}

/// What only the assembler can fill in.
enum Hole {
    Address(u8, Address),
    Length([Address; 2]),
    TlsOffset(SymbolId),
}

#[derive(Default)]
pub struct Entries {
    bytes: Vec<u8>,
    holes: Vec<(usize, Hole)>,
    /// The entry that is being given attributes, and where its code goes.
    current: Option<(Abbreviation, usize)>,
    codes: HashMap<Abbreviation, u8>,
    abbreviations: Vec<u8>,
    abbreviations_label: Option<SymbolId>,
    offsets: Vec<u32>,
    references: Vec<(usize, EntryId)>,
}

impl Entries {
    pub fn start_unit(&mut self, out: &mut DebugData) {
        // The length, the version, the kind of unit and the size of an address.
        self.bytes.extend([0, 0, 0, 0, 5, 0, dw::DW_UT_compile.0, 8]);
        let abbreviations = *self.abbreviations_label.insert(out.new_label(".debug_abbrev"));
        self.hole(4, Hole::Address(4, Address::Symbol(abbreviations)));
    }

    pub fn reserve(&mut self) -> EntryId {
        self.offsets.push(0);
        EntryId(self.offsets.len() as u32 - 1)
    }

    /// Makes `id` stand for the next entry.
    pub fn define(&mut self, id: EntryId) {
        self.offsets[id.0 as usize] = self.bytes.len() as u32;
    }

    /// Starts an entry. Its attributes come next and then, if it `has_children`, those and a `close`.
    pub fn open(&mut self, tag: DwTag, has_children: bool) {
        self.end_attributes();
        self.current = Some((Abbreviation { tag, has_children, attributes: 0 }, self.bytes.len()));
        self.bytes.push(0);
    }

    pub fn close(&mut self) {
        match &mut self.current {
            // It has turned out to have none.
            Some((abbreviation, _)) if abbreviation.has_children => abbreviation.has_children = false,
            _ => self.bytes.push(0),
        }
        self.end_attributes();
    }

    fn end_attributes(&mut self) {
        let Some((abbreviation, at)) = self.current.take() else { return };
        let (next, table) = (self.codes.len() as u8 + 1, &mut self.abbreviations);
        self.bytes[at] = *self.codes.entry(abbreviation).or_insert_with(|| {
            assert!(next < 0x80, "there are few enough shapes of entry for a code of one byte");
            table.push(next);
            push_unsigned(table, abbreviation.tag.0.into());
            table.push(abbreviation.has_children.into());
            for (_, (name, form)) in
                ATTRIBUTES.iter().enumerate().filter(|row| abbreviation.attributes >> row.0 & 1 != 0)
            {
                [name.0, form.0].into_iter().for_each(|number| push_unsigned(table, number.into()));
            }
            table.extend([0, 0]);
            next
        });
    }

    #[inline]
    fn add(&mut self, attribute: Attribute) {
        let (abbreviation, _) = self.current.as_mut().expect("an attribute belongs to an entry");
        debug_assert!(abbreviation.attributes >> attribute as u8 == 0, "attributes come in order");
        abbreviation.attributes |= 1 << attribute as u8;
    }

    pub fn flag(&mut self, attribute: Attribute, is_set: bool) {
        if is_set {
            self.add(attribute);
        }
    }

    #[inline]
    pub fn number(&mut self, attribute: Attribute, value: u64) {
        self.add(attribute);
        push_unsigned(&mut self.bytes, value);
    }

    pub fn constant(&mut self, value: i128) {
        if value >= 0 {
            return self.number(Attribute::Unsigned, value as u64);
        }
        self.add(Attribute::Signed);
        push_signed(&mut self.bytes, value as i64);
    }

    pub fn text(&mut self, attribute: Attribute, text: &[u8]) {
        self.add(attribute);
        self.bytes.extend_from_slice(text);
        self.bytes.push(0);
    }

    pub fn reference(&mut self, attribute: Attribute, target: EntryId) {
        self.add(attribute);
        self.references.push((self.bytes.len(), target));
        self.bytes.extend([0; 4]);
    }

    pub fn section_offset(&mut self, attribute: Attribute, label: SymbolId) {
        self.add(attribute);
        self.hole(4, Hole::Address(4, Address::Symbol(label)));
    }

    pub fn code(&mut self, range: [Address; 2]) {
        self.add(Attribute::Start);
        self.hole(8, Hole::Address(8, range[0]));
        self.add(Attribute::Length);
        self.hole(4, Hole::Length(range));
    }

    pub fn expression(&mut self, attribute: Attribute, write: impl FnOnce(&mut Expression)) {
        self.add(attribute);
        Expression::counted(&mut self.bytes, write);
    }

    pub fn static_location(&mut self, symbol: SymbolId) {
        self.add(Attribute::Location);
        self.bytes.extend([9, dw::DW_OP_addr.0]);
        self.hole(8, Hole::Address(8, Address::Symbol(symbol)));
    }

    pub fn thread_local_location(&mut self, symbol: SymbolId) {
        self.add(Attribute::Location);
        self.bytes.extend([10, dw::DW_OP_const8u.0]);
        self.hole(8, Hole::TlsOffset(symbol));
        self.bytes.push(dw::DW_OP_form_tls_address.0);
    }

    fn hole(&mut self, size: usize, hole: Hole) {
        self.holes.push((self.bytes.len(), hole));
        self.bytes.extend_from_slice(&[0; 8][..size]);
    }

    /// Gives the label of the unit.
    pub fn finish(mut self, out: &mut DebugData) -> SymbolId {
        let offsets = self.references.iter().map(|&(at, target)| (at, self.offsets[target.0 as usize]));
        for (at, word) in offsets.chain([(0, self.bytes.len() as u32 - 4)]) {
            self.bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        let (unit, mut data, mut done) = (out.new_label(".debug_info"), Data::default(), 0);
        data.begin(unit);
        for (at, hole) in self.holes {
            if at > done {
                data.bytes(&self.bytes[done..at]);
            }
            done = at
                + match hole {
                    Hole::Address(size, address) => {
                        data.address(size, address, 0);
                        size.into()
                    }
                    Hole::Length([start, end]) => {
                        data.difference(4, end, start, 0);
                        4
                    }
                    Hole::TlsOffset(symbol) => {
                        data.tls_offset(symbol);
                        8
                    }
                };
        }
        data.bytes(&self.bytes[done..]);
        data.begin(self.abbreviations_label.expect("the unit was started"));
        data.bytes(&self.abbreviations);
        data.bytes(&[0]);
        out.add(data);
        unit
    }
}

/// A DWARF expression of under 128 bytes that is being written.
pub struct Expression<'a>(&'a mut Vec<u8>);

impl Expression<'_> {
    /// Appends an expression's length, and then the expression.
    pub fn counted(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Expression)) {
        let at = bytes.len();
        bytes.push(0);
        write(&mut Expression(bytes));
        bytes[at] = (bytes.len() - at - 1) as u8;
    }

    pub fn op(&mut self, op: DwOp) -> &mut Self {
        self.0.push(op.0);
        self
    }

    pub fn unsigned(&mut self, op: DwOp, operand: u64) -> &mut Self {
        push_unsigned(self.op(op).0, operand);
        self
    }

    pub fn signed(&mut self, op: DwOp, operand: i64) -> &mut Self {
        push_signed(self.op(op).0, operand);
        self
    }
}

#[inline]
fn push_unsigned(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

#[inline]
fn push_signed(bytes: &mut Vec<u8>, mut value: i64) {
    while !(-0x40..0x40).contains(&value) {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8 & 0x7f);
}
