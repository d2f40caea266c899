/* Renders reports into strings instead of an output: diag_render and diag_capture_text. */
#include "engine/engine.h"
#include "render/render.h"

/* Draws `report` with the options of the engine that it belongs to. */
static void render_with_theme(diag_text *out, const diag_report *report, const diag_theme *theme) {
    const diag_engine *engine = diag_tree_of(report)->engine; /* "out of memory" has none */
    diag_render_report(out, report, theme, engine ? &engine->options : &(diag_engine_options){0});
}

/* The destination of diag_render. `size` counts all bytes written, even those past `capacity`. */
typedef struct bounded_copy {
    char *buffer;
    size_t capacity, size;
} bounded_copy;

/* A writer that appends to a bounded_copy. It drops what does not fit, and never fails. */
static bool copy_what_fits(void *context, const char *bytes, size_t size) {
    bounded_copy *copy = context;
    if (copy->size < copy->capacity)
        memcpy(copy->buffer + copy->size, bytes, diag_min(size, copy->capacity - copy->size));
    copy->size += size;
    return true;
}

size_t diag_render(const diag_report *report, const diag_style *style, char *buffer,
                   size_t capacity) {
    bounded_copy copy = {buffer, buffer ? capacity : 0, 0};
    char piece[512];
    diag_text out = DIAG_TEXT_TO(((diag_writer){copy_what_fits, NULL, &copy}), piece);
    diag_theme theme;
    diag_theme_init(&theme, style);
    if (diag_is_live(report))
        render_with_theme(&out, report, &theme);
    diag_text_flush(&out);
    if (buffer && capacity > 0)
        buffer[diag_min(copy.size, capacity - 1)] = '\0';
    return copy.size;
}

const char *diag_capture_text(diag_capture *capture, const diag_style *style) {
    if (!capture)
        return "";
    diag_theme theme;
    diag_theme_init(&theme, style);
    capture->text.size = 0;
    DIAG_EACH_CAPTURED (tree, capture)
        render_with_theme(&capture->text, &tree->root, &theme);
    return diag_text_string(&capture->text);
}
