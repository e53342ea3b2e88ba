//! The `-W` flags: which warnings exist, and which of them a command line turns on.

/// The option that turns a warning on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Default,
    All,
    Extra,
    Pedantic,
    /// Only its own flag does.
    Off,
}

macro_rules! warnings {
    ($($name:ident = $flag:literal in $group:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning { $($name,)* }

        const WARNINGS: &[(Warning, &str, Group)] = &[$((Warning::$name, $flag, Group::$group),)*];
    };
}

warnings! {
    Attributes = "attributes" in Default,
    BuiltinMacroRedefined = "builtin-macro-redefined" in Default,
    Cpp = "cpp" in Default,
    DeprecatedDeclarations = "deprecated-declarations" in Default,
    DiscardedQualifiers = "discarded-qualifiers" in Default,
    DivByZero = "div-by-zero" in Default,
    EndifLabels = "endif-labels" in Default,
    ImplicitFunctionDeclaration = "implicit-function-declaration" in Default,
    ImplicitInt = "implicit-int" in Default,
    IncompatiblePointerTypes = "incompatible-pointer-types" in Default,
    IntConversion = "int-conversion" in Default,
    IntToPointerCast = "int-to-pointer-cast" in Default,
    MacroRedefined = "macro-redefined" in Default,
    Multichar = "multichar" in Default,
    Overflow = "overflow" in Default,
    PointerToIntCast = "pointer-to-int-cast" in Default,
    Pragmas = "pragmas" in Default,
    ReturnLocalAddr = "return-local-addr" in Default,
    ReturnMismatch = "return-mismatch" in Default,
    ShiftCountNegative = "shift-count-negative" in Default,
    ShiftCountOverflow = "shift-count-overflow" in Default,
    SizeofArrayArgument = "sizeof-array-argument" in Default,
    SwitchOutsideRange = "switch-outside-range" in Default,
    UnusedResult = "unused-result" in Default,
    Varargs = "varargs" in Default,
    Address = "address" in All,
    ArrayBounds = "array-bounds" in All,
    CharSubscripts = "char-subscripts" in All,
    Comment = "comment" in All,
    DanglingElse = "dangling-else" in All,
    DuplicateDeclSpecifier = "duplicate-decl-specifier" in All,
    EnumCompare = "enum-compare" in All,
    Format = "format" in All,
    FormatExtraArgs = "format-extra-args" in All,
    FormatZeroLength = "format-zero-length" in All,
    LogicalNotParentheses = "logical-not-parentheses" in All,
    Main = "main" in All,
    MissingBraces = "missing-braces" in All,
    Nonnull = "nonnull" in All,
    Parentheses = "parentheses" in All,
    PointerSign = "pointer-sign" in All,
    ReturnType = "return-type" in All,
    Switch = "switch" in All,
    TautologicalCompare = "tautological-compare" in All,
    UnknownPragmas = "unknown-pragmas" in All,
    UnusedButSetVariable = "unused-but-set-variable" in All,
    UnusedFunction = "unused-function" in All,
    UnusedLabel = "unused-label" in All,
    UnusedLocalTypedefs = "unused-local-typedefs" in All,
    UnusedValue = "unused-value" in All,
    UnusedVariable = "unused-variable" in All,
    EmptyBody = "empty-body" in Extra,
    ExpansionToDefined = "expansion-to-defined" in Extra,
    IgnoredQualifiers = "ignored-qualifiers" in Extra,
    ImplicitFallthrough = "implicit-fallthrough" in Extra,
    MissingFieldInitializers = "missing-field-initializers" in Extra,
    SignCompare = "sign-compare" in Extra,
    TypeLimits = "type-limits" in Extra,
    UnusedButSetParameter = "unused-but-set-parameter" in Extra,
    UnusedParameter = "unused-parameter" in Extra,
    Pedantic = "pedantic" in Pedantic,
    PointerArith = "pointer-arith" in Pedantic,
    VariadicMacros = "variadic-macros" in Pedantic,
    CastQual = "cast-qual" in Off,
    Conversion = "conversion" in Off,
    DateTime = "date-time" in Off,
    DeclarationAfterStatement = "declaration-after-statement" in Off,
    FloatEqual = "float-equal" in Off,
    FormatNonliteral = "format-nonliteral" in Off,
    FormatSecurity = "format-security" in Off,
    LongLong = "long-long" in Off,
    MissingDeclarations = "missing-declarations" in Off,
    MissingPrototypes = "missing-prototypes" in Off,
    NestedExterns = "nested-externs" in Off,
    OldStyleDefinition = "old-style-definition" in Off,
    RedundantDecls = "redundant-decls" in Off,
    Shadow = "shadow" in Off,
    StrictPrototypes = "strict-prototypes" in Off,
    SwitchDefault = "switch-default" in Off,
    SwitchEnum = "switch-enum" in Off,
    Undef = "undef" in Off,
    Vla = "vla" in Off,
    WriteStrings = "write-strings" in Off,
}

pub(super) const WARNING_COUNT: usize = WARNINGS.len();

impl Warning {
    /// The name that follows `-W`.
    pub fn flag(self) -> &'static str {
        WARNINGS[self as usize].1
    }

    pub(super) fn all() -> impl Iterator<Item = Warning> {
        WARNINGS.iter().map(|row| row.0)
    }

    /// The warnings that `-WNAME` controls: one, a group, or none if rcc does not know the name.
    pub(crate) fn named(name: &str) -> Vec<Warning> {
        use Warning::*;
        let group = |group: Group| WARNINGS.iter().filter(|row| row.2 == group).map(|row| row.0).collect();
        let (name, level) = name.split_once('=').unwrap_or((name, ""));
        match name {
            "all" => group(Group::All),
            "extra" | "" => group(Group::Extra),
            "pedantic" => group(Group::Pedantic),
            "implicit" => vec![ImplicitInt, ImplicitFunctionDeclaration],
            "comments" => vec![Comment],
            "parentheses" => vec![Parentheses, DanglingElse],
            "format" if level == "2" => vec![Format, FormatExtraArgs, FormatNonliteral, FormatSecurity],
            "format" => vec![Format, FormatExtraArgs, FormatZeroLength],
            "unused" => {
                vec![
                    UnusedButSetVariable,
                    UnusedFunction,
                    UnusedLabel,
                    UnusedLocalTypedefs,
                    UnusedValue,
                    UnusedVariable,
                ]
            }
            _ => WARNINGS.iter().filter(|row| row.1 == name).map(|row| row.0).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Setting {
    /// Set by the warning's own flag, which outranks any group whatever their order.
    own: Option<bool>,
    by_group: Option<bool>,
    error: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct WarningOptions {
    settings: [Setting; WARNING_COUNT],
    /// `-w`
    pub silent: bool,
    /// `-Werror`
    pub as_errors: bool,
    /// `-pedantic-errors`
    pub pedantic_errors: bool,
    /// `-Wsystem-headers`
    pub system_headers: bool,
    /// `-fmax-errors=`; 0 for no limit.
    pub max_errors: usize,
}

impl Default for WarningOptions {
    fn default() -> WarningOptions {
        WarningOptions {
            settings: [Setting::default(); WARNING_COUNT],
            silent: false,
            as_errors: false,
            pedantic_errors: false,
            system_headers: false,
            max_errors: 20,
        }
    }
}

impl WarningOptions {
    /// Applies a whole option: `-w`, `-pedantic`, `-pedantic-errors` or any `-W...`.
    /// Returns false, and changes nothing, if it names no warning that rcc has.
    pub fn apply(&mut self, option: &str) -> bool {
        match option {
            "-w" => self.silent = true,
            "-pedantic" | "--pedantic" => return self.apply("-Wpedantic"),
            "-pedantic-errors" | "--pedantic-errors" => {
                self.pedantic_errors = true;
                return self.apply("-Wpedantic");
            }
            "-Werror" | "-Wno-error" => self.as_errors = option == "-Werror",
            "-Wsystem-headers" | "-Wno-system-headers" => self.system_headers = option == "-Wsystem-headers",
            "-Wfatal-errors" => self.max_errors = 1,
            "-Werror-implicit-function-declaration" => return self.apply("-Werror=implicit-function-declaration"),
            _ => return option.strip_prefix("-W").is_some_and(|flag| self.apply_flag(flag)),
        }
        true
    }

    fn apply_flag(&mut self, flag: &str) -> bool {
        let (on, flag) = flag.strip_prefix("no-").map_or((true, flag), |rest| (false, rest));
        let (is_error_flag, name) = flag.strip_prefix("error=").map_or((false, flag), |rest| (true, rest));
        let on = on && !name.ends_with("=0");
        let warnings = Warning::named(name);
        for &warning in &warnings {
            let setting = &mut self.settings[warning as usize];
            if is_error_flag {
                setting.error = Some(on);
            }
            if on || !is_error_flag {
                let is_own = name.split('=').next() == Some(warning.flag());
                *(if is_own { &mut setting.own } else { &mut setting.by_group }) = Some(on);
            }
        }
        !warnings.is_empty()
    }

    pub(super) fn is_enabled(&self, warning: Warning) -> bool {
        let setting = self.settings[warning as usize];
        setting.own.or(setting.by_group).unwrap_or(WARNINGS[warning as usize].2 == Group::Default)
    }

    /// What `-Werror=NAME` or `-Wno-error=NAME` said, if either was given.
    pub(super) fn is_error(&self, warning: Warning) -> Option<bool> {
        self.settings[warning as usize].error
    }
}
