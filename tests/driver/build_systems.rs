//! Build systems recognise rcc, and compiler caches and distributors work with it.

use crate::folder;
use rcc_tests::{Cmd, Isa, Scratch, binary, have};
use std::fs::{self, Permissions};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::time::Duration;

fn project() -> Scratch {
    folder(&[
        ("root.h", "#include <math.h>\ndouble root(double);\n"),
        ("root.c", "#include \"root.h\"\ndouble root(double x) { return sqrt(x); }\n"),
        ("main.c", "#include <stdio.h>\n#include \"root.h\"\nint main(void) { printf(\"%g\\n\", root(49)); }\n"),
    ])
}

fn compiler() -> String {
    format!("{} --target={}-linux-gnu", binary("rcc").display(), Isa::host())
}

#[test]
fn cmake() {
    if !have(&["cmake", "make"]) {
        return;
    }
    let dir = project();
    dir.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\nproject(demo C)\nset(CMAKE_C_STANDARD 11)\nfind_library(M m REQUIRED)
         add_library(root SHARED root.c)\ntarget_link_libraries(root ${M})
         add_executable(demo main.c)\ntarget_link_libraries(demo root)",
    );
    assert!(dir.command("cmake -B build").env("CC", compiler()).succeeds().text().contains("identification is GNU 12"));
    dir.command("cmake --build build").succeeds();
    assert_eq!(Cmd::new(dir.path("build/demo")).succeeds().text(), "7\n");
}

#[test]
fn meson() {
    if !have(&["meson", "ninja"]) {
        return;
    }
    let dir = project();
    dir.write(
        "meson.build",
        "project('demo', 'c')\nm = meson.get_compiler('c').find_library('m')
         executable('demo', 'main.c', link_with: shared_library('root', 'root.c', dependencies: m))",
    );
    dir.command("meson setup build").env("CC", compiler()).env("AR", binary("rcc-ar")).succeeds();
    dir.command("ninja -C build").succeeds();
    assert_eq!(Cmd::new(dir.path("build/demo")).succeeds().text(), "7\n");
}

#[test]
fn the_cc_crate() {
    let (dir, host) = (project(), format!("{}-unknown-linux-gnu", Isa::host()));
    let mut build = cc::Build::new();
    build.compiler(binary("rcc")).archiver(binary("rcc-ar")).flag(format!("--target={host}"));
    build.host(&host).target(&host).opt_level(2).debug(true).cargo_metadata(false).out_dir(dir.root());
    assert!(build.get_compiler().is_like_gnu());
    build.file(dir.path("root.c")).compile("root");
    dir.command(&format!("rcc --target={host} main.c libroot.a -lm")).succeeds();
    assert_eq!(Cmd::new(dir.path("a.out")).succeeds().text(), "7\n");
}

#[test]
fn a_second_ccache_build_hits() {
    if !have(&["ccache"]) {
        return;
    }
    let dir = project();
    let ccache =
        |arguments: &str| dir.command(&format!("ccache {arguments}")).env("CCACHE_DIR", dir.path("cache")).succeeds();
    let build = |text: &str| {
        dir.write("value.h", text);
        ccache(&format!("{} -O2 -include value.h -MD -c root.c", compiler()));
        dir.read("root.o")
    };
    assert!(build("int value = 1;") == build("int value = 1;") && build("int value = 1;") != build("int value = 2;"));
    assert!(ccache("--print-stats").text().contains("\ncache_miss\t2\n"));
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Unlike SIGKILL, this lets it end its workers.
        Cmd::new("sh").args(["-c", &format!("kill {}", self.0.id())]).run();
        let _ = self.0.wait();
    }
}

#[test]
fn distcc_gives_the_same_object() {
    if !have(&["distcc", "distccd"]) {
        return;
    }
    // Started by root, the server becomes another user, who must be able to run the compiler.
    let dir = project();
    fs::set_permissions(dir.root(), Permissions::from_mode(0o755)).unwrap();
    fs::copy(binary("rcc"), dir.path("rcc")).unwrap();
    let rcc = dir.path("rcc").display().to_string();
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap();
    let options =
        format!("--daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 --jobs 1 --port {}", address.port());
    let mut server = Command::new("distccd");
    let _server =
        Server(server.args(options.split(' ')).env("DISTCC_CMDLIST", dir.write("allowed", &rcc)).spawn().unwrap());
    let is_listening =
        || TcpStream::connect(address).inspect_err(|_| std::thread::sleep(Duration::from_millis(50))).is_ok();
    assert!((0..600).any(|_| is_listening()));

    let distcc = dir.command(&format!("distcc {rcc} -O2 -c main.c -o remote.o")).env("DISTCC_DIR", dir.root());
    distcc.env("DISTCC_HOSTS", address.to_string()).env("DISTCC_FALLBACK", "0").succeeds();
    dir.command("rcc -O2 -c main.c").succeeds();
    assert!(dir.read("main.o") == dir.read("remote.o"));
}
