/* Mounted file systems. */
#ifndef _SYS_MOUNT_H
#define _SYS_MOUNT_H
#include <sys/types.h>
typedef struct fsid {
  int val[2];
} fsid_t;
struct statfs {
  unsigned f_bsize;
  int f_iosize;
  unsigned long long f_blocks, f_bfree, f_bavail, f_files, f_ffree;
  fsid_t f_fsid;
  uid_t f_owner;
  unsigned f_type, f_flags, f_fssubtype;
  char f_fstypename[16], f_mntonname[1024], f_mntfromname[1024];
  unsigned f_flags_ext, f_reserved[7];
};
#define MFSTYPENAMELEN 16
#define MNT_RDONLY 1
#define MNT_LOCAL 0x1000
#define MNT_NOEXEC 4
#define MNT_NOSUID 8

int statfs(const char *, struct statfs *) __RCC_ON_INTEL("_statfs$INODE64");
int fstatfs(int, struct statfs *) __RCC_ON_INTEL("_fstatfs$INODE64");
#endif
