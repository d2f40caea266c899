/* diag_show, which turns one of the program's values into a string for a "%s".
 *
 * A printer appends to `engine->printing`. Its text is then copied to the next slot of a ring, and
 * removed from `printing`. Because `printing` is used as a stack, a printer can call diag_show
 * itself any number of times without overwriting its own text. */
#include "engine/engine.h"

/* A result stays valid during the next 64 calls to diag_show. */
enum { SHOW_SLOTS = 64 + 1 };

typedef struct show_slot {
    char *bytes;
    size_t capacity;
} show_slot;

/* Copies `text` into the next slot of the ring, and returns the copy. The ring and its slots grow
 * as they are needed. Returns "..." if allocation fails. */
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
