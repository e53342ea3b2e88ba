//! The variables in scope: declaring them, picking a place in one, and adding them to the checksum.
//!
//! A pointer only ever points into a variable that was declared before it, and so outlives it.

use super::types::{Place, Type};
use super::{Feature, Writer};

pub struct Variable {
    /// As an lvalue: `(*r)` for a pointer `r`.
    text: String,
    ty: Type,
    places: Vec<Place>,
    is_local: bool,
    pointer: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Read,
    Write,
    Address,
}

impl Writer {
    pub(super) fn declare(&mut self, text: &str, ty: Type, is_local: bool) -> &mut Variable {
        let places = self.parts(text, ty, true);
        self.scope.push(Variable { text: text.to_owned(), ty, places, is_local, pointer: None });
        self.scope.last_mut().expect("it was just pushed")
    }

    pub(super) fn declare_pointer(&mut self, name: &str, ty: Type) {
        self.declare(&format!("(*{name})"), ty, true).pointer = Some(name.to_owned());
    }

    pub(super) fn declare_volatile(&mut self, name: &str, ty: Type) {
        self.declare(name, ty, true).places.iter_mut().for_each(|place| place.is_addressable = false);
    }

    pub(super) fn declare_pointers_to_cells(&mut self) {
        for text in ["p[$index]", "q[$index]", "p[$index]", "q[$[0 1]]"] {
            self.declare(text, self.arrays[self.array], false);
        }
        self.declare(&format!("(cells{} + 100)[$index]", 1 - self.array), self.arrays[1 - self.array], false);
    }

    /// Declares a local variable of any kind.
    pub(super) fn local(&mut self) -> String {
        let name = self.fresh_name("v");
        let ty = if self.random.percent(40) { self.integer_type() } else { self.any_type() };
        match self.random.below(20) {
            0..3 if let Some(target) = self.pick_place(Use::Address, self.scope.len(), |_| true) => {
                self.declare_pointer(&name, target.ty);
                format!("{} *{name} = &{};\n", target.ty, target.text)
            }
            3 => {
                let text = format!("volatile {ty} {name} = {};\n", self.initializer(ty, false));
                self.declare_volatile(&name, ty);
                text
            }
            4 => {
                let text = format!("static {ty} {name} = {};\n", self.initializer(ty, true));
                self.declare(&name, ty, false);
                text
            }
            5 => {
                let text =
                    format!("{ty} {name}[4] = {{{}, {}}};\n", self.initializer(ty, false), self.initializer(ty, false));
                self.declare(&format!("{name}[($index) & 3]"), ty, true);
                text
            }
            6 if self.has(Feature::Vla) => {
                let (length, value) = (self.expand("$[n m 2] + 1", 0), self.operand(ty, 0));
                self.declare(&format!("{name}[(u32)($index) % ({length})]"), ty, true);
                format!(
                    "{ty} {name}[{length}]; for (u32 at = 0; at < sizeof {name} / sizeof *{name}; at++) {name}[at] = {value};\n"
                )
            }
            _ => {
                let attribute = if self.random.percent(2) { " __attribute__((aligned(64)))" } else { "" };
                let text = format!("{ty} {name}{attribute} = {};\n", self.initializer(ty, false));
                self.declare(&name, ty, true);
                text
            }
        }
    }

    /// A place of a type that `fits`, in one of the first `among` variables.
    pub(super) fn pick_place(&mut self, purpose: Use, among: usize, fits: impl Fn(Type) -> bool) -> Option<Place> {
        let suits = |place: &&Place| fits(place.ty) && (purpose != Use::Address || place.is_addressable);
        let is_open = |at: usize| purpose == Use::Read || at >= self.frozen || !self.scope[at].is_local;
        let mut candidates: Vec<usize> =
            (0..among).filter(|&at| is_open(at) && self.scope[at].places.iter().any(|place| suits(&place))).collect();
        // Half the picks go to the newest few, so that values flow from one statement to the next.
        if self.random.percent(50) {
            candidates.drain(..candidates.len().saturating_sub(4));
        }
        if candidates.is_empty() {
            return None;
        }
        let places: Vec<&Place> = self.scope[self.random.pick(&candidates)].places.iter().filter(suits).collect();
        let place = self.random.pick(&places).clone();
        Some(Place { text: self.expand(&place.text, 0), ..place })
    }

    /// Points a pointer somewhere else.
    pub(super) fn retarget(&mut self) -> Option<String> {
        let at = (self.frozen..self.scope.len())
            .rev()
            .find(|&at| self.scope[at].pointer.is_some() && self.random.percent(60))?;
        let (name, ty) = (self.scope[at].pointer.clone()?, self.scope[at].ty);
        let [first, second] = [(); 2].map(|()| self.pick_place(Use::Address, at, |other| other == ty));
        Some(format!("{name} = {} ? &{} : &{};", self.expand("$test", 1), first?.text, second?.text))
    }

    /// Adds the variables from `first` on to the checksum. A few scalars are left out, which makes their stores dead.
    pub(super) fn mix_variables(&mut self, first: usize) -> String {
        let mut text = String::new();
        for at in first..self.scope.len() {
            let (lvalue, ty) = (self.scope[at].text.clone(), self.scope[at].ty);
            let lvalue = self.expand(&lvalue, 0);
            text += &self.mix_value(&lvalue, ty);
        }
        text
    }

    pub(super) fn mix_value(&mut self, lvalue: &str, ty: Type) -> String {
        let mut places = self.parts(lvalue, ty, false);
        places.retain(|place| !matches!(place.ty, Type::Record(_)) && self.random.percent(92));
        let terms: Vec<String> = places.iter().map(|place| place.ty.bits_of(&place.text)).collect();
        if terms.is_empty() { String::new() } else { format!("mix({});\n", terms.join(" * 5 + ")) }
    }
}
