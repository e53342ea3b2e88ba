/* Localisation (C17 7.11). The locales are C and C.UTF-8. */
#ifndef _LOCALE_H
#define _LOCALE_H
#include <bits/system.h>
#ifndef NULL
#define NULL ((void *)0)
#endif
#define LC_CTYPE 0
#define LC_NUMERIC 1
#define LC_TIME 2
#define LC_COLLATE 3
#define LC_MONETARY 4
#define LC_MESSAGES 5
#define LC_ALL 6
#define LC_PAPER 7
#define LC_NAME 8
#define LC_ADDRESS 9
#define LC_TELEPHONE 10
#define LC_MEASUREMENT 11
#define LC_IDENTIFICATION 12
struct lconv {
  char *decimal_point, *thousands_sep, *grouping, *int_curr_symbol, *currency_symbol;
  char *mon_decimal_point, *mon_thousands_sep, *mon_grouping, *positive_sign, *negative_sign;
  char int_frac_digits, frac_digits, p_cs_precedes, p_sep_by_space, n_cs_precedes, n_sep_by_space;
  char p_sign_posn, n_sign_posn;
#ifdef __RCC_C99
  char int_p_cs_precedes, int_p_sep_by_space, int_n_cs_precedes, int_n_sep_by_space;
  char int_p_sign_posn, int_n_sign_posn;
#endif
};
char *setlocale(int, const char *);
struct lconv *localeconv(void);

#ifdef __RCC_POSIX
typedef __locale_t locale_t;
#define LC_CTYPE_MASK 0x1
#define LC_NUMERIC_MASK 0x2
#define LC_TIME_MASK 0x4
#define LC_COLLATE_MASK 0x8
#define LC_MONETARY_MASK 0x10
#define LC_MESSAGES_MASK 0x20
#define LC_PAPER_MASK 0x80
#define LC_NAME_MASK 0x100
#define LC_ADDRESS_MASK 0x200
#define LC_TELEPHONE_MASK 0x400
#define LC_MEASUREMENT_MASK 0x800
#define LC_IDENTIFICATION_MASK 0x1000
#define LC_ALL_MASK 0x1fbf
#define LC_GLOBAL_LOCALE ((locale_t) - 1)
locale_t newlocale(int, const char *, locale_t), duplocale(locale_t), uselocale(locale_t);
void freelocale(locale_t);
#endif
#endif
