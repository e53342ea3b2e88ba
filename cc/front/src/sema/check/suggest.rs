//! Hints for names that are not declared: the header that has them, or a similar name that is.

use crate::diag::Report;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::builtins::library;
use crate::sema::scope::{Binding, Meaning};

/// Types, macros and objects of the standard headers. Their functions are in the library's table.
const HEADERS: &[(&str, &str)] = &[
    ("stddef.h", "NULL size_t ptrdiff_t wchar_t offsetof max_align_t"),
    ("stdio.h", "FILE EOF BUFSIZ stdin stdout stderr SEEK_SET SEEK_CUR SEEK_END fpos_t getline"),
    ("stdlib.h", "EXIT_SUCCESS EXIT_FAILURE RAND_MAX div_t"),
    (
        "stdint.h",
        "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t SIZE_MAX \
        INT32_MAX INT32_MIN INT64_MAX INT64_MIN UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX",
    ),
    ("stdbool.h", "bool true false"),
    ("stdarg.h", "va_list va_start va_arg va_end va_copy"),
    (
        "limits.h",
        "CHAR_BIT CHAR_MAX CHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX \
        LLONG_MAX LLONG_MIN ULLONG_MAX PATH_MAX",
    ),
    ("float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"),
    ("math.h", "M_PI M_E HUGE_VAL INFINITY NAN isnan isinf isfinite"),
    ("errno.h", "errno EINVAL ENOMEM ENOENT ERANGE EINTR"),
    ("assert.h", "assert static_assert"),
    ("time.h", "time_t clock_t CLOCKS_PER_SEC clock_gettime nanosleep"),
    ("setjmp.h", "jmp_buf setjmp"),
    ("signal.h", "signal raise sig_atomic_t SIGINT SIGTERM"),
    ("unistd.h", "ssize_t off_t pid_t read write close sleep usleep getpid unlink getopt"),
    ("fcntl.h", "open O_RDONLY O_WRONLY O_RDWR O_CREAT"),
    ("pthread.h", "pthread_t pthread_mutex_t pthread_create pthread_join"),
];

/// The words that a misspelt type may have been meant as.
const TYPE_KEYWORDS: [&str; 12] =
    ["char", "short", "int", "long", "float", "double", "unsigned", "void", "struct", "static", "const", "return"];

impl<'a> Parser<'a> {
    /// Completes a report on an undeclared name. `is_suitable` picks the bindings that could have been meant.
    #[cold]
    pub(in crate::sema) fn suggest_declaration(
        &self,
        report: Report<'a>,
        name: Name,
        is_suitable: impl Fn(&Binding) -> bool,
    ) {
        let text = self.text(name);
        let listed =
            HEADERS.iter().find(|header| header.1.split(' ').any(|known| known == text)).map(|header| header.0);
        if let Some(header) = listed.or_else(|| library::find(&text).map(|entry| entry.header)) {
            report.hint(format_args!("add '#include <{header}>'"));
            return;
        }
        if !report.will_show() || !self.may_search() {
            return;
        }
        let is_visible = |binding: &&Binding| {
            !matches!(binding.meaning, Meaning::Tag | Meaning::Label | Meaning::Undeclared) && is_suitable(binding)
        };
        let names = self.bindings.iter().rev().filter(is_visible).map(|binding| self.cx.names.bytes(binding.name));
        let keywords = TYPE_KEYWORDS.into_iter().filter(|_| self.tok.name() == name).map(str::as_bytes);
        hint_closest(report, text.as_bytes(), names.chain(keywords));
    }

    #[cold]
    pub(in crate::sema) fn suggest(&self, report: Report<'a>, name: Name, candidates: impl Iterator<Item = Name>) {
        if self.may_search() {
            hint_closest(report, self.cx.names.bytes(name), candidates.map(|name| self.cx.names.bytes(name)));
        }
    }

    /// A search takes time in proportion to the program, so only the first few reports get one.
    fn may_search(&self) -> bool {
        self.searches.set(self.searches.get() + 1);
        self.searches.get() <= 100
    }
}

fn hint_closest<'n>(report: Report, name: &[u8], candidates: impl Iterator<Item = &'n [u8]>) {
    let limit = name.len().min(60) / 3;
    let is_reserved = |name: &[u8]| name.starts_with(b"__");
    let near = candidates.filter(|other| {
        other.len().abs_diff(name.len()) <= limit && name.len() < 200 && (is_reserved(name) || !is_reserved(other))
    });
    let distances =
        near.map(|other| (if other.eq_ignore_ascii_case(name) { 0 } else { edit_distance(name, other) }, other));
    if let Some((_, best)) = distances.filter(|pair| pair.0 <= limit && pair.1 != name).min_by_key(|pair| pair.0) {
        report.hint(format_args!("did you mean '{}'?", String::from_utf8_lossy(best)));
    }
}

/// The least number of insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`.
fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let mut rows = [Vec::new(), (0..=b.len()).collect::<Vec<_>>()];
    for (i, &x) in a.iter().enumerate() {
        let mut row = vec![i + 1];
        for (j, &y) in b.iter().enumerate() {
            let mut best = (rows[1][j] + usize::from(x != y)).min(rows[1][j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && x == b[j - 1] && a[i - 1] == y {
                best = best.min(rows[0][j - 1] + 1);
            }
            row.push(best);
        }
        rows = [std::mem::take(&mut rows[1]), row];
    }
    rows[1][b.len()]
}
