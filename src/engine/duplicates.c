/* Finds repeated reports by their 64-bit hashes. There are two independent mechanisms:
 *
 *   The `deduplicate` option hashes the whole report, and remembers the hash in `run.seen`.
 *   diag_once hashes a key that the program chooses, and remembers the hash in `run.keys`. */
#include "engine/engine.h"
#include "source/lines.h"

/* This many hashes take 1 MiB. A full table is emptied, so a late repeat may be shown twice. */
enum { MAX_SEEN_HASHES = 32768 };
/* At most this many bytes are hashed from a span, and from its line on each side of it. */
enum { HASHED_BYTES = 64 };

/* Adds the text of a span, and the text beside it on its line, to `hash`. A source's sample_hash
 * leaves out the middle of a large text, so this is what tells two versions of such a file apart.
 * It reads the real text, because errors about two different secrets are not duplicates. */
static uint64_t hash_nearby_text(uint64_t hash, const diag_source *source, diag_loc loc) {
    loc = diag_loc_repair(loc);
    size_t before = diag_min(loc.start - diag_line_at(source, loc.start).start, HASHED_BYTES);
    size_t inside = diag_min(loc.end - loc.start, HASHED_BYTES);
    size_t after = diag_min(diag_line_at(source, loc.end).end - loc.end, HASHED_BYTES);
    hash = diag_hash_number(hash, loc.end - loc.start);
    hash = diag_hash_slice(hash, diag_real_slice(source, loc.start - before, loc.start + inside));
    return diag_hash_slice(hash, diag_real_slice(source, loc.end, loc.end + after));
}

/* Adds a location to `hash`. It uses the file's path and text, not the source's id, because two
 * tasks may each load the same header and report the same error (see source/identity.h). */
static uint64_t hash_loc(uint64_t hash, diag_loc loc) {
    const diag_source *source = diag_source_of(loc);
    if (!source)
        return diag_hash_number(hash, 0);
    diag_position start = diag_loc_start(loc, DIAG_UNIT_BYTE);
    hash = diag_hash_number(hash, diag_path_hash(source->root, diag_string(start.file)));
    hash = diag_hash_number(hash, source->sample_hash);
    hash = diag_hash_number(hash, (uint64_t)start.line << 32 | start.column);
    return source->has_text ? hash_nearby_text(hash, source, loc) : hash;
}

/* Adds one node to `hash`, with its labels and fixes but without its children. */
static uint64_t hash_node(uint64_t hash, const diag_report *node) {
    hash = diag_hash_number(diag_hash_number(hash, node->role), node->severity);
    hash = diag_hash_slice(diag_hash_slice(hash, node->message), diag_string(diag_rule_id(node)));
    uint64_t labels = 0; /* a sum, because the order in which labels were added does not matter */
    const diag_label_info *label;
    for (size_t i = 0; (label = diag_report_label(node, i)) != NULL; i++)
        labels += hash_loc(diag_hash_slice(0, (diag_slice){label->text, label->size}), label->loc);
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;) {
        const diag_edit *edit;
        hash = diag_hash_slice(hash, fix->title);
        for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++)
            hash = hash_loc(diag_hash_slice(hash, diag_edit_text(edit)), edit->loc);
    }
    return hash_loc(diag_hash_number(hash, labels), node->loc);
}

/* Hashes all the nodes of a report except its "included from" notes, since an error in a header is
 * the same error however the header was included. */
static uint64_t hash_report(const diag_report *report) {
    uint64_t hash = hash_node(0, report);
    const diag_report *last = report;
    for (const diag_report *node = report; (node = diag_report_next(report, node)) != NULL;) {
        if (node->role == DIAG_ROLE_INCLUDE)
            continue;
        /* Hash each step up the tree, so that a note on a cause differs from one on the root. */
        for (; last != node->parent; last = last->parent)
            hash = diag_hash_number(hash, 1);
        hash = hash_node(hash, node);
        last = node;
    }
    return hash;
}

bool diag_is_duplicate(diag_engine *engine, const diag_report *report) {
    uint64_t hash = hash_report(report);
    diag_table *seen = &engine->run.seen;
    if (diag_table_at(seen, hash))
        return true;
    if (seen->count == MAX_SEEN_HASHES)
        diag_table_free(&engine->heap, seen);
    diag_table_add(&engine->heap, seen, hash, engine); /* a set: any item but NULL will do */
    return false;
}

/* Only computes the key, from the main file, the text of `key`, the severity, the rule and the
 * context frames. diag_claim_once_key checks it when the report is emitted. */
void diag_once(diag_report *report, const char *key, size_t size) {
    if (!diag_arena_if_open(report) || report->parent)
        return;
    uint64_t hash = diag_source_id(diag_outermost_source(diag_source_of(report->loc)));
    hash = diag_hash_number(diag_hash_slice(hash, diag_slice_of(key, size)), report->severity);
    hash = diag_rule_id(report) ? diag_hash_slice(hash, diag_string(report->rule->id))
                                : diag_hash_number(hash, (uintptr_t)report->rule);
    for (const diag_report *frame = diag_first_frame(report); frame; frame = frame->next_sibling)
        hash = diag_hash_slice(hash, frame->message);
    report->tree->once_key = hash | 1; /* 0 would mean no key */
}

bool diag_claim_once_key(diag_tree *tree) {
    diag_engine *engine = tree->engine;
    if (tree->once_key == 0 || tree->root.severity == DIAG_FATAL)
        return true;
    if (diag_table_at(&engine->run.keys, tree->once_key))
        return false;
    diag_table_add(&engine->heap, &engine->run.keys, tree->once_key, engine);
    return true;
}

void diag_release_once_key(const diag_tree *tree) {
    diag_engine *engine = tree->engine;
    if (diag_table_at(&engine->run.keys, tree->once_key))
        diag_table_remove(&engine->run.keys, tree->once_key, engine);
}
