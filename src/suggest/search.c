#include "suggest/search.h"

enum {
    REORDER_COST = 3, /* the same words in another order: nearer than any slip */
    MOST_COST = 2 * DIAG_EDIT_COST + DIAG_SLIP_COST,
    FAR = 4 * DIAG_EDIT_COST /* in a list, names this far away are all alike */
};

void diag_search_begin(diag_search *search, const char *typed, size_t size, bool keeps_list) {
    search->typed = diag_slice_of(typed, size);
    search->can_guess = diag_spell(&search->folded, search->typed, true) && search->folded.size > 0;
    search->letters = diag_letters_of(search->can_guess ? search->typed : diag_string(""));
    search->keeps_list = keeps_list;
    search->best = (diag_candidate){{NULL, 0}, MOST_COST};
    search->reach = keeps_list ? FAR : MOST_COST;
    search->offered = 0;
}

static DIAG_NOINLINE unsigned cost_of(const diag_search *search, diag_slice name,
                                      diag_letters letters) {
    diag_spelling folded;
    if (!diag_spell(&folded, name, true))
        return FAR;
    unsigned cost = diag_typing_cost(&search->folded, &folded, search->reach);
    bool is_anagram =
        letters.kinds == search->letters.kinds && letters.count == search->letters.count;
    if (cost > 0 && is_anagram && diag_hash_words(name) == diag_hash_words(search->typed))
        return REORDER_COST;
    return cost > search->reach ? FAR : cost;
}

/* A sigil does not make a name longer: "%a" says as little about "%b" as "a" does about "b". */
static bool has_one_letter(diag_slice name) {
    size_t count = 0;
    for (size_t i = 0; i < name.size; i++)
        count += diag_is_letter(name.bytes[i]) || diag_is_digit(name.bytes[i]) ||
                 (unsigned char)name.bytes[i] >= 0xC0;
    return count <= 1;
}

/* A longer name can take more edits and still be itself. But a name that differs much in two words
 * is more often a sibling, as "R_X86_64_PC32" is of "R_X86_32_PC16". */
static bool is_plausible(const diag_search *search, diag_candidate candidate, size_t letter_count) {
    if (candidate.cost == 0)
        return !diag_slice_equals(candidate.name, search->typed);
    size_t longer = diag_max(search->letters.count, letter_count);
    return candidate.cost <= diag_max(DIAG_EDIT_COST, 3 * longer - 1) &&
           !has_one_letter(candidate.name) && !has_one_letter(search->typed) &&
           (candidate.cost <= 2 * DIAG_SLIP_COST ||
            !diag_differs_across_words(search->typed, candidate.name));
}

static unsigned unfolded_cost(diag_slice typed, diag_slice name) {
    diag_spelling a;
    diag_spelling b;
    diag_spell(&a, typed, false);
    diag_spell(&b, name, false);
    return diag_typing_cost(&a, &b, UINT16_MAX);
}

static size_t shared_start(diag_slice a, diag_slice b) {
    size_t size = 0;
    while (size < diag_min(a.size, b.size) && a.bytes[size] == b.bytes[size])
        size++;
    return size;
}

/* A total order, so that the order of the offers does not matter. */
static bool beats_best(const diag_search *search, diag_candidate candidate) {
    diag_slice typed = search->typed;
    diag_slice best = search->best.name;
    if (!best.bytes || candidate.cost < search->best.cost)
        return true;
    int order = diag_order(unfolded_cost(typed, candidate.name), unfolded_cost(typed, best));
    if (order == 0)
        order = diag_order(shared_start(typed, best), shared_start(typed, candidate.name));
    return (order != 0 ? order : diag_slice_compare(candidate.name, best)) < 0;
}

static size_t farthest_listed(const diag_search *search) {
    size_t farthest = 0;
    for (size_t i = 1; i < DIAG_LISTED_NAMES; i++)
        if (search->listed[i].cost >= search->listed[farthest].cost)
            farthest = i;
    return farthest;
}

/* The best name is always listed, even among a dozen that are as near. */
static void list_candidate(diag_search *search, diag_candidate candidate, bool is_best) {
    diag_candidate *listed = search->listed;
    if (search->offered <= DIAG_LISTED_NAMES) {
        listed[search->offered - 1] = candidate;
        return;
    }
    size_t out = farthest_listed(search);
    if (candidate.cost >= listed[out].cost && !is_best)
        return;
    memmove(listed + out, listed + out + 1, (DIAG_LISTED_NAMES - 1 - out) * sizeof *listed);
    listed[DIAG_LISTED_NAMES - 1] = candidate;
    search->reach = (unsigned)diag_max(listed[farthest_listed(search)].cost, search->best.cost);
}

bool diag_search_offer(diag_search *search, diag_slice name) {
    diag_candidate candidate = {name, FAR};
    diag_letters letters = {0, 0};
    search->offered++;
    if (search->can_guess && name.size <= DIAG_MAX_NAME_BYTES) {
        letters = diag_letters_of(name);
        if (diag_least_cost(search->letters, letters) <= search->reach)
            candidate.cost = cost_of(search, name, letters);
    }
    bool is_best = candidate.cost <= search->best.cost &&
                   is_plausible(search, candidate, letters.count) && beats_best(search, candidate);
    if (is_best)
        search->best = candidate;
    if (!search->keeps_list)
        search->reach = search->best.cost;
    else if (candidate.cost < FAR || search->offered <= DIAG_LISTED_NAMES)
        list_candidate(search, candidate, is_best);
    return is_best;
}

size_t diag_search_array(diag_search *search, const char *const *first, size_t count,
                         size_t stride) {
    size_t best = DIAG_NONE;
    for (size_t i = 0; first && i < count; i++) {
        const char *name = *(const char *const *)(const void *)((const char *)first + i * stride);
        if (!name)
            continue;
        /* Not strlen: past the limit a name's size does not matter. memchr stops at a match. */
        const char *end = memchr(name, '\0', DIAG_MAX_NAME_BYTES + 1);
        if (diag_search_offer(
                search, (diag_slice){name, end ? (size_t)(end - name) : DIAG_MAX_NAME_BYTES + 1}))
            best = i;
    }
    return best;
}

size_t diag_closest_in(const char *typed, size_t typed_size, const char *const *first, size_t count,
                       size_t stride) {
    diag_search search;
    diag_search_begin(&search, typed, typed_size, false);
    return diag_search_array(&search, first, count, stride);
}

size_t diag_closest(const char *typed, size_t typed_size, const char *const *names, size_t count) {
    return diag_closest_in(typed, typed_size, names, count, sizeof *names);
}
