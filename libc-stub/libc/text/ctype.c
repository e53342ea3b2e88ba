/* Classes and cases of bytes. The class bits are glibc's, whose headers test them inline. */
#include "internal.h"
#include <ctype.h>

#define WITHIN(c, first, last) ((c) >= (first) && (c) <= (last))
#define LETTER(c) WITHIN((c) | 32, 'a', 'z')
#define ALNUM(c) (LETTER(c) || WITHIN(c, '0', '9'))
#define CLASSES(c)                                                                                 \
  (((c) == ' ' || (c) == '\t') * 0x1 | ((c) < ' ' || (c) == 127) * 0x2 |                           \
   (WITHIN(c, '!', '~') && !ALNUM(c)) * 0x4 | ALNUM(c) * 0x8 | WITHIN(c, 'A', 'Z') * 0x100 |       \
   WITHIN(c, 'a', 'z') * 0x200 | LETTER(c) * 0x400 | WITHIN(c, '0', '9') * 0x800 |                 \
   (WITHIN(c, '0', '9') || WITHIN((c) | 32, 'a', 'f')) * 0x1000 |                                  \
   ((c) == ' ' || WITHIN(c, '\t', '\r')) * 0x2000 | WITHIN(c, ' ', '~') * 0x4000 |                 \
   WITHIN(c, '!', '~') * 0x8000)
#define FOUR(c) CLASSES(c), CLASSES(c + 1), CLASSES(c + 2), CLASSES(c + 3)
#define SIXTEEN(c) FOUR(c), FOUR(c + 4), FOUR(c + 8), FOUR(c + 12)
const unsigned short __ctype_classes[384] = {[128] = SIXTEEN(0), SIXTEEN(16), SIXTEEN(32),
                                             SIXTEEN(48),        SIXTEEN(64), SIXTEEN(80),
                                             SIXTEEN(96),        SIXTEEN(112)};

#define CLASSIFIER(name)                                                                           \
  int(name)(int c) { return (unsigned)c < 128 ? name(c) : 0; }                                     \
  int name##_l(int c, UNUSED locale_t locale) { return (unsigned)c < 128 ? name(c) : 0; }
CLASSIFIER(isalnum)
CLASSIFIER(isalpha)
CLASSIFIER(isblank)
CLASSIFIER(iscntrl)
CLASSIFIER(isdigit)
CLASSIFIER(isgraph)
CLASSIFIER(islower)
CLASSIFIER(isprint)
CLASSIFIER(ispunct)
CLASSIFIER(isspace)
CLASSIFIER(isupper)
CLASSIFIER(isxdigit)

int(isascii)(int c) { return isascii(c); }
int(toascii)(int c) { return toascii(c); }
int tolower(int c) { return to_lower(c); }
int toupper(int c) { return to_upper(c); }
int tolower_l(int c, UNUSED locale_t locale) { return to_lower(c); }
int toupper_l(int c, UNUSED locale_t locale) { return to_upper(c); }
