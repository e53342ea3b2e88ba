//! The preprocessor's diagnostics.

crate::messages! {
    Error STRAY = "stray '{}' in program";
    Error STRAY_CHARACTER = "stray '{}' (U+{}) in program";
    Error NOT_UTF8 = "stray byte {} in program: outside comments and literals, source must be UTF-8";
    Error MISSING_QUOTE = "missing terminating {} character";

    Fatal CANNOT_READ = "{}: {}";
    Fatal NOT_FOUND = "{}: No such file or directory";
    Fatal WIDE_TEXT = "{} is saved as UTF-16 or UTF-32; save it as UTF-8";
    Fatal INCLUDE_TOO_DEEP = "#include is nested more than {} deep";
    Fatal TOO_MUCH_SOURCE = "the unit exceeds the limit of 2 GiB of source or a million inclusions";
    Fatal TOO_MUCH_REPEATED = "the text that is included more than once exceeds the limit of {} MiB";
    Error EXPECTED_HEADER_NAME = "{} expects \"FILENAME\" or <FILENAME>";

    Error UNKNOWN_DIRECTIVE = "invalid preprocessing directive #{}";
    Pedantic EXTRA_TOKENS = "extra tokens at end of #{} directive";
    Pedantic(EndifLabels) ENDIF_LABEL = "extra tokens at end of #{} directive";
    Pedantic(Pedantic) NONSTANDARD_DIRECTIVE = "#{} is an extension to this standard";
    Error USER_ERROR = "#error {}";
    Warning(Cpp) USER_WARNING = "#warning {}";
    Error BAD_LINE_NUMBER = "#line needs a decimal line number from 0 to 2147483647";
    Error BAD_LINE_FILE = "the file name of #line must be a plain string literal";

    Error EXPECTED_MACRO_NAME = "#{} needs a macro name, which must be an identifier";
    Error RESERVED_MACRO_NAME = "'{}' cannot be used as a macro name";
    Error BAD_PARAMETER = "expected {} in the macro's parameter list";
    Error DUPLICATE_PARAMETER = "duplicate macro parameter '{}'";
    Error BAD_STRINGIZE = "'#' is not followed by a macro parameter";
    Error PASTE_AT_END = "'##' cannot appear at either end of a macro's body or of __VA_OPT__";
    Error BAD_VA_OPT = "__VA_OPT__ must be followed by balanced parentheses, and cannot be nested";
    Pedantic MISPLACED_VA_ARGS = "{} can only appear in a macro whose parameters end in a plain '...'";
    Pedantic NO_SPACE_AFTER_NAME = "missing white space after the macro name";
    Pedantic(VariadicMacros) NONSTANDARD_VARIADIC = "this standard does not have {} variadic macros";
    Pedantic(MacroRedefined) REDEFINED = "'{}' redefined";
    Warning(BuiltinMacroRedefined) BUILTIN_CHANGED = "{} the built-in macro '{}'";

    Error UNTERMINATED_CALL = "unterminated argument list invoking macro '{}'";
    Error ARGUMENT_COUNT = "macro '{}' takes {}, but is given {}";
    Error BAD_PASTE = "pasting '{}' and '{}' does not give a valid preprocessing token";
    Error POISONED = "attempt to use poisoned '{}'";
    Fatal CALLS_TOO_DEEP = "macro calls are nested more than {} deep";
    Fatal EXPANSION_TOO_LARGE = "the expansion of {} exceeds the limit of {} tokens";
    Fatal OUTPUT_TOO_LARGE = "the preprocessed text exceeds the limit of 1 GiB";
    Error BAD_OPERAND = "'{}' needs {} in parentheses";
    Error OUTSIDE_CONDITION = "'{}' can only be used in #if and #elif";
    Warning(DateTime) NOT_REPRODUCIBLE = "macro '{}' might prevent reproducible builds";

    Error WITHOUT_IF = "#{} without #if";
    Error AFTER_ELSE = "#{} after #else";
    Error UNTERMINATED_CONDITIONAL = "unterminated conditional: this directive has no #endif";
    Error EXPECTED_IN_CONDITION = "expected {} in the preprocessor expression, found {}";
    Error BAD_DEFINED = "operator 'defined' requires an identifier";
    Error BAD_INTEGER = "'{}' is not an integer constant, as the preprocessor requires";
    Error BAD_CHARACTER = "invalid character constant {}";
    Error DIVISION_BY_ZERO = "division by zero in the preprocessor expression";
    Error CONDITION_TOO_DEEP = "the preprocessor expression is nested more than {} deep";
    Pedantic INTEGER_TOO_LARGE = "integer constant is too large for its type";
    Pedantic(Overflow) CONDITION_OVERFLOW = "integer overflow in the preprocessor expression";
    Warning(Undef) UNDEFINED_IN_CONDITION = "'{}' is not defined, and evaluates to 0";
    Warning(ExpansionToDefined) EXPANDS_TO_DEFINED = "'defined' that comes from a macro is not portable";

    Error BAD_EMBED_PARAMETER = "#embed takes limit, prefix, suffix and if_empty, each once and with parentheses";
    Error NEGATIVE_LIMIT = "the limit of #embed is negative";

    Warning(UnknownPragmas) UNKNOWN_PRAGMA = "ignoring '#pragma {}'";
    Warning(Pragmas) MALFORMED_PRAGMA = "ignoring malformed '#pragma {}'";
    Warning(Pragmas) PRAGMA_IN_MAIN_FILE = "'#pragma {}' in the main file";
    Note PRAGMA_MESSAGE = "#pragma message: {}";
    Warning(Cpp) PRAGMA_WARNING = "{}";
    Error BIG_ENDIAN_STORAGE = "'#pragma scalar_storage_order big-endian' is not supported";
    Error PRAGMA_ERROR = "{}";
}
