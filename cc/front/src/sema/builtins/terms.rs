//! A short way to write the expressions that builtins expand to.

use crate::sema::Parser;
use crate::sema::operand::{Operand, Saved};
use crate::source::Loc;
use crate::tree::{BinaryOp, CompareOp};
use crate::types::Type;

/// An operand, a saved value, or an `int`.
pub(super) trait Term {
    fn operand(self, parser: &mut Parser, loc: Loc) -> Operand;
}

impl Term for Operand {
    fn operand(self, _: &mut Parser, _: Loc) -> Operand {
        self
    }
}

impl Term for Saved {
    fn operand(self, parser: &mut Parser, _: Loc) -> Operand {
        parser.load(self)
    }
}

impl Term for i32 {
    fn operand(self, parser: &mut Parser, loc: Loc) -> Operand {
        parser.int(self, loc)
    }
}

impl Parser<'_> {
    /// `a op b`, in the type of `a`, which is promoted already. It gives no warnings.
    pub(super) fn compute(&mut self, op: BinaryOp, a: impl Term, b: impl Term, loc: Loc) -> Operand {
        let a = a.operand(self, loc);
        let b = self.converted(b, a.ty, loc);
        self.unevaluated += 1;
        let result = self.arithmetic(op, a, b, loc);
        self.unevaluated -= 1;
        result
    }

    /// `a op b`, in the type of `a`.
    pub(super) fn holds(&mut self, op: CompareOp, a: impl Term, b: impl Term, loc: Loc) -> Operand {
        let a = a.operand(self, loc);
        let b = self.converted(b, a.ty, loc);
        self.comparison(op, a, b, loc)
    }

    /// `condition ? a : b`, in the type of `a`.
    pub(super) fn either(&mut self, condition: impl Term, a: impl Term, b: impl Term, loc: Loc) -> Operand {
        let (condition, a) = (condition.operand(self, loc), a.operand(self, loc));
        let b = self.converted(b, a.ty, loc);
        self.select(condition, a, b, loc)
    }

    pub(super) fn converted(&mut self, term: impl Term, ty: Type, loc: Loc) -> Operand {
        let value = term.operand(self, loc);
        self.convert(value, ty)
    }

    pub(super) fn saved_as(&mut self, term: impl Term, ty: Type, loc: Loc) -> Saved {
        let value = self.converted(term, ty, loc);
        self.save(value)
    }

    /// `*(ty *)pointer`
    pub(super) fn pointee(&mut self, pointer: impl Term, ty: Type, loc: Loc) -> Operand {
        let (pointer, to) = (pointer.operand(self, loc), self.types.pointer_to(ty));
        self.place_at(pointer.retyped(to), loc)
    }

    /// `*(ty *)pointer = value`
    pub(super) fn store_through(&mut self, pointer: impl Term, ty: Type, value: impl Term, loc: Loc) -> Operand {
        let (place, value) = (self.pointee(pointer, ty, loc), self.converted(value, ty, loc));
        self.store(place, value, loc)
    }
}
