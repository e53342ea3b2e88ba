//! Writes the Mach-O header and the load commands.

use object::write::macho::*;
use object::{LittleEndian, macho};
use rcc_asm::DarwinVersion;

use super::command_line::{Kind as OutputKind, Loading};
use super::layout::{Image, Segment};
use super::libraries::Identity;
use super::model::{GOT, STUBS, flags};
use super::relocate::stub_size;
use crate::Error;

const READ: u32 = 1;
const WRITE: u32 = 2;
const EXECUTE: u32 = 4;

/// The file offset and size of a piece of `__LINKEDIT`.
pub type Piece = (u32, u32);

#[derive(Default)]
pub struct Linkedit {
    pub rebases: Piece,
    pub binds: Piece,
    pub exports: Piece,
    pub function_starts: Piece,
    pub symbols: Piece,
    pub indirect_symbols: Piece,
    pub strings: Piece,
    pub signature: Piece,
    /// How many symbols are local, exported and imported.
    pub symbol_counts: [u32; 3],
    pub has_weak_exports: bool,
}

/// Apple's tools want the pieces in their usual order, each 8-aligned, with nothing between them.
pub fn append_piece(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Piece {
    let start = out.len();
    write(out);
    out.resize(out.len().next_multiple_of(8), 0);
    if out.len() == start { (0, 0) } else { (start as u32, (out.len() - start) as u32) }
}

/// This depends on which sections there are, but not on where.
pub fn size(image: &Image) -> u64 {
    encode(image, &Linkedit::default(), 0, [0; 16]).len() as u64
}

/// The UUID is a hash of the rest, so equal inputs give equal outputs.
pub fn write(image: &Image, linkedit: &Linkedit, out: &mut [u8]) -> Result<(), Error> {
    if u32::try_from(out.len()).is_err() {
        return Err(Error::new("the output is larger than the limit of 4 GiB"));
    }
    let linkedit_size = out.len() as u64 - image.layout.linkedit().file_offset;
    let headers = encode(image, linkedit, linkedit_size, [0; 16]);
    out[..headers.len()].copy_from_slice(&headers);
    let mut uuid = xxhash_rust::xxh3::xxh3_128(out).to_le_bytes();
    // RFC 4122: a UUID that is made from a name.
    (uuid[6], uuid[8]) = (uuid[6] & 0x0f | 0x30, uuid[8] & 0x3f | 0x80);
    out[..headers.len()].copy_from_slice(&encode(image, linkedit, linkedit_size, uuid));
    Ok(())
}

struct Commands {
    encoder: Encoder<LittleEndian>,
    bytes: Vec<u8>,
    count: u32,
}

impl Commands {
    fn next(&mut self) -> &mut Vec<u8> {
        self.count += 1;
        &mut self.bytes
    }

    fn with_path(&mut self, command: macho::LoadCommandType, path: &[u8]) {
        let mut data = [&12u32.to_le_bytes(), path].concat();
        data.resize((data.len() + 1).next_multiple_of(8), 0);
        self.encoder.load_command(self.next(), command, &data);
    }

    fn dylib(&mut self, cmd: macho::LoadCommandType, identity: Identity) {
        let [current_version, compatibility_version] =
            [identity.current_version, identity.compatibility_version].map(|version| macho::Version(version.0));
        let command =
            DylibCommand { cmd, name: identity.install_name, timestamp: 2, current_version, compatibility_version };
        self.encoder.dylib_command(self.next(), &command);
    }

    fn segment(&mut self, image: &Image, segment: &Segment) {
        let protection = macho::VmProt(match segment.name {
            b"__PAGEZERO" => 0,
            b"__TEXT" => READ | EXECUTE,
            b"__LINKEDIT" => READ,
            _ => READ | WRITE,
        });
        let command = SegmentCommand {
            segname: padded(segment.name),
            vmaddr: segment.address,
            vmsize: segment.size,
            fileoff: segment.file_offset,
            filesize: segment.file_size,
            maxprot: protection,
            initprot: protection,
            nsects: segment.sections.len() as u32,
            flags: if segment.name == b"__DATA_CONST" { macho::SG_READ_ONLY } else { macho::SegmentFlags(0) },
        };
        self.encoder.segment_command(self.next(), &command);
        for &id in &image.layout.order[segment.sections.clone()] {
            let (section, placed) = (&image.link.sections[id as usize], image.section(id));
            let header = SectionHeader {
                sectname: padded(section.name),
                segname: padded(section.segment),
                addr: placed.address,
                size: placed.size,
                offset: placed.file_offset as u32,
                align: placed.align_log2.into(),
                reloff: 0,
                nreloc: 0,
                flags: macho::SectionFlags(section.flags),
                reserved1: if id == STUBS { (image.section(GOT).size / 8) as u32 } else { 0 },
                reserved2: if id == STUBS { stub_size(image.link.arch) as u32 } else { 0 },
                reserved3: 0,
            };
            self.encoder.section_header(&mut self.bytes, &header);
        }
    }

    fn tables(&mut self, image: &Image, linkedit: &Linkedit) {
        let ((rebase_off, rebase_size), (bind_off, bind_size), (export_off, export_size)) =
            (linkedit.rebases, linkedit.binds, linkedit.exports);
        let info = DyldInfoCommand {
            rebase_off,
            rebase_size,
            bind_off,
            bind_size,
            export_off,
            export_size,
            weak_bind_off: 0,
            weak_bind_size: 0,
            lazy_bind_off: 0,
            lazy_bind_size: 0,
        };
        self.encoder.dyld_info_command(self.next(), macho::LC_DYLD_INFO_ONLY, &info);
        let ([locals, exported, imported], (stroff, strsize)) = (linkedit.symbol_counts, linkedit.strings);
        let symtab = SymtabCommand { symoff: linkedit.symbols.0, nsyms: locals + exported + imported, stroff, strsize };
        self.encoder.symtab_command(self.next(), &symtab);
        let groups = DysymtabCommand {
            nlocalsym: locals,
            iextdefsym: locals,
            nextdefsym: exported,
            iundefsym: locals + exported,
            nundefsym: imported,
            indirectsymoff: linkedit.indirect_symbols.0,
            nindirectsyms: (image.slots.got.len() + image.slots.stubs.len()) as u32,
            ..Default::default()
        };
        self.encoder.dysymtab_command(self.next(), &groups);
    }
}

fn encode(image: &Image, linkedit: &Linkedit, linkedit_size: u64, uuid: [u8; 16]) -> Vec<u8> {
    let (link, layout, options) = (image.link, image.layout, image.link.options);
    let encoder = Encoder::new(LittleEndian, true);
    let mut commands = Commands { encoder, bytes: Vec::new(), count: 0 };
    layout.segments[..layout.segments.len() - 1].iter().for_each(|segment| commands.segment(image, segment));
    let size = linkedit_size.next_multiple_of(layout.page_size);
    commands.segment(image, &Segment { size, file_size: linkedit_size, ..layout.linkedit().clone() });
    if options.kind == OutputKind::Dylib {
        let install_name = options.install_name.as_deref().unwrap_or(options.output.as_os_str()).as_encoded_bytes();
        let (current_version, compatibility_version) = (options.current_version, options.compatibility_version);
        commands.dylib(macho::LC_ID_DYLIB, Identity { install_name, current_version, compatibility_version });
    }
    commands.tables(image, linkedit);
    encoder.load_command(commands.next(), macho::LC_UUID, &uuid);
    let sdk = options.sdk.filter(|&sdk| sdk != DarwinVersion(0)).unwrap_or(link.minimum_os);
    let [minos, sdk] = [link.minimum_os, sdk].map(|version| macho::Version(version.0));
    encoder.build_version_command(
        commands.next(),
        &BuildVersionCommand { platform: macho::PLATFORM_MACOS, minos, sdk, ntools: 0 },
    );
    if let Some(entry) = link.entry {
        commands.with_path(macho::LC_LOAD_DYLINKER, b"/usr/lib/dyld");
        let offset = image.address(link.symbols[entry].data.def).wrapping_sub(layout.base);
        encoder.load_command(
            commands.next(),
            macho::LC_MAIN,
            [offset, options.stack_size].map(u64::to_le_bytes).as_flattened(),
        );
    }
    for dylib in link.dylibs.iter().filter(|dylib| dylib.ordinal > 0) {
        commands.dylib(
            if dylib.loading == Loading::Weak { macho::LC_LOAD_WEAK_DYLIB } else { macho::LC_LOAD_DYLIB },
            dylib.identity,
        );
    }
    options.run_paths.iter().for_each(|path| commands.with_path(macho::LC_RPATH, path.as_encoded_bytes()));
    encoder.linkedit_data_command(
        commands.next(),
        macho::LC_FUNCTION_STARTS,
        linkedit.function_starts.0,
        linkedit.function_starts.1,
    );
    if !options.no_signature {
        encoder.linkedit_data_command(
            commands.next(),
            macho::LC_CODE_SIGNATURE,
            linkedit.signature.0,
            linkedit.signature.1,
        );
    }

    let (filetype, mut file_flags) = match options.kind {
        OutputKind::Executable => (macho::MH_EXECUTE, macho::MH_PIE),
        OutputKind::Dylib => (macho::MH_DYLIB, macho::MH_NO_REEXPORTED_DYLIBS),
        OutputKind::Bundle => (macho::MH_BUNDLE, macho::FileFlags(0)),
    };
    file_flags |= macho::MH_NOUNDEFS | macho::MH_DYLDLINK | macho::MH_TWOLEVEL;
    if layout.order.iter().any(|&id| link.sections[id as usize].kind() == flags::THREAD_DESCRIPTORS) {
        file_flags |= macho::MH_HAS_TLV_DESCRIPTORS;
    }
    if linkedit.has_weak_exports {
        file_flags |= macho::MH_WEAK_DEFINES;
    }
    let ((cputype, cpusubtype), sizeofcmds) = (link.arch.macho_cpu(), commands.bytes.len() as u32);
    let mut out = Vec::new();
    encoder.mach_header(
        &mut out,
        &MachHeader { cputype, cpusubtype, filetype, ncmds: commands.count, sizeofcmds, flags: file_flags },
    );
    out.extend(commands.bytes);
    out
}

fn padded(name: &[u8]) -> [u8; 16] {
    let mut field = [0; 16];
    field[..name.len()].copy_from_slice(name);
    field
}
