//! The long tail of gcc's `-f`, `-m`, `-g` and `-W` flags.
//!
//! A flag that only tunes, permits something, or asks for what rcc does anyway is accepted. A flag that would change
//! what a program means, or that promises a protection, is refused unless the table implements it.

use super::unknown_option;
use crate::report::Result;
use rcc_asm::{Arch, Target};
use rcc_compile::Options;

/// Accepted as `-fNAME` and as `-fno-NAME`. In these lists a final `*` stands for any ending.
const TUNING: &str = "aggressive-loop-optimizations align-* allow-store-data-races associative-math auto-inc-dec bit-tests \
    branch-count-reg caller-saves code-hoisting combine-stack-adjustments compare-elim conserve-stack cprop-registers \
    crossjumping cse-follow-jumps cx-fortran-rules cx-limited-range dce debug-types-section defer-pop delete-null-pointer-checks \
    devirtualize* diagnostics-* dollars-in-identifiers dse dwarf2-cfi-asm early-inlining eliminate-unused-debug-* \
    excess-precision=* expensive-optimizations extended-identifiers fat-lto-objects finite-loops finite-math-only float-store \
    forward-propagate function-cse gcse* graphite* guess-branch-probability hoist-adjacent-loads ident if-conversion* \
    indirect-inlining inline-* ipa-* ira-* isolate-erroneous-paths-* ivopts jump-tables lifetime-dse* live-range-shrinkage \
    loop-* lra-remat lto* merge-* message-length=* modulo-sched* move-loop-* optimize-strlen partial-inlining pch-preprocess \
    peel-loops peephole* plt predictive-commoning prefetch-loop-arrays printf-return-value random-seed=* reciprocal-math \
    record-gcc-switches ree rename-registers reorder-* rerun-cse-after-loop sched* section-anchors sel* semantic-interposition \
    show-column shrink-wrap* signed-zeros simd-cost-model=* split-ivs-in-unroller split-loops split-paths split-wide-types* \
    ssa-* stack-clash-protection stack-reuse=* stdarg-opt store-merging strength-reduce strict-enums strict-volatile-bitfields \
    tabstop=* thread-jumps tls-model=* tracer track-macro-expansion* trapping-math tree-* unit-at-a-time unroll-* \
    unsafe-math-optimizations unswitch-loops use-ld=* use-linker-plugin var-tracking* variable-expansion-in-unroller \
    vect-cost-model* verbose-asm version-loops-for-strides visibility-inlines-hidden web whole-program working-directory \
    wrapv-pointer";

/// rcc always does these, so only `-fNAME` is accepted.
const ALWAYS: &str = "cf-protection=none exec-charset=UTF-8 exec-charset=utf-8 input-charset=UTF-8 input-charset=utf-8 \
    signed-bitfields toplevel-reorder trivial-auto-var-init=uninitialized zero-call-used-regs=skip zero-initialized-in-bss";

/// rcc never does these, so only `-fno-NAME` is accepted.
const NEVER: &str = "analyzer call-saved-* call-used-* cf-protection* exceptions exec-charset=* fixed-* harden-* input-charset=* \
    instrument-functions keep-inline-functions keep-static-* leading-underscore non-call-exceptions openacc openmp* \
    pack-struct* patchable-function-entry=* plan9-extensions plugin* profile* sanitize* short-wchar signaling-nans \
    single-precision-constant split-stack stack-check* stack-usage test-coverage trapv trivial-auto-var-init=* unsigned-bitfields \
    zero-call-used-regs=*";

/// Checks `-fNAME`, for a name that has no row of its own.
pub fn check_feature(name: &str) -> Result<()> {
    let (on, positive) = name.strip_prefix("no-").map_or((true, name), |positive| (false, positive));
    let (agreeing, opposed) = if on { (ALWAYS, NEVER) } else { (NEVER, ALWAYS) };
    if is_in(TUNING, positive) || is_in(agreeing, positive) {
        Ok(())
    } else if is_in(opposed, positive) {
        Err(format!("'-f{name}' is not supported").into())
    } else {
        Err(unknown_option(&format!("-f{name}")).into())
    }
}

const ANY_MACHINE: &str = "tune=* cpu=* little-endian omit-leaf-frame-pointer no-omit-leaf-frame-pointer";

/// rcc's code needs only the base of each ISA, so most of what adds to that, or takes an extension away, changes nothing.
const X86_64: &str = "64 arch=* cmodel=small fpmath=sse red-zone asm=att tls-dialect=* stackrealign prefer-vector-width=* \
    mmx sse* ssse3 avx* bmi* popcnt lzcnt fma* f16c aes pclmul sha crc32 cx16 movbe adx rdrnd rdseed fxsr xsave* 80387 ieee-fp \
    no-mmx no-sse3 no-ssse3 no-sse4* no-avx* no-bmi* no-fma* no-popcnt no-vzeroupper";
const AARCH64: &str = "arch=armv8* arch=armv9* arch=native abi=lp64 cmodel=small cmodel=tiny branch-protection=none tls-dialect=* \
    outline-atomics no-outline-atomics no-strict-align fix-cortex-a53-* no-fix-cortex-a53-*";
const RISCV64: &str = "abi=lp64d cmodel=medany cmodel=medlow no-strict-align save-restore no-save-restore small-data-limit=* div fdiv \
    plt no-plt explicit-relocs no-explicit-relocs riscv-attribute isa-spec=* branch-cost=* align-data=*";

/// Applies `-mFLAG`.
pub fn apply_machine_flag(options: &mut Options, flag: &str) -> Result<()> {
    let Some(Target { arch, .. }) = options.target.native() else {
        return if flag == "64" || is_in(ANY_MACHINE, flag) {
            Ok(())
        } else {
            Err(format!("'-m{flag}' is not supported for dotnet").into())
        };
    };
    let harmless = match arch {
        Arch::X86_64 => X86_64,
        Arch::Aarch64 => AARCH64,
        Arch::Riscv64 => RISCV64,
    };
    match (arch, flag.strip_prefix("arch=")) {
        (Arch::Riscv64, Some(name)) if includes_rv64g(name) => options.march = Some(name.to_owned()),
        (Arch::Riscv64, _) if flag == "relax" || flag == "no-relax" => options.relax = Some(flag == "relax"),
        (Arch::X86_64, _) if is_in(harmless, flag) => choose_extensions(options, flag),
        _ if is_in(ANY_MACHINE, flag) || is_in(harmless, flag) => {}
        _ => return Err(format!("'-m{flag}' is not supported for {}", arch.name()).into()),
    }
    Ok(())
}

/// Notes whether an x86-64 flag allows or forbids one of the extensions that rcc can use.
fn choose_extensions(options: &mut Options, flag: &str) {
    const WITH_BMI2: &str = "x86-64-v3 x86-64-v4 core-avx2 haswell broadwell skylake* cascadelake icelake* tigerlake alderlake \
        sapphirerapids znver*";
    const WITH_POPCNT: &str = "x86-64-v2 corei7* core-avx-i nehalem westmere sandybridge ivybridge bdver* btver*";
    let extensions = &mut options.extensions;
    match flag.strip_prefix("arch=") {
        #[cfg(target_arch = "x86_64")]
        Some("native") => {
            extensions.popcnt |= is_x86_feature_detected!("popcnt");
            extensions.bmi2 |= is_x86_feature_detected!("bmi2");
        }
        Some(name) => {
            extensions.bmi2 |= is_in(WITH_BMI2, name);
            extensions.popcnt |= is_in(WITH_BMI2, name) || is_in(WITH_POPCNT, name);
        }
        None if is_in("popcnt sse4 sse4.2 avx* no-popcnt", flag) => extensions.popcnt = flag != "no-popcnt",
        None if is_in("bmi2 no-bmi2", flag) => extensions.bmi2 = flag == "bmi2",
        None => {}
    }
}

fn includes_rv64g(name: &str) -> bool {
    let parts = name.strip_prefix("rv64").unwrap_or_default().split('_');
    let letters: String = parts.filter_map(|part| part.split(['z', 's', 'x']).next()).collect();
    letters.contains('g') || "imafd".chars().all(|letter| letters.contains(letter))
}

/// Applies `-gFLAG`.
pub fn apply_debug_flag(options: &mut Options, flag: &str) -> Result<()> {
    match flag.strip_prefix("gdb").unwrap_or(flag) {
        "0" => options.debug_info = false,
        "" | "1" | "2" | "3" | "dwarf" | "dwarf-2" | "dwarf-3" | "dwarf-4" | "dwarf-5" | "line-tables-only" => {
            options.debug_info = true
        }
        _ if is_in("no-* z z=* record-gcc-switches column-info strict-dwarf pubnames dwarf32", flag) => {}
        _ => return Err(format!("'-g{flag}' is not supported").into()),
    }
    Ok(())
}

/// Whether gcc 12 has `-WNAME`. Such a flag is accepted even where rcc lacks the warning.
pub fn is_gcc_warning(name: &str) -> bool {
    let name = name.strip_prefix("error=").unwrap_or(name);
    is_in(include_str!("gcc-warnings.txt"), name.split('=').next().unwrap_or(name))
}

fn is_in(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace()
        .any(|entry| entry.strip_suffix('*').map_or(entry == name, |start| name.starts_with(start)))
}
