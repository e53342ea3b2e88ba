//! Inline assembly: binding each operand to a value or an address. The code generator reads the constraints.

use rcc_ir::{self as ir, AsmBinding, Block, InlineAsm, Inst, Value};

use super::Lower;
use super::place::Place;
use crate::target::Arch;
use crate::tree::{Asm, AsmOperand, ExprKind, LabelId};
use crate::types::Type;

impl Lower<'_> {
    pub(super) fn asm(&mut self, asm: &Asm) {
        let loc = self.b.loc;
        let mut operands = Vec::new();
        // The operands that come back in registers: their number, place and type.
        let mut results = Vec::new();
        for output in &asm.outputs {
            let place = self.place(output.value);
            let (binding, ty) = match self.register_type(output) {
                Some(ty) => {
                    let place = Place { ty: ty.with(place.ty.qualifiers()), ..place };
                    results.push((operands.len() as u32, place, ty));
                    (
                        if output.constraint.contains('+') {
                            AsmBinding::InOut(self.read(&place))
                        } else {
                            AsmBinding::Output
                        },
                        ty,
                    )
                }
                None => (AsmBinding::Memory(self.address(&place)), place.ty),
            };
            operands.push(self.asm_operand(output, binding, ty));
        }
        for input in &asm.inputs {
            let declared = self.tree[input.value].ty;
            let (binding, ty) = match self.register_type(input) {
                Some(ty) => {
                    let value = self.value(input.value);
                    (AsmBinding::Input(self.reinterpret(value, declared, ty)), ty)
                }
                None => {
                    let place = self.place(input.value);
                    (AsmBinding::Memory(self.address(&place)), declared)
                }
            };
            operands.push(self.asm_operand(input, binding, ty));
        }
        let label_name =
            |&label: &LabelId| self.tree[label].name.map_or_else(Box::default, |name| self.names.text(name).into());
        let inline = InlineAsm {
            template: asm.template.as_bytes().into(),
            operands,
            clobbers: asm.clobbers.iter().map(|clobber| clobber.as_str().into()).collect(),
            labels: asm.labels.iter().map(label_name).collect(),
            volatile: asm.is_volatile,
            basic: asm.is_basic,
        };
        self.b.loc = loc;
        let of = self.b.inline_asm(inline);
        let values: Vec<Value> = results
            .iter()
            .map(|&(index, _, ty)| self.b.push(Inst::Output { of, index }, self.value_type(ty)))
            .collect();
        for ((_, place, ty), value) in results.into_iter().zip(values) {
            let value = self.normalize(value, ty);
            self.write(&place, value);
        }
        if !asm.labels.is_empty() {
            self.asm_jumps(of, &asm.labels);
        }
    }

    /// The type that an operand has in a register or as an immediate; `None` if it stays in memory.
    fn register_type(&self, operand: &AsmOperand) -> Option<Type> {
        let is_memory = |letter: char| match self.types.target.arch {
            Arch::Riscv64 => "moV<>A".contains(letter),
            Arch::Aarch64 => "moV<>Q".contains(letter),
            Arch::X86_64 | Arch::Cil => "moV<>".contains(letter),
        };
        let constraint = operand.constraint.replace("Ump", "m");
        let letters = || constraint.chars().filter(|letter| !"=+&%,?!*^$ ".contains(*letter));
        let expr = &self.tree[operand.value];
        let is_constant = matches!(expr.kind, ExprKind::Constant(_));
        let is_immediate = |letter: char| matches!(letter, 'i' | 'n' | 'I'..='P');
        if letters().any(is_memory)
            && letters().all(|letter| is_memory(letter) || (is_immediate(letter) && !is_constant))
        {
            return None;
        }
        match self.types.size(expr.ty) {
            _ if self.scalar(expr.ty).is_some() => Some(expr.ty.unqualified()),
            _ if letters().any(is_memory) => None,
            1 => Some(Type::UCHAR),
            2 => Some(Type::USHORT),
            4 => Some(Type::UINT),
            8 => Some(Type::ULONG),
            _ => None,
        }
    }

    fn asm_operand(&self, operand: &AsmOperand, binding: AsmBinding, ty: Type) -> ir::AsmOperand {
        let register = match self.tree[operand.value].kind {
            ExprKind::Local(local) => self.tree[local].register,
            _ => None,
        };
        ir::AsmOperand {
            constraint: operand.constraint.as_str().into(),
            name: None,
            register: register.map(|name| name.as_str().into()),
            ty: self.scalar(ty).unwrap_or(ir::Type::Void),
            binding,
        }
    }

    /// Goes to the label that an `asm goto` chose, by way of the guards between.
    fn asm_jumps(&mut self, choice: Value, labels: &[LabelId]) {
        let cases: Vec<(i64, i64, Block)> =
            (1..=labels.len() as i64).map(|number| (number, number, self.block())).collect();
        let next = self.block();
        self.b.switch(choice, next, &cases);
        for (&label, (_, _, block)) in labels.iter().zip(cases) {
            self.b.start_block(block);
            self.leave_guards(self.tree[label].guard);
            let target = self.label_block(label);
            self.b.jump(target, &[]);
        }
        self.b.start_block(next);
    }
}
