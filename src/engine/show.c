/* Host values as strings. A printer writes on top of a stack of text, and the result then moves
 * to a ring of slots: so printers may nest, and show any number of values themselves. */
#include "engine/engine.h"

/* A result stays valid for the next 64 shows. */
enum { SHOW_SLOTS = 64 + 1 };

typedef struct show_slot {
    char *bytes;
    size_t capacity;
} show_slot;

static const char *keep_shown(diag_engine *engine, diag_slice text) {
    if (engine->next_show == engine->shows.count &&
        !diag_array_push(&engine->heap, &engine->shows, &(show_slot){0}, sizeof(show_slot)))
        return "...";
    show_slot *slot = (show_slot *)engine->shows.items + engine->next_show;
    engine->next_show = (engine->next_show + 1) % SHOW_SLOTS;
    if (text.size >= slot->capacity) {
        size_t capacity = diag_max(text.size + 1, diag_max(slot->capacity * 2, 32));
        char *bytes = diag_resize(&engine->heap, slot->bytes, slot->capacity, capacity);
        if (!bytes)
            return "...";
        *slot = (show_slot){bytes, capacity};
    }
    diag_copy_what_fits(text, slot->bytes, slot->capacity);
    return slot->bytes;
}

const char *diag_show(diag_engine *engine, diag_printer *print, const void *value) {
    if (!engine || !print)
        return "";
    size_t start = engine->printing.size;
    int error = errno;
    print(&engine->printing, value);
    errno = error;
    const char *shown =
        keep_shown(engine, diag_slice_from(diag_text_slice(&engine->printing), start));
    engine->printing.size = start;
    return shown;
}

void diag_free_shows(diag_engine *engine) {
    DIAG_ITEMS (show_slot, slot, engine->shows)
        diag_release(&engine->heap, slot->bytes, slot->capacity);
    diag_array_free(&engine->heap, &engine->shows, sizeof(show_slot));
    diag_text_free(&engine->printing);
}
