#include "engine/warden/ShareServer.h"

namespace cordon {
namespace {

constexpr std::size_t maxQueuedBytes = 1 << 20;
constexpr std::size_t maxWaitingBytes = 4 << 20;

FileGate::Settings settingsFor(const Share& share)
{
    FileGate::Settings settings{share.host, share.writable, {}, share.hooksPath};
    if (!share.own)
        settings.protectedPaths.emplace(share.locked, share.hidden);
    return settings;
}

} // namespace

ShareServer::ShareServer(Loop& loop, const Share& share, Handlers handlers)
    : m_handlers{std::move(handlers)}, m_recorded{!share.own},
      m_gate{settingsFor(share),
             {.send =
                  [this](std::string_view message) {
                      // Only invalidations can get this far behind, and the caches expire anyway.
                      if (m_channel && m_channel->queued() < 8 * maxQueuedBytes)
                          m_channel->write(message);
                  },
              .onEvent =
                  [this](const FileEvent& event) {
                      if (m_recorded || event.outcome != FileEvent::Outcome::Done)
                          m_handlers.onEvent(event);
                  }}}
{
    if (m_gate.changesDescriptor() >= 0) {
        m_hostChanges.emplace(loop, m_gate.changesDescriptor());
        watchHost();
    }
}

void ShareServer::serve(Channel channel)
{
    if (m_channel)
        throw Error{ErrorCode::Protocol, "a share is opened twice"};
    m_channel.emplace(std::move(channel));
    m_channel->start({.onData =
                          [this](std::string_view bytes) {
                              m_requests.feed(bytes);
                              pump();
                          },
                      .onDrain = [this] { pump(); }});
}

void ShareServer::resume()
{
    if (m_channel && !m_waiting.empty())
        pump();
}

void ShareServer::pump()
{
    const auto hasRoom = [this] { return m_channel->queued() < maxQueuedBytes; };
    while (hasRoom() && !m_waiting.empty() && m_handlers.gatesOpen()) {
        const std::string request = std::move(m_waiting.front());
        m_waiting.pop_front();
        m_waitingBytes -= request.size();
        m_gate.serve(request);
    }
    const auto takesMore = [&] { return hasRoom() && m_waitingBytes < maxWaitingBytes; };
    while (const auto request = takesMore() ? m_requests.next() : std::nullopt) {
        if (mayServe(*request))
            m_gate.serve(*request);
        else
            m_waitingBytes += m_waiting.emplace_back(*request).size();
    }
    m_channel->setReading(takesMore());
}

bool ShareServer::mayServe(std::string_view request) const
{
    return !FileGate::changesHost(request) || (m_waiting.empty() && m_handlers.gatesOpen());
}

void ShareServer::watchHost()
{
    m_gate.relayHostChanges();
    m_hostChanges->whenReadable([this] { watchHost(); });
}

} // namespace cordon
