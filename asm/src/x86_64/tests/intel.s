	.intel_syntax noprefix
start:
	mov	eax, ebx
	mov	rax, -1
	mov	rax, 1 << 40
	mov	eax, 2 * 3 + 4
	mov	BYTE PTR [rax], 1
	mov	qword ptr [rbp - 8], rax
	mov	eax, DWORD PTR -20[rbp]
	mov	eax, [rax + 4*rcx + 8]
	mov	eax, [rcx*4 + rax - 2*8]
	mov	eax, [rax][rbx]
	mov	eax, [rax + rsp]
	mov	eax, [0 + rax*8]
	mov	eax, [eax + ebx]
	mov	eax, [1234]
	mov	rax, QWORD PTR fs:40
	mov	rax, qword ptr fs:[0]
	mov	DWORD PTR ds:0, 0
	mov	eax, x
	mov	eax, DWORD PTR x+4
	mov	eax, DWORD PTR x[rip+4]
	mov	rax, qword ptr [rip + x@GOTPCREL]
	mov	eax, DWORD PTR fs:t@tpoff
	mov	edi, OFFSET FLAT:x+8
	mov	edi, offset x
	mov	QWORD PTR y[rip], OFFSET FLAT:x
	movabs	rax, 0x123456789
	lea	rdi, x[rip]
	lea	rax, [rip + start]
	movzx	eax, byte ptr [rax]
	movzx	eax, WORD PTR [rax]
	movsx	rax, eax
	movsxd	rax, dword ptr [rax]
	movsxd	rax, [rax]
	movzb	rax, al
	imul	eax, dword ptr [rax], 100
	imul	eax, 5
	shl	eax
	sar	dword ptr [rax], cl
	push	1
	push	[rax]
	push	offset x
	cdq
	cqo
	cdqe
	rep stosd
	rep movsq
	rep movsb es:[rdi], [rsi]
	rep stosq qword ptr es:[rdi], rax
	movsd
	movsd	xmm0, qword ptr [rax]
	cvtsi2sd xmm0, dword ptr [rax]
	crc32	eax, byte ptr [rax]
	crc32	rax, rbx
	pinsrw	xmm0, word ptr [rax], 1
	vaddps	ymm0, ymm1, YMMWORD PTR [rax]
	vcvtpd2ps xmm0, ymmword ptr [rax]
	vpmovzxbw ymm0, xmmword ptr [rax]
	vgatherdps ymm0, DWORD PTR [rax + ymm1*4], ymm2
	fld	tbyte ptr [rax]
	fld	QWORD PTR [rax]
	fild	qword ptr [rax]
	fsub	st, st(1)
	fsub	st(1), st
	fsubp	st(1), st
	fdivrp	st(1), st
	fsubp
	enter	16, 1
	call	f
	call	f@PLT
	call	rax
	call	qword ptr [rax]
	call	[QWORD PTR f@GOTPCREL[rip]]
	jmp	[QWORD PTR x[0+rax*8]]
	jmp	short 1f
1:	jne	start
	lock xadd dword ptr [rdi], eax
	ret
	.att_syntax
	movl	$1, %eax
