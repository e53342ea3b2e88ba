/* The MMX intrinsics, and the macros with which this header and the SSE ones define theirs.
 *
 * An intrinsic is an inline function around one instruction, or around a vector operator where C
 * has one. MMX values live in the low halves of SSE registers, so they never disturb the x87. */
#ifndef __RCC_MMINTRIN_H
#define __RCC_MMINTRIN_H
#ifndef __x86_64__
#error "the MMX and SSE intrinsics are only for x86-64"
#endif

typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));
typedef unsigned long long __rcc_u64;

#define __RCC_INTRINSIC                                                                            \
  extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __artificial__))
#define __RCC_OPERATOR(T, name, Lanes, op)                                                         \
  __RCC_INTRINSIC T name(T __a, T __b) { return (T)((Lanes)__a op(Lanes) __b); }
#define __RCC_BINARY(T, name, instruction)                                                         \
  __RCC_INTRINSIC T name(T __a, T __b) {                                                           \
    __asm__(instruction " %1, %0" : "+x"(__a) : "x"(__b));                                         \
    return __a;                                                                                    \
  }
#define __RCC_SHIFT(T, by_vector, by_integer, instruction)                                         \
  __RCC_BINARY(T, by_vector, instruction)                                                          \
  __RCC_INTRINSIC T by_integer(T __a, int __count) {                                               \
    __asm__(instruction " %1, %0" : "+x"(__a) : "Nx"((__rcc_u64)(unsigned)__count));               \
    return __a;                                                                                    \
  }
#define __RCC_PACK(name, instruction)                                                              \
  __RCC_INTRINSIC __m64 name(__m64 __a, __m64 __b) {                                               \
    __asm__("punpcklqdq %1, %0; " instruction " %0, %0" : "+x"(__a) : "x"(__b));                   \
    return __a;                                                                                    \
  }
#define __RCC_UNPACK_HIGH(name, instruction)                                                       \
  __RCC_INTRINSIC __m64 name(__m64 __a, __m64 __b) {                                               \
    __asm__(instruction " %1, %0; psrldq $8, %0" : "+x"(__a) : "x"(__b));                          \
    return __a;                                                                                    \
  }

__RCC_INTRINSIC void _mm_empty(void) {}

/* Arithmetic, logic and comparisons. */
__RCC_BINARY(__m64, _mm_add_pi8, "paddb")
__RCC_BINARY(__m64, _mm_add_pi16, "paddw")
__RCC_BINARY(__m64, _mm_add_pi32, "paddd")
__RCC_BINARY(__m64, _mm_adds_pi8, "paddsb")
__RCC_BINARY(__m64, _mm_adds_pi16, "paddsw")
__RCC_BINARY(__m64, _mm_adds_pu8, "paddusb")
__RCC_BINARY(__m64, _mm_adds_pu16, "paddusw")
__RCC_BINARY(__m64, _mm_sub_pi8, "psubb")
__RCC_BINARY(__m64, _mm_sub_pi16, "psubw")
__RCC_BINARY(__m64, _mm_sub_pi32, "psubd")
__RCC_BINARY(__m64, _mm_subs_pi8, "psubsb")
__RCC_BINARY(__m64, _mm_subs_pi16, "psubsw")
__RCC_BINARY(__m64, _mm_subs_pu8, "psubusb")
__RCC_BINARY(__m64, _mm_subs_pu16, "psubusw")
__RCC_BINARY(__m64, _mm_madd_pi16, "pmaddwd")
__RCC_BINARY(__m64, _mm_mulhi_pi16, "pmulhw")
__RCC_BINARY(__m64, _mm_mullo_pi16, "pmullw")
__RCC_BINARY(__m64, _mm_cmpeq_pi8, "pcmpeqb")
__RCC_BINARY(__m64, _mm_cmpeq_pi16, "pcmpeqw")
__RCC_BINARY(__m64, _mm_cmpeq_pi32, "pcmpeqd")
__RCC_BINARY(__m64, _mm_cmpgt_pi8, "pcmpgtb")
__RCC_BINARY(__m64, _mm_cmpgt_pi16, "pcmpgtw")
__RCC_BINARY(__m64, _mm_cmpgt_pi32, "pcmpgtd")
__RCC_BINARY(__m64, _mm_unpacklo_pi8, "punpcklbw")
__RCC_BINARY(__m64, _mm_unpacklo_pi16, "punpcklwd")
__RCC_BINARY(__m64, _mm_unpacklo_pi32, "punpckldq")
__RCC_BINARY(__m64, _mm_add_si64, "paddq")
__RCC_BINARY(__m64, _mm_sub_si64, "psubq")
__RCC_BINARY(__m64, _mm_and_si64, "pand")
__RCC_BINARY(__m64, _mm_andnot_si64, "pandn")
__RCC_BINARY(__m64, _mm_or_si64, "por")
__RCC_BINARY(__m64, _mm_xor_si64, "pxor")
__RCC_SHIFT(__m64, _mm_sll_pi16, _mm_slli_pi16, "psllw")
__RCC_SHIFT(__m64, _mm_sll_pi32, _mm_slli_pi32, "pslld")
__RCC_SHIFT(__m64, _mm_sll_si64, _mm_slli_si64, "psllq")
__RCC_SHIFT(__m64, _mm_srl_pi16, _mm_srli_pi16, "psrlw")
__RCC_SHIFT(__m64, _mm_srl_pi32, _mm_srli_pi32, "psrld")
__RCC_SHIFT(__m64, _mm_srl_si64, _mm_srli_si64, "psrlq")
__RCC_SHIFT(__m64, _mm_sra_pi16, _mm_srai_pi16, "psraw")
__RCC_SHIFT(__m64, _mm_sra_pi32, _mm_srai_pi32, "psrad")
__RCC_PACK(_mm_packs_pi16, "packsswb")
__RCC_PACK(_mm_packs_pi32, "packssdw")
__RCC_PACK(_mm_packs_pu16, "packuswb")
__RCC_UNPACK_HIGH(_mm_unpackhi_pi8, "punpcklbw")
__RCC_UNPACK_HIGH(_mm_unpackhi_pi16, "punpcklwd")
__RCC_UNPACK_HIGH(_mm_unpackhi_pi32, "punpckldq")

/* To and from integers. */
__RCC_INTRINSIC __m64 _mm_cvtsi64_m64(long long __a) { return (__m64)__a; }
__RCC_INTRINSIC long long _mm_cvtm64_si64(__m64 __a) { return (long long)__a; }
__RCC_INTRINSIC __m64 _mm_cvtsi32_si64(int __a) { return (__m64)(__rcc_u64)(unsigned)__a; }
__RCC_INTRINSIC int _mm_cvtsi64_si32(__m64 __a) { return (int)(long long)__a; }
__RCC_INTRINSIC __m64 _mm_setzero_si64(void) { return (__m64)(__rcc_u64)0; }
__RCC_INTRINSIC __m64 _mm_set_pi32(int __e1, int __e0) {
  return (__m64)((__rcc_u64)__e1 << 32 | (unsigned)__e0);
}
#define __RCC_JOIN(Part, high, low) ((unsigned)(Part)(high) << 8 * sizeof(Part) | (Part)(low))
__RCC_INTRINSIC __m64 _mm_set_pi16(short __e3, short __e2, short __e1, short __e0) {
  return _mm_set_pi32(__RCC_JOIN(unsigned short, __e3, __e2),
                      __RCC_JOIN(unsigned short, __e1, __e0));
}
__RCC_INTRINSIC __m64 _mm_set_pi8(char __e7, char __e6, char __e5, char __e4, char __e3, char __e2,
                                  char __e1, char __e0) {
  return _mm_set_pi16(__RCC_JOIN(unsigned char, __e7, __e6), __RCC_JOIN(unsigned char, __e5, __e4),
                      __RCC_JOIN(unsigned char, __e3, __e2), __RCC_JOIN(unsigned char, __e1, __e0));
}
__RCC_INTRINSIC __m64 _mm_setr_pi32(int __e0, int __e1) { return _mm_set_pi32(__e1, __e0); }
__RCC_INTRINSIC __m64 _mm_setr_pi16(short __e0, short __e1, short __e2, short __e3) {
  return _mm_set_pi16(__e3, __e2, __e1, __e0);
}
__RCC_INTRINSIC __m64 _mm_setr_pi8(char __e0, char __e1, char __e2, char __e3, char __e4, char __e5,
                                   char __e6, char __e7) {
  return _mm_set_pi8(__e7, __e6, __e5, __e4, __e3, __e2, __e1, __e0);
}
__RCC_INTRINSIC __m64 _mm_set1_pi32(int __a) { return _mm_set_pi32(__a, __a); }
__RCC_INTRINSIC __m64 _mm_set1_pi16(short __a) {
  return (__m64)((unsigned short)__a * (~(__rcc_u64)0 / 0xffff));
}
__RCC_INTRINSIC __m64 _mm_set1_pi8(char __a) {
  return (__m64)((unsigned char)__a * (~(__rcc_u64)0 / 0xff));
}

/* Older names. */
#define _mm_cvtsi64x_si64 _mm_cvtsi64_m64
#define _mm_set_pi64x _mm_cvtsi64_m64
#define _mm_cvtsi64_si64x _mm_cvtm64_si64
#define _m_empty _mm_empty
#define _m_from_int _mm_cvtsi32_si64
#define _m_from_int64 _mm_cvtsi64_m64
#define _m_to_int _mm_cvtsi64_si32
#define _m_to_int64 _mm_cvtm64_si64
#define _m_paddb _mm_add_pi8
#define _m_paddw _mm_add_pi16
#define _m_paddd _mm_add_pi32
#define _m_paddsb _mm_adds_pi8
#define _m_paddsw _mm_adds_pi16
#define _m_paddusb _mm_adds_pu8
#define _m_paddusw _mm_adds_pu16
#define _m_psubb _mm_sub_pi8
#define _m_psubw _mm_sub_pi16
#define _m_psubd _mm_sub_pi32
#define _m_psubsb _mm_subs_pi8
#define _m_psubsw _mm_subs_pi16
#define _m_psubusb _mm_subs_pu8
#define _m_psubusw _mm_subs_pu16
#define _m_pmaddwd _mm_madd_pi16
#define _m_pmulhw _mm_mulhi_pi16
#define _m_pmullw _mm_mullo_pi16
#define _m_pcmpeqb _mm_cmpeq_pi8
#define _m_pcmpeqw _mm_cmpeq_pi16
#define _m_pcmpeqd _mm_cmpeq_pi32
#define _m_pcmpgtb _mm_cmpgt_pi8
#define _m_pcmpgtw _mm_cmpgt_pi16
#define _m_pcmpgtd _mm_cmpgt_pi32
#define _m_punpcklbw _mm_unpacklo_pi8
#define _m_punpcklwd _mm_unpacklo_pi16
#define _m_punpckldq _mm_unpacklo_pi32
#define _m_pand _mm_and_si64
#define _m_pandn _mm_andnot_si64
#define _m_por _mm_or_si64
#define _m_pxor _mm_xor_si64
#define _m_packsswb _mm_packs_pi16
#define _m_packssdw _mm_packs_pi32
#define _m_packuswb _mm_packs_pu16
#define _m_punpckhbw _mm_unpackhi_pi8
#define _m_punpckhwd _mm_unpackhi_pi16
#define _m_punpckhdq _mm_unpackhi_pi32
#define _m_psllw _mm_sll_pi16
#define _m_psllwi _mm_slli_pi16
#define _m_pslld _mm_sll_pi32
#define _m_pslldi _mm_slli_pi32
#define _m_psllq _mm_sll_si64
#define _m_psllqi _mm_slli_si64
#define _m_psrlw _mm_srl_pi16
#define _m_psrlwi _mm_srli_pi16
#define _m_psrld _mm_srl_pi32
#define _m_psrldi _mm_srli_pi32
#define _m_psrlq _mm_srl_si64
#define _m_psrlqi _mm_srli_si64
#define _m_psraw _mm_sra_pi16
#define _m_psrawi _mm_srai_pi16
#define _m_psrad _mm_sra_pi32
#define _m_psradi _mm_srai_pi32
#endif
