//! Everything that decides what a source file compiles to.

use crate::Platform;
use rcc_asm::{DarwinVersion, Target};
use rcc_codegen::{Addressing, StackProtector};
use rcc_front::diag::WarningOptions;
use rcc_front::lang::Lang;
use rcc_front::pp;
use rcc_ir::Visibility;

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Platform,
    pub lang: Lang,
    pub warnings: WarningOptions,
    /// Whether diagnostics carry terminal colours.
    pub color: bool,
    /// The compiler adds what follows from the other options, such as the predefined macros.
    pub preprocessor: pp::Options,
    pub print: pp::PrintOptions,

    /// `None` for the target's choice.
    pub char_is_signed: Option<bool>,
    pub short_enums: bool,
    pub ms_extensions: bool,
    pub math_errno: bool,
    pub gnu89_inline: bool,
    pub common: bool,
    /// Implies `no_builtin`.
    pub freestanding: bool,
    pub no_builtin: bool,
    pub wrapv: bool,
    pub strict_aliasing: bool,
    /// The program may change the rounding mode.
    pub rounding_math: bool,
    /// A product may be added without being rounded first.
    pub contract_floats: bool,
    pub visibility: Visibility,

    pub opt_level: OptLevel,
    pub no_inline: bool,
    pub no_tail_calls: bool,
    /// Names of the optimiser's passes.
    pub disabled_passes: Vec<String>,
    pub dumped_passes: Vec<String>,
    pub verify_ir: bool,
    pub addressing: Addressing,
    pub stack_protector: StackProtector,
    /// `None` leaves it to the optimisation level.
    pub frame_pointer: Option<bool>,
    pub unwind_tables: Option<bool>,
    pub debug_info: bool,
    /// Old and new prefixes of the paths in debug information.
    pub debug_prefix_map: Vec<(String, String)>,
    pub function_sections: bool,
    pub data_sections: bool,
    /// The oldest macOS to build for.
    pub macos_version: DarwinVersion,
    pub march: Option<String>,
    pub extensions: rcc_codegen::Extensions,
    /// Whether the linker may shrink RISC-V code; `None` leaves it to the optimisation level.
    pub relax: Option<bool>,
    /// Arguments for the assembler, as after `-Wa,`.
    pub assembler_arguments: Vec<String>,

    /// The most threads to use; `None` for one on each core.
    pub threads: Option<usize>,
    /// Whether to measure the time of each stage.
    pub time_stages: bool,
    /// The process ends soon, so memory need not be freed.
    pub leak_memory: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptLevel {
    O0,
    Og,
    O1,
    O2,
    O3,
    Os,
}

impl Options {
    pub(crate) fn isa(&self, target: Target) -> rcc_asm::Options {
        let pic = self.addressing != Addressing::Fixed;
        let macos = target.is_darwin().then_some(self.macos_version);
        rcc_asm::Options { pic, macos, march: self.march.clone(), ..rcc_asm::Options::new(target.arch) }
    }

    /// A path as debug information gives it. The last prefix map that matches counts.
    pub(crate) fn debug_path(&self, path: &str) -> String {
        let mut maps = self.debug_prefix_map.iter().rev();
        maps.find_map(|(old, new)| Some(new.clone() + path.strip_prefix(old)?)).unwrap_or_else(|| path.to_owned())
    }

    /// Whether the linker may shrink the compiler's RISC-V code.
    pub(crate) fn relaxes(&self) -> bool {
        self.relax.unwrap_or(self.opt_level != OptLevel::O0)
    }

    /// What `rcc --target=TARGET -nostdinc -fno-pie` means.
    pub fn new(target: impl Into<Platform>) -> Options {
        let target = target.into();
        Options {
            target,
            lang: Lang::default(),
            warnings: WarningOptions::default(),
            color: false,
            preprocessor: pp::Options::default(),
            print: pp::PrintOptions::default(),
            char_is_signed: None,
            short_enums: false,
            ms_extensions: false,
            math_errno: true,
            gnu89_inline: false,
            common: false,
            freestanding: false,
            no_builtin: false,
            wrapv: false,
            strict_aliasing: true,
            rounding_math: false,
            contract_floats: false,
            visibility: Visibility::Default,
            opt_level: OptLevel::O0,
            no_inline: false,
            no_tail_calls: false,
            disabled_passes: Vec::new(),
            dumped_passes: Vec::new(),
            verify_ir: false,
            addressing: if target.is_darwin() { Addressing::Pie } else { Addressing::Fixed },
            stack_protector: StackProtector::None,
            frame_pointer: None,
            unwind_tables: None,
            debug_info: false,
            debug_prefix_map: Vec::new(),
            function_sections: false,
            data_sections: false,
            macos_version: DarwinVersion::DEFAULT_MACOS,
            march: None,
            extensions: Default::default(),
            relax: None,
            assembler_arguments: Vec::new(),
            threads: None,
            time_stages: false,
            leak_memory: false,
        }
    }
}
