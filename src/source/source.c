#include "base/text.h"
#include "source/lines.h"

static bool is_too_large(uint64_t size) {
    return size > UINT32_MAX;
}

diag_source *diag_no_source(int error) {
    errno = error;
    return NULL;
}

static bool fill_source(diag_source *source, const char *name, diag_slice text,
                        diag_keeping keeping) {
    diag_slice title = diag_string(name && *name ? name : "<input>");
    source->origin.source = source;
    source->text = text;
    source->has_text = keeping != DIAG_NO_TEXT;
    source->bom_size = diag_starts_with(text, diag_string("\xEF\xBB\xBF")) ? 3 : 0;
    if (!diag_arena_copy(&source->arena, title, &source->name))
        return false;
    if (keeping == DIAG_COPY_TEXT && !diag_arena_copy(&source->arena, text, &source->text))
        return false;
    return !source->has_text || diag_index_lines(source);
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

/* What is left of a file that can seek, so that a huge one is refused unread; 0 for a pipe. */
static uint64_t bytes_left(FILE *file) {
    long here = ftell(file);
    if (here < 0 || fseek(file, 0, SEEK_END) != 0)
        return 0;
    long end = ftell(file);
    return fseek(file, here, SEEK_SET) == 0 && end > here ? (uint64_t)(end - here) : 0;
}

/* Returns 0 or an errno value. A piece is read before the size is asked: a directory has a size,
 * and only a read says what is wrong with it. */
static int read_whole_file(FILE *file, diag_text *text) {
    char piece[4096];
    bool is_first = true;
    size_t size;
    do {
        errno = 0;
        size = fread(piece, 1, sizeof piece, file);
        if (ferror(file))
            return errno != 0 ? errno : EDOM;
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

int diag_source_compare(const diag_source *a, const diag_source *b) {
    if (a == b || !a || !b)
        return (a != NULL) - (b != NULL);
    int order = diag_slice_compare(a->name, b->name);
    order = order != 0 ? order : diag_order(a->number, b->number);
    return order != 0 ? order : diag_order((uintptr_t)a, (uintptr_t)b);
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
    return source && source->has_text ? source->text.bytes : NULL;
}

size_t diag_source_size(const diag_source *source) {
    return source ? source->text.size : 0;
}
