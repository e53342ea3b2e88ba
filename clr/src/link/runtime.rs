//! What the C library cannot say in C, and the way into a program.
//!
//! `libc-stub/libc/dotnet/runtime.h` declares the other side of all this.

use super::Linker;
use super::calls::{argument, managed};
use crate::assembly::{Body, Compilation, FieldId, FieldKind, Item, MethodId, MethodSignature, Primitive, Token, Type};
use crate::code::Op;
use crate::object::Scalar::{I32, Pointer};
use crate::object::Signature;
use crate::opcode::*;

// The C library's functions that are called from here.
pub const START_PROGRAM: &str = "__dotnet_start_program";
pub const START_LIBRARY: &str = "__dotnet_start_library";
pub const STOP_LIBRARY: &str = "__dotnet_stop_library";
pub const ADOPT_THREAD: &str = "__dotnet_adopt_thread";
pub const EXPECT_THREADS: &str = "__dotnet_expect_threads";
pub const CAUGHT: &str = "__dotnet_caught";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// Not a function, but the image's header.
    Image,
    ThreadPointer,
    SetThreadPointer,
    StartThread,
    Unwind,
    Fill,
    Release,
    IsMono,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        Some(match name.strip_prefix("__dotnet_")? {
            "image" => Builtin::Image,
            "thread_pointer" => Builtin::ThreadPointer,
            "set_thread_pointer" => Builtin::SetThreadPointer,
            "start_thread" => Builtin::StartThread,
            "unwind" => Builtin::Unwind,
            "fill" => Builtin::Fill,
            "release" => Builtin::Release,
            "is_mono" => Builtin::IsMono,
            _ => return None,
        })
    }

    pub fn required_name(self) -> Option<&'static str> {
        (self == Builtin::ThreadPointer).then_some(ADOPT_THREAD)
    }

    pub fn signature(self) -> Signature {
        match self {
            Builtin::Image | Builtin::Unwind => Signature::new(&[], None),
            Builtin::ThreadPointer => Signature::new(&[], Some(Pointer)),
            Builtin::SetThreadPointer | Builtin::Release => Signature::new(&[Pointer], None),
            Builtin::StartThread | Builtin::Fill => Signature::new(&[Pointer, I32, I32], None),
            Builtin::IsMono => Signature::new(&[], Some(I32)),
        }
    }
}

/// What has been added so far, each when first needed.
#[derive(Default)]
pub struct Made {
    thread_pointer: Option<FieldId>,
    is_mono: Option<FieldId>,
    pub object_of: Option<MethodId>,
    pub handle_of: Option<MethodId>,
}

impl Linker<'_> {
    pub(super) fn add_builtin(&mut self, builtin: Builtin) -> MethodId {
        let compilation = match builtin {
            Builtin::ThreadPointer | Builtin::Fill | Builtin::IsMono | Builtin::Unwind => Compilation::AlwaysInlined,
            _ => Compilation::Normal,
        };
        self.add_support(&format!("{builtin:?}"), managed(&builtin.signature()), compilation, |this, body| {
            match builtin {
                Builtin::Image => {}
                Builtin::ThreadPointer => {
                    let known = body.new_label();
                    body.with(LDSFLD, this.thread_pointer()).op(DUP).push(Op::Branch(BRTRUE, known)).op(POP);
                    this.call_named(body, ADOPT_THREAD, &builtin.signature());
                    body.push(Op::Label(known));
                }
                Builtin::SetThreadPointer => _ = body.push(argument(0)).with(STSFLD, this.thread_pointer()),
                Builtin::StartThread => this.start_thread(body),
                Builtin::Unwind => {
                    body.with(
                        LDSTR,
                        this.assembly.item(Item::Text("longjmp to a function that has returned".to_owned())),
                    );
                    this.invoke(body, "instance void System.InvalidOperationException::.ctor(string)");
                    body.op(THROW);
                }
                Builtin::Fill => _ = body.push(argument(0)).push(argument(1)).op(CONV_U1).push(argument(2)).op(INITBLK),
                Builtin::Release => this.release_handle(body),
                Builtin::IsMono => {
                    let field = this.assembly.add_field(this.image_class, "is_mono", Type::INT, FieldKind::Fixed);
                    body.with(LDSFLD, Token::Field(*this.runtime.is_mono.insert(field)));
                }
            }
            body.op(RET);
        })
    }

    fn thread_pointer(&mut self) -> Token {
        let add =
            || self.assembly.add_field(self.support_class, "thread_pointer", Type::NATIVE_INT, FieldKind::PerThread);
        Token::Field(*self.runtime.thread_pointer.get_or_insert_with(add))
    }

    /// The arguments are a task, whose first word is the function to call with it; the stack's size; and whether the
    /// process may end while the thread runs.
    fn start_thread(&mut self, body: &mut Body) {
        let run = self.add_support(
            "RunThread",
            MethodSignature::new(&[Type::OBJECT], Type::VOID),
            Compilation::Normal,
            |this, body| {
                this.with_type(body.push(argument(0)), UNBOX_ANY, Type::NATIVE_INT);
                this.call_indirect(body.op(DUP).op(LDIND_I), &Signature::new(&[Pointer], None));
                body.op(RET);
            },
        );
        body.op(LDNULL).with(LDFTN, Token::Method(run));
        self.invoke(body, "instance void System.Threading.ParameterizedThreadStart::.ctor(object, native int)");
        self.invoke(
            body.push(argument(1)),
            "instance void System.Threading.Thread::.ctor(class System.Threading.ParameterizedThreadStart, int32)",
        );
        self.invoke(body.op(DUP).push(argument(2)), "instance void System.Threading.Thread::set_IsBackground(bool)");
        self.with_type(body.push(argument(0)), BOX, Type::NATIVE_INT);
        self.invoke(body, "instance void System.Threading.Thread::Start(object)");
    }

    /// Part of the image's initialiser, so that the answer is a constant to the runtime's compiler.
    pub(super) fn detect_mono(&mut self, body: &mut Body) {
        let Some(field) = self.runtime.is_mono else { return };
        body.with(LDSTR, self.assembly.item(Item::Text("Mono.Runtime".to_owned())));
        self.invoke(body, "class System.Type System.Type::GetType(string)");
        body.op(LDNULL).op(CGT_UN).with(STSFLD, Token::Field(field));
    }

    /// `refuse` gets the message on the stack, and must not fall through.
    pub(super) fn refuse_32_bits(&mut self, body: &mut Body, refuse: impl FnOnce(&mut Self, &mut Body)) {
        let is_wide = body.new_label();
        self.invoke(body, "int32 System.IntPtr::get_Size()");
        let message = format!("{} is C code for 64-bit pointers, and cannot run in a 32-bit process", self.inputs.name);
        body.push(Op::Int(8)).push(Op::Branch(BEQ, is_wide)).with(LDSTR, self.assembly.item(Item::Text(message)));
        refuse(self, body);
        body.push(Op::Label(is_wide));
    }

    /// Makes the image before any C code is compiled, which then needs no check that it exists.
    pub(super) fn load_image(&mut self, body: &mut Body) {
        let load = self
            .add_method(self.image_class, "load", MethodSignature::new(&[], Type::VOID), |_, body| _ = body.op(RET));
        self.assembly.method(load).compilation = Compilation::NeverInlined;
        body.with(CALL, Token::Method(load));
    }

    pub(super) fn add_entry_point(&mut self) {
        let arguments = Type::Array(Box::new(Type::Primitive(Primitive::String)));
        let main = self.add_support(
            "Main",
            MethodSignature::new(&[arguments], Type::INT),
            Compilation::Unoptimized,
            |this, body| {
                this.refuse_32_bits(body, |this, body| {
                    let message = body.new_local(Type::Primitive(Primitive::String));
                    this.invoke(
                        body.push(Op::Store(message)),
                        "class System.IO.TextWriter System.Console::get_Error()",
                    );
                    this.invoke(body.push(Op::Load(message)), "instance void System.IO.TextWriter::WriteLine(string)");
                    body.push(Op::Int(1)).op(RET);
                });
                this.load_image(body);
                this.call_named(body, START_PROGRAM, &Signature::new(&[], Some(I32)));
                body.op(RET);
            },
        );
        self.assembly.entry = Some(main);
    }
}
