#include "engine/raster/surface.h"
#include "tests/support/harness.h"

TEST(subview_fill_changes_only_its_rect)
{
    struct surface surface = surface_create((struct rect){-3, -2, 5, 4});
    struct surface subview = surface_subview(&surface, (struct rect){1, -9, 9, 2});
    CHECK(rect_equal(subview.box, (struct rect){1, -2, 5, 2}));
    surface_fill(&subview, 0x80402010);
    for (int y = surface.box.y0; y < surface.box.y1; y++) {
        for (int x = surface.box.x0; x < surface.box.x1; x++)
            CHECK_INT(*surface_get_pixel(&surface, x, y), x >= 1 && y < 2 ? 0x80402010 : 0);
    }
    surface_destroy(&surface);
}

TEST(empty_surface_has_empty_subviews)
{
    struct surface surface = surface_create((struct rect){4, 4, 4, 9});
    surface_fill(&surface, 1);
    CHECK(rect_is_empty(surface_subview(&surface, rect_from_size(0, 0, 9, 9)).box));
    surface_destroy(&surface);
}
