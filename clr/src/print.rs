//! Prints an assembly in the syntax of ilasm.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::assembly::{
    Assembly, Body, Class, ClassKind, Code, Compilation, ExternalName, Field, FieldKind, Item, Member, MethodId,
    MethodSignature, Token, Type,
};
use crate::code::{Op, Variable};
use crate::opcode::Opcode;

impl Assembly {
    pub fn print(&self) -> String {
        let printer = Printer { assembly: self, referenced: RefCell::default() };
        let classes: String = self.classes.iter().map(|class| printer.class(class)).collect();
        let mut text = String::new();
        for name in printer.referenced.take() {
            let (version, token) = ExternalName::identity(&name);
            let token = if token.is_empty() { String::new() } else { format!(" .publickeytoken = {}", bytes(token)) };
            text += &format!(".assembly extern {} {{ .ver {version}:0:0:0{token} }}\n", quoted(&name));
        }
        text += &format!(".assembly {} {{ }}\n{classes}", quoted(&self.name));
        for (index, field) in self.fields.iter().enumerate() {
            if let FieldKind::Stored(data) = &field.kind {
                text += &format!("\n.data D{index} = bytearray {}\n", bytes(data));
            }
        }
        text
    }
}

struct Printer<'a> {
    assembly: &'a Assembly,
    /// The other assemblies that have been named.
    referenced: RefCell<BTreeSet<String>>,
}

impl Printer<'_> {
    fn class(&self, class: &Class) -> String {
        let access = if class.is_public { "public" } else { "private" };
        let kind = match class.kind {
            ClassKind::Static => "abstract sealed",
            ClassKind::Instantiable | ClassKind::Delegate => "sealed",
            ClassKind::Struct { has_offsets: true, .. } => "explicit sealed",
            ClassKind::Struct { .. } => "sequential sealed",
        };
        let mut text =
            format!("\n.class {access} {kind} {} extends {}\n{{\n", class_name(class), self.external(&class.base()));
        if let ClassKind::Struct { size, pack, .. } = class.kind {
            text += &format!("  .pack {pack}\n  .size {size}\n");
        }
        text.extend(class.fields.iter().map(|id| self.field(&self.assembly.fields[id.0 as usize], id.0)));
        text.extend(class.methods.iter().map(|&id| self.method(id)));
        text + "}\n"
    }

    fn field(&self, field: &Field, number: u32) -> String {
        let (before, after) = match field.kind {
            FieldKind::Instance => ("public".to_owned(), String::new()),
            FieldKind::Placed { offset, .. } => (format!("[{offset}] public"), String::new()),
            FieldKind::Fixed => ("assembly static initonly".to_owned(), String::new()),
            FieldKind::PerThread => ("assembly static".to_owned(), String::new()),
            FieldKind::Stored(_) => ("assembly static".to_owned(), format!(" at D{number}")),
        };
        let attribute = field
            .attribute()
            .map(|(member, value)| format!("  .custom {} = {}\n", self.member(&member), bytes(&value)));
        format!(
            "  .field {before} {} {}{after}\n{}",
            self.ty(&field.ty),
            quoted(&field.name),
            attribute.unwrap_or_default()
        )
    }

    fn method(&self, id: MethodId) -> String {
        let method = &self.assembly.methods[id.0 as usize];
        let mut flags = String::from(if method.is_public { "public " } else { "assembly " });
        flags += if method.signature.has_this { "" } else { "static " };
        flags += if method.name.starts_with('.') { "specialname rtspecialname " } else { "" };
        let implementation = match &method.code {
            Code::Body(_) => "cil managed",
            Code::Native { library, name } => {
                flags += &format!("pinvokeimpl({} as {} nomangle cdecl) ", string(library), string(name));
                "cil managed preservesig"
            }
            Code::Runtime => {
                flags += if method.name == "Invoke" { "virtual " } else { "" };
                "runtime managed"
            }
        };
        let hint = match method.compilation {
            Compilation::Normal => "",
            Compilation::AlwaysInlined => " aggressiveinlining",
            Compilation::NeverInlined => " noinlining",
            Compilation::Unoptimized => " noinlining nooptimization",
        };
        let signature = self.signature(&method.signature, &quoted(&method.name), &method.parameter_names);
        let mut text = format!("\n  .method {flags}{signature} {implementation}{hint}\n  {{\n");
        text += if self.assembly.entry == Some(id) { "    .entrypoint\n" } else { "" };
        if let Code::Body(body) = &method.code {
            self.body(body, &mut text);
        }
        text + "  }\n"
    }

    fn body(&self, body: &Body, text: &mut String) {
        *text += &format!("    .maxstack {}\n", body.max_stack);
        if !body.locals.is_empty() {
            let locals: Vec<String> = body.locals.iter().map(|ty| self.ty(ty)).collect();
            *text += &format!("    .locals ({})\n", locals.join(", "));
        }
        let name = |opcode: Opcode| opcode.name().unwrap_or("?");
        let access = |[argument, local]: [&str; 2], variable: Variable| match variable {
            Variable::Argument(number) => format!("{argument} {number}"),
            Variable::Local(number) => format!("{local} {number}"),
        };
        for &op in &body.ops {
            let line = match op {
                Op::Label(label) => {
                    *text += &format!("  L{}:\n", label.0);
                    continue;
                }
                Op::Plain(opcode) => name(opcode).to_owned(),
                Op::Int(value) => format!("ldc.i4 {value}"),
                Op::Long(value) => format!("ldc.i8 {value:#x}"),
                Op::Float(bits) => format!("ldc.r4 {} // {:?}", bytes(&bits.to_le_bytes()), f32::from_bits(bits)),
                Op::Double(bits) => format!("ldc.r8 {} // {:?}", bytes(&bits.to_le_bytes()), f64::from_bits(bits)),
                Op::Load(variable) => access(["ldarg", "ldloc"], variable),
                Op::Store(variable) => access(["starg", "stloc"], variable),
                Op::AddressOf(variable) => access(["ldarga", "ldloca"], variable),
                Op::Branch(opcode, label) => format!("{} L{}", name(opcode), label.0),
                Op::Switch(table) => {
                    let labels: Vec<String> =
                        body.tables[table as usize].iter().map(|label| format!("L{}", label.0)).collect();
                    format!("switch ({})", labels.join(", "))
                }
                Op::Unaligned => "unaligned. 1".to_owned(),
                Op::Line(at) => {
                    format!(".line {}:{} {}", at.line, at.column, quoted(&self.assembly.documents[at.file as usize]))
                }
                Op::Other((opcode, token)) => format!("{} {}", name(opcode), self.token(token)),
            };
            text.extend(["    ", &line, "\n"]);
        }
        if let Some(guard) = body.guard {
            let [start, filter, handler, end] =
                [guard.start, guard.filter, guard.handler, guard.end].map(|label| label.0);
            *text += &format!("    .try L{start} to L{filter} filter L{filter} handler L{handler} to L{end}\n");
        }
    }

    fn token(&self, token: Token) -> String {
        let own = |class: crate::assembly::ClassId, name: &str| {
            format!("{}::{}", class_name(&self.assembly.classes[class.0]), quoted(name))
        };
        match token {
            Token::Method(id) => {
                let method = &self.assembly.methods[id.0 as usize];
                self.signature(&method.signature, &own(method.class, &method.name), &[])
            }
            Token::Field(id) => {
                let field = &self.assembly.fields[id.0 as usize];
                format!("{} {}", self.ty(&field.ty), own(field.class, &field.name))
            }
            Token::Item(index) => match &self.assembly.items[index as usize] {
                Item::Member(member) => self.member(member),
                Item::Type(ty) => self.ty(ty),
                Item::Signature(signature) => self.signature(signature, "", &[]),
                Item::Text(text) => string(text),
            },
        }
    }

    fn member(&self, member: &Member) -> String {
        let kind = if member.is_of_struct { "valuetype " } else { "" };
        self.signature(
            &member.signature,
            &format!("{kind}{}::{}", self.external(&member.owner), quoted(&member.name)),
            &[],
        )
    }

    fn signature(&self, signature: &MethodSignature, name: &str, parameter_names: &[String]) -> String {
        let param = |(index, ty): (usize, &Type)| match parameter_names.get(index) {
            Some(name) => format!("{} {}", self.ty(ty), quoted(name)),
            None => self.ty(ty),
        };
        let params: Vec<String> = signature.params.iter().enumerate().map(param).collect();
        format!(
            "{}{} {name}({})",
            if signature.has_this { "instance " } else { "" },
            self.ty(&signature.result),
            params.join(", ")
        )
    }

    fn ty(&self, ty: &Type) -> String {
        let kind = |is_struct: bool| if is_struct { "valuetype" } else { "class" };
        match ty {
            Type::Primitive(primitive) => primitive.keyword().replace("uint", "unsigned int"),
            Type::Pointer(target) => self.ty(target) + "*",
            Type::Reference(target) => self.ty(target) + "&",
            Type::Array(element) => self.ty(element) + "[]",
            Type::Function(signature) => format!("method {}", self.signature(signature, "*", &[])),
            Type::Own(id) => {
                let class = &self.assembly.classes[id.0];
                format!("{} {}", kind(class.is_struct()), class_name(class))
            }
            Type::External { name, is_struct } => format!("{} {}", kind(*is_struct), self.external(name)),
        }
    }

    fn external(&self, name: &ExternalName) -> String {
        self.referenced.borrow_mut().insert(name.assembly.clone());
        format!("[{}]{}", name.assembly, name.name)
    }
}

fn class_name(class: &Class) -> String {
    quoted(&if class.namespace.is_empty() { class.name.clone() } else { format!("{}.{}", class.namespace, class.name) })
}

/// Any name of C's may be a keyword of ilasm's, so all are quoted.
fn quoted(name: &str) -> String {
    if matches!(name, ".ctor" | ".cctor") { name.to_owned() } else { escaped(name, '\'') }
}

fn string(text: &str) -> String {
    escaped(text, '"')
}

fn escaped(text: &str, quote: char) -> String {
    let mut out = String::from(quote);
    for c in text.chars() {
        match c {
            _ if c == quote || c == '\\' => out.extend(['\\', c]),
            _ if c.is_ascii_control() => out += &format!("\\{:03o}", c as u32),
            _ => out.push(c),
        }
    }
    out.push(quote);
    out
}

fn bytes(data: &[u8]) -> String {
    let line = |line: &[u8]| line.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<String>>().join(" ");
    format!("({})", data.chunks(32).map(line).collect::<Vec<String>>().join("\n  "))
}
