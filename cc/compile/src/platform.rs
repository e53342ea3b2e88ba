//! What `--target` names: a machine with its system, or .NET, which has neither.

use rcc_asm::{System, Target, UnknownTarget};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Native(Target),
    Dotnet,
}

impl Platform {
    pub fn native(self) -> Option<Target> {
        match self {
            Platform::Native(target) => Some(target),
            Platform::Dotnet => None,
        }
    }

    pub fn system(self) -> Option<System> {
        Some(self.native()?.system)
    }

    pub fn is_darwin(self) -> bool {
        self.native().is_some_and(Target::is_darwin)
    }
}

impl From<Target> for Platform {
    fn from(target: Target) -> Platform {
        Platform::Native(target)
    }
}

#[derive(Debug)]
pub struct UnknownPlatform(UnknownTarget);

impl std::error::Error for UnknownPlatform {}

impl fmt::Display for UnknownPlatform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; and dotnet", self.0)
    }
}

impl FromStr for Platform {
    type Err = UnknownPlatform;

    fn from_str(text: &str) -> Result<Platform, UnknownPlatform> {
        if text == "dotnet" {
            Ok(Platform::Dotnet)
        } else {
            text.parse().map(Platform::Native).map_err(UnknownPlatform)
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Platform::Native(target) => target.fmt(f),
            Platform::Dotnet => f.write_str("dotnet"),
        }
    }
}
