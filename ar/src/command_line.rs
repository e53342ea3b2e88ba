//! The command lines of `ar` and `ranlib`.

use std::ffi::OsString;
use std::path::PathBuf;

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
            } else if let Some(option) = text.strip_prefix("--") {
                request.long_option(option, &mut args)?;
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

    fn long_option(&mut self, option: &str, args: &mut impl Iterator<Item = OsString>) -> Result<(), Error> {
        let (name, attached) =
            option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value.into())));
        let value = || attached.or_else(|| args.next()).ok_or_else(|| Error::usage(format!("--{name} needs a value")));
        match name {
            "help" => self.operation = Some(Operation::Help),
            "version" => self.operation = Some(Operation::Version),
            "thin" => self.format = Some(Format::Thin),
            "output" => self.output_dir = value()?.into(),
            "format" => match value()?.to_str() {
                Some("gnu") => self.format = Some(Format::Gnu),
                Some("bsd" | "darwin") => self.format = Some(Format::Bsd),
                _ => return Err(Error::usage("the formats are gnu, bsd and darwin")),
            },
            // Each member says what it is.
            "plugin" | "target" => _ = value()?,
            _ => return Err(Error::usage(format!("unknown option '--{name}'"))),
        }
        Ok(())
    }

    fn letters(&mut self, letters: &str, operands: &mut impl Iterator<Item = OsString>) -> Result<(), Error> {
        use Operation::*;
        let operations = [
            ('d', Delete),
            ('m', Move),
            ('p', Print),
            ('q', Append),
            ('r', Replace),
            ('t', List),
            ('x', Extract),
            ('M', Script),
        ];
        let mut chosen = operations.into_iter().filter(|row| letters.contains(row.0)).map(|row| row.1);
        let informs = [('h', Help), ('V', Version)].into_iter().find(|row| letters.contains(row.0)).map(|row| row.1);
        self.operation = self.operation.or(informs).or(chosen.next()).or(letters.contains('s').then_some(Index));
        if chosen.next().is_some() {
            return Err(Error::usage("more than one operation is given"));
        }
        for letter in letters.chars() {
            match letter {
                'c' => self.create_quietly = true,
                'D' | 'U' => self.real_attributes = letter == 'U',
                's' | 'S' => self.no_index = letter == 'S',
                'o' => self.keep_dates = true,
                'O' => self.show_offsets = true,
                'P' => self.full_paths = true,
                'T' => self.format = Some(Format::Thin),
                'u' => self.only_newer = true,
                'v' => self.verbose = true,
                'a' | 'b' | 'i' | 'N' | 'h' | 'V' => {}
                _ if operations.iter().any(|row| row.0 == letter) => {}
                _ => return Err(Error::usage(format!("unknown modifier '{letter}'"))),
            }
        }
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
