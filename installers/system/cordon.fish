function __cordon_candidates
    set -l current (commandline --current-token --cut-at-cursor)
    cordon --complete (commandline --current-process --cut-at-cursor --tokenize)[2..] "$current" 2>/dev/null
end

complete --command cordon --condition '__cordon_candidates | string length --quiet' \
    --no-files --arguments '(__cordon_candidates)'
