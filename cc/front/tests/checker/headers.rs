//! Each header of Debian's glibc that gcc accepts on its own is accepted, without a word.

use rcc_front::source::FileCache;
use rcc_front::target::Arch;
use rcc_tests::{Cmd, Isa, have, skip};

#[test]
fn glibc_headers_compile() {
    if !have(&["gcc", "dpkg"]) || !Isa::X86_64.is_host() {
        return skip("glibc's headers, which are checked on Debian for x86-64");
    }
    let own = Cmd::parse("gcc -print-file-name=include").succeeds().stdout;
    let own = String::from_utf8(own).unwrap();
    let folders = format!("-isystem{} -isystem/usr/include/x86_64-linux-gnu -isystem/usr/include", own.trim());
    let listing = String::from_utf8(Cmd::parse("dpkg -L libc6-dev").succeeds().stdout).unwrap();
    let headers: Vec<&str> = listing.lines().filter(|path| path.ends_with(".h") && !path.contains("/bits/")).collect();
    assert!(headers.len() > 100);
    let cache = FileCache::default();
    for flags in ["", "-O2", "-D_GNU_SOURCE", "-O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2"] {
        for header in &headers {
            let source = format!("#include \"{header}\"\n");
            let messages =
                crate::check_for(Arch::X86_64, source.as_bytes(), &format!("{flags} {folders} -Wno-cpp"), &cache)
                    .messages;
            let gcc_accepts =
                || Cmd::parse(&format!("gcc {flags} -fsyntax-only -xc -")).stdin(source.clone()).run().success();
            assert!(messages.is_empty() || !gcc_accepts(), "{header} with '{flags}':\n{messages}");
        }
    }
}
