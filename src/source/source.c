/* Makes and frees sources, from text in memory or from a file. The engine that owns them is in
 * engine/sources.c. */
#include "base/text.h"
#include "source/identity.h"
#include "source/lines.h"

/* Offsets have 32 bits, and the end of the text needs an offset too. */
static bool is_too_large(uint64_t size) {
    return size > UINT32_MAX;
}

diag_source *diag_no_source(int error) {
    errno = error;
    return NULL;
}

/* Stores the name and the text in a zeroed source, and builds its line table. Returns false if
 * allocation fails. */
static bool fill_source(diag_source *source, const char *name, diag_slice text,
                        diag_keeping keeping) {
    diag_slice shown_name = diag_string(name && *name ? name : "<input>");
    source->origin.source = source;
    source->text = text;
    source->has_text = keeping != DIAG_NO_TEXT;
    source->bom_size = diag_starts_with(text, diag_string("\xEF\xBB\xBF")) ? 3 : 0;
    if (!diag_arena_copy(&source->arena, shown_name, &source->name))
        return false;
    if (keeping == DIAG_COPY_TEXT && !diag_arena_copy(&source->arena, text, &source->text))
        return false;
    source->real_text = source->text;
    if (source->has_text && !diag_index_lines(source))
        return false;
    diag_fingerprint_source(source);
    return true;
}

diag_source *diag_source_make(diag_heap *heap, const char *name, diag_slice text,
                              diag_keeping keeping) {
    if (is_too_large(text.size))
        return diag_no_source(DIAG_TOO_LARGE);
    diag_arena arena = {.heap = heap};
    diag_source *source = diag_arena_array(&arena, 1, sizeof *source);
    if (!source)
        return diag_no_source(DIAG_NO_MEMORY);
    source->arena = arena;
    if (fill_source(source, name, text, keeping))
        return source;
    diag_source_destroy(source);
    return diag_no_source(DIAG_NO_MEMORY);
}

/* Returns how many bytes of `file` are still unread, or 0 if it cannot seek, as a pipe cannot. */
static uint64_t bytes_left(FILE *file) {
    long here = ftell(file);
    if (here < 0 || fseek(file, 0, SEEK_END) != 0)
        return 0;
    long end = ftell(file);
    return fseek(file, here, SEEK_SET) == 0 && end > here ? (uint64_t)(end - here) : 0;
}

/* Appends the rest of `file` to `text`. Returns 0, or an errno value on failure.
 *
 * It asks for the file's size in order to allocate once, and to refuse a huge file without reading
 * it. But it reads the first piece before that: a directory may claim a huge size, and only a read
 * gives the right error for it. */
static int read_whole_file(FILE *file, diag_text *text) {
    char piece[4096];
    bool is_first = true;
    size_t size;
    do {
        errno = 0;
        size = fread(piece, 1, sizeof piece, file);
        if (ferror(file))
            return errno != 0 ? errno : EDOM; /* ISO C does not require fread to set errno */
        uint64_t coming = size + (is_first ? bytes_left(file) : 0);
        if (is_too_large(text->size + coming))
            return DIAG_TOO_LARGE;
        if (!diag_text_reserve(text, (size_t)coming))
            return DIAG_NO_MEMORY;
        diag_text_append(text, piece, size);
        is_first = false;
    } while (size == sizeof piece);
    return 0;
}

diag_source *diag_source_from_file(diag_heap *heap, const char *name, FILE *file) {
    diag_text text = {.heap = heap};
    int error = read_whole_file(file, &text);
    diag_slice whole = {diag_text_string(&text), text.size};
    diag_source *source = error ? NULL : diag_source_make(heap, name, whole, DIAG_BORROW_TEXT);
    if (!source) {
        diag_text_free(&text);
        return diag_no_source(error ? error : DIAG_NO_MEMORY);
    }
    source->loaded = text.bytes;
    source->loaded_capacity = text.capacity;
    return source;
}

void diag_source_destroy(diag_source *source) {
    diag_heap *heap = source->arena.heap;
    diag_release(heap, source->loaded, source->loaded_capacity);
    diag_array_free(heap, &source->milestones, sizeof(diag_milestone));
    diag_array_free(heap, &source->mappings, sizeof(diag_mapping));
    diag_arena_free(source->arena);
}

void diag_source_set_version(diag_source *source, int32_t version) {
    if (source) {
        source->version = version;
        source->has_version = true;
    }
}

const char *diag_source_name(const diag_source *source) {
    return source ? source->name.bytes : NULL;
}

const char *diag_source_text(const diag_source *source) {
    return source && source->has_text ? source->real_text.bytes : NULL;
}

size_t diag_source_size(const diag_source *source) {
    return source ? source->text.size : 0;
}
