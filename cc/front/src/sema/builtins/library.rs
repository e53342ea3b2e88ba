//! What the compiler knows of the C library: prototypes for `__builtin_` names and for functions that are called
//! without their header, which functions do not return or return twice, and which it expands itself.

use std::sync::LazyLock;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::floating::suffix_type;
use super::integer::BitCount;
use crate::diag::Warning;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::check::assign::Purpose;
use crate::sema::globals::{GlobalId, State};
use crate::sema::operand::Operand;
use crate::sema::parse::attributes::Attr;
use crate::source::Loc;
use crate::target::FloatFormat;
use crate::tree::{CompareOp, SymbolFlags, SymbolId, UnaryOp};
use crate::types::{Kind, Qualifiers, Type, TypeFlags};

/// Headers with their functions as `name:signature`. A signature is the result and then the parameters:
///
/// `v` void, `i` int, `u` unsigned, `l` long, `L` long long, `z` size_t, `Z` unsigned long long, `d` double, `f` float,
/// `D` long double, `s` char *, `S` const char *, `p` void * (also for FILE *), `P` const void *, `I` int *,
/// `e` char **, `V` va_list, `.` the ellipsis, `!` void and never returning. `T`, `t` and `C` are the type that a
/// suffix of the name selects, a pointer to it, and its complex type.
const HEADERS: &[(&str, &str)] = &[
    (
        "stdio.h",
        "printf:iS. fprintf:ipS. sprintf:isS. snprintf:iszS. vprintf:iSV vfprintf:ipSV vsprintf:isSV vsnprintf:iszSV \
        scanf:iS. fscanf:ipS. sscanf:iSS. vscanf:iSV vfscanf:ipSV vsscanf:iSSV puts:iS putchar:ii putc:iip fputc:iip fputs:iSp \
        getchar:i getc:ip fgetc:ip fgets:ssip ungetc:iip fopen:pSS freopen:pSSp fclose:ip fflush:ip fread:zpzzp fwrite:zPzzp \
        fseek:ipli ftell:lp rewind:vp feof:ip ferror:ip perror:vS remove:iS rename:iSS tmpfile:p tmpnam:ss setbuf:vps \
        setvbuf:ipsiz clearerr:vp gets:ss \
        fdopen:piS popen:pSS printf_unlocked:iS. fputs_unlocked:iSp putchar_unlocked:ii \
        __printf_chk:iiS. __fprintf_chk:ipiS. __sprintf_chk:isizS. __snprintf_chk:iszizS. __vprintf_chk:iiSV \
        __vfprintf_chk:ipiSV __vsprintf_chk:isizSV __vsnprintf_chk:iszizSV",
    ),
    (
        "stdlib.h",
        "malloc:pz calloc:pzz realloc:ppz free:vp aligned_alloc:pzz posix_memalign:ipzz abort:! exit:!i _Exit:!i \
        quick_exit:!i atexit:ip abs:ii labs:ll llabs:LL atoi:iS atol:lS atoll:LS atof:dS strtol:lSei strtoul:zSei strtoll:LSei \
        strtoull:ZSei strtod:dSe strtof:fSe strtold:DSe rand:i srand:vu getenv:sS system:iS qsort:vpzzp bsearch:pPPzzp \
        mblen:iSz mbtowc:ipSz wctomb:isi mbstowcs:zpSz wcstombs:zsPz",
    ),
    (
        "string.h",
        "memcpy:ppPz memmove:ppPz memset:ppiz memcmp:iPPz memchr:pPiz mempcpy:ppPz strlen:zS strnlen:zSz strcpy:ssS \
        strncpy:ssSz stpcpy:ssS stpncpy:ssSz strcat:ssS strncat:ssSz strcmp:iSS strncmp:iSSz strcoll:iSS strchr:sSi strrchr:sSi \
        strstr:sSS strpbrk:sSS strspn:zSS strcspn:zSS strtok:ssS strdup:sS strndup:sSz strerror:si strxfrm:zsSz \
        __memcpy_chk:ppPzz \
        __memmove_chk:ppPzz __mempcpy_chk:ppPzz __memset_chk:ppizz __strcpy_chk:ssSz __stpcpy_chk:ssSz __strncpy_chk:ssSzz \
        __stpncpy_chk:ssSzz __strcat_chk:ssSz __strncat_chk:ssSzz",
    ),
    ("strings.h", "bcmp:iPPz bcopy:vPpz bzero:vpz index:sSi rindex:sSi strcasecmp:iSS strncasecmp:iSSz ffs:ii"),
    (
        "ctype.h",
        "isalnum:ii isalpha:ii isascii:ii isblank:ii iscntrl:ii isdigit:ii isgraph:ii islower:ii isprint:ii ispunct:ii \
        isspace:ii isupper:ii isxdigit:ii tolower:ii toupper:ii toascii:ii",
    ),
    (
        "math.h",
        "acos:TT acosh:TT asin:TT asinh:TT atan:TT atan2:TTT atanh:TT cbrt:TT ceil:TT copysign:TTT cos:TT cosh:TT erf:TT \
        erfc:TT exp:TT exp10:TT exp2:TT expm1:TT fabs:TT fdim:TTT floor:TT fma:TTTT fmax:TTT fmin:TTT fmod:TTT frexp:TTI \
        hypot:TTT ilogb:iT ldexp:TTi lgamma:TT llrint:LT llround:LT log:TT log10:TT log1p:TT log2:TT logb:TT lrint:lT lround:lT \
        modf:TTt nan:TS nearbyint:TT nextafter:TTT nexttoward:TTD pow:TTT remainder:TTT remquo:TTTI rint:TT round:TT \
        roundeven:TT scalbln:TTl scalbn:TTi sin:TT sincos:vTtt sinh:TT sqrt:TT tan:TT tanh:TT tgamma:TT trunc:TT",
    ),
    (
        "complex.h",
        "cabs:TC cacos:CC cacosh:CC carg:TC casin:CC casinh:CC catan:CC catanh:CC ccos:CC ccosh:CC cexp:CC cimag:TC \
        clog:CC conj:CC cpow:CCC cproj:CC creal:TC csin:CC csinh:CC csqrt:CC ctan:CC ctanh:CC",
    ),
    ("wchar.h", "wcslen:zP wcscpy:ppP wcscat:ppP wcscmp:iPP wcschr:pPi wmemcpy:ppPz wmemset:ppiz"),
    ("locale.h", "setlocale:siS localeconv:p"),
    ("alloca.h", "alloca:pz"),
    ("inttypes.h", "imaxabs:ll"),
    ("time.h", "time:lp clock:l difftime:dll ctime:sP localtime:pP gmtime:pP asctime:sP mktime:lp strftime:zszSP"),
    ("unistd.h", "_exit:!i fork:i __clear_cache:vpp"),
    ("setjmp.h", "_setjmp:ip longjmp:!pi siglongjmp:!pi _longjmp:!pi"),
    ("libintl.h", "gettext:sS"),
];

#[derive(Clone, Copy)]
pub(in crate::sema) struct Entry {
    pub header: &'static str,
    /// The name without the suffix that selects a type.
    stem: &'static str,
    signature: &'static str,
    real: Type,
}

pub(in crate::sema) fn find(name: &str) -> Option<Entry> {
    static ENTRIES: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
        let mut entries = HashMap::with_capacity(256);
        for (header, functions) in HEADERS {
            let pairs = functions.split(' ').filter_map(|function| function.split_once(':'));
            entries
                .extend(pairs.map(|(stem, signature)| (stem, Entry { header, stem, signature, real: Type::DOUBLE })));
        }
        entries
    });
    ENTRIES.get(name).copied().or_else(|| {
        ["f", "l", "q", "f32", "f64", "f128", "f32x", "f64x"].into_iter().find_map(|suffix| {
            let entry = ENTRIES.get(name.strip_suffix(suffix)?).filter(|entry| entry.signature.contains(['T', 'C']))?;
            Some(Entry { real: suffix_type(suffix)?, ..*entry })
        })
    })
}

impl Parser<'_> {
    fn library_type(&mut self, entry: Entry) -> Type {
        let mut types: SmallVec<[Type; 8]> = SmallVec::new();
        for code in entry.signature.trim_end_matches('.').chars() {
            types.push(match code {
                'i' => Type::INT,
                'u' => Type::UINT,
                'l' => Type::LONG,
                'L' => Type::LONG_LONG,
                'z' => Type::SIZE,
                'Z' => Type::ULONG_LONG,
                'd' => Type::DOUBLE,
                'f' => Type::FLOAT,
                'D' => Type::LONG_DOUBLE,
                'T' => entry.real,
                'C' => self.types.complex_of(entry.real),
                'p' => Type::VOID_POINTER,
                'P' => self.types.pointer_to(Type::VOID.with(Qualifiers::CONST)),
                's' => self.types.pointer_to(Type::CHAR),
                'S' => self.types.pointer_to(Type::CHAR.with(Qualifiers::CONST)),
                'I' => self.types.pointer_to(Type::INT),
                't' => self.types.pointer_to(entry.real),
                'e' => {
                    let string = self.types.pointer_to(Type::CHAR);
                    self.types.pointer_to(string)
                }
                'V' => {
                    let list = self.va_list();
                    let element = self.types.base(list);
                    if self.types.kind(list) == Kind::Array { self.types.pointer_to(element) } else { list }
                }
                _ => Type::VOID,
            });
        }
        let flags = if entry.signature.ends_with('.') { TypeFlags::VARIADIC } else { TypeFlags::empty() };
        self.types.function(types[0], &types[1..], flags)
    }

    /// The library function of a name that the compiler itself needs, as a place.
    pub(in crate::sema) fn library_function(&mut self, name: &str, loc: Loc) -> Operand {
        let entry = find(name).expect("the table has it");
        let (ty, mut flags) = (self.library_type(entry), SymbolFlags::FUNCTION);
        flags.set(SymbolFlags::NORETURN, entry.signature.starts_with('!'));
        flags.set(SymbolFlags::RETURNS_TWICE, name == "_setjmp");
        let id = self.external_symbol(name, ty, flags, loc);
        self.global_place(id, ty, loc)
    }

    /// `__builtin_memcpy` and the like; `plain` is the name without its prefix.
    pub(super) fn prefixed_library_function(&mut self, name: Name, plain: &str, loc: Loc) -> Option<Operand> {
        let id = self.linked_global(name).or_else(|| {
            let ty = self.library_type(find(plain)?);
            let id = self.external_symbol(plain, ty, SymbolFlags::FUNCTION, loc);
            self.global_mut(id).name = Some(name);
            self.link_global(name, id);
            Some(id)
        })?;
        Some(self.global_place(id, self.global(id).ty, loc))
    }

    /// What the library has under a global's name, unless the program means something else by it.
    fn library_entry(&self, id: GlobalId) -> Option<Entry> {
        let global = self.global(id);
        let name =
            self.text(global.name.filter(|_| {
                !global.flags.contains(SymbolFlags::INTERNAL) && !global.state.contains(State::HAS_BODY)
            })?);
        match name.strip_prefix("__builtin_") {
            Some(plain) => find(plain),
            None if self.options.no_builtin && name != "alloca" => None,
            None => find(&name),
        }
    }

    /// Gives a function that has been declared without a prototype that of the standard function of its name.
    pub(in crate::sema) fn adopt_library_prototype(&mut self, id: GlobalId) -> bool {
        let (declared, state) = (self.global(id).ty, self.global(id).state);
        let Some(entry) = self.library_entry(id).filter(|_| self.types.info(declared).has(TypeFlags::OLD_STYLE)) else {
            return false;
        };
        let ty = self.library_type(entry);
        let is_same_result = self.types.compatible(self.types.base(ty), self.types.base(declared));
        if state.contains(State::IMPLICIT) || is_same_result {
            self.global_mut(id).ty = ty;
            self.global_mut(id).state |= State::LIBRARY_TYPE;
        }
        is_same_result
    }

    /// Adds what GCC knows of a function by its name alone. This happens when the function gets its symbol.
    pub(in crate::sema) fn recognize_library_function(&mut self, id: GlobalId) {
        let global = self.global(id);
        let Some(name) = global
            .name
            .filter(|_| global.flags.contains(SymbolFlags::FUNCTION) && !global.state.contains(State::HAS_BODY))
        else {
            return;
        };
        if matches!(
            self.text(name).trim_start_matches('_'),
            "setjmp" | "sigsetjmp" | "savectx" | "vfork" | "getcontext"
        ) {
            self.global_mut(id).flags |= SymbolFlags::RETURNS_TWICE;
        }
        let Some(entry) = self.library_entry(id) else { return };
        self.global_mut(id).flags |= SymbolFlags::LIBRARY;
        if entry.signature.starts_with('!') {
            self.global_mut(id).flags |= SymbolFlags::NORETURN;
        }
        let is_expanded = matches!(
            entry.stem,
            "alloca" | "abs" | "labs" | "llabs" | "imaxabs" | "ffs" | "fabs" | "copysign" | "sqrt"
        ) || matches!(entry.stem, "creal" | "cimag" | "conj" | "strlen" | "strcmp")
            || entry.stem.ends_with("_chk") && entry.header == "string.h";
        let is_formatted =
            (entry.stem.contains("printf") || entry.stem.contains("scanf")) && self.warns(Warning::Format);
        if !is_expanded && !is_formatted {
            return;
        }
        let (known, declared) = (self.library_type(entry), self.global(id).ty);
        let count = self.types.params(declared).len() as u64;
        if is_expanded && count > 0 && (self.types.compatible(known, declared) || entry.stem == "alloca" && count == 1)
        {
            self.global_mut(id).state |= State::INTRINSIC;
        }
        if is_formatted && count == self.types.params(known).len() as u64 {
            let value = if entry.signature.ends_with('.') { count | (count + 1) << 32 } else { count - 1 };
            let style = if entry.stem.contains("scanf") { Attr::SCANF } else { Attr::PRINTF };
            self.attr_values.add(&mut self.globals[id.0 as usize].attrs, style, value);
        }
    }

    /// The value of a call of a library function, if no call is needed for it. The arguments start at `first`.
    pub(in crate::sema) fn expand_library_call(&mut self, symbol: SymbolId, first: usize, loc: Loc) -> Option<Operand> {
        let id = self.id_of(symbol);
        let (entry, ty, mark) = (self.library_entry(id)?, self.global(id).ty, self.pending.len());
        let params: SmallVec<[Type; 4]> = self.types.params(ty).into();
        if params.len() != self.arguments.len() - first {
            return None;
        }
        for (index, param) in params.into_iter().enumerate() {
            self.arguments[first + index] = self.coerce(self.arguments[first + index], param, Purpose::Initialize);
        }
        let args: SmallVec<[Operand; 4]> = self.arguments[first..].into();
        if args.iter().any(|&arg| self.is_invalid(arg)) {
            return None;
        }
        let result = match entry.stem {
            "alloca" => self.alloca(args[0], 16, loc),
            "abs" | "labs" | "llabs" | "imaxabs" => self.integer_abs(args[0], loc),
            "ffs" => self.count_bits(BitCount::FirstSet, Type::INT, args[0], loc),
            "fabs" => self.float_abs(args[0], loc),
            "copysign" => self.copy_sign(args[0], args[1], loc),
            "sqrt" => self.expand_sqrt(id, args[0], loc)?,
            "creal" | "cimag" => {
                let part = self.complex_part(args[0], entry.stem == "creal", loc);
                self.value(part)
            }
            "conj" => self.unary(Some(UnaryOp::Complement), args[0], loc),
            "strlen" => self.constant(self.c_string(args[0])?.len() as i128, Type::SIZE, loc),
            "strcmp" => self.int(self.c_string(args[0])?.cmp(self.c_string(args[1])?) as i32, loc),
            checked => {
                // With no known bound there is nothing to check.
                self.as_integer(*args.last()?).filter(|&bound| bound == u64::MAX.into())?;
                self.arguments.pop();
                let callee = self.library_function(&checked[2..checked.len() - 4], loc);
                self.call(callee, first, loc)
            }
        };
        Some(self.after_pending(mark, result))
    }

    /// Only a negative operand needs the library, to set `errno`.
    fn expand_sqrt(&mut self, id: GlobalId, value: Operand, loc: Loc) -> Option<Operand> {
        if self.types.info(value.ty).format > FloatFormat::Double {
            return None;
        }
        if !self.options.math_errno || self.options.no_builtin {
            return Some(self.square_root(value, loc));
        }
        if !self.options.optimize && !value.is_constant() {
            return None;
        }
        let saved = self.save(value);
        let (copy, argument) = (self.load(saved), self.load(saved));
        let (root, callee) = (self.square_root(copy, loc), self.global_place(id, self.global(id).ty, loc));
        let args = crate::tree::List::collect(&mut self.f.expr_lists, [argument.id()]);
        let call = self.node(crate::tree::ExprKind::Call { callee: callee.id(), args }, value.ty, loc);
        let is_negative = self.holds(CompareOp::Lt, saved, 0, loc);
        Some(self.either(is_negative, call, root, loc))
    }
}
