//! Complex arithmetic. Within an expression a number is a pair of values; it goes to memory only at the end.

use rcc_ir::{self as ir, AbiType, CallFlags, Cond, Libcall, Probability, Reach, Signature, Value};

use super::Lower;
use super::place::Place;
use crate::tree::{BinaryOp, CompareOp, ExprId, ExprKind, UnaryOp};
use crate::types::Type;

/// The real and imaginary parts.
type Parts = [Value; 2];

impl Lower<'_> {
    pub(super) fn complex_value(&mut self, id: ExprId) -> Value {
        let (parts, ty) = (self.parts(id), self.tree[id].ty);
        let whole = Place::raw(self.temporary(ty), ty);
        for (index, value) in (0..).zip(parts) {
            let part = self.part(whole, index);
            self.write(&part, value);
        }
        whole.base
    }

    /// The value of a `Real` or `Imag` node.
    pub(super) fn complex_part(&mut self, id: ExprId) -> Value {
        match self.tree[id].kind {
            ExprKind::Real(whole) if !self.tree[whole].kind.is_place() => self.parts(whole)[0],
            ExprKind::Imag(whole) if !self.tree[whole].kind.is_place() => self.parts(whole)[1],
            _ => {
                let place = self.place(id);
                self.read(&place)
            }
        }
    }

    pub(super) fn compare_complex(&mut self, op: CompareOp, left: ExprId, right: ExprId) -> Value {
        let (part, left, right) = (self.types.base(self.tree[left].ty), self.parts(left), self.parts(right));
        let [real, imaginary] = [0, 1].map(|index| self.compare(op, left[index], right[index], part));
        self.b.binary(if op == CompareOp::Eq { ir::BinaryOp::And } else { ir::BinaryOp::Or }, real, imaginary)
    }

    fn parts(&mut self, id: ExprId) -> Parts {
        if self.stack.is_low() {
            return self.deeper(|this| this.parts(id));
        }
        let expr = &self.tree[id];
        let (ty, part) = (expr.ty.unqualified(), self.types.base(expr.ty));
        match expr.kind {
            ExprKind::MakeComplex(real, imaginary) => [self.value(real), self.value(imaginary)],
            ExprKind::Unary(op, operand) => {
                let [real, imaginary] = self.parts(operand);
                let real = if op == UnaryOp::Negate { self.unary(op, real, part) } else { real };
                [real, self.unary(UnaryOp::Negate, imaginary, part)]
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right, is_float) = (self.parts(left), self.parts(right), self.types.kind(part).is_float());
                match op {
                    BinaryOp::Mul if is_float => self.multiply_floating(left, right, ty),
                    BinaryOp::Div if is_float => self.call_runtime(op, left, right, ty),
                    BinaryOp::Mul => self.multiply(left, right, part),
                    BinaryOp::Div => self.divide_integers(left, right, part),
                    _ => [0, 1].map(|index| self.binary(op, left[index], right[index], part)),
                }
            }
            _ => {
                let address = self.value(id);
                self.read_parts(address, ty)
            }
        }
    }

    fn read_parts(&mut self, address: Value, ty: Type) -> Parts {
        [0, 1].map(|index| {
            let part = self.part(Place::raw(address, ty), index);
            self.read(&part)
        })
    }

    fn multiply(&mut self, [a, b]: Parts, [c, d]: Parts, part: Type) -> Parts {
        let [ac, bd, ad, bc] = [(a, c), (b, d), (a, d), (b, c)].map(|(x, y)| self.binary(BinaryOp::Mul, x, y, part));
        [self.binary(BinaryOp::Sub, ac, bd, part), self.binary(BinaryOp::Add, ad, bc, part)]
    }

    /// The plain formula gives NaN where C17 G.5.1 wants an infinity; only then is the runtime asked.
    fn multiply_floating(&mut self, left: Parts, right: Parts, ty: Type) -> Parts {
        let part = self.types.base(ty);
        let (product, careful, end) = (self.multiply(left, right, part), self.block(), self.block());
        let has_nan = self.b.cmp(Cond::FUnordered, product[0], product[1]);
        self.b.branch_with_args(has_nan, (careful, &[]), (end, &product), Probability::UNLIKELY);
        self.b.start_block(careful);
        let product = self.call_runtime(BinaryOp::Mul, left, right, ty);
        self.b.jump(end, &product);
        self.b.start_block(end);
        [self.value_type(part); 2].map(|ty| self.b.func.add_param(end, ty))
    }

    fn divide_integers(&mut self, dividend: Parts, [c, d]: Parts, part: Type) -> Parts {
        let conjugate = [c, self.unary(UnaryOp::Negate, d, part)];
        let norm = self.multiply([c, d], conjugate, part)[0];
        self.multiply(dividend, conjugate, part).map(|scaled| self.binary(BinaryOp::Div, scaled, norm, part))
    }

    fn call_runtime(&mut self, op: BinaryOp, [a, b]: Parts, [c, d]: Parts, ty: Type) -> Parts {
        let part = self.value_type(self.types.base(ty));
        let (multiply, divide) = match part {
            ir::Type::F32 => (Libcall::MulComplexF32, Libcall::DivComplexF32),
            ir::Type::F64 => (Libcall::MulComplexF64, Libcall::DivComplexF64),
            ir::Type::F80 => (Libcall::MulComplexF80, Libcall::DivComplexF80),
            _ => (Libcall::MulComplexF128, Libcall::DivComplexF128),
        };
        let callee =
            self.b.symbol_addr(if op == BinaryOp::Mul { multiply } else { divide }.symbol(), 0, Reach::External);
        let (mut signature, result) = (Signature::new(self.abi_type(ty)), self.temporary(ty));
        signature.params.extend([AbiType::Scalar(part); 4]);
        self.b.call(
            callee,
            ir::Call { signature, args: [a, b, c, d, result].into_iter().collect(), flags: CallFlags::empty() },
        );
        self.read_parts(result, ty)
    }
}
