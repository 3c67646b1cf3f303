#include "engine/tls/TlsPipe.h"

#include <array>

namespace cordon {

using namespace openssl;

TlsPipe::TlsPipe(Loop& loop, Session session, std::unique_ptr<Pipe> lower, std::string opening,
                 std::string wantedProtocol, HandshakeDone done)
    : m_loop{loop}, m_session{std::move(session)}, m_lower{std::move(lower)},
      m_wantedProtocol{std::move(wantedProtocol)}, m_onHandshake{std::move(done)}
{
    BIO* link = BIO_new(transport());
    require(link != nullptr, "set up TLS");
    BIO_set_data(link, this);
    BIO_set_init(link, 1);
    SSL_set_bio(m_session.get(), link, link);
    m_lower->setReading(false);
    m_loop.post(m_lifetime.guard([this, opening = std::move(opening)] {
        attach();
        receive(opening);
    }));
}

TlsPipe& TlsPipe::of(const SSL& session)
{
    return *static_cast<TlsPipe*>(BIO_get_data(SSL_get_rbio(&session)));
}

/// Unlike OpenSSL's memory buffers, this reads the lower pipe's bytes where they are.
const BIO_METHOD* TlsPipe::transport()
{
    static const BIO_METHOD* const method = [] {
        BIO_METHOD* made = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "pipe");
        BIO_meth_set_read_ex(made, [](BIO* link, char* into, std::size_t room, std::size_t* count) {
            std::string_view& input = static_cast<TlsPipe*>(BIO_get_data(link))->m_input;
            *count = input.copy(into, room);
            input.remove_prefix(*count);
            BIO_clear_retry_flags(link);
            if (*count == 0)
                BIO_set_retry_read(link);
            return *count == 0 ? 0 : 1;
        });
        BIO_meth_set_write_ex(
            made, [](BIO* link, const char* bytes, std::size_t size, std::size_t* count) noexcept {
                static_cast<TlsPipe*>(BIO_get_data(link))->m_output.append(bytes, size);
                *count = size;
                return 1;
            });
        BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) {
            return command == BIO_CTRL_FLUSH ? 1L : 0L;
        });
        return made;
    }();
    return method;
}

void TlsPipe::attach()
{
    const auto note = [this](bool& fact) {
        return [this, &fact] {
            fact = fact || !m_closed;
            if (!m_handshake)
                m_handshake = Handshake{"the connection closed during the TLS handshake"};
            deliver();
        };
    };
    const auto drained = [this] {
        if (const auto handlers = m_handlers)
            handlers->onDrain();
    };
    // Many servers close without saying so in TLS. What runs above must know its own length.
    m_lower->start({.onData = [this](std::string_view bytes) { receive(bytes); },
                    .onEnd = note(m_ended),
                    .onDrain = drained,
                    .onClosed = note(m_closed)});
}

void TlsPipe::receive(std::string_view bytes)
{
    m_input = bytes;
    ERR_clear_error();
    if (!m_handshake)
        shakeHands();
    if (m_handshake && !m_closed && !m_ended)
        decrypt();
    m_input = {};
    flush();
    deliver();
}

void TlsPipe::shakeHands()
{
    SSL* session = m_session.get();
    const int outcome = SSL_get_error(session, SSL_do_handshake(session));
    if (outcome == SSL_ERROR_NONE) {
        const unsigned char* protocol = nullptr;
        unsigned size = 0;
        SSL_get0_alpn_selected(session, &protocol, &size);
        m_handshake = Handshake{.protocol = {protocol, protocol + size}};
    } else if (outcome != SSL_ERROR_WANT_READ) {
        const std::string failure = takeFailure();
        const long verdict = SSL_get_verify_result(session);
        m_closed = true;
        m_handshake =
            Handshake{verdict == X509_V_OK ? "the TLS handshake failed (" + failure + ')'
                                           : std::string{"its certificate is not trusted ("}
                                                 + X509_verify_cert_error_string(verdict) + ')'};
    }
}

void TlsPipe::decrypt()
{
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record; // Not cleared: this is the hot path.
    std::size_t count = 0;
    while (SSL_read_ex(m_session.get(), record.data(), record.size(), &count) == 1)
        m_plain.append(record.data(), count);
    const int outcome = SSL_get_error(m_session.get(), 0);
    m_ended = outcome == SSL_ERROR_ZERO_RETURN;
    m_closed = !m_ended && outcome != SSL_ERROR_WANT_READ;
}

void TlsPipe::flush()
{
    if (!m_output.empty())
        m_lower->write(m_output);
    m_output.clear();
}

void TlsPipe::deliver()
{
    const auto alive = m_lifetime.token();
    if (m_handshake && m_onHandshake)
        std::exchange(m_onHandshake, {})(Handshake{*m_handshake});
    if (alive.expired())
        return;
    const auto handlers = m_handlers;
    const auto listens = [&] {
        return !alive.expired() && handlers && handlers == m_handlers && m_reading;
    };
    if (listens() && !m_plain.empty()) {
        std::string plain = std::exchange(m_plain, {});
        handlers->onData(plain);
        plain.clear();
        if (!alive.expired())
            m_plain = std::move(plain); // Keeps its memory.
    }
    if (listens() && m_ended && !std::exchange(m_endTold, true))
        handlers->onEnd();
    if (listens() && m_closed && !std::exchange(m_closeTold, true))
        handlers->onClosed();
    if (!alive.expired())
        m_lower->setReading(!m_handshake || (m_handlers && m_reading));
}

void TlsPipe::deliverLater()
{
    m_loop.post(m_lifetime.guard([this] { deliver(); }));
}

void TlsPipe::start(Handlers handlers)
{
    m_handlers = std::make_shared<Handlers>(std::move(handlers));
    deliverLater();
}

void TlsPipe::setReading(bool reading)
{
    if (std::exchange(m_reading, reading) == reading)
        return;
    if (reading)
        deliverLater();
    else
        m_lower->setReading(false);
}

void TlsPipe::write(std::string_view bytes)
{
    if (m_closed || m_finished || bytes.empty())
        return;
    std::size_t count = 0;
    if (SSL_write_ex(m_session.get(), bytes.data(), bytes.size(), &count) != 1) {
        ERR_clear_error();
        m_closed = true;
        deliverLater();
    }
    flush();
}

void TlsPipe::finish()
{
    if (std::exchange(m_finished, true))
        return;
    if (!m_closed)
        SSL_shutdown(m_session.get());
    ERR_clear_error();
    flush();
    m_lower->finish();
}

} // namespace cordon
