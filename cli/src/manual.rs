//! One description of a tool, printed as `--help`, as a manual page, or as completions for a shell.

use crate::table::{self, Section};
use std::ffi::OsString;

const TOOLS: [&str; 4] = ["rcc", "rcc-as", "rcc-ld", "rcc-ar"];
/// A longer term has its meaning on the next line.
const MAX_TERM_WIDTH: usize = 40;

pub struct Manual {
    pub name: &'static str,
    pub summary: &'static str,
    /// What follows the name in a command.
    pub usage: &'static str,
    pub description: &'static str,
    pub topics: Vec<Topic>,
    /// Commands, each with what it does.
    pub examples: &'static [(&'static str, &'static str)],
}

/// A title, and terms with their meanings.
pub type Topic = (&'static str, Vec<(&'static str, &'static str)>);

/// The options of a table that have help.
pub fn topics<Action>(sections: &'static [Section<Action>]) -> impl Iterator<Item = Topic> {
    sections.iter().filter(|section| !section.title.is_empty()).map(|section| {
        (
            section.title,
            section.rows.iter().filter(|row| !row.help.is_empty()).map(|row| (row.spelling, row.help)).collect(),
        )
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Help,
    Page,
    Completions(String),
}

impl Query {
    /// The first of the options that every tool has, wherever it stands.
    pub fn find(args: &[OsString]) -> Option<Query> {
        let mut args = args.iter().map(|arg| arg.to_str().unwrap_or_default()).take_while(|&arg| arg != "--");
        while let Some(arg) = args.next() {
            match arg.split_once('=').unwrap_or((arg, "")) {
                ("--help", "") => return Some(Query::Help),
                ("--manual", "") => return Some(Query::Page),
                ("--completions", "") => return Some(Query::Completions(args.next().unwrap_or_default().to_owned())),
                ("--completions", shell) => return Some(Query::Completions(shell.to_owned())),
                _ => {}
            }
        }
        None
    }
}

const COMMON_OPTIONS: [(&str, &str); 4] = [
    ("@<file>", "Read more arguments from <file>"),
    ("--help", "Show this help"),
    ("--manual", "Write the manual page"),
    ("--completions <shell>", "Write completions for bash, zsh or fish"),
];

impl Manual {
    pub fn answer(mut self, query: &Query) -> Result<String, String> {
        self.topics.push(("Common to rcc's tools", COMMON_OPTIONS.into()));
        match query {
            Query::Help => Ok(self.help()),
            Query::Page => Ok(self.page()),
            Query::Completions(shell) => self.completions(shell),
        }
    }

    fn help(&self) -> String {
        let Manual { name, summary, usage, description, .. } = self;
        let mut text = format!("{name}: {summary}\n\nUsage: {name} {usage}\n\n{description}\n\nExamples:\n");
        text.extend(self.examples.iter().map(|(command, meaning)| format!("  # {meaning}\n  {command}\n")));
        for (title, entries) in &self.topics {
            let width =
                entries.iter().map(|entry| entry.0.len()).filter(|&width| width <= MAX_TERM_WIDTH).max().unwrap_or(0);
            text += &format!("\n{title}:\n");
            for (term, meaning) in entries {
                let lead =
                    if term.len() > width { format!("{term}\n  {:width$}", "") } else { format!("{term:width$}") };
                text += &format!("  {lead}  {meaning}\n");
            }
        }
        text
    }

    fn page(&self) -> String {
        // `\&` keeps a leading dot or quote from being read as a request.
        let escape =
            |text: &str| format!("\\&{}", text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"));
        let (name, version) = (self.name, env!("CARGO_PKG_VERSION"));
        let mut page =
            format!(".TH {} 1 \"\" \"rcc {version}\"\n.SH NAME\n{name} \\- {}\n", name.to_uppercase(), self.summary);
        page += &format!(".SH SYNOPSIS\n.B {name}\n{}\n.SH DESCRIPTION\n", escape(self.usage));
        page.extend(
            self.description.lines().map(|line| if line.is_empty() { ".PP\n".to_owned() } else { escape(line) + "\n" }),
        );
        for (title, entries) in self.topics.iter().chain([&("Examples", self.examples.to_vec())]) {
            page += &format!(".SH {}\n", title.to_uppercase());
            page.extend(
                entries.iter().map(|(term, meaning)| format!(".TP\n\\fB{}\\fR\n{}\n", escape(term), escape(meaning))),
            );
        }
        let others: Vec<String> =
            TOOLS.iter().filter(|&&tool| tool != name).map(|tool| format!(".BR {tool} (1)")).collect();
        page + ".SH SEE ALSO\n" + &others.join(",\n") + "\n"
    }

    /// A word that starts with a dash completes to an option, and any other to a file.
    fn completions(&self, shell: &str) -> Result<String, String> {
        let entries = self.topics.iter().flat_map(|topic| &topic.1).filter(|entry| entry.0.starts_with('-'));
        let mut options: Vec<(String, &str)> = entries
            .flat_map(|&(term, meaning)| table::names(term).into_iter().map(move |name| (name, meaning)))
            .collect();
        options.sort_by(|a, b| a.0.cmp(&b.0));
        options.dedup_by(|a, b| a.0 == b.0);
        let (tool, quote) = (self.name, |text: &str| format!("'{}'", text.replace('\'', "'\\''")));
        match shell {
            "bash" => {
                let names: Vec<&str> = options.iter().map(|option| option.0.as_str()).collect();
                let function = format!("_{}", tool.replace('-', "_"));
                Ok(format!(
                    "{function}() {{\n  [[ $2 == -* ]] && COMPREPLY=($(compgen -W '{}' -- \"$2\"))\n  \
                     [[ ${{#COMPREPLY[@]}} == 1 && $COMPREPLY == *[=,] ]] && compopt -o nospace\n}}\n\
                     complete -o default -F {function} {tool}\n",
                    names.join(" ")
                ))
            }
            "zsh" => {
                let lines: String = options
                    .iter()
                    .map(|(name, meaning)| format!("  {}\n", quote(&format!("{name}:{meaning}"))))
                    .collect();
                Ok(format!(
                    "#compdef {tool}\nlocal -a flags=(\n{lines})\n\
                     if [[ $PREFIX == -* ]]; then _describe option flags -S ''; else _files; fi\n"
                ))
            }
            "fish" => {
                let line = |(name, meaning): &(String, &str)| {
                    let (kind, bare) = name.strip_prefix("--").map_or(("-o", &name[1..]), |bare| ("-l", bare));
                    format!("complete -c {tool} {kind} {} -d {}\n", quote(bare.trim_end_matches('=')), quote(meaning))
                };
                Ok(options.iter().map(line).collect())
            }
            _ => Err(format!("there are no completions for '{shell}'; the shells are bash, zsh and fish")),
        }
    }
}
