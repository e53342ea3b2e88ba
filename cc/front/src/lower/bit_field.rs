//! Reading and writing bit-fields. A field's unit is nearly always one load; in a packed struct it
//! may have an odd size, and is then taken in pieces.

use rcc_ir::{self as ir, Access, AccessFlags, BinaryOp, Value};

use super::Lower;
use super::place::Place;
use crate::types::{BitField, FieldId};

/// One access that covers some of a field's bits.
struct Piece {
    access: Access,
    offset: i32,
    /// The position of those bits in what is accessed.
    shift: u32,
    /// Their position in the field.
    first: u32,
    width: u32,
}

fn pieces(place: Place, field: BitField) -> impl Iterator<Item = Piece> {
    let (low, high, unit) =
        (u32::from(field.shift), u32::from(field.shift) + u32::from(field.width), u32::from(field.unit_size));
    let size_at = move |at: u32| 1 << (unit - at).min(8).ilog2();
    std::iter::successors(Some(0), move |&at| Some(at + size_at(at)).filter(|&next| next < unit)).filter_map(
        move |at| {
            let size = size_at(at);
            let (start, end) = (low.max(at * 8), high.min((at + size) * 8));
            let mut access = Access::plain(ir::Type::int_of_size(size)?);
            access.flags.set(AccessFlags::VOLATILE, place.ty.is_volatile());
            access.flags.set(AccessFlags::UNALIGNED, place.max_align < size);
            let offset = place.offset + at as i32;
            (start < end).then(|| Piece {
                access,
                offset,
                shift: start - at * 8,
                first: start - low,
                width: end - start,
            })
        },
    )
}

impl Lower<'_> {
    fn bit_field(&self, id: FieldId) -> (BitField, bool) {
        let field = self.types.field(id);
        (field.bit_field.expect("the place is a bit-field"), self.types.is_signed(field.ty))
    }

    pub(super) fn read_bit_field(&mut self, place: &Place, id: FieldId) -> Value {
        let ((field, signed), ty) = (self.bit_field(id), self.value_type(place.ty));
        let mut value = None;
        for piece in pieces(*place, field) {
            let is_signed = signed && piece.first + piece.width == u32::from(field.width);
            let loaded = self.b.load(piece.access, place.base, piece.offset);
            let bits = self.extract(loaded, piece.shift, piece.width, is_signed);
            let bits = self.resize(bits, ty, is_signed);
            let bits = self.shift(BinaryOp::Shl, bits, piece.first);
            value = Some(value.map_or(bits, |lower| self.b.binary(BinaryOp::Or, lower, bits)));
        }
        value.expect("a bit-field that is read has bits")
    }

    pub(super) fn write_bit_field(&mut self, place: &Place, id: FieldId, value: Value) {
        for piece in pieces(*place, self.bit_field(id).0) {
            let ty = piece.access.ty.widened();
            let mask = (u64::MAX >> (64 - piece.width) << piece.shift) as i64;
            let constant = self.b.func.as_const(value).filter(|_| piece.first < 64);
            let mut bits = match constant {
                Some(bits) => self.b.constant(ty, bits >> piece.first << piece.shift & mask),
                None => {
                    let bits = self.shift(BinaryOp::LShr, value, piece.first);
                    let bits = self.resize(bits, ty, false);
                    let bits = self.extract(bits, 0, piece.width, false);
                    self.shift(BinaryOp::Shl, bits, piece.shift)
                }
            };
            if piece.width < piece.access.ty.bits() {
                let old = self.b.load(piece.access, place.base, piece.offset);
                let others = self.b.binary_imm(BinaryOp::And, old, !mask);
                bits = if constant == Some(0) { others } else { self.b.binary(BinaryOp::Or, others, bits) };
            }
            self.b.store(piece.access, place.base, piece.offset, bits);
        }
    }

    /// What a place holds once `value` is stored in it.
    pub(super) fn as_stored(&mut self, place: &Place, value: Value) -> Value {
        let Some(id) = place.bit_field else { return value };
        let (field, signed) = self.bit_field(id);
        self.extract(value, 0, field.width.into(), signed)
    }

    /// Bits `shift..shift + width` of an integer, extended.
    pub(super) fn extract(&mut self, value: Value, shift: u32, width: u32, signed: bool) -> Value {
        let bits = self.b.func.ty(value).bits();
        if !signed && width < 32 && shift + width < bits {
            let lowered = self.shift(BinaryOp::LShr, value, shift);
            return self.b.binary_imm(BinaryOp::And, lowered, (1 << width) - 1);
        }
        let raised = self.shift(BinaryOp::Shl, value, bits - shift - width);
        self.shift(if signed { BinaryOp::AShr } else { BinaryOp::LShr }, raised, bits - width)
    }

    pub(super) fn shift(&mut self, op: BinaryOp, value: Value, count: u32) -> Value {
        if count == 0 { value } else { self.b.binary_imm(op, value, count.into()) }
    }
}
