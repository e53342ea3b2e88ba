//! Calls from C into the class library, by which the compiler gets its intrinsics and the C library its system layer.
//!
//! The symbol's name is the method in ilasm's syntax, and the call's own signature is the C side. An object, or a struct where
//! C has a pointer, travels as a `GCHandle`, which C must release. With `try ` before the name, an exception goes to the C
//! library and the result is 0. With `optional `, only the call fails on a runtime that lacks the method, not its caller.

use super::calls::{argument, convert, managed};
use super::runtime::CAUGHT;
use super::{Id, Linker};
use crate::assembly::{Body, Compilation, ExternalName, Member, MethodId, MethodSignature, Primitive, Token, Type};
use crate::code::Op;
use crate::object::{Scalar, Signature};
use crate::opcode::*;

const TRY: &str = "try ";
const OPTIONAL: &str = "optional ";
const HANDLE: &str = "valuetype System.Runtime.InteropServices.GCHandle";

pub fn is_reference(name: &str) -> bool {
    name.contains("::")
}

pub fn catches(name: &str) -> bool {
    name.starts_with(TRY)
}

/// What a value of this type is on the stack; `None` for `void`, an object or a struct.
pub fn scalar_of(ty: &Type) -> Option<Scalar> {
    match ty {
        Type::Primitive(Primitive::Void | Primitive::String | Primitive::Object) => None,
        Type::Primitive(Primitive::I64 | Primitive::U64) => Some(Scalar::I64),
        Type::Primitive(Primitive::F32) => Some(Scalar::F32),
        Type::Primitive(Primitive::F64) => Some(Scalar::F64),
        Type::Primitive(Primitive::NativeInt) | Type::Pointer(_) | Type::Reference(_) | Type::Function(_) => {
            Some(Scalar::Pointer)
        }
        Type::Primitive(_) => Some(Scalar::I32),
        Type::Array(_) | Type::Own(_) | Type::External { .. } => None,
    }
}

/// The same, but a struct that C gives or takes as an integer is an enum.
fn scalar_for(ty: &Type, in_c: Option<Scalar>) -> Option<Scalar> {
    match ty {
        Type::External { is_struct: true, .. } => in_c.filter(|&scalar| scalar != Scalar::Pointer),
        _ => scalar_of(ty),
    }
}

impl Linker<'_> {
    pub(super) fn managed_call(&mut self, id: Id, signature: &Signature) -> (Opcode, Token) {
        let name = self.inputs.name(id);
        let takes_this = |member: &Member| member.signature.has_this && !member.is_constructor();
        let fits =
            |member: &Member| member.signature.params.len() + usize::from(takes_this(member)) == signature.params.len();
        let Some(member) = Member::parse(name.trim_start_matches(TRY).trim_start_matches(OPTIONAL)).filter(fits) else {
            self.errors.push(format!(
                "{}: '{name}' is no method, or not one for these arguments",
                self.inputs.units[id.unit].origin
            ));
            return (NOP, Token::Method(MethodId(0)));
        };
        let result = if member.is_constructor() { member.owner_type() } else { member.signature.result.clone() };
        let are_scalars = member.signature.params.iter().map(scalar_of).eq(signature.params.iter().copied().map(Some));
        if !catches(&name)
            && !name.starts_with(OPTIONAL)
            && are_scalars
            && scalar_of(&result) == signature.result
            && (result == Type::VOID || signature.result.is_some())
        {
            return self.invocation(member);
        }
        // Apart from its guard, so that a method which this runtime lacks is an exception like any other.
        let compilation = if catches(&name) { Compilation::NeverInlined } else { Compilation::Normal };
        let mut thunk = self.add_support(&member.name.clone(), managed(signature), compilation, |this, body| {
            let owner = takes_this(&member).then(|| member.owner_type());
            for (index, ty) in owner.iter().chain(&member.signature.params).enumerate() {
                let given = Some(signature.params[index]);
                body.push(argument(index));
                if let wanted @ Some(_) = scalar_for(ty, given) {
                    convert(body, given, wanted);
                    continue;
                }
                let is_struct_itself = index == 0 && owner.is_some() && member.is_of_struct;
                body.with(CALL, Token::Method(this.object_of()));
                this.with_type(body, if is_struct_itself { UNBOX } else { UNBOX_ANY }, ty.clone());
            }
            let (opcode, token) = this.invocation(member);
            body.with(opcode, token);
            match scalar_for(&result, signature.result) {
                None if result != Type::VOID && signature.result.is_none() => _ = body.op(POP),
                None if result != Type::VOID => {
                    if matches!(result, Type::External { is_struct: true, .. }) {
                        this.with_type(body, BOX, result);
                    }
                    convert(body.with(CALL, Token::Method(this.handle_of())), Some(Scalar::Pointer), signature.result);
                }
                given => convert(body, given, signature.result),
            }
            body.op(RET);
        });
        if catches(&name) {
            thunk = self.add_guard(thunk, signature);
        }
        (CALL, Token::Method(thunk))
    }

    fn add_guard(&mut self, guarded: MethodId, signature: &Signature) -> MethodId {
        self.add_support("try", managed(signature), Compilation::Normal, |this, body| {
            let guard = body.new_guard();
            let result = signature.result.map(|scalar| body.new_local(super::calls::type_of(scalar)));
            let leave = |body: &mut Body| {
                body.ops.extend(result.map(Op::Store));
                body.push(Op::Branch(LEAVE, guard.end));
            };
            body.push(Op::Label(guard.start)).ops.extend((0..signature.params.len()).map(argument));
            leave(body.with(CALL, Token::Method(guarded)));
            body.push(Op::Label(guard.filter)).op(POP).push(Op::Int(1)).op(ENDFILTER);
            body.push(Op::Label(guard.handler)).with(CALL, Token::Method(this.handle_of()));
            this.call_named(body, CAUGHT, &Signature::new(&[Scalar::Pointer], None));
            convert(body, None, signature.result);
            leave(body);
            body.push(Op::Label(guard.end)).ops.extend(result.map(Op::Load));
            body.op(RET);
        })
    }

    fn object_of(&mut self) -> MethodId {
        let method = self.runtime.object_of.unwrap_or_else(|| {
            self.add_support(
                "ObjectOf",
                MethodSignature::new(&[Type::NATIVE_INT], Type::OBJECT),
                Compilation::Normal,
                |this, body| {
                    return_if_null(body, |body| _ = body.op(LDNULL));
                    this.on_handle(body, "object", "get_Target");
                    body.op(RET);
                },
            )
        });
        *self.runtime.object_of.insert(method)
    }

    fn handle_of(&mut self) -> MethodId {
        let method = self.runtime.handle_of.unwrap_or_else(|| {
            self.add_support(
                "HandleOf",
                MethodSignature::new(&[Type::OBJECT], Type::NATIVE_INT),
                Compilation::Normal,
                |this, body| {
                    return_if_null(body, |body| _ = body.pointer(0));
                    this.new_handle(body.push(argument(0)));
                    body.op(RET);
                },
            )
        });
        *self.runtime.handle_of.insert(method)
    }

    /// Turns the object on the stack into a handle, which keeps it alive.
    pub(super) fn new_handle(&mut self, body: &mut Body) {
        self.invoke(body, &format!("{HANDLE} {HANDLE}::Alloc(object)"));
        self.invoke(body, &format!("native int {HANDLE}::ToIntPtr({HANDLE})"));
    }

    pub(super) fn release_handle(&mut self, body: &mut Body) {
        return_if_null(body, |_| {});
        self.on_handle(body, "void", "Free");
    }

    /// Calls a method of the handle in the first argument.
    fn on_handle(&mut self, body: &mut Body, result: &str, method: &str) {
        let name = Box::new(ExternalName::core(HANDLE.trim_start_matches("valuetype ")));
        let handle = body.new_local(Type::External { name, is_struct: true });
        self.invoke(body.push(argument(0)), &format!("{HANDLE} {HANDLE}::FromIntPtr(native int)"));
        self.invoke(
            body.push(Op::Store(handle)).push(Op::AddressOf(handle)),
            &format!("instance {result} {HANDLE}::{method}()"),
        );
    }
}

fn return_if_null(body: &mut Body, result: impl FnOnce(&mut Body)) {
    let is_given = body.new_label();
    result(body.push(argument(0)).push(Op::Branch(BRTRUE, is_given)));
    body.op(RET).push(Op::Label(is_given));
}
