/* Hides secrets in a source. The first call to diag_source_hide points `source->text` at a copy, in
 * which each hidden byte becomes a '*':
 *
 *     real_text      pass = hunter2
 *     text           pass = *******
 *     hidden_bits    00000001111111
 *
 * So code that shows a source's text is safe without knowing about secrets, and code that needs the
 * real text has to ask for it. The bits are there because a secret may itself contain a '*'. */
#include "source/locations.h"

/* Returns the size of `hidden_bits`. The end of the text has a bit too, which is never set. */
static size_t hidden_bits_size(const diag_source *source) {
    return source->text.size / 8 + 1;
}

/* Makes `source->text` a copy of `text` that can be masked, and allocates cleared bits. Both are in
 * the source's arena. Returns false if allocation fails. */
static bool prepare_masked_copy(diag_source *source, diag_slice text) {
    unsigned char *bits = diag_arena_array(&source->arena, hidden_bits_size(source), 1);
    if (!bits || !diag_arena_copy(&source->arena, text, &source->text))
        return false;
    source->hidden_bits = bits;
    return true;
}

bool diag_source_hide(diag_source *source, size_t start, size_t end) {
    if (!source || source->is_unmaskable)
        return false;
    diag_loc secret = diag_loc_repair(diag_span(source, start, end));
    if (secret.start == secret.end)
        return true;
    if (!source->hidden_bits && !prepare_masked_copy(source, source->real_text)) {
        source->is_unmaskable = true;
        return false;
    }
    char *masked = (char *)source->text.bytes;
    for (size_t at = secret.start; at < secret.end; at++) {
        source->hidden_bits[at / 8] |= (unsigned char)(1U << at % 8);
        if (!diag_is_line_break(masked[at]))
            masked[at] = '*';
    }
    return true;
}

bool diag_copy_hidden(diag_source *copy, const diag_source *original) {
    copy->is_unmaskable = original->is_unmaskable;
    if (!original->hidden_bits)
        return true;
    if (!prepare_masked_copy(copy, original->text))
        return false;
    memcpy(copy->hidden_bits, original->hidden_bits, hidden_bits_size(original));
    return true;
}

bool diag_can_update_hidden(const diag_source *copy, const diag_source *original) {
    if (!copy->hidden_bits || !original->hidden_bits)
        return !copy->hidden_bits && !original->hidden_bits &&
               copy->is_unmaskable == original->is_unmaskable;
    for (size_t i = 0; i < hidden_bits_size(copy); i++)
        if (copy->hidden_bits[i] & ~original->hidden_bits[i])
            return false;
    return true;
}

/* If `original` hides no more than `copy` does, this writes nothing. Other threads can then safely
 * read `copy` during the call. */
void diag_update_hidden(diag_source *copy, const diag_source *original) {
    size_t size = hidden_bits_size(copy);
    if (!copy->hidden_bits || memcmp(copy->hidden_bits, original->hidden_bits, size) == 0)
        return;
    memcpy(copy->hidden_bits, original->hidden_bits, size);
    memcpy((char *)copy->text.bytes, original->text.bytes, copy->text.size);
}
