#include "engine/programs/GuestFiles.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <algorithm>
#include <sstream>

namespace cordon {
namespace {

/// Past the longest that an approval can wait.
constexpr std::chrono::seconds fileTimeout{330};
constexpr int missingStatus = 44;
const std::string mustExist = R"([ -e "${p%/}/" ] || [ -e "${p%/}" ] || [ -L "$p" ] || exit 44; )";
const std::string makeParent = R"sh(mkdir -p -- "$(dirname -- "$p")" && )sh";
/// Sets $p to $1, made absolute, so that no program takes it for an option.
const std::string resolve =
    R"(at() { case $1 in /*) p=$1;; '~') p=$HOME;; '~/'*) p=$HOME/${1#??};;)"
    R"( .) p=$PWD;; *) p=$PWD/${1#./};; esac; }; at "$1"; )";

/// The guest's tools end their complaint with the system's own words.
Error failureFrom(const std::string& path, const std::string& complaint, const std::string& notices)
{
    const std::string cause = trimmed(complaint.substr(complaint.rfind(':') + 1));
    const bool isMistake = cause == "Is a directory" || cause == "Not a directory"
                           || cause == "File exists" || cause == "Directory not empty";
    return {isMistake ? ErrorCode::InvalidInput : ErrorCode::Forbidden,
            printable(path) + ": " + cause + notices};
}

std::vector<GuestFiles::Entry> entriesIn(const std::string& listing)
{
    using Kind = GuestFiles::Entry::Kind;
    const std::map<char, Kind> kinds{{'-', Kind::File}, {'d', Kind::Folder}, {'l', Kind::Link}};
    std::vector<GuestFiles::Entry> entries;
    std::istringstream fields{listing};
    std::int64_t seconds = 0;
    for (GuestFiles::Entry entry; fields >> entry.permissions >> std::oct >> entry.mode >> std::dec
                                  >> entry.size >> seconds >> entry.owner >> entry.group;) {
        std::getline(fields.ignore(), entry.path, '\0');
        std::getline(fields, entry.linkTarget, '\0');
        entry.kind =
            kinds.contains(entry.permissions[0]) ? kinds.at(entry.permissions[0]) : Kind::Other;
        entry.modified =
            TimePoint{std::chrono::seconds{std::clamp<std::int64_t>(seconds, 0, 1LL << 33)}};
        entries.push_back(entry);
    }
    std::ranges::sort(entries, {}, &GuestFiles::Entry::path);
    return entries;
}

} // namespace

GuestFiles::GuestFiles(OwnSandboxes& sandboxes, std::string label, std::stop_token stop)
    : m_sandboxes{sandboxes}, m_label{std::move(label)}, m_stop{std::move(stop)}
{
}

GuestCommand::Result GuestFiles::run(const std::string& script,
                                     const std::vector<std::string>& arguments,
                                     GuestCommand command) const
{
    if (std::ranges::count(arguments, "") > 0)
        throw Error{ErrorCode::InvalidInput, "a path is empty"};
    std::vector<std::string> words{"sh", "-c", resolve + script, "sandbox"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    command.timeout = fileTimeout;
    command.maxOutputBytes = std::max<std::size_t>(command.maxOutputBytes, 4096);
    command.stop = m_stop;
    auto result = m_sandboxes.run(m_label, words, command);
    if (result.status == missingStatus)
        throw Error{ErrorCode::NotFound, "there is no " + printable(arguments.at(0))};
    if (result.timedOut)
        throw Error{ErrorCode::Timeout, "it took too long" + result.noticesText()};
    if (result.status != 0)
        throw failureFrom(arguments.at(0), trimmed(result.errors.text()), result.noticesText());
    return result;
}

void GuestFiles::read(const std::string& path, const std::function<void(std::string_view)>& take,
                      std::uint64_t offset, std::uint64_t maxBytes) const
{
    run(mustExist
            + R"(dd if="$p" bs=64K iflag=skip_bytes,count_bytes skip=$2 count=$3 status=none)",
        {path, std::to_string(offset), std::to_string(maxBytes)},
        {.onOutput = [&take](GuestCommand::Stream stream, std::string_view bytes) {
            if (stream == GuestCommand::Stream::Output)
                take(bytes);
        }});
}

std::string GuestFiles::write(const std::string& path, std::string_view content) const
{
    return run(makeParent + R"(cat > "$p")", {path}, {.input = content}).noticesText();
}

std::vector<GuestFiles::Entry> GuestFiles::find(const std::string& path, int from, int to) const
{
    const auto result = run(
        mustExist + R"(find "$p" -mindepth $2 -maxdepth $3 -printf '%M %m %s %Ts %u %g %p\0%l\0')",
        {path, std::to_string(from), std::to_string(to)}, {.maxOutputBytes = maxListingBytes});
    if (!result.output.isWhole())
        throw Error{ErrorCode::InvalidInput, "the listing is over 16 MiB; ask for less depth"};
    return entriesIn(result.output.text());
}

GuestFiles::Entry GuestFiles::describe(const std::string& path) const
{
    return find(path, 0, 0).at(0);
}

std::vector<GuestFiles::Entry> GuestFiles::list(const std::string& folder, int depth) const
{
    // The slash follows a link, and refuses a file.
    return find(folder.empty() || folder.ends_with('/') ? folder : folder + '/', 1, depth);
}

bool GuestFiles::makeFolder(const std::string& path) const
{
    return run(R"(if [ -d "$p" ]; then echo there; else mkdir -p "$p"; fi)", {path})
        .output.text()
        .empty();
}

void GuestFiles::move(const std::string& from, const std::string& to) const
{
    run(mustExist + R"(from=$p; at "$2"; )" + makeParent + R"(mv -T "$from" "$p")", {from, to});
}

void GuestFiles::remove(const std::string& path, bool withContents) const
{
    // With a slash after a link, rm would empty the folder that it leads to.
    const std::string bare = path.substr(0, path.find_last_not_of('/') + 1);
    run(withContents ? R"(rm -rf "$p")" : R"(rm -f "$p")", {bare});
}

void GuestFiles::setMode(const std::string& path, const std::string& mode) const
{
    run(mustExist + R"(chmod -- "$2" "$p")", {path, mode});
}

} // namespace cordon
