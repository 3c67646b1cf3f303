// The guest's stream: its frames, and the records that carry them over a console.

#include "engine/wire/Line.h"
#include "engine/wire/Mux.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Peer.h"

#include <unistd.h>

#include <list>

using namespace cordon;
using namespace cordon::test;

namespace {

/// A host that uses its channels, and a guest that numbers its frames rightly unless told not to.
class Link {
public:
    explicit Link(bool isLine) : m_isLine{isLine} { attach(); }

    void step(Input& input)
    {
        const int choice = input.take() % 10;
        if (choice == 0)
            sendNoise(input.bytes(input.take()));
        else if (choice == 1)
            send(encodePacket(input.take() % 8, input.bytes(input.take() % 16)));
        else if (choice == 2)
            attach();
        else if (choice == 3)
            use(m_host.open(ChannelKind::Control, input.bytes(input.take() % 8)));
        else if (choice == 4)
            act(input);
        else
            sendFrame(static_cast<std::uint8_t>(choice - 2), input);
        settle(m_loop);
        std::ignore = m_peer.receive();
    }

    bool isBroken = false;

private:
    void attach()
    {
        const std::string hello = encodePacket(1, encodeNumber(1) + encodeNumber(0));
        if (!m_isLine) {
            m_host.attach(m_peer.connect());
            m_peer.send(hello);
            return;
        }
        auto [hosts, guests] = makeSocketPair();
        m_noise = Fd{dup(guests.get())};
        m_line.emplace(m_loop, std::move(guests), false,
                       Line::Handlers{[this, hello] { m_line->write(hello); },
                                      [](std::string_view) {}, [] {}});
        m_host.attachLine(std::move(hosts));
        settle(m_loop);
    }

    void send(std::string_view bytes) { m_line ? m_line->write(bytes) : m_peer.send(bytes); }

    void sendNoise(std::string_view bytes)
    {
        if (m_line)
            ::send(m_noise.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        else
            m_peer.send(bytes);
    }

    void sendFrame(std::uint8_t type, Input& input)
    {
        const std::uint32_t confirmed = input.take() % 16;
        const std::uint32_t channel = input.take() % 8;
        const std::size_t size = input.take();
        const std::string payload =
            size > 250 ? std::string(32'000, 'x') : std::string{input.bytes(size % 8)};
        send(encodePacket(type, encodeNumber(++m_sent) + encodeNumber(confirmed)
                                    + encodeNumber(channel) + payload));
    }

    void use(Channel channel) { m_channels.push_back(std::move(channel)); }

    void act(Input& input)
    {
        if (m_channels.empty())
            return;
        const auto at =
            std::next(m_channels.begin(), static_cast<long>(input.take() % m_channels.size()));
        const auto drop = [this, at] { m_channels.erase(at); };
        const int choice = input.take() % 7;
        if (choice == 0)
            at->start({[at](std::string_view bytes) { at->write(bytes); }, {}, {}, drop});
        else if (choice == 1)
            at->start({[drop](std::string_view) { drop(); }, drop, drop, drop});
        else if (choice == 2 || choice == 3)
            at->setReading(choice == 2);
        else if (choice == 4)
            at->write(std::string(std::size_t{input.take()} << 11, 'y'));
        else if (choice == 5)
            at->finish();
        else
            drop();
    }

    bool m_isLine;
    Loop m_loop;
    Peer m_peer;
    Fd m_noise;
    std::optional<Line> m_line;
    std::uint32_t m_sent = 0;
    Mux m_host{m_loop,
               Mux::Side::Host,
               {[this](ChannelKind, std::string_view, Channel channel) {
                    expect(!isBroken, "nothing opens after a breach");
                    use(std::move(channel));
                },
                [] {},
                [this](const std::string&) {
                    expect(!std::exchange(isBroken, true), "a breach is final");
                }}};
    std::list<Channel> m_channels;
};

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    Input input{data, size};
    Link link{input.take() % 2 == 1};
    for (int afterBreach = 0; !input.empty() && afterBreach < 3;) {
        link.step(input);
        afterBreach += link.isBroken ? 1 : 0;
    }
    return 0;
}
