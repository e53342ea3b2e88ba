//! Calls, and the description of a type that an ABI needs in order to pass it.

use rcc_ir::{self as ir, AbiType, CallFlags, FieldKind, Inst, Layout, LayoutFlags, Signature, Value, Values};
use smallvec::SmallVec;

use super::Lower;
use crate::target::{Arch, Os};
use crate::tree::{ExprId, ExprKind, List, SymbolFlags};
use crate::types::{Kind, Type, TypeFlags};

impl Lower<'_> {
    /// An aggregate result goes to `destination`, or to a temporary if there is none.
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, args: List<ExprId>, destination: Option<Value>) -> Value {
        let tree = self.tree;
        let (expr, function) = (&tree[id], self.types.info(tree[callee].ty));
        let (address, mut flags, body) = match tree[callee].kind {
            ExprKind::Global(symbol, flags) => {
                (self.global_address(symbol, flags), call_flags(flags), self.body_to_inline(symbol))
            }
            _ => (self.value(callee), CallFlags::empty(), None),
        };
        let mut values = SmallVec::<[(Value, Type); 8]>::new();
        for &arg in &tree[args] {
            match self.forwarded(arg) {
                Some(rest) => values.extend_from_slice(rest),
                None => values.push((self.value(arg), tree[arg].ty)),
            }
        }
        if let Some(body) = body.filter(|body| self.arguments_fit(body, &values)) {
            return self.inline(body, &values, expr.ty);
        }
        flags.set(CallFlags::UNPROTOTYPED, function.has(TypeFlags::OLD_STYLE));
        if function.has(TypeFlags::NORETURN) {
            flags |= CallFlags::NO_RETURN;
        }
        let mut call = ir::Call { signature: Signature::new(self.abi_type(expr.ty)), args: Values::new(), flags };
        call.signature.named_params = function.has(TypeFlags::VARIADIC).then_some(function.count as u32);
        for &(value, ty) in &values {
            call.args.push(value);
            call.signature.params.push(self.abi_type(ty));
        }
        let is_aggregate = matches!(call.signature.result, AbiType::Aggregate(_));
        let destination = is_aggregate.then(|| destination.unwrap_or_else(|| self.temporary(expr.ty)));
        call.args.extend(destination);
        let statement = self.b.loc;
        self.at(expr.loc);
        let result = self.b.call(address, call);
        if flags.contains(CallFlags::NO_RETURN) {
            self.b.terminate(Inst::Unreachable);
        }
        self.b.loc = statement;
        match destination {
            Some(destination) => destination,
            None if self.types.kind(expr.ty) == Kind::BitInt => self.normalize(result, expr.ty),
            None => result,
        }
    }

    #[inline]
    pub(super) fn abi_type(&mut self, ty: Type) -> AbiType {
        match self.scalar(ty) {
            Some(scalar) => AbiType::Scalar(scalar),
            None => AbiType::Aggregate(self.layout(ty.unqualified())),
        }
    }

    fn layout(&mut self, ty: Type) -> ir::LayoutId {
        if let Some(&known) = self.tables.layouts.get(&ty) {
            return known;
        }
        let (types, kind) = (self.types, self.types.kind(ty));
        let (size, align) = (types.size(ty), types.align(ty) as u32);
        let (flags, member_align) = match kind {
            Kind::Complex => (LayoutFlags::COMPLEX, align),
            Kind::Vector => (LayoutFlags::VECTOR, align),
            _ => {
                // The `align` of a bit-field is that of its access, which can come from the record's own.
                let aligns = types.fields(ty).iter().map(|field| match field.bit_field {
                    Some(_) => types.align(field.ty) as u32,
                    None => field.align,
                });
                (LayoutFlags::empty(), aligns.max().unwrap_or(1))
            }
        };
        let mut layout = Layout { size, align, member_align, fields: Default::default(), flags };
        if size <= Layout::MAX_FLATTENED_SIZE {
            self.flatten(ty, &mut layout);
        }
        let id = self.b.func.layouts.push(layout);
        self.tables.layouts.insert(ty, id);
        id
    }

    /// Lists the scalars in a type, in the order of their declaration.
    fn flatten(&self, ty: Type, layout: &mut Layout) {
        enum Item {
            Object(Type, u64),
            Bits(ir::Field),
            /// Follows an element that takes no room, of which nothing from `limit` on counts.
            EndOfPhantom,
        }
        let types = self.types;
        // Nested unions would otherwise take time exponential in their depth.
        let mut seen = hashbrown::HashSet::new();
        let (mut pending, mut has_named_bits) = (vec![Item::Object(ty, 0)], false);
        let mut limit = u64::MAX;
        while let Some(item) = pending.pop() {
            let (ty, offset) = match item {
                Item::Object(ty, offset) if offset < limit && seen.insert((ty, offset, limit)) => (ty, offset),
                Item::Object(..) => continue,
                Item::Bits(field) => {
                    layout.fields.extend((u64::from(field.offset) < limit).then_some(field));
                    continue;
                }
                Item::EndOfPhantom => {
                    limit = u64::MAX;
                    continue;
                }
            };
            let (info, size) = (types.info(ty), types.size(ty));
            let leaf = |kind: FieldKind| ir::Field { offset: offset as u8, size: size as u8, kind };
            if !offset.is_multiple_of(types.align(ty)) {
                layout.flags |= LayoutFlags::HAS_UNALIGNED_MEMBER;
            }
            match info.kind {
                // To clang, an array of empty structs is as absent as one such struct.
                Kind::Array if types.target.os == Os::Macos && types.size(info.base) == 0 => {}
                Kind::Array if size == 0 => {
                    layout.flags |= LayoutFlags::HAS_EMPTY_ARRAY;
                    if !types.is_complete(ty) {
                        layout.flags |= LayoutFlags::HAS_FLEXIBLE_ARRAY;
                    }
                    match types.size(info.base) {
                        0 => pending.push(Item::Object(info.base, offset)),
                        _ => layout.flags |= LayoutFlags::HAS_BITLESS_MEMBER,
                    }
                    let is_x86_gnu = types.target.arch == Arch::X86_64 && types.target.os != Os::Macos;
                    if is_x86_gnu && types.is_complete(ty) && offset % 8 != 0 && limit == u64::MAX {
                        // gcc lets a zero-length array's first element count in the eightbyte in which it would start.
                        if offset % 8 + types.size(info.base) > 16 {
                            layout.flags |= LayoutFlags::IN_MEMORY;
                        } else {
                            limit = offset.next_multiple_of(8);
                            pending.extend([Item::EndOfPhantom, Item::Object(info.base, offset)]);
                        }
                    }
                }
                Kind::Array | Kind::Complex => {
                    if info.kind == Kind::Complex {
                        layout.flags |= LayoutFlags::HAS_COMPLEX;
                    }
                    let step = types.size(info.base);
                    pending.extend((0..size / step).rev().map(|index| Item::Object(info.base, offset + index * step)));
                }
                Kind::Struct | Kind::Union => {
                    if info.kind == Kind::Union {
                        layout.flags |= if size == 0 { LayoutFlags::HAS_EMPTY_UNION } else { LayoutFlags::HAS_UNION };
                        let mut bit_fields = types.fields(ty).iter().filter_map(|field| field.bit_field);
                        if types.target.os != Os::Macos && bit_fields.any(|bits| bits.width == 0) {
                            layout.flags |= LayoutFlags::HAS_BITLESS_MEMBER;
                        }
                    }
                    pending.extend(types.fields(ty).iter().rev().filter_map(|field| {
                        let Some(bits) = field.bit_field else {
                            return Some(Item::Object(field.ty, offset + field.offset));
                        };
                        let (first, end) =
                            (bits.shift / 8, (u32::from(bits.shift) + u32::from(bits.width)).div_ceil(8) as u8);
                        let offset = (offset + field.offset) as u8 + first;
                        has_named_bits |= field.name.is_some();
                        // clang, which sets the convention of macOS, looks past unnamed bit-fields on x86-64.
                        let is_ignored =
                            field.name.is_none() && (types.target.arch, types.target.os) == (Arch::X86_64, Os::Macos);
                        // On x86-64, gcc takes a union's bit-field, even one of width zero, for the least integer that holds it.
                        if info.kind == Kind::Union
                            && types.target.arch == Arch::X86_64
                            && types.target.os != Os::Macos
                            && size > 0
                        {
                            let size = end.next_power_of_two();
                            let kind = FieldKind::Scalar(ir::Type::int_of_size(size.into())?);
                            return Some(Item::Bits(ir::Field { offset, size, kind }));
                        }
                        (!is_ignored && bits.width > 0)
                            .then(|| Item::Bits(ir::Field { offset, size: end - first, kind: FieldKind::BitField }))
                    }));
                }
                Kind::Vector => layout.fields.extend(self.scalar(info.base).map(FieldKind::Vector).map(leaf)),
                _ => layout.fields.extend(self.scalar(ty).map(FieldKind::Scalar).map(leaf)),
            }
        }
        if !has_named_bits && layout.fields.iter().all(|field| field.kind == FieldKind::BitField) {
            layout.flags |= LayoutFlags::ONLY_PADDING;
        }
    }
}

#[inline]
fn call_flags(callee: SymbolFlags) -> CallFlags {
    let mut flags = CallFlags::empty();
    flags.set(CallFlags::NO_RETURN, callee.contains(SymbolFlags::NORETURN));
    flags.set(CallFlags::RETURNS_TWICE, callee.contains(SymbolFlags::RETURNS_TWICE));
    flags.set(CallFlags::PURE, callee.contains(SymbolFlags::PURE));
    flags.set(CallFlags::CONST, callee.contains(SymbolFlags::CONST));
    flags.set(CallFlags::BUILTIN, callee.contains(SymbolFlags::LIBRARY));
    flags.set(CallFlags::COLD, callee.contains(SymbolFlags::COLD));
    flags
}
