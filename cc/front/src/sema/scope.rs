//! Scopes. Each name has a slot that points at its innermost binding, so a look-up is two loads. Bindings lie on one
//! stack and remember what they hide; closing a scope pops them.

use bitflags::bitflags;

use super::Parser;
use super::globals::GlobalId;
use super::parse::attributes::{Attr, Attrs};
use crate::diag::Warning;
use crate::messages;
use crate::name::Name;
use crate::source::Loc;
use crate::tree::{Local, LocalFlags, LocalId, Scope, ScopeId};
use crate::types::{Kind, Type};

messages! {
    Warning(UnusedVariable) UNUSED_VARIABLE = "unused variable '{}'";
    Warning(UnusedParameter) UNUSED_PARAMETER = "unused parameter '{}'";
    Warning(UnusedButSetVariable) VARIABLE_ONLY_SET = "variable '{}' is set but never used";
    Warning(UnusedButSetParameter) PARAMETER_ONLY_SET = "parameter '{}' is set but never used";
    Warning(UnusedLocalTypedefs) UNUSED_TYPEDEF = "unused typedef '{}'";
    Warning(Shadow) SHADOWS = "declaration of '{}' shadows {}";
}

/// What a name means now. In each field, 0 is nothing and any other number is one more than an index.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub ordinary: u32,
    pub tag: u32,
    pub label: u32,
    /// The object or function with linkage of this name, in scope or not; for a string literal, its array.
    pub global: u32,
    /// The member that this name was last found to be.
    pub field: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub name: Name,
    pub meaning: Meaning,
    pub ty: Type,
    pub loc: Loc,
    pub attrs: Attrs,
    pub usage: Usage,
    hidden: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Local(LocalId),
    /// A parameter in a prototype, by its index in `Parser::params`. It gets a local only if an expression names it.
    Parameter(u32),
    Global(GlobalId),
    Typedef,
    /// An index into `Parser::enumerators`.
    Enumerator(u32),
    Tag,
    /// Declared by `__label__`.
    Label,
    /// A name that has been reported as undeclared.
    Undeclared,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Usage: u8 {
        const READ = 1;
        const ASSIGNED = 1 << 1;
        /// A parameter that was declared as an array.
        const WAS_ARRAY = 1 << 2;
        /// A tag whose body is being parsed, or has been.
        const DEFINED = 1 << 3;
    }
}

impl Binding {
    #[inline]
    pub fn new(name: Name, meaning: Meaning, ty: Type, loc: Loc, attrs: Attrs) -> Binding {
        Binding { name, meaning, ty, loc, attrs, usage: Usage::empty(), hidden: 0 }
    }
}

/// A block of the function being parsed. It becomes a scope of the tree when it gets its first local.
#[derive(Clone, Copy)]
pub(super) struct OpenBlock {
    scope: Option<ScopeId>,
    start: Loc,
}

impl Parser<'_> {
    /// The index of the name's binding as an ordinary identifier.
    #[inline(always)]
    pub(super) fn lookup(&self, name: Name) -> Option<usize> {
        (self.slots[name.index()].ordinary as usize).checked_sub(1)
    }

    #[inline]
    pub(super) fn lookup_in_scope(&self, name: Name) -> Option<usize> {
        self.lookup(name).filter(|&index| index >= self.scope_start)
    }

    #[inline(always)]
    pub(super) fn is_typedef(&self, name: Name) -> bool {
        self.lookup(name).is_some_and(|index| self.bindings[index].meaning == Meaning::Typedef)
    }

    #[inline]
    fn slot_for(&mut self, binding: &Binding) -> &mut u32 {
        let slot = &mut self.slots[binding.name.index()];
        match binding.meaning {
            Meaning::Tag => &mut slot.tag,
            Meaning::Label => &mut slot.label,
            _ => &mut slot.ordinary,
        }
    }

    /// Declares a name in the current scope and returns the index of the binding.
    #[inline]
    pub(super) fn bind(&mut self, mut binding: Binding) -> usize {
        let index = self.bindings.len();
        binding.hidden = std::mem::replace(self.slot_for(&binding), index as u32 + 1);
        self.bindings.push(binding);
        index
    }

    /// Opens a scope for names. The result is for `close_scope`.
    #[inline]
    pub(super) fn open_scope(&mut self) -> usize {
        self.scope_depth += 1;
        std::mem::replace(&mut self.scope_start, self.bindings.len())
    }

    #[inline]
    pub(super) fn close_scope(&mut self, outer_start: usize) {
        if self.bindings.len() > self.scope_start {
            self.pop_bindings();
        }
        self.scope_start = outer_start;
        self.scope_depth -= 1;
    }

    fn pop_bindings(&mut self) {
        for index in (self.scope_start..self.bindings.len()).rev() {
            let binding = self.bindings[index];
            *self.slot_for(&binding) = binding.hidden;
            if !binding.usage.contains(Usage::READ) && self.in_function() {
                self.warn_unused(&binding);
            }
        }
        self.bindings.truncate(self.scope_start);
    }

    fn warn_unused(&self, binding: &Binding) {
        let is_set = binding.usage.contains(Usage::ASSIGNED);
        let is_parameter =
            matches!(binding.meaning, Meaning::Local(id) if self.f[id].flags.contains(LocalFlags::PARAMETER));
        let message = match binding.meaning {
            Meaning::Local(_) if is_parameter && is_set => &PARAMETER_ONLY_SET,
            Meaning::Local(_) if is_parameter => &UNUSED_PARAMETER,
            Meaning::Local(_) if is_set => &VARIABLE_ONLY_SET,
            Meaning::Local(_) => &UNUSED_VARIABLE,
            Meaning::Global(id) if !is_set && self.global(id).is_static_local() => &UNUSED_VARIABLE,
            Meaning::Typedef => &UNUSED_TYPEDEF,
            _ => return,
        };
        let is_excused =
            binding.attrs.has(Attr::UNUSED | Attr::USED | Attr::CLEANUP) || is_set && binding.ty.is_volatile();
        // After an error, uses may have been skipped.
        if message.flag.is_some_and(|flag| self.warns(flag)) && !is_excused && !self.cx.diagnostics.has_errors() {
            self.report(message, binding.loc).arg(self.text(binding.name));
        }
    }

    /// Warns if a local declaration hides a variable or a type.
    #[inline]
    pub(super) fn warn_shadow(&self, name: Name, loc: Loc) {
        if !self.warns(Warning::Shadow) {
            return;
        }
        let Some(hidden) = self.lookup(name).map(|index| &self.bindings[index]) else { return };
        let what = match hidden.meaning {
            Meaning::Local(id) if self.f[id].flags.contains(LocalFlags::PARAMETER) => "a parameter",
            Meaning::Local(_) => "a local variable",
            Meaning::Global(id) if self.global(id).is_static_local() => "a local variable",
            Meaning::Global(_) if self.types.kind(hidden.ty) != Kind::Function => "a global variable",
            Meaning::Typedef => "a typedef",
            Meaning::Enumerator(_) => "an enumerator",
            _ => return,
        };
        if !self.cx.sources.is_system(hidden.loc) {
            self.report(&SHADOWS, loc)
                .arg(self.text(name))
                .arg(what)
                .note(hidden.loc, "the shadowed declaration is here");
        }
    }

    #[inline]
    pub(super) fn at_file_scope(&self) -> bool {
        self.scope_depth == 0
    }

    #[inline]
    pub(super) fn in_function(&self) -> bool {
        !self.blocks.is_empty()
    }

    #[inline]
    pub(super) fn open_block(&mut self, start: Loc) {
        self.blocks.push(OpenBlock { scope: None, start });
    }

    /// Closes the innermost block, whose last token has been read, and returns the scope that its code is in.
    #[inline]
    pub(super) fn close_block(&mut self) -> ScopeId {
        let inner = self.innermost_scope;
        if let Some(OpenBlock { scope: Some(id), .. }) = self.blocks.pop() {
            let scope = &mut self.f.scopes[id.index()];
            scope.end = self.previous;
            self.innermost_scope = scope.parent;
        }
        inner
    }

    /// The scope of the innermost block, which is made if need be, with those around it.
    pub(super) fn current_scope(&mut self) -> ScopeId {
        let made = self.blocks.iter().rposition(|block| block.scope.is_some()).map_or(0, |index| index + 1);
        for block in &mut self.blocks[made..] {
            self.f.scopes.push(Scope { parent: self.innermost_scope, start: block.start, end: block.start });
            self.innermost_scope = ScopeId(self.f.scopes.len() as u32 - 1);
            block.scope = Some(self.innermost_scope);
        }
        self.innermost_scope
    }

    pub(super) fn add_local(&mut self, name: Option<Name>, ty: Type, loc: Loc) -> LocalId {
        let (scope, align) = (self.current_scope(), self.types.align(ty) as u32);
        self.f.locals.push(Local { name, ty, loc, scope, align, flags: LocalFlags::empty(), register: None });
        LocalId(self.f.locals.len() as u32 - 1)
    }
}
