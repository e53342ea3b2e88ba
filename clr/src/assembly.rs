//! An assembly as the runtime sees it. Nothing here knows of C.

use crate::Map;
pub use crate::code::Compilation;
use crate::code::{self, Op};
use crate::opcode::Opcode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(pub usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodId(pub u32);
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldId(pub u32);

#[derive(Default)]
pub struct Assembly {
    pub(crate) name: String,
    pub(crate) classes: Vec<Class>,
    pub(crate) methods: Vec<Method>,
    pub(crate) fields: Vec<Field>,
    pub(crate) items: Vec<Item>,
    item_numbers: Map<Item, u32>,
    pub(crate) entry: Option<MethodId>,
    /// The sources that lines refer to.
    pub(crate) documents: Vec<String>,
}

pub struct Class {
    pub namespace: String,
    pub name: String,
    pub is_public: bool,
    pub kind: ClassKind,
    pub fields: Vec<FieldId>,
    pub methods: Vec<MethodId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClassKind {
    Static,
    Instantiable,
    Delegate,
    /// With `has_offsets` each field says where it is; otherwise they follow each other.
    Struct {
        size: u32,
        pack: u16,
        has_offsets: bool,
    },
}

pub struct Field {
    pub class: ClassId,
    pub name: String,
    pub ty: Type,
    pub kind: FieldKind,
}

pub enum FieldKind {
    Instance,
    /// At an offset. `buffer` is the element type and length by which C# indexes it.
    Placed {
        offset: u32,
        buffer: Option<(Type, u32)>,
    },
    /// Static, and set only by the class's initialiser, so that the runtime compiles it in as a constant.
    Fixed,
    PerThread,
    /// Static, and stored in the file.
    Stored(Vec<u8>),
}

pub struct Method {
    pub class: ClassId,
    pub name: String,
    pub signature: MethodSignature,
    /// Empty, or one for each parameter.
    pub parameter_names: Vec<String>,
    pub is_public: bool,
    pub compilation: Compilation,
    pub code: Code,
}

pub enum Code {
    Body(Body),
    Native {
        library: String,
        name: String,
    },
    /// A delegate's, which the runtime supplies.
    Runtime,
}

pub type Body = code::Body<(Opcode, Token), Type>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Method(MethodId),
    Field(FieldId),
    /// An index into the assembly's items.
    Item(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Member(Member),
    Type(Type),
    Signature(MethodSignature),
    Text(String),
}

/// A method of another assembly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub owner: ExternalName,
    pub is_of_struct: bool,
    pub name: String,
    pub signature: MethodSignature,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExternalName {
    pub assembly: String,
    /// With its namespace.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MethodSignature {
    pub has_this: bool,
    pub result: Type,
    pub params: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Primitive(Primitive),
    Pointer(Box<Type>),
    Reference(Box<Type>),
    Array(Box<Type>),
    Function(Box<MethodSignature>),
    Own(ClassId),
    External { name: Box<ExternalName>, is_struct: bool },
}

macro_rules! primitives {
    ($($variant:ident $code:literal $keyword:literal $name:literal)*) => {
        /// The values are those of ECMA-335 II.23.1.16.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Primitive { $($variant = $code,)* }

        impl Primitive {
            pub const ALL: &[Primitive] = &[$(Primitive::$variant,)*];

            pub fn keyword(self) -> &'static str {
                match self { $(Primitive::$variant => $keyword,)* }
            }

            pub fn class_name(self) -> &'static str {
                match self { $(Primitive::$variant => concat!("System.", $name),)* }
            }
        }
    };
}

primitives! {
    Void 0x01 "void" "Void"  Bool 0x02 "bool" "Boolean"  Char 0x03 "char" "Char"
    I8 0x04 "int8" "SByte"  U8 0x05 "uint8" "Byte"  I16 0x06 "int16" "Int16"  U16 0x07 "uint16" "UInt16"
    I32 0x08 "int32" "Int32"  U32 0x09 "uint32" "UInt32"  I64 0x0a "int64" "Int64"  U64 0x0b "uint64" "UInt64"
    F32 0x0c "float32" "Single"  F64 0x0d "float64" "Double"  String 0x0e "string" "String"
    NativeInt 0x18 "native int" "IntPtr"  Object 0x1c "object" "Object"
}

impl Type {
    pub const VOID: Type = Type::Primitive(Primitive::Void);
    pub const INT: Type = Type::Primitive(Primitive::I32);
    pub const NATIVE_INT: Type = Type::Primitive(Primitive::NativeInt);
    pub const OBJECT: Type = Type::Primitive(Primitive::Object);
}

impl MethodSignature {
    pub fn new(params: &[Type], result: Type) -> MethodSignature {
        MethodSignature { has_this: false, result, params: params.into() }
    }
}

impl ExternalName {
    /// Every runtime has `mscorlib`, if only to forward its names elsewhere.
    pub fn core(name: &str) -> ExternalName {
        ExternalName { assembly: "mscorlib".to_owned(), name: name.to_owned() }
    }

    /// The major version and the public key's token by which an assembly of the class library is known.
    pub fn identity(assembly: &str) -> (u16, &'static [u8]) {
        match assembly {
            "mscorlib" | "System" | "System.Core" => (4, b"\xb7\x7a\x5c\x56\x19\x34\xe0\x89"),
            _ if assembly.starts_with("System.") => (4, b"\xb0\x3f\x5f\x7f\x11\xd5\x0a\x3a"),
            _ => (0, b""),
        }
    }
}

impl Class {
    pub fn base(&self) -> ExternalName {
        ExternalName::core(match self.kind {
            ClassKind::Static | ClassKind::Instantiable => "System.Object",
            ClassKind::Delegate => "System.MulticastDelegate",
            ClassKind::Struct { .. } => "System.ValueType",
        })
    }

    pub fn is_struct(&self) -> bool {
        matches!(self.kind, ClassKind::Struct { .. })
    }
}

impl Field {
    /// The constructor and the value (ECMA-335 II.23.3) of its custom attribute.
    pub fn attribute(&self) -> Option<(Member, Vec<u8>)> {
        const IN_CORE: &[u8] = b", mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089";
        let (constructor, arguments) = match &self.kind {
            FieldKind::PerThread => ("instance void System.ThreadStaticAttribute::.ctor()", Vec::new()),
            FieldKind::Placed { buffer: Some((Type::Primitive(element), length)), .. } => (
                "instance void System.Runtime.CompilerServices.FixedBufferAttribute::.ctor(class System.Type, int32)",
                [
                    &[(element.class_name().len() + IN_CORE.len()) as u8],
                    element.class_name().as_bytes(),
                    IN_CORE,
                    &length.to_le_bytes(),
                ]
                .concat(),
            ),
            _ => return None,
        };
        Some((Member::known(constructor), [&[1, 0], &arguments[..], &[0, 0]].concat()))
    }
}

impl Body {
    pub fn with(&mut self, opcode: Opcode, token: Token) -> &mut Self {
        self.push(Op::Other((opcode, token)))
    }
}

impl Assembly {
    pub(crate) fn add_class(&mut self, namespace: &str, name: String, kind: ClassKind) -> ClassId {
        let (namespace, fields, methods) = (namespace.to_owned(), Vec::new(), Vec::new());
        self.classes.push(Class { namespace, name, is_public: false, kind, fields, methods });
        ClassId(self.classes.len() - 1)
    }

    pub(crate) fn add_field(&mut self, class: ClassId, name: &str, ty: Type, kind: FieldKind) -> FieldId {
        let id = FieldId(self.fields.len() as u32);
        self.fields.push(Field { class, name: name.to_owned(), ty, kind });
        self.classes[class.0].fields.push(id);
        id
    }

    /// The method has no code until it is given some.
    pub(crate) fn add_method(&mut self, class: ClassId, name: String, signature: MethodSignature) -> MethodId {
        let id = MethodId(self.methods.len() as u32);
        let (parameter_names, compilation, code) = (Vec::new(), Compilation::Normal, Code::Runtime);
        self.methods.push(Method { class, name, signature, parameter_names, is_public: false, compilation, code });
        self.classes[class.0].methods.push(id);
        id
    }

    pub(crate) fn method(&mut self, id: MethodId) -> &mut Method {
        &mut self.methods[id.0 as usize]
    }

    pub(crate) fn item(&mut self, item: Item) -> Token {
        Token::Item(*self.item_numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        }))
    }
}
