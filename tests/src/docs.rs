//! Finds the commands in the README and in `docs/`.

use crate::repository;
use std::fs;

pub struct Page {
    /// From the root of the checkout.
    pub path: String,
    pub text: String,
}

/// A fenced block of shell.
pub struct Block<'a> {
    /// The outside tools that a comment `<!-- needs: a b -->` on the line before names.
    pub needs: Vec<&'a str>,
    pub lines: Vec<&'a str>,
}

pub fn pages() -> Vec<Page> {
    let entries = fs::read_dir(repository().join("docs")).expect("the checkout has docs");
    let docs = entries.flatten().map(|entry| format!("docs/{}", entry.file_name().display()));
    let read =
        |path: String| Page { text: fs::read_to_string(repository().join(&path)).expect("a page is UTF-8"), path };
    docs.filter(|path| path.ends_with(".md")).chain(["README.md".to_owned()]).map(read).collect()
}

impl Page {
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let pieces: Vec<&str> = self.text.split("```").collect();
        let blocks = pieces.chunks_exact(2).filter_map(|pair| {
            let comment = pair[0].lines().last().and_then(|line| line.strip_prefix("<!-- needs:")?.strip_suffix("-->"));
            let needs = comment.unwrap_or_default().split_whitespace().collect();
            Some(Block { needs, lines: pair[1].strip_prefix("sh\n")?.lines().collect() })
        });
        blocks.collect()
    }

    /// The text outside fenced blocks.
    pub fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }

    /// The words of each line of shell and of each span of code in the prose.
    pub fn commands(&self) -> Vec<Vec<String>> {
        let (prose, blocks) = (self.prose(), self.blocks());
        let lines = blocks.iter().flat_map(|block| block.lines.iter().copied());
        lines.chain(prose.split('`').skip(1).step_by(2)).map(words).collect()
    }
}

/// The words of a command, without its comment and the variables that it sets.
pub fn words(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let parts = command.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    let words = parts.filter(|word| !word.is_empty()).skip_while(|word| word.contains('='));
    words.take_while(|word| *word != "#").map(str::to_owned).collect()
}
