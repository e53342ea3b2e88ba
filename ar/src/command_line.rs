//! The command lines of `ar` and `ranlib`.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use rcc_cli::{Manual, Section, Value};

use crate::{Error, Format};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Delete,
    Move,
    Print,
    Append,
    Replace,
    Index,
    List,
    Extract,
    /// `-M`: commands come from standard input.
    Script,
    Help,
    Version,
}

/// What the letters and options say.
#[derive(Default)]
pub struct Request {
    pub operation: Option<Operation>,
    pub archive: PathBuf,
    /// For `Index`, further archives.
    pub files: Vec<PathBuf>,
    /// The member beside which to insert, and whether after it.
    pub position: Option<(OsString, bool)>,
    /// Which of the members with one name is meant, from 1.
    pub instance: Option<usize>,
    pub format: Option<Format>,
    pub output_dir: PathBuf,
    pub create_quietly: bool,
    pub real_attributes: bool,
    pub only_newer: bool,
    pub keep_dates: bool,
    pub show_offsets: bool,
    pub full_paths: bool,
    pub no_index: bool,
    pub verbose: bool,
}

type Action = fn(&mut Request, Value<'_>) -> Result<(), Error>;

/// The letters that may be joined in one word, with or without a dash. `s` is an operation where there is no other, and
/// `Request::letters` takes the operands of `a`, `b`, `i` and `N`.
const LETTERS: &[Section<Action>] = rcc_cli::options! { |it, value|
    "Operations" {
        "r", "Replace members, or add them" => it.choose(Operation::Replace)?;
        "q", "Append members" => it.choose(Operation::Append)?;
        "d", "Delete members" => it.choose(Operation::Delete)?;
        "m", "Move members" => it.choose(Operation::Move)?;
        "t", "List members" => it.choose(Operation::List)?;
        "p", "Print members" => it.choose(Operation::Print)?;
        "x", "Extract members" => it.choose(Operation::Extract)?;
        "s", "Write the symbol index, which any change does by default" => it.no_index = false;
        "-M", "Run a librarian script from standard input" => it.choose(Operation::Script)?;
        "h", "" => it.operation = Some(Operation::Help);
        "V", "" => it.operation = Some(Operation::Version);
    }
    "Modifiers" {
        "c", "Do not announce a new archive" => it.create_quietly = true;
        "v", "Say what is done" => it.verbose = true;
        "S", "Write no index" => it.no_index = true;
        "T", "Make a thin archive" => it.format = Some(Format::Thin);
        "D", "Store zero for dates and owners (default)" => it.real_attributes = false;
        "U", "Store real dates and owners" => it.real_attributes = true;
        "u", "With U, replace only older members" => it.only_newer = true;
        "o", "Extract with the stored date" => it.keep_dates = true;
        "a", "Insert after <member>" => {};
        "b" | "i", "Insert before <member>" => {};
        "N", "Act on the <count>th member of that name" => {};
        "P", "Store and match whole paths" => it.full_paths = true;
        "O", "List each member's offset" => it.show_offsets = true;
    }
};

const LONG_OPTIONS: &[Section<Action>] = rcc_cli::options! { |it, value|
    "Options" {
        "--format <format>", "gnu, bsd or darwin (default: bsd for Mach-O objects, or else gnu)" => {
            let formats = [("gnu", Format::Gnu), ("bsd", Format::Bsd), ("darwin", Format::Bsd)];
            it.format = Some(value.choice("--format=", &formats).map_err(Error::usage)?);
        };
        "--thin", "The same as T" => it.format = Some(Format::Thin);
        "--output <dir>", "Extract into <dir>" => it.output_dir = value.raw.into();
        "--version", "Show the version" => it.operation = Some(Operation::Version);
        // Each member says what it is.
        "--plugin <file>" | "--target <name>", "" => {};
    }
};

pub fn manual() -> Manual {
    Manual {
        name: "rcc-ar",
        summary: "make and change static libraries",
        usage: "[-]<operation>[<modifiers>] [<member>] [<count>] <archive> [<file>...]",
        description: "The command line is that of GNU ar. Under a name that contains \"ranlib\" it acts as ranlib.",
        topics: rcc_cli::topics(LETTERS).chain(rcc_cli::topics(LONG_OPTIONS)).collect(),
        examples: &[
            ("rcc-ar rcs libx.a main.o util.o", "Make or update a library"),
            ("rcc-ar tv libx.a", "List it"),
            ("rcc-ar x libx.a util.o", "Extract one member"),
        ],
    }
}

impl Request {
    /// `args` has no program name, and its response files are expanded.
    pub fn parse(is_ranlib: bool, args: Vec<OsString>) -> Result<Request, Error> {
        let mut request = Request::default();
        let (mut letters, mut operands) = (String::new(), Vec::new());
        let mut args = args.into_iter();
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy();
            if text == "--" {
                operands.extend(args.by_ref());
            } else if text.starts_with("--") {
                request.long_option(&arg, &mut args)?;
            } else if text.starts_with('-') && text.len() > 1 {
                // GNU's accepts and ignores this option of AIX's.
                letters += if text == "-X32_64" { "" } else { &text[1..] };
            } else if letters.is_empty() && operands.is_empty() && !is_ranlib {
                letters += &text;
            } else {
                operands.push(arg);
            }
        }
        let letters = if is_ranlib { letters.replace('v', "V").replace('t', "") + "s" } else { letters };
        let mut operands = operands.into_iter();
        request.letters(&letters, &mut operands)?;
        match request.operation {
            None => return Err(Error::usage("no operation is given")),
            Some(Operation::Help | Operation::Version | Operation::Script) => {}
            Some(_) => request.archive = operands.next().ok_or_else(|| Error::usage("no archive is named"))?.into(),
        }
        request.files = operands.map(PathBuf::from).collect();
        Ok(request)
    }

    fn long_option(&mut self, option: &OsStr, rest: &mut dyn Iterator<Item = OsString>) -> Result<(), Error> {
        for row in rcc_cli::rows(LONG_OPTIONS) {
            if let Some((raw, on)) = row.read(option, rest).map_err(Error::usage)? {
                return (row.action)(self, Value { raw: &raw, on });
            }
        }
        Err(Error::usage(format!("unknown option '{}'", option.display())))
    }

    /// Help and the version outrank any operation.
    fn choose(&mut self, operation: Operation) -> Result<(), Error> {
        match *self.operation.get_or_insert(operation) {
            chosen if [operation, Operation::Help, Operation::Version].contains(&chosen) => Ok(()),
            _ => Err(Error::usage("more than one operation is given")),
        }
    }

    fn letters(&mut self, letters: &str, operands: &mut impl Iterator<Item = OsString>) -> Result<(), Error> {
        for letter in letters.chars().map(String::from) {
            let found = rcc_cli::find(LETTERS, letter.as_bytes()).next();
            let (row, on) = found.ok_or_else(|| Error::usage(format!("unknown modifier '{letter}'")))?;
            (row.action)(self, Value { raw: OsStr::new(""), on })?;
        }
        self.operation = self.operation.or(letters.contains('s').then_some(Operation::Index));
        if letters.contains(['a', 'b', 'i']) {
            let member = operands.next().ok_or_else(|| Error::usage("a, b and i need the name of a member"))?;
            self.position = Some((member, letters.contains('a')));
        }
        if letters.contains('N') {
            let count = operands.next().and_then(|count| count.to_str()?.parse().ok()).filter(|&count| count > 0);
            self.instance = Some(count.ok_or_else(|| Error::usage("N needs a count from 1"))?);
        }
        Ok(())
    }
}
