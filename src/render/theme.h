/* A theme is a diag_style that is ready for drawing: its defaults are filled in, its palette is
 * copied, and its layout is translated into named features. */
#ifndef DIAG_RENDER_THEME_H
#define DIAG_RENDER_THEME_H

#include "base/common.h"

#include <diag/output.h>

/* The highest values that max_labels and max_depth may have. */
enum { DIAG_MAX_LABELS = 128, DIAG_MAX_DEPTH = 64 };

/* The role of some text, which decides its colour. */
typedef enum diag_highlight {
    DIAG_HIGHLIGHT_PLAIN,
    DIAG_HIGHLIGHT_NOTE = DIAG_NOTE,
    DIAG_HIGHLIGHT_HELP = DIAG_HELP,
    DIAG_HIGHLIGHT_REMARK = DIAG_REMARK,
    DIAG_HIGHLIGHT_WARNING = DIAG_WARNING,
    DIAG_HIGHLIGHT_ERROR = DIAG_ERROR,
    DIAG_HIGHLIGHT_SECONDARY,
    DIAG_HIGHLIGHT_EMPHASIS,
    DIAG_HIGHLIGHT_REMOVED,
    DIAG_HIGHLIGHT_ADDED,
    DIAG_HIGHLIGHT_COUNT
} diag_highlight;

/* The ways in which the latest layout differs from the stable one, where all of them are off. */
typedef struct diag_features {
    bool help_as_note;     /* a header says "note: help:", since Emacs counts "help:" as an error */
    bool help_first;       /* help is drawn under the excerpt, before any note with a location */
    bool indent_all_notes; /* every nested note is indented, after its "=" or its header */
    bool wrap_notes;       /* a footer wraps at the style's width */
    bool wrap_captions;    /* a long caption may wrap beside its underline */
    bool one_gutter;       /* all excerpts of a report have gutters of the same width */
    bool fold_repeats;     /* the steps of a recursion are drawn once, with a count */
    bool short_rails;      /* a span that starts with its line's code opens its rail with "/" */
    bool caption_in_header; /* a label in another file gets a header that holds its caption */
    bool fix_as_caption;    /* a report's only fix, if short, is the caption of the underline */
    bool show_swapped_word; /* a one-word fix gets rows, unless its title names the new word */
    bool mark_changes;      /* only the changed part of a fix's row is coloured, and is marked */
    bool insertion_once;    /* a line that only gains text is one row, not a "-" and a "+" row */
    bool color_differences; /* the parts of a mismatch's values that differ are coloured */
    bool mismatch_by_line;  /* values of several lines are compared line by line */
    bool note_equal_values; /* a mismatch whose two values are the same text says so */
    bool code_before_end;   /* an error on a blank last line also shows the last line of code */
    bool short_captions;    /* the short format appends the primary caption to the message */
    bool wrap_with_indent;  /* the rows of a wrapped line all have that line's indentation */
    bool keep_paths_whole;  /* wrapping never splits a path */
    bool expand_tabs;       /* a tab in a message or caption becomes spaces, not <U+0009> */
    bool relative_names;    /* a file under source_root is named relative to that folder */
} diag_features;

typedef struct diag_theme {
    diag_style style; /* with its defaults filled in; `palette` is NULL */
    diag_features features;
    char codes[DIAG_HIGHLIGHT_COUNT][40]; /* such as "1;31"; set only if colour is on */
} diag_theme;

/* Makes a theme from the style `given`, or from the default style if that is NULL. */
void diag_theme_init(diag_theme *theme, const diag_style *given);

/* Returns the distance between tab stops in messages and captions, or 0 if tabs are escaped. */
static inline uint32_t diag_message_tab_width(const diag_theme *theme) {
    return theme->features.expand_tabs ? theme->style.tab_width : 0;
}

/* Returns the colour of a severity. A fatal error has the colour of an error. */
static inline diag_highlight diag_highlight_of(diag_severity severity) {
    bool has_own = severity >= DIAG_NOTE && severity <= DIAG_WARNING;
    return has_own ? (diag_highlight)severity : DIAG_HIGHLIGHT_ERROR;
}

#endif
