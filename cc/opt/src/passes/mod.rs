//! The passes, one to a file. `pipeline` has their table and order.

pub mod arithmetic;
pub mod cleanup;
pub mod dead_code;
pub mod dead_stores;
pub mod hoist;
pub mod idioms;
pub mod if_convert;
pub mod linear;
pub mod loops;
pub mod merge_tests;
pub mod promote;
pub mod reduce;
pub mod replace_loops;
pub mod rotate;
pub mod scalarize;
pub mod simplify;
pub mod sink;
pub mod tail_calls;
pub mod thread;
pub mod unroll;
pub mod widen;
