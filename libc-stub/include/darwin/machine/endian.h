/* Byte order. */
#ifndef _MACHINE_ENDIAN_H
#define _MACHINE_ENDIAN_H
#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 0x10e1
#define PDP_ENDIAN 3412
#define BYTE_ORDER 1234
#define htons(value) __builtin_bswap16(value)
#define ntohs(value) __builtin_bswap16(value)
#define htonl(value) __builtin_bswap32(value)
#define ntohl(value) __builtin_bswap32(value)
#endif
