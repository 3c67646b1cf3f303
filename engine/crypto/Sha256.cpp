#include "engine/crypto/Sha256.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"

#include <openssl/evp.h>

namespace cordon {

std::string sha256(std::string_view bytes)
{
    // Fetched once: looking the algorithm up costs more than hashing an event.
    static EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    std::string digest(32, '\0');
    auto* output = writableOf(digest);
    if (EVP_Digest(bytes.data(), bytes.size(), output, nullptr, algorithm, nullptr) != 1)
        throw Error{ErrorCode::System, "cannot compute SHA-256"};
    return digest;
}

} // namespace cordon
