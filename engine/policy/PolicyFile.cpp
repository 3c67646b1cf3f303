#include "engine/policy/PolicyFile.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/crypto/Pem.h"

#include <fcntl.h>
#include <openssl/err.h>
#include <sys/stat.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxCertificateBytes = 1 << 20;

std::string readRegularFile(const Path& path, int flags, std::size_t maxBytes)
{
    // Opening a device or a pipe can wait or act, so the kind is checked through a bare handle.
    const Fd handle = openFile(path, O_PATH | flags);
    struct stat status{};
    checked(fstat(handle.get(), &status), "read " + path.string());
    if (!S_ISREG(status.st_mode)) {
        throw Error{ErrorCode::Policy, path.string() + " must be a regular file"
                                           + (S_ISLNK(status.st_mode) ? ", not a link" : "")};
    }
    return readAll(openFile(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | flags).get(), path.string(),
                   maxBytes);
}

/// Written out afresh, which leaves behind any private key in the same file.
std::string certificatesIn(const std::string& pem)
{
    using namespace openssl;
    const Bio input = readerOf(pem);
    const Bio output = makeWriter();
    ERR_clear_error();
    while (const Certificate certificate{
        PEM_read_bio_X509(input.get(), nullptr, neverPrompt, nullptr)})
        PEM_write_bio_X509(output.get(), certificate.get());
    const bool reachedEnd = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    return reachedEnd ? std::string{writtenTo(output)} : "";
}

} // namespace

std::optional<std::string> PolicyFile::readText(const Path& path, Links links)
{
    // A link that leads nowhere, or a folder that cannot be searched, is broken rather than absent.
    std::error_code ignored;
    if (fs::symlink_status(path, ignored).type() == fs::file_type::not_found)
        return std::nullopt;
    try {
        return readRegularFile(path, links == Links::Refuse ? O_NOFOLLOW : 0, maxPolicyBytes);
    } catch (const Error& error) {
        throw Error{ErrorCode::Policy, printable(error.what())};
    }
}

std::optional<PolicyFile> PolicyFile::read(const Path& path, Links links)
{
    auto text = readText(path, links);
    if (!text)
        return std::nullopt;
    Layer layer = parseLayer(*text, printable(path.string()));
    return PolicyFile{path, std::move(*text), std::move(layer)};
}

std::string readCertificateFile(const Path& file)
{
    std::string pem = certificatesIn(readRegularFile(file, 0, maxCertificateBytes));
    if (pem.empty())
        throw Error{ErrorCode::Policy, file.string() + " is not a file of PEM certificates"};
    return pem;
}

Path PolicyFile::certificateFile() const
{
    return path.parent_path() / layer.extraCa->value;
}

std::string PolicyFile::readCertificates() const
{
    if (!layer.extraCa)
        return {};
    try {
        return readCertificateFile(certificateFile());
    } catch (const Error& error) {
        throw Error{ErrorCode::Policy, layer.extraCa->place + ": " + printable(error.what())};
    }
}

} // namespace cordon
