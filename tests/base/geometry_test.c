#include "engine/base/affine.h"
#include "engine/base/fixed.h"
#include "engine/base/limits.h"
#include "tests/support/harness.h"

#include <math.h>

TEST(adjacent_rects_do_not_overlap)
{
    const struct rect box = {0, 0, 4, 4};
    CHECK(!rect_overlaps(box, (struct rect){4, 0, 8, 4}));
    CHECK_INT(rect_get_area(rect_intersect(box, (struct rect){3, -1, 8, 2})), 2);
    CHECK(rect_equal(rect_union(box, (struct rect){9, 9, 9, 20}), box));
    CHECK(rect_contains_rect(rect_inflate(box, 1), rect_translate(box, 1, -1)));
    CHECK(!rect_contains_rect(box, rect_translate(box, 1, 0)));
}

TEST(fixed_point_rounds_floors_and_saturates)
{
    CHECK_INT(fixed_from_double(0.1), 410);
    CHECK_INT(fixed_from_double(-0.1), -410);
    CHECK_INT(fixed_floor_to_int(fixed_from_double(-0.25)), -1);
    CHECK_INT(fixed_from_double(NAN), 0);
    CHECK_INT(fixed_from_double(1e300), INT32_MAX);
    CHECK_INT(fixed_from_double(-INFINITY), -INT32_MAX);
    CHECK_INT(fixed_add(INT32_MAX, FIXED_ONE), INT32_MAX);
    CHECK_INT(fixed_from_int(INT32_MIN), -INT32_MAX);
}

TEST(affine_multiply_applies_arguments_in_order)
{
    const struct affine translation = {1, 0, 3, 0, 1, 4};
    const struct affine rotation = {0, 2, 0, -2, 0, 0};
    const struct affine product = affine_multiply(&translation, &rotation);
    CHECK_FLOAT(product.c, 8);
    CHECK_FLOAT(product.f, -6);
    struct affine inverse;
    REQUIRE(affine_invert(&product, &inverse));
    const struct affine identity = affine_multiply(&product, &inverse);
    CHECK(affine_is_identity(&identity));
    CHECK(!affine_is_identity(&translation));
}

TEST(affine_invert_rejects_singular_and_non_finite_transforms)
{
    struct affine inverse;
    CHECK(!affine_invert(&(struct affine){1, 2, 0, 2, 4, 0}, &inverse));
    CHECK(!affine_invert(&(struct affine){1, 0, INFINITY, 0, 1, 0}, &inverse));
    CHECK(!affine_invert(&(struct affine){NAN, 0, 0, 0, 1, 0}, &inverse));
}

TEST(affine_bounds_are_smallest_enclosing_integer_rect)
{
    const struct rect box = {0, 0, 32, 16};
    const struct affine quarter_rotation = {cos(G_PI_2), sin(G_PI_2), 0, -sin(G_PI_2), cos(G_PI_2), 0};
    CHECK(rect_equal(affine_transform_bounds(&quarter_rotation, box), (struct rect){0, -32, 16, 0}));
    CHECK(rect_equal(affine_transform_bounds(&(struct affine){1, 0, 0.5, 0, 1, -0.5}, box),
                     (struct rect){0, -1, 33, 16}));
    CHECK(rect_equal(affine_transform_bounds(&(struct affine){1e300, 0, 0, 0, -1e30, 0}, box),
                     (struct rect){0, -LIMIT_COORDINATE, LIMIT_COORDINATE, 0}));
    CHECK(rect_is_empty(affine_transform_bounds(&(struct affine){NAN, 0, 0, 0, 1, 0}, box)));
}
