//! The entries of functions, their scopes and inlined calls, and variables.
//!
//! Each inlined call lists its own variables, so the entry that it refers to has only the function's heading.

use gimli::constants as dw;
use hashbrown::HashMap;
use rcc_asm::{Arch, Label, SymbolId};
use rcc_codegen::{CodeMap, Place, Stay, Storage};
use rcc_front::source::Loc;
use rcc_front::tree::{LocalId, SymbolFlags};
use rcc_front::types::{Type, TypeFlags};
use rcc_ir::{Linkage, Scope, Symbol, SymbolKind};

use super::entries::{Attribute, EntryId, Expression};
use super::outline::{Declaration, Object};
use super::{Outline, Writer, label};

/// The functions that have been inlined somewhere.
#[derive(Default)]
pub struct Inlined {
    entries: HashMap<Symbol, EntryId>,
    order: Vec<Symbol>,
}

/// One scope of a function's code.
#[derive(Clone, Copy)]
struct Site<'m> {
    function: Symbol,
    map: &'m CodeMap,
    scope: Scope,
}

impl<'m> Site<'m> {
    fn data(self) -> &'m rcc_ir::ScopeData {
        &self.map.scopes[self.scope.as_u32() as usize]
    }

    fn ranges(self) -> &'m [(Scope, [Label; 2])] {
        let ranges = &self.map.ranges;
        &ranges[ranges.partition_point(|range| range.0 < self.scope)
            ..ranges.partition_point(|range| range.0 <= self.scope)]
    }

    fn storage(self, local: LocalId) -> Option<&'m Storage> {
        let found =
            self.map.variables.binary_search_by_key(&(self.scope, local.0), |variable| (variable.0, variable.1));
        found.ok().map(|index| &self.map.variables[index].2)
    }

    /// The place in the frame of a local of this block or one around it.
    fn frame_offset(self, local: LocalId) -> Option<i64> {
        let outer = |site: &Site<'m>| (site.data().block != 0).then(|| Site { scope: site.data().parent, ..*site });
        match std::iter::successors(Some(self), outer).find_map(|site| site.storage(local))? {
            &Storage::Frame { offset, align: None } => Some(offset),
            _ => None,
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn globals(&mut self) {
        for variable in &self.subject.parsed.variables {
            let (name, object) = (Some(variable.name), Object::Static(variable.symbol));
            self.variable(&Declaration { block: 0, name, loc: variable.loc, ty: variable.ty, object }, None);
        }
    }

    pub(super) fn function(&mut self, function: Symbol, map: &CodeMap) {
        let (outline, site) = (self.outline(function), Site { function, map, scope: Scope::OUTERMOST });
        // Each scope that has code after its parent, in order.
        let mut nesting: Vec<(Scope, Scope)> =
            map.ranges[1..].iter().map(|&(scope, _)| (Site { scope, ..site }.data().parent, scope)).collect();
        nesting.sort_unstable();
        nesting.dedup();
        let children = |parent: Scope| {
            let first = nesting.partition_point(|pair| pair.0 < parent);
            nesting[first..].iter().take_while(move |pair| pair.0 == parent).map(|pair| pair.1)
        };
        let is_variadic = self.types.info(outline.ty).has(TypeFlags::VARIADIC);

        self.heading(outline, true);
        self.code_of(site);
        self.entries.expression(Attribute::FrameBase, |base| _ = base.op(dw::DW_OP_call_frame_cfa));
        self.declarations(site, is_variadic);
        // The scopes still to write at each level, and whether the level has an entry to close.
        let mut stack = vec![(children(Scope::OUTERMOST), true)];
        while let Some((siblings, has_entry)) = stack.last_mut() {
            if let Some(scope) = siblings.next() {
                stack.push((children(scope), self.open_scope(Site { scope, ..site })));
                continue;
            }
            if *has_entry {
                self.entries.close();
            }
            stack.pop();
        }
    }

    pub(super) fn inlined_functions(&mut self) {
        for symbol in std::mem::take(&mut self.inlined.order) {
            let outline = self.outline(symbol);
            self.entries.define(self.inlined.entries[&symbol]);
            self.heading(outline, false);
            let is_declared = outline.flags.contains(SymbolFlags::INLINE);
            let how = if is_declared { dw::DW_INL_declared_inlined } else { dw::DW_INL_inlined };
            self.entries.number(Attribute::Inline, how.0.into());
        }
    }

    fn outline(&self, function: Symbol) -> &'a Outline {
        self.outlines[function.as_u32() as usize].expect("every function that is lowered has an outline")
    }

    fn heading(&mut self, outline: &Outline, has_children: bool) {
        let info = self.types.info(outline.ty);
        self.entries.open(dw::DW_TAG_subprogram, has_children);
        self.name(Some(outline.name));
        self.declared_at(outline.loc);
        self.type_attribute(info.base);
        self.entries.flag(Attribute::External, !outline.flags.contains(SymbolFlags::INTERNAL));
        self.entries.flag(Attribute::Prototyped, !info.has(TypeFlags::OLD_STYLE));
    }

    /// Whether the scope gets an entry, which a block that declares nothing does not.
    fn open_scope(&mut self, site: Site<'_>) -> bool {
        let data = site.data();
        if data.block == 0 {
            let origin = *self.inlined.entries.entry(data.function).or_insert_with(|| {
                self.inlined.order.push(data.function);
                self.entries.reserve()
            });
            let call = self.lines.find(Loc(data.call));
            self.entries.open(dw::DW_TAG_inlined_subroutine, true);
            self.entries.reference(Attribute::Origin, origin);
            self.entries.number(Attribute::CallFile, call.file.into());
            self.entries.number(Attribute::CallLine, call.line.into());
            self.entries.number(Attribute::CallColumn, call.column.into());
        } else if self.outline(data.function).declared_in(data.block).is_empty() {
            return false;
        } else {
            self.entries.open(dw::DW_TAG_lexical_block, true);
        }
        self.code_of(site);
        self.declarations(site, false);
        true
    }

    fn code_of(&mut self, site: Site<'_>) {
        let address = |mark: Label| label(site.function, mark);
        let ranges = site.ranges();
        if let [(_, only)] = ranges {
            return self.entries.code(only.map(address));
        }
        let base = Some(address(ranges[0].1[0]));
        let list = self.range_lists.start(self.out, base);
        ranges.iter().for_each(|(_, range)| self.range_lists.range(base, range.map(address), 0));
        self.range_lists.end();
        self.entries.section_offset(Attribute::Ranges, list);
    }

    fn declarations(&mut self, site: Site<'_>, is_variadic: bool) {
        let all = self.outline(site.data().function).declared_in(site.data().block);
        let (params, others) = all.split_at(all.partition_point(|it| matches!(it.object, Object::Parameter(_))));
        params.iter().for_each(|param| self.variable(param, Some(site)));
        if is_variadic {
            self.entries.open(dw::DW_TAG_unspecified_parameters, false);
        }
        others.iter().for_each(|variable| self.variable(variable, Some(site)));
    }

    fn variable(&mut self, declaration: &Declaration, site: Option<Site<'_>>) {
        let is_parameter = matches!(declaration.object, Object::Parameter(_));
        self.entries.open(if is_parameter { dw::DW_TAG_formal_parameter } else { dw::DW_TAG_variable }, false);
        self.name(declaration.name);
        self.declared_at(declaration.loc);
        self.local_type_attribute(declaration.ty, |size| site?.frame_offset(size));
        match (declaration.object, site) {
            (Object::Static(symbol), _) => self.static_location(SymbolId(symbol.0)),
            (Object::Parameter(local) | Object::Automatic(local), Some(site)) => {
                if let Some(storage) = site.storage(local) {
                    self.location(storage, declaration.ty, site.function);
                }
            }
            (_, None) => unreachable!("a local is in a function"),
        }
    }

    fn static_location(&mut self, symbol: SymbolId) {
        let data = &self.module.symbols[Symbol::from_u32(symbol.0)];
        self.entries.flag(Attribute::External, !matches!(data.linkage, Linkage::Internal | Linkage::Private));
        match data.kind {
            _ if !(self.is_kept)(symbol) => {}
            SymbolKind::ThreadLocal if self.subject.target.arch == Arch::X86_64 => {
                self.entries.thread_local_location(symbol)
            }
            // AArch64 has no relocation for this. Debuggers find an external variable through its symbol.
            SymbolKind::ThreadLocal => {}
            _ => self.entries.static_location(symbol),
        }
    }

    fn location(&mut self, storage: &Storage, ty: Type, function: Symbol) {
        // What the function keeps of a VLA is its address.
        let is_indirect = self.types.has_variable_size(ty);
        match *storage {
            Storage::Frame { offset, align } => self.entries.expression(Attribute::Location, |place| {
                place.signed(dw::DW_OP_fbreg, offset);
                if let Some(align) = align {
                    place.unsigned(dw::DW_OP_plus_uconst, u64::from(align) - 1);
                    place.signed(dw::DW_OP_consts, -i64::from(align)).op(dw::DW_OP_and);
                }
                if is_indirect {
                    place.op(dw::DW_OP_deref);
                }
            }),
            _ if is_indirect => {}
            Storage::Constant(bits) => self.entries.expression(Attribute::Location, |value| {
                value.signed(dw::DW_OP_consts, bits).op(dw::DW_OP_stack_value);
            }),
            Storage::Moving(ref stays) => self.location_list(stays, function),
        }
    }

    fn location_list(&mut self, stays: &[Stay], function: Symbol) {
        let address = |mark: Label| label(function, mark);
        let base = Some(address(stays[0].range[0]));
        let (list, mut expression) = (self.location_lists.start(self.out, base), Vec::new());
        for stay in stays {
            expression.clear();
            Expression::counted(&mut expression, |place| match stay.place {
                Place::Frame(offset) => _ = place.signed(dw::DW_OP_fbreg, offset),
                Place::Register(reg) => match self.isa.dwarf_register(reg) {
                    number @ ..32 => _ = place.op(dw::DwOp(dw::DW_OP_reg0.0 + number)),
                    number => _ = place.unsigned(dw::DW_OP_regx, number.into()),
                },
            });
            self.location_lists.range(base, stay.range.map(address), stay.overhangs.into());
            self.location_lists.location(&expression);
        }
        self.location_lists.end();
        self.entries.section_offset(Attribute::Locations, list);
    }
}
