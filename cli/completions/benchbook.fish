# Completion of benchbook for fish. The candidates come from `benchbook complete`, which reads the
# same tables as the option parser, and the notebook.

function __benchbook_complete
    set -l words (commandline -opc)
    set -l token (commandline -ct)
    set -l typed (string unescape -- "$token")
    set -l option (string match -r -- '^--[^=]*=' "$token")
    set -l lines ($words[1] complete -- $words[2..] "$typed" 2>/dev/null)
    for line in $lines[2..]
        printf '%s%s\n' "$option" $line
    end
    if test "$lines[1]" = files
        for path in (__fish_complete_path (string replace -r -- '^--[^=]*=' '' "$typed"))
            printf '%s%s\n' "$option" $path
        end
    end
end

complete --command benchbook --no-files --keep-order --arguments '(__benchbook_complete)'
