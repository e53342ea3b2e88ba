//! The SSA intermediate representation, with its builder, verifier and text form.
