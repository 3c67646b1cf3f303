# shellcheck shell=bash
# With no candidate, bash offers files.
_cordon() {
    mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _cordon cordon
