//! The end of the unit: settles each symbol, and builds the module that describes them to the back end.

use super::emit::KEEP;
use super::globals::{Definition, Global, GlobalId, State};
use super::parse::attributes::Attr;
use super::parse::declaration::INCOMPLETE_VARIABLE;
use super::{Parser, Unit, Variable};
use crate::messages;
use crate::source::Loc;
use crate::tree::{SymbolFlags, SymbolId};
use crate::types::{Kind, Type};
use hashbrown::HashMap;
use rcc_ir::{Data, DataReloc, Linkage, Structor, Symbol, SymbolKind, Visibility};

messages! {
    Pedantic ONE_ELEMENT = "the array '{}' is assumed to have one element";
    Pedantic NEVER_DEFINED = "the static function '{}' is used but never defined";
    Error ALIAS_UNDEFINED = "'{}' is an alias of '{}', which this file does not define";
    Error ALIAS_DEFINED = "'{}' is both an alias and a definition";
    Warning(UnusedFunction) UNUSED_FUNCTION = "unused function '{}'";
    Warning(UnusedFunction) ONLY_DECLARED = "'{}' is declared 'static' but never defined";
    Warning(UnusedVariable) UNUSED_VARIABLE = "unused variable '{}'";
}

fn ir_symbol(symbol: SymbolId) -> Symbol {
    Symbol::from_u32(symbol.0)
}

impl Parser<'_> {
    /// Settles the symbols at the end of the unit. Returns `None` if there have been errors.
    pub(super) fn finish_unit(mut self) -> Option<Unit> {
        if self.cx.diagnostics.has_errors() {
            return None;
        }
        self.apply_symbol_pragmas();
        let all = (0..self.globals.len() as u32).map(GlobalId);
        let is_defined = |global: &Global| {
            global.flags.intersects(SymbolFlags::DEFINED | SymbolFlags::INTERNAL | SymbolFlags::INLINE_ONLY)
        };
        let named: Vec<GlobalId> =
            all.clone().filter(|&id| self.global(id).name.is_some() && is_defined(self.global(id))).collect();
        named.iter().for_each(|&id| self.settle_global(id));
        let aliases = self.resolve_aliases(all.filter(|&id| self.global(id).attrs.has(Attr::ALIAS)).collect());
        if self.cx.diagnostics.has_errors() {
            return None;
        }
        for &id in &named {
            let global = self.global(id);
            let is_function = global.flags.contains(SymbolFlags::FUNCTION);
            let is_kept = !self.options.optimize
                && !global.flags.intersects(SymbolFlags::INLINE | SymbolFlags::ALWAYS_INLINE)
                && !global.state.contains(State::CONSTEXPR);
            let is_root = global.flags.contains(SymbolFlags::DEFINED)
                && !global.is_static_local()
                && (!global.flags.contains(SymbolFlags::INTERNAL) || global.attrs.has(KEEP) || is_kept);
            // What was needed before it was defined has not been explored.
            if is_root
                || global.state.contains(State::NEEDED) && !(is_function && global.state.contains(State::DELIVERED))
            {
                self.symbol(id);
                self.need_closure(id);
            }
        }
        aliases.iter().for_each(|&(_, target)| self.need(target));
        let is_stale = self.is_stale && !self.options.whole_unit;
        let renamed = |global: &Global| {
            let is_imported = global.flags & (SymbolFlags::FUNCTION | SymbolFlags::DEFINED) == SymbolFlags::FUNCTION;
            let symbol = global.symbol.filter(|_| is_imported && global.attrs.has(Attr::ASM_LABEL))?;
            Some(Variable { name: global.name?, ty: global.ty, loc: global.loc, symbol })
        };
        let renamed_functions = self.symbols.iter().filter_map(|&id| renamed(self.global(id))).collect();
        let variables = self.build_module(&aliases);
        Some(Unit { types: self.types.shared().clone(), module: self.module, variables, renamed_functions, is_stale })
    }

    fn apply_symbol_pragmas(&mut self) {
        for (name, target, loc) in std::mem::take(&mut self.pragmas.weak) {
            let like_target = target
                .and_then(|target| self.linked_global(target))
                .map(|id| (self.global(id).ty, self.global(id).flags & SymbolFlags::FUNCTION));
            let declare = |parser: &mut Self| {
                like_target.map(|(ty, flags)| parser.add_global(Some(name), ty, loc, flags, State::empty()))
            };
            let Some(id) = self.linked_global(name).or_else(|| declare(self)) else { continue };
            self.add_flags(id, SymbolFlags::WEAK);
            if let Some(target) = target {
                self.attr_values.add_text(
                    &mut self.globals[id.0 as usize].attrs,
                    Attr::ALIAS,
                    self.cx.names.text(target).into_owned(),
                );
            }
        }
        for (old, new) in std::mem::take(&mut self.pragmas.renames) {
            if let Some(id) = self.linked_global(old).filter(|&id| !self.global(id).attrs.has(Attr::ASM_LABEL)) {
                self.attr_values.add_text(
                    &mut self.globals[id.0 as usize].attrs,
                    Attr::ASM_LABEL,
                    self.cx.names.text(new).into_owned(),
                );
            }
        }
    }

    /// Completes a tentative definition or an inline function, and warns of what is unused.
    fn settle_global(&mut self, id: GlobalId) {
        let Global { name, ty, loc, flags, state, attrs, .. } = *self.global(id);
        let name = name.unwrap_or_default();
        if flags.contains(SymbolFlags::INLINE_ONLY) && !self.update_inline_status(id) {
            self.is_stale |= state.contains(State::DELIVERED);
        }
        if matches!(self.global(id).definition, Definition::Tentative) && !self.types.is_complete(ty) {
            if self.types.kind(ty) == Kind::Array {
                self.report(&ONE_ELEMENT, loc).arg(self.text(name));
                let element = self.types.element(ty);
                self.global_mut(id).ty = self.types.array_of(element, Some(1));
            } else {
                self.report(&INCOMPLETE_VARIABLE, loc).arg(self.text(name)).arg(self.show(ty));
            }
        }
        if !flags.contains(SymbolFlags::INTERNAL) || state.contains(State::STATIC_LOCAL) || attrs.has(Attr::ALIAS) {
            return;
        }
        let is_unused =
            !state.contains(State::NAMED) && !attrs.has(KEEP | Attr::UNUSED) && !flags.contains(SymbolFlags::INLINE);
        let message = match (flags.contains(SymbolFlags::FUNCTION), flags.contains(SymbolFlags::DEFINED)) {
            (true, false) if state.contains(State::NEEDED) => {
                self.global_mut(id).flags -= SymbolFlags::INTERNAL;
                &NEVER_DEFINED
            }
            _ if !is_unused => return,
            (true, false) => &ONLY_DECLARED,
            (true, true) => &UNUSED_FUNCTION,
            (false, _) if ty.is_volatile() || ty.is_const() && !self.cx.sources.is_in_main_file(loc) => return,
            (false, _) => &UNUSED_VARIABLE,
        };
        self.report(message, loc).arg(self.text(name));
    }

    /// The name of a global in the object file.
    fn link_name(&self, global: &Global) -> &[u8] {
        match self.attr_values.text(global.attrs, Attr::ASM_LABEL) {
            // An `asm` label includes the prefix that the target puts before C names.
            Some(label) if self.types.target.os == crate::target::Os::Macos => {
                label.strip_prefix('_').unwrap_or(label).as_bytes()
            }
            Some(label) => label.strip_prefix('*').unwrap_or(label).as_bytes(),
            None => self.cx.names.bytes(global.name.unwrap_or_default()),
        }
    }

    /// Pairs each alias with its target, and gives both symbols.
    fn resolve_aliases(&mut self, aliases: Vec<GlobalId>) -> Vec<(GlobalId, GlobalId)> {
        let mut by_name: HashMap<Vec<u8>, GlobalId> = HashMap::new();
        for (global, id) in self
            .globals
            .iter()
            .zip(0..)
            .filter(|pair| !aliases.is_empty() && pair.0.name.is_some() && !pair.0.is_static_local())
        {
            let entry = by_name.entry(self.link_name(global).to_vec()).or_insert(GlobalId(id));
            if global.flags.contains(SymbolFlags::DEFINED) {
                *entry = GlobalId(id);
            }
        }
        let resolve = |alias: GlobalId| {
            let Global { name, ty, loc, flags, attrs, .. } = *self.global(alias);
            let (name, text) = (self.text(name?), self.attr_values.text(attrs, Attr::ALIAS)?.to_owned());
            let mut target = by_name.get(text.as_bytes()).copied().filter(|&target| target != alias);
            if flags.contains(SymbolFlags::DEFINED) {
                self.report(&ALIAS_DEFINED, loc).arg(&name);
            } else if attrs.has(Attr::WEAKREF) {
                target = target.or_else(|| Some(self.external_symbol(&text, ty, flags & SymbolFlags::FUNCTION, loc)));
            } else if !target
                .map(|id| self.global(id))
                .is_some_and(|target| target.flags.contains(SymbolFlags::DEFINED) || target.attrs.has(Attr::ALIAS))
            {
                self.report(&ALIAS_UNDEFINED, loc).arg(&name).arg(&text);
            }
            self.global_mut(target?).state |= State::NAMED;
            self.symbol(alias);
            self.symbol(target?);
            Some((alias, target?))
        };
        aliases.into_iter().filter_map(resolve).collect()
    }

    /// A global that no C name refers to.
    pub(super) fn external_symbol(&mut self, link_name: &str, ty: Type, flags: SymbolFlags, loc: Loc) -> GlobalId {
        let id = self.add_global(None, ty, loc, flags, State::empty());
        let prefix = if self.types.target.os == crate::target::Os::Macos { "_" } else { "" };
        self.attr_values.add_text(
            &mut self.globals[id.0 as usize].attrs,
            Attr::ASM_LABEL,
            format!("{prefix}{link_name}"),
        );
        id
    }

    /// Fills the module with every symbol and the needed data. Returns the variables, for debug information.
    fn build_module(&mut self, aliases: &[(GlobalId, GlobalId)]) -> Vec<Variable> {
        let mut module = self.module.clone();
        let mut variables = Vec::new();
        for index in 0..self.symbols.len() {
            let id = self.symbols[index];
            let symbol = self.declare_symbol(&mut module, self.global(id));
            let global = &mut self.globals[id.0 as usize];
            if !global.state.contains(State::NEEDED) {
                continue;
            }
            for (attr, list) in
                [(Attr::CONSTRUCTOR, &mut module.constructors), (Attr::DESTRUCTOR, &mut module.destructors)]
            {
                if global.attrs.has(attr) && global.state.contains(State::HAS_BODY) {
                    list.push(Structor {
                        function: symbol,
                        priority: self.attr_values.get(global.attrs, attr).map(|priority| priority as u16),
                    });
                }
            }
            let (image, end) = match std::mem::replace(&mut global.definition, Definition::None) {
                Definition::Data(image, end) => (*image, end),
                Definition::Tentative => Default::default(),
                Definition::None | Definition::Held(_) | Definition::Inlinable(_) => continue,
            };
            let relocs = image.addresses.into_iter().filter_map(|(offset, (value, size))| {
                Some(DataReloc {
                    offset,
                    size,
                    symbol: ir_symbol(value.symbol?),
                    minus: value.minus.map(ir_symbol),
                    addend: value.offset as i64,
                })
            });
            let is_string = global.state.contains(State::STRING);
            module.data.push(Data {
                symbol,
                size: self.types.size(global.ty).max(end),
                relocs: relocs.collect(),
                read_only: is_string || global.ty.is_const() && !global.ty.is_volatile() && !global.ty.is_atomic(),
                is_string: is_string
                    && self.types.size(self.types.base(global.ty)) == 1
                    && memchr::memchr(0, &image.bytes) == Some(image.bytes.len() - 1),
                bytes: image.bytes,
            });
            if let Some(name) = global.name.filter(|_| !global.is_static_local()) {
                variables.push(Variable { name, ty: global.ty, loc: global.loc, symbol: SymbolId(symbol.as_u32()) });
            }
        }
        for &(alias, target) in aliases {
            if let (Some(alias), Some(target)) = (self.global(alias).symbol, self.global(target).symbol) {
                module.symbols[ir_symbol(alias)].alias_of = Some(ir_symbol(target));
            }
        }
        self.module = module;
        variables
    }

    fn declare_symbol(&self, module: &mut rcc_ir::Module, global: &Global) -> Symbol {
        let (flags, attrs) = (global.flags, global.attrs);
        let kind = match () {
            _ if global.is_label() => SymbolKind::Label,
            _ if attrs.has(Attr::IFUNC) => SymbolKind::IndirectFunction,
            _ if flags.contains(SymbolFlags::FUNCTION) => SymbolKind::Function,
            _ if flags.contains(SymbolFlags::THREAD_LOCAL) => SymbolKind::ThreadLocal,
            _ => SymbolKind::Object,
        };
        let may_be_common =
            (self.options.common || attrs.has(Attr::COMMON)) && !attrs.has(Attr::NOCOMMON | Attr::SECTION);
        let linkage = match () {
            _ if attrs.has(Attr::WEAKREF) && attrs.has(Attr::ALIAS) => Linkage::WeakRef,
            _ if flags.contains(SymbolFlags::INTERNAL) => {
                if global.name.is_some() {
                    Linkage::Internal
                } else {
                    Linkage::Private
                }
            }
            _ if flags.contains(SymbolFlags::WEAK) => Linkage::Weak,
            _ if may_be_common && kind == SymbolKind::Object && matches!(global.definition, Definition::Tentative) => {
                Linkage::Common
            }
            _ => Linkage::External,
        };
        let symbol = if global.is_static_local() && !attrs.has(Attr::ASM_LABEL) {
            let unique = [self.link_name(global), format!(".{}", module.symbols.len()).as_bytes()].concat();
            module.declare(&unique, kind, linkage)
        } else {
            // The back end puts an underscore before each name that lacks this mark.
            let is_verbatim = self.types.target.os == crate::target::Os::Macos
                && self.attr_values.text(global.attrs, Attr::ASM_LABEL).is_some_and(|label| !label.starts_with('_'));
            let marked = is_verbatim.then(|| [b"\x01", self.link_name(global)].concat());
            module.declare(marked.as_deref().unwrap_or(self.link_name(global)), kind, linkage)
        };
        let section = self.attr_values.text(attrs, Attr::SECTION).map(|section| module.add_name(section.as_bytes()));
        let data = &mut module.symbols[symbol];
        data.section = section;
        data.align = self.global_alignment(global);
        // The x86-64 ABI promises other units that an array of 16 bytes or more is aligned to 16.
        let is_plain_array = self.types.kind(global.ty) == Kind::Array
            && global.name.is_some()
            && !attrs.has(Attr::SECTION | Attr::ALIGNED | Attr::ALIGNAS);
        if is_plain_array && self.types.target.arch == crate::target::Arch::X86_64 && self.types.size(global.ty) >= 16 {
            data.align = data.align.max(16);
        }
        data.visibility = match self.attr_values.text(attrs, Attr::VISIBILITY) {
            _ if flags.contains(SymbolFlags::INTERNAL) => Visibility::Default,
            Some("default") => Visibility::Default,
            Some("protected") => Visibility::Protected,
            Some(_) => Visibility::Hidden,
            None if flags.contains(SymbolFlags::DEFINED) || attrs.has(Attr::ALIAS) => self.options.visibility,
            None => Visibility::Default,
        };
        data.flags.set(rcc_ir::SymbolFlags::USED, attrs.has(Attr::USED));
        data.flags.set(rcc_ir::SymbolFlags::INLINE_ONLY, flags.contains(SymbolFlags::INLINE_ONLY));
        symbol
    }
}
