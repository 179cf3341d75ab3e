#include "engine/source/source_options.h"

#include "engine/base/limits.h"

#include <limits.h>

#define MEMBER(type_name, member) .offset = offsetof(struct source_options, member), .type = OPTION_TYPE_##type_name

const struct option_spec SOURCE_OPTION_SPECS[] = {
    {"eye", 0, OPTIONS_COMMON, "X,Y", "apply line of sight from that tile", MEMBER(TILE, view.eye),
     .recording = OPTION_RECORDED},
    {"seed", 0, OPTIONS_COMMON, "N", "for random numbers (default 20)", MEMBER(OPTIONAL_INTEGER, seed), 0, INT_MAX,
     .recording = OPTION_RECORDED_FIXED},
    {"project", 0, OPTIONS_MAP, "FILE", "its .dme (default: the nearest above it)", MEMBER(PATH, map.project),
     .recording = OPTION_RECORDED},
    {"map", 0, OPTIONS_MAP, "NAME", "which map of a .dme (default: its first)", MEMBER(TEXT, map.name),
     .recording = OPTION_RECORDED_FIXED},
    {"define", 'D', OPTIONS_MAP, "NAME[=V]", "define a macro for DM code; repeatable", MEMBER(TEXT_LIST, map.defines),
     .recording = OPTION_RECORDED_FIXED},
    {"areas", 0, OPTIONS_MAP, nullptr, "draw areas too", MEMBER(FLAG, map.areas), .recording = OPTION_RECORDED_FIXED},
    {"level", 0, OPTIONS_LEVEL, "Z", "the z-level, from 1", MEMBER(INTEGER, view.level), 1, INT_MAX,
     .recording = OPTION_RECORDED_FIXED},
    {"around", 0, OPTIONS_LEVEL, "X,Y[,R]", "the screen is the tiles within R (default 7) of X,Y",
     MEMBER(REGION, view.around), 0, LIMIT_MAP_SIDE, .recording = OPTION_RECORDED_FIXED},
    {"editor", 0, OPTIONS_LEVEL, nullptr, "ignore invisibility, as a map editor does", MEMBER(FLAG, view.editor),
     .recording = OPTION_RECORDED_FIXED},
    {"run", 0, OPTIONS_RUN, nullptr, "start the world, and show a client's screen", MEMBER(FLAG, run.is_requested),
     .recording = OPTION_RECORDED_FIXED},
    {"eval", 0, OPTIONS_RUN, "CODE", "DM statements to run after login; repeatable", MEMBER(TEXT_LIST, run.evals),
     .recording = OPTION_RECORDED_FIXED},
    {"script", 0, OPTIONS_RUN, "FILE", "the same, from a file; repeatable", MEMBER(TEXT_LIST, run.scripts),
     .recording = OPTION_RECORDED_FIXED},
    {"icons", 0, OPTIONS_ROUND, "DIR", "the directory of its game", MEMBER(PATH, round.icons),
     .recording = OPTION_RECORDED},
    {"viewer", 0, OPTIONS_ROUND, "KEY", "the player or mob to follow", MEMBER(TEXT, round.viewer),
     .recording = OPTION_RECORDED_FIXED},
    {"masters", 0, OPTIONS_ROUND, "FILE", "another table of render targets", MEMBER(PATH, round.masters),
     .recording = OPTION_RECORDED},
    {"room", 0, OPTIONS_AGI, "N", "after cycle 1, enter that room", MEMBER(OPTIONAL_INTEGER, agi.room), 1, UINT8_MAX,
     .recording = OPTION_RECORDED},
    {"picture", 0, OPTIONS_AGI, "N", "that picture alone, running no logic", MEMBER(OPTIONAL_INTEGER, agi.picture), 0,
     UINT8_MAX, .recording = OPTION_RECORDED},
    {"keys", 0, OPTIONS_INPUT, "FRAME:KEY,...", "input, such as 20:enter,40:left,95:\"look\"", MEMBER(TEXT, keys)},
    {"sound", 0, OPTIONS_AGI, "STATE", "whether sounds take their time", .choices = "on or off",
     MEMBER(TEXT, agi.sound), .recording = OPTION_RECORDED},
    {"follow", 0, OPTIONS_FEED, nullptr, "keep reading it as it is written", MEMBER(FLAG, feed.follow)},
    {"future", 0, OPTIONS_RECORDING, "N", "which of its futures (default: the last)", MEMBER(INTEGER, branch), 1,
     INT_MAX},
};
