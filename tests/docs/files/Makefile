app: main.c libutil.a
	$(CC) -o $@ main.c libutil.a

libutil.a: util.c
	$(CC) -c util.c
	$(AR) rcs $@ util.o
