# SPDX-License-Identifier: GPL-3.0-or-later
#
# Completion for sboctl. Commands and options come from --help, so the two cannot differ.

_sboctl_offer()
{
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

_sboctl_commands()
{
	"$@" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

_sboctl_options()
{
	"$@" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*=\{0,1\}\).*/\2/p'
}

_sboctl_rules()
{
	"$1" scenario list --export "${@:2}" 2>/dev/null | sed '1d; s/ .*//'
}

_sboctl_policies()
{
	_sboctl_offer 'adaptive oaaao pin: rotate off'
	[[ ${COMPREPLY[*]} != pin: ]] || compopt -o nospace
}

_sboctl_value()
{
	case $prev in
	--policy) _sboctl_policies ;;
	--score) _sboctl_offer 'instructions work' ;;
	--max-isa)
		if [[ $HOSTTYPE == aarch64 ]]; then
			_sboctl_offer 'baseline dotprod sve sve2'
		else
			_sboctl_offer 'baseline v2 v3 v4'
		fi
		;;
	--pid) _pids ;;
	*) _filedir ;;
	esac
}

_sboctl()
{
	# shellcheck disable=SC2034 # _init_completion sets them all.
	local cur prev words cword split commands options i
	_init_completion -s || return

	local path=("$1")
	commands=$(_sboctl_commands "$1")
	for ((i = 1; i < cword && ${#commands}; i++)); do
		grep -qxF -e "${words[i]}" <<<"$commands" || return
		path+=("${words[i]}")
		commands=$(_sboctl_commands "${path[@]}")
	done
	options=$(_sboctl_options "${path[@]}")

	if [[ ${path[1]-} == run || ${path[1]-} == build ]]; then
		for ((i = 1; i < COMP_CWORD; i++)); do
			if [[ ${COMP_WORDS[i]} == -- ]]; then
				_command_offset $((i + 1))
				return
			fi
		done
	fi

	if grep -qxF -e "$prev=" <<<"$options"; then
		_sboctl_value
	elif [[ $cur == -* ]]; then
		_sboctl_offer "${options//=/}"
	elif [[ $commands ]]; then
		_sboctl_offer "$commands"
	else
		case "${path[*]:1} ${words[*]}" in
		'set-policy '*) _sboctl_policies ;;
		'scenario remove '*) _sboctl_offer "$(_sboctl_rules "$1")" ;;
		'scenario add '*--shipped*) _sboctl_offer "$(_sboctl_rules "$1" --shipped)" ;;
		'scenario add '*) _sboctl_offer 'per above below until' ;;
		*) _filedir ;;
		esac
	fi
}

complete -F _sboctl sboctl
