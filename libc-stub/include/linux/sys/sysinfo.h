/* Statistics of the whole system. */
#ifndef _SYS_SYSINFO_H
#define _SYS_SYSINFO_H
struct sysinfo {
  long uptime;
  unsigned long loads[3], totalram, freeram, sharedram, bufferram, totalswap, freeswap;
  unsigned short procs;
  unsigned long totalhigh, freehigh;
  unsigned mem_unit;
};
#define SI_LOAD_SHIFT 16
int sysinfo(struct sysinfo *), get_nprocs(void), get_nprocs_conf(void);
#endif
