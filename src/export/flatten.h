/* Flattening a report for SARIF, LSP and GitHub. A report is a tree, but those formats have room
 * for only one location, one message and a flat list of further locations. So each of them shows
 * the report at its "anchor", and turns its labels, notes and causes into a list of "details". A
 * detail that has no place of its own in the format becomes a further line of the message:
 *
 *     redefinition of 'x'                        <- diag_put_headline
 *     a.c:1:5: note: first defined here          <- diag_put_detail_line
 */
#ifndef DIAG_EXPORT_FLATTEN_H
#define DIAG_EXPORT_FLATTEN_H

#include "engine/outputs.h"

#include <diag/export.h>

/* Describes the program that will read a format. */
typedef struct diag_consumer {
    /* Writes text with the escapes that the format needs inside a message. */
    void (*put_text)(diag_text *out, diag_slice text);
    /* The consumer is an editor. In a document that it has open, positions count in the document's
     * own text, whatever #line says. */
    bool is_editor;
    /* The consumer refuses a location with a URI such as "https://example.com/a.ts". */
    bool needs_local_files;
} diag_consumer;

/* Returns the options of the engine that has this report. */
static inline const diag_engine_options *diag_options_for_report(const diag_report *node) {
    return diag_options_of(diag_tree_of(node)->engine);
}

/* ---- Locations ---- */

/* These return the positions of the two ends of `loc`, as the consumer counts them. */
diag_position diag_start_for(const diag_consumer *consumer, diag_loc loc, diag_unit unit);
diag_position diag_end_for(const diag_consumer *consumer, diag_loc loc, diag_unit unit);

/* Returns whether `loc` is in a file that the consumer can open. "<stdin>" is no such file. */
bool diag_can_open(const diag_consumer *consumer, diag_loc loc);

/* Returns the location at which to show a report. It is the first that the consumer can open of
 * the report's own location, the includes that led there, and the locations of the report's
 * details. If the consumer can open none of them, the result is nowhere. */
diag_loc diag_anchor_of(const diag_consumer *consumer, const diag_report *report);

/* ---- Details ---- */

/* A label, note, help or cause from anywhere in a report. It is also the state of the iteration. */
typedef struct diag_detail {
    const char *prefix; /* "note: ", "help: " or "caused by: "; empty for a label */
    diag_slice text;
    diag_loc loc;
    bool is_caption;         /* it is a label at the report's own location */
    const diag_report *node; /* the node that the iteration has reached */
    size_t next_label;       /* the index of that node's next label */
    char omitted_text[40];   /* holds `text` if that is "N more not shown"; otherwise empty */
} diag_detail;

/* Moves `detail` to the report's next detail in reading order, and returns false after the last.
 * Start with a zeroed `detail`. */
bool diag_next_detail(const diag_report *report, diag_detail *detail);

/* ---- Messages ---- */

/* Replaces an empty message, because SARIF forbids one and VS Code refuses one. */
static inline diag_slice diag_never_empty(diag_slice message) {
    return message.size > 0 ? message : diag_string("(no message)");
}

/* Writes `prefix` and a line or column number, or nothing if the number is 0, which is unknown. */
void diag_put_if_known(diag_text *out, const char *prefix, uint32_t number);

/* Writes the node's message. If the message will be shown somewhere other than the node's own
 * location, it starts with that location, as in "b.h:1:5: unknown name". */
void diag_put_headline(diag_text *out, const diag_consumer *consumer, const diag_report *node,
                       diag_loc shown_at);

/* Writes a detail as a further line of a message, such as "\na.c:1:2: note: text". Writes nothing
 * if the detail has no text. */
void diag_put_detail_line(diag_text *out, const diag_consumer *consumer, const diag_detail *detail);

/* ---- Fixes ---- */

/* Returns the next fix after `fix`, anywhere in the report, that the consumer could apply
 * correctly. Pass NULL for the first. Returns NULL after the last. */
const diag_fix *diag_next_usable_fix(const diag_consumer *consumer, const diag_report *report,
                                     const diag_fix *fix);

/* Returns whether edit `index` is the fix's first in its file. A fix's edits are sorted by file. */
bool diag_is_first_edit_in_file(const diag_fix *fix, size_t index);

/* Returns "sketch", "likely" or "safe". */
const char *diag_confidence_name(diag_confidence confidence);

#endif
