//! Decides which calls to inline, and passes on what is known of the callees that stay.
//!
//! A callee is already simplified, with its own calls inlined, so its size is what a copy costs. A
//! call is inlined if that size is under a threshold, which grows with the frequency of the call,
//! with constant arguments and with `inline`; or if it is the only call of a static function.

mod splice;

use cranelift_entity::EntityRef;
use rcc_ir::{CallFlags, Function, FunctionFlags, Inst, Symbol, Value};

use crate::alias::{self, Base, Extent};
use crate::edit::{all_insts, size_of};
use crate::pipeline::{Change, Flow};
use crate::{Goal, Options};

/// Past this size, a function takes in only callees that make it no larger.
const LARGE_FUNCTION: u32 = 3_000;
/// How large a function may become by taking in copies of itself.
const MAX_SIZE_UNFOLDED: u32 = 100;
const MAX_SIZE_CALLED_ONCE: u32 = 1_500;
/// Code is copied and simplified again at each level of inlining, so a long chain of calls is cut at these depths.
const MAX_DEPTH_CALLED_ONCE: u32 = 8;
const MAX_DEPTH_REQUIRED: u32 = 64;
/// A frame that a callee adds stays for the whole of the caller, on every path and in every recursion.
const MAX_FRAME: u64 = 256;
const MAX_FRAME_CALLED_ONCE: u64 = 1_024;

/// A finished function, with what its callers want to know.
pub struct Callee {
    pub func: Function,
    size: u32,
    frame: u64,
    /// What a call of it is known not to do.
    effects: CallFlags,
    is_final: bool,
    pub is_called_once: bool,
    /// Whether there can be a body to call.
    pub may_be_emitted: bool,
    /// How many levels of calls have been inlined in it.
    pub depth: u32,
    /// It depends on having a frame of its own.
    prefers_own_frame: bool,
    /// Bit `i` is set if parameter `i` is tested, called or divided by, so that a constant would fold.
    deciding_params: u64,
}

impl Callee {
    pub fn new(func: Function, effects: CallFlags, is_final: bool) -> Callee {
        let (mut size, mut prefers_own_frame, mut deciding_params) = (0, false, 0);
        let params = &func.blocks[func.entry()].params;
        for value in func.order.iter().flat_map(|&block| func.insts(block)) {
            size += size_of(&func, value);
            prefers_own_frame |=
                matches!(func[value], Inst::Alloca { .. } | Inst::FrameAddress { .. } | Inst::ReturnAddress { .. });
            let decider = match func[value] {
                Inst::Cmp { lhs, rhs, .. } if func[rhs].is_floating() => lhs,
                Inst::Binary { op, rhs, .. } if op.is_int_division() => rhs,
                Inst::Branch { cond: decider, .. }
                | Inst::Switch { value: decider, .. }
                | Inst::Call { callee: decider, .. } => decider,
                Inst::MemCopy { size, .. } | Inst::MemSet { size, .. } | Inst::IsConstant(size) => size,
                _ => continue,
            };
            deciding_params |= params.iter().take(64).position(|&param| param == decider).map_or(0, |index| 1 << index);
        }
        let frame = func.slots.values().map(|slot| slot.size).sum();
        Callee {
            func,
            size,
            frame,
            effects,
            is_final,
            is_called_once: false,
            may_be_emitted: false,
            depth: 0,
            prefers_own_frame,
            deciding_params,
        }
    }

    fn is_required(&self) -> bool {
        self.func.flags.contains(FunctionFlags::ALWAYS_INLINE)
            && (self.depth < MAX_DEPTH_REQUIRED || !self.may_be_emitted)
    }
}

/// What calls of a function can be flagged with. One that may never return is not free of effects,
/// and `noinline` is how programs ask that a call be taken as it stands.
pub fn effects(func: &Function, flow: &Flow) -> CallFlags {
    if func.flags.intersects(FunctionFlags::NO_INLINE | FunctionFlags::NAKED) {
        return CallFlags::empty();
    }
    let (mut flags, mut returns) = (CallFlags::PURE | CallFlags::CONST, false);
    let mut has_exit = vec![false; flow.loops.all.len()];
    let is_outside = |extent: Extent| match extent {
        Extent::Place(place) => !matches!(place.object, Base::Slot(_)),
        extent => matches!(extent, Extent::Reachable),
    };
    for &block in &func.order {
        for id in func
            .successors(block)
            .flat_map(|next| flow.loops.nest(block).take_while(move |&id| !flow.loops.contains(id, next)))
        {
            has_exit[id.index()] = true;
        }
        for value in func.insts(block) {
            match func[value] {
                Inst::Return(_) => returns = true,
                Inst::Call { call, .. } if alias::is_read_only_call(func, call) => {
                    flags &= func.calls[call].flags | CallFlags::PURE
                }
                Inst::Load { access, .. } | Inst::Store { access, .. } if access.is_volatile() => {
                    flags = CallFlags::empty()
                }
                Inst::Trap | Inst::Asm(_) | Inst::MemCopy { volatile: true, .. } => flags = CallFlags::empty(),
                _ if flags.is_empty() => {}
                _ if is_outside(alias::written_by(func, value)) => flags = CallFlags::empty(),
                _ if is_outside(alias::read_by(func, value)) => flags.remove(CallFlags::CONST),
                _ => {}
            }
        }
    }
    match returns {
        true if has_exit.contains(&false) => CallFlags::empty(),
        true => flags,
        false if has_exit.contains(&false) => CallFlags::empty(),
        false => CallFlags::COLD,
    }
}

/// The size of the caller so far.
pub struct Growth {
    size: u32,
    limit: u32,
    pub depth: u32,
}

impl Growth {
    pub fn new(func: &Function) -> Growth {
        let size = func.order.iter().flat_map(|&block| func.insts(block)).map(|value| size_of(func, value)).sum();
        Growth { size, limit: LARGE_FUNCTION.max(size * 2), depth: 0 }
    }
}

fn direct_callee(func: &Function, value: Value) -> Option<Symbol> {
    let Inst::Call { callee, .. } = func[value] else { return None };
    if let Inst::SymbolAddr { symbol, offset: 0, .. } = func[callee] { Some(symbol) } else { None }
}

/// The calls that would be inlined if they ran often, in order. Every call gets what is known of its callee.
pub fn candidates<'c>(
    func: &mut Function,
    options: &Options,
    lookup: &dyn Fn(Symbol) -> Option<&'c Callee>,
) -> Vec<(Value, &'c Callee)> {
    let mut candidates = Vec::new();
    for value in all_insts(func) {
        let (Some(callee), Inst::Call { call, .. }) = (direct_callee(func, value).and_then(lookup), func[value]) else {
            continue;
        };
        if callee.is_final {
            func.calls[call].flags |= callee.effects;
        }
        if (callee.is_required() || is_worthwhile(func, value, callee, f32::INFINITY, options))
            && splice::is_possible(func, value, &callee.func)
        {
            candidates.push((value, callee));
        }
    }
    candidates
}

pub fn run(
    func: &mut Function,
    flow: &Flow,
    options: &Options,
    candidates: &[(Value, &Callee)],
    growth: &mut Growth,
) -> Change {
    let frequency = |call: Value| flow.frequencies.block(func.block_of(call).expect("the call is in a block"));
    let sites =
        candidates.iter().enumerate().map(|(position, &(call, callee))| (position, call, callee, frequency(call)));
    let mut sites: Vec<(usize, Value, &Callee, f32)> = sites.collect();
    sites.sort_by(|a, b| (a.2.size as f32 / a.3).total_cmp(&(b.2.size as f32 / b.3)));
    sites.retain(|&(_, call, callee, frequency)| {
        let added = callee.size.saturating_sub(size_of(func, call));
        let is_wanted = callee.is_required()
            || is_worthwhile(func, call, callee, frequency, options)
                && (added == 0
                    || growth.size + added <= growth.limit.min(options.costs.max_function_size.unwrap_or(u32::MAX)));
        if is_wanted {
            growth.size += added;
            growth.depth = growth.depth.max(if added > 0 { callee.depth + 1 } else { 0 });
        }
        is_wanted
    });
    // From the last, so that splitting a block moves each instruction once.
    sites.sort_by_key(|site| std::cmp::Reverse(site.0));
    sites.iter().for_each(|&(_, call, callee, _)| splice::splice(func, call, &callee.func));
    Change::Edges.when(!sites.is_empty())
}

pub fn into_itself(func: &mut Function, flow: &Flow, options: &Options) -> Change {
    let is_allowed =
        options.goal >= Goal::Speed && !options.no_inline && !func.flags.contains(FunctionFlags::NO_INLINE);
    if !is_allowed || !func.slots.is_empty() && crate::alias::Aliases::new(func, &Default::default()).any_escaped() {
        return Change::Nothing;
    }
    let insts = func.order.iter().flat_map(|&block| func.insts(block));
    let calls: Vec<Value> = insts
        .filter(|&value| direct_callee(func, value) == Some(func.symbol) && splice::is_possible(func, value, func))
        .collect();
    if calls.is_empty() || Growth::new(func).size * (1 + calls.len() as u32) > MAX_SIZE_UNFOLDED {
        return Change::Nothing;
    }
    let body = Callee::new(crate::copy::compact(func, &flow.cfg), CallFlags::empty(), true);
    if body.prefers_own_frame {
        return Change::Nothing;
    }
    calls.into_iter().rev().for_each(|call| splice::splice(func, call, &body.func));
    Change::Edges
}

fn is_worthwhile(func: &Function, call: Value, callee: &Callee, frequency: f32, options: &Options) -> bool {
    let flags = callee.func.flags;
    let is_forbidden =
        flags.contains(FunctionFlags::NO_INLINE) || func.flags.contains(FunctionFlags::CALLS_RETURNS_TWICE);
    if is_forbidden
        || options.no_inline
        || options.goal == Goal::Debugging
        || !callee.is_final
        || callee.prefers_own_frame
    {
        return false;
    }
    let Inst::Call { call: id, .. } = func[call] else { unreachable!("not a call") };
    if callee.size <= size_of(func, call) {
        return callee.frame <= MAX_FRAME;
    }
    if callee.is_called_once && callee.depth < MAX_DEPTH_CALLED_ONCE && !flags.contains(FunctionFlags::COLD) {
        return callee.size <= MAX_SIZE_CALLED_ONCE && callee.frame <= MAX_FRAME_CALLED_ONCE;
    }
    if options.goal == Goal::Size || frequency < 0.01 || func.calls[id].flags.contains(CallFlags::COLD) {
        return false;
    }
    let args = func.calls[id].args.iter().take(64).enumerate();
    let folding = args
        .filter(|&(index, &arg)| func[arg].is_floating() && callee.deciding_params >> index & 1 != 0)
        .count() as u32;
    let mut threshold = if flags.contains(FunctionFlags::INLINE_HINT) { 80 } else { 16 };
    threshold += size_of(func, call) + 15 * folding.min(3);
    threshold += if frequency > 3.0 { 40 } else { 0 };
    threshold = match options.goal {
        Goal::Modest => threshold / 2,
        Goal::SpeedAtAnySize => threshold * 2,
        _ => threshold,
    };
    callee.size <= threshold && callee.frame <= MAX_FRAME
}
