/* Another name for <immintrin.h>. */
#include <immintrin.h>
