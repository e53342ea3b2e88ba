//! The calls of `always_inline` functions that cannot wait for the optimiser: at `-O0`, and those
//! of functions that have no other definition or use `__builtin_va_arg_pack`.
//!
//! The callee's tree is lowered in place, with tables of its own. The code of an `artificial` one takes the call's location.

use rcc_ir::{self as ir, Inst, Value};

use super::{Lower, Tables};
use crate::tree::{Builtin, ExprId, ExprKind, Function, SymbolFlags, SymbolId};
use crate::types::{Type, TypeFlags};

impl<'a> Lower<'a> {
    /// The body to put in place of a call of `symbol`, if there is one.
    pub(super) fn body_to_inline(&mut self, symbol: SymbolId) -> Option<&'a Function> {
        let bodies = &self.tree.inlinable;
        let body = &*bodies[bodies.binary_search_by_key(&symbol, |body| body.symbol).ok()?];
        let has_no_code_of_its_own = body.flags.contains(SymbolFlags::INLINE_ONLY) || body.forwards_arguments();
        // Otherwise the optimiser inlines it.
        let must = has_no_code_of_its_own || !self.options.optimize;
        let has_label_symbols = body.labels.iter().any(|label| label.symbol.is_some());
        (must && self.may_copy(body.weight()) && !has_label_symbols && !body.uses(Builtin::VaStart)).then_some(body)
    }

    /// Whether the arguments are what the parameters expect, which they need not be without a prototype.
    pub(super) fn arguments_fit(&self, body: &Function, args: &[(Value, Type)]) -> bool {
        let shape = |ty: Type| (self.scalar(ty), self.types.size(ty));
        let count_fits = args.len() == body.params.len()
            || (args.len() > body.params.len() && self.types.info(body.ty).has(TypeFlags::VARIADIC));
        count_fits && body.params.iter().zip(args).all(|(&param, arg)| shape(body[param].ty) == shape(arg.1))
    }

    pub(super) fn inline(&mut self, body: &'a Function, args: &[(Value, Type)], ty: Type) -> Value {
        let (named, rest) = args.split_at(body.params.len());
        let copy =
            |&(value, ty): &(Value, Type)| (if self.scalar(ty).is_none() { self.spill(value, ty) } else { value }, ty);
        let rest = rest.iter().map(copy).collect();
        let saved_stack = body.uses(Builtin::Alloca).then(|| self.b.push(Inst::StackSave, ir::Type::Ptr));

        let is_hidden = body.flags.contains(SymbolFlags::ARTIFICIAL) || self.tables.is_hidden;
        let (mut tables, call) = (Tables { is_hidden, ..Tables::default() }, self.b.loc);
        tables.reset(body);
        let caller = (
            std::mem::replace(&mut self.tree, body),
            std::mem::replace(self.tables, tables),
            self.guard.take(),
            self.inlined.replace(rest),
        );
        if !is_hidden {
            self.open_scopes(call);
            // The body's first line is where a debugger stops, and the parameters should be set by then.
            self.b.loc.scope = call.scope;
        }
        for (&param, &(value, _)) in body.params.iter().zip(named) {
            let place = self.local_place(param, body[param].ty);
            self.write_plainly(&place, value);
        }
        self.stmt(body.body);
        let result = self.finish_returns();
        (self.tree, *self.tables, self.guard, self.inlined) = caller;
        self.b.loc = call;

        saved_stack.map(|saved| self.b.push(Inst::StackRestore(saved), ir::Type::Void));
        // A body that never returns a value still owes its caller one.
        result.unwrap_or_else(|| {
            if self.scalar(ty).is_none() { self.temporary(ty) } else { self.b.undef(self.value_type(ty)) }
        })
    }

    /// The arguments that `arg` stands for, if it is `__builtin_va_arg_pack()`.
    #[inline]
    pub(super) fn forwarded(&self, arg: ExprId) -> Option<&[(Value, Type)]> {
        let is_pack = matches!(self.tree[arg].kind, ExprKind::Builtin(Builtin::VaArgPack, _));
        self.inlined.as_deref().filter(|_| is_pack)
    }
}
