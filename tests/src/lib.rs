//! What the black-box tests and the `rcc-check` tools share: finding programs, running them, and building for an ISA.
//!
//! ```no_run
//! use rcc_tests::{Isa, Scratch};
//!
//! let dir = Scratch::new();
//! dir.write("a.c", "int main(void) { return 3; }");
//! dir.command("rcc --target=riscv64-linux a.c").succeeds();
//! dir.command("rcc missing.c").fails_with("No such file");
//! if let Some(program) = dir.program(Isa::Riscv64, "a.out") {
//!     assert_eq!(program.run().code(), Some(3));
//! }
//! ```

pub mod abi;
pub mod assemblers;
mod command;
mod compiler;
pub mod docs;
pub mod dotnet;
pub mod generator;
mod isa;

pub mod macos;
pub mod objects;
mod random;
mod scratch;
mod tools;

pub use command::{Cmd, Ending, Finished};
pub use compiler::Compiler;
pub use isa::Isa;
pub use random::{Random, test_seed};
pub use scratch::Scratch;
pub use tools::{binary, find_tool, have, repository, skip};
