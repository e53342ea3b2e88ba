//! Initialisers (C17 6.7.9) and compound literals.
//!
//! A braced list keeps a stack of levels: the object that the braces belong to, then each sub-aggregate that a
//! designator or an elided brace has entered. The top level's index is the next thing to initialise. Values go straight
//! into [`Contents`], so no tree of the initialiser is ever built.

use smallvec::SmallVec;

use super::specifiers::{Specifiers, Storage};
use crate::diag::Warning;
use crate::lang::Standard;
use crate::messages;
use crate::sema::Parser;
use crate::sema::check::assign::Purpose;
use crate::sema::contents::{Contents, Range, Subobject};
use crate::sema::globals::Definition;
use crate::sema::limits::Quota;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::LocalId;
use crate::types::{FieldId, Kind, Type, TypeFlags};

messages! {
    Pedantic EXCESS = "excess elements in the initializer of {}";
    Warning SCALAR_BRACES = "braces around a scalar initializer";
    Error NEEDS_BRACES = "an array must be initialized by a list in braces or by a string literal";
    Error WRONG_DESIGNATOR = "{} cannot be used to initialize {}";
    Error BAD_INDEX = "the index {} is outside the bounds of {}";
    Error EMPTY_RANGE = "this range of indices is empty";
    Error AUTOMATIC_FLEXIBLE = "a flexible array member can be initialized only at the end of a static object";
    Error BAD_LITERAL = "a compound literal cannot have the type {}";
    Warning(MissingBraces) MISSING_BRACES = "missing braces around the initializer of {}";
    Warning(MissingFieldInitializers) MISSING_FIELD = "missing initializer for the member '{}' of {}";
}

#[derive(Clone, Copy)]
struct Level {
    ty: Type,
    kind: Kind,
    offset: u64,
    index: u64,
    /// The number of members or elements; `u64::MAX` for an array without a length.
    len: u64,
    /// The element type and its size, or the record's first field.
    element: Type,
    stride: u64,
}

type Levels = SmallVec<[Level; 4]>;

impl Parser<'_> {
    /// The initialiser of a static object, unless `value` is that already. Also returns the completed type.
    pub(in crate::sema) fn static_initializer(
        &mut self,
        ty: Type,
        value: Option<Operand>,
        is_constexpr: bool,
    ) -> (Type, Definition) {
        let outer = std::mem::replace(&mut self.in_static_initializer, true);
        let references = self.references.len();
        let (mut contents, loc) = (Contents::of_static(is_constexpr), self.tok.loc);
        let ty = self.initializer(&mut contents, ty, value);
        self.spend(Quota::Data, contents.stored_size(self.types.size(ty)), loc);
        // What the object needs is what its image refers to.
        self.references.truncate(references);
        self.in_static_initializer = outer;
        (ty, contents.into_definition())
    }

    /// The initialiser of a local, as an expression that performs it. Completes the local's type.
    pub(super) fn local_initializer(&mut self, local: LocalId, loc: Loc) -> Operand {
        let ty = self.f[local].ty;
        if !self.at(Tk::LBrace) && self.types.kind(ty) != Kind::Array {
            let e = self.assignment_expression();
            let value = self.coerce(e, ty, Purpose::Initialize);
            let place = self.local_place(local, loc);
            return self.store(place, value, loc);
        }
        let (mark, mut contents) = (self.pending.len(), Contents::of_local());
        self.f.locals[local.index()].ty = self.initializer(&mut contents, ty, None);
        let effect = self.initialize_local(local, contents, loc);
        self.after_pending(mark, effect)
    }

    /// Parses an initialiser that has nothing to initialise, after an error.
    pub(super) fn skip_initializer(&mut self) {
        if self.at(Tk::LBrace) {
            self.skip_group();
        } else {
            self.assignment_expression();
        }
    }

    /// The braced initialiser after `(type-name)`, whose effects are pending from `mark` on.
    pub(super) fn compound_literal(&mut self, name: Specifiers, mark: usize, loc: Loc) -> Operand {
        self.since(Standard::C99, loc, "a compound literal");
        let (kind, mut ty) = (self.types.kind(name.ty), name.ty);
        if kind == Kind::Function
            || self.types.has_variable_size(ty)
            || !self.types.is_complete(ty) && kind != Kind::Array
        {
            self.report(&BAD_LITERAL, loc).arg(self.show(ty));
            ty = Type::ERROR;
        }
        if name.is_constexpr {
            ty = ty.with(crate::types::Qualifiers::CONST);
        }
        let is_static = name.storage == Storage::Static || name.is_constexpr || self.in_static_initializer;
        if is_static || !self.in_function() && self.prototypes == 0 && self.unevaluated == 0 {
            let (ty, definition) = self.static_initializer(ty, None, name.is_constexpr);
            let id = self.add_literal(ty, definition, &name, loc);
            return self.global_place(id, ty, loc);
        }
        let local = self.add_local(None, ty, loc);
        let align = &mut self.f.locals[local.index()].align;
        *align = self.attr_values.alignment(name.attrs).max(*align);
        let mut contents = Contents::of_local();
        let ty = self.initializer(&mut contents, ty, None);
        self.f.locals[local.index()].ty = ty;
        let mut place = self.initialize_local(local, contents, loc);
        if self.pending.len() > mark {
            let pointer = self.types.pointer_to(ty);
            let address = self.address(place, pointer, loc);
            let address = self.after_pending(mark, address);
            place = self.place_at(address, loc);
        }
        place.with(Operand::LVALUE)
    }

    /// initializer: assignment-expression | braced-initializer. Returns the type, completed.
    fn initializer(&mut self, contents: &mut Contents, ty: Type, value: Option<Operand>) -> Type {
        let whole = Subobject { ty, offset: 0, bit_field: None };
        let len = if value.is_none() && self.at(Tk::LBrace) {
            self.braced_initializer(contents, whole)
        } else {
            let e = value.unwrap_or_else(|| self.assignment_expression());
            if let Some(len) = self.initialize_from_string(contents, whole, e) {
                len
            } else if self.types.kind(ty) == Kind::Array && !self.is_array_literal_for(e, ty) {
                self.report(&NEEDS_BRACES, self.span(e)).unless(self.is_invalid(e));
                return Type::ERROR;
            } else {
                self.initialize_from(contents, whole, e);
                self.types.info(e.ty).count
            }
        };
        let element = self.types.element(ty);
        if self.types.info(ty).has(TypeFlags::UNBOUNDED) { self.types.array_of(element, Some(len)) } else { ty }
    }

    /// GNU C lets a compound literal stand for its braces in a static initialiser.
    fn is_array_literal_for(&self, e: Operand, array: Type) -> bool {
        self.in_static_initializer
            && self.kind(e) == Kind::Array
            && self.is_compound_literal(e)
            && self.types.compatible_unqualified(e.ty, array)
    }

    /// '{' (designation? initializer (',' designation? initializer)* ','?)? '}'. Returns the number of elements.
    fn braced_initializer(&mut self, contents: &mut Contents, target: Subobject) -> u64 {
        let open = self.bump();
        if self.at(Tk::RBrace) {
            self.since(Standard::C23, open, "an empty initializer");
        }
        self.clear_subobject(contents, target);
        let len = self.nested(|parser| match parser.enter(target) {
            Some(level) => parser.initializer_list(contents, level),
            None => parser.scalar_list(contents, target),
        });
        if !self.at(Tk::RBrace) {
            self.close(Tk::RBrace, open);
            self.recover_to(Tk::RBrace);
        }
        self.eat(Tk::RBrace);
        len
    }

    fn scalar_list(&mut self, contents: &mut Contents, target: Subobject) -> u64 {
        if self.types.kind(target.ty) == Kind::Error {
            self.halt();
        } else if self.at(Tk::LBrace) {
            self.report(&SCALAR_BRACES, self.tok.loc);
            self.braced_initializer(contents, target);
        } else if !self.at(Tk::RBrace) {
            let e = self.assignment_expression();
            self.initialize_from(contents, target, e);
        }
        while self.eat(Tk::Comma) && !self.at(Tk::RBrace) {
            self.report(&EXCESS, self.tok.loc).arg(self.show(target.ty));
            self.skip_initializer();
        }
        0
    }

    fn initializer_list(&mut self, contents: &mut Contents, base: Level) -> u64 {
        let mut levels = Levels::from_slice(&[base]);
        let (mut len, mut has_designators, mut has_excess, mut count) = (0, false, false, 0u64);
        // `{0}` is the idiom for zeroing anything, and earns no warning.
        let is_zero =
            self.at(Tk::Decimal) && self.tok.decimal() == 0 && matches!(self.peek().kind, Tk::RBrace | Tk::Comma);
        let mut may_warn = self.warns(Warning::MissingBraces) && !is_zero;
        while !matches!(self.tok.kind, Tk::RBrace | Tk::Eof) {
            if matches!(self.tok.kind, Tk::Decimal | Tk::Number) && levels.len() == 1 && base.kind == Kind::Array {
                let next = self.current(contents, &levels);
                let read = self.number_run(contents, next, levels[0].len.saturating_sub(levels[0].index));
                if read > 0 {
                    levels[0].index += read;
                    (count, len) = (count + read, len.max(levels[0].index));
                    continue;
                }
            }
            let mut ranges = Vec::new();
            let is_designated =
                matches!(self.tok.kind, Tk::Dot | Tk::LBracket) || self.at(Tk::Ident) && self.peek().kind == Tk::Colon;
            let has_target = if is_designated {
                has_designators = true;
                self.designation(contents, &mut levels, &mut ranges)
            } else {
                self.settle(&mut levels)
            };
            if has_target {
                let last = (!ranges.is_empty()).then(|| self.current(contents, &levels));
                self.list_element(contents, &mut levels, count == 0 && !is_designated, &mut may_warn);
                len = len.max(levels[0].index + u64::from(levels.len() > 1));
                if let Some(last) = last {
                    self.repeat_subobject(contents, last, &ranges);
                }
            } else {
                if !is_designated && !std::mem::replace(&mut has_excess, true) {
                    self.report(&EXCESS, self.tok.loc).arg(self.show(base.ty));
                }
                self.dead_if(true, Self::skip_initializer);
            }
            count += 1;
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        if base.kind == Kind::Struct
            && !has_designators
            && count > u64::from(is_zero)
            && self.warns(Warning::MissingFieldInitializers)
            && levels.len() == 1
        {
            self.warn_missing_field(&levels[0]);
        }
        len
    }

    fn warn_missing_field(&self, level: &Level) {
        let missing = self
            .types
            .fields(level.ty)
            .iter()
            .skip(level.index as usize)
            .find(|field| field.name.is_some() && self.types.size(field.ty) > 0);
        if let Some(field) = missing {
            self.report(&MISSING_FIELD, self.tok.loc)
                .arg(self.text(field.name.unwrap_or_default()))
                .arg(self.show(level.ty.unqualified()));
        }
    }

    /// One initialiser of a list, for the subobject that `levels` points at. Moves `levels` past what it fills.
    #[inline]
    fn list_element(&mut self, contents: &mut Contents, levels: &mut Levels, is_first: bool, may_warn: &mut bool) {
        if self.at(Tk::LBrace) {
            let target = self.current(contents, levels);
            self.braced_initializer(contents, target);
            return advance(levels);
        }
        let e = self.assignment_expression();
        let base = levels[0];
        if is_first && self.kind(e) == Kind::Array {
            let whole = Subobject { ty: base.ty, offset: base.offset, bit_field: None };
            if let Some(len) = self.initialize_from_string(contents, whole, e) {
                levels[0] = Level { index: len, len: len.min(base.len), ..base };
                return;
            }
        }
        loop {
            let target = self.current(contents, levels);
            let inner = self.enter(target).filter(|_| !self.fills_aggregate(e, target.ty));
            let Some(inner) = inner else {
                self.initialize_from(contents, target, e);
                return advance(levels);
            };
            if self.initialize_from_string(contents, target, e).is_some() {
                return advance(levels);
            }
            if std::mem::take(may_warn) {
                self.report(&MISSING_BRACES, self.span(e)).arg(self.show(target.ty.unqualified()));
            }
            levels.push(inner);
            if !self.skip_unnamed(levels) {
                // As in GCC, an aggregate with nothing in it still takes up an initialiser.
                self.report(&EXCESS, self.span(e)).arg(self.show(target.ty));
                levels.pop();
                return advance(levels);
            }
        }
    }

    /// Whether an expression initialises a whole struct, union, vector or array, and not just its first scalar.
    fn fills_aggregate(&self, e: Operand, ty: Type) -> bool {
        match self.types.kind(ty) {
            Kind::Array => self.is_array_literal_for(e, ty),
            Kind::Vector => self.kind(e) == Kind::Vector,
            _ => self.types.compatible_unqualified(e.ty, ty) && !self.is_invalid(e),
        }
    }

    /// The level for the inside of a subobject, if that is an aggregate.
    #[inline]
    fn enter(&self, Subobject { ty, offset, .. }: Subobject) -> Option<Level> {
        let info = self.types.info(ty);
        let (len, element, stride) = match info.kind {
            Kind::Array | Kind::Vector => (info.count, self.types.element(ty), self.types.size(info.base)),
            Kind::Struct | Kind::Union => {
                self.types.body(ty).map(|body| (body.field_count.into(), ty, body.first_field.into()))?
            }
            _ => return None,
        };
        Some(Level { ty, kind: info.kind, offset, index: 0, len, element, stride })
    }

    /// Moves the top level past unnamed bit-fields. Returns whether anything is left in it.
    #[inline]
    fn skip_unnamed(&self, levels: &mut Levels) -> bool {
        let level = levels.last_mut().expect("the base level stays");
        while level.kind.is_record() && level.index < level.len {
            let field = self.types.field(FieldId((level.stride + level.index) as u32));
            if field.name.is_some() || field.bit_field.is_none() {
                break;
            }
            level.index += 1;
        }
        level.index < level.len
    }

    /// Leaves the levels that are full. Returns whether anything is left to initialise.
    #[inline]
    fn settle(&self, levels: &mut Levels) -> bool {
        while !self.skip_unnamed(levels) {
            if levels.len() == 1 {
                return false;
            }
            levels.pop();
            advance(levels);
        }
        true
    }

    /// The subobject that the top level points at.
    #[inline]
    fn current(&mut self, contents: &mut Contents, levels: &Levels) -> Subobject {
        let level = &levels[levels.len() - 1];
        if !level.kind.is_record() {
            return Subobject {
                ty: level.element,
                offset: level.offset.saturating_add(level.index.saturating_mul(level.stride)),
                bit_field: None,
            };
        }
        if level.kind == Kind::Union {
            self.choose_union_member(
                contents,
                Subobject { ty: level.ty, offset: level.offset, bit_field: None },
                level.index,
            );
        }
        let id = FieldId((level.stride + level.index) as u32);
        let field = self.types.field(id);
        let is_array_element = |level: &Level| level.kind == Kind::Array;
        if self.types.info(field.ty).has(TypeFlags::UNBOUNDED)
            && (!contents.is_static() || levels.iter().any(is_array_element))
        {
            let is_empty =
                self.at(Tk::LBrace) && self.tokens.get(self.next).is_some_and(|token| token.kind == Tk::RBrace);
            self.report(&AUTOMATIC_FLEXIBLE, if self.at(Tk::LBrace) { self.tok.loc } else { self.previous })
                .unless(is_empty);
        }
        Subobject {
            ty: field.ty,
            offset: level.offset.saturating_add(field.offset),
            bit_field: field.bit_field.map(|_| id),
        }
    }

    /// ('.' identifier | '[' constant-expression ('...' constant-expression)? ']')+ '='. Points `levels` at the
    /// subobject, and returns whether there is one.
    fn designation(&mut self, contents: &mut Contents, levels: &mut Levels, ranges: &mut Vec<Range>) -> bool {
        self.since(Standard::C99, self.tok.loc, "a designator");
        levels.truncate(1);
        if self.at(Tk::Ident) {
            self.extension(self.tok.loc, "the designator 'name:'");
            let is_valid = self.member_designator(contents, levels);
            self.expect(Tk::Colon);
            return is_valid;
        }
        let (mut is_valid, mut is_first) = (true, true);
        while matches!(self.tok.kind, Tk::Dot | Tk::LBracket) {
            if is_valid && !is_first {
                let outer = self.current(contents, levels);
                let scalar = Level { ty: outer.ty, kind: self.types.kind(outer.ty), len: 0, ..levels[0] };
                levels.push(self.enter(outer).unwrap_or(scalar));
            }
            if !is_valid {
                levels.push(Level { kind: Kind::Error, len: 0, ..levels[0] });
            }
            is_valid &= if self.eat(Tk::Dot) {
                self.member_designator(contents, levels)
            } else {
                self.index_designator(levels, ranges)
            };
            is_first = false;
        }
        // GNU C once had `[index] value`.
        if levels.len() > 1 || levels[0].kind.is_record() || self.at(Tk::Assign) {
            self.expect(Tk::Assign);
        }
        if !is_valid {
            levels.truncate(1);
        }
        is_valid
    }

    fn member_designator(&mut self, contents: &mut Contents, levels: &mut Levels) -> bool {
        let Some((name, loc)) = self.identifier() else { return false };
        let level = levels[levels.len() - 1];
        if !level.kind.is_record() {
            self.report(&WRONG_DESIGNATOR, loc)
                .arg("a member's name")
                .arg(self.show(level.ty))
                .unless(level.kind == Kind::Error);
            return false;
        }
        let Some(path) = self.find_member(level.ty, name, loc) else { return false };
        for (depth, field) in path.into_iter().enumerate() {
            if depth > 0 {
                let anonymous = self.current(contents, levels);
                levels.extend(self.enter(anonymous));
            }
            let level = levels.last_mut().expect("the base level stays");
            level.index = u64::from(field.0) - level.stride;
        }
        true
    }

    fn index_designator(&mut self, levels: &mut Levels, ranges: &mut Vec<Range>) -> bool {
        let (open, loc) = (self.bump(), self.tok.loc);
        let first = self.integer_constant("an index in an initializer");
        let last = if self.eat(Tk::Ellipsis) {
            self.extension(loc, "ranges of indices");
            self.integer_constant("an index in an initializer")
        } else {
            first
        };
        self.close(Tk::RBracket, open);
        let level = levels.last_mut().expect("the base level stays");
        let (Some((first, _)), Some((last, _))) = (first, last) else { return false };
        let bound = i128::from(level.len.min(super::declarator::MAX_OBJECT_SIZE / level.stride.max(1)));
        if level.kind != Kind::Array {
            self.report(&WRONG_DESIGNATOR, loc)
                .arg("an index")
                .arg(self.show(level.ty))
                .unless(level.kind == Kind::Error);
        } else if let Some(index) = [first, last].into_iter().find(|index| !(0..bound).contains(index)) {
            self.report(&BAD_INDEX, loc).arg(index).arg(self.show(level.ty));
        } else if first > last {
            self.report(&EMPTY_RANGE, loc);
        } else {
            level.index = last as u64;
            if first < last {
                ranges.push(Range { count: (last - first + 1) as u64, stride: level.stride });
            }
            return true;
        }
        false
    }
}

/// Moves past the subobject that has just been initialised.
#[inline]
fn advance(levels: &mut Levels) {
    let level = levels.last_mut().expect("the base level stays");
    level.index = if level.kind == Kind::Union { level.len } else { level.index + 1 };
}
