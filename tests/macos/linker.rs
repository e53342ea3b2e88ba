//! Linking for macOS: libraries of each kind, dead stripping, unwind and debug information, and errors.

use crate::Mac;
use rcc_tests::{Random, macos};

const LIBRARY: &str = "int value = 3; _Thread_local int own = 4; int spare(void) { return 0; }\n\
                       __attribute__((visibility(\"hidden\"))) int secret(void) { return 5; }\n\
                       int twice(int x) { return 2 * x + secret() + own; }";
const USER: &str = "#include <stdio.h>\nextern int value, twice(int); extern _Thread_local int own; int *past = &value + 1;\n\
                    int main(void) { own++; printf(\"%d %d\", twice(value), past[-1]); }";

fn with_library(test: impl Fn(&Mac)) {
    Mac::each(|mac| {
        mac.dir.write("library.c", LIBRARY);
        mac.dir.write("user.c", USER);
        test(mac);
    });
}

#[test]
fn dylibs_work_with_lld_s_either_way() {
    with_library(|mac| {
        let build =
            "-dynamiclib library.c -o libtwice.dylib -install_name @rpath/libtwice.dylib -current_version 1.2.3";
        let using = "user.c -L. -ltwice -Wl,-rpath,@executable_path";
        for (library, program) in
            [(mac.rcc(build), mac.rcc(using)), (mac.clang(build), mac.rcc(using)), (mac.rcc(build), mac.clang(using))]
        {
            library.succeeds();
            program.succeeds();
            mac.prints("16 3");
            assert!(mac.inspect("llvm-objdump-19 --macho --dylibs-used a.out").contains("current version 1.2.3"));
        }
        let exports = || mac.inspect("llvm-objdump-19 --macho --exports-trie libtwice.dylib");
        assert!(
            exports().contains("_spare") && exports().contains("_own [per-thread]") && !exports().contains("_secret")
        );
        mac.dir.write("list", "# a comment\r\n_tw*\r\n_value\r\n");
        mac.rcc(build).args(["-exported_symbols_list", "list"]).succeeds();
        assert!(exports().contains("_twice") && exports().contains("_value") && !exports().contains("_spare"));
    });
}

#[test]
fn frameworks_have_headers_and_text_stubs() {
    with_library(|mac| {
        mac.rcc("-shared library.c -o Twice").succeeds();
        let stub = "--- !tapi-tbd-v3\narchs: [ x86_64, arm64 ]\ninstall-name: Twice\nexports:\n  - archs: [ x86_64, arm64 ]\n    \
                    symbols: [ _twice,\n      '_value' ]\n    thread-local-symbols: [ _own ]\n  \
                    - archs: [ i386 ]\n    symbols: [ _spare ]\n...\n";
        mac.dir.write("f/Twice.framework/Twice.tbd", stub);
        mac.dir.write("f/Twice.framework/Headers/Twice.h", USER);
        mac.dir.write("main.c", "#include <Twice/Twice.h>");
        mac.rcc("main.c -F f -framework Twice").succeeds();
        mac.prints("16 3");
        mac.rcc("main.c -F f -framework Twice -u _spare").fails_with("undefined symbol: _spare");
        mac.rcc("hello.c -framework Cocoa").fails_with("cannot find -framework Cocoa");
    });
}

#[test]
fn archives_load_lazily_and_may_be_universal() {
    with_library(|mac| {
        mac.dir.write(
            "extra.c",
            "int puts(const char *); __attribute__((constructor)) void extra(void) { puts(\"extra\"); }",
        );
        mac.rcc("-c library.c extra.c").succeeds();
        mac.dir.command("rcc-ar rcs libtwice.a extra.o library.o").succeeds();
        mac.dir.command("llvm-lipo-19 -create libtwice.a -output libfat.a").succeeds();
        for link in [mac.rcc("-L. -ltwice user.c"), mac.clang("user.c libtwice.a"), mac.rcc("user.c libfat.a")] {
            link.succeeds();
            mac.prints("16 3");
        }
        mac.rcc("user.c -Wl,-force_load,libtwice.a").succeeds();
        mac.prints("extra\n16 3");
    });
}

#[test]
fn rcc_ld_stands_in_for_ld64() {
    Mac::each(|mac| {
        mac.clang("hello.c").arg(format!("--ld-path={}", rcc_tests::binary("rcc-ld").display())).succeeds();
        mac.prints("hello 42\n");
    });
}

#[test]
fn weak_and_common_symbols_give_way() {
    Mac::each(|mac| {
        let main = "#include <stdio.h>\n__attribute__((weak)) int pick(void) { return 1; }\nint shared[2];\n\
                    __attribute__((weak)) int nowhere(void);\nint main(void) { printf(\"%d %d %d\", pick(), shared[1], !nowhere); }";
        mac.dir.write("main.c", main);
        mac.dir.write("strong.c", "int shared[2] = {5, 6}; int pick(void) { return 2; }");
        for (inputs, expected) in [("main.c", "1 0 1"), ("main.c strong.c", "2 6 1"), ("-O2 strong.c main.c", "2 6 1")]
        {
            mac.rcc(&format!("-fcommon {inputs}")).succeeds();
            mac.prints(expected);
        }
    });
}

#[test]
fn dead_stripping_drops_what_nothing_uses() {
    Mac::each(|mac| {
        let source = "void missing(void); void unused(void) { missing(); } const char *text = \"dead text\";\n\
                      __attribute__((used)) static void kept(void) {}";
        mac.dir.write("dead.c", source);
        mac.rcc("hello.c dead.c").fails_with("undefined symbol: _missing\n  referenced by _unused in dead.c");
        mac.rcc("hello.c dead.c -dead_strip").succeeds();
        mac.prints("hello 42\n");
        let symbols = mac.inspect("llvm-nm-19 a.out");
        assert!(symbols.contains("_kept") && !symbols.contains("_unused"));
        assert!(!mac.dir.read_text("a.out").contains("dead text"));
    });
}

/// The addresses that follow `key` in `text`.
fn addresses(text: &str, key: &str) -> Vec<u64> {
    let digits = text.split(key).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_hexdigit()).next());
    digits.map(|digits| u64::from_str_radix(digits, 16).unwrap() & 0xffff_ffff).collect()
}

#[test]
fn every_function_has_a_row_and_a_frame() {
    Mac::each(|mac| {
        mac.rcc("-O2 sample.c").succeeds();
        let starts = mac.inspect("llvm-objdump-19 --macho --function-starts a.out");
        let starts = addresses(starts.trim_end(), "\n");
        assert_eq!(addresses(&mac.inspect("llvm-objdump-19 --macho --dwarf=frames a.out"), " pc="), starts);
        let table = mac.inspect("llvm-objdump-19 --macho --unwind-info a.out");
        assert_eq!(addresses(table.split_once("Second level indices").unwrap().1, "]: function offset=0x"), starts);
    });
}

#[test]
fn personalities_and_their_data_reach_the_table() {
    Mac::each(|mac| {
        let source = "int puts(const char *); static void done(int *p) { puts(\"done\"); } void (*volatile hook)(int *) = done;\n\
                      int main(void) { __attribute__((cleanup(done))) int x; hook(&x); }";
        mac.dir.write("a.c", source);
        mac.clang("-fexceptions -femit-compact-unwind-non-canonical -c a.c").succeeds();
        mac.rcc("a.o -dead_strip").succeeds();
        mac.prints("done\ndone\n");
        let table = mac.inspect("llvm-objdump-19 --macho --unwind-info a.out");
        let symbols = mac.inspect("llvm-nm-19 --format=posix a.out");
        let data = symbols.lines().find(|line| line.starts_with("GCC_except_table")).unwrap();
        assert_eq!(
            addresses(table.split_once("LSDA descriptors").unwrap().1, ", LSDA offset=0x"),
            addresses(data, " s ")
        );
        assert!(table.contains("Personality functions: (count = 1)"));

        // By default, clang describes this function in `__eh_frame`.
        mac.clang("-fexceptions -c a.c").succeeds();
        mac.rcc("a.o -dead_strip").succeeds();
        let symbols = mac.inspect("llvm-nm-19 --format=posix a.out");
        let data = symbols.lines().find(|line| line.starts_with("GCC_except_table")).unwrap();
        assert_eq!(
            addresses(&mac.inspect("llvm-objdump-19 --macho --dwarf=frames a.out"), "LSDA Address: "),
            addresses(data, " s ")
        );
    });
}

#[test]
fn dsymutil_follows_the_debug_map() {
    Mac::each(|mac| {
        let builds = [
            vec![mac.clang("-g -c sample.c"), mac.rcc("sample.o")],
            vec![mac.rcc("-g -S sample.c"), mac.clang("-c sample.s"), mac.rcc("sample.o")],
            vec![mac.rcc("-g -O2 sample.c")],
        ];
        for build in builds {
            build.into_iter().for_each(|command| _ = command.succeeds());
            mac.inspect("dsymutil-19 a.out");
            mac.inspect("llvm-dwarfdump-19 --verify a.out.dSYM");
            let address = mac
                .inspect("llvm-nm-19 a.out")
                .lines()
                .find_map(|line| line.strip_suffix(" t _choose").map(str::to_owned));
            let found = mac.inspect(&format!("llvm-dwarfdump-19 --lookup=0x{} a.out.dSYM", address.unwrap()));
            assert!(found.contains("\"choose\"") && found.contains("sample.c"), "{found}");
        }
    });
}

#[test]
fn mistakes_get_clear_errors() {
    Mac::each(|mac| {
        mac.dir.write("typo.c", "int prinft(const char *); int main(void) { return prinft(\"\"); }");
        mac.rcc("typo.c").fails_with("undefined symbol: _prinft");
        mac.rcc("hello.c typo.c").fails_with("duplicate symbol: _main");
        mac.rcc("hello.c -static").fails_with("-static is not supported for macOS");
        mac.rcc("hello.c -Wl,--gc-sections").fails_with("'--gc-sections' is not supported for Mach-O");
        mac.rcc("-run hello.c").fails_with("cannot run");
        mac.dir.command("rcc --target=x86_64-linux -c hello.c -o elf.o").succeeds();
        mac.rcc("elf.o").fails_with("elf.o: an ELF file");
        let other = macos::ISAS.into_iter().find(|&isa| isa != mac.isa).unwrap();
        mac.dir.command(&format!("rcc --target={other}-macos -c hello.c")).succeeds();
        mac.rcc("hello.o").fails_with("hello.o: the file is not for");
        assert!(!mac.dir.exists("a.out"));
    });
}

#[test]
fn a_damaged_object_never_causes_a_panic() {
    Mac::each(|mac| {
        mac.clang("-O1 -g -c sample.c").succeeds();
        let (object, mut random) = (mac.dir.read("sample.o"), Random::new(1));
        for _ in 0..100 {
            let mut damaged = object.clone();
            (0..8).for_each(|_| damaged[random.below(object.len())] = random.bits() as u8);
            mac.dir.write("damaged.o", damaged);
            let run = mac
                .dir
                .command(&format!("rcc-ld -arch {} damaged.o -lSystem -undefined dynamic_lookup", macos::arch(mac.isa)))
                .run();
            assert!(matches!(run.code(), Some(0 | 1)), "{run}");
        }
    });
}
