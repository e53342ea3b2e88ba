//! Turns the operands and clobbers of an asm statement into the operands of one machine instruction.

use cranelift_entity::EntityRef;
use rcc_asm::Inst as Asm;
use rcc_ir::{AsmBinding, AsmId, AsmOperand, Value};

use super::Selector;
use crate::inline_asm::constraints::{self, Allowed};
use crate::inline_asm::{AsmArgument, AsmConstraint, AsmStatement};
use crate::isa::Isa;
use crate::machine::{Class, Constant, Kind, NO_FIELD, Operand, RegSet, Role, VReg};

impl<I: Isa> Selector<'_, I> {
    pub(super) fn inline_asm(&mut self, id: AsmId) -> Result<(), String> {
        let asm = &self.func.asms[id];
        let allowed = asm.operands.iter().map(|operand| {
            let bits =
                if let Some(Constant::Bits { bits, .. }) = self.asm_constant(operand) { Some(bits) } else { None };
            constraints::allowed::<I>(asm, operand, bits)
        });
        let allowed: Vec<Allowed> = allowed.collect::<Result<_, _>>()?;

        let (mut operands, mut arguments) = (Vec::new(), Vec::new());
        if !asm.labels.is_empty() {
            operands.push(Operand::early_write(NO_FIELD, self.result(self.current)));
        }
        for (index, (operand, options)) in asm.operands.iter().zip(&allowed).enumerate() {
            let position = operands.len() as u8;
            let impossible = || format!("impossible constraint '{}' for operand {index} of asm", operand.constraint);
            arguments.push(match (operand.binding, self.asm_constant(operand), options.matches) {
                (AsmBinding::Memory(address), ..) => match self.as_constant(address) {
                    Some(Constant::Slot { slot, offset }) if I::NAMES_SLOTS => {
                        self.machine.slot_used[slot.index()] = true;
                        AsmArgument::Slot(slot, offset)
                    }
                    _ => {
                        operands.push(Operand::read(NO_FIELD, self.reg(address)));
                        AsmArgument::Memory(position, 0)
                    }
                },
                (AsmBinding::Input(_), _, Some(output)) => *arguments.get(output).ok_or_else(impossible)?,
                (_, Some(Constant::Bits { bits, .. }), _) if options.immediate => AsmArgument::Immediate(bits),
                (_, Some(Constant::Symbol { symbol, offset, .. }), _) if options.symbolic => {
                    AsmArgument::Symbol(symbol, offset)
                }
                _ => {
                    let matching =
                        || asm.operands[allowed.iter().position(|input| input.matches == Some(index))?].binding.value();
                    let input = operand.binding.value().or_else(matching);
                    let output =
                        (!matches!(operand.binding, AsmBinding::Input(_))).then(|| self.asm_output(index, operand));
                    self.register_operand(options, input, output, &mut operands).ok_or_else(impossible)?;
                    AsmArgument::Reg(position)
                }
            });
        }
        let mut clobbered = RegSet::EMPTY;
        for name in asm.clobbers.iter().filter(|name| !matches!(&***name, "memory" | "cc")) {
            let reg = constraints::named_register::<I>(name)?;
            if reg < 64 {
                clobbered.insert(reg);
            }
        }
        self.machine.used |= clobbered & I::REGISTERS.link;
        for reg in (clobbered & (I::REGISTERS.caller_saved | I::REGISTERS.callee_saved)).iter() {
            let class = if RegSet::INT.contains(reg) { Class::Int } else { Class::Float };
            operands.push(Operand::fixed(Role::EarlyWrite, reg, self.temp(class)));
        }
        self.machine.asms.push(AsmStatement { id, arguments });
        self.emit_kind(Kind::Asm(self.machine.asms.len() as u32 - 1), Asm::new(0), &operands);
        Ok(())
    }

    fn asm_constant(&self, operand: &AsmOperand) -> Option<Constant> {
        let AsmBinding::Input(value) = operand.binding else { return None };
        self.as_constant(self.skip_conversions(value))
    }

    fn asm_output(&mut self, index: usize, operand: &AsmOperand) -> VReg {
        let wanted = self.wanted_outputs().find(|&(wanted, _)| wanted == index);
        match wanted {
            Some((_, output)) => self.result(output),
            None => self.temp(Class::of(operand.ty)),
        }
    }

    fn register_operand(
        &mut self,
        options: &Allowed,
        input: Option<Value>,
        output: Option<VReg>,
        operands: &mut Vec<Operand>,
    ) -> Option<()> {
        let write = if options.early { Role::EarlyWrite } else { Role::Write };
        match (options.register?, input, output) {
            (AsmConstraint::Fixed(reg), ..) if reg >= 64 => return None,
            (AsmConstraint::Fixed(reg), ..) => {
                operands.extend(output.map(|output| Operand::fixed(write, reg, output)));
                operands.extend(input.map(|input| Operand::fixed(Role::Read, reg, self.source(input))));
            }
            (_, Some(input), Some(output)) => {
                operands.push(Operand::new(Role::Modify, NO_FIELD, output));
                operands.push(Operand::new(Role::Initial, NO_FIELD, self.source(input)));
            }
            (_, Some(input), None) => operands.push(Operand::read(NO_FIELD, self.reg(input))),
            (_, None, output) => operands.push(Operand::new(write, NO_FIELD, output?)),
        }
        Some(())
    }
}
