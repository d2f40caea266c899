#include "render/theme.h"

static size_t setting(size_t value, size_t usual, size_t most) {
    return value == 0 ? usual : diag_min(value, most);
}

static void set_code(diag_theme *theme, diag_highlight highlight, const char *code,
                     const char *usual) {
    if (!code || code[strspn(code, "0123456789;:")] != '\0' ||
        strlen(code) >= sizeof theme->codes[0])
        code = usual;
    memcpy(theme->codes[highlight], code, strlen(code) + 1);
}

/* The defaults avoid yellow, white and black, since each vanishes on some background. */
static void set_codes(diag_theme *theme, diag_palette palette) {
    set_code(theme, DIAG_HIGHLIGHT_PLAIN, NULL, "");
    set_code(theme, DIAG_HIGHLIGHT_ERROR, palette.error, "1;31");
    set_code(theme, DIAG_HIGHLIGHT_WARNING, palette.warning, "1;35");
    set_code(theme, DIAG_HIGHLIGHT_REMARK, palette.remark, "1;36");
    set_code(theme, DIAG_HIGHLIGHT_NOTE, palette.note, "1;36");
    set_code(theme, DIAG_HIGHLIGHT_HELP, palette.help, "1;32");
    set_code(theme, DIAG_HIGHLIGHT_SECONDARY, palette.secondary, "1;94");
    set_code(theme, DIAG_HIGHLIGHT_EMPHASIS, palette.emphasis, "1");
    set_code(theme, DIAG_HIGHLIGHT_REMOVED, palette.removed, "31");
    set_code(theme, DIAG_HIGHLIGHT_ADDED, palette.added, "32");
}

void diag_theme_init(diag_theme *theme, const diag_style *given) {
    diag_style *style = &theme->style;
    *style = given ? *given : (diag_style){0};
    style->width = (uint32_t)setting(style->width, 140, INT32_MAX);
    style->tab_width = (uint32_t)setting(style->tab_width, 4, 16);
    style->max_labels = setting(style->max_labels, 32, DIAG_MAX_LABELS);
    style->max_depth = setting(style->max_depth, 16, DIAG_MAX_DEPTH);
    style->max_rows = setting(style->max_rows, 20, SIZE_MAX);
    if (style->color)
        set_codes(theme, style->palette ? *style->palette : (diag_palette){0});
    style->palette = NULL;
    theme->previous = (diag_history){0};
}

diag_highlight diag_highlight_of(diag_severity severity) {
    static const diag_highlight highlights[] = {[DIAG_NOTE] = DIAG_HIGHLIGHT_NOTE,
                                                [DIAG_HELP] = DIAG_HIGHLIGHT_HELP,
                                                [DIAG_REMARK] = DIAG_HIGHLIGHT_REMARK,
                                                [DIAG_WARNING] = DIAG_HIGHLIGHT_WARNING};
    bool is_listed = severity >= DIAG_NOTE && severity <= DIAG_WARNING;
    return is_listed ? highlights[severity] : DIAG_HIGHLIGHT_ERROR;
}
