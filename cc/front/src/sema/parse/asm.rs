//! GNU C's `asm`: statements, labels of declarations, and text at the top level. What a constraint means is the back
//! end's business.

use super::attributes::{Attr, Attrs};
use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::sema::limits::MAX_ASM_OPERANDS;
use crate::sema::operand::Operand;
use crate::source::Loc;
use crate::token::Tk;
use crate::tree::{Asm, AsmId, AsmOperand, RegisterName, StmtKind};
use crate::types::Kind;

messages! {
    Error BAD_CONSTRAINT = "the constraint '{}' of an {}";
    Error UNKNOWN_OPERAND = "no operand of this 'asm' is named '{}'";
    Error BAD_REGISTER = "'{}' is not the name of a register";
}

impl Parser<'_> {
    /// 'asm' '(' string-literal ')'
    fn simple_asm(&mut self) -> String {
        self.bump();
        self.eat(Tk::Volatile);
        let open = self.tok.loc;
        self.expect(Tk::LParen);
        let text = self.string_text();
        self.close(Tk::RParen, open);
        text
    }

    pub(super) fn asm_label(&mut self, attrs: &mut Attrs) {
        let label = self.simple_asm();
        self.attr_values.add_text(attrs, Attr::ASM_LABEL, label);
    }

    pub(super) fn top_level_asm(&mut self) {
        let (loc, text) = (self.tok.loc, self.simple_asm());
        self.module.asm.push(rcc_ir::TopLevelAsm { text: text.into_bytes().into(), loc: rcc_ir::Loc::new(loc.0) });
        self.semicolon("after 'asm'");
    }

    pub(super) fn register_name(&self, text: &str, loc: Loc) -> RegisterName {
        RegisterName::new(text).unwrap_or_else(|| {
            self.report(&BAD_REGISTER, loc).arg(text);
            RegisterName::default()
        })
    }

    /// 'asm' qualifiers '(' string-literal (':' outputs (':' inputs (':' clobbers (':' labels)?)?)?)? ')' ';'
    pub(super) fn asm_statement(&mut self) {
        let (loc, mut asm, mut names) = (self.bump(), Asm::default(), Vec::new());
        while matches!(self.tok.kind, Tk::Volatile | Tk::Inline | Tk::Goto) {
            asm.is_volatile |= !self.at(Tk::Inline);
            self.bump();
        }
        let open = self.tok.loc;
        self.expect(Tk::LParen);
        asm.template = self.string_text();
        asm.is_basic = !self.at(Tk::Colon);
        self.asm_section(|parser| asm.outputs.push(parser.asm_operand(true, &mut names)));
        self.asm_section(|parser| asm.inputs.push(parser.asm_operand(false, &mut names)));
        if names.len() > MAX_ASM_OPERANDS {
            self.over_limit("the number of operands of 'asm'", MAX_ASM_OPERANDS);
        }
        self.asm_section(|parser| asm.clobbers.push(parser.string_text()));
        // GCC numbers labels after the hidden inputs that go with `+` outputs.
        names.extend(asm.outputs.iter().filter(|output| output.constraint.contains('+')).map(|_| None));
        self.asm_section(|parser| {
            let name = parser.tok.name();
            asm.labels.extend(parser.jump_target().inspect(|_| names.push(Some(name))));
        });
        self.close(Tk::RParen, open);
        self.semicolon("after 'asm'");
        if !asm.is_basic {
            asm.template = self.number_operands(&asm.template, &names, true, loc);
            for input in &mut asm.inputs {
                input.constraint = self.number_operands(&input.constraint, &names, false, loc);
            }
        }
        asm.is_volatile |= asm.outputs.is_empty();
        self.f.asms.push(asm);
        self.emit(StmtKind::Asm(AsmId(self.f.asms.len() as u32 - 1)), loc);
    }

    /// (':' (item (',' item)*)?)?
    fn asm_section(&mut self, mut item: impl FnMut(&mut Self)) {
        if self.eat(Tk::Colon) && !matches!(self.tok.kind, Tk::Colon | Tk::RParen) {
            item(self);
            while self.eat(Tk::Comma) {
                item(self);
            }
        }
    }

    /// ('[' identifier ']')? string-literal '(' expression ')'
    fn asm_operand(&mut self, is_output: bool, names: &mut Vec<Option<Name>>) -> AsmOperand {
        let name = self.eat(Tk::LBracket).then(|| {
            let name = self.identifier();
            self.expect(Tk::RBracket);
            name
        });
        names.push(name.flatten().map(|name| name.0));
        let (loc, constraint, open) = (self.tok.loc, self.string_text(), self.tok.loc);
        self.expect(Tk::LParen);
        let mut e = self.expression();
        self.close(Tk::RParen, open);
        if constraint.contains(['=', '+']) != is_output {
            let fault = if is_output { "output must start with '=' or '+'" } else { "input cannot have '=' or '+'" };
            self.report(&BAD_CONSTRAINT, loc).arg(&constraint).arg(fault);
        }
        let allows_memory = constraint.contains(['m', 'o', 'V', 'Q', 'A', 'g', 'X']);
        let needs_memory = allows_memory && constraint.chars().all(|c| "=+&%,moVQA".contains(c));
        if is_output && !(needs_memory && e.has(Operand::LVALUE)) {
            self.check_modifiable(e, "asm", loc);
        }
        if !is_output && (!needs_memory || self.kind(e) == Kind::Function) {
            e = self.value(e);
        }
        AsmOperand { constraint, value: e.id() }
    }

    /// Replaces each `[name]` by the operand's number: in a template, only after `%` and perhaps a letter.
    fn number_operands(&self, text: &str, names: &[Option<Name>], is_template: bool, loc: Loc) -> String {
        let (mut out, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(start) = rest.find(if is_template { '%' } else { '[' }) {
            let prefix = match &rest.as_bytes()[start..] {
                [b'%', b'%', ..] => 2,
                [b'%', letter, ..] if letter.is_ascii_alphabetic() => 2,
                _ => usize::from(is_template),
            };
            let (done, after) = rest.split_at(start + prefix);
            out.push_str(done);
            rest = after;
            if done.ends_with("%%") && prefix == 2 || !after.starts_with('[') {
                continue;
            }
            let Some((name, tail)) = after[1..].split_once(']') else { break };
            match names.iter().position(|known| known.is_some_and(|known| self.text(known) == name)) {
                Some(number) => out.push_str(&number.to_string()),
                None => _ = self.report(&UNKNOWN_OPERAND, loc).arg(name),
            }
            rest = tail;
        }
        out + rest
    }
}
