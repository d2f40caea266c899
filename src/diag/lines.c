/* The line table keeps one count for each block of text, not an entry for each line: it is quick
 * to build and a 64th of the text's size. A line that covers a whole block gets milestones, so the
 * ends of any other are at most two blocks away. */
#include "diag/lines.h"

static bool is_newline(char c) {
    return c == '\n' || c == '\r';
}

/* Whether the last byte of a line ending is here. Reads the next byte too. No branch, so that
 * loops over it become vector code. */
static uint8_t ends_break(const char *at) {
    return (uint8_t)((at[0] == '\n') | ((at[0] == '\r') & (at[1] != '\n')));
}

static uint32_t breaks_in_128(const char *bytes) {
    uint8_t count = 0;
    for (size_t i = 0; i < 128; i++)
        count = (uint8_t)(count + ends_break(bytes + i));
    return count;
}

/* Masked and of fixed length: faster than a short loop whose end cannot be predicted. */
static uint32_t breaks_in_part_of_64(const char *bytes, uint8_t size) {
    uint8_t count = 0;
    for (uint8_t i = 0; i < 64; i++)
        count = (uint8_t)(count + (ends_break(bytes + i) & (i < size)));
    return count;
}

static bool ends_break_at(diag_slice text, size_t at) {
    return at + 1 < text.size ? ends_break(text.bytes + at) : is_newline(text.bytes[at]);
}

static uint32_t count_breaks(diag_slice text, size_t at, size_t end) {
    uint32_t count = 0;
    for (; at + 128 <= end && at + 128 < text.size; at += 128)
        count += breaks_in_128(text.bytes + at);
    for (; at < end && at + 64 < text.size; at += 64)
        count += breaks_in_part_of_64(text.bytes + at, (uint8_t)diag_min(end - at, 64));
    for (; at < end; at++)
        count += ends_break_at(text, at);
    return count;
}

/* Whether any of eight bytes is below 14, as CR and LF are. */
static bool may_hold_newline(const char *bytes) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word - ones * 14) & ~word & ones * 0x80) != 0;
}

static uint32_t scan_to_start(const diag_source *source, size_t at) {
    const char *bytes = source->text.bytes;
    while (at >= source->bom_size + 8 && !may_hold_newline(bytes + at - 8))
        at -= 8;
    while (at > source->bom_size && !is_newline(bytes[at - 1]))
        at--;
    return (uint32_t)diag_max(at, source->bom_size);
}

static uint32_t scan_to_end(const diag_source *source, size_t at) {
    diag_slice text = source->text;
    while (text.size - at >= 8 && !may_hold_newline(text.bytes + at))
        at += 8;
    while (at < text.size && !is_newline(text.bytes[at]))
        at++;
    return (uint32_t)at;
}

static size_t block_count(const diag_source *source) {
    return source->text.size / DIAG_BLOCK_SIZE + 1;
}

bool diag_index_lines(diag_source *source) {
    size_t size = source->text.size;
    source->breaks_before =
        diag_arena_alloc(&source->arena, block_count(source) * sizeof(uint32_t));
    if (!source->breaks_before)
        return false;
    uint32_t total = 0;
    uint32_t long_line_end = 0;
    for (size_t block = 0; block < block_count(source); block++) {
        size_t start = block * DIAG_BLOCK_SIZE;
        size_t length = diag_min(DIAG_BLOCK_SIZE, size - start);
        uint32_t breaks = count_breaks(source->text, start, start + length);
        source->breaks_before[block] = total;
        total += breaks;
        if (breaks == 0 && length == DIAG_BLOCK_SIZE && start >= long_line_end) {
            long_line_end = scan_to_end(source, start);
            if (!diag_add_milestones(source, scan_to_start(source, start), long_line_end))
                return false;
        }
    }
    source->line_count = diag_clamp32((uint64_t)total + 1);
    return true;
}

static diag_line line_around(const diag_source *source, uint32_t number, uint32_t offset) {
    const diag_milestone *milestone = diag_milestone_at(source, offset);
    if (milestone)
        return (diag_line){number, milestone->line_start, milestone->line_end};
    return (diag_line){number, scan_to_start(source, offset), scan_to_end(source, offset)};
}

diag_line diag_line_at(const diag_source *source, uint32_t offset) {
    size_t block = offset / DIAG_BLOCK_SIZE;
    uint32_t breaks =
        source->breaks_before[block] + count_breaks(source->text, block * DIAG_BLOCK_SIZE, offset);
    return line_around(source, breaks + 1, offset);
}

diag_line diag_line_numbered(const diag_source *source, uint32_t number) {
    number = (uint32_t)diag_min(number, source->line_count);
    if (number <= 1)
        return line_around(source, 1, source->bom_size);
    size_t block =
        diag_count_up_to(source->breaks_before, block_count(source), sizeof(uint32_t), number - 2) -
        1;
    size_t at = block * DIAG_BLOCK_SIZE;
    for (uint32_t breaks = source->breaks_before[block]; breaks < number - 1; at++)
        breaks += ends_break_at(source->text, at);
    return line_around(source, number, (uint32_t)at);
}

uint32_t diag_line_limit(const diag_source *source, diag_line line) {
    if (line.end == source->text.size)
        return line.end;
    return line.end + (ends_break_at(source->text, line.end) ? 1 : 2);
}

diag_line diag_line_after(const diag_source *source, diag_line line) {
    return line_around(source, line.number + 1, diag_line_limit(source, line));
}
