//! The optimiser: passes over the IR.
