/* Host values as strings. A printer writes on top of a stack of text, and the result then moves
 * to a ring of slots: so printers may nest, and show any number of values themselves. */
#include "engine/engine.h"

static const char *keep_shown(diag_engine *engine, diag_slice text) {
    diag_show_slot *slot = &engine->shows[engine->next_show];
    engine->next_show = (engine->next_show + 1) % DIAG_SHOW_SLOTS;
    if (text.size >= slot->capacity) {
        size_t capacity = diag_max(text.size + 1, diag_max(slot->capacity * 2, 32));
        char *bytes = diag_resize(&engine->heap, slot->bytes, slot->capacity, capacity);
        if (!bytes)
            return "...";
        *slot = (diag_show_slot){bytes, capacity};
    }
    diag_copy_what_fits(text, slot->bytes, slot->capacity);
    return slot->bytes;
}

const char *diag_show(diag_engine *engine, diag_printer *print, const void *value) {
    if (!engine || !print)
        return "";
    size_t start = engine->printing.size;
    print(&engine->printing, value);
    const char *shown =
        keep_shown(engine, diag_slice_from(diag_text_slice(&engine->printing), start));
    engine->printing.size = start;
    return shown;
}

void diag_free_shows(diag_engine *engine) {
    for (size_t i = 0; i < DIAG_SHOW_SLOTS; i++)
        diag_release(&engine->heap, engine->shows[i].bytes, engine->shows[i].capacity);
    diag_text_free(&engine->printing);
}
