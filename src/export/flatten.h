/* What the formats share that have no place for a tree. */
#ifndef DIAG_EXPORT_FLATTEN_H
#define DIAG_EXPORT_FLATTEN_H

#include "diag/reports.h"

#include <diag/export.h>

/* SARIF forbids an empty message, and VS Code refuses one. */
#define DIAG_NO_MESSAGE "(no message)"

/* A label, note, help or cause, anywhere in a report. */
typedef struct diag_detail {
    const diag_report *node;
    size_t next_label;
    const char *lead; /* "help: ", "caused by: ", ...; empty for a label */
    diag_slice text;
    diag_loc loc;
    bool is_caption; /* of the report's own underline */
} diag_detail;

/* Steps through them in reading order, from a zeroed `detail`. False after the last. */
bool diag_next_detail(const diag_report *report, diag_detail *detail);

/* Where to show the report: its own location, or else the first of a detail. */
diag_loc diag_anchor_of(const diag_report *report);

/* Steps through the fixes that an editor can apply: not those in remapped text, whose positions are
 * another file's, nor those in two sources of one name, which may overlap, nor those that insert
 * invalid UTF-8. Pass NULL for the first. */
const diag_fix *diag_next_portable_fix(const diag_report *report, const diag_fix *fix);

/* Whether edit `index` is the fix's first in its file. */
bool diag_starts_file(const diag_fix *fix, size_t index);

const char *diag_confidence_name(diag_confidence confidence);

#endif
