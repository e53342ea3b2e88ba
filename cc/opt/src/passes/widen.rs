//! Makes a 32-bit loop counter 64 bits wide if the loop extends it, as indexing does, and it
//! provably never wraps. Each extension then goes, and other uses take the low half.

use rcc_ir::{Builder, Cond, Function, Inst, Type, UnaryOp, Value};

use super::loops::{self, Counter, SimpleLoop};
use crate::pipeline::{Change, Context, Flow};

pub fn run(func: &mut Function, cx: &Context) -> Change {
    let (flow, mut changed) = (cx.flow, false);
    for (id, body) in flow.loops.all.keys().zip(loops::bodies(flow)) {
        let Some(simple) = SimpleLoop::new(func, flow, id) else { continue };
        for counter in simple
            .counters(func, flow)
            .into_iter()
            .filter(|counter| func.ty(counter.param) == Type::I32)
            .collect::<Vec<_>>()
        {
            let is_counter = |value: Value| value == counter.param || value == counter.next;
            let insts: Vec<Value> = body.iter().flat_map(|&block| func.insts(block)).collect();
            let extends_by = |extension: UnaryOp| {
                insts
                    .iter()
                    .any(|&value| matches!(func[value], Inst::Unary { op, arg } if op == extension && is_counter(arg)))
            };
            let extension = match () {
                () if counter.no_wrap && extends_by(UnaryOp::Sext) => UnaryOp::Sext,
                () if extends_by(UnaryOp::Zext) && stays_unsigned(func, flow, &simple, &counter) => UnaryOp::Zext,
                () => continue,
            };
            widen(func, flow, &simple, &counter, extension, &insts);
            changed = true;
        }
    }
    Change::Instructions.when(changed)
}

/// Whether it counts up by one to a limit that it starts below.
fn stays_unsigned(func: &Function, flow: &Flow, simple: &SimpleLoop, counter: &Counter) -> bool {
    let Some(test) =
        simple.test(func, flow, counter).filter(|test| test.on_next && func.as_const(counter.step) == Some(1))
    else {
        return false;
    };
    let starts_low = func.as_const(counter.initial).is_some_and(|initial| initial != -1);
    match test.cond {
        Cond::ULt => starts_low || simple.is_guarded_by(func, flow, counter.initial, Cond::ULt, test.limit),
        Cond::Ne => simple.is_guarded_by(func, flow, counter.initial, Cond::ULt, test.limit),
        _ => false,
    }
}

fn widen(
    func: &mut Function,
    flow: &Flow,
    simple: &SimpleLoop,
    counter: &Counter,
    extension: UnaryOp,
    insts: &[Value],
) {
    let extend = |func: &mut Function, value: Value| simple.before_loop(func).convert(extension, Type::I64, value);
    let (initial, step) = (extend(func, counter.initial), extend(func, counter.step));
    let wide = simple.add_counter(func, initial, step, true, counter.next);
    let widened = |value: Value| {
        if value == counter.param { Some(wide.param) } else { (value == counter.next).then_some(wide.next) }
    };
    for &value in insts {
        match func[value] {
            Inst::Unary { op, arg }
                if op == extension
                    && func.ty(value) == Type::I64
                    && let Some(wide) = widened(arg) =>
            {
                func.replace(value, wide)
            }
            Inst::Cmp { cond, lhs, rhs } if extension == UnaryOp::Sext || !cond.is_signed() => {
                let (cond, side, other) =
                    if widened(lhs).is_some() { (cond, lhs, rhs) } else { (cond.swapped(), rhs, lhs) };
                if let Some(lhs) = widened(side).filter(|_| loops::is_invariant(func, flow, simple.id, other)) {
                    func[value] = Inst::Cmp { cond, lhs, rhs: extend(func, other) };
                }
            }
            _ => {}
        }
    }
    func[counter.next] = Inst::Unary { op: UnaryOp::Trunc, arg: wide.next };
    let low = Builder::before(func, func.first(simple.header).expect("a block has a terminator")).convert(
        UnaryOp::Trunc,
        Type::I32,
        wide.param,
    );
    let keep: Vec<bool> = func.blocks[simple.header].params.iter().map(|&param| param != counter.param).collect();
    crate::edit::retain_params(func, simple.header, [simple.entry.edge, simple.latch.edge].into_iter(), &keep);
    func.replace(counter.param, low);
}
