//! Evaluates a script's expressions during a layout pass.
//!
//! A value that this pass has not reached yet is the one that the previous pass gave it.

use super::layout::{Pass, RegionUse};
use super::model::Place;
use crate::script::{Expr, Function, Operator};

impl Pass<'_> {
    pub fn evaluate(&mut self, expression: &Expr) -> u64 {
        match expression {
            Expr::Number(number) => *number,
            Expr::Dot => self.dot,
            Expr::Symbol(name) => self.symbol(name),
            Expr::Chain(first, rest) => {
                let mut value = self.evaluate(first);
                for (operator, operand) in rest {
                    let is_decided =
                        matches!((operator, value), (Operator::LogicalAnd, 0) | (Operator::LogicalOr, 1..));
                    let right = if is_decided { 0 } else { self.evaluate(operand) };
                    value = operator.apply(value, right).unwrap_or_else(|| self.fail("division by zero".into()));
                }
                value
            }
            Expr::Conditional(parts) => {
                let chosen = if self.evaluate(&parts[0]) != 0 { &parts[1] } else { &parts[2] };
                self.evaluate(chosen)
            }
            Expr::Absolute(inner) => self.evaluate(inner),
            Expr::Log2Ceil(inner) => u64::from(u64::BITS - self.evaluate(inner).saturating_sub(1).leading_zeros()),
            Expr::Query(function, name) => self.query(*function, name),
            Expr::HeadersSize => self.layout.headers_size,
            Expr::PageSize => self.link.page_size(),
        }
    }

    fn symbol(&mut self, name: &str) -> u64 {
        let Some(mut definition) = self.link.find_defined(name).map(|target| target.definition) else {
            return self.fail(format!("undefined symbol '{name}'"));
        };
        if let Place::Computed { index, .. } = definition.place
            && !self.assigned[index as usize]
        {
            definition = self.link.computed[index as usize].overridden.unwrap_or(definition);
        }
        if self.link.is_dead(&definition) {
            return self.fail(format!("'{name}' is in a section that was discarded"));
        }
        self.layout.address(&definition, 0)
    }

    fn query(&mut self, function: Function, name: &str) -> u64 {
        let output = self.plan.find(name.as_bytes()).map(|index| self.layout.outputs[index]);
        match (function, output) {
            (Function::Defined, _) => {
                u64::from(match self.link.find_defined(name).map(|target| target.definition.place) {
                    Some(Place::Computed { index, .. }) => {
                        let computed = &self.link.computed[index as usize];
                        self.assigned[index as usize] || computed.overridden.is_some() || computed.anchor.is_some()
                    }
                    place => place.is_some(),
                })
            }
            (Function::Origin | Function::Length, _) => {
                let region = self.find_region(name).and_then(|region| self.layout.regions[region]);
                region.map_or(0, |region| if function == Function::Origin { region.origin } else { region.length })
            }
            (Function::Address, Some(output)) => output.address,
            (Function::LoadAddress, Some(output)) => output.load_address,
            (Function::Size, Some(output)) => output.size,
            (Function::Alignment, Some(output)) => output.align,
            (Function::Size | Function::Alignment, None) => 0,
            (Function::Address | Function::LoadAddress, None) => self.fail(format!("there is no section {name}")),
        }
    }

    /// A region's bounds are evaluated at its first use, so they can read the symbols set before that.
    pub fn find_region(&mut self, name: &str) -> Option<usize> {
        let script = self.link.script;
        let name = script.region_aliases.iter().find(|alias| alias.0 == name).map_or(name, |alias| &alias.1);
        let Some(index) = script.regions.iter().position(|region| region.name == name) else {
            self.problem(format!("there is no memory region '{name}'"));
            return None;
        };
        if self.layout.regions[index].is_none() {
            // This first value ends the recursion of a region that names itself.
            self.layout.regions[index] = Some(RegionUse { origin: 0, length: 0, next: 0, load_offset: 0 });
            let [origin, length] =
                [&script.regions[index].origin, &script.regions[index].length].map(|bound| self.evaluate(bound));
            self.layout.regions[index] = Some(RegionUse { origin, length, next: origin, load_offset: 0 });
        }
        Some(index)
    }

    fn fail(&mut self, message: String) -> u64 {
        self.problem(message);
        0
    }
}
