//! Fills the metadata tables (ECMA-335 II.22), and gathers the code and data that they point to.

use super::method::Encoder;
use super::streams::{self, Cell, Cell::*, Streams, table::*, token, unsigned};
use crate::Map;
use crate::assembly::{
    Assembly, Class, ClassKind, Code, Compilation, ExternalName, Field, FieldKind, Item, Member, Method,
    MethodSignature, Token, Type,
};
use crate::code::Line;

pub struct Metadata {
    pub streams: Streams,
    /// The methods' bodies and the stored fields.
    pub contents: Vec<u8>,
    /// 0 for none.
    pub entry: u32,
    /// In the order of the table of methods.
    pub lines: Vec<MethodLines>,
}

#[derive(Default)]
pub struct MethodLines {
    pub locals: u32,
    pub lines: Vec<(u32, Line)>,
}

/// `address` is where the contents will be loaded. The module's identity is the first GUID, which the caller adds.
pub fn build(assembly: &Assembly, file_name: &str, address: u32) -> Metadata {
    let (mut methods, mut fields) = (vec![0; assembly.methods.len()], vec![0; assembly.fields.len()]);
    // A class's members are consecutive rows.
    let classes = || assembly.classes.iter();
    classes()
        .flat_map(|class| &class.methods)
        .zip(1..)
        .for_each(|(id, row)| methods[id.0 as usize] = token(METHOD_DEF, row));
    classes().flat_map(|class| &class.fields).zip(1..).for_each(|(id, row)| fields[id.0 as usize] = token(FIELD, row));
    let entry = assembly.entry.map_or(0, |id| methods[id.0 as usize]);
    let out = Metadata { streams: Streams::new(), contents: Vec::new(), entry, lines: Vec::new() };
    let mut writer = Writer { assembly, address, out, known: Map::default(), encoder: Encoder::default() };

    const SHA1: u32 = 0x8004;
    let streams = &mut writer.out.streams;
    let [file_name, name, module_class] = [file_name, &assembly.name, "<Module>"].map(|text| streams.text(text));
    streams.add(MODULE, &[Short(0), file_name, Guid(1), Guid(0), Guid(0)]);
    streams.add(ASSEMBLY, &[Word(SHA1), Short(0), Short(0), Short(0), Short(0), Word(0), Blob(0), name, Text(0)]);
    let no_base = Coded(&streams::TYPE_DEF_OR_REF, token(TYPE_DEF, 0));
    streams.add(TYPE_DEF, &[Word(0), module_class, Text(0), no_base, Row(token(FIELD, 1)), Row(token(METHOD_DEF, 1))]);

    let items: Vec<u32> = assembly.items.iter().map(|item| writer.item(item)).collect();
    let resolve = |token: Token| match token {
        Token::Method(id) => methods[id.0 as usize],
        Token::Field(id) => fields[id.0 as usize],
        Token::Item(index) => items[index as usize],
    };
    for class in classes() {
        writer.class(class);
        class.fields.iter().for_each(|id| writer.field(&assembly.fields[id.0 as usize]));
        class.methods.iter().for_each(|id| writer.method(&assembly.methods[id.0 as usize], resolve));
    }
    // A list's end is one past its last row, which 16 bits cannot hold if the table is exactly full.
    if writer.out.streams.rows(PARAM) == 0xffff {
        writer.out.streams.add(PARAM, &[Short(0), Short(0), Text(0)]);
    }
    writer.out
}

struct Writer<'a> {
    assembly: &'a Assembly,
    address: u32,
    out: Metadata,
    /// The rows that references share, by table and contents.
    known: Map<(u8, Vec<u8>), u32>,
    encoder: Encoder,
}

const STATIC: u16 = 0x10;
const ASSEMBLY_ACCESS: u16 = 3;
const PUBLIC: u16 = 6;

impl Writer<'_> {
    fn class(&mut self, class: &Class) {
        const SEALED: u32 = 0x100;
        const ABSTRACT: u32 = 0x80;
        const SEQUENTIAL: u32 = 0x8;
        const EXPLICIT: u32 = 0x10;
        let kind = match class.kind {
            ClassKind::Static => ABSTRACT,
            ClassKind::Instantiable | ClassKind::Delegate => 0,
            ClassKind::Struct { has_offsets: true, .. } => EXPLICIT,
            ClassKind::Struct { .. } => SEQUENTIAL,
        };
        let base = Coded(&streams::TYPE_DEF_OR_REF, self.external(&class.base()));
        let streams = &mut self.out.streams;
        let [name, namespace] = [&class.name, &class.namespace].map(|text| streams.text(text));
        let [fields, methods] = [FIELD, METHOD_DEF].map(|table| Row(streams.next(table)));
        let row = streams
            .add(TYPE_DEF, &[Word(SEALED | kind | u32::from(class.is_public)), name, namespace, base, fields, methods]);
        if let ClassKind::Struct { size, pack, .. } = class.kind {
            streams.add(CLASS_LAYOUT, &[Short(pack), Word(size), Row(row)]);
        }
    }

    fn field(&mut self, field: &Field) {
        const INIT_ONLY: u16 = 0x20;
        const HAS_RVA: u16 = 0x100;
        const FIELD_SIGNATURE: u8 = 6;
        let flags = match field.kind {
            FieldKind::Instance | FieldKind::Placed { .. } => PUBLIC,
            FieldKind::Fixed => ASSEMBLY_ACCESS | STATIC | INIT_ONLY,
            FieldKind::PerThread => ASSEMBLY_ACCESS | STATIC,
            FieldKind::Stored(_) => ASSEMBLY_ACCESS | STATIC | HAS_RVA,
        };
        let mut signature = vec![FIELD_SIGNATURE];
        self.ty(&field.ty, &mut signature);
        let attribute = field.attribute().map(|(constructor, value)| (self.member(&constructor), value));
        let Metadata { streams, contents, .. } = &mut self.out;
        let cells = [Short(flags), streams.text(&field.name), streams.blob(&signature)];
        let row = streams.add(FIELD, &cells);
        match &field.kind {
            FieldKind::Placed { offset, .. } => _ = streams.add(FIELD_LAYOUT, &[Word(*offset), Row(row)]),
            FieldKind::Stored(bytes) => {
                contents.resize(contents.len().next_multiple_of(8), 0);
                streams.add(FIELD_RVA, &[Word(self.address + contents.len() as u32), Row(row)]);
                streams::append_padded(contents, bytes);
            }
            _ => {}
        }
        if let Some((constructor, value)) = attribute {
            let cells = [
                Coded(&streams::HAS_CUSTOM_ATTRIBUTE, row),
                Coded(&streams::CUSTOM_ATTRIBUTE_TYPE, constructor),
                streams.blob(&value),
            ];
            streams.add(CUSTOM_ATTRIBUTE, &cells);
        }
    }

    fn method(&mut self, method: &Method, resolve: impl Fn(Token) -> u32) {
        const VIRTUAL: u16 = 0x40;
        const SPECIAL_NAME: u16 = 0x1800;
        const PINVOKE: u16 = 0x2000;
        const BY_RUNTIME: u16 = 0x3;
        const NO_INLINING: u16 = 0x8;
        const NO_OPTIMIZATION: u16 = 0x40;
        const PRESERVE_SIGNATURE: u16 = 0x80;
        const AGGRESSIVE_INLINING: u16 = 0x100;
        const CDECL_AND_NO_MANGLE: u16 = 0x201;
        const LOCALS_SIGNATURE: u8 = 7;
        let mut flags = if method.is_public { PUBLIC } else { ASSEMBLY_ACCESS };
        flags |= if method.signature.has_this { 0 } else { STATIC };
        flags |= if method.name.starts_with('.') { SPECIAL_NAME } else { 0 };
        let mut implementation = match method.compilation {
            Compilation::Normal => 0,
            Compilation::AlwaysInlined => AGGRESSIVE_INLINING,
            Compilation::NeverInlined => NO_INLINING,
            Compilation::Unoptimized => NO_INLINING | NO_OPTIMIZATION,
        };
        let (mut address, mut lines) = (0, MethodLines::default());
        match &method.code {
            Code::Body(body) => {
                if !body.locals.is_empty() {
                    let mut signature = vec![LOCALS_SIGNATURE];
                    unsigned(&mut signature, body.locals.len() as u32);
                    body.locals.iter().for_each(|ty| self.ty(ty, &mut signature));
                    lines.locals = self.blob_row(STAND_ALONE_SIG, signature);
                }
                address = self.address + self.out.contents.len() as u32;
                lines.lines = self.encoder.encode(body, lines.locals, resolve, &mut self.out.contents);
            }
            Code::Native { library, name } => {
                (flags, implementation) = (flags | PINVOKE, PRESERVE_SIGNATURE);
                let module = self.shared_row(MODULE_REF, library.as_bytes(), |streams| vec![streams.text(library)]);
                let streams = &mut self.out.streams;
                let (row, name) = (streams.next(METHOD_DEF), streams.text(name));
                streams.add(
                    IMPL_MAP,
                    &[Short(CDECL_AND_NO_MANGLE), Coded(&streams::MEMBER_FORWARDED, row), name, Row(module)],
                );
            }
            Code::Runtime => {
                (flags, implementation) = (flags | if method.name == "Invoke" { VIRTUAL } else { 0 }, BY_RUNTIME)
            }
        }
        let signature = self.signature(&method.signature);
        let streams = &mut self.out.streams;
        let (name, signature, params) =
            (streams.text(&method.name), streams.blob(&signature), Row(streams.next(PARAM)));
        streams.add(METHOD_DEF, &[Word(address), Short(implementation), Short(flags), name, signature, params]);
        for (name, number) in method.parameter_names.iter().zip(1..) {
            let name = streams.text(name);
            streams.add(PARAM, &[Short(0), Short(number), name]);
        }
        self.out.lines.push(lines);
    }

    fn item(&mut self, item: &Item) -> u32 {
        match item {
            Item::Member(member) => self.member(member),
            Item::Text(text) => self.out.streams.user_string(text),
            Item::Signature(signature) => {
                let signature = self.signature(signature);
                self.blob_row(STAND_ALONE_SIG, signature)
            }
            Item::Type(Type::Own(id)) => class_token(id.0),
            Item::Type(Type::External { name, .. }) => self.external(name),
            Item::Type(Type::Primitive(primitive)) => self.external(&ExternalName::core(primitive.class_name())),
            Item::Type(ty) => {
                let mut signature = Vec::new();
                self.ty(ty, &mut signature);
                self.blob_row(TYPE_SPEC, signature)
            }
        }
    }

    fn member(&mut self, member: &Member) -> u32 {
        let (owner, signature) = (self.external(&member.owner), self.signature(&member.signature));
        let key = [&owner.to_le_bytes(), member.name.as_bytes(), &[0], &signature].concat();
        self.shared_row(MEMBER_REF, &key, |streams| {
            vec![Coded(&streams::MEMBER_REF_PARENT, owner), streams.text(&member.name), streams.blob(&signature)]
        })
    }

    fn external(&mut self, name: &ExternalName) -> u32 {
        let scope = self.shared_row(ASSEMBLY_REF, name.assembly.as_bytes(), |streams| {
            let (version, key) = ExternalName::identity(&name.assembly);
            vec![
                Short(version),
                Short(0),
                Short(0),
                Short(0),
                Word(0),
                streams.blob(key),
                streams.text(&name.assembly),
                Text(0),
                Blob(0),
            ]
        });
        self.shared_row(TYPE_REF, &[&scope.to_le_bytes(), name.name.as_bytes()].concat(), |streams| {
            let (namespace, name) = name.name.rsplit_once('.').unwrap_or(("", &name.name));
            vec![Coded(&streams::RESOLUTION_SCOPE, scope), streams.text(name), streams.text(namespace)]
        })
    }

    fn blob_row(&mut self, table: u8, blob: Vec<u8>) -> u32 {
        self.shared_row(table, &blob, |streams| vec![streams.blob(&blob)])
    }

    fn shared_row(&mut self, table: u8, key: &[u8], cells: impl FnOnce(&mut Streams) -> Vec<Cell>) -> u32 {
        *self.known.entry((table, key.to_vec())).or_insert_with(|| {
            let cells = cells(&mut self.out.streams);
            self.out.streams.add(table, &cells)
        })
    }

    fn signature(&mut self, signature: &MethodSignature) -> Vec<u8> {
        const HAS_THIS: u8 = 0x20;
        let mut out = vec![if signature.has_this { HAS_THIS } else { 0 }];
        unsigned(&mut out, signature.params.len() as u32);
        [&signature.result].into_iter().chain(&signature.params).for_each(|ty| self.ty(ty, &mut out));
        out
    }

    /// The codes are those of ECMA-335 II.23.1.16.
    fn ty(&mut self, ty: &Type, out: &mut Vec<u8>) {
        let mut named = |is_struct: bool, token: u32| {
            out.push(if is_struct { 0x11 } else { 0x12 });
            unsigned(out, streams::TYPE_DEF_OR_REF.encode(token));
        };
        let (code, inner) = match ty {
            Type::Own(id) => return named(self.assembly.classes[id.0].is_struct(), class_token(id.0)),
            Type::External { name, is_struct } => return named(*is_struct, self.external(name)),
            Type::Primitive(primitive) => return out.push(*primitive as u8),
            Type::Function(signature) => return out.extend([0x1b].into_iter().chain(self.signature(signature))),
            Type::Pointer(inner) => (0x0f, inner),
            Type::Reference(inner) => (0x10, inner),
            Type::Array(inner) => (0x1d, inner),
        };
        out.push(code);
        self.ty(inner, out);
    }
}

/// The first row is the class of the module's own members.
fn class_token(index: usize) -> u32 {
    token(TYPE_DEF, index as u32 + 2)
}
