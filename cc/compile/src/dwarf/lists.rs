//! Encodes the sections that list ranges of code: `.debug_rnglists`, `.debug_loclists` and `.debug_aranges`.

use gimli::constants as dw;
use rcc_asm::{Address, Data, DebugData, SymbolId};

pub struct Lists {
    section: &'static str,
    /// The codes of the entries that set the base, give two offsets from it, and give two addresses.
    codes: [u8; 3],
    /// Whether the linker may shrink the code. Offsets would then need relocations that GNU ld has only from 2.41.
    may_shrink: bool,
    data: Data,
    /// The labels of the section's start and end.
    bounds: Option<[SymbolId; 2]>,
}

/// Both kinds of list end with this.
const END_OF_LIST: u8 = dw::DW_RLE_end_of_list.0;

impl Lists {
    pub fn of_ranges(may_shrink: bool) -> Lists {
        let codes = [dw::DW_RLE_base_address.0, dw::DW_RLE_offset_pair.0, dw::DW_RLE_start_end.0];
        Lists { section: ".debug_rnglists", codes, may_shrink, data: Data::default(), bounds: None }
    }

    pub fn of_locations(may_shrink: bool) -> Lists {
        let codes = [dw::DW_LLE_base_address.0, dw::DW_LLE_offset_pair.0, dw::DW_LLE_start_end.0];
        Lists { section: ".debug_loclists", codes, ..Lists::of_ranges(may_shrink) }
    }

    /// Writes a whole list of ranges that may be in different sections.
    pub fn absolute(&mut self, out: &mut DebugData, ranges: &[[Address; 2]]) -> SymbolId {
        let list = self.start(out, None);
        ranges.iter().for_each(|&range| self.range(None, range, 0));
        self.end();
        list
    }

    /// Starts a list, with a `base` if all its ranges follow that address in one section.
    pub fn start(&mut self, out: &mut DebugData, base: Option<Address>) -> SymbolId {
        if self.bounds.is_none() {
            let [start, end] = *self.bounds.insert([(); 2].map(|()| out.new_label(self.section)));
            self.data.begin(start);
            self.data.difference(4, Address::Symbol(end), Address::Symbol(start), -4);
            // The version, the sizes of an address and a segment, and no table of offsets.
            self.data.bytes(&[5, 0, 8, 0, 0, 0, 0, 0]);
        }
        let list = out.new_label(self.section);
        self.data.begin(list);
        if let Some(base) = base.filter(|_| !self.may_shrink) {
            self.data.bytes(&[self.codes[0]]);
            self.data.address(8, base, 0);
        }
        list
    }

    /// Adds a range that goes `past` bytes beyond its end.
    pub fn range(&mut self, base: Option<Address>, [start, end]: [Address; 2], past: u8) {
        let base = base.filter(|_| !self.may_shrink);
        self.data.bytes(&[self.codes[if base.is_some() { 1 } else { 2 }]]);
        for (bound, addend) in [(start, 0), (end, past.into())] {
            match base {
                Some(base) => self.data.uleb_difference(bound, base, addend),
                None => self.data.address(8, bound, addend),
            }
        }
    }

    /// Follows a range of a location list with its counted expression.
    pub fn location(&mut self, expression: &[u8]) {
        self.data.bytes(expression);
    }

    pub fn end(&mut self) {
        self.data.bytes(&[END_OF_LIST]);
    }

    pub fn finish(mut self, out: &mut DebugData) {
        if let Some([_, end]) = self.bounds {
            self.data.begin(end);
            out.add(self.data);
        }
    }
}

/// Writes `.debug_aranges`, without which elfutils, and so `perf`, cannot find the unit of an address.
pub fn write_address_table(unit: SymbolId, code: &[[Address; 2]], out: &mut DebugData) {
    let mut data = Data::default();
    data.begin(out.new_label(".debug_aranges"));
    data.bytes(&(12 + 16 * (code.len() as u32 + 1)).to_le_bytes());
    data.bytes(&[2, 0]);
    data.address(4, Address::Symbol(unit), 0);
    // The sizes of an address and a segment, and padding.
    data.bytes(&[8, 0, 0, 0, 0, 0]);
    for &[start, end] in code {
        data.address(8, start, 0);
        data.difference(8, end, start, 0);
    }
    data.bytes(&[0; 16]);
    out.add(data);
}
