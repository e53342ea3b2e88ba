//! The library routines that the compiler calls of its own accord.
//!
//! They are the first symbols of every module, so that any thread can name one without asking. A
//! declaration in the source gets a symbol of its own; the assembler unites the two by name.

use crate::{Symbol, named_enum};

named_enum! {
    Libcall {
        Memcpy = "memcpy",
        Memmove = "memmove",
        Memset = "memset",
        Memcmp = "memcmp",
        Strlen = "strlen",
        Puts = "puts",
        Putchar = "putchar",
        Abort = "abort",
        StackChkFail = "__stack_chk_fail",
        StackChkGuard = "__stack_chk_guard",
        TlsGetAddr = "__tls_get_addr",
        ClearCache = "__clear_cache",
        AtomicLoad = "__atomic_load",
        AtomicStore = "__atomic_store",
        AtomicExchange = "__atomic_exchange",
        AtomicCompareExchange = "__atomic_compare_exchange",
        DivI128 = "__divti3",
        UDivI128 = "__udivti3",
        RemI128 = "__modti3",
        URemI128 = "__umodti3",
        I128ToF32 = "__floattisf",
        I128ToF64 = "__floattidf",
        I128ToF80 = "__floattixf",
        I128ToF128 = "__floattitf",
        U128ToF32 = "__floatuntisf",
        U128ToF64 = "__floatuntidf",
        U128ToF80 = "__floatuntixf",
        U128ToF128 = "__floatuntitf",
        F32ToI128 = "__fixsfti",
        F64ToI128 = "__fixdfti",
        F80ToI128 = "__fixxfti",
        F128ToI128 = "__fixtfti",
        F32ToU128 = "__fixunssfti",
        F64ToU128 = "__fixunsdfti",
        F80ToU128 = "__fixunsxfti",
        F128ToU128 = "__fixunstfti",
        AddF128 = "__addtf3",
        SubF128 = "__subtf3",
        MulF128 = "__multf3",
        DivF128 = "__divtf3",
        SqrtF128 = "sqrtf128",
        EqF128 = "__eqtf2",
        NeF128 = "__netf2",
        LtF128 = "__lttf2",
        LeF128 = "__letf2",
        GtF128 = "__gttf2",
        GeF128 = "__getf2",
        UnorderedF128 = "__unordtf2",
        F32ToF128 = "__extendsftf2",
        F64ToF128 = "__extenddftf2",
        F80ToF128 = "__extendxftf2",
        F128ToF32 = "__trunctfsf2",
        F128ToF64 = "__trunctfdf2",
        F128ToF80 = "__trunctfxf2",
        I32ToF128 = "__floatsitf",
        I64ToF128 = "__floatditf",
        U32ToF128 = "__floatunsitf",
        U64ToF128 = "__floatunditf",
        F128ToI32 = "__fixtfsi",
        F128ToI64 = "__fixtfdi",
        F128ToU32 = "__fixunstfsi",
        F128ToU64 = "__fixunstfdi",
        MulComplexF32 = "__mulsc3",
        MulComplexF64 = "__muldc3",
        MulComplexF80 = "__mulxc3",
        MulComplexF128 = "__multc3",
        DivComplexF32 = "__divsc3",
        DivComplexF64 = "__divdc3",
        DivComplexF80 = "__divxc3",
        DivComplexF128 = "__divtc3",
    }
}

impl Libcall {
    pub fn symbol(self) -> Symbol {
        Symbol::from_u32(self as u32)
    }
}
