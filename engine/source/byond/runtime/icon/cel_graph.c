#include "engine/source/byond/runtime/icon/cel_graph.h"

#include "engine/source/byond/runtime/appearance/tuple.h"
#include "engine/source/byond/runtime/icon/icon_value.h"

/* The items of a node. Its `attachment` is its pixels, once they are computed. */
enum { INPUT, OPERAND, OPERATOR, WIDTH, HEIGHT, INPUT_WIDTH, INPUT_HEIGHT, FIRST_PARAMETER };

static int get_integer(const struct tuple *node, int index)
{
    return (int)dm_to_number(node->items[index]);
}

static int64_t get_byte_count(const struct tuple *node)
{
    return (int64_t)get_integer(node, WIDTH) * get_integer(node, HEIGHT) * (int64_t)sizeof(uint32_t);
}

static void discard_pixels(struct dm_vm *vm, struct tuple *node)
{
    if (node->attachment)
        dm_account_memory(vm, -get_byte_count(node));
    g_clear_pointer(&node->attachment, g_free);
}

static void destroy_node(struct dm_vm *vm, struct dm_handle *handle)
{
    discard_pixels(vm, (struct tuple *)handle);
    tuple_destroy(vm, handle);
}

static const struct dm_handle_class node_class = {.destroy = destroy_node};

dm_value cel_graph_create_node(struct dm_vm *vm, const struct cel_operation *operation, dm_value input,
                               dm_value operand)
{
    dm_value items[FIRST_PARAMETER + MAX_CEL_PARAMETERS] = {input,
                                                            operand,
                                                            dm_from_number(operation->operator),
                                                            dm_from_number((float)operation->size.x),
                                                            dm_from_number((float)operation->size.y),
                                                            dm_from_number((float)operation->input_size.x),
                                                            dm_from_number((float)operation->input_size.y)};
    for (uint32_t i = 0; i < operation->parameter_count; i++)
        items[FIRST_PARAMETER + i] = dm_from_number(operation->parameters[i]);
    return tuple_intern(vm, &node_class, items, FIRST_PARAMETER + operation->parameter_count);
}

static struct cel_operation get_operation(const struct tuple *node)
{
    struct cel_operation operation = {(enum cel_operator)get_integer(node, OPERATOR),
                                      {get_integer(node, WIDTH), get_integer(node, HEIGHT)},
                                      {get_integer(node, INPUT_WIDTH), get_integer(node, INPUT_HEIGHT)},
                                      .parameter_count = node->count - FIRST_PARAMETER};
    for (uint32_t i = 0; i < operation.parameter_count; i++)
        operation.parameters[i] = dm_to_number(node->items[FIRST_PARAMETER + i]);
    return operation;
}

static void copy_file_cel(struct dm_vm *vm, const struct cel_operation *operation, dm_value resource, uint32_t *pixels)
{
    struct icon *icon = icon_value_open(vm, resource, NO_LOCATION);
    const struct icon_state *state = icon_get_state(icon, (size_t)operation->parameters[0]);
    const struct cel *cel = icon_get_cel(icon, state, (int)operation->parameters[1], (int)operation->parameters[2]);
    for (int y = 0; cel && y < MIN(cel->height, operation->size.y); y++)
        memcpy(pixels + (size_t)y * operation->size.x, cel_get_row(cel, y),
               (size_t)MIN(cel->width, operation->size.x) * sizeof *pixels);
}

static struct tuple *get_input(const struct tuple *node, int index)
{
    return get_handle_of_class(node->items[index], &node_class);
}

/* The inputs of `node` must have their pixels. Those that nothing else uses are then discarded. */
static bool compute_node(struct dm_vm *vm, struct tuple *node)
{
    if (!dm_account_memory(vm, get_byte_count(node)))
        return false;
    dm_account_work(vm, (uint64_t)get_byte_count(node) / sizeof(uint32_t));
    const struct cel_operation operation = get_operation(node);
    struct tuple *input = get_input(node, INPUT), *operand = get_input(node, OPERAND);
    node->attachment = g_malloc0((size_t)get_byte_count(node));
    if (operation.operator == CEL_FILE)
        copy_file_cel(vm, &operation, node->items[OPERAND], node->attachment);
    else
        cel_operation_apply(&operation, input ? input->attachment : nullptr, operand ? operand->attachment : nullptr,
                            node->attachment);
    if (input && input->handle.header.ref_count == 1)
        discard_pixels(vm, input);
    if (operand && operand->handle.header.ref_count == 1)
        discard_pixels(vm, operand);
    return true;
}

const uint32_t *cel_graph_evaluate(struct dm_vm *vm, dm_value cel)
{
    struct tuple *root = get_handle_of_class(cel, &node_class);
    if (!root || root->attachment)
        return root ? root->attachment : nullptr;
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_ptr_array_add(stack, root);
    while (stack->len > 0) {
        struct tuple *node = stack->pdata[stack->len - 1];
        struct tuple *input = get_input(node, INPUT), *operand = get_input(node, OPERAND);
        if (input && !input->attachment)
            g_ptr_array_add(stack, input);
        else if (operand && !operand->attachment)
            g_ptr_array_add(stack, operand);
        else if (compute_node(vm, node))
            g_ptr_array_remove_index(stack, stack->len - 1);
        else
            return nullptr;
    }
    return root->attachment;
}
