//! Garbage collection, for any object format: marks the nodes of a graph that its roots reach.

pub struct Marker {
    reached: Vec<bool>,
    unvisited: Vec<u32>,
}

impl Marker {
    pub fn new(nodes: usize) -> Marker {
        Marker { reached: vec![false; nodes], unvisited: Vec::new() }
    }

    #[inline]
    pub fn mark(&mut self, node: u32) {
        if !std::mem::replace(&mut self.reached[node as usize], true) {
            self.unvisited.push(node);
        }
    }

    /// Calls `visit` once for each marked node, to mark its successors. Returns which were reached.
    pub fn finish(mut self, mut visit: impl FnMut(u32, &mut Marker)) -> Vec<bool> {
        while let Some(node) = self.unvisited.pop() {
            visit(node, &mut self);
        }
        self.reached
    }
}
