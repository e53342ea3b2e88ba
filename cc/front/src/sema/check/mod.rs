//! The rules of expressions: each function here takes operands, checks them, and builds the node.

pub(super) mod access;
pub(super) mod assign;
pub(super) mod call;
pub(super) mod convert;
pub(super) mod flow;
pub(super) mod format;
pub(super) mod lint;
pub(super) mod operators;
pub(super) mod suggest;
pub(super) mod vector;
