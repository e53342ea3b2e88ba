//! Works through a unit's functions from the leaves of the call graph up.
//!
//! Each function has a rank, above those of the functions that it refers to, cycles aside. It may
//! look at, and so waits for, only functions of lower rank. A thread takes the function of lowest
//! rank among those whose callees are done, so it seldom waits, and the result does not depend on how many there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use cranelift_entity::SecondaryMap;
use rcc_ir::{CallFlags, Function, FunctionFlags, Inst, Module, Symbol, SymbolFlags};

use crate::facts::is_local;
use crate::inline::{self, Callee};
use crate::pipeline::{Analysis, Change};
use crate::{Facts, Optimizer, Options};

/// Inlining can turn a pointer into a known function, which is then a candidate too.
const MAX_ROUNDS: usize = 3;

pub struct Unit<'a> {
    module: &'a Module,
    facts: Facts<'a>,
    /// By rank. Those that nothing can reach are left out.
    entries: Vec<Entry>,
    ranks: SecondaryMap<Symbol, Option<u32>>,
    queue: Mutex<Queue>,
    queue_changed: Condvar,
}

/// The functions that no thread has started, by rank.
struct Queue {
    ready: BinaryHeap<Reverse<u32>>,
    /// For each function, how many of its references are to functions of lower rank that are not done.
    awaited: Vec<u32>,
    unstarted: usize,
    sleepers: usize,
}

struct Entry {
    /// Its place in the source.
    position: usize,
    /// Whether it can be dropped once its one call is inlined.
    is_called_once: bool,
    /// The functions of higher rank that refer to it, once for each reference.
    callers: Vec<u32>,
    input: Mutex<Function>,
    /// `None` if its thread panicked.
    output: OnceLock<Option<Callee>>,
}

fn references(func: &Function) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for value in func.order.iter().flat_map(|&block| func.insts(block)) {
        func.for_each_operand(value, |operand| symbols.extend(symbol_of(func[operand])));
    }
    symbols
}

fn symbol_of(inst: Inst) -> Option<Symbol> {
    if let Inst::SymbolAddr { symbol, .. } = inst { Some(symbol) } else { None }
}

/// For each function that can be reached from outside, the length of the longest chain of references from it.
fn depths(module: &Module, functions: &[&Function], referenced: &[Vec<Symbol>]) -> Vec<Option<u32>> {
    let mut positions: SecondaryMap<Symbol, Option<usize>> = SecondaryMap::new();
    functions.iter().enumerate().for_each(|(position, func)| positions[func.symbol] = Some(position));
    let is_root = |&symbol: &Symbol| {
        let data = &module.symbols[symbol];
        data.flags.contains(SymbolFlags::USED) || !is_local(data) && !data.flags.contains(SymbolFlags::INLINE_ONLY)
    };
    // A function's labels may be in a table that outlives the last call of the function.
    let roots =
        functions.iter().filter(|func| is_root(&func.symbol) || !func.labels.is_empty()).map(|func| func.symbol);
    let roots = roots
        .chain(module.data.iter().flat_map(|data| &data.relocs).map(|reloc| reloc.symbol))
        .chain(module.constructors.iter().chain(&module.destructors).map(|entry| entry.function))
        .chain(module.symbols.values().filter_map(|symbol| symbol.alias_of));
    let (mut depths, mut is_seen) = (vec![None; functions.len()], vec![false; functions.len()]);
    let mut stack: Vec<(usize, usize)> = Vec::new();
    for root in roots.filter_map(|symbol| positions[symbol]) {
        stack.extend((!std::mem::replace(&mut is_seen[root], true)).then_some((root, 0)));
        while let Some((position, next)) = stack.pop() {
            let Some(&symbol) = referenced[position].get(next) else {
                let below = referenced[position].iter().filter_map(|&symbol| depths[positions[symbol]?]).max();
                depths[position] = Some(below.map_or(0, |depth: u32| depth + 1));
                continue;
            };
            stack.push((position, next + 1));
            stack.extend(
                positions[symbol]
                    .filter(|&callee| !std::mem::replace(&mut is_seen[callee], true))
                    .map(|callee| (callee, 0)),
            );
        }
    }
    depths
}

impl<'a> Unit<'a> {
    /// `functions` are as `Optimizer::prepare` gave them.
    pub fn new(module: &'a Module, functions: Vec<Function>, options: &Options) -> Unit<'a> {
        let facts = Facts::new(module, &functions, options);
        let referenced: Vec<Vec<Symbol>> = functions.iter().map(references).collect();
        let depths = depths(module, &functions.iter().collect::<Vec<_>>(), &referenced);
        let mut uses: SecondaryMap<Symbol, u32> = SecondaryMap::new();
        referenced
            .iter()
            .zip(&depths)
            .filter(|(_, depth)| depth.is_some())
            .flat_map(|(symbols, _)| symbols)
            .for_each(|&symbol| uses[symbol] += 1);
        // A call in a function that must be inlined is made once for each copy.
        let is_copied = |func: &Function| func.flags.contains(FunctionFlags::ALWAYS_INLINE);
        let mut callers_first: Vec<usize> = (0..functions.len())
            .filter(|&position| depths[position].is_some() && is_copied(&functions[position]))
            .collect();
        callers_first.sort_by_key(|&position| Reverse(depths[position]));
        for position in callers_first {
            let more = u32::from(uses[functions[position].symbol] > 1);
            referenced[position].iter().for_each(|&symbol| uses[symbol] += more);
        }
        let mut live: Vec<(usize, Function)> =
            functions.into_iter().enumerate().filter(|(position, _)| depths[*position].is_some()).collect();
        live.sort_by_cached_key(|(position, func)| (depths[*position], Reverse(func.value_count())));
        let mut ranks = SecondaryMap::new();
        live.iter().zip(0..).for_each(|((_, func), rank)| ranks[func.symbol] = Some(rank));
        let entry = |(position, func): (usize, Function)| Entry {
            position,
            is_called_once: uses[func.symbol] == 1 && facts.is_hidden(func.symbol),
            callers: Vec::new(),
            input: Mutex::new(func),
            output: OnceLock::new(),
        };
        let mut entries: Vec<Entry> = live.into_iter().map(entry).collect();
        let mut awaited = vec![0; entries.len()];
        for rank in 0..entries.len() as u32 {
            let callees = referenced[entries[rank as usize].position].iter().filter_map(|&symbol| ranks[symbol]);
            for callee in callees.filter(|&callee| callee < rank) {
                entries[callee as usize].callers.push(rank);
                awaited[rank as usize] += 1;
            }
        }
        let ready = (0..entries.len() as u32).filter(|&rank| awaited[rank as usize] == 0).map(Reverse).collect();
        let queue = Mutex::new(Queue { ready, awaited, unstarted: entries.len(), sleepers: 0 });
        Unit { module, facts, entries, ranks, queue, queue_changed: Condvar::new() }
    }

    /// Optimises functions until none is left. Any number of threads may call it at once.
    /// `starting` is told of each function first.
    pub fn work(&self, optimizer: &mut Optimizer, starting: impl Fn(Symbol)) {
        /// Lets the other threads run out, if this one panics.
        struct Abandon<'u, 'a>(&'u Unit<'a>);
        impl Drop for Abandon<'_, '_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.lock_queue().unstarted = 0;
                    self.0.queue_changed.notify_all();
                    self.0.entries.iter().for_each(|entry| _ = entry.output.set(None));
                }
            }
        }
        let (_abandon, mut done) = (Abandon(self), None);
        while let Some(rank) = self.next_rank(done) {
            let entry = done.insert(&self.entries[rank]);
            let func = std::mem::take(&mut *entry.input.lock().unwrap_or_else(PoisonError::into_inner));
            starting(func.symbol);
            _ = entry.output.set(Some(self.optimize(optimizer, func, rank)));
        }
    }

    /// Inlining can reveal a callee that nobody has started. That is no deadlock: the lowest rank that is not done waits for
    /// nothing, and the thread that makes it ready takes it under the same lock.
    fn next_rank(&self, done: Option<&Entry>) -> Option<usize> {
        let mut queue = self.lock_queue();
        for &caller in done.iter().flat_map(|entry| &entry.callers) {
            queue.awaited[caller as usize] -= 1;
            if queue.awaited[caller as usize] == 0 {
                queue.ready.push(Reverse(caller));
            }
        }
        while queue.unstarted > 0 {
            if let Some(Reverse(rank)) = queue.ready.pop() {
                queue.unstarted -= 1;
                if queue.sleepers > 0 && (queue.unstarted == 0 || !queue.ready.is_empty()) {
                    self.queue_changed.notify_all();
                }
                return Some(rank as usize);
            }
            queue.sleepers += 1;
            queue = self.queue_changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.sleepers -= 1;
        }
        None
    }

    fn lock_queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn optimize(&self, optimizer: &mut Optimizer, mut func: Function, rank: usize) -> Callee {
        let lookup = |symbol: Symbol| {
            let below = self.ranks[symbol].filter(|&other| (other as usize) < rank)?;
            self.entries[below as usize].output.wait().as_ref()
        };
        let options = optimizer.options;
        optimizer.start(&mut func, false);
        let mut growth = inline::Growth::new(&func);
        for round in 0..MAX_ROUNDS {
            let mut candidates = Vec::new();
            optimizer.apply(&mut func, "inline", Analysis::Cfg, |func, _| {
                candidates = inline::candidates(func, options, &lookup);
                Change::Nothing
            });
            let inlined = !candidates.is_empty()
                && optimizer.apply(&mut func, "inline", Analysis::Frequencies, |func, flow| {
                    inline::run(func, flow, options, &candidates, &mut growth)
                });
            if round > 0 && !inlined {
                break;
            }
            optimizer.simplify(&mut func, &self.facts);
            if !inlined {
                break;
            }
        }
        // A copy of a small recursive function in itself halves its calls.
        for _ in 0..MAX_ROUNDS {
            if !self.facts.is_final(func.symbol)
                || !optimizer
                    .apply(&mut func, "inline", Analysis::Cfg, |func, flow| inline::into_itself(func, flow, options))
            {
                break;
            }
            optimizer.simplify(&mut func, &self.facts);
        }
        let data = &self.module.symbols[func.symbol];
        let is_final = self.facts.is_final(func.symbol) || data.flags.contains(SymbolFlags::INLINE_ONLY);
        let mut effects = inline::effects(&func, optimizer.analyze(&func, Analysis::Loops));
        if options.rounding_math {
            // Its result may depend on the rounding mode.
            effects.remove(CallFlags::CONST | CallFlags::PURE);
        }
        let compact = optimizer.compact(&func);
        let mut callee = Callee::new(compact, effects, is_final);
        (callee.is_called_once, callee.depth) = (self.entries[rank].is_called_once, growth.depth);
        callee.may_be_emitted = !data.flags.contains(SymbolFlags::INLINE_ONLY);
        callee
    }

    /// The functions that are still needed, in source order.
    pub fn finish(self) -> (Vec<Function>, Facts<'a>) {
        let mut entries = self.entries;
        entries.sort_by_key(|entry| entry.position);
        let functions: Vec<Function> =
            entries.into_iter().filter_map(|entry| Some(entry.output.into_inner()??.func)).collect();
        let is_emitted = |func: &Function| !self.module.symbols[func.symbol].flags.contains(SymbolFlags::INLINE_ONLY);
        let referenced: Vec<Vec<Symbol>> =
            functions.iter().map(|func| if is_emitted(func) { references(func) } else { Vec::new() }).collect();
        let depths = depths(self.module, &functions.iter().collect::<Vec<_>>(), &referenced);
        let needed = functions.into_iter().zip(depths).filter(|(func, depth)| depth.is_some() && is_emitted(func));
        (needed.map(|(func, _)| func).collect(), self.facts)
    }
}
