# Completion of benchbook for bash. The candidates come from `benchbook complete`, which reads the
# same tables as the option parser, and the notebook.
# shellcheck shell=bash

_benchbook() {
    local rest=${COMP_LINE:0:COMP_POINT} words=() word before lines line quoted i
    # bash splits words at = and : too. Join those that no blank parts, and drop their quoting.
    for ((i = 0; i <= COMP_CWORD; i++)); do
        before=$rest
        rest=${rest#"${rest%%[![:space:]]*}"}
        word=${rest:0:${#COMP_WORDS[i]}}
        [[ $i -gt 0 && $before == "$rest" ]] || words+=("")
        words[-1]+=${word//[\\\"\']/}
        rest=${rest:${#word}}
    done
    mapfile -t lines < <("${1/#\~\//$HOME/}" complete -- "${words[@]:1}" 2>/dev/null)

    # A reply replaces $2, which is only the end of the word.
    local typed=${words[-1]} replaced=${2//[\\\"\']/}
    [[ $typed != --*=* ]] || typed=${typed#*=}
    local kept=$((${#typed} > ${#replaced} ? ${#typed} - ${#replaced} : 0))
    COMPREPLY=()
    for line in "${lines[@]:1}"; do
        line=${line%%$'\t'*}
        printf -v quoted %q "${line:kept}"
        [[ $word != [\"\']* || $line == *[\"\'\$\`\\!]* ]] || quoted=${line:kept}
        COMPREPLY+=("$quoted")
    done
    if [[ ${lines[0]-} == files ]]; then
        compopt -o default 2>/dev/null
    fi
    return 0
}

complete -F _benchbook benchbook
