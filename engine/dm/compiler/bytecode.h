/* The register bytecode that the compiler emits and the interpreter runs.
 *
 * A register owns its value. The arguments are in the registers from 0 up, so that `args` can be a
 * view of them; src, usr, the result, the locals and the temporaries are in the negative ones. An
 * instruction clears the temporaries that it reads, so that they never keep an object alive. */
#pragma once

#include "engine/dm/vm/heap.h"

typedef int16_t dm_register;
enum : dm_register { DM_REGISTER_SRC = -1, DM_REGISTER_USR = -2, DM_REGISTER_RESULT = -3 };

/* `a`, `b` and `c` are registers unless a comment says otherwise. */
enum dm_opcode : uint8_t {
    DM_CODE_ENTER,        /* begins every code, and is never executed */
    DM_CODE_MOVE,         /* a = b */
    DM_CODE_LOAD,         /* a = constant */
    DM_CODE_GET_GLOBAL,   /* a = *global */
    DM_CODE_SET_GLOBAL,   /* *global = a */
    DM_CODE_GET_VAR,      /* a = b.binding */
    DM_CODE_SET_VAR,      /* b.binding = a */
    DM_CODE_GET_INDEX,    /* a = b[c] */
    DM_CODE_SET_INDEX,    /* b[c] = a */
    DM_CODE_LENGTH,       /* a = native(b), where `native` is length() */
    DM_CODE_JUMP,         /* every jump is relative to its own instruction */
    DM_CODE_JUMP_IF,      /* if b is true; the conditional jumps honor DM_IS_NEGATED */
    DM_CODE_JUMP_IF_NULL, /* if b is null */
    DM_CODE_JUMP_IF_TYPE, /* if b is an instance of type_index */
    DM_CODE_RANGE_NEXT,   /* a = the next number, and jumps, unless the range at b has ended */
    /* a = the next item of b that has type_index, or else the dm_as_flag mask c, and jumps. At the end a is null. */
    DM_CODE_ITERATE_NEXT,
    DM_CODE_RETURN, /* returns b */
    /* The calls: a = call(the c arguments from b). They honor DM_IS_DISCARDED and DM_IS_SPREAD. */
    DM_CODE_CALL_PROC,    /* call->code, with the same src if DM_HAS_SRC */
    DM_CODE_CALL_FORWARD, /* call->code, with the src and the arguments of the running proc */
    DM_CODE_CALL_METHOD,  /* call->name on call->receiver, which DM_CONSUMES_C applies to */
    DM_CODE_CALL_NATIVE,  /* call->native */
    /* From here to DM_CODE_DELETE, no opcode has a fast path. */
    DM_CODE_CALL_DYNAMIC,   /* call(call->receiver, the next register); see DM_HAS_SRC and DM_IS_EXTERNAL */
    DM_CODE_CONSTRUCT,      /* New() on a, which DM_CODE_ALLOCATE has set */
    DM_CODE_SWITCH,         /* jumps to the case of b in `table`, if there is one */
    DM_CODE_RANGE_BEGIN,    /* checks the start, end and step at b, and jumps */
    DM_CODE_ITERATE_BEGIN,  /* replaces b with a copy of its items, sets the cursor in b + 1, and jumps */
    DM_CODE_ITERATE_VALUE,  /* a = the value that is associated with the last item of b */
    DM_CODE_ALLOCATE,       /* replaces the type in a with an instance, and runs its initializers */
    DM_CODE_UNARY,          /* a = the dm_operator c applied to b */
    DM_CODE_TO_NUMBER,      /* a = b if it is a number or null, and otherwise NaN, which is in no range */
    DM_CODE_IN,             /* a = b in c */
    DM_CODE_ASSIGN_INTO,    /* a = b := c */
    DM_CODE_OUTPUT_INDEX,   /* b[c] << a */
    DM_CODE_FORMAT,         /* a = text with the c values from b */
    DM_CODE_LIST,           /* a = a list of the c values from b; an alist if DM_IS_ALIST */
    DM_CODE_APPEND,         /* appends b to the list a */
    DM_CODE_ASSOCIATE,      /* a[b] = c, in a literal */
    DM_CODE_INSTANCES,      /* a = a list of the instances of type_index */
    DM_CODE_LOCATE,         /* a = locate(b), or locate(b) in c if DM_HAS_SRC */
    DM_CODE_PICK,           /* a = an item of b, or b if it is not a list; see DM_IS_SPREAD */
    DM_CODE_PICK_INDEX,     /* a = a random index into the c weights from b */
    DM_CODE_INITIAL,        /* a = initial(b.vars[c]) */
    DM_CODE_IS_SAVED,       /* a = issaved(b.vars[c]) */
    DM_CODE_GET_SPECIAL,    /* a = the dm_special_var c */
    DM_CODE_ADDRESS,        /* a = a pointer of the dm_pointer_kind `variant`, to what b and c name */
    DM_CODE_LOAD_POINTER,   /* a = *b */
    DM_CODE_STORE_POINTER,  /* *b = a */
    DM_CODE_SLEEP,          /* for b deciseconds */
    DM_CODE_SPAWN,          /* schedules a copy of the frame after b deciseconds, and jumps */
    DM_CODE_SET_TRACED_VAR, /* like DM_CODE_SET_VAR, and records the trace of the value */
    DM_CODE_THROW,          /* throws b */
    DM_CODE_CRASH,          /* raises the error b */
    DM_CODE_DELETE,         /* del b */
    /* A dm_operator, up to DM_OP_NOT_EQUIVALENT, is added to each of these. */
    DM_CODE_BINARY,                                      /* a = b op c */
    DM_CODE_BINARY_NUMBER = DM_CODE_BINARY + DM_OP_IN,   /* a = b op number */
    DM_CODE_COMPARE = DM_CODE_BINARY_NUMBER + DM_OP_IN,  /* jumps if b op c */
    DM_CODE_COMPARE_NUMBER = DM_CODE_COMPARE + DM_OP_IN, /* jumps if b op number */
    DM_CODE_COUNT = DM_CODE_COMPARE_NUMBER + DM_OP_IN,
};

/* The flags that share a bit apply to different opcodes. */
enum dm_instruction_flag : uint8_t {
    DM_CONSUMES_A = 1,
    DM_CONSUMES_B = 2,
    DM_CONSUMES_C = 4,
    DM_IS_NEGATED = 8,
    DM_IS_COMPOUND = 8, /* part of `x op= y` */
    DM_IS_DISCARDED = 8,
    DM_IS_ALIST = 8,
    DM_IS_INCREMENT = 16, /* ++ or -- */
    DM_IS_SPREAD = 16,    /* the last argument is that of arglist() */
    DM_HAS_VALUES = 16,   /* a loop over keys and values */
    DM_IS_POSTFIX = 32,
    DM_HAS_SRC = 32,
    DM_IS_EXTERNAL = 64,
    DM_HAS_NAMES = 128,
    DM_IS_IRREGULAR = DM_IS_SPREAD | DM_HAS_NAMES,
};

enum dm_special_var { DM_SPECIAL_ARGS, DM_SPECIAL_CALLEE, DM_SPECIAL_CALLER, DM_SPECIAL_GLOBAL_VARS };

enum dm_pointer_kind {
    DM_POINTER_REGISTER, /* the register b */
    DM_POINTER_GLOBAL,   /* the global whose slot is the number c */
    DM_POINTER_VAR,      /* the var of b that the text c names */
    DM_POINTER_INDEX,    /* b[c] */
};

constexpr uint32_t DM_NO_TYPE = UINT32_MAX;

/* An inline cache for a var: `slot` holds it in the types from `first_type` to `first_type + subtype_count`. */
struct dm_binding {
    const char *name;
    uint32_t first_type, subtype_count, slot;
    bool is_length; /* the name is `len` */
};

enum dm_origin_kind : uint8_t {
    DM_ORIGIN_CONSTANT,    /* `name` is null for a literal */
    DM_ORIGIN_VAR,         /* the var `binding` of the object in the register `index` */
    DM_ORIGIN_PARAMETER,   /* in the register `index`; `source` is its default */
    DM_ORIGIN_NEGATION,    /* of `source` */
    DM_ORIGIN_ARITHMETIC,  /* on `source` and another operand */
    DM_ORIGIN_DECLARATION, /* of the local `name` at `line`, with the value `source` */
    /* The last two kinds have the value of either `source` or `alternative`. */
    DM_ORIGIN_ASSIGNMENT, /* to the local `name` at `line`, which may not have run; `alternative` precedes it */
    DM_ORIGIN_CHOICE,     /* `?:` or `||` */
};

/* Where the value of an expression comes from. A null origin is an expression that cannot be followed. */
struct dm_origin {
    enum dm_origin_kind kind;
    union {
        bool is_reassigned; /* a local or a parameter has a later assignment */
        bool has_value;     /* the `value` of a constant is known */
    };
    dm_register index;
    uint32_t line;
    const char *name;
    const struct dm_origin *source;
    union {
        const struct dm_origin *alternative;
        const struct dm_binding *binding;
        dm_value value;
    };
};

struct dm_call {
    const struct dm_class *class; /* the inline cache of a method: `code` is its definition for this class */
    struct dm_code *code;
    const struct dm_native_proc *native;
    const char *name;                 /* null for call()() */
    const char *const *names;         /* null if no argument is named */
    const struct dm_origin **origins; /* null if no argument has one */
    dm_register receiver;
    uint16_t argument_count;
    bool is_forwarding; /* passes on the arguments of the running proc */
    bool is_spread;     /* the arguments are the items of a list */
};

struct dm_case {
    uint64_t bits;
    int32_t jump;
};

struct dm_switch_table {
    size_t count;
    struct dm_case cases[]; /* sorted by `bits` */
};

struct dm_instruction {
    enum dm_opcode opcode;
    uint8_t flags;
    dm_register a, b, c;
    union {
        dm_value constant;
        dm_value *global;
        const struct dm_binding *binding;
        const struct dm_native_proc *native;
        const struct dm_switch_table *table;
        const char *text;
        struct dm_call *call;
        struct {
            int32_t jump;
            union {
                float number;
                uint32_t type_index, variant;
            };
        };
    };
};

/* The source of one or more instructions. */
struct dm_site {
    const struct dm_code *code;
    struct source_location location;
    const struct dm_call *call;    /* for a call */
    const struct dm_origin *value; /* for an assignment */
    const struct dm_trace *last_trace;
    const struct dm_value_trace *last_value_trace;
    bool is_compound; /* `value` is only an operand, as in `a += b` */
};

/* The instructions from `start` to before `end` are a try block, or the body of a spawn if `target` is 0. */
struct dm_handler {
    uint32_t start, end, target;
    dm_register exception;
};

struct dm_named_register {
    const char *name;
    struct dm_origin *origin;
    dm_register index;
};

struct dm_code {
    struct dm_instruction *instructions; /* null until it is compiled, and for a native */
    /* Set by the interpreter: how many arguments fit in a frame of `size_class`, or -1 before the first call. */
    int32_t argument_capacity;
    uint32_t size_class;
    uint32_t register_count; /* the negative ones */
    uint32_t parameter_count;
    uint32_t cost; /* what a call counts as, in instructions */
    uint32_t handler_count, script_var_count;
    bool is_built_in;
    bool is_empty;              /* a call has no effect */
    const struct dm_proc *proc; /* null for an initializer or a script */
    const struct dm_native_proc *native;
    struct dm_site **sites;            /* by instruction */
    const struct dm_handler *handlers; /* inner ones first */
    const struct dm_named_register *parameters, *script_vars;
};

/* Returns the key of `value` in a dm_switch_table. */
static inline uint64_t dm_get_case_bits(dm_value value)
{
    return dm_is_number(value) && dm_to_number(value) == 0 ? dm_from_number(0).bits : value.bits;
}
