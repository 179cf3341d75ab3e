#include "engine/timeline/recording/corrected_rules.h"

#include "engine/base/path.h"
#include "engine/render_list/sight/sight.h"
#include "engine/render_list/turf_contents.h"
#include "engine/world/cel_lookup.h"
#include "engine/world/particles.h"

#include <string.h>

enum corrected_rule {
    CORRECTED_CHILD_GROUND,
    CORRECTED_STACKED_TURFS,
    CORRECTED_INVISIBILITY,
    CORRECTED_BORDER,
    CORRECTED_AREA_LIGHT,
    CORRECTED_DIAGONAL,
    CORRECTED_DEFAULT_VIEW,
    CORRECTED_TILED_ICONS,
    CORRECTED_PROJECTION,
    CORRECTED_TURF_CONTENTS,
    CORRECTED_SIGHT_FLAGS,
    CORRECTED_FILTER_ANIMATION,
    CORRECTED_MAPTEXT,
    CORRECTED_PARTICLES,
    CORRECTED_IMAGE_FORMATS,
    CORRECTED_RULE_COUNT,
};

static const char *const DESCRIPTIONS[CORRECTED_RULE_COUNT] = {
    [CORRECTED_CHILD_GROUND] = "on a side map, a child's pixel_x and pixel_y move its ground",
    [CORRECTED_STACKED_TURFS] = "stacked turfs are underlays of the last one",
    [CORRECTED_INVISIBILITY] = "invisibility does not hide images, overlays or underlays",
    [CORRECTED_BORDER] = "a screen object outside the view adds a border",
    [CORRECTED_AREA_LIGHT] = "an area's luminosity lights only its own tiles",
    [CORRECTED_DIAGONAL] = "a diagonal dir keeps the side nearer to the previous direction",
    [CORRECTED_DEFAULT_VIEW] = "the default view of a small map is the whole map",
    [CORRECTED_TILED_ICONS] = "TILED_ICON_MAP cuts large icons into tiles",
    [CORRECTED_PROJECTION] = "pixel_x and pixel_y follow the ground of a side or isometric map",
    [CORRECTED_TURF_CONTENTS] = "turfs in visual contents bring their contents and keep their positions",
    [CORRECTED_SIGHT_FLAGS] = "SEE_BLACKNESS and SEE_PIXELS draw unseen tiles black",
    [CORRECTED_FILTER_ANIMATION] = "filters are animated",
    [CORRECTED_MAPTEXT] = "maptext accepts rgb() and style sheets, and its default box is a tile's footprint",
    [CORRECTED_PARTICLES] = "/particles types are read, and each particle set has its own random sample",
    [CORRECTED_IMAGE_FORMATS] = "icons may be BMP, GIF or JPEG files",
};

struct rule_scanner {
    const struct world *world;
    GHashTable *scanned[2]; /* the appearances that were scanned, indexed by whether they are children */
    bool applies[CORRECTED_RULE_COUNT], is_reported[CORRECTED_RULE_COUNT];
};

struct rule_scanner *rule_scanner_create(void)
{
    struct rule_scanner *scanner = g_new0(struct rule_scanner, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(scanner->scanned); i++)
        scanner->scanned[i] = g_hash_table_new(nullptr, nullptr);
    return scanner;
}

void rule_scanner_destroy(struct rule_scanner *scanner)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scanner->scanned); i++)
        g_hash_table_unref(scanner->scanned[i]);
    g_free(scanner);
}

static void scan_icon(struct rule_scanner *scanner, const struct appearance *appearance)
{
    static const char *const extensions[] = {".bmp", ".gif", ".jpg", ".jpeg"};
    const struct cel_selector selector = {.icon = appearance->icon,
                                          .tile_size = settings_get_icon_tile_size(&scanner->world->settings)};
    scanner->applies[CORRECTED_TILED_ICONS] |= tiled_icon_is_cut(&selector);
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        scanner->applies[CORRECTED_IMAGE_FORMATS] |=
            path_has_extension(icon_get_name(appearance->icon), extensions[i]) && !icon_get_error(appearance->icon);
    const struct icon_state *state =
        appearance->cardinal_dir ? icon_find_state(appearance->icon, appearance->icon_state, false) : nullptr;
    scanner->applies[CORRECTED_DIAGONAL] |= state && state->dir_count == 4;
}

static void scan_geometry(struct rule_scanner *scanner, const struct appearance *appearance, bool is_child)
{
    const struct map_settings *map = &scanner->world->settings.map;
    const bool is_foreshortened = map->format != MAP_TOPDOWN && map->icon_size[0] != map->icon_size[1];
    const bool has_offset = appearance->pixel_x != 0 || appearance->pixel_y != 0;
    bool *applies = scanner->applies;
    applies[CORRECTED_CHILD_GROUND] |= is_child && has_offset && map->format == MAP_SIDE;
    applies[CORRECTED_PROJECTION] |=
        map->format == MAP_ISOMETRIC ? has_offset : is_foreshortened && appearance->pixel_y != 0;
    if (appearance->maptext)
        applies[CORRECTED_MAPTEXT] |= scanner->world->settings.viewer.style_sheet ||
                                      strstr(appearance->maptext, "rgb(") || strstr(appearance->maptext, "<style") ||
                                      (is_foreshortened && !appearance->maptext_height);
}

static void scan_appearance(struct rule_scanner *scanner, const struct appearance *appearance, bool is_child)
{
    const struct viewer_settings *viewer = &scanner->world->settings.viewer;
    if (!g_hash_table_add(scanner->scanned[is_child], (void *)(uintptr_t)appearance))
        return;
    if (appearance->icon)
        scan_icon(scanner, appearance);
    scan_geometry(scanner, appearance, is_child);
    scanner->applies[CORRECTED_PARTICLES] |= appearance->particles != nullptr;
    const struct appearance_list *const lists[] = {appearance->underlays, appearance->overlays};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (uint32_t i = 0; lists[list] && i < lists[list]->count; i++) {
            const struct appearance *child = lists[list]->items[i];
            scanner->applies[CORRECTED_INVISIBILITY] |=
                !viewer->is_editor && child->invisibility > viewer->see_invisible;
            scan_appearance(scanner, child, true);
        }
}

static void scan_visual_contents(struct rule_scanner *scanner, const struct atom_list *contents)
{
    uint32_t turf_count = 0;
    for (uint32_t i = 0; i < contents->count; i++) {
        struct atom atom;
        if (world_get_atom(scanner->world, contents->items[i], &atom) && atom_is_located_turf(&atom))
            scanner->applies[CORRECTED_TURF_CONTENTS] |= ++turf_count > 1 || atom.status == ATOM_STATUS_PLACED;
    }
}

static void scan_atom(struct rule_scanner *scanner, const struct atom *atom)
{
    const struct world *world = scanner->world;
    const struct settings *settings = &world->settings;
    const struct appearance *appearance = atom->appearance;
    struct animated_appearance storage;
    bool *applies = scanner->applies;
    scan_appearance(scanner, appearance, atom->status != ATOM_STATUS_PLACED && !appearance->screen_loc);
    if (appearance->vis_contents)
        scan_visual_contents(scanner, appearance->vis_contents);
    applies[CORRECTED_INVISIBILITY] |= atom->kind == ATOM_IMAGE && appearance->shown && !settings->viewer.is_editor &&
                                       appearance->invisibility > settings->viewer.see_invisible;
    applies[CORRECTED_STACKED_TURFS] |= world->traits.is_uninitialized && appearance->underlays;
    applies[CORRECTED_AREA_LIGHT] |=
        atom->kind == ATOM_AREA && appearance->luminosity > 1 && settings->map.is_dark && settings_has_eye(settings);
    applies[CORRECTED_FILTER_ANIMATION] |=
        animation_evaluate(appearance, world->time_ds, &storage)->filters != appearance->filters;
}

static void scan_settings(struct rule_scanner *scanner)
{
    const struct world *world = scanner->world;
    const struct settings *settings = &world->settings;
    bool *applies = scanner->applies;
    applies[CORRECTED_BORDER] |= !rect_equal(settings_get_screen_box(settings), settings_get_view_box(settings));
    if (!settings_has_eye(settings))
        return;
    applies[CORRECTED_SIGHT_FLAGS] |= sight_draws_blackness(settings);
    if (!world->traits.is_uninitialized)
        return;
    const struct settings defaults = settings_make_default();
    applies[CORRECTED_AREA_LIGHT] |=
        settings->map.is_dark && world_get_setting_origin(world, VAR_MAP_DARK).kind != ORIGIN_EDIT;
    applies[CORRECTED_DEFAULT_VIEW] |=
        world_get_setting_origin(world, VAR_VIEWER_VIEW).kind == ORIGIN_DEFAULT &&
        (settings->viewer.view[0] > defaults.viewer.view[0] || settings->viewer.view[1] > defaults.viewer.view[1]);
}

void rule_scanner_scan_frame(struct rule_scanner *scanner, const struct world *world, const struct frame_digest *digest,
                             GPtrArray *messages)
{
    if (!settings_has_byond_rules(&world->settings))
        return;
    scanner->world = world;
    scan_settings(scanner);
    for (size_t i = 0; i < digest->atom_count; i++) {
        struct atom atom;
        if (world_get_atom(world, digest->atoms[i].id, &atom))
            scan_atom(scanner, &atom);
    }
    for (size_t rule = 0; rule < CORRECTED_RULE_COUNT; rule++) {
        if (scanner->applies[rule] && !scanner->is_reported[rule])
            g_ptr_array_add(messages, g_strdup_printf("from frame %d on, a corrected rule applies: %s", world->frame,
                                                      DESCRIPTIONS[rule]));
        scanner->is_reported[rule] = scanner->applies[rule];
    }
}
