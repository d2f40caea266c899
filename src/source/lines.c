/* The line table. For each block of 256 bytes, it holds the number of line endings before that
 * block:
 *
 *     block            0     1     2     3
 *     endings in it    5     0     7     ...
 *     breaks_before    0     5     5     12
 *
 * That is quick to build, and takes a 64th of the text's size. To find the line of an offset, take
 * the count for its block, and count the line endings in the rest of the way. A line that covers a
 * whole block, as in block 1, gets milestones that record its ends (see columns.c). The ends of any
 * other line are at most two blocks away, and are found by scanning.
 *
 * The scans read a fixed 64 or 128 bytes, with no branch and with counters of one byte. Compilers
 * turn such a loop into a few vector instructions. That is faster than a loop that stops at the
 * byte it looks for, because the processor cannot predict where such a loop ends. */
#include "source/lines.h"

#include "unicode/utf8.h"

/* ---- Counting line endings ---- */

/* Counts the line endings in 128 bytes: each LF, and each CR that is not followed by an LF. To tell
 * the two apart, it reads one more byte. Sets `*has_lone_cr` if it finds such a CR. */
static uint32_t breaks_in_128(const char *bytes, bool *has_lone_cr) {
    uint8_t feeds = 0;
    uint8_t returns = 0;
    for (size_t i = 0; i < 128; i++) {
        feeds = (uint8_t)(feeds + (bytes[i] == '\n'));
        returns = (uint8_t)(returns + ((bytes[i] == '\r') & (bytes[i + 1] != '\n')));
    }
    *has_lone_cr |= returns > 0;
    return (uint32_t)feeds + returns;
}

/* Counts each LF between `offset` and the nearer edge of its block. `half` points to the half of
 * the block that contains `offset`. In a first half, the bytes before `offset` are counted, and in
 * a second half, the bytes from `offset` on.
 *
 * One test serves both cases. `distance` is `i - offset` modulo 256. If `offset % 256` is 5, then
 * `distance` is 128 or more for i from 0 to 4. If it is 133, which is byte 5 of the second half,
 * then `distance` is 128 or more for i from 5 to 127. */
static uint32_t feeds_to_nearer_edge(const char *half, uint32_t offset) {
    uint8_t count = 0;
    for (uint8_t i = 0, distance = (uint8_t)(0U - offset); i < 128; i++, distance++)
        count = (uint8_t)(count + ((half[i] == '\n') & (distance >= 128)));
    return count;
}

/* Returns true if the byte at `at` is the last byte of a line ending: an LF, or a lone CR. */
static bool ends_break_at(diag_slice text, size_t at) {
    char c = text.bytes[at];
    return c == '\n' || (c == '\r' && (at + 1 == text.size || text.bytes[at + 1] != '\n'));
}

/* Counts the line endings whose last byte is from `at` up to `end`. It sets `*has_lone_cr` as
 * breaks_in_128 does, but not for the last few bytes, which are counted one at a time. */
static uint32_t count_breaks(diag_slice text, size_t at, size_t end, bool *has_lone_cr) {
    uint32_t count = 0;
    for (; at + 128 <= end && at + 128 < text.size; at += 128)
        count += breaks_in_128(text.bytes + at, has_lone_cr);
    for (; at < end; at++)
        count += ends_break_at(text, at);
    return count;
}

/* ---- Finding the ends of a line ---- */

/* Returns how many of 64 bytes are printable ASCII before the first that is not.
 *
 * To avoid a branch, each unprintable byte scores its distance from the end, and the others score
 * 0. The highest score is then that of the first unprintable byte. */
static size_t printable_head(const char *bytes) {
    uint8_t best_score = 0;
    for (uint8_t i = 0, rest = 64; i < 64; i++, rest--) {
        uint8_t score = (uint8_t)(rest & -!diag_is_printable_ascii(bytes[i]));
        best_score = score > best_score ? score : best_score;
    }
    return 64U - best_score;
}

/* Returns how many of 64 bytes are printable ASCII after the last that is not. It works as
 * printable_head does, but each unprintable byte scores its distance from the start. */
static size_t printable_tail(const char *bytes) {
    uint8_t best_score = 0;
    for (uint8_t i = 0, taken = 1; i < 64; i++, taken++) {
        uint8_t score = (uint8_t)(taken & -!diag_is_printable_ascii(bytes[i]));
        best_score = score > best_score ? score : best_score;
    }
    return 64U - best_score;
}

/* Finds the line that contains `offset` by scanning in both directions, and gives it `number`. It
 * first skips printable ASCII, 64 bytes at a time, which usually takes it right to the line ending.
 * It then goes byte by byte, and notes whether the line is plain. */
static diag_line scan_line_ends(const diag_source *source, uint32_t number, size_t offset) {
    const char *bytes = source->real_text.bytes;
    size_t start = offset;
    size_t end = offset;
    bool is_plain = true;
    bool is_start = start == 0 || diag_is_line_break(bytes[start - 1]);
    for (size_t run = is_start ? 0 : 64; run == 64 && start >= source->bom_size + 64U; start -= run)
        run = printable_tail(bytes + start - 64);
    for (size_t run = 64; run == 64 && source->real_text.size - end >= 64; end += run)
        run = printable_head(bytes + end);
    for (; start > source->bom_size && !diag_is_line_break(bytes[start - 1]); start--)
        is_plain &= diag_is_printable_ascii(bytes[start - 1]);
    for (; end < source->real_text.size && !diag_is_line_break(bytes[end]); end++)
        is_plain &= diag_is_printable_ascii(bytes[end]);
    return (diag_line){number, (uint32_t)start, (uint32_t)end, is_plain};
}

/* ---- Building the table ---- */

/* The end of the text needs a block too, so a text of 256 bytes has two. */
static size_t block_count(const diag_source *source) {
    return source->real_text.size / DIAG_BLOCK_SIZE + 1;
}

bool diag_index_lines(diag_source *source) {
    size_t size = source->real_text.size;
    source->breaks_before =
        diag_arena_alloc(&source->arena, block_count(source) * sizeof(uint32_t));
    if (!source->breaks_before)
        return false;
    uint32_t total = 0;
    uint32_t long_line_end = 0; /* the end of the last line that was given milestones */
    for (size_t block = 0; block < block_count(source); block++) {
        size_t start = block * DIAG_BLOCK_SIZE;
        size_t length = diag_min(DIAG_BLOCK_SIZE, size - start);
        uint32_t breaks =
            count_breaks(source->real_text, start, start + length, &source->has_lone_cr);
        source->breaks_before[block] = total;
        total += breaks;
        bool is_inside_one_line = breaks == 0 && length == DIAG_BLOCK_SIZE;
        if (is_inside_one_line && start >= long_line_end) {
            diag_line line = scan_line_ends(source, 0, diag_max(start, source->bom_size));
            long_line_end = line.end;
            if (!diag_add_milestones(source, line.start, line.end))
                return false;
        }
    }
    source->line_count = diag_clamp32((uint64_t)total + 1);
    return true;
}

/* ---- Look-ups ---- */

/* Returns the line that contains `offset`, whose number the caller has already found. */
static diag_line line_around(const diag_source *source, uint32_t number, uint32_t offset) {
    const diag_milestone *milestone =
        source->milestones.count > 0 ? diag_milestone_at(source, offset) : NULL;
    if (milestone)
        return (diag_line){number, milestone->line_start, milestone->line_end, false};
    return scan_line_ends(source, number, offset);
}

/* Returns the number of line endings before `offset`.
 *
 * It usually counts from the nearer edge of the block, so that one scan of half a block is enough.
 * That scan sees only LF, and needs a whole block that has another after it. So in the last block,
 * or in a text with a lone CR, it counts from the start of the block instead. */
static uint32_t count_breaks_before(const diag_source *source, uint32_t offset) {
    _Static_assert(DIAG_BLOCK_SIZE == 2 * 128, "a block has two halves");
    diag_slice text = source->real_text;
    size_t block = offset / DIAG_BLOCK_SIZE;
    size_t block_start = block * DIAG_BLOCK_SIZE;
    bool has_lone_cr = source->has_lone_cr; /* a copy, since count_breaks writes to it */
    if (has_lone_cr || text.size - block_start <= DIAG_BLOCK_SIZE)
        return source->breaks_before[block] + count_breaks(text, block_start, offset, &has_lone_cr);
    bool is_in_second_half = offset % DIAG_BLOCK_SIZE >= 128;
    uint32_t feeds = feeds_to_nearer_edge(text.bytes + offset - offset % 128, offset);
    uint32_t at_edge = source->breaks_before[block + is_in_second_half];
    return is_in_second_half ? at_edge - feeds : at_edge + feeds;
}

diag_line diag_line_at(const diag_source *source, uint32_t offset) {
    return line_around(source, count_breaks_before(source, offset) + 1, offset);
}

/* Line N starts just after line ending N - 1. A binary search finds the block that contains that
 * ending, which is the last block with fewer than N - 1 endings before it. A scan of the block then
 * finds the ending itself. */
diag_line diag_line_by_number(const diag_source *source, uint32_t number) {
    number = (uint32_t)diag_min(number, source->line_count);
    if (number <= 1)
        return line_around(source, 1, source->bom_size);
    uint32_t wanted_breaks = number - 1;
    size_t blocks_with_fewer = diag_count_up_to(source->breaks_before, block_count(source),
                                                sizeof(uint32_t), wanted_breaks - 1);
    size_t block = blocks_with_fewer - 1;
    size_t line_start = block * DIAG_BLOCK_SIZE;
    for (uint32_t breaks = source->breaks_before[block]; breaks < wanted_breaks; line_start++)
        breaks += ends_break_at(source->real_text, line_start);
    return line_around(source, number, (uint32_t)line_start);
}

uint32_t diag_line_limit(const diag_source *source, diag_line line) {
    if (line.end == source->real_text.size)
        return line.end;
    return line.end + (ends_break_at(source->real_text, line.end) ? 1 : 2); /* 2 for CRLF */
}

diag_line diag_line_after(const diag_source *source, diag_line line) {
    return line_around(source, line.number + 1, diag_line_limit(source, line));
}
