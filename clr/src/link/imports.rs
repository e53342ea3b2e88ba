//! P/Invoke: a function whose symbol is `LIBRARY!NAME` is that of a native library.
//!
//! Native code cannot call a managed function by its address. So an argument that points to a function is replaced by the
//! address of a delegate's stub, which is made once for each function and kept for ever.

use super::calls::{argument, managed};
use super::runtime::EXPECT_THREADS;
use super::types::{Audience, enter_c, lowered};
use super::{Id, Linker};
use crate::assembly::{
    Body, ClassId, ClassKind, Code, Compilation, FieldKind, Item, Member, MethodId, MethodSignature, Token, Type,
};
use crate::code::Op;
use crate::interface::{CType, Prototype};
use crate::object::Signature;
use crate::opcode::*;

const SEPARATOR: char = '!';
const STUB_OF: &str =
    "native int System.Runtime.InteropServices.Marshal::GetFunctionPointerForDelegate(class System.Delegate)";
const TABLE: &str = "System.Collections.Hashtable";

pub fn is_native_import(name: &[u8]) -> bool {
    name.contains(&(SEPARATOR as u8))
}

impl Linker<'_> {
    /// Gives a method in C's convention.
    pub(super) fn add_import(&mut self, id: Id) -> (MethodId, Signature) {
        let (symbol, interface) = (self.inputs.name(id), self.interface(id.unit));
        let (library, name) = symbol.rsplit_once(SEPARATOR).expect("the name was resolved as an import");
        let Some(prototype) = self.inputs.symbol(id).prototype.and_then(|ty| interface.prototype(ty)) else {
            self.errors.push(format!(
                "{}: '{symbol}' is not a function, so P/Invoke cannot bind it",
                self.inputs.units[id.unit].origin
            ));
            return (
                self.assembly.add_method(self.support_class, symbol, managed(&Signature::default())),
                Signature::default(),
            );
        };
        let native = self.signature_of(id.unit, prototype, Audience::Native);
        let import = self.add_support(name, native.clone(), Compilation::Normal, |_, _| {});
        self.assembly.method(import).code = Code::Native { library: library.to_owned(), name: name.to_owned() };

        let signature = lowered(&native, prototype.is_variadic);
        let adapter = self.add_support(name, managed(&signature), Compilation::Normal, |this, body| {
            body.ops.extend(signature.has_result_pointer.then(|| argument(0)));
            for ((ty, param), index) in native.params.iter().zip(&prototype.params).zip(signature.named()) {
                body.push(argument(index));
                if matches!(ty, Type::Own(_)) {
                    this.with_type(body, LDOBJ, ty.clone());
                } else if let CType::Pointer(target) = interface.types[param.1 as usize]
                    && let Some(callback) = interface.prototype(target)
                {
                    body.with(CALL, Token::Method(this.add_callback(id.unit, callback)));
                }
            }
            body.with(CALL, Token::Method(import));
            if signature.has_result_pointer {
                this.with_type(body, STOBJ, native.result);
            }
            body.op(RET);
        });
        (adapter, signature)
    }

    /// Gives the method that turns the address of a C function of this type into one for native code.
    fn add_callback(&mut self, unit: usize, prototype: &Prototype) -> MethodId {
        /// A pointer this near to null is a marker, such as `SIG_IGN`.
        const MARKERS: i64 = 4096;
        let signature = MethodSignature { has_this: true, ..self.signature_of(unit, prototype, Audience::Native) };
        let constructor =
            |params: &[Type]| MethodSignature { has_this: true, ..MethodSignature::new(params, Type::VOID) };
        let delegate = self.add_class("", "native_callback", ClassKind::Delegate);
        let new_delegate =
            self.assembly.add_method(delegate, ".ctor".to_owned(), constructor(&[Type::OBJECT, Type::NATIVE_INT]));
        let invoke = self.assembly.add_method(delegate, "Invoke".to_owned(), signature.clone());
        [new_delegate, invoke].into_iter().for_each(|method| self.assembly.method(method).is_public = true);

        let class = self.add_class("", "callback_target", ClassKind::Instantiable);
        let function = Token::Field(self.assembly.add_field(class, "function", Type::NATIVE_INT, FieldKind::Instance));
        let new_target = self.add_method(class, ".ctor", constructor(&[Type::NATIVE_INT]), |this, body| {
            let base = this.assembly.item(Item::Member(Member::known("instance void System.Object::.ctor()")));
            body.push(argument(0)).with(CALL, base).push(argument(0)).push(argument(1)).with(STFLD, function).op(RET);
        });
        let call = self.add_method(class, "call", signature.clone(), |this, body| {
            enter_c(body, &signature, |body| {
                this.call_indirect(body.push(argument(0)).with(LDFLD, function), &lowered(&signature, false))
            });
        });
        let known = self.add_table(class);

        self.add_method(class, "wrap", MethodSignature::new(&[Type::NATIVE_INT], Type::NATIVE_INT), |this, body| {
            let (stub, is_function, has_stub) = (body.new_local(Type::OBJECT), body.new_label(), body.new_label());
            body.push(argument(0)).offset(MARKERS).pointer(2 * MARKERS).push(Op::Branch(BGE_UN, is_function));
            body.push(argument(0)).op(RET).push(Op::Label(is_function));
            let table_and_key = |this: &mut Self, body: &mut Body| {
                this.with_type(body.with(LDSFLD, known).push(argument(0)), BOX, Type::NATIVE_INT)
            };
            table_and_key(this, body);
            this.invoke(body, &format!("instance object {TABLE}::get_Item(object)"));
            body.op(DUP).push(Op::Store(stub)).push(Op::Branch(BRTRUE, has_stub));
            this.call_named(body, EXPECT_THREADS, &Signature::default());
            body.push(argument(0)).with(NEWOBJ, Token::Method(new_target)).with(LDFTN, Token::Method(call));
            // The handle keeps the delegate even if another thread's replaces it in the table.
            this.new_handle(body.with(NEWOBJ, Token::Method(new_delegate)).op(DUP).push(Op::Store(stub)));
            table_and_key(this, body.op(POP));
            this.invoke(body.push(Op::Load(stub)), &format!("instance void {TABLE}::set_Item(object, object)"));
            this.with_type(body.push(Op::Label(has_stub)).push(Op::Load(stub)), CASTCLASS, Type::Own(delegate));
            this.invoke(body, STUB_OF);
            body.op(RET);
        })
    }

    /// A static hash table that threads may share.
    fn add_table(&mut self, class: ClassId) -> Token {
        let constructor = &format!("instance void {TABLE}::.ctor()");
        let field = Token::Field(self.assembly.add_field(
            class,
            "known",
            Member::known(constructor).owner_type(),
            FieldKind::Fixed,
        ));
        self.add_method(class, ".cctor", MethodSignature::new(&[], Type::VOID), |this, body| {
            this.invoke(body, constructor);
            this.invoke(body, &format!("class {TABLE} {TABLE}::Synchronized(class {TABLE})"));
            body.with(STSFLD, field).op(RET);
        });
        field
    }
}
