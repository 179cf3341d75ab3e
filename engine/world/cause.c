#include "engine/world/cause.h"

const char *cause_get_name(enum cause_kind kind)
{
    static const char *const names[CAUSE_KIND_COUNT] = {
        [CAUSE_ABSENT] = "absent",
        [CAUSE_KILLED] = "killed",
        [CAUSE_ERASED] = "erased",
        [CAUSE_INVISIBLE] = "invisible",
        [CAUSE_OUT_OF_SIGHT] = "out-of-sight",
        [CAUSE_PLOT_WINDOW] = "plot-window",
        [CAUSE_OTHER_VIEWER] = "other-viewer",
        [CAUSE_VIS_HIDE] = "vis-hide",
        [CAUSE_OVERRIDDEN] = "overridden",
        [CAUSE_PLANE_MASTER] = "plane-master",
        [CAUSE_NO_ICON] = "no-icon",
        [CAUSE_MISSING_ICON] = "missing-icon",
        [CAUSE_MISSING_STATE] = "missing-state",
        [CAUSE_BAD_RECT] = "bad-rect",
        [CAUSE_EMPTY_ICON] = "empty-icon",
        [CAUSE_MISSING_SOURCE] = "missing-source",
        [CAUSE_CYCLE] = "cycle",
        [CAUSE_OFF_SCREEN] = "off-screen",
        [CAUSE_ALPHA] = "alpha",
        [CAUSE_TRANSFORM] = "transform",
        [CAUSE_BLEND] = "blend",
        [CAUSE_MASKED] = "masked",
        [CAUSE_RENDER_TARGET] = "render-target",
        [CAUSE_PRIORITY] = "priority",
        [CAUSE_COVERED] = "covered",
        [CAUSE_DARKENED] = "darkened",
        [CAUSE_CLIPPED] = "clipped",
    };
    return names[kind];
}
