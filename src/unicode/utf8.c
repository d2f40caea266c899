/* Decodes UTF-8, and skips quickly over printable ASCII. */
#include "unicode/utf8.h"

static bool is_continuation(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* Overlong forms, surrogates and values above U+10FFFF are invalid, as the standard requires. */
diag_char diag_decode(diag_slice text) {
    static const uint32_t smallest_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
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
    if (code < smallest_of_size[size] || code >= DIAG_INVALID_BYTE || is_surrogate)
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

/* Tests eight bytes at once, and returns 0 if all are printable ASCII. The top bit of a byte ends
 * up set if the byte is below ' ' (the subtraction wraps), is 0x7F (adding 1 gives 0x80), or had
 * that bit already. */
static uint64_t unprintable_bits(const char *bytes) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word - ones * ' ') | (word + ones) | word) & ones * 0x80;
}

size_t diag_printable_prefix(diag_slice text) {
    size_t size = 0;
    if (text.size >= 8) {
        size_t last = text.size - 8; /* the last eight may overlap those before */
        while (size < last && unprintable_bits(text.bytes + size) == 0)
            size += 8;
        if (size >= last && unprintable_bits(text.bytes + last) == 0)
            return text.size;
    }
    while (size < text.size && diag_is_printable_ascii(text.bytes[size]))
        size++;
    return size;
}
