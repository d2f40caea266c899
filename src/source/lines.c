/* The line table holds, for each block of 256 bytes, how many line breaks come before it. That is
 * quick to build, and a 64th of the text's size. A look-up takes the count for its block and scans
 * the rest. A line that covers a whole block gets milestones (see columns.c), so the ends of any
 * other line are at most two blocks away.
 *
 * The scans read 64 or 128 bytes, with no branch and with counters of one byte. Compilers turn such
 * a loop into a few vector instructions, which beats a loop that stops at the byte it looks for:
 * the processor cannot predict where that one ends. */
#include "source/lines.h"

#include "unicode/utf8.h"

/* Counts each LF, and each CR that no LF follows, so it reads one byte more than 128. Sets
 * `*has_lone_cr` if there is such a CR. */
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

/* Counts each LF between `offset` and the nearer end of its block; `half` is the half that holds
 * it. In one byte, `i - offset` is 128 or more for just those places: before the offset in the
 * first half, and from the offset on in the second. */
static uint32_t feeds_to_nearer_end(const char *half, uint32_t offset) {
    uint8_t count = 0;
    for (uint8_t i = 0, place = (uint8_t)(0U - offset); i < 128; i++, place++)
        count = (uint8_t)(count + ((half[i] == '\n') & (place >= 128)));
    return count;
}

/* Whether the last byte of a line ending is here. */
static bool ends_break_at(diag_slice text, size_t at) {
    char c = text.bytes[at];
    return c == '\n' || (c == '\r' && (at + 1 == text.size || text.bytes[at + 1] != '\n'));
}

static uint32_t count_breaks(diag_slice text, size_t at, size_t end, bool *has_lone_cr) {
    uint32_t count = 0;
    for (; at + 128 <= end && at + 128 < text.size; at += 128)
        count += breaks_in_128(text.bytes + at, has_lone_cr);
    for (; at < end; at++)
        count += ends_break_at(text, at);
    return count;
}

/* Returns how many of 64 bytes are printable ASCII before the first that is not. Each unprintable
 * byte scores its distance from the end, and the others score 0, so the highest score is the first
 * one's. A maximum can be taken without a branch. */
static size_t printable_head(const char *bytes) {
    uint8_t farthest = 0;
    for (uint8_t i = 0, rest = 64; i < 64; i++, rest--) {
        uint8_t stop = (uint8_t)(rest & -!diag_is_printable_ascii(bytes[i]));
        farthest = stop > farthest ? stop : farthest;
    }
    return 64U - farthest;
}

/* The same from the other end: how many are printable after the last that is not. */
static size_t printable_tail(const char *bytes) {
    uint8_t farthest = 0;
    for (uint8_t i = 0, taken = 1; i < 64; i++, taken++) {
        uint8_t stop = (uint8_t)(taken & -!diag_is_printable_ascii(bytes[i]));
        farthest = stop > farthest ? stop : farthest;
    }
    return 64U - farthest;
}

/* Finds the ends of the line round `offset`, and whether it is plain. It goes 64 bytes at a time
 * over printable ASCII, which usually takes it right to the line break, and then byte by byte. */
static diag_line scan_line_ends(const diag_source *source, uint32_t number, size_t offset) {
    const char *bytes = source->text.bytes;
    size_t start = offset;
    size_t end = offset;
    bool is_plain = true;
    bool is_start = start == 0 || diag_is_line_break(bytes[start - 1]);
    for (size_t run = is_start ? 0 : 64; run == 64 && start >= source->bom_size + 64U; start -= run)
        run = printable_tail(bytes + start - 64);
    for (size_t run = 64; run == 64 && source->text.size - end >= 64; end += run)
        run = printable_head(bytes + end);
    for (; start > source->bom_size && !diag_is_line_break(bytes[start - 1]); start--)
        is_plain &= diag_is_printable_ascii(bytes[start - 1]);
    for (; end < source->text.size && !diag_is_line_break(bytes[end]); end++)
        is_plain &= diag_is_printable_ascii(bytes[end]);
    return (diag_line){number, (uint32_t)start, (uint32_t)end, is_plain};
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
        uint32_t breaks = count_breaks(source->text, start, start + length, &source->has_lone_cr);
        source->breaks_before[block] = total;
        total += breaks;
        if (breaks == 0 && length == DIAG_BLOCK_SIZE && start >= long_line_end) {
            diag_line line = scan_line_ends(source, 0, diag_max(start, source->bom_size));
            long_line_end = line.end;
            if (!diag_add_milestones(source, line.start, line.end))
                return false;
        }
    }
    source->line_count = diag_clamp32((uint64_t)total + 1);
    return true;
}

static diag_line line_around(const diag_source *source, uint32_t number, uint32_t offset) {
    const diag_milestone *milestone =
        source->milestones.count > 0 ? diag_milestone_at(source, offset) : NULL;
    if (milestone)
        return (diag_line){number, milestone->line_start, milestone->line_end, false};
    return scan_line_ends(source, number, offset);
}

/* Counts from the nearer end of the block, so that one scan of half a block is enough. That scan
 * knows only LF, and needs a whole block with another after it. */
static uint32_t breaks_before(const diag_source *source, uint32_t offset) {
    _Static_assert(DIAG_BLOCK_SIZE == 2 * 128, "a block has two halves");
    size_t block = offset / DIAG_BLOCK_SIZE;
    bool has_lone_cr = source->has_lone_cr;
    if (has_lone_cr || source->text.size - block * DIAG_BLOCK_SIZE <= DIAG_BLOCK_SIZE)
        return source->breaks_before[block] +
               count_breaks(source->text, block * DIAG_BLOCK_SIZE, offset, &has_lone_cr);
    bool is_late = offset % DIAG_BLOCK_SIZE >= 128;
    uint32_t feeds = feeds_to_nearer_end(source->text.bytes + offset - offset % 128, offset);
    uint32_t at_edge = source->breaks_before[block + is_late];
    return is_late ? at_edge - feeds : at_edge + feeds;
}

diag_line diag_line_at(const diag_source *source, uint32_t offset) {
    return line_around(source, breaks_before(source, offset) + 1, offset);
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
