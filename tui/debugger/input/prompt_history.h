/* The history of prompt input, from this run and earlier ones. */
#pragma once

#include <glib.h>

struct prompt_history_entry {
    char *action_name; /* the action that opened the prompt */
    char *text;
    bool is_new; /* entered in this run */
};

/* Returns an empty array of struct prompt_history_entry, ordered oldest first. Free with
 * g_array_unref. */
GArray *prompt_history_create(void);
/* Appends an entry and removes any duplicate. Removes the oldest entry if the history is full. */
void prompt_history_add(GArray *entries, const char *action_name, const char *text);

/* Returns the XDG path of the history file. Free with g_free. */
char *prompt_history_get_path(void);
/* Appends the entries stored in `path`. An unreadable file is ignored. */
void prompt_history_load(GArray *entries, const char *path);
/* Merges the new entries, if any, into the current contents of `path`, and replaces the file
 * atomically. */
bool prompt_history_save(const GArray *entries, const char *path, GError **error);
