//! A library's public face: the class `Exports`, in a namespace named after the assembly, with a method for each function.

use super::reach::is_exported;
use super::runtime::{START_LIBRARY, STOP_LIBRARY};
use super::types::{Audience, enter_c, lowered};
use super::{Linker, identifier};
use crate::assembly::{Body, ClassKind, Compilation, ExternalName, MethodSignature, Token, Type};
use crate::object::Signature;
use crate::opcode::*;

impl Linker<'_> {
    pub(super) fn add_exports(&mut self) {
        let (inputs, class) = (self.inputs, self.add_public_class("Exports", ClassKind::Static));
        let initializer = self.add_method(class, ".cctor", MethodSignature::new(&[], Type::VOID), Self::start_library);
        self.assembly.method(initializer).compilation = Compilation::Unoptimized;
        for id in inputs.ids().filter(|&id| is_exported(inputs, id)) {
            let Some(prototype) = inputs.symbol(id).prototype.and_then(|ty| self.interface(id.unit).prototype(ty))
            else {
                continue;
            };
            let signature = self.signature_of(id.unit, prototype, Audience::CSharp);
            let method = self.add_method(class, &identifier(&inputs.name(id)), signature.clone(), |this, body| {
                enter_c(body, &signature, |body| {
                    this.call(body, this.reached.target(id), &lowered(&signature, prototype.is_variadic))
                });
            });
            let name = |(index, (name, _)): (usize, &(String, u32))| {
                if name.is_empty() { format!("arg{index}") } else { identifier(name) }
            };
            let names = prototype
                .params
                .iter()
                .enumerate()
                .map(name)
                .chain(prototype.is_variadic.then(|| "__arguments".to_owned()));
            let method = self.assembly.method(method);
            (method.is_public, method.parameter_names) = (true, names.collect());
        }
    }

    /// Runs the constructors, and has the destructors run and the streams flushed when the process ends.
    fn start_library(&mut self, body: &mut Body) {
        let event = Type::External { name: Box::new(ExternalName::core("System.EventArgs")), is_struct: false };
        let stop = self.add_support(
            "Stop",
            MethodSignature::new(&[Type::OBJECT, event], Type::VOID),
            Compilation::Normal,
            |this, body| {
                this.call_named(body, STOP_LIBRARY, &Signature::default());
                body.op(RET);
            },
        );
        self.load_image(body);
        self.invoke(body, "class System.AppDomain System.AppDomain::get_CurrentDomain()");
        self.invoke(
            body.op(LDNULL).with(LDFTN, Token::Method(stop)),
            "instance void System.EventHandler::.ctor(object, native int)",
        );
        self.invoke(body, "instance void System.AppDomain::add_ProcessExit(class System.EventHandler)");
        self.call_named(body, START_LIBRARY, &Signature::default());
        body.op(RET);
    }
}
