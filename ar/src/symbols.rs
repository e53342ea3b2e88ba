//! Finds the symbols that an object contributes to an archive's index.

use object::read::elf::{FileHeader, Sym};
use object::{Endianness, FileKind, Object, ObjectSymbol, elf};

/// Calls `visit` for each global symbol that `data` defines. Files that are not objects have none.
pub fn defined_symbols<'a>(data: &'a [u8], mut visit: impl FnMut(&'a [u8])) -> object::Result<()> {
    match FileKind::parse(data) {
        Ok(FileKind::Elf64) => elf_symbols::<elf::FileHeader64<Endianness>>(data, visit),
        Ok(FileKind::Elf32) => elf_symbols::<elf::FileHeader32<Endianness>>(data, visit),
        Ok(FileKind::MachO32 | FileKind::MachO64) => {
            for symbol in object::File::parse(data)?.symbols() {
                if symbol.is_global() && !symbol.is_undefined() {
                    visit(symbol.name_bytes()?);
                }
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Reads only the symbol table, where `object::File` would also index every relocation section.
fn elf_symbols<'a, Elf: FileHeader>(data: &'a [u8], mut visit: impl FnMut(&'a [u8])) -> object::Result<()> {
    let header = Elf::parse(data)?;
    let endian = header.endian()?;
    let table = header.sections(endian, data)?.symbols(endian, data, elf::SHT_SYMTAB)?;
    for symbol in table.iter().filter(|symbol| !symbol.is_local() && !symbol.is_undefined(endian)) {
        visit(symbol.name(endian, table.strings())?);
    }
    Ok(())
}
