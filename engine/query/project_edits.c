#include "engine/query/project_edits.h"

#include <string.h>

/* The helpers that only a map editor shows, and the pipes and cables that floor tiles cover. */
static const char SS13_TYPES[] = "/obj/effect/mapping_helpers,/obj/effect/baseturf_helper,/obj/effect/landmark,"
                                 "/obj/landmark,/obj/mapping_helper,/obj/structure/cable,/obj/cable,"
                                 "/obj/structure/disposalpipe,/obj/disposalpipe,/obj/machinery/duct,"
                                 "/obj/machinery/navbeacon,/obj/machinery/power/data_terminal,"
                                 "/obj/machinery/atmospherics/pipe/*hidden";

bool timeline_has_project_code(const struct timeline *timeline)
{
    const struct source *source = timeline_get_source(timeline);
    return !timeline_get_recording(timeline) &&
           (source->world.vars.constants || source->ops->option_group == OPTION_GROUP_RUN);
}

bool hidden_types_are_supported(const struct timeline *timeline)
{
    const struct world *world = timeline_get_world(timeline);
    return world->ops->identify_atom && (world->traits.has_type_path_ids || world->vars.constants);
}

char *hidden_types_format_edit(const struct timeline *timeline, const char *names, GError **error)
{
    if (!hidden_types_are_supported(timeline)) {
        error_set(error, "only the atoms of a BYOND project have types");
        return nullptr;
    }
    g_autoptr(GString) text = g_string_new(HIDE_EDIT_OPTION " ");
    g_auto(GStrv) paths = g_strsplit(names, ",", -1);
    for (char **item = paths; *item; item++) {
        char *path = g_strstrip(*item);
        if (strlen(path) > 1 && g_str_has_suffix(path, "/"))
            path[strlen(path) - 1] = '\0';
        if (*path == '/' && !strchr(path, '*') && !source_check_type(timeline_get_source(timeline), path, error))
            return nullptr;
        g_string_append_printf(text, "%s%s", item > paths ? "," : "",
                               g_ascii_strcasecmp(path, "ss13") == 0 ? SS13_TYPES : path);
    }
    return g_string_free(g_steal_pointer(&text), false);
}
