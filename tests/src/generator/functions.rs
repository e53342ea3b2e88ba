//! Functions with random signatures, and calls of them.
//!
//! Each has `p` and `q`, which point into one global array, and `n` and `m`, which are 0 to 40. None of the four ever
//! changes. A function calls only earlier ones, or itself with a smaller `n`.

use super::Writer;
use super::types::Type;
use super::variables::Use;

/// How many statements a call may be expected to execute, with the loops around it.
const MAX_CALL_COST: usize = 30_000;

#[derive(Clone)]
pub struct Function {
    pub array: usize,
    result: Option<Type>,
    parameters: Vec<Parameter>,
    /// How many of the parameters are named; the rest are read with `va_arg`.
    named: usize,
    cost: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    /// `p` or `q`.
    Cells(&'static str),
    /// `n` or `m`.
    Size(&'static str),
    Value(Type),
    Pointer(Type),
}

impl Writer {
    pub(super) fn define_function(&mut self) -> String {
        let (index, outer) = (self.functions.len(), self.scope.len());
        let function = self.random_signature();
        (self.array, self.cost) = (function.array, 0);
        self.functions.push(function.clone());
        self.declare_pointers_to_cells();
        let first_local = self.scope.len();

        let declarations: Vec<(String, String)> =
            function.parameters.iter().map(|&each| self.declare_parameter(each)).collect();
        let (named, unnamed) = declarations.split_at(function.named);
        let list: Vec<String> = named.iter().map(|(ty, name)| format!("{ty} {name}")).collect();
        let linkage =
            self.random.pick(&["static ", "static ", "static inline ", "", "static __attribute__((noinline)) "]);
        let result = function.result.map_or("void".to_owned(), |ty| ty.to_string());
        let dots = if unnamed.is_empty() { "" } else { ", ..." };
        let mut text = format!("{linkage}{result} f{index}({}{dots}) {{\n", list.join(", "));
        if !unnamed.is_empty() {
            text += &format!("__builtin_va_list list;\n__builtin_va_start(list, {});\n", named[named.len() - 1].1);
            unnamed.iter().for_each(|(ty, name)| text += &format!("{ty} {name} = __builtin_va_arg(list, {ty});\n"));
            text += "__builtin_va_end(list);\n";
        }

        for _ in 0..self.random.pick(&[0, 1, 2, 3, 4, 6, 16]) {
            text += &self.local();
        }
        let (depth, most) = self.random.pick(&[(0, 2), (1, 3), (2, 5), (3, 4), (3, 7), (4, 4)]);
        text += &(self.block(depth, most) + &self.block(depth, most));
        text += &format!("done:;\n{}", self.mix_variables(first_local));
        text += &self.ending(index);
        self.functions[index].cost = self.cost;
        self.scope.truncate(outer);
        text + "}\n"
    }

    fn random_signature(&mut self) -> Function {
        let mut parameters =
            vec![Parameter::Cells("p"), Parameter::Cells("q"), Parameter::Size("n"), Parameter::Size("m")];
        let is_variadic = self.random.percent(20);
        // A run of one type uses up the registers of its kind.
        let common = self.any_type();
        for _ in 0..self.random.pick(&[0, 0, 1, 2, 3, 5, 11]) {
            let ty = if self.random.percent(40) { common } else { self.any_type() };
            let parameter = match self.pick_place(Use::Address, self.scope.len(), |_| true) {
                Some(global) if self.random.percent(20) => Parameter::Pointer(global.ty),
                _ => Parameter::Value(if is_variadic { ty.promoted() } else { ty }),
            };
            parameters.insert(self.random.below(parameters.len() + 1), parameter);
        }
        let named = if is_variadic { 1 + self.random.below(parameters.len()) } else { parameters.len() };
        let earlier_result = self.functions.last().and_then(|function| function.result);
        let result = if self.random.percent(35) { earlier_result } else { Some(self.any_type()) };
        Function { array: self.random.below(2), result, parameters, named, cost: 0 }
    }

    /// Gives the parameter's type and name.
    fn declare_parameter(&mut self, parameter: Parameter) -> (String, String) {
        let name = self.fresh_name("a");
        match parameter {
            Parameter::Cells(name) => (format!("{} *", self.arrays[self.array]), name.to_owned()),
            Parameter::Size(name) => ("int".to_owned(), name.to_owned()),
            Parameter::Value(ty) => {
                self.declare(&name, ty, true);
                (ty.to_string(), name)
            }
            Parameter::Pointer(ty) => {
                self.declare_pointer(&name, ty);
                (format!("{ty} *"), name)
            }
        }
    }

    /// Returns a value, or what a tail call does.
    fn ending(&mut self, index: usize) -> String {
        let (result, callee) = (self.functions[index].result, self.random.below(index + 1));
        let value = result.map_or(String::new(), |ty| self.operand(ty, 1));
        let mut text = String::new();
        if callee == index && self.cost < MAX_CALL_COST / 4 {
            self.cost *= 4;
            text = format!("if (n > 0) return {};\n", self.call(index, "n / 4"));
        } else if callee < index && self.functions[callee].result == result && self.afford_call(callee) {
            text = format!("if ({}) return {};\n", self.expand("$test", 1), self.call(callee, "m"));
        }
        text + &format!("return {value};\n")
    }

    /// A statement that calls an earlier function, if one is cheap enough.
    pub(super) fn any_call(&mut self) -> Option<String> {
        let callee = self.random.below(self.functions.len());
        (callee + 1 < self.functions.len() && self.afford_call(callee)).then(|| self.call_statement(callee))
    }

    fn afford_call(&mut self, callee: usize) -> bool {
        let cost = self.functions[callee].cost * self.trips();
        self.cost += if cost < MAX_CALL_COST { cost } else { 0 };
        cost < MAX_CALL_COST
    }

    pub(super) fn call_statement(&mut self, callee: usize) -> String {
        let size = self.expand("$[n n m 3]", 0);
        let call = self.call(callee, &size);
        let Some(ty) = self.functions[callee].result else { return call + ";" };
        match self.pick_place(Use::Write, self.scope.len(), |other| other == ty) {
            Some(place) if self.random.percent(60) => format!("{} = {call};", place.text),
            _ => format!("{{ {ty} result = {call}; {}}}", self.mix_value("result", ty)),
        }
    }

    fn call(&mut self, callee: usize, n: &str) -> String {
        let function = self.functions[callee].clone();
        let argument = |&parameter: &Parameter| match parameter {
            Parameter::Cells(_) if function.array == self.array => self.expand("$[p q]", 0),
            Parameter::Cells(_) => self.array_pointer(function.array),
            Parameter::Size("n") => n.to_owned(),
            Parameter::Size(_) => self.expand("$[m m n 5]", 0),
            Parameter::Value(ty @ Type::Record(_)) => self.operand(ty, 0),
            Parameter::Value(ty) => format!("({ty}){}", self.operand(ty, 1)),
            Parameter::Pointer(ty) => {
                let place = self.pick_place(Use::Address, self.scope.len(), |other| other == ty);
                format!("&{}", place.expect("a global has this type").text)
            }
        };
        let arguments: Vec<String> = function.parameters.iter().map(argument).collect();
        let is_indirect = self.random.percent(12);
        let name =
            if is_indirect { format!("(__typeof__(&f{callee}) volatile){{f{callee}}}") } else { format!("f{callee}") };
        format!("{name}({})", arguments.join(", "))
    }
}
