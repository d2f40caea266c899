/* Numbers, fingerprints and compares sources. identity.h defines the terms. */
#include "source/identity.h"

/* Returns the next number. The gap between numbers is 2^40 in an engine that is not a fork, and
 * has half as many bits at each level of forks below it. */
static uint64_t take_source_number(diag_numbering *numbering) {
    unsigned gap_bits = 40U >> diag_min(numbering->fork_depth, 6);
    return numbering->first + (numbering->used++ << gap_bits);
}

void diag_number_source(diag_numbering *numbering, diag_source *source) {
    source->number = take_source_number(numbering);
    source->id = diag_hash_number(diag_hash_number(source->id, source->number), numbering->resets);
}

diag_numbering diag_numbering_for_fork(diag_numbering *parent) {
    return (diag_numbering){.first = take_source_number(parent),
                            .fork_depth = parent->fork_depth + 1};
}

/* Sources of unrelated engines may have the same number. Their texts then decide, so that the
 * order depends on addresses only between sources that look the same. */
int diag_source_compare(const diag_source *a, const diag_source *b) {
    if (a == b || !a || !b)
        return (a != NULL) - (b != NULL);
    int order = diag_slice_compare(a->name, b->name);
    order = order != 0 ? order : diag_order(a->number, b->number);
    order = order != 0 ? order : diag_order(a->sample_hash, b->sample_hash);
    return order != 0 ? order : diag_order((uintptr_t)a, (uintptr_t)b);
}

/* The hash covers the size, the number of lines, and the first and last KiB. Hashing all of a large
 * text would take several times as long as the rest of adding the source. */
void diag_fingerprint_source(diag_source *source) {
    enum { SAMPLE_SIZE = 1024 };
    size_t size = source->text.size;
    size_t head = diag_min(size, SAMPLE_SIZE);
    size_t tail = diag_min(size - head, SAMPLE_SIZE);
    uint64_t hash = diag_hash_number(0, (uint64_t)size << 32 | source->line_count);
    hash = diag_hash_slice(hash, diag_real_slice(source, 0, head));
    source->sample_hash = diag_hash_slice(hash, diag_real_slice(source, size - tail, size));
    source->id =
        diag_hash_slice(diag_hash_number(source->sample_hash, (uintptr_t)source), source->name);
}

/* It is not inlined because a diag_path takes 4 KiB of stack. */
DIAG_NOINLINE uint64_t diag_path_hash(const char *root, diag_slice name) {
    if (!diag_is_file_name(name))
        return diag_hash_slice(0, name);
    diag_path path;
    diag_find_path(&path, root, name);
    return diag_hash_slice(0, path.normal);
}

static bool has_same_real_text(const void *a, const void *b) {
    return diag_slice_equals(((const diag_source *)a)->real_text,
                             ((const diag_source *)b)->real_text);
}

/* Returns the representative that has the path and text of `source`. If there is none yet, `source`
 * becomes it. Returns NULL if allocation fails. */
static const diag_source *find_or_add_representative(diag_arena *arena, diag_files *files,
                                                     const diag_source *source) {
    uint64_t path_key = diag_path_hash(source->root, source->name);
    uint64_t file_key = diag_hash_number(path_key, source->sample_hash);
    const diag_source *file = diag_table_find(&files->texts, file_key, has_same_real_text, source);
    if (file)
        return file;
    bool is_new_path = !diag_table_at(&files->paths, path_key);
    if (is_new_path && !diag_arena_table_add(arena, &files->paths, path_key, (void *)source))
        return NULL;
    return diag_arena_table_add(arena, &files->texts, file_key, (void *)source) ? source : NULL;
}

const diag_source *diag_file_of(diag_arena *arena, diag_files *files, const diag_source *source) {
    const diag_source *file = diag_table_at(&files->sources, source->id);
    if (file)
        return file;
    if (!diag_is_file_name(source->name))
        return source;
    file = find_or_add_representative(arena, files, source);
    if (!file || !diag_arena_table_add(arena, &files->sources, source->id, (void *)file))
        return NULL;
    return file;
}

const diag_source *diag_find_file(const diag_files *files, const diag_source *source) {
    uint64_t key =
        diag_hash_number(diag_path_hash(source->root, source->name), source->sample_hash);
    const diag_source *file = diag_table_at(&files->sources, source->id);
    if (!file && diag_is_file_name(source->name))
        file = diag_table_find(&files->texts, key, has_same_real_text, source);
    return file ? file : source;
}
