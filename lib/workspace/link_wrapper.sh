#!/bin/sh
# Stands in for a linker while a side is built, in the folder that links.h describes. It runs the
# real linker with the same words, and then notes them.
links=${0%/bin/*}
name=${0##*/}

set -f
IFS=:
others=
for folder in ${COMPILER_PATH-}; do
    [ "${folder%/}" = "$links/bin" ] || others=${others:+$others:}$folder
done
unset IFS

find_linker() {
    # Clang looks in folders of its own before PATH.
    case $(readlink "/proc/$PPID/exe") in
    *clang*)
        driver=$(tr '\0' '\n' <"/proc/$PPID/cmdline" | head -n 1)
        name=$("$driver" -print-prog-name="$name") || name=${0##*/}
        ;;
    esac
    PATH=${others:+$others:}$PATH
    command -v "$name" || { [ "$name" = collect2 ] && command -v ld; }
}

if [ "$name" = go-tool ]; then
    [ "${1##*/}" = link ] || exec "$@"
    linker=$1
    shift
else
    if [ -n "$others" ]; then COMPILER_PATH=$others; else unset COMPILER_PATH; fi
    linker=$(find_linker 2>/dev/null) || linker=$name
fi
"$linker" "$@" || exit

# What the link read may be temporary, or be deleted later.
list_inputs() {
    last=
    for word; do
        file=${word#@}
        case $last:$word in
        -o:* | *:-plugin* | *:/usr/lib* | *:/lib* | *.so | *.so.* | */rustlib/*) file= ;;
        -importcfg:*) sed -n 's/^packagefile [^=]*=\(.*\/_pkg_\.a\)$/\1/p' "$word" | tr '\n' '\0' ;;
        *:@*) xargs printf '%s\0' <"$file" | grep -zE '^[^-].*\.(o|lo|obj)$' ;;
        *:-*=*) file=${word#*=} ;;
        esac
        [ ! -f "$file" ] || printf '%s\0' "$file"
        last=$word
    done
}

{
    list_inputs "$@" | xargs -0r realpath -ez -- |
        xargs -0r cp --parents --update --reflink=auto --preserve=timestamps -t "$links/files" --
    note=$(mktemp "$links/new/XXXXXXXX") && {
        printf '%s\0' "$PWD"
        env -0 | grep -zE '^(COLLECT_[A-Z_]+|(COMPILER_|LIBRARY_|LD_LIBRARY_|LD_RUN_|)PATH|GO(ROOT|OS|ARCH|AMD64|ARM64|EXPERIMENT))='
        printf '%s\0' -- "$linker" "$@"
    } >"$note"
} 2>/dev/null
exit 0
