/* Chooses the names to suggest. Each candidate gets a cost, and the cheapest wins. For "args":
 *
 *     ARGS         0   differs only in case
 *     argv        10   a misspelling
 *     extra_args  50   no misspelling, but a related name
 *
 * A rival is a name that costs little more than the best, and is shown beside it.
 * docs/suggestion-rules.md lists all the rules. */
#include "suggest/search.h"

#include "suggest/words.h"
#include "unicode/lookalike.h"

enum {
    COMPLETION_COST = 1, /* the only name in a short array that starts with the typed word */
    REORDER_COST = 3,    /* the same words in another order */
    MISSPELLING_LIMIT =
        2 * DIAG_EDIT_COST + DIAG_LEAST_EDIT_COST, /* the most that a misspelling costs */
    /* The kinds of related name. They are too far apart for one to be a rival of another. */
    NUMBER_COST = 40,       /* it differs only by a final number */
    WORD_COST = 50,         /* it has one word more or fewer */
    ABBREVIATION_COST = 60, /* it is the start of the typed word */
    UNRELATED = 70,
    FAR = 4 * DIAG_EDIT_COST /* all more distant names rank equally in the list */
};

enum {
    LIKELY_LIMIT = 2 * DIAG_LEAST_EDIT_COST, /* the most that a likely fix costs in a long array */
    RIVAL_MARGIN = DIAG_EDIT_COST / 2,       /* the most that a close rival costs above the best */
    SHORT_ARRAY = 32,                        /* the most names in a short array */
    SHORTEST_PREFIX = 3                      /* a shorter prefix is the start of too many words */
};

void diag_search_begin(diag_search *search, const char *typed, size_t size, diag_search_goal goal) {
    *search = (diag_search){.typed = diag_slice_of(typed, size), .goal = goal};
    search->can_guess = diag_spell(&search->folded, search->typed, true) && search->folded.size > 0;
    search->letters =
        diag_letters_of(search->can_guess ? search->typed : diag_string(""), &search->is_ascii);
    search->best.cost = MISSPELLING_LIMIT;
    search->list_cost_limit = goal == DIAG_FIND_LIST ? FAR : 0;
}

/* ---- The cost of one name ---- */

/* Returns the highest cost that a name can have and still matter, as the best name, as a rival, or
 * in the list of allowed names. */
static unsigned highest_useful_cost(const diag_search *search) {
    if (search->goal == DIAG_FIND_BEST)
        return search->best.cost;
    return (unsigned)diag_max(search->best.cost + DIAG_EDIT_COST, search->list_cost_limit);
}

/* Returns the cost of typing the typed word for `name`, or FAR if the cost is too high to
 * matter. */
static unsigned cost_of(const diag_search *search, diag_slice name, diag_letters letters) {
    unsigned limit = highest_useful_cost(search);
    diag_spelling folded;
    diag_spell(&folded, name, true);
    unsigned cost = diag_typing_cost(&search->folded, &folded, limit);
    bool is_anagram =
        letters.kinds == search->letters.kinds && letters.count == search->letters.count;
    if (cost > 0 && is_anagram && diag_has_same_words(name, search->typed))
        return REORDER_COST;
    return cost > limit ? FAR : cost;
}

/* Counts the letters, digits and non-ASCII characters of a name. A sigil is not counted, because
 * "%a" says as little about "%b" as "a" does about "b". */
static size_t count_alphanumerics(diag_slice name) {
    size_t count = 0;
    for (size_t i = 0; i < name.size; i++)
        count += diag_is_letter(name.bytes[i]) || diag_is_digit(name.bytes[i]) ||
                 (unsigned char)name.bytes[i] >= 0xC0;
    return count;
}

/* Returns true if the candidate is close enough for the typed word to be a misspelling of it. A
 * longer name may have more edits, and a name of one letter may have none. A name that differs much
 * in two words is more often a different member of one family, as "R_X86_64_PC32" is of
 * "R_X86_32_PC16". */
static bool is_misspelling(const diag_search *search, diag_candidate candidate,
                           size_t letter_count) {
    if (candidate.cost == 0 || candidate.cost > MISSPELLING_LIMIT)
        return candidate.cost == 0;
    size_t longer = diag_max(search->letters.count, letter_count);
    /* Among hundreds of names, one with another style and another spelling is a coincidence, as
     * "Warning" is for "warnings". */
    if (!search->is_short_array && diag_case_of(candidate.name) != diag_case_of(search->typed))
        return false;
    /* People seldom leave out the start of a word, so "name" is not a typo for "rename". */
    if (letter_count > search->letters.count + 1 && diag_ends_with(candidate.name, search->typed))
        return false;
    return candidate.cost <= diag_max(DIAG_EDIT_COST, 3 * longer - 1) &&
           count_alphanumerics(candidate.name) > 1 && count_alphanumerics(search->typed) > 1 &&
           (candidate.cost <= 2 * DIAG_LEAST_EDIT_COST ||
            !diag_differs_across_words(search->typed, candidate.name));
}

/* Returns true if the names are equal apart from a number at the end, as "n", "n1" and "n2" are. */
static bool differs_by_number(diag_slice typed, diag_slice name) {
    diag_slice stem = diag_trim_end(name, DIAG_DIGITS);
    return diag_slice_equals(stem, diag_trim_end(typed, DIAG_DIGITS)) &&
           count_alphanumerics(stem) > 0;
}

/* A quick test of whether one name may contain another: it is longer, and has all of its
 * letters. */
static bool may_contain(diag_letters longer, diag_letters shorter) {
    return longer.count > shorter.count && (shorter.kinds & ~longer.kinds) == 0;
}

/* For a name that is not a misspelling, returns the cost of the way in which it is related to the
 * typed word, or UNRELATED. */
static unsigned related_cost(const diag_search *search, diag_slice name, diag_letters letters) {
    diag_slice typed = search->typed;
    if (search->goal == DIAG_FIND_BEST || search->best.name.bytes) /* it would not be shown */
        return UNRELATED;
    if (differs_by_number(typed, name))
        return NUMBER_COST;
    bool is_longer = may_contain(letters, search->letters);
    if ((!is_longer && !may_contain(search->letters, letters)) ||
        diag_case_of(name) != diag_case_of(typed))
        return UNRELATED;
    if (is_longer)
        return diag_adds_one_word(typed, name) ? WORD_COST : UNRELATED;
    /* Among hundreds of names, a part of the typed word is too often a name by chance, as "str" is
     * for "struct". */
    if (!search->is_short_array)
        return UNRELATED;
    if (diag_adds_one_word(name, typed))
        return WORD_COST;
    bool is_abbreviation = letters.count >= SHORTEST_PREFIX && diag_starts_with(typed, name) &&
                           diag_is_letter(typed.bytes[name.size]);
    return is_abbreviation ? ABBREVIATION_COST : UNRELATED;
}

/* ---- Keeping the best ---- */

/* Returns the typing cost when case and separators count too. */
static unsigned unfolded_cost(diag_slice typed, diag_slice name) {
    diag_spelling a;
    diag_spelling b;
    diag_spell(&a, typed, false);
    diag_spell(&b, name, false);
    return diag_typing_cost(&a, &b, UINT16_MAX);
}

static size_t common_prefix_size(diag_slice a, diag_slice b) {
    size_t size = 0;
    while (size < diag_min(a.size, b.size) && a.bytes[size] == b.bytes[size])
        size++;
    return size;
}

/* Returns true if `a` is a better guess than `b`, or `b` is empty. Ties go to the name that is
 * closer as written, then to the longer common prefix, then to byte order. This is a total order,
 * so the order in which names are offered does not matter. */
static bool is_better(diag_slice typed, diag_candidate a, diag_candidate b) {
    int order = b.name.bytes ? diag_order(a.cost, b.cost) : -1;
    if (order == 0)
        order = diag_order(unfolded_cost(typed, a.name), unfolded_cost(typed, b.name));
    if (order == 0)
        order = diag_order(common_prefix_size(typed, b.name), common_prefix_size(typed, a.name));
    return (order != 0 ? order : diag_slice_compare(a.name, b.name)) < 0;
}

/* One step of an insertion sort: puts the better of the two in `*slot`, and leaves the other in
 * `*guess` for the next slot. If both are the same name, as when an inner scope hides an outer one,
 * `*guess` becomes empty. Returns true if the slot changed. */
static bool keep_better_in(diag_slice typed, diag_candidate *slot, diag_candidate *guess) {
    diag_candidate old = *slot;
    if (!guess->name.bytes)
        return false;
    bool is_taken = is_better(typed, *guess, old);
    if (is_taken) {
        *slot = *guess;
        *guess = old;
    }
    if (old.name.bytes && guess->name.bytes && diag_slice_equals(slot->name, guess->name))
        guess->name.bytes = NULL;
    return is_taken;
}

/* Ranks `guess` among the best name and the others. Returns true if it is the new best. The typed
 * word itself is never a guess, and a related name is never the best. */
static bool keep_guess(diag_search *search, diag_candidate guess) {
    if (diag_slice_equals(guess.name, search->typed))
        return false;
    bool is_best =
        guess.cost <= MISSPELLING_LIMIT && keep_better_in(search->typed, &search->best, &guess);
    for (size_t i = 0; i < DIAG_MAX_GUESSES && search->goal != DIAG_FIND_BEST; i++)
        keep_better_in(search->typed, &search->others[i], &guess);
    return is_best;
}

/* Returns the index of the most expensive name in the full list, or the last of several. */
static size_t farthest_listed(const diag_search *search) {
    size_t farthest = 0;
    for (size_t i = 1; i < DIAG_LISTED_NAMES; i++)
        if (search->listed[i].cost >= search->listed[farthest].cost)
            farthest = i;
    return farthest;
}

/* Adds a name to the list of allowed names, which keeps the order offered. Once the list is full, a
 * name replaces the farthest one if it is nearer, or if it is the best guess. */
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
    search->list_cost_limit = listed[farthest_listed(search)].cost;
}

/* Returns true if a name has at most DIAG_MAX_NAME code points. */
static bool is_short_enough(diag_slice name) {
    diag_spelling spelling;
    return name.size <= DIAG_MAX_NAME || diag_spell(&spelling, name, false);
}

/* Prices one name, and keeps it as a guess and in the list if it is good enough. `is_completion`
 * says that it is the only name that starts with the typed word. Returns true if it is the new
 * best. */
static bool offer_name(diag_search *search, diag_slice name, bool is_completion) {
    diag_candidate candidate = {name, FAR}; /* this cost ranks it in the list of allowed names */
    unsigned guess_cost = UNRELATED;        /* this one ranks it as a guess */
    search->offered++;
    if (search->can_guess && is_short_enough(name)) {
        bool is_ascii;
        diag_letters letters = diag_letters_of(name, &is_ascii);
        bool is_twin = !(is_ascii && search->is_ascii) && diag_look_the_same(search->typed, name);
        bool may_be_near = diag_least_cost(search->letters, letters) <= highest_useful_cost(search);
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

/* The caller's names: `count` pointers to strings, `stride` bytes apart. */
typedef struct name_array {
    const char *const *first;
    size_t count, stride;
} name_array;

/* Returns name number `index`, whose bytes are NULL if the name is. A name that is too long to
 * compare is cut just past the limit, so that a huge one is not read to its end. */
static diag_slice name_in(name_array names, size_t index) {
    const char *name =
        *(const char *const *)(const void *)((const char *)names.first + index * names.stride);
    const char *end = name ? memchr(name, '\0', DIAG_MAX_NAME_BYTES + 1) : NULL;
    return (diag_slice){name, end ? (size_t)(end - name) : DIAG_MAX_NAME_BYTES + 1};
}

/* Returns the index of the only name that starts with `word`, or DIAG_NONE if there is none or
 * there are several. With `is_folded`, case and separators are ignored. */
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
        typed.size >= SHORTEST_PREFIX) {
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

/* Returns true for a pair such as "Widget" and "widget", which by convention are a type and a
 * value. */
static bool are_type_and_value(diag_slice a, diag_slice b) {
    return diag_case_of(a) == DIAG_CAPITALISED && diag_case_of(b) == DIAG_LOWER_CASE;
}

/* Returns true if the best name may well be something other than what the user meant. Its
 * fix is then only a sketch. */
static bool may_be_another_thing(const diag_search *search) {
    diag_slice typed = search->typed;
    diag_slice name = search->best.name;
    diag_candidate next = search->others[0];
    bool is_doubtful_completion =
        search->best.cost == COMPLETION_COST && next.name.bytes && next.cost <= DIAG_EDIT_COST;
    return is_doubtful_completion || differs_by_number(typed, name) ||
           diag_are_opposites(typed, name) ||
           (!search->is_short_array &&
            (search->best.cost > LIKELY_LIMIT || are_type_and_value(typed, name) ||
             are_type_and_value(name, typed)));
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
