//! The directives and expressions that all ISAs share, checked against GNU as, and bad input.

use crate::Arch;
use crate::testkit::{assemble_object, assemble_text, check_source};

fn check_everywhere(source: &str) {
    Arch::ALL.into_iter().for_each(|arch| check_source(arch, &format!("{source}\n")));
}

#[test]
fn expressions() {
    check_everywhere(
        r#".data
        .quad 1 + 2 * 3, 1 << 4 + 1, 6 & 3 + 1, 1 | 2 ^ 7, -7 / 2, -7 % 2, -8 >> 1, ~5, !0, !7, 5 ! 3, - - 3
        .quad 1 < 2, 2 <= 1, 3 == 3, 3 != 3, 3 <> 4, 1 + 1 == 2, 1 && 2, 0 || 0, 1 || 0 && 0, -1 > 0
        .quad 0x7fffffffffffffff, 0xffffffffffffffff, 18446744073709551615, 0b101, 017, 0X1F, 10UL, 0, -0x10
        .byte 'a', 'b, '\n', '\'', ';', '#' + 1
        a: .long b - a, (b - a) / 4, (b - a) * 2 + 1, . - a, later, later * later, a + 4, external - 8
        b: .long external - ., (external + 8) - (. + 4), b > a
        1: .long 1f - 1b; 1: .long 1b - a, 2f
        2: later = 3
        count = 1; .byte count; count = count + 1; .byte count
        .set place, a; .long place - a; .set place, b + 2; .long place
        .set replaced, a; .long replaced - a; replaced: .long replaced - a
        .equ size, . - a; .equiv twice, size * 2; .short size, twice"#,
    );
}

#[test]
fn data() {
    // For RISC-V, GNU as 2.40 has no lists of LEB128 numbers.
    check_source(
        Arch::X86_64,
        r#".data
        .byte 1, -128, 255; .short -1; .2byte 2; .hword 3; .word 4; .int 5; .4byte 6; .8byte 7; .byte
        .octa 0x0123456789abcdef0011223344556677, -2
        .ascii "a\tb\"\\\101\x41\0", "two"; .asciz "x", "y"; .string "/* # // ; */"; .string16 "wide"; .string32 "w"
        .float 1.5, -0.1, 1e10, inf, 3; .double 0.1, -2.5e-300, 4.9e-324, 0d1.25, nan
        .uleb128 0, 127, 128, 0xffffffffffffffff; .sleb128 0, 63, 64, -64, -65
        start: .uleb128 end - start, end - middle; .sleb128 start - end; .skip 123
        middle: .zero 1000; .space 3, 7; .fill 3, 2, 0x1234; .fill 2, 8, -1; .fill 2; .fill 200, 3, 0xabcdef
        end: .balign 8, 0xcc; .byte 1; .p2align 4,,3; .byte 1; .balignw 4, 0x1234; .byte 2; .p2align 5; .balignl 64, 0x11223344
        .org . + 5, 9; . = . + 3; .org 0x1000; .skip 16 - (. - end) % 16
        .section .rodata; .byte 1; .org 8; .skip last - first; first: .long 1; last:"#,
    );
}

#[test]
fn sections() {
    check_everywhere(
        r#".section .rodata.str1.1,"aMS",@progbits,1
        .La: .string "a"; .Lb: .string "bc"
        .section "with space","aw"; .quad .La, .Lb, .Lb + 1
        .pushsection .init_array.00100,"aw"; .quad f; .pushsection .tbss,"awT",%nobits; t: .zero 4; .popsection
        .quad f; .popsection; .byte 1
        .data; .byte 1; .data 2; two: .quad one; .data 1; .p2align 3; one: .byte 2; .previous; .byte 3; .subsection 0; .long two - one
        .section .text.f,"axG",@progbits,f,comdat; .weak f; .p2align 2; f: nop; nop; nop; nop
        .section .data.f,"aw?"; .quad f
        .section .data.g,"awG",@progbits,only_a_signature,comdat; .byte 1
        .section .meta,"ao",@progbits,f; .quad f
        .section .keep,"aR",@progbits,unique,1; .byte 1; .section .keep,"aR",@progbits,unique,2; .byte 2
        .section .note.mine,"a",@note; .long 0, 0, 1; .section .skipped,"e"; .long .meta
        .bss; .zero 100000; .p2align 12; big: .skip 8; .byte 0"#,
    );
}

#[test]
fn symbols() {
    check_everywhere(
        r#".globl g, unused; .weak w, never, both; .globl both; .hidden h; .globl h; .protected p; .globl p; .internal i
        .type g, @function; .type o, %object; .type u, "gnu_unique_object"; .type indirect, STT_GNU_IFUNC
        g: nop; .size g, . - g; .set indirect, g; .globl alias; .set alias, g; private = g
        .data
        w: both: h: p: i: o: u:
        "quoted-name": .quad w, both, h, o, alias, private, indirect, "other name", elsewhere
        .size o, 8; .globl number; number = 42; .set elsewhere, undefined + 4
        .comm c, 100, 16; .local l; .comm l, 10, 8; .bss; b: .zero 3
        .weakref weakly, target; .weakref strongly, target2; .data; .quad weakly, strongly, target2, c, l
        .symver g, g@VERSION_1; .symver imported, imported@VERSION_2; .symver p, p@@@VERSION_3; .quad imported
        .reloc ., BFD_RELOC_64, g + 1; .quad 0"#,
    );
}

#[test]
fn macros_and_conditionals() {
    check_everywhere(
        r#".data
        .macro put a, b=7, rest:vararg
            .byte \a, \b
            .ifnb \rest
                put \rest
            .endif
        .endm
        put 1; put 1, 2, 3, 4, 5; put 1 2; put 1 + 2, (3 + 4); put b=3, a=4; PUT "1, 2"; put 1,, 3
        .macro name prefix:req, n
            \prefix\()_\n: .byte \@
            .if \n > 1
                .exitm
            .endif
            .byte 0xee
        .endm
        name first, 1; name second 2; .purgem name
        .macro outer inner; .macro \inner x; .byte \x + 1; .endm; .endm
        outer made; made 5
        n = 0
        .rept 3
            .irp r, 1, 2 3
                .byte \r + n
            .endr
            n = n + 16
        .endr
        .irpc c, 789; .byte \c; .endr; .rept 0; junk; .endr
        .if n == 1; .error "no"; .elseif n == 48; .byte 1; .if 0; .else; .byte 2; .endif; .else; junk "; .endif"; .endif
        .ifdef n; .byte 3; .endif; .ifndef absent; .byte 4; .endif; .ifeq 0; .byte 5; .endif; .iflt -1; .byte 6; .endif
        .ifc a b,a b; .byte 7; .endif; .ifnc a, b; .byte 8; .endif; .ifeqs "x", "x"; .byte 9; .endif
        /* a comment
           of two lines */ .byte 10 /* and */ + 1
        # one more
        .end
        junk"#,
    );
}

#[test]
fn alternate_macros() {
    check_everywhere(
        r".data
        .altmacro
        .macro save n, more=0
            LOCAL start, end
            start: .byte n * 8, \n, more, end - start
            slot&n: .byte 1&n
            end:
        .endm
        i = 5
        .rept 3
            save %i
            i = i + 1
        .endr
        save 9, <1, 2>
        .noaltmacro",
    );
}

#[test]
fn base64() {
    assert_eq!(assemble_text(Arch::X86_64, r#".base64 "cmNj", "YXM=", "/w==""#).unwrap(), b"rccas\xff");
}

#[test]
fn constants_may_come_later() {
    let text = assemble_text(Arch::Riscv64, "addi a0, a1, 2f - 1f\n1: .rept n; c.j 2f; .endr\n2: n = 3").unwrap();
    assert_eq!((text.len(), &text[..4]), (10, &[0x13, 0x85, 0x65, 0][..]));
}

#[test]
fn files_as_people_save_them() {
    for arch in Arch::ALL {
        let clean = assemble_object(arch, "f: nop\n.string \"a\"\n").unwrap();
        assert_eq!(assemble_object(arch, "\u{feff}f: nop /* é */\r\n\x0c.STRING \"a\"\r").unwrap(), clean);
    }
}

#[test]
fn errors_have_their_place() {
    for (source, message) in [
        ("nop\n/*\n*/ .bogus", "a.s:3: error: unknown directive '.bogus'"),
        ("# 40 \"real.S\" 2\nnop\n.byte 1 2", "real.S:41: error: expected the end of the statement, found '2'"),
        (".macro m\n.long 1/0\n.endm\n\nm", "a.s:5: error: division by zero"),
        ("a:\na:", "a.s:2: error: symbol 'a' is already defined"),
        (".long 1f", "no label '1:' comes after"),
        (".long 1b", "no label '1:' comes before"),
        (".long a * 2", "'a' is not defined"),
        (".byte b - a\na: .skip 300\nb:", "a.s:1: error: 300 does not fit in 8 bits"),
        (".long a - b", "no relocation can subtract 'b'"),
        ("a = b\nb = a\n.long a", "in terms of itself"),
        ("a: .skip 1 + b - a\nb:", "never settles"),
        (".skip 8\n.org 4", "cannot move backwards"),
        (".bss\n.byte 1", "can hold only zeros"),
        (".ascii \"open", "no closing quote"),
        (".if 1", "no .endif"),
        (".rept 2", ".endr is missing"),
        (".cfi_startproc", "no .cfi_endproc"),
        (".cfi_offset 1, 8", "no .cfi_startproc"),
        (".loc 1 1", "no .file"),
        (".balign 3", "power of two"),
        (".include \"absent.s\"", "cannot find the file"),
        (".error \"mine\"", "error: mine"),
    ] {
        let error = assemble_text(Arch::X86_64, source).unwrap_err();
        assert!(error.contains(message), "{source}: {error}");
    }
}

#[test]
fn limits_are_refused() {
    for (source, message) in [
        (".macro m; m; m; .endm; m".to_owned(), "nest more than 200"),
        (".macro m a; m \\a\\a; .endm; m x".to_owned(), "more than 256 MiB"),
        (".rept 1 << 40; .endr".to_owned(), "more than 256 MiB"),
        (".zero 1 << 40".to_owned(), "limit of 2 GiB"),
        (format!(".long {}1", "(".repeat(100_000)), "nests more than 256"),
        (format!(".long x{}", "*x".repeat(100_000)), "nests too deeply"),
    ] {
        let error = assemble_text(Arch::X86_64, &source).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_chain_of_growing_branches_ends() {
    // Each jump is at its limit, with only the next one between it and its target.
    let link = |n: usize| format!("jmp .L{n}\n.L{}:\n.skip 62\n", n.wrapping_sub(2));
    let source: String = (0..20_000).map(link).chain([".skip 200\n.L19998:\n.L19999:".to_owned()]).collect();
    assert!(assemble_text(Arch::X86_64, &source).unwrap().len() > 20_000 * 64);
}

#[test]
fn more_sections_than_sixteen_bits_count() {
    use object::{Object, ObjectSection, ObjectSymbol};
    let source = ".macro m; .section .s\\@, \"a\"; s\\@: .byte 1; .endm; .rept 70000; m; .endr";
    let bytes = assemble_object(Arch::X86_64, source).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let section = file.symbol_by_name("s69999").unwrap().section_index().unwrap();
    assert_eq!(file.section_by_index(section).unwrap().name(), Ok(".s69999"));
}

/// Pieces of source that `mangled_sources_never_panic` starts from.
const SEEDS: &str = include_str!("tests.rs");
const INSTRUCTIONS: [&str; 3] = [
    "addi a0, a1, %lo(a); ld a0, 8(sp); beqz a0, a; call b; li a0, 99; .insn r 3, 0, 0, a0, a1, a2; .option relax; .option arch, +zba",
    "movq a+8(%rip), %rax; jne a; call b@PLT; addl $b, 4(%rax,%rbx,8); .intel_syntax noprefix; mov eax, dword ptr [rbx + 4*rcx - 8]",
    "ldr x0, [x1, #:lo12:a]; b.ne a; tbz w0, 3, b; ldr x0, =b; ld1 {v0.16b-v3.16b}, [x0], 64; fmov d0, 1.5; mov v0.s[1], w2",
];
const DEBUG: &str =
    ".cfi_startproc; .cfi_offset 1, -8; .cfi_lsda 0x1b, a; .cfi_endproc; .file 1 \"a\"; .loc 1 2 3 view v; a:; b:";

/// `RCC_FUZZ_ROUNDS` makes it run longer.
#[test]
fn mangled_sources_never_panic() {
    const SPLICES: [&str; 12] =
        ["-", "0x7fffffffffffffff", "(1<<63)", ".", "\"", "\\", "'", ",", "a-b", "1f", "0", "@"];
    let rounds = std::env::var("RCC_FUZZ_ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap());
    let statements = |text: &'static str| {
        text.split([';', '\n']).map(str::trim).filter(|line| line.is_ascii() && !line.contains("000"))
    };
    let shared: Vec<&str> = statements(SEEDS).filter(|line| line.starts_with('.')).collect();
    let mut state = 1u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % below
    };
    let mut accepted = 0;
    for round in 0..rounds {
        let own: Vec<&str> = statements(INSTRUCTIONS[round % 3]).chain(statements(DEBUG)).collect();
        let mut source = String::new();
        for _ in 0..1 + random(6) {
            let mut line =
                if random(2) == 0 { shared[random(shared.len())] } else { own[random(own.len())] }.to_owned();
            if random(3) == 0 {
                let start = random(line.len() + 1);
                line.replace_range(start..line.len().min(start + random(4)), SPLICES[random(SPLICES.len())]);
            }
            source += &(line + ["\n", ";", ""][random(8).saturating_sub(5)]);
        }
        let outcome = std::panic::catch_unwind(|| assemble_object(Arch::ALL[round % 3], &source));
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("on {source:?}")).is_ok());
    }
    assert!(accepted > rounds / 50, "too few sources get as far as an object: {accepted}");
}
