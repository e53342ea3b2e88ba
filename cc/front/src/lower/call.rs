//! Calls.

use rcc_ir::{self as ir, AbiType, CallFlags, Inst, Signature, Value, Values};
use smallvec::SmallVec;

use super::Lower;
use super::place::Place;
use crate::tree::{ExprId, ExprKind, List, SymbolFlags};
use crate::types::{Kind, Type, TypeFlags};

impl Lower<'_> {
    /// An aggregate result goes to `destination`, or to a temporary if there is none.
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, args: List<ExprId>, destination: Option<Value>) -> Value {
        let tree = self.tree;
        let (expr, function) = (&tree[id], self.types.info(tree[callee].ty));
        let (address, mut flags, body) = match tree[callee].kind {
            ExprKind::Global(symbol, flags) => {
                (self.global_address(symbol, flags), call_flags(flags), self.body_to_inline(symbol))
            }
            _ => (self.value(callee), CallFlags::empty(), None),
        };
        let mut values = SmallVec::<[(Value, Type); 8]>::new();
        for &arg in &tree[args] {
            match self.forwarded(arg) {
                Some(rest) => values.extend_from_slice(rest),
                None => values.push((self.value(arg), tree[arg].ty)),
            }
        }
        if let Some(body) = body.filter(|body| self.arguments_fit(body, &values)) {
            return self.inline(body, &values, expr.ty);
        }
        flags.set(CallFlags::UNPROTOTYPED, function.has(TypeFlags::OLD_STYLE));
        if function.has(TypeFlags::NORETURN) {
            flags |= CallFlags::NO_RETURN;
        }
        let mut call = ir::Call { signature: Signature::new(self.abi_type(expr.ty)), args: Values::new(), flags };
        call.signature.named_params = function.has(TypeFlags::VARIADIC).then_some(function.count as u32);
        for &(value, ty) in &values {
            let (value, ty) = match self.types.passed_member(ty) {
                Some(member) => (self.read(&Place::raw(value, member)), member),
                None => (value, ty),
            };
            call.args.push(value);
            call.signature.params.push(self.abi_type(ty));
        }
        let is_aggregate = matches!(call.signature.result, AbiType::Aggregate(_));
        let destination = is_aggregate.then(|| destination.unwrap_or_else(|| self.temporary(expr.ty)));
        call.args.extend(destination);
        let statement = self.b.loc;
        self.at(expr.loc);
        let result = self.b.call(address, call);
        if flags.contains(CallFlags::NO_RETURN) {
            self.b.terminate(Inst::Unreachable);
        }
        self.b.loc = statement;
        match destination {
            Some(destination) => destination,
            None if self.types.kind(expr.ty) == Kind::BitInt => self.normalize(result, expr.ty),
            None => result,
        }
    }
}

#[inline]
fn call_flags(callee: SymbolFlags) -> CallFlags {
    let mut flags = CallFlags::empty();
    flags.set(CallFlags::NO_RETURN, callee.contains(SymbolFlags::NORETURN));
    flags.set(CallFlags::RETURNS_TWICE, callee.contains(SymbolFlags::RETURNS_TWICE));
    flags.set(CallFlags::PURE, callee.contains(SymbolFlags::PURE));
    flags.set(CallFlags::CONST, callee.contains(SymbolFlags::CONST));
    flags.set(CallFlags::BUILTIN, callee.contains(SymbolFlags::LIBRARY));
    flags.set(CallFlags::COLD, callee.contains(SymbolFlags::COLD));
    flags
}
