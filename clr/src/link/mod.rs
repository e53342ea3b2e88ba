//! Joins objects into an assembly. The caller has chosen the objects, and the definition of each global name.
//!
//! Each object's functions become the static methods of one class. All data lies in one block of unmanaged memory, the
//! *image*, which a class initialiser allocates and fills. An address is then a constant offset from a field that never
//! changes, which the runtime compiles to a constant.

mod calls;
mod exports;
mod image;
mod imports;
mod managed;
mod reach;
mod runtime;
mod types;

use crate::Map;
use crate::assembly::{
    Assembly, Body, ClassId, ClassKind, Code, Compilation, FieldId, FieldKind, Item, Member, MethodId, MethodSignature,
    Token, Type,
};
use crate::code::{Line, Op};
use crate::object::{Binding, Definition, Function, Local, Object, Reference, Signature, Symbol};
use crate::opcode::{self, Opcode};
use image::Image;
use reach::{Reached, Target};

pub use imports::is_native_import;

/// The runtime refuses a class with 65,535 methods.
const METHODS_PER_CLASS: usize = 30_000;

pub struct Unit<'a> {
    /// The file, for messages.
    pub origin: String,
    pub object: Object<'a>,
    /// It is part of the C library, so nothing in it is exported.
    pub is_bundled: bool,
}

/// A symbol, by its place among the units and in its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub unit: usize,
    pub symbol: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Program,
    Library,
    /// One object, for people and ilasm to read. What it does not define is in an assembly called `externals`.
    Listing,
}

impl Kind {
    /// The names in the C library that the code made here calls.
    pub fn required_names(self) -> &'static [&'static str] {
        match self {
            Kind::Program => &[runtime::START_PROGRAM],
            Kind::Library => &[runtime::START_LIBRARY, runtime::STOP_LIBRARY],
            Kind::Listing => &[],
        }
    }
}

pub struct Inputs<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub units: &'a [Unit<'a>],
    /// The definition of a global name.
    pub find: &'a dyn Fn(&[u8]) -> Option<Id>,
}

impl<'a> Inputs<'a> {
    fn symbol(&self, id: Id) -> &'a Symbol<'a> {
        &self.units[id.unit].object.symbols[id.symbol]
    }

    fn name(&self, id: Id) -> String {
        String::from_utf8_lossy(self.symbol(id).name).into_owned()
    }

    fn ids(&self) -> impl Iterator<Item = Id> + use<'a> {
        let ids = |(unit, it): (usize, &Unit<'_>)| (0..it.object.symbols.len()).map(move |symbol| Id { unit, symbol });
        self.units.iter().enumerate().flat_map(ids)
    }
}

pub fn link(inputs: &Inputs<'_>) -> Result<Assembly, Vec<String>> {
    let (reached, functions) = reach::run(inputs)?;
    let image = Image::lay_out(inputs, &reached.data).map_err(|error| vec![error])?;
    let mut linker = Linker::new(inputs, &reached, image);
    linker.declare_functions(&functions);
    functions.into_iter().for_each(|(id, function)| linker.define_function(id, function));
    match inputs.kind {
        Kind::Program => linker.add_entry_point(),
        Kind::Library => linker.add_exports(),
        Kind::Listing => {}
    }
    linker.add_image();
    if linker.errors.is_empty() { Ok(linker.assembly) } else { Err(linker.errors) }
}

/// An object in the syntax of ilasm.
pub fn listing(object: Object<'_>) -> Result<String, Vec<String>> {
    let is_offered =
        |symbol: &Symbol<'_>| symbol.binding != Binding::Local && !matches!(symbol.definition, Definition::None);
    let offered = object.symbols.iter().enumerate().filter(|(_, symbol)| is_offered(symbol));
    let names: Map<&[u8], Id> = offered.map(|(symbol, it)| (it.name, Id { unit: 0, symbol })).collect();
    let name = object.name.clone();
    let units = [Unit { origin: name.clone(), object, is_bundled: false }];
    Ok(link(&Inputs { name: &name, kind: Kind::Listing, units: &units, find: &|name| names.get(name).copied() })?
        .print())
}

struct Linker<'a> {
    inputs: &'a Inputs<'a>,
    reached: &'a Reached,
    assembly: Assembly,
    errors: Vec<String>,
    image: Image,
    /// The class whose initialiser makes the image, and the field that holds its address.
    image_class: ClassId,
    base: FieldId,
    /// The class of every method that stands for no C function.
    support_class: ClassId,
    /// The methods that follow C's calling convention.
    callees: Map<Target, (MethodId, Signature)>,
    /// What a call with a certain signature becomes.
    calls: Map<(Target, Signature), (Opcode, Token)>,
    runtime: runtime::Made,
    types: types::Made<'a>,
    /// The structs that stand for so many bytes.
    blocks: Map<u32, ClassId>,
    /// How often each name has been wanted for a class.
    class_names: Map<(String, String), usize>,
    documents: Map<&'a str, u32>,
}

impl<'a> Linker<'a> {
    fn new(inputs: &'a Inputs<'a>, reached: &'a Reached, image: Image) -> Linker<'a> {
        let mut assembly = Assembly::default();
        assembly.name = inputs.name.to_owned();
        let [image_class, support_class] =
            ["<Image>", "<Support>"].map(|name| assembly.add_class("", name.to_owned(), ClassKind::Static));
        let base = assembly.add_field(image_class, "base", Type::NATIVE_INT, FieldKind::Fixed);
        let (errors, callees, calls, runtime, types, blocks, class_names, documents) = Default::default();
        Linker {
            inputs,
            reached,
            assembly,
            errors,
            image,
            image_class,
            base,
            support_class,
            callees,
            calls,
            runtime,
            types,
            blocks,
            class_names,
            documents,
        }
    }

    fn declare_functions(&mut self, functions: &[(Id, Function)]) {
        for functions in functions.chunk_by(|a, b| a.0.unit == b.0.unit).flat_map(|unit| unit.chunks(METHODS_PER_CLASS))
        {
            let class = self.add_class("", &self.inputs.units[functions[0].0.unit].object.name, ClassKind::Static);
            for (id, function) in functions {
                let method = self.assembly.add_method(
                    class,
                    identifier(&self.inputs.name(*id)),
                    calls::managed(&function.signature),
                );
                self.callees.insert(Target::Function(*id), (method, function.signature.clone()));
            }
        }
    }

    fn define_function(&mut self, id: Id, function: Function) {
        let (Function { body: source, signatures, .. }, reached) = (&function, self.reached);
        let target = |symbol: u32| reached.target(Id { symbol: symbol as usize, ..id });
        let mut body = Body { ops: Vec::with_capacity(source.ops.len() * 9 / 8), ..Body::default() };
        for &op in &source.ops {
            match op.carried_over() {
                Ok(Op::Line(line)) => _ = body.push(Op::Line(Line { file: self.document(id.unit, line.file), ..line })),
                Ok(op) => _ = body.push(op),
                Err(Reference::Address { symbol, offset }) => self.address(&mut body, target(symbol), offset.into()),
                Err(Reference::ThreadAddress { symbol }) => self.thread_address(&mut body, target(symbol)),
                Err(Reference::Call { symbol, signature }) => {
                    self.call(&mut body, target(symbol), &signatures[signature as usize])
                }
                Err(Reference::CallIndirect { signature }) => {
                    self.call_indirect(&mut body, &signatures[signature as usize])
                }
            }
        }
        body.locals.extend(source.locals.iter().map(|local| match *local {
            Local::Scalar(scalar) => calls::type_of(scalar),
            Local::Block(size) => self.block(size),
        }));
        // An address takes two places on the stack before it is one.
        (body.label_count, body.guard, body.max_stack) =
            (source.label_count, source.guard, source.max_stack.saturating_add(2));
        body.tables = function.body.tables;
        let method = self.assembly.method(self.callees[&Target::Function(id)].0);
        method.code = Code::Body(body);
        method.compilation = function.compilation;
    }

    fn document(&mut self, unit: usize, file: u32) -> u32 {
        let (path, documents) = (&self.inputs.units[unit].object.files[file as usize], &mut self.assembly.documents);
        *self.documents.entry(path).or_insert_with(|| {
            documents.push(path.clone());
            documents.len() as u32 - 1
        })
    }

    /// A struct of at least `size` bytes.
    fn block(&mut self, size: u32) -> Type {
        let size = block_size(size);
        Type::Own(*self.blocks.entry(size).or_insert_with(|| {
            let class = self.assembly.add_class(
                "",
                format!("<{size}>"),
                ClassKind::Struct { size, pack: 8, has_offsets: false },
            );
            self.assembly.add_field(
                class,
                "alignment",
                calls::type_of(crate::object::Scalar::I64),
                FieldKind::Instance,
            );
            class
        }))
    }

    /// Adds a class under a name like `wanted` that no other has.
    fn add_class(&mut self, namespace: &str, wanted: &str, kind: ClassKind) -> ClassId {
        let mut name = identifier(wanted);
        loop {
            let count = self.class_names.entry((namespace.to_owned(), name.clone())).or_default();
            *count += 1;
            if *count == 1 {
                return self.assembly.add_class(namespace, name, kind);
            }
            name = format!("{name}_{count}");
        }
    }

    /// Adds a static method that is not C's. `build` fills its body, and may add other methods meanwhile.
    fn add_method(
        &mut self,
        class: ClassId,
        name: &str,
        signature: MethodSignature,
        build: impl FnOnce(&mut Self, &mut Body),
    ) -> MethodId {
        /// No code that the linker writes needs more than this beside a call's arguments.
        const STACK: usize = 8;
        let mut body = Body::default();
        build(self, &mut body);
        body.max_stack = body.max_stack.max((signature.params.len() + STACK).min(u16::MAX.into()) as u16);
        let id = self.assembly.add_method(class, name.to_owned(), signature);
        self.assembly.method(id).code = Code::Body(body);
        id
    }

    /// The same in the support class, where a number keeps the names apart.
    fn add_support(
        &mut self,
        name: &str,
        signature: MethodSignature,
        compilation: Compilation,
        build: impl FnOnce(&mut Self, &mut Body),
    ) -> MethodId {
        let id = self.add_method(self.support_class, name, signature, build);
        let method = self.assembly.method(id);
        (method.name, method.compilation) = (format!("<{}>{}", identifier(name), id.0), compilation);
        id
    }

    /// Calls a method of the class library, or makes an object with its constructor.
    fn invoke(&mut self, body: &mut Body, member: &str) {
        let (opcode, token) = self.invocation(Member::known(member));
        body.with(opcode, token);
    }

    fn invocation(&mut self, member: Member) -> (Opcode, Token) {
        let opcode = match member.signature.has_this && !member.is_of_struct {
            _ if member.is_constructor() => opcode::NEWOBJ,
            true => opcode::CALLVIRT,
            false => opcode::CALL,
        };
        (opcode, self.assembly.item(Item::Member(member)))
    }

    fn with_type(&mut self, body: &mut Body, opcode: Opcode, ty: Type) {
        body.with(opcode, self.assembly.item(Item::Type(ty)));
    }
}

/// Sizes are rounded to a few, since the runtime must load a type for each.
fn block_size(size: u32) -> u32 {
    let size = size.clamp(1, 1 << 30);
    size.next_multiple_of((size.next_power_of_two() / 16).max(8))
}

/// A name that is neither empty nor special to the runtime, and that C# can spell if C could.
fn identifier(name: &str) -> String {
    let mut text: String = name.chars().map(|c| if c.is_alphanumeric() || c == '$' { c } else { '_' }).collect();
    if text.chars().next().is_none_or(|first| first.is_ascii_digit()) {
        text.insert(0, '_');
    }
    text
}
