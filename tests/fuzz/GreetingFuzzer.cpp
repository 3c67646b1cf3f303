// The first bytes of a guest's connection: to a server, or to the SSH agent.

#include "engine/inspect/Opening.h"
#include "engine/ssh/AgentProtocol.h"
#include "engine/tls/HelloReader.h"
#include "tests/fuzz/Input.h"

using namespace cordon;
using namespace cordon::test;

namespace {

std::optional<ClientHello> helloIn(std::string_view bytes, std::size_t piece)
{
    HelloReader reader;
    std::optional<ClientHello> hello;
    accepts([&] {
        inPieces(bytes, piece,
                 [&](std::string_view part) { return (hello = reader.read(part)).has_value(); });
    });
    return hello;
}

void speakToAgent(std::string bytes)
{
    const SessionBinding session{.sessionId = "session"};
    while (const auto packet = takeAgentPacket(bytes, 16 << 10)) {
        accepts([&] { std::ignore = SessionBinding::parse(packet->body); });
        accepts([&] { std::ignore = withoutComments(packet->body); });
        if (accepts([&] { std::ignore = Login::parse(packet->body, session); }))
            expect(packet->body.find(session.sessionId) != std::string::npos,
                   "only a login to the bound session is signed");
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    Input input{data, size};
    const std::size_t piece = input.take();
    const std::string_view bytes = input.rest();

    const auto whole = helloIn(bytes, 0);
    const auto pieced = helloIn(bytes, piece);
    expect(whole.has_value() == pieced.has_value(), "cuts do not decide whether it is a greeting");
    if (whole && pieced) {
        expect(whole->serverName == pieced->serverName && whole->protocols == pieced->protocols,
               "cuts do not change a greeting");
    }
    const Opening early = classify(bytes.substr(0, piece));
    expect(early == Opening::Undecided || early == classify(bytes),
           "more bytes do not change what is spoken");
    accepts([&] { speakToAgent(std::string{bytes}); });
    return 0;
}
