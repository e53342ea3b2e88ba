//! A temporary folder in which one test writes files and runs commands.

use crate::{Cmd, Isa};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::Builder::new().prefix("rcc-test-").tempdir().expect("a temporary folder"))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Writes a file, with any folders that lead to it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a file is in a folder")).expect("a writable temporary folder");
        fs::write(&path, contents).expect("a writable temporary folder");
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"))
    }

    #[track_caller]
    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.read(name)).into_owned()
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// A command, split at white space, that runs in this folder.
    pub fn command(&self, line: &str) -> Cmd {
        Cmd::parse(line).dir(self.root())
    }

    /// A command that runs a program built here, or `None` (a skip) if its emulator is missing.
    pub fn program(&self, isa: Isa, name: &str) -> Option<Cmd> {
        isa.can_run().then(|| isa.runner(&self.path(name)).dir(self.root()))
    }
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch::new()
    }
}
