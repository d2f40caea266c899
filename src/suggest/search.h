/* A search for the name that was meant: what a diag_suggester holds. */
#ifndef DIAG_SUGGEST_SEARCH_H
#define DIAG_SUGGEST_SEARCH_H

#include "suggest/distance.h"

#include <diag/suggest.h>

enum { DIAG_LISTED_NAMES = 12 };

typedef struct diag_candidate {
    diag_slice name;
    unsigned cost;
} diag_candidate;

typedef struct diag_search {
    diag_slice typed;
    bool can_guess; /* something was typed, and not too much */
    bool keeps_list;
    diag_letters letters;
    diag_spelling folded;
    diag_candidate best; /* its name's bytes are NULL while there is none */
    unsigned reach;      /* no name that costs more is of use */
    size_t offered;
    diag_candidate listed[DIAG_LISTED_NAMES]; /* the nearest, in the order offered */
} diag_search;

void diag_search_begin(diag_search *search, const char *typed, size_t size, bool keeps_list);
/* True if it is the best so far. */
bool diag_search_offer(diag_search *search, diag_slice name);
/* Offers the strings at `first`, `stride` bytes apart. Returns the best one's index. */
size_t diag_search_array(diag_search *search, const char *const *first, size_t count,
                         size_t stride);

#endif
