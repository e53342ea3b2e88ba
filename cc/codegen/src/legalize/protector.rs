//! The stack protector: a secret word between a function's arrays and what is above them, checked before each return.
//!
//! It runs after the optimiser, so it counts only what is still in memory, inlined functions' arrays included.

use rcc_ir::{
    Access, AccessFlags, Builder, Cond, Function, FunctionFlags, Inst, Libcall, Probability, Reach, Risk, Slot,
    SlotData, Type, Value,
};

use crate::isa::Isa;
use crate::{Options, StackProtector};

/// Each read is a fresh one, so that no copy of the secret is left where an overflow could reach it.
const WORD: Access = Access { flags: AccessFlags::VOLATILE, ..Access::plain(Type::I64) };

/// Gives the canary's slot, if the function gets one.
pub fn run<I: Isa>(func: &mut Function, options: &Options) -> Option<Slot> {
    if !is_wanted(func, options.stack_protector) {
        return None;
    }
    let slot = func.slots.push(SlotData::new(8, 8));
    let first = func.first(func.entry()).expect("the entry block has a terminator");
    let mut builder = Builder::before(func, first);
    builder.loc = builder.func.loc;
    let (canary, secret) = (builder.slot_addr(slot, 0), I::stack_guard(&mut builder, options));
    builder.store(WORD, canary, 0, secret);

    let smashed = builder.func.add_block();
    for block in std::mem::take(&mut builder.func.order) {
        builder.func.order.push(block);
        let exit = builder.func.terminator(block);
        if matches!(builder.func[exit], Inst::Return(_)) {
            let intact = builder.func.split_block_before(exit);
            builder.func.order.push(intact);
            builder.append_to(block);
            builder.loc = builder.func.loc_of(exit);
            let (secret, found) = (I::stack_guard(&mut builder, options), builder.load(WORD, canary, 0));
            let differs = builder.cmp(Cond::Ne, secret, found);
            builder.branch(differs, smashed, intact, Probability::UNLIKELY);
        }
    }
    builder.start_block(smashed);
    builder.libcall(Libcall::StackChkFail, Type::Void, &[]);
    builder.terminate(Inst::Unreachable);
    Some(slot)
}

/// Reads the secret from `__stack_chk_guard`.
pub fn global_guard(builder: &mut Builder) -> Value {
    let address = builder.symbol_addr(Libcall::StackChkGuard.symbol(), 0, Reach::External);
    builder.load(WORD, address, 0)
}

fn is_wanted(func: &Function, protector: StackProtector) -> bool {
    let least = match protector {
        StackProtector::None => return false,
        _ if func.flags.intersects(FunctionFlags::NO_STACK_PROTECTOR | FunctionFlags::NAKED) => return false,
        _ if func.flags.contains(FunctionFlags::STACK_PROTECT) => Risk::None,
        StackProtector::Basic => Risk::Buffer,
        StackProtector::Strong => Risk::Addressed,
        StackProtector::All => Risk::None,
    };
    let (mut risk, mut returns) = (Risk::None, false);
    for value in func.order.iter().flat_map(|&block| func.insts(block)) {
        match func[value] {
            Inst::Alloca { .. } => risk = Risk::Buffer,
            Inst::Return(_) => returns = true,
            _ => {}
        }
        func.for_each_operand(value, |operand| {
            if let Inst::SlotAddr { slot, .. } = func[operand] {
                risk = risk.max(func.slots[slot].risk);
            }
        });
    }
    returns && risk >= least
}
