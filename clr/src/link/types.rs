//! C's types as .NET's, for exports and imports, and the passing of values between the two conventions.
//!
//! A struct becomes a value type with the same offsets. Every object describes the structs that it uses, so those that look
//! alike are one, and a struct that one object leaves incomplete is the one that another completes.

use super::calls::argument;
use super::managed::scalar_of;
use super::{Linker, identifier};
use crate::Map;
use crate::assembly::{Body, ClassId, ClassKind, FieldKind, MethodSignature, Primitive, Type};
use crate::code::{Op, Variable};
use crate::interface::{CType, Interface, Prototype, Record};
use crate::object::{Scalar, Signature};
use crate::opcode::*;

/// A type that nests deeper is `void`, behind its pointer.
const MAX_DEPTH: usize = 8;
/// Each element of an array of structs or pointers is a field, up to this many.
const MAX_ELEMENTS: u32 = 64;
/// Above this size, no native convention looks at the members of a struct.
const MAX_SIZE_IN_REGISTERS: u32 = 64;

/// Who sees a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Audience {
    CSharp,
    /// The runtime's marshaller, which must find only numbers, so that it copies them as they are.
    Native,
}

/// A struct's name and size, and the names and offsets of its members.
type Looks<'a> = (&'a str, u32, Vec<(&'a str, u32)>);

#[derive(Default)]
pub struct Made<'a> {
    /// By unit and record.
    records: Map<(usize, u32, Audience), ClassId>,
    alike: Map<Looks<'a>, ClassId>,
    complete: Option<Map<&'a str, (usize, u32)>>,
    /// The structs that have no fields yet.
    pending: Vec<(ClassId, usize, &'a Record)>,
    buffers: Map<(Primitive, u32), ClassId>,
}

/// The convention of the C function that a method with this signature stands for.
pub fn lowered(signature: &MethodSignature, is_variadic: bool) -> Signature {
    let has_result_pointer = matches!(signature.result, Type::Own(_));
    let params = signature.params.iter().map(|ty| scalar_of(ty).unwrap_or(Scalar::Pointer));
    let params = has_result_pointer.then_some(Scalar::Pointer).into_iter().chain(params).collect();
    Signature { params, result: scalar_of(&signature.result), has_result_pointer, is_variadic }
}

/// The body of a method with `signature` that passes its arguments on to C, with the `call` that it is given.
pub fn enter_c(body: &mut Body, signature: &MethodSignature, call: impl FnOnce(&mut Body)) {
    let result = matches!(signature.result, Type::Own(_)).then(|| body.new_local(signature.result.clone()));
    result.into_iter().for_each(|result| _ = body.push(Op::AddressOf(result)).op(CONV_U));
    for (ty, index) in signature.params.iter().zip(usize::from(signature.has_this)..) {
        match ty {
            Type::Own(_) => body.push(Op::AddressOf(Variable::Argument(index as u16))).op(CONV_U),
            _ => body.push(argument(index)),
        };
    }
    call(body);
    body.ops.extend(result.map(Op::Load));
    body.op(RET);
}

impl<'a> Linker<'a> {
    pub(super) fn interface(&self, unit: usize) -> &'a Interface {
        &self.inputs.units[unit].object.interface
    }

    /// The variadic arguments are a last parameter, which points to their buffer.
    pub(super) fn signature_of(&mut self, unit: usize, prototype: &Prototype, audience: Audience) -> MethodSignature {
        let mut params: Vec<Type> =
            prototype.params.iter().map(|param| self.type_of(unit, param.1, audience, 0)).collect();
        params.extend(prototype.is_variadic.then(|| Type::Pointer(Box::new(Type::Primitive(Primitive::I64)))));
        let result = self.type_of(unit, prototype.result, audience, 0);
        while let Some((class, unit, record)) = self.types.pending.pop() {
            self.add_members(class, unit, record);
        }
        MethodSignature { has_this: false, result, params }
    }

    fn type_of(&mut self, unit: usize, ty: u32, audience: Audience, depth: usize) -> Type {
        use Primitive::*;
        let interface = self.interface(unit);
        Type::Primitive(match interface.types[ty as usize] {
            _ if depth > MAX_DEPTH => Void,
            CType::Void | CType::Function(_) => Void,
            CType::Bool if audience == Audience::CSharp => Bool,
            CType::Bool => U8,
            CType::Integer { size, is_signed } => [[U8, I8], [U16, I16], [U32, I32], [U64, I64]]
                [size.clamp(1, 8).ilog2() as usize][usize::from(is_signed)],
            CType::Float => F32,
            CType::Double => F64,
            CType::Pointer(_) if audience == Audience::Native => NativeInt,
            CType::Pointer(target) => {
                let function =
                    interface.prototype(target).and_then(|prototype| self.function_pointer(unit, prototype, depth));
                return function
                    .unwrap_or_else(|| Type::Pointer(Box::new(self.type_of(unit, target, audience, depth + 1))));
            }
            CType::Array { element, .. } => return self.type_of(unit, element, audience, depth + 1),
            CType::Record(record) => return Type::Own(self.struct_of(unit, record, audience)),
        })
    }

    /// C#'s `delegate*` is C's function pointer, as long as both conventions agree: with only scalars.
    fn function_pointer(&mut self, unit: usize, prototype: &Prototype, depth: usize) -> Option<Type> {
        /// Function types in a function type could otherwise multiply.
        const DEPTH_OF_FUNCTION: usize = MAX_DEPTH / 2;
        let types = || [prototype.result].into_iter().chain(prototype.params.iter().map(|param| param.1));
        let has_struct = types().any(|ty| matches!(self.interface(unit).types[ty as usize], CType::Record(_)));
        if prototype.is_variadic || has_struct || depth >= DEPTH_OF_FUNCTION {
            return None;
        }
        let mut types: Vec<Type> =
            types().map(|ty| self.type_of(unit, ty, Audience::CSharp, DEPTH_OF_FUNCTION)).collect();
        Some(Type::Function(Box::new(MethodSignature { has_this: false, result: types.remove(0), params: types })))
    }

    fn struct_of(&mut self, unit: usize, index: u32, audience: Audience) -> ClassId {
        if let Some(&known) = self.types.records.get(&(unit, index, audience)) {
            return known;
        }
        let record = &self.interface(unit).records[index as usize];
        let kind = ClassKind::Struct {
            size: record.size.max(1),
            pack: record.align.clamp(1, 8).next_power_of_two() as u16,
            has_offsets: true,
        };
        let class = if audience == Audience::Native {
            let class = self.add_class("", "native_struct", kind);
            self.add_scalars(class, unit, record);
            class
        } else if let Some((unit, index)) = self.completion(record) {
            self.struct_of(unit, index, audience)
        } else {
            let looks = (
                &*record.name,
                record.size,
                record.members.iter().map(|member| (&*member.name, member.offset)).collect(),
            );
            // Nameless structs that look alike may still differ in their members' types.
            match self.types.alike.get(&looks).filter(|_| !record.name.is_empty()) {
                Some(&class) => class,
                None => {
                    let class =
                        self.add_public_class(if record.name.is_empty() { "unnamed" } else { &record.name }, kind);
                    self.types.alike.insert(looks, class);
                    self.types.pending.push((class, unit, record));
                    class
                }
            }
        };
        *self.types.records.entry((unit, index, audience)).or_insert(class)
    }

    fn completion(&mut self, record: &Record) -> Option<(usize, u32)> {
        let units = self.inputs.units.iter().enumerate().filter(|(_, unit)| !unit.is_bundled).rev();
        let records = units.flat_map(|(unit, it)| {
            (0..).zip(&it.object.interface.records).map(move |(index, record)| (record, unit, index))
        });
        let complete = || {
            records.filter(|it| it.0.align != 0).map(|(record, unit, index)| (&*record.name, (unit, index))).collect()
        };
        self.types.complete.get_or_insert_with(complete).get(&*record.name).copied().filter(|_| record.align == 0)
    }

    pub(super) fn add_public_class(&mut self, name: &str, kind: ClassKind) -> ClassId {
        let namespace: Vec<String> = self.inputs.name.split('.').map(identifier).collect();
        let class = self.add_class(&namespace.join("."), name, kind);
        self.assembly.classes[class.0].is_public = true;
        class
    }

    fn add_members(&mut self, class: ClassId, unit: usize, record: &Record) {
        let interface = self.interface(unit);
        for member in record.members.iter().filter(|member| interface.size(member.ty) > 0) {
            let (name, ty) = (identifier(&member.name), self.type_of(unit, member.ty, Audience::CSharp, 0));
            let placed = |offset: u32| FieldKind::Placed { offset, buffer: None };
            match (&interface.types[member.ty as usize], ty) {
                (&CType::Array { length, .. }, Type::Primitive(element)) => {
                    let ty = Type::Own(self.buffer(element, interface.size(member.ty)));
                    let kind =
                        FieldKind::Placed { offset: member.offset, buffer: Some((Type::Primitive(element), length)) };
                    self.assembly.add_field(class, &name, ty, kind);
                }
                (&CType::Array { element, length }, ty) => {
                    for index in 0..length.min(MAX_ELEMENTS) {
                        let offset = member.offset.wrapping_add(index.wrapping_mul(interface.size(element)));
                        self.assembly.add_field(class, &format!("{name}_{index}"), ty.clone(), placed(offset));
                    }
                }
                (_, ty) => _ = self.assembly.add_field(class, &name, ty, placed(member.offset)),
            }
        }
    }

    /// The type of a `fixed` array of `size` bytes.
    fn buffer(&mut self, element: Primitive, size: u32) -> ClassId {
        if let Some(&known) = self.types.buffers.get(&(element, size)) {
            return known;
        }
        let class = self.add_public_class(
            &format!("{element:?}_buffer{size}"),
            ClassKind::Struct { size, pack: 1, has_offsets: false },
        );
        self.assembly.add_field(class, "FixedElementField", Type::Primitive(element), FieldKind::Instance);
        *self.types.buffers.entry((element, size)).or_insert(class)
    }

    /// Gives a struct a field for each scalar in it, by which the runtime chooses its registers.
    fn add_scalars(&mut self, class: ClassId, unit: usize, record: &Record) {
        /// Only unions of unions can have this many parts.
        const MAX_PARTS: usize = 10_000;
        let interface = self.interface(unit);
        let members = |record: &Record, start: u32| -> Vec<(u32, u32)> {
            record.members.iter().map(|member| (member.ty, start.wrapping_add(member.offset))).collect()
        };
        let mut pending = if record.size > MAX_SIZE_IN_REGISTERS { Vec::new() } else { members(record, 0) };
        let mut seen = Map::default();
        while let Some((ty, offset)) = pending.pop().filter(|_| seen.len() < MAX_PARTS) {
            match interface.types[ty as usize] {
                _ if seen.insert((ty, offset), ()).is_some() => {}
                CType::Record(inner) => pending.extend(members(&interface.records[inner as usize], offset)),
                CType::Array { element, length } => {
                    let offset_of = |index: u32| offset.wrapping_add(index.wrapping_mul(interface.size(element)));
                    pending.extend((0..length.min(MAX_SIZE_IN_REGISTERS)).map(|index| (element, offset_of(index))));
                }
                _ => {
                    let ty = self.type_of(unit, ty, Audience::Native, 0);
                    self.assembly.add_field(
                        class,
                        &format!("part{}", seen.len()),
                        ty,
                        FieldKind::Placed { offset, buffer: None },
                    );
                }
            }
        }
    }
}
