dmlibrarydir = $(pkgdatadir)/dm
dist_dmlibrary_DATA = engine/capture/dm/spritescope.dm
EXTRA_DIST += tests/capture/dm_library.py tests/capture/features.dm
TESTS += tests/capture/dm_library.py
