//! Runs a program to its end, under a time limit, and records what it wrote and what it cost.

use crate::{binary, find_tool};
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub struct Cmd {
    command: Command,
    stdin: Vec<u8>,
    timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
    TimedOut,
}

pub struct Finished {
    pub command: String,
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub wall: Duration,
    /// User and system time, with that of the program's children.
    pub cpu: Duration,
    pub peak_kib: u64,
}

impl Cmd {
    /// `rcc` and `rcc-*` name the project's binaries, which run with an empty environment. Other bare names are on `PATH`.
    pub fn new(program: impl AsRef<OsStr>) -> Cmd {
        let program = program.as_ref();
        let name = program.to_str().filter(|name| !name.contains('/'));
        let ours = name.filter(|name| *name == "rcc" || name.starts_with("rcc-"));
        let path = ours.map(binary).or_else(|| name.and_then(find_tool)).unwrap_or_else(|| PathBuf::from(program));
        let mut command = Command::new(path);
        if ours.is_some() {
            command.env_clear();
        }
        Cmd { command, stdin: Vec::new(), timeout: Duration::from_secs(300) }
    }

    /// A program and its arguments, split at white space.
    pub fn parse(line: &str) -> Cmd {
        let mut words = line.split_whitespace();
        Cmd::new(words.next().expect("a program's name")).args(words)
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Cmd {
        self.command.arg(argument);
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Cmd {
        self.command.args(arguments);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Cmd {
        self.command.env(name, value);
        self
    }

    pub fn env_clear(mut self) -> Cmd {
        self.command.env_clear();
        self
    }

    pub fn dir(mut self, folder: impl AsRef<Path>) -> Cmd {
        self.command.current_dir(folder);
        self
    }

    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Cmd {
        self.stdin = bytes.into();
        self
    }

    pub fn timeout(mut self, seconds: u64) -> Cmd {
        self.timeout = Duration::from_secs(seconds);
        self
    }

    /// The program and its arguments, quoted for a shell.
    pub fn quoted(&self) -> String {
        let words = std::iter::once(self.command.get_program()).chain(self.command.get_args());
        words.map(|word| format!("'{}'", word.to_string_lossy().replace('\'', "'\\''"))).collect::<Vec<_>>().join(" ")
    }

    /// Runs the program, and panics only if it cannot be started.
    #[track_caller]
    pub fn run(mut self) -> Finished {
        match self.try_run() {
            Ok(finished) => finished,
            Err(error) => panic!("cannot run {self}: {error}"),
        }
    }

    /// Asserts that the program exits with status 0.
    #[track_caller]
    pub fn succeeds(self) -> Finished {
        let finished = self.run();
        assert!(finished.success(), "{finished}");
        finished
    }

    /// Asserts that the program exits with status 1 and that `message` is in its standard error.
    #[track_caller]
    pub fn fails_with(self, message: &str) -> Finished {
        let finished = self.run();
        assert!(
            finished.code() == Some(1) && finished.stderr.contains(message),
            "expected '{message}' from {finished}"
        );
        finished
    }

    fn try_run(&mut self) -> io::Result<Finished> {
        // Files, unlike pipes, need no threads to drain them while the program is being timed.
        let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(&self.stdin)?;
        stdin.rewind()?;
        self.command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).process_group(0);

        let (started, pid) = mpsc::channel::<libc::pid_t>();
        let timeout = self.timeout;
        let watchdog = std::thread::spawn(move || {
            let Ok(group) = pid.recv() else { return false };
            let expired = pid.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout);
            // SAFETY: `kill` touches no memory; the group is the one made for the child, which is still being waited for.
            expired && unsafe { libc::kill(-group, libc::SIGKILL) } == 0
        });
        let start = Instant::now();
        let child = self.spawn()?;
        let _ = started.send(child);
        let (status, usage) = wait(child)?;
        let wall = start.elapsed();
        drop(started);

        let ending = match watchdog.join() {
            Ok(true) => Ending::TimedOut,
            _ if libc::WIFEXITED(status) => Ending::Exit(libc::WEXITSTATUS(status)),
            _ => Ending::Signal(libc::WTERMSIG(status)),
        };
        let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Ok(Finished {
            command: self.to_string(),
            ending,
            stdout: read_back(stdout)?,
            stderr: String::from_utf8_lossy(&read_back(stderr)?).into_owned(),
            wall,
            cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
            peak_kib: usage.ru_maxrss as u64,
        })
    }

    fn spawn(&mut self) -> io::Result<libc::pid_t> {
        loop {
            match self.command.spawn() {
                // Another thread forked while this program was open for writing; its `exec` closes it.
                Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => std::thread::yield_now(),
                result => return result.map(|child| child.id() as libc::pid_t),
            }
        }
    }
}

fn wait(child: libc::pid_t) -> io::Result<(i32, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and `wait4` writes only through the two pointers it is given.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(child, &mut status, 0, &mut usage) < 0 {
            Err(io::Error::last_os_error())
        } else {
            Ok((status, usage))
        }
    }
}

fn read_back(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Finished {
    pub fn success(&self) -> bool {
        self.ending == Ending::Exit(0)
    }

    pub fn code(&self) -> Option<i32> {
        if let Ending::Exit(code) = self.ending { Some(code) } else { None }
    }

    /// Standard output as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    /// The run if it succeeded, or else a report of it.
    pub fn checked(self) -> Result<Finished, String> {
        if self.success() { Ok(self) } else { Err(self.to_string()) }
    }
}

impl fmt::Display for Cmd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.command.get_program().display())?;
        self.command.get_args().try_for_each(|argument| write!(f, " {}", argument.display()))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Exit(code) => write!(f, "exit status {code}"),
            Ending::Signal(signal) => write!(f, "signal {signal}"),
            Ending::TimedOut => write!(f, "timed out"),
        }
    }
}

impl fmt::Display for Finished {
    /// The command, how it ended, and the last of what it wrote.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`: {}", self.command, self.ending)?;
        for text in [self.text().as_str(), &self.stderr] {
            let lines: Vec<&str> = text.lines().collect();
            lines[lines.len().saturating_sub(30)..].iter().try_for_each(|line| write!(f, "\n    {line:.300}"))?;
        }
        Ok(())
    }
}
