#include "engine/rpc/Peer.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon {
namespace {

constexpr int parseError = -32700;
constexpr int invalidRequest = -32600;
constexpr int methodNotFound = -32601;
constexpr int invalidParams = -32602;
constexpr int serverError = -32000;

Json errorJson(int code, ErrorCode kind, const std::string& message)
{
    return {{"code", code}, {"message", message}, {"data", {{"kind", nameOf(kind)}}}};
}

/// Runs `step`, restating a missing or mistyped JSON member as the caller's mistake.
void withParams(const Callback& step)
{
    try {
        step();
    } catch (const Json::exception& error) {
        const std::string_view text = error.what();
        throw Error{ErrorCode::InvalidInput,
                    "invalid parameters:" + std::string{text.substr(text.find(']') + 1)}};
    }
}

} // namespace

struct Call::State {
    Peer* peer;
    std::weak_ptr<void> alive;
    std::string method;
    Json params;
    std::optional<Json> id; // Empty for a notification, and once answered.
};

const std::string& Call::method() const
{
    return m_state->method;
}

const Json& Call::params() const
{
    return m_state->params;
}

Peer* Call::peer() const
{
    return m_state->alive.expired() || m_state->peer->m_closed ? nullptr : m_state->peer;
}

void Call::answer(const char* key, const Json& value, Fd passenger) const
{
    const auto id = std::exchange(m_state->id, std::nullopt);
    if (id && peer() != nullptr)
        peer()->send({{"id", *id}, {key, value}}, std::move(passenger));
}

void Call::reply(const Json& result, Fd passenger) const
{
    answer("result", result, std::move(passenger));
}

void Call::reply() const
{
    reply(Json::object());
}

void Call::fail(const Error& error) const
{
    const int code = error.code() == ErrorCode::InvalidInput ? invalidParams : serverError;
    answer("error", errorJson(code, error.code(), error.what()));
}

void Call::failUnknownMethod() const
{
    answer("error", errorJson(methodNotFound, ErrorCode::NotFound,
                              "no method is named " + printable(method())));
}

void Call::progress(const std::string& step) const
{
    if (m_state->id && peer() != nullptr)
        peer()->notify("progress", {{"request", *m_state->id}, {"step", step}});
}

void Call::attempt(const Callback& step) const
{
    try {
        withParams(step);
    } catch (...) {
        fail(toError(std::current_exception()));
    }
}

void Call::replyFrom(Worker& worker, std::function<Json()> job) const
{
    const auto result = std::make_shared<Json>();
    worker.run([result, job = std::move(job)] { withParams([&] { *result = job(); }); },
               [call = *this, result](const Error* failure) {
                   if (failure != nullptr)
                       call.fail(*failure);
                   else
                       call.reply(*result);
               });
}

Peer::Peer(Loop& loop, Fd socket, Handlers handlers)
    : m_loop{loop}, m_stream{loop, std::move(socket)}, m_handlers{std::move(handlers)}
{
    m_stream.start({.onData = [this](std::string_view bytes) { receive(bytes); },
                    .onEnd = [this] { close(); },
                    .onBroken = [this] { close(); }});
}

void Peer::request(const std::string& method, const Json& params, ResultHandler onResult,
                   Fd passenger)
{
    m_open.emplace(++m_lastId, std::move(onResult));
    send({{"id", m_lastId}, {"method", method}, {"params", params}}, std::move(passenger));
}

void Peer::notify(const std::string& method, const Json& params, Fd passenger)
{
    send({{"method", method}, {"params", params}}, std::move(passenger));
}

Fd Peer::release()
{
    close();
    return m_stream.release();
}

void Peer::receive(std::string_view bytes)
{
    const auto alive = m_lifetime.token();
    while (!alive.expired() && !m_closed && !bytes.empty()) {
        const std::size_t end = bytes.find('\n');
        m_input += bytes.substr(0, end);
        if (m_input.size() > maxMessageBytes) {
            reject(invalidRequest,
                   "a message is larger than " + std::to_string(maxMessageBytes) + " bytes");
            close();
        }
        if (end == std::string_view::npos || m_closed)
            return;
        bytes.remove_prefix(end + 1);
        handleLine(std::exchange(m_input, {}));
    }
}

void Peer::handleLine(std::string_view line)
{
    if (line.find_first_not_of(" \t\r") == std::string_view::npos)
        return;
    Json message;
    try {
        message = parseJson(line);
    } catch (const Error& error) {
        reject(parseError, error.what());
        return;
    }
    if (message.contains("method") && message["method"].is_string())
        handleCall(std::move(message));
    else if (message.contains("id") && (message.contains("result") || message.contains("error")))
        handleResponse(message);
    else
        reject(invalidRequest, "expected one request object, with a method");
}

void Peer::handleResponse(const Json& message)
{
    const Json& id = message["id"];
    auto entry = m_open.extract(id.is_number_integer() ? id.get<std::int64_t>() : 0);
    if (entry.empty())
        return;
    if (message.contains("result")) {
        entry.mapped()(message["result"], nullptr);
        return;
    }
    const Error error = errorFromJson(message["error"]);
    entry.mapped()({}, &error);
}

void Peer::handleCall(Json message)
{
    const auto state = std::make_shared<Call::State>(
        Call::State{this, m_lifetime.token(), message["method"].get<std::string>(), {}, {}});
    state->params = message["params"].is_null() ? Json::object() : std::move(message["params"]);
    if (message.contains("id"))
        state->id.emplace(std::move(message["id"]));
    const Call call{state};
    call.attempt([&call, onCall = m_handlers.onCall] {
        if (!call.params().is_object())
            throw Error{ErrorCode::InvalidInput, "params must be an object"};
        onCall(call);
    });
}

void Peer::reject(int code, const std::string& reason)
{
    send({{"id", nullptr}, {"error", errorJson(code, ErrorCode::InvalidInput, reason)}});
}

void Peer::send(Json message, Fd passenger)
{
    if (m_closed)
        return;
    message["jsonrpc"] = "2.0";
    m_stream.write(dumpJson(message) + '\n', std::move(passenger));
    if (m_stream.queued() > maxBacklogBytes)
        close();
}

void Peer::close()
{
    if (std::exchange(m_closed, true))
        return;
    m_stream.setReading(false);
    m_loop.post(m_lifetime.guard(std::move(m_handlers.onClosed)));
}

Error errorFromJson(const Json& error)
{
    const auto text = [&error](const char* pointer) {
        const Json::json_pointer place{pointer};
        const bool present = error.contains(place) && error[place].is_string();
        return present ? error[place].get<std::string>() : std::string{};
    };
    return Error{errorCodeNamed(text("/data/kind")), text("/message")};
}

} // namespace cordon
