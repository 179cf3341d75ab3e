#include "engine/source/round/round_client.h"

#include <string.h>

/* A list may contain a ref several times. */
struct list_member {
    atom_id ref;
    uint32_t occurrence_count, order;
};

struct member_undo_entry {
    GHashTable *members;
    struct list_member member; /* `occurrence_count` is 0 if it was not a member */
};

struct event_undo_entry {
    atom_id mob, eye;
    uint8_t view[2];
    uint32_t addition_count;
    guint member_undo_count;
};

void client_init(struct round_client *client, const struct demo_player *player)
{
    *client = (struct round_client){.player = player,
                                    .screen = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
                                    .images = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
                                    .event_undo_log = g_array_new(FALSE, FALSE, sizeof(struct event_undo_entry)),
                                    .member_undo_log = g_array_new(FALSE, FALSE, sizeof(struct member_undo_entry))};
}

void client_clear(struct round_client *client)
{
    g_clear_pointer(&client->screen, g_hash_table_unref);
    g_clear_pointer(&client->images, g_hash_table_unref);
    g_clear_pointer(&client->event_undo_log, g_array_unref);
    g_clear_pointer(&client->member_undo_log, g_array_unref);
}

static void store_member(GHashTable *members, struct list_member member)
{
    gpointer key = GUINT_TO_POINTER(member.ref);
    if (member.occurrence_count == 0)
        g_hash_table_remove(members, key);
    else
        g_hash_table_insert(members, key, g_memdup2(&member, sizeof member));
}

/* Returns the current member for `ref`, and records it in the undo log before it changes. */
static struct list_member log_member(struct round_client *client, GHashTable *members, atom_id ref)
{
    const struct list_member *member = g_hash_table_lookup(members, GUINT_TO_POINTER(ref));
    const struct member_undo_entry member_entry = {members, member ? *member : (struct list_member){.ref = ref}};
    g_array_append_val(client->member_undo_log, member_entry);
    return member_entry.member;
}

static void remove_all_members(struct round_client *client, GHashTable *members)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, members);
    for (gpointer ref; g_hash_table_iter_next(&iterator, &ref, nullptr);)
        log_member(client, members, GPOINTER_TO_UINT(ref));
    g_hash_table_remove_all(members);
}

static void reset_client(struct round_client *client)
{
    client->mob = client->eye = 0;
    client->view[0] = client->view[1] = 0;
    remove_all_members(client, client->screen);
    remove_all_members(client, client->images);
}

static void apply_list_changes(struct round_client *client, const struct demo *demo, const struct client_event *event)
{
    for (enum client_list list = 0; list < CLIENT_LIST_COUNT; list++) {
        GHashTable *members = list <= SCREEN_ADDED ? client->screen : client->images;
        for (uint32_t i = 0; i < event->lists[list].count; i++) {
            const atom_id ref = demo_get_range_item(demo, event->lists[list], i);
            struct list_member member = log_member(client, members, ref);
            if (list == SCREEN_ADDED || list == IMAGES_ADDED)
                member = (struct list_member){ref, member.occurrence_count + 1, client->addition_count++};
            else if (member.occurrence_count > 0)
                member.occurrence_count--;
            store_member(members, member);
        }
    }
}

static void apply_event(struct round_client *client, const struct demo *demo, const struct client_event *event)
{
    const struct event_undo_entry event_entry = {client->mob,
                                                 client->eye,
                                                 {client->view[0], client->view[1]},
                                                 client->addition_count,
                                                 client->member_undo_log->len};
    g_array_append_val(client->event_undo_log, event_entry);
    if (event->leaves || event->joins)
        reset_client(client);
    if (event->sets_mob)
        client->mob = event->mob;
    if (event->sets_eye)
        client->eye = event->eye;
    for (int axis = 0; axis < 2; axis++)
        if (event->view[axis])
            client->view[axis] = event->view[axis];
    apply_list_changes(client, demo, event);
}

static void undo_event(struct round_client *client)
{
    GArray *events = client->event_undo_log, *members = client->member_undo_log;
    const struct event_undo_entry event_entry = g_array_index(events, struct event_undo_entry, events->len - 1);
    for (guint i = members->len; i-- > event_entry.member_undo_count;) {
        const struct member_undo_entry *member_entry = &g_array_index(members, struct member_undo_entry, i);
        store_member(member_entry->members, member_entry->member);
    }
    client->mob = event_entry.mob;
    client->eye = event_entry.eye;
    client->addition_count = event_entry.addition_count;
    memcpy(client->view, event_entry.view, sizeof client->view);
    g_array_set_size(members, event_entry.member_undo_count);
    g_array_set_size(events, events->len - 1);
}

static const struct client_event *get_event(const struct round_client *client, guint index)
{
    return &g_array_index(client->player->events, struct client_event, index);
}

void client_seek(struct round_client *client, const struct demo *demo, int frame)
{
    const GArray *applied = client->event_undo_log;
    while (applied->len > 0 && get_event(client, applied->len - 1)->frame > frame)
        undo_event(client);
    while (client->player && applied->len < client->player->events->len &&
           get_event(client, applied->len)->frame <= frame)
        apply_event(client, demo, get_event(client, applied->len));
}

bool client_has_on_screen(const struct round_client *client, atom_id ref)
{
    return g_hash_table_contains(client->screen, GUINT_TO_POINTER(ref));
}

bool client_has_image(const struct round_client *client, atom_id ref)
{
    return g_hash_table_contains(client->images, GUINT_TO_POINTER(ref));
}

static gint compare_members(gconstpointer first, gconstpointer second)
{
    const struct list_member *a = first, *b = second;
    return (a->order > b->order) - (a->order < b->order);
}

void client_list_screen(const struct round_client *client, GArray *refs)
{
    g_autoptr(GList) members = g_list_sort(g_hash_table_get_values(client->screen), compare_members);
    for (const GList *node = members; node; node = node->next)
        g_array_append_val(refs, ((const struct list_member *)node->data)->ref);
}
