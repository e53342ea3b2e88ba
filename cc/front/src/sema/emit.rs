//! Deciding what reaches the output, and handing functions to the sink.
//!
//! A definition is *needed* if it is visible outside the unit, or something needed refers to it. Functions that may
//! turn out not to be, such as the static inline ones of headers, are held back until then.

use std::sync::Arc;

use rcc_ir::Visibility;

use super::Parser;
use super::globals::{Definition, Global, GlobalId, State};
use super::parse::attributes::Attr;
use super::parse::specifiers::{Specifiers, Storage};
use crate::lang::Standard;
use crate::source::Loc;
use crate::tree::{ExprKind, Function, SymbolFlags};

pub(super) struct Held {
    function: Function,
    references: Vec<GlobalId>,
}

/// The attributes that make a definition needed.
pub(super) const KEEP: Attr = Attr::USED.union(Attr::CONSTRUCTOR).union(Attr::DESTRUCTOR);

impl Parser<'_> {
    pub(super) fn define_global(&mut self, id: GlobalId, definition: Definition, loc: Loc) {
        let Global { attrs, flags, .. } = *self.global(id);
        // The real definition of an inline function may be in another library.
        let is_hidden = self.options.visibility != Visibility::Default
            && !attrs.has(Attr::VISIBILITY)
            && !flags.contains(SymbolFlags::INLINE);
        let global = self.global_mut(id);
        if global.attrs.has(Attr::ALIAS) && matches!(definition, Definition::Tentative) {
            return;
        }
        (global.definition, global.loc) = (definition, loc);
        global.flags |= if is_hidden { SymbolFlags::DEFINED | SymbolFlags::HIDDEN } else { SymbolFlags::DEFINED };
    }

    /// Notes that a function's body is about to be parsed.
    pub(super) fn begin_function(&mut self, id: GlobalId, specs: &Specifiers, loc: Loc) {
        let global = &mut self.globals[id.0 as usize];
        let is_gnu =
            self.options.gnu89_inline || self.cx.lang.standard < Standard::C99 || global.attrs.has(Attr::GNU_INLINE);
        // The real definition replaces one that was only for inlining.
        self.is_stale |= global.state.contains(State::DELIVERED);
        global.state = (global.state | State::HAS_BODY) - State::DELIVERED - State::INTRINSIC;
        global.state.set(State::GNU_EXTERN_INLINE, is_gnu && specs.is_inline && specs.storage == Storage::Extern);
        if is_gnu {
            global.state |= State::EXTERNAL_DECLARATION;
        }
        self.define_global(id, Definition::None, loc);
        self.update_inline_status(id);
    }

    /// Works out whether a function's body is only for inlining. Later declarations can change the answer.
    pub(super) fn update_inline_status(&mut self, id: GlobalId) -> bool {
        let global = self.global_mut(id);
        let is_inline_only = !global.flags.contains(SymbolFlags::INTERNAL)
            && match global.state.contains(State::GNU_EXTERN_INLINE) {
                true => !global.state.contains(State::PLAIN_INLINE),
                false => {
                    global.flags.contains(SymbolFlags::INLINE) && !global.state.contains(State::EXTERNAL_DECLARATION)
                }
            };
        global.flags.set(SymbolFlags::INLINE_ONLY, is_inline_only);
        global.flags.set(SymbolFlags::DEFINED, !is_inline_only);
        is_inline_only
    }

    /// Delivers, or holds back, the function that has just been parsed.
    pub(super) fn finish_function(&mut self, id: GlobalId) {
        self.f.symbol = self.symbol(id);
        self.f.is_lenient = self.pragmas.is_lenient || self.global(id).attrs.has(Attr::LENIENT);
        if let Some(loc) = self.body.forwards_arguments {
            self.global_mut(id).flags |= SymbolFlags::ALWAYS_INLINE;
            if !self.global(id).flags.intersects(SymbolFlags::INLINE_ONLY | SymbolFlags::INTERNAL) {
                self.unsupported(loc, "'__builtin_va_arg_pack' in a function that is not always inlined is");
            }
        }
        let Global { flags, state, attrs, .. } = *self.global(id);
        let is_inline_only = flags.contains(SymbolFlags::INLINE_ONLY);
        let may_go_unused = flags.contains(SymbolFlags::INTERNAL)
            && !attrs.has(KEEP)
            && (self.options.optimize || flags.intersects(SymbolFlags::INLINE | SymbolFlags::ALWAYS_INLINE));
        let was_needed = state.contains(State::NEEDED);
        if self.options.whole_unit
            || is_inline_only
            || may_go_unused && !was_needed
            || flags.contains(SymbolFlags::ALWAYS_INLINE)
        {
            let held = Held { function: self.f.clone(), references: self.references.clone() };
            self.global_mut(id).definition = Definition::Held(Box::new(held));
            // The calls so far had nothing to inline, and there may be no other definition for them to reach.
            self.is_stale |= was_needed && flags.contains(SymbolFlags::ALWAYS_INLINE);
            return;
        }
        self.global_mut(id).state |= State::NEEDED | State::DELIVERED;
        for index in 0..self.references.len() {
            self.need(self.references[index]);
        }
        self.f.flags = flags;
        self.f.inlinable = self.inlinable_among(&self.references);
        self.sink.function(self.types.shared(), &self.f);
    }

    /// Marks a global as needed, with all that it refers to. Held functions are delivered, callees first.
    #[inline]
    pub(super) fn need(&mut self, id: GlobalId) {
        let global = self.global_mut(id);
        let is_leaf = match &global.definition {
            Definition::Data(image, _) => image.addresses.is_empty(),
            Definition::Held(_) => false,
            Definition::None | Definition::Tentative | Definition::Inlinable(_) => true,
        };
        if is_leaf {
            global.state |= State::NEEDED;
        } else if !global.state.contains(State::NEEDED) {
            self.need_closure(id);
        }
    }

    pub(super) fn need_closure(&mut self, root: GlobalId) {
        self.global_mut(root).state -= State::NEEDED;
        let mut stack = vec![(root, false)];
        while let Some((id, is_explored)) = stack.pop() {
            if is_explored {
                self.deliver_held(id);
                continue;
            }
            if self.global(id).state.contains(State::NEEDED) {
                continue;
            }
            self.global_mut(id).state |= State::NEEDED;
            let is_unwanted = matches!(self.global(id).definition, Definition::Held(_))
                && self.update_inline_status(id)
                && !(self.options.optimize || self.global(id).flags.contains(SymbolFlags::ALWAYS_INLINE));
            match &self.global(id).definition {
                Definition::Held(held) if !is_unwanted => {
                    stack.push((id, true));
                    stack.extend(held.references.iter().rev().map(|&id| (id, false)));
                }
                Definition::Data(image, _) => {
                    let symbols = image.addresses.values().filter_map(|address| address.0.symbol);
                    stack.extend(symbols.rev().map(|symbol| (self.id_of(symbol), false)));
                }
                _ => {}
            }
        }
    }

    fn deliver_held(&mut self, id: GlobalId) {
        let Definition::Held(mut held) = std::mem::replace(&mut self.global_mut(id).definition, Definition::None)
        else {
            return;
        };
        self.global_mut(id).state |= State::DELIVERED;
        held.function.flags = self.global(id).flags;
        for node in &mut held.function.exprs {
            if let ExprKind::Global(symbol, flags) = &mut node.kind {
                *flags = self.global_of(*symbol).flags;
            }
        }
        let mut function = held.function;
        function.inlinable = self.inlinable_among(&held.references);
        let is_always_inlined = function.flags.contains(SymbolFlags::ALWAYS_INLINE);
        if !(is_always_inlined && (function.flags.contains(SymbolFlags::INLINE_ONLY) || function.forwards_arguments()))
        {
            self.sink.function(self.types.shared(), &function);
        }
        if is_always_inlined {
            self.global_mut(id).definition = Definition::Inlinable(Arc::new(function));
        }
    }

    fn inlinable_among(&self, references: &[GlobalId]) -> Vec<Arc<Function>> {
        let body = |&id: &GlobalId| match &self.global(id).definition {
            Definition::Inlinable(body) => Some(body.clone()),
            _ => None,
        };
        let mut bodies: Vec<_> = references.iter().filter_map(body).collect();
        bodies.sort_by_key(|body| body.symbol);
        bodies.dedup_by_key(|body| body.symbol);
        bodies
    }
}
