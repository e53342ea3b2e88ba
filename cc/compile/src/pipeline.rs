//! Overlaps the preprocessor, the parser and the back end of one file.
//!
//! The parser stays on the calling thread, and at first does everything itself. Once the input has proved large, it starts
//! helpers on whatever cores are free. No thread is tied to a stage, so the load balances itself:
//!
//! - A helper preprocesses until it is well ahead of the parser, and otherwise compiles batches of functions.
//! - The parser queues functions only while the helpers keep up. Beyond that it compiles them in place, which needs no copy
//!   and bounds the memory. When it runs out of tokens, it preprocesses or compiles rather than wait.
//!
//! Each batch has a number, and the products are put in that order, so the output is the same however the work fell.

use crate::activity::{self, Stage, Times, during};
use crate::backend::{Backend, Product, Worker};
use crate::threads::Budget;
use rcc_front::pp::Preprocessor;
use rcc_front::sema::FunctionSink;
use rcc_front::token::{Tk, Token, TokenSource};
use rcc_front::tree::Function;
use rcc_front::types::Types;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

/// An input of fewer tokens is done before a thread would have paid for its start.
const TOKENS_BEFORE_HELPERS: usize = 16_000;
/// Past this the parser is the bottleneck.
const MAX_HELPERS: usize = 3;
/// Tokens, and tree nodes, that are handed over at once: some hundreds of microseconds of work.
const CHUNK_TOKENS: usize = 6_000;
const BATCH_WEIGHT: usize = 3_000;
/// How many chunks the preprocessor may run ahead, and how many batches may wait for each helper.
const CHUNKS_AHEAD: usize = 6;
const BATCHES_PER_HELPER: usize = 3;

/// Calls `parse`, and gives its result, the back end's products in source order, and the helpers' times.
pub fn run<T>(
    backend: &Backend<'_>,
    budget: &Budget,
    preprocessor: &mut Preprocessor<'_>,
    parse: impl FnOnce(&mut dyn TokenSource, &mut dyn FunctionSink) -> T,
) -> (T, Vec<Product>, Times) {
    let state = State { preprocessor: Some(preprocessor), ..State::default() };
    let shared = Shared { backend, state: Mutex::new(state), changed: Condvar::new() };
    let result = thread::scope(|scope| {
        let leader = Mutex::new(Leader::new(&shared, budget, scope));
        let result = during(Stage::Parse, || parse(&mut Handle(&leader), &mut Handle(&leader)));
        leader.into_inner().unwrap_or_else(PoisonError::into_inner).finish();
        result
    });
    let State { mut products, times, .. } = shared.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    products.sort_by_key(|product| product.0);
    (result, products.into_iter().map(|product| product.1).collect(), times)
}

struct Shared<'a> {
    backend: &'a Backend<'a>,
    state: Mutex<State<'a>>,
    changed: Condvar,
}

#[derive(Default)]
struct State<'a> {
    /// Taken by the thread that is preprocessing.
    preprocessor: Option<&'a mut (dyn TokenSource + Send)>,
    is_preprocessed: bool,
    chunks: VecDeque<Vec<Token>>,
    spare_chunks: Vec<Vec<Token>>,
    batches: VecDeque<Batch>,
    products: Vec<(usize, Product)>,
    is_parsed: bool,
    /// Threads that wait on `changed`. Waking none would still cost a system call.
    sleepers: usize,
    times: Times,
}

struct Batch {
    number: usize,
    types: Arc<Types>,
    functions: Vec<Function>,
}

type Locked<'s, 'a> = MutexGuard<'s, State<'a>>;

impl<'a> Shared<'a> {
    fn help(&self) {
        let mut worker = None;
        let mut state = self.lock();
        loop {
            let wants_tokens = state.chunks.len() < CHUNKS_AHEAD && !state.is_preprocessed && !state.is_parsed;
            state = if wants_tokens && state.preprocessor.is_some() {
                let mut chunk = state.spare_chunks.pop().unwrap_or_default();
                let mut state = self.preprocess(state, &mut chunk, CHUNK_TOKENS);
                state.chunks.push_back(chunk);
                state
            } else if let Some(batch) = state.batches.pop_front() {
                self.compile(state, batch, &mut worker)
            } else if state.is_parsed {
                return;
            } else {
                self.wait(state)
            };
        }
    }

    /// Appends at least `count` tokens, short of the end, with the lock released meanwhile. The preprocessor must be free.
    fn preprocess<'s>(&'s self, mut state: Locked<'s, 'a>, tokens: &mut Vec<Token>, count: usize) -> Locked<'s, 'a> {
        let preprocessor = state.preprocessor.take().expect("no other thread is preprocessing");
        drop(state);
        let (enough, mut is_at_end) = (tokens.len() + count, false);
        during(Stage::Preprocess, || {
            while tokens.len() < enough && !is_at_end {
                preprocessor.refill(tokens);
                is_at_end = tokens.last().is_some_and(|token| token.kind == Tk::Eof);
            }
        });
        let mut state = self.lock();
        (state.preprocessor, state.is_preprocessed) = (Some(preprocessor), is_at_end);
        self.wake(&state);
        state
    }

    fn compile<'s>(&'s self, state: Locked<'s, 'a>, batch: Batch, worker: &mut Option<Worker<'a>>) -> Locked<'s, 'a> {
        drop(state);
        let (worker, mut product) = (worker.get_or_insert_with(|| self.backend.worker()), Product::default());
        batch.functions.into_iter().for_each(|function| worker.compile(&batch.types, &function, &mut product));
        let mut state = self.lock();
        state.products.push((batch.number, product));
        state
    }

    fn lock(&self) -> Locked<'_, 'a> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'s>(&self, mut state: Locked<'s, 'a>) -> Locked<'s, 'a> {
        state.sleepers += 1;
        let mut state = during(Stage::Wait, || self.changed.wait(state).unwrap_or_else(PoisonError::into_inner));
        state.sleepers -= 1;
        state
    }

    fn wake(&self, state: &State<'_>) {
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }
}

/// The parser's side.
struct Leader<'scope, 'env, 'a> {
    shared: &'env Shared<'a>,
    budget: &'env Budget,
    scope: &'scope Scope<'scope, 'env>,
    helpers: usize,
    tokens_read: usize,
    worker: Option<Worker<'a>>,
    /// The batch that is being filled: either queued for a helper, or compiled in place.
    queued: Option<Batch>,
    in_place: Product,
    number: usize,
    weight: usize,
}

impl<'scope, 'env, 'a> Leader<'scope, 'env, 'a> {
    fn new(shared: &'env Shared<'a>, budget: &'env Budget, scope: &'scope Scope<'scope, 'env>) -> Self {
        let (helpers, tokens_read, worker, queued, in_place, number, weight) = Default::default();
        Leader { shared, budget, scope, helpers, tokens_read, worker, queued, in_place, number, weight }
    }

    fn refill(&mut self, tokens: &mut Vec<Token>) {
        let (shared, before) = (self.shared, tokens.len());
        let mut state = shared.lock();
        while tokens.len() == before {
            state = if let Some(mut chunk) = state.chunks.pop_front() {
                shared.wake(&state);
                drop(state);
                if tokens.is_empty() {
                    std::mem::swap(tokens, &mut chunk);
                } else {
                    tokens.append(&mut chunk);
                }
                let mut state = shared.lock();
                state.spare_chunks.push(chunk);
                state
            } else if let Some(batch) = state.batches.pop_front() {
                shared.compile(state, batch, &mut self.worker)
            } else if state.preprocessor.is_some() {
                shared.preprocess(state, tokens, 1)
            } else {
                shared.wait(state)
            };
        }
        let has_more = !state.is_preprocessed;
        drop(state);
        self.tokens_read += tokens.len() - before;
        if has_more && self.helpers < MAX_HELPERS && self.tokens_read > TOKENS_BEFORE_HELPERS * (self.helpers + 1) {
            self.start_helper();
        }
    }

    fn start_helper(&mut self) {
        let shared = self.shared;
        let help = move || {
            let ((), times) =
                activity::on_file(shared.backend.file, shared.backend.options.time_stages, || shared.help());
            shared.lock().times.add(&times);
        };
        self.helpers += usize::from(self.budget.try_spawn(self.scope, help));
    }

    fn function(&mut self, types: &Arc<Types>, function: &Function) {
        if !self.shared.backend.wants_functions() {
            return;
        }
        if self.weight == 0 && self.helpers > 0 && self.shared.lock().batches.len() < BATCHES_PER_HELPER * self.helpers
        {
            self.queued = Some(Batch { number: self.number, types: types.clone(), functions: Vec::new() });
        }
        match &mut self.queued {
            Some(batch) => batch.functions.push(function.clone()),
            None => self.worker.get_or_insert_with(|| self.shared.backend.worker()).compile(
                types,
                function,
                &mut self.in_place,
            ),
        }
        self.weight += function.weight().max(1);
        if self.weight >= BATCH_WEIGHT {
            self.end_batch();
        }
    }

    fn end_batch(&mut self) {
        let mut state = self.shared.lock();
        match self.queued.take() {
            Some(batch) => {
                state.batches.push_back(batch);
                self.shared.wake(&state);
            }
            None => state.products.push((self.number, std::mem::take(&mut self.in_place))),
        }
        (self.number, self.weight) = (self.number + 1, 0);
    }

    fn finish(mut self) {
        self.end_batch();
        let mut state = self.shared.lock();
        while let Some(batch) = state.batches.pop_front() {
            state = self.shared.compile(state, batch, &mut self.worker);
        }
    }
}

impl Drop for Leader<'_, '_, '_> {
    /// Lets the helpers end, even if the parser panicked.
    fn drop(&mut self) {
        let mut state = self.shared.lock();
        state.is_parsed = true;
        self.shared.wake(&state);
    }
}

/// The parser borrows its source of tokens and its sink for functions apart, but both are the [`Leader`].
struct Handle<'r, L>(&'r Mutex<L>);

impl TokenSource for Handle<'_, Leader<'_, '_, '_>> {
    fn refill(&mut self, tokens: &mut Vec<Token>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).refill(tokens);
    }
}

impl FunctionSink for Handle<'_, Leader<'_, '_, '_>> {
    fn function(&mut self, types: &Arc<Types>, function: &Function) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).function(types, function);
    }
}
