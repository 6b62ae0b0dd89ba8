square: main.c libsquare.so
	$(CC) $(CFLAGS) -o $@ main.c -L. -lsquare

libsquare.so: square.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ square.c
