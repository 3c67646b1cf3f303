#pragma once

#include "engine/tls/OpenSsl.h"
#include "engine/tls/Tls.h"

#include <optional>

namespace cordon {

/// Runs a prepared session over another pipe.
class TlsPipe final : public Pipe {
public:
    TlsPipe(Loop& loop, openssl::Session session, std::unique_ptr<Pipe> lower, std::string opening,
            std::string wantedProtocol, HandshakeDone done);

    [[nodiscard]] static TlsPipe& of(const SSL& session);
    [[nodiscard]] const std::string& wantedProtocol() const { return m_wantedProtocol; }

    void start(Handlers handlers) override;
    void setReading(bool reading) override;
    void write(std::string_view bytes) override;
    void finish() override;
    [[nodiscard]] std::size_t queued() const override { return m_lower->queued(); }

private:
    static const BIO_METHOD* transport();
    void attach();
    void receive(std::string_view bytes);
    void shakeHands();
    void decrypt();
    void flush();
    void deliver();
    void deliverLater();

    Loop& m_loop;
    openssl::Session m_session;
    std::unique_ptr<Pipe> m_lower;
    std::string m_wantedProtocol;
    HandshakeDone m_onHandshake;
    std::optional<Handshake> m_handshake;
    std::shared_ptr<const Handlers> m_handlers;
    /// Encrypted: what OpenSSL has yet to read, during receive(), and what it has written.
    std::string_view m_input;
    std::string m_output;
    std::string m_plain;
    bool m_reading = true;
    bool m_finished = false;
    bool m_ended = false;
    bool m_endTold = false;
    bool m_closed = false;
    bool m_closeTold = false;
    Lifetime m_lifetime;
};

} // namespace cordon
