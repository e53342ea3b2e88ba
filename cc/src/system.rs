//! Where a target's headers, start files and libraries are.
//!
//! The bundled libc needs no file. For the system's, the layouts of Debian (multiarch and cross), Fedora, Arch and Alpine
//! are tried under the sysroot. Nothing of gcc's is needed.

use crate::options::Invocation;
use rcc_asm::{Arch, System as Kind, Target};
use rcc_compile::{EmbeddedDir, IncludeDir, Platform};
use rcc_libc::Headers;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::{env, fs};

const COMPILER_HEADERS: EmbeddedDir = EmbeddedDir { name: "<rcc>/compiler", get: |name| Headers::Compiler.get(name) };
const LINUX_HEADERS: EmbeddedDir = EmbeddedDir { name: "<rcc>/libc", get: |name| Headers::Linux.get(name) };
const DARWIN_HEADERS: EmbeddedDir = EmbeddedDir { name: "<rcc>/libc", get: |name| Headers::Darwin.get(name) };

pub const SDK_ADVICE: &str =
    "rcc carries only the standard C and POSIX part of macOS; for the rest, give Apple's SDK with -isysroot";

pub struct System {
    target: Platform,
    sysroot: Option<PathBuf>,
    prefixes: Vec<PathBuf>,
    library_dirs: OnceCell<Vec<PathBuf>>,
}

impl System {
    pub fn new(invocation: &Invocation) -> System {
        let (sysroot, prefixes) = (invocation.search.sysroot.clone(), invocation.search.prefixes.clone());
        System { target: invocation.compile.target, sysroot, prefixes, library_dirs: OnceCell::new() }
    }

    /// Completes the preprocessor's search path, in gcc's order.
    pub fn add_include_dirs(&self, invocation: &mut Invocation) {
        let (search, preprocessor) = (&invocation.search, &mut invocation.compile.preprocessor);
        preprocessor.user_dirs =
            preprocessor.user_dirs.iter().map(|dir| self.resolve(dir)).chain(paths_in("CPATH")).collect();
        preprocessor.missing_header_hint = self.advice_if_not_bundled();
        let dirs = &mut preprocessor.system_dirs;
        let named = search.system_include_dirs.iter().map(|dir| self.resolve(dir));
        dirs.extend(named.chain(paths_in("C_INCLUDE_PATH")).map(IncludeDir::Disk));
        if !search.no_standard_includes {
            dirs.push(IncludeDir::Embedded(COMPILER_HEADERS));
            match self.target.system() {
                Some(Kind::Linux) | None => dirs.push(IncludeDir::Embedded(LINUX_HEADERS)),
                Some(Kind::Macos) if self.sysroot.is_none() => dirs.push(IncludeDir::Embedded(DARWIN_HEADERS)),
                _ => dirs.extend(self.standard_dirs("include").into_iter().map(IncludeDir::Disk)),
            }
        }
        let sdk_frameworks = self.sysroot.iter().filter(|_| self.target.is_darwin() && !search.no_standard_includes);
        let frameworks = search
            .framework_dirs
            .iter()
            .cloned()
            .chain(sdk_frameworks.map(|sdk| sdk.join("System/Library/Frameworks")));
        dirs.extend(frameworks.map(IncludeDir::Frameworks));
        dirs.extend(search.last_include_dirs.iter().map(|dir| IncludeDir::Disk(self.resolve(dir))));
    }

    /// What to tell someone who asks for a header or library that rcc does not carry.
    pub fn advice_if_not_bundled(&self) -> Option<String> {
        let advice = || format!("to use the system's headers and libraries, build with --target={}-gnu", self.target);
        if self.target.is_darwin() && self.sysroot.is_none() {
            return Some(SDK_ADVICE.to_owned());
        }
        (self.target.system() == Some(Kind::Linux)).then(advice)
    }

    /// The folders searched after those of `-L`.
    pub fn library_dirs(&self) -> &[PathBuf] {
        self.library_dirs.get_or_init(|| {
            let mut dirs = self.prefixes.clone();
            if self.is_host_arch() {
                dirs.extend(paths_in("LIBRARY_PATH"));
            }
            dirs.extend(self.gcc_library_dir());
            dirs.extend(self.standard_dirs("lib"));
            dirs
        })
    }

    pub fn find_file(&self, name: &str) -> Option<PathBuf> {
        self.library_dirs().iter().map(|dir| dir.join(name)).find(|path| path.exists())
    }

    /// Debian's name for the target's folders.
    pub fn multiarch(&self) -> Option<String> {
        matches!(self.target.system(), Some(Kind::LinuxGnu | Kind::LinuxMusl)).then(|| self.target.to_string())
    }

    pub fn dynamic_loader(target: Target) -> String {
        match (target.system, target.arch) {
            (Kind::LinuxMusl, arch) => format!("/lib/ld-musl-{}.so.1", arch.name()),
            (_, Arch::X86_64) => "/lib64/ld-linux-x86-64.so.2".to_owned(),
            (_, Arch::Aarch64) => "/lib/ld-linux-aarch64.so.1".to_owned(),
            (_, Arch::Riscv64) => "/lib/ld-linux-riscv64-lp64d.so.1".to_owned(),
        }
    }

    /// A leading `=` stands for the sysroot.
    pub fn resolve(&self, dir: &Path) -> PathBuf {
        dir.strip_prefix("=").map_or_else(|_| dir.to_owned(), |rest| self.root().join(rest))
    }

    fn root(&self) -> &Path {
        self.sysroot.as_deref().unwrap_or(Path::new("/"))
    }

    fn is_host_arch(&self) -> bool {
        Target::host().zip(self.target.native()).is_some_and(|(host, target)| host.arch == target.arch)
    }

    /// The target's `include` or `lib` folders that exist.
    fn standard_dirs(&self, kind: &str) -> Vec<PathBuf> {
        let Platform::Native(target) = self.target else { return Vec::new() };
        let triple = target.to_string();
        let mut dirs = match target.system {
            Kind::Linux => return Vec::new(),
            Kind::BareMetal | Kind::Macos if self.sysroot.is_none() => return Vec::new(),
            Kind::Macos => return ["usr/local", "usr"].map(|dir| self.root().join(dir).join(kind)).into(),
            // picolibc and newlib keep a folder for each variant of the ISA.
            Kind::BareMetal => vec![format!("{kind}/rv64imafdc/lp64d"), format!("{kind}/rv64ifd/lp64d")],
            Kind::LinuxGnu | Kind::LinuxMusl => {
                vec![
                    format!("usr/local/{kind}/{triple}"),
                    format!("usr/{triple}/{kind}"),
                    format!("usr/{kind}/{triple}"),
                ]
            }
        };
        let is_musl = target.system == Kind::LinuxMusl;
        let host_is_musl =
            || Path::new(&System::dynamic_loader(target)).exists() && !Path::new("/etc/ld.so.cache").exists();
        if self.sysroot.is_some() || self.is_host_arch() && (!is_musl || host_is_musl()) {
            dirs.insert(1, format!("usr/local/{kind}"));
            dirs.extend([
                format!("{kind}/{triple}"),
                format!("usr/{kind}64"),
                format!("{kind}64"),
                format!("usr/{kind}"),
                kind.to_owned(),
            ]);
        } else if is_musl && self.is_host_arch() {
            dirs.push(format!("usr/lib/musl/{kind}"));
        } else if !is_musl && kind == "include" && self.root().join(&dirs[1]).is_dir() {
            // Debian shares the headers of other libraries between architectures. Without a cross libc to come first,
            // though, the host's would be found there.
            dirs.push("usr/include".to_owned());
        }
        dirs.iter().map(|dir| self.root().join(dir)).filter(|dir| dir.is_dir()).collect()
    }

    /// Where gcc is installed, `-lstdc++` and the unwinder are found in its folder.
    fn gcc_library_dir(&self) -> Option<PathBuf> {
        let triple = self.multiarch().filter(|_| self.target.system() == Some(Kind::LinuxGnu))?;
        let homes = ["usr/lib/gcc", "usr/lib/gcc-cross"].map(|home| self.root().join(home).join(&triple));
        let versions = homes.iter().filter_map(|home| fs::read_dir(home).ok()).flatten().flatten();
        let major = |entry: &fs::DirEntry| entry.file_name().to_str()?.split('.').next()?.parse::<u32>().ok();
        versions.filter(|entry| entry.path().join("libgcc.a").exists()).max_by_key(major).map(|entry| entry.path())
    }
}

fn paths_in(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map_or(Vec::new(), |value| env::split_paths(&value).collect())
}
