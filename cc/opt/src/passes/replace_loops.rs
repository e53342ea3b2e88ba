//! Does away with the counted loops of one block that only fill memory, copy it, or do nothing.

use cranelift_entity::EntityRef;
use rcc_ir::{Access, AliasClass, BinaryOp, Function, Inst, Type, Value};

use super::linear::Linear;
use super::loops::SimpleLoop;
use crate::alias::{Aliases, Place};
use crate::pipeline::{Change, Context};

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let flow = cx.flow;
    let mut is_used_later = vec![false; func.blocks.len()];
    for &block in &func.order {
        for value in func.insts(block) {
            func.for_each_operand(value, |operand| {
                func.block_of(operand)
                    .filter(|&home| home != block)
                    .into_iter()
                    .for_each(|home| is_used_later[home.index()] = true)
            });
        }
    }
    let (aliases, mut changed) = (Aliases::new(func, cx.facts), false);
    for id in flow.loops.all.keys() {
        let Some(simple) = SimpleLoop::new(func, flow, id).filter(|simple| simple.latch.block == simple.header) else {
            continue;
        };
        let branch = func.terminator(simple.header);
        let Some(exit) = func[branch].edges().iter().find(|&edge| edge != simple.latch.edge) else { continue };
        if is_used_later[simple.header.index()]
            || func.edges[exit].args.iter().any(|&arg| func.block_of(arg) == Some(simple.header))
        {
            continue;
        }
        let effects: Vec<Value> =
            func.insts(simple.header).filter(|&value| value != branch && func[value].has_effects()).take(2).collect();
        let is_replaced = simple.counters(func, flow).into_iter().any(|counter| {
            let (linear, test) = (Linear { flow, simple, counter }, simple.test(func, flow, &counter));
            match (&effects[..], test) {
                // C17 6.8.5p6: a loop with no effect, whose test is not constant, may be assumed to end.
                ([], Some(_)) => true,
                (&[store], Some(test)) if cx.facts.may_call_library => {
                    replace_store(func, &linear, &aliases, &test, store).is_some()
                }
                _ => false,
            }
        });
        if is_replaced {
            func.insts(simple.header)
                .filter(|&value| value != branch)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|value| func.remove(value));
            func[branch] = Inst::Jump(exit);
            changed = true;
        }
    }
    Change::Edges.when(changed)
}

fn replace_store(
    func: &mut Function,
    linear: &Linear,
    aliases: &Aliases,
    test: &super::loops::Test,
    store: Value,
) -> Option<()> {
    let Inst::Store { addr, offset, value, access } = func[store] else { return None };
    let is_dense = |address: Value, own: Access| {
        !own.is_volatile()
            && own.ty.size() == access.ty.size()
            && linear.factor(func, address) == Some(Some(access.ty.size().into()))
    };
    if func.as_const(linear.counter.step) != Some(1)
        || !func.ty(linear.counter.param).is_int()
        || !is_dense(addr, access)
    {
        return None;
    }
    let whole = |address: Value| Place::new(func, address, 0, 1, AliasClass::ANY);
    let source = match func[value] {
        Inst::Const(bits)
            if access.ty.unsigned(bits)
                == access.ty.unsigned(i64::from(bits as u8).wrapping_mul(0x0101_0101_0101_0101)) =>
        {
            None
        }
        _ if access.ty.size() == 1 && linear.is_invariant(func, value) => None,
        Inst::Load { addr: from, offset, access } if is_dense(from, access) && !linear.is_invariant(func, value) => {
            let (to, source) = (whole(addr), whole(from));
            (to.base != source.base && !aliases.may_alias(func, &to, &source)).then_some(())?;
            Some((from, offset))
        }
        _ => return None,
    };
    let trips = linear.trips(func, test)?;
    let mut builder = linear.simple.before_loop(func);
    let size = builder.binary_imm(BinaryOp::Mul, trips, access.ty.size().into());
    let mut start = |address: Value, offset: i32| {
        let first = linear.evaluate(&mut builder, address, linear.counter.initial);
        builder.offset(first, offset.into())
    };
    let (dst, src) = (start(addr, offset), source.map(|(address, offset)| start(address, offset)));
    let inst = match src {
        Some(src) => Inst::MemCopy { dst, src, size, align_log2: 0, may_overlap: false, volatile: false },
        None => {
            let byte = builder.func.as_const(value).map_or(value, |bits| builder.constant(Type::U8, bits));
            Inst::MemSet { dst, byte, size, align_log2: 0, volatile: false }
        }
    };
    builder.push(inst, Type::Void);
    Some(())
}
