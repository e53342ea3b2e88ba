//! The routines that stand in for instructions that CIL lacks. They are the first symbols of every object.
//!
//! Those of the class library are ones that every runtime has, and compiles to an instruction. The others are in
//! `libc-stub/libc/dotnet/intrinsics.c`.

use rcc_clr::object::Scalar::{self, F32, F64, I32, I64, Pointer};
use rcc_clr::object::Signature;
use rcc_ir::Symbol;

macro_rules! helpers {
    ($($variant:ident($($param:ident),*) $(-> $result:ident)? = $name:literal;)*) => {
        #[derive(Clone, Copy)]
        pub enum Helper { $($variant,)* }

        impl Helper {
            pub const NAMES: &[&str] = &[$($name,)*];

            pub fn signature(self) -> Signature {
                let (params, result): (&[Scalar], &[Scalar]) = match self { $(Helper::$variant => (&[$($param),*], &[$($result)?]),)* };
                Signature::new(params, result.first().copied())
            }
        }
    };
}

helpers! {
    Sqrt(F64) -> F64 = "float64 System.Math::Sqrt(float64)";
    Abs32(F32) -> F32 = "float32 System.Math::Abs(float32)";
    Abs64(F64) -> F64 = "float64 System.Math::Abs(float64)";
    Bits32(F32) -> I32 = "int32 System.BitConverter::SingleToInt32Bits(float32)";
    Bits64(F64) -> I64 = "int64 System.BitConverter::DoubleToInt64Bits(float64)";
    FromBits32(I32) -> F32 = "float32 System.BitConverter::Int32BitsToSingle(int32)";
    FromBits64(I64) -> F64 = "float64 System.BitConverter::Int64BitsToDouble(int64)";
    Barrier() = "void System.Threading.Interlocked::MemoryBarrier()";
    Exchange32(Pointer, I32) -> I32 = "int32 System.Threading.Interlocked::Exchange(int32&, int32)";
    Exchange64(Pointer, I64) -> I64 = "int64 System.Threading.Interlocked::Exchange(int64&, int64)";
    Add32(Pointer, I32) -> I32 = "int32 System.Threading.Interlocked::Add(int32&, int32)";
    Add64(Pointer, I64) -> I64 = "int64 System.Threading.Interlocked::Add(int64&, int64)";
    SwapIf32(Pointer, I32, I32) -> I32 = "int32 System.Threading.Interlocked::CompareExchange(int32&, int32, int32)";
    SwapIf64(Pointer, I64, I64) -> I64 = "int64 System.Threading.Interlocked::CompareExchange(int64&, int64, int64)";
    SwapIfAny(Pointer, I64, I64, I32) -> I64 = "__dotnet_swap_if";
    ModifyAny(Pointer, I64, I32, I32) -> I64 = "__dotnet_modify";
    Clz32(I32) -> I32 = "__dotnet_clz32";
    Clz64(I64) -> I64 = "__dotnet_clz64";
    Ctz32(I32) -> I32 = "__dotnet_ctz32";
    Ctz64(I64) -> I64 = "__dotnet_ctz64";
    Popcount32(I32) -> I32 = "__dotnet_popcount32";
    Popcount64(I64) -> I64 = "__dotnet_popcount64";
    Bswap32(I32) -> I32 = "__dotnet_bswap32";
    Bswap64(I64) -> I64 = "__dotnet_bswap64";
    SignedMulHigh(I64, I64) -> I64 = "__dotnet_signed_high_product";
    UnsignedMulHigh(I64, I64) -> I64 = "__dotnet_unsigned_high_product";
    SignedToSingle(I64) -> F32 = "__dotnet_signed_to_float";
    UnsignedToDouble(I64) -> F64 = "__dotnet_unsigned_to_double";
    UnsignedToSingle(I64) -> F32 = "__dotnet_unsigned_to_float";
}

impl Helper {
    /// How IR names it: by an id that no symbol of a unit reaches, and that [`crate::symbol_index`] wraps around.
    pub fn symbol(self) -> Symbol {
        Symbol::from_u32((self as u32).wrapping_sub(Helper::NAMES.len() as u32 + 1))
    }
}
