//! Struct and union layout, as GCC does it on System V targets.
//!
//! A bit-field starts at the next free bit, unless it would then span more alignment units of its type than the
//! type itself does; `packed` and `#pragma pack` lift that rule. A zero-width bit-field moves on to its type's next
//! boundary, packed or not.

use super::{BitField, Field, Kind, RecordBody, Type, TypeFlags, Types};
use crate::name::Name;
use crate::source::Loc;

/// A member as declared.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub name: Option<Name>,
    pub ty: Type,
    pub loc: Loc,
    pub width: Option<u8>,
    /// From `_Alignas` or `aligned`; 0 if there is none.
    pub align: u32,
    pub packed: bool,
    pub is_deprecated: bool,
}

impl Member {
    pub fn plain(name: Option<Name>, ty: Type, loc: Loc) -> Member {
        Member { name, ty, loc, width: None, align: 0, packed: false, is_deprecated: false }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RecordOptions {
    pub is_union: bool,
    pub packed: bool,
    pub is_transparent: bool,
    /// From `aligned`; 0 if there is none.
    pub align: u32,
    /// From `#pragma pack`.
    pub max_align: Option<u32>,
}

/// Places `members`, leaving the result in `fields`. The size saturates if the record is too large.
pub(crate) fn lay_out(
    types: &Types,
    members: &[Member],
    options: RecordOptions,
    fields: &mut Vec<Field>,
) -> RecordBody {
    fields.clear();
    let limit = |align: u64| options.max_align.map_or(align, |max| align.min(max.into()));
    let mut record_align = u64::from(options.align).max(1);
    // Positions are in bits.
    let (mut next, mut end) = (0u128, 0u128);
    for member in members {
        let packed = options.packed || member.packed;
        let natural = types.align(member.ty);
        let mut align = limit(if packed { 1 } else { natural }.max(member.align.into()));
        let round = |position: u128, align: u64| position.next_multiple_of(u128::from(align) * 8);
        let mut start = if options.is_union { 0 } else { next };
        let type_bits = u128::from(types.size(member.ty)) * 8;
        match member.width {
            None => start = round(start, align),
            Some(0) => {
                align = natural.max(member.align.into());
                start = round(start, align);
            }
            Some(width) => {
                let before = start;
                if member.align != 0 {
                    start = round(start, limit(member.align.into()));
                }
                let unit = u128::from(natural) * 8;
                // GCC treats one that happens to be an aligned integer as an ordinary member.
                if width >= 8 && width.is_power_of_two() && before % u128::from(width) == 0 && !packed {
                    align = align.max(limit(u64::from(width) / 8));
                } else if !packed
                    && options.max_align.is_none()
                    && (start % unit + u128::from(width)).div_ceil(unit) > type_bits / unit
                {
                    start = round(start, natural);
                }
                if options.max_align.is_some() {
                    align = align.max(limit(natural));
                }
            }
        }
        if member.width.is_none() || member.name.is_some() || types.target.unnamed_bit_fields_align {
            record_align = record_align.max(align);
        }
        next = start + member.width.map_or(type_bits, u128::from);
        end = end.max(next);
        fields.push(Field {
            name: member.name,
            ty: member.ty,
            loc: member.loc,
            offset: (start / 8) as u64,
            align: align as u32,
            bit_field: member.width.map(|width| BitField { shift: (start % 8) as u8, width, unit_size: 0 }),
            is_deprecated: member.is_deprecated,
            base: None,
        });
    }
    let size = u64::try_from(end.div_ceil(8).next_multiple_of(record_align.into())).unwrap_or(u64::MAX);
    if size < 1 << 62 {
        choose_access_units(types, fields, options.is_union, size, record_align);
    }

    let inner = |ty: Type| {
        let ty = std::iter::successors(Some(ty), |&ty| types.kind(ty).is_array().then(|| types.base(ty))).last()?;
        if types.kind(ty).is_record() { types.body(ty) } else { None }
    };
    RecordBody {
        size,
        align: record_align,
        first_field: 0,
        field_count: 0,
        has_const_member: members
            .iter()
            .any(|member| member.ty.is_const() || inner(member.ty).is_some_and(|body| body.has_const_member)),
        has_flexible_array: members
            .last()
            .is_some_and(|last| types.kind(last.ty) == Kind::Array && types.info(last.ty).has(TypeFlags::UNBOUNDED)),
        is_transparent: options.is_transparent,
        variable_size: None,
    }
}

/// Chooses the bytes through which each bit-field is read and written. C11 3.14 forbids a store to touch anything
/// outside the run of adjacent bit-fields, so the unit stays within the run and the padding after it.
fn choose_access_units(types: &Types, fields: &mut [Field], is_union: bool, size: u64, record_align: u64) {
    let in_run = |field: &Field| field.bit_field.is_some_and(|bits| bits.width != 0);
    let mut index = 0;
    while index < fields.len() {
        let len = fields[index..].iter().take_while(|field| in_run(field)).count();
        let run_start = fields[index].offset;
        let run_end = fields.get(index + len).filter(|_| !is_union).map_or(size, |next| next.offset);
        for field in &mut fields[index..index + len] {
            let Some(bits) = &mut field.bit_field else { continue };
            let (first, last) = (field.offset, field.offset + u64::from((bits.shift + bits.width).div_ceil(8)));
            let fits =
                |&(offset, size): &(u64, u64)| offset >= run_start && offset + size >= last && offset + size <= run_end;
            let aligned = |size: u64| (first - first % size, size);
            // A volatile field may be a device register, which wants accesses as wide as its type.
            let declared = field.ty.is_volatile().then(|| types.size(field.ty));
            let rounded = (last - first).next_power_of_two();
            let (offset, unit_size) = (declared.into_iter().chain([1, 2, 4, 8]).map(aligned))
                .chain([(first, rounded), (last.saturating_sub(rounded), rounded)])
                .find(|unit| unit.1 <= 16 && fits(unit))
                .unwrap_or((first, last - first));
            bits.shift += (first - offset) as u8 * 8;
            bits.unit_size = unit_size as u8;
            field.offset = offset;
            field.align = 1 << (offset | record_align).trailing_zeros();
        }
        index += len.max(1);
    }
}
