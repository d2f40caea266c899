/* Turns a caller's diag_style into a theme. */
#include "render/theme.h"

/* Returns `usual` if `value` is 0, and otherwise `value`, but no more than `most`. */
static size_t default_or_clamped(size_t value, size_t usual, size_t most) {
    return value == 0 ? usual : diag_min(value, most);
}

/* Copies each colour of `palette` into the theme, or the default if the colour is NULL, too long
 * or not an SGR parameter list. The defaults avoid yellow, white and black, because each of
 * these is invisible on some background. */
static void copy_color_codes(diag_theme *theme, diag_palette palette) {
    const struct {
        const char *given;
        char usual[5];
    } codes[] = {[DIAG_HIGHLIGHT_NOTE] = {palette.note, "1;36"},
                 [DIAG_HIGHLIGHT_HELP] = {palette.help, "1;32"},
                 [DIAG_HIGHLIGHT_REMARK] = {palette.remark, "1;36"},
                 [DIAG_HIGHLIGHT_WARNING] = {palette.warning, "1;35"},
                 [DIAG_HIGHLIGHT_ERROR] = {palette.error, "1;31"},
                 [DIAG_HIGHLIGHT_SECONDARY] = {palette.secondary, "1;94"},
                 [DIAG_HIGHLIGHT_EMPHASIS] = {palette.emphasis, "1"},
                 [DIAG_HIGHLIGHT_REMOVED] = {palette.removed, "31"},
                 [DIAG_HIGHLIGHT_ADDED] = {palette.added, "32"}};
    for (size_t i = 0; i < DIAG_HIGHLIGHT_COUNT; i++) {
        const char *code = codes[i].given;
        if (!code || code[strspn(code, "0123456789;:")] != '\0' ||
            strlen(code) >= sizeof theme->codes[i])
            code = codes[i].usual;
        memcpy(theme->codes[i], code, strlen(code) + 1);
    }
}

void diag_theme_init(diag_theme *theme, const diag_style *given) {
    diag_style *style = &theme->style;
    *style = given ? *given : (diag_style){0};
    style->width = (uint32_t)default_or_clamped(style->width, 140, INT32_MAX);
    style->tab_width = (uint32_t)default_or_clamped(style->tab_width, 4, 16);
    style->max_labels = default_or_clamped(style->max_labels, 32, DIAG_MAX_LABELS);
    style->max_depth = default_or_clamped(style->max_depth, 16, DIAG_MAX_DEPTH);
    style->max_rows = default_or_clamped(style->max_rows, 20, SIZE_MAX);
    /* Every field is a bool, and the latest layout turns all of them on. */
    memset(&theme->features, style->layout == DIAG_LAYOUT_LATEST, sizeof theme->features);
    if (style->color)
        copy_color_codes(theme, style->palette ? *style->palette : (diag_palette){0});
    style->palette = NULL;
}
