//! Black-box tests of `rcc-ar`, most of them beside GNU ar.

use std::os::unix::fs::{PermissionsExt, symlink};

use rcc_tests::{Cmd, Scratch, binary, have};

/// A folder with three objects, one of which has a long name and lies in a folder, and a text file.
fn folder() -> Option<Scratch> {
    have(&["as", "ar", "nm"]).then(|| {
        let scratch = Scratch::new();
        for (name, symbol) in
            [("a.o", "alpha"), ("b.o", "beta"), ("sub/a_rather_long_name.o", "gamma"), ("sub/a.o", "other")]
        {
            scratch.write(
                &format!("{name}.s"),
                format!(".data\n.globl {symbol}\n{symbol}: .long missing\n.comm {symbol}_common, 4\n"),
            );
            scratch.command(&format!("as {name}.s -o {name}")).succeeds();
        }
        scratch.write("odd.txt", "odd");
        scratch
    })
}

/// Runs each command with both tools. What they print and the archives that they leave must be equal.
#[track_caller]
fn agrees_with_gnu(commands: &[&str]) {
    let Some(scratch) = folder() else { return };
    for command in commands {
        let [ours, theirs] = [("rcc-ar", "ours.a"), ("ar", "gnu.a")].map(|(tool, archive)| {
            let printed = scratch
                .command(&format!("{tool} {}", command.replace("LIB", archive)))
                .env("TZ", "UTC")
                .succeeds()
                .text();
            (printed.replace("sub/", ""), scratch.read(archive).escape_ascii().to_string())
        });
        assert_eq!(ours, theirs, "{command}");
    }
}

#[test]
fn editing_matches_gnu_ar_byte_for_byte() {
    agrees_with_gnu(&[
        "rcsDv LIB a.o odd.txt sub/a_rather_long_name.o",
        "-r -v LIB b.o sub/a.o",
        "tv LIB",
        "q LIB a.o",
        "mv LIB odd.txt",
        "mb a.o LIB b.o",
        "ra b.o LIB odd.txt",
        "p LIB odd.txt",
        "dN 2 LIB a.o",
        "dv LIB b.o",
        "rS LIB b.o",
        "s LIB",
        "t LIB",
    ]);
}

#[test]
fn files_that_share_a_name_all_get_in() {
    agrees_with_gnu(&["cru LIB a.o sub/a.o", "cr LIB a.o sub/a.o"]);
}

#[test]
fn an_archive_may_be_empty() {
    agrees_with_gnu(&["rc LIB", "t LIB"]);
}

#[test]
fn thin_archives_name_files_from_their_own_folder() {
    let Some(scratch) = folder() else { return };
    scratch.command("rcc-ar csrDT sub/thin.a a.o sub/a.o").succeeds();
    scratch.command("rcc-ar cqT outer.a b.o sub/thin.a").succeeds();
    assert_eq!(scratch.command("ar t outer.a").succeeds().text(), "b.o\na.o\nsub/a.o\n");
    assert!(scratch.command("nm -s sub/thin.a").succeeds().text().contains("alpha in "));
    scratch.command("rcc-ar x outer.a").fails_with("thin archive");
}

#[test]
fn bsd_archives_keep_their_format() {
    let Some(scratch) = folder().filter(|_| have(&["llvm-nm-19"])) else { return };
    scratch.command("rcc-ar --format=bsd rc lib.a odd.txt sub/a_rather_long_name.o").succeeds();
    scratch.command("rcc-ar r lib.a b.o").succeeds();
    assert!(scratch.read("lib.a").starts_with(b"!<arch>\n#1/12"));
    let index = scratch.command("llvm-nm-19 --print-armap lib.a").succeeds().text();
    assert!(index.contains("gamma in a_rather_long_name.o") && index.contains("beta in b.o"), "{index}");
    assert_eq!(scratch.command("rcc-ar p lib.a odd.txt").succeeds().text(), "odd");
}

#[test]
fn it_is_ranlib_under_that_name() {
    let Some(scratch) = folder() else { return };
    scratch.command("ar rcS lib.a a.o").succeeds();
    std::fs::set_permissions(scratch.path("lib.a"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink(binary("rcc-ar"), scratch.path("x86_64-linux-ranlib")).unwrap();
    Cmd::new(scratch.path("x86_64-linux-ranlib")).arg("-D").arg(scratch.path("lib.a")).succeeds();
    assert!(scratch.command("nm -s lib.a").succeeds().text().contains("alpha in a.o"));
    assert_eq!(scratch.path("lib.a").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_script_merges_archives() {
    let Some(scratch) = folder() else { return };
    scratch.write("members", "a.o\r\nb.o");
    scratch.command("rcc-ar qc one.a @members").succeeds();
    scratch
        .command("rcc-ar -M")
        .stdin("CREATE all.a\naddlib one.a ; both\nADDMOD odd.txt\nDELETE a.o\nSAVE\nEND\n")
        .succeeds();
    assert_eq!(scratch.command("ar t all.a").succeeds().text(), "b.o\nodd.txt\n");
}

#[test]
fn extraction_stays_in_the_folder() {
    let scratch = Scratch::new();
    let member = |name: &str| {
        format!(
            "{:<16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n{name}hi",
            format!("#1/{}", name.len()),
            0,
            0,
            0,
            644,
            name.len() + 2
        )
    };
    scratch.write("inner/lib.a", format!("!<arch>\n{}{}", member("../out"), member("linked")));
    scratch.write("outside", "safe");
    symlink("../outside", scratch.path("inner/linked")).unwrap();
    Cmd::parse("rcc-ar x lib.a").dir(scratch.path("inner")).succeeds();
    assert_eq!(["inner/out", "inner/linked", "outside"].map(|name| scratch.read_text(name)), ["hi", "hi", "safe"]);
    assert!(!scratch.exists("out"));
}

#[test]
fn a_failure_leaves_the_archive_alone() {
    let Some(scratch) = folder() else { return };
    scratch.command("rcc-ar rc lib.a a.o").succeeds();
    let before = scratch.read("lib.a");
    scratch.write("cut.o", &scratch.read("b.o")[..100]);
    scratch.write("cut.a", &before[..before.len() - 9]);
    for (command, message) in [
        ("r lib.a b.o absent.o", "absent.o: No such file"),
        ("r lib.a cut.o", "'cut.o' is a malformed object"),
        ("r odd.txt a.o", "odd.txt: not an archive"),
        ("r cut.a b.o", "malformed archive"),
        ("x lib.a b.o", "no member 'b.o'"),
        ("rz lib.a", "unknown modifier 'z'"),
        ("rx lib.a", "more than one operation"),
    ] {
        scratch.command(&format!("rcc-ar {command}")).fails_with(message);
    }
    assert!(scratch.read("lib.a") == before && scratch.read_text("odd.txt") == "odd");
    assert!(Cmd::parse("rcc-ar -h").succeeds().text().contains("Examples:"));
}
