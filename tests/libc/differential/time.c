/* Calendar conversions in many zones, strftime and strptime. */
#include "seeded.h"
#include <time.h>

static void print_time(const struct tm *t) {
  printf("%d-%d-%d %d:%d:%d w%d y%d d%d %ld %s|", t->tm_year, t->tm_mon, t->tm_mday, t->tm_hour,
         t->tm_min, t->tm_sec, t->tm_wday, t->tm_yday, t->tm_isdst, t->tm_gmtoff,
         t->tm_zone ? t->tm_zone : "");
}

static void run_case(void) {
  const char *zone =
      PICK("UTC", "", "Europe/Berlin", "America/New_York", ":Asia/Kolkata", "Australia/Lord_Howe",
           "Africa/Casablanca", "America/Sao_Paulo", "CET-1CEST,M3.5.0,M10.5.0/3",
           "NZST-12NZDT,M9.5.0,M4.1.0/3", "<+0330>-3:30", "AAA3BBB1,J60/0,300/-2");
  setenv("TZ", zone, 1);
  tzset();
  // glibc applies a bare rule only from 1970 on.
  time_t when = strchr(zone, ',') ? (long)(bits() % 8000000000) + 40000000
                                  : (long)(bits() % 12000000000) - 4000000000;
  struct tm fields;
  printf("%s %ld ", zone, when);
  print_time(gmtime_r(&(time_t){below(2) ? when : when * below(100000)}, &fields));
  printf("%ld ", timegm(&fields));
  print_time(localtime_r(&when, &fields));

  char format[32], text[200];
  const char *flags = PICK("", "", "", "", "-", "_", "0", "^", "#", "12", "_7", "03");
  sprintf(format, "x%%%s%c", flags,
          one_of(*flags ? "aAbBdeHIjklmMpSuUVwWyYZ" : "aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%"));
  size_t length = strftime(text, below(8) ? sizeof text : 6, format, &fields);
  printf("%s %zu %.*s|%.24s|", format, length, (int)length, text, ctime(&when));

  const char *layout =
      PICK("%F %T", "%c", "%D %I:%M %p", "%d %B %Y %z", "%Y %j", "%C%y-%m-%e %R", "%a, %d %b %y");
  strftime(text, sizeof text, layout, &fields);
  struct tm parsed = {0};
  char *end = strptime(text, layout, &parsed);
  printf("%d ", end ? (int)(end - text) : -1);
  print_time(&parsed);

  // Around noon no zone here changes its clocks, so the answer is not a matter of choice.
  fields.tm_hour = 12 + 24 * below(3);
  fields.tm_mday += below(100) - 50;
  fields.tm_mon += below(30) - 15;
  fields.tm_min = below(200) - 100;
  fields.tm_sec = below(200) - 100;
  fields.tm_isdst = strchr(zone, ',') ? below(3) - 1 : -1;
  if (fields.tm_year < 75 && strchr(zone, ',')) fields.tm_year = 75;
  printf("%ld ", mktime(&fields));
  print_time(&fields);
}
