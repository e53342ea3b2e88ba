//! What lowering says about variables besides their code: their scopes for `-g`, their risk for the stack protector, and
//! which of them share a slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::{HashMap, HashSet};
use rcc_ir::{self as ir, Home, Inst, Risk, Scope, ScopeData, Value};

use super::{Lower, symbol};
use crate::tree::{Local, LocalFlags, LocalId, ScopeId};
use crate::types::{Kind, Type};

/// The least size of a character array that `-fstack-protector` guards, as in gcc.
const BUFFER_SIZE: u64 = 8;

/// A smaller array has a better chance of living in registers if its slot is its own.
const MIN_SHARED_SIZE: u64 = 64;

impl Lower<'_> {
    /// Lets arrays in blocks that do not nest use one slot, as the buffers of a macro that is used many times.
    ///
    /// The optimiser knows nothing of lifetimes, so it must see their accesses as those of one object: they have one size
    /// and one type of element. That is a scalar, since the value of a statement expression may point into an aggregate.
    pub(super) fn share_buffers(&mut self) {
        let (tree, types) = (self.tree, self.types);
        let is_buffer = |&id: &LocalId| {
            let Local { name, ty, scope, .. } = tree[id];
            scope.0 != 0
                && name.is_some()
                && types.kind(ty) == Kind::Array
                && types.size(ty) >= MIN_SHARED_SIZE
                && self.scalar(types.base(ty)).is_some()
        };
        let candidates = if self.options.optimize { tree.locals.len() as u32 } else { 0 };
        let mut buffers: Vec<LocalId> = (0..candidates).map(LocalId).filter(is_buffer).collect();
        if buffers.len() < 2 {
            return;
        }
        // Scopes are numbered in the order that they open.
        let mut last_within: Vec<u32> = (0..tree.scopes.len() as u32).collect();
        for (index, scope) in tree.scopes.iter().enumerate().rev() {
            last_within[scope.parent.index()] = last_within[scope.parent.index()].max(last_within[index]);
        }
        buffers.sort_by_key(|&id| tree[id].scope.0);
        // For each kind of buffer, the locals that have a slot, by the last scope in which it is taken.
        let mut pools = HashMap::<_, BinaryHeap<Reverse<(u32, u32)>>>::new();
        for id in buffers {
            let Local { ty, scope, align, .. } = tree[id];
            let pool = pools.entry((types.base(ty), types.size(ty), align)).or_default();
            let mut owner = id;
            if let Some(&Reverse((_, lender))) = pool.peek().filter(|first| first.0.0 < scope.0) {
                owner = LocalId(lender);
                pool.pop();
                self.tables.lenders.insert(id, owner);
            }
            pool.push(Reverse((last_within[scope.index()], owner.0)));
        }
    }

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
