#pragma once

// OpenSSL's handles, and PEM in memory. Only for sources whose library links OpenSSL.

#include <openssl/pem.h>

#include <memory>
#include <string>

namespace cordon::openssl {

template <auto release>
struct Releaser {
    void operator()(auto* handle) const { release(handle); }
};

using Bio = std::unique_ptr<BIO, Releaser<BIO_free>>;
using Certificate = std::unique_ptr<X509, Releaser<X509_free>>;
using Key = std::unique_ptr<EVP_PKEY, Releaser<EVP_PKEY_free>>;

/// `bytes` must outlive the result.
inline Bio readerOf(const std::string& bytes)
{
    return Bio{BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size()))};
}

inline Bio makeWriter()
{
    return Bio{BIO_new(BIO_s_mem())};
}

/// Valid until the writer changes.
inline std::string_view writtenTo(const Bio& writer)
{
    char* bytes = nullptr;
    const long size = BIO_get_mem_data(writer.get(), &bytes);
    return size > 0 ? std::string_view{bytes, static_cast<std::size_t>(size)} : std::string_view{};
}

inline int neverPrompt(char* /*password*/, int /*size*/, int /*writing*/, void* /*argument*/)
{
    return -1;
}

} // namespace cordon::openssl
