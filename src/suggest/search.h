/* The search for the name that the user meant. Candidates are offered one at a time, and the search
 * keeps the few best. A diag_suggester holds one of these. */
#ifndef DIAG_SUGGEST_SEARCH_H
#define DIAG_SUGGEST_SEARCH_H

#include "suggest/distance.h"

#include <diag/suggest.h>

enum { DIAG_LISTED_NAMES = 12, DIAG_MAX_GUESSES = 3 };

typedef struct diag_candidate {
    diag_slice name; /* name.bytes is NULL in an empty slot */
    unsigned cost;
} diag_candidate;

/* How much a search has to find. A lower goal is faster, since it can reject more names early. */
typedef enum diag_search_goal {
    DIAG_FIND_BEST,    /* only `best` */
    DIAG_FIND_GUESSES, /* also `others` */
    DIAG_FIND_LIST     /* also `listed` */
} diag_search_goal;

typedef struct diag_search {
    diag_slice typed;
    diag_letters letters; /* of the typed word */
    diag_spelling folded; /* the typed word, without case or separators */
    bool is_ascii;        /* the typed word is all ASCII */
    bool can_guess;       /* the typed word is neither empty nor too long */
    diag_search_goal goal;
    bool is_short_array; /* there are known to be few names, so looser guesses are safe */
    diag_candidate best; /* the name that was probably meant */
    diag_candidate others[DIAG_MAX_GUESSES];  /* the next nearest, and related names; best first */
    unsigned list_cost_limit;                 /* a name that costs more would not be listed */
    size_t offered;                           /* how many names there have been */
    diag_candidate listed[DIAG_LISTED_NAMES]; /* the nearest, in the order offered */
} diag_search;

/* The names to show after "did you mean". */
typedef struct diag_guesses {
    diag_slice names[DIAG_MAX_GUESSES]; /* best first */
    size_t count;
    bool is_likely; /* there is one name, and it is safe to apply as a fix */
} diag_guesses;

/* Starts a search for `typed`, which is borrowed, and may be NULL. */
void diag_search_begin(diag_search *search, const char *typed, size_t size, diag_search_goal goal);

/* Offers one candidate, which is borrowed. Returns true if it is the best so far. */
bool diag_search_offer(diag_search *search, diag_slice name);

/* Offers `count` strings, whose pointers are `stride` bytes apart starting at `first`. If they are
 * few, the typed word may also be completed. Returns the index of the best, or DIAG_NONE. */
size_t diag_search_array(diag_search *search, const char *const *first, size_t count,
                         size_t stride);

/* Returns the best name and its close rivals, or the related names if there is no best. */
diag_guesses diag_search_guesses(const diag_search *search);

#endif
