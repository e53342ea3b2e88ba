//! Builtins that concern the layout of memory: variable arguments, offsets and sizes of objects, and vector lanes.

use super::Call;
use crate::messages;
use crate::sema::Parser;
use crate::sema::check::access::NO_ADDRESS;
use crate::sema::check::assign::Purpose;
use crate::sema::contents::Subobject;
use crate::sema::operand::{Operand, Saved};
use crate::source::Loc;
use crate::target::{Arch, VaList};
use crate::token::Tk;
use crate::tree::{BinaryOp, Builtin, CompareOp, ExprId, ExprKind, ScopeId};
use crate::types::layout::{Member, RecordOptions, lay_out};
use crate::types::{Kind, Type, TypeFlags};

messages! {
    Error NOT_VARIADIC = "'va_start' is used in a function that has no '...'";
    Error BAD_VA_TYPE = "'va_arg' cannot read a value of type {}";
    Warning(Varargs) PROMOTED_TYPE = "{} is promoted to {} when it is passed through '...'";
    Warning(Varargs) NOT_LAST_PARAMETER = "the second argument of 'va_start' is not the last named parameter";
    Error NOT_RECORD = "'offsetof' needs a struct or union, not {}";
}

impl Parser<'_> {
    /// The type `__builtin_va_list`.
    pub(in crate::sema) fn va_list(&mut self) -> Type {
        if let Some(ty) = self.va_list {
            return ty;
        }
        const POINTER: Type = Type::VOID_POINTER;
        let ty = match self.types.target.va_list {
            VaList::VoidPointer => POINTER,
            VaList::CharPointer => self.types.pointer_to(Type::CHAR),
            VaList::SysV => {
                let record = self.opaque_record(&[Type::UINT, Type::UINT, POINTER, POINTER]);
                self.types.array_of(record, Some(1))
            }
            VaList::Aapcs => self.opaque_record(&[POINTER, POINTER, POINTER, Type::INT, Type::INT]),
        };
        *self.va_list.insert(ty)
    }

    fn opaque_record(&mut self, members: &[Type]) -> Type {
        let record = self.types.declare_record(Kind::Struct, Some(crate::name::Name::VA_LIST_TAG), Loc::NONE);
        let members: Vec<Member> = members.iter().map(|&ty| Member::plain(None, ty, Loc::NONE)).collect();
        let mut fields = Vec::new();
        let body = lay_out(&self.types, &members, RecordOptions::default(), &mut fields);
        self.types.complete_record(record, &fields, body);
        record
    }

    /// Where `va_list` is an array, a parameter of that type is already the address.
    pub(super) fn va_list_address(&mut self, e: Operand, call: &Call) -> Option<Operand> {
        let list = self.va_list();
        if self.types.kind(list) == Kind::Array {
            let pointer = self.value(e);
            if self.kind(pointer) == Kind::Pointer
                && self.types.compatible_unqualified(self.types.base(pointer.ty), self.types.base(list))
            {
                return Some(pointer);
            }
        } else if self.types.compatible_unqualified(e.ty, list) && e.has(Operand::LVALUE) {
            return Some(self.address(e, Type::VOID_POINTER, call.loc));
        }
        self.bad_argument(call, 0, e, "a 'va_list'")
    }

    pub(super) fn va_start(&mut self, call: &Call) -> Option<Operand> {
        let list = self.assignment_expression();
        while self.eat(Tk::Comma) {
            let named = self.dead_if(true, Self::assignment_expression);
            let is_last =
                matches!(self.expr(named).kind, ExprKind::Local(local) if self.f.params.last() == Some(&local));
            self.report(&NOT_LAST_PARAMETER, self.expr(named).loc)
                .unless(is_last || named.is_constant() || self.is_invalid(named) || self.is_c23());
        }
        if !self.in_function() || !self.types.info(self.f.ty).has(TypeFlags::VARIADIC) {
            self.report(&NOT_VARIADIC, call.loc);
        }
        let address = self.va_list_address(list, call)?;
        Some(self.builtin_node(Builtin::VaStart, &[address], Type::VOID, call.loc))
    }

    pub(super) fn va_arg(&mut self, call: &Call) -> Option<Operand> {
        let list = self.assignment_expression();
        self.expect(Tk::Comma);
        let (loc, ty) = (self.tok.loc, self.type_name().unqualified());
        let address = self.va_list_address(list, call)?;
        let passed = match self.types.kind(ty) {
            kind if !self.types.is_complete(ty) || kind >= Kind::Array || self.types.has_variable_size(ty) => {
                self.report(&BAD_VA_TYPE, loc).arg(self.show(ty)).unless(kind == Kind::Error);
                return None;
            }
            Kind::Float => Type::DOUBLE,
            kind if kind < Kind::Int => Type::INT,
            _ => ty,
        };
        if passed != ty {
            self.report(&PROMOTED_TYPE, loc).arg(self.show(ty)).arg(self.show(passed));
        }
        let value = self.builtin_node(Builtin::VaArg, &[address], passed, call.loc);
        Some(self.convert(value, ty))
    }

    pub(super) fn alloca(&mut self, size: Operand, align: i128, loc: Loc) -> Operand {
        let args = [self.coerce(size, Type::SIZE, Purpose::Initialize), self.constant(align, Type::SIZE, loc)];
        self.builtin_node(Builtin::Alloca, &args, Type::VOID_POINTER, loc)
    }

    /// The x86 keeps its instruction cache coherent by itself.
    pub(super) fn clear_cache(&mut self, call: &Call) -> Option<Operand> {
        let range: [Operand; 2] = self.exactly(call)?;
        if self.types.target.arch == Arch::X86_64 {
            range.into_iter().for_each(|e| self.keep_effects(e));
            return Some(self.builtin_node(Builtin::SignalFence, &[], Type::VOID, call.loc));
        }
        let callee = self.library_function("__clear_cache", call.loc);
        self.arguments.extend(range);
        Some(self.call(callee, self.arguments.len() - 2, call.loc))
    }

    /// GCC's buffer has only five words, so it gets the address of a real `jmp_buf`, which lives in this frame.
    pub(super) fn setjmp(&mut self, call: &Call) -> Option<Operand> {
        const JMP_BUF_WORDS: u64 = 64;
        let ([buffer], loc) = (self.exactly(call)?, call.loc);
        let ty = self.types.array_of(Type::LONG, Some(JMP_BUF_WORDS));
        let local = self.add_local(None, ty, loc);
        self.f.locals[local.index()].scope = ScopeId(0);
        let (buffer, state) = (self.any_pointer(buffer), self.local_place(local, loc));
        let state = self.value(state);
        let store = self.store_through(buffer, Type::VOID_POINTER, state, loc);
        let callee = self.library_function("_setjmp", loc);
        self.arguments.push(store);
        Some(self.call(callee, self.arguments.len() - 1, loc))
    }

    pub(super) fn longjmp(&mut self, call: &Call) -> Option<Operand> {
        let ([buffer, value], loc) = (self.exactly(call)?, call.loc);
        let (buffer, callee) = (self.any_pointer(buffer), self.library_function("_longjmp", loc));
        let state = self.pointee(buffer, Type::VOID_POINTER, loc);
        self.arguments.extend([state, value]);
        Some(self.call(callee, self.arguments.len() - 2, loc))
    }

    /// type-name ',' identifier ('.' identifier | '[' expression ']')*, as the address of a member at address zero.
    pub(super) fn offsetof(&mut self, call: &Call) -> Option<Operand> {
        let (loc, ty) = (call.loc, self.type_name());
        self.expect(Tk::Comma);
        if !self.types.kind(ty).is_record() && self.types.kind(ty) != Kind::Error {
            self.report(&NOT_RECORD, loc).arg(self.show(ty));
        }
        let mut place = if self.types.kind(ty).is_record() {
            let null = self.constant(0, Type::VOID_POINTER, loc);
            self.pointee(null, ty, loc)
        } else {
            self.invalid(loc)
        };
        loop {
            let (name, at) = self.identifier()?;
            place = self.member(place, false, name, at);
            while self.at(Tk::LBracket) {
                let (open, index) = (self.bump(), self.expression());
                self.close(Tk::RBracket, open);
                place = self.subscript(place, index, open);
            }
            if !self.eat(Tk::Dot) {
                break;
            }
        }
        if place.has(Operand::BIT_FIELD) {
            self.report(&NO_ADDRESS, self.expr(place).loc).arg("a bit-field");
        }
        let address = Some(place)
            .filter(|&place| !self.is_invalid(place))
            .map(|place| self.address(place, Type::VOID_POINTER, loc))?;
        Some(self.convert(address, Type::SIZE))
    }

    /// `(pointer, mode)`: the bytes left in the object, if that can be told.
    pub(super) fn object_size(&mut self, call: &Call) -> Option<Operand> {
        let pointer = self.dead_if(true, |parser| {
            let e = parser.assignment_expression();
            parser.value(e)
        });
        self.expect(Tk::Comma);
        let (mode, _) = self.integer_constant("the mode of '__builtin_object_size'")?;
        let size =
            Some(pointer.id()).filter(|&id| !self.has_effects(id)).and_then(|id| self.bytes_left(id, mode & 1 != 0));
        // A pointer variable, such as the parameter of one of glibc's checking wrappers, is left to the optimiser.
        let is_variable = matches!(self.expr(pointer).kind, ExprKind::Local(_)) && self.kind(pointer) == Kind::Pointer;
        if is_variable && mode & 2 == 0 && self.options.optimize && !self.has_effects(pointer.id()) {
            return Some(self.builtin_node(Builtin::ObjectSize, &[pointer], Type::SIZE, call.loc));
        }
        Some(self.constant(size.unwrap_or(if mode & 2 == 0 { u64::MAX } else { 0 }).into(), Type::SIZE, call.loc))
    }

    /// From a pointer to the end of its object or, if `innermost`, of its member.
    fn bytes_left(&self, pointer: ExprId, innermost: bool) -> Option<u64> {
        match self.f[pointer].kind {
            ExprKind::Address(place) => self.bytes_from(place, innermost),
            ExprKind::Offset { pointer, index, scale, subtract: false } => {
                let skipped = u64::try_from(self.as_integer(self.operand(index))?).ok()?.checked_mul(scale.into())?;
                Some(self.bytes_left(pointer, innermost)?.saturating_sub(skipped))
            }
            _ => None,
        }
    }

    fn bytes_from(&self, place: ExprId, innermost: bool) -> Option<u64> {
        let ty = self.f[place].ty;
        let is_open_ended =
            self.types.kind(ty).is_record() && self.types.body(ty).is_some_and(|body| body.has_flexible_array);
        let size =
            Some(self.types.size(ty)).filter(|&size| size > 0 && self.types.kind(ty) < Kind::Vla && !is_open_ended);
        match self.f[place].kind {
            ExprKind::Local(_) | ExprKind::Global(..) => size,
            ExprKind::Deref(pointer) => self.bytes_left(pointer, innermost),
            ExprKind::Member(record, field) => {
                let whole = self.bytes_from(record, false)?.saturating_sub(self.types.field(field).offset);
                if innermost { size } else { Some(whole) }
            }
            _ => None,
        }
    }

    fn vector_argument(&mut self, call: &Call, index: usize, e: Operand) -> Option<Saved> {
        let value = self.value(e);
        if self.kind(value) == Kind::Vector {
            Some(self.save(value))
        } else {
            self.bad_argument(call, index, value, "a vector")
        }
    }

    fn lane(&mut self, vector: Saved, index: Operand, loc: Loc) -> Operand {
        let (whole, index) = (self.load(vector), self.convert(index, Type::LONG));
        self.node(ExprKind::Lane { vector: whole.id(), index: index.id() }, self.types.base(vector.ty), loc)
    }

    /// The vector of type `ty` whose lanes `lane` makes.
    fn build_vector(
        &mut self,
        ty: Type,
        loc: Loc,
        mut lane: impl FnMut(&mut Self, Operand) -> Option<Operand>,
    ) -> Option<Operand> {
        let (element, mut lanes) = (self.types.base(ty), Vec::new());
        for index in 0..self.types.info(ty).count {
            let position = self.constant(index.into(), Type::LONG, loc);
            let value = lane(self, position)?;
            lanes.push((
                Subobject { ty: element, offset: index * self.types.size(element), bit_field: None },
                self.convert(value, element),
            ));
        }
        Some(self.aggregate(ty, &lanes, loc))
    }

    /// `(vector, type)`: converts each lane.
    pub(super) fn convert_vector(&mut self, call: &Call) -> Option<Operand> {
        let e = self.assignment_expression();
        self.expect(Tk::Comma);
        let (ty, vector) = (self.type_name().unqualified(), self.vector_argument(call, 0, e)?);
        if self.types.kind(ty) != Kind::Vector || self.types.info(ty).count != self.types.info(vector.ty).count {
            return self.bad_argument(call, 0, e, "a vector with as many lanes as the type");
        }
        self.build_vector(ty, call.loc, |parser, index| Some(parser.lane(vector, index, call.loc)))
    }

    /// `(a, mask)` or `(a, b, mask)`: each lane of the mask picks a lane of `a` and then `b`.
    pub(super) fn shuffle(&mut self, call: &Call) -> Option<Operand> {
        self.check_count(call, 2, 3)?;
        let vectors = call
            .args
            .iter()
            .enumerate()
            .map(|(index, &e)| self.vector_argument(call, index, e))
            .collect::<Option<Vec<_>>>()?;
        let (a, b, mask, loc) = (vectors[0], vectors[vectors.len() - 2], vectors[vectors.len() - 1], call.loc);
        let count = self.types.info(a.ty).count;
        if !self.types.compatible(a.ty, b.ty)
            || self.types.info(mask.ty).count != count
            || self.types.kind(self.types.base(mask.ty)).is_float()
        {
            return self.bad_argument(
                call,
                vectors.len() - 1,
                call.args[vectors.len() - 1],
                "a vector of integers with as many lanes as the others",
            );
        }
        self.build_vector(a.ty, loc, |parser, index| {
            let choice = parser.lane(mask, index, loc);
            let choice = parser.saved_as(choice, Type::LONG, loc);
            let [from_a, from_b] = [a, b].map(|vector| {
                let index = parser.compute(BinaryOp::And, choice, count as i32 - 1, loc);
                parser.lane(vector, index, loc)
            });
            let half = parser.compute(BinaryOp::And, choice, count as i32, loc);
            let is_first = parser.holds(CompareOp::Eq, half, 0, loc);
            Some(parser.either(is_first, from_a, from_b, loc))
        })
    }

    /// `(a, b, indices...)`, with constant indices.
    pub(super) fn shuffle_vector(&mut self, call: &Call) -> Option<Operand> {
        self.check_count(call, 3, usize::MAX)?;
        let (a, b) = (self.vector_argument(call, 0, call.args[0])?, self.vector_argument(call, 1, call.args[1])?);
        let (lanes, [a_count, b_count]) =
            (call.args.len() as u64 - 2, [a, b].map(|vector| i128::from(self.types.info(vector.ty).count)));
        if !lanes.is_power_of_two() || self.types.base(a.ty) != self.types.base(b.ty) {
            return self.bad_argument(
                call,
                1,
                call.args[1],
                "a vector with the lanes of the first, followed by a power of two of indices",
            );
        }
        let ty = self.types.vector_of(self.types.base(a.ty), lanes);
        self.build_vector(ty, call.loc, |parser, position| {
            let choice = parser
                .constant_argument(call, parser.constant_value(position) as usize + 2, -1..=a_count + b_count - 1)?
                .max(0);
            let (vector, index) = if choice < a_count { (a, choice) } else { (b, choice - a_count) };
            let index = parser.constant(index, Type::LONG, call.loc);
            Some(parser.lane(vector, index, call.loc))
        })
    }
}
