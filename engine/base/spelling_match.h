/* "Did you mean" suggestions: finds the candidate with the smallest case-insensitive edit distance
 * from a word. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Initialize with {.word = ...}. `best` is null until a candidate is a plausible correction: it is
 * within one edit per four letters and at most three edits, not counting the directories, words and
 * extension that both strings share; or `word` is a prefix of it; or only the extension differs.
 * Candidates are borrowed, and the first wins a tie. */
struct spelling_match {
    const char *word;
    bool should_find_closest; /* also compute `closest`, which is much slower */
    const char *best;
    size_t distance;     /* the edit distance of `best` */
    const char *closest; /* `best` if set, else the nearest candidate at any distance */
    size_t closest_distance;
};

void spelling_match_add_candidate(struct spelling_match *match, const char *candidate);

/* A candidate that is compared with many words. */
struct spelling_candidate {
    const char *text;
    uint64_t signature; /* a hashed bit for each occurrence of each letter */
};

/* Borrows `text`. */
struct spelling_candidate spelling_candidate_create(const char *text);
/* Like spelling_match_add_candidate for each of `candidates`, but their signatures reject most in constant time. */
void spelling_match_add_candidates(struct spelling_match *match, const struct spelling_candidate *candidates,
                                   size_t count);
