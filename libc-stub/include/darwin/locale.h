/* Localisation (C17 7.11). */
#ifndef _LOCALE_H
#define _LOCALE_H
#include <bits/types.h>
typedef __locale_t locale_t;
struct lconv {
  char *decimal_point, *thousands_sep, *grouping, *int_curr_symbol, *currency_symbol,
      *mon_decimal_point, *mon_thousands_sep, *mon_grouping, *positive_sign, *negative_sign;
  char int_frac_digits, frac_digits, p_cs_precedes, p_sep_by_space, n_cs_precedes, n_sep_by_space,
      p_sign_posn, n_sign_posn, int_p_cs_precedes, int_n_cs_precedes, int_p_sep_by_space,
      int_n_sep_by_space, int_p_sign_posn, int_n_sign_posn;
};
#define LC_GLOBAL_LOCALE ((locale_t) - 1)
#define LC_CTYPE 2
#define LC_NUMERIC 4
#define LC_TIME 5
#define LC_COLLATE 1
#define LC_MONETARY 3
#define LC_MESSAGES 6
#define LC_ALL 0
#define LC_CTYPE_MASK 2
#define LC_NUMERIC_MASK 16
#define LC_TIME_MASK 32
#define LC_COLLATE_MASK 1
#define LC_MONETARY_MASK 8
#define LC_MESSAGES_MASK 4
#define LC_ALL_MASK 63

char *setlocale(int, const char *);
struct lconv *localeconv(void);
locale_t newlocale(int, const char *, locale_t);
locale_t duplocale(locale_t);
locale_t uselocale(locale_t);
int freelocale(locale_t);
#endif
