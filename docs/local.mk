dist_doc_DATA = \
	docs/agi.md \
	docs/animation.md \
	docs/architecture.md \
	docs/byond.md \
	docs/byond-server.md \
	docs/causes.md \
	docs/check.md \
	docs/commands.md \
	docs/debugger.md \
	docs/diff.md \
	docs/effects.md \
	docs/engines.md \
	docs/fidelity.md \
	docs/find.md \
	docs/fuzzing.md \
	docs/glossary.md \
	docs/inspecting.md \
	docs/limits.md \
	docs/rendering.md \
	docs/rounds.md \
	docs/running-dm.md \
	docs/scenes.md \
	docs/sessions.md \
	docs/sight.md \
	docs/speed.md \
	docs/ss13.md \
	docs/terminals.md \
	docs/time.md \
	docs/tutorial.md
dist_pkgdata_DATA = docs/scene.schema.json
EXTRA_DIST += docs/man.awk docs/tour.png docs/village.png

# The man pages are generated from the pages above.
nodist_man_MANS = spritescope.1 spritescope-scene.5 spritescope-session.5
CLEANFILES += $(nodist_man_MANS)
$(nodist_man_MANS): $(dist_doc_DATA) docs/man.awk Makefile
MAN_PAGE = cd $(srcdir)/docs && $(AWK) -f man.awk -v version='$(VERSION)' -v docdir='$(docdir)'

spritescope.1:
	$(AM_V_GEN)($(MAN_PAGE) -v name=spritescope -v section=1 \
	    -v summary='find out why a sprite is hidden' \
	    commands.md debugger.md time.md inspecting.md terminals.md) > $@.tmp && mv $@.tmp $@
spritescope-scene.5:
	$(AM_V_GEN)($(MAN_PAGE) -v name=spritescope-scene -v section=5 \
	    -v summary='sprites, motion and events in YAML or JSON' \
	    scenes.md animation.md sight.md effects.md) > $@.tmp && mv $@.tmp $@
spritescope-session.5:
	$(AM_V_GEN)($(MAN_PAGE) -v name=spritescope-session -v section=5 \
	    -v summary='feeds and recordings in JSON Lines' \
	    sessions.md engines.md) > $@.tmp && mv $@.tmp $@

check_PROGRAMS += tests/docs/suite
TESTS += tests/docs/suite tests/docs/manual.sh
EXTRA_DIST += tests/docs/manual.py tests/docs/manual.sh
tests_docs_suite_SOURCES = tests/docs/schema_test.c
