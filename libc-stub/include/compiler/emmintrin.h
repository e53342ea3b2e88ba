/* The SSE2 intrinsics. */
#ifndef __RCC_EMMINTRIN_H
#define __RCC_EMMINTRIN_H
#include <xmmintrin.h>

typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __v2df __attribute__((__vector_size__(16)));
typedef long long __v2di __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned __v4su __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));

/* Arithmetic, logic and comparisons on doubles. */
__RCC_OPERATOR(__m128d, _mm_add_pd, __m128d, +)
__RCC_OPERATOR(__m128d, _mm_sub_pd, __m128d, -)
__RCC_OPERATOR(__m128d, _mm_mul_pd, __m128d, *)
__RCC_OPERATOR(__m128d, _mm_div_pd, __m128d, /)
__RCC_OPERATOR(__m128d, _mm_and_pd, __v2du, &)
__RCC_OPERATOR(__m128d, _mm_or_pd, __v2du, |)
__RCC_OPERATOR(__m128d, _mm_xor_pd, __v2du, ^)
__RCC_BINARY(__m128d, _mm_andnot_pd, "andnpd")
__RCC_BINARY(__m128d, _mm_add_sd, "addsd")
__RCC_BINARY(__m128d, _mm_sub_sd, "subsd")
__RCC_BINARY(__m128d, _mm_mul_sd, "mulsd")
__RCC_BINARY(__m128d, _mm_div_sd, "divsd")
__RCC_BINARY(__m128d, _mm_min_pd, "minpd")
__RCC_BINARY(__m128d, _mm_min_sd, "minsd")
__RCC_BINARY(__m128d, _mm_max_pd, "maxpd")
__RCC_BINARY(__m128d, _mm_max_sd, "maxsd")
__RCC_BINARY(__m128d, _mm_cmpeq_pd, "cmpeqpd")
__RCC_BINARY(__m128d, _mm_cmpeq_sd, "cmpeqsd")
__RCC_BINARY(__m128d, _mm_cmpneq_pd, "cmpneqpd")
__RCC_BINARY(__m128d, _mm_cmpneq_sd, "cmpneqsd")
__RCC_BINARY(__m128d, _mm_cmplt_pd, "cmpltpd")
__RCC_BINARY(__m128d, _mm_cmplt_sd, "cmpltsd")
__RCC_BINARY(__m128d, _mm_cmple_pd, "cmplepd")
__RCC_BINARY(__m128d, _mm_cmple_sd, "cmplesd")
__RCC_BINARY(__m128d, _mm_cmpnlt_pd, "cmpnltpd")
__RCC_BINARY(__m128d, _mm_cmpnlt_sd, "cmpnltsd")
__RCC_BINARY(__m128d, _mm_cmpnle_pd, "cmpnlepd")
__RCC_BINARY(__m128d, _mm_cmpnle_sd, "cmpnlesd")
__RCC_BINARY(__m128d, _mm_cmpord_pd, "cmpordpd")
__RCC_BINARY(__m128d, _mm_cmpord_sd, "cmpordsd")
__RCC_BINARY(__m128d, _mm_cmpunord_pd, "cmpunordpd")
__RCC_BINARY(__m128d, _mm_cmpunord_sd, "cmpunordsd")
__RCC_BINARY(__m128d, _mm_unpackhi_pd, "unpckhpd")
__RCC_BINARY(__m128d, _mm_unpacklo_pd, "unpcklpd")
__RCC_BINARY(__m128d, _mm_move_sd, "movsd")
__RCC_MIRRORED(__m128d, _mm_cmpgt_pd, _mm_cmplt_pd(__b, __a))
__RCC_MIRRORED(__m128d, _mm_cmpge_pd, _mm_cmple_pd(__b, __a))
__RCC_MIRRORED(__m128d, _mm_cmpngt_pd, _mm_cmpnlt_pd(__b, __a))
__RCC_MIRRORED(__m128d, _mm_cmpnge_pd, _mm_cmpnle_pd(__b, __a))
__RCC_MIRRORED(__m128d, _mm_cmpgt_sd, _mm_move_sd(__a, _mm_cmplt_sd(__b, __a)))
__RCC_MIRRORED(__m128d, _mm_cmpge_sd, _mm_move_sd(__a, _mm_cmple_sd(__b, __a)))
__RCC_MIRRORED(__m128d, _mm_cmpngt_sd, _mm_move_sd(__a, _mm_cmpnlt_sd(__b, __a)))
__RCC_MIRRORED(__m128d, _mm_cmpnge_sd, _mm_move_sd(__a, _mm_cmpnle_sd(__b, __a)))
__RCC_RELATION(__m128d, _mm_comieq_sd, "comisd", __zero & !__parity)
__RCC_RELATION(__m128d, _mm_comineq_sd, "comisd", (!__zero) | __parity)
__RCC_RELATION(__m128d, _mm_comilt_sd, "comisd", __carry & !__parity)
__RCC_RELATION(__m128d, _mm_comile_sd, "comisd", (__carry | __zero) & !__parity)
__RCC_RELATION(__m128d, _mm_comigt_sd, "comisd", !(__carry | __zero))
__RCC_RELATION(__m128d, _mm_comige_sd, "comisd", !__carry)
__RCC_RELATION(__m128d, _mm_ucomieq_sd, "ucomisd", __zero & !__parity)
__RCC_RELATION(__m128d, _mm_ucomineq_sd, "ucomisd", (!__zero) | __parity)
__RCC_RELATION(__m128d, _mm_ucomilt_sd, "ucomisd", __carry & !__parity)
__RCC_RELATION(__m128d, _mm_ucomile_sd, "ucomisd", (__carry | __zero) & !__parity)
__RCC_RELATION(__m128d, _mm_ucomigt_sd, "ucomisd", !(__carry | __zero))
__RCC_RELATION(__m128d, _mm_ucomige_sd, "ucomisd", !__carry)
__RCC_BINARY(__m128d, _mm_sqrt_sd, "sqrtsd")
__RCC_CONVERT(__m128d, _mm_sqrt_pd, __m128d, "sqrtpd")

/* The same on integers. */
__RCC_OPERATOR(__m128i, _mm_add_epi8, __v16qu, +)
__RCC_OPERATOR(__m128i, _mm_add_epi16, __v8hu, +)
__RCC_OPERATOR(__m128i, _mm_add_epi32, __v4su, +)
__RCC_OPERATOR(__m128i, _mm_add_epi64, __v2du, +)
__RCC_OPERATOR(__m128i, _mm_sub_epi8, __v16qu, -)
__RCC_OPERATOR(__m128i, _mm_sub_epi16, __v8hu, -)
__RCC_OPERATOR(__m128i, _mm_sub_epi32, __v4su, -)
__RCC_OPERATOR(__m128i, _mm_sub_epi64, __v2du, -)
__RCC_OPERATOR(__m128i, _mm_mullo_epi16, __v8hu, *)
__RCC_OPERATOR(__m128i, _mm_and_si128, __v2du, &)
__RCC_OPERATOR(__m128i, _mm_or_si128, __v2du, |)
__RCC_OPERATOR(__m128i, _mm_xor_si128, __v2du, ^)
__RCC_BINARY(__m128i, _mm_andnot_si128, "pandn")
__RCC_BINARY(__m128i, _mm_mul_epu32, "pmuludq")
__RCC_BINARY(__m128i, _mm_adds_epi8, "paddsb")
__RCC_BINARY(__m128i, _mm_adds_epi16, "paddsw")
__RCC_BINARY(__m128i, _mm_adds_epu8, "paddusb")
__RCC_BINARY(__m128i, _mm_adds_epu16, "paddusw")
__RCC_BINARY(__m128i, _mm_subs_epi8, "psubsb")
__RCC_BINARY(__m128i, _mm_subs_epi16, "psubsw")
__RCC_BINARY(__m128i, _mm_subs_epu8, "psubusb")
__RCC_BINARY(__m128i, _mm_subs_epu16, "psubusw")
__RCC_BINARY(__m128i, _mm_madd_epi16, "pmaddwd")
__RCC_BINARY(__m128i, _mm_mulhi_epi16, "pmulhw")
__RCC_BINARY(__m128i, _mm_cmpeq_epi8, "pcmpeqb")
__RCC_BINARY(__m128i, _mm_cmpeq_epi16, "pcmpeqw")
__RCC_BINARY(__m128i, _mm_cmpeq_epi32, "pcmpeqd")
__RCC_BINARY(__m128i, _mm_cmpgt_epi8, "pcmpgtb")
__RCC_BINARY(__m128i, _mm_cmpgt_epi16, "pcmpgtw")
__RCC_BINARY(__m128i, _mm_cmpgt_epi32, "pcmpgtd")
__RCC_BINARY(__m128i, _mm_unpacklo_epi8, "punpcklbw")
__RCC_BINARY(__m128i, _mm_unpacklo_epi16, "punpcklwd")
__RCC_BINARY(__m128i, _mm_unpacklo_epi32, "punpckldq")
__RCC_BINARY(__m128i, _mm_avg_epu8, "pavgb")
__RCC_BINARY(__m128i, _mm_avg_epu16, "pavgw")
__RCC_BINARY(__m128i, _mm_max_epi16, "pmaxsw")
__RCC_BINARY(__m128i, _mm_max_epu8, "pmaxub")
__RCC_BINARY(__m128i, _mm_min_epi16, "pminsw")
__RCC_BINARY(__m128i, _mm_min_epu8, "pminub")
__RCC_BINARY(__m128i, _mm_mulhi_epu16, "pmulhuw")
__RCC_BINARY(__m128i, _mm_sad_epu8, "psadbw")
__RCC_BINARY(__m128i, _mm_unpacklo_epi64, "punpcklqdq")
__RCC_BINARY(__m128i, _mm_unpackhi_epi8, "punpckhbw")
__RCC_BINARY(__m128i, _mm_unpackhi_epi16, "punpckhwd")
__RCC_BINARY(__m128i, _mm_unpackhi_epi32, "punpckhdq")
__RCC_BINARY(__m128i, _mm_unpackhi_epi64, "punpckhqdq")
__RCC_BINARY(__m128i, _mm_packs_epi16, "packsswb")
__RCC_BINARY(__m128i, _mm_packs_epi32, "packssdw")
__RCC_BINARY(__m128i, _mm_packus_epi16, "packuswb")
__RCC_BINARY(__m64, _mm_mul_su32, "pmuludq")
__RCC_MIRRORED(__m128i, _mm_cmplt_epi8, _mm_cmpgt_epi8(__b, __a))
__RCC_MIRRORED(__m128i, _mm_cmplt_epi16, _mm_cmpgt_epi16(__b, __a))
__RCC_MIRRORED(__m128i, _mm_cmplt_epi32, _mm_cmpgt_epi32(__b, __a))
__RCC_SHIFT(__m128i, _mm_sll_epi16, _mm_slli_epi16, "psllw")
__RCC_SHIFT(__m128i, _mm_sll_epi32, _mm_slli_epi32, "pslld")
__RCC_SHIFT(__m128i, _mm_sll_epi64, _mm_slli_epi64, "psllq")
__RCC_SHIFT(__m128i, _mm_srl_epi16, _mm_srli_epi16, "psrlw")
__RCC_SHIFT(__m128i, _mm_srl_epi32, _mm_srli_epi32, "psrld")
__RCC_SHIFT(__m128i, _mm_srl_epi64, _mm_srli_epi64, "psrlq")
__RCC_SHIFT(__m128i, _mm_sra_epi16, _mm_srai_epi16, "psraw")
__RCC_SHIFT(__m128i, _mm_sra_epi32, _mm_srai_epi32, "psrad")

/* Shuffles. */
#define _MM_SHUFFLE2(e1, e0) ((e1) << 1 | (e0))
#define _mm_shuffle_pd(a, b, order) __RCC_COMBINE(__m128d, "shufpd", a, "x", (__m128d)(b), order)
#define _mm_shuffle_epi32(a, order) __RCC_PERMUTE(__m128i, "pshufd", (__m128i)(a), order)
#define _mm_shufflelo_epi16(a, order) __RCC_PERMUTE(__m128i, "pshuflw", (__m128i)(a), order)
#define _mm_shufflehi_epi16(a, order) __RCC_PERMUTE(__m128i, "pshufhw", (__m128i)(a), order)
#define _mm_extract_epi16(a, index) __RCC_EXTRACT((__m128i)(a), (index) & 7)
#define _mm_insert_epi16(a, value, index)                                                          \
  __RCC_COMBINE(__m128i, "pinsrw", a, "r", (int)(value), (index) & 7)
#define __RCC_SHIFT_BYTES(instruction, a, count)                                                   \
  __extension__({                                                                                  \
    __m128i __r;                                                                                   \
    __asm__(instruction " %2, %0" : "=x"(__r) : "0"((__m128i)(a)), "n"((count) & 255));            \
    __r;                                                                                           \
  })
#define _mm_slli_si128(a, count) __RCC_SHIFT_BYTES("pslldq", a, count)
#define _mm_srli_si128(a, count) __RCC_SHIFT_BYTES("psrldq", a, count)

/* Conversions. */
__RCC_INTRINSIC __m128 _mm_castpd_ps(__m128d __a) { return (__m128)__a; }
__RCC_INTRINSIC __m128i _mm_castpd_si128(__m128d __a) { return (__m128i)__a; }
__RCC_INTRINSIC __m128d _mm_castps_pd(__m128 __a) { return (__m128d)__a; }
__RCC_INTRINSIC __m128i _mm_castps_si128(__m128 __a) { return (__m128i)__a; }
__RCC_INTRINSIC __m128d _mm_castsi128_pd(__m128i __a) { return (__m128d)__a; }
__RCC_INTRINSIC __m128 _mm_castsi128_ps(__m128i __a) { return (__m128)__a; }
__RCC_CONVERT(__m128d, _mm_cvtepi32_pd, __m128i, "cvtdq2pd")
__RCC_CONVERT(__m128, _mm_cvtepi32_ps, __m128i, "cvtdq2ps")
__RCC_CONVERT(__m128i, _mm_cvtpd_epi32, __m128d, "cvtpd2dq")
__RCC_CONVERT(__m128i, _mm_cvttpd_epi32, __m128d, "cvttpd2dq")
__RCC_CONVERT(__m128i, _mm_cvtps_epi32, __m128, "cvtps2dq")
__RCC_CONVERT(__m128i, _mm_cvttps_epi32, __m128, "cvttps2dq")
__RCC_CONVERT(__m128, _mm_cvtpd_ps, __m128d, "cvtpd2ps")
__RCC_CONVERT(__m128d, _mm_cvtps_pd, __m128, "cvtps2pd")
__RCC_CONVERT(__m64, _mm_cvtpd_pi32, __m128d, "cvtpd2dq")
__RCC_CONVERT(__m64, _mm_cvttpd_pi32, __m128d, "cvttpd2dq")
__RCC_CONVERT(__m128d, _mm_cvtpi32_pd, __m64, "cvtdq2pd")
__RCC_CONVERT(double, _mm_cvtsd_f64, __m128d, "movaps")
__RCC_CONVERT(__m128i, _mm_move_epi64, __m128i, "movq")
__RCC_CONVERT(__m128i, _mm_movpi64_epi64, __m64, "movq")
__RCC_CONVERT(__m64, _mm_movepi64_pi64, __m128i, "movq")
__RCC_TO_INTEGER(int, _mm_cvtsd_si32, __m128d, "cvtsd2si")
__RCC_TO_INTEGER(long long, _mm_cvtsd_si64, __m128d, "cvtsd2si")
__RCC_TO_INTEGER(int, _mm_cvttsd_si32, __m128d, "cvttsd2si")
__RCC_TO_INTEGER(long long, _mm_cvttsd_si64, __m128d, "cvttsd2si")
__RCC_INTO_LOW(__m128d, _mm_cvtsi32_sd, int, "r", "cvtsi2sd")
__RCC_INTO_LOW(__m128d, _mm_cvtsi64_sd, long long, "r", "cvtsi2sd")
__RCC_TO_INTEGER(int, _mm_movemask_pd, __m128d, "movmskpd")
__RCC_INTO_LOW(__m128, _mm_cvtsd_ss, __m128d, "x", "cvtsd2ss")
__RCC_INTO_LOW(__m128d, _mm_cvtss_sd, __m128, "x", "cvtss2sd")
__RCC_TO_INTEGER(int, _mm_movemask_epi8, __m128i, "pmovmskb")
__RCC_TO_INTEGER(int, _mm_cvtsi128_si32, __m128i, "movd")
__RCC_TO_INTEGER(long long, _mm_cvtsi128_si64, __m128i, "movq")
__RCC_INTRINSIC __m128i _mm_cvtsi32_si128(int __a) {
  __m128i __r;
  __asm__("movd %1, %0" : "=x"(__r) : "r"(__a));
  return __r;
}
__RCC_INTRINSIC __m128i _mm_cvtsi64_si128(long long __a) {
  __m128i __r;
  __asm__("movq %1, %0" : "=x"(__r) : "r"(__a));
  return __r;
}

/* Making vectors. */
__RCC_INTRINSIC __m128i _mm_setzero_si128(void) { return (__m128i)_mm_setzero_ps(); }
__RCC_INTRINSIC __m128d _mm_setzero_pd(void) { return (__m128d)_mm_setzero_ps(); }
__RCC_INTRINSIC __m128i _mm_undefined_si128(void) { return _mm_setzero_si128(); }
__RCC_INTRINSIC __m128d _mm_undefined_pd(void) { return _mm_setzero_pd(); }
__RCC_INTRINSIC __m128i _mm_set_epi64x(long long __e1, long long __e0) {
  return (__m128i)__rcc_join(__e1, __e0);
}
__RCC_INTRINSIC __m128i _mm_set_epi64(__m64 __e1, __m64 __e0) {
  return (__m128i)__rcc_join((__rcc_u64)__e1, (__rcc_u64)__e0);
}
__RCC_INTRINSIC __m128i _mm_setr_epi64(__m64 __e0, __m64 __e1) { return _mm_set_epi64(__e1, __e0); }
__RCC_INTRINSIC __m128i _mm_set1_epi64x(long long __a) { return _mm_set_epi64x(__a, __a); }
__RCC_INTRINSIC __m128i _mm_set1_epi64(__m64 __a) { return _mm_set_epi64(__a, __a); }
__RCC_INTRINSIC __m128i _mm_set_epi32(int __e3, int __e2, int __e1, int __e0) {
  return _mm_set_epi64(_mm_set_pi32(__e3, __e2), _mm_set_pi32(__e1, __e0));
}
__RCC_INTRINSIC __m128i _mm_setr_epi32(int __e0, int __e1, int __e2, int __e3) {
  return _mm_set_epi32(__e3, __e2, __e1, __e0);
}
__RCC_INTRINSIC __m128i _mm_set1_epi32(int __a) { return _mm_set1_epi64(_mm_set1_pi32(__a)); }
__RCC_INTRINSIC __m128i _mm_set_epi16(short __e7, short __e6, short __e5, short __e4, short __e3,
                                      short __e2, short __e1, short __e0) {
  return _mm_set_epi64(_mm_set_pi16(__e7, __e6, __e5, __e4), _mm_set_pi16(__e3, __e2, __e1, __e0));
}
__RCC_INTRINSIC __m128i _mm_setr_epi16(short __e0, short __e1, short __e2, short __e3, short __e4,
                                       short __e5, short __e6, short __e7) {
  return _mm_set_epi16(__e7, __e6, __e5, __e4, __e3, __e2, __e1, __e0);
}
__RCC_INTRINSIC __m128i _mm_set1_epi16(short __a) { return _mm_set1_epi64(_mm_set1_pi16(__a)); }
__RCC_INTRINSIC __m128i _mm_set_epi8(char __e15, char __e14, char __e13, char __e12, char __e11,
                                     char __e10, char __e9, char __e8, char __e7, char __e6,
                                     char __e5, char __e4, char __e3, char __e2, char __e1,
                                     char __e0) {
  return _mm_set_epi64(_mm_set_pi8(__e15, __e14, __e13, __e12, __e11, __e10, __e9, __e8),
                       _mm_set_pi8(__e7, __e6, __e5, __e4, __e3, __e2, __e1, __e0));
}
__RCC_INTRINSIC __m128i _mm_setr_epi8(char __e0, char __e1, char __e2, char __e3, char __e4,
                                      char __e5, char __e6, char __e7, char __e8, char __e9,
                                      char __e10, char __e11, char __e12, char __e13, char __e14,
                                      char __e15) {
  return _mm_set_epi8(__e15, __e14, __e13, __e12, __e11, __e10, __e9, __e8, __e7, __e6, __e5, __e4,
                      __e3, __e2, __e1, __e0);
}
__RCC_INTRINSIC __m128i _mm_set1_epi8(char __a) { return _mm_set1_epi64(_mm_set1_pi8(__a)); }
__RCC_CONVERT(__m128d, _mm_set_sd, double, "movq")
__RCC_INTRINSIC __rcc_u64 __rcc_double_bits(double __a) {
  union {
    double __value;
    __rcc_u64 __bits;
  } __both;
  __both.__value = __a;
  return __both.__bits;
}
__RCC_INTRINSIC __m128d _mm_set_pd(double __e1, double __e0) {
  __m128d __r;
  if (__builtin_constant_p(__e1) && __builtin_constant_p(__e0))
    return (__m128d)__rcc_join(__rcc_double_bits(__e1), __rcc_double_bits(__e0));
  __r = _mm_set_sd(__e0);
  __asm__("unpcklpd %1, %0" : "+x"(__r) : "x"(__e1));
  return __r;
}
__RCC_INTRINSIC __m128d _mm_setr_pd(double __e0, double __e1) { return _mm_set_pd(__e1, __e0); }
__RCC_INTRINSIC __m128d _mm_set1_pd(double __a) { return _mm_set_pd(__a, __a); }

/* Loads and stores. */
__RCC_INTRINSIC __m128d _mm_load_pd(const double *__p) { return *(const __m128d *)__p; }
__RCC_INTRINSIC __m128d _mm_loadu_pd(const double *__p) { return *(const __m128d_u *)__p; }
__RCC_INTRINSIC __m128d _mm_load_sd(const double *__p) { return _mm_set_sd(__RCC_AT(double, __p)); }
__RCC_INTRINSIC __m128d _mm_load1_pd(const double *__p) {
  return _mm_set1_pd(__RCC_AT(double, __p));
}
__RCC_INTRINSIC __m128d _mm_loadr_pd(const double *__p) {
  return _mm_shuffle_pd(_mm_load_pd(__p), _mm_load_pd(__p), 1);
}
__RCC_INTRINSIC __m128d _mm_loadh_pd(__m128d __a, const double *__p) {
  return (__m128d)_mm_loadh_pi((__m128)__a, (const __m64 *)__p);
}
__RCC_INTRINSIC __m128d _mm_loadl_pd(__m128d __a, const double *__p) {
  return (__m128d)_mm_loadl_pi((__m128)__a, (const __m64 *)__p);
}
__RCC_INTRINSIC __m128i _mm_load_si128(const __m128i *__p) { return *__p; }
__RCC_INTRINSIC __m128i _mm_loadu_si128(const __m128i_u *__p) { return *__p; }
__RCC_INTRINSIC __m128i _mm_loadu_si64(const void *__p) {
  return (__m128i)_mm_load_sd((const double *)__p);
}
__RCC_INTRINSIC __m128i _mm_loadu_si32(const void *__p) {
  return _mm_cvtsi32_si128(__RCC_AT(int, __p));
}
__RCC_INTRINSIC __m128i _mm_loadu_si16(const void *__p) {
  return _mm_cvtsi32_si128(__RCC_AT(unsigned short, __p));
}
__RCC_INTRINSIC __m128i _mm_loadl_epi64(const __m128i_u *__p) { return _mm_loadu_si64(__p); }
__RCC_INTRINSIC void _mm_store_pd(double *__p, __m128d __a) { *(__m128d *)__p = __a; }
__RCC_INTRINSIC void _mm_storeu_pd(double *__p, __m128d __a) { *(__m128d_u *)__p = __a; }
__RCC_INTRINSIC void _mm_store_sd(double *__p, __m128d __a) {
  __RCC_AT(double, __p) = _mm_cvtsd_f64(__a);
}
__RCC_INTRINSIC void _mm_storeh_pd(double *__p, __m128d __a) {
  _mm_storeh_pi((__m64 *)__p, (__m128)__a);
}
__RCC_INTRINSIC void _mm_store1_pd(double *__p, __m128d __a) {
  _mm_store_pd(__p, _mm_unpacklo_pd(__a, __a));
}
__RCC_INTRINSIC void _mm_storer_pd(double *__p, __m128d __a) {
  _mm_store_pd(__p, _mm_shuffle_pd(__a, __a, 1));
}
__RCC_INTRINSIC void _mm_store_si128(__m128i *__p, __m128i __a) { *__p = __a; }
__RCC_INTRINSIC void _mm_storeu_si128(__m128i_u *__p, __m128i __a) { *__p = __a; }
__RCC_INTRINSIC void _mm_storeu_si64(void *__p, __m128i __a) {
  _mm_store_sd((double *)__p, (__m128d)__a);
}
__RCC_INTRINSIC void _mm_storeu_si32(void *__p, __m128i __a) {
  __RCC_AT(int, __p) = _mm_cvtsi128_si32(__a);
}
__RCC_INTRINSIC void _mm_storeu_si16(void *__p, __m128i __a) {
  __RCC_AT(short, __p) = (short)_mm_cvtsi128_si32(__a);
}
__RCC_INTRINSIC void _mm_storel_epi64(__m128i_u *__p, __m128i __a) { _mm_storeu_si64(__p, __a); }
__RCC_INTRINSIC void _mm_stream_pd(double *__p, __m128d __a) {
  _mm_stream_ps((float *)__p, (__m128)__a);
}
__RCC_INTRINSIC void _mm_stream_si128(__m128i *__p, __m128i __a) {
  __asm__("movntdq %1, %0" : "=m"(*__p) : "x"(__a));
}
__RCC_INTRINSIC void _mm_stream_si32(int *__p, int __a) {
  __asm__("movnti %1, %0" : "=m"(*__p) : "r"(__a));
}
__RCC_INTRINSIC void _mm_stream_si64(long long *__p, long long __a) {
  __asm__("movnti %1, %0" : "=m"(*__p) : "r"(__a));
}
__RCC_INTRINSIC void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
  __asm__ __volatile__("maskmovdqu %1, %0" : : "x"(__a), "x"(__mask), "D"(__p) : "memory");
}
__RCC_INTRINSIC void _mm_clflush(const void *__p) {
  __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory");
}
__RCC_INTRINSIC void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__RCC_INTRINSIC void _mm_mfence(void) { __asm__ __volatile__("mfence" : : : "memory"); }

/* Other names. */
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128
#define _mm_set_pd1 _mm_set1_pd
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd
#define _mm_storel_pd _mm_store_sd
#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#endif
