# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# For tests that watch and steer running programs. Source it after tap.sh.

# json_is FILTER EXPECTED: about the standard output that `exits` kept.
json_is()
{
	equal "$(jq -cr "$1" "$TMP/stdout")" "$2"
}

# is_plain FILE...: there is nothing in them that a terminal would obey.
is_plain()
{
	equal "$(cat "$@" | LC_ALL=C sed 's/\xef\xbf\xbd/?/g' | LC_ALL=C tr -d '\n\t -~' | od -An -c)" ''
}

# eventually COMMAND...: waits for something that another process brings about.
eventually()
{
	eventually_tries=300
	until "$@" >/dev/null 2>&1; do
		eventually_tries=$((eventually_tries - 1))
		if [ "$eventually_tries" -eq 0 ]; then
			"$@"
			return
		fi
		sleep 0.1
	done
}

# terminal TMUX-COMMAND...: a tmux server that belongs to this test alone.
terminal()
{
	LC_ALL=C.UTF-8 tmux -f /dev/null -S "$TMP/tmux" "$@"
}

# screen_has REGEX [CAPTURE-OPTION]: leaves the screen in $TMP/screen.
screen_has()
{
	terminal capture-pane -p ${2:+"$2"} >"$TMP/screen" && contains "$TMP/screen" "$1"
}

# start COMMAND...: in the background, until the end of the check. Sets $started.
start()
{
	"$@" &
	started=$!
	all_started="${all_started-} $started"
	# shellcheck disable=SC2064 # The ids are meant to expand now.
	trap "kill -9 $all_started 2>/dev/null || :" EXIT
}
