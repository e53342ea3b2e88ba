//! Code for the Common Language Runtime (ECMA-335).
//!
//! The compiler writes an [`object::Object`], whose functions are [`code`] that still names C symbols. [`link`] joins
//! objects into an [`Assembly`], which holds only what the runtime knows: classes, methods and fields. An assembly is
//! then written as a PE file, or printed for ilasm.

mod assembly;
pub mod code;
pub mod interface;
pub mod link;
pub mod object;
pub mod opcode;
mod print;
mod syntax;
mod write;

pub use assembly::Assembly;
pub use write::{Files, RUNTIME_CONFIG};

type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;
