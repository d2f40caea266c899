/* Records which rewrites made or changed each subject, to explain origins and to find cycles.
 *
 * A subject has two linked lists of rewrites, newest first. Its origin lists the rewrites that made
 * it and its ancestors. Its history also lists rewrites in place, and a cycle shows there as a
 * repeating sequence of patterns. If Sink makes b from a, and Fold then changes b in place:
 *
 *     origin of b:   Sink
 *     history of b:  Fold -> Sink
 *
 * A side effect is a change to a subject other than the one that the pattern was tried on.
 *
 * All subjects that one rewrite makes share its nodes, which are reference-counted. Both lists are
 * cut short as they grow, so a driver that loops forever uses no more memory as it goes. */
#include "match/tracker.h"

#include <inttypes.h>

enum {
    LONGEST_ORIGIN = 4,    /* rewrites kept in an origin */
    SHORTEST_HISTORY = 64, /* a history is never cut to fewer rewrites */
    NAMED_IN_CYCLE = 64    /* patterns named in the note about a cycle */
};

/* Shares of the text budget, for uses_at_most. */
enum { HALF = 2, EIGHTH = 8 };

/* A cycle at the end of a history. For X A B A B A, the period is 2 and the length is 5. Both are 0
 * if the history does not end in a cycle. */
typedef struct repetition {
    uint32_t period, length;
} repetition;

/* One node of an origin or of a history. */
struct diag_rewrite {
    diag_rewrite *previous;      /* NULL for the first, and where the list was cut */
    const diag_pattern *pattern; /* what applied; in a history, NULL if it was rolled back */
    uint32_t number;             /* its position from the oldest, which is 1, even after a cut */
    uint32_t users;              /* the lineages, attempts and later rewrites that point to it */
    union {
        struct {              /* in an origin */
            const char *from; /* the name of what the pattern applied to */
            diag_loc loc;     /* the location of that */
        };
        struct {                   /* in a history */
            repetition before_cut; /* if the history was cut here, the cycle that led up to this */
            bool is_side_effect;   /* if so, the fields below are set */
            uint32_t open_depth;   /* the depth of its attempt, or 0 once that has ended */
            const void *tried_on;  /* the subject of its attempt */
            diag_rewrite *next_side_effect; /* of the same attempt, while that is open */
        };
    };
};

/* A subject that some pattern made, changed or applied to. */
typedef struct traced_subject {
    diag_link link;      /* in the tracker's traced_subjects */
    const void *address; /* the caller's pointer, which is never read */
    diag_lineage lineage;
    const diag_pattern *last_applied; /* the last pattern that applied to it, or NULL */
    bool is_changed; /* the newest rewrite in its history changed it, after `last_applied` */
} traced_subject;

/* ---- Lists of rewrites ---- */

/* Returns true if at most one `parts`th of the text budget is in use. Lineages grow only while half
 * is free, so that they cannot crowd out the reasons. */
static bool uses_at_most(const diag_tracker *tracker, size_t parts) {
    const diag_budget *budget = &tracker->text_budget;
    return budget->used - tracker->run.spares.bytes <= budget->limit / parts;
}

/* Assigns `rewrite` to `*link`, updates the reference counts, and frees the nodes that nothing
 * points to any more. */
static void set_rewrite_pointer(diag_tracker *tracker, diag_rewrite **link, diag_rewrite *rewrite) {
    diag_rewrite *old = *link;
    *link = rewrite;
    if (rewrite)
        rewrite->users++;
    for (diag_rewrite *previous; old && --old->users == 0; old = previous) {
        previous = old->previous;
        diag_spares_put(&tracker->run.spares, old, sizeof *old);
    }
}

/* Allocates a copy of `model` and points `*last` at it. If there is no room, `*last` becomes NULL,
 * which drops the list and frees some memory. */
static void add_rewrite(diag_tracker *tracker, diag_rewrite **last, diag_rewrite model) {
    diag_rewrite *rewrite =
        uses_at_most(tracker, HALF) ? diag_take_block(tracker, sizeof *rewrite) : NULL;
    tracker->run.has_lost_lineage |= !rewrite;
    if (rewrite) {
        *rewrite = model;
        if (model.previous)
            model.previous->users++;
    }
    set_rewrite_pointer(tracker, last, rewrite);
}

/* Returns true if two rewrites of a history could be the same step of a cycle. Side effects must
 * also come from the same subject: folding ten operands changes their user ten times, but that is
 * progress and not a cycle. */
static bool is_same_cycle_step(const diag_rewrite *a, const diag_rewrite *b) {
    return a->pattern == b->pattern &&
           (!a->is_side_effect || !b->is_side_effect || a->tried_on == b->tried_on);
}

/* Finds the longest stretch at the end of a history that repeats one sequence of patterns at least
 * twice. For each possible period, it walks back through the history with two pointers that far
 * apart, for as long as their patterns agree. */
static repetition find_cycle(const diag_rewrite *last) {
    repetition longest = {0};
    uint32_t period = 1;
    for (const diag_rewrite *start = last ? last->previous : NULL; start;
         start = start->previous, period++) {
        const diag_rewrite *a = last;
        const diag_rewrite *b = start;
        uint32_t length = period;
        for (; b->previous && is_same_cycle_step(a, b); a = a->previous, b = b->previous)
            length++;
        /* If all of the kept history repeats, add the part of the cycle that was cut off. */
        bool is_whole = is_same_cycle_step(a, b);
        if (is_whole)
            length += b->before_cut.period == period ? b->before_cut.length : 1;
        if (length / period >= 2 && length > longest.length)
            longest = (repetition){period, length};
        if (is_whole)
            break;
    }
    return longest;
}

/* Cuts off the old end of a history, once in every `kept` rewrites. It keeps enough for a cycle
 * through every known pattern to show four times. The cycle in the removed part is saved, so that
 * find_cycle still counts every round. */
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
        set_rewrite_pointer(tracker, &last->previous, NULL);
    }
}

/* ---- Recording ---- */

/* Returns a subject's lineage. It is empty if the subject has none, or if `tracker` is NULL. */
static diag_lineage lineage_of(const diag_tracker *tracker, const void *address) {
    const traced_subject *found =
        tracker ? diag_directory_find(&tracker->run.traced_subjects, address) : NULL;
    return found ? found->lineage : (diag_lineage){0};
}

/* Assigns `value` to `*lineage`, and frees the rewrites that nothing refers to any more. */
static void set_lineage(diag_tracker *tracker, diag_lineage *lineage, diag_lineage value) {
    set_rewrite_pointer(tracker, &lineage->origin, value.origin);
    set_rewrite_pointer(tracker, &lineage->history, value.history);
}

/* Returns the entry for a subject. If it has none, one is added while at most one `parts`th of the
 * text budget is in use. Returns NULL if there is no room. */
static traced_subject *find_or_add_traced(diag_tracker *tracker, const void *address,
                                          size_t parts) {
    traced_subject *traced = diag_directory_find(&tracker->run.traced_subjects, address);
    if (!traced && uses_at_most(tracker, parts))
        traced =
            diag_directory_add(tracker, &tracker->run.traced_subjects, address, sizeof *traced);
    if (traced)
        traced->address = address;
    return traced;
}

/* Returns the entry that holds a subject's lineage. If there is no room for one, this notes the
 * loss and returns NULL. */
static traced_subject *trace_subject(diag_tracker *tracker, const void *address) {
    traced_subject *traced = find_or_add_traced(tracker, address, HALF);
    tracker->run.has_lost_lineage |= !traced;
    return traced;
}

/* Points `*last` at a history that has one more rewrite than `old`, which is a copy of `model`. */
static void extend_history(diag_tracker *tracker, diag_rewrite **last, diag_rewrite *old,
                           diag_rewrite model) {
    model.previous = old;
    model.number = old ? old->number + 1 : 1;
    add_rewrite(tracker, last, model);
    shorten_history(tracker, *last);
}

/* Sets the attempt's lineage to that of its subject plus its own rewrite, unless that was done
 * already. An origin that is full keeps its oldest rewrites, and the new one replaces the
 * newest. */
static void trace_attempt(diag_tracker *tracker, diag_attempt *attempt) {
    if (attempt->is_traced)
        return;
    attempt->is_traced = true;
    attempt->side_effects = NULL;
    diag_lineage old = lineage_of(attempt->is_erased ? NULL : tracker, attempt->draft.subject);
    diag_rewrite model = {
        .pattern = attempt->draft.pattern, .from = "", .loc = attempt->subject_loc};
    model.number = old.origin ? old.origin->number + 1 : 1;
    model.previous =
        old.origin && model.number > LONGEST_ORIGIN ? old.origin->previous : old.origin;
    add_rewrite(tracker, &attempt->lineage.origin, model);
    extend_history(tracker, &attempt->lineage.history, old.history,
                   (diag_rewrite){.pattern = attempt->draft.pattern, .is_side_effect = false});
}

void diag_match_made(diag_tracker *tracker, const void *subject, const char *from) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return;
    trace_attempt(tracker, attempt);
    if (attempt->lineage.origin && *attempt->lineage.origin->from == '\0')
        attempt->lineage.origin->from = diag_intern_text(tracker, from);
    traced_subject *traced = trace_subject(tracker, subject);
    if (traced) {
        set_lineage(tracker, &traced->lineage, attempt->lineage);
        traced->last_applied = NULL;
        traced->is_changed = false;
    }
    /* What is nested under this address was about an earlier subject. */
    diag_remove_nested(tracker, &attempt->draft, subject, DIAG_ABOUT_SUBJECT);
}

/* Adds the attempt's rewrite to the history of another subject, unless it is already the newest
 * entry there. The number of open attempts identifies the current one. The attempt keeps hold of
 * the new node, in case it is rolled back. */
static void add_side_effect(diag_tracker *tracker, diag_attempt *attempt, diag_rewrite **history) {
    uint32_t depth = diag_clamp32(tracker->run.attempts.count);
    if (*history && (*history)->open_depth == depth)
        return;
    extend_history(tracker, history, *history,
                   (diag_rewrite){.pattern = attempt->draft.pattern,
                                  .is_side_effect = true,
                                  .open_depth = depth,
                                  .tried_on = attempt->draft.subject,
                                  .next_side_effect = attempt->side_effects});
    if (*history) {
        attempt->side_effects = *history;
        attempt->side_effects->users++;
    }
}

/* Returns true if another subject that the attempt changed should take over the attempt's history,
 * in place of its own history `old`.
 *
 * This finds cycles through temporary subjects. If InsertCast makes a cast for x, and FoldCast on
 * that cast changes x back, each round has a new cast, so the side effects would not look alike.
 * But the cast was made with a copy of the history of x, and hands that back one rewrite longer. */
static bool hands_history_back(const diag_attempt *attempt, const diag_rewrite *old) {
    bool was_made = attempt->lineage.origin && attempt->lineage.origin->number > 1;
    return was_made && old && !old->is_side_effect &&
           old->number <= attempt->lineage.history->number;
}

void diag_match_changed(diag_tracker *tracker, const void *subject) {
    diag_attempt *attempt = diag_current_attempt(tracker);
    if (!attempt)
        return;
    attempt->changed = subject;
    trace_attempt(tracker, attempt);
    diag_rewrite *history = attempt->lineage.history;
    traced_subject *traced = history ? trace_subject(tracker, subject) : NULL;
    if (!traced || traced->lineage.history == history) /* this attempt made or changed it before */
        return;
    const diag_rewrite *old = traced->lineage.history;
    bool is_own = subject == attempt->draft.subject && !attempt->is_erased;
    traced->is_changed = true;
    if (!is_own && !hands_history_back(attempt, old))
        add_side_effect(tracker, attempt, &traced->lineage.history);
    else if (!old || old->number <= history->number) /* a nested attempt may have got further */
        set_rewrite_pointer(tracker, &traced->lineage.history, history);
}

/* Makes `undone` the start of its history, with no pattern. */
static void cancel_rewrite(diag_tracker *tracker, diag_rewrite *undone) {
    undone->pattern = NULL;
    set_rewrite_pointer(tracker, &undone->previous, NULL);
}

void diag_undo_rewrite(diag_tracker *tracker, diag_attempt *attempt) {
    if (!attempt->lineage.history)
        return;
    cancel_rewrite(tracker, attempt->lineage.history);
    for (diag_rewrite *effect = attempt->side_effects; effect; effect = effect->next_side_effect)
        cancel_rewrite(tracker, effect);
}

void diag_release_lineage(diag_tracker *tracker, diag_attempt *attempt) {
    set_lineage(tracker, &attempt->lineage, (diag_lineage){0});
    while (attempt->side_effects) {
        diag_rewrite *effect = attempt->side_effects;
        attempt->side_effects = effect->next_side_effect;
        effect->open_depth = 0;
        set_rewrite_pointer(tracker, &effect, NULL);
    }
}

/* This only improves the wording of one note, so it gets a small share of the memory. */
void diag_note_applied(diag_tracker *tracker, const void *address, const diag_pattern *pattern) {
    traced_subject *traced = find_or_add_traced(tracker, address, EIGHTH);
    tracker->run.has_lost_rewriters |= !traced;
    if (traced) {
        traced->last_applied = pattern;
        traced->is_changed = false;
    }
}

const diag_pattern *diag_last_rewriter(const diag_tracker *tracker, const void *address) {
    const traced_subject *traced = diag_directory_find(&tracker->run.traced_subjects, address);
    if (!traced)
        return NULL;
    const diag_rewrite *change = traced->is_changed ? traced->lineage.history : NULL;
    return change && change->pattern ? change->pattern : traced->last_applied;
}

/* An attempt may erase its subject first and make the replacement afterwards. So each open attempt
 * on the subject takes over the lineage before it is removed. */
void diag_forget_lineage(diag_tracker *tracker, const void *address) {
    traced_subject *found = diag_directory_find(&tracker->run.traced_subjects, address);
    if (!found)
        return;
    DIAG_ITEMS (diag_attempt, attempt, tracker->run.attempts)
        if (attempt->draft.subject == address && (found->lineage.origin || found->lineage.history))
            trace_attempt(tracker, attempt);
    set_lineage(tracker, &found->lineage, (diag_lineage){0});
    diag_directory_remove(tracker, &tracker->run.traced_subjects, address, sizeof *found);
}

/* Copies an origin from another tracker, oldest rewrite first, and points `*last` at the copy. It
 * recurses at most LONGEST_ORIGIN levels deep. */
static void copy_origin(diag_tracker *into, diag_rewrite **last, const diag_rewrite *original) {
    if (!original)
        return;
    copy_origin(into, last, original->previous);
    add_rewrite(into, last,
                (diag_rewrite){.previous = *last,
                               .pattern = diag_find_or_add_pattern(into, original->pattern->name),
                               .from = diag_intern_text(into, original->from),
                               .loc = original->loc,
                               .number = original->number});
}

void diag_merge_origins(diag_tracker *into, const diag_tracker *from) {
    into->run.has_lost_lineage |= from->run.has_lost_lineage;
    into->run.has_lost_rewriters |= from->run.has_lost_rewriters;
    DIAG_EACH (const traced_subject, other, from->run.traced_subjects.items) {
        diag_lineage copy = {0};
        copy_origin(into, &copy.origin, other->lineage.origin);
        traced_subject *traced = copy.origin ? trace_subject(into, other->address) : NULL;
        if (traced)
            set_lineage(into, &traced->lineage, copy);
        set_rewrite_pointer(into, &copy.origin, NULL);
        const diag_pattern *rewriter = diag_last_rewriter(from, other->address);
        if (rewriter)
            diag_note_applied(into, other->address, diag_find_or_add_pattern(into, rewriter->name));
    }
}

/* ---- Explaining ---- */

/* Adds a note if any rewrite was dropped at the memory limit. */
static void add_lineage_caveat(const diag_tracker *tracker, diag_report *report) {
    if (tracker && tracker->run.has_lost_lineage)
        diag_note(report, diag_nowhere(),
                  "earlier rewrites may be missing: some were dropped at the memory limit");
}

/* Adds one note for each rewrite, newest first. A note has a location only if that differs from the
 * last one shown. */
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

/* Appends the patterns of one round of the cycle, each once and in the order that they apply.
 * Returns how many it named. */
static size_t append_cycle(diag_report *note, const diag_rewrite *last, repetition found) {
    const diag_pattern *named[NAMED_IN_CYCLE];
    size_t count = 0;
    /* Step back over an incomplete last round, so that the list starts as the cycle did. */
    for (uint32_t i = 0; i < found.length % found.period && last->previous; i++)
        last = last->previous;
    uint32_t left = found.period;
    for (; last && left > 0 && count < NAMED_IN_CYCLE; left--, last = last->previous) {
        size_t at = 0;
        while (at < count && named[at] != last->pattern)
            at++;
        if (at == count)
            named[count++] = last->pattern;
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
        diag_append_printf(note, " %s: %" PRIu32 " times on this operation", verb, times);
    }
    add_lineage_caveat(tracker, report);
    return times;
}
