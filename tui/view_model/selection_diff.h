/* Describes how the selection changed in the frame at which a search stopped. */
#pragma once

#include "tui/view_model/view_model.h"

/* Seeks to `frame`, which the timeline must have visited, through the preceding frame. Sets
 * `model->selection_diff` if the selection differs between the two. */
void selection_diff_seek(struct view_model *model, int frame);

/* Inserts the lines of the selection diff, if any, at the start of `document`. Returns
 * `document`. */
struct text_document *selection_diff_prepend(const struct view_model *model, struct text_document *document);
