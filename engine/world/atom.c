#include "engine/world/atom.h"

struct atom atom_make_default(const struct appearance *appearance)
{
    return (struct atom){.appearance = appearance, .priority = PRIORITY_NONE, .status = ATOM_STATUS_NO_LOCATION};
}
