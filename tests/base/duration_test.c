#include "engine/base/text.h"
#include "tests/support/harness.h"

static int parse_deciseconds(const char *text)
{
    double time_ds = 0;
    return text_parse_duration(text, &time_ds) ? (int)time_ds : -1;
}

TEST(duration_parse_accepts_units_and_colon_format)
{
    CHECK_INT(parse_deciseconds("90"), 900);
    CHECK_INT(parse_deciseconds("1.5M"), 900);
    CHECK_INT(parse_deciseconds("2500ms"), 25);
    CHECK_INT(parse_deciseconds("1:02:03.5"), 37235);
    static const char *const invalid_texts[] = {"", "-1", "1:60", "1:30s", "1e3", "5 s", "3d", "1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_texts); i++)
        CHECK_INT(parse_deciseconds(invalid_texts[i]), -1);
}
