# What compilers and people write, beyond the forms that the printer uses.
start:
	mov	%eax, %ebx
	MOV	%RAX, (%RBX)
	mov	$1, %al
	mov	$1, %rax
	mov	$0xffffffff, %eax
	mov	$0xffffffff, %rax
	mov	$-1, %r9
	mov	$'a', %ah
	movzbl	%ah, %ecx
	movzx	%al, %eax
	movsx	%eax, %rax
	movsxd	%eax, %rax
	andl	$0xfffffff0, %eax
	andw	$0xfff0, %ax
	addb	$200, %al
	add	$1000, %rax
	leal	0xd76aa478(%rax,%r10), %eax
	mov	( %rax , %rbx , 4 ), %eax
	mov	(,%rbx,8), %eax
	mov	(2+3)*4(%rax), %eax
	mov	(8), %eax
	mov	%fs:0, %rax
	mov	%ds:(%rax), %eax
	mov	%ds:(%rbp), %eax
	mov	0x123456789, %eax
	movq	%xmm0, %rax
	movq	(%rax), %xmm0
	movq	%mm1, %mm2
	vmovq	%xmm8, %xmm0
	vmovaps	%ymm9, %ymm1
	{vex3} vmovaps %xmm1, %xmm2
	{disp32} mov 1(%rax), %eax
	xchg	%eax, %eax
	xchg	%ax, %ax
	xchg	%rax, %rax
	xchg	%r8, %rax
	xchg	(%rax), %ebx
	push	$1
	push	$1000
	push	(%rax)
	shll	$1, (%rax)
	sar	%cl, %eax
	lock; xaddl %eax, (%rdi)
	lock cmpxchgw %ax, %fs:(%rdi)
	rep movsb
	rep stosw
	rep;movsq (%rsi), %es:(%rdi)
	repnz scasb
	rep ret
	rep bsfl %eax, %eax
	notrack jmp *%rax
	jmp	*8(%rax)
	call	*table(,%rax,8)
	jmp	*table
	jnae	start
	jz	1f
1:	setnle	%al
	cmovnb	%eax, %ebx
	cvtsi2sd %eax, %xmm0
	cvtsi2sdq (%rax), %xmm0
	vcvtpd2ps %ymm0, %xmm1
	cmpnltsd %xmm1, %xmm0
	pmovmskb %xmm0, %rax
	fsub	%st(1), %st
	fsub	%st, %st(1)
	fdivrp	%st, %st(2)
	fstcw	%fs:(%r8)
	inb	(%dx), %al
	outb	%al, $0x80
	int	$3
	enter	$16, $1
	nopw	%cs:0(%rax,%rax,1)
	.p2align 4

# Relocations.
	call	f
	call	f@PLT
	call	f+4
	jmp	f
	jne	f@PLT
	.globl	exported
exported:
	jmp	exported@PLT
	jmp	exported
	mov	x(%rip), %eax
	movl	$x, y+4(%rip)
	movq	$x+8, y(%rax)
	mov	$x, %eax
	mov	$x, %rax
	movabs	$x, %rax
	movabs	x, %al
	cmpb	$1, x(%rip)
	push	$x
	leal	x(%rax), %eax
	leaq	x(%rax), %rax
	movq	x@GOTPCREL(%rip), %rax
	movl	x@GOTPCREL(%rip), %eax
	addq	x@GOTPCREL(%rip), %rax
	cmpq	%rax, x@GOTPCREL(%rip)
	cmpq	$0, x@GOTPCREL(%rip)
	movq	x@GOTPCREL(%rip), %xmm0
	call	*f@GOTPCREL(%rip)
	movabs	$x@GOTOFF, %rax
	movabs	$f@PLTOFF, %rax
	movabs	$x@GOT, %rax
	movl	%fs:t@tpoff, %eax
	movq	t@gottpoff(%rip), %rax
	data16 leaq t@tlsgd(%rip), %rdi
	.value	0x6666
	rex64
	call	__tls_get_addr@PLT
	leaq	t@tlsld(%rip), %rdi
	movl	4+t@dtpoff(%rax), %eax
	leaq	t@tlsdesc(%rip), %rax
	call	*t@tlscall(%rax)
