//! Where the values of an initialiser go: for a static object, into its image; for a local, into a list of stores.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::Parser;
use super::check::assign::Purpose;
use super::constant::image::Image;
use super::globals::Definition;
use super::limits::Quota;
use super::operand::Operand;
use crate::messages;
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{ExprKind, InitItem, List, LocalId};
use crate::types::{FieldId, Kind, Type, TypeFlags};

messages! {
    Error NOT_CONSTANT = "the initializer of a static object must be a constant";
    Error NOT_EXACT = "the initializer of a 'constexpr' object is changed by its conversion to {}";
    Error WRONG_STRING = "cannot initialize {} with a string literal of type {}";
    Pedantic STRING_TOO_LONG = "the string is too long for {}";
}

/// A local with at least this many constant stores is copied from a read-only image instead.
const STORES_WORTH_AN_IMAGE: usize = 16;
/// What a repeated store, address or separate element counts for, in bytes of [`Quota::Rewrites`].
const REPEAT_COST: u64 = 128;
/// The offset of a store that a later one has overridden.
const OVERRIDDEN: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub(super) struct Subobject {
    pub ty: Type,
    pub offset: u64,
    pub bit_field: Option<FieldId>,
}

/// What `[first ... last]` selects.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub count: u64,
    pub stride: u64,
}

pub(super) struct Contents {
    sink: Sink,
    /// Nothing at or beyond this offset has been initialised.
    end: u64,
    /// Whether some store may overlap an earlier one.
    overlaps: bool,
    is_constexpr: bool,
    /// The offset and index of each live one among the first so many stores, kept only once they come out of order.
    store_offsets: (BTreeSet<(u64, usize)>, usize),
    /// The member that each union, known by its offset and record, holds, if that is not the first.
    union_members: HashMap<(u64, usize), u64>,
}

enum Sink {
    Image(Image),
    Stores(Vec<InitItem>),
}

impl Contents {
    fn new(sink: Sink, is_constexpr: bool) -> Contents {
        Contents {
            sink,
            end: 0,
            overlaps: false,
            is_constexpr,
            store_offsets: Default::default(),
            union_members: HashMap::new(),
        }
    }

    pub fn of_static(is_constexpr: bool) -> Contents {
        Contents::new(Sink::Image(Image::default()), is_constexpr)
    }

    pub fn of_local() -> Contents {
        Contents::new(Sink::Stores(Vec::new()), false)
    }

    pub fn is_static(&self) -> bool {
        matches!(self.sink, Sink::Image(_))
    }

    /// The room that an object of `size` bytes takes in a file or, if it is all zero, here.
    pub fn stored_size(&self, size: u64) -> u64 {
        match &self.sink {
            Sink::Image(image) if image.is_zero() => image.bytes.len() as u64,
            _ => size.max(self.end),
        }
    }

    pub fn into_definition(self) -> Definition {
        match self.sink {
            Sink::Image(image) => Definition::Data(Box::new(image), self.end),
            Sink::Stores(_) => Definition::None,
        }
    }
}

impl Parser<'_> {
    /// Initialises a subobject, as a whole, with an expression.
    #[inline]
    pub(super) fn initialize_from(&mut self, contents: &mut Contents, target: Subobject, e: Operand) {
        if contents.is_constexpr {
            self.check_exact(e, target.ty);
        }
        let value =
            if self.types.kind(target.ty) == Kind::Array { e } else { self.coerce(e, target.ty, Purpose::Initialize) };
        self.put(contents, target, value);
    }

    /// C23 6.7.2p6: the value must survive its conversion.
    fn check_exact(&mut self, e: Operand, ty: Type) {
        let (value, to) = (self.value(e), ty.unqualified());
        if !value.is_constant() || !self.kind(value).is_real() || !self.types.kind(to).is_real() {
            return;
        }
        let (saved, loc) = (self.save(value), self.expr(e).loc);
        let copy = self.load(saved);
        let there = self.convert(copy, to);
        let changes_sign =
            self.as_integer(there).is_some_and(|number| (number < 0) != (self.constant_value(value) < 0));
        let back = self.convert(there, value.ty);
        let loses_kind = self.kind(value).is_float() && self.types.kind(to).is_integer();
        if changes_sign || loses_kind || self.constant_value(back) != self.constant_value(value) {
            self.report(&NOT_EXACT, loc).arg(self.show(to));
        }
    }

    /// Stores a value that has the type of its target, or for an array, a shorter one.
    #[inline]
    fn put(&mut self, contents: &mut Contents, target: Subobject, value: Operand) {
        if self.is_invalid(value) {
            return;
        }
        let bits = target.bit_field.and_then(|id| self.types.field(id).bit_field);
        let size = bits.map_or_else(|| self.types.size(value.ty), |bits| bits.unit_size.into());
        contents.overlaps |= target.offset < contents.end;
        if let (true, Sink::Image(image)) = (target.offset < contents.end, &contents.sink) {
            self.spend(Quota::Rewrites, size.min(image.extent()), self.tok.loc);
        }
        contents.end = contents.end.max(target.offset.saturating_add(size));
        let image = match &mut contents.sink {
            Sink::Stores(stores) => {
                return stores.push(InitItem { offset: target.offset, value: value.id(), bit_field: target.bit_field });
            }
            Sink::Image(_) if !self.has_room(Quota::Data, target.offset, self.expr(value).loc) => return,
            Sink::Image(image) => image,
        };
        let written = match bits {
            Some(bits) => self
                .evaluate(value.id())
                .and_then(|value| value.as_number())
                .map(|number| image.write_bits(target.offset, bits, number)),
            None => self.write_constant(image, target.offset, value.id()),
        };
        if written.is_none() {
            self.report(&NOT_CONSTANT, self.span(value));
        }
        self.release(value);
    }

    /// Initialises an array of characters with a string literal, if they are that. Returns the string's length.
    #[inline]
    pub(super) fn initialize_from_string(
        &mut self,
        contents: &mut Contents,
        target: Subobject,
        e: Operand,
    ) -> Option<u64> {
        let (array, string) = (*self.types.info(target.ty), *self.types.info(e.ty));
        if array.kind != Kind::Array || !self.types.kind(array.base).is_integer() || self.string_bytes(e).is_none() {
            return None;
        }
        let (element, unit) = (self.types.kind(array.base), self.types.kind(string.base));
        let is_narrow = |kind| matches!(kind, Kind::Char | Kind::SChar | Kind::UChar);
        if element != unit && !(is_narrow(element) && is_narrow(unit)) {
            self.report(&WRONG_STRING, self.span(e)).arg(self.show(target.ty)).arg(self.show(e.ty));
            return Some(string.count);
        }
        if string.count - 1 > array.count {
            self.report(&STRING_TOO_LONG, self.span(e)).arg(self.show(target.ty));
        }
        let len = string.count.min(array.count);
        self.clear_subobject(contents, target);
        if len > 0 {
            let (ty, node) = (self.types.array_of(string.base, Some(len)), *self.expr(e));
            let part = self.node(node.kind, ty, node.loc);
            self.put(contents, target, part);
        }
        Some(string.count)
    }

    /// Forgets what a subobject has been given so far, because it is about to be initialised afresh.
    #[inline]
    pub(super) fn clear_subobject(&mut self, contents: &mut Contents, target: Subobject) {
        if target.offset >= contents.end || target.bit_field.is_some() {
            return;
        }
        let is_unbounded = self.types.info(target.ty).has(TypeFlags::UNBOUNDED);
        let size = if is_unbounded { contents.end - target.offset } else { self.types.size(target.ty) };
        match &mut contents.sink {
            Sink::Image(image) => {
                self.spend(Quota::Rewrites, size.min(image.extent()), self.tok.loc);
                image.clear(target.offset, size);
            }
            Sink::Stores(stores) => {
                let (offsets, known) = &mut contents.store_offsets;
                offsets.extend(stores[*known..].iter().map(|store| store.offset).zip(*known..));
                let inside = (target.offset, 0)..(target.offset.saturating_add(size), 0);
                // The store of a whole struct that starts here stays, to be partly overwritten.
                let is_larger =
                    |store: &InitItem| store.bit_field.is_none() && self.types.size(self.f[store.value].ty) > size;
                let overridden: Vec<_> = offsets.extract_if(inside, |&(_, index)| !is_larger(&stores[index])).collect();
                overridden.into_iter().for_each(|(_, index)| stores[index].offset = OVERRIDDEN);
                *known = stores.len();
                contents.overlaps = true;
            }
        }
    }

    /// Notes which member of a union is being initialised. Choosing another discards the old one.
    pub(super) fn choose_union_member(&mut self, contents: &mut Contents, union: Subobject, member: u64) {
        let key = (union.offset, self.types.record_index(union.ty));
        let old =
            if member == 0 { contents.union_members.remove(&key) } else { contents.union_members.insert(key, member) };
        if old.unwrap_or(0) != member {
            self.clear_subobject(contents, union);
        }
    }

    /// Copies `last`, which has just been initialised, to the other subobjects that its range designators select.
    pub(super) fn repeat_subobject(&mut self, contents: &mut Contents, last: Subobject, ranges: &[Range]) {
        let bits = last.bit_field.and_then(|id| self.types.field(id).bit_field);
        let size = bits.map_or(self.types.size(last.ty), |bits| bits.unit_size.into());
        if size == 0 || self.halted.is_some() {
            return;
        }
        contents.overlaps = true;
        let stores = match &mut contents.sink {
            Sink::Stores(stores) => stores,
            Sink::Image(image) => return self.repeat_in_image(image, last, size, ranges),
        };
        let is_part = |store: &&InitItem| store.offset.wrapping_sub(last.offset) < size || store.offset == OVERRIDDEN;
        let len = stores
            .iter()
            .rev()
            .take_while(is_part)
            .take(if self.types.kind(last.ty).is_scalar() { 1 } else { usize::MAX })
            .count();
        let start = stores.len() - len;
        let cost = element_count(ranges).saturating_mul(len.max(1) as u64 * REPEAT_COST);
        if !self.spend(Quota::Rewrites, cost, self.tok.loc) {
            return;
        }
        // Each value is computed once, however often it is stored.
        let mut part = Vec::with_capacity(len);
        for store in stores[start..].iter_mut().filter(|store| store.offset != OVERRIDDEN) {
            if self.has_effects(store.value) {
                let saved = self.save(self.operand(store.value));
                store.value = self.load(saved).id();
            }
            part.push(*store);
        }
        for offset in earlier_offsets(last.offset, ranges) {
            if !self.types.kind(last.ty).is_scalar() {
                self.clear_subobject(contents, Subobject { offset, ..last });
            }
            if let Sink::Stores(stores) = &mut contents.sink {
                stores.extend(
                    part.iter().map(|store| InitItem { offset: store.offset - last.offset + offset, ..*store }),
                );
            }
        }
    }

    fn repeat_in_image(&mut self, image: &mut Image, last: Subobject, size: u64, ranges: &[Range]) {
        let bits = last.bit_field.and_then(|id| self.types.field(id).bit_field);
        let (part, count) = (image.extract(last.offset, size), element_count(ranges));
        let is_gapless =
            |stride: u64, range: &Range| (range.stride == stride).then(|| stride.saturating_mul(range.count));
        if let Some(total) =
            ranges.iter().rev().try_fold(size, is_gapless).filter(|_| bits.is_none() && part.addresses.is_empty())
        {
            let (len, loc) = (total - size, self.tok.loc);
            if part.is_zero() && self.spend(Quota::Rewrites, len.min(image.extent()), loc) {
                image.clear(last.offset - len, len);
            } else if self.halted.is_none() && self.spend(Quota::Rewrites, total, loc) {
                image.repeat_backwards(last.offset, size, len);
            }
            return;
        }
        let end = if part.is_zero() { image.extent() } else { u64::MAX };
        let cost = size.min(end).max(REPEAT_COST * (part.addresses.len() as u64).max(1));
        if !part.is_zero() && !self.has_room(Quota::Rewrites, count.saturating_mul(cost), self.tok.loc) {
            return;
        }
        for offset in earlier_offsets(last.offset, ranges).take_while(|&offset| offset < end) {
            match bits {
                _ if !self.spend(Quota::Rewrites, cost, self.tok.loc) => return,
                Some(bits) => image.write_bits(offset, bits, part.read_bits(0, bits) as i128),
                None => image.paste(offset, size, &part),
            }
        }
    }

    /// Reads small numbers, each followed by a comma, straight into a static array of integers: the bulk of
    /// generated tables and of `#embed`. `first` is the next element, and `room` how many are left. Returns the count.
    pub(super) fn number_run(&mut self, contents: &mut Contents, first: Subobject, room: u64) -> u64 {
        let info = self.types.info(first.ty);
        let (Sink::Image(image), true) = (&mut contents.sink, info.kind.is_integer() && (8..=64).contains(&info.bits))
        else {
            return 0;
        };
        let (size, limit) = (self.types.size(first.ty), u64::MAX >> (64 - info.bits));
        if first.offset != image.bytes.len() as u64
            || first.offset != contents.end
            || contents.is_constexpr
            || info.kind == Kind::BitInt
        {
            return 0;
        }
        let mut count = 0;
        while let Some(value) = self.small_integer().map(u64::from)
            && value <= limit
            && count < room
            && self.peek().kind == Tk::Comma
        {
            let len = image.bytes.len() + size as usize;
            image.bytes.extend_from_slice(&value.to_le_bytes());
            image.bytes.truncate(len);
            self.bump();
            self.bump();
            count += 1;
        }
        contents.end += count * size;
        count
    }

    /// The node that performs a local's stores.
    pub(super) fn initialize_local(&mut self, local: LocalId, contents: Contents, loc: Loc) -> Operand {
        let Sink::Stores(mut stores) = contents.sink else { return self.invalid(loc) };
        stores.retain(|store| store.offset != OVERRIDDEN);
        let (ty, size) = (self.f[local].ty, self.types.size(self.f[local].ty));
        let stored =
            |store: &InitItem| if store.bit_field.is_some() { 0 } else { self.types.size(self.f[store.value].ty) };
        let mut zero_first = contents.overlaps || stores.iter().map(stored).sum::<u64>() < size;
        if stores.len() >= STORES_WORTH_AN_IMAGE
            && size <= stores.len() as u64 * 64
            && let Some(image) = self.image_of(&stores)
        {
            let template = ty.unqualified().with(crate::types::Qualifiers::CONST);
            let id = self.add_template(template, Definition::Data(Box::new(image), size), loc);
            stores = vec![InitItem { offset: 0, value: self.global_place(id, template, loc).id(), bit_field: None }];
            zero_first = false;
        }
        let items = List::collect(&mut self.f.init_items, stores);
        self.node(ExprKind::Initialize { local, zero_first, items }, ty, loc)
    }

    /// The result of the stores, if they are all of constants.
    fn image_of(&self, stores: &[InitItem]) -> Option<Image> {
        let mut image = Image::default();
        for store in stores {
            match store.bit_field.and_then(|id| self.types.field(id).bit_field) {
                Some(bits) => image.write_bits(store.offset, bits, self.as_integer(self.operand(store.value))?),
                None => self.write_constant(&mut image, store.offset, store.value)?,
            }
        }
        // A copy of the function would have labels of its own.
        image
            .addresses
            .values()
            .all(|address| address.0.symbol.is_some_and(|symbol| !self.global_of(symbol).is_label()))
            .then_some(image)
    }

    /// An aggregate of type `ty` whose parts are `values`, each at its offset.
    pub(super) fn aggregate(&mut self, ty: Type, values: &[(Subobject, Operand)], loc: Loc) -> Operand {
        let mut contents = if self.in_static_initializer { Contents::of_static(false) } else { Contents::of_local() };
        values.iter().for_each(|&(target, value)| self.put(&mut contents, target, value));
        if self.in_static_initializer {
            let id = self.add_template(ty, contents.into_definition(), loc);
            return self.global_place(id, ty, loc).without(Operand::LVALUE);
        }
        let local = self.add_local(None, ty, loc);
        self.initialize_local(local, contents, loc)
    }

    /// A union whose member number `index` is `value`.
    pub(super) fn union_holding(&mut self, union: Type, index: usize, value: Operand, loc: Loc) -> Operand {
        let id = FieldId(self.types.body(union).map_or(0, |body| body.first_field) + index as u32);
        let field = self.types.field(id);
        let target = Subobject { ty: field.ty, offset: field.offset, bit_field: field.bit_field.map(|_| id) };
        self.aggregate(union, &[(target, value)], loc)
    }
}

fn element_count(ranges: &[Range]) -> u64 {
    ranges.iter().fold(1, |count, range| count.saturating_mul(range.count))
}

/// The offsets of what `ranges` select, in order, but for the `last`.
fn earlier_offsets(last: u64, ranges: &[Range]) -> impl Iterator<Item = u64> {
    (1..element_count(ranges)).rev().map(move |mut index| {
        ranges.iter().rev().fold(last, |offset, range| {
            let back = index % range.count * range.stride;
            index /= range.count;
            offset - back
        })
    })
}
