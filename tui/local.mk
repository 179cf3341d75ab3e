bin_PROGRAMS += spritescope
spritescope_SOURCES = tui/main.c
spritescope_LDADD = libtui.a libengine.a $(ENGINE_LIBS) $(TERMINAL_LIBS)

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
dist_bashcompletion_DATA = tui/shell/spritescope
dist_zshcompletion_DATA = tui/shell/_spritescope

TESTS += tests/package/shell.py
EXTRA_DIST += tests/package/install tests/package/shell.py tests/package/workflow \
	tests/package/workflow.py
