//! The preprocessor.

mod options;

pub use options::{Dependency, EmbeddedDir, IncludeDir, MacroDump, MacroOption, Options, PrintOptions, Query};
