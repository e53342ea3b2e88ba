//! The object file for .NET, and the calling convention that its functions follow.
//!
//! The section `.cil` holds [`VERSION`] and then an [`Object`] in the postcard encoding. Around it is an ELF file for no
//! machine, which lists the global symbols again so that any `ar` can index it and `nm` can read it.
//!
//! The order of the fields and variants here, and in `code` and `interface`, is the format: add variants only at the end.

use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian, elf, write};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::code::{self, Compilation, MAX_VARIABLES, Op};
use crate::interface::Interface;
use crate::opcode::*;

const VERSION: u8 = 1;
const SECTION: &[u8] = b".cil";
const MALFORMED: &str = "malformed .NET object";
/// The most that a C declaration can ask for.
const MAX_ALIGN: u32 = 1 << 28;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Object<'a> {
    /// The source's name without its folder or extension, which names the class of its functions.
    pub name: String,
    #[serde(borrow)]
    pub symbols: Vec<Symbol<'a>>,
    /// The sources that lines refer to. Empty without `-g`.
    pub files: Vec<String>,
    pub interface: Interface,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Symbol<'a> {
    #[serde(with = "serde_bytes")]
    pub name: &'a [u8],
    pub binding: Binding,
    /// It is kept even if nothing refers to it.
    pub is_retained: bool,
    #[serde(borrow)]
    pub definition: Definition<'a>,
    /// An index into the interface's types, for a function that a library would export or that P/Invoke binds.
    pub prototype: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    #[default]
    Local,
    Global,
    Weak,
    Common,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub enum Definition<'a> {
    #[default]
    None,
    /// An encoded [`Function`], which is decoded only if it is needed.
    Function(#[serde(with = "serde_bytes")] &'a [u8]),
    Data(#[serde(borrow)] Data<'a>),
    /// Another symbol of this object, which is no alias.
    Alias(u32),
    /// The address of a label, which is its number within its function.
    Number(u32),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Data<'a> {
    pub size: u64,
    pub align: u32,
    /// The first bytes; the rest are zero.
    #[serde(borrow, with = "serde_bytes")]
    pub bytes: std::borrow::Cow<'a, [u8]>,
    pub relocations: Vec<Relocation>,
    pub is_thread_local: bool,
    /// Empty unless the source names one.
    pub section: String,
}

/// The 8 bytes at `offset` hold an address.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u64,
    pub symbol: u32,
    pub addend: i64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Function {
    pub signature: Signature,
    /// Those of its calls.
    pub signatures: Vec<Signature>,
    pub body: Body,
    pub compilation: Compilation,
}

pub type Body = code::Body<Reference, Local>;

/// Each `u32` is an index into the object's symbols or the function's signatures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reference {
    Address {
        symbol: u32,
        offset: i32,
    },
    /// In this thread's copy of a thread-local variable.
    ThreadAddress {
        symbol: u32,
    },
    Call {
        symbol: u32,
        signature: u32,
    },
    CallIndirect {
        signature: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Local {
    Scalar(Scalar),
    /// This many bytes, aligned to 8.
    Block(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    I32,
    I64,
    Pointer,
    F32,
    F64,
}

impl Scalar {
    pub fn conversion(self) -> Opcode {
        [CONV_I4, CONV_I8, CONV_I, CONV_R4, CONV_R8][self as usize]
    }

    pub fn load(self) -> Opcode {
        [LDIND_I4, LDIND_I8, LDIND_I, LDIND_R4, LDIND_R8][self as usize]
    }

    pub fn store(self) -> Opcode {
        [STIND_I4, STIND_I8, STIND_I, STIND_R4, STIND_R8][self as usize]
    }
}

/// How a call passes its values.
///
/// Anything that is no [`Scalar`], such as a struct or a `long double`, is passed as a pointer to the caller's value, which
/// the callee copies. Such a result is written through a first, hidden parameter. The variadic arguments lie in a buffer,
/// each padded to [`VARIADIC_ALIGN`] bytes, and a last parameter points to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    /// The hidden ones included.
    pub params: SmallVec<[Scalar; 16]>,
    pub result: Option<Scalar>,
    pub has_result_pointer: bool,
    pub is_variadic: bool,
}

pub const VARIADIC_ALIGN: u64 = 8;

impl Signature {
    pub fn new(params: &[Scalar], result: Option<Scalar>) -> Signature {
        Signature { params: params.into(), result, has_result_pointer: false, is_variadic: false }
    }

    /// The places of the parameters that the source names.
    pub fn named(&self) -> std::ops::Range<usize> {
        usize::from(self.has_result_pointer)..self.params.len() - usize::from(self.is_variadic)
    }

    fn is_sound(&self) -> bool {
        (usize::from(self.has_result_pointer) + usize::from(self.is_variadic)..=MAX_VARIABLES)
            .contains(&self.params.len())
    }
}

impl Function {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, Vec::with_capacity(self.body.ops.len() * 4 + 32)).expect("a vector has room")
    }

    pub(crate) fn decode(bytes: &[u8], object: &Object<'_>) -> Result<Function, &'static str> {
        let function: Function = postcard::from_bytes(bytes).map_err(|_| MALFORMED)?;
        let has_symbol = |symbol: u32| (symbol as usize) < object.symbols.len();
        let has_signature = |signature: u32| (signature as usize) < function.signatures.len();
        let is_sound = |op: &Op<Reference>| match *op {
            Op::Line(line) => (line.file as usize) < object.files.len(),
            Op::Other(Reference::Address { symbol, .. } | Reference::ThreadAddress { symbol }) => has_symbol(symbol),
            Op::Other(Reference::Call { symbol, signature }) => has_symbol(symbol) && has_signature(signature),
            Op::Other(Reference::CallIndirect { signature }) => has_signature(signature),
            _ => true,
        };
        let is_sound = function.body.is_sound()
            && function.body.ops.iter().all(is_sound)
            && function.signatures.iter().chain([&function.signature]).all(Signature::is_sound);
        if is_sound { Ok(function) } else { Err(MALFORMED) }
    }
}

/// Whether a file is an object for .NET, sound or not.
pub fn is_object(file: &[u8]) -> bool {
    section(file).is_some()
}

fn section(file: &[u8]) -> Option<&[u8]> {
    let header = elf::FileHeader64::<LittleEndian>::parse(file).ok();
    let header = header.filter(|header| header.e_machine(LittleEndian) == elf::EM_NONE)?;
    let (_, section) = header.sections(LittleEndian, file).ok()?.section_by_name(LittleEndian, SECTION)?;
    section.data(LittleEndian, file).ok()
}

impl<'a> Object<'a> {
    pub fn read(file: &'a [u8]) -> Result<Object<'a>, &'static str> {
        match section(file).ok_or("not an object for .NET; compile it with --target=dotnet")? {
            [VERSION, bytes @ ..] => postcard::from_bytes(bytes).ok().filter(Object::is_sound).ok_or(MALFORMED),
            _ => Err("this .NET object is from a later version of rcc"),
        }
    }

    fn is_sound(&self) -> bool {
        let definition_of = |symbol: u32| Some(&self.symbols.get(symbol as usize)?.definition);
        let is_sound = |symbol: &Symbol<'_>| match &symbol.definition {
            Definition::Alias(target) => definition_of(*target).is_some_and(|it| !matches!(it, Definition::Alias(_))),
            Definition::Data(data) => {
                let fits = |it: &Relocation| it.offset.checked_add(8).is_some_and(|end| end <= data.size);
                data.align.is_power_of_two()
                    && data.align <= MAX_ALIGN
                    && data.bytes.len() as u64 <= data.size
                    && data.relocations.iter().all(|it| fits(it) && definition_of(it.symbol).is_some())
            }
            _ => true,
        };
        let mut prototypes = self.symbols.iter().filter_map(|symbol| symbol.prototype);
        self.interface.is_sound()
            && self.symbols.iter().all(is_sound)
            && prototypes.all(|id| self.interface.prototype(id).is_some())
    }

    pub fn write(&self) -> Vec<u8> {
        let contents = postcard::to_extend(self, vec![VERSION]).expect("a vector has room");
        let mut file = Vec::with_capacity(contents.len() + 64 * self.symbols.len());
        let mut writer = write::elf::Writer::new(object::Endianness::Little, true, &mut file);
        writer.reserve_file_header();
        let (name, index) = (writer.add_section_name(SECTION), writer.reserve_section_index());
        let offset = writer.reserve(contents.len() as u64, 1);
        writer.reserve_null_symbol_index();
        let mut listed = Vec::new();
        for symbol in self.symbols.iter().filter(|symbol| symbol.binding != Binding::Local && !symbol.name.contains(&0))
        {
            let section = (!matches!(symbol.definition, Definition::None)).then_some(index);
            writer.reserve_symbol_index(section);
            listed.push((symbol, writer.add_string(symbol.name), section));
        }
        writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab().expect("the names fit");
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab().expect("the names fit");
        writer.reserve_section_headers();

        let header = write::elf::FileHeader { e_type: elf::ET_REL, e_machine: elf::EM_NONE, ..Default::default() };
        writer.write_file_header(&header).expect("a vector has room");
        writer.write(&contents);
        writer.write_null_symbol();
        for (symbol, name, section) in listed {
            let binding = if symbol.binding == Binding::Weak { elf::STB_WEAK } else { elf::STB_GLOBAL };
            let kind = match symbol.definition {
                Definition::Function(_) => elf::STT_FUNC,
                Definition::Data(_) => elf::STT_OBJECT,
                _ => elf::STT_NOTYPE,
            };
            writer.write_symbol(&write::elf::Sym {
                section: section.map(|index| index.0),
                st_name: writer.string_offset(Some(name)),
                st_info: elf::SymbolInfo::new(binding, kind),
                st_other: elf::SymbolOther(0),
                st_shndx: elf::SHN_UNDEF,
                st_value: 0,
                st_size: 0,
            });
        }
        writer.write_strtab();
        writer.write_shstrtab();
        writer.write_null_section_header();
        writer.write_section_header(&write::elf::SectionHeader {
            sh_name: writer.section_name_offset(Some(name)),
            sh_type: elf::SHT_PROGBITS,
            sh_flags: elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            sh_offset: offset,
            sh_size: contents.len() as u64,
            sh_addralign: 1,
            ..Default::default()
        });
        writer.write_symtab_section_header(1);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        file
    }
}
