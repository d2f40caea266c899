#ifndef BENCH_H
#define BENCH_H

#include "llvm_peer.h"

#include <diag/diag.h>
#include <stdlib.h>
#include <string.h>

/* The least time of several calls, in nanoseconds for each of the `count` things that one does. */
double best_time(void (*work)(size_t count), size_t count);
size_t random_below(size_t bound);
/* Zeroed. Exits if there is no memory. */
void *allocate(size_t size);
/* Random words, with `separator` after about every 50 bytes. `letter` stands for each 'e'. */
char *make_text(size_t size, char separator, const char *letter);
/* An engine whose text output goes nowhere. */
diag_engine *quiet_engine(diag_engine_options options, diag_format format);

void time_reports(void);
void time_scaling(void);

#endif
