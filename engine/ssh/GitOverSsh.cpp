#include "engine/ssh/GitOverSsh.h"

#include "engine/base/Text.h"
#include "engine/ssh/EngineRequest.h"
#include "engine/wire/Packet.h"
#include "engine/wire/Protocol.h"

#include <list>

namespace cordon {
namespace {

constexpr std::size_t maxSessions = 64;
/// Each may hold a few megabytes.
constexpr std::size_t maxPushes = 4;
constexpr std::uint32_t failureStatus = 255;
constexpr std::chrono::seconds requestTimeout{30};
/// Git closes its output after the pack, so only a write can show that it has gone.
constexpr std::chrono::seconds probeInterval{1};

struct Shared {
    Loop& loop;
    PushGuard::Surroundings surroundings;
    OutsidePipe outsidePipe;
    /// Each push holds a copy.
    std::shared_ptr<void> pushes = std::make_shared<char>();
};

class GitSession {
public:
    GitSession(const Shared& shared, std::string process, std::unique_ptr<Pipe> guest,
               Callback onDone)
        : m_shared{shared}, m_process{std::move(process)}, m_guest{std::move(guest)},
          m_onDone{std::move(onDone)}, m_timer{shared.loop}
    {
        m_guest->start({[this](std::string_view bytes) { fromGuest(bytes); },
                        [this] { onGuestEnd(); }, [this] { update(); },
                        [this] { end("the client hung up"); }});
        m_timer.start(requestTimeout, [this] { fail("Cordon got no request."); });
    }

    [[nodiscard]] bool runs(const std::string& id) const { return m_server && m_call->id() == id; }

    /// May end the session.
    void noteExit(std::uint32_t status, const std::string& errors)
    {
        if (!m_server || m_status)
            return;
        m_status = status;
        m_errors = errors;
        update();
    }

private:
    void fromGuest(std::string_view bytes)
    try {
        if (m_push)
            m_push->fromClient(bytes);
        else if (m_server)
            m_server->write(bytes);
        else if (m_call)
            throw Error{ErrorCode::Protocol, "data came before the connection"};
        else
            readRequest(bytes);
        update();
    } catch (const Error& error) {
        fail(std::string{"Cordon could not read what git sent: "} + error.what() + '.');
    }

    void onGuestEnd()
    try {
        if (m_push)
            m_push->clientEnded();
        else if (m_server)
            m_server->finish();
        m_server ? update() : end({});
    } catch (const Error& error) {
        fail(std::string{"Cordon could not read the push: "} + error.what() + '.');
    }

    void readRequest(std::string_view bytes)
    {
        m_opening.feed(bytes);
        const auto packet = m_opening.nextPacket();
        if (!packet)
            return;
        m_timer.cancel();
        m_request = GitRequest::parse(packet->payload);
        m_call.emplace(
            m_shared.surroundings.overseer, "ssh.git",
            Json{{"request", toHex(packet->payload)}, {"process", m_process}},
            [this](const Json& result, Fd service) { onAnswer(result, std::move(service)); });
    }

    void onAnswer(const Json& result, Fd service)
    {
        if (result.contains("declined")) {
            say(result["declined"]);
            m_guest->write(encodePacket(GitSsh::Declined));
            end({});
        } else if (!service || !m_request) {
            fail(result.value("refusal", "The sandbox has too many files and connections open."));
        } else if (m_request->pushes()
                   && static_cast<std::size_t>(m_shared.pushes.use_count()) > maxPushes) {
            fail("Cordon takes " + std::to_string(maxPushes) + " pushes at a time; try again.");
        } else {
            connect(std::move(service));
        }
    }

    void connect(Fd service)
    {
        m_server = m_shared.outsidePipe(std::move(service));
        const auto toGuest = [this](std::string_view bytes) {
            m_guest->write(encodePacket(GitSsh::Output, bytes));
        };
        if (m_request->pushes()) {
            m_pushSlot = m_shared.pushes;
            m_push.emplace(
                m_shared.surroundings, *m_request, m_process,
                PushGuard::Handlers{[this](std::string_view bytes) { m_server->write(bytes); },
                                    [this] { m_server->finish(); }, toGuest,
                                    [this] { m_timer.start({}, [this] { update(); }); }});
        }
        const auto onData = [this, toGuest](std::string_view bytes) {
            if (m_push)
                m_push->fromServer(bytes);
            toGuest(bytes);
            update();
        };
        const auto onEnd = [this] {
            m_serverEnded = true;
            update();
        };
        m_server->start({onData, onEnd, [this] { update(); }, onEnd});
        m_guest->write(encodePacket(GitSsh::Accepted));
    }

    /// May end the session.
    void update()
    {
        if (!m_server)
            return;
        m_server->setReading(m_guest->queued() < Pipe::highWaterBytes);
        m_guest->setReading(m_server->queued() < Pipe::highWaterBytes
                            && !(m_push && m_push->isFull()));
        if (m_serverEnded && m_status && !(m_push && m_push->isDraining())) {
            m_guest->write(encodePacket(GitSsh::Errors, m_errors));
            exit(*m_status,
                 *m_status == 0 ? "" : "ssh ended with status " + std::to_string(*m_status));
        } else if (m_push && m_push->isAsking() && !m_timer.active()) {
            m_timer.start(probeInterval, [this] {
                m_guest->write(encodePacket(GitSsh::Errors));
                update();
            });
        }
    }

    void say(const std::string& words)
    {
        if (!words.empty())
            m_guest->write(encodePacket(GitSsh::Errors, words + '\n'));
    }

    void fail(const std::string& words)
    {
        say(words);
        exit(failureStatus, words);
    }

    void exit(std::uint32_t status, const std::string& problem)
    {
        m_guest->write(encodePacket(GitSsh::Exit, encodeNumber(status)));
        end(problem);
    }

    void end(const std::string& problem)
    {
        if (m_push)
            m_push->finish(problem);
        Callback{m_onDone}();
    }

    const Shared& m_shared;
    std::string m_process;
    std::unique_ptr<Pipe> m_guest;
    Callback m_onDone;
    Timer m_timer;
    MessageReader m_opening{maxGitSshRequestBytes};
    std::optional<GitRequest> m_request;
    std::optional<EngineRequest> m_call;
    std::unique_ptr<Pipe> m_server;
    std::shared_ptr<void> m_pushSlot;
    std::optional<PushGuard> m_push;
    bool m_serverEnded = false;
    std::optional<std::uint32_t> m_status;
    std::string m_errors;
};

class GitOverSsh final : public HostService {
public:
    explicit GitOverSsh(Shared shared) : m_shared{std::move(shared)}
    {
        Overseer& overseer = m_shared.surroundings.overseer;
        overseer.listen("ssh.ended", [this](const Json& end) {
            const auto session = std::ranges::find_if(
                m_sessions, [&](const auto& each) { return each->runs(end.at("id")); });
            if (session != m_sessions.end())
                (*session)->noteExit(end.at("status"), end.at("errors"));
        });
        overseer.listen("engine.joined", [this](const Json&) {
            for (auto session = m_sessions.begin(); session != m_sessions.end();)
                (*session++)
                    ->noteExit(failureStatus, "Cordon's engine stopped meanwhile; try again.\n");
        });
    }

    [[nodiscard]] bool serves(const Endpoint& endpoint) const override
    {
        return endpoint.host == gitSshDoor.host;
    }

    void serve(const Endpoint& /*endpoint*/, const std::string& process,
               std::unique_ptr<Pipe> guest) override
    {
        if (m_sessions.size() >= maxSessions)
            return;
        const auto place = m_sessions.emplace(m_sessions.end());
        place->emplace(m_shared, process, std::move(guest),
                       [this, place] { m_sessions.erase(place); });
    }

private:
    Shared m_shared;
    std::list<std::optional<GitSession>> m_sessions;
};

} // namespace

std::unique_ptr<HostService> makeGitOverSsh(Loop& loop, PushGuard::Surroundings surroundings,
                                            OutsidePipe outsidePipe)
{
    return std::make_unique<GitOverSsh>(
        Shared{loop, std::move(surroundings), std::move(outsidePipe)});
}

} // namespace cordon
