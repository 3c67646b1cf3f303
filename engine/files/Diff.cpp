#include "engine/files/Diff.h"

#include "engine/base/Error.h"
#include "engine/base/Libgit2.h"
#include "engine/base/Text.h"

#include <git2/diff.h>

namespace cordon {

std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after)
{
    if (before == after)
        return {};
    startLibgit2();
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags |= GIT_DIFF_FORCE_TEXT;

    const auto onHunk = [](const git_diff_delta*, const git_diff_hunk* hunk, void* text) noexcept {
        static_cast<std::string*>(text)->append(hunk->header, hunk->header_len);
        return 0;
    };
    const auto onLine = [](const git_diff_delta*, const git_diff_hunk*, const git_diff_line* line,
                           void* text) noexcept {
        auto& diff = *static_cast<std::string*>(text);
        if (line->origin == ' ' || line->origin == '+' || line->origin == '-')
            diff += line->origin;
        diff.append(line->content, line->content_len);
        return 0;
    };
    std::string diff = "--- a/" + printable(path) + "\n+++ b/" + printable(path) + '\n';
    if (git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr,
                         &options, nullptr, nullptr, onHunk, onLine, &diff)
        != 0)
        throw Error{ErrorCode::System, "cannot compare the versions of " + printable(path)};
    return diff;
}

} // namespace cordon
