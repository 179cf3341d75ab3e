#include "engine/base/spelling_match.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* Limits the length that is compared, since the edit distance takes quadratic time. */
enum { MAX_COMPARED_LENGTH = 127 };
enum { LETTERS_PER_EDIT = 4, MAX_EDIT_DISTANCE = 3, MIN_PREFIX_LENGTH = 3 };

static bool equal_ignoring_case(char a, char b)
{
    return a == b || ((a ^ b) == ('a' ^ 'A') && g_ascii_isalpha(a));
}

/* Counts insertions, deletions, substitutions and adjacent transpositions. Returns early once the
 * count exceeds `max_distance`. */
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length, size_t max_distance)
{
    size_t rows[3][MAX_COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *previous_row = rows[(i + 2) % 3];
        const size_t *second_previous_row = rows[(i + 1) % 3];
        size_t row_min = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t substitution_cost = previous_row[j - 1] + !equal_ignoring_case(a[i - 1], b[j - 1]);
            const size_t gap_cost = MIN(previous_row[j], row[j - 1]) + 1;
            row[j] = MIN(substitution_cost, gap_cost);
            if (i > 1 && j > 1 && equal_ignoring_case(a[i - 1], b[j - 2]) && equal_ignoring_case(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], second_previous_row[j - 2] + 1);
            row_min = MIN(row_min, row[j]);
        }
        if (row_min > max_distance)
            return row_min;
    }
    return rows[a_length % 3][b_length];
}

/* The parts of two words that remain after removing their common prefix and suffix. */
struct mismatch {
    size_t start, word_length, candidate_length;
};

static struct mismatch find_mismatch(const char *word, const char *candidate)
{
    size_t start = 0;
    while (word[start] && equal_ignoring_case(word[start], candidate[start]))
        start++;
    size_t a = strlen(word + start), b = strlen(candidate + start);
    for (; a > 0 && b > 0 && equal_ignoring_case(word[start + a - 1], candidate[start + b - 1]); a--)
        b--;
    return (struct mismatch){start, a, b};
}

/* Returns the exact distance if it is at most `max_distance`, and otherwise some greater number. */
static size_t compute_distance(const char *word, const char *candidate, struct mismatch mismatch, size_t max_distance)
{
    const size_t a = mismatch.word_length, b = mismatch.candidate_length;
    const size_t max_length = MAX(a, b), min_length = MIN(a, b);
    if (max_length - min_length > max_distance || min_length == 0)
        return max_length - min_length;
    return count_edits(word + mismatch.start, MIN(a, MAX_COMPARED_LENGTH), candidate + mismatch.start,
                       MIN(b, MAX_COMPARED_LENGTH), max_distance) +
           max_length - MIN(max_length, MAX_COMPARED_LENGTH);
}

/* The limit depends on the length of the components of `word` that contain the mismatch. */
static size_t get_max_distance(const char *word, struct mismatch mismatch)
{
    static const char separators[] = "/\\._- @:";
    size_t start = mismatch.start, end = start + mismatch.word_length;
    while (start > 0 && !strchr(separators, word[start - 1]))
        start--;
    end += strcspn(word + end, separators);
    const size_t max_distance = CLAMP((end - start + 2) / LETTERS_PER_EDIT, 1, MAX_EDIT_DISTANCE);
    return word[0] && word[1] ? max_distance : 0;
}

static bool is_prefix(const char *word, struct mismatch mismatch)
{
    return !word[mismatch.start] && mismatch.start >= MIN_PREFIX_LENGTH;
}

static bool has_other_extension(const char *word, const char *candidate, struct mismatch mismatch)
{
    const char *dot = strrchr(word, '.');
    return dot && dot > word && (size_t)(dot - word) < mismatch.start &&
           strrchr(candidate, '.') == candidate + (dot - word) && !strpbrk(dot, "/\\");
}

void spelling_match_add_candidate(struct spelling_match *match, const char *candidate)
{
    const char *word = match->word;
    const struct mismatch mismatch = find_mismatch(word, candidate);
    const size_t max_distance = is_prefix(word, mismatch) || has_other_extension(word, candidate, mismatch)
                                    ? SIZE_MAX
                                    : get_max_distance(word, mismatch);
    const bool needs_closest = match->should_find_closest && !match->best;
    const size_t distance = compute_distance(word, candidate, mismatch, needs_closest ? SIZE_MAX : max_distance);
    if (distance <= max_distance && (!match->best || distance < match->distance)) {
        match->best = match->closest = candidate;
        match->distance = distance;
    } else if (needs_closest && (!match->closest || distance < match->closest_distance)) {
        match->closest = candidate;
        match->closest_distance = distance;
    }
}

struct spelling_candidate spelling_candidate_create(const char *text)
{
    uint8_t occurrences[UINT8_MAX + 1] = {};
    uint64_t signature = 0;
    for (const char *cursor = text; *cursor; cursor++) {
        const uint8_t letter = (uint8_t)g_ascii_tolower(*cursor);
        /* Consecutive letters have distinct bits, and a repeated letter skips past the ten digits. */
        signature |= UINT64_C(1) << (letter + 11U * occurrences[letter]++) % 64;
    }
    return (struct spelling_candidate){text, signature};
}

/* Returns whether more than `limit` of `bits` are set. */
static bool has_more_bits(uint64_t bits, size_t limit)
{
    for (; bits && limit > 0; limit--)
        bits &= bits - 1;
    return bits != 0;
}

/* An edit removes at most one letter and adds at most one, so the bits that only one signature has are a lower bound
 * on the distance. */
static bool exceeds_distance(uint64_t first, uint64_t second, size_t distance)
{
    return has_more_bits(first & ~second, distance) || has_more_bits(second & ~first, distance);
}

static bool can_improve_match(const struct spelling_match *match, uint64_t word_signature, uint64_t signature)
{
    if (match->best)
        return match->distance > 0 && !exceeds_distance(word_signature, signature, match->distance - 1);
    /* A longer name, or one with another extension, is plausible at any distance. */
    if (!(word_signature & ~signature) || strchr(match->word, '.') || (match->should_find_closest && !match->closest))
        return true;
    return !exceeds_distance(word_signature, signature, MAX(match->closest_distance, MAX_EDIT_DISTANCE + 1) - 1);
}

void spelling_match_add_candidates(struct spelling_match *match, const struct spelling_candidate *candidates,
                                   size_t count)
{
    const uint64_t signature = spelling_candidate_create(match->word).signature;
    /* Most words have a near match, which a search of the few similar signatures proves to be the best. */
    for (size_t distance = 1; distance <= MAX_EDIT_DISTANCE; distance++) {
        struct spelling_match near_match = *match;
        near_match.should_find_closest = false;
        for (size_t i = 0; i < count; i++)
            if (!exceeds_distance(signature, candidates[i].signature, distance))
                spelling_match_add_candidate(&near_match, candidates[i].text);
        if (near_match.best && near_match.distance <= distance) {
            match->best = match->closest = near_match.best;
            match->distance = near_match.distance;
            return;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (can_improve_match(match, signature, candidates[i].signature))
            spelling_match_add_candidate(match, candidates[i].text);
}
