//! The ignored folder that keeps Debian's source packages and what the peer compilers made of them.

use crate::Result;
use rcc_tests::{Cmd, repository};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn root() -> PathBuf {
    let chosen = env::var_os("RCC_CACHE_DIR").and_then(|folder| std::path::absolute(folder).ok());
    chosen.unwrap_or_else(|| repository().join(".cache"))
}

/// The folder `name` in the cache. If it is new, `fill` fills it first; it appears whole or not at all.
pub fn folder(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let path = root().join(name);
    if !path.exists() {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let partial = tempfile::tempdir_in(root())?;
        fill(partial.path())?;
        // Another run may have made it meanwhile.
        fs::rename(partial.path(), &path).or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
    }
    Ok(path)
}

/// Runs a line of shell in `folder`.
pub fn shell(folder: &Path, script: &str) -> Result<()> {
    Cmd::new("sh").args(["-ec", script]).dir(folder).timeout(3600).run().checked()?;
    Ok(())
}

/// The unpacked source of a Debian package, with Debian's patches. Its original archives lie beside it.
pub fn debian_source(package: &str) -> Result<PathBuf> {
    let download = folder(&format!("sources/{package}"), |download| {
        eprintln!("fetching the source of {package}");
        let lists = folder("apt", update_source_lists)?;
        apt(&lists).args(["source", "--download-only", package]).dir(download).run().checked()?;
        shell(download, "dpkg-source --no-check -x *.dsc tree")
    })?;
    Ok(download.join("tree"))
}

/// Makes a private `deb-src` entry for the mirror and release that this system already uses.
fn update_source_lists(lists: &Path) -> Result<()> {
    let query =
        ["indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main", "Label: Debian", "Identifier: Packages"];
    let entries = Cmd::new("apt-get").args(query).run().checked()?.text();
    let entry = entries.lines().next().ok_or("apt knows no Debian mirror; run `apt-get update`")?;
    fs::create_dir(lists.join("partial"))?;
    fs::write(lists.join("partial/sources.list"), entry)?;
    apt(lists).arg("update").run().checked()?;
    Ok(())
}

fn apt(lists: &Path) -> Cmd {
    let lists = lists.display();
    Cmd::new("apt-get").args([
        format!("-oDir::Etc::SourceList={lists}/partial/sources.list"),
        format!("-oDir::State::Lists={lists}"),
        "-oDir::Etc::SourceParts=-".to_owned(),
        "-oDir::Cache::pkgcache=".to_owned(),
        "-oDir::Cache::srcpkgcache=".to_owned(),
        "-oAPT::Get::List-Cleanup=false".to_owned(),
    ])
}

/// The `.c` files directly in `folder`, in order.
pub fn c_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut files: Vec<PathBuf> = entries.filter_map(|entry| Some(entry.ok()?.path())).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    files.sort();
    Ok(files)
}
