#include "engine/warden/DaemonOverseer.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/warden/DaemonLink.h"

namespace cordon {

DaemonOverseer::DaemonOverseer(DaemonLink& daemon, Tell tell, SentTo sentTo)
    : m_daemon{daemon}, m_tell{std::move(tell)}, m_sentTo{std::move(sentTo)}
{
}

Ticket DaemonOverseer::ask(Question question, std::function<void(const Consent&)> onAnswer)
{
    // However it is escaped, a question must fit a message, or the link would be dropped. The
    // daemon refuses what is this long.
    const auto fitted = [](std::string_view text, std::size_t bytes) {
        return validUtf8(text.substr(0, bytes));
    };
    Json params{{"action", question.action},
                {"type", question.resourceType},
                {"name", fitted(question.resourceName, 8 << 10)},
                {"summary", fitted(question.summary, 8 << 10)},
                {"reason", fitted(question.reason, 8 << 10)},
                {"detail", fitted(question.detail, 512 << 10)},
                {"process", question.process},
                {"ticket", m_count + 1}};
    if (question.host) {
        params["host"] = question.host->text();
        params["sent_bytes"] = m_sentTo(*question.host);
    }
    return call("ask", std::move(params),
                [onAnswer = std::move(onAnswer)](const Json& answer, Fd, const Error* failure) {
                    if (failure != nullptr)
                        onAnswer({.refusal = std::string{"Cordon could not ask the user: "}
                                             + failure->what()});
                    else
                        onAnswer({answer.at("approved"), answer.at("id"), answer.at("refusal")});
                });
}

Ticket DaemonOverseer::call(const std::string& method, Json params, Result onResult)
{
    const std::uint64_t number = ++m_count;
    m_pending[number] = {method, std::make_shared<Json>(std::move(params)), std::move(onResult)};
    if (m_present)
        send(number);
    return {this, [number](DaemonOverseer* self) { self->drop(number); }};
}

void DaemonOverseer::send(std::uint64_t number)
{
    const Pending& pending = m_pending.at(number);
    m_daemon.peer().request(
        pending.method, *pending.params, [this, number](const Json& result, const Error* failure) {
            // Taken even if nobody waits, or the next answer would get it.
            Fd passenger = failure == nullptr && result.contains("passenger")
                               ? m_daemon.peer().stream().takeFd()
                               : Fd{};
            if (const auto answered = m_pending.extract(number))
                answered.mapped().onResult(result, std::move(passenger), failure);
        });
}

void DaemonOverseer::drop(std::uint64_t number)
{
    const auto dropped = m_pending.extract(number);
    if (dropped && dropped.mapped().method == "ask" && m_daemon.present())
        m_daemon.peer().notify("withdraw", {{"ticket", number}});
}

void DaemonOverseer::listen(const std::string& method, std::function<void(const Json&)> listener)
{
    m_listeners.emplace(method, std::move(listener));
}

void DaemonOverseer::record(Json event)
{
    m_daemon.record(std::move(event));
}

void DaemonOverseer::notePresence()
{
    if (std::exchange(m_present, m_daemon.present()) || !m_present)
        return;
    for (const auto& entry : m_pending)
        send(entry.first);
    deliver("engine.joined", Json::object());
}

void DaemonOverseer::deliver(const std::string& method, const Json& params) const
{
    const auto [first, last] = m_listeners.equal_range(method);
    for (auto listener = first; listener != last; ++listener)
        listener->second(params);
}

} // namespace cordon
