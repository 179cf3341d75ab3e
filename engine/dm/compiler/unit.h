/* The state and the functions that the files of the compiler share. A unit is one piece of code that
 * is being compiled. After an error, compilation continues, and the unit keeps the first error. */
#pragma once

#include "engine/dm/compiler/compiler.h"

// clang-format off
#define DM_KEYWORDS(X) \
    X(src) X(usr) X(args) X(world) X(global) X(callee) X(caller) X(vars) X(type) X(parent_type) X(len) X(New) X(name) \
    X(arglist) X(call) X(call_ext) X(locate) X(input) X(prob) X(istype) X(isnull) X(islist) X(nameof) X(initial)
// clang-format on

/* Interned names. */
struct dm_keywords {
#define DECLARE_KEYWORD(word) const char *word;
    DM_KEYWORDS(DECLARE_KEYWORD)
#undef DECLARE_KEYWORD
    const char *type_macro, *proc_macro, *implied_type_macro;
};

struct dm_compiler {
    struct dm_vm *vm;
    const struct dm_program *program;
    struct arena *arena;
    const struct dm_type *root, *list_type, *mob_type, *atom_type, *world_type;
    struct dm_keywords words;
    struct dm_code **codes;                    /* by proc index */
    struct dm_type_initializer **initializers; /* by type index */
    GHashTable *statics;                       /* dm_proc -> GPtrArray of its dm_var */
    GHashTable *var_values;                    /* dm_var -> struct evaluated_var */
    GHashTable *bindings;                      /* a declaration or a name -> dm_binding */
    GHashTable *settings;                      /* dm_proc -> its first struct setting */
    GHashTable *declared_types;                /* the interned text of an absolute path -> dm_type */
    GHashTable *intrinsics;                    /* name -> struct intrinsic */
    GHashTable *path_prefixes;                 /* path -> whether the project has it */
    GPtrArray *syntax_arenas;                  /* those with a node that a modified type refers to */
    const char *const *traced_vars;            /* as in struct dm_vm_options */
    uint32_t evaluation_depth;
};

enum symbol_kind {
    SYMBOL_NONE,
    SYMBOL_REGISTER,
    SYMBOL_GLOBAL,
    SYMBOL_FIELD, /* an instance var */
    SYMBOL_CONSTANT,
    SYMBOL_WORLD,
    SYMBOL_SPECIAL, /* `index` is a dm_special_var */
};

/* What a name refers to. */
struct symbol {
    const char *name;
    const struct dm_type *type; /* the declared one, or null */
    const struct dm_var *var;
    struct dm_origin *origin;
    dm_value value;
    enum symbol_kind kind;
    dm_register index;
    bool is_pending; /* a local whose initializer is being compiled */
    bool is_untyped; /* a local that is declared without a type */
};

/* A jump target. Zeroed, it is not bound yet. */
struct label {
    uint32_t position;
    uint32_t last_jump; /* the unresolved jumps form a list through their `jump` fields */
};

/* A loop, or a labeled block. */
struct jump_scope {
    struct jump_scope *parent;
    const char *name; /* null for a loop */
    struct label end, next;
};

struct unit {
    struct dm_compiler *compiler;
    struct dm_vm *vm;
    const struct dm_program *program;
    const struct dm_keywords *words;
    const struct dm_type *type; /* of src; the root in a global proc */
    const struct dm_proc *proc;
    const struct dm_type *implied_type;
    struct arena *arena;
    struct dm_code *code;
    struct dm_site *site; /* of the instructions that are emitted next */
    GArray *instructions, *handlers, *locals;
    GPtrArray *sites;
    GHashTable *goto_labels;
    struct jump_scope *jump_scope;
    GError *error;
    /* The lowest allocated register, and the lowest that is not a temporary. */
    int top, locals_top;
    uint32_t static_count;
    bool keeps_syntax;
};

/* Something that can be assigned to, whose operands have been evaluated. */
struct target {
    enum target_kind { TARGET_REGISTER, TARGET_GLOBAL, TARGET_VAR, TARGET_INDEX, TARGET_POINTER } kind;
    dm_register object, index;
    const struct dm_var *global;
    const struct dm_binding *binding;
    struct dm_origin *assignment; /* of a local, or null */
};

/* A destination for a value that is not used. */
constexpr dm_register NO_REGISTER = INT16_MIN;

static inline const struct dm_node *dm_node_get_child(const struct dm_node *node, uint32_t index)
{
    return index < node->child_count ? node->children[index] : nullptr;
}

static inline bool dm_node_is_name(const struct dm_node *node, const char *name)
{
    return node && node->kind == DM_NODE_NAME && node->text == name;
}

static inline bool dm_node_is_call(const struct dm_node *node, const char *name)
{
    return node && node->kind == DM_NODE_CALL && dm_node_is_name(node->children[0], name);
}

/* unit.c */

/* Returns a unit that can resolve names and evaluate constants, but cannot emit. */
struct unit unit_create_scope(struct dm_compiler *compiler, const struct dm_type *type, const struct dm_proc *proc);
void unit_begin(struct unit *unit, struct dm_code *code, struct arena *arena, struct source_location location);
/* Completes the code and frees the unit. Returns false if it has an error. */
bool unit_finish(struct unit *unit, GError **error);
/* Destroys `arena`, which has syntax that `unit` has compiled, unless a modified type refers to it. */
void unit_release_syntax(const struct unit *unit, struct arena *arena);
void unit_fail(struct unit *unit, const struct dm_node *node, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Returns the lowest of `count` consecutive temporaries. Restoring `top` frees them. */
dm_register unit_allocate(struct unit *unit, uint32_t count);
bool unit_is_temporary(const struct unit *unit, dm_register index);
/* Returns `preferred` if it is a temporary, and otherwise a new one. */
dm_register unit_choose_temporary(struct unit *unit, dm_register preferred);
/* Makes `node` the source of the next instructions. */
struct dm_site *unit_begin_site(struct unit *unit, const struct dm_node *node);
/* Of the DM_CONSUMES_ flags of `instruction`, keeps those of temporaries that it does not overwrite. */
void unit_emit(struct unit *unit, struct dm_instruction instruction);
void unit_emit_jump(struct unit *unit, struct dm_instruction instruction, struct label *label);
void unit_emit_goto(struct unit *unit, struct label *label);
void unit_emit_load(struct unit *unit, dm_register destination, dm_value constant);
/* Clears `source` if it is a temporary. `destination` may be NO_REGISTER. */
void unit_emit_move(struct unit *unit, dm_register destination, dm_register source);
void unit_emit_copy(struct unit *unit, dm_register destination, dm_register source);
void unit_bind_label(struct unit *unit, struct label *label);

/* origins.c */

/* Returns null if the value of `node` has no origin but the expression itself. */
const struct dm_origin *unit_find_origin(struct unit *unit, const struct dm_node *node);
/* Like unit_find_origin, for the value of a local. A literal has an origin too, and a null `node` is the literal null.
 */
const struct dm_origin *unit_find_assigned_origin(struct unit *unit, const struct dm_node *node);
/* Gives the local in the register `index` a new origin, without a `source`, for an assignment at `node`. Returns null
 * if the register is not that of a traced local. */
struct dm_origin *unit_record_assignment(struct unit *unit, dm_register index, const struct dm_node *node);
/* Returns whether the writes to the instance var `name` are traced. */
bool unit_is_traced_var(const struct unit *unit, const char *name);

/* names.c */

struct symbol unit_resolve_name(struct unit *unit, const char *name);
/* Resolves a name, or a member or a `::` whose var is known. The kind is SYMBOL_NONE otherwise. */
struct symbol unit_resolve(struct unit *unit, const struct dm_node *node);
/* Returns the declared type of the expression `node`, or null. */
const struct dm_type *unit_infer_type(struct unit *unit, const struct dm_node *node);
/* Returns the type of the DM_NODE_VAR `node`, or null. */
const struct dm_type *unit_get_declared_type(struct unit *unit, const struct dm_node *node);
/* Returns the type that is left of the `::` in `node`, or null. */
const struct dm_type *unit_get_scope_type(struct unit *unit, const struct dm_node *node);
/* Sets `value` to the type or proc at the DM_NODE_PATH `node`, or returns false. */
bool unit_resolve_path(struct unit *unit, const struct dm_node *node, dm_value *value);
/* Reports that the member `node` does not exist, if the declared type of its object rules it out. */
void unit_check_missing_member(struct unit *unit, const struct dm_node *node, const char *noun);
/* `var` may be null. */
const struct dm_binding *unit_bind_var(struct unit *unit, const char *name, const struct dm_var *var);

/* constants.c */

/* Returns whether `node` is constant, and if so sets `value`, which lives as long as the VM. */
bool unit_evaluate(struct unit *unit, const struct dm_node *node, dm_value *value);

/* expression.c */

/* Only the last instruction writes `destination`, unless it is a temporary. */
void unit_compile_expression(struct unit *unit, const struct dm_node *node, dm_register destination);
/* Returns the register of a local, or evaluates `node` into unit_choose_temporary(`preferred`). */
dm_register unit_compile_operand(struct unit *unit, const struct dm_node *node, dm_register preferred);
/* Like unit_compile_operand, but copies a local if `later`, which runs before its use, may change it. */
dm_register unit_compile_stable_operand(struct unit *unit, const struct dm_node *node, dm_register preferred,
                                        const struct dm_node *later);
/* Evaluates the object of the member or index `link`. A `?.` on null jumps to `on_null`. */
dm_register unit_compile_receiver(struct unit *unit, const struct dm_node *link, dm_register preferred,
                                  struct label *on_null);
/* Sets `destination`, which may be NO_REGISTER, to null on the paths that jump to `on_null`. */
void unit_finish_chain(struct unit *unit, struct label *on_null, dm_register destination);
void unit_compile_effect(struct unit *unit, const struct dm_node *node);
/* Jumps to `label` if the truth of `node` is `expected`. */
void unit_compile_branch(struct unit *unit, const struct dm_node *node, bool expected, struct label *label);
/* Jumps to `label` if it is `expected` that the register `value`, which is not cleared, is in `range`. */
void unit_compile_range_test(struct unit *unit, dm_register value, const struct dm_node *range, bool expected,
                             struct label *label);
/* Evaluates `node` to 1 or 0 with unit_compile_branch. */
void unit_compile_boolean(struct unit *unit, const struct dm_node *node, dm_register destination);

/* assignment.c: a `destination` may be NO_REGISTER. */

struct target unit_compile_target(struct unit *unit, const struct dm_node *node, struct label *on_null);
void unit_emit_store(struct unit *unit, const struct target *target, dm_register value, uint8_t flags);
/* Assigns the temporary `value` to `node`, and clears it. */
void unit_compile_store(struct unit *unit, const struct dm_node *node, dm_register value);
void unit_compile_assignment(struct unit *unit, const struct dm_node *node, dm_register destination);
void unit_compile_increment(struct unit *unit, const struct dm_node *node, dm_register destination);
void unit_compile_address(struct unit *unit, const struct dm_node *node, dm_register destination);
/* Compiles `node` if it is the input statement `a >> b` or the output statement `a[b] << c`. */
bool unit_compile_stream_statement(struct unit *unit, const struct dm_node *node);

/* call.c */

/* `destination` may be NO_REGISTER. */
void unit_compile_call(struct unit *unit, const struct dm_node *node, dm_register destination, struct label *on_null);
/* Calls the global or native proc `name` with the children of `node` from the second on. The
 * `leading_count` lowest temporaries are passed before them. */
void unit_compile_global_call(struct unit *unit, const struct dm_node *node, const char *name, uint32_t leading_count,
                              dm_register destination);
/* Constructs the type in the temporary `object`, with the children of `node` from `first_argument` on. */
void unit_compile_construction(struct unit *unit, const struct dm_node *node, uint32_t first_argument,
                               dm_register object);
void unit_compile_new(struct unit *unit, const struct dm_node *node, dm_register destination);
/* Evaluates the children of `node` from the second on, which may be `key = value`, as a list. */
void unit_compile_list(struct unit *unit, const struct dm_node *node, bool is_alist, dm_register destination);
/* Evaluates `nodes`, of which a null one is null, into new consecutive temporaries, and returns the lowest. */
dm_register unit_compile_sequence(struct unit *unit, const struct dm_node *const *nodes, uint32_t count);

/* intrinsics.c: the built-in procs that need their syntax or a frame. */

GHashTable *dm_create_intrinsics(const struct dm_program *program);
/* Returns whether `call` calls the built-in `name`, rather than a proc of the project. */
bool unit_is_built_in_call(struct unit *unit, const struct dm_node *call, const char *name);
/* Returns false if `call` is not a call of an intrinsic. */
bool unit_compile_intrinsic(struct unit *unit, const struct dm_node *call, dm_register destination);
/* Like unit_compile_branch, for a call that tests a type. Returns false for any other. */
bool unit_compile_type_test(struct unit *unit, const struct dm_node *call, bool expected, struct label *label);
/* Compiles `node` if it is `locate() in list`, or input() with `as` or `in`. */
bool unit_compile_suffixed_call(struct unit *unit, const struct dm_node *node, dm_register destination);

/* statement.c and loop.c */

void unit_compile_statement(struct unit *unit, const struct dm_node *node);
/* Compiles the children of `node` in the current scope. */
void unit_compile_statements(struct unit *unit, const struct dm_node *node);
/* Evaluates `operand`, which may be null, and emits `opcode` with it as `b`. */
void unit_emit_with_operand(struct unit *unit, enum dm_opcode opcode, const struct dm_node *operand);
/* Reports a goto whose label is not defined. */
void unit_check_labels(struct unit *unit);
/* Compiles `node`, which may be null, in a scope of its own. */
void unit_compile_scoped(struct unit *unit, const struct dm_node *node);
/* Evaluates the initial value of the DM_NODE_VAR `node`, whose type is `type`, into a temporary. */
void unit_compile_initial_value(struct unit *unit, const struct dm_node *node, const struct dm_type *type,
                                dm_register destination);
/* Declares the DM_NODE_VAR `node` as a local that is not initialized, and returns its register. */
dm_register unit_declare_variable(struct unit *unit, const struct dm_node *node);
void unit_compile_loop(struct unit *unit, const struct dm_node *node);
void unit_compile_loop_exit(struct unit *unit, const struct dm_node *node);
