//! The grammar, by recursive descent. Each rule checks what it reads and builds the typed tree as it goes.

pub(super) mod asm;
mod attribute_specifier;
pub(super) mod attributes;
pub(super) mod declaration;
pub(super) mod declarator;
pub(super) mod expression;
pub(super) mod function;
pub(super) mod initializer;
pub(super) mod jumps;
pub(super) mod pragma;
pub(super) mod primary;
pub(super) mod specifiers;
pub(super) mod statement;
pub(super) mod tags;
mod type_attributes;
pub(super) mod variable_record;
