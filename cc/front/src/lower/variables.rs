//! What lowering says about variables besides their code: their scopes for `-g`, and their risk for the stack protector.

use hashbrown::HashSet;
use rcc_ir::{self as ir, Home, Inst, Risk, Scope, ScopeData, Value};

use super::{Lower, symbol};
use crate::tree::{LocalFlags, LocalId, ScopeId};
use crate::types::{Kind, Type};

/// The least size of a character array that `-fstack-protector` guards, as in gcc.
const BUFFER_SIZE: u64 = 8;

impl Lower<'_> {
    /// Gives each block of the current tree a scope. `call` is where the tree is inlined, if it is.
    pub(super) fn open_scopes(&mut self, call: ir::Loc) {
        if !self.options.debug {
            return;
        }
        let scopes = &mut self.b.func.debug.scopes;
        let first = scopes.len() as u32;
        for (scope, block) in self.tree.scopes.iter().zip(0..) {
            let parent = if block == 0 { call.scope } else { Scope::from_u32(first + scope.parent.0) };
            scopes.push(ScopeData { parent, function: symbol(self.tree.symbol), block, call: call.source });
        }
        self.tables.first_scope = Some(first);
        self.b.loc.scope = Scope::from_u32(first);
    }

    #[inline]
    pub(super) fn enter_scope(&mut self, scope: ScopeId) {
        if let Some(first) = self.tables.first_scope {
            // A block that comes before the declarations around it names a scope too far out.
            self.b.loc.scope = self.b.loc.scope.max(Scope::from_u32(first + scope.0));
        }
    }

    /// Describes the slot that has just been made for a local.
    #[inline]
    pub(super) fn describe_home(&mut self, id: LocalId, home: Value) {
        let (local, Inst::SlotAddr { slot, .. }) = (&self.tree[id], self.b.func[home]) else { return };
        if let Some(first) = self.tables.first_scope {
            let scope = Scope::from_u32(first + local.scope.0);
            self.b.func.debug.add(ir::Variable { scope, local: id.0, home: Home::Slot(slot) });
        }
        if self.options.stack_protector {
            let addressed = if local.flags.contains(LocalFlags::ADDRESS_TAKEN) { Risk::Addressed } else { Risk::None };
            self.b.func.slots[slot].risk = self.risk_of(local.ty).max(addressed);
        }
    }

    fn risk_of(&self, ty: Type) -> Risk {
        let types = self.types;
        let can_hold_arrays = |&ty: &Type| types.kind(ty) == Kind::Array || types.kind(ty).is_record();
        let mut pending: Vec<Type> = Some(ty).into_iter().filter(can_hold_arrays).collect();
        let (mut risk, mut seen) = (Risk::None, HashSet::new());
        while let Some(ty) = pending.pop() {
            if types.kind(ty) == Kind::Array {
                let element = types.base(ty);
                if matches!(types.kind(element), Kind::Char | Kind::SChar | Kind::UChar)
                    && types.size(ty) >= BUFFER_SIZE
                {
                    return Risk::Buffer;
                }
                risk = Risk::Array;
                pending.extend(Some(element).filter(can_hold_arrays));
            } else if seen.insert(types.record_index(ty)) {
                pending.extend(types.fields(ty).iter().map(|field| field.ty).filter(can_hold_arrays));
            }
        }
        risk
    }
}
