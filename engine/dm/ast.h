/* The syntax tree of DM expressions and statements. */
#pragma once

#include "engine/base/error.h"

enum dm_operator : uint8_t {
    DM_OP_NONE,
    DM_OP_ADD,
    DM_OP_SUBTRACT,
    DM_OP_MULTIPLY,
    DM_OP_DIVIDE,
    DM_OP_MODULO,
    DM_OP_FLOAT_MODULO, /* %% */
    DM_OP_POWER,
    DM_OP_BIT_AND,
    DM_OP_BIT_OR,
    DM_OP_BIT_XOR,
    DM_OP_SHIFT_LEFT,  /* also output */
    DM_OP_SHIFT_RIGHT, /* also input */
    DM_OP_EQUAL,
    DM_OP_NOT_EQUAL,
    DM_OP_LESS,
    DM_OP_LESS_EQUAL,
    DM_OP_GREATER,
    DM_OP_GREATER_EQUAL,
    DM_OP_COMPARE,        /* <=> */
    DM_OP_EQUIVALENT,     /* ~= */
    DM_OP_NOT_EQUIVALENT, /* ~! */
    DM_OP_IN,
    DM_OP_AND,
    DM_OP_OR,
    DM_OP_ASSIGN_INTO, /* := */
    DM_OP_NEGATE,
    DM_OP_NOT,
    DM_OP_BIT_NOT,
    DM_OP_INCREMENT,
    DM_OP_DECREMENT,
    DM_OP_ADDRESS,
    DM_OP_DEREFERENCE,
    DM_OP_COUNT,
};

/* Each comment lists the node's children. A child marked ? may be null. */
enum dm_node_kind : uint8_t {
    DM_NODE_NULL,
    DM_NODE_NUMBER,        /* `number`; `text` is the literal */
    DM_NODE_STRING,        /* `text`, with escapes resolved; text macros are encoded as in text_macros.h */
    DM_NODE_FORMAT,        /* `text`, with one DM_TEXT_VALUE for each child?; a null child is `[]` */
    DM_NODE_RESOURCE,      /* `text` */
    DM_NODE_PATH,          /* `text` as written, such as /obj/item, .proc/name or /mob/proc */
    DM_NODE_MODIFIED_TYPE, /* path, then a DM_NODE_ASSIGN for each var in the braces */
    DM_NODE_NAME,          /* `text`: an identifier, including src, usr, args, world, global, __TYPE__ */
    DM_NODE_RESULT,        /* . */
    DM_NODE_PARENT,        /* .., only as a callee */
    DM_NODE_MEMBER,        /* object; `text` is the name; see DM_FLAG_SAFE and DM_FLAG_UNTYPED */
    DM_NODE_SCOPE,         /* left?; `text` is the name after :: */
    DM_NODE_INDEX,         /* list, index; see DM_FLAG_SAFE */
    /* callee, arguments?... A named argument or `key = value` is a DM_NODE_ASSIGN, and call(a)(b) is
     * a call of a call. `locate(x) in y` is DM_OP_IN on a call. */
    DM_NODE_CALL,
    DM_NODE_NEW,      /* type? (null if it is inferred), arguments?... */
    DM_NODE_WEIGHTED, /* weight, value: an argument of pick() */
    DM_NODE_AS,       /* value; `as_flags`: input() as text */
    DM_NODE_UNARY,    /* operand; `operator`; see DM_FLAG_POSTFIX */
    DM_NODE_BINARY,   /* left, right; `operator` */
    DM_NODE_ASSIGN,   /* target, value; `operator` is DM_OP_NONE for a plain assignment */
    DM_NODE_TERNARY,  /* condition, then, else */
    DM_NODE_RANGE,    /* from, to, step? */

    /* An expression is also a statement. */
    DM_NODE_BLOCK,        /* statements... */
    DM_NODE_DECLARATIONS, /* DM_NODE_VAR...; unlike a block, it opens no scope */
    /* type? (a path; /list if there are sizes or []), value?, sizes...; `text` is the name; see the
     * DM_FLAG_ values for vars, and `as_flags`. */
    DM_NODE_VAR,
    DM_NODE_IF,       /* condition, then, else? */
    DM_NODE_WHILE,    /* condition, body */
    DM_NODE_DO_WHILE, /* condition, body */
    DM_NODE_FOR,      /* initializer?, condition?, increment?, body */
    /* target, value target? (for a key and a value), source? (a list or a range; null for every
     * instance of the target's type), body. A target is a DM_NODE_VAR or an assignable expression;
     * `as_flags` is that of the loop. */
    DM_NODE_FOR_IN,
    DM_NODE_SWITCH,   /* value, DM_NODE_CASE... */
    DM_NODE_CASE,     /* body, values or ranges...; `else` has none */
    DM_NODE_RETURN,   /* value? */
    DM_NODE_BREAK,    /* `text` is the label, or null */
    DM_NODE_CONTINUE, /* `text` is the label, or null */
    DM_NODE_GOTO,     /* `text` is the label */
    DM_NODE_LABEL,    /* body?; `text` is the label */
    DM_NODE_SPAWN,    /* delay?, body */
    DM_NODE_TRY,      /* body, DM_NODE_VAR?, handler? */
    DM_NODE_THROW,    /* value */
    DM_NODE_DELETE,   /* value */
    DM_NODE_SET,      /* value; `text` is the setting; `operator` is DM_OP_IN for `set src in` */
};

enum dm_node_flag : uint16_t {
    DM_FLAG_PARENTHESIZED = 1,
    DM_FLAG_SAFE = 2,    /* ?. ?: ?[] */
    DM_FLAG_UNTYPED = 4, /* the : operator */
    DM_FLAG_POSTFIX = 8,
    DM_FLAG_HAS_STATIC_KEYWORD = 8, /* of a global var; shares a bit, because a var's flags are stored in one byte */
    DM_FLAG_STATIC = 16,            /* static or global */
    DM_FLAG_CONST = 32,
    DM_FLAG_TMP = 64,
    DM_FLAG_FINAL = 128,
    DM_FLAG_HAS_ARGUMENT_LIST = 256, /* of `new`, even an empty one */
};

/* The input types after `as`. */
enum dm_as_flag : uint16_t {
    DM_AS_MOB = 1,
    DM_AS_OBJ = 2,
    DM_AS_TEXT = 4,
    DM_AS_NUM = 8,
    DM_AS_FILE = 16,
    DM_AS_TURF = 32,
    DM_AS_KEY = 64,
    DM_AS_NULL = 128,
    DM_AS_AREA = 256,
    DM_AS_ICON = 512,
    DM_AS_SOUND = 1024,
    DM_AS_MESSAGE = 2048,
    DM_AS_ANYTHING = 4096,
    DM_AS_COLOR = 8192,
};

/* The parser rejects a taller tree, so that a recursive traversal cannot overflow the stack. */
enum { DM_MAX_TREE_HEIGHT = 2000 };

/* Names and text are interned in the program's pool, so they can be compared by pointer. */
struct dm_node {
    enum dm_node_kind kind;
    enum dm_operator operator;
    uint16_t flags, as_flags;
    uint16_t height; /* of this subtree; at most DM_MAX_TREE_HEIGHT in code */
    uint32_t child_count;
    float number;
    const char *text;
    /* The outermost parameterless macro whose expansion is exactly this expression, or null. */
    const char *macro_name;
    struct source_location location;
    const struct dm_node *children[];
};
