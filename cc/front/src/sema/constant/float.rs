//! Floating-point arithmetic exactly as the target does it, on the bits of each format.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use crate::target::FloatFormat;
use crate::tree::BinaryOp;

/// Evaluates `$body` with `$name` standing for the type of the format.
macro_rules! with_format {
    ($format:expr, $name:ident => $body:expr) => {
        match $format {
            FloatFormat::Single => {
                type $name = Single;
                $body
            }
            FloatFormat::Double => {
                type $name = Double;
                $body
            }
            FloatFormat::X87 => {
                type $name = X87DoubleExtended;
                $body
            }
            FloatFormat::Quad => {
                type $name = Quad;
                $body
            }
        }
    };
}

/// The bits of a result, and the exceptions that computing it raises.
pub type Rounded = (u128, Status);

pub fn binary(format: FloatFormat, op: BinaryOp, a: u128, b: u128) -> Option<Rounded> {
    with_format!(format, F => {
        let (a, b) = (F::from_bits(a), F::from_bits(b));
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a * b,
            BinaryOp::Div => a / b,
            _ => return None,
        };
        Some(rounded(result))
    })
}

pub fn compare(format: FloatFormat, a: u128, b: u128) -> Option<Ordering> {
    with_format!(format, F => F::from_bits(a).partial_cmp(&F::from_bits(b)))
}

pub fn convert(from: FloatFormat, to: FloatFormat, bits: u128) -> Rounded {
    with_format!(from, F => with_format!(to, T => rounded(FloatConvert::<T>::convert(F::from_bits(bits), &mut false))))
}

pub fn from_integer(format: FloatFormat, value: i128, is_signed: bool) -> Rounded {
    with_format!(format, F => rounded(if is_signed { F::from_i128(value) } else { F::from_u128(value as u128) }))
}

fn rounded(result: StatusAnd<impl Float>) -> Rounded {
    (result.value.to_bits(), result.status)
}

/// Rounds toward zero. A value out of range gives the nearest limit, as in GCC.
pub fn to_integer(format: FloatFormat, bits: u128, width: usize, is_signed: bool) -> i128 {
    with_format!(format, F => {
        let value = F::from_bits(bits);
        if is_signed { value.to_i128(width).value } else { value.to_u128(width).value as i128 }
    })
}

/// Reads a well-formed decimal or hexadecimal number without a suffix.
pub fn parse(format: FloatFormat, text: &str) -> Option<u128> {
    match format {
        FloatFormat::Single if let Ok(value) = text.parse::<f32>() => Some(value.to_bits().into()),
        FloatFormat::Double if let Ok(value) = text.parse::<f64>() => Some(value.to_bits().into()),
        _ => with_format!(format, F => Some(F::from_str_r(text, Round::NearestTiesToEven).ok()?.value.to_bits())),
    }
}

pub fn infinity(format: FloatFormat) -> u128 {
    with_format!(format, F => F::INFINITY.to_bits())
}

pub fn smallest_normal(format: FloatFormat) -> u128 {
    with_format!(format, F => F::smallest_normalized().to_bits())
}

pub fn nan(format: FloatFormat, is_quiet: bool, payload: Option<u128>) -> u128 {
    with_format!(format, F => if is_quiet { F::qnan(payload) } else { F::snan(payload) }.to_bits())
}
