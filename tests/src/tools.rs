//! Finds rcc's binaries and the outside tools that serve as oracles.

use std::collections::BTreeSet;
use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is inside the repository")
}

/// `rcc`, `rcc-as`, `rcc-ld` or `rcc-ar`: from `$RCC_BIN_DIR`, or else as built with the running program.
pub fn binary(name: &str) -> PathBuf {
    if let Some(folder) = env::var_os("RCC_BIN_DIR") {
        return std::path::absolute(folder).expect("a valid RCC_BIN_DIR").join(name);
    }
    let program = env::current_exe().expect("the running program has a path");
    let folder = program.parent().expect("the running program is in a folder");
    let profile = if folder.ends_with("deps") { folder.parent().unwrap_or(folder) } else { folder };
    profile.join(name)
}

/// Looks for a program on `PATH`.
pub fn find_tool(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// Whether all these tools are installed. A test returns early if not: see [`skip`].
pub fn have(tools: &[&str]) -> bool {
    let missing: Vec<&&str> = tools.iter().filter(|tool| find_tool(tool).is_none()).collect();
    missing.iter().for_each(|tool| skip(tool));
    missing.is_empty()
}

/// Says, once, that tests are skipped for lack of `what`. With `CI=true` that is a failure.
pub fn skip(what: &str) {
    static REPORTED: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());
    assert!(env::var("CI").as_deref() != Ok("true"), "{what} is not installed, and CI=true");
    let test = std::thread::current().name().filter(|name| *name != "main").unwrap_or("tests").to_owned();
    let line = format!("skipped: {test}: {what} is not installed\n");
    if REPORTED.lock().expect("no panic under this lock").insert((test, what.to_owned())) {
        // Unlike `eprintln!`, this is not captured by the test harness.
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}
