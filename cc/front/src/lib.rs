//! The C front end: preprocessor, parser, type checker and lowering to IR.
