/* How text macros are encoded in a string: DM_TEXT_ESCAPE, which is never valid UTF-8, and then one
 * byte of enum dm_text_macro. */
#pragma once

constexpr char DM_TEXT_ESCAPE = '\xff';

enum dm_text_macro : char {
    DM_TEXT_VALUE = 1, /* an embedded expression */
    DM_TEXT_PROPER,
    DM_TEXT_IMPROPER,
    /* These apply to the next embedded expression. */
    DM_TEXT_THE,
    DM_TEXT_THE_CAPITAL,
    DM_TEXT_A,
    DM_TEXT_A_CAPITAL,
    DM_TEXT_REF,
    DM_TEXT_ICON,
    DM_TEXT_ROMAN,
    DM_TEXT_ROMAN_CAPITAL,
    /* These apply to the previous embedded expression. */
    DM_TEXT_HE,
    DM_TEXT_HE_CAPITAL,
    DM_TEXT_HIS,
    DM_TEXT_HIS_CAPITAL,
    DM_TEXT_HIM,
    DM_TEXT_HIMSELF,
    DM_TEXT_HERS,
    DM_TEXT_HERS_CAPITAL,
    DM_TEXT_ORDINAL,
    DM_TEXT_PLURAL,
    /* \red, \bold and the like, which have no effect on any picture. */
    DM_TEXT_STYLE,
    DM_TEXT_NO_NEWLINE, /* \... */
};
