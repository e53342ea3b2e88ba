//! Facts derived from a function's control flow. Each keeps its buffers from one use to the next,
//! and is out of date once an edge changes.

mod cfg;
mod dominators;
mod frequency;
mod loops;

pub use cfg::{Cfg, Predecessor};
pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use loops::{Loop, LoopData, Loops};
