//! The predefined macros that describe the compiler and the target, with GCC 12's names and values.
//!
//! `__ARM_NEON` is left out: programs take it as a promise of the intrinsics header.

use super::{Arch, FloatFormat, Os, TargetInfo};
use crate::lang::{Lang, Standard};

/// The options that show in predefined macros.
#[derive(Clone, Copy, Debug, Default)]
pub struct MacroOptions {
    pub gnu89_inline: bool,
    pub freestanding: bool,
    pub optimize: bool,
    pub optimize_size: bool,
    /// The values of `__PIC__` and `__PIE__`; 0 leaves them undefined.
    pub pic: u8,
    pub pie: u8,
}

/// Returns `#define` lines.
pub fn predefined_macros(target: &TargetInfo, lang: &Lang, options: &MacroOptions) -> String {
    let mut out = Macros(String::with_capacity(16 << 10));
    out.0.push_str(COMMON);
    out.options(lang, options);
    out.integers(target);
    out.floats(target);
    out.system(target.os, lang);
    out.machine(target, options);
    out.0
}

struct Macros(String);

impl Macros {
    fn define(&mut self, name: &[&str], value: &[&str]) {
        self.0.push_str("#define ");
        self.0.extend(name.iter().copied());
        self.0.push(' ');
        self.0.extend(value.iter().copied());
        self.0.push('\n');
    }

    fn flags(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.define(&[name], &["1"]));
    }

    fn options(&mut self, lang: &Lang, options: &MacroOptions) {
        self.define(&["__STDC_HOSTED__"], &[if options.freestanding { "0" } else { "1" }]);
        if lang.assembly {
            self.flags(&["__ASSEMBLER__"]);
        } else if let Some(version) = lang.stdc_version() {
            self.define(&["__STDC_VERSION__"], &[&version.to_string(), "L"]);
        }
        let gnu89_inline = options.gnu89_inline || lang.standard < Standard::C99;
        self.flags(&[if gnu89_inline { "__GNUC_GNU_INLINE__" } else { "__GNUC_STDC_INLINE__" }]);
        self.flags(&[if options.optimize { "__OPTIMIZE__" } else { "__NO_INLINE__" }]);
        if options.optimize_size {
            self.flags(&["__OPTIMIZE_SIZE__"]);
        }
        if !lang.gnu {
            self.flags(&["__STRICT_ANSI__"]);
        }
        for (level, names) in [(options.pic, ["__pic__", "__PIC__"]), (options.pie, ["__pie__", "__PIE__"])] {
            if level != 0 {
                names.iter().for_each(|name| self.define(&[name], &[&level.to_string()]));
            }
        }
    }

    fn integers(&mut self, target: &TargetInfo) {
        /// Width, the signed and unsigned types, their maxima and their literal suffixes.
        type Row = (&'static str, [&'static str; 2], [&'static str; 2], [&'static str; 2]);
        const CHAR: Row = ("8", ["signed char", "unsigned char"], ["0x7f", "0xff"], ["", ""]);
        const SHORT: Row = ("16", ["short int", "short unsigned int"], ["0x7fff", "0xffff"], ["", ""]);
        const INT: Row = ("32", ["int", "unsigned int"], ["0x7fffffff", "0xffffffffU"], ["", " ## U"]);
        const LONG: Row = (
            "64",
            ["long int", "long unsigned int"],
            ["0x7fffffffffffffffL", "0xffffffffffffffffUL"],
            [" ## L", " ## UL"],
        );
        const LONG_LONG: Row = (
            "64",
            ["long long int", "long long unsigned int"],
            ["0x7fffffffffffffffLL", "0xffffffffffffffffULL"],
            [" ## LL", " ## ULL"],
        );

        let int64 = if target.os == Os::Macos { LONG_LONG } else { LONG };
        let exact = [CHAR, SHORT, INT, int64];
        let fast = match target.os {
            Os::Macos => exact,
            Os::BareMetal => [INT, INT, INT, LONG],
            Os::Linux | Os::Dotnet => [CHAR, LONG, LONG, LONG],
        };
        let mut family = |kind: &str, bits: &str, (width, types, maxima, suffixes): Row| {
            for (sign, prefix) in ["__INT", "__UINT"].into_iter().enumerate() {
                self.define(&[prefix, kind, bits, "_TYPE__"], &[types[sign]]);
                self.define(&[prefix, kind, bits, "_MAX__"], &[maxima[sign]]);
                if matches!(kind, "" | "MAX") {
                    self.define(&[prefix, kind, bits, "_C(c)"], &["c", suffixes[sign]]);
                }
            }
            if !kind.is_empty() {
                self.define(&["__INT", kind, bits, "_WIDTH__"], &[width]);
            }
        };
        for (exact, fast) in exact.into_iter().zip(fast) {
            family("", exact.0, exact);
            family("_LEAST", exact.0, exact);
            family("_FAST", exact.0, fast);
        }
        family("MAX", "", LONG);
        family("PTR", "", LONG);

        for (name, signed) in [("__WCHAR", target.wchar_is_signed), ("__WINT", target.os == Os::Macos)] {
            self.define(&[name, "_TYPE__"], &[INT.1[usize::from(!signed)]]);
            self.define(&[name, "_MAX__"], &[INT.2[usize::from(!signed)]]);
            let minimum: &[&str] = if signed { &["(-", name, "_MAX__ - 1)"] } else { &["0U"] };
            self.define(&[name, "_MIN__"], minimum);
        }
        if !target.char_is_signed {
            self.flags(&["__CHAR_UNSIGNED__"]);
        }
    }

    fn floats(&mut self, target: &TargetInfo) {
        self.float("__FLT_", FloatFormat::Single, "", "F");
        self.float("__DBL_", FloatFormat::Double, "((double)", "L)");
        self.float("__LDBL_", target.long_double, "", "L");
        self.float("__FLT32_", FloatFormat::Single, "", "F32");
        self.float("__FLT64_", FloatFormat::Double, "", "F64");
        self.float("__FLT32X_", FloatFormat::Double, "", "F32x");
        if target.has_float128 {
            self.float("__FLT64X_", target.long_double, "", "F64x");
            self.float("__FLT128_", FloatFormat::Quad, "", "F128");
        }
        self.define(&["__DECIMAL_DIG__"], &["__LDBL_DECIMAL_DIG__"]);
        self.define(&["__SIZEOF_LONG_DOUBLE__"], &[&target.long_double.size().to_string()]);
    }

    fn float(&mut self, prefix: &str, format: FloatFormat, before: &str, after: &str) {
        const COUNTS: [&str; 7] =
            ["MANT_DIG__", "DIG__", "DECIMAL_DIG__", "MIN_EXP__", "MIN_10_EXP__", "MAX_EXP__", "MAX_10_EXP__"];
        const LIMITS: [&str; 4] = ["MAX__", "MIN__", "EPSILON__", "DENORM_MIN__"];
        let (counts, limits) = match format {
            FloatFormat::Single => (
                ["24", "6", "9", "(-125)", "(-37)", "128", "38"],
                [
                    "3.40282346638528859811704183484516925e+38",
                    "1.17549435082228750796873653722224568e-38",
                    "1.19209289550781250000000000000000000e-7",
                    "1.40129846432481707092372958328991613e-45",
                ],
            ),
            FloatFormat::Double => (
                ["53", "15", "17", "(-1021)", "(-307)", "1024", "308"],
                [
                    "1.79769313486231570814527423731704357e+308",
                    "2.22507385850720138309023271733240406e-308",
                    "2.22044604925031308084726333618164062e-16",
                    "4.94065645841246544176568792868221372e-324",
                ],
            ),
            FloatFormat::X87 => (
                ["64", "18", "21", "(-16381)", "(-4931)", "16384", "4932"],
                [
                    "1.18973149535723176502126385303097021e+4932",
                    "3.36210314311209350626267781732175260e-4932",
                    "1.08420217248550443400745280086994171e-19",
                    "3.64519953188247460252840593361941982e-4951",
                ],
            ),
            FloatFormat::Quad => (
                ["113", "33", "36", "(-16381)", "(-4931)", "16384", "4932"],
                [
                    "1.18973149535723176508575932662800702e+4932",
                    "3.36210314311209350626267781732175260e-4932",
                    "1.92592994438723585305597794258492732e-34",
                    "6.47517511943802511092443895822764655e-4966",
                ],
            ),
        };
        for (name, count) in COUNTS.into_iter().zip(counts) {
            self.define(&[prefix, name], &[count]);
        }
        for (name, limit) in LIMITS.into_iter().zip(limits).chain([("NORM_MAX__", limits[0])]) {
            self.define(&[prefix, name], &[before, limit, after]);
        }
        for name in ["HAS_DENORM__", "HAS_INFINITY__", "HAS_QUIET_NAN__"] {
            self.define(&[prefix, name], &["1"]);
        }
        self.define(&[prefix, "IS_IEC_60559__"], &["2"]);
    }

    fn system(&mut self, os: Os, lang: &Lang) {
        self.define(&["__USER_LABEL_PREFIX__"], &[if os == Os::Macos { "_" } else { "" }]);
        match os {
            Os::Linux => {
                self.flags(&["__ELF__", "__linux", "__linux__", "__gnu_linux__", "__unix", "__unix__"]);
                if lang.gnu {
                    self.flags(&["linux", "unix"]);
                }
            }
            Os::Macos => {
                self.flags(&["__APPLE__", "__MACH__", "__DYNAMIC__", "__LITTLE_ENDIAN__"]);
                self.define(&["__APPLE_CC__"], &["6000"]);
                // Apple's headers use these without asking whether they exist.
                self.0.push_str("#define __has_feature(name) 0\n#define __has_extension(name) 0\n");
                // Apple's <math.h> declares functions of this type. An incomplete one allows that, but no use of them.
                self.define(&["_Float16"], &["struct __unsupported_Float16"]);
            }
            Os::BareMetal => self.flags(&["__ELF__"]),
            Os::Dotnet => self.flags(&["__dotnet__", "__unix", "__unix__"]),
        }
    }

    fn machine(&mut self, target: &TargetInfo, options: &MacroOptions) {
        match target.arch {
            Arch::X86_64 => {
                self.flags(&["__x86_64", "__x86_64__", "__amd64", "__amd64__", "__code_model_small__"]);
                self.flags(&["__MMX__", "__SSE__", "__SSE2__", "__SSE_MATH__", "__SSE2_MATH__"]);
                if target.has_float128 {
                    self.0.push_str("#define __SIZEOF_FLOAT80__ 16\n#define __SIZEOF_FLOAT128__ 16\n");
                }
            }
            Arch::Aarch64 => {
                self.0.push_str(AARCH64);
                self.flags(if target.os == Os::Macos { &["__arm64", "__arm64__"] } else { &["__ARM_PCS_AAPCS64"] });
            }
            Arch::Riscv64 => {
                self.0.push_str(RISCV64);
                if options.pic != 0 {
                    self.flags(&["__riscv_cmodel_pic"]);
                }
            }
            Arch::Cil => self.flags(&["__cil__"]),
        }
    }
}

const COMMON: &str = "\
#define __rcc__ 1
#define __STDC__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_EMBED_NOT_FOUND__ 0
#define __STDC_EMBED_FOUND__ 1
#define __STDC_EMBED_EMPTY__ 2
#define __VERSION__ \"12.2.0 (rcc)\"
#define __BITINT_MAXWIDTH__ 128
#define __GCC_ATOMIC_CHAR8_T_LOCK_FREE 2
#define _LP64 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_CONSUME 1
#define __ATOMIC_RELAXED 0
#define __ATOMIC_RELEASE 3
#define __ATOMIC_SEQ_CST 5
#define __BIGGEST_ALIGNMENT__ 16
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __CHAR16_TYPE__ short unsigned int
#define __CHAR32_TYPE__ unsigned int
#define __CHAR_BIT__ 8
#define __FINITE_MATH_ONLY__ 0
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __FLT_EVAL_METHOD_TS_18661_3__ 0
#define __FLT_EVAL_METHOD__ 0
#define __FLT_RADIX__ 2
#define __GCC_ATOMIC_BOOL_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR16_T_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR32_T_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR_LOCK_FREE 2
#define __GCC_ATOMIC_INT_LOCK_FREE 2
#define __GCC_ATOMIC_LLONG_LOCK_FREE 2
#define __GCC_ATOMIC_LONG_LOCK_FREE 2
#define __GCC_ATOMIC_POINTER_LOCK_FREE 2
#define __GCC_ATOMIC_SHORT_LOCK_FREE 2
#define __GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1
#define __GCC_ATOMIC_WCHAR_T_LOCK_FREE 2
#define __GCC_HAVE_DWARF2_CFI_ASM 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1
#define __GCC_IEC_559 2
#define __GCC_IEC_559_COMPLEX 2
#define __GNUC_EXECUTION_CHARSET_NAME \"UTF-8\"
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __GNUC_WIDE_EXECUTION_CHARSET_NAME \"UTF-32LE\"
#define __GNUC__ 12
#define __INT_MAX__ 0x7fffffff
#define __INT_WIDTH__ 32
#define __LONG_LONG_MAX__ 0x7fffffffffffffffLL
#define __LONG_LONG_WIDTH__ 64
#define __LONG_MAX__ 0x7fffffffffffffffL
#define __LONG_WIDTH__ 64
#define __LP64__ 1
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_PDP_ENDIAN__ 3412
#define __PRAGMA_REDEFINE_EXTNAME 1
#define __PTRDIFF_MAX__ 0x7fffffffffffffffL
#define __PTRDIFF_TYPE__ long int
#define __PTRDIFF_WIDTH__ 64
#define __REGISTER_PREFIX__
#define __SCHAR_MAX__ 0x7f
#define __SCHAR_WIDTH__ 8
#define __SHRT_MAX__ 0x7fff
#define __SHRT_WIDTH__ 16
#define __SIG_ATOMIC_MAX__ 0x7fffffff
#define __SIG_ATOMIC_MIN__ (-__SIG_ATOMIC_MAX__ - 1)
#define __SIG_ATOMIC_TYPE__ int
#define __SIG_ATOMIC_WIDTH__ 32
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_INT128__ 16
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_WCHAR_T__ 4
#define __SIZEOF_WINT_T__ 4
#define __SIZE_MAX__ 0xffffffffffffffffUL
#define __SIZE_TYPE__ long unsigned int
#define __SIZE_WIDTH__ 64
#define __WCHAR_WIDTH__ 32
#define __WINT_WIDTH__ 32
";

const AARCH64: &str = "\
#define __AARCH64EL__ 1
#define __AARCH64_CMODEL_SMALL__ 1
#define __ARM_64BIT_STATE 1
#define __ARM_ALIGN_MAX_PWR 28
#define __ARM_ALIGN_MAX_STACK_PWR 16
#define __ARM_ARCH 8
#define __ARM_ARCH_8A 1
#define __ARM_ARCH_ISA_A64 1
#define __ARM_ARCH_PROFILE 65
#define __ARM_FEATURE_CLZ 1
#define __ARM_FEATURE_FMA 1
#define __ARM_FEATURE_IDIV 1
#define __ARM_FEATURE_NUMERIC_MAXMIN 1
#define __ARM_FEATURE_UNALIGNED 1
#define __ARM_FP 14
#define __ARM_SIZEOF_MINIMAL_ENUM 4
#define __aarch64__ 1
#define __ARM_SIZEOF_WCHAR_T 4
";

const RISCV64: &str = "\
#define __riscv 1
#define __riscv_a 2001000
#define __riscv_arch_test 1
#define __riscv_atomic 1
#define __riscv_c 2000000
#define __riscv_compressed 1
#define __riscv_d 2002000
#define __riscv_div 1
#define __riscv_f 2002000
#define __riscv_fdiv 1
#define __riscv_flen 64
#define __riscv_float_abi_double 1
#define __riscv_fsqrt 1
#define __riscv_i 2001000
#define __riscv_m 2000000
#define __riscv_mul 1
#define __riscv_muldiv 1
#define __riscv_xlen 64
#define __riscv_zicsr 2000000
#define __riscv_zifencei 2000000
#define __riscv_cmodel_medany 1
";
