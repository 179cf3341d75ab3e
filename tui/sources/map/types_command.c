#include "engine/base/path.h"
#include "engine/source/byond/project.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"

static json_t *encode_vars(struct dm_type_tree *types, const struct dm_type *type)
{
    json_t *object = json_object();
    struct arena *arena = arena_create();
    for (enum var var = 0; (int)var < DM_STEP_X; var++) {
        if (type_tree_find_var(types, var_get_name(var)) == DM_NONE)
            continue;
        const struct document_value value = type_tree_get_appearance_var(types, type, var, arena);
        encode_set_field(object, var_get_name(var), encode_value(&value));
    }
    arena_destroy(arena);
    return object;
}

/* Prints one type at a time, because a large project's complete JSON tree would use more memory
 * than its code. */
static void print_json(struct command_output *output, const struct dm_project *project, const GPtrArray *types)
{
    output_printf(output, "{\"types\": {");
    for (guint i = 0; i < types->len; i++) {
        const struct dm_type *type = types->pdata[i];
        json_t *path = encode_string(type->path);
        json_t *vars = encode_vars(project->types, type);
        g_autofree char *key = json_dumps(path, ENCODE_DUMP_FLAGS);
        g_autofree char *value = json_dumps(vars, ENCODE_DUMP_FLAGS);
        output_printf(output, "%s%s: %s", i ? ", " : "", key, value);
        json_decref(vars);
        json_decref(path);
    }
    output_printf(output, "}}\n");
}

static void print_line(struct command_output *output, const struct dm_project *project, const struct dm_type *type)
{
    struct styled_text line = styled_text_create(output->charset);
    g_autoptr(GString) text = g_string_new(nullptr);
    styled_text_append(&line, TEXT_ROLE_NAME, type->path);
    for (enum var var = 0; (int)var < DM_STEP_X; var++) {
        const struct document_value *value = type_tree_get_inherited_value(project->types, type, (enum map_var)var);
        if (!value)
            continue;
        document_value_format(g_string_truncate(text, 0), value);
        styled_text_printf(&line, TEXT_ROLE_DIM, "  %s=", var_get_name(var));
        styled_text_append(&line, TEXT_ROLE_VALUE, text->str);
    }
    output_write_line(output, &line);
    styled_text_destroy(&line);
}

/* Returns the .dme that the user named, or the one that a map or directory belongs to. Free with
 * g_free. */
static char *find_project(const struct command_context *context, GError **error)
{
    const char *path = context->sources[0];
    const enum file_kind kind = vfs_get_file_kind(nullptr, path);
    if (path_has_extension(path, ".dme"))
        return g_strdup(path);
    if (context->options->source.map.project)
        return g_strdup(context->options->source.map.project);
    g_autofree char *probe_path = g_build_filename(path, kind == FILE_DIRECTORY ? "map" : nullptr, nullptr);
    int other_project_count = 0;
    char *project_path = kind == FILE_MISSING ? nullptr : project_find_dme(nullptr, probe_path, &other_project_count);
    if (!project_path)
        error_set_at(error, (struct source_location){.file = path},
                     "is not a BYOND project (.dme), and is not inside one");
    return project_path;
}

static bool run_types(const struct command_context *context, GError **error)
{
    g_autofree char *path = find_project(context, error);
    struct dm_project *project = path ? project_open(path, nullptr, &context->options->source, error) : nullptr;
    if (!project)
        return false;
    g_autoptr(GPtrArray) types = type_tree_list_atom_types(project->types);
    if (command_is_json(context))
        print_json(context->output, project, types);
    for (guint i = 0; !command_is_json(context) && i < types->len; i++)
        print_line(context->output, project, types->pdata[i]);
    const bool is_written = output_close(context->output, error);
    print_warning_summary(project->warnings, context->options);
    project_release(project);
    return is_written;
}

const struct command TYPES_COMMAND = {
    .name = "types",
    .summary = "every atom type's appearance vars",
    .details = "PROJECT is a .dme, or a map or directory of one. The text has the vars that the\n"
               "type or an ancestor sets; --json has them all.\n\n"
               "    spritescope types game.dme | grep ^/obj/structure/table\n",
    .sources = SOURCES_PROJECT,
    .run = run_types,
};
