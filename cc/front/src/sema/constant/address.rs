//! Address constants (C17 6.6p9), and the reading of constant objects, which GCC allows in initialisers.

use super::image::Image;
use super::{holds, wrap};
use crate::sema::Parser;
use crate::sema::operand::Operand;
use crate::tree::{BinaryOp, Builtin, CompareOp, Conversion, ExprId, ExprKind, SymbolFlags, SymbolId};
use crate::types::{Kind, Type};

/// `symbol - minus + offset`: all that a linker can compute. There is a `minus` only with a `symbol`.
#[derive(Clone, Copy)]
pub(in crate::sema) struct Value {
    pub symbol: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    pub offset: i128,
}

impl Value {
    fn number(offset: i128) -> Value {
        Value { symbol: None, minus: None, offset }
    }

    fn of(symbol: SymbolId) -> Value {
        Value { symbol: Some(symbol), minus: None, offset: 0 }
    }

    pub fn as_number(self) -> Option<i128> {
        self.symbol.is_none().then_some(self.offset)
    }

    fn plus(self, offset: i128) -> Value {
        Value { offset: self.offset.wrapping_add(offset), ..self }
    }
}

/// No real constant is deeper, and giving up keeps the walk off the long chains of ordinary code.
const MAX_DEPTH: u32 = 1000;

impl Parser<'_> {
    /// The value of a scalar expression, if it is known when the program is linked.
    pub(in crate::sema) fn evaluate(&self, id: ExprId) -> Option<Value> {
        self.value_at_depth(id, 0)
    }

    /// The address of a place, likewise.
    pub(in crate::sema) fn evaluate_place(&self, id: ExprId) -> Option<Value> {
        self.place_at_depth(id, 0)
    }

    fn value_at_depth(&self, id: ExprId, depth: u32) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        let value = |id| self.value_at_depth(id, depth + 1);
        let number = |id| value(id)?.as_number();
        let truth = |id| self.as_truth(self.operand(id)).or_else(|| self.is_nonzero(value(id)?));
        let node = &self.f[id];
        let info = self.types.info(node.ty);
        let result = match node.kind {
            ExprKind::Constant(_) | ExprKind::WideConstant(_) => {
                return Some(Value::number(self.constant_value(self.operand(id))));
            }
            _ if info.kind.is_float() || info.kind == Kind::Complex || !info.kind.is_scalar() => return None,
            ExprKind::Address(place) => self.place_at_depth(place, depth + 1)?,
            ExprKind::LabelAddress(label) => Value::of(self.f[label].symbol?),
            ExprKind::Convert(Conversion::ToBool, operand) => Value::number(truth(operand)?.into()),
            ExprKind::Convert(
                Conversion::Integer | Conversion::IntegerToPointer | Conversion::PointerToInteger | Conversion::Same,
                operand,
            ) => {
                // Only the distance between two labels fits in less than a pointer.
                value(operand).filter(|value| value.symbol.is_none() || value.minus.is_some() || info.bits == 64)?
            }
            ExprKind::Offset { pointer, index, scale, subtract } => {
                let bytes = i128::from(number(index)? as i64) * i128::from(scale);
                value(pointer)?.plus(if subtract { -bytes } else { bytes })
            }
            ExprKind::Difference { left, right, scale } => match self.subtract(value(left)?, value(right)?)? {
                Value { symbol: None, offset, .. } => {
                    Value::number(i128::from(offset as i64).checked_div(scale.into())?)
                }
                difference => Some(difference).filter(|_| scale == 1)?,
            },
            ExprKind::Binary(op, left, right) => match (op, value(left)?, value(right)?) {
                (BinaryOp::Sub, left, right) => self.subtract(left, right)?,
                (BinaryOp::Add, Value { symbol: None, offset, .. }, other)
                | (BinaryOp::Add, other, Value { symbol: None, offset, .. }) => other.plus(offset),
                (op, left, right) => {
                    Value::number(super::integer_binary(op, left.as_number()?, right.as_number()?, info)?)
                }
            },
            ExprKind::Compare(op, left, right) if !self.types.kind(self.f[left].ty).is_float() => {
                Value::number(self.compare_addresses(op, value(left)?, value(right)?)?.into())
            }
            ExprKind::Builtin(Builtin::IsConstant, _) => Value::number(0),
            ExprKind::Builtin(Builtin::ObjectSize, _) => Value::number(u64::MAX.into()),
            ExprKind::Not(operand) => Value::number((!truth(operand)?).into()),
            ExprKind::And(left, right) => Value::number((truth(left)? && truth(right)?).into()),
            ExprKind::Or(left, right) => Value::number((truth(left)? || truth(right)?).into()),
            ExprKind::Conditional { condition, then, otherwise } => {
                value(if truth(condition)? { then } else { otherwise })?
            }
            kind if kind.is_place() && self.in_static_initializer => {
                let (image, offset) = self.constant_storage(id, depth + 1)?;
                image.addresses.get(&offset).filter(|address| u64::from(address.1) == self.types.size(node.ty))?.0
            }
            _ => return None,
        };
        Some(result.as_number().map_or(result, |number| Value::number(wrap(number, info))))
    }

    fn place_at_depth(&self, id: ExprId, depth: u32) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        let place = |id| self.place_at_depth(id, depth + 1);
        let size = i128::from(self.types.size(self.f[id].ty));
        Some(match self.f[id].kind {
            ExprKind::Global(symbol, flags) if !flags.contains(SymbolFlags::THREAD_LOCAL) => Value::of(symbol),
            ExprKind::Deref(pointer) => self.value_at_depth(pointer, depth + 1)?,
            ExprKind::Member(record, field) => place(record)?.plus(self.types.field(field).offset.into()),
            ExprKind::Arrow(pointer, field) => {
                self.value_at_depth(pointer, depth + 1)?.plus(self.types.field(field).offset.into())
            }
            ExprKind::Real(complex) => place(complex)?,
            ExprKind::Imag(complex) => place(complex)?.plus(size),
            ExprKind::Lane { vector, index } => place(vector)?.plus(self.as_integer(self.operand(index))? * size),
            _ => return None,
        })
    }

    fn subtract(&self, left: Value, right: Value) -> Option<Value> {
        let offset = left.offset.wrapping_sub(right.offset);
        let is_label = |symbol| self.global_of(symbol).is_label();
        match (left.symbol, right.symbol) {
            (_, None) => Some(Value { offset, ..left }),
            _ if left.minus.is_some() || right.minus.is_some() => None,
            (a, b) if a == b => Some(Value::number(offset)),
            (Some(a), Some(b)) if is_label(a) && is_label(b) => Some(Value { symbol: Some(a), minus: Some(b), offset }),
            _ => None,
        }
    }

    fn is_nonzero(&self, value: Value) -> Option<bool> {
        match value.symbol {
            None => Some(value.offset != 0),
            Some(symbol) => {
                (value.minus.is_none() && !self.global_of(symbol).flags.contains(SymbolFlags::WEAK)).then_some(true)
            }
        }
    }

    fn compare_addresses(&self, op: CompareOp, left: Value, right: Value) -> Option<bool> {
        if left.symbol == right.symbol && left.minus == right.minus {
            return Some(holds(op, Some(left.offset.cmp(&right.offset))));
        }
        let is_null = |value: Value| value.as_number() == Some(0);
        let differs = self.is_nonzero(if is_null(left) { right } else { Some(left).filter(|_| is_null(right))? })?;
        matches!(op, CompareOp::Eq | CompareOp::Ne).then_some(differs == (op == CompareOp::Ne))
    }

    /// The initialised constant object that a place lies in, and the place's offset there.
    fn constant_storage(&self, place: ExprId, depth: u32) -> Option<(&Image, u64)> {
        let address = self.place_at_depth(place, depth)?;
        let global = self.global_of(address.symbol?);
        let offset = u64::try_from(address.offset).ok().filter(|&offset| offset <= self.types.size(global.ty))?;
        Some((global.constant_image()?, offset))
    }

    /// Replaces a scalar place in a constant object by its value, if that is a number.
    pub(in crate::sema) fn read_constant(&mut self, e: Operand) -> Option<Operand> {
        let node = *self.expr(e);
        let (image, offset) = self.constant_storage(e.id(), 0)?;
        let (ty, size) = (e.ty.unqualified(), self.types.size(e.ty));
        let info = *self.types.info(ty);
        if !info.kind.is_scalar() || image.addresses.range(offset.saturating_sub(7)..offset + size).next().is_some() {
            return None;
        }
        if info.kind == Kind::Complex {
            let parts = [0, size / 2].map(|start| image.read(offset + start, size / 2));
            let [real, imaginary] = parts.map(|bits| self.constant_from_bits(bits, info.base, e).id());
            return Some(self.node(ExprKind::MakeComplex(real, imaginary), ty, node.loc));
        }
        let bits = match self.bit_field_of(e) {
            Some(field) => {
                let (value, spare) = (image.read_bits(offset, field), 128 - u32::from(field.width));
                if info.is_signed() { ((value << spare) as i128 >> spare) as u128 } else { value }
            }
            None => image.read(offset, size),
        };
        Some(self.constant_from_bits(bits, ty, e))
    }

    fn constant_from_bits(&mut self, bits: u128, ty: Type, origin: Operand) -> Operand {
        let info = self.types.info(ty);
        let value = if info.kind.is_float() { bits as i128 } else { wrap(bits as i128, info) };
        self.constant(value, ty, self.expr(origin).loc)
    }

    /// Writes the value of an expression into an image. Returns `None` if it is not constant.
    pub(in crate::sema) fn write_constant(&self, image: &mut Image, offset: u64, id: ExprId) -> Option<()> {
        let node = &self.f[id];
        let size = self.types.size(node.ty);
        match node.kind {
            ExprKind::Constant(bits) => image.write(offset, &bits.to_le_bytes()[..size as usize]),
            ExprKind::MakeComplex(real, imaginary) => {
                self.write_constant(image, offset, real)?;
                self.write_constant(image, offset + size / 2, imaginary)?;
            }
            ExprKind::Convert(Conversion::Bits, operand) => self.write_constant(image, offset, operand)?,
            ExprKind::Convert(Conversion::Splat, lane) => {
                let step = self.types.size(self.f[lane].ty) as usize;
                (offset..offset + size).step_by(step).try_for_each(|at| self.write_constant(image, at, lane))?;
            }
            _ if !self.types.kind(node.ty).is_scalar() => {
                let (source, start) = self.constant_storage(id, 0)?;
                image.paste(offset, size, &source.extract(start, size));
            }
            _ => match self.evaluate(id)? {
                Value { symbol: None, offset: number, .. } => {
                    image.write(offset, &number.to_le_bytes()[..size as usize])
                }
                value if size <= 8 => image.write_address(offset, value, size as u8),
                _ => return None,
            },
        }
        Some(())
    }
}
