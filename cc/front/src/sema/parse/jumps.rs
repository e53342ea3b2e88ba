//! Labels, jumps and `switch`, and the rule that no jump may enter the scope of a VLA or a statement expression.

use super::attributes::{Attr, Attrs};
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::constant::{fits, wrap};
use crate::sema::globals::GlobalId;
use crate::sema::operand::Operand;
use crate::sema::scope::{Binding, Meaning};
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{Case, ExprKind, GuardAction, GuardId, Label, LabelId, List, StmtKind, Switch, SwitchId};
use crate::types::{Kind, Type};

messages! {
    Error MISPLACED = "'{}' is not inside {}";
    Error UNDEFINED_LABEL = "use of the undeclared label '{}'";
    Error DUPLICATE_LABEL = "redefinition of the label '{}'";
    Error DUPLICATE_CASE = "duplicate case value {}";
    Error DUPLICATE_DEFAULT = "this 'switch' has more than one 'default'";
    Error NOT_INTEGER = "a 'switch' needs an integer, not {}";
    Error NOT_POINTER = "a computed 'goto' needs a pointer, not {}";
    Error JUMP_INTO = "this jump enters {}";
    Warning EMPTY_RANGE = "this range of cases is empty";
    Warning(SwitchOutsideRange) CASE_OUT_OF_RANGE = "the case value {} is outside the range of {}";
    Warning(UnusedLabel) UNUSED_LABEL = "unused label '{}'";
}

/// A position, as far as the rules for jumps care.
#[derive(Clone, Copy)]
struct Site {
    guard: Option<GuardId>,
    region: u32,
    loc: Loc,
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    is_defined: bool,
    is_used: bool,
    region: u32,
}

#[derive(Clone, Copy)]
struct OpenSwitch {
    site: Site,
    /// The type of the value before and after promotion.
    written: Type,
    promoted: Type,
    default: Option<LabelId>,
}

/// What the parser tracks while it is in a function's body.
#[derive(Default)]
pub(in crate::sema) struct Body {
    pub function: GlobalId,
    pub guard: Option<GuardId>,
    /// How many loops are open.
    pub loops: u32,
    /// Counts the labels defined and the addresses of labels taken.
    pub label_uses: u32,
    /// The array that `__func__` names.
    pub name_string: Option<GlobalId>,
    /// The body calls `__builtin_va_arg_pack`, so it cannot be compiled.
    pub forwards_arguments: Option<Loc>,
    /// The innermost statement expression, by one more than its index in `regions`, which holds its parent.
    pub region: u32,
    regions: Vec<u32>,
    switch: Option<OpenSwitch>,
    cases: Vec<Case>,
    labels: Vec<LabelState>,
    gotos: Vec<(LabelId, Site)>,
}

impl Body {
    pub fn reset(&mut self, function: GlobalId) {
        (self.function, self.guard, self.name_string, self.forwards_arguments) = (function, None, None, None);
        self.regions.clear();
        self.labels.clear();
        self.gotos.clear();
    }
}

impl Parser<'_> {
    fn site(&self, loc: Loc) -> Site {
        Site { guard: self.body.guard, region: self.body.region, loc }
    }

    /// Starts a statement expression, and returns the region around it.
    pub(super) fn enter_region(&mut self) -> u32 {
        self.body.regions.push(self.body.region);
        std::mem::replace(&mut self.body.region, self.body.regions.len() as u32)
    }

    fn add_label(&mut self, name: Option<Name>, loc: Loc) -> LabelId {
        self.f.labels.push(Label { name, loc, guard: None, symbol: None });
        self.body.labels.push(LabelState::default());
        LabelId(self.f.labels.len() as u32 - 1)
    }

    /// The label of a name, which need not have been seen before.
    fn named_label(&mut self, name: Name, loc: Loc) -> LabelId {
        if self.slots[name.index()].label == 0 {
            self.slots[name.index()].label = self.add_label(Some(name), loc).0 + 1;
        }
        LabelId(self.slots[name.index()].label - 1)
    }

    fn place_label(&mut self, id: LabelId, loc: Loc) {
        let (label, state) = (&mut self.f.labels[id.index()], &mut self.body.labels[id.index()]);
        (label.loc, label.guard, state.is_defined, state.region) = (loc, self.body.guard, true, self.body.region);
        self.body.label_uses += 1;
        self.emit(StmtKind::Label(id), loc);
    }

    /// A label's name, as the target of a jump from here.
    pub(super) fn jump_target(&mut self) -> Option<LabelId> {
        let (name, loc) = self.identifier()?;
        let label = self.named_label(name, loc);
        self.body.labels[label.index()].is_used = true;
        self.body.gotos.push((label, self.site(loc)));
        Some(label)
    }

    /// '__label__' identifier (',' identifier)* ';'
    pub(super) fn local_labels(&mut self) {
        let loc = self.bump();
        self.extension(loc, "local labels");
        while let Some((name, loc)) = self.identifier() {
            // The binding is there to restore the slot at the end of the block.
            self.bind(Binding::new(name, Meaning::Label, Type::VOID, loc, Attrs::default()));
            self.slots[name.index()].label = self.add_label(Some(name), loc).0 + 1;
            if !self.eat(Tk::Comma) {
                break;
            }
        }
        self.semicolon("after a declaration");
    }

    /// '&&' identifier
    pub(super) fn label_address(&mut self) -> Operand {
        let (loc, name) = (self.bump(), self.tok.name());
        self.bump();
        if !self.in_function() {
            self.report(&MISPLACED, loc).arg("&&").arg("a function");
            return self.invalid(loc);
        }
        self.extension(loc, "taking the address of a label");
        let label = self.named_label(name, self.previous);
        self.body.labels[label.index()].is_used = true;
        self.body.label_uses += 1;
        if self.f[label].symbol.is_none() {
            self.f.labels[label.index()].symbol = Some(self.add_label_symbol(loc));
        }
        self.node(ExprKind::LabelAddress(label), Type::VOID_POINTER, loc)
    }

    #[inline(always)]
    pub(super) fn at_label(&mut self) -> bool {
        matches!(self.tok.kind, Tk::Case | Tk::Default) || self.at(Tk::Ident) && self.peek().kind == Tk::Colon
    }

    /// identifier ':' attributes | 'case' constant-expression ('...' constant-expression)? ':' | 'default' ':'
    pub(super) fn label(&mut self) {
        if !self.at(Tk::Ident) {
            return self.case_label();
        }
        let (name, loc) = (self.tok.name(), self.bump());
        self.bump();
        let label = self.named_label(name, loc);
        if self.body.labels[label.index()].is_defined {
            self.report(&DUPLICATE_LABEL, loc)
                .arg(self.text(name))
                .note(self.f[label].loc, "the first definition is here");
        }
        self.place_label(label, loc);
        let mut attrs = Attrs::default();
        if self.at(Tk::Attribute) {
            self.attributes(&mut attrs);
        }
        self.body.labels[label.index()].is_used |= attrs.has(Attr::UNUSED);
    }

    fn case_label(&mut self) {
        let keyword = self.tok.kind;
        let loc = self.bump();
        let value_loc = self.tok.loc;
        let range = (keyword == Tk::Case).then(|| {
            let low = self.case_value();
            if !self.at(Tk::Ellipsis) {
                return low.zip(low);
            }
            let dots = self.bump();
            self.extension(dots, "ranges of cases");
            low.zip(self.case_value())
        });
        self.expect(Tk::Colon);
        let Some(switch) = self.body.switch else {
            self.report(&MISPLACED, loc).arg(keyword.text()).arg("a 'switch'");
            return;
        };
        let label = self.add_label(None, loc);
        self.place_label(label, loc);
        self.check_jump(Site { loc, ..switch.site }, label);
        match range {
            Some(Some((low, high)))
                if self.case_order(low, switch.promoted) > self.case_order(high, switch.promoted) =>
            {
                self.report(&EMPTY_RANGE, value_loc);
            }
            Some(Some((low, high))) => self.body.cases.push(Case { low, high, label }),
            Some(None) => {}
            None => {
                if let Some(first) = switch.default {
                    self.report(&DUPLICATE_DEFAULT, loc).note(self.f[first].loc, "the first is here");
                }
                self.body.switch = Some(OpenSwitch { default: Some(label), ..switch });
            }
        }
    }

    /// A key that orders the values of a type: flipping the top bit puts signed values in unsigned order.
    fn case_order(&self, value: i128, ty: Type) -> u128 {
        value as u128 ^ (u128::from(self.types.is_signed(ty)) << 127)
    }

    /// A case's constant, converted to the type of the switch.
    fn case_value(&mut self) -> Option<i128> {
        let loc = self.tok.loc;
        let (value, _) = self.integer_constant("a case label")?;
        let switch = self.body.switch.filter(|switch| self.types.kind(switch.promoted).is_integer())?;
        let (value, written) = (wrap(value, self.types.info(switch.promoted)), self.types.info(switch.written));
        if written.bits < 32 && !fits(value, true, written) {
            self.report(&CASE_OUT_OF_RANGE, loc).arg(value).arg(self.show(switch.written));
        }
        Some(value)
    }

    /// 'switch' '(' expression ')' statement
    pub(super) fn switch_statement(&mut self) {
        let loc = self.bump();
        let e = self.controlling_expression();
        let mut value = self.value(e);
        let written = value.ty;
        if self.kind(value).is_integer() {
            value = self.promote(value);
        } else if !self.is_invalid(value) {
            self.report(&NOT_INTEGER, self.span(value)).arg(self.show(written));
        }
        let outer =
            self.body.switch.replace(OpenSwitch { site: self.site(loc), written, promoted: value.ty, default: None });
        let first = self.body.cases.len();
        let body = self.secondary_block();
        let default = std::mem::replace(&mut self.body.switch, outer).and_then(|switch| switch.default);

        let bias = self.case_order(0, value.ty);
        self.body.cases[first..].sort_by_key(|case| case.low as u128 ^ bias);
        for pair in
            self.body.cases[first..].windows(2).filter(|pair| pair[0].high as u128 ^ bias >= pair[1].low as u128 ^ bias)
        {
            let (earlier, later) = (pair[0].label.min(pair[1].label), pair[0].label.max(pair[1].label));
            self.report(&DUPLICATE_CASE, self.f[later].loc)
                .arg(pair[1].low)
                .note(self.f[earlier].loc, "the first is here");
        }
        let switch = Switch { cases: List::collect(&mut self.f.cases, self.body.cases.drain(first..)), default };
        if self.lints {
            self.lint_switch(&switch, written, loc);
        }
        self.f.switches.push(switch);
        self.emit(StmtKind::Switch { value: value.id(), body, table: SwitchId(self.f.switches.len() as u32 - 1) }, loc);
    }

    /// ('break' | 'continue' | 'goto' identifier | 'goto' '*' expression) ';'
    pub(super) fn jump_statement(&mut self) {
        let keyword = self.tok.kind;
        let loc = self.bump();
        let kind = match keyword {
            Tk::Break if self.body.loops > 0 || self.body.switch.is_some() => StmtKind::Break,
            Tk::Continue if self.body.loops > 0 => StmtKind::Continue,
            Tk::Goto if self.eat(Tk::Star) => {
                self.extension(loc, "a computed 'goto'");
                let e = self.expression();
                let target = self.value(e);
                if !matches!(self.kind(target), Kind::Pointer | Kind::Error) && !self.is_null_constant(target) {
                    self.report(&NOT_POINTER, self.span(target)).arg(self.show(target.ty));
                }
                StmtKind::ComputedGoto(self.convert(target, Type::VOID_POINTER).id())
            }
            Tk::Goto => self.jump_target().map_or(StmtKind::Empty, StmtKind::Goto),
            _ => {
                self.report(&MISPLACED, loc).arg(keyword.text()).arg(if keyword == Tk::Break {
                    "a loop or a 'switch'"
                } else {
                    "a loop"
                });
                StmtKind::Empty
            }
        };
        self.semicolon("after a jump statement");
        self.emit(kind, loc);
    }

    #[inline]
    fn check_jump(&self, from: Site, to: LabelId) {
        let (label, target) = (&self.f[to], self.body.labels[to.index()].region);
        if label.guard == from.guard && target == from.region {
            return;
        }
        let outward = std::iter::successors(Some(from.region), |&region| {
            Some(self.body.regions[region.checked_sub(1)? as usize])
        });
        let what = if !outward.take_while(|&region| region >= target).any(|region| region == target) {
            "a statement expression"
        } else if self
            .f
            .guards_left(label.guard, from.guard)
            .any(|guard| matches!(guard.action, GuardAction::RestoreStack(_)))
        {
            "the scope of a variable-length array"
        } else {
            return;
        };
        let report = self.report(&JUMP_INTO, from.loc).arg(what);
        if label.name.is_some() {
            report.note(label.loc, "the label is here");
        }
    }

    /// Checks the labels and jumps of a function that has ended, and forgets its labels.
    pub(super) fn finish_labels(&mut self) {
        for (label, state) in self.f.labels.iter().zip(&self.body.labels) {
            let Some(name) = label.name else { continue };
            self.slots[name.index()].label = 0;
            if state.is_used && !state.is_defined {
                let defined = self.f.labels.iter().zip(&self.body.labels).filter(|other| other.1.is_defined);
                self.suggest(
                    self.report(&UNDEFINED_LABEL, label.loc).arg(self.text(name)),
                    name,
                    defined.filter_map(|other| other.0.name),
                );
            } else if !state.is_used && !self.cx.diagnostics.has_errors() {
                self.report(&UNUSED_LABEL, label.loc).arg(self.text(name));
            }
        }
        for &(label, site) in self.body.gotos.iter().filter(|goto| self.body.labels[goto.0.index()].is_defined) {
            self.check_jump(site, label);
        }
    }
}
