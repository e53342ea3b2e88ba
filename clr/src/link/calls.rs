//! Calls between C functions, and the thunks for those whose signature is not their callee's.
//!
//! The runtime matches signatures exactly, and C does not: a call may have no prototype, or a harmlessly wrong one.

use super::Linker;
use super::reach::Target;
use super::runtime::Builtin;
use crate::assembly::{
    Body, Compilation, ExternalName, Item, Member, MethodId, MethodSignature, Primitive, Token, Type,
};
use crate::code::{Op, Variable};
use crate::object::{Scalar, Signature, VARIADIC_ALIGN};
use crate::opcode::*;

/// Room for a struct that is returned to a caller that expects none.
const DISCARDED_RESULT: u32 = 4096;

pub fn type_of(scalar: Scalar) -> Type {
    Type::Primitive(match scalar {
        Scalar::I32 => Primitive::I32,
        Scalar::I64 => Primitive::I64,
        Scalar::Pointer => Primitive::NativeInt,
        Scalar::F32 => Primitive::F32,
        Scalar::F64 => Primitive::F64,
    })
}

pub fn managed(signature: &Signature) -> MethodSignature {
    let params = signature.params.iter().copied().map(type_of).collect();
    MethodSignature { has_this: false, result: signature.result.map_or(Type::VOID, type_of), params }
}

/// Makes the value on the stack, if there is one, what is wanted. A value that is missing is zero.
pub fn convert(body: &mut Body, given: Option<Scalar>, wanted: Option<Scalar>) {
    match (given, wanted) {
        _ if given == wanted => {}
        (_, None) => _ = body.op(POP),
        (None, _) => convert(body.push(Op::Int(0)), Some(Scalar::I32), wanted),
        (_, Some(wanted)) => _ = body.op(wanted.conversion()),
    }
}

pub fn argument(index: usize) -> Op<(Opcode, Token)> {
    Op::Load(Variable::Argument(index as u16))
}

impl Linker<'_> {
    /// Calls with the arguments that are on the stack.
    pub(super) fn call(&mut self, body: &mut Body, target: Target, signature: &Signature) {
        let (opcode, token) = match target {
            Target::Data(_) | Target::Number(_) | Target::Bound(_) | Target::Builtin(Builtin::Image) => {
                self.address(body, target, 0);
                return self.call_indirect(body, signature);
            }
            Target::External(id) => return self.call_external(body, "Functions", &self.inputs.name(id), signature),
            Target::Function(_) if self.callees[&target].1 == *signature => {
                (CALL, Token::Method(self.callees[&target].0))
            }
            _ => self.adapted_call(target, signature),
        };
        body.with(opcode, token);
    }

    /// Calls a function of the C library.
    pub(super) fn call_named(&mut self, body: &mut Body, name: &str, signature: &Signature) {
        match (self.inputs.find)(name.as_bytes()) {
            Some(id) => self.call(body, self.reached.target(id), signature),
            None => self.call_external(body, "Functions", name, signature),
        }
    }

    pub(super) fn call_indirect(&mut self, body: &mut Body, signature: &Signature) {
        body.with(CALLI, self.assembly.item(Item::Signature(managed(signature))));
    }

    pub(super) fn call_external(&mut self, body: &mut Body, class: &str, name: &str, signature: &Signature) {
        let owner = ExternalName { assembly: "externals".to_owned(), name: class.to_owned() };
        let member = Member { owner, is_of_struct: false, name: name.to_owned(), signature: managed(signature) };
        body.with(CALL, self.assembly.item(Item::Member(member)));
    }

    /// The method for a function, builtin or native import.
    pub(super) fn callee(&mut self, target: Target) -> (MethodId, Signature) {
        if !self.callees.contains_key(&target) {
            let made = match target {
                Target::Builtin(builtin) => (self.add_builtin(builtin), builtin.signature()),
                Target::Native(id) => self.add_import(id),
                _ => unreachable!("functions are declared first, and the rest have no method"),
            };
            self.callees.insert(target, made);
        }
        self.callees[&target].clone()
    }

    fn adapted_call(&mut self, target: Target, signature: &Signature) -> (Opcode, Token) {
        let key = (target, signature.clone());
        if let Some(&known) = self.calls.get(&key) {
            return known;
        }
        let call = match target {
            Target::Managed(id) => self.managed_call(id, signature),
            _ => match self.callee(target) {
                (method, expected) if expected == *signature => (CALL, Token::Method(method)),
                (method, expected) => (CALL, Token::Method(self.add_thunk(signature, method, &expected))),
            },
        };
        *self.calls.entry(key).or_insert(call)
    }

    fn add_thunk(&mut self, given: &Signature, callee: MethodId, expected: &Signature) -> MethodId {
        let name = self.assembly.method(callee).name.clone();
        self.add_support(&name, managed(given), Compilation::AlwaysInlined, |this, body| {
            body.max_stack = (expected.params.len() as u16).saturating_add(4);
            let mut block = |body: &mut Body, size: u32| {
                let local = body.new_local(this.block(size));
                move |body: &mut Body| _ = body.push(Op::AddressOf(local)).op(CONV_U)
            };
            match (expected.has_result_pointer, given.has_result_pointer) {
                (true, true) => _ = body.push(argument(0)),
                (true, false) => block(body, DISCARDED_RESULT)(body),
                (false, _) => {}
            }
            let (mut named, mut unnamed) = (given.named(), (0..).step_by(VARIADIC_ALIGN as usize));
            let mut next_unnamed =
                |body: &mut Body| _ = body.push(argument(given.params.len() - 1)).offset(unnamed.next().unwrap_or(0));
            for &wanted in &expected.params[expected.named()] {
                match named.next() {
                    Some(index) => convert(body.push(argument(index)), Some(given.params[index]), Some(wanted)),
                    None if given.is_variadic => {
                        next_unnamed(body);
                        body.op(wanted.load());
                    }
                    None => convert(body, None, Some(wanted)),
                }
            }
            if expected.is_variadic && given.is_variadic && named.is_empty() {
                next_unnamed(body);
            } else if expected.is_variadic {
                let buffer = block(body, named.len() as u32 * VARIADIC_ALIGN as u32);
                for (index, offset) in named.zip((0..).step_by(VARIADIC_ALIGN as usize)) {
                    buffer(body);
                    body.offset(offset).push(argument(index)).op(given.params[index].store());
                }
                buffer(body);
            }
            convert(body.with(CALL, Token::Method(callee)), expected.result, given.result);
            body.op(RET);
        })
    }
}
