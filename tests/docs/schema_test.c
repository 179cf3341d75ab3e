/* Checks docs/scene.schema.json against the tables of vars and constants. */
#include "engine/world/expression/constants.h"
#include "engine/world/vars/vars.h"
#include "tests/support/harness.h"

#include <jansson.h>
#include <string.h>

static json_t *load_schema(void)
{
    json_t *schema = json_load_file(harness_get_source_path("docs/scene.schema.json"), JSON_REJECT_DUPLICATES, nullptr);
    REQUIRE(schema != nullptr);
    return schema;
}

static json_t *get_scope_keys(const json_t *schema, enum var_scope scope)
{
    const char *name = scope == SCOPE_APPEARANCE ? "appearance"
                       : scope == SCOPE_ATOM     ? "atom"
                                                 : var_scope_get_name(scope);
    return json_object_get(json_object_get(json_object_get(schema, "definitions"), name), "properties");
}

TEST(schema_lists_every_var)
{
    json_t *schema = load_schema();
    g_autoptr(GString) missing = g_string_new(nullptr);
    for (enum var_scope scope = SCOPE_APPEARANCE; scope <= SCOPE_WINDOWS; scope++)
        for (enum var var = 0; var < VAR_COUNT; var++)
            if (var_find(scope, var_get_name(var)) == var &&
                !json_object_get(get_scope_keys(schema, scope), var_get_name(var)))
                g_string_append_printf(missing, "%s ", var_get_name(var));
    CHECK_STRING_EQUAL(missing->str, "");
    json_decref(schema);
}

TEST(schema_lists_no_unknown_var)
{
    static const char *const NOT_VARS[] = {"id", "origin", "frozen", "type", nullptr};
    json_t *schema = load_schema();
    g_autoptr(GString) extra = g_string_new(nullptr);
    for (enum var_scope scope = SCOPE_APPEARANCE; scope <= SCOPE_WINDOWS; scope++) {
        json_t *keys = get_scope_keys(schema, scope);
        for (void *iterator = json_object_iter(keys); iterator; iterator = json_object_iter_next(keys, iterator)) {
            const char *key = json_object_iter_key(iterator);
            if (var_find(scope, key) == VAR_NONE && !g_strv_contains(NOT_VARS, key))
                g_string_append_printf(extra, "%s ", key);
        }
    }
    CHECK_STRING_EQUAL(extra->str, "");
    json_decref(schema);
}

TEST(schema_lists_every_constant)
{
    static const struct constant *const LISTS[] = {
        dir_constants,         blend_mode_constants, appearance_flag_constants, vis_flag_constants,
        filter_type_constants, sight_constants,      easing_constants,          animation_flag_constants};
    g_autofree char *text = nullptr;
    g_autoptr(GString) missing = g_string_new(nullptr);
    REQUIRE(g_file_get_contents(harness_get_source_path("docs/scene.schema.json"), &text, nullptr, nullptr));
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++)
        for (const struct constant *constant = LISTS[i]; constant->name; constant++) {
            g_autofree char *quoted = g_strdup_printf("\"%s\"", constant->name);
            if (!strstr(text, quoted))
                g_string_append(missing, quoted);
        }
    CHECK_STRING_EQUAL(missing->str, "");
}
