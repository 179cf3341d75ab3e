#!/bin/sh
# The debugger in a real terminal: color, mouse, resizing, and restoring the terminal modes.
set -u
command -v tmux >/dev/null || exit 77

temp_directory=$(mktemp -d)
trap 'run_tmux kill-server 2>/dev/null; rm -rf "$temp_directory"' EXIT
export LC_ALL=C.UTF-8 SCENE="$SPRITESCOPE_SOURCE/tests/screen/room.yaml"
export XDG_CONFIG_HOME="$temp_directory" XDG_STATE_HOME="$temp_directory"
unset NO_COLOR COLORTERM TMUX ENV
escape=$(printf '\033')
session_count=0

# libtickit 0.4.3 never frees its loop's list of signals, and has no symbols for a narrower rule.
echo leak:libtickit.so >"$temp_directory/leaks"
export LSAN_OPTIONS="suppressions=$temp_directory/leaks:print_suppressions=0"

run_tmux() { tmux -u -S "$temp_directory/socket" -f /dev/null "$@"; }
send_keys() { run_tmux send-keys -t "$session" "$@"; }
capture_screen() { run_tmux capture-pane -p -t "$session" "$@"; }
screen_matches() { capture_screen | grep -Eq -- "$1"; }
screen_has_sgr() { capture_screen -e | grep -Fq -- "${escape}[$1"; }
screen_does_not_match() { ! capture_screen -e | grep -Eq -- "$1"; }
has_modes() {
    [ "$(run_tmux display -p -t "$session" '#{alternate_on}#{mouse_any_flag}#{cursor_flag}')" = "$1" ]
}
stty_is_restored() { [ "$(stty -g <"$tty")" = "$shell_modes" ]; }

wait_until() {
    attempt_count=0
    until "$@"; do
        attempt_count=$((attempt_count + 1))
        if [ "$attempt_count" -gt 400 ]; then
            echo "FAIL: $name: $*"
            capture_screen
            exit 1
        fi
        sleep 0.05
    done
}

# start_shell NAME
start_shell() {
    name=$1 session_count=$((session_count + 1)) session=s$session_count:
    run_tmux new-session -d -s "s$session_count" -x 80 -y 24 -c "$temp_directory" \
        "PS1='ready> ' exec bash --norc --noprofile --noediting +o history"
    run_tmux set -g status off
    wait_until screen_matches '^ready>'
    tty=$(run_tmux display -p -t "$session" '#{pane_tty}')
    shell_modes=$(stty -g <"$tty")
}

# start_debugger NAME ENVIRONMENT [OPTIONS]
start_debugger() {
    start_shell "$1"
    send_keys "ulimit -c 0; $2 sh -c 'echo \$\$ >pid; exec \"\$SPRITESCOPE\" \"\$SCENE\" ${3-}'" Enter
    wait_until screen_matches 'pen is hidden'
}

# The shell restores its stty modes after a signal, so only has_modes tests the debugger then.
expect_shell() {
    wait_until has_modes 001
    wait_until stty_is_restored
    # shellcheck disable=SC2016 # the shell in the terminal expands it
    send_keys 'echo "status $?"' Enter
    wait_until screen_matches "status $1"
}

send_mouse() { send_keys -l "${escape}[<$1"; }

start_debugger "true color and the mouse" "TERM=xterm-256color COLORTERM=truecolor"
wait_until screen_has_sgr '48;2;160;160;160m'
wait_until has_modes 110
send_mouse '0;50;3M'
send_mouse '0;50;3m'
wait_until screen_matches 'rug is partly'
send_mouse '0;27;7M'
send_mouse '0;27;7m'
wait_until screen_matches 'hero is visible'
send_mouse '64;27;7M'
wait_until screen_matches 'visual · 2:1'
send_keys '?'
wait_until screen_matches 'Screen: the selection is outlined'
send_keys Escape
wait_until screen_matches 'hero is visible'
wait_until screen_does_not_match "${escape}\[([0-9]+;)*8m"
send_keys q
expect_shell 0

start_debugger "resizing" "COLORTERM=truecolor"
run_tmux resize-window -t "$session" -x 120 -y 36
wait_until screen_matches '3 Float trace'
wait_until screen_has_sgr '48;2;160;160;160m'
run_tmux resize-window -t "$session" -x 5 -y 2
run_tmux resize-window -t "$session" -x 80 -y 24
wait_until screen_matches '2 List  3 Trace'
send_keys C-c
expect_shell 130

start_debugger "suspending" "COLORTERM=truecolor"
send_keys C-z
expect_shell 148
send_keys fg Enter
wait_until has_modes 110
wait_until screen_has_sgr '48;2;160;160;160m'
send_keys .
wait_until screen_matches 'frame  1/39'
send_keys Space
wait_until screen_matches 'pen is visible'
send_keys q
expect_shell 0

for signal in TERM:143 HUP:129 ABRT:134; do
    start_debugger "SIG${signal%:*}" ""
    kill -s "${signal%:*}" "$(cat "$temp_directory/pid")"
    expect_shell "${signal#*:}"
done

start_debugger "256 colors" "TERM=xterm-256color"
wait_until screen_has_sgr '48;5;247m'
wait_until screen_does_not_match '8;2;'

start_debugger "16 colors" "TERM=xterm-256color COLORTERM=truecolor" --color=16
wait_until screen_has_sgr '47m'
wait_until screen_does_not_match '8;[25];'

start_debugger "no color" "NO_COLOR=1 COLORTERM=truecolor"
wait_until screen_matches '\*\*\*\*'
run_tmux resize-window -t "$session" -x 40 -y 10
send_keys 1 f
wait_until screen_matches 'fit 1:2'
wait_until screen_matches 'ooo'
wait_until screen_does_not_match "${escape}\[([0-9]+;)*[349][0-8][;m]"

start_debugger "an ASCII locale" "LC_ALL=C COLORTERM=truecolor"
wait_until screen_matches '^\+ 1 Screen'
wait_until screen_has_sgr '48;2;160;160;160m'
wait_until screen_does_not_match "[^ -~${escape}]"

start_debugger "a terminal with few capabilities" "TERM=vt100"
send_keys q
expect_shell 0

cat >"$temp_directory/slow.dm" <<'END'
/world/maxx = 1
/world/maxy = 1
/proc/loop()
	var/total = 0
	while(TRUE) total += length(md5("[total]"))
END
start_shell "quitting during a project's start-up"
send_keys "'$SPRITESCOPE' slow.dm --eval 'loop()'" Enter
wait_until screen_matches 'loading….*q quits'
send_keys q
expect_shell 0

start_shell "a key during a tick that never ends"
send_keys "'$SPRITESCOPE' slow.dm --run" Enter
wait_until screen_matches 'frame +0'
send_keys '!' 'loop()' Enter
wait_until screen_matches 'working'
send_keys Escape
wait_until screen_matches 'the run was interrupted'
send_keys Q
expect_shell 0

feeder=$(dirname "$SPRITESCOPE")/fixtures/feeder

start_shell "a live feed on standard input"
send_keys "'$feeder' -1 2 | '$SPRITESCOPE' -" Enter
wait_until screen_matches 'LIVE frame +[0-9]{3}'
send_keys ^ b 'ball is hidden' Enter '}'
wait_until screen_matches 'ball is hidden'
send_keys ^ Space
wait_until screen_matches 'frame 17: breakpoint 1'
wait_until screen_matches 'feeder\.c:'
send_keys R live.session Enter
wait_until screen_matches 'recording to live.session'
send_keys Q
expect_shell 0
wait_until "$SPRITESCOPE" replay "$temp_directory/live.session" --verify

start_debugger "prompt history from a previous run" ""
send_keys b Up
wait_until screen_matches 'Break when: ball is hidden'

# Writes far more than the pipe capacity while the debugger is paused.
start_shell "a FIFO"
mkfifo "$temp_directory/fifo"
"$feeder" 5000 0 >"$temp_directory/frames"
exec 3<>"$temp_directory/fifo"
send_keys "'$SPRITESCOPE' fifo" Enter
head -n 11 "$temp_directory/frames" >&3
wait_until screen_matches 'LIVE frame 9/9\+'
send_keys ,
wait_until screen_matches 'frame 8/9\+'
tail -n +12 "$temp_directory/frames" >&3
wait_until screen_matches 'frame +8/4999\+'
exec 3>&-
wait_until screen_matches 'the feed has ended, at frame 4999'

start_shell "a file that is followed"
head -n 11 "$temp_directory/frames" >"$temp_directory/grows.session"
send_keys "'$SPRITESCOPE' grows.session --follow" Enter
wait_until screen_matches 'LIVE frame 9/9\+'
sed -n 12,21p "$temp_directory/frames" >>"$temp_directory/grows.session"
wait_until screen_matches 'LIVE frame 19/19\+'
echo '{"frame": oops}' >>"$temp_directory/grows.session"
wait_until screen_matches 'grows.session:22:'
