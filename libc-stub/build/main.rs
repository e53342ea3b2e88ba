//! Writes `embedded.rs`, which names the bundled headers and, for each enabled ISA, the compiled archives.

#[cfg(feature = "archives")]
mod archives;

use rcc_asm::Arch;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let mut code = header_table("compiler", &["include/compiler"])?;
    code += &header_table("linux", &["include/common", "include/libc", "include/linux"])?;
    code += &header_table("darwin", &["include/common", "include/darwin"])?;
    let darwin_runtime = match env::var_os("CARGO_FEATURE_AARCH64") {
        #[cfg(feature = "archives")]
        Some(_) => format!("Some(include_bytes!({:?}))", archives::build_darwin_runtime(&out_dir)?),
        _ => "None".to_owned(),
    };
    code += &format!("pub const DARWIN_RUNTIME: Option<&[u8]> = {darwin_runtime};\n");
    let dotnet = match env::var_os("CARGO_FEATURE_DOTNET") {
        #[cfg(feature = "archives")]
        Some(_) => format!("Some(include_bytes!({:?}))", archives::build_dotnet(&out_dir)?),
        _ => "None".to_owned(),
    };
    code += &format!("pub const DOTNET: Option<&[u8]> = {dotnet};\n");
    for arch in Arch::ALL {
        let name = arch.name().to_uppercase();
        let value = match env::var_os(format!("CARGO_FEATURE_{name}")) {
            #[cfg(feature = "archives")]
            Some(_) => {
                let [libc, runtime] = archives::build(arch, &out_dir)?;
                format!(
                    "Some(crate::Archives {{ libc: include_bytes!({libc:?}), runtime: include_bytes!({runtime:?}) }})"
                )
            }
            _ => "None".to_owned(),
        };
        code += &format!("pub const {name}: Option<crate::Archives> = {value};\n");
    }
    Ok(fs::write(out_dir.join("embedded.rs"), code)?)
}

/// The look-up function and the list of names for the union of `folders`.
fn header_table(set: &str, folders: &[&str]) -> Result<String> {
    let mut headers = BTreeMap::new();
    for folder in folders {
        for path in files_under(Path::new(folder))? {
            let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            headers.insert(name, std::path::absolute(&path)?);
        }
    }
    let arms: String = headers.iter().map(|(name, path)| format!("{name:?} => include_bytes!({path:?}),\n")).collect();
    let names = headers.into_keys().collect::<Vec<_>>().join("\n");
    Ok(format!(
        "pub fn {set}_header(name: &str) -> Option<&'static [u8]> {{ Some(match name {{\n{arms}_ => return None }}) }}\n\
         pub const {}_HEADER_NAMES: &str = {names:?};\n",
        set.to_uppercase()
    ))
}

/// Every file below `folder`, sorted. A change to any of them reruns this script.
fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
