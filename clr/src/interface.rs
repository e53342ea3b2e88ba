//! The C types of the functions that cross between C and the rest of .NET: a library's exports, and P/Invoke imports.

use serde::{Deserialize, Serialize};

use crate::code::MAX_VARIABLES;

/// Each `u32` that stands for a type is an index into `types`. A type refers only to those before it, except through a record.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    pub types: Vec<CType>,
    pub records: Vec<Record>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum CType {
    Void,
    Bool,
    /// Of 1, 2, 4 or 8 bytes.
    Integer {
        size: u8,
        is_signed: bool,
    },
    Float,
    Double,
    Pointer(u32),
    /// An array of arrays is flattened.
    Array {
        element: u32,
        length: u32,
    },
    /// An index into `records`.
    Record(u32),
    Function(Prototype),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Prototype {
    pub result: u32,
    /// Each with its name, which may be empty.
    pub params: Vec<(String, u32)>,
    pub is_variadic: bool,
}

/// A struct or union, or any other type that is passed like one.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// Empty if it has neither a tag nor a typedef.
    pub name: String,
    /// Both are 0 if it is incomplete.
    pub size: u32,
    pub align: u32,
    pub members: Vec<Member>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub offset: u32,
    pub ty: u32,
}

impl Interface {
    pub fn prototype(&self, ty: u32) -> Option<&Prototype> {
        if let CType::Function(prototype) = self.types.get(ty as usize)? { Some(prototype) } else { None }
    }

    pub fn size(&self, ty: u32) -> u32 {
        match self.types[ty as usize] {
            CType::Void | CType::Function(_) => 0,
            CType::Bool => 1,
            CType::Integer { size, .. } => size.into(),
            CType::Float => 4,
            CType::Double | CType::Pointer(_) => 8,
            CType::Array { element, length } => self.size(element).saturating_mul(length),
            CType::Record(record) => self.records[record as usize].size,
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = |(id, ty): (u32, &CType)| match ty {
            CType::Pointer(target) => *target < id,
            CType::Array { element, .. } => {
                *element < id && !matches!(self.types[*element as usize], CType::Array { .. })
            }
            CType::Record(record) => (*record as usize) < self.records.len(),
            CType::Function(it) => {
                it.result < id && it.params.len() + 2 <= MAX_VARIABLES && it.params.iter().all(|param| param.1 < id)
            }
            _ => true,
        };
        let mut members = self.records.iter().flat_map(|record| &record.members);
        (0..).zip(&self.types).all(is_sound) && members.all(|member| (member.ty as usize) < self.types.len())
    }
}
