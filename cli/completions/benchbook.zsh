#compdef benchbook
# Completion of benchbook for zsh. The candidates come from `benchbook complete`, which reads the
# same tables as the option parser, and the notebook.

_benchbook() {
    local -a lines candidates
    local line result=1
    lines=("${(@f)$(${(Q)~words[1]} complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
    for line in "${(@)lines[2,-1]}"; do
        candidates+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}")
    done
    compset -P 1 '--*='
    _describe -V benchbook candidates && result=0
    [[ $lines[1] == files ]] && _files && result=0
    return result
}

if [[ $funcstack[1] == _benchbook ]]; then
    _benchbook "$@"
else
    compdef _benchbook benchbook
fi
