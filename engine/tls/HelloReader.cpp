#include "engine/tls/HelloReader.h"

#include "engine/tls/OpenSsl.h"

namespace cordon {

using namespace openssl;

namespace {

[[noreturn]] void refuse(const std::string& why)
{
    throw Error{ErrorCode::Protocol, "the TLS greeting is malformed (" + why + ')'};
}

/// Takes a field that begins with its own length.
std::string_view takeField(std::string_view& bytes, std::size_t lengthBytes)
{
    std::size_t length = 0;
    for (const char byte : bytes.substr(0, lengthBytes))
        length = length << 8 | static_cast<unsigned char>(byte);
    if (length == 0 || bytes.size() < lengthBytes + length)
        refuse("a field has a wrong length");
    const std::string_view field = bytes.substr(lengthBytes, length);
    bytes.remove_prefix(lengthBytes + length);
    return field;
}

/// The list that the extension consists of. Empty if the client did not send it.
std::string_view listIn(SSL& session, unsigned extension)
{
    const unsigned char* start = nullptr;
    std::size_t size = 0;
    if (SSL_client_hello_get0_ext(&session, extension, &start, &size) != 1)
        return {};
    std::string_view bytes{reinterpret_cast<const char*>(start), size};
    const std::string_view list = takeField(bytes, 2);
    if (!bytes.empty())
        refuse("bytes follow a list");
    return list;
}

ClientHello helloOf(SSL& session)
{
    ClientHello hello;
    if (std::string_view names = listIn(session, TLSEXT_TYPE_server_name); !names.empty()) {
        const bool isHost = names.front() == TLSEXT_NAMETYPE_host_name;
        names.remove_prefix(1);
        hello.serverName = takeField(names, 2);
        if (!isHost || !names.empty())
            refuse("it does not name exactly one server");
    }
    std::string_view protocols =
        listIn(session, TLSEXT_TYPE_application_layer_protocol_negotiation);
    while (!protocols.empty())
        hello.protocols.emplace_back(takeField(protocols, 1));
    return hello;
}

/// Its handshakes stop once the greeting is read. Making one takes longer than a handshake.
SSL_CTX& pausingContext()
{
    static const Context context = [] {
        Context made{SSL_CTX_new(TLS_server_method())};
        require(made != nullptr, "set up TLS");
        SSL_CTX_set_client_hello_cb(
            made.get(), [](SSL*, int*, void*) { return SSL_CLIENT_HELLO_RETRY; }, nullptr);
        return made;
    }();
    return *context;
}

} // namespace

struct HelloReader::State {
    Session session{SSL_new(&pausingContext())};
    std::size_t bytes = 0;
};

HelloReader::HelloReader() : m_state{std::make_unique<State>()}
{
    require(m_state->session != nullptr, "set up TLS");
    SSL_set_bio(m_state->session.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_null()));
}

HelloReader::~HelloReader() = default;

std::optional<ClientHello> HelloReader::read(std::string_view bytes)
{
    SSL& session = *m_state->session;
    bytes = bytes.substr(0, maxBytes - m_state->bytes);
    m_state->bytes += bytes.size();
    BIO_write(SSL_get_rbio(&session), bytes.data(), static_cast<int>(bytes.size()));
    ERR_clear_error();
    const int outcome = SSL_get_error(&session, SSL_accept(&session));
    if (outcome == SSL_ERROR_WANT_CLIENT_HELLO_CB)
        return helloOf(session);
    if (outcome != SSL_ERROR_WANT_READ)
        refuse(takeFailure());
    if (m_state->bytes == maxBytes)
        refuse("it is longer than 32 KiB");
    return std::nullopt;
}

} // namespace cordon
