/* What the formats share that have no place for a tree. */
#ifndef DIAG_EXPORT_FLATTEN_H
#define DIAG_EXPORT_FLATTEN_H

#include "engine/engine.h"

#include <diag/export.h>

/* SARIF forbids an empty message, and VS Code refuses one. */
static inline diag_slice diag_never_empty(diag_slice message) {
    return message.size > 0 ? message : diag_string("(no message)");
}

/* A label, note, help or cause, anywhere in a report. */
typedef struct diag_detail {
    const diag_report *node;
    size_t next_label;
    const char *lead; /* "help: ", "caused by: ", ...; empty for a label */
    diag_slice text;
    diag_loc loc;
    bool is_caption; /* of the report's own underline */
    char count[40];  /* the text, if it counts the middle of a long chain; else empty */
} diag_detail;

/* Steps through them in reading order, from a zeroed `detail`. False after the last. */
bool diag_next_detail(const diag_report *report, diag_detail *detail);

/* Where to show the report: the first place in a file, of its own location, the includes that led
 * there, and its details. Nowhere if there is none. */
diag_loc diag_anchor_of(const diag_report *report);

/* Writes text as a format needs it inside a message. */
typedef void diag_escaper(diag_text *out, diag_slice text);

/* Writes nothing for a line or column of 0. */
void diag_put_if_known(diag_text *out, const char *lead, uint32_t number);
/* "a.c:1:2: ", or nothing for nowhere. */
void diag_put_position(diag_text *out, diag_loc loc, diag_escaper *put);
/* A further line of a message, unless the detail has no text: "\na.c:1:2: note: text". */
void diag_put_row(diag_text *out, const diag_detail *detail, diag_escaper *put);
/* The first line of a message that is shown at `place`. If that is not the node's own location, it
 * says where that is. */
void diag_put_headline(diag_text *out, const diag_report *node, diag_loc place, diag_escaper *put);

static inline const diag_engine_options *diag_options_of(const diag_report *node) {
    return &diag_tree_of(node)->engine->options;
}

/* Steps through the fixes that an editor can apply: not those in no file, nor in remapped text,
 * whose positions are another file's, nor those in two texts of one file, which may overlap, nor
 * those that insert invalid UTF-8. Pass NULL for the first. */
const diag_fix *diag_next_portable_fix(const diag_report *report, const diag_fix *fix);

/* Whether edit `index` is the fix's first in its file. */
bool diag_starts_file(const diag_fix *fix, size_t index);

const char *diag_confidence_name(diag_confidence confidence);

#endif
