//! The image: where each object lies in it, the code that names its addresses, and the initialiser that makes it.
//!
//! It starts with a header of four words, which C knows as `__dotnet_image`: its own address, and the address, size and
//! alignment of the template for thread-local storage. Then come the data, a cell for each function whose address is taken,
//! and the relocations. A function's address is taken once, because `ldftn` may give another after it has been compiled.
//!
//! Unmanaged memory, unlike the assembly's own sections, can be written and aligned on every runtime, and is not in the file
//! where it is zero.

use std::collections::BTreeMap;

use super::reach::Target;
use super::runtime::Builtin;
use super::{Id, Inputs, Linker};
use crate::Map;
use crate::assembly::{Body, Compilation, FieldKind, MethodId, MethodSignature, Token, Type};
use crate::code::{Op, Variable};
use crate::object::{Data, Definition, Scalar, Signature};
use crate::opcode::*;

const HEADER_SIZE: u64 = 32;
/// Offsets are 32 bits, as in the native targets' code model. The rest of that range is for cells and relocations.
const MAX_SIZE: u64 = (1 << 31) - (1 << 27);
/// The file holds the image in pieces, as Mono refuses a struct above 1 MiB.
const CHUNK_SIZE: u64 = 1 << 16;
const ARRAYS: [&str; 3] = [".preinit_array", ".init_array", ".fini_array"];

#[derive(Default)]
pub struct Image {
    size: u64,
    align: u64,
    offsets: Map<Id, u64>,
    /// The start and end of each named section.
    sections: Map<String, [u64; 2]>,
    thread_template: u64,
    /// What is not zero, by the number of its chunk.
    chunks: BTreeMap<u64, Vec<u8>>,
    cells: Vec<(u64, MethodId)>,
    cell_of: Map<MethodId, u64>,
    /// The word at the second offset is added to that at the first.
    relocations: Vec<[u32; 2]>,
}

fn data_of<'a>(inputs: &Inputs<'a>, id: Id) -> &'a Data<'a> {
    let Definition::Data(data) = &inputs.symbol(id).definition else { unreachable!("the symbol was reached as data") };
    data
}

/// The section that `name` is a bound of, and which one.
fn bound(name: &str) -> Option<(&str, usize)> {
    let of_array = |array: &&'static str| {
        let side = name.strip_prefix("__")?.strip_prefix(&array[1..])?;
        Some((*array, ["_start", "_end"].iter().position(|&it| it == side)?))
    };
    let of_section = |(side, prefix): (usize, &str)| Some((name.strip_prefix(prefix)?, side));
    ARRAYS.iter().find_map(of_array).or_else(|| ["__start_", "__stop_"].into_iter().enumerate().find_map(of_section))
}

pub fn is_bound(inputs: &Inputs<'_>, name: &str) -> bool {
    let holds = |section: &str, id: Id| matches!(&inputs.symbol(id).definition, Definition::Data(data) if data.section == section);
    bound(name).is_some_and(|(section, _)| ARRAYS.contains(&section) || inputs.ids().any(|id| holds(section, id)))
}

/// The section that an input section goes into, and its rank there: constructors with a priority come first.
fn placement(section: &str) -> (&str, u32) {
    let ranked = |array: &&'static str| Some((*array, section.strip_prefix(array)?.strip_prefix('.')?.parse().ok()?));
    ARRAYS.iter().find_map(ranked).unwrap_or((section, u32::MAX))
}

impl Image {
    pub fn lay_out(inputs: &Inputs<'_>, objects: &[Id]) -> Result<Image, String> {
        let mut image = Image { size: HEADER_SIZE, align: 16, ..Image::default() };
        let mut objects: Vec<(Id, &Data<'_>)> = objects.iter().map(|&id| (id, data_of(inputs, id))).collect();
        objects.sort_by_key(|(_, data)| match data.is_thread_local {
            true => (false, ("", 0), false),
            false => (true, placement(&data.section), data.section.is_empty() && data.bytes.is_empty()),
        });
        let per_thread = &objects[..objects.partition_point(|object| object.1.is_thread_local)];
        let thread_align = per_thread.iter().map(|object| u64::from(object.1.align)).fold(16, u64::max);
        image.thread_template = image.reserve(0, thread_align);
        let mut thread_size = 0;
        for (id, data) in objects {
            // Objects of no size still have addresses of their own, unless a section makes an array of them.
            let size = data.size.max(data.section.is_empty().into());
            if size > MAX_SIZE || image.size + size > MAX_SIZE {
                return Err(format!(
                    "{}: with '{}', the program's data exceeds {MAX_SIZE} bytes",
                    inputs.units[id.unit].origin,
                    inputs.name(id)
                ));
            }
            let offset = image.reserve(size, data.align.into());
            image.offsets.insert(id, offset);
            image.write(offset, &data.bytes);
            if data.is_thread_local {
                thread_size = image.size - image.thread_template;
            } else if !data.section.is_empty() {
                image.sections.entry_ref(placement(&data.section).0).or_insert([offset; 2])[1] = image.size;
            }
        }
        image.write(8, &[image.thread_template, thread_size, thread_align].map(u64::to_le_bytes).concat());
        image.relocations.push([8, 0]);
        Ok(image)
    }

    fn reserve(&mut self, size: u64, align: u64) -> u64 {
        let offset = self.size.next_multiple_of(align);
        (self.size, self.align) = (offset + size, self.align.max(align));
        offset
    }

    fn write(&mut self, mut offset: u64, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (chunk, start) = (self.chunks.entry(offset / CHUNK_SIZE).or_default(), (offset % CHUNK_SIZE) as usize);
            let (part, rest) = bytes.split_at(bytes.len().min(CHUNK_SIZE as usize - start));
            chunk.resize(chunk.len().max(start + part.len()), 0);
            chunk[start..][..part.len()].copy_from_slice(part);
            (offset, bytes) = (offset + part.len() as u64, rest);
        }
    }
}

/// Where an address comes from.
enum Place {
    Constant(u64),
    InImage(u64),
    /// It is the word at this offset.
    InCell(u64),
}

impl Linker<'_> {
    fn place(&mut self, target: Target) -> Place {
        match target {
            Target::Number(number) => Place::Constant(number.into()),
            Target::Data(id) => Place::InImage(self.image.offsets[&id]),
            Target::Builtin(Builtin::Image) => Place::InImage(0),
            Target::Bound(id) => {
                let name = self.inputs.name(id);
                let (section, side) = bound(&name).expect("the name was resolved as a bound");
                Place::InImage(self.image.sections.get(section).map_or(0, |bounds| bounds[side]))
            }
            Target::Managed(id) => {
                self.errors.push(format!(
                    "{}: cannot take the address of '{}'",
                    self.inputs.units[id.unit].origin,
                    self.inputs.name(id)
                ));
                Place::Constant(0)
            }
            Target::External(_) => Place::Constant(0),
            Target::Function(_) | Target::Builtin(_) | Target::Native(_) => {
                let (method, _) = self.callee(target);
                if !self.image.cell_of.contains_key(&method) {
                    let cell = self.image.reserve(8, 8);
                    self.image.cell_of.insert(method, cell);
                    self.image.cells.push((cell, method));
                }
                Place::InCell(self.image.cell_of[&method])
            }
        }
    }

    fn thread_offset(&self, target: Target) -> Option<u64> {
        let Target::Data(id) = target else { return None };
        data_of(self.inputs, id).is_thread_local.then(|| self.image.offsets[&id] - self.image.thread_template)
    }

    pub(super) fn address(&mut self, body: &mut Body, target: Target, addend: i64) {
        if let Target::External(id) = target {
            self.call_external(body, "Addresses", &self.inputs.name(id), &Signature::new(&[], Some(Scalar::Pointer)));
            body.offset(addend);
            return;
        }
        self.check_storage(target, false);
        match self.place(target) {
            Place::Constant(value) => body.pointer(addend + value as i64),
            Place::InImage(offset) => body.with(LDSFLD, Token::Field(self.base)).offset(addend + offset as i64),
            Place::InCell(offset) => {
                body.with(LDSFLD, Token::Field(self.base)).offset(offset as i64).op(LDIND_I).offset(addend)
            }
        };
    }

    pub(super) fn thread_address(&mut self, body: &mut Body, target: Target) {
        self.check_storage(target, true);
        let Some(offset) = self.thread_offset(target) else {
            return self.address(
                body,
                if matches!(target, Target::External(_)) { target } else { Target::Number(0) },
                0,
            );
        };
        self.call(body, Target::Builtin(Builtin::ThreadPointer), &Builtin::ThreadPointer.signature());
        body.offset(offset as i64);
    }

    fn check_storage(&mut self, target: Target, is_thread_local: bool) {
        if let Target::Data(id) | Target::Function(id) = target
            && self.thread_offset(target).is_some() != is_thread_local
        {
            self.errors.push(format!("'{}' is thread-local in one object and not in another", self.inputs.name(id)));
        }
    }

    pub(super) fn add_image(&mut self) {
        let mut externals = Vec::new();
        for &id in &self.reached.data {
            for relocation in &data_of(self.inputs, id).relocations {
                let target = self.reached.target(Id { symbol: relocation.symbol as usize, ..id });
                let at = self.image.offsets[&id] + relocation.offset;
                self.check_storage(target, false);
                let (value, source) = match self.place(target) {
                    Place::Constant(value) => (value, None),
                    Place::InImage(offset) => (offset, Some(0)),
                    Place::InCell(cell) => (0, Some(cell)),
                };
                self.image.write(at, &value.wrapping_add_signed(relocation.addend).to_le_bytes());
                self.image.relocations.extend(source.map(|source| [at as u32, source as u32]));
                if matches!(target, Target::External(_)) {
                    externals.push((at, target, relocation.addend));
                }
            }
        }
        let table: Vec<u8> = self.image.relocations.iter().flatten().flat_map(|word| word.to_le_bytes()).collect();
        let table_start = self.image.reserve(table.len() as u64, 8);
        self.image.write(table_start, &table);
        if self.image.size + self.image.align > i32::MAX as u64 {
            self.errors.push("the program's data and its relocations exceed 2 GiB".to_owned());
        }

        let initializer =
            self.add_method(self.image_class, ".cctor", MethodSignature::new(&[], Type::VOID), |this, body| {
                let base = body.new_local(Type::NATIVE_INT);
                this.allocate_image(body, base);
                this.copy_chunks(body, base);
                this.detect_mono(body);
                for &(cell, method) in &this.image.cells {
                    body.push(Op::Load(base)).offset(cell as i64).with(LDFTN, Token::Method(method)).op(STIND_I);
                }
                relocate(body, base, table_start, this.image.size);
                for (at, target, addend) in externals {
                    this.address(body.push(Op::Load(base)).offset(at as i64), target, addend);
                    body.op(STIND_I);
                }
                body.push(Op::Load(base)).with(STSFLD, Token::Field(this.base)).op(RET);
            });
        self.assembly.method(initializer).compilation = Compilation::Unoptimized;
    }

    fn allocate_image(&mut self, body: &mut Body, base: Variable) {
        self.refuse_32_bits(body, |this, body| {
            this.invoke(body, "instance void System.PlatformNotSupportedException::.ctor(string)");
            body.op(THROW);
        });
        body.pointer((self.image.size + self.image.align) as i64);
        self.invoke(body, "native int System.Runtime.InteropServices.Marshal::AllocHGlobal(native int)");
        body.align_up(self.image.align).push(Op::Store(base));
        body.push(Op::Load(base)).push(Op::Int(0)).push(Op::Int(self.image.size as i32)).op(INITBLK);
    }

    fn copy_chunks(&mut self, body: &mut Body, base: Variable) {
        for (number, mut bytes) in std::mem::take(&mut self.image.chunks) {
            let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { continue };
            let ty = self.block(last as u32 + 1);
            bytes.resize(super::block_size(last as u32 + 1) as usize, 0);
            let field =
                self.assembly.add_field(self.image_class, &format!("chunk{number}"), ty, FieldKind::Stored(bytes));
            body.push(Op::Load(base)).offset((number * CHUNK_SIZE) as i64).with(LDSFLDA, Token::Field(field));
            body.push(Op::Int(last as i32 + 1)).op(CPBLK);
        }
        body.push(Op::Load(base)).op(DUP).op(STIND_I);
    }
}

/// Applies the table of relocations, which is never empty.
fn relocate(body: &mut Body, base: Variable, start: u64, end: u64) {
    let (next, again) = (body.new_local(Type::NATIVE_INT), body.new_label());
    let address_at = |body: &mut Body, field: i64| {
        _ = body.push(Op::Load(base)).push(Op::Load(next)).offset(field).op(LDIND_I4).op(ADD)
    };
    body.push(Op::Load(base)).offset(start as i64).push(Op::Store(next)).push(Op::Label(again));
    address_at(body, 0);
    address_at(body.op(DUP).push(Op::Unaligned).op(LDIND_I), 4);
    body.op(LDIND_I).op(ADD).push(Op::Unaligned).op(STIND_I);
    body.push(Op::Load(next)).offset(8).op(DUP).push(Op::Store(next));
    body.push(Op::Load(base)).offset(end as i64).push(Op::Branch(BLT_UN, again));
}
