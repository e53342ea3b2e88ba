//! The `ar` and `ranlib` commands.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use rcc_cli::Query;
use rcc_files::{Mode, Output};

use crate::command_line::{Operation, Request, manual};
use crate::edit::{self, Editor, Storage};
use crate::{Error, Format, Member};

const VERSION: &str = concat!("rcc-ar ", env!("CARGO_PKG_VERSION"), " (compatible with GNU ar 2.40)\n");

/// Where the command reads and prints.
pub struct Streams<'s> {
    pub input: &'s mut dyn BufRead,
    pub output: &'s mut dyn Write,
    pub notices: &'s mut dyn Write,
}

/// `args` has no program name.
pub fn run(is_ranlib: bool, args: impl IntoIterator<Item = OsString>, streams: Streams<'_>) -> Result<(), Error> {
    let args = rcc_files::expand_response_files(args)?;
    let query = Query::find(&args);
    let request = if query.is_some() { Request::default() } else { Request::parse(is_ranlib, args)? };
    let storage = Storage::new();
    match request.operation.unwrap_or(Operation::Help) {
        Operation::Help => streams
            .output
            .write_all(manual().answer(&query.unwrap_or(Query::Help)).map_err(Error::Request)?.as_bytes())?,
        Operation::Version => streams.output.write_all(VERSION.as_bytes())?,
        Operation::Script => run_script(streams.input, &storage)?,
        Operation::Index => {
            for archive in [&request.archive].into_iter().chain(&request.files) {
                open_existing(&Request { archive: archive.clone(), ..Request::default() }, &storage)?.save()?;
            }
        }
        operation @ (Operation::List | Operation::Print | Operation::Extract) => {
            inspect(operation, &request, &storage, streams.output)?
        }
        operation @ (Operation::Delete | Operation::Move) => {
            let mut editor = open_existing(&request, &storage)?;
            editor.remove(&request.files, operation == Operation::Move)?;
            editor.save()?;
            streams.output.write_all(&editor.log)?;
        }
        operation @ (Operation::Append | Operation::Replace) => {
            let existing = Editor::open(&request, &storage)?;
            if existing.is_none() && !request.create_quietly {
                _ = writeln!(streams.notices, "rcc-ar: creating {}", request.archive.display());
            }
            let mut editor = existing.unwrap_or_else(|| Editor::empty(&request, &storage));
            if operation == Operation::Append {
                editor.append(&request.files)
            } else {
                editor.replace(&request.files)
            }?;
            editor.save()?;
            streams.output.write_all(&editor.log)?;
        }
    }
    Ok(streams.output.flush()?)
}

fn open_existing<'a>(request: &'a Request, storage: &'a Storage) -> Result<Editor<'a>, Error> {
    Editor::open(request, storage)?
        .ok_or_else(|| Error::Request("No such file or directory".into()).in_file(&request.archive))
}

/// `t`, `p` and `x`, on the named members or on all.
fn inspect(operation: Operation, request: &Request, storage: &Storage, out: &mut dyn Write) -> Result<(), Error> {
    let path = &request.archive;
    let archive = edit::parse(edit::read(storage, path)?, path)?;
    let is_thin = archive.format() == Format::Thin;
    if is_thin && operation == Operation::Extract {
        return Err(Error::Request("a thin archive holds no data to extract".into()).in_file(path));
    }
    let key = |name: &Path| edit::stored_name(name, request).to_owned();
    let mut seen: HashMap<OsString, usize> = request.files.iter().map(|file| (key(file), 0)).collect();
    for member in archive.members() {
        let member = member.map_err(|why| why.in_file(path))?;
        let name: PathBuf = if is_thin { member.path(path) } else { rcc_files::os_string(member.name()).into() };
        if !request.files.is_empty() {
            let Some(count) = seen.get_mut(&key(&name)) else { continue };
            *count += 1;
            if request.instance.is_some_and(|wanted| wanted != *count) {
                continue;
            }
        }
        match operation {
            Operation::List => list(&member, &name, request, out)?,
            Operation::Print => {
                if request.verbose {
                    write!(out, "\n<{}>\n\n", name.display())?;
                }
                out.write_all(member.data.map_or_else(|| edit::read(storage, &name), Ok)?)?;
            }
            _ => extract(&member, &name, request, out)?,
        }
    }
    match request.files.iter().find(|file| seen[&key(file)] < request.instance.unwrap_or(1)) {
        Some(missing) => Err(Error::no_member(missing.as_os_str().as_encoded_bytes())),
        None => Ok(()),
    }
}

fn list(member: &Member<'_>, name: &Path, request: &Request, out: &mut dyn Write) -> io::Result<()> {
    if request.verbose {
        let attributes = member.attributes();
        let mode: String = "rwxrwxrwx"
            .char_indices()
            .map(|(at, letter)| if attributes.mode >> (8 - at) & 1 == 1 { letter } else { '-' })
            .collect();
        write!(
            out,
            "{mode} {}/{} {:6} {} ",
            attributes.uid,
            attributes.gid,
            member.size(),
            format_date(attributes.date)
        )?;
    }
    out.write_all(name.as_os_str().as_encoded_bytes())?;
    if request.show_offsets {
        write!(out, " {:#x}", member.data_offset())?;
    }
    writeln!(out)
}

/// Such as "Jan  1 00:00 1970", in UTC.
fn format_date(seconds: u64) -> String {
    let (year, month, day) = rcc_files::civil_date(seconds / 86_400);
    format!("{month} {day:2} {:02}:{:02} {year}", seconds / 3600 % 24, seconds / 60 % 60)
}

/// Only the last part of the name counts, and a link is replaced, so nothing lands outside the folder.
fn extract(member: &Member<'_>, name: &Path, request: &Request, out: &mut dyn Write) -> Result<(), Error> {
    let file = name
        .file_name()
        .ok_or_else(|| Error::Request(format!("cannot extract a member named '{}'", name.display())))?;
    let path = request.output_dir.join(file);
    if request.verbose {
        writeln!(out, "x - {}", file.display())?;
    }
    let write = || -> io::Result<()> {
        if path.is_symlink() {
            std::fs::remove_file(&path)?;
        }
        let attributes = member.attributes();
        let mut output = Output::create(&path, Mode::Data)?;
        output.write_all(member.data.unwrap_or_default())?;
        output.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(attributes.mode & 0o777))?;
        if request.keep_dates {
            output.set_modified(UNIX_EPOCH + Duration::from_secs(attributes.date))?;
        }
        output.commit()
    };
    write().map_err(|why| Error::from(why).in_file(&path))
}

/// `-M`: the librarian scripts with which builds merge archives.
fn run_script(input: &mut dyn BufRead, storage: &Storage) -> Result<(), Error> {
    let bytes = rcc_files::read_stream(input)?;
    let text = rcc_files::plain_text(&bytes)?;
    let commands = text.split(|&byte| byte == b'\n').zip(1..).filter_map(|(line, number): (&[u8], usize)| {
        let line = line.split(|&byte| byte == b';').next().filter(|line| !line.trim_ascii_start().starts_with(b"*"))?;
        let mut words = line.split(|byte| b" \t\r,".contains(byte)).filter(|word| !word.is_empty());
        let command = String::from_utf8_lossy(words.next()?).to_ascii_uppercase();
        Some((number, command, words.map(|word| rcc_files::os_string(word).into()).collect::<Vec<PathBuf>>()))
    });
    let requests = typed_arena::Arena::new();
    let mut editor = None;
    for (number, command, files) in commands {
        match (command.as_str(), &files[..], &mut editor) {
            ("CREATE" | "CREATETHIN" | "OPEN", [archive], _) => {
                let format = (command == "CREATETHIN").then_some(Format::Thin);
                let request = requests.alloc(Request { archive: archive.clone(), format, ..Request::default() });
                editor = Some(if command == "OPEN" {
                    open_existing(request, storage)?
                } else {
                    Editor::empty(request, storage)
                });
            }
            ("ADDLIB", [library], Some(editor)) => editor.append_members_of(library)?,
            ("ADDMOD", _, Some(editor)) => editor.append(&files)?,
            ("REPLACE", _, Some(editor)) => editor.replace(&files)?,
            ("DELETE", _, Some(editor)) => editor.remove(&files, false)?,
            ("SAVE", [], Some(editor)) => editor.save()?,
            ("END", ..) => break,
            _ => return Err(Error::Request(format!("line {number} of the script: {command} is unknown or misused"))),
        }
    }
    Ok(())
}
