//! The statements that need more than a template: they declare variables or count.

use super::Writer;
use super::types::Type;
use super::variables::Use;

const COUNTERS: &[&str] = &["i32", "i32", "i32", "u32", "i64", "u64", "i16", "u8"];

impl Writer {
    pub(super) fn block(&mut self, depth: usize, most: usize) -> String {
        (0..=self.random.below(most)).map(|_| self.expand("$statement\n", depth + 1)).collect()
    }

    /// How often the current statement may run for each call of its function.
    pub(super) fn trips(&self) -> usize {
        40_usize.pow(self.counters.len() as u32)
    }

    /// A block with variables of its own, whose stack slots later blocks may use again.
    pub(super) fn scoped_block(&mut self, depth: usize) -> String {
        let outer = self.scope.len();
        let locals: String = (0..=self.random.below(2)).map(|_| self.local()).collect();
        let text = format!("{{\n{locals}{}{}}}", self.block(depth, 3), self.mix_variables(outer));
        self.scope.truncate(outer);
        text
    }

    /// A block that `longjmp` may leave. Of the locals, it writes only its own and a volatile one.
    pub(super) fn guarded_block(&mut self, depth: usize) -> String {
        let (outer, ty, name) = (self.scope.len(), self.any_type(), self.fresh_name("kept"));
        let mut text = format!("{{\njmp_buf here;\nvolatile {ty} {name} = {};\n", self.initializer(ty, false));
        let frozen = std::mem::replace(&mut self.frozen, outer);
        self.declare_volatile(&name, ty);
        text += &self.expand("if (setjmp(here) == 0) {\n$block leave_if($test, here);\n$simple}", depth + 1);
        self.frozen = frozen;
        text += &format!(" else {{\n{}}}\n{}}}", self.block(0, 2), self.mix_variables(outer));
        self.scope.truncate(outer);
        text
    }

    /// Copies a struct or union.
    pub(super) fn copy(&mut self) -> Option<String> {
        let place = self.pick_place(Use::Write, self.scope.len(), |ty| matches!(ty, Type::Record(_)))?;
        Some(format!("{} = {};", place.text, self.operand(place.ty, 1)))
    }

    pub(super) fn switch(&mut self, depth: usize) -> String {
        let (ty, scale) = self.random.pick(&[
            ("i32", 1),
            ("i32", 1),
            ("u32", 1),
            ("i8", 1),
            ("i32", 1000),
            ("i64", 1),
            ("u64", 1 << 33),
        ]);
        let mut case: i64 = self.random.pick(&[-3, 0, 0, 1, 100]);
        let mut text = format!("switch (({ty})(({ty})({} % 24 + {case}) * {scale})) {{\n", self.expand("$value", 2));
        let count = 2 + self.random.below(10);
        let default = self.random.below(count * 2);
        // Cases that only set one variable may become a table of values.
        let only_place = self.random.percent(30).then(|| self.expand("$place", 0));
        for index in 0..count {
            let width = if case >= 0 && self.random.percent(8) { self.random.pick(&[1, 3]) } else { 0 };
            let label = |case: i64| format!("({ty}){}", case * scale);
            text += &format!(
                "case {}{}:",
                label(case),
                if width > 0 && ty != "i8" { format!(" ... {}", label(case + width)) } else { String::new() }
            );
            text += if index == default { " default:" } else { "" };
            case += width + self.random.pick(&[1, 1, 1, 1, 2, 5]);
            if let Some(place) = &only_place {
                text += &format!(" {place} = {}; break;\n", self.expand("$constant", 0));
            } else if self.random.percent(70) {
                text += &format!(" {}{}", self.block(depth.min(1), 1), self.random.pick(&["break;\n", "break;\n", ""]));
            }
        }
        text + ";}"
    }

    /// A loop whose counter is 0 to 40 in its `body`, a template.
    pub(super) fn counted_loop(&mut self, body: &str, depth: usize) -> Option<String> {
        let (name, ty) = (*["i", "j"].get(self.counters.len())?, self.random.pick(COUNTERS));
        let (limit, start) =
            (self.random.pick(&["n", "n", "m", "3", "8", "33"]), self.random.pick(&["0", "0", "1", "(m & 3)"]));
        let is_signed = ty.starts_with('i');
        self.counters.push((name, is_signed));
        let body = self.try_expand(body, depth + 1);
        self.counters.pop();
        let body = body?;
        let header = match self.random.below(12) {
            0 => format!("{start}; {name} <= {limit}; {name}++"),
            1 => format!("{start}; {name} < {limit}; {name} += {}", self.random.pick(&[2, 3, 4])),
            2 => format!("0; {name} != {limit}; {name}++"),
            3 if is_signed => format!("{limit}; {name} >= {start}; {name} -= {}", self.random.pick(&[1, 1, 2])),
            4 => format!("{limit}; {name} > {start}; {name}--"),
            5 => format!("{limit}; {name}--;"),
            6 => {
                return Some(format!(
                    "{{ {ty} {name} = {start}; do {{\n{body}}} while (++{name} < {limit}); mix({name}); }}"
                ));
            }
            7 => {
                return Some(format!(
                    "{{ {ty} {name}; for ({name} = {start}; {name} < {limit}; ++{name}) {{\n{body}}} mix({name}); }}"
                ));
            }
            _ => format!("{start}; {name} < {limit}; {name}++"),
        };
        Some(format!("for ({ty} {name} = {header}) {{\n{body}}}"))
    }

    /// A sum of counters, from -80 to 200. It is negative only if its type is signed.
    pub(super) fn index(&mut self) -> String {
        let mut text = self.random.pick(&["0", "0", "0", "1", "2", "m"]).to_owned();
        let terms = [" + #", " + #", " + #", " + 2 * #", " + # * (n & 1)", "", " - #"];
        let usable = terms.len() - usize::from(self.counters.iter().any(|(_, is_signed)| !is_signed));
        for (name, _) in &self.counters {
            text += &self.random.pick(&terms[..usable]).replace('#', name);
        }
        text
    }
}
