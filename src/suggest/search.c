/* Each name gets a cost, and the cheapest wins. docs/suggestions.md has the table. */
#include "suggest/search.h"

#include "unicode/lookalike.h"
#include "suggest/words.h"

enum {
    COMPLETION_COST = 1, /* the only name in a short array that starts with the typed word */
    REORDER_COST = 3,    /* the same words in another order */
    MOST_COST = 2 * DIAG_EDIT_COST + DIAG_SLIP_COST, /* of a misspelling */
    /* A related name is no misspelling. These costs keep each kind from being another's rival. */
    NUMBER_COST = 40,       /* it differs only by a final number */
    WORD_COST = 50,         /* it has one word more or fewer */
    ABBREVIATION_COST = 60, /* it is the start of the typed word */
    UNRELATED = 70,
    FAR = 4 * DIAG_EDIT_COST /* in a list, names this far away are all alike */
};

enum {
    RIVAL_MARGIN = DIAG_EDIT_COST / 2, /* the most that a close rival costs above the best */
    SHORT_ARRAY = 32,                  /* names, at most */
    SHORTEST_START = 3                 /* fewer characters are the start of too many words */
};

void diag_search_begin(diag_search *search, const char *typed, size_t size, diag_search_goal goal) {
    *search = (diag_search){.typed = diag_slice_of(typed, size), .goal = goal};
    search->can_guess = diag_spell(&search->folded, search->typed, true) && search->folded.size > 0;
    search->letters =
        diag_letters_of(search->can_guess ? search->typed : diag_string(""), &search->is_ascii);
    search->best.cost = MOST_COST;
    search->list_reach = goal == DIAG_FIND_LIST ? FAR : 0;
}

/* ---- The cost of one name ---- */

/* A name that costs more is neither a guess, nor a guess's rival, nor in the list. */
static unsigned reach_of(const diag_search *search) {
    if (search->goal == DIAG_FIND_BEST)
        return search->best.cost;
    return (unsigned)diag_max(search->best.cost + DIAG_EDIT_COST, search->list_reach);
}

/* FAR for a name that is out of reach. */
static unsigned cost_of(const diag_search *search, diag_slice name, diag_letters letters) {
    unsigned reach = reach_of(search);
    diag_spelling folded;
    diag_spell(&folded, name, true);
    unsigned cost = diag_typing_cost(&search->folded, &folded, reach);
    bool is_anagram =
        letters.kinds == search->letters.kinds && letters.count == search->letters.count;
    if (cost > 0 && is_anagram && diag_has_same_words(name, search->typed))
        return REORDER_COST;
    return cost > reach ? FAR : cost;
}

/* A sigil does not make a name longer: "%a" says as little about "%b" as "a" does about "b". */
static size_t count_letters(diag_slice name) {
    size_t count = 0;
    for (size_t i = 0; i < name.size; i++)
        count += diag_is_letter(name.bytes[i]) || diag_is_digit(name.bytes[i]) ||
                 (unsigned char)name.bytes[i] >= 0xC0;
    return count;
}

/* A longer name can take more edits and still be recognised. But a name that differs much in two
 * words is more often a sibling, as "R_X86_64_PC32" is of "R_X86_32_PC16". */
static bool is_misspelling(const diag_search *search, diag_candidate candidate,
                           size_t letter_count) {
    if (candidate.cost == 0 || candidate.cost > MOST_COST)
        return candidate.cost == 0;
    size_t longer = diag_max(search->letters.count, letter_count);
    /* People seldom miss the start of a word: "rename" is not what "name" meant. */
    if (letter_count > search->letters.count + 1 && diag_ends_with(candidate.name, search->typed))
        return false;
    return candidate.cost <= diag_max(DIAG_EDIT_COST, 3 * longer - 1) &&
           count_letters(candidate.name) > 1 && count_letters(search->typed) > 1 &&
           (candidate.cost <= 2 * DIAG_SLIP_COST ||
            !diag_differs_across_words(search->typed, candidate.name));
}

static bool differs_by_number(diag_slice typed, diag_slice name) {
    diag_slice stem = diag_trim_end(name, DIAG_DIGITS);
    return diag_slice_equals(stem, diag_trim_end(typed, DIAG_DIGITS)) && count_letters(stem) > 0;
}

static bool has_letters_of(diag_letters longer, diag_letters shorter) {
    return longer.count > shorter.count && (shorter.kinds & ~longer.kinds) == 0;
}

/* The cost of a name that is no misspelling, but may be related in another way. */
static unsigned related_cost(const diag_search *search, diag_slice name, diag_letters letters) {
    diag_slice typed = search->typed;
    if (search->goal == DIAG_FIND_BEST || search->best.name.bytes)
        return UNRELATED;
    if (differs_by_number(typed, name))
        return NUMBER_COST;
    bool is_longer = has_letters_of(letters, search->letters);
    if ((!is_longer && !has_letters_of(search->letters, letters)) ||
        diag_case_of(name) != diag_case_of(typed))
        return UNRELATED;
    if (is_longer)
        return diag_adds_one_word(typed, name) ? WORD_COST : UNRELATED;
    /* Among hundreds of names, some word of the typed one is too often a name by chance. */
    if (diag_adds_one_word(name, typed))
        return search->is_short_array ? WORD_COST : UNRELATED;
    bool is_abbreviation = letters.count >= SHORTEST_START && diag_starts_with(typed, name) &&
                           diag_is_letter(typed.bytes[name.size]);
    return is_abbreviation ? ABBREVIATION_COST : UNRELATED;
}

/* ---- Keeping the best ---- */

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
static bool is_better(diag_slice typed, diag_candidate a, diag_candidate b) {
    int order = b.name.bytes ? diag_order(a.cost, b.cost) : -1;
    if (order == 0)
        order = diag_order(unfolded_cost(typed, a.name), unfolded_cost(typed, b.name));
    if (order == 0)
        order = diag_order(shared_start(typed, b.name), shared_start(typed, a.name));
    return (order != 0 ? order : diag_slice_compare(a.name, b.name)) < 0;
}

/* Puts the better of the two in `place`, and leaves the other in `guess` for the next place. That
 * is nothing if they are one name, as when an inner scope hides an outer. */
static bool keep_better(diag_slice typed, diag_candidate *place, diag_candidate *guess) {
    diag_candidate old = *place;
    if (!guess->name.bytes)
        return false;
    bool is_taken = is_better(typed, *guess, old);
    if (is_taken) {
        *place = *guess;
        *guess = old;
    }
    if (old.name.bytes && guess->name.bytes && diag_slice_equals(place->name, guess->name))
        guess->name.bytes = NULL;
    return is_taken;
}

/* True if it is the new best. */
static bool keep_guess(diag_search *search, diag_candidate guess) {
    if (diag_slice_equals(guess.name, search->typed))
        return false;
    bool is_best = guess.cost <= MOST_COST && keep_better(search->typed, &search->best, &guess);
    for (size_t i = 0; i < DIAG_MAX_GUESSES && search->goal != DIAG_FIND_BEST; i++)
        keep_better(search->typed, &search->others[i], &guess);
    return is_best;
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
    search->list_reach = listed[farthest_listed(search)].cost;
}

static bool is_within_limit(diag_slice name) {
    diag_spelling spelling;
    return name.size <= DIAG_MAX_NAME || diag_spell(&spelling, name, false);
}

static bool offer_name(diag_search *search, diag_slice name, bool is_completion) {
    diag_candidate candidate = {name, FAR};
    unsigned guess_cost = UNRELATED;
    search->offered++;
    if (search->can_guess && is_within_limit(name)) {
        bool is_ascii;
        diag_letters letters = diag_letters_of(name, &is_ascii);
        bool is_twin = !(is_ascii && search->is_ascii) && diag_look_the_same(search->typed, name);
        bool may_be_near = diag_least_cost(search->letters, letters) <= reach_of(search);
        if (!is_twin && !may_be_near && !is_completion && search->goal == DIAG_FIND_BEST)
            return false;
        candidate.cost = is_twin ? 0 : may_be_near ? cost_of(search, name, letters) : FAR;
        if (is_completion && candidate.cost > COMPLETION_COST)
            candidate.cost = COMPLETION_COST;
        guess_cost = is_completion || is_misspelling(search, candidate, letters.count)
                         ? candidate.cost
                         : related_cost(search, name, letters);
    }
    bool is_best = guess_cost < UNRELATED && keep_guess(search, (diag_candidate){name, guess_cost});
    if (search->goal == DIAG_FIND_LIST &&
        (candidate.cost < FAR || search->offered <= DIAG_LISTED_NAMES))
        list_candidate(search, candidate, is_best);
    return is_best;
}

bool diag_search_offer(diag_search *search, diag_slice name) {
    return offer_name(search, name, false);
}

/* ---- Arrays of names ---- */

typedef struct name_array {
    const char *const *first;
    size_t count, stride;
} name_array;

/* Its bytes are NULL for a NULL name. Past the limit a name's size does not matter, so a huge one
 * is not read to its end. */
static diag_slice name_in(name_array names, size_t index) {
    const char *name =
        *(const char *const *)(const void *)((const char *)names.first + index * names.stride);
    const char *end = name ? memchr(name, '\0', DIAG_MAX_NAME_BYTES + 1) : NULL;
    return (diag_slice){name, end ? (size_t)(end - name) : DIAG_MAX_NAME_BYTES + 1};
}

/* The index of the one name that starts with the typed word, or DIAG_NONE. */
static size_t only_completion(diag_slice word, name_array names, bool is_folded) {
    diag_spelling typed;
    diag_spelling spelt;
    size_t found = DIAG_NONE;
    diag_spell(&typed, word, is_folded);
    for (size_t i = 0; i < names.count; i++) {
        diag_slice name = name_in(names, i);
        if (!name.bytes || !diag_spell(&spelt, name, is_folded) || spelt.size < typed.size ||
            memcmp(spelt.codes, typed.codes, typed.size * sizeof *typed.codes) != 0)
            continue;
        if (found != DIAG_NONE && !diag_slice_equals(name, name_in(names, found)))
            return DIAG_NONE;
        found = diag_min(found, i);
    }
    return found;
}

size_t diag_search_array(diag_search *search, const char *const *first, size_t count,
                         size_t stride) {
    name_array names = {first, count, stride};
    diag_spelling typed;
    size_t completion = DIAG_NONE;
    search->is_short_array = first && count <= SHORT_ARRAY;
    if (search->is_short_array && diag_spell(&typed, search->typed, false) &&
        typed.size >= SHORTEST_START) {
        completion = only_completion(search->typed, names, false);
        if (completion == DIAG_NONE)
            completion = only_completion(search->typed, names, true);
    }
    size_t best = DIAG_NONE;
    for (size_t i = 0; first && i < count; i++) {
        diag_slice name = name_in(names, i);
        if (name.bytes && offer_name(search, name, i == completion))
            best = i;
    }
    return best;
}

size_t diag_closest_in(const char *typed, size_t typed_size, const char *const *first, size_t count,
                       size_t stride) {
    diag_search search;
    diag_search_begin(&search, typed, typed_size, DIAG_FIND_BEST);
    return diag_search_array(&search, first, count, stride);
}

size_t diag_closest(const char *typed, size_t typed_size, const char *const *names, size_t count) {
    return diag_closest_in(typed, typed_size, names, count, sizeof *names);
}

/* ---- The result ---- */

/* In a program, "Widget" and "widget" are by custom a type and a value. */
static bool are_type_and_value(diag_slice a, diag_slice b) {
    return diag_case_of(a) == DIAG_CAPITALISED && diag_case_of(b) == DIAG_LOWER_CASE;
}

/* Whether the best name may well be a different thing, however close its spelling is. */
static bool may_be_another_thing(const diag_search *search) {
    diag_slice typed = search->typed;
    diag_slice name = search->best.name;
    diag_candidate next = search->others[0];
    bool is_doubtful_completion =
        search->best.cost == COMPLETION_COST && next.name.bytes && next.cost <= DIAG_EDIT_COST;
    return is_doubtful_completion || differs_by_number(typed, name) ||
           diag_are_opposites(typed, name) ||
           (!search->is_short_array &&
            (are_type_and_value(typed, name) || are_type_and_value(name, typed)));
}

diag_guesses diag_search_guesses(const diag_search *search) {
    const diag_candidate *other = search->others;
    diag_candidate first = search->best.name.bytes ? search->best : *other++;
    diag_guesses guesses = {{first.name}, first.name.bytes != NULL, false};
    for (; guesses.count < DIAG_MAX_GUESSES && other->name.bytes; other++) {
        if (other->cost > first.cost + RIVAL_MARGIN)
            break;
        guesses.names[guesses.count++] = other->name;
    }
    guesses.is_likely =
        search->best.name.bytes && guesses.count == 1 && !may_be_another_thing(search);
    return guesses;
}
