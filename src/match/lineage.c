/* Where subjects came from. A rewrite adds one link to two chains, which all that it makes share:
 * the origin says what was made from what, and the history is where cycles show. Both are kept
 * short, so a driver that goes round and round allocates nothing. */
#include "match/tracker.h"

#include <inttypes.h>

enum { LONGEST_ORIGIN = 4, SHORTEST_HISTORY = 64, NAMED_IN_CYCLE = 64 };

/* The end of a history, where it repeats. Both counts are of rewrites, and 0 if it does not. */
typedef struct repetition {
    uint32_t period, length;
} repetition;

struct diag_rewrite {
    diag_rewrite *previous;      /* NULL for the first, and where the chain was cut */
    const diag_pattern *pattern; /* what applied; in a history, NULL if it was rolled back */
    const char *from;            /* in an origin: the name of what it applied to */
    diag_loc loc;                /* of what it applied to */
    uint32_t number;             /* in its chain, from 1, counting the links that are gone */
    uint32_t users;              /* the lineages and later rewrites that point to it */
    repetition before_cut;       /* where a history was cut: the cycle that ended here */
};

typedef struct descendant {
    diag_link link;      /* in the tracker's descendants */
    const void *address; /* the host's */
    diag_lineage lineage;
} descendant;

/* ---- Chains ---- */

/* Lineages stop at half the budget, so that they cannot crowd out the reasons. */
static bool has_room_for_lineage(const diag_tracker *tracker) {
    const diag_budget *budget = &tracker->text_budget;
    return budget->used - tracker->run.spares.bytes <= budget->limit / 2;
}

/* Points `link` at `rewrite`, and frees what nothing points to any more. */
static void set_rewrite(diag_tracker *tracker, diag_rewrite **link, diag_rewrite *rewrite) {
    diag_rewrite *old = *link;
    *link = rewrite;
    if (rewrite)
        rewrite->users++;
    for (diag_rewrite *previous; old && --old->users == 0; old = previous) {
        previous = old->previous;
        diag_spares_put(&tracker->run.spares, old, sizeof *old);
    }
}

/* Adds to the chain that ends at `*last`. With no room the chain is given up, which frees some. */
static void add_rewrite(diag_tracker *tracker, diag_rewrite **last, diag_rewrite model) {
    diag_rewrite *rewrite =
        has_room_for_lineage(tracker) ? diag_take_block(tracker, sizeof *rewrite) : NULL;
    tracker->run.has_lost_lineage |= !rewrite;
    if (rewrite) {
        *rewrite = model;
        if (model.previous)
            model.previous->users++;
    }
    set_rewrite(tracker, last, rewrite);
}

/* The longest stretch that ends at `last` and is one sequence of patterns, twice or more. */
static repetition find_cycle(const diag_rewrite *last) {
    repetition longest = {0};
    uint32_t period = 1;
    for (const diag_rewrite *start = last ? last->previous : NULL; start;
         start = start->previous, period++) {
        const diag_rewrite *a = last;
        const diag_rewrite *b = start;
        uint32_t length = period;
        for (; b->previous && a->pattern == b->pattern; a = a->previous, b = b->previous)
            length++;
        bool is_whole = a->pattern == b->pattern;
        if (is_whole)
            length += b->before_cut.period == period ? b->before_cut.length : 1;
        if (length / period >= 2 && length > longest.length)
            longest = (repetition){period, length};
        if (is_whole)
            break;
    }
    return longest;
}

/* Now and then, keeps only enough for a cycle through every pattern to show a few times. */
static void shorten_history(diag_tracker *tracker, diag_rewrite *last) {
    size_t kept = SHORTEST_HISTORY;
    while (kept < 4 * tracker->run.patterns.items.count)
        kept *= 2;
    if (!last || last->number % kept != 0)
        return;
    for (size_t i = 0; i < kept && last->previous; i++)
        last = last->previous;
    if (last->previous) {
        last->before_cut = find_cycle(last);
        set_rewrite(tracker, &last->previous, NULL);
    }
}

/* ---- Recording ---- */

static diag_lineage lineage_of(const diag_tracker *tracker, const void *address) {
    const descendant *found =
        tracker ? diag_directory_find(&tracker->run.descendants, address) : NULL;
    return found ? found->lineage : (diag_lineage){0};
}

void diag_set_lineage(diag_tracker *tracker, diag_lineage *lineage, diag_lineage value) {
    set_rewrite(tracker, &lineage->origin, value.origin);
    set_rewrite(tracker, &lineage->history, value.history);
}

static void give_lineage(diag_tracker *tracker, const void *address, diag_lineage lineage) {
    descendant *heir = diag_directory_find(&tracker->run.descendants, address);
    if (!heir && has_room_for_lineage(tracker))
        heir = diag_directory_add(tracker, &tracker->run.descendants, address, sizeof *heir);
    tracker->run.has_lost_lineage |= !heir;
    if (!heir)
        return;
    heir->address = address;
    diag_set_lineage(tracker, &heir->lineage, lineage);
}

/* Gives the attempt its subject's lineage with its own rewrite added, once. Of a long origin, the
 * first links and the last are kept. */
static void trace_attempt(diag_tracker *tracker, diag_attempt *attempt) {
    if (attempt->is_traced)
        return;
    attempt->is_traced = true;
    diag_lineage old = lineage_of(attempt->is_erased ? NULL : tracker, attempt->draft.subject);
    diag_rewrite model = {
        .pattern = attempt->draft.pattern, .from = "", .loc = attempt->subject_loc};
    model.number = old.origin ? old.origin->number + 1 : 1;
    model.previous =
        old.origin && model.number > LONGEST_ORIGIN ? old.origin->previous : old.origin;
    add_rewrite(tracker, &attempt->lineage.origin, model);
    model.number = old.history ? old.history->number + 1 : 1;
    model.previous = old.history;
    add_rewrite(tracker, &attempt->lineage.history, model);
    shorten_history(tracker, attempt->lineage.history);
}

void diag_match_made(diag_tracker *tracker, const void *subject, const char *from) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return;
    trace_attempt(tracker, attempt);
    if (attempt->lineage.origin && *attempt->lineage.origin->from == '\0')
        attempt->lineage.origin->from = diag_intern_text(tracker, from);
    give_lineage(tracker, subject, attempt->lineage);
    /* What is nested under this address was about an earlier subject. */
    diag_unnest_subject(tracker, &attempt->draft, subject, true);
}

/* Another subject takes the history over only if it has a shorter one. Otherwise a rewrite that
 * works its way down a function, touching each next user, would look like a cycle. */
void diag_match_changed(diag_tracker *tracker, const void *subject) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return;
    attempt->changed = subject;
    diag_lineage old = lineage_of(tracker, subject);
    if (!old.history && (subject != attempt->draft.subject || attempt->is_erased))
        return;
    trace_attempt(tracker, attempt);
    diag_rewrite *history = attempt->lineage.history;
    if (history && (!old.history || old.history->number <= history->number))
        give_lineage(tracker, subject, (diag_lineage){old.origin, history});
}

void diag_undo_rewrite(diag_tracker *tracker, diag_attempt *attempt) {
    diag_rewrite *undone = attempt->lineage.history;
    if (undone) {
        undone->pattern = NULL;
        set_rewrite(tracker, &undone->previous, NULL);
    }
}

/* An attempt may erase its subject first, and make the replacement afterwards. */
void diag_forget_lineage(diag_tracker *tracker, const void *address) {
    descendant *found = diag_directory_find(&tracker->run.descendants, address);
    if (!found)
        return;
    DIAG_ITEMS (diag_attempt, attempt, tracker->run.attempts)
        if (attempt->draft.subject == address)
            trace_attempt(tracker, attempt);
    diag_set_lineage(tracker, &found->lineage, (diag_lineage){0});
    diag_directory_remove(tracker, &tracker->run.descendants, address, sizeof *found);
}

/* Recurses no deeper than LONGEST_ORIGIN. */
static void copy_origin(diag_tracker *into, diag_rewrite **last, const diag_rewrite *original) {
    if (!original)
        return;
    copy_origin(into, last, original->previous);
    add_rewrite(into, last,
                (diag_rewrite){.previous = *last,
                               .pattern = diag_pattern_named(into, original->pattern->name),
                               .from = diag_intern_text(into, original->from),
                               .loc = original->loc,
                               .number = original->number});
}

void diag_merge_origins(diag_tracker *into, const diag_tracker *from) {
    into->run.has_lost_lineage |= from->run.has_lost_lineage;
    DIAG_EACH (const descendant, other, from->run.descendants.items) {
        diag_lineage copy = {0};
        copy_origin(into, &copy.origin, other->lineage.origin);
        if (copy.origin)
            give_lineage(into, other->address, copy);
        set_rewrite(into, &copy.origin, NULL);
    }
}

/* ---- Explaining ---- */

static void add_lineage_caveat(const diag_tracker *tracker, diag_report *report) {
    if (tracker && tracker->run.has_lost_lineage)
        diag_note(report, diag_nowhere(),
                  "earlier rewrites may be missing: some were dropped at the memory limit");
}

void diag_match_explain_origin(const diag_tracker *tracker, const void *subject,
                               diag_report *report) {
    diag_loc shown = diag_report_loc(report);
    const diag_rewrite *later = NULL;
    for (const diag_rewrite *step = lineage_of(tracker, subject).origin; step;
         later = step, step = step->previous) {
        uint32_t gap = later ? later->number - step->number - 1 : 0;
        if (gap > 0)
            diag_note(report, diag_nowhere(), "which goes back through %" PRIu32 " more rewrite%s",
                      gap, diag_plural(gap));
        bool is_named = *step->from != '\0';
        diag_note(report, diag_loc_equals(step->loc, shown) ? diag_nowhere() : step->loc,
                  "%smade%s%s%s by %s",
                  gap > 0 ? "to something "
                  : later ? "which was "
                          : "",
                  is_named ? " from '" : "", step->from, is_named ? "'" : "",
                  step->pattern->name.bytes);
        shown = diag_source_of(step->loc) ? step->loc : shown;
    }
    add_lineage_caveat(tracker, report);
}

/* Names each pattern once, in the order that they apply. Returns how many it named. */
static size_t append_cycle(diag_report *note, const diag_rewrite *last, repetition found) {
    const diag_pattern *named[NAMED_IN_CYCLE];
    size_t count = 0;
    for (uint32_t i = 0; i < found.length % found.period && last->previous; i++)
        last = last->previous;
    uint32_t left = found.period;
    for (; last && left > 0 && count < NAMED_IN_CYCLE; left--, last = last->previous) {
        size_t at = 0;
        for (named[count] = last->pattern; named[at] != last->pattern;)
            at++;
        count += at == count;
    }
    for (size_t i = 0; i < count; i++)
        diag_append_listed(note, named[count - 1 - i], i, count, left);
    return count;
}

size_t diag_match_explain_cycle(const diag_tracker *tracker, const void *subject,
                                diag_report *report) {
    const diag_rewrite *last = lineage_of(tracker, subject).history;
    repetition found = find_cycle(last);
    uint32_t times = found.period > 0 ? found.length / found.period : 0;
    if (times > 0 && report) {
        diag_report *note = diag_note_n(report, diag_nowhere(), "", 0);
        const char *verb =
            append_cycle(note, last, found) > 1 ? "undo each other" : "keeps applying";
        diag_append_format(note, " %s: %" PRIu32 " times on this operation", verb, times);
    }
    add_lineage_caveat(tracker, report);
    return times;
}
