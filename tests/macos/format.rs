//! What the kernel and dyld demand of a program, read back with goblin.

use crate::Mac;
use goblin::mach::load_command::{self as command, CommandVariant};
use goblin::mach::{MachO, header};
use rcc_tests::Isa;
use sha2::{Digest, Sha256};

fn with_sample(check: impl Fn(&Mac, &MachO, &[u8])) {
    Mac::each(|mac| {
        mac.rcc("-O2 sample.c -lm -lpthread -lSystem").succeeds();
        let bytes = mac.dir.read("a.out");
        check(mac, &MachO::parse(&bytes, 0).unwrap(), &bytes);
    });
}

#[test]
fn the_header_and_commands_are_those_of_a_dynamic_program() {
    with_sample(|mac, file, _| {
        let flags = header::MH_PIE | header::MH_DYLDLINK | header::MH_TWOLEVEL | header::MH_HAS_TLV_DESCRIPTORS;
        assert_eq!((file.header.filetype, file.header.flags & flags), (header::MH_EXECUTE, flags));
        let count = |kind| file.load_commands.iter().filter(|load| load.command.cmd() == kind).count();
        use command::*;
        for kind in
            [LC_LOAD_DYLINKER, LC_MAIN, LC_BUILD_VERSION, LC_UUID, LC_LOAD_DYLIB, LC_DYLD_INFO_ONLY, LC_CODE_SIGNATURE]
        {
            assert_eq!(count(kind), 1, "{}", cmd_to_str(kind));
        }
        assert_eq!([LC_DYLD_CHAINED_FIXUPS, LC_VERSION_MIN_MACOSX, LC_UNIXTHREAD].map(count), [0; 3]);
        assert!(file.load_commands.iter().all(|load| load.command.cmdsize() % 8 == 0));
        assert_eq!(file.libs, ["self", "/usr/lib/libSystem.B.dylib"]);
        assert!(file.imports().unwrap().iter().any(|import| import.name == "_printf"));
        let main = file.exports().unwrap().into_iter().find(|export| export.name == "_main").unwrap();
        assert_eq!(file.entry, (1 << 32) + main.offset);
        let all = "--all-headers --bind --rebase --exports-trie --indirect-symbols --unwind-info --function-starts -d";
        assert!(mac.inspect(&format!("llvm-objdump-19 --macho {all} a.out")).contains("/usr/lib/dyld"));
    });
}

#[test]
fn segments_are_aligned_ordered_and_protected() {
    with_sample(|mac, file, bytes| {
        let page = if mac.isa == Isa::Aarch64 { 0x4000 } else { 0x1000 };
        let summary: Vec<_> = file.segments.iter().map(|it| (it.name().unwrap(), it.initprot, it.flags)).collect();
        assert_eq!(
            summary,
            [("__PAGEZERO", 0, 0), ("__TEXT", 5, 0), ("__DATA_CONST", 3, 0x10), ("__DATA", 3, 0), ("__LINKEDIT", 1, 0)]
        );
        assert_eq!((file.segments[0].vmaddr, file.segments[0].vmsize, file.segments[0].filesize), (0, 1 << 32, 0));
        for pair in file.segments.windows(2) {
            assert_eq!(
                (pair[0].vmaddr + pair[0].vmsize, pair[0].fileoff + pair[0].filesize),
                (pair[1].vmaddr, pair[1].fileoff)
            );
            assert!(
                (pair[1].vmaddr | pair[1].vmsize | pair[1].fileoff) % page == 0 && pair[1].filesize <= pair[1].vmsize
            );
        }
        assert_eq!(file.segments.iter().filter(|segment| segment.fileoff == 0 && segment.filesize > 0).count(), 1);
        assert_eq!(file.segments[4].fileoff + file.segments[4].filesize, bytes.len() as u64);
    });
}

fn signature_of(file: &MachO) -> (usize, usize) {
    let place = |load: &command::LoadCommand| match load.command {
        CommandVariant::CodeSignature(data) => Some((data.dataoff as usize, data.datasize as usize)),
        _ => None,
    };
    file.load_commands.iter().find_map(place).unwrap()
}

#[test]
fn the_pieces_of_linkedit_are_aligned_and_the_signature_is_last() {
    with_sample(|_, file, bytes| {
        let (start, size) = signature_of(file);
        assert!(start % 16 == 0 && start + size == bytes.len());
        let offsets = file.load_commands.iter().flat_map(|load| match load.command {
            CommandVariant::DyldInfoOnly(info) => vec![info.rebase_off, info.bind_off, info.export_off],
            CommandVariant::Symtab(table) => vec![table.symoff, table.stroff],
            CommandVariant::Dysymtab(table) => vec![table.indirectsymoff],
            CommandVariant::FunctionStarts(data) => vec![data.dataoff],
            _ => vec![],
        });
        let in_place = |offset: &u32| {
            offset.is_multiple_of(8) && (file.segments[4].fileoff..start as u64).contains(&u64::from(*offset))
        };
        assert_eq!(offsets.filter(in_place).count(), 7);
    });
}

#[test]
fn every_page_has_its_hash_in_the_signature() {
    with_sample(|_, file, bytes| {
        let word = |at: usize| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        let (start, size) = signature_of(file);
        assert_eq!([0, 4, 8, 12].map(|at| word(start + at)), [0xfade_0cc0, size, 1, 0]);
        let directory = start + word(start + 16);
        let pages = start.div_ceil(4096);
        assert_eq!(
            [0, 8, 12, 24, 28, 32].map(|at| word(directory + at)),
            [0xfade_0c02, 0x20400, 0x20002, 0, pages, start]
        );
        assert_eq!(bytes[directory + 36..][..4], [32, 2, 0, 12]);
        // The executable segment's start and size, and that it is a main program's.
        assert_eq!([68, 76, 84].map(|at| word(directory + at)), [0, file.segments[1].filesize as usize, 1]);
        assert!(bytes[directory + word(directory + 20)..].starts_with(b"a.out\0"));
        let hashes: Vec<u8> = bytes[..start].chunks(4096).flat_map(Sha256::digest).collect();
        assert!(bytes[directory + word(directory + 16)..directory + word(directory + 4)] == hashes);
    });
}

#[test]
fn a_second_link_gives_the_same_bytes_in_a_new_file() {
    with_sample(|mac, _, bytes| {
        let uuid = || mac.inspect("llvm-dwarfdump-19 --uuid a.out");
        let first_uuid = uuid();
        std::fs::hard_link(mac.dir.path("a.out"), mac.dir.path("old")).unwrap();
        mac.rcc("hello.c").succeeds();
        assert!(mac.dir.read("old") == bytes && uuid() != first_uuid);
        mac.rcc("-O2 sample.c").succeeds();
        assert!(mac.dir.read("a.out") == bytes);
    });
}
