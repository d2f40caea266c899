/* Merges equal directives into groups, and finds the groups that match each actual.
 *
 * The groups are sorted by file and line, severity, is_regex and text. Groups that differ only in
 * their text are therefore adjacent, and are called a bucket. Most buckets are small, and each of
 * their texts is simply searched for in the message.
 *
 * With "@*", a bucket can have thousands of texts, and trying each on each message would take
 * quadratic time. Such a bucket uses the prefix index: each group points to the group with the
 * longest text that is a prefix of its own.
 *
 *     text         longest_prefix
 *     "un"         none
 *     "unknown"    "un"
 *     "unused"     "un"
 *     "unused x"   "unused"
 *
 * A text occurs in a message if it is a prefix of some suffix of the message. So for each suffix,
 * such as "unused y", a binary search finds the last text that does not sort after it, here "unused
 * x". Every text that is a prefix of the suffix is also a prefix of that text, so following the
 * pointers from there finds them all: "unused" and "un". */
#include "verify/verifier.h"

/* A bucket with more groups than this is searched with the prefix index. */
enum { SMALL_BUCKET = 8 };

/* All the groups, in the order of compare_directives. */
typedef struct group_table {
    const diag_verifier *v;
    diag_group *groups;
    size_t count;
} group_table;

bool diag_text_matches(const diag_verifier *v, const diag_directive *directive,
                       const diag_actual *actual) {
    if (directive->is_regex)
        return v->options.regex_match(v->options.regex_context, directive->text.bytes,
                                      actual->text.bytes);
    return v->options.exact ? diag_slice_equals(actual->text, directive->text)
                            : diag_slice_find(actual->text, directive->text) != DIAG_NONE;
}

/* Orders directives by everything that decides a match, except their text. The result is 0 if they
 * are in the same bucket. */
static int compare_buckets(const diag_directive *a, const diag_directive *b) {
    int order = diag_file_line_compare(&a->where, &b->where);
    if (order == 0)
        order = diag_order(a->severity, b->severity);
    return order != 0 ? order : a->is_regex - b->is_regex;
}

/* Orders pointers to directives by bucket and then by text, for qsort. */
static int compare_directives(const void *left, const void *right) {
    const diag_directive *a = *(const diag_directive *const *)left;
    const diag_directive *b = *(const diag_directive *const *)right;
    int order = compare_buckets(a, b);
    return order != 0 ? order : diag_slice_compare(a->text, b->text);
}

/* Follows the prefix index from `group`, and returns the first group whose text is a prefix of the
 * text of `key`. Returns NULL if there is none in the bucket of `key`, or if `group` is NULL. */
static diag_group *find_longest_prefix(diag_group *group, const diag_directive *key) {
    while (group && !diag_starts_with(key->text, group->first->text))
        group = group->longest_prefix;
    return group && compare_buckets(group->first, key) == 0 ? group : NULL;
}

/* Fills the table with a group for each set of equal directives, and builds the prefix index.
 * `sorted` is scratch space for a pointer to each directive. */
static void make_groups(group_table *table, diag_directive **sorted) {
    size_t count = 0;
    DIAG_ITEMS (diag_directive, d, table->v->directives)
        if (d->severity != 0 && !d->fault)
            sorted[count++] = d;
    qsort(sorted, count, sizeof(diag_directive *), compare_directives);
    diag_group *group = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!group || compare_directives(&sorted[i - 1], &sorted[i]) != 0) {
            diag_group *prefix = find_longest_prefix(group, sorted[i]);
            group = &table->groups[table->count++];
            *group = (diag_group){.first = sorted[i], .longest_prefix = prefix};
        }
        sorted[i]->group = group;
        /* The directives are in one array, so the lowest address is the first that was read. */
        group->first = sorted[i] < group->first ? sorted[i] : group->first;
        group->min_count += sorted[i]->min_count;
        group->max_count += sorted[i]->max_count;
    }
}

/* The predicate for a binary search of the groups, with a directive as the key. */
static bool is_group_before(const void *group, const void *key) {
    return compare_directives(&((const diag_group *)group)->first, &key) < 0;
}

/* Returns how many groups sort before `key`, which is also the index of the first that does not. */
static size_t count_groups_before(const group_table *table, const diag_directive *key) {
    return diag_partition_point(table->groups, table->count, sizeof(diag_group), is_group_before,
                                key);
}

/* Adds the group to the actual's candidates, if its text matches and it is not there already. */
static void add_candidate_if_matching(const diag_verifier *v, diag_actual *actual,
                                      diag_group *group) {
    if (group->last_offered == actual || !diag_text_matches(v, group->first, actual))
        return;
    group->last_offered = actual;
    if (!actual->matched_by)
        actual->matched_by = group->first;
    diag_arena_push(v->arena, &actual->candidates, &group, sizeof(diag_group *));
}

/* Adds to the actual's candidates the matching groups of one bucket: the bucket for `where`,
 * `is_regex` and the actual's severity. */
static void search_bucket(const group_table *table, diag_actual *actual, diag_file_line where,
                          bool is_regex) {
    diag_directive key = {
        .where = where, .severity = actual->severity, .is_regex = is_regex, .text = {"", 0}};

    /* Try the groups one by one. This returns at the end of a small bucket, and at the end of any
     * bucket of regular expressions, which the prefix index cannot help with. */
    size_t first = count_groups_before(table, &key);
    for (size_t i = first; is_regex || i < first + SMALL_BUCKET; i++) {
        if (i == table->count || compare_buckets(table->groups[i].first, &key) != 0)
            return;
        add_candidate_if_matching(table->v, actual, &table->groups[i]);
    }

    /* The bucket is large, so look up each suffix of the message. The key includes the final NUL,
     * so that a text that equals the suffix sorts before the key. */
    for (size_t at = 0; at < actual->text.size; at++) {
        key.text = (diag_slice){actual->text.bytes + at, actual->text.size - at + 1};
        size_t before = count_groups_before(table, &key);
        diag_group *last = before > 0 ? &table->groups[before - 1] : NULL;
        for (diag_group *group = find_longest_prefix(last, &key); group;
             group = group->longest_prefix)
            add_candidate_if_matching(table->v, actual, group);
    }
}

void diag_find_candidates(diag_verifier *v) {
    size_t count = v->directives.count;
    diag_directive **sorted = diag_arena_array(v->arena, count, sizeof(diag_directive *));
    group_table table = {v, diag_arena_array(v->arena, count, sizeof(diag_group)), 0};
    if (!sorted || !table.groups)
        return;
    make_groups(&table, sorted);

    /* A directive can expect an actual on its line, anywhere in its file, or anywhere at all. */
    DIAG_ITEMS (diag_actual, actual, v->actuals) {
        diag_file_line in_file = {DIAG_IN_FILE, actual->where.file, 0, actual->where.path};
        diag_file_line anywhere = {DIAG_ANYWHERE, {"", 0}, 0, 0};
        for (int is_regex = 0; is_regex < 2; is_regex++) {
            search_bucket(&table, actual, actual->where, is_regex);
            search_bucket(&table, actual, in_file, is_regex);
            search_bucket(&table, actual, anywhere, is_regex);
        }
    }
}
