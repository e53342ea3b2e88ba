//! Writes an assembly as a PE file (ECMA-335 II.25) that holds no machine code and suits any processor.
//!
//! One read-only section holds, in order: the import address table, the CLI header, code and data, metadata, the debug
//! directory, and the import and stub by which Windows starts the runtime.

mod metadata;
mod method;
mod pdb;
mod streams;

use object::pe;
use object::write::pe::{NtHeaders, Writer};
use xxhash_rust::xxh3::Xxh3;

use crate::Assembly;
use streams::append_padded;

/// What `dotnet` needs beside a program.
///
/// Without tiers each function is optimised when first called, with the addresses of C's globals as constants. Without
/// globalisation the runtime needs no ICU, which C's locales do not use.
pub const RUNTIME_CONFIG: &str = r#"{
  "runtimeOptions": {
    "framework": { "name": "Microsoft.NETCore.App", "version": "8.0.0" },
    "rollForward": "LatestMajor",
    "configProperties": {
      "System.Globalization.Invariant": true,
      "System.Runtime.TieredCompilation": false,
      "System.GC.Concurrent": false
    }
  }
}
"#;

const SECTION_ALIGN: u32 = 0x2000;
const FILE_ALIGN: u32 = 0x200;
const IMAGE_BASE: u32 = 0x40_0000;
/// The section starts at the first aligned address past the headers.
const TEXT: u32 = SECTION_ALIGN;
const ADDRESS_TABLE_SIZE: u32 = 8;
const CLI_HEADER_SIZE: u32 = 72;

pub struct Files {
    pub assembly: Vec<u8>,
    /// If any code has lines.
    pub pdb: Option<Vec<u8>>,
}

impl Assembly {
    /// `file_name` is the assembly's. The PDB, if one is wanted, must be put beside it as `pdb_name`.
    pub fn write(&self, file_name: &str, pdb_name: Option<&str>) -> Files {
        let contents_start = ADDRESS_TABLE_SIZE + CLI_HEADER_SIZE;
        let mut metadata = metadata::build(self, file_name, TEXT + contents_start);
        let id = identity(self, &metadata);
        metadata.streams.guids.push(*id.first_chunk().expect("the id starts with a GUID"));
        let pdb_name = pdb_name.filter(|_| !self.documents.is_empty());
        let pdb = pdb_name.map(|_| pdb::write(&self.documents, &metadata, &id));

        let mut text = Text(vec![0; contents_start as usize]);
        text.add(&metadata.contents);
        let tables = text.add(&metadata.streams.write("v4.0.30319", None));
        const VERSION: u32 = 2 | 5 << 16;
        const IL_ONLY: u32 = 1;
        text.set(ADDRESS_TABLE_SIZE, &[CLI_HEADER_SIZE, VERSION, tables.0, tables.1, IL_ONLY, metadata.entry]);
        let debug = pdb_name.map(|name| text.add_debug_directory(&id, name));
        let (imports, stub) = text.add_start_up(if self.entry.is_some() { "_CorExeMain" } else { "_CorDllMain" });

        let mut file = Vec::new();
        let mut writer = Writer::new(false, SECTION_ALIGN, FILE_ALIGN, &mut file);
        writer.reserve_dos_header_and_stub();
        writer.reserve_nt_headers(pe::IMAGE_NUMBEROF_DIRECTORY_ENTRIES);
        writer.reserve_section_headers(2);
        let section = writer.reserve_text_section(text.0.len() as u32);
        assert_eq!((section.virtual_address, section.file_offset), (TEXT, FILE_ALIGN));
        let directories = [
            (pe::IMAGE_DIRECTORY_ENTRY_IMPORT, imports),
            (pe::IMAGE_DIRECTORY_ENTRY_DEBUG, debug.unwrap_or_default()),
            (pe::IMAGE_DIRECTORY_ENTRY_IAT, (TEXT, ADDRESS_TABLE_SIZE)),
            (pe::IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR, (TEXT + ADDRESS_TABLE_SIZE, CLI_HEADER_SIZE)),
        ];
        directories.into_iter().for_each(|(index, (address, size))| writer.set_data_directory(index, address, size));
        writer.add_reloc(stub + 2, pe::IMAGE_REL_BASED_HIGHLOW);
        writer.reserve_reloc_section();
        writer.write_dos_header_and_stub().expect("a vector has room");
        writer.write_nt_headers(headers(self.entry.is_none(), stub));
        writer.write_section_headers();
        writer.write_section(section.file_offset, &text.0);
        writer.write_reloc_section();
        Files { assembly: file, pdb }
    }
}

/// A GUID and a time stamp that follow from the contents, so that builds repeat.
fn identity(assembly: &Assembly, metadata: &metadata::Metadata) -> [u8; 20] {
    let mut hasher = Xxh3::new();
    hasher.update(&metadata.contents);
    hasher.update(&metadata.streams.write("", None));
    assembly.documents.iter().for_each(|path| hasher.update(path.as_bytes()));
    metadata.lines.iter().flat_map(|method| &method.lines).for_each(|point| hasher.update(&point.1.line.to_le_bytes()));
    let mut id = [0; 20];
    id[..16].copy_from_slice(&hasher.digest128().to_le_bytes());
    id[16..].copy_from_slice(&(hasher.digest() as u32 | 1 << 31).to_le_bytes());
    id
}

fn headers(is_library: bool, stub: u32) -> NtHeaders {
    let kind = pe::IMAGE_FILE_EXECUTABLE_IMAGE | pe::IMAGE_FILE_LARGE_ADDRESS_AWARE;
    NtHeaders {
        // With the flag for IL only, this machine stands for any.
        machine: pe::IMAGE_FILE_MACHINE_I386,
        time_date_stamp: 0,
        characteristics: if is_library { kind | pe::IMAGE_FILE_DLL } else { kind },
        major_linker_version: 8,
        minor_linker_version: 0,
        address_of_entry_point: stub,
        image_base: IMAGE_BASE.into(),
        major_operating_system_version: 4,
        minor_operating_system_version: 0,
        major_image_version: 0,
        minor_image_version: 0,
        major_subsystem_version: 4,
        minor_subsystem_version: 0,
        subsystem: pe::IMAGE_SUBSYSTEM_WINDOWS_CUI,
        dll_characteristics: pe::IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE
            | pe::IMAGE_DLLCHARACTERISTICS_NX_COMPAT
            | pe::IMAGE_DLLCHARACTERISTICS_NO_SEH
            | pe::IMAGE_DLLCHARACTERISTICS_TERMINAL_SERVER_AWARE,
        size_of_stack_reserve: 8 << 20,
        size_of_stack_commit: 0x1000,
        size_of_heap_reserve: 1 << 20,
        size_of_heap_commit: 0x1000,
    }
}

/// The section. Its parts are known by their address and size.
struct Text(Vec<u8>);

impl Text {
    fn add(&mut self, bytes: &[u8]) -> (u32, u32) {
        let address = TEXT + self.0.len() as u32;
        append_padded(&mut self.0, bytes);
        (address, bytes.len() as u32)
    }

    fn add_words(&mut self, words: &[u32]) -> (u32, u32) {
        self.add(&bytes_of(words))
    }

    fn set(&mut self, offset: u32, words: &[u32]) {
        self.0[offset as usize..][..4 * words.len()].copy_from_slice(&bytes_of(words));
    }

    fn add_debug_directory(&mut self, id: &[u8; 20], pdb_name: &str) -> (u32, u32) {
        const PORTABLE: u32 = 0x0100 | 0x504d << 16;
        const CODE_VIEW: u32 = 2;
        let (address, size) = self.add(&[b"RSDS", &id[..16], &1u32.to_le_bytes(), pdb_name.as_bytes(), &[0]].concat());
        let stamp = u32::from_le_bytes(*id.last_chunk().expect("the id ends with a stamp"));
        self.add_words(&[0, stamp, PORTABLE, CODE_VIEW, size, address, address - TEXT + FILE_ALIGN])
    }

    /// Gives the import directory, and the address of an x86 jump through it.
    fn add_start_up(&mut self, function: &str) -> ((u32, u32), u32) {
        let (name, _) = self.add(&[&[0, 0], function.as_bytes(), &[0]].concat());
        let (library, _) = self.add(b"mscoree.dll\0");
        let (lookup, _) = self.add_words(&[name, 0]);
        self.set(0, &[name]);
        let directory = self.add_words(&[lookup, 0, 0, library, TEXT, 0, 0, 0, 0, 0]);
        let (stub, _) = self.add(&[&[0, 0, 0xff, 0x25], &(IMAGE_BASE + TEXT).to_le_bytes()[..]].concat());
        (directory, stub + 2)
    }
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
