/* Implements `spritescope --complete WORD...` for the scripts in tui/shell/. */
#pragma once

/* Prints a "word<TAB>summary" line for each completion. `words` is the null-terminated list of
 * arguments after the program name, of which the last is incomplete. A ":files" or ":folders" line
 * asks the shell to add file or directory names. */
void complete_command_line(char *const *words);
