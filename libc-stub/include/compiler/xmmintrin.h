/* The SSE intrinsics. Those that take an immediate are macros, so that it is one at -O0 too. */
#ifndef __RCC_XMMINTRIN_H
#define __RCC_XMMINTRIN_H
#include <mmintrin.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef float __v4sf __attribute__((__vector_size__(16)));

#define __RCC_MIRRORED(T, name, result)                                                            \
  __RCC_INTRINSIC T name(T __a, T __b) { return result; }
#define __RCC_RELATION(T, name, instruction, holds)                                                \
  __RCC_INTRINSIC int name(T __a, T __b) {                                                         \
    int __zero, __carry, __parity;                                                                 \
    __asm__(instruction " %4, %3"                                                                  \
            : "=@ccz"(__zero), "=@ccc"(__carry), "=@ccp"(__parity)                                 \
            : "x"(__a), "x"(__b));                                                                 \
    return holds;                                                                                  \
  }
#define __RCC_CONVERT(To, name, From, instruction)                                                 \
  __RCC_INTRINSIC To name(From __a) {                                                              \
    To __r;                                                                                        \
    __asm__(instruction " %1, %0" : "=x"(__r) : "x"(__a));                                         \
    return __r;                                                                                    \
  }
#define __RCC_TO_INTEGER(To, name, From, instruction)                                              \
  __RCC_INTRINSIC To name(From __a) {                                                              \
    To __r;                                                                                        \
    __asm__(instruction " %1, %0" : "=r"(__r) : "x"(__a));                                         \
    return __r;                                                                                    \
  }
#define __RCC_INTO_LOW(T, name, From, constraint, instruction)                                     \
  __RCC_INTRINSIC T name(T __a, From __b) {                                                        \
    __asm__(instruction " %1, %0" : "+x"(__a) : constraint(__b));                                  \
    return __a;                                                                                    \
  }
#define __RCC_IN_PLACE(name, instruction)                                                          \
  __RCC_INTRINSIC __m128 name(__m128 __a) {                                                        \
    __asm__(instruction " %0, %0" : "+x"(__a));                                                    \
    return __a;                                                                                    \
  }
/* `order` is a constant. */
#define __RCC_PERMUTE(To, instruction, a, order)                                                   \
  __extension__({                                                                                  \
    To __r;                                                                                        \
    __asm__(instruction " %2, %1, %0" : "=x"(__r) : "x"(a), "n"((order) & 255));                   \
    __r;                                                                                           \
  })
#define __RCC_COMBINE(T, instruction, a, constraint, b, order)                                     \
  __extension__({                                                                                  \
    T __r;                                                                                         \
    __asm__(instruction " %3, %2, %0"                                                              \
            : "=x"(__r)                                                                            \
            : "0"((T)(a)), constraint(b), "n"((order) & 255));                                     \
    __r;                                                                                           \
  })
#define __RCC_EXTRACT(a, index)                                                                    \
  __extension__({                                                                                  \
    int __r;                                                                                       \
    __asm__("pextrw %2, %1, %0" : "=r"(__r) : "x"(a), "n"(index));                                 \
    __r;                                                                                           \
  })
/* An object at any address, and of any type. */
#define __RCC_AT(T, address)                                                                       \
  (((struct __attribute__((__packed__, __may_alias__)) { T __value; } *)(address))->__value)

/* Arithmetic, logic and comparisons. */
__RCC_OPERATOR(__m128, _mm_add_ps, __m128, +)
__RCC_OPERATOR(__m128, _mm_sub_ps, __m128, -)
__RCC_OPERATOR(__m128, _mm_mul_ps, __m128, *)
__RCC_OPERATOR(__m128, _mm_div_ps, __m128, /)
__RCC_OPERATOR(__m128, _mm_and_ps, __v2du, &)
__RCC_OPERATOR(__m128, _mm_or_ps, __v2du, |)
__RCC_OPERATOR(__m128, _mm_xor_ps, __v2du, ^)
__RCC_BINARY(__m128, _mm_andnot_ps, "andnps")
__RCC_BINARY(__m128, _mm_add_ss, "addss")
__RCC_BINARY(__m128, _mm_sub_ss, "subss")
__RCC_BINARY(__m128, _mm_mul_ss, "mulss")
__RCC_BINARY(__m128, _mm_div_ss, "divss")
__RCC_BINARY(__m128, _mm_min_ps, "minps")
__RCC_BINARY(__m128, _mm_min_ss, "minss")
__RCC_BINARY(__m128, _mm_max_ps, "maxps")
__RCC_BINARY(__m128, _mm_max_ss, "maxss")
__RCC_BINARY(__m128, _mm_cmpeq_ps, "cmpeqps")
__RCC_BINARY(__m128, _mm_cmpeq_ss, "cmpeqss")
__RCC_BINARY(__m128, _mm_cmpneq_ps, "cmpneqps")
__RCC_BINARY(__m128, _mm_cmpneq_ss, "cmpneqss")
__RCC_BINARY(__m128, _mm_cmplt_ps, "cmpltps")
__RCC_BINARY(__m128, _mm_cmplt_ss, "cmpltss")
__RCC_BINARY(__m128, _mm_cmple_ps, "cmpleps")
__RCC_BINARY(__m128, _mm_cmple_ss, "cmpless")
__RCC_BINARY(__m128, _mm_cmpnlt_ps, "cmpnltps")
__RCC_BINARY(__m128, _mm_cmpnlt_ss, "cmpnltss")
__RCC_BINARY(__m128, _mm_cmpnle_ps, "cmpnleps")
__RCC_BINARY(__m128, _mm_cmpnle_ss, "cmpnless")
__RCC_BINARY(__m128, _mm_cmpord_ps, "cmpordps")
__RCC_BINARY(__m128, _mm_cmpord_ss, "cmpordss")
__RCC_BINARY(__m128, _mm_cmpunord_ps, "cmpunordps")
__RCC_BINARY(__m128, _mm_cmpunord_ss, "cmpunordss")
__RCC_BINARY(__m128, _mm_unpackhi_ps, "unpckhps")
__RCC_BINARY(__m128, _mm_unpacklo_ps, "unpcklps")
__RCC_BINARY(__m128, _mm_move_ss, "movss")
__RCC_MIRRORED(__m128, _mm_cmpgt_ps, _mm_cmplt_ps(__b, __a))
__RCC_MIRRORED(__m128, _mm_cmpge_ps, _mm_cmple_ps(__b, __a))
__RCC_MIRRORED(__m128, _mm_cmpngt_ps, _mm_cmpnlt_ps(__b, __a))
__RCC_MIRRORED(__m128, _mm_cmpnge_ps, _mm_cmpnle_ps(__b, __a))
__RCC_MIRRORED(__m128, _mm_cmpgt_ss, _mm_move_ss(__a, _mm_cmplt_ss(__b, __a)))
__RCC_MIRRORED(__m128, _mm_cmpge_ss, _mm_move_ss(__a, _mm_cmple_ss(__b, __a)))
__RCC_MIRRORED(__m128, _mm_cmpngt_ss, _mm_move_ss(__a, _mm_cmpnlt_ss(__b, __a)))
__RCC_MIRRORED(__m128, _mm_cmpnge_ss, _mm_move_ss(__a, _mm_cmpnle_ss(__b, __a)))
__RCC_RELATION(__m128, _mm_comieq_ss, "comiss", __zero & !__parity)
__RCC_RELATION(__m128, _mm_comineq_ss, "comiss", (!__zero) | __parity)
__RCC_RELATION(__m128, _mm_comilt_ss, "comiss", __carry & !__parity)
__RCC_RELATION(__m128, _mm_comile_ss, "comiss", (__carry | __zero) & !__parity)
__RCC_RELATION(__m128, _mm_comigt_ss, "comiss", !(__carry | __zero))
__RCC_RELATION(__m128, _mm_comige_ss, "comiss", !__carry)
__RCC_RELATION(__m128, _mm_ucomieq_ss, "ucomiss", __zero & !__parity)
__RCC_RELATION(__m128, _mm_ucomineq_ss, "ucomiss", (!__zero) | __parity)
__RCC_RELATION(__m128, _mm_ucomilt_ss, "ucomiss", __carry & !__parity)
__RCC_RELATION(__m128, _mm_ucomile_ss, "ucomiss", (__carry | __zero) & !__parity)
__RCC_RELATION(__m128, _mm_ucomigt_ss, "ucomiss", !(__carry | __zero))
__RCC_RELATION(__m128, _mm_ucomige_ss, "ucomiss", !__carry)
__RCC_CONVERT(__m128, _mm_sqrt_ps, __m128, "sqrtps")
__RCC_CONVERT(__m128, _mm_rcp_ps, __m128, "rcpps")
__RCC_CONVERT(__m128, _mm_rsqrt_ps, __m128, "rsqrtps")
__RCC_IN_PLACE(_mm_sqrt_ss, "sqrtss")
__RCC_IN_PLACE(_mm_rcp_ss, "rcpss")
__RCC_IN_PLACE(_mm_rsqrt_ss, "rsqrtss")

/* Shuffles. */
#define _MM_SHUFFLE(e3, e2, e1, e0) ((e3) << 6 | (e2) << 4 | (e1) << 2 | (e0))
#define _mm_shuffle_ps(a, b, order) __RCC_COMBINE(__m128, "shufps", a, "x", (__m128)(b), order)
__RCC_BINARY(__m128, _mm_movehl_ps, "movhlps")
__RCC_BINARY(__m128, _mm_movelh_ps, "movlhps")
#define _MM_TRANSPOSE4_PS(row0, row1, row2, row3)                                                  \
  do {                                                                                             \
    __m128 __low01 = _mm_unpacklo_ps(row0, row1), __high01 = _mm_unpackhi_ps(row0, row1);          \
    __m128 __low23 = _mm_unpacklo_ps(row2, row3), __high23 = _mm_unpackhi_ps(row2, row3);          \
    (row0) = _mm_movelh_ps(__low01, __low23);                                                      \
    (row1) = _mm_movehl_ps(__low23, __low01);                                                      \
    (row2) = _mm_movelh_ps(__high01, __high23);                                                    \
    (row3) = _mm_movehl_ps(__high23, __high01);                                                    \
  } while (0)

/* Making vectors. Constants go by way of an integer, which the compiler folds. */
__RCC_CONVERT(__m128, __rcc_low_float, float, "movaps")
__RCC_INTRINSIC __v2du __rcc_join(__rcc_u64 __high, __rcc_u64 __low) {
  __v2du __r;
  if (__builtin_constant_p(__high) && __builtin_constant_p(__low))
    return (__v2du)((__uint128_t)__high << 64 | __low);
  __asm__("movq %1, %0" : "=x"(__r) : "r"(__low));
  __asm__("punpcklqdq %1, %0" : "+x"(__r) : "x"(__high));
  return __r;
}
__RCC_INTRINSIC __rcc_u64 __rcc_float_bits(float __a) {
  union {
    float __value;
    unsigned __bits;
  } __both;
  __both.__value = __a;
  return __both.__bits;
}
__RCC_INTRINSIC __m128 _mm_set_ps(float __e3, float __e2, float __e1, float __e0) {
  if (__builtin_constant_p(__e3) && __builtin_constant_p(__e2) && __builtin_constant_p(__e1) &&
      __builtin_constant_p(__e0))
    return (__m128)__rcc_join(__rcc_float_bits(__e3) << 32 | __rcc_float_bits(__e2),
                              __rcc_float_bits(__e1) << 32 | __rcc_float_bits(__e0));
  return _mm_movelh_ps(_mm_unpacklo_ps(__rcc_low_float(__e0), __rcc_low_float(__e1)),
                       _mm_unpacklo_ps(__rcc_low_float(__e2), __rcc_low_float(__e3)));
}
__RCC_INTRINSIC __m128 _mm_setr_ps(float __e0, float __e1, float __e2, float __e3) {
  return _mm_set_ps(__e3, __e2, __e1, __e0);
}
__RCC_INTRINSIC __m128 _mm_set1_ps(float __a) {
  return __builtin_constant_p(__a) ? _mm_set_ps(__a, __a, __a, __a)
                                   : __RCC_PERMUTE(__m128, "pshufd", __a, 0);
}
__RCC_INTRINSIC __m128 _mm_setzero_ps(void) { return (__m128)(__uint128_t)0; }
__RCC_INTRINSIC __m128 _mm_undefined_ps(void) { return _mm_setzero_ps(); }
__RCC_INTRINSIC __m128 _mm_set_ss(float __a) {
  return _mm_move_ss(_mm_setzero_ps(), __rcc_low_float(__a));
}

/* Conversions. */
__RCC_CONVERT(float, _mm_cvtss_f32, __m128, "movaps")
__RCC_TO_INTEGER(int, _mm_cvtss_si32, __m128, "cvtss2si")
__RCC_TO_INTEGER(long long, _mm_cvtss_si64, __m128, "cvtss2si")
__RCC_TO_INTEGER(int, _mm_cvttss_si32, __m128, "cvttss2si")
__RCC_TO_INTEGER(long long, _mm_cvttss_si64, __m128, "cvttss2si")
__RCC_INTO_LOW(__m128, _mm_cvtsi32_ss, int, "r", "cvtsi2ss")
__RCC_INTO_LOW(__m128, _mm_cvtsi64_ss, long long, "r", "cvtsi2ss")
__RCC_TO_INTEGER(int, _mm_movemask_ps, __m128, "movmskps")
#define __RCC_TO_PAIR(name, instruction)                                                           \
  __RCC_INTRINSIC __m64 name(__m128 __a) {                                                         \
    __m64 __r;                                                                                     \
    __asm__("movq %1, %0; " instruction " %0, %0" : "=x"(__r) : "x"(__a));                         \
    return __r;                                                                                    \
  }
__RCC_TO_PAIR(_mm_cvtps_pi32, "cvtps2dq")
__RCC_TO_PAIR(_mm_cvttps_pi32, "cvttps2dq")
__RCC_INTRINSIC __m128 _mm_cvtpi32x2_ps(__m64 __low, __m64 __high) {
  __m128 __r;
  __asm__("cvtdq2ps %1, %0" : "=x"(__r) : "x"(__rcc_join((__rcc_u64)__high, (__rcc_u64)__low)));
  return __r;
}
__RCC_INTRINSIC __m128 _mm_cvtpi32_ps(__m128 __a, __m64 __b) {
  return _mm_shuffle_ps(_mm_cvtpi32x2_ps(__b, __b), __a, _MM_SHUFFLE(3, 2, 1, 0));
}
__RCC_INTRINSIC __m128 _mm_cvtpi16_ps(__m64 __a) {
  __m64 __signs = _mm_srai_pi16(__a, 15);
  return _mm_cvtpi32x2_ps(_mm_unpacklo_pi16(__a, __signs), _mm_unpackhi_pi16(__a, __signs));
}
__RCC_INTRINSIC __m128 _mm_cvtpu16_ps(__m64 __a) {
  __m64 __zero = _mm_setzero_si64();
  return _mm_cvtpi32x2_ps(_mm_unpacklo_pi16(__a, __zero), _mm_unpackhi_pi16(__a, __zero));
}
__RCC_INTRINSIC __m128 _mm_cvtpi8_ps(__m64 __a) {
  return _mm_cvtpi16_ps(_mm_srai_pi16(_mm_unpacklo_pi8(__a, __a), 8));
}
__RCC_INTRINSIC __m128 _mm_cvtpu8_ps(__m64 __a) {
  return _mm_cvtpu16_ps(_mm_unpacklo_pi8(__a, _mm_setzero_si64()));
}
__RCC_INTRINSIC __m64 _mm_cvtps_pi16(__m128 __a) {
  return _mm_packs_pi32(_mm_cvtps_pi32(__a), _mm_cvtps_pi32(_mm_movehl_ps(__a, __a)));
}
__RCC_INTRINSIC __m64 _mm_cvtps_pi8(__m128 __a) {
  return _mm_packs_pi16(_mm_cvtps_pi16(__a), _mm_setzero_si64());
}

/* Loads and stores. */
__RCC_INTRINSIC __m128 _mm_load_ps(const float *__p) { return *(const __m128 *)__p; }
__RCC_INTRINSIC __m128 _mm_loadu_ps(const float *__p) { return *(const __m128_u *)__p; }
__RCC_INTRINSIC __m128 _mm_load_ss(const float *__p) { return _mm_set_ss(__RCC_AT(float, __p)); }
__RCC_INTRINSIC __m128 _mm_load1_ps(const float *__p) { return _mm_set1_ps(__RCC_AT(float, __p)); }
__RCC_INTRINSIC __m128 _mm_loadr_ps(const float *__p) {
  return __RCC_PERMUTE(__m128, "pshufd", _mm_load_ps(__p), _MM_SHUFFLE(0, 1, 2, 3));
}
__RCC_INTRINSIC __m128 _mm_loadh_pi(__m128 __a, const __m64 *__p) {
  __asm__("movlhps %1, %0" : "+x"(__a) : "x"(__RCC_AT(double, __p)));
  return __a;
}
__RCC_INTRINSIC __m128 _mm_loadl_pi(__m128 __a, const __m64 *__p) {
  __asm__("movsd %1, %0" : "+x"(__a) : "x"(__RCC_AT(double, __p)));
  return __a;
}
__RCC_INTRINSIC void _mm_store_ps(float *__p, __m128 __a) { *(__m128 *)__p = __a; }
__RCC_INTRINSIC void _mm_storeu_ps(float *__p, __m128 __a) { *(__m128_u *)__p = __a; }
__RCC_INTRINSIC void _mm_store_ss(float *__p, __m128 __a) {
  __RCC_AT(float, __p) = _mm_cvtss_f32(__a);
}
__RCC_INTRINSIC void _mm_store1_ps(float *__p, __m128 __a) {
  _mm_storeu_ps(__p, _mm_shuffle_ps(__a, __a, 0));
}
__RCC_INTRINSIC void _mm_storer_ps(float *__p, __m128 __a) {
  _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, _MM_SHUFFLE(0, 1, 2, 3)));
}
__RCC_INTRINSIC void _mm_storeh_pi(__m64 *__p, __m128 __a) {
  __asm__("movhps %1, %0" : "=m"(*__p) : "x"(__a));
}
__RCC_INTRINSIC void _mm_storel_pi(__m64 *__p, __m128 __a) {
  __asm__("movlps %1, %0" : "=m"(*__p) : "x"(__a));
}
__RCC_INTRINSIC void _mm_stream_ps(float *__p, __m128 __a) {
  __asm__("movntps %1, %0" : "=m"(*(__m128 *)__p) : "x"(__a));
}
__RCC_INTRINSIC void _mm_stream_pi(__m64 *__p, __m64 __a) {
  __asm__("movnti %1, %0" : "=m"(*__p) : "r"((__rcc_u64)__a));
}
__RCC_INTRINSIC void _mm_sfence(void) { __asm__ __volatile__("sfence" : : : "memory"); }
__RCC_INTRINSIC void _mm_pause(void) { __asm__ __volatile__("pause" : : : "memory"); }

/* The low two bits are the locality, and the next says that a write will follow. */
enum _mm_hint {
  _MM_HINT_NTA,
  _MM_HINT_T2,
  _MM_HINT_T1,
  _MM_HINT_T0,
  _MM_HINT_ET1 = 6,
  _MM_HINT_ET0
};
#define _mm_prefetch(address, hint) __builtin_prefetch(address, (hint) >> 2 & 1, (hint) & 3)

/* What SSE adds to MMX. */
__RCC_BINARY(__m64, _mm_avg_pu8, "pavgb")
__RCC_BINARY(__m64, _mm_avg_pu16, "pavgw")
__RCC_BINARY(__m64, _mm_max_pi16, "pmaxsw")
__RCC_BINARY(__m64, _mm_max_pu8, "pmaxub")
__RCC_BINARY(__m64, _mm_min_pi16, "pminsw")
__RCC_BINARY(__m64, _mm_min_pu8, "pminub")
__RCC_BINARY(__m64, _mm_mulhi_pu16, "pmulhuw")
__RCC_BINARY(__m64, _mm_sad_pu8, "psadbw")
#define _mm_shuffle_pi16(a, order) __RCC_PERMUTE(__m64, "pshuflw", (__m64)(a), order)
#define _mm_extract_pi16(a, index) __RCC_EXTRACT((__m64)(a), (index) & 3)
#define _mm_insert_pi16(a, value, index)                                                           \
  __RCC_COMBINE(__m64, "pinsrw", a, "r", (int)(value), (index) & 3)
__RCC_INTRINSIC int _mm_movemask_pi8(__m64 __a) {
  int __r;
  __asm__("pmovmskb %1, %0" : "=r"(__r) : "x"(__a));
  return __r & 255;
}
__RCC_INTRINSIC void _mm_maskmove_si64(__m64 __a, __m64 __mask, char *__p) {
  int __i;
  for (__i = 0; __i < 8; __i++)
    if ((__rcc_u64)__mask >> (8 * __i + 7) & 1) __p[__i] = (char)((__rcc_u64)__a >> 8 * __i);
}

/* The control and status register. */
#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
__RCC_INTRINSIC unsigned _mm_getcsr(void) {
  unsigned __r;
  __asm__ __volatile__("stmxcsr %0" : "=m"(__r));
  return __r;
}
__RCC_INTRINSIC void _mm_setcsr(unsigned __a) {
  __asm__ __volatile__("ldmxcsr %0" : : "m"(__a) : "memory");
}
#define __RCC_CSR_FIELD(get, set, mask)                                                            \
  __RCC_INTRINSIC unsigned get(void) { return _mm_getcsr() & mask; }                               \
  __RCC_INTRINSIC void set(unsigned __a) { _mm_setcsr((_mm_getcsr() & ~mask) | __a); }
__RCC_CSR_FIELD(_MM_GET_EXCEPTION_STATE, _MM_SET_EXCEPTION_STATE, _MM_EXCEPT_MASK)
__RCC_CSR_FIELD(_MM_GET_EXCEPTION_MASK, _MM_SET_EXCEPTION_MASK, _MM_MASK_MASK)
__RCC_CSR_FIELD(_MM_GET_ROUNDING_MODE, _MM_SET_ROUNDING_MODE, _MM_ROUND_MASK)
__RCC_CSR_FIELD(_MM_GET_FLUSH_ZERO_MODE, _MM_SET_FLUSH_ZERO_MODE, _MM_FLUSH_ZERO_MASK)

/* Older names. */
#define _mm_set_ps1 _mm_set1_ps
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss
#define _mm_cvt_ps2pi _mm_cvtps_pi32
#define _mm_cvtt_ps2pi _mm_cvttps_pi32
#define _mm_cvt_pi2ps _mm_cvtpi32_ps
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttss_si64x _mm_cvttss_si64
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss
#define _m_pshufw _mm_shuffle_pi16
#define _m_pextrw _mm_extract_pi16
#define _m_pinsrw _mm_insert_pi16
#define _m_pmovmskb _mm_movemask_pi8
#define _m_maskmovq _mm_maskmove_si64
#define _m_pavgb _mm_avg_pu8
#define _m_pavgw _mm_avg_pu16
#define _m_pmaxsw _mm_max_pi16
#define _m_pmaxub _mm_max_pu8
#define _m_pminsw _mm_min_pi16
#define _m_pminub _mm_min_pu8
#define _m_pmulhuw _mm_mulhi_pu16
#define _m_psadbw _mm_sad_pu8

/* As with gcc, a program that includes only this header gets SSE2 too. */
#include <emmintrin.h>
#endif
