/* A search for the name that was meant: what a diag_suggester holds. */
#ifndef DIAG_SUGGEST_SEARCH_H
#define DIAG_SUGGEST_SEARCH_H

#include "suggest/distance.h"

#include <diag/suggest.h>

enum { DIAG_LISTED_NAMES = 12, DIAG_MAX_GUESSES = 3 };

typedef struct diag_candidate {
    diag_slice name; /* its bytes are NULL in a place that is not yet filled */
    unsigned cost;
} diag_candidate;

/* What a search is for. Each finds what the one before does, and takes longer. */
typedef enum diag_search_goal {
    DIAG_FIND_BEST,
    DIAG_FIND_GUESSES,
    DIAG_FIND_LIST
} diag_search_goal;

typedef struct diag_search {
    diag_slice typed;
    diag_letters letters; /* of the typed word */
    diag_spelling folded; /* likewise */
    bool is_ascii;        /* likewise */
    bool can_guess;       /* something was typed, and not too much */
    diag_search_goal goal;
    bool is_short_array; /* all the names are known to be few, so looser guesses are safe */
    diag_candidate best; /* the name that was probably meant */
    diag_candidate others[DIAG_MAX_GUESSES];  /* the next nearest, and related names; best first */
    unsigned list_reach;                      /* a name that costs more would not be listed */
    size_t offered;                           /* how many names there have been */
    diag_candidate listed[DIAG_LISTED_NAMES]; /* the nearest, in the order offered */
} diag_search;

/* What to tell the user. */
typedef struct diag_guesses {
    diag_slice names[DIAG_MAX_GUESSES]; /* best first */
    size_t count;
    bool is_likely; /* there is one, and it is sure enough to apply unasked */
} diag_guesses;

void diag_search_begin(diag_search *search, const char *typed, size_t size, diag_search_goal goal);
/* True if it is the best so far. */
bool diag_search_offer(diag_search *search, diag_slice name);
/* Offers all the names: the strings at `first`, `stride` bytes apart. If they are few, a word may
 * be completed. Returns the best one's index. */
size_t diag_search_array(diag_search *search, const char *const *first, size_t count,
                         size_t stride);
diag_guesses diag_search_guesses(const diag_search *search);

#endif
