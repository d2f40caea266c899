/* The public functions that add a label, a note, a help message or an errno value to a report. */
#include "diag/reports.h"

/* Does the work of the three forms of diag_label. If allocation fails, the label is left out. */
static void add_label(diag_report *report, diag_loc loc, diag_message message) {
    diag_arena *arena = diag_arena_if_open(report);
    diag_slice text;
    if (arena && diag_arena_print(arena, message, &text))
        diag_arena_push(arena, &report->labels,
                        &(diag_label_info){diag_loc_to_store(report, loc), text.bytes, text.size},
                        sizeof(diag_label_info));
}

void diag_label(diag_report *report, diag_loc loc, const char *format, ...) {
    DIAG_WITH_ARGS(format, add_label(report, loc, diag_formatted(format, &args)));
}

void diag_label_v(diag_report *report, diag_loc loc, const char *format, va_list args) {
    DIAG_WITH_MESSAGE(format, args, add_label(report, loc, message));
}

void diag_label_n(diag_report *report, diag_loc loc, const char *text, size_t size) {
    add_label(report, loc, diag_verbatim(text, size));
}

diag_report *diag_note(diag_report *report, diag_loc loc, const char *format, ...) {
    diag_report *note;
    DIAG_WITH_ARGS(
        format, note = diag_add_child(report, DIAG_ROLE_NOTE, loc, diag_formatted(format, &args)));
    return note;
}

diag_report *diag_note_v(diag_report *report, diag_loc loc, const char *format, va_list args) {
    diag_report *note;
    DIAG_WITH_MESSAGE(format, args, note = diag_add_child(report, DIAG_ROLE_NOTE, loc, message));
    return note;
}

diag_report *diag_note_n(diag_report *report, diag_loc loc, const char *text, size_t size) {
    return diag_add_child(report, DIAG_ROLE_NOTE, loc, diag_verbatim(text, size));
}

void diag_help(diag_report *report, const char *format, ...) {
    DIAG_WITH_ARGS(format, diag_help_v(report, format, args));
}

void diag_help_v(diag_report *report, const char *format, va_list args) {
    DIAG_WITH_MESSAGE(format, args,
                      diag_add_child(report, DIAG_ROLE_HELP, diag_nowhere(), message));
}

void diag_help_n(diag_report *report, const char *text, size_t size) {
    diag_add_child(report, DIAG_ROLE_HELP, diag_nowhere(), diag_verbatim(text, size));
}

void diag_cause_errno(diag_report *report, int error) {
    int before = errno; /* strerror sets it for a number that it does not know */
    if (diag_is_live(report))
        diag_add_child(report, DIAG_ROLE_CAUSE, diag_nowhere(),
                       diag_plain_message(diag_string(strerror(error))));
    errno = before;
}
