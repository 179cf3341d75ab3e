/* Writes to standard output: fitted to the width and colored on a terminal, and unformatted
 * otherwise. */
#pragma once

#include "tui/report/tables/table.h"
#include "tui/report/text/text_document.h"

struct command_output {
    bool is_colored;
    enum charset charset;
    int width;       /* 0 means unbounded */
    int write_errno; /* of the first failed write; later writes are skipped */
};

/* `color` is the value of --color, or null. */
struct command_output output_open(const char *color);
/* Flushes the output. A closed pipe is not an error. */
bool output_close(struct command_output *output, GError **error);

/* Writes trusted text, without sanitizing it. */
void output_printf(struct command_output *output, const char *format, ...) G_GNUC_PRINTF(2, 3);
void output_write_line(struct command_output *output, const struct styled_text *line);
/* Takes ownership of `document`. */
void output_write_document(struct command_output *output, struct text_document *document);
void output_write_table(struct command_output *output, const struct table *table);

/* Writes `object` as one line, and takes ownership of it. */
void output_write_json(struct command_output *output, json_t *object);
/* Writes `object`, which must not be empty, with the rows of `table` as an additional field. Takes
 * ownership of `object`. */
void output_write_json_table(struct command_output *output, json_t *object, const struct table *table);
