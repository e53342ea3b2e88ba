//! Finds what each symbol stands for, and keeps only what the roots reach.
//!
//! Only what is reached must be defined. The C library for .NET relies on that: it calls `__sys_NAME` for each system call
//! of Linux, and defines those that .NET can imitate. So a program links unless it uses a function that needs another.

use super::runtime::{self, Builtin};
use super::{Id, Inputs, Kind, image, imports, managed};
use crate::Map;
use crate::code::Op;
use crate::object::{Binding, Definition, Function, Reference};

const SYSTEM_CALL: &str = "__sys_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Function(Id),
    Data(Id),
    /// A label, or 0 for a weak symbol that nothing defines.
    Number(u32),
    /// The rest have no definition in any object. Their `Id` is that of a reference, whose name says more.
    Builtin(Builtin),
    Managed(Id),
    Native(Id),
    Bound(Id),
    External(Id),
}

pub struct Reached {
    /// By unit and symbol.
    targets: Vec<Vec<Option<Target>>>,
    /// In the order of the inputs.
    pub data: Vec<Id>,
}

impl Reached {
    pub fn target(&self, id: Id) -> Target {
        self.targets[id.unit][id.symbol].expect("what reached code names is reached too")
    }
}

/// In the order of the inputs.
type Functions = Vec<(Id, Function)>;

pub fn run(inputs: &Inputs<'_>) -> Result<(Reached, Functions), Vec<String>> {
    let mut search = Search {
        inputs,
        reached: Reached {
            targets: inputs.units.iter().map(|unit| vec![None; unit.object.symbols.len()]).collect(),
            data: Vec::new(),
        },
        functions: Vec::new(),
        defined: Map::default(),
        unvisited: Vec::new(),
        errors: Vec::new(),
    };
    inputs.ids().filter(|&id| is_root(inputs, id)).for_each(|id| _ = search.resolve(id, None));
    inputs.kind.required_names().iter().for_each(|name| search.require(name));
    while let Some((id, blame)) = search.unvisited.pop() {
        search.visit(id, blame);
    }
    let Search { mut reached, mut functions, mut errors, .. } = search;
    reached.data.sort_unstable();
    functions.sort_unstable_by_key(|function| function.0);
    errors.sort_unstable();
    errors.dedup();
    if errors.is_empty() { Ok((reached, functions)) } else { Err(errors) }
}

fn is_root(inputs: &Inputs<'_>, id: Id) -> bool {
    let symbol = inputs.symbol(id);
    match &symbol.definition {
        Definition::None => false,
        Definition::Data(data) if !data.section.is_empty() => true,
        _ if inputs.kind == Kind::Listing => symbol.binding != Binding::Local || symbol.is_retained,
        _ => symbol.is_retained || inputs.kind == Kind::Library && is_exported(inputs, id),
    }
}

pub fn is_exported(inputs: &Inputs<'_>, id: Id) -> bool {
    let symbol = inputs.symbol(id);
    symbol.prototype.is_some() && !inputs.units[id.unit].is_bundled && (inputs.find)(symbol.name) == Some(id)
}

/// The user's reference by which something in the C library was reached.
type Blame = Option<Id>;

struct Search<'a> {
    inputs: &'a Inputs<'a>,
    reached: Reached,
    functions: Functions,
    /// The definitions that have been queued.
    defined: Map<Id, ()>,
    unvisited: Vec<(Id, Blame)>,
    errors: Vec<String>,
}

impl Search<'_> {
    fn require(&mut self, name: &str) {
        match (self.inputs.find)(name.as_bytes()) {
            Some(id) => _ = self.resolve(id, None),
            None if self.inputs.kind == Kind::Listing => {}
            None => self.errors.push(format!("undefined symbol '{name}'; an assembly needs the bundled C library")),
        }
    }

    fn resolve(&mut self, id: Id, blame: Blame) -> Target {
        if let Some(known) = self.reached.targets[id.unit][id.symbol] {
            return known;
        }
        let (inputs, symbol) = (self.inputs, self.inputs.symbol(id));
        let blame = if inputs.units[id.unit].is_bundled { blame } else { Some(id) };
        let target = match if symbol.binding == Binding::Local { Some(id) } else { (inputs.find)(symbol.name) } {
            Some(definition) => self.define(definition, blame),
            None => self.undefined(id, blame),
        };
        self.reached.targets[id.unit][id.symbol] = Some(target);
        target
    }

    /// An alias means its own object's definition, even where another has taken over that one's name.
    fn define(&mut self, id: Id, blame: Blame) -> Target {
        let target = match self.inputs.symbol(id).definition {
            Definition::Alias(symbol) => return self.define(Id { symbol: symbol as usize, ..id }, blame),
            Definition::Number(number) => return Target::Number(number),
            Definition::None => return self.undefined(id, blame),
            Definition::Function(_) => Target::Function(id),
            Definition::Data(_) => Target::Data(id),
        };
        if self.defined.insert(id, ()).is_none() {
            self.unvisited.push((id, blame));
        }
        target
    }

    fn undefined(&mut self, id: Id, blame: Blame) -> Target {
        let (inputs, name) = (self.inputs, self.inputs.name(id));
        if let Some(builtin) = Builtin::named(&name) {
            builtin.required_name().into_iter().for_each(|name| self.require(name));
            return Target::Builtin(builtin);
        }
        if managed::is_reference(&name) {
            if managed::catches(&name) {
                self.require(runtime::CAUGHT);
            }
            return Target::Managed(id);
        }
        if imports::is_native_import(name.as_bytes()) {
            self.require(runtime::EXPECT_THREADS);
            return Target::Native(id);
        }
        if inputs.kind == Kind::Listing {
            return Target::External(id);
        }
        if image::is_bound(inputs, &name) {
            return Target::Bound(id);
        }
        if inputs.symbol(id).binding != Binding::Weak {
            self.errors.push(match (name.strip_prefix(SYSTEM_CALL), blame) {
                (Some(call), Some(user)) => format!(
                    "{}: '{}' is not available on .NET, which has nothing like the system call '{call}'",
                    inputs.units[user.unit].origin,
                    inputs.name(user)
                ),
                _ => format!("{}: undefined reference to '{name}'", inputs.units[id.unit].origin),
            });
        }
        Target::Number(0)
    }

    fn visit(&mut self, id: Id, blame: Blame) {
        let unit = &self.inputs.units[id.unit];
        let named = |symbol: u32| Id { symbol: symbol as usize, ..id };
        match &self.inputs.symbol(id).definition {
            Definition::Data(data) => {
                self.reached.data.push(id);
                data.relocations.iter().for_each(|relocation| _ = self.resolve(named(relocation.symbol), blame));
            }
            Definition::Function(bytes) => match Function::decode(bytes, &unit.object) {
                Ok(function) => {
                    for op in &function.body.ops {
                        match *op {
                            Op::Other(Reference::Address { symbol, .. } | Reference::Call { symbol, .. }) => {
                                _ = self.resolve(named(symbol), blame)
                            }
                            Op::Other(Reference::ThreadAddress { symbol }) => {
                                self.resolve(named(symbol), blame);
                                self.require(runtime::ADOPT_THREAD);
                            }
                            _ => {}
                        }
                    }
                    self.functions.push((id, function));
                }
                Err(error) => self.errors.push(format!("{}: {error}", unit.origin)),
            },
            _ => unreachable!("only functions and data are queued"),
        }
    }
}
