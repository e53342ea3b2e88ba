//! What C does with the stack pointer, which CIL does not show: freeing a VLA, and `longjmp`.
//!
//! What `localloc` gives stays until the function returns. So a function that frees VLAs takes them from an [`Arena`].
//!
//! `longjmp` throws an exception. A function that calls `setjmp` has a *landing* in its frame, and `setjmp` gets two more
//! arguments: the landing's address and the number of the call. `longjmp` first writes that number and its value there.
//! The function's whole body is guarded by a filter that catches an exception only if a number is waiting. The body then
//! starts again, with a switch that goes to the point just after that call.

use rcc_expand::align_up;
use rcc_ir::{Access, BinaryOp, Builder, Cond, FunctionFlags, Inst, Probability, Slot, SlotData, Type, UnaryOp, Value};

use super::Lowering;
use super::operations::reinterpret;

/// The offsets in a landing of two `int`s. The number is 0 when no `longjmp` is on its way.
pub const LANDING_SITE: i32 = 0;
const LANDING_VALUE: i32 = 4;
const INT: Access = Access::plain(Type::I32);
const WORD: Access = Access::plain(Type::I64);
/// What `localloc` is sure to give, and what `alloca` must.
const RUNTIME_ALIGN: u32 = 8;
const ALLOCA_ALIGN: u32 = 16;

/// The newest piece that `localloc` gave, which is handed out from the bottom up. Each field is the address of a word.
///
/// When a VLA does not fit, the piece is abandoned for a new one. If anything has been freed since the last time, the new
/// one also has room for all before it together. So a loop takes at most a few times what its largest round needs.
#[derive(Clone, Copy)]
pub struct Arena {
    start: Value,
    top: Value,
    end: Value,
    total: Value,
    /// What the next piece has beyond its first VLA.
    spare: Value,
}

impl Arena {
    pub fn new(builder: &mut Builder<'_>) -> Option<Arena> {
        let func = &*builder.func;
        let frees = func
            .order
            .iter()
            .flat_map(|&block| func.insts(block))
            .any(|value| matches!(func[value], Inst::StackRestore(_)));
        frees.then(|| {
            let zero = builder.constant(Type::I64, 0);
            let [start, top, end, total, spare] = [(); 5].map(|()| builder.new_slot(8, 8));
            [start, top, end, total, spare].into_iter().for_each(|word| builder.store(WORD, word, 0, zero));
            Arena { start, top, end, total, spare }
        })
    }

    fn grow(self, builder: &mut Builder<'_>, size: Value) {
        let [spare, total] = [self.spare, self.total].map(|word| builder.load(WORD, word, 0));
        let size = builder.binary(BinaryOp::Add, size, spare);
        // With a gap, no address in one piece is the end of another.
        let padded = builder.binary_imm(BinaryOp::Add, size, 8);
        let start = builder.push(Inst::Alloca { size: padded, align_log2: 0 }, Type::Ptr);
        let start = builder.convert(UnaryOp::Bitcast, Type::I64, start);
        let [end, total] = [start, total].map(|base| builder.binary(BinaryOp::Add, base, size));
        let zero = builder.constant(Type::I64, 0);
        for (word, value) in
            [(self.start, start), (self.top, start), (self.end, end), (self.total, total), (self.spare, zero)]
        {
            builder.store(WORD, word, 0, value);
        }
    }
}

/// Makes the landing, and starts the body, which begins at `first`, in a block of its own. The block between is left for
/// [`Lowering::finish_landing`].
pub fn prepare_landing(builder: &mut Builder<'_>, first: Value) -> Option<Slot> {
    if !builder.func.flags.contains(FunctionFlags::CALLS_RETURNS_TWICE) {
        return None;
    }
    let landing = builder.func.slots.push(SlotData::new(8, 8));
    let (address, zero) = (builder.slot_addr(landing, 0), builder.constant(Type::I32, 0));
    builder.store(INT, address, LANDING_SITE, zero);
    let (body, dispatch) = (builder.func.split_block_before(first), builder.func.add_block());
    builder.func.order.splice(1..1, [dispatch, body]);
    builder.append_to(builder.func.entry());
    builder.jump(dispatch, &[]);
    Some(landing)
}

impl Lowering<'_> {
    pub(super) fn allocate(&mut self, alloca: Value, size: Value, align: u32) -> bool {
        let (builder, align) = (&mut self.builder, align.max(ALLOCA_ALIGN));
        let size = builder.binary_imm(BinaryOp::Add, size, i64::from(align) - 1);
        let size = builder.binary_imm(BinaryOp::And, size, -i64::from(RUNTIME_ALIGN));
        let start = match self.arena {
            None => builder.push(Inst::Alloca { size, align_log2: 0 }, Type::Ptr),
            Some(arena) => {
                let [top, end] = [arena.top, arena.end].map(|word| builder.load(WORD, word, 0));
                let room = builder.binary(BinaryOp::Sub, end, top);
                let (fits, head) =
                    (builder.cmp(Cond::ULe, size, room), builder.current_block().expect("it is in a block"));
                let (tail, grow) = (builder.func.split_block_before(alloca), builder.func.add_block());
                builder.append_to(head);
                builder.branch(fits, tail, grow, Probability::LIKELY);
                builder.start_block(grow);
                arena.grow(builder, size);
                builder.start_block(tail);
                builder.move_before(alloca);
                let start = builder.load(WORD, arena.top, 0);
                let top = builder.binary(BinaryOp::Add, start, size);
                builder.store(WORD, arena.top, 0, top);
                builder.convert(UnaryOp::Bitcast, Type::Ptr, start)
            }
        };
        let aligned = align_up(builder, start, align);
        builder.func.replace(alloca, aligned);
        true
    }

    pub(super) fn save_stack(&mut self) -> Value {
        let Some(arena) = self.arena else { return self.builder.undef(Type::Ptr) };
        let top = self.builder.load(WORD, arena.top, 0);
        self.builder.convert(UnaryOp::Bitcast, Type::Ptr, top)
    }

    /// If the saved top is in an older piece, all of the newest one came after it.
    pub(super) fn restore_stack(&mut self, saved: Value) -> Value {
        let (builder, arena) = (&mut self.builder, self.arena.expect("a function that frees has an arena"));
        let saved = builder.convert(UnaryOp::Bitcast, Type::I64, saved);
        let [start, end, total] = [arena.start, arena.end, arena.total].map(|word| builder.load(WORD, word, 0));
        let [position, size] = [saved, end].map(|address| builder.binary(BinaryOp::Sub, address, start));
        let is_inside = builder.cmp(Cond::ULe, position, size);
        let top = builder.select(is_inside, saved, start);
        builder.store(WORD, arena.top, 0, top);
        builder.store(WORD, arena.spare, 0, total);
        builder.undef(Type::Void)
    }

    fn landing(&mut self) -> Value {
        self.builder.slot_addr(self.lowered.landing.expect("a function that calls `setjmp` has a landing"), 0)
    }

    /// The extra arguments for the next call that returns twice.
    pub(super) fn name_landing(&mut self) -> [Value; 2] {
        [self.landing(), self.builder.constant(Type::I32, self.resumptions.len() as i64 + 1)]
    }

    /// Gives what follows `call` a second way in, with the value from the landing as the result.
    pub(super) fn add_resumption(&mut self, call: Value) {
        let (landing, builder) = (self.landing(), &mut self.builder);
        let (ty, head) = (builder.func.ty(call), builder.current_block().expect("the call is in a block"));
        let first_result = builder.push(builder.func[call], ty);
        let (after, resumption) = (builder.func.split_block_before(call), builder.func.add_block());
        let count = usize::from(ty != Type::Void);
        let result = if count == 1 { builder.func.add_param(after, ty) } else { builder.undef(ty) };
        builder.func.replace(call, result);
        builder.append_to(head);
        builder.jump(after, &[first_result][..count]);

        builder.start_block(resumption);
        let (value, zero) = (builder.load(INT, landing, LANDING_VALUE), builder.constant(Type::I32, 0));
        builder.store(INT, landing, LANDING_SITE, zero);
        let value = reinterpret(builder, value, ty);
        builder.jump(after, &[value][..count]);
        builder.func.order.push(after);
        self.resumptions.push(resumption);
    }

    pub(super) fn finish_landing(&mut self) {
        if self.lowered.landing.is_some() {
            let (landing, builder) = (self.landing(), &mut self.builder);
            let cases: Vec<(i64, i64, rcc_ir::Block)> =
                (1..).zip(&self.resumptions).map(|(site, &block)| (site, site, block)).collect();
            builder.loc = builder.func.loc;
            builder.append_to(builder.func.order[1]);
            let site = builder.load(INT, landing, LANDING_SITE);
            builder.switch(site, builder.func.order[2], &cases);
        }
    }
}
