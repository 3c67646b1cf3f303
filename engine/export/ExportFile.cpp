#include "engine/export/ExportFile.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <openssl/evp.h>

#include <cstdio>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t bufferBytes = 256 << 10;

// A link is neither followed nor replaced: an agent can leave one in its workspace.
Path checkedPlace(const Paths& paths, const Path& output)
{
    const auto refuse = [&output](ErrorCode code, const std::string& reason) {
        return Error{code, "cannot export to " + printable(output.string()) + ": " + reason};
    };
    std::error_code failure;
    const Path folder = fs::canonical(output.parent_path(), failure);
    if (failure)
        throw refuse(ErrorCode::InvalidInput, "cannot open its folder: " + failure.message());
    Path place = folder / output.filename();
    for (const Path& own : {paths.config, paths.data, paths.cache, paths.runtime}) {
        if (isWithin(place, fs::weakly_canonical(own)))
            throw refuse(ErrorCode::Forbidden, "that folder holds Cordon's own state");
    }
    const fs::file_status status = fs::symlink_status(place, failure);
    if (fs::exists(status) && !fs::is_regular_file(status))
        throw refuse(ErrorCode::InvalidInput, "it is a folder, link or device; name a plain file");
    return place;
}

void requireHashed(int status)
{
    if (status != 1)
        throw Error{ErrorCode::System, "cannot hash the export"};
}

} // namespace

ExportFile::ExportFile(const Paths& paths, const Path& output)
    : m_output{checkedPlace(paths, output)},
      m_draft{m_output.parent_path() / (".cordon-export-" + randomHex(8))},
      m_hash{EVP_MD_CTX_new(), EVP_MD_CTX_free}
{
    requireHashed(m_hash ? EVP_DigestInit(m_hash.get(), EVP_sha256()) : 0);
    const std::string action = "write " + m_output.string();
    m_file =
        Fd{checked(open(m_draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), action)};
}

ExportFile::~ExportFile()
{
    unlink(m_draft.c_str());
}

void ExportFile::write(std::string_view bytes)
{
    m_buffer += bytes;
    if (m_buffer.size() >= bufferBytes)
        flush();
}

void ExportFile::flush()
{
    writeAll(m_file.get(), m_buffer);
    requireHashed(EVP_DigestUpdate(m_hash.get(), m_buffer.data(), m_buffer.size()));
    m_buffer.clear();
}

std::string ExportFile::publish()
{
    flush();
    std::string digest(32, '\0');
    requireHashed(EVP_DigestFinal(m_hash.get(), writableOf(digest), nullptr));
    const std::string action = "save " + m_output.string();
    checked(fsync(m_file.get()), action);
    checked(std::rename(m_draft.c_str(), m_output.c_str()), action);
    return digest;
}

} // namespace cordon
