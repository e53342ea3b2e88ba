//! GNU C's structs and unions with members of variable size.
//!
//! The layout is computed at run time, into hidden locals. Each member, or run of bit-fields, is a small fixed layout
//! of its own that starts at the offset in such a local. Later stages never see the difference: an access becomes
//! pointer arithmetic, an assignment a `memcpy`, and a variable a VLA of bytes.

use crate::sema::Parser;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::tree::{BinaryOp, CompareOp, LocalId};
use crate::types::layout::{Member, RecordOptions, lay_out};
use crate::types::{Field, RecordBody, Type};

impl Parser<'_> {
    /// Lays out `members` into `fields`. The code that does it at run time joins `self.pending`.
    pub(super) fn lay_out_variable(
        &mut self,
        members: &[Member],
        options: RecordOptions,
        fields: &mut Vec<Field>,
        loc: Loc,
    ) -> RecordBody {
        let whole = lay_out(&self.types, members, options, fields);
        fields.clear();
        let zero = self.constant(0, Type::SIZE, loc);
        let mut end = self.hidden_size(zero, loc);
        for run in members.chunk_by(|a, b| a.width.is_some() && b.width.is_some()) {
            let mut placed = Vec::new();
            let part = lay_out(&self.types, run, RecordOptions { align: 0, ..options }, &mut placed);
            let offset = if options.is_union {
                self.constant(0, Type::SIZE, loc)
            } else {
                self.rounded_up(end, part.align, loc)
            };
            let base = self.hidden_size(offset, loc);
            fields.extend(placed.into_iter().map(|field| Field { base: Some(base), ..field }));
            let size = if run[0].width.is_some() {
                self.constant(part.size.into(), Type::SIZE, loc)
            } else {
                self.size_of(run[0].ty, loc)
            };
            let start = self.local_place(base, loc);
            let part_end = self.arithmetic(BinaryOp::Add, start, size, loc);
            let part_end = self.hidden_size(part_end, loc);
            let [new, old, new_again, old_again] =
                [part_end, end, part_end, end].map(|local| self.local_place(local, loc));
            let is_further = self.comparison(CompareOp::Gt, new, old, loc);
            let furthest = self.select(is_further, new_again, old_again, loc);
            end = self.hidden_size(furthest, loc);
        }
        let size = self.rounded_up(end, whole.align, loc);
        RecordBody { size: 0, variable_size: Some(self.hidden_size(size, loc)), ..whole }
    }

    fn rounded_up(&mut self, size: LocalId, align: u64, loc: Loc) -> Operand {
        let (size, slack) = (self.local_place(size, loc), self.constant((align - 1).into(), Type::SIZE, loc));
        let sum = self.arithmetic(BinaryOp::Add, size, slack, loc);
        let mask = self.constant(align.wrapping_neg().into(), Type::SIZE, loc);
        self.arithmetic(BinaryOp::And, sum, mask, loc)
    }

    /// A new local that a pending store sets to `value`.
    pub(super) fn hidden_size(&mut self, value: Operand, loc: Loc) -> LocalId {
        let local = self.add_local(None, Type::SIZE, loc);
        let place = self.local_place(local, loc);
        let store = self.store(place, value, loc);
        self.pending.push(store.id());
        local
    }

    /// The pointer that a member's fixed offset counts from: `base` bytes into the record `e`, or into `*e`.
    #[cold]
    pub(in crate::sema) fn variable_base(
        &mut self,
        e: Operand,
        through_pointer: bool,
        base: LocalId,
        loc: Loc,
    ) -> Operand {
        let (bytes, record) =
            (self.types.pointer_to(Type::CHAR), if through_pointer { self.types.base(e.ty) } else { e.ty });
        let start = if through_pointer { e.retyped(bytes) } else { self.address(e, bytes, loc) };
        let offset = self.size_in(base, loc);
        self.offset(start, offset, false, loc).retyped(self.types.pointer_to(record))
    }

    /// Assigns one record of variable size to another. The result has no value.
    #[cold]
    pub(in crate::sema) fn copy_variable_record(&mut self, to: Operand, from: Operand, loc: Loc) -> Operand {
        let [target, source] = [to, from].map(|place| self.address(place, Type::VOID_POINTER, loc));
        let (size, callee) = (self.size_of(to.ty, loc), self.library_function("memmove", loc));
        self.arguments.extend([target, source, size]);
        let call = self.call(callee, self.arguments.len() - 3, loc);
        self.convert(call, Type::VOID)
    }
}
