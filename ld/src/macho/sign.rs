//! Writes an ad-hoc signature: a SHA-256 hash of each 4 KiB of the file, with no certificate. Without
//! one, macOS kills an arm64 program as it starts.

use object::macho;
use object::write::macho::{CodeDirectory, CodeSignatureEncoder};
use sha2::{Digest, Sha256};

use super::command_line::{Kind as OutputKind, Options};
use super::headers::Linkedit;
use super::layout::Image;
use crate::workers::Workers;

const PAGE_LOG2: u8 = 12;
const HASH_SIZE: usize = 32;
/// The version that describes the executable segment.
const VERSION: macho::CsVersion = macho::CsVersion(0x20400);
const AD_HOC_BY_LINKER: macho::CsFlags = macho::CsFlags(0x20002);
/// The directory follows the blob's header and its one index entry, 8-aligned.
const DIRECTORY_OFFSET: usize = 24;

pub struct Signature<'a> {
    identifier: &'a [u8],
    /// Everything before this is signed.
    start: usize,
    hashes_offset: usize,
}

impl<'a> Signature<'a> {
    /// Makes room at the end of the file, so that the headers can be written before they are hashed.
    pub fn reserve(options: &'a Options, linkedit: &mut Linkedit, out: &mut Vec<u8>) -> Signature<'a> {
        let identifier = options.output.file_name().unwrap_or_default().as_encoded_bytes();
        let start = out.len().next_multiple_of(16);
        let fixed = DIRECTORY_OFFSET + CodeSignatureEncoder.code_directory_size(VERSION) as usize;
        let hashes_offset = (fixed + identifier.len() + 1).next_multiple_of(16);
        let size = hashes_offset + start.div_ceil(1 << PAGE_LOG2) * HASH_SIZE;
        out.resize(start + size, 0);
        linkedit.signature = (start as u32, size as u32);
        Signature { identifier, start, hashes_offset }
    }

    pub fn write(self, image: &Image, workers: &Workers, out: &mut [u8]) {
        let (signed, signature) = out.split_at_mut(self.start);
        let pages: Vec<&[u8]> = signed.chunks(1 << PAGE_LOG2).collect();
        let hashes: Vec<[u8; HASH_SIZE]> = workers.map(&pages, |page| Sha256::digest(page).into());
        let text = image.layout.segments.iter().find(|segment| segment.name == b"__TEXT");

        let (encoder, mut head) = (CodeSignatureEncoder, Vec::new());
        encoder.signature_super_blob(&mut head, signature.len() as u32, 1);
        encoder.blob_index(&mut head, macho::CSSLOT_CODEDIRECTORY, DIRECTORY_OFFSET as u32);
        head.resize(DIRECTORY_OFFSET, 0);
        let directory = CodeDirectory {
            length: (signature.len() - DIRECTORY_OFFSET) as u32,
            version: VERSION,
            flags: AD_HOC_BY_LINKER,
            hash_offset: (self.hashes_offset - DIRECTORY_OFFSET) as u32,
            ident_offset: encoder.code_directory_size(VERSION),
            n_special_slots: 0,
            n_code_slots: pages.len() as u32,
            code_limit: self.start as u64,
            hash_size: HASH_SIZE as u8,
            hash_type: macho::CS_HASHTYPE_SHA256,
            platform: 0,
            page_size: PAGE_LOG2,
            scatter_offset: 0,
            team_offset: 0,
            exec_seg_base: 0,
            exec_seg_limit: text.map_or(0, |text| text.file_size),
            exec_seg_flags: macho::CsExecSegFlags((image.link.options.kind == OutputKind::Executable).into()),
        };
        encoder.code_directory(&mut head, &directory);
        head.extend_from_slice(self.identifier);
        signature[..head.len()].copy_from_slice(&head);
        signature[self.hashes_offset..].copy_from_slice(hashes.as_flattened());
    }
}
