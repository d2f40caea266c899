#include "diag/reports.h"

#include <stdlib.h>

static diag_fix *add_fix(diag_report *report, diag_confidence confidence, diag_message message) {
    diag_arena *arena = diag_arena_of(report);
    diag_fix *fix = arena ? diag_arena_array(arena, 1, sizeof *fix) : NULL;
    if (!fix || !diag_arena_print(arena, message, &fix->title))
        return NULL;
    fix->report = report;
    fix->confidence =
        confidence == DIAG_FIX_LIKELY || confidence == DIAG_FIX_SAFE ? confidence : DIAG_FIX_SKETCH;
    *(report->last_fix ? &report->last_fix->next : &report->first_fix) = fix;
    report->last_fix = fix;
    return fix;
}

diag_fix *diag_fix_add(diag_report *report, diag_confidence confidence, const char *format, ...) {
    diag_fix *fix;
    DIAG_WITH_ARGS(format, fix = diag_fix_add_v(report, confidence, format, args));
    return fix;
}

diag_fix *diag_fix_add_v(diag_report *report, diag_confidence confidence, const char *format,
                         va_list args) {
    diag_fix *fix;
    DIAG_WITH_MESSAGE(format, args, fix = add_fix(report, confidence, message));
    return fix;
}

diag_fix *diag_fix_add_n(diag_report *report, diag_confidence confidence, const char *title,
                         size_t size) {
    return add_fix(report, confidence, diag_verbatim(title, size));
}

/* Offset 0 is sound though repair moves it past a BOM: that is how the BOM survives. */
static bool is_sound(diag_loc loc, diag_loc repaired) {
    return diag_is_editable(loc) && loc.start <= loc.end &&
           (loc.start == repaired.start || loc.start == 0) &&
           (loc.end == repaired.end || loc.end == 0);
}

void diag_fix_replace(diag_fix *fix, diag_loc loc, const char *text, size_t size) {
    diag_arena *arena = fix && !fix->is_dropped ? diag_arena_of(fix->report) : NULL;
    if (!arena)
        return;
    diag_loc repaired = diag_loc_repair(loc);
    diag_numbered_edit *added = NULL;
    diag_slice stored;
    if (is_sound(loc, repaired) && diag_arena_print(arena, diag_verbatim(text, size), &stored))
        added = diag_arena_push(arena, &fix->edits, sizeof *added);
    if (added)
        *added = (diag_numbered_edit){{repaired, stored.bytes, stored.size}, fix->edits.count};
    fix->is_dropped = !added;
    fix->is_settled = false;
}

void diag_fix_insert(diag_fix *fix, diag_loc loc, const char *text, size_t size) {
    if (is_sound(loc, diag_loc_repair(loc)))
        loc.end = loc.start;
    diag_fix_replace(fix, loc, text, size);
}

void diag_fix_delete(diag_fix *fix, diag_loc loc) {
    diag_fix_replace(fix, loc, "", 0);
}

int diag_edit_compare(const diag_edit *a, const diag_edit *b) {
    int order = diag_source_compare(diag_source_of(a->loc), diag_source_of(b->loc));
    if (order == 0)
        order = diag_order(a->loc.start, b->loc.start);
    return order != 0 ? order : diag_order(a->loc.end, b->loc.end);
}

static int compare_numbered_edits(const void *left, const void *right) {
    const diag_numbered_edit *a = left;
    const diag_numbered_edit *b = right;
    int order = diag_edit_compare(&a->edit, &b->edit);
    return order != 0 ? order : diag_order(a->number, b->number);
}

/* False if edits overlap that are not both deletions. */
static bool merge_deletions(diag_fix *fix) {
    diag_numbered_edit *edits = fix->edits.items;
    size_t kept = 1;
    for (size_t i = 1; i < fix->edits.count; i++) {
        diag_edit *last = &edits[kept - 1].edit;
        diag_edit next = edits[i].edit;
        if (diag_source_of(next.loc) != diag_source_of(last->loc) ||
            next.loc.start >= last->loc.end) {
            edits[kept] = (diag_numbered_edit){next, kept};
            kept++;
        } else if (last->size == 0 && next.size == 0) {
            last->loc.end = (uint32_t)diag_max(last->loc.end, next.loc.end);
        } else {
            return false;
        }
    }
    edits[0].number = 0;
    fix->edits.count = kept;
    return true;
}

/* Done on the first read, not on each edit, so that any order of edits costs n log n. */
bool diag_fix_settle(diag_fix *fix) {
    if (fix->is_dropped || fix->edits.count == 0)
        return false;
    if (!fix->is_settled) {
        int error = errno; /* qsort may allocate, and fail */
        qsort(fix->edits.items, fix->edits.count, sizeof(diag_numbered_edit),
              compare_numbered_edits);
        errno = error;
        fix->is_dropped = !merge_deletions(fix);
        fix->is_settled = true;
    }
    return !fix->is_dropped;
}
