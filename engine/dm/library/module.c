/* Binds the names of the library's built-ins. */
#include "engine/dm/library/natives.h"

static const unsigned char prelude[] = {
#embed "library.dm"
    , 0};

/* Defines a text proc and its _char form. */
#define TEXT_PROCS(name, function, parameters, variant)                         \
    {name, function, parameters, variant, true},                                \
    {                                                                           \
        name "_char", function, parameters, (variant) | TEXT_BY_CHARACTER, true \
    }
#define MATH_PROC(name, variant) {name, library_apply_math, nullptr, variant, true}

static const struct dm_native_proc procs[] = {
    TEXT_PROCS("copytext", library_copy_text, "T,Start,End", 0),
    TEXT_PROCS("splicetext", library_splice_text, "Text,Start,End,Insert", 0),
    TEXT_PROCS("text2ascii", library_text_to_code_point, "T,pos", 0),
    TEXT_PROCS("findtext", library_find_text, "Haystack,Needle,Start,End", 0),
    TEXT_PROCS("findtextEx", library_find_text, "Haystack,Needle,Start,End", TEXT_MATCH_CASE),
    TEXT_PROCS("findlasttext", library_find_last_text, "Haystack,Needle,Start,End", 0),
    TEXT_PROCS("findlasttextEx", library_find_last_text, "Haystack,Needle,Start,End", TEXT_MATCH_CASE),
    TEXT_PROCS("replacetext", library_replace_text, "Haystack,Needle,Replacement,Start,End", 0),
    TEXT_PROCS("replacetextEx", library_replace_text, "Haystack,Needle,Replacement,Start,End", TEXT_MATCH_CASE),
    TEXT_PROCS("splittext", library_split_text, "Text,Delimiter,Start,End,include_delimiters", TEXT_MATCH_CASE),
    TEXT_PROCS("spantext", library_span_text, "Haystack,Needles,Start", 0),
    TEXT_PROCS("nonspantext", library_span_text, "Haystack,Needles,Start", TEXT_INVERTED),
    {"length_char", library_count_characters, nullptr, TEXT_BY_CHARACTER, true},
    {"lentext", library_count_characters, nullptr, 0, true},
    {"addtext", library_add_text, nullptr, 0, true},
    {"jointext", library_join_text, "List,Glue,Start,End", 0, false},
    {"trimtext", library_trim_text, nullptr, 0, true},
    {"lowertext", library_change_case, nullptr, false, true},
    {"uppertext", library_change_case, nullptr, true, true},
    {"ckey", library_make_key, nullptr, 0, true},
    {"ckeyEx", library_make_key, nullptr, TEXT_MATCH_CASE, true},
    {"cmptext", library_compare_texts, nullptr, 0, true},
    {"cmptextEx", library_compare_texts, nullptr, TEXT_MATCH_CASE, true},
    {"sorttext", library_sort_texts, nullptr, 0, true},
    {"sorttextEx", library_sort_texts, nullptr, TEXT_MATCH_CASE, true},
    {"ascii2text", library_code_point_to_text, nullptr, 0, true},
    /* The names that the case-sensitive procs had before BYOND 455. */
    {"findText", library_find_text, nullptr, TEXT_MATCH_CASE, true},
    {"cmpText", library_compare_texts, nullptr, TEXT_MATCH_CASE, true},
    {"sortText", library_sort_texts, nullptr, TEXT_MATCH_CASE, true},
    {"cKey", library_make_key, nullptr, TEXT_MATCH_CASE, true},

    {"num2text", library_number_to_text, nullptr, 0, true},
    {"text2num", library_text_to_number, "T,radix", 0, true},
    {"html_encode", library_encode_html, nullptr, 0, true},
    {"html_decode", library_decode_html, nullptr, 0, true},
    {"url_encode", library_encode_url, "PlainText,format", 0, true},
    {"url_decode", library_decode_url, nullptr, 0, true},
    {"md5", library_compute_hash, nullptr, G_CHECKSUM_MD5, false},
    {"sha1", library_compute_hash, nullptr, G_CHECKSUM_SHA1, false},
    {"time2text", library_format_time, "timestamp,format,timezone", 0, false},

    MATH_PROC("abs", MATH_ABS),
    MATH_PROC("floor", MATH_FLOOR),
    MATH_PROC("ceil", MATH_CEIL),
    MATH_PROC("trunc", MATH_TRUNC),
    MATH_PROC("fract", MATH_FRACT),
    MATH_PROC("sign", MATH_SIGN),
    MATH_PROC("sin", MATH_SIN),
    MATH_PROC("cos", MATH_COS),
    MATH_PROC("tan", MATH_TAN),
    MATH_PROC("arcsin", MATH_ARCSIN),
    MATH_PROC("arccos", MATH_ARCCOS),
    MATH_PROC("sqrt", MATH_SQRT),
    MATH_PROC("isnan", MATH_IS_NAN),
    MATH_PROC("isinf", MATH_IS_INF),
    {"arctan", library_compute_arctangent, nullptr, 0, true},
    {"log", library_compute_logarithm, nullptr, 0, true},
    {"round", library_round_value, nullptr, 0, true},
    {"min", library_find_extreme, nullptr, -1, true},
    {"max", library_find_extreme, nullptr, 1, true},
    {"clamp", library_clamp_value, "Value,Low,High", 0, true},
    {"lerp", library_interpolate_values, "A,B,factor", 0, true},
    {"turn", library_turn_value, "Dir,Angle", 0, false},

    {"rand", library_get_random, nullptr, 0, false},
    {"rand_seed", library_seed_random, nullptr, 0, false},
    {"prob", library_test_probability, nullptr, 0, false},
    {"roll", library_roll_dice, nullptr, 0, false},
    {"noise_hash", library_hash_noise, nullptr, 0, true},

    {"rgb", library_format_color, nullptr, 0, true},
    {"rgb2num", library_split_color, "color,space", 0, false},
    {"gradient", library_sample_gradient, nullptr, 0, true},
    {"matrix", library_construct_matrix, nullptr, 0, false},
    {"vector", library_construct_vector, "x,y,z", 0, false},
    {"regex", library_construct_regex, "pattern,flags", 0, false},

    {"file", library_create_file_value, nullptr, 0, false},
    {"file2text", library_read_text_file, nullptr, 0, false},
    {"text2file", library_append_text_file, "Text,File", 0, false},
    {"fexists", library_test_file, nullptr, 0, false},
    {"fdel", library_delete_file, nullptr, 0, false},
    {"fcopy", library_copy_file, "Src,Dst", 0, false},
    {"fcopy_rsc", library_cache_file, nullptr, 0, false},
    {"flist", library_list_files, nullptr, 0, false},
    {"ftime", library_get_file_time, nullptr, 0, false},

    {"_call_ext", library_call_external, nullptr, 0, false},
    {"load_ext", library_load_external, nullptr, 0, false},
    /* These would reach outside the sandbox, or have no effect on any picture. */
    {.name = "shell", .function = library_ignore_call},
    {.name = "run", .function = library_ignore_call},
    {.name = "link", .function = library_ignore_call},
    {.name = "ftp", .function = library_ignore_call},
    {.name = "startup", .function = library_ignore_call},
    {.name = "shutdown", .function = library_ignore_call},
    {.name = "load_resource", .function = library_ignore_call},
    {},
};

static const struct dm_native_class classes[] = {
    {.path = "/datum", .procs = library_datum_procs},
    {.path = "/matrix", .procs = library_matrix_procs, .apply_operator = library_apply_matrix_operator},
    {
        .path = "/vector",
        .procs = library_vector_procs,
        .vars = library_vector_vars,
        .state_size = sizeof(struct vector_state),
        .create = library_initialize_vector,
        .destroy = library_destroy_vector,
        .visit_values = library_visit_vector,
        .append_text = library_append_vector_text,
        .peek_contents = library_peek_vector_contents,
        .apply_operator = library_apply_vector_operator,
        .get_index = library_get_vector_component,
        .set_index = library_set_vector_component,
    },
    {
        .path = "/regex",
        .procs = library_regex_procs,
        .state_size = sizeof(struct regex_state),
        .destroy = library_destroy_regex,
    },
    {
        .path = "/savefile",
        .procs = library_savefile_procs,
        .vars = library_savefile_vars,
        .state_size = sizeof(struct savefile_state),
        .ref_type = 0x23,
        .destroy = library_destroy_savefile,
        .apply_operator = library_apply_savefile_operator,
        .get_index = library_get_savefile_entry,
        .set_index = library_set_savefile_entry,
    },
    {
        .path = "/database",
        .procs = library_database_procs,
        .state_size = sizeof(struct open_file *),
        .destroy = library_close_database,
    },
    {},
};

const struct dm_module dm_library_module = {
    .name = "<library>",
    .prelude = (const char *)prelude,
    .procs = procs,
    .classes = classes,
};
