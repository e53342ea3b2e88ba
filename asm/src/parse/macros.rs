//! Macros and repetitions, which work on text: the body is copied with each `\name` replaced, then read.
//!
//! Under `.altmacro` a name needs no backslash, `&` joins it to other text, `%expression` passes a
//! number, `<text>` quotes, and `LOCAL` makes fresh labels.

use super::reader::{Control, Reader, Sites, Unwind, next_directive};
use super::{Parser, is_word_byte};
use crate::{Arch, Result, show};
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

pub(super) const DIRECTIVES: &[(&str, Control)] = &[
    (".macro", |r, p, _| r.define_macro(p)),
    (".endm", |_, _, _| Err(".endm has no .macro".into())),
    (".exitm", |r, _, _| r.exit_macro()),
    (".purgem", |r, p, _| r.purge_macro(p)),
    (".rept", |r, p, sites| r.repeat(p, sites)),
    (".rep", |r, p, sites| r.repeat(p, sites)),
    (".irp", |r, p, _| r.iterate(p, false)),
    (".irpc", |r, p, _| r.iterate(p, true)),
    (".endr", |_, _, _| Err(".endr has no .rept, .irp or .irpc".into())),
    (".altmacro", |_, p, _| set_alternate(p, true)),
    (".noaltmacro", |_, p, _| set_alternate(p, false)),
];

const REPETITIONS: &[&str] = &[".rept", ".rep", ".irp", ".irpc"];

/// Comparing this many names takes about as long as reading a byte of text.
const NAMES_PER_BYTE: usize = 4;

/// A parameter's name with its value.
type Binding<'a> = (&'a [u8], Cow<'a, [u8]>);

pub(super) struct Macro {
    parameters: Vec<Parameter>,
    body: Vec<u8>,
}

struct Parameter {
    name: Vec<u8>,
    default: Vec<u8>,
    is_required: bool,
    takes_rest: bool,
}

impl Reader<'_> {
    /// `.macro name [parameter[:req|:vararg][=default]]...`
    fn define_macro(&mut self, p: &mut Parser) -> Result<()> {
        let name = p.word();
        p.eat(b',');
        let parameters = parameters(p);
        let body = p.text[block(p, &[".macro"], ".endm")?].to_vec();
        let definition = Macro { parameters: parameters?, body };
        if name.is_empty() {
            return Err("the macro has no name".into());
        }
        match self.macros.try_insert(name.to_ascii_lowercase(), Rc::new(definition)) {
            Ok(_) => Ok(()),
            Err(_) => Err(format!("macro '{}' is already defined", show(name)).into()),
        }
    }

    fn purge_macro(&mut self, p: &mut Parser) -> Result<()> {
        let name = p.word();
        if self.macros.remove(&name.to_ascii_lowercase()).is_none() {
            p.warn(format!("there is no macro '{}'", show(name)));
        }
        Ok(())
    }

    fn exit_macro(&mut self) -> Result<()> {
        if self.open_macros == 0 {
            return Err(".exitm is outside a macro".into());
        }
        self.unwind = Some(Unwind::Macro);
        Ok(())
    }

    /// Expands the macro `name`, if there is one.
    pub(super) fn try_macro(&mut self, name: &[u8], p: &mut Parser) -> Result<bool> {
        let found = match name.iter().any(u8::is_ascii_uppercase) {
            true => self.macros.get(&name.to_ascii_lowercase()),
            false => self.macros.get(name),
        };
        let Some(definition) = found.cloned() else { return Ok(false) };
        let mut bindings = bind_arguments(p, &definition.parameters)?;
        let mut body = &definition.body[..];
        while let Some((names, rest)) = local_names(body).filter(|_| p.state.alternate_macros) {
            let fresh = |name| [&b".L"[..], name, format!(".{}", self.invocations).as_bytes()].concat();
            bindings.extend(
                names.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).map(|name| (name, fresh(name).into())),
            );
            body = rest;
        }
        let text = self.substitute(body, &bindings, p.state.alternate_macros)?;
        self.invocations += 1;
        self.open_macros += 1;
        let conditions = self.open_conditions.len();
        let result = self.read_nested(p, &text, Sites::All(p.asm.site));
        self.open_macros -= 1;
        if self.unwind == Some(Unwind::Macro) {
            self.unwind = None;
            self.open_conditions.truncate(conditions);
        }
        result.map(|()| true)
    }

    fn repeat(&mut self, p: &mut Parser, sites: Sites) -> Result<()> {
        let count = p.constant_in(0..=i64::MAX, "the count");
        let range = block(p, REPETITIONS, ".endr")?;
        let (count, sites, body) = (count?, sites.skip(range.start), &p.text[range]);
        self.afford(count as u64, body.len())?;
        for _ in 0..count {
            if self.unwind.is_some() {
                break;
            }
            self.read_nested(p, body, sites)?;
        }
        Ok(())
    }

    /// `.irp name, values...`, or `.irpc name, characters`.
    fn iterate(&mut self, p: &mut Parser, by_character: bool) -> Result<()> {
        let name = p.word();
        p.eat(b',');
        let mut values = vec![argument(p)];
        while !p.at_end() {
            p.eat(b',');
            values.push(argument(p));
        }
        if by_character && !values[0].is_empty() {
            values = values.iter().flat_map(|value| value.chunks(1)).collect();
        }
        let body = &p.text[block(p, REPETITIONS, ".endr")?];
        for value in values {
            if self.unwind.is_some() {
                break;
            }
            let text = self.substitute(body, &[(name, value.into())], p.state.alternate_macros)?;
            self.read_nested(p, &text, Sites::All(p.asm.site))?;
        }
        Ok(())
    }

    fn substitute(&mut self, mut body: &[u8], bindings: &[Binding], is_alternate: bool) -> Result<Vec<u8>> {
        let (mut text, mut work) = (Vec::with_capacity(body.len() + 64), bindings.len());
        while let Some(start) = body.iter().position(|&byte| byte == b'\\' || (is_alternate && is_word_byte(byte))) {
            text.extend_from_slice(&body[..start]);
            body = &body[start..];
            let after_backslash = body.strip_prefix(b"\\").unwrap_or(body);
            let (name, rest) =
                after_backslash.split_at(after_backslash.iter().take_while(|&&byte| is_word_byte(byte)).count());
            let found = bindings.iter().find(|binding| binding.0 == name && !name.is_empty());
            // Looking for a name costs time even where it makes no text.
            work += 1 + bindings.len() / NAMES_PER_BYTE;
            self.afford(1, work + text.len() + found.map_or(0, |binding| binding.1.len()))?;
            if let Some((_, value)) = found {
                text.pop_if(|last| is_alternate && *last == b'&');
                text.extend_from_slice(value);
                body = rest.strip_prefix(b"&").filter(|_| is_alternate).unwrap_or(rest);
            } else if let Some(rest) = body.strip_prefix(b"\\()") {
                body = rest;
            } else if let Some(rest) = body.strip_prefix(b"\\@") {
                text.extend_from_slice(self.invocations.to_string().as_bytes());
                body = rest;
            } else {
                text.extend_from_slice(&body[..body.len() - rest.len()]);
                body = rest;
            }
        }
        text.extend_from_slice(body);
        self.expanded += work as u64;
        Ok(text)
    }
}

fn set_alternate(p: &mut Parser, is_on: bool) -> Result<()> {
    p.state.alternate_macros = is_on;
    Ok(())
}

/// If `body` starts with a `LOCAL` statement, its list of names and the text after it.
fn local_names(body: &[u8]) -> Option<(&[u8], &[u8])> {
    let (keyword, rest) = body.trim_ascii_start().split_at_checked("local".len())?;
    let is_local = keyword.eq_ignore_ascii_case(b"local") && matches!(rest, [b' ' | b'\t', ..]);
    is_local.then(|| rest.split_at(memchr::memchr2(b'\n', b';', rest).unwrap_or(rest.len())))
}

/// Takes the statements after this one, up to the matching `closer`.
fn block(p: &mut Parser, openers: &[&str], closer: &str) -> Result<Range<usize>> {
    p.rest_of_statement();
    let (start, mut depth) = (p.mark(), 0usize);
    while let Some((name, end)) = next_directive(p) {
        if openers.iter().any(|opener| name.eq_ignore_ascii_case(opener.as_bytes())) {
            depth += 1;
        } else if name.eq_ignore_ascii_case(closer.as_bytes()) {
            let Some(outer) = depth.checked_sub(1) else { return Ok(start..end) };
            depth = outer;
        }
    }
    Err(format!("{closer} is missing").into())
}

fn parameters(p: &mut Parser) -> Result<Vec<Parameter>> {
    let mut parameters = Vec::new();
    while !p.at_end() {
        let name = p.word().to_vec();
        if name.is_empty() {
            return Err(p.expected("the name of a parameter"));
        }
        let (is_required, takes_rest) = match p.eat(b':') {
            true if p.eat_word("req") => (true, false),
            true if p.eat_word("vararg") => (false, true),
            true => return Err(p.expected("'req' or 'vararg'")),
            false => (false, false),
        };
        let default = if p.eat(b'=') { argument(p).to_vec() } else { Vec::new() };
        parameters.push(Parameter { name, default, is_required, takes_rest });
        p.eat(b',');
    }
    Ok(parameters)
}

fn bind_arguments<'a, 't: 'a>(p: &mut Parser<'t>, parameters: &'a [Parameter]) -> Result<Vec<Binding<'a>>> {
    let mut bindings: Vec<_> =
        parameters.iter().map(|parameter| (&parameter.name[..], Cow::from(&parameter.default))).collect();
    let mut next = 0;
    while !p.at_end() {
        let start = p.mark();
        let word = p.word();
        let index = if !word.is_empty() && p.byte(1) != b'=' && p.eat(b'=') {
            let index = parameters.iter().position(|parameter| parameter.name == word);
            index.ok_or_else(|| format!("the macro has no parameter '{}'", show(word)))?
        } else {
            p.reset(start);
            next += 1;
            next - 1
        };
        let parameter = parameters.get(index).ok_or("the macro is given too many arguments")?;
        let value = match p.peek() {
            _ if parameter.takes_rest => p.rest_of_statement().into(),
            b'%' if p.state.alternate_macros && p.eat(b'%') => p.constant()?.to_string().into_bytes().into(),
            b'<' if p.state.alternate_macros => bracketed_text(p)?.into(),
            _ => Cow::from(argument(p)),
        };
        if !value.is_empty() {
            bindings[index].1 = value;
        }
        p.eat(b',');
    }
    match parameters.iter().zip(&bindings).find(|(parameter, binding)| parameter.is_required && binding.1.is_empty()) {
        Some((parameter, _)) => Err(format!("the macro needs a value for '{}'", show(&parameter.name)).into()),
        None => Ok(bindings),
    }
}

/// One argument, without its quotes. It ends at a comma, or at a blank that is outside brackets and
/// beside no operator.
fn argument<'a>(p: &mut Parser<'a>) -> &'a [u8] {
    let (start, mut end, mut depth) = (p.mark(), p.mark(), 0usize);
    if p.peek() == b'"' {
        let string = &p.rest()[..p.token_len()];
        p.advance(string.len());
        return string[1..].strip_suffix(b"\"").unwrap_or(&string[1..]);
    }
    let is_operator = |byte: u8| b"+-*/<>=!&|^:".contains(&byte);
    while !p.at_end() {
        let byte = p.peek();
        // On x86 a sign or a star can start an operand.
        let starts_operand = p.asm.info.arch == Arch::X86_64 && b"-*".contains(&byte) && p.byte(1) != b' ';
        let is_apart = p.mark() > end && !is_operator(p.text[end - 1]) && (!is_operator(byte) || starts_operand);
        match byte {
            b',' if depth == 0 => break,
            _ if depth == 0 && is_apart => break,
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        end = p.mark() + p.token_len();
        p.advance(end - p.mark());
    }
    &p.text[start..end]
}

/// `<text>`, in which `!` takes the next character as it is.
fn bracketed_text(p: &mut Parser) -> Result<Vec<u8>> {
    let (mut text, mut len, mut depth) = (Vec::new(), 1, 0usize);
    loop {
        match p.byte(len) {
            super::END => return Err("'<' has no '>'".into()),
            b'>' if depth == 0 => break,
            b'>' => depth -= 1,
            b'<' => depth += 1,
            b'!' => len += 1,
            _ => {}
        }
        text.push(p.byte(len));
        len += 1;
    }
    p.advance(len + 1);
    Ok(text)
}
