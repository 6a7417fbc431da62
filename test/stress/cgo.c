//go:build linux && cgo

#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

#include "_cgo_export.h"

long sum_by_callback(int n, int nap_us) {
	long total = 0;
	if (nap_us > 0)
		usleep(nap_us); // a signal may cut it short, which does no harm
	for (int i = 0; i < n; i++)
		total += identity(i);
	return total;
}

static void *sum_from_thread(void *n) {
	return (void *)sum_by_callback((intptr_t)n, 0);
}

long sum_on_new_thread(int n) {
	pthread_t thread;
	void *total;
	if (pthread_create(&thread, NULL, sum_from_thread, (void *)(intptr_t)n) || pthread_join(thread, &total))
		return -1;
	return (long)total;
}
