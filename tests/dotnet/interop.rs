//! C# calling C, and C calling native libraries.

use super::{assert_prints, rcc};
use rcc_tests::{Scratch, dotnet, find_tool, have};
use std::path::{Path, PathBuf};

/// The only entry, or the last by name.
fn last_in(folder: &Path) -> PathBuf {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).max().unwrap()
}

#[test]
fn csharp_calls_a_library() {
    if !have(&["dotnet"]) {
        return;
    }
    let dir = Scratch::new();
    dir.write("shapes.c", include_str!("shapes.c"));
    dir.write(
        "opaque.c",
        "struct counter; int bump(struct counter *); int bump_twice(struct counter *c) { return bump(c), bump(c); }",
    );
    dir.write("Caller.cs", include_str!("Caller.cs"));
    rcc(&dir, "-O2 -shared opaque.c shapes.c -o Demo.Shapes.dll").succeeds();
    assert!(!dir.exists("Demo.Shapes.runtimeconfig.json"));

    let home = find_tool("dotnet").unwrap().canonicalize().unwrap().with_file_name("");
    let references =
        std::fs::read_dir(last_in(&last_in(&home.join("packs/Microsoft.NETCore.App.Ref")).join("ref"))).unwrap();
    let references =
        references.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "dll"));
    dir.command("dotnet")
        .arg(last_in(&home.join("sdk")).join("Roslyn/bincore/csc.dll"))
        .args("-nologo -noconfig -nostdlib -unsafe -warnaserror -nowarn:1701 -r:Demo.Shapes.dll -out:Caller.dll Caller.cs".split(' '))
        .args(references.map(|path| format!("-r:{}", path.display())))
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
        .timeout(300)
        .succeeds();
    dir.write("empty.c", "int main(void) {}");
    rcc(&dir, "empty.c").succeeds();
    dir.write("Caller.runtimeconfig.json", dir.read("a.runtimeconfig.json"));
    let printed = dotnet::runner("dotnet", &dir.path("Caller.dll")).succeeds().text();
    assert_eq!(printed, "all 12 checks hold\nstarted, and flushed at the end\n");
}

#[test]
fn pinvoke_passes_structs_and_callbacks() {
    if !have(&["gcc"]) {
        return;
    }
    let dir = Scratch::new();
    dir.write("native.c", include_str!("native.c"));
    dir.command("gcc -O2 -shared -fPIC -DLIBRARY native.c -o libnative.so").succeeds();
    rcc(&dir, "-O2 native.c").arg(format!("-DPATH=\"{}\"", dir.path("libnative.so").display())).succeeds();
    assert_prints(&dir, "a.dll", "-3 1 4.5 6.5 7 | 15 | 12 2.5 | 1 1 | 42\n");
}
