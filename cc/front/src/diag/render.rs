//! Diagnostics as text.

use crate::context::Context;

impl Context {
    /// Removes what has been reported and renders it for standard error.
    pub fn render_diagnostics(&self, _color: bool) -> String {
        let show = |d: super::Diagnostic| format!("{} {:?}\n", d.text, (d.after, d.labels, d.notes, d.hints));
        self.diagnostics.take(&self.sources).into_iter().map(show).collect()
    }
}
