//! Small edits and queries that several passes share.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use rcc_ir::{Access, Block, Builder, Edge, Function, Inst, Type, Value, Values};

use crate::alias::{Base, Extent, Place, written_by};

/// How often each value is an operand.
pub fn count_uses(func: &Function) -> Vec<u32> {
    let mut uses = vec![0; func.value_count()];
    for value in func.order.iter().flat_map(|&block| func.insts(block)) {
        func.for_each_operand(value, |operand| uses[operand.index()] += 1);
    }
    uses
}

/// Every instruction, so that the function can be edited while they are visited.
pub fn all_insts(func: &Function) -> Vec<Value> {
    let mut insts = Vec::with_capacity(func.value_count() / 2);
    insts.extend(func.order.iter().flat_map(|&block| func.insts(block)));
    insts
}

/// Equal constants need not be the same value.
#[inline]
pub fn same_value(func: &Function, a: Value, b: Value) -> bool {
    a == b || func[a].is_floating() && func[a] == func[b] && func.ty(a) == func.ty(b)
}

pub fn same_values(func: &Function, a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same_value(func, a, b))
}

/// Whether the instruction may run where it would not have: it is pure and cannot trap.
pub fn is_speculable(func: &Function, value: Value) -> bool {
    match func[value] {
        Inst::Binary { op, rhs, .. } if op.is_int_division() => {
            func.as_const(rhs).is_some_and(|divisor| divisor != 0 && divisor != -1)
        }
        inst => inst.is_pure(),
    }
}

/// Whether the instruction may raise a floating-point exception flag.
pub fn is_float_arithmetic(func: &Function, value: Value) -> bool {
    let mut found = func.ty(value).is_float();
    func[value].for_each_inline_operand(|operand| found |= func.ty(operand).is_float());
    found && !matches!(func[value], Inst::Select { .. } | Inst::Load { .. })
}

/// Roughly how many machine instructions a value takes.
pub fn size_of(func: &Function, value: Value) -> u32 {
    use rcc_ir::UnaryOp::{Bitcast, Trunc};
    match func[value] {
        Inst::Jump(_) | Inst::Return(_) | Inst::Unreachable | Inst::Output { .. } | Inst::Cmp { .. } => 0,
        Inst::Unary { op: Bitcast | Trunc, .. } | Inst::IsConstant(_) | Inst::ObjectSize(_) => 0,
        Inst::Branch { .. } | Inst::Select { .. } => 2,
        Inst::Switch { cases, .. } => 3 + func.switches[cases].len().min(40) as u32,
        Inst::Call { call, .. } => 3 + func.calls[call].args.len() as u32,
        Inst::MemCopy { .. } | Inst::MemSet { .. } | Inst::VaArg { .. } => 4,
        Inst::Asm(asm) => {
            1 + func.asms[asm].template.iter().filter(|&&byte| matches!(byte, b'\n' | b';')).count() as u32
        }
        _ => 1,
    }
}

/// The size of a block, unless it is above `limit` or must not be copied.
pub fn size_to_copy(func: &Function, block: Block, limit: u32) -> Option<u32> {
    func.insts(block).try_fold(0, |size, value| {
        let size = size + size_of(func, value);
        (size <= limit && !matches!(func[value], Inst::IndirectJump { .. } | Inst::Asm(_))).then_some(size)
    })
}

/// Takes a value out of its block and puts it ahead of `before`.
pub fn move_before(func: &mut Function, value: Value, before: Value) {
    func.remove(value);
    func.insert(value, func.block_of(before).expect("the place is in a block"), Some(before));
}

/// Removes a store that changes memory. A debugger can then no longer trust the variable there.
pub fn remove_store(func: &mut Function, store: Value) {
    if func.debug.is_on()
        && let Extent::Place(Place { object: Base::Slot(slot), .. }) = written_by(func, store)
    {
        func.debug.vacate(slot, rcc_ir::Home::Lost);
    }
    func.remove(store);
}

/// Drops the parameters of a block for which `keep` is false, with their arguments on `edges`.
pub fn retain_params(func: &mut Function, block: Block, edges: impl Iterator<Item = Edge>, keep: &[bool]) {
    let retain = |list: &mut Values| {
        let mut flags = keep.iter();
        list.retain(|_| flags.next() == Some(&true));
    };
    retain(&mut func.blocks[block].params);
    edges.for_each(|edge| retain(&mut func.edges[edge].args));
}

/// Sends through a slot each value that is used outside the region that defines it, so that a
/// region can be copied, and entered by new edges, without breaking SSA. `promote` takes the slots
/// away again. `region` numbers the blocks of interest.
pub fn isolate_regions(func: &mut Function, region: impl Fn(Block) -> Option<u32>) {
    // For each value, its slot and its latest load.
    let mut detours: Vec<[PackedOption<Value>; 2]> = vec![Default::default(); func.value_count()];
    let mut crossing = Values::new();
    for user in all_insts(func) {
        let own_region = func.block_of(user).and_then(&region);
        let crosses = |func: &Function, operand: Value| {
            let home = func.block_of(operand).and_then(&region);
            home.is_some() && home != own_region
        };
        func.for_each_operand(user, |operand| {
            if crosses(func, operand) {
                crossing.push(operand);
            }
        });
        if crossing.is_empty() {
            continue;
        }
        let first_new = func.value_count();
        for value in crossing.drain(..) {
            let (access, [slot, loaded]) = (Access::plain(func.ty(value)), &mut detours[value.index()]);
            if loaded.expand().is_some_and(|loaded| loaded.index() >= first_new) {
                continue;
            }
            let address = slot.expand().unwrap_or_else(|| {
                let mut builder = Builder::before(func, first_place_after(func, value));
                let slot = builder.new_slot(access.ty.size().into(), access.ty.size());
                builder.store(access, slot, 0, value);
                slot
            });
            (*slot, *loaded) = (address.into(), Builder::before(func, user).load(access, address, 0).into());
        }
        func.map_operands(
            user,
            |func, operand| if crosses(func, operand) { detours[operand.index()][1].unwrap() } else { operand },
        );
    }
}

/// The first instruction ahead of which `value` can be used.
fn first_place_after(func: &Function, value: Value) -> Value {
    let block = func.block_of(value).expect("the value is in a block");
    let start = if func[value] == Inst::Param { func.first(block) } else { func.next(value) };
    let mut following = std::iter::successors(start, |&next| func.next(next));
    following.find(|&next| !matches!(func[next], Inst::Output { .. })).expect("a block ends with a terminator")
}

/// The types that the integer rules deal with.
#[inline]
pub fn is_word(ty: Type) -> bool {
    matches!(ty, Type::I32 | Type::I64)
}
