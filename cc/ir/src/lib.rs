//! The intermediate representation: SSA with block parameters, for every level and target.
//!
//! A [`Function`] is a set of flat arrays. Each instruction defines at most one [`Value`], and the
//! two share an id. Constants and fixed addresses *float*: they are in no block, and the code
//! generator makes them where they are used. Nothing here depends on an ABI: calls carry their
//! whole [`Signature`], and aggregates travel as pointers with a [`Layout`].
//!
//! A [`Module`] holds what is known only at the end of a unit: its symbols and data.

pub mod analysis;
mod asm;
mod builder;
mod call;
mod debug;
mod function;
mod inst;
mod libcall;
mod module;
pub mod text;
mod types;
mod verify;

pub use asm::{AsmBinding, AsmOperand, InlineAsm};
pub use builder::Builder;
pub use call::{AbiType, Call, CallFlags, Field, FieldKind, Layout, LayoutFlags, Signature};
pub use debug::{DebugInfo, Home, Loc, Scope, ScopeData, Variable};
pub use function::{
    AsmId, Block, BlockData, CallId, Case, Edge, EdgeData, Edges, Function, FunctionFlags, LayoutId, ListId, Risk,
    Slot, SlotData, SwitchId, Value, Values, WideId,
};
pub use inst::{AtomicOp, BinaryOp, Cond, Inst, Ordering, OverflowOp, Probability, Reach, TlsModel, UnaryOp};
pub use libcall::Libcall;
pub use module::{
    Data, DataReloc, Linkage, Module, Name, Structor, Symbol, SymbolData, SymbolFlags, SymbolKind, TopLevelAsm,
    Visibility,
};
pub use types::{Access, AccessFlags, AliasClass, AliasKind, Type};
pub use verify::{VerifyError, verify};

/// Declares a field-less enum together with the word for each variant in the text form.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $($name::$variant => $text,)* }
            }

            pub fn from_name(text: &str) -> Option<$name> {
                Self::ALL.iter().copied().find(|variant| variant.name() == text)
            }
        }
    };
}
pub(crate) use named_enum;
