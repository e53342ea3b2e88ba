//! Native code generation: IR in, a stream of machine instructions out.
//!
//! [`Backend::compile`] is the whole path of a function. All of it is shared between ISAs; what a
//! single ISA must supply is the [`isa::Isa`] trait, in a folder of its own.

mod abi;
mod darwin;
mod debug;
mod emit;
mod frame;
mod inline_asm;
mod isa;
mod layout;
mod legalize;
mod machine;
mod module;
mod regalloc;
mod select;
mod shrink_wrap;

mod aarch64;
mod riscv;
mod x86_64;

use std::marker::PhantomData;

use rcc_asm::{Arch, Jumps, Stream, SymbolId, Target};
use rcc_ir::analysis::{Cfg, Dominators, Frequencies, Loops};
use rcc_ir::{Function, FunctionFlags, Inst, Loc, Reach, TlsModel};

pub use crate::debug::{CodeMap, FindRow, Place, Stay, Storage};
use crate::isa::Isa;
pub use crate::module::finish_unit;

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    /// Lays out blocks and allocates registers across the whole function.
    pub optimize: bool,
    pub optimize_size: bool,
    /// A product may be added without being rounded first.
    pub contract_floats: bool,
    pub addressing: Addressing,
    pub extensions: Extensions,
    pub frame_pointer: bool,
    pub unwind_tables: bool,
    pub stack_protector: StackProtector,
}

/// Which functions check a canary before they return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackProtector {
    None,
    /// Those with a character array or `alloca`.
    Basic,
    /// Also those with any array, or a local whose address is taken.
    Strong,
    All,
}

/// The instructions beyond the base of x86-64 that the code may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extensions {
    pub popcnt: bool,
    pub bmi2: bool,
}

/// Where the code may be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// In an executable at a fixed address.
    Fixed,
    /// In a position-independent executable.
    Pie,
    /// In a shared object.
    Pic,
}

impl Options {
    /// Whether the address of a symbol must be read from the global offset table.
    fn needs_got(&self, reach: Reach) -> bool {
        match self.addressing {
            // An AArch64 linker makes the page of an undefined symbol that of the instruction, not zero.
            Addressing::Fixed => reach == Reach::Weak && self.target.arch == Arch::Aarch64,
            Addressing::Pie => reach >= Reach::External,
            Addressing::Pic => reach != Reach::Local,
        }
    }

    /// The fastest model that is right for the symbol, and no slower than the one asked for.
    fn tls_model(&self, reach: Reach, asked: TlsModel) -> TlsModel {
        let fastest = match self.addressing {
            _ if self.target.is_darwin() => return TlsModel::GlobalDynamic,
            Addressing::Pic => TlsModel::GlobalDynamic,
            _ if reach >= Reach::External => TlsModel::InitialExec,
            _ => TlsModel::LocalExec,
        };
        fastest.max(asked)
    }
}

/// Something in the source that cannot be compiled, such as an impossible asm constraint.
#[derive(Debug)]
pub struct Error {
    pub loc: Loc,
    pub message: String,
}

/// Compiles functions one after another, reusing its buffers. Each thread has its own.
pub trait CodeGenerator: Send {
    /// Fills `stream` with the code of `func`, which is rewritten on the way. With `find_row`, for `-g`, the stream
    /// gets lines too, and there is a map.
    fn compile(
        &mut self,
        func: &mut Function,
        stream: &mut Stream,
        find_row: Option<FindRow<'_>>,
    ) -> Result<Option<CodeMap>, Error>;
}

pub fn code_generator(options: &Options) -> Box<dyn CodeGenerator> {
    match options.target.arch {
        Arch::Riscv64 => Backend::<riscv::Riscv>::boxed(options),

        Arch::X86_64 => Backend::<x86_64::X86_64>::boxed(options),

        Arch::Aarch64 => Backend::<aarch64::Aarch64>::boxed(options),
    }
}

/// What is known of the control flow. Without optimisation, only the order of `cfg`.
#[derive(Default)]
struct Flow {
    cfg: Cfg,
    dominators: Dominators,
    loops: Loops,
    frequencies: Frequencies,
}

impl Flow {
    fn compute(&mut self, func: &Function, optimize: bool) {
        if !optimize {
            return self.cfg.compute_order(func);
        }
        self.cfg.compute(func);
        self.dominators.compute(func, &self.cfg);
        self.loops.compute(func, &self.cfg, &self.dominators);
        self.frequencies.compute(func, &self.cfg, &self.loops);
    }
}

struct Backend<I> {
    options: Options,
    lowered: legalize::Lowered,
    flow: Flow,
    selection: select::Buffers,
    machine: machine::Machine,
    local_allocator: regalloc::LocalAllocator,
    global_allocator: regalloc::GlobalAllocator,
    frame: frame::Frame,
    emission: emit::Buffers,
    isa: PhantomData<fn() -> I>,
}

impl<I: Isa> Backend<I> {
    fn boxed(options: &Options) -> Box<dyn CodeGenerator> {
        Box::new(Backend::<I> {
            options: options.clone(),
            lowered: Default::default(),
            flow: Default::default(),
            selection: Default::default(),
            machine: Default::default(),
            local_allocator: Default::default(),
            global_allocator: Default::default(),
            frame: Default::default(),
            emission: Default::default(),
            isa: PhantomData,
        })
    }
}

impl<I: Isa> CodeGenerator for Backend<I> {
    fn compile(
        &mut self,
        func: &mut Function,
        stream: &mut Stream,
        find_row: Option<FindRow<'_>>,
    ) -> Result<Option<CodeMap>, Error> {
        // After a second return from `setjmp`, only what has a slot of its own is still there.
        let optimize = self.options.optimize && !func.flags.contains(FunctionFlags::CALLS_RETURNS_TWICE);
        let options = &Options { optimize, optimize_size: optimize && self.options.optimize_size, ..self.options };
        let Backend { lowered, flow, machine, frame, .. } = self;

        legalize::run::<I>(func, options, lowered)?;
        flow.compute(func, optimize);
        if optimize && I::HAS_SHORT_OFFSETS {
            legalize::far_offsets::share::<I>(func, flow);
        }
        layout::order_blocks(func, flow, options);
        if options.optimize_size {
            flow.frequencies.flatten();
        }
        stream.begin(SymbolId(func.symbol.as_u32()), func.blocks.len() as u32);
        stream.set_darwin(options.target.is_darwin());
        select::run::<I>(func, options, lowered, flow, &mut self.selection, machine, stream)?;
        if !optimize || self.global_allocator.run::<I>(func, flow, machine, options).is_err() {
            machine.framing.clear();
            self.local_allocator.run::<I>(func, machine)?;
        }
        frame.lay_out::<I>(func, options, lowered, machine)?;
        shrink_wrap::confirm::<I>(func, machine, frame);
        let mut recorder = find_row.map(|find_row| {
            debug::Recorder::new(func, (flow, machine, &self.selection), &I::REGISTERS, find_row, stream)
        });
        let emitter = emit::Emitter { stream, frame, options, flags_live: false };
        emit::run::<I>(func, flow, machine, &mut self.emission, emitter, recorder.as_mut())?;
        let mut map = recorder.map(|recorder| recorder.finish(stream, machine, lowered, frame));
        if optimize {
            I::improve(stream);
        }
        // A linker rewrites the call for a thread-local address as one piece, so no jump may cut it.
        let calls_for_tls = || {
            func.order.iter().flat_map(|&block| func.insts(block)).any(|value| match func[value] {
                Inst::TlsAddr { reach, model, .. } => options.tls_model(reach, model) != TlsModel::LocalExec,
                _ => false,
            })
        };
        if options.optimize_size
            && !calls_for_tls()
            && stream.merge_tails(&Jumps { jump: I::jump, invert_branch: I::invert_branch })
        {
            // Shared code is reached with other things in its registers.
            map.iter_mut().for_each(|map| map.variables.retain(|variable| !matches!(variable.2, Storage::Moving(_))));
        }
        if optimize && !options.unwind_tables {
            stream.drop_frame_events();
        }
        Ok(map)
    }
}
