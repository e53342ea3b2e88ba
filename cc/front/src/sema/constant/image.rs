//! The contents of a static object: bytes, and the addresses that the linker fills in.

use std::collections::BTreeMap;

use super::address::Value;
use crate::types::BitField;

#[derive(Clone, Default)]
pub(in crate::sema) struct Image {
    /// What lies beyond them is zero.
    pub bytes: Vec<u8>,
    /// By offset: the value, which has a symbol, and its size in bytes.
    pub addresses: BTreeMap<u64, (Value, u8)>,
}

impl Image {
    #[inline]
    pub fn write(&mut self, offset: u64, bytes: &[u8]) {
        let start = offset as usize;
        self.forget_addresses(offset, bytes.len() as u64);
        if start == self.bytes.len() {
            return self.bytes.extend_from_slice(bytes);
        }
        if start > self.bytes.len() && bytes.iter().all(|&byte| byte == 0) {
            return;
        }
        self.bytes.resize(self.bytes.len().max(start + bytes.len()), 0);
        self.bytes[start..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn write_address(&mut self, offset: u64, value: Value, size: u8) {
        self.clear(offset, size.into());
        self.addresses.insert(offset, (value, size));
    }

    pub fn write_bits(&mut self, unit: u64, bits: BitField, value: i128) {
        let first = unit * 8 + u64::from(bits.shift);
        let mut done = 0;
        while done < bits.width {
            let position = first + u64::from(done);
            let shift = (position % 8) as u8;
            let count = (8 - shift).min(bits.width - done);
            let mask = (u8::MAX >> (8 - count)) << shift;
            let old = self.read(position / 8, 1) as u8;
            self.write(position / 8, &[old & !mask | ((value >> done) as u8) << shift & mask]);
            done += count;
        }
    }

    pub fn read_bits(&self, unit: u64, bits: BitField) -> u128 {
        let (first, shift) = (unit + u64::from(bits.shift / 8), u32::from(bits.shift % 8));
        let spill = self.read(first + 16, 1).checked_shl(128 - shift).unwrap_or(0);
        (self.read(first, 16) >> shift | spill) & (u128::MAX >> (128 - u32::from(bits.width)))
    }

    pub fn is_zero(&self) -> bool {
        self.addresses.is_empty() && self.bytes.iter().all(|&byte| byte == 0)
    }

    /// Fills the `len` bytes before `start` with copies of the `size` bytes there, which hold no address.
    pub fn repeat_backwards(&mut self, start: u64, size: u64, len: u64) {
        self.forget_addresses(start - len, len);
        let (end, total, mut done) = ((start + size) as usize, (len + size) as usize, size as usize);
        self.bytes.resize(self.bytes.len().max(end), 0);
        while done < total {
            let step = done.min(total - done);
            self.bytes.copy_within(end - step..end, end - done - step);
            done += step;
        }
    }

    /// The offset from which everything is zero.
    pub fn extent(&self) -> u64 {
        self.addresses.last_key_value().map_or(0, |(&last, _)| last + 1).max(self.bytes.len() as u64)
    }

    /// The little-endian integer of up to 16 bytes at `offset`.
    pub fn read(&self, offset: u64, size: u64) -> u128 {
        self.slice(offset, size).iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte))
    }

    /// As much of the range as is stored.
    fn slice(&self, offset: u64, size: u64) -> &[u8] {
        let clamp = |position: u64| self.bytes.len().min(position as usize);
        &self.bytes[clamp(offset)..clamp(offset.saturating_add(size))]
    }

    pub fn clear(&mut self, offset: u64, size: u64) {
        let len = self.slice(offset, size).len();
        if len > 0 {
            self.bytes[offset as usize..][..len].fill(0);
        }
        self.forget_addresses(offset, size);
    }

    #[inline]
    fn forget_addresses(&mut self, offset: u64, size: u64) {
        if self.addresses.last_key_value().is_some_and(|(&last, _)| last >= offset) {
            self.addresses.extract_if(offset..offset.saturating_add(size), |_, _| true).for_each(drop);
        }
    }

    /// A copy of a range, as an image of its own.
    pub fn extract(&self, offset: u64, size: u64) -> Image {
        let addresses =
            self.addresses.range(offset..offset.saturating_add(size)).map(|(at, &address)| (at - offset, address));
        Image { bytes: self.slice(offset, size).to_vec(), addresses: addresses.collect() }
    }

    /// Replaces `size` bytes by `part`.
    pub fn paste(&mut self, offset: u64, size: u64, part: &Image) {
        self.clear(offset, size);
        self.write(offset, &part.bytes);
        self.addresses.extend(part.addresses.iter().map(|(at, &address)| (at + offset, address)));
    }
}
