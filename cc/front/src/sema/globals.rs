//! Functions and objects with static storage: their declarations, linkage and definitions.
//!
//! Every declared one is a [`Global`], but only those that the unit names or defines get a symbol, so that the
//! thousands of prototypes in headers cost the later stages nothing.

use bitflags::bitflags;

use super::Parser;
use super::constant::image::Image;
use super::emit::Held;
use super::operand::Operand;
use super::parse::attributes::{Attr, Attrs};
use super::parse::declaration::{CONFLICTING_TYPES, DIFFERENT_KIND, VARIABLE_SIZE};
use super::parse::declarator::Declarator;
use super::parse::specifiers::{Specifiers, Storage};
use super::scope::{Binding, Meaning};
use crate::diag::Warning;
use crate::lang::Standard;
use crate::messages;
use crate::name::Name;
use crate::source::Loc;
use crate::tree::{ExprKind, SymbolFlags, SymbolId};
use crate::types::{Kind, Qualifiers, Type, TypeFlags};

messages! {
    Error LINKAGE_MISMATCH = "{} declaration of '{}' follows a {} one";
    Error WEAK_STATIC = "'{}' is static, so it cannot be weak";
    Pedantic(ImplicitFunctionDeclaration) IMPLICIT_FUNCTION = "implicit declaration of the function '{}'";
    Error UNDECLARED_FUNCTION = "call of the undeclared function '{}'; C23 has no implicit declarations";
    Pedantic IMPLICIT_CONFLICT = "'{}' was implicitly declared to return 'int'";
    Warning(RedundantDecls) REDUNDANT = "redundant redeclaration of '{}'";
    Warning(NestedExterns) NESTED_EXTERN = "'extern' declaration of '{}' inside a function";
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct GlobalId(pub u32);

pub(super) struct Global {
    pub name: Option<Name>,
    /// The composite of all its declarations.
    pub ty: Type,
    /// The definition or, until there is one, the first declaration.
    pub loc: Loc,
    pub flags: SymbolFlags,
    pub state: State,
    pub attrs: Attrs,
    pub symbol: Option<SymbolId>,
    pub definition: Definition,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct State: u16 {
        /// The output refers to it, or must define it.
        const NEEDED = 1;
        /// An expression names it, evaluated or not.
        const NAMED = 1 << 1;
        /// So far it has been declared only by being called.
        const IMPLICIT = 1 << 2;
        /// Its parameters are those of the standard function of its name, which the program may yet overrule.
        const LIBRARY_TYPE = 1 << 3;
        /// A standard function whose calls the checker may expand.
        const INTRINSIC = 1 << 4;
        const STRING = 1 << 5;
        /// A compound literal, or the template of a local.
        const LITERAL = 1 << 6;
        const STATIC_LOCAL = 1 << 7;
        const LABEL = 1 << 8;
        const CONSTEXPR = 1 << 9;
        const HAS_BODY = 1 << 10;
        /// A declaration at file scope lacks `inline` or has `extern` (C17 6.7.4p7).
        const EXTERNAL_DECLARATION = 1 << 11;
        /// A declaration has `inline` without `extern`, which under gnu89 rules asks for a real definition.
        const PLAIN_INLINE = 1 << 12;
        /// Its body is a gnu89 `extern inline`.
        const GNU_EXTERN_INLINE = 1 << 13;
        /// The sink has had its body.
        const DELIVERED = 1 << 14;
    }
}

pub(super) enum Definition {
    None,
    Tentative,
    /// The contents, and how far they reach: past the type's size if they fill a flexible array member.
    Data(Box<Image>, u64),
    /// A function that is not known to be needed yet.
    Held(Box<Held>),
    /// An `always_inline` function that has been delivered. Its callers take the body along.
    Inlinable(std::sync::Arc<crate::tree::Function>),
}

impl Global {
    pub fn is_static_local(&self) -> bool {
        self.state.contains(State::STATIC_LOCAL)
    }

    pub fn is_label(&self) -> bool {
        self.state.contains(State::LABEL)
    }

    /// The contents, if a constant expression may read them.
    pub fn constant_image(&self) -> Option<&Image> {
        let is_constant = self.ty.is_const() && !self.ty.is_volatile() && !self.flags.contains(SymbolFlags::WEAK);
        match &self.definition {
            Definition::Data(image, _) if is_constant || self.state.intersects(State::STRING | State::LITERAL) => {
                Some(image)
            }
            _ => None,
        }
    }
}

const FLAGS_FROM_ATTRIBUTES: [(Attr, SymbolFlags); 12] = [
    (Attr::WEAK.union(Attr::WEAKREF), SymbolFlags::WEAK),
    (Attr::NORETURN, SymbolFlags::NORETURN),
    (Attr::RETURNS_TWICE, SymbolFlags::RETURNS_TWICE),
    (Attr::ALWAYS_INLINE, SymbolFlags::ALWAYS_INLINE),
    (Attr::NOINLINE, SymbolFlags::NOINLINE),
    (Attr::COLD, SymbolFlags::COLD),
    (Attr::ARTIFICIAL, SymbolFlags::ARTIFICIAL),
    (Attr::STACK_PROTECT, SymbolFlags::STACK_PROTECT),
    (Attr::NO_STACK_PROTECTOR, SymbolFlags::NO_STACK_PROTECTOR),
    (Attr::CONST, SymbolFlags::CONST),
    (Attr::PURE, SymbolFlags::PURE),
    (Attr::NAKED, SymbolFlags::NAKED.union(SymbolFlags::NOINLINE)),
];

impl Parser<'_> {
    #[inline]
    pub(super) fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.0 as usize]
    }

    #[inline]
    pub(super) fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id.0 as usize]
    }

    #[inline]
    pub(super) fn id_of(&self, symbol: SymbolId) -> GlobalId {
        self.symbols[symbol.0 as usize - self.module.symbols.len()]
    }

    #[inline]
    pub(super) fn global_of(&self, symbol: SymbolId) -> &Global {
        self.global(self.id_of(symbol))
    }

    pub(super) fn linked_global(&self, name: Name) -> Option<GlobalId> {
        self.slots[name.index()].global.checked_sub(1).map(GlobalId)
    }

    pub(super) fn link_global(&mut self, name: Name, id: GlobalId) {
        self.slots[name.index()].global = id.0 + 1;
    }

    pub(super) fn add_global(
        &mut self,
        name: Option<Name>,
        ty: Type,
        loc: Loc,
        flags: SymbolFlags,
        state: State,
    ) -> GlobalId {
        self.globals.push(Global {
            name,
            ty,
            loc,
            flags,
            state,
            attrs: Attrs::default(),
            symbol: None,
            definition: Definition::None,
        });
        GlobalId(self.globals.len() as u32 - 1)
    }

    fn add_anonymous(&mut self, ty: Type, state: State, definition: Definition, loc: Loc) -> GlobalId {
        let id = self.add_global(None, ty, loc, SymbolFlags::INTERNAL | SymbolFlags::DEFINED, state);
        self.global_mut(id).definition = definition;
        id
    }

    /// The array of a string literal. `bytes` lacks the terminator.
    pub(super) fn add_string(&mut self, mut bytes: Vec<u8>, mut unit: Type, loc: Loc) -> GlobalId {
        let size = self.types.size(unit);
        bytes.resize(bytes.len() + size as usize, 0);
        if self.warns(Warning::WriteStrings) {
            unit = unit.with(Qualifiers::CONST);
        }
        let (len, image) = (bytes.len() as u64, Image { bytes, ..Image::default() });
        let ty = self.types.array_of(unit, Some(len / size));
        self.add_anonymous(ty, State::STRING, Definition::Data(Box::new(image), len), loc)
    }

    /// The bytes of an operand that is a string literal, with the terminator.
    pub(super) fn string_bytes(&self, e: Operand) -> Option<&[u8]> {
        let ExprKind::Global(symbol, _) = self.expr(e).kind else { return None };
        let global = Some(self.global_of(symbol)).filter(|global| global.state.contains(State::STRING))?;
        Some(&global.constant_image()?.bytes)
    }

    /// The bytes, up to the first zero, that a pointer into a narrow string literal points to.
    pub(super) fn c_string(&self, pointer: Operand) -> Option<&[u8]> {
        let address = if self.kind(pointer) == Kind::Array {
            self.evaluate_place(pointer.id())
        } else {
            self.evaluate(pointer.id())
        }?;
        let global = self.global_of(address.symbol?);
        let is_narrow = global.state.contains(State::STRING) && self.types.size(self.types.base(global.ty)) == 1;
        let bytes =
            global.constant_image().filter(|_| is_narrow)?.bytes.get(usize::try_from(address.offset).ok()?..)?;
        Some(&bytes[..memchr::memchr(0, bytes)?])
    }

    pub(super) fn add_template(&mut self, ty: Type, definition: Definition, loc: Loc) -> GlobalId {
        self.add_anonymous(ty, State::LITERAL, definition, loc)
    }

    /// A compound literal with static storage.
    pub(super) fn add_literal(&mut self, ty: Type, definition: Definition, specs: &Specifiers, loc: Loc) -> GlobalId {
        let id = self.add_template(ty, definition, loc);
        self.apply_specifiers(id, specs, specs.attrs);
        id
    }

    pub(super) fn is_compound_literal(&self, e: Operand) -> bool {
        matches!(self.expr(e).kind, ExprKind::Global(symbol, _) if self.global_of(symbol).state.contains(State::LITERAL))
    }

    pub(super) fn add_label_symbol(&mut self, loc: Loc) -> SymbolId {
        let id = self.add_anonymous(Type::VOID, State::LABEL, Definition::None, loc);
        self.symbol(id)
    }

    pub(super) fn add_static_local(&mut self, specs: &Specifiers, name: Name, d: &Declarator) -> GlobalId {
        let id = self.add_global(Some(name), d.ty, d.loc, SymbolFlags::INTERNAL, State::STATIC_LOCAL);
        self.apply_specifiers(id, specs, d.attrs);
        id
    }

    /// The symbol of a global, which gets one now if need be.
    #[inline]
    pub(super) fn symbol(&mut self, id: GlobalId) -> SymbolId {
        self.global(id).symbol.unwrap_or_else(|| self.add_symbol(id))
    }

    fn add_symbol(&mut self, id: GlobalId) -> SymbolId {
        let symbol = SymbolId((self.module.symbols.len() + self.symbols.len()) as u32);
        self.symbols.push(id);
        self.global_mut(id).symbol = Some(symbol);
        self.recognize_library_function(id);
        symbol
    }

    /// Notes that the code being parsed needs a global.
    #[inline]
    pub(super) fn reference(&mut self, id: GlobalId) -> SymbolId {
        if !self.global(id).state.contains(State::NEEDED) || self.global(id).flags.contains(SymbolFlags::ALWAYS_INLINE)
        {
            self.references.push(id);
        }
        self.symbol(id)
    }

    /// A global as a place, with the type that the declaration in scope gives it.
    pub(super) fn global_place(&mut self, id: GlobalId, ty: Type, loc: Loc) -> Operand {
        let symbol = self.reference(id);
        let is_recursive = id == self.body.function && self.in_function();
        let global = self.global_mut(id);
        if !is_recursive {
            global.state |= State::NAMED;
        }
        let (flags, constexpr) =
            (global.flags, if global.state.contains(State::CONSTEXPR) { Operand::CONSTEXPR } else { 0 });
        self.node(ExprKind::Global(symbol, flags), ty, loc).with(Operand::LVALUE | constexpr)
    }

    pub(super) fn global_alignment(&self, global: &Global) -> u32 {
        let asked = self.attr_values.alignment(global.attrs);
        if global.flags.contains(SymbolFlags::FUNCTION) { asked } else { asked.max(self.types.align(global.ty) as u32) }
    }

    /// Declares a function or an object that has linkage (C17 6.2.2), and binds its name.
    pub(super) fn declare_linked(
        &mut self,
        specs: &Specifiers,
        name: Name,
        d: &Declarator,
        is_definition: bool,
    ) -> GlobalId {
        let info = *self.types.info(d.ty);
        let is_function = info.kind == Kind::Function;
        let mut ty = d.ty;
        if info.has(TypeFlags::VARIABLY_MODIFIED) {
            self.report(&VARIABLE_SIZE, d.loc).arg(self.text(name)).arg("linkage");
            ty = if is_function { ty } else { Type::ERROR };
        }
        let earlier = self.linked_global(name);
        let visible = self
            .lookup(name)
            .filter(|&index| earlier.is_some_and(|id| self.bindings[index].meaning == Meaning::Global(id)));
        if let Some(other) = self
            .lookup_in_scope(name)
            .filter(|&index| Some(index) != visible && self.bindings[index].meaning != Meaning::Undeclared)
        {
            self.report(&DIFFERENT_KIND, d.loc)
                .arg(self.text(name))
                .note(self.bindings[other].loc, "the earlier declaration is here");
        }
        let is_static = specs.storage == Storage::Static || specs.is_constexpr;
        let id = match earlier.filter(|&id| self.reconcile(id, specs, ty, d.loc, is_definition)) {
            Some(id) => id,
            None => {
                let mut flags = SymbolFlags::empty();
                flags.set(SymbolFlags::FUNCTION, is_function);
                flags.set(SymbolFlags::INTERNAL, is_static);
                let id = self.add_global(Some(name), ty, d.loc, flags, State::empty());
                self.link_global(name, id);
                id
            }
        };
        if info.has(TypeFlags::OLD_STYLE) && !is_definition && !is_static && self.adopt_library_prototype(id) {
            ty = self.global(id).ty;
        }
        self.apply_specifiers(id, specs, d.attrs);
        if !self.at_file_scope() && self.warns(Warning::NestedExterns) {
            self.report(&NESTED_EXTERN, d.loc).arg(self.text(name));
        }
        let (attrs, merged) = (self.global(id).attrs, self.global(id).ty);
        let visible = visible.filter(|_| earlier == Some(id));
        // What an inner scope adds to the type is forgotten at its end.
        let ty = if visible.is_some() { merged } else { ty };
        match visible.filter(|&index| index >= self.scope_start) {
            Some(index) => (self.bindings[index].ty, self.bindings[index].attrs) = (ty, attrs),
            None => _ = self.bind(Binding::new(name, Meaning::Global(id), ty, d.loc, attrs)),
        }
        id
    }

    /// Merges a redeclaration into a global. Returns false if they cannot be the same thing.
    fn reconcile(&mut self, id: GlobalId, specs: &Specifiers, ty: Type, loc: Loc, is_definition: bool) -> bool {
        let global = self.global(id);
        let (name, old, state, flags, earlier) =
            (self.text(global.name.unwrap_or_default()), global.ty, global.state, global.flags, global.loc);
        let note = if state.contains(State::IMPLICIT) {
            "the call that declared it is here"
        } else {
            "the earlier declaration is here"
        };
        let is_function = self.types.kind(ty) == Kind::Function;
        if self.types.kind(ty) == Kind::Error || self.types.kind(old) == Kind::Error {
            return false;
        }
        if is_function != flags.contains(SymbolFlags::FUNCTION) {
            self.report(&DIFFERENT_KIND, loc).arg(name).note(earlier, note);
            return false;
        }
        let merged = if state.contains(State::LIBRARY_TYPE) && (is_definition || !self.types.compatible(old, ty)) {
            ty
        } else if self.types.compatible(old, ty) {
            self.types.composite(ty, old)
        } else if state.contains(State::IMPLICIT) && self.types.kind(self.types.base(ty)) == Kind::Void {
            self.report(&IMPLICIT_CONFLICT, loc).arg(&name).note(earlier, note);
            ty
        } else {
            self.report(&CONFLICTING_TYPES, loc).arg(name).arg(self.show(ty)).arg(self.show(old)).note(earlier, note);
            return false;
        };
        let (is_static, was_static) =
            (specs.storage == Storage::Static || specs.is_constexpr, flags.contains(SymbolFlags::INTERNAL));
        let mismatch = if is_static && !was_static && !state.intersects(State::GNU_EXTERN_INLINE | State::LIBRARY_TYPE)
        {
            Some(("static", "non-static"))
        } else if was_static && specs.storage == Storage::None && !is_function && !is_static {
            Some(("non-static", "static"))
        } else if specs.is_thread_local != flags.contains(SymbolFlags::THREAD_LOCAL) {
            Some(if specs.is_thread_local {
                ("thread-local", "non-thread-local")
            } else {
                ("non-thread-local", "thread-local")
            })
        } else {
            None
        };
        if let Some((now, before)) = mismatch {
            self.report(&LINKAGE_MISMATCH, loc).arg(now).arg(name).arg(before).note(earlier, note);
        } else if !is_definition
            && (is_function || specs.storage == Storage::Extern)
            && self.warns(Warning::RedundantDecls)
            && !state.contains(State::IMPLICIT)
        {
            self.report(&REDUNDANT, loc).arg(name).note(earlier, note);
        }
        let global = self.global_mut(id);
        global.ty = merged;
        global.state -= State::IMPLICIT | State::LIBRARY_TYPE;
        if is_static {
            global.flags |= SymbolFlags::INTERNAL;
        }
        true
    }

    fn apply_specifiers(&mut self, id: GlobalId, specs: &Specifiers, mut attrs: Attrs) {
        if let Some(&visibility) = self
            .pragmas
            .visibilities
            .last()
            .filter(|_| !attrs.has(Attr::VISIBILITY) && !self.global(id).attrs.has(Attr::VISIBILITY))
        {
            let text = self.text(visibility).into_owned();
            self.attr_values.add_text(&mut attrs, Attr::VISIBILITY, text);
        }
        let attrs = self.attr_values.merge(self.global(id).attrs, attrs);
        let mut flags = FLAGS_FROM_ATTRIBUTES
            .iter()
            .filter(|pair| attrs.has(pair.0))
            .fold(SymbolFlags::empty(), |flags, pair| flags | pair.1);
        flags.set(
            SymbolFlags::HIDDEN,
            self.attr_values.text(attrs, Attr::VISIBILITY).is_some_and(|text| text != "default"),
        );
        flags.set(SymbolFlags::THREAD_LOCAL, specs.is_thread_local);
        flags.set(SymbolFlags::INLINE, specs.is_inline);
        let mut state = State::empty();
        state.set(State::CONSTEXPR, specs.is_constexpr);
        state.set(
            State::EXTERNAL_DECLARATION,
            self.at_file_scope() && (!specs.is_inline || specs.storage == Storage::Extern),
        );
        state.set(State::PLAIN_INLINE, specs.is_inline && specs.storage == Storage::None);
        let global = self.global_mut(id);
        (global.attrs, global.state) = (attrs, global.state | state);
        if attrs.has(Attr::WEAKREF) {
            // It stands for a symbol that may be anywhere, or missing.
            global.flags -= SymbolFlags::INTERNAL;
        } else if attrs.has(Attr::WEAK) && global.flags.contains(SymbolFlags::INTERNAL) {
            let name = global.name.unwrap_or_default();
            self.report(&WEAK_STATIC, specs.loc).arg(self.text(name));
        }
        self.add_flags(id, flags);
    }

    /// Code that has been streamed may rely on a symbol's not being weak, and on its returning only once.
    pub(super) fn add_flags(&mut self, id: GlobalId, flags: SymbolFlags) {
        let global = &mut self.globals[id.0 as usize];
        let is_surprise = (flags - global.flags).intersects(SymbolFlags::WEAK | SymbolFlags::RETURNS_TWICE);
        self.is_stale |= is_surprise && global.state.contains(State::NEEDED);
        global.flags |= flags;
    }

    /// Declares a function that is called without a declaration, as C89 allows.
    #[cold]
    pub(super) fn implicit_function(&mut self, name: Name, loc: Loc) -> Operand {
        let earlier = self.linked_global(name).filter(|&id| self.global(id).flags.contains(SymbolFlags::FUNCTION));
        let id = earlier.unwrap_or_else(|| {
            let ty = self.types.function(Type::INT, &[], TypeFlags::OLD_STYLE);
            let id = self.add_global(Some(name), ty, loc, SymbolFlags::FUNCTION, State::IMPLICIT);
            self.link_global(name, id);
            self.adopt_library_prototype(id);
            id
        });
        let is_first = earlier.is_none() || !self.global(id).state.contains(State::IMPLICIT);
        // C89 allows it, so there only `-Wall` asks for the warning.
        if is_first && (self.cx.lang.standard >= Standard::C99 || self.warns(Warning::ReturnType)) {
            let report = self
                .report(if self.is_c23() { &UNDECLARED_FUNCTION } else { &IMPLICIT_FUNCTION }, loc)
                .arg(self.text(name));
            self.suggest_declaration(report, name, |binding| self.types.kind(binding.ty) == Kind::Function);
        }
        let Global { ty, attrs, .. } = *self.global(id);
        self.bind(Binding::new(name, Meaning::Global(id), ty, loc, attrs));
        self.global_place(id, ty, loc)
    }
}
