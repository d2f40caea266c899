#include "unicode/utf8.h"

static bool is_continuation(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

diag_char diag_decode(diag_slice text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)text.bytes[0];
    if (lead < 0x80)
        return (diag_char){lead, 1};
    diag_char invalid = {DIAG_INVALID_BYTE + lead, 1};
    uint32_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC0 || lead > 0xF4 || text.size < size)
        return invalid;
    uint32_t code = lead & 0x7FU >> size;
    for (uint32_t i = 1; i < size; i++) {
        if (!is_continuation(text.bytes[i]))
            return invalid;
        code = code << 6 | ((unsigned char)text.bytes[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < smallest[size] || code >= DIAG_INVALID_BYTE || is_surrogate)
        return invalid;
    return (diag_char){code, size};
}

size_t diag_char_start(diag_slice text, size_t offset) {
    if (offset >= text.size || !is_continuation(text.bytes[offset]))
        return offset;
    for (size_t back = 1; back <= 3 && back <= offset; back++)
        if (diag_decode(diag_slice_from(text, offset - back)).size > back)
            return offset - back;
    return offset;
}

/* Eight bytes at once: one that is below ' ' borrows, and one above '~' carries or was high. */
static uint64_t unprintable_bits(const char *bytes) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word - ones * ' ') | (word + ones) | word) & ones * 0x80;
}

size_t diag_printable_run(diag_slice text) {
    size_t run = 0;
    if (text.size >= 8) {
        size_t last = text.size - 8; /* the last eight may overlap those before */
        while (run < last && unprintable_bits(text.bytes + run) == 0)
            run += 8;
        if (run >= last && unprintable_bits(text.bytes + last) == 0)
            return text.size;
    }
    while (run < text.size && diag_is_printable_ascii(text.bytes[run]))
        run++;
    return run;
}
